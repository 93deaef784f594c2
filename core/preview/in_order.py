"""A column's values against the numbers of their rows."""

import numpy as np

from core.base.arrays import Floats
from core.preview.column import ColumnPreview


def in_order(shown: ColumnPreview, side: int) -> tuple[Floats, Floats]:
    """Give each row's number in the file, and its value, which is NaN outside the shown group."""
    return np.asarray(shown.column.cells.index, float), shown.values_on(side)
