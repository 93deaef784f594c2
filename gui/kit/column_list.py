"""A drop-down list of columns."""

from collections.abc import Sequence

from core.plan.plan import Plan
from gui.kit.drop_down import DropDown
from gui.kit.tables import on_one_line


class ColumnList:
    """It keeps up with the columns' names. The position None is shown as `nothing`."""

    def __init__(self, box: DropDown, nothing: str = "") -> None:
        self.box, self._nothing = box, nothing
        self._positions: Sequence[int | None] = ()
        self._names: tuple[str, ...] = ()

    @property
    def chosen(self) -> int | None:
        return self._positions[self.box.currentIndex()] if self._positions else None

    def offer(self, plan: Plan, positions: Sequence[int | None]) -> None:
        """List these columns. The chosen one stays so, if it is among them."""
        names = plan.names
        if (names, positions) == (self._names, self._positions):
            return
        chosen, self._names, self._positions = self.chosen, names, positions
        self.box.show_texts(
            self._nothing if p is None else on_one_line(names[p]) for p in positions
        )
        self.box.setCurrentIndex(positions.index(chosen) if chosen in positions else 0)

    def choose(self, position: int | None) -> None:
        """Show that column, if it is on offer."""
        if position in self._positions:
            self.box.setCurrentIndex(self._positions.index(position))
