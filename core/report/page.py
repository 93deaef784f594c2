"""A report of the scaling: one HTML file that needs nothing else, and prints well."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np
import pyarrow as pa
from jinja2 import Environment, StrictUndefined

from core.base.arrays import Floats, Indices
from core.base.messages import Figure, Joined, Message, listed, made_public, note, phrase
from core.base.progress import Progress, unwatched
from core.guidance.trials import Trial
from core.numbers.parse import read_numbers
from core.preview.column import ColumnPreview
from core.preview.summary import FIGURES, suggested_bins
from core.preview.table import Preview
from core.report.paragraph import methods_paragraph
from core.report.stages import fill_sentence, row_step_words, score_sentence
from core.report.trial import trial_section
from core.report.values import NAMED, SEMICOLON, setting_in_words, spelled
from core.plan.facts import NO_STEPS
from core.pipeline.consistency import Consistency
from core.pipeline.scaling import Scaling
from core.pipeline.picking import OMITTED
from core.recipe.recipe import ColumnRecipe, Recipe
from core.plan.rule_words import in_words
from core.plan.step import FittedStep
from core.table.how_read import how_read
from core.table.source import title_of
from core.table.table import Correction
from resources import FOLDER

_GROUPS_LISTED = 50
_TITLES = {
    "source": phrase("Source"),
    "corrections": phrase("Corrections"),
    "paragraph": phrase("Methods paragraph"),
    "trial": phrase("Trial on a model"),
    "columns": phrase("Columns"),
}
_CORRECTION_TITLES = phrase("Row"), phrase("Column"), phrase("In the file"), phrase("Corrected to")
_LEARNED = phrase("Learned: {numbers}.")
_SIDES = {"before": phrase("Before"), "after": phrase("After")}
_STAGES = {"fill": phrase("Fill"), "baseline": phrase("Baseline"), "profile": phrase("Profile")}


@dataclass(frozen=True)
class Voice:
    """The language of a report. The core knows only English, and the window lends it others."""

    code: str = "en"
    right_to_left: bool = False
    say: Callable[[Joined], str] = str


ENGLISH = Voice()


def report_pieces(
    preview: Preview,
    progress: Progress = unwatched,
    trial: Trial | None = None,
    voice: Voice = ENGLISH,
) -> Iterator[str]:
    """Write the report, piece by piece. A trial is in it only if it still holds."""
    scaling = preview.accepted()
    table, plan, recipe = scaling.table, scaling.plan, scaling.recipe

    def sections() -> Iterator[dict[str, Any]]:
        for done, column in enumerate((*recipe.columns, *recipe.scores)):
            progress(done / len(plan.results))
            yield _section(preview.columns[column.position], column, scaling)

    def worded(value: object) -> object:
        is_ours = isinstance(value, Message | Joined | Figure)
        return voice.say(Joined([made_public(value)], "")) if is_ours else value

    notices = *table.notices, *scaling.rows.notices, *scaling.stage_notices
    engine = Environment(
        autoescape=True, trim_blocks=True, undefined=StrictUndefined, finalize=worded
    )
    return engine.from_string((FOLDER / "report.html").read_text(encoding="utf-8")).generate(
        voice=voice,
        title=note("Scaling of {file}", file=title_of(table.source.origin)),
        titles=_TITLES,
        facts=listed(how_read(table)),
        notices=[notice for notice in notices if notice.template != OMITTED.template],
        remarks=_remarks(scaling),
        correction_titles=_CORRECTION_TITLES,
        corrections=[
            (table.cells.index[c.place], plan[c.position].name, *_change(c, scaling))
            for c in table.corrections
        ],
        paragraph=methods_paragraph(preview, version("scalelab")),
        trial=trial_section(trial, plan) if trial and trial.holds_for(table, plan) else None,
        figures=FIGURES,
        columns=sections(),
    )


def _change(correction: Correction, scaling: Scaling) -> list[str]:
    """Give the old and the new cell, as far as they are measurements. Text may be a name."""
    position, cells = correction.position, [correction.old, correction.new]
    numbers = read_numbers(pa.array(cells), scaling.table.columns[position].decimal)
    is_shown = not scaling.plan.identifiers(scaling.table, [position])
    return [
        cell if not cell or (is_shown and not np.isnan(number)) else "…"
        for cell, number in zip(cells, numbers, strict=True)
    ]


def _remarks(scaling: Scaling) -> Iterator[Message]:
    plan = scaling.plan
    if untouched := [column.name for column in plan.columns if not column.ticked]:
        yield note("Left as they were: {columns}.", columns=listed(untouched))
    if plan.active_rows:
        rules = plan.active_rows if plan.use else scaling.recipe.without_names().rows
        yield note("Rows: {rules}.", rules=in_words(rules, plan.names))
    if omitted := _runs_of(scaling.table.cells.index[sorted(plan.omitted)].to_numpy()):
        yield note("Rows left out one by one: {rows}.", rows=listed(omitted))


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
                counts, title = histogram.counts.tolist(), _SIDES[side]
                caption = note("{side} (tallest bar: {count:,})", side=title, count=max(counts))
                sides[side] = {
                    "title": title,
                    "caption": caption,
                    "counts": counts,
                    "figures": figures,
                }
    is_private = recipe.gives_groups_away or column.has_tiny_group
    known = column.chain.known_entries.tolist() if recipe.groups and not is_private else []
    on_groups = []
    if left := len(known[_GROUPS_LISTED:]):
        on_groups.append(note("The recipe has the numbers of {count:,} more groups.", count=left))
    return {
        "name": column.name,
        "steps": list(_stages(column, scaling)),
        "sides": sides,
        "groups": _by_group(column, recipe, known[:_GROUPS_LISTED]) if known else None,
        "notices": [*on_groups, *shown.notices],
    }


def _stages(column: ColumnRecipe, scaling: Scaling) -> Iterator[Message | Joined]:
    """Describe all that is done to a column, in its order."""
    plan, is_grouped = scaling.plan, bool(scaling.recipe.groups)

    def learned(sentence: Message, numbers: Floats | None) -> Message | Joined:
        if is_grouped or numbers is None or np.isnan(numbers[0]):
            return sentence
        return Joined([sentence, _LEARNED.about(numbers=spelled(numbers.item(0)))], " ")

    stored = column.preparation
    fill, baseline, profile = stored.fill, stored.baseline, stored.profile
    if column.score:
        yield score_sentence(plan, column.position)
        if (alpha := Consistency.of(scaling, column.position, None).alpha) is not None:
            yield note("Cronbach's alpha of its items is {alpha:.3f}.", alpha=alpha)
    if plan.fill and not column.score:
        sentence = fill_sentence(plan, scaling.columns[column.position].source.filled_count)
        yield learned(sentence, None if plan.fill.how == "number" else fill)
    if plan.row_step and not column.score:
        if baseline is not None:
            yield learned(note("The mean of the baseline rows was subtracted."), baseline)
        yield learned(note("Rows were evened out: {step}.", step=row_step_words(scaling)), profile)
    for fit in column.chain.steps:
        if not (column.score and fit.step in NO_STEPS):
            yield _described(fit, is_grouped=is_grouped)


def _by_group(column: ColumnRecipe, recipe: Recipe, entries: list[int]) -> list[Sequence[object]]:
    """Give a title row, then each group's labels and numbers."""
    numbers = [
        (_STAGES[stage], learned)
        for stage, learned in vars(column.preparation).items()
        if learned is not None
    ]
    numbers += (
        (NAMED.about(method=fit.step.method.short_label, detail=key), fit.learned[key])
        for fit in column.chain.steps
        for key in fit.telling_keys
    )
    titles: list[object] = [
        *(source.name for source in recipe.group_columns),
        *(title for title, _ in numbers),
    ]
    rows = (
        [*recipe.groups[entry], *(spelled(learned.item(entry)) for _, learned in numbers)]
        for entry in entries
    )
    return [titles, *rows] if numbers else []


def _described(fit: FittedStep, *, is_grouped: bool) -> Joined:
    method, values = fit.step.method, fit.step.settings.values()
    formula = method.formula(fit.step.settings) if is_grouped else fit.formula()
    sentences = [Message("{all}.", {"all": NAMED.about(method=method.label, detail=formula)})]
    shown = (
        (parameter.label, setting_in_words(parameter, value))
        for parameter, value in zip(method.parameters, values, strict=True)
    )
    if settings := [NAMED.about(method=label, detail=value) for label, value in shown]:
        sentences.append(note("Settings: {settings}.", settings=Joined(settings, SEMICOLON)))
    if keys := [] if is_grouped else fit.telling_keys:
        numbers = fit.numbers()
        learned = [Joined([key, spelled(numbers[key])], " ") for key in keys]
        sentences.append(_LEARNED.about(numbers=Joined(learned, SEMICOLON)))
    return Joined([*sentences, *filter(None, [method.learned_note])], " ")
