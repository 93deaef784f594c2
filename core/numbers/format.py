"""Numbers as text: exactly for files, and briefly for the eye."""

import math

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from core.base.arrays import (
    Floats,
    Indices,
    Mask,
    Texts,
    cut_at,
    join_adjacent,
    sparse_indices,
    substrings,
    swap_decimal_marks,
)
from core.base.messages import NumberText
from core.numbers.marks import DecimalMark

_EXACT_POWERS = np.array([float(10**power) for power in range(23)])
_ROUNDING_NOISE = 1e-13  # a few hundred rounding steps
_EXPONENT_FROM = 1e16  # as Python and JSON write numbers


def write_numbers(values: Floats, decimal: DecimalMark = ".") -> Texts:
    """Write the shortest text that reads back exactly. NaN gives null."""
    if not len(values):
        return pa.array([], pa.string())
    text = _as_json(values)
    commas = np.flatnonzero(np.frombuffer(text, np.uint8) == ord(","))
    starts, ends = np.append(1, commas + 1), np.append(commas, len(text) - 1)
    ends[(values == np.floor(values)) & (np.abs(values) < _EXPONENT_FROM)] -= len(".0")
    cells = substrings(text, starts, ends, np.isnan(values))
    if (endless := np.isinf(values)).any():  # a Parquet file may hold them, and JSON cannot
        cells = pc.replace_with_mask(cells, endless, pa.array(values[endless]).cast(pa.string()))
    return cells if decimal == "." else swap_decimal_marks(cells)


def write_rows(rows: Floats, decimal: DecimalMark, delimiter: str, fillers: Texts) -> Texts:
    """Write each row of fractions as `write_numbers` would, with the delimiter between.

    There is a filler for each NaN, row after row.
    """
    text = _as_json(rows)
    if (decimal, delimiter) != (".", ","):
        text = text.translate(bytes.maketrans(b".,", f"{decimal}{delimiter}".encode()))
    signs = np.frombuffer(text, np.uint8)
    is_end = signs == ord("]")
    if not len(fillers):
        lines = cut_at(text, np.append(0, sparse_indices(is_end)[:-1] + 1) + 1)
        return pc.binary_slice(lines.view(pa.binary()), len("["), -len("],")).view(pa.string())
    ends = sparse_indices(is_end | (signs == ord("n")))[:-1]
    is_gap = signs[ends] == ord("n")
    starts = np.append(len("[["), (ends + np.where(is_gap, len("null"), len("],[")))[:-1])
    pieces = cut_at(text, np.column_stack([starts, ends]).ravel())  # and what lies between them
    places = np.arange(len(ends)) + np.cumsum(is_gap) - is_gap  # of the pieces, among the fillers
    order = np.empty(len(ends) + len(fillers), np.int32)
    order[places] = np.arange(0, len(pieces), 2)
    order[places[is_gap] + 1] = len(pieces) + np.arange(len(fillers))
    return join_adjacent(pa.concat_arrays([pieces, fillers]).take(order), places[~is_gap] + 1)


def _as_json(values: Floats) -> bytes:
    # orjson finds the digits twice as fast as Arrow, which also writes 15000000000 as 1.5e+10.
    without_minus_zero = np.add(values, 0.0, order="C")
    return orjson.dumps(without_minus_zero, option=orjson.OPT_SERIALIZE_NUMPY)


def are_fractions(values: Floats) -> Mask:
    """Tell which numbers are finite and not whole. JSON spells the others in ways of its own."""
    return np.asarray(values > np.floor(values))


def format_exact(value: float, decimal: DecimalMark = ".") -> str:
    """Write one number with all its digits."""
    return repr(float(value) + 0.0).removesuffix(".0").replace(".", decimal)


def rounded(values: Floats, places: int) -> Floats:
    """Round to decimal places, leaving alone what is too large to have any."""
    with np.errstate(over="ignore"):
        return np.where(np.abs(values) * 10.0**places < 2**53, np.round(values, places), values)


def round_significant(
    values: Floats, digits: int | Indices, exponents: Indices | None = None
) -> Floats:
    """Round finite numbers to significant digits, each to the float that its text would give."""
    places = digits - 1 - (exponents_of(values) if exponents is None else exponents)
    up, down = (_EXACT_POWERS.take(sign * places, mode="clip") for sign in (1, -1))
    with np.errstate(over="ignore"):
        short: Floats = np.rint(values * up / down) / up * down  # one of the two is 1
    if (far := np.abs(places) >= len(_EXACT_POWERS)).any():
        pairs = zip(values[far].tolist(), np.broadcast_to(digits, len(far))[far], strict=True)
        short[far] = [float(f"{value:.{count}g}") for value, count in pairs]
    return short


def exponents_of(values: Floats) -> Indices:
    """Give the power of ten of each number's first digit, and 0 where there is none."""
    sizes = np.where(np.isfinite(values) & (values != 0), np.abs(values), 1)
    return np.floor(np.log10(sizes)).astype(np.intp)


def format_number(value: float, spread: float = 0.0, digits: int = 4) -> NumberText:
    """Write a number for the eye, with the digits that matter in data of that spread."""
    if not math.isfinite(value):
        return NumberText("–")
    if value and 0 < spread < math.inf:
        digits += max(0, math.floor(math.log10(abs(value))) - math.floor(math.log10(spread)))
    if value and not 1e-4 <= abs(value) < _EXPONENT_FROM:
        return NumberText(f"{value:.{min(digits, 17)}g}")
    whole_digits = len(f"{abs(value):.0f}")
    return NumberText(f"{value + 0.0:,.{min(max(digits, whole_digits), 17)}g}")


def without_noise(value: float, size: float) -> float:
    """Give 0 for a value that is only rounding noise beside numbers of that size."""
    return 0.0 if abs(value) < size * _ROUNDING_NOISE else value


def format_aligned(value: float, spread: float) -> NumberText:
    """Write a number for a column of its kind: all get the same decimal places."""
    if abs(value) >= 1e15 or 0 < spread < 1e-8:  # the zeros would hide the digits
        return NumberText(format_number(value, spread).replace(",", ""))
    size = min(spread or abs(value) or 1, 1e15)
    places = 2 - math.floor(math.log10(3 * size))  # z-scores get 2, whatever their shape
    return NumberText(f"{value:z.{min(max(places, 2), 12) if size < 1000 else 0}f}")
