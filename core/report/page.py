"""A report of the scaling: one HTML file that needs nothing else, and prints well."""

import datetime as dt
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version

import numpy as np
import pyarrow as pa
from jinja2 import Environment, StrictUndefined

from core.base.arrays import Indices, consecutive_runs
from core.base.messages import WITHHELD, Joined, Message, NumberText, listed, note, phrase, redacted
from core.base.progress import Progress, no_progress
from core.guidance.trials import Trial
from core.numbers.parse import read_numbers
from core.pipeline.scaling import Scaling
from core.plan.rule_words import LabelledNames, in_words
from core.preview.summary import STATISTICS
from core.preview.table import Preview
from core.report.columns import IN_SUMMARY, kind_of_sd, section
from core.report.paragraph import methods_paragraph
from core.report.steps import (
    ReportedStep,
    reported_steps,
    rules_followed,
)
from core.report.tables import Listing, first_of, result_tables
from core.report.trial import trial_section
from core.report.values import in_prose
from core.table.how_read import how_read
from core.table.origin import title_of
from core.table.table import Correction
from resources import FOLDER

COLUMNS_LISTED = 100  # and as many scores. The paragraph and the recipe cover them all.
_UNTOUCHED_LISTED = 30
_TITLES = {
    "summary": phrase("Summary"),
    "column": phrase("Column"),
    "steps": phrase("Steps"),
    "before": phrase("Before"),
    "after": phrase("After"),
    "source": phrase("Source"),
    "corrections": phrase("Corrections"),
    "paragraph": phrase("Methods paragraph"),
    "trial": phrase("Trial on a model"),
    "columns": phrase("Columns"),
}
_CORRECTION_TITLES = phrase("Row"), phrase("Column"), phrase("In the file"), phrase("Corrected to")
_UNQUOTED = phrase("not quoted here")
_UNNAMED = phrase("some people or IDs, which this report does not name")


@dataclass(frozen=True)
class ReportLanguage:
    """The language of a report. The core knows only English, and the window lends it others."""

    code: str = "en"
    right_to_left: bool = False
    say: Callable[[Joined], str] = str


ENGLISH = ReportLanguage()


def report_pieces(
    preview: Preview,
    progress: Progress = no_progress,
    trial: Trial | None = None,
    language: ReportLanguage = ENGLISH,
    *,
    names_rows: bool = False,
) -> Iterator[str]:
    """Write the report, piece by piece. A trial is in it only if it still holds.

    It names nobody, unless `names_rows` allows that in a ranking.
    """
    scaling = preview.accepted()
    table, plan, recipe = scaling.table, scaling.plan, scaling.recipe
    steps = reported_steps(scaling)
    has_people_as_groups = _has_people_as_groups(scaling, steps)
    kept = [column for column in recipe.columns if column.position not in recipe.dropped]
    shown, sections = [*kept[:COLUMNS_LISTED], *recipe.scores[:COLUMNS_LISTED]], []
    for done, column in enumerate(shown):
        progress(done / len(shown))
        own = [reported for reported in steps if column.position in reported.saved.fit_indices]
        sections.append(section(preview.columns[column.position], column, own, scaling))

    def say(message: Message) -> str:
        return language.say(Joined([message], ""))

    def worded(value: object) -> object:
        is_ours = isinstance(value, Message | Joined | NumberText)
        return language.say(Joined([redacted(_without_people(value))], "")) if is_ours else value

    notices = *table.notices, *scaling.rows.notices, *scaling.step_notices
    engine = Environment(
        autoescape=True, trim_blocks=True, undefined=StrictUndefined, finalize=worded
    )
    return engine.from_string((FOLDER / "report.html").read_text(encoding="utf-8")).generate(
        language=language,
        title=note("Scaling of {file}", file=title_of(table.source.origin)),
        titles=_TITLES,
        facts=listed(how_read(table)),
        notices=[notice for notice in notices if notice.kind != "omitted"],
        remarks=_remarks(scaling),
        corrections=Listing(
            _CORRECTION_TITLES,
            [
                (table.cells.index[c.row_index], plan[c.position].name, *_change(c, scaling))
                for c in (() if has_people_as_groups else table.corrections)
            ],
        ),
        today=dt.date.today().isoformat(),
        version=version("scalelab"),
        in_summary=IN_SUMMARY,
        on_figures=_on_figures(scaling),
        limits=[
            first_of(COLUMNS_LISTED, len(own))
            for own in (kept, recipe.scores)
            if len(own) > COLUMNS_LISTED
        ],
        results=result_tables(
            preview, say, names_rows=names_rows, has_people_as_groups=has_people_as_groups
        ),
        paragraph=methods_paragraph(preview, version("scalelab")),
        trial=trial_section(trial, plan) if trial and trial.holds_for(table, plan) else None,
        figures=STATISTICS,
        columns=sections,
    )


def _on_figures(scaling: Scaling) -> list[Message]:
    divisor = "N − 1" if kind_of_sd(scaling) == "sample" else "N"
    remarks = [note("SDs use {divisor}.", divisor=divisor)]
    if scaling.rows.weights is not None:
        remarks.append(note("These figures are unweighted."))
    return remarks


def _without_people(value: object) -> object:
    """Say why a sentence lists no groups or quotes no cells, where it would else end in dots."""
    if not isinstance(value, Message):
        return value
    values = {
        key: _UNQUOTED if _is_withheld(part) else _without_people(part)
        for key, part in value.values.items()
    }
    if isinstance(groups := value.values.get("groups"), Message) and groups.public:
        values["groups"] = _UNNAMED
    return replace(value, values=values)


def _is_withheld(value: object) -> bool:
    """Whether nothing but dots would be left of a quotation, or of a list of them."""
    if isinstance(value, Message) and value.public:
        return value.public == WITHHELD
    parts = value.parts if isinstance(value, Joined) else ()
    if isinstance(value, Message) and "groups" not in value.values:
        parts = list(value.values.values())
    return bool(parts) and all(map(_is_withheld, parts))


def _has_people_as_groups(scaling: Scaling, steps: Sequence[ReportedStep]) -> bool:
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
    if untouched := [plan.names[p] for p in plan.columns.where(lambda c: not c.ticked)]:
        yield note("Left as they were: {columns}.", columns=in_prose(untouched, _UNTOUCHED_LISTED))
    if dropped := [plan[position].name for position in sorted(scaling.recipe.dropped)]:
        yield note("Dropped: {columns}.", columns=in_prose(dropped, COLUMNS_LISTED))
    if rules := plan.active_rows if plan.use else rules_followed(scaling):
        yield note(
            "Rows: {rules}.", rules=in_words(rules, LabelledNames.of(plan.names, scaling.table))
        )
    if omitted := _runs_of(scaling.table.cells.index[sorted(plan.omitted)].to_numpy()):
        yield note("Rows left out one by one: {rows}.", rows=listed(omitted))


def _runs_of(rows: Indices) -> list[str]:
    """Write rows that follow one another as a range."""
    runs = consecutive_runs(rows)
    return [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
