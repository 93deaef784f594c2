"""What the table views share: reading only the visible cells, and staying quick when large."""

from collections.abc import Callable, Container
from typing import Generic, TypeAlias, TypeVar

from PySide6.QtCore import (
    QAbstractItemModel,
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from gui.kit.widgets import LARGEST_QT_INT, named

Index: TypeAlias = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
FOR_NUMBERS = (
    Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignVCenter
)
_Cell = TypeVar("_Cell")
_PAGE_ROWS, _PAGES_KEPT = 32, 512
_SHOWN_CHARACTERS = 500


class PagedCells(Generic[_Cell]):
    """Asks for a column's cells a page at a time, and keeps the recent pages."""

    def __init__(self, page: Callable[[int, slice], list[_Cell]]) -> None:
        self._page = page
        self._kept: dict[tuple[int, int], list[_Cell]] = {}

    def at(self, index: Index) -> _Cell:
        page, within = divmod(index.row(), _PAGE_ROWS)
        key = index.column(), page
        if key not in self._kept:
            if len(self._kept) == _PAGES_KEPT:
                del self._kept[next(iter(self._kept))]
            self._kept[key] = self._page(key[0], slice(page * _PAGE_ROWS, (page + 1) * _PAGE_ROWS))
        return self._kept[key][within]

    def forget(self, columns: Container[int] | None = None) -> None:
        """Drop the pages of these columns, or of all."""
        self._kept = {
            k: cells for k, cells in self._kept.items() if columns and k[0] not in columns
        }


def on_one_line(text: str) -> str:
    return " ".join(text[:_SHOWN_CHARACTERS].splitlines())


def table_view(model: QAbstractItemModel, name: str) -> QTableView:
    view = named(QTableView(wordWrap=False), name)
    view.setLayoutDirection(Qt.LayoutDirection.LeftToRight)  # as in the file, and for minus signs
    view.setTabKeyNavigation(False)
    view.setModel(model)
    view.setUpdateThreshold(LARGEST_QT_INT)  # repaint only the cells that changed, however many
    view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    view.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
    rows = view.verticalHeader()
    rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    rows.setMinimumSectionSize(1)
    rows.setDefaultSectionSize(view.fontMetrics().height() + 5)
    for header in (rows, view.horizontalHeader()):
        # With the view's own selection, a header checks every row on each repaint.
        header.setSelectionModel(QItemSelectionModel(model, header))
    return view


class TickAnywhere(QStyledItemDelegate):
    """Lets a click on a value's text tick it, as one on a check box's text does."""

    def editorEvent(
        self, event: QEvent, model: QAbstractItemModel, option: QStyleOptionViewItem, index: Index
    ) -> bool:
        if event.type() == QEvent.Type.MouseButtonRelease:
            was_ticked = (
                Qt.CheckState(index.data(Qt.ItemDataRole.CheckStateRole)) == Qt.CheckState.Checked
            )
            state = Qt.CheckState.Unchecked if was_ticked else Qt.CheckState.Checked
            return model.setData(index, state.value, Qt.ItemDataRole.CheckStateRole)
        return super().editorEvent(event, model, option, index)
