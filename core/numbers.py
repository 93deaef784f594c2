"""Text to number and back, a whole array at a time."""

import math
from contextlib import suppress

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Flags, Floats, Texts, flags, marks_traded, stretches, text_bytes
from core.messages import Figure
from core.source import DecimalMark

OTHER_MARK: dict[DecimalMark, DecimalMark] = {".": ",", ",": "."}

_CURRENCY = r"(?:(?:[A-Z]{1,2})?\p{Sc}|USD|EUR|GBP|CHF|VND|BGN|(?:kr|Rs|лв|р|руб)\.?|zł|Kč|đ)"
_UNIT = rf"(?:[%٪]|{_CURRENCY})"
_GAP = r"[\s\pZ]"
_PRICED_DASH = rf"{_CURRENCY}{_GAP}*[-–—]|[-–—]{_GAP}*{_CURRENCY}"
_MISSING = (
    rf"(?i)^{_GAP}*(|n\.?a\.?|n/a|nan|null|none|nil|missing|<na>|\\N|\?+|[-–—−]+|\.+|…|\*+|:"
    rf"|#(n/a|nv|div/0!|value!|num!|ref!|name\?|null!)|(?-i:{_PRICED_DASH})){_GAP}*$"
)
_ASCII_TWINS = str.maketrans(
    "۰۱۲۳۴۵۶۷۸۹٠١٢٣٤٥٦٧٨٩０１２３４５６７８９．，％－−–’٬\u00a0\u2009\u202f",
    "0123456789" * 3 + ".,%---''   ",
    "\u200e\u200f\u061c",  # direction marks, which right-to-left programs put beside a sign
)
_ROUNDING_NOISE = 1e-13  # a few hundred rounding steps
_EXPONENT = r"(?:[eE][+-]?\d+)?"


def read_numbers(cells: Texts, decimal: DecimalMark) -> Floats:
    """Read each cell as people write numbers. A cell that is no finite number gives NaN."""
    # Arrow parses every number. Sorting out the cells that it would refuse takes four times as
    # long as that, so text that may all be plain is offered to it first.
    if _may_be_plain(cells, decimal):
        with suppress(pa.ArrowInvalid):
            return _parsed(cells, decimal)
    plain = flags(pc.match_substring_regex(cells, _plain_pattern(decimal)))
    if not plain.all():
        cells = pc.replace_with_mask(cells, ~plain, _made_plain(cells.filter(~plain), decimal))
    return _parsed(cells, decimal)


def read_either_way(cells: Texts) -> Floats:
    """Read each cell with whichever decimal mark works, before a column's mark is known."""
    values = read_numbers(cells, ".")
    unread = np.isnan(values)
    values[unread] = read_numbers(cells.filter(unread), ",")
    return values


def read_typed_number(text: str) -> float | None:
    """Read a number that the user typed, with either decimal mark and no thousands marks."""
    value = read_numbers(pa.array([text.replace(",", ".")], pa.string()), ".")[0]
    return None if math.isnan(value) else float(value)


def is_missing(cells: Texts) -> Flags:
    """Tell which cells are blank or hold one of the usual marks for a missing value."""
    return flags(pc.match_substring_regex(cells.fill_null(""), _MISSING))


def priced_dashes(cells: Texts) -> Flags:
    """Tell which cells are a dash with a currency sign, as accounting writes 0: ` $-   `."""
    return flags(pc.match_substring_regex(cells, rf"^{_GAP}*(?:{_PRICED_DASH}){_GAP}*$"))


def padded_dashes(cells: Texts) -> Flags:
    """Tell which cells are a dash with room after it, as accounting writes 0: ` -   `."""
    return flags(pc.match_substring_regex(cells, rf"^{_GAP}*[-–—]{_GAP}{{2,}}$"))


def write_numbers(values: Floats, decimal: DecimalMark = ".") -> Texts:
    """Write the shortest text that reads back exactly. NaN gives null."""
    if not len(values):
        return pa.array([], pa.string())
    # orjson finds those digits twice as fast as Arrow, which also writes 15000000000 as 1.5e+10.
    text = orjson.dumps(values + 0.0, option=orjson.OPT_SERIALIZE_NUMPY)  # -0 + 0 is 0
    commas = np.flatnonzero(np.frombuffer(text, np.uint8) == ord(","))
    starts, ends = np.append(1, commas + 1), np.append(commas, len(text) - 1)
    ends -= len(".0") * ((values == np.floor(values)) & (np.abs(values) < 1e16))
    cells = stretches(text, starts, ends, np.isnan(values))
    if (endless := np.isinf(values)).any():  # a Parquet file may hold them, and JSON cannot
        cells = pc.replace_with_mask(cells, endless, pa.array(values[endless]).cast(pa.string()))
    return cells if decimal == "." else marks_traded(cells)


def exact(value: float, decimal: DecimalMark = ".") -> str:
    """Write one number with all its digits."""
    return repr(value + 0.0).removesuffix(".0").replace(".", decimal)


def rounded(values: Floats, places: int) -> Floats:
    """Round to decimal places, leaving alone what is too large to have any."""
    with np.errstate(over="ignore"):
        return np.where(np.abs(values) * 10.0**places < 2**53, np.round(values, places), values)


