"""Changes to a plan's list of steps. An index is a step's place in that list."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import groupby, repeat

from core.plan.directions import reverses
from core.plan.facts import ColumnFacts
from core.plan.plan import Plan
from core.plan.step import Chain, KindOfSd, PlannedStep, Step
from core.steps import Choice, Family

_ORDER = list(Family)


def all_ticked(plan: Plan) -> frozenset[int]:
    """Give the columns of a step for all ticked numbers. The others get it once they are ticked."""
    return frozenset(plan.numeric) - with_own_steps_only(plan)


def with_own_steps_only(plan: Plan) -> frozenset[int]:
    """Give the columns that get only their own steps: the target, and those that are encoded."""
    return frozenset(p for p in (plan.target, *plan.encoded) if p is not None and p < plan.width)


def is_for_all_ticked(plan: Plan, index: int) -> bool:
    ticked = all_ticked(plan).intersection(plan.ticked)
    return bool(ticked) and ticked <= plan.steps[index].columns


def usual_index(plan: Plan, step: Step, columns: Collection[int]) -> int:
    """Give the index at which a new step belongs: a logarithm before a scaler, say."""
    rank = _ORDER.index(step.method.family)
    theirs = [
        index for index, planned in enumerate(plan.steps) if not planned.columns.isdisjoint(columns)
    ]
    earlier = [i for i in theirs if _ORDER.index(plan.steps[i].step.method.family) <= rank]
    return earlier[-1] + 1 if earlier else min(theirs, default=len(plan.steps))


def added(plan: Plan, step: Step, columns: Collection[int], index: int | None = None) -> Plan:
    """Add a step. Its columns stay ticked or unticked."""
    index = usual_index(plan, step, columns) if index is None else index
    planned = PlannedStep(step, frozenset(columns))
    return plan.with_steps((*plan.steps[:index], planned, *plan.steps[index:]))


def replaced(plan: Plan, index: int, step: Step, only: Collection[int] | None = None) -> Plan:
    """Put another step in one's place, for all its columns or `only` for some of them."""
    old = plan.steps[index]
    columns = old.columns if only is None else old.columns.intersection(only)
    tried = tuple({earlier.method: earlier for earlier in (*old.tried, old.step)}.values())
    parts = replace(old, columns=old.columns - columns), PlannedStep(step, columns, tried)
    return plan.with_steps(merged((*plan.steps[:index], *parts, *plan.steps[index + 1 :])))


def removed(plan: Plan, index: int, only: Collection[int] | None = None) -> Plan:
    columns = frozenset() if only is None else plan.steps[index].columns.difference(only)
    return with_columns(plan, index, columns)


def moved(plan: Plan, index: int, to: int) -> Plan:
    steps = list(plan.steps)
    steps.insert(to, steps.pop(index))
    return plan.with_steps(steps)


def with_columns(plan: Plan, index: int, columns: Collection[int]) -> Plan:
    """Give a step these columns. It takes the place of their own steps of its kind beside it."""
    steps, planned = list(plan.steps), replace(plan.steps[index], columns=frozenset(columns))
    gained, own = planned.columns - plan.steps[index].columns, plan.steps[index].columns
    for place, other in enumerate(steps):
        is_rival = other.step.method.family is planned.step.method.family or (
            other.step.method.is_scaler and planned.step.method.is_scaler
        )
        if is_rival and other.columns.isdisjoint(own):
            steps[place] = replace(other, columns=other.columns - gained)
    steps[index] = planned
    return plan.with_steps(steps)


def up_to(plan: Plan, index: int) -> Plan:
    """Give the plan whose results are the data after that step."""
    earlier, chains = replace(plan, steps=plan.steps[: index + 1]), plan.chain_with_facts
    inverted = plan.columns.where(lambda facts: facts.lower_is_better)
    not_yet = (p for p in inverted if not any(map(reverses, chains(p)[: len(earlier.chain(p))])))
    return earlier.changed(not_yet, lambda column: replace(column, lower_is_better=False))


