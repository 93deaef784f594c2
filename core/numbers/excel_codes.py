"""The codes of Excel's number formats, such as `#,##0.00;[Red](#,##0.00)`, taken apart."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

# A workbook names these by number alone (ECMA-376, 18.8.30).
BUILT_IN = {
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


def padded_length(code: str) -> int:
    """Give how many digits a format like `0000` or `000-00` fills with zeros, or else 0."""
    section = sections_of(code)[0]
    signs = section.signs
    is_code = set(signs) <= {"0", ""} and signs.count("0") > 1 and signs[-1] == "0"
    return signs.count("0") if is_code and section.condition is None else 0
