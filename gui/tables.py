"""What the table views share: reading only the visible cells, and staying quick when large."""

from collections.abc import Callable
from functools import lru_cache
from typing import Generic, TypeAlias, TypeVar

from PySide6.QtCore import (
    QAbstractItemModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
)
from PySide6.QtWidgets import QHeaderView, QTableView

from gui.widgets import named

Index: TypeAlias = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
_Cell = TypeVar("_Cell")
_PAGE_ROWS = 64
_SHOWN_CHARACTERS = 500


class PagedCells(Generic[_Cell]):
    """Asks for a column's cells a page at a time, and keeps the recent pages."""

    def __init__(self, page: Callable[[int, slice], list[_Cell]]) -> None:
        self._page = lru_cache(maxsize=256)(
            lambda column, start: page(column, slice(start, start + _PAGE_ROWS))
        )

    def at(self, index: Index) -> _Cell:
        within = index.row() % _PAGE_ROWS
        return self._page(index.column(), index.row() - within)[within]

    def forget(self) -> None:
        self._page.cache_clear()


def on_one_line(text: str) -> str:
    return " ".join(text[:_SHOWN_CHARACTERS].splitlines())


def table_view(model: QAbstractItemModel, name: str) -> QTableView:
    view = named(QTableView(wordWrap=False), name)
    view.setTabKeyNavigation(False)
    view.setModel(model)
    view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    rows = view.verticalHeader()
    rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    rows.setMinimumSectionSize(1)
    rows.setDefaultSectionSize(view.fontMetrics().height() + 5)
    for header in (rows, view.horizontalHeader()):
        # With the view's own selection, a header checks every row on each repaint.
        header.setSelectionModel(QItemSelectionModel(model, header))
    return view
