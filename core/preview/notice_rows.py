"""Finding the rows that a notice is about."""

from collections.abc import Callable

import numpy as np

from core.base.arrays import Mask
from core.base.messages import Message
from core.pipeline.column_result import ColumnResult


def finder_for(notice: Message, result: ColumnResult) -> Callable[[], Mask] | None:
    """Give a search for its rows, which may take a moment, if it is about single cells."""
    column, codes, coded = result.original, notice.values.get("codes"), result.original.user_missing
    if isinstance(codes, tuple):
        return lambda: np.isin(column.values, codes)
    if isinstance(slips := notice.values.get("slips"), tuple):
        return lambda: np.isin(np.arange(len(column.values)), [slip.row_index for slip in slips])
    if notice.option == "keep_codes" and coded is not None:
        return lambda: coded
    if notice.option == "fill":
        return lambda: result.unfilled.below_detection
    if notice.kind == "strays":
        return lambda: column.unparsed & ~column.below_detection
    if notice.kind in ("values", "rows", "groups", "unmet_groups") and not result.backwards:
        unscored = result.unscored_rows
        return lambda: result.chain.lost() if unscored is None else result.chain.lost() | unscored
    return None
