"""The jobs that send the document's table somewhere. Each works from the current plan."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from PySide6.QtGui import QGuiApplication

from core.base.arrays import ALL, Rows
from core.base.messages import Joined, Message, Refusal, note, phrase
from core.base.progress import Progress, stage
from core.numbers.marks import DecimalMark
from core.preview.table import Preview, preview_of
from core.scaling.plan import Plan
from core.scaling.recipe import Recipe
from core.table.table import Table
from core.writing.clipboard import clipboard_mark, for_clipboard
from core.writing.destination import Destination, saving_recipe
from core.writing.export import ExportOptions, export_table, output_of
from core.writing.safely import protect
from gui.language.qt_texts import system_decimal
from gui.language.translate import tr
from gui.state.document import BUSY, Document

_Result = TypeVar("_Result")
_Copied = tuple[str, list[Message]]
_CATCHING_UP_SHARE = 0.2  # of the progress bar


def export(
    document: Document,
    destination: Destination,
    options: ExportOptions,
    remarks: Sequence[Message] = (),
    then: Callable[[], None] = lambda: None,
) -> None:
    def done(notices: list[Message]) -> None:
        paths = Joined(destination.files, phrase(" and "))
        saved = (
            [_saved(document, destination.scaling.plan, destination.asked)]
            if destination.asked
            else []
        )
        document.report(note("Exported to {paths}.", paths=paths), *saved, *remarks, *notices)
        then()

    start_job(
        document,
        tr("Exporting"),
        lambda _table, _preview, progress: export_table(destination, options, progress),
        done,
        writes=True,
    )


def copy_table(document: Document, options: ExportOptions) -> None:
    def text(table: Table, preview: Preview, mark: DecimalMark) -> _Copied:
        output, notices = output_of(preview.accepted(), options)
        mark = options.decimal or mark
        cells, remarks = for_clipboard(output.columns, ALL, mark, header=output.header)
        return cells, notices + remarks

    _copy(document, text)


def copy_cells(
    document: Document, columns: Sequence[tuple[str, int, bool]], rows: Rows, *, header: bool
) -> None:
    """Copy columns, each given by its title, its position and whether it is wanted scaled."""

    def text(table: Table, preview: Preview, mark: DecimalMark) -> _Copied:
        outputs = []
        for title, position, scaled in columns:
            if scaled and (shown := preview.columns.get(position)) and shown.has_failed:
                raise Refusal(shown.notices[-1])
            outputs.append(replace(preview.output(position, scaled=scaled), name=title))
        return for_clipboard(outputs, rows, mark, header=header)

    if document.preview.plan is document.plan:
        _copy(document, text)
    else:  # the columns on show are those of an earlier plan
        document.report(BUSY)


def keep_recipe(document: Document, target: Path, then: Callable[[], None]) -> None:
    plan = document.plan

    def write(table: Table, preview: Preview, _: Progress) -> Recipe:
        recipe = preview.accepted().recipe
        if plan.use:
            protect(plan.use.path, target)
        protect(table.source.origin, target)
        with saving_recipe(recipe, target):
            return recipe

    def done(recipe: Recipe) -> None:
        document.report(_saved(document, plan, target), *recipe.privacy_notices)
        then()

    start_job(document, tr("Saving the recipe"), write, done, writes=True)


def with_recipe(
    document: Document, work: Callable[[Recipe], _Result], show: Callable[[_Result], None]
) -> None:
    start_job(
        document, tr("Learning"), lambda _, preview, __: work(preview.accepted().recipe), show
    )


def _saved(document: Document, plan: Plan, path: Path) -> Message:
    document.mark_saved(plan, path)
    return note("The recipe is saved as {path}.", path=path)


def _copy(document: Document, text: Callable[[Table, Preview, DecimalMark], _Copied]) -> None:
    system = system_decimal()

    def copy(table: Table, preview: Preview, _: Progress) -> _Copied:
        return text(table, preview, clipboard_mark(table, system))

    def done(copied: _Copied) -> None:
        cells, notices = copied
        QGuiApplication.clipboard().setText(cells)
        document.report(note("Copied. You can paste the cells into a spreadsheet."), *notices)

    start_job(document, tr("Copying"), copy, done)


def start_job(
    document: Document,
    label: str,
    work: Callable[[Table, Preview, Progress], _Result],
    done: Callable[[_Result], None],
    *,
    writes: bool = False,
) -> None:
    """Start a job that first works out whatever the views have not caught up with."""
    table, plan, earlier = document.table, document.plan, document.preview
    assert table
    share = 0 if document.is_current else _CATCHING_UP_SHARE

    def job(progress: Progress) -> _Result:
        preview = preview_of(table, plan, earlier, stage(progress, 0, share))
        return work(table, preview, stage(progress, share, 1))

    if document.is_free():
        document.report()  # or an earlier success would seem to be this job's
        document.files.start(label, job, done, document.refuse, writes=writes)
