"""Text to numbers, a whole array at a time."""

import math
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.base.arrays import (
    Floats,
    Mask,
    Texts,
    are_empty,
    having_bytes,
    matching,
    swap_decimal_marks,
    text_bytes,
    to_floats,
    to_mask,
    with_nulls,
)
from core.numbers.marks import OTHER_MARK, DecimalMark

DASHES = "-–—−"
# Arrow's patterns have no verbose form, so the long ones are joined from parts.
_CURRENCY = (
    r"(?:(?:[A-Z]{1,2})?\p{Sc}"  # €, US$
    r"|USD|EUR|GBP|CHF|VND|BGN|(?:kr|Rs|лв|р|руб)\.?|zł|Kč|đ)"
)
_UNIT = rf"(?:[%٪]|{_CURRENCY})"
_GAP = r"[\s\pZ]"
_CURRENCY_DASH = rf"{_CURRENCY}{_GAP}*[-–—]|[-–—]{_GAP}*{_CURRENCY}"
_MISSING = (
    rf"(?i)^{_GAP}*("
    r"|n\.?a\.?|n/a|nan|null|none|nil|missing|<na>|\\N"  # nothing at all, or a word
    rf"|\?+|[{DASHES}]+|\.+|…|\*+|:"  # signs alone
    r"|#(n/a|nv|div/0!|value!|num!|ref!|name\?|null!)"  # a spreadsheet's errors
    rf"|(?-i:{_CURRENCY_DASH})"  # $ -
    rf"){_GAP}*$"
)
_TO_ASCII = str.maketrans(
    "۰۱۲۳۴۵۶۷۸۹٠١٢٣٤٥٦٧٨٩０１２３４５６７８９．，％－−–’٬\u00a0\u2009\u202f",
    "0123456789" * 3 + ".,%---''   ",
    "\u200e\u200f\u061c",  # direction marks, which right-to-left programs put beside a sign
)
_EXPONENT = r"(?:[eE][+-]?\d+)?"
_DIGITS_AMONG_SIGNS = rf"^[+(-]? *{_UNIT}?[\d.,' eE+()-]*{_UNIT}?\)?$"  # (US$ 1,200.50)
_UNIT_AT_AN_END = rf"^([+(-]?) *{_UNIT} *| *{_UNIT}(\)?)$"  # -$5 or (5 €), with the sign captured
_ACCOUNTING_MINUS = r"^\( *(.*?) *\)$|^(\d.*\d|\d)-$"  # (12) or 12-


def read_numbers(cells: Texts, decimal: DecimalMark) -> Floats:
    """Read each cell as people write numbers. A cell that is no finite number gives NaN."""
    # Arrow parses every number. The pattern for the cells that it would refuse takes four times as
    # long as that, so it is kept for text in which the signs alone do not give them away.
    with suppress(pa.ArrowInvalid):
        return _numbers(cells, _are_not_plain(cells, decimal), decimal)
    plain = to_mask(pc.match_substring_regex(cells, _plain_pattern(decimal)))
    return _numbers(cells, ~plain, decimal)


def read_with_either_mark(cells: Texts) -> Floats:
    """Read each cell with whichever decimal mark works, before a column's mark is known."""
    values = read_numbers(cells, ".")
    unread = np.isnan(values)
    values[unread] = read_numbers(cells.filter(unread), ",")
    return values


def read_typed_number(text: str) -> float | None:
    """Read a number that the user typed, with either decimal mark and no thousands marks."""
    value = read_numbers(pa.array([text.replace(",", ".")], pa.string()), ".")[0]
    return None if math.isnan(value) else float(value)


def is_missing(cells: Texts) -> Mask:
    """Tell which cells are blank or hold one of the usual marks for a missing value."""
    words = cells.dictionary_encode()  # a column of labels has few, and the pattern is slow
    is_other = pc.invert(pc.match_substring_regex(words.dictionary, _MISSING))
    return ~to_mask(is_other.take(words.indices))


def are_currency_dashes(cells: Texts) -> Mask:
    """Tell which cells are a dash with a currency sign, as accounting writes 0: ` $-   `."""
    return to_mask(pc.match_substring_regex(cells, rf"^{_GAP}*(?:{_CURRENCY_DASH}){_GAP}*$"))


