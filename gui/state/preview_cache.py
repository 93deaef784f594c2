"""The last few finished previews, so that Undo and Redo work nothing out."""

from core.plan.plan import Plan
from core.preview.table import Preview
from core.table.table import Table

_MOST_KEPT = 8
_CELLS_KEPT = 20_000_000  # in all: each may hold a sorted copy of its table's numbers
_CELLS_LIKE_A_COLUMN = 100  # in memory, for what its steps have learned


class PreviewCache:
    def __init__(self) -> None:
        self._previews: list[Preview] = []

    def keep(self, preview: Preview) -> None:
        if preview.scaling and not preview.waiting:
            table = preview.scaling.table
            cells = (table.height + _CELLS_LIKE_A_COLUMN) * table.width
            count = min(max(_CELLS_KEPT // max(cells, 1), 1), _MOST_KEPT)
            others = [kept for kept in self._previews if kept is not preview]
            self._previews = [*others, preview][-count:]

    def of(self, table: Table | None, plan: Plan) -> Preview | None:
        alike = (p for p in self._previews if p.scaling and p.scaling.table is table)
        return next((preview for preview in alike if preview.plan is plan), None)

    def take_all(self) -> list[Preview]:
        previews, self._previews = self._previews, []
        return previews
