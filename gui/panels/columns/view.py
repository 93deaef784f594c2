"""The list of columns. A tree view would ask each of 20,000 rows for its children."""

from PySide6.QtCore import QAbstractItemModel, QItemSelectionModel, QModelIndex, QSize, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from gui.panels.columns.delegate import ARROW_ROOM, ColumnDelegate
from gui.panels.columns.model import NAME, usual_statuses

_ICON_ROOM = 22  # for a notice's sign
_LINE_PADDING = 8
_Move = QTableView.CursorAction


class ColumnView(QTableView):
    def __init__(self, model: QAbstractItemModel) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setModel(model)
        self.setItemDelegate(ColumnDelegate(self))
        self.setIconSize(QSize(15, 15))
        self.setTabKeyNavigation(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        lines, across, font = self.verticalHeader(), self.horizontalHeader(), self.fontMetrics()
        for header in (lines, across):
            header.hide()
            # With the view's own selection, a header checks every row on each change.
            header.setSelectionModel(QItemSelectionModel(model, header))
        lines.setDefaultSectionSize(font.height() + _LINE_PADDING)
        widest = max(map(font.horizontalAdvance, usual_statuses()))
        across.setDefaultSectionSize(widest + _ICON_ROOM + ARROW_ROOM)
        across.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        across.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)

    def moveCursor(
        self, action: QTableView.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        """Move from line to line, and stay on the name, which Space ticks."""
        if action in (_Move.MoveHome, _Move.MoveEnd):
            modifiers |= Qt.KeyboardModifier.ControlModifier
        return super().moveCursor(action, modifiers).siblingAtColumn(NAME)
