"""A column's values against the numbers of their rows."""

import numpy as np

from core.base.arrays import Floats
from core.preview.column import ColumnPreview


def in_order(shown: ColumnPreview, side: int) -> tuple[Floats, Floats]:
    """Give each row's number in the file, and its value, which is NaN outside the shown group."""
    values = shown.results() if side else shown.column.values
    groups = shown.outcome.rows.groups if shown.outcome else None
    if groups and shown.group is not None:
        values = np.where(groups.codes == shown.group, values, np.nan)
    return np.asarray(shown.column.cells.index, float), values
