"""Adding scores to a plan and taking them out. They follow the table's own columns."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from core.scaling.plan import ColumnPlan, Plan
from core.scaling.stages import Score, Term
from core.table.names import told_apart

_RANK_ENDING = "_rank"


def with_score(plan: Plan, name: str, score: Score) -> Plan:
    """Add a last column, under a name that no other has."""
    free_name = told_apart([*plan.names, name])[-1]
    return replace(plan, columns=(*plan.columns, ColumnPlan.for_score(free_name, score)))


def rank_of(plan: Plan, position: int) -> int | None:
    rank = Score("rank", (Term(position),))
    return next((p for p in plan.scores if plan[p].score == rank), None)


def with_rank(plan: Plan, position: int, ranked: bool = True) -> Plan:
    if (rank := rank_of(plan, position)) is not None:
        return plan if ranked else without_scores(plan, [rank])
    name = plan[position].name + _RANK_ENDING
    return with_score(plan, name, Score("rank", (Term(position),))) if ranked else plan


def without_scores(plan: Plan, positions: Iterable[int]) -> Plan:
    """Take scores out, with their ranks, and out of the scores that they are terms of."""
    gone, columns, places = set(positions), list(plan.columns[: plan.width]), dict[int, int]()
    for position in plan.scores:
        score = plan[position].score
        assert score
        terms = tuple(term for term in score.terms if term.position not in gone)
        if position in gone or (score.how == "rank" and not terms):
            gone.add(position)
            continue
        places[position] = len(columns)
        moved = replace(score, terms=terms).moved(lambda term: places.get(term, term))
        columns.append(replace(plan[position], score=moved))
    return replace(plan, columns=tuple(columns))


def scores_moved(plan: Plan, width: int, place: Callable[[int], int]) -> list[ColumnPlan]:
    """Give the scores for a table of that width, which has each column at another place."""

    def moved(position: int) -> int:
        return place(position) if position < plan.width else position - plan.width + width

    columns = (plan[position] for position in plan.scores)
    return [replace(column, score=column.score and column.score.moved(moved)) for column in columns]