def with_chains(plan: Plan, chains: Mapping[int, Chain]) -> Plan:
    """Give columns just these steps, and tick them. Columns share a step wherever they can.

    One that is only named along with the others, whose rows it divides, stays as it is.
    """
    alike, numbers = by_chain(chains), all_ticked(plan)
    divisors = [
        p
        for chain, columns in alike.items()
        for p in columns.intersection(p for step in chain for p in step.operands.values())
        if len(columns) > 1 and any(step.divides_rows_by(p) for step in chain)
    ]
    wanted = dict(chains)
    if (ticked := numbers.intersection(plan.ticked)) and ticked <= chains.keys():
        shares = {chain: columns & ticked for chain, columns in alike.items()}
        usual = max(shares, key=lambda chain: (len(shares[chain]), -min(shares[chain], default=0)))
        wanted |= dict.fromkeys(numbers - chains.keys(), usual)  # for when they are ticked
    plan = plan.with_steps(interleaved(plan.steps, wanted, plan.width, plan.sd))
    return plan.with_ticks(chains).changed(divisors, ColumnFacts.auto_unticked)


def by_chain(chains: Mapping[int, Chain]) -> dict[Chain, set[int]]:
    """Gather the columns of each chain. Neighbours with the very same one are taken together."""
    found = defaultdict[Chain, set[int]](set)
    for chain, positions in groupby(chains, chains.__getitem__):
        found[chain].update(positions)
    return found


def interleaved(
    steps: Iterable[PlannedStep],
    chains: Mapping[int, Chain],
    width: int,
    sd: KindOfSd | None = None,
) -> list[PlannedStep]:
    """Give a list in which these columns have these chains. Scores, from `width` on, come last."""
    steps = list(steps)
    # Two equal steps across columns give other results as one, so each keeps its own columns.
    across = [planned for planned in steps if planned.step.method.learns_across_columns]
    alike = list(by_chain(chains).items())
    for others in (
        *(p.columns for p in across),
        set(range(width, max(chains, default=0) + 1)),
    ):
        alike = [(c, own) for c, both in alike for own in (both - others, both & others) if own]
    order = {position: place for place, position in enumerate(chains)} if len(alike) > 1 else {}
    alike.sort(key=lambda pair: (min(pair[1]) >= width, min(map(order.get, pair[1], repeat(0)))))
    earlier, known = [planned.columns for planned in steps], {planned.step for planned in steps}
    steps = [replace(planned, columns=planned.columns.difference(chains)) for planned in steps]
    for chain, columns in alike:
        start = len(steps) if min(columns) >= width else 0
        for step in (step.with_sd(sd) if sd else step for step in chain):
            later = range(start, len(steps)) if step in known else ()
            found = [index for index in later if steps[index].step == step]
            known.add(step)
            own = [i for i in found if step.method.learns_across_columns and columns <= earlier[i]]
            if (index := next(iter(own or found), None)) is None:
                steps.insert(index := start, PlannedStep(step, frozenset()))
                earlier.insert(index, frozenset())
            steps[index] = replace(steps[index], columns=steps[index].columns | columns)
            start = index + 1
    return steps


def with_scalers(plan: Plan, scalers: Mapping[int, Chain]) -> Plan:
    """Put these in place of the columns' scalers, and keep their other steps."""

    def chain(position: int) -> Chain:
        steps = plan.chain(position)
        ends = [place + 1 for place, step in enumerate(steps) if step.method.is_scaler]
        end = ends[-1] if ends else len(steps)
        others = (step for step in steps[:end] if not step.method.is_scaler)
        return (*others, *scalers[position], *steps[end:])

    chains = dict(scalers)
    for columns in plan.grouped_by_steps(scalers):
        for _, (first, *others) in groupby(columns, scalers.__getitem__):
            chains |= dict.fromkeys((first, *others), chain(first))
    return with_chains(plan, chains)


def as_advised(plan: Plan, position: int, step: Step) -> Step:
    """Give a suggested step with the rows and conventions that the user chose, such as N − 1."""
    own = [plan.steps[index] for index in plan.steps_of(position)]
    for planned in [planned for planned in own if planned.step.method.is_scaler][-1:]:
        last = planned.step_for(step.method)
        chosen = (p.key for p in step.method.parameters if isinstance(p, Choice) and p.advanced)
        step = last.with_settings({**step.settings, **{key: last.settings[key] for key in chosen}})
    return step


def merged(steps: Iterable[PlannedStep]) -> list[PlannedStep]:
    """Join equal steps of different columns, where none of those has a step in between."""
    joined = list[PlannedStep]()
    for planned in filter(lambda planned: planned.columns, steps):
        for place in reversed(range(len(joined))):
            if not joined[place].columns.isdisjoint(planned.columns):
                joined.append(planned)
                break
            if joined[place].step == planned.step:
                joined[place] = replace(planned, columns=planned.columns | joined[place].columns)
                break
        else:
            joined.append(planned)
    return joined
