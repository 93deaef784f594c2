"""The steps in the order in which a reader is told of them: a shared one comes once."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from core.base.cache import lazy
from core.plan.directions import without_facts
from core.plan.step import Step
from core.report.steps import ToldStep


@dataclass(frozen=True, eq=False)
class Stage:
    """Steps that differ only in their columns, and in those columns' directions and ends."""

    parts: dict[ToldStep, list[int]]  # with their columns

    @property
    def told(self) -> ToldStep:
        return next(iter(self.parts))

    @lazy
    def step(self) -> Step:
        return without_facts(self.told.step)

    @lazy
    def positions(self) -> list[int]:
        return sorted(position for own in self.parts.values() for position in own)


def stages(steps: Sequence[ToldStep], positions: Sequence[int]) -> Iterator[Stage]:
    """Tell of these columns, each with its own steps in their order, until one drops it."""
    live, last = set(positions), dict[int, ToldStep]()
    columns, follows = dict[ToldStep, list[int]](), dict[ToldStep, set[ToldStep]]()
    waiting = defaultdict[Hashable, list[ToldStep]](list)
    for told in steps:
        if own := [position for position in told.saved.columns if position in live]:
            columns[told], follows[told] = own, {last[p] for p in own if p in last}
            last.update(dict.fromkeys(own, told))
            live.difference_update(told.dropped)
            waiting[_kind(told)].append(told)
    done = set[ToldStep]()
    while waiting:
        ready = {kind: [t for t in own if follows[t] <= done] for kind, own in waiting.items()}
        kinds = [kind for kind in ready if ready[kind]]
        # A step waits for the columns that will get it later, where their orders allow.
        kind = next((kind for kind in kinds if ready[kind] == waiting[kind]), kinds[0])
        yield Stage({told: columns[told] for told in ready[kind]})
        done.update(ready[kind])
        waiting[kind] = [told for told in waiting[kind] if told not in done]
        if not waiting[kind]:
            del waiting[kind]


def _kind(told: ToldStep) -> Hashable:
    """A step across columns gives other results with other columns, so it stays apart."""
    step, method = without_facts(told.step), told.step.method
    is_across = method.works_across_columns or method.learns_across_columns
    return method, step.values, told.source, told.index if is_across else None
