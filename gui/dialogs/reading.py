"""Changing how a file is read: by a picture of another reading, or in detail."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from core.base.messages import Refusal
from core.base.progress import Progress
from core.reading.alternatives import Alternative, other_readings
from core.reading.grid import Grid
from core.reading.opening import read_grid
from core.reading.thumbnail import Thumbnail, thumbnail_of
from core.table.origin import Origin
from core.table.read_options import ReadOptions
from core.table.table import Table
from gui.dialogs.base import WorkingDialog
from gui.dialogs.reading_details import Attempt, ReadingDetails, try_reading
from gui.dialogs.reading_gallery import ReadingGallery
from gui.kit.notices import NoticeBox
from gui.kit.widgets import container, label, stack, tab_as_laid_out
from gui.kit.wrapping import Button
from gui.language.translate import tr
from gui.state.runner import Runner


class ReadingDialog(WorkingDialog):
    def __init__(
        self,
        parent: QWidget,
        origin: Origin,
        options: ReadOptions,
        runner: Runner,
        refusal: Refusal | None = None,
    ) -> None:
        """Pass the refusal if the file did not open with these options."""
        super().__init__(parent, tr("How the file is read"), tr("Use this reading"), runner)
        self.table: Table | None = None
        self._origin, self._readings, self._is_open = origin, [options], refusal is None
        self._grid: Grid | None = None
        self._details: ReadingDetails | None = None
        self._is_busy = True  # so no picture may be started
        self.gallery, self.notices = ReadingGallery(), NoticeBox()
        self._lead = label(tr("Reading…"), wrap=True)
        self._pictures = container(stack(self._lead, self.gallery, self.notices))
        self._link = Button(tr("Set it by hand…"), self._show_details, "link")
        self._link.setToolTip(tr("See every row, and choose the header, the separator and more."))
        self.buttons.insertWidget(0, self._link)
        self._parts = stack(self._pictures, self.buttons, spacing=12, margin=16)
        self.setLayout(self._parts)
        self.resize(1160, 620)
        tab_as_laid_out(self)
        self.gallery.setFocus()
        self.notices.show_messages([refusal.message] if refusal else [])

        self.gallery.chosen.connect(self.accept)
        self.gallery.picture_needed.connect(self._draw_next, Qt.ConnectionType.QueuedConnection)
        self.work(partial(_readings, origin, options), self._offer, lambda _: self._show_details())

    def accept(self) -> None:
        if self._details:
            super().accept()
        elif self.gallery.currentRow() == 0 and self._is_open:
            self.reject()  # nothing changes
        else:
            self._is_busy = True
            self._lead.setText(tr("Reading…"))
            reading = partial(try_reading, self._origin, self._selected, self._first_attempt)
            self.work(reading, self._take, self._explain)

    def done(self, result: int) -> None:
        self._is_busy = True
        if self._details:
            self._details.stop()
        super().done(result)

    @property
    def _selected(self) -> ReadOptions:
        return self._readings[max(self.gallery.currentRow(), 0)]

    @property
    def _first_attempt(self) -> Attempt:
        return Attempt(self._readings[0], self._grid)

    def _offer(self, found: tuple[Grid, list[Alternative]]) -> None:
        self._grid, others = found
        if not others:
            self._show_details()
            return
        self._readings += (other.options for other in others)
        present = tr("✓ As it is read now") if self._is_open else tr("As it was tried")
        self.gallery.offer([present, *(tr(other.description) for other in others)])
        self._await_choice()

    def _await_choice(self) -> None:
        self._is_busy = False
        self._lead.setText(tr("Click the picture that looks like your table."))
        self.confirm.setEnabled(True)
        self._draw_next()

    def _draw_next(self) -> None:
        """Work out one picture at a time, and only those in view."""
        row = self.gallery.first_blank_in_view()
        if self._is_busy or row is None or self._grid is None:
            return

        def show(picture: Thumbnail | Refusal) -> None:
            self._is_busy = False
            self.gallery.show_picture(row, picture)
            # A sheet would be missed, but a header or a separator that gives no table would not.
            is_same_sheet = self._readings[row].sheet == self._readings[0].sheet
            if isinstance(picture, Refusal) and row and is_same_sheet:
                self.gallery.setRowHidden(row, True)
            self._draw_next()

        self._is_busy = True
        drawing = partial(thumbnail_of, self._grid, self._readings[0], self._readings[row])
        self.requests.make(tr("Working"), drawing, show, show)

    def _take(self, attempt: Attempt) -> None:
        if isinstance(attempt.result, Refusal):
            self._explain(attempt.result)
        else:
            self.table = attempt.result
            super().accept()

    def _explain(self, refusal: Refusal) -> None:
        self.notices.show_messages([refusal.message])
        self._await_choice()

    def _show_details(self) -> None:
        """Go on from the selected picture."""
        self._is_busy = True
        self._use(None)
        details = ReadingDetails(self._origin, self._selected, self._first_attempt, self.requests)
        details.table_changed.connect(self._use)
        self._details = details
        self._pictures.hide()
        self._link.hide()
        self._parts.insertWidget(0, details)
        details.show()
        tab_as_laid_out(self)
        details.view.setFocus()

    def _use(self, table: Table | None) -> None:
        self.table = table
        self.confirm.setEnabled(table is not None)


def _readings(
    origin: Origin, options: ReadOptions, progress: Progress
) -> tuple[Grid, list[Alternative]]:
    grid = read_grid(origin, options, progress)
    return grid, other_readings(origin, options, grid)
