"""Exporting the table, and what can be done with the file afterwards."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from core.base.messages import Message, Refusal, error, warning
from core.plan.jobs import lacks_controls
from core.writing.destination import Destination
from core.writing.export import ExportOptions, format_for, writes_header
from gui.dialogs.export import ExportDialog
from gui.kit.notice_line import NoticeLine
from gui.language.translate import tr
from gui.state import outputs
from gui.state.document import Document
from gui.state.sessions import Sessions

_NOT_OPENED = error("No program on this computer could open {path}. Open it from your own program.")
_NO_CONTROLS = warning(
    "No controls are marked, so the results are not percent of control. For that, cancel and mark "
    "them first."
)


class Exporter:
    """Works on a document whose preview is current, and ready to go out."""

    def __init__(
        self, window: QWidget, document: Document, banner: NoticeLine, sessions: Sessions
    ) -> None:
        self._window, self._document, self._banner = window, document, banner
        self._sessions = sessions

    def ask(self, suggestion: Path) -> None:
        plan = self._document.plan
        remarks = self._sessions.if_outdated(plan.use)
        if lacks_controls(plan):
            remarks.append(_NO_CONTROLS)
        dialog = ExportDialog(self._window, self._document, suggestion, remarks)
        if not dialog.run():
            return
        if destination := dialog.destination:
            self._write(destination, dialog.options)
        else:
            outputs.copy_table(self._document, dialog.options)

    def at_once(self, target: Path, remarks: Sequence[Message]) -> None:
        """Write what the dialog would, untouched, for a recipe in use. Any question opens it."""
        table, preview = self._document.table, self._document.preview
        assert table
        scaling = preview.accepted()
        destination = Destination(target, scaling)
        options = ExportOptions.like(scaling.plan.export)
        options = replace(options, header=writes_header(table, scaling.plan))
        try:
            format_for(table, target, options)
            destination.check()
            has_question = bool(destination.replaced)
        except Refusal:
            has_question = True
        lacks_results = bool(table.columns.lacking_results)
        if has_question or lacks_results or not isinstance(table.source.origin, Path):
            self.ask(target)
        else:  # nobody has seen what the dialog would have said
            self._write(destination, options, (*remarks, *preview.before_export(table)))

    def _write(
        self, destination: Destination, options: ExportOptions, remarks: Sequence[Message] = ()
    ) -> None:
        offer = partial(self.offer_to_open, destination.files)
        outputs.export(self._document, destination, options, remarks, offer)

    def offer_to_open(self, files: Sequence[Path]) -> None:
        if len(files) == 1:
            self._banner.offer(tr("Open file"), partial(self._open, files[0]))
        self._banner.offer(tr("Show in folder"), partial(self._open, files[0].parent))

    def _open(self, path: Path) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
            self._document.report(_NOT_OPENED.with_values(path=path))
