"""The order in which columns are listed: the file's, or as a tree once scores are nested."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.base.arrays import Indices
from core.plan.plan import Plan


@dataclass(frozen=True, eq=False)
class ScoreOutline:
    """Each column has one place. A part of several scores stands under the first of them."""

    size: int
    parents: Mapping[int, int]
    parts: Mapping[int, Sequence[int]]

    @classmethod
    def of(cls, plan: Plan) -> Self:
        scores = {p: score for p, score in plan.score_definitions.items() if score.how != "rank"}
        parents, parts = dict[int, int](), defaultdict[int, list[int]](list)
        if any(term.position in scores for score in scores.values() for term in score.terms):
            for position, score in scores.items():
                for part in score.positions:
                    if parents.setdefault(part, position) == position:
                        parts[position].append(part)
        return cls(len(plan.columns), parents, dict(parts))

    def ancestors(self, position: int) -> Iterator[int]:
        while position in self.parents:
            yield (position := self.parents[position])

    def order(self, folded: Collection[int] = ()) -> Indices:
        """Give the positions from top to bottom, without the parts of the folded scores."""
        tops = np.delete(np.arange(self.size), list(self.parents))
        if not self.parents:
            return tops
        order, waiting = [], tops[::-1].tolist()
        while waiting:
            order.append(position := waiting.pop())
            if position in self.parts and position not in folded:
                waiting += reversed(self.parts[position])
        return np.array(order)
