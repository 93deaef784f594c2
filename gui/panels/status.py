"""The status bar: how the table was read, and the job that is running."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar, QWidget

from core.inspection import how_read
from gui.document import Document
from gui.widgets import STRETCH, button, label, named, one_line, row, tooltip

_PATIENCE_MS = 250  # a job that ends sooner would only flicker


class StatusBar(QStatusBar):
    change_requested = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(sizeGripEnabled=False)
        self._document = document
        self._facts = one_line("muted")
        self._facts.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._facts.setMinimumWidth(1)
        self._change = button("Change…", self.change_requested.emit, "link")
        self._change.setAccessibleName("Change how the file is read")
        self._doing = label()
        self._bar = named(QProgressBar(textVisible=False), "Progress")
        self._bar.setMaximumWidth(160)
        self._job = QWidget()
        self._job.setLayout(row(self._doing, self._bar, button("Cancel", document.cancel, "link")))
        content = QWidget()
        layout = row(self._facts, self._change, STRETCH, self._job)
        layout.setContentsMargins(8, 0, 8, 0)
        layout.setStretch(0, 1000)
        content.setLayout(layout)
        self.addPermanentWidget(content, 1)

        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._job.show)
        document.table_changed.connect(self._show_table)
        document.files.changed.connect(self._show_job)
        document.fitting.changed.connect(self._show_job)
        self._show_table()
        self._show_job()

    def text(self) -> str:
        return self._facts.text()

    def _show_table(self) -> None:
        table = self._document.table
        text = "  ·  ".join(map(str, how_read(table))) if table else ""
        self._facts.setText(text)
        self._facts.setToolTip(tooltip("\n".join(map(str, table.notices))) if table else "")
        self._facts.setMaximumWidth(self.fontMetrics().horizontalAdvance(text) + 8)
        self._change.setVisible(table is not None)

    def _show_job(self) -> None:
        job = self._document.files.job or self._document.fitting.job
        self._change.setEnabled(self._document.files.job is None)
        if job is None:
            self._patience.stop()
            self._job.hide()
            return
        self._doing.setText(job.status)
        self._bar.setValue(job.percent)
        if self._job.isHidden() and not self._patience.isActive():
            self._patience.start()
