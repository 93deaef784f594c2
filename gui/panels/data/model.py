"""The table's cells as Original, Scaled or Both. Only the visible ones are computed."""

import math
from enum import Enum
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, Qt
from PySide6.QtGui import QColor, QFont

from core.base.messages import Message, phrase
from core.numbers.format import aligned
from core.numbers.parse import read_typed_number
from core.preview.column import ColumnPreview
from core.scaling.rows import RowSets
from core.table.looks import as_in_the_sheet
from gui.kit import theme
from gui.kit.tables import FOR_NUMBERS, ROOT, Index, PagedCells, on_one_line
from gui.kit.widgets import tooltip
from gui.language.translate import tr
from gui.state.document import Document

_Role = Qt.ItemDataRole
ROW_TITLES = _LEFT_OUT, _TEST, _REFERENCE, _BASELINE = (
    phrase("{row} left out"),
    phrase("{row} test"),
    phrase("{row} reference"),
    phrase("{row} baseline"),
)


class Mode(Enum):
    ORIGINAL = phrase("Original")
    SCALED = phrase("Scaled")
    BOTH = phrase("Both")


class Slot(NamedTuple):
    """What one column of the view shows."""

    position: int
    scaled: bool


class _Cell(NamedTuple):
    shown: str
    exact: str
    stray: bool
    filled: bool = False


