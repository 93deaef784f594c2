"""The jobs that send the document's table somewhere. Each works from the current plan."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from PySide6.QtGui import QGuiApplication

from core.arrays import ALL, Rows
from core.exporting import ExportOptions, export_table, files_for, for_clipboard, output_of
from core.exports.report import as_report
from core.messages import Joined, Message, Refusal, note, phrase
from core.plan import Plan
from core.preview import Preview, preview_of
from core.progress import Progress, stage
from core.recipe import Recipe
from core.recipe_file import saving_recipe
from core.saving import protect, save_bytes
from core.table import Table
from gui.document import BUSY, Document
from gui.language import tr

_Result = TypeVar("_Result")


def export(
    document: Document, target: Path, options: ExportOptions, recipe_path: Path | None = None
) -> None:
    plan = document.plan

    def write(table: Table, preview: Preview, progress: Progress) -> Recipe:
        recipe = preview.recipe(table)
        with saving_recipe(recipe, recipe_path, table.source.origin):
            export_table(table, plan, recipe, target, options, progress)
        return recipe

    def done(recipe: Recipe) -> None:
        paths = Joined(files_for(target, options), phrase(" and "))
        saved = _saved(document, plan, recipe, recipe_path) if recipe_path else []
        document.report(note("Exported to {paths}.", paths=paths), *saved)

    _start(document, tr("Exporting"), write, done, writes=True)


def copy_table(document: Document, options: ExportOptions) -> None:
    def text(table: Table, preview: Preview) -> str:
        output = output_of(table, preview.plan, preview.recipe(table), options)
        return for_clipboard(output.columns, ALL, header=output.header)

    _copy(document, text)


def copy_cells(
    document: Document, columns: Sequence[tuple[str, int, bool]], rows: Rows, *, header: bool
) -> None:
    """Copy columns, each given by its title, its position and whether it is wanted scaled."""

    def text(table: Table, preview: Preview) -> str:
        outputs = []
        for title, position, scaled in columns:
            if scaled and (shown := preview.columns.get(position)) and shown.has_failed:
                raise Refusal(shown.notices[-1])
            outputs.append(replace(preview.output(table, position, scaled=scaled), name=title))
        return for_clipboard(outputs, rows, header=header)

    if document.preview.plan is document.plan:
        _copy(document, text)
    else:  # the columns on show are those of an earlier plan
        document.report(BUSY)


def keep_recipe(document: Document, target: Path, then: Callable[[], None]) -> None:
    plan = document.plan

    def write(table: Table, preview: Preview, _: Progress) -> Recipe:
        recipe = preview.recipe(table)
        if plan.use:
            protect(plan.use.path, target)
        with saving_recipe(recipe, target, table.source.origin):
            return recipe

    def done(recipe: Recipe) -> None:
        document.report(*_saved(document, plan, recipe, target))
        then()

    _start(document, tr("Saving the recipe"), write, done, writes=True)


def show_recipe(document: Document, show: Callable[[Recipe], None]) -> None:
    _start(document, tr("Learning"), lambda table, preview, _: preview.recipe(table), show)


def keep_report(document: Document, target: Path) -> None:
    def write(table: Table, preview: Preview, progress: Progress) -> Message:
        report = as_report(table, preview, progress)
        return save_bytes(report.encode(), target, table.source.origin)

    _start(document, tr("Writing the report"), write, document.report, writes=True)


def _saved(document: Document, plan: Plan, recipe: Recipe, path: Path) -> list[Message]:
    if document.plan == plan:
        document.history.setClean()
    document.recipe_saved.emit(path)
    return [note("The recipe is saved as {path}.", path=path), *recipe.privacy_notices]


def _copy(document: Document, text: Callable[[Table, Preview], str]) -> None:
    def done(cells: str) -> None:
        QGuiApplication.clipboard().setText(cells)
        document.report(note("Copied. You can paste the cells into a spreadsheet."))

    _start(document, tr("Copying"), lambda table, preview, _: text(table, preview), done)


def _start(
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
    share = 0 if document.is_current else 0.2

    def job(progress: Progress) -> _Result:
        preview = preview_of(table, plan, earlier, stage(progress, 0, share))
        return work(table, preview, stage(progress, share, 1))

    if document.is_free():
        document.report()  # or an earlier success would seem to be this job's
        document.files.start(label, job, done, document.refuse, writes=writes)
