"""The table's cells as Original, Scaled or Both. Only the visible ones are computed."""

import math
from bisect import bisect_left, bisect_right
from enum import Enum
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, Qt
from PySide6.QtGui import QColor, QFont

from core.base.arrays import Indices, Rows
from core.base.messages import Message, excerpt, phrase
from core.numbers.format import aligned
from core.numbers.parse import read_typed_number
from core.preview.across_rows import row_labels
from core.preview.column import ColumnPreview
from core.preview.table import Preview
from core.pipeline.rows import RowSets
from core.table.looks import as_in_the_sheet
from gui.kit import theme
from gui.kit.tables import FOR_NUMBERS, ROOT, Index, PagedCells, on_one_line
from gui.kit.widgets import tooltip
from gui.language.translate import tr
from gui.state.document import Document

_Role = Qt.ItemDataRole
NAME_LENGTH = 16  # letters of a row's name beside its number
_LONGEST_TOOLTIP = 2000  # letters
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
        self.order: Indices | None = None  # the table's row on each line. None is as in the file.
        self._titles = PagedCells(self._row_titles)
        self._corrected: dict[tuple[int, int], str] = {}
        self._preview = document.preview  # the one on show
        document.table_changed.connect(self.show_rows)
        document.preview_changed.connect(self._refresh)

    def set_mode(self, mode: Mode) -> None:
        self.mode = mode
        self._reset()

    def show_rows(self, order: Indices | None = None) -> None:
        self.order = order
        self._reset()

    def rows_on(self, lines: slice) -> Rows:
        return lines if self.order is None else self.order[lines]

    def row_on(self, line: int) -> int:
        return line if self.order is None else int(self.order[line])

    def columns_between(self, first: Slot, last: Slot) -> range:
        """Give the view's columns for these slots and those between. The slots are sorted."""
        return range(bisect_left(self.slots, first), bisect_right(self.slots, last))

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
        if table is None or parent.isValid():
            return 0
        return table.height if self.order is None else len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.slots)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        (position, scaled), row = self.slots[index.column()], self.row_on(index.row())
        match role:
            case _Role.DisplayRole:
                return self._cells.at(index).shown
            case _Role.ToolTipRole:
                return tooltip(self._explained(index))
            case _Role.TextAlignmentRole if position in self._document.preview.columns:
                return FOR_NUMBERS
            case _Role.BackgroundRole:
                cell, colours = self._cells.at(index), theme.colours()
                if cell.stray:
                    return QColor(colours.warning)
                if row in self._document.picked:
                    return QColor(colours.selection)
                is_marked = cell.filled or (row, position) in self._corrected
                return QColor(colours.hover) if is_marked else None
            case _Role.FontRole:
                marks = self._cells.at(index).filled, (row, position) in self._corrected
                return _font(*marks, is_left_out=self._is_left_out(row))
            case _Role.ForegroundRole if self._is_left_out(row):
                return QColor(theme.colours().muted)
            case _Role.ForegroundRole:
                return self._colour(position, scaled)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        table = self._document.table
        if table and orientation == Qt.Orientation.Vertical:
            is_shown = role == _Role.DisplayRole and section < self.rowCount()
            return self._titles.at(self.createIndex(section, 0)) if is_shown else None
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

    def _row_titles(self, _: int, lines: slice) -> list[str]:
        """Title each row with its number in the file, which messages use too, and its name."""
        scaling, rows = (
            self._document.preview.scaling,
            np.arange(lines.start, min(lines.stop, self.rowCount())),
        )
        assert scaling
        rows = rows if self.order is None else self.order[rows]
        titles = []
        for row, name in zip(rows.tolist(), row_labels(scaling, rows), strict=True):
            number, part = scaling.table.cells.index[row], _part_of(scaling.rows, row)
            name = on_one_line(name)
            name = name if len(name) <= NAME_LENGTH else name[: NAME_LENGTH - 1] + "…"
            titles.append(f"{tr(part, row=number) if part else number}  {name}".strip())
        return titles

    def _explained(self, index: Index) -> str:
        cell, place = (
            self._cells.at(index),
            (self.row_on(index.row()), self.slots[index.column()].position),
        )
        text = self._with_label(cell.exact[:_LONGEST_TOOLTIP], index)
        if place in self._corrected:
            return tr(
                "{text}, corrected. The file has {old}.",
                text=text,
                old=excerpt(self._corrected[place]),
            )
        return tr("{result}, from a filled cell", result=text) if cell.filled else text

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

    def _page(self, column: int, lines: slice) -> list[_Cell]:
        (position, scaled), document, rows = self.slots[column], self._document, self.rows_on(lines)
        assert document.table
        output = document.preview.output(position, scaled=scaled)
        shown = document.preview.columns.get(position)
        if scaled and shown and shown.is_pending:
            return [_Cell("…", "", False)] * (lines.stop - lines.start)
        spread = shown.after.bulk if shown and shown.after else 0
        strays = shown.column.stray[rows] if shown else np.zeros_like(output.column.stray[rows])
        cells, texts, source = [], output.text(rows).to_pylist(), output.column
        look = None if scaled else source.look
        formatted = (
            as_in_the_sheet(texts, source.cells.iloc[rows], look, source.decimal) if look else texts
        )
        filled = shown.outcome.source.filled if scaled and shown and shown.outcome else None
        fills = np.zeros_like(strays) if filled is None else filled[rows]
        for text, usual, value, stray, is_filled in zip(
            texts, formatted, output.scaled(rows), strays, fills, strict=True
        ):
            is_scaled = not math.isnan(value)
            is_brief = is_scaled and not document.preview.plan[position].is_rank
            brief = aligned(value, spread, output.column.decimal) if is_brief else usual
            cells.append(_Cell(on_one_line(brief), text, bool(stray), bool(is_filled)))
        if scaled and (kept := document.preview.rows.kept) is not None:
            return [
                cell if is_kept else _Cell("", "", False)
                for cell, is_kept in zip(cells, kept[rows], strict=True)
            ]
        return cells

    def _wanted_slots(self) -> list[Slot]:
        preview, slots = self._preview, list[Slot]()
        shows_results, shows_both = self.mode is not Mode.ORIGINAL, self.mode is Mode.BOTH
        for position in range(preview.plan.width):
            scaled = shows_results and _has_result(preview.columns.get(position))
            if shows_both or not scaled:
                slots.append(Slot(position, False))
            if scaled:
                slots.append(Slot(position, True))
        if shows_results:
            slots += (Slot(position, True) for position in preview.plan.scores)
        return slots

    def _reset(self) -> None:
        self.beginResetModel()
        self._preview = self._document.preview
        self.slots = self._wanted_slots()
        corrections = self._preview.scaling.table.corrections if self._preview.scaling else ()
        self._corrected = {(c.place, c.position): c.old for c in corrections}
        self._cells.forget()
        self._titles.forget()
        self.endResetModel()

    def _refresh(self) -> None:
        """Repaint only the columns that changed: a whole table could not follow a slider."""
        old, new = self._preview, self._document.preview
        pairs = {p: (old.columns.get(p), new.columns.get(p)) for p in new.changed_since(old)}
        if _outline(old) != _outline(new) or any(
            _has_result(was) != _has_result(now) for was, now in pairs.values()
        ):
            self._reset()
            return
        self._preview = new
        if pairs:
            keeps_originals = all(was and now for was, now in pairs.values())
            first = Slot(min(pairs), scaled=keeps_originals)
            self._redraw(self.columns_between(first, Slot(max(pairs), scaled=True)))
        if (new.plan.names, new.plan.backwards) != (old.plan.names, old.plan.backwards):
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(self.slots) - 1)

    def _redraw(self, columns: range) -> None:
        if columns:
            self._cells.forget(columns)
            last = self.index(self.rowCount() - 1, columns[-1])
            self.dataChanged.emit(self.index(0, columns[0]), last)


def _font(is_filled: bool, is_corrected: bool, *, is_left_out: bool) -> QFont | None:
    if not (is_filled or is_corrected or is_left_out):
        return None
    font = QFont()
    font.setItalic(is_filled)
    font.setBold(is_corrected)
    font.setStrikeOut(is_left_out)
    return font


def _outline(preview: Preview) -> tuple[object, ...]:
    return preview.scaling and preview.scaling.table, preview.rows, preview.plan.scores


def _has_result(shown: ColumnPreview | None) -> bool:
    """Tell whether a column has a result, or is expected to get one."""
    return bool(shown and shown.plan.ticked and (not shown.outcome or shown.outcome.recipe))


def _part_of(sets: RowSets, row: int) -> Message | None:
    if sets.kept is not None and not sets.kept[row]:
        return _LEFT_OUT
    if sets.training is not None and not sets.training[row]:
        return _TEST
    parts = (_REFERENCE, sets.reference), (_BASELINE, sets.baseline)
    return next((title for title, rows in parts if rows is not None and rows[row]), None)
