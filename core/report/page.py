"""A report of the scaling: one HTML file that needs nothing else, and prints well."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

import numpy as np
from jinja2 import Environment, StrictUndefined

from core.base.arrays import Floats, Indices
from core.base.progress import Progress, unwatched
from core.guidance.trials import Trial
from core.methods import Choice
from core.numbers.format import exact
from core.preview.column import ColumnPreview
from core.preview.summary import FIGURES, suggested_bins
from core.preview.table import Preview
from core.report.paragraph import LEARNED, methods_paragraph
from core.report.stages import fill_sentence, row_step_words, score_sentence
from core.report.trial import trial_section
from core.scaling.column_plan import NO_STEPS
from core.scaling.consistency import Consistency
from core.scaling.learn import Scaling
from core.scaling.picking import OMITTED
from core.scaling.recipe import ColumnRecipe, Recipe
from core.scaling.rule_words import in_words
from core.scaling.step import FittedStep
from core.table.how_read import how_read
from resources import FOLDER

_GROUPS_LISTED = 50


def as_report(preview: Preview, progress: Progress = unwatched, trial: Trial | None = None) -> str:
    """Write the report. A trial is in it only if it still holds."""
    scaling = preview.accepted()
    table, plan, recipe = scaling.table, scaling.plan, scaling.recipe

    def sections() -> Iterator[dict[str, Any]]:
        for done, column in enumerate((*recipe.columns, *recipe.scores)):
            progress(done / len(plan.results))
            yield _section(preview.columns[column.position], column, scaling)

    notices = *table.notices, *scaling.rows.notices, *scaling.stage_notices
    engine = Environment(autoescape=True, trim_blocks=True, undefined=StrictUndefined)
    return engine.from_string((FOLDER / "report.html").read_text(encoding="utf-8")).render(
        file=table.source.origin.name,
        facts=how_read(table),
        notices=[notice for notice in notices if notice.template != OMITTED.template],
        corrections=[
            (table.cells.index[c.place], plan[c.position].name, c.old, c.new)
            for c in table.corrections
        ],
        omitted=_runs_of(table.cells.index[sorted(plan.omitted)].to_numpy()),
        untouched=[column.name for column in plan.columns if not column.ticked],
        rows=in_words(plan.active_rows, plan.names) if plan.active_rows else None,
        paragraph=methods_paragraph(preview, version("scalelab")),
        trial=trial_section(trial, plan) if trial and trial.holds_for(table, plan) else None,
        figures=FIGURES,
        columns=sections(),
    )


def _runs_of(rows: Indices) -> list[str]:
    """Write rows that follow one another as a range."""
    runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1) if len(rows) else []
    return [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]


def _section(shown: ColumnPreview, column: ColumnRecipe, scaling: Scaling) -> dict[str, Any]:
    recipe, sides = scaling.recipe, {}
    if shown.before:
        histograms = shown.histograms(suggested_bins(shown.before.count))
        summaries = {"before": shown.before, "after": shown.after}
        for (side, summary), histogram in zip(summaries.items(), histograms, strict=True):
            if summary and histogram:
                figures = {key: summary.matching(scaling.plan.sd).shown(key) for key in FIGURES}
                sides[side] = {"counts": histogram.counts.tolist(), "figures": figures}
    known = column.chain.known_entries.tolist() if recipe.groups else []
    return {
        "name": column.name,
        "steps": list(_stages(column, scaling)),
        "sides": sides,
        "groups": _by_group(column, recipe, known[:_GROUPS_LISTED]) if known else None,
        "groups_left": len(known[_GROUPS_LISTED:]),
        "notices": shown.notices,
    }


def _stages(column: ColumnRecipe, scaling: Scaling) -> Iterator[str]:
    """Describe all that is done to a column, in its order."""
    plan, is_grouped = scaling.plan, bool(scaling.recipe.groups)

    def learned(sentence: str, numbers: Floats | None) -> str:
        if is_grouped or numbers is None or np.isnan(numbers[0]):
            return sentence
        return f"{sentence} Learned: {exact(numbers.item(0))}."

    stored = column.preparation
    fill, baseline, profile = stored.fill, stored.baseline, stored.profile
    if column.score:
        yield score_sentence(plan, column.position)
        if (alpha := Consistency.of(scaling, column.position, None).alpha) is not None:
            yield f"Cronbach's alpha of its items is {alpha:.3f}."
    if plan.fill and not column.score:
        sentence = fill_sentence(plan, scaling.columns[column.position].source.filled_count)
        yield learned(sentence, None if plan.fill.how == "number" else fill)
    if plan.row_step and not column.score:
        if baseline is not None:
            yield learned("The mean of the baseline rows was subtracted.", baseline)
        yield learned(f"Rows were evened out: {row_step_words(plan)}.", profile)
    for fit in column.chain.steps:
        if not (column.score and fit.step in NO_STEPS):
            yield _described(fit, is_grouped=is_grouped)


def _by_group(column: ColumnRecipe, recipe: Recipe, entries: list[int]) -> list[list[str]]:
    """Give a title row, then each group's labels and numbers."""
    numbers = [
        (stage.capitalize(), learned)
        for stage, learned in vars(column.preparation).items()
        if learned is not None
    ]
    numbers += (
        (f"{fit.step.method.short_label}: {key}", fit.learned[key])
        for fit in column.chain.steps
        for key in fit.telling_keys
    )
    titles = [*(own.name for own in recipe.group_columns), *(title for title, _ in numbers)]
    rows = (
        [*recipe.groups[entry], *(_spelled(learned.item(entry)) for _, learned in numbers)]
        for entry in entries
    )
    return [titles, *rows] if numbers else []


def _described(fit: FittedStep, *, is_grouped: bool) -> str:
    method, values = fit.step.method, fit.step.settings.values()
    settings = [
        f"{own.label}: {own.options[value] if isinstance(own, Choice) else _spelled(value)}"
        for own, value in zip(method.parameters, values, strict=True)
    ]
    formula = method.formula(fit.step.settings) if is_grouped else fit.formula()
    keys = [] if is_grouped else fit.telling_keys
    details = {"Settings": settings, "Learned": [f"{k} {_spelled(fit.numbers()[k])}" for k in keys]}
    facts = (f"{title}: {'; '.join(items)}." for title, items in details.items() if items)
    return " ".join([f"{method.label}: {formula}.", *facts, method.learned_note]).strip()


def _spelled(value: object) -> str:
    if value is None:
        return LEARNED
    if isinstance(value, float) and np.isnan(value):
        return "none"
    if isinstance(value, list | np.ndarray):
        return f"{len(value):,} points"
    return exact(value) if isinstance(value, float) else "yes" if value else "no"
