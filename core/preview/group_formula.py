"""A step's formula with the numbers of one of its groups."""

import numpy as np

from core.base.messages import Joined, Message
from core.preview.column import ColumnPreview


def group_formula(shown: ColumnPreview, chain_index: int) -> tuple[Joined, Message] | None:
    """Name the step's group that the rows on show start in, and write its formula."""
    result = shown.result
    if result is None or result.labels is not None or chain_index >= len(shown.steps):
        return None
    step, on_show = shown.steps[chain_index], result.rows.groups
    if not step.groups:
        return None
    group = 0  # the first row's
    if on_show and shown.group is not None:
        group = int(step.groups.codes[on_show.rows_of(shown.group)[0]])
    one_set = int(step.sets_of_groups(np.array([group]))[0, 0])
    if (learned := step.fit.complete_numbers(one_set)) is None:
        return None
    return step.groups.name(group), step.step.formula(result.names.names, learned)
