"""Which columns the list shows, and in what order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.base.arrays import Indices
from core.base.cache import lazy
from core.plan.outline import Outline
from core.plan.plan import Plan
from core.table.table import Table


@dataclass(frozen=True, eq=False)
class Lines:
    """A search lists what it finds flat, even from within folded scores."""

    plan: Plan
    table: Table | None
    search: str = ""
    folded: frozenset[str] = frozenset()  # by name, as scores move when others come or go

    @lazy
    def outline(self) -> Outline:
        return Outline.of(self.plan)

    @lazy
    def found(self) -> Indices:
        """The positions that suit the search, in the file's order."""
        plan, table, wanted = self.plan, self.table, self.search.casefold()
        if not wanted:
            return np.arange(len(plan.columns))
        titles: Iterable[str] = plan.names
        if table and table.source.codebook:
            titles = (title_of(plan, table, position) for position in range(len(plan.columns)))
        return np.flatnonzero([wanted in title.casefold() for title in titles])

    @lazy
    def positions(self) -> Indices:
        """The column on each line."""
        folded = {position for position in self.outline.parts if self.is_folded(position)}
        return self.found if self.search else self.outline.order(folded)

    def lines_of(self, positions: Sequence[int]) -> Indices:
        """Give the lines of those of these columns that are on show, from the top."""
        return np.flatnonzero(np.isin(self.positions, positions))

    def depth(self, position: int) -> int:
        return 0 if self.search else len(list(self.outline.ancestors(position)))

    def is_folded(self, position: int) -> bool | None:
        """Give None for a line with nothing to fold."""
        has_parts = position in self.outline.parts and not self.search
        return self.plan[position].name in self.folded if has_parts else None

    def folding(self, scores: Iterable[int], is_folded: bool) -> "Lines":
        names = {self.plan[position].name for position in scores}
        return replace(self, folded=self.folded | names if is_folded else self.folded - names)

    def revealing(self, positions: Iterable[int]) -> "Lines":
        scores = {score for position in positions for score in self.outline.ancestors(position)}
        return replace(self.folding(scores, False), search="")

    def has_scores_of(self, plan: Plan) -> bool:
        """Whether another plan for the same table has the same scores."""
        own = self.plan.columns[self.plan.width :]
        return [c.score for c in plan.columns[self.plan.width :]] == [c.score for c in own]


def title_of(plan: Plan, table: Table | None, position: int) -> str:
    name = plan[position].name
    label = table.columns[position].label if table and position < table.width else ""
    return name if label in ("", name) else f"{name} · {label}"
