"""The codes of Excel's number formats, such as `#,##0.00;[Red](#,##0.00)`, taken apart."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

# Built-in formats whose currency sign, letters or calendar are those of the computer's region.
# Each code here is only a neutral way to show them.
_REGIONAL = {
    "#,##0;(#,##0)": (5, 6, 41, 42, 63, 64),
    "#,##0.00;(#,##0.00)": (7, 8, 43, 44, 65, 66),
    "General": (*range(23, 27), *range(59, 63), *range(67, 71)),
    "yyyy-mm-dd": (*range(27, 32), *range(34, 37), *range(50, 59), *range(71, 75), 81),
    "yyyy-mm-dd hh:mm": (77,),
    "h:mm": (32, 75),
    "h:mm:ss": (33, 76),
    "mm:ss": (78,),
    "[h]:mm:ss": (79,),
    "mm:ss.0": (80,),
}
# A workbook names these by number alone (ECMA-376, 18.8.30).
BUILT_IN = {
    # The number in brackets shows nothing. It keeps the code apart, to be written back by number.
    **{number: f"[{number}]{code}" for code, numbers in _REGIONAL.items() for number in numbers},
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    14: "mm-dd-yy",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    22: "m/d/yy h:mm",
    37: "#,##0 ;(#,##0)",
    38: "#,##0 ;[Red](#,##0)",
    39: "#,##0.00;(#,##0.00)",
    40: "#,##0.00;[Red](#,##0.00)",
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    48: "##0.0E+0",
    49: "@",
}
DIGITS = frozenset("0#?")
_TOKEN = re.compile(
    r"""(?xis)
      "(?P<quoted>[^"]*)" | \\(?P<escaped>.)
    | \[\$ (?P<currency>[^\]-]*) [^\]]* \]                              # [$€-407]
    | \[ (?P<comparison><[=>]?|>=?|=) \s* (?P<bound>-?\d+(?:\.\d+)?) \]   # [>=100]
    | (?P<sign> \[(?:h+|m+|s+)\] | general | am/pm | a/p | e[+-] | y+ | m+ | d+ | h+ | s+
        | [0\#?.,%/@;beg] )
    | \[[^\]]*\] | [_*].                                                # colours and spacing
    | (?P<plain>.)
    """
)
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "<>": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


class TimeFormat(IntEnum):
    """What a format makes of a number of days."""

    NONE = 0
    DATE = 1  # with or without a time
    TIME = 2  # on a clock, which starts again after 24 hours
    DURATION = 3  # as in `[h]:mm`


@dataclass(frozen=True)
class Token:
    """Either a sign that stands for a part of the value, or text that is shown as it is."""

    sign: str = ""
    text: str = ""


@dataclass(frozen=True)
class Section:
    tokens: tuple[Token, ...]
    condition: tuple[Callable[[float, float], bool], float] | None = None

    @property
    def signs(self) -> list[str]:
        return [token.sign for token in self.tokens]


@lru_cache(maxsize=1024)
def sections_of(code: str) -> tuple[Section, ...]:
    """Give the parts for positive numbers, negative numbers, zero and text, as far as written."""
    sections, tokens, condition = [], list[Token](), None
    for found in _TOKEN.finditer(code):
        if found["sign"] == ";":
            sections.append(Section(tuple(tokens), condition))
            tokens, condition = [], None
        elif found["sign"]:
            tokens.append(Token(sign=found["sign"].lower()))
        elif found["comparison"]:
            condition = _COMPARISONS[found["comparison"]], float(found["bound"])
        elif found.lastgroup:
            tokens.append(Token(text=found[found.lastgroup]))
    return (*sections, Section(tuple(tokens), condition))


def style_codes(numbers: Iterable[str], custom: Mapping[str, str]) -> list[str | None]:
    """Give the code for each number of a format in a workbook, and None for General."""
    codes = {**{str(number): code for number, code in BUILT_IN.items()}, **custom}
    used = (codes.get(number, "") for number in numbers)
    return [None if code.lower() in ("", "general") else code for code in used]


@lru_cache(maxsize=1024)
def time_format(code: str) -> TimeFormat:
    signs = [sign for section in sections_of(code) for sign in section.signs]
    signs = [sign for sign in signs if sign not in ("", ".", ",", "/")]
    if not signs or signs[0] in (*DIGITS, "general", "@", "%", "e+", "e-"):
        return TimeFormat.NONE
    letters = {sign[0] for sign in signs}
    if "[" in letters:
        return TimeFormat.DURATION
    if letters & set("ybeg") or any(sign.startswith(("mmm", "ddd")) for sign in signs):
        return TimeFormat.DATE
    return TimeFormat.TIME if letters & set("hsa") else TimeFormat.DATE


def padded_length(code: str) -> int:
    """Give how many digits a format like `0000` or `000-00` fills with zeros, or else 0."""
    section = sections_of(code)[0]
    signs = section.signs
    is_code = set(signs) <= {"0", ""} and signs.count("0") > 1 and signs[-1] == "0"
    return signs.count("0") if is_code and section.condition is None else 0
