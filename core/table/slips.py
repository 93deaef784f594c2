"""Values whose decimal mark has probably slipped, such as 725 among values near 72.5."""

import math
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from core.base.arrays import Floats, Indices, Mask, evenly_spaced
from core.base.messages import Message, NumberText, excerpt, note, truncated_list, warning
from core.numbers.format import format_exact
from core.table.column import Column

_FEWEST_OTHERS, _MANY = 7, 30
MOST_SLIPS = 3  # at one end. More are a long tail, or another unit.
_MOST_DIGITS = 5  # longer numbers come from a machine
_MOST_PLACES = 3  # by which the mark may have moved
_FAR = 3  # in spans of the other values
_SLIPS = warning(
    "{column} may have a typing slip, far from its other values: {cells}. If so, correct it."
).with_kind("slips")


@dataclass(frozen=True)
class Slip:
    row_index: int  # in the table, from 0
    probable: float


def may_be_typed(column: Column) -> bool:
    """Whether it holds plain numbers that need not have come from an instrument."""
    return not (column.is_feature or column.wells is not None or column.has_durations_or_answers)


def slip_notices(column: Column, ordered: Floats, name: str) -> list[Message]:
    """Name the slips, with `slips` for the button. `ordered` has its values, less any codes."""
    if not may_be_typed(column) or not (found := _probable_values(ordered)):
        return []
    places = np.flatnonzero(np.isin(column.values, list(found))).tolist()
    slips = tuple(Slip(place, found[column.values[place]]) for place in places)
    cells = [
        note(
            "{cell}, probably {value}",
            cell=column.quoted(slip.row_index),
            value=NumberText(format_exact(slip.probable)),
        ).private(column.quoted(slip.row_index).public)
        for slip in slips
    ]
    listing = truncated_list(cells, 2 * MOST_SLIPS)
    return [_SLIPS.with_values(column=excerpt(name), cells=listing, slips=slips)]


def may_have_slips(lowest: Floats, highest: Floats, counts: Indices) -> Mask:
    """Make the first tests of `_probable_values` on many columns, given their outermost values."""
    most = np.minimum(counts - _FEWEST_OTHERS, (counts + 3) // 10)
    low, high = lowest[0], highest[0]
    for n in range(1, MOST_SLIPS + 1):
        low = np.where((n <= most) & (lowest[n] > 3 * lowest[n - 1]), lowest[n], low)
        high = np.where((n <= most) & (highest[n - 1] > 3 * highest[n]), highest[n], high)
    has_gap, widest = (low > lowest[0]) | (high < highest[0]), np.where(counts >= _MANY, 10, 3)
    return np.asarray((lowest[0] > 0) & has_gap & (low < high) & (high < widest * low))


def _probable_values(ordered: Floats) -> dict[float, float]:
    """Find the few values at the ends that a power of ten puts among all the others."""
    most = min(MOST_SLIPS, len(ordered) - _FEWEST_OTHERS, (len(ordered) + 3) // 10)
    if most < 1 or ordered[0] <= 0:
        return {}
    lowest, highest = ordered[: most + 1].tolist(), ordered[: -most - 2 : -1].tolist()
    below = max((n for n in range(1, most + 1) if lowest[n] > 3 * lowest[n - 1]), default=0)
    above = max((n for n in range(1, most + 1) if highest[n - 1] > 3 * highest[n]), default=0)
    low, high = lowest[below], highest[above]
    # Among values that differ tenfold, any number would fit. A few must be closer still.
    widest = 10 if len(ordered) >= _MANY else 3
    if not (below or above) or not low < high < widest * low:
        return {}
    others, span, found = ordered[below : len(ordered) - above], high - low, {}
    places = max(map(_places, evenly_spaced(others, 100).tolist()))
    for value in (*lowest[:below], *highest[:above]):
        digits, gap = Decimal(repr(value)).normalize(), max(value - high, low - value)
        power = round(math.log10(others[len(others) // 2]) - math.log10(value))
        probable = float(digits.scaleb(power))
        # A low mark is no slip, but 7.25 among numbers with one decimal is.
        is_far = gap > _FAR * span or _places(value) > places
        is_typed = len(digits.as_tuple().digits) <= _MOST_DIGITS and abs(power) <= _MOST_PLACES
        fits = low - span / 4 <= probable <= high + span / 4 and _places(probable) <= places
        if is_far and is_typed and fits:
            found[value] = probable
    return found


def _places(value: float) -> int:
    return len(f"{Decimal(repr(value)).normalize():f}".partition(".")[2])
