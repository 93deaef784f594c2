"""What the report says of one column: its line in the summary, and its section."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from core.base.messages import Joined, Message, listed, note, phrase
from core.numbers.format import format_aligned
from core.pipeline.column_result import ColumnResult
from core.pipeline.ranking import is_reversed
from core.pipeline.scaling import Scaling
from core.plan.directions import REVERSE
from core.plan.score import SCORES
from core.plan.step import kinds_of_sd
from core.preview.column import ColumnPreview, is_drawable
from core.preview.quantity import axis_title
from core.preview.summary import STATISTICS, Histogram, Summary, suggested_bins
from core.recipe.fitted_step import FittedStep
from core.recipe.recipe import ColumnRecipe, Recipe
from core.report.chart import SvgChart
from core.report.steps import ReportedStep, labelled_names, made_sentence, score_sentence
from core.report.tables import Listing
from core.report.values import NAMED, SEMICOLON, changed_settings, setting_in_words, spelled
from core.steps import Family
from core.table.groups import listing_order
from core.table.value_labels import with_label

IN_SUMMARY = "mean", "sd", "min", "max"
_GROUPS_LISTED = 50
_LEARNED = phrase("Learned: {numbers}.")


def section(
    shown: ColumnPreview, column: ColumnRecipe, steps: Sequence[ReportedStep], scaling: Scaling
) -> dict[str, Any]:
    labels = [reported.step.method.short_label_for(reported.step.settings) for reported in steps]
    if is_reversed(scaling.plan, column.position) and all(
        reported.step.method is not REVERSE.method for reported in steps
    ):
        labels.append(phrase("reversed"))
    sides, spread = {}, shown.before.sd if shown.before else 0.0
    is_rank = column.score and column.score.how == "rank"
    if shown.before and not (
        is_rank or any(reported.step.method.makes_columns for reported in steps)
    ):
        before, after = shown.histograms(suggested_bins(shown.before.count))
        axes = [axis_title(shown, side) for side in (0, 1)]
        # A score without steps is a result as it is.
        sides["before" if steps else "after"] = _side(shown.before, before, axes[0], scaling)
        if steps and shown.after and after:
            sides["after"] = _side(shown.after, after, axes[1], scaling)
    by_groups = {} if column.identifies else _by_groups(steps, scaling.recipe)
    return {
        "name": column.name,
        "is_rank": is_rank,
        "labels": listed([SCORES[column.score.how], *labels] if column.score else labels),
        "steps": list(_all_done_to(shown, column, steps, scaling, spread)),
        "sides": sides,
        "groups": [_group_table(column, *pair, scaling, spread) for pair in by_groups.items()],
        "notices": shown.notices,
    }


def kind_of_sd(scaling: Scaling) -> str | None:
    """Give the steps' own if they agree, so that T-scores show an SD of 10."""
    kinds = kinds_of_sd(saved.step for saved in scaling.recipe.steps)
    return kinds.pop() if len(kinds) == 1 else scaling.plan.sd


def _side(summary: Summary, histogram: Histogram, axis: object, scaling: Scaling) -> dict[str, Any]:
    summary = summary.with_sd(kind_of_sd(scaling))
    # Beside far values, the spread of most values alone would give an SD of 1.00000.
    spread = max(summary.bulk, summary.sd / 10) or abs(summary.mean)
    return {
        "figures": {key: summary.shown(key) for key in STATISTICS},
        "brief": {key: format_aligned(getattr(summary, key), spread) for key in IN_SUMMARY},
        "chart": SvgChart.of(histogram) if is_drawable(summary) else None,
        "axis": axis,
    }


def _all_done_to(
    shown: ColumnPreview,
    column: ColumnRecipe,
    steps: Sequence[ReportedStep],
    scaling: Scaling,
    spread: float,
) -> Iterator[Message | Joined]:
    plan, position, result = scaling.plan, column.position, scaling.columns[column.position]
    if column.score:
        yield score_sentence(plan, position)
    for place, reported in enumerate(steps):
        method = reported.step.method
        own = reported.sentence(_filled_count(result, place) if method.family is Family.FILL else 0)
        formula = None if column.identifies else shown.formula(place)
        sentences: list[object] = [own] if own else [*_described(reported, formula)]
        if method.family is not Family.FILL and (scope := list(reported.scope(with_rows=not own))):
            sentences.append(note("Rows: {rules}.", rules=listed(scope)))
        if method.makes_columns:
            identifies = bool(plan.identifiers(scaling.table, [position]))
            sentences.append(made_sentence(result, identifies=identifies))
        elif formula and method.family is not Family.DROP:
            sentences += _learned(reported, result, spread, is_terse=own is not None)
        yield Joined([*sentences, *filter(None, [method.learned_note])], " ")


