"""A box for each group of one column, before and after."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.base.arrays import Floats
from core.preview.column import ColumnPreview
from core.preview.summary import Summary

_MARKS_DRAWN = 40  # in each box


@dataclass(frozen=True, eq=False)
class GroupBox:
    """Each pair is before and after."""

    group: int | None  # None where there are no groups
    summaries: tuple[Summary | None, Summary | None]
    references: tuple[Floats, Floats]


def group_boxes(shown: ColumnPreview, groups: Sequence[int | None]) -> list[GroupBox]:
    parts = map(shown.of_group, groups)
    return [
        GroupBox(
            part.group,
            (part.before, part.after),
            (part.references(0, _MARKS_DRAWN), part.references(1, _MARKS_DRAWN)),
        )
        for part in parts
    ]
