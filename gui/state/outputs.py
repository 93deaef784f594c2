"""The tasks that send the document's table somewhere. Each works from the current plan."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from core.base.messages import Joined, Message, note, phrase
from core.base.progress import Progress, stage
from core.numbers.marks import DecimalMark
from core.plan.plan import Plan
from core.preview.table import Preview, preview_of
from core.recipe.recipe import Recipe
from core.table.source import Source
from core.table.table import Table
from core.writing.clipboard import Copied, clipboard_mark, copy_of_table
from core.writing.destination import Destination, saving_recipe
from core.writing.export import ExportOptions, export_table
from core.writing.safely import check_not_source, save_bytes
from gui.language.qt_texts import system_decimal
from gui.language.translate import tr
from gui.state.clipboard import COPIED, put_on_clipboard
from gui.state.document import Document

_Result = TypeVar("_Result")
_PREVIEW_SHARE = 0.2  # of the progress bar


def export(
    document: Document,
    destination: Destination,
    options: ExportOptions,
    remarks: Sequence[Message] = (),
    then: Callable[[], None] = lambda: None,
) -> None:
    def done(notices: list[Message]) -> None:
        document.remember_export(options.layout)
        paths = Joined([_short_path(document, path) for path in destination.files], phrase(" and "))
        saved = []
        if destination.recipe_path:
            plan = replace(destination.scaling.plan, export=options.layout)
            saved.append(_mark_saved(document, plan, destination.recipe_path, destination.recipe))
        document.report(note("Exported to {paths}.", paths=paths), *saved, *remarks, *notices)
        then()

    start_task(
        document,
        tr("Exporting"),
        lambda _table, _preview, progress: export_table(destination, options, progress),
        done,
        writes=True,
    )


def copy_table(document: Document, options: ExportOptions) -> None:
    def cells(_: Table, preview: Preview, mark: DecimalMark) -> Copied:
        return copy_of_table(preview.accepted(), options, options.decimal or mark)

    copy_to_clipboard(document, cells)


def save_recipe(document: Document, target: Path, then: Callable[[], None]) -> None:
    plan = document.plan

    def write(table: Table, preview: Preview, _: Progress) -> Recipe:
        recipe = preview.accepted().recipe
        if plan.use:
            check_not_source(plan.use.path, target)
        for origin in table.source.inputs:
            check_not_source(origin, target)
        with saving_recipe(recipe, target):
            return recipe

    def done(recipe: Recipe) -> None:
        document.report(_mark_saved(document, plan, target, recipe), *recipe.privacy_notices)
        then()

    start_task(document, tr("Saving the recipe"), write, done, writes=True)


def save_csv(write: Callable[[str, DecimalMark], str], target: Path, source: Source) -> Message:
    """Save what `write` gives for a separator and a decimal mark that go with the source's."""
    text = write("," if source.decimal == "." else ";", source.decimal)
    encoding = "utf-8" if text.isascii() else "utf-8-sig"  # Excel needs the mark
    return save_bytes(text.encode(encoding), target, *source.inputs)


def with_recipe(
    document: Document, work: Callable[[Recipe], _Result], show: Callable[[_Result], None]
) -> None:
    start_task(
        document, tr("Learning"), lambda _, preview, __: work(preview.accepted().recipe), show
    )


def _mark_saved(document: Document, plan: Plan, path: Path, recipe: Recipe) -> Message:
    document.mark_saved(plan, path, recipe)
    return note("The recipe is saved as {path}.", path=_short_path(document, path))


def _short_path(document: Document, path: Path) -> Path | str:
    """Give only the name of a file that lies beside the source."""
    origin = document.table.source.origin if document.table else None
    return path.name if isinstance(origin, Path) and origin.parent == path.parent else path


def copy_to_clipboard(
    document: Document, cells: Callable[[Table, Preview, DecimalMark], Copied]
) -> None:
    system = system_decimal()

    def copy(table: Table, preview: Preview, _: Progress) -> Copied:
        return cells(table, preview, clipboard_mark(table, system))

    def done(copied: Copied) -> None:
        put_on_clipboard(copied)
        document.report(COPIED, *copied.notices)

    start_task(document, tr("Copying"), copy, done)


def start_task(
    document: Document,
    label: str,
    work: Callable[[Table, Preview, Progress], _Result],
    done: Callable[[_Result], None],
    *,
    writes: bool = False,
) -> None:
    """Start a task that first works out whatever the views have not caught up with."""
    table, plan, earlier = document.table, document.plan, document.preview
    assert table
    share = 0 if document.is_current else _PREVIEW_SHARE

    def task(progress: Progress) -> _Result:
        preview = preview_of(table, plan, earlier, stage(progress, 0, share))
        return work(table, preview, stage(progress, share, 1))

    if document.is_free():
        document.report()  # or an earlier success would seem to be this task's
        document.files.start(label, task, done, document.refuse, writes=writes)
