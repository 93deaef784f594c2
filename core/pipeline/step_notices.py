"""What there is to say of the stages as a whole, and of no one column."""

from collections.abc import Iterator, Mapping

import numpy as np

from core.base.messages import Message, excerpt, first_few, note, warning
from core.pipeline.column_result import ColumnResult
from core.plan.plan import Plan
from core.scaling.stage_words import fill_in_words

_FILLED = note(("1 cell is {filled}, in {columns}.", "{count:,} cells are {filled}, in {columns}."))
_UNFILLED = warning(
    "Some blanks stay in {columns}, where there is no number to learn the fill from. Fill them "
    "with a typed number, or change the rules for rows."
)
_FILLED_CONTROLS = warning(
    "In {columns}, filled cells are among the reference or baseline rows, so they shift all the "
    "results. Leave those rows out, or keep the blanks."
)
_NO_COLUMN = warning("Only ticked columns are filled or evened out, and none is ticked. Tick some.")
_ONE_COLUMN = warning("A row of one column has nothing to be evened out across. Tick the others.")
_LOG_TWICE = warning(
    "Centred log-ratios are logarithms already. Remove the logarithm from the columns' steps."
)
_MIXED = warning(
    "{score} mixes scaled columns with the unscaled numbers of {columns}. Tick those, or take them "
    "out of the score."
)
_LOGS, _KEEP_UNITS = {"log", "glog"}, {"none", "reverse"}
_DROPPED = warning("These scores of the recipe lack a column, and are left out: {scores}.")


def filled_counts(plan: Plan, outcomes: Mapping[int, ColumnResult]) -> dict[int, int]:
    sources = ((p, outcomes[p].source) for p in plan.ticked if p in outcomes)
    return {p: s.filled_count for p, s in sources if s.filled is not None}


def fill_notices(plan: Plan, outcomes: Mapping[int, ColumnResult]) -> Iterator[Message]:
    if plan.fill is None:
        return
    if not plan.ticked:
        yield _NO_COLUMN
        return
    counts = filled_counts(plan, outcomes)
    unfilled = [p for p in plan.ticked if p in outcomes and _lacks_fill(outcomes[p])]
    controls = [p for p in counts if not plan.use and _has_filled_controls(outcomes[p])]
    filled = _FILLED.about(count=sum(counts.values()), filled=fill_in_words(plan.fill))
    for wording, positions in (
        (filled, [*counts]),
        (_UNFILLED, unfilled),
        (_FILLED_CONTROLS, controls),
    ):
        if positions:
            yield wording.about(columns=first_few([excerpt(plan[p].name) for p in positions]))
    if not counts and not unfilled:
        yield note("There is no blank to fill.")


def row_step_notices(plan: Plan) -> Iterator[Message]:
    if (step := plan.row_step) is None:
        return
    if not plan.ticked:
        yield _NO_COLUMN
    elif len(plan.ticked) == 1 and step.divisor is None:
        yield _ONE_COLUMN
    elif step.method == "clr" and any(plan[p].steps[0].method.id in _LOGS for p in plan.ticked):
        yield _LOG_TWICE


def score_notices(plan: Plan, position: int) -> Iterator[Message]:
    """Warn where a score adds up scaled and unscaled columns, as after a column is unticked."""
    score = plan[position].score
    terms = [plan[p] for p in score.positions if p < plan.width] if score else []
    raw = [excerpt(term.name) for term in terms if not term.ticked]
    methods = {step.method.id for term in terms if term.ticked for step in term.steps}
    if raw and methods - _KEEP_UNITS:
        yield _MIXED.about(score=excerpt(plan[position].name), columns=first_few(raw))


def stage_notices(plan: Plan, outcomes: Mapping[int, ColumnResult]) -> Iterator[Message]:
    yield from fill_notices(plan, outcomes)
    if plan.ticked or plan.fill is None:
        yield from row_step_notices(plan)
    for position in plan.scores:
        yield from score_notices(plan, position)
    if (use := plan.use) and not use.backwards:
        kept = {score.position for score in use.scores.values()}
        if dropped := [excerpt(s.name) for s in use.recipe.scores if s.position not in kept]:
            yield _DROPPED.about(scores=first_few(dropped))


def _lacks_fill(outcome: ColumnResult) -> bool:
    numbers, rows = outcome.source.learned.fill, outcome.rows
    if numbers is None or not np.isnan(numbers).any():
        return False
    blanks = np.isnan(outcome.original.values) & np.isnan(
        rows.for_each_row(numbers, len(outcome.original.values))
    )
    return bool((blanks if rows.kept is None else blanks & rows.kept).any())


def _has_filled_controls(outcome: ColumnResult) -> bool:
    rows, filled = outcome.rows, outcome.source.filled
    assert filled is not None
    in_baseline = rows.baseline is not None and filled[rows.baseline].any()
    return bool(in_baseline or filled[outcome.reference_rows].any())
