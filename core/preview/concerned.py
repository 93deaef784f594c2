"""Finding the rows that a notice is about."""

from collections.abc import Callable

import numpy as np

from core.base.arrays import Flags
from core.base.messages import Message
from core.pipeline.chain import through
from core.pipeline.column_result import ColumnResult


def finder_for(notice: Message, outcome: ColumnResult) -> Callable[[], Flags] | None:
    """Give a search for its rows, which may take a moment, if it is about single cells."""
    column, codes, coded = outcome.original, notice.values.get("codes"), outcome.original.coded
    if isinstance(codes, tuple):
        return lambda: np.isin(column.values, codes)
    if notice.option == "keep_codes" and coded is not None:
        return lambda: coded
    if notice.option == "fill":
        return lambda: column.undetected
    if column.is_about_strays(notice):
        return lambda: column.stray & ~column.undetected
    if notice.values.keys() & {"cells", "cause"} and not (
        outcome.backwards or outcome.source.obstacle
    ):
        return lambda: _without_result(outcome)
    return None


def _without_result(outcome: ColumnResult) -> Flags:
    values, lost = outcome.column.values, outcome.source.lost
    failed = np.isnan(through(outcome.steps, values, outcome.rows.entries)) & ~np.isnan(values)
    return np.asarray(failed if lost is None else failed | lost)
