"""Every row of a file, marked by what the reading makes of it."""

from PySide6.QtCore import QAbstractTableModel, QObject, Qt
from PySide6.QtGui import QColor, QFont

from core.reading.grid import Grid
from core.table.cells import text_of
from core.table.table import Table
from gui.kit import theme
from gui.kit.tables import FOR_NUMBERS, ROOT, Index, PagedCells, on_one_line
from gui.language.translate import tr

_Role = Qt.ItemDataRole


class GridModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.grid: Grid | None = None
        self.table: Table | None = None
        self._cells = PagedCells(self._page)
        self._numeric: dict[int, bool] = {}

    def show(self, grid: Grid | None, table: Table | None) -> None:
        self._numeric = {}
        if grid is self.grid:  # keep the user's place in it
            self.table = table
            self.layoutChanged.emit()
            return
        self.beginResetModel()
        self.grid, self.table = grid, table
        self._cells.forget()
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.grid.cells) if self.grid and not parent.isValid() else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return self.grid.cells.shape[1] if self.grid and not parent.isValid() else 0

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        if role == _Role.DisplayRole:
            return on_one_line(self._cells.at(index))
        if self.grid is None or self.table is None:
            return None
        row = self.grid.cells.index[index.row()]
        is_header, is_data = row == self.table.source.header_row, row in self.table.cells.index
        match role:
            case _Role.FontRole if not is_data:
                font = QFont()
                font.setBold(bool(is_header))
                font.setStrikeOut(not is_header)
                return font
            case _Role.BackgroundRole if not is_data:
                return QColor(theme.colours().selection if is_header else theme.colours().window)
            case _Role.TextAlignmentRole if is_data and self._is_numeric(index.column()):
                return FOR_NUMBERS
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if role != _Role.DisplayRole or self.grid is None:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(self.grid.cells.index[section])
        if self.table is None or section >= self.table.width:
            return ""
        return tr("numbers") if self._is_numeric(section) else tr("text")

    def _is_numeric(self, position: int) -> bool:
        table = self.table
        if position not in self._numeric:
            has_column = table and position < table.width
            self._numeric[position] = bool(table and has_column and table.has_numbers(position))
        return self._numeric[position]

    def _page(self, column: int, rows: slice) -> list[str]:
        assert self.grid
        return list(text_of(self.grid.cells[column].iloc[rows]).fill_null("").to_pylist())