def are_padded_dashes(cells: Texts) -> Mask:
    """Tell which cells are a dash with room after it, as accounting writes 0: ` -   `."""
    return to_mask(pc.match_substring_regex(cells, rf"^{_GAP}*[-–—]{_GAP}{{2,}}$"))


def _numbers(cells: Texts, are_not_plain: Mask, decimal: DecimalMark) -> Floats:
    skipped = are_not_plain | are_empty(cells)
    values = _parsed(with_nulls(cells, skipped) if skipped.any() else cells, decimal)
    if are_not_plain.any():
        others = cells.filter(are_not_plain).fill_null("").dictionary_encode()
        numbers = _parsed(_made_plain(others.dictionary, decimal), decimal)
        values[are_not_plain] = numbers[np.asarray(others.indices)]
    return values


def _parsed(cells: Texts, decimal: DecimalMark) -> Floats:
    with_points = cells if decimal == "." else swap_decimal_marks(cells)
    return to_floats(pc.cast(with_points, pa.float64()))


def _are_not_plain(cells: Texts, decimal: DecimalMark) -> Mask:
    """Mark the cells with a sign that no plain number has, or a last comma, which Arrow takes."""
    text = text_bytes(cells)
    is_odd = text == ord(OTHER_MARK[decimal])
    if text.max(initial=0) > ord("9"):
        is_letter = text > ord("9")
        is_odd |= is_letter & (text != ord("e"))
        are_letters = is_letter[1:] & is_letter[:-1]  # so that words are odd all through
        is_odd[1:] |= are_letters
        is_odd[:-1] |= are_letters
    if text.min(initial=255) < ord("+"):
        is_odd |= text < ord("+")
    if decimal == ".":
        return having_bytes(cells, is_odd)
    is_odd[1:] |= (text[1:] == ord("e")) & (text[:-1] == ord(","))
    return having_bytes(cells, is_odd) | to_mask(pc.ends_with(cells, ","))


def _plain_pattern(decimal: DecimalMark) -> str:
    digits = r"\d+\.?\d*|\.\d+" if decimal == "." else r"\d+|\d*,\d+"  # "25," is half a list
    return rf"^[+-]?(?:{digits}){_EXPONENT}$"


def _made_plain(words: Texts, decimal: DecimalMark) -> Texts:
    """Strip numbers of padding, units and thousands marks. Any other cell becomes null."""
    non_ascii = ~to_mask(pc.string_is_ascii(words))
    if non_ascii.any():
        to_ascii = _TO_ASCII | {ord("٫"): decimal}
        in_ascii = [word.translate(to_ascii) for word in words.filter(non_ascii).to_pylist()]
        words = pc.replace_with_mask(words, non_ascii, pa.array(in_ascii, pa.string()))
    words = pc.utf8_trim_whitespace(words)
    candidate = ~are_empty(words)
    if _may_have_units(words):
        candidate = matching(words, _DIGITS_AMONG_SIGNS, r"\d")
    plain = pa.nulls(len(words), pa.string())
    if candidate.any():
        stripped = _without_number_format(words.filter(candidate), decimal)
        plain = pc.replace_with_mask(plain, candidate, stripped)
    return plain


def _may_have_units(words: Texts) -> bool:
    """The patterns for those are slow to compile."""
    text = text_bytes(words)
    return bool(text.max(initial=0) > ord("9") or text.min(initial=255) < ord("+"))


def _without_number_format(words: Texts, decimal: DecimalMark) -> Texts:
    if _may_have_units(words):
        words = pc.replace_substring_regex(words, _UNIT_AT_AN_END, r"\1\2")
    words = pc.replace_substring_regex(words, r"[.,]--?$", "")  # a round price, as in 12,-
    words = pc.replace_substring_regex(words, _ACCOUNTING_MINUS, r"-\1\2")
    other = OTHER_MARK[decimal]
    # Groups of three tell 1.234.500 from the date 1.2.2026. India groups as 12,34,567.
    in_threes = "|".join(rf"[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+" for mark in (other, " ", "'"))
    in_lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if decimal == "." else ""
    grouped = pc.match_substring_regex(words, rf"^[+-]?(?:{in_threes}{in_lakhs})([{decimal}]\d*)?$")
    words = pc.if_else(grouped, pc.replace_substring_regex(words, f"[{other} ']", ""), words)
    return pc.if_else(pc.match_substring_regex(words, _plain_pattern(decimal)), words, None)
