"""The dialog that holds the guide's pages, with the progress of their work."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QProgressBar, QTabWidget, QWidget

from core.table.table import Table
from gui.dialogs.base import Dialog
from gui.guide.advice import AdvicePage
from gui.guide.comparison import ComparisonPage
from gui.guide.descent import DescentPage
from gui.guide.trial import TrialPage
from gui.kit.widgets import button, label, named, row, stack
from gui.language.translate import tr
from gui.state.document import Document


class GuideDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document, table: Table) -> None:
        super().__init__(parent, tr("Which method should I use?"), tr("Close"))
        self._document = document
        self.pages = [
            kind(document, table) for kind in (AdvicePage, ComparisonPage, TrialPage, DescentPage)
        ]
        self.tabs = named(QTabWidget(), tr("Guide"))
        for page in self.pages:
            self.tabs.addTab(page, tr(page.title))
        self._doing, self._bar = label(), named(QProgressBar(textVisible=False), tr("Progress"))
        self._job = QWidget()
        self._job.setLayout(row(self._doing, self._bar, button(tr("Cancel"), self._cancel, "link")))
        self.way_out.hide()
        # Earlier steps may have changed the table itself, so only those made here can be undone.
        self._history, self._first_step = document.history, document.history.index()
        self._undo = button(tr("Undo"), document.undo)
        self._undo.setShortcut(QKeySequence.StandardKey.Undo)
        self.buttons.insertWidget(1, self._undo)
        self._history.indexChanged.connect(self._show_undo)
        self._show_undo()
        self.buttons.insertWidget(0, self._job)
        self.setLayout(stack(self.tabs, self.buttons, spacing=8, margin=12))
        self.resize(min(parent.width() - 80, 1180), min(parent.height() - 60, 700))
        for runner in (document.files, document.fitting):
            runner.changed.connect(self._show_job)
        self._show_job()

    def _show_undo(self) -> None:
        self._undo.setEnabled(self._history.index() > self._first_step)

    def _cancel(self) -> None:
        if self._document.files.job:
            self.pages[self.tabs.currentIndex()].show_stopped()
        self._document.cancel()

    def _show_job(self) -> None:
        job = self._document.files.job or self._document.fitting.job
        self._job.setVisible(job is not None)
        if job:
            self._doing.setText(job.status)
            self._bar.setValue(job.percent)
