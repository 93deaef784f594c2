"""The controls that the guide's pages share."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QComboBox, QPushButton, QWidget

from core.scaling.plan import Plan
from gui.kit.tables import on_one_line
from gui.kit.widgets import button, chooser, ignore_wheel, label, row
from gui.language.translate import tr

_LETTERS = 13  # the room for an entry, so that three lists share a line
_PADDING = 14


class ColumnList:
    """A drop-down list of columns, which keeps up with their names."""

    def __init__(self, name: str, nothing: str = "") -> None:
        self.box, self._nothing = choice(name), nothing
        self._positions: Sequence[int | None] = ()
        self._names: tuple[str, ...] = ()

    @property
    def chosen(self) -> int | None:
        return self._positions[self.box.currentIndex()] if self._positions else None

    def offer(self, plan: Plan, positions: Sequence[int | None]) -> None:
        if (plan.names, positions) == (self._names, self._positions):
            return
        chosen, self._names, self._positions = self.chosen, plan.names, positions
        self.box.clear()
        self.box.addItems(
            [self._nothing if p is None else on_one_line(plan[p].name) for p in positions]
        )
        self.choose(chosen)

    def choose(self, position: int | None) -> None:
        """Show that column, if it is on offer."""
        if position in self._positions:
            self.box.setCurrentIndex(self._positions.index(position))


def choice(name: str, letters: int = _LETTERS) -> QComboBox:
    box = chooser(name)
    box.setMinimumContentsLength(letters)
    ignore_wheel(box)
    return box


def titled(title: str, box: QComboBox) -> QWidget:
    """Keep a list on one line with its title."""
    box.setMinimumWidth(1)
    pair = QWidget()
    pair.setLayout(row(label(title), box))
    return pair


def use_button(action: Callable[[], object]) -> QPushButton:
    """Make a button with room for both of its texts, so that a click moves nothing."""
    use = button(tr("Use"), action, "link")
    widths = (use.fontMetrics().horizontalAdvance(text) for text in (tr("Use"), tr("✓ In use")))
    use.setFixedWidth(max(widths) + _PADDING)
    return use


def show_use(use: QPushButton, name: str, *, in_use: bool) -> None:
    use.setText(tr("✓ In use") if in_use else tr("Use"))
    use.setAccessibleName(tr("Use {name}", name=name))
    use.setEnabled(not in_use)