class DataModel(QAbstractTableModel):
    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._cells = PagedCells(self._page)
        self.mode = Mode.BOTH
        self.slots: list[Slot] = []
        self._preview = document.preview  # the one on show
        document.table_changed.connect(self._reset)
        document.preview_changed.connect(self._refresh)

    def set_mode(self, mode: Mode) -> None:
        self.mode = mode
        self._reset()

    def title(self, column: int) -> str:
        position, scaled = self.slots[column]
        plan = self._preview.plan
        return (
            plan.scaled_names[position]
            if scaled and self.mode is Mode.BOTH and position < plan.width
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
            case _Role.ToolTipRole if self._cells.at(index).filled:
                return tooltip(
                    tr("{result}, from a filled cell", result=self._cells.at(index).exact)
                )
            case _Role.ToolTipRole:
                return tooltip(self._with_label(self._cells.at(index).exact[:2000], index))
            case _Role.TextAlignmentRole if position in self._document.preview.columns:
                return FOR_NUMBERS
            case _Role.BackgroundRole if self._cells.at(index).stray:
                return QColor(theme.colours().warning)
            case _Role.BackgroundRole if self._cells.at(index).filled:
                return QColor(theme.colours().selection)
            case _Role.FontRole if self._cells.at(index).filled:
                font = QFont()
                font.setItalic(True)
                return font
            case _Role.ForegroundRole | _Role.FontRole if self._is_left_out(index.row()):
                font = QFont()
                font.setStrikeOut(True)
                return font if role == _Role.FontRole else QColor(theme.colours().muted)
            case _Role.ForegroundRole:
                return self._colour(position, scaled)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        table = self._document.table
        if table and orientation == Qt.Orientation.Vertical:
            # Rows go by their numbers in the file, as they do in every message.
            row, part = table.cells.index[section], _part_of(self._document.preview.rows, section)
            return None if role != _Role.DisplayRole else tr(part, row=row) if part else str(row)
        if section >= len(self.slots):
            return None
        match role:
            case _Role.DisplayRole:
                return on_one_line(self.title(section))
            case _Role.ToolTipRole:
                position = self.slots[section].position
                label = table.columns[position].label if table and position < table.width else ""
                return tooltip(f"{self.title(section)}\n{label}".strip())
            case _Role.ForegroundRole:
                return self._colour(*self.slots[section])
        return None

    def _with_label(self, text: str, index: Index) -> str:
        """Add what a code stands for, where the file says so."""
        (position, scaled), table = self.slots[index.column()], self._document.table
        variable = table.columns[position].variable if table and not scaled else None
        number = read_typed_number(text)
        label = variable and variable.value_labels.get(text if number is None else number)
        return f"{text}: {label}" if label else text

    def _is_left_out(self, row: int) -> bool:
        kept = self._document.preview.rows.kept
        return kept is not None and not kept[row]

    def _colour(self, position: int, scaled: bool) -> QColor | None:
        if not _has_result(self._document.preview.columns.get(position)):
            return None
        return QColor(theme.colours().after if scaled else theme.colours().before)

    def _page(self, column: int, rows: slice) -> list[_Cell]:
        (position, scaled), document = self.slots[column], self._document
        assert document.table
        output = document.preview.output(position, scaled=scaled)
        shown = document.preview.columns.get(position)
        if scaled and shown and shown.is_pending:
            return [_Cell("…", "", False)] * (rows.stop - rows.start)
        spread = shown.after.bulk if shown and shown.after else 0
        strays = shown.column.stray[rows] if shown else np.zeros_like(output.column.stray[rows])
        cells, texts, source = [], output.text(rows).to_pylist(), output.column
        look = None if scaled else source.look
        formatted = as_in_the_sheet(texts, source.cells.iloc[rows], look, source.decimal)
        filled = shown.outcome.source.filled if scaled and shown and shown.outcome else None
        fills = np.zeros_like(strays) if filled is None else filled[rows]
        for text, usual, value, stray, is_filled in zip(
            texts, formatted, output.scaled(rows), strays, fills, strict=True
        ):
            is_scaled = not math.isnan(value)
            is_brief = is_scaled and not document.preview.plan[position].is_rank
            brief = aligned(value, spread, output.column.decimal) if is_brief else usual
            cells.append(_Cell(on_one_line(brief), text, stray, is_filled))
        if scaled and (kept := document.preview.rows.kept) is not None:
            return [
                own if is_kept else _Cell("", "", False)
                for own, is_kept in zip(cells, kept[rows], strict=True)
            ]
        return cells

    def _wanted_slots(self) -> list[Slot]:
        preview, slots = self._document.preview, []
        for position in range(preview.plan.width):
            shown = preview.columns.get(position)
            scaled = _has_result(shown) and self.mode is not Mode.ORIGINAL
            if not scaled or self.mode is Mode.BOTH:
                slots.append(Slot(position, False))
            if scaled:
                slots.append(Slot(position, True))
        if self.mode is not Mode.ORIGINAL:
            slots += (Slot(position, True) for position in preview.plan.scores)
        return slots

    def _reset(self) -> None:
        self.beginResetModel()
        self._preview, self.slots = self._document.preview, self._wanted_slots()
        self._cells.forget()
        self.endResetModel()

    def _refresh(self) -> None:
        """Repaint only the columns that changed: a whole table could not follow a slider."""
        old, new = self._preview, self._document.preview
        pairs = {p: (old.columns.get(p), new.columns.get(p)) for p in new.changed_since(old)}
        if (old.rows, old.plan.scores) != (new.rows, new.plan.scores) or any(
            _has_result(was) != _has_result(now) for was, now in pairs.values()
        ):
            self._reset()
            return
        self._preview = new

        def is_changed(position: int, scaled: bool) -> bool:
            was, now = pairs.get(position, (None, None))
            return was is not now and (scaled or was is None or now is None)

        if changed := [column for column, slot in enumerate(self.slots) if is_changed(*slot)]:
            self._cells.forget(range(changed[0], changed[-1] + 1))
            last = self.index(self.rowCount() - 1, changed[-1])
            self.dataChanged.emit(self.index(0, changed[0]), last)
        if (new.plan.names, new.plan.backwards) != (old.plan.names, old.plan.backwards):
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(self.slots) - 1)


def _has_result(shown: ColumnPreview | None) -> bool:
    """Tell whether a column has a result, or is expected to get one."""
    return bool(shown and shown.plan.ticked and not shown.has_failed)


def _part_of(sets: RowSets, row: int) -> Message | None:
    if sets.kept is not None and not sets.kept[row]:
        return _LEFT_OUT
    if sets.training is not None and not sets.training[row]:
        return _TEST
    parts = (_REFERENCE, sets.reference), (_BASELINE, sets.baseline)
    return next((title for title, rows in parts if rows is not None and rows[row]), None)
