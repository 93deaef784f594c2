"""The points of a rating scale, which nobody need have chosen."""

import numpy as np

from core.table.column import Column
from core.table.suspects import suspects_in


def rating_of(column: Column) -> tuple[float, ...]:
    """Give the values that a file's labels offer, unless its answers go beyond them."""
    if not (column.variable and column.variable.value_labels):
        return ()
    labelled = np.array([v for v in column.variable.value_labels if not isinstance(v, str)], float)
    labelled = labelled[~column.variable.declares_missing(labelled)]
    values = np.sort(np.concatenate([column.ordered, labelled]))
    codes = [code for suspect in suspects_in(values) for code in suspect.values if code]
    points, answers = np.setdiff1d(labelled, codes), np.setdiff1d(values, codes)
    is_whole_scale = len(points) > 1 and (points[[0, -1]] == answers[[0, -1]]).all()
    return tuple(points.tolist()) if is_whole_scale else ()
