"""A report of the scaling: one HTML file that needs nothing else, and prints well."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import Any

import numpy as np
import pyarrow as pa
from jinja2 import Environment, StrictUndefined

from core.base.arrays import Indices
from core.base.messages import Figure, Joined, Message, listed, made_public, note, phrase
from core.base.progress import Progress, unwatched
from core.guidance.trials import Trial
from core.numbers.parse import read_numbers
from core.pipeline.column_result import ColumnResult
from core.pipeline.consistency import Consistency
from core.pipeline.scaling import Scaling
from core.plan.rule_words import LabelledNames, in_words
from core.preview.column import ColumnPreview
from core.preview.summary import FIGURES, suggested_bins
from core.preview.table import Preview
from core.recipe.recipe import ColumnRecipe, Recipe
from core.report.paragraph import methods_paragraph
from core.report.steps import (
    ToldStep,
    labelled_names,
    made_sentence,
    rules_followed,
    score_sentence,
    told_steps,
)
from core.report.trial import trial_section
from core.report.values import NAMED, SEMICOLON, setting_in_words, spelled
from core.steps import Family
from core.table.groups import listing_order
from core.table.how_read import how_read
from core.table.source import title_of
from core.table.table import Correction
from core.table.value_labels import with_label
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
_UNNAMED = phrase("some people or IDs, which this report does not name")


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

    steps = told_steps(scaling)

    def sections() -> Iterator[dict[str, Any]]:
        for done, column in enumerate((*recipe.columns, *recipe.scores)):
            progress(done / len(plan.results))
            if column.position not in recipe.dropped:
                own = [told for told in steps if column.position in told.saved.places]
                yield _section(preview.columns[column.position], column, own, scaling)

    def worded(value: object) -> object:
        is_ours = isinstance(value, Message | Joined | Figure)
        return voice.say(Joined([made_public(_without_people(value))], "")) if is_ours else value

    notices = *table.notices, *scaling.rows.notices, *scaling.step_notices
    engine = Environment(
        autoescape=True, trim_blocks=True, undefined=StrictUndefined, finalize=worded
    )
    return engine.from_string((FOLDER / "report.html").read_text(encoding="utf-8")).generate(
        voice=voice,
        title=note("Scaling of {file}", file=title_of(table.source.origin)),
        titles=_TITLES,
        facts=listed(how_read(table)),
        notices=[notice for notice in notices if notice.kind != "omitted"],
        remarks=_remarks(scaling),
        correction_titles=_CORRECTION_TITLES,
        corrections=[
            (table.cells.index[c.place], plan[c.position].name, *_change(c, scaling))
            for c in (() if _has_people_as_groups(scaling, steps) else table.corrections)
        ],
        paragraph=methods_paragraph(preview, version("scalelab")),
        trial=trial_section(trial, plan) if trial and trial.holds_for(table, plan) else None,
        figures=FIGURES,
        columns=sections(),
    )


def _without_people(value: object) -> object:
    """Say why a sentence lists no groups, where it would else end in dots."""
    if not isinstance(value, Message):
        return value
    values = {key: _without_people(part) for key, part in value.values.items()}
    if isinstance(groups := values.get("groups"), Message) and groups.public:
        values["groups"] = _UNNAMED
    return replace(value, values=values)


def _has_people_as_groups(scaling: Scaling, steps: Sequence[ToldStep]) -> bool:
    """Whether a row's number and values would tell of one known person."""
    groups = scaling.plan.grouping.union(scaling.recipe.rows.groups, *(t.groups for t in steps))
    return not scaling.recipe.identifiers.isdisjoint(groups)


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
    if dropped := [plan[position].name for position in sorted(scaling.recipe.dropped)]:
        yield note("Dropped: {columns}.", columns=listed(dropped))
    if rules := plan.active_rows if plan.use else rules_followed(scaling):
        yield note(
            "Rows: {rules}.", rules=in_words(rules, LabelledNames.of(plan.names, scaling.table))
        )
    if omitted := _runs_of(scaling.table.cells.index[sorted(plan.omitted)].to_numpy()):
        yield note("Rows left out one by one: {rows}.", rows=listed(omitted))


def _runs_of(rows: Indices) -> list[str]:
    """Write rows that follow one another as a range."""
    runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1) if len(rows) else []
    return [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]


def _section(
    shown: ColumnPreview, column: ColumnRecipe, steps: Sequence[ToldStep], scaling: Scaling
) -> dict[str, Any]:
    sides = {}
    if shown.before and not any(told.step.method.makes_columns for told in steps):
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
    tables, on_groups = [], []
    for by, theirs in () if column.identifies else _by_groups(steps, scaling.recipe).items():
        table, left = _group_table(column, by, theirs, scaling)
        tables.append(table)
        if left:
            on_groups.append(
                note("The recipe has the numbers of {count:,} more groups.", count=left)
            )
    return {
        "name": column.name,
        "steps": list(_all_done_to(shown, column, steps, scaling)),
        "sides": sides,
        "groups": tables,
        "notices": [*on_groups, *shown.notices],
    }


