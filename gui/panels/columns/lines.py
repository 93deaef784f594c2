"""Which columns the list shows, and in what order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.base.arrays import Indices
from core.base.cache import lazy
from core.plan.facts import ColumnFacts
from core.plan.outline import ScoreOutline
from core.plan.plan import Plan
from core.table.table import Table
from gui.kit.long_names import distinct_parts
from gui.kit.tables import on_one_line

BEFORE_LABEL = " · "
_NAMES_COMPARED = 500  # neighbours, to find what a name shares with others


@dataclass(frozen=True, eq=False)
class Lines:
    """A search lists what it finds flat, even from within folded scores."""

    plan: Plan
    table: Table | None
    search: str = ""
    folded: frozenset[str] = frozenset()  # by name, as scores move when others come or go

    @lazy
    def outline(self) -> ScoreOutline:
        return ScoreOutline.of(self.plan)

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

    def distinct_part(self, position: int) -> str:
        """Give a title without the start and the end that it shares with others."""
        plan, first = self.plan, position - position % _NAMES_COMPARED
        if position not in self._distinct_parts:
            near = range(first, min(first + _NAMES_COMPARED, len(plan.columns)))
            titles = {p: on_one_line(title_of(plan, self.table, p)) for p in near}
            parts = distinct_parts(titles.values())
            self._distinct_parts.update({p: parts[title] for p, title in titles.items()})
        return self._distinct_parts[position]

    @lazy
    def _distinct_parts(self) -> dict[int, str]:
        return {}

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

    def suit(self, plan: Plan) -> bool:
        """Whether another plan for the same table has the same names and terms of scores."""
        own, theirs = (each.columns[self.plan.width :] for each in (self.plan, plan))
        has_same_names = plan.columns is self.plan.columns or plan.names == self.plan.names
        return has_same_names and list(map(_terms, theirs)) == list(map(_terms, own))


def _terms(column: ColumnFacts) -> object:
    return column.score and (column.score.how, column.score.positions)


def title_of(plan: Plan, table: Table | None, position: int) -> str:
    name = plan[position].name
    label = table.columns[position].label if table and position < table.width else ""
    return name if label in ("", name) else name + BEFORE_LABEL + label
