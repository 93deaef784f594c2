"""Adding scores to a plan and taking them out. They follow the table's own columns."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from core.plan.directions import REVERSE, lacks_a_reversal
from core.plan.edits import added, merged, with_chains, with_scalers
from core.plan.fact_edits import with_direction
from core.plan.facts import ColumnFacts
from core.plan.plan import Plan
from core.plan.score import Score, Term
from core.plan.step import Step
from core.table.names import unique_names

_RANK_ENDING = "_rank"


def with_score(plan: Plan, name: str, score: Score) -> Plan:
    """Add a last column, under a name that no other has."""
    free_name = unique_names([*plan.names, name])[-1]
    return replace(plan, columns=plan.columns.plus([ColumnFacts.for_score(free_name, score)]))


def rank_of(plan: Plan, position: int) -> int | None:
    ranks = (p for p in plan.scores if plan[p].is_rank)
    return next((p for p in ranks if plan.score_definitions[p].positions == [position]), None)


def with_rank(
    plan: Plan,
    position: int,
    ranked: bool = True,
    groups: tuple[int, ...] = (),
    places: int | None = None,
) -> Plan:
    """Give a score a rank, change the one that it has, or take that away."""
    rank, score = rank_of(plan, position), Score("rank", (Term(position),), None, groups, places)
    if not ranked:
        return plan if rank is None else without_scores(plan, [rank])
    plan = plan.with_ticks(groups, False)
    if rank is None:
        return with_score(plan, plan[position].name + _RANK_ENDING, score)
    return plan.replacing({rank: replace(plan[rank], score=score)})


def without_ranks_of_parts(plan: Plan, position: int) -> Plan:
    """Take the plain ranks off the scores that this one is made of."""
    plain = {Score("rank", (Term(p),)) for p in plan.score_definitions[position].positions}
    return without_scores(plan, [p for p, s in plan.score_definitions.items() if s in plain])


def without_scores(plan: Plan, positions: Iterable[int]) -> Plan:
    """Take scores out, with their ranks, and out of the scores that they are terms of."""
    gone, kept, places = set(positions), list[ColumnFacts](), dict[int, int]()
    for position, score in plan.score_definitions.items():
        terms = tuple(term for term in score.terms if term.position not in gone)
        if position in gone or (score.how == "rank" and not terms):
            gone.add(position)
            continue
        places[position] = plan.width + len(kept)
        moved = replace(score, terms=terms).remapped(lambda term: places.get(term, term))
        kept.append(replace(plan[position], score=moved))
    scores = frozenset(plan.scores)
    steps = (
        replace(p, columns=p.columns - scores | {places[s] for s in p.columns & places.keys()})
        for p in plan.steps
    )
    columns = plan.columns[: plan.width].plus(kept)
    return replace(plan, columns=columns, steps=tuple(p for p in steps if p.columns))


def with_weight(plan: Plan, position: int, term_index: int, weight: float) -> Plan:
    score = plan.score_definitions[position]
    terms = list(score.terms)
    terms[term_index] = replace(terms[term_index], weight=weight)
    changed = replace(plan[position], score=replace(score, terms=tuple(terms)))
    return plan.replacing({position: changed})


def possible_terms(plan: Plan, position: int) -> list[int]:
    """Give what a score can be made of: columns and earlier scores, so never itself."""
    return [*plan.numeric, *(p for p in plan.scores if p < position and not plan[p].is_rank)]


def unused_results(plan: Plan) -> list[int]:
    """Give the results that no score is made of yet, which is what the next one usually takes."""
    scores = (score for score in plan.score_definitions.values() if score.how != "rank")
    used = {position for score in scores for position in score.positions}
    results = plan.columns.where(lambda c: c.ticked and c.can_be_scaled and not c.is_rank)
    return [position for position in results if position not in used]


def with_item_reversed(plan: Plan, position: int) -> Plan:
    """Say that lower is better in a column or, if it is reversed already, take that away."""
    column = plan[position]
    steps = plan.scalers(position) if column.ticked else ()
    others = tuple(step for step in steps if step.method is not REVERSE.method)
    if others == steps and not (column.lower_is_better and column.ticked):
        plan = with_direction(plan, [position], True)
        if not lacks_a_reversal(plan[position], plan.chain(position)):
            return plan
        # A step of its own has a card, on which to type the ends of the scale.
        return plan.with_steps(merged(added(plan, REVERSE, [position]).steps))
    plan = with_scalers(with_direction(plan, [position], False), {position: others})
    return plan if plan.chain(position) or column.words else plan.with_ticks([position], False)


def reversing_instead(plan: Plan, position: int, items: Collection[int]) -> Plan:
    """Reverse the items that a score subtracts, and add them."""
    score = plan.score_definitions[position]
    for place, term in enumerate(score.terms):
        if term.position in items:
            plan = with_weight(plan, position, place, -term.weight)
            plan = with_item_reversed(plan, term.position)
    return plan


def starts_at_zero(plan: Plan, position: int) -> Step | None:
    """Give a column's last step, if that is min-max from 0."""
    last = plan.chain(position)[-1:] if plan[position].ticked else ()
    return next((s for s in last if s.method.id == "minmax" and s.settings["low"] == 0), None)


def raised_start(step: Step) -> float:
    """A hundredth of the range, as when indices for geometric means run from 1 to 100."""
    return float(step.settings["high"]) / 100


def starting_above_zero(plan: Plan, positions: Iterable[int]) -> Plan:
    chains = {
        p: (*plan.chain(p)[:-1], step.with_setting("low", raised_start(step)))
        for p in positions
        if (step := starts_at_zero(plan, p))
    }
    return with_chains(plan, chains)


def score_in_focus(plan: Plan, current: int) -> int | None:
    """Give the current column if it is a score, else the first that is made of it, or the last."""
    scores = plan.score_definitions
    if current in scores:
        return scores[current].positions[0] if plan[current].is_rank else current
    sums = [position for position in scores if not plan[position].is_rank]
    return next((p for p in sums if current in scores[p].positions), sums[-1] if sums else None)


def with_score_at(plan: Plan, position: int, name: str, score: Score) -> Plan:
    """Change a score. Its rank follows its name, unless the user has named that."""
    changes = {position: replace(plan[position], name=name, score=score)}
    rank = rank_of(plan, position)
    if rank is not None and plan[rank].name == plan[position].name + _RANK_ENDING:
        others = [other for p, other in enumerate(plan.names) if p not in (position, rank)]
        free_name = unique_names([*others, name, name + _RANK_ENDING])[-1]
        changes[rank] = replace(plan[rank], name=free_name)
    return plan.replacing(changes)
