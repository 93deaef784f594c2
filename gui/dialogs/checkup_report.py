"""What the check-up shows, worked out away from the window."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from core.base.messages import Message, excerpt, note
from core.base.progress import Progress
from core.pipeline.checkup import could_be_scaled
from core.preview.table import Preview, preview_of
from core.recipe.recipe import ColumnRecipe
from core.reuse.find_columns import likeliest
from core.reuse.pairing import Pairing

_MAY_BE_TARGET = note("It may hold predictions of the recipe's target, {target}.")
_BLANKS = note(("1 cell has no number.", "{count:,} cells have no number."))
_ROWS_SHOWN = 200
_UNDECIDED, LEFT_OUT = -1, 0  # entries of a row's list. The partners follow.


def input_key(position: int) -> int:
    """Turn an unscaled input's position into its row's key, or such a key back into the position.

    These keys are negative, which keeps them apart from those of the scaled columns.
    """
    return -1 - position


@dataclass(frozen=True)
class CheckupLine:
    """The partner and the findings of a recipe's column or, when turning back, of a table's."""

    choice_index: int
    findings: list[Message]

    @property
    def errors(self) -> list[Message]:
        return [finding for finding in self.findings if finding.is_error]


@dataclass(frozen=True)
class CheckupReport:
    pairing: Pairing
    preview: Preview
    lines: Mapping[int, CheckupLine]
    shown: list[int]
    suggestions: Mapping[int, int]  # for a row, the place of its likeliest partner


def report_on(
    pair: Callable[[], Pairing], blank: bool, earlier: CheckupReport | None, progress: Progress
) -> CheckupReport:
    pairing = pair()
    plan = pairing.draft()
    plan = plan.with_impossible_blank(plan.results, blank)
    preview = preview_of(pairing.table, plan, earlier.preview if earlier else None, progress)
    lines = (_backward_lines if pairing.use.backwards else _forward_lines)(pairing, preview)
    for position in (source.position for source in pairing.needed_inputs):
        question = pairing.questions.get(position)
        entry = pairing.inputs.get(position, _UNDECIDED)
        lines[input_key(position)] = CheckupLine(entry, [question] if question else [])
    troubled_first = sorted(lines, key=lambda key: not lines[key].errors)
    shown = earlier.shown if earlier else sorted(troubled_first[:_ROWS_SHOWN])
    columns = {column.position: column for column in pairing.use.recipe.columns}
    lacking = (
        columns[key] for key in shown if not pairing.use.backwards and key in pairing.questions
    )
    suggestions = likeliest(pairing.table, pairing.base, lacking, pairing.pairs)
    if pairing.use.backwards and (target := pairing.use.recipe.scaled_target):
        guess = _MAY_BE_TARGET.with_values(target=excerpt(target.name))
        for position in _unknown_results(pairing, target, shown):
            lines[position] = CheckupLine(
                lines[position].choice_index, [*lines[position].findings, guess]
            )
            suggestions[position] = pairing.use.recipe.columns.index(target)
    return CheckupReport(pairing, preview, lines, shown, suggestions)


def _unknown_results(pairing: Pairing, target: ColumnRecipe, keys: list[int]) -> list[int]:
    """Give the columns that are new to the recipe, undecided, and in the target's scaled range."""
    table, known = pairing.table, {*pairing.use.recipe.source.names} - {""}
    return [
        position
        for position in keys
        if position >= 0
        and position not in pairing.pairs
        and position not in pairing.chosen
        and table.written_names[position] not in known
        and could_be_scaled(table.columns[position].sorted_values, target.seen)
    ]


def _findings(pairing: Pairing, preview: Preview, position: int) -> list[Message]:
    if trouble := pairing.text_error(position):
        return [trouble]
    if (shown := preview.columns.get(position)) is None:
        return []
    blanks = shown.after.blanks - shown.lost_count if shown.after else 0
    return [*shown.notices, *([_BLANKS.with_values(count=blanks)] if blanks > 0 else [])]


def _forward_lines(pairing: Pairing, preview: Preview) -> dict[int, CheckupLine]:
    lines = {column.position: CheckupLine(LEFT_OUT, []) for column in pairing.use.recipe.columns}
    lines |= {
        key: CheckupLine(_UNDECIDED, [question])
        for key, question in pairing.questions.items()
        if key in lines
    }
    for position, column in pairing.pairs.items():
        lines[column.position] = CheckupLine(position + 1, _findings(pairing, preview, position))
    return lines


def _backward_lines(pairing: Pairing, preview: Preview) -> dict[int, CheckupLine]:
    places = {column.position: place for place, column in enumerate(pairing.use.recipe.columns)}
    lines = {position: CheckupLine(LEFT_OUT, []) for position in pairing.base.scalable}
    lines |= {
        p: CheckupLine(LEFT_OUT, [pairing.unscaled_notice(p)]) for p in pairing.already_unscaled
    }
    lines |= {p: CheckupLine(LEFT_OUT, [reason]) for p, reason in pairing.needless.items()}
    for key in pairing.questions.keys() & pairing.doubts.keys():
        question = pairing.questions[key]
        undecided = [p for p in pairing.doubts[key] if p not in pairing.chosen]
        lines |= {position: CheckupLine(_UNDECIDED, []) for position in undecided}
        lines[undecided[-1]] = CheckupLine(_UNDECIDED, [question])
    for position, column in pairing.pairs.items():
        lines[position] = CheckupLine(
            places[column.position] + 1, _findings(pairing, preview, position)
        )
    return lines
