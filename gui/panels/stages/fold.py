"""One line that says what a stage is set to, and opens to its settings."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QWidget

from gui.kit import theme
from gui.kit.tables import on_one_line
from gui.kit.widgets import button, one_line, row, stack, tooltip
from gui.state.document import Document


class Fold(QWidget):
    def __init__(self, document: Document, title: str) -> None:
        super().__init__()
        self.document = document
        self.body = QWidget()
        self.summary = one_line("muted")
        self._title = button(title, lambda: self.set_open(not self.is_open), "fold")
        self._title.setIconSize(QSize(11, 11))
        self.heading = row(self._title, self.summary, spacing=4)
        self.heading.setStretch(1, 1)
        self.setLayout(stack(self.heading, self.body, spacing=3))
        self.set_open(False)
        for signal in (document.table_changed, document.plan_changed, document.preview_changed):
            signal.connect(self._refresh_if_in_force)

    @property
    def is_open(self) -> bool:
        return not self.body.isHidden()

    def set_open(self, is_open: bool) -> None:
        self.body.setVisible(is_open)
        is_mirrored = self.layoutDirection() == Qt.LayoutDirection.RightToLeft
        self._title.setIcon(theme.icon("down" if is_open else "left" if is_mirrored else "right"))

    def say(self, text: str) -> None:
        self.summary.setText(on_one_line(text))
        self.summary.setToolTip(tooltip(text))

    def refresh(self) -> None:
        raise NotImplementedError

    def _refresh_if_in_force(self) -> None:
        self.setHidden(self.document.plan.backwards)  # only the columns' steps are turned back
        if self.document.table:
            self.refresh()