def _filled_count(result: ColumnResult, place: int) -> int:
    marks = (result.chain.after(count).filled for count in (place, place + 1))
    before, after = (0 if filled is None else int(filled.sum()) for filled in marks)
    return 0 if result.backwards else after - before


def _described(reported: ReportedStep, formula: Message | None) -> Iterator[Message | Joined]:
    method, settings = reported.step.method, reported.step.named_settings(reported.names)
    detail = formula or method.formula(settings)
    own = method.short_label_for(reported.step.settings)  # T-scores are no z-scores
    name = method.label if str(own) == str(method.short_label) else own
    yield Joined([NAMED.with_values(method=name, detail=detail), "."], "")
    shown = [
        NAMED.with_values(method=p.label, detail=setting_in_words(p, settings[p.key]))
        for p in changed_settings(reported.step)
    ]
    if shown:
        yield note("Settings: {settings}.", settings=Joined(shown, SEMICOLON))


def _learned(
    reported: ReportedStep, result: ColumnResult, spread: float, *, is_terse: bool
) -> Iterator[Message]:
    fit = reported.saved.of(result.position)
    if keys := _keys(fit):
        numbers = {key: _in_words(fit.learned[key].item(0), result.labels, spread) for key in keys}
        learned = [n if is_terse else Joined([_named(key), n], " ") for key, n in numbers.items()]
        yield _LEARNED.with_values(numbers=Joined(learned, SEMICOLON))


def _keys(fit: FittedStep) -> list[str]:
    """A mean's remainder is far below the digits shown."""
    return [key for key in fit.learned if "remainder" not in key]


def _named(key: str) -> Message | str:
    return STATISTICS.get(key, key)


def _in_words(number: Any, labels: Sequence[str | None] | None, spread: float) -> object:
    """What is learned from a column of labels is the place of one of them."""
    return spelled(number, spread) if labels is None or np.isnan(number) else labels[int(number)]


def _by_groups(
    steps: Sequence[ReportedStep], recipe: Recipe
) -> dict[tuple[int, ...], list[ReportedStep]]:
    """Gather the steps that have numbers for the same groups, unless those give anyone away."""
    found = dict[tuple[int, ...], list[ReportedStep]]()
    for reported in steps:
        if by := recipe.rows.groups_in_use(reported.step):
            found.setdefault(by, []).append(reported)
    return {
        by: theirs
        for by, theirs in found.items()
        if not any(recipe.reveals_individuals(reported.saved) for reported in theirs)
    }


def _group_table(
    column: ColumnRecipe,
    by: tuple[int, ...],
    steps: Sequence[ReportedStep],
    scaling: Scaling,
    spread: float,
) -> Listing:
    fits, titles = [reported.saved.of(column.position) for reported in steps], list[object]()
    for fit in fits:
        method, keys = fit.step.method, _keys(fit)
        label, is_terse = method.short_label_for(fit.step.settings), not method.is_scaler
        titles += (
            label
            if is_terse and len(keys) == 1
            else NAMED.with_values(method=label, detail=_named(key))
            for key in keys
        )
    numbers = [fit.learned[key] for fit in fits for key in _keys(fit)]
    recipe, variables = scaling.recipe, list(map(labelled_names(scaling).variable, by))
    labels = [pa.array(own, pa.string()) for own in zip(*recipe.groups[by], strict=True)]
    order = listing_order(labels, variables)
    known = order[np.all([fit.known[0] for fit in fits], axis=0)[order]].tolist()
    rows = (
        [
            *map(with_label, variables, recipe.groups[by][group]),
            *(_in_words(n.item(group), column.labels, spread) for n in numbers),
        ]
        for group in known[:_GROUPS_LISTED]
    )
    heading = [*(recipe.names[position] for position in by), *titles]
    more = note(
        "The recipe has the numbers of {count:,} more groups.", count=len(known) - _GROUPS_LISTED
    )
    return Listing(heading, list(rows), remarks=[more] if len(known) > _GROUPS_LISTED else [])
