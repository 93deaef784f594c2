"""The list of a column's steps. It shows once there are several."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtWidgets import QListWidget, QToolButton, QWidget

from core.plan.step import Step
from gui.kit import theme
from gui.kit.widgets import STRETCH, named, row, stack, tooltip, with_look
from gui.language.translate import tr


class StepList(QWidget):
    picked = Signal(int)
    moved = Signal(int)  # by how many places
    removed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.list = named(QListWidget(), tr("Steps"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self.picked)
        self._up, self._down = (
            _tool("up", tr("Move the step up")),
            _tool("down", tr("Move the step down")),
        )
        self._remove = _tool("close", tr("Remove the step"))
        self._up.clicked.connect(lambda: self.moved.emit(-1))
        self._down.clicked.connect(lambda: self.moved.emit(1))
        self._remove.clicked.connect(self.removed)
        self.setLayout(
            row(self.list, stack(self._up, self._down, self._remove, STRETCH, spacing=0), spacing=2)
        )

    def show_steps(self, steps: Sequence[Step], current: int, *, locked: bool) -> None:
        self.setVisible(len(steps) > 1)
        with QSignalBlocker(self.list):
            while self.list.count() > len(steps):
                self.list.takeItem(0)
            self.list.addItems([""] * (len(steps) - self.list.count()))
            for place, step in enumerate(steps):
                self.list.item(place).setText(f"{place + 1}.  {tr(step.method.label)}")
            self.list.setCurrentRow(current)
        self.list.setFixedHeight(max(self.list.sizeHintForRow(0), 1) * max(len(steps), 3) + 6)
        self._up.setEnabled(not locked and current > 0)
        self._down.setEnabled(not locked and current < len(steps) - 1)
        self._remove.setEnabled(not locked)


def _tool(icon: str, name: str) -> QToolButton:
    tool = with_look(named(QToolButton(), name), "small")
    tool.setIcon(theme.icon(icon))
    tool.setToolTip(tooltip(name))
    tool.setIconSize(QSize(15, 15))
    return tool
