"""What goes into the Columns sheet and out of it. Each change is one step for Undo."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from core.base.messages import Message, note, phrase
from core.plan.plan import Plan
from core.plan.sheet.applying import Ticking, sheet_notices, with_sheet
from core.plan.sheet.block import filled, placed
from core.plan.sheet.cells import SheetCells
from core.plan.sheet.sheet import Fact, Sheet
from core.reuse.sheet_file import block_text, pasted_block, read_sheet, sheet_text
from core.table.origin import Snippet
from core.table.table import Table
from core.writing.clipboard import clipboard_mark
from gui.language.qt_texts import system_decimal
from gui.language.translate import tr, without_thousands
from gui.state.clipboard import COPIED
from gui.state.document import Document
from gui.state.edit_queue import EditResult
from gui.state.outputs import save_csv

CellRange = tuple[range, Sequence[Fact]]  # a rectangle of cells: positions by facts
_TAKEN = note(
    (
        "Read 1 row of {sheet}. Columns that are ticked now: {ticked:,}.",
        "Read {count:,} rows of {sheet}. Columns that are ticked now: {ticked:,}.",
    )
)


class SheetEdits:
    def __init__(self, document: Document, facts: Sequence[Fact]) -> None:
        self._document, self._facts = document, facts

    def fill(self, text: str, areas: Iterable[CellRange]) -> None:
        cells, areas = self._cells(), list(areas)
        self._change(tr("change in the Columns sheet"), lambda: _filled(cells, text, areas))

    def paste(self, text: str, areas: Sequence[CellRange]) -> None:
        """Match a sheet with headings by name. Other cells start at the selection's top left."""
        cells, step = self._cells(), tr("paste into the Columns sheet")
        top = min(rows.start for rows, _ in areas)
        left = min(self._facts.index(facts[0]) for _, facts in areas)

        def sheet() -> Sheet:
            if (block := pasted_block(text)) is None:
                return read_sheet(Snippet(text, phrase("Pasted cells")))
            if list(map(len, block)) == [1]:
                return _filled(cells, block[0][0], areas)
            return placed(block, cells.names[top:], self._facts[left:])

        self._change(step, sheet, Ticking.ADD)

    def open(self, path: Path) -> None:
        self._change(tr("opening a Columns sheet"), lambda: read_sheet(path), Ticking.REPLACE)

    def save(self, target: Path) -> None:
        document, cells = self._document, self._cells()
        source = cells.table.source

        def write(_: object) -> Message:
            return save_csv(
                lambda delimiter, mark: sheet_text(cells.sheet(), delimiter, mark, self._facts),
                target,
                source,
            )

        if document.is_free():
            document.files.start(
                tr("Working"), write, document.report, document.refuse, writes=True
            )

    def copy_all(self) -> None:
        cells = self._cells()
        mark = clipboard_mark(cells.table, system_decimal())
        self._copy(lambda: sheet_text(cells.sheet(), "\t", mark, self._facts))

    def copy(self, areas: Sequence[CellRange]) -> None:
        cells = self._cells()
        mark = clipboard_mark(cells.table, system_decimal())
        facts = [fact for fact in self._facts if any(fact in own for _, own in areas)]

        def text() -> str:
            positions = sorted({position for rows, _ in areas for position in rows})
            return block_text(cells.sheet(positions, facts), mark, facts)

        self._copy(text)

    def _cells(self) -> SheetCells:
        assert self._document.table
        return SheetCells(self._document.plan, self._document.table)

    def _copy(self, text: Callable[[], str]) -> None:
        document = self._document

        def done(copied: str) -> None:
            QGuiApplication.clipboard().setText(copied)
            document.report(COPIED)

        if document.is_free():
            document.files.start(tr("Copying"), lambda _: text(), done, document.refuse)

    def _change(
        self, step: str, read: Callable[[], Sheet], ticking: Ticking = Ticking.KEEP
    ) -> None:
        """`ticking` is for a sheet with headings. Bare cells tick only what they say."""

        document, position = self._document, self._document.current
        was_ticked = document.plan[position].ticked

        def change(plan: Plan, table: Table) -> EditResult:
            if (sheet := read()).title is None:
                plan = with_sheet(plan, table, _ungrouped(sheet), Ticking.KEEP)
                return plan, sheet_notices(plan, table, sheet)
            plan = with_sheet(plan, table, sheet, ticking)
            taken = _TAKEN.with_values(
                count=len(sheet.rows), sheet=sheet.title, ticked=len(plan.ticked)
            )
            return plan, [taken, *sheet_notices(plan, table, sheet)]

        def then() -> None:  # or the steps on show would be those of a column left alone
            is_left = document.current == position and not document.plan[position].ticked
            if ticking is not Ticking.KEEP and was_ticked and is_left:
                document.move_to(document.plan.default_column)

        document.edit_queue.add(step, change, then)


def _filled(cells: SheetCells, text: str, areas: Iterable[CellRange]) -> Sheet:
    """Pass over the cells that cannot hold it, unless there are no others: then say why."""
    chosen = [(position, fact) for rows, facts in areas for position in rows for fact in facts]
    chosen = [cell for cell in chosen if cells.applies(*cell)] or chosen
    return filled(text, ((cells.names[position], fact) for position, fact in chosen))


def _ungrouped(sheet: Sheet) -> Sheet:
    """Read 3,000 as the window would show it."""
    rows = (
        replace(
            r, cells={f: without_thousands(t) if f.is_number else t for f, t in r.cells.items()}
        )
        for r in sheet.rows
    )
    return replace(sheet, rows=tuple(rows))
