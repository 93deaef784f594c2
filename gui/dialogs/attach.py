"""Attaching a sample sheet or a plate map: choosing it, and seeing what matches."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QKeySequence, QShortcut, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QWidget

from core.base.messages import Message, Refusal, note
from core.reading.attach_preview import (
    AttachPreview,
    CandidateSheet,
    preview_attachment,
    read_candidate,
)
from core.reading.attaching import original_table
from core.reading.read import read_table
from core.table.keys import MOST_KEY_COLUMNS
from core.table.origin import title_of
from core.table.read_options import Attachment
from core.table.table import Table
from gui.dialogs.base import WorkingDialog
from gui.dialogs.files import choose_source, table_filter
from gui.kit import theme
from gui.kit.fitted_area import FittedArea
from gui.kit.flow import FlowLayout
from gui.kit.notices import NoticeBox
from gui.kit.tables import on_one_line, table_view
from gui.kit.widgets import (
    STRETCH,
    button,
    combo_box,
    container,
    label,
    one_line,
    row,
    stack,
)
from gui.kit.wrapping import Button
from gui.language.translate import tr
from gui.state.clipboard import NO_CELLS, copied_cells
from gui.state.runner import Runner

_WIDEST_COLUMN = 420


class AttachDialog(WorkingDialog):
    """Once it is confirmed, `table` has the chosen sheet attached, or none."""

    def __init__(self, parent: QWidget, table: Table, folder: Path, runner: Runner) -> None:
        super().__init__(parent, tr("Attach a sheet"), tr("Attach"), runner)
        self.table = self._own = original_table(table)
        self._folder = folder
        self._candidate: CandidateSheet | None = None
        choose = button(tr("Choose a file…"), self._choose_file)
        paste = button(tr("Paste"), self._paste)
        paste.setToolTip(tr("Use the cells that you copied in your spreadsheet."))
        QShortcut(QKeySequence.StandardKey.Paste, self, self._paste)
        other = button(tr("Another sheet of this workbook"), lambda: self._read(Attachment()))
        self._name, self._sheets = one_line(), combo_box(tr("Sheet"))
        self._sheets.textActivated.connect(self._choose_sheet)
        self._keys = [_KeyRow(is_first=not place) for place in range(MOST_KEY_COLUMNS)]
        for key in self._keys:
            key.mine.activated.connect(self._use_keys)
            key.theirs.activated.connect(self._use_keys)
        self._more = button(tr("Match by a further column"), self._add_key, "link")
        self._cells = QStandardItemModel(self)
        self.matches, self.notices = table_view(self._cells, tr("What matches")), NoticeBox()
        self.matches.verticalHeader().hide()
        take_off = Button(tr("Take the sheet off"), self._take_off)
        self.buttons.insertWidget(0, take_off)
        purpose = tr(
            "A sample sheet or a plate map says what each row is, such as its class or its dose. "
            "Its columns can then colour the plots, form groups and pick rows."
        )
        chosen = row(self._name, self._sheets)
        chosen.setStretchFactor(self._name, 1)
        sources = stack(FlowLayout(choose, paste, other), chosen)
        keys = stack(*self._keys, row(self._more, STRETCH), spacing=4)
        choices = FittedArea(container(stack(label(purpose, wrap=True), sources, keys, spacing=10)))
        parts = choices, self.notices, self.matches
        self.setLayout(layout := stack(*parts, self.buttons, spacing=10, margin=16))
        layout.setStretchFactor(self.matches, 1)
        self.resize(800, 560)
        other.setVisible(table.source.sheet_count > 1)
        take_off.setVisible(table.source.attached is not None)
        self._forget([])
        choose.setFocus()
        if attachment := table.source.options.attached:
            self._read(attachment)

    def _choose_file(self) -> None:
        if path := choose_source(self, tr("Attach a sheet"), self._folder, table_filter()):
            self._read(Attachment(path.absolute()))

    def _paste(self) -> None:
        if cells := copied_cells():
            self._read(Attachment(cells))
        else:
            self.notices.show_messages([NO_CELLS])

    def _choose_sheet(self, name: str) -> None:
        assert self._candidate
        self._read(replace(self._candidate.attachment, sheet=name, keys=()))

    def _transpose(self) -> None:
        source, candidate = self._own.source, self._candidate
        assert candidate

        def use(table: Table) -> None:
            self._own = table
            self._offer(candidate)

        self._forget([note("Reading…")])
        options = replace(source.options, transpose=True, attached=None)
        self.work(partial(read_table, source.origin, options), use, self._explain)

    def _take_off(self) -> None:
        self.table = self._own
        self.accept()

    def _read(self, attachment: Attachment) -> None:
        self._forget([note("Reading…")])
        self._name.setText(tr(title_of(attachment.origin or self._own.source.origin)))
        self.work(partial(read_candidate, self._own, attachment), self._offer, self._explain)

    def _forget(self, messages: Sequence[Message]) -> None:
        for part in (*self._keys, self._more):
            part.hide()
        self._sheets.hide()
        self._show(AttachPreview((), list(messages)))

    def _explain(self, refusal: Refusal) -> None:
        self._show(AttachPreview((), [refusal.message]))

    def _offer(self, candidate: CandidateSheet) -> None:
        self._candidate = candidate
        self._sheets.clear()
        self._sheets.addItems(candidate.sheet_names)
        self._sheets.setCurrentText(candidate.attachment.sheet or "")
        self._sheets.setVisible(bool(candidate.sheet_names))
        for key in self._keys:
            key.offer(self._own.names, candidate.sheet.names)

        def propose(trial: AttachPreview) -> None:
            for key, pair in zip(self._keys, trial.keys, strict=False):
                key.choose(*pair)
            for _ in trial.keys or range(1):
                self._add_key()
            self._show(trial)

        own = self._own
        self.work(lambda _: preview_attachment(own, candidate), propose, self._explain)

    def _add_key(self) -> None:
        hidden = [key for key in self._keys if key.isHidden()]
        for key in hidden[:1]:
            key.show()
        self._more.setVisible(len(hidden) > 1)

    def _use_keys(self) -> None:
        own, candidate = self._own, self._candidate
        assert candidate
        if keys := tuple(key.pair for key in self._keys if min(key.pair) >= 0):
            self.work(lambda _: preview_attachment(own, candidate, keys), self._show, self._explain)
        else:
            self.requests.withdraw()
            self._show(AttachPreview((), []))

    def _show(self, trial: AttachPreview) -> None:
        self.table = trial.table or self._own
        self.confirm.setEnabled(trial.table is not None)
        self.notices.show_messages(trial.messages)
        if any(message.option == "transpose" for message in trial.messages):
            self.notices.offer(tr("Swap rows and columns (transpose)"), self._transpose)
        self._cells.clear()
        self._cells.setHorizontalHeaderLabels(list(map(on_one_line, trial.titles)))
        for place, texts in enumerate(trial.rows):
            items = [QStandardItem(on_one_line(text)) for text in texts]
            if place < trial.unmatched:
                items[0].setIcon(theme.icon("warning"))
                items[len(trial.keys)].setText(tr("no match"))
            for item in items:
                item.setEditable(False)
            self._cells.appendRow(items)
        self.matches.resizeColumnsToContents()
        for column in range(len(trial.titles)):
            width = min(self.matches.columnWidth(column), _WIDEST_COLUMN)
            self.matches.setColumnWidth(column, width)
        if trial.table and not any(key.isAncestorOf(self.focusWidget()) for key in self._keys):
            self.confirm.setFocus()


class _KeyRow(QWidget):
    """A column of the table, and the sheet's column that must agree with it."""

    def __init__(self, *, is_first: bool) -> None:
        super().__init__()
        self.mine, self.theirs = (
            combo_box(tr("The table's column")),
            combo_box(tr("The sheet's column")),
        )
        lead = label(tr("Match the table's") if is_first else tr("and the table's"), wrap=True)
        other = label(tr("with the sheet's"), wrap=True)
        halves = stack(lead, self.mine, spacing=2), stack(other, self.theirs, spacing=2)
        self.setLayout(layout := row(*halves))
        for half in halves:
            layout.setStretchFactor(half, 1)

    @property
    def pair(self) -> tuple[int, int]:
        """The two positions, with -1 where none is chosen."""
        return self.mine.currentIndex() - 1, self.theirs.currentIndex() - 1

    def offer(self, mine: Sequence[str], theirs: Sequence[str]) -> None:
        self.mine.show_texts([tr("No column"), *mine])
        self.theirs.show_texts([tr("No column"), *theirs])

    def choose(self, mine: int, theirs: int) -> None:
        self.mine.setCurrentIndex(mine + 1)
        self.theirs.setCurrentIndex(theirs + 1)
