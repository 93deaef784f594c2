"""The table's cells as Original, Scaled or Both. Only the visible ones are computed."""

import math
from enum import Enum
from typing import NamedTuple

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor

from core.numbers import aligned
from core.output import OutputColumn
from core.split import Split
from gui import theme
from gui.document import Document
from gui.tables import ROOT, Index, PagedCells, on_one_line
from gui.widgets import tooltip

_Role = Qt.ItemDataRole


class Mode(Enum):
    ORIGINAL = "Original"
    SCALED = "Scaled"
    BOTH = "Both"


class Slot(NamedTuple):
    """What one column of the view shows."""

    position: int
    scaled: bool


class _Cell(NamedTuple):
    shown: str
    exact: str
    stray: bool


class DataModel(QAbstractTableModel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self._cells = PagedCells(self._page)
        self.mode = Mode.BOTH
        self.slots: list[Slot] = []
        self._split: Split | None = None
        document.table_changed.connect(self._reset)
        document.preview_changed.connect(self._refresh)

    def set_mode(self, mode: Mode) -> None:
        self.mode = mode
        self._refresh()

    def output(self, column: int) -> OutputColumn:
        assert self._document.table
        position, scaled = self.slots[column]
        return self._document.preview.output(self._document.table, position, scaled=scaled)

    def title(self, column: int) -> str:
        position, scaled = self.slots[column]
        plan = self._document.preview.plan
        return (
            plan.scaled_names[position]
            if scaled and self.mode is Mode.BOTH
            else plan[position].name
        )

    def rowCount(self, parent: Index = ROOT) -> int:
        table = self._document.table
        return table.height if table and not parent.isValid() else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.slots)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        position, scaled = self.slots[index.column()]
        match role:
            case _Role.DisplayRole:
                return self._cells.at(index).shown
            case _Role.ToolTipRole:
                return tooltip(self._cells.at(index).exact[:2000])
            case _Role.TextAlignmentRole if position in self._document.preview.columns:
                return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            case _Role.BackgroundRole if self._cells.at(index).stray:
                return QColor(theme.colours().warning)
            case _Role.ForegroundRole:
                return self._colour(position, scaled)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        table = self._document.table
        if table and orientation == Qt.Orientation.Vertical:
            # Rows go by their numbers in the file, as they do in every message.
            training = self._document.preview.training
            part = " test" if training is not None and not training[section] else ""
            return f"{table.cells.index[section]}{part}" if role == _Role.DisplayRole else None
        if section >= len(self.slots):
            return None
        match role:
            case _Role.DisplayRole:
                return on_one_line(self.title(section))
            case _Role.ToolTipRole:
                return tooltip(self.title(section))
            case _Role.ForegroundRole:
                return self._colour(*self.slots[section])
        return None

    def _colour(self, position: int, scaled: bool) -> QColor | None:
        shown = self._document.preview.columns.get(position)
        if not (shown and shown.recipe):
            return None
        return QColor(theme.colours().after if scaled else theme.colours().before)

    def _page(self, column: int, rows: slice) -> list[_Cell]:
        output = self.output(column)
        shown = self._document.preview.columns.get(self.slots[column].position)
        spread = shown.after.bulk if shown and shown.after else 0
        strays = output.column.stray[rows] & bool(shown)
        cells = []
        for text, value, stray in zip(
            output.text(rows).to_pylist(), output.scaled(rows), strays, strict=True
        ):
            is_scaled = not math.isnan(value)
            brief = aligned(value, spread, output.column.decimal) if is_scaled else text
            cells.append(_Cell(on_one_line(brief), text, stray))
        return cells

    def _wanted_slots(self) -> list[Slot]:
        preview, slots = self._document.preview, []
        for position in range(len(preview.plan.columns)):
            shown = preview.columns.get(position)
            scaled = bool(shown and shown.recipe) and self.mode is not Mode.ORIGINAL
            if not scaled or self.mode is Mode.BOTH:
                slots.append(Slot(position, False))
            if scaled:
                slots.append(Slot(position, True))
        return slots

    def _reset(self) -> None:
        self.beginResetModel()
        self.slots, self._split = self._wanted_slots(), self._document.preview.plan.active_split
        self._cells.forget()
        self.endResetModel()

    def _refresh(self) -> None:
        if (
            self._wanted_slots() != self.slots
            or self._split != self._document.preview.plan.active_split
        ):
            self._reset()
            return
        self._cells.forget()
        last = len(self.slots) - 1
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, last))
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, last)
