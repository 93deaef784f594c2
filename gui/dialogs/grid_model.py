"""Every row of a file, marked by what the reading makes of it."""

from PySide6.QtCore import QAbstractTableModel, QItemSelectionRange, QObject, Qt
from PySide6.QtGui import QColor, QFont

from core.base.messages import Message, phrase
from core.reading.grid import Grid
from core.table.area import Area, column_letters
from core.table.cells import text_of
from core.table.formatting import displayed_texts
from core.table.role_guessing import role_of
from core.table.table import Table
from gui.kit import theme
from gui.kit.tables import FOR_NUMBERS, ROOT, Index, PagedCells, on_one_line
from gui.language.translate import tr

_Role = Qt.ItemDataRole
_NUMBERS = phrase("numbers")


class GridModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.grid: Grid | None = None
        self.table: Table | None = None
        self._cells = PagedCells(self._page)
        self._roles: dict[int, Message] = {}

    def show(self, grid: Grid | None, table: Table | None) -> None:
        self._roles = {}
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

    def area_of(self, block: QItemSelectionRange) -> Area:
        assert self.grid
        row, column = int(self.grid.cells.index[0]), self.grid.first_column
        return Area(
            range(row + block.top(), row + block.bottom() + 1),
            range(column + block.left(), column + block.right() + 1),
        )

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        if role == _Role.DisplayRole:
            return on_one_line(self._cells.at(index))
        if self.grid is None or self.table is None:
            return None
        row, source = self.grid.cells.index[index.row()], self.table.source
        is_inside = self.grid.first_column + index.column() in source.columns
        is_header, is_data = (
            is_inside and row in rows for rows in (source.header_rows, source.rows)
        )
        match role:
            case _Role.FontRole if not is_data:
                font = QFont()
                font.setBold(is_header)
                font.setStrikeOut(not is_header)
                return font
            case _Role.BackgroundRole if not is_data:
                return QColor(theme.colours().selection if is_header else theme.colours().window)
            case _Role.TextAlignmentRole if is_data and self._role(index.column()) is _NUMBERS:
                return FOR_NUMBERS
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if role != _Role.DisplayRole or self.grid is None:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(self.grid.cells.index[section])
        letters = column_letters(self.grid.first_column + section)
        kind = self._role(section)
        return f"{letters}  {tr(kind)}" if kind else letters

    def _role(self, section: int) -> Message | None:
        """Say what a column is read as, if it is one of the table's."""
        table = self.table
        if (
            self.grid is None
            or table is None
            or table.source.options.transpose
            or table.source.plates
        ):
            return None
        position = self.grid.first_column + section - table.source.columns.start
        if 0 <= position < table.width and section not in self._roles:
            is_numeric = table.has_numbers(position)
            self._roles[section] = (
                _NUMBERS if is_numeric else role_of(table.columns[position], "").label
            )
        return self._roles.get(section)

    def _page(self, column: int, rows: slice) -> list[str]:
        assert self.grid
        cells = self.grid.cells[column].iloc[rows]
        texts = text_of(cells).fill_null("").to_pylist()
        return displayed_texts(
            texts,
            cells,
            self.grid.formatting.columns[column] if self.grid.formatting else None,
            ".",
        )