def _all_done_to(
    shown: ColumnPreview, column: ColumnRecipe, steps: Sequence[ToldStep], scaling: Scaling
) -> Iterator[Message | Joined]:
    plan, position, result = scaling.plan, column.position, scaling.columns[column.position]
    if column.score:
        yield score_sentence(plan, position)
        if (alpha := Consistency.of(scaling, position, None).alpha) is not None:
            yield note("Cronbach's alpha of its items is {alpha:.3f}.", alpha=alpha)
    rules = scaling.recipe.rows
    # The line on rows, at the top, does for a column whose steps all follow it.
    tells_rows = plan.use or any(
        told.source != (rules.groups, rules.reference) for told in steps if told.step.is_learning
    )
    for place, told in enumerate(steps):
        method = told.step.method
        own = told.sentence(_filled_count(result, place) if method.family is Family.FILL else 0)
        formula = None if column.identifies else shown.formula(place)
        sentences: list[object] = [own] if own else [*_described(told, formula)]
        if tells_rows and told.step.is_learning:
            sentences.append(note("Rows: {rules}.", rules=told.rows))
        if method.makes_columns:
            identifies = bool(plan.identifiers(scaling.table, [position]))
            sentences.append(made_sentence(result, identifies=identifies))
        elif formula and method.family is not Family.DROP:
            sentences += _learned(told, result, is_terse=own is not None)
        yield Joined([*sentences, *filter(None, [method.learned_note])], " ")


def _filled_count(result: ColumnResult, place: int) -> int:
    marks = (result.chain.after(count).filled for count in (place, place + 1))
    before, after = (0 if filled is None else int(filled.sum()) for filled in marks)
    return 0 if result.backwards else after - before


def _described(told: ToldStep, formula: Message | None) -> Iterator[Message]:
    method, settings = told.step.method, told.step.named(told.names)
    detail = formula or method.formula(settings)
    yield Message("{all}.", {"all": NAMED.about(method=method.label, detail=detail)})
    shown = [
        NAMED.about(method=p.label, detail=setting_in_words(p, settings[p.key]))
        for p in method.parameters
    ]
    if shown:
        yield note("Settings: {settings}.", settings=Joined(shown, SEMICOLON))


def _learned(told: ToldStep, result: ColumnResult, *, is_terse: bool) -> Iterator[Message]:
    fit = told.saved.of(result.position)
    if keys := fit.telling_keys:
        numbers = {key: _in_words(fit.learned[key].item(0), result.labels) for key in keys}
        learned = [n if is_terse else Joined([key, n], " ") for key, n in numbers.items()]
        yield _LEARNED.about(numbers=Joined(learned, SEMICOLON))


def _in_words(number: Any, labels: Sequence[str | None] | None) -> object:
    """What is learned from a column of labels is the place of one of them."""
    return spelled(number) if labels is None or np.isnan(number) else labels[int(number)]


def _by_groups(steps: Sequence[ToldStep], recipe: Recipe) -> dict[tuple[int, ...], list[ToldStep]]:
    """Gather the steps that have numbers for the same groups, unless those give anyone away."""
    found = dict[tuple[int, ...], list[ToldStep]]()
    for told in steps:
        if by := recipe.rows.groups_in_use(told.step):
            found.setdefault(by, []).append(told)
    return {
        by: theirs
        for by, theirs in found.items()
        if not any(recipe.gives_groups_away(told.saved) for told in theirs)
    }


def _group_table(
    column: ColumnRecipe, by: tuple[int, ...], steps: Sequence[ToldStep], scaling: Scaling
) -> tuple[list[Sequence[object]], int]:
    """Give a title row, then the first groups' labels and numbers, and how many are left."""
    fits, titles = [told.saved.of(column.position) for told in steps], list[object]()
    for fit in fits:
        label, is_terse = fit.step.method.short_label, not fit.step.method.is_scaler
        keys = fit.telling_keys
        titles += (
            label if is_terse and len(keys) == 1 else NAMED.about(method=label, detail=key)
            for key in keys
        )
    numbers = [fit.learned[key] for fit in fits for key in fit.telling_keys]
    recipe, variables = scaling.recipe, list(map(labelled_names(scaling).variable, by))
    labels = [pa.array(own, pa.string()) for own in zip(*recipe.groups[by], strict=True)]
    order = listing_order(labels, variables)
    known = order[np.all([fit.known[0] for fit in fits], axis=0)[order]].tolist()
    rows = (
        [
            *map(with_label, variables, recipe.groups[by][group]),
            *(_in_words(n.item(group), column.labels) for n in numbers),
        ]
        for group in known[:_GROUPS_LISTED]
    )
    heading = [*(recipe.names[position] for position in by), *titles]
    return [heading, *rows], len(known[_GROUPS_LISTED:])
