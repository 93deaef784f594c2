"""The menu of the selected columns: their kind, and what else can be said of them."""

from collections.abc import Callable

from PySide6.QtWidgets import QMenu, QWidget

from core.table.kinds import Kind
from gui.kit import theme
from gui.kit.widgets import tooltip
from gui.language.translate import tr
from gui.shell.actions import COLUMN_MENU, Needs
from gui.shell.menus import Menus
from gui.state.document import Document


class ColumnMenu(QMenu):
    """Its entries are those of the Edit menu, whose ticks it keeps up to date too."""

    def __init__(
        self, parent: QWidget, document: Document, menus: Menus, choose: Callable[[Kind], None]
    ) -> None:
        super().__init__(parent, toolTipsVisible=True)
        self._document, self._menus = document, menus
        titles = {kind: tr(kind.label) for kind in Kind}
        self._kinds = menus.offer("kind", titles, Kind.NUMBER, choose, Needs.TABLE | Needs.LEARNING)
        for kind, action in self._kinds.items():
            action.setIcon(theme.icon(kind.id))
            action.setToolTip(tooltip(tr(kind.purpose)))
            self.addAction(action)
        for group in COLUMN_MENU:
            self.addSeparator()
            self.addActions([menus.actions[name] for name in group])
        for name in ("target", "direction"):
            menus.actions[name].setCheckable(True)
        for signal in (
            document.table_changed,
            document.plan_changed,
            document.selection_changed,
            document.files.changed,  # a refused choice must not stay ticked
        ):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        plan, current, actions = self._document.plan, self._document.current, self._menus.actions
        if current >= len(plan.columns):
            return
        column = plan[current]
        for kind, action in self._kinds.items():
            is_own = kind is plan.kind_of(current) and not column.score
            needs_numbers = kind in (Kind.NUMBER, Kind.WEIGHT)
            font = action.font()
            font.setBold(is_own)  # an icon leaves no room for a tick
            action.setFont(font)
            action.setChecked(is_own)
            action.setEnabled(
                not (plan.use or column.score) and (column.can_be_scaled or not needs_numbers)
            )
        actions["target"].setChecked(plan.target == current)
        actions["direction"].setChecked(column.lower_is_better)
