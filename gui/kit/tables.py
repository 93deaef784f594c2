"""What the table views share: reading only the visible cells, and staying quick when large."""

import re
from collections.abc import Callable, Container, Sequence
from itertools import takewhile
from operator import eq
from typing import Generic, TypeAlias, TypeVar

from PySide6.QtCore import (
    QAbstractItemModel,
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QPoint,
    Qt,
)
from PySide6.QtGui import QContextMenuEvent, QFontMetrics, QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QHeaderView,
    QMenu,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from gui.kit.widgets import LARGEST_QT_INT, named

Index: TypeAlias = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
_UNMIRRORED = Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignVCenter
FOR_NUMBERS = Qt.AlignmentFlag.AlignRight | _UNMIRRORED
FOR_WORDS = Qt.AlignmentFlag.AlignLeft | _UNMIRRORED
WIDEST_NAME = 22  # digits
_Cell = TypeVar("_Cell")
_View = TypeVar("_View", bound=QTableView)
_WORD_BEGUN = re.compile(r"[^\W_]{0,6}$")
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


def each_on_one_line(texts: Sequence[str]) -> list[str]:
    """One look at them all spares nearly every wide table a call for each name."""
    is_plain = "".join(texts).isprintable() and max(map(len, texts), default=0) <= _SHOWN_CHARACTERS
    return list(texts if is_plain else map(on_one_line, texts))


def name_within(room: int, metrics: QFontMetrics, names: Sequence[str], index: int) -> str:
    """Shorten one of the names so that where it differs from its neighbours stays in view."""
    name, right = on_one_line(names[index]), Qt.TextElideMode.ElideRight
    if metrics.horizontalAdvance(name) <= room:
        return name
    others = (on_one_line(names[p]) for p in (index - 1, index + 1) if 0 <= p < len(names))
    shared = max((sum(takewhile(bool, map(eq, name, other))) for other in others), default=0)
    start = _WORD_BEGUN.sub("", name[:shared])
    own = name[len(start) :]
    start = metrics.elidedText(start, right, max(room // 3, room - metrics.horizontalAdvance(own)))
    return start + metrics.elidedText(own, right, room - metrics.horizontalAdvance(start))


def row_name(names: Sequence[str], index: int) -> str:
    """Shorten a column's name for the head of a row."""
    metrics = QFontMetrics(QGuiApplication.font())
    return name_within(metrics.horizontalAdvance("0" * WIDEST_NAME), metrics, names, index)


def table_view(model: QAbstractItemModel, name: str) -> QTableView:
    return set_up_table(QTableView(), model, name)


def set_up_table(view: _View, model: QAbstractItemModel, name: str) -> _View:
    named(view, name).setWordWrap(False)
    view.setLayoutDirection(Qt.LayoutDirection.LeftToRight)  # as in the file, and for minus signs
    view.setTabKeyNavigation(False)
    view.setModel(model)
    view.setUpdateThreshold(LARGEST_QT_INT)  # repaint only the cells that changed, however many
    view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    view.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
    rows = view.verticalHeader()
    rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    rows.setMinimumSectionSize(1)
    rows.setDefaultSectionSize(view.fontMetrics().height() + 6)
    for header in (rows, view.horizontalHeader()):
        # With the view's own selection, a header checks every row on each repaint.
        header.setSelectionModel(QItemSelectionModel(model, header))
    return view


def on_keys(
    view: QTableView, keys: Sequence[Qt.Key | QKeySequence], act: Callable[[], object]
) -> None:
    """Give keys a meaning while the table itself has the focus, and not a field in it."""
    for key in keys:
        QShortcut(key, view, act).setContext(Qt.ShortcutContext.WidgetShortcut)


def offer_menu(view: QTableView, fill: Callable[[QMenu, QModelIndex], object]) -> QMenu:
    """Give cells a context menu: for the one clicked or, by keyboard, for the current one."""
    return _CellMenu(view, fill)


class _CellMenu(QMenu):
    def __init__(self, view: QTableView, fill: Callable[[QMenu, QModelIndex], object]) -> None:
        super().__init__(view)
        self.setLayoutDirection(QGuiApplication.layoutDirection())
        self._view, self._fill = view, fill
        for part in (view, view.viewport()):
            part.installEventFilter(self)
        on_keys(view, [QKeySequence("Shift+F10")], self._open_for_current)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QContextMenuEvent):
            return False
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            self._open_for_current()
        elif watched is self._view.viewport():
            self._open(self._view.indexAt(event.pos()), event.pos())
        return True

    def _open_for_current(self) -> None:
        self._view.scrollTo(index := self._view.currentIndex())
        self._open(index, self._view.visualRect(index).bottomLeft())

    def _open(self, index: QModelIndex, spot: QPoint) -> None:
        self.clear()
        self._fill(self, index)
        self.popup(self._view.viewport().mapToGlobal(spot))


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
