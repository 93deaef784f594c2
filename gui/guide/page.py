"""What the guide's pages share."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from core.base.messages import Message, Refusal, note
from core.base.progress import Progress
from core.table.table import Table
from gui.kit.notices import NoticeBox
from gui.kit.tables import on_one_line
from gui.kit.widgets import chooser
from gui.language.translate import tr
from gui.state.document import Document
from gui.state.runner import Requests

_Result = TypeVar("_Result")


class GuidePage(QWidget):
    """Works only while it shows. A result reaches it only if it is of the latest request."""

    title: Message

    def __init__(self, document: Document, table: Table) -> None:
        super().__init__()
        self.document, self.table = document, table
        self.notices = NoticeBox()
        self._requests = Requests(document.files)
        document.preview_changed.connect(self.refresh_when_ready)

    def refresh(self) -> None:
        """Take up the document's state."""

    def work(
        self, label: str, job: Callable[[Progress], _Result], done: Callable[[_Result], None]
    ) -> None:
        self._requests.make(label, job, done, self.refuse)

    def stop(self) -> None:
        self._requests.withdraw()

    def show_stopped(self) -> None:
        self.notices.show_messages([note("Stopped.")])
        self.notices.offer(tr("Start again"), self.start_again)

    def start_again(self) -> None:
        self.notices.hide()
        self.refresh_when_ready()

    def refuse(self, refusal: Refusal) -> None:
        self.notices.show_messages([refusal.message])

    def column_chooser(
        self, name: str, positions: Iterable[int | None], first: int | None, nothing: str = ""
    ) -> QComboBox:
        plan = self.document.plan
        choice = chooser(
            name, ((nothing if p is None else on_one_line(plan[p].name), p) for p in positions)
        )
        choice.setCurrentIndex(max(choice.findData(first), 0))
        return choice

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous():
            self.refresh_when_ready()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if not event.spontaneous():  # minimising the window must not stop a long trial
            self.stop()

    def refresh_when_ready(self) -> None:
        """Refresh now, unless a change of the preview is on its way and will do so."""
        if self.isVisible() and self.document.is_current:
            self.refresh()
