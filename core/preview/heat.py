"""A heat map: a cell for each value, on one scale of colour for all the columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.base.arrays import Floats, Indices
from core.preview.cloud import Span
from core.preview.column import ColumnPreview
from core.preview.sides import side_values

MOST_ROWS, MOST_COLUMNS = 200, 100  # more would be thinner than two pixels
_BEYOND = 0.02  # the share of cells past each end of the scale, or one outlier would pale the rest


@dataclass(frozen=True, eq=False)
class Heat:
    levels: Floats  # by column and row, from 0 to 1 along the scale; NaN for a blank
    scale: Span
    is_centred: bool  # whether the middle of the scale is 0
    is_passed: tuple[bool, bool]  # whether values lie beyond each end


def heat_of(columns: Sequence[ColumnPreview], side: int, rows: Indices) -> Heat | None:
    if side and not all(shown.after for shown in columns):
        return None
    values = side_values(columns, side, rows)
    if not len(known := np.sort(values[~np.isnan(values)])):
        return None
    beyond = int(_BEYOND * len(known))
    low, high = float(known[beyond]), float(known[-1 - beyond])
    if low == high:
        low, high = float(known[0]), float(known[-1])
    if is_centred := low < 0 < high:
        high = max(-low, high)
        low = -high
    levels = (values.clip(low, high) - low) / (high - low or 1)
    return Heat(levels, (low, high), is_centred, (bool(known[0] < low), bool(known[-1] > high)))
