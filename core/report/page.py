"""A report of the scaling: one HTML file that needs nothing else, and prints well."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

from jinja2 import Environment, StrictUndefined

from core.base.progress import Progress, unwatched
from core.methods import Choice
from core.numbers.format import exact
from core.preview.column import ColumnPreview
from core.preview.summary import FIGURES, suggested_bins
from core.preview.table import Preview
from core.report.paragraph import methods_paragraph
from core.scaling.recipe import ColumnRecipe, Recipe
from core.scaling.rule_words import in_words
from core.scaling.step import FittedStep
from core.table.how_read import how_read
from resources import FOLDER

_GROUPS_LISTED = 50


def as_report(preview: Preview, progress: Progress = unwatched) -> str:
    scaling = preview.accepted()
    table, plan, recipe = scaling.table, scaling.plan, scaling.recipe

    def sections() -> Iterator[dict[str, Any]]:
        for done, column in enumerate(recipe.columns):
            progress(done / len(recipe.columns))
            yield _section(preview.columns[column.position], column, recipe)

    engine = Environment(autoescape=True, trim_blocks=True, undefined=StrictUndefined)
    return engine.from_string((FOLDER / "report.html").read_text(encoding="utf-8")).render(
        file=table.source.origin.name,
        facts=how_read(table),
        notices=[*table.notices, *scaling.rows.notices],
        untouched=[column.name for column in plan.columns if not column.ticked],
        rows=in_words(plan.active_rows, plan.names) if plan.active_rows else None,
        paragraph=methods_paragraph(preview, version("scalelab")),
        figures=FIGURES,
        columns=sections(),
    )


def _section(shown: ColumnPreview, column: ColumnRecipe, recipe: Recipe) -> dict[str, Any]:
    sides = {}
    if shown.before:
        histograms = shown.histograms(suggested_bins(shown.before.count))
        summaries = {"before": shown.before, "after": shown.after}
        for (side, summary), histogram in zip(summaries.items(), histograms, strict=True):
            if summary and histogram:
                figures = {key: summary.shown(key) for key in FIGURES}
                sides[side] = {"counts": histogram.counts.tolist(), "figures": figures}
    known = column.chain.known_entries.tolist() if recipe.groups else []
    return {
        "name": column.name,
        "steps": [_described(fit, is_grouped=bool(recipe.groups)) for fit in column.chain.steps],
        "sides": sides,
        "groups": _by_group(column, recipe, known[:_GROUPS_LISTED]) if known else None,
        "groups_left": len(known[_GROUPS_LISTED:]),
        "notices": shown.notices,
    }


def _by_group(column: ColumnRecipe, recipe: Recipe, entries: list[int]) -> list[list[str]]:
    """Give a title row, then each group's labels and numbers."""
    keys = [(fit, key) for fit in column.chain.steps for key in fit.telling_keys]
    titles = [own.name for own in recipe.group_columns]
    titles += [f"{fit.step.method.short_label}: {key}" for fit, key in keys]
    return [titles] + [
        [*recipe.groups[entry], *(_spelled(fit.numbers(entry)[key]) for fit, key in keys)]
        for entry in entries
    ]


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
    if isinstance(value, list):
        return f"{len(value):,} points"
    return exact(value) if isinstance(value, float) else "yes" if value else "no"
