"""What there is to say of a score's terms and weights."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, cast

import numpy as np

from core.base.arrays import Mask
from core.base.messages import Message, excerpt, note, truncated_list, warning
from core.numbers.format import format_number
from core.pipeline.column_result import ColumnResult
from core.plan.jobs import is_index, job_of
from core.plan.plan import Plan
from core.plan.score import Score
from core.plan.score_edits import raised_start, starts_at_zero
from core.steps import Family
from core.table.ratings import looks_like_a_rating

if TYPE_CHECKING:
    from core.pipeline.scaling import Scaling

_NOT_REVERSED = warning(
    "Lower is better in {columns}, but {score} gets the numbers as they are. Tick those columns, "
    "so that they are reversed."
)
_IDENTIFYING = warning(
    "{score} counts {columns}, where the numbers look like IDs, codes or times. If they measure "
    "nothing, take them out of the score."
)
_MIXED = warning(
    "{score} mixes scaled columns with the unscaled numbers of {columns}. Tick those, or take them "
    "out of the score."
)
_SUBTRACTED = warning(
    "A weight below 0 subtracts {columns}, which takes {score} off the scale of its ratings. To "
    "turn a rating round, reverse it instead."
).with_kind("subtracted_ratings")
_WIPED_OUT = warning(
    (
        "{score} is 0 in 1 row, whatever else that row holds, as min-max gives the worst value 0 "
        "and a geometric mean multiplies. Start the range at {low}, or set a lowest and highest "
        "further apart.",
        "{score} is 0 in {count:,} rows, whatever else they hold, as min-max gives the worst value "
        "0 and a geometric mean multiplies. Start the range at {low}, or set a lowest and highest "
        "further apart.",
    )
).with_kind("wiped_out")
_ITEMS_AGAINST = warning(
    (
        "{items} runs against {others}. Reverse one side: the items that you leave as they are "
        "set what a high score means.",
        "{items} run against {others}. Reverse one side: the items that you leave as they are "
        "set what a high score means.",
    )
)
_COLUMNS_AGAINST = note(
    (
        "{items} runs against {others}. Reverse a side only if it counts the wrong way.",
        "{items} run against {others}. Reverse a side only if it counts the wrong way.",
    )
)
_ONE_BLANK = warning(
    (
        "1 of {total:,} rows has no {score}, as one of its parts is blank there. Allow blanks to "
        "use the parts that are present.",
        "{count:,} of {total:,} rows have no {score}, as one of its parts is blank there. Allow "
        "blanks to use the parts that are present.",
    )
)
_MANY_BLANKS = note(
    (
        "1 of {total:,} rows has no {score}, as too few of its parts are present there.",
        "{count:,} of {total:,} rows have no {score}, as too few of its parts are present there.",
    )
)
_NAMED = 5
_Results = Mapping[int, ColumnResult]


def score_notices(plan: Plan, results: _Results, position: int) -> Iterator[Message]:
    score = plan[position].score
    assert score
    name, terms = excerpt(plan[position].name), [p for p in score.positions if p < plan.width]

    def about(wording: Message, positions: Sequence[int]) -> Message:
        names = truncated_list([excerpt(plan[p].name) for p in positions[: _NAMED + 1]], _NAMED)
        return wording.with_values(score=name, columns=names, positions=positions)

    raw = [p for p in terms if not plan[p].ticked]
    if identifying := [p for p in raw if plan[p].identifies]:  # a ticked one has its own notice
        yield about(_IDENTIFYING, identifying)
    if forward := [p for p in raw if plan[p].lower_is_better]:
        yield about(_NOT_REVERSED, forward)
    if raw and any(_is_scaled(plan, p) for p in terms):
        yield about(_MIXED, raw)
    if subtracted := _subtracted_ratings(plan, results, score):
        yield about(_SUBTRACTED, subtracted)
    if score.how == "geometric" and not results[position].has_failed:
        steps = {p: step for p in score.positions if (step := starts_at_zero(plan, p))}
        if steps and (count := np.count_nonzero(results[position].original.values == 0)):
            low = format_number(raised_start(next(iter(steps.values()))))
            yield about(_WIPED_OUT, list(steps)).with_values(count=int(count), low=low)


def notices_on_card(
    plan: Plan, scaling: "Scaling", position: int, sides: Sequence[Sequence[int]]
) -> tuple[Message, ...]:
    """Add the `sides` that run against each other. Each notice has the `positions` to mend."""
    results, (against, others) = scaling.columns, sides or ((), ())
    notices = list(score_notices(plan, results, position))
    if is_index(plan):  # a pillar's direction is that of its indicators
        against = [p for p in against if p < plan.width]
    if against and all(notice.kind != _SUBTRACTED.kind for notice in notices):  # a mend at a time
        notices.append(_against_notice(plan, results, against, others))
    mendable = (
        notice.with_values(
            can_mend=not plan.use and all(_can_change(plan, p) for p in columns_in(notice))
        )
        for notice in notices
    )
    return *mendable, *_on_unscored(plan, scaling, position)


def unscored(result: ColumnResult) -> Mask:
    """Mark the rows that lack the parts for a score, apart from those that are left out."""
    lacking, kept = (
        np.isnan(result.original.values) & ~result.original.unparsed,
        result.block.sets.kept,
    )
    return lacking if kept is None else lacking & kept


def _has_gaps(plan: Plan, results: _Results, position: int) -> bool:
    if position < plan.width or plan[position].is_rank or results[position].has_failed:
        return False
    is_filled = any(step.method.family is Family.FILL for step in plan.chain(position))
    result = results[position]
    has_blanks = result.block.result_counts[result.index] < result.block.sets.height
    return bool(has_blanks and not is_filled and unscored(result).any())


def _source_of_gaps(plan: Plan, scaling: "Scaling", position: int) -> int | None:
    """Give the lowest score on the way down that would score more rows if it allowed blanks."""
    scores, seen = plan.score_definitions, set[int]()

    def search(score: int) -> int | None:
        seen.add(score)
        for part in scores[score].positions:
            is_new = part not in seen and _has_gaps(plan, scaling.columns, part)
            if is_new and scores[part].least is None and (source := search(part)):
                return source
        rows = np.flatnonzero(unscored(scaling.columns[score]))
        blanks = (np.isnan(scaling.numbers(part, rows)) for part in scores[score].positions)
        return None if all(blank.all() for blank in blanks) else score

    return search(position)


def _on_unscored(plan: Plan, scaling: "Scaling", position: int) -> Iterator[Message]:
    """A score that takes over the blanks of its parts speaks for them."""
    results = scaling.columns
    scores, result = plan.score_definitions, results[position]
    above = (p for p, s in scores.items() if s.least is None and position in s.positions)
    if _has_gaps(plan, results, position) and not any(_has_gaps(plan, results, p) for p in above):
        rows, kept = unscored(result), result.block.sets.kept
        source = None if plan.use else _source_of_gaps(plan, scaling, position)
        can_mend = source is not None
        wording = _ONE_BLANK if can_mend and scores[position].least is None else _MANY_BLANKS
        yield wording.with_kind("unscored").with_values(
            count=int(np.count_nonzero(rows)),
            total=len(rows) if kept is None else int(np.count_nonzero(kept)),
            score=excerpt(plan[result.position].name),
            positions=(),
            source=source,
            can_mend=can_mend,
        )


def columns_in(notice: Message) -> Sequence[int]:
    return cast(Sequence[int], notice.values["positions"])


def _can_change(plan: Plan, position: int) -> bool:
    return plan[position].ticked or plan.can_tick(position)


def _against_notice(
    plan: Plan, results: _Results, against: Sequence[int], others: Sequence[int]
) -> Message:
    """Items should agree, and indicators need not. The data cannot tell which side is right."""
    are_items = ((job := job_of(plan)) and job.has_items) or (
        not is_index(plan) and all(_is_rating(plan, results, p) for p in against)
    )
    names, other_names = (
        truncated_list([excerpt(plan[p].name, 20) for p in side[: _NAMED + 1]], _NAMED)
        for side in (against, others)
    )
    can_swap = all(_can_change(plan, p) and (p < plan.width or not is_index(plan)) for p in others)
    wording = _ITEMS_AGAINST if are_items else _COLUMNS_AGAINST
    return wording.with_kind("against").with_values(
        items=names,
        others=other_names,
        count=len(against),
        positions=against,
        other_side=others if can_swap else (),
    )


def _subtracted_ratings(plan: Plan, results: _Results, score: Score) -> list[int]:
    is_difference = score.how == "sum" and not sum(term.weight for term in score.terms)
    if is_difference or score.how == "geometric":
        return []
    negative = (term.position for term in score.terms if term.weight < 0)
    return [p for p in negative if _is_rating(plan, results, p) and not _is_scaled(plan, p)]


def _is_rating(plan: Plan, results: _Results, position: int) -> bool:
    if position >= plan.width or position not in results:
        return False
    return bool(plan[position].words) or looks_like_a_rating(results[position].original)


def _is_scaled(plan: Plan, position: int) -> bool:
    methods = {step.method.id for step in plan.scalers(position)}
    return plan[position].ticked and bool(methods - {"reverse"})