def with_digits(values: Floats, digits: int) -> Floats:
    """Round finite numbers to significant digits, each to the float that its text would give."""
    if not digits:
        return np.zeros_like(values)
    places = digits - 1 - np.floor(np.log10(np.abs(np.where(values == 0, 1, values))))
    power = 10.0 ** np.minimum(np.abs(places), 22)  # the largest power of ten that is exact
    with np.errstate(over="ignore"):
        short: Floats = np.where(
            places > 0, np.round(values * power) / power, np.round(values / power) * power
        )
    far = np.abs(places) > 22
    short[far] = [float(f"{value:.{digits}g}") for value in values[far].tolist()]
    return short


def figure(value: float, spread: float = 0.0, digits: int = 4) -> Figure:
    """Write a number for the eye, with the digits that matter in data of that spread."""
    if not math.isfinite(value):
        return Figure("–")
    if value and 0 < spread < math.inf:
        digits += max(0, math.floor(math.log10(abs(value))) - math.floor(math.log10(spread)))
    if value and not 1e-4 <= abs(value) < 1e16:
        return Figure(f"{value:.{min(digits, 17)}g}")
    whole_digits = len(f"{abs(value):.0f}")
    return Figure(f"{value + 0.0:,.{min(max(digits, whole_digits), 17)}g}")


def without_noise(value: float, size: float) -> float:
    """Give 0 for what rounding leaves of it, in a mean of numbers of that size."""
    return 0.0 if abs(value) < size * _ROUNDING_NOISE else value


def aligned(value: float, spread: float, decimal: DecimalMark) -> str:
    """Write a number for a column of its kind: all get the same decimal places."""
    if not 1e-4 <= spread < 1e12 or abs(value) >= 1e15:
        return figure(value, spread).replace(",", "").replace(".", decimal)
    places = min(max(3 - math.floor(math.log10(spread * 0.99)), 0), 8)
    return f"{value:z.{places}f}".replace(".", decimal)


def _parsed(cells: Texts, decimal: DecimalMark) -> Floats:
    with_points = cells if decimal == "." else marks_traded(cells)
    values = pc.cast(with_points, pa.float64()).to_numpy(zero_copy_only=False)
    return np.where(np.isfinite(values), values, np.nan)


def _may_be_plain(cells: Texts, decimal: DecimalMark) -> bool:
    """Rule out letters, the other mark, and the one thing that Arrow would take and we not."""
    text = text_bytes(cells)
    if text.max(initial=0) > ord("9") or (text == ord(OTHER_MARK[decimal])).any():
        return False
    return decimal == "." or not pc.any(pc.ends_with(cells, ",")).as_py()


def _plain_pattern(decimal: DecimalMark) -> str:
    digits = r"\d+\.?\d*|\.\d+" if decimal == "." else r"\d+|\d*,\d+"  # "25," is half a list
    return rf"^[+-]?(?:{digits}){_EXPONENT}$"


def _made_plain(cells: Texts, decimal: DecimalMark) -> Texts:
    """Strip numbers of padding, units and thousands marks. Any other cell becomes null."""
    coded = cells.dictionary_encode()
    words = coded.dictionary
    foreign = ~flags(pc.string_is_ascii(words))
    if foreign.any():
        twins = _ASCII_TWINS | {ord("٫"): decimal}
        in_ascii = [word.translate(twins) for word in words.filter(foreign).to_pylist()]
        words = pc.replace_with_mask(words, foreign, pa.array(in_ascii, pa.string()))
    words = pc.utf8_trim_whitespace(words)
    candidate = flags(pc.match_substring_regex(words, r"^\D{0,8}\d[\d.,' eE+-]*\D{0,8}$"))
    plain = pa.nulls(len(words), pa.string())
    if candidate.any():
        undressed = _undressed(words.filter(candidate), decimal)
        plain = pc.replace_with_mask(plain, candidate, undressed)
    return plain.take(coded.indices)


def _undressed(words: Texts, decimal: DecimalMark) -> Texts:
    words = pc.replace_substring_regex(words, rf"^([+(-]?) *{_UNIT} *| *{_UNIT}(\)?)$", r"\1\2")
    words = pc.replace_substring_regex(words, r"[.,]--?$", "")  # a round price, as in 12,-
    words = pc.replace_substring_regex(words, r"^\( *(.*?) *\)$|^(\d.*\d|\d)-$", r"-\1\2")
    other = OTHER_MARK[decimal]
    # Groups of three tell 1.234.500 from the date 1.2.2026. India groups as 12,34,567.
    in_threes = "|".join(rf"[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+" for mark in (other, " ", "'"))
    in_lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if decimal == "." else ""
    grouped = pc.match_substring_regex(words, rf"^[+-]?(?:{in_threes}{in_lakhs})([{decimal}]\d*)?$")
    words = pc.if_else(grouped, pc.replace_substring_regex(words, f"[{other} ']", ""), words)
    return pc.if_else(pc.match_substring_regex(words, _plain_pattern(decimal)), words, None)
