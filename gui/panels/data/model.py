"""The table's cells before, after or both. Only the visible ones are computed."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont

from core.base.arrays import Indices, Mask, Rows
from core.base.messages import Message, excerpt, listed, phrase, shortened
from core.preview.across_rows import row_labels
from core.preview.table import Preview
from core.steps import Family
from core.table.value_labels import with_label
from gui.kit import theme
from gui.kit.tables import FOR_NUMBERS, ROOT, Index, PagedCells, on_one_line
from gui.kit.widgets import tooltip
from gui.language.translate import tr
from gui.panels.data.cells import Cell, cells_of
from gui.panels.data.column_map import ColumnMap, ColumnRef, Mode
from gui.state.document import Document

_Role = Qt.ItemDataRole
NAME_LENGTH = 16  # letters of a row's name beside its number
_LONGEST_TOOLTIP = 2000  # letters
_LEFT_OUT, _TEST, _REFERENCE, _BASELINE = (
    phrase("{row} left out"),
    phrase("{row} test"),
    phrase("{row} reference"),
    phrase("{row} baseline"),
)


class DataModel(QAbstractTableModel):
    rows_changed = Signal()  # other cells will be at the top after the next reset

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._cells = PagedCells(self._page)
        self.mode = Mode.BOTH
        self.column_map = ColumnMap(Preview(), self.mode)
        self.row_parts: list[tuple[Message, Mask]] = []  # a row has the title of its first
        self.order: Indices | None = None  # the table's row on each line. None is as in the file.
        self._rows = PagedCells(self._numbers_and_names)
        self._corrected: dict[tuple[int, int], str] = {}
        self._preview = document.preview  # the one on show
        self.names_rows = False  # beside their numbers
        document.table_changed.connect(self.show_rows)
        document.preview_changed.connect(self._refresh)

    def set_mode(self, mode: Mode) -> None:
        self.mode = mode
        self._reset()

    def show_rows(self, order: Indices | None = None) -> None:
        self.order = order
        self.rows_changed.emit()
        self._reset()

    def rows_on(self, lines: slice) -> Rows:
        return lines if self.order is None else self.order[lines]

    def row_on(self, line: int) -> int:
        return line if self.order is None else int(self.order[line])

    @property
    def names(self) -> Sequence[str]:
        return self._preview.plan.names

    def side(self, column: int) -> str:
        """Say which of the columns under one name this is. One that stands alone has no side."""
        (position, scaled, part), preview = self.column_map[column], self._preview
        if position >= preview.plan.width or not preview.result_widths[position]:
            return ""
        if scaled and (names := preview.encoded_names(position)):
            return on_one_line(names[part].removeprefix(f"{self.names[position]}_"))
        return tr(
            (Mode.SCALED if scaled else Mode.ORIGINAL).label(backwards=preview.plan.backwards)
        )

    def title(self, column: int) -> str:
        """Name a column as an export would."""
        position, scaled, part = self.column_map[column]
        plan = self._preview.plan
        if scaled and (names := self._preview.encoded_names(position)):
            return names[part]
        return (
            plan.scaled_name(position)
            if scaled and self.mode is Mode.BOTH and position < plan.width
            else plan[position].name
        )

    def shown(self, line: int, column: int) -> str:
        return self._cells.at(self.createIndex(line, column)).shown

    def rowCount(self, parent: Index = ROOT) -> int:
        table = self._document.table
        if table is None or parent.isValid():
            return 0
        return table.height if self.order is None else len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.column_map)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        (position, scaled, _), row = self.column_map[index.column()], self.row_on(index.row())
        match role:
            case _Role.DisplayRole:
                return self._cells.at(index).shown
            case _Role.ToolTipRole:
                return tooltip(self._explained(index))
            case _Role.AccessibleDescriptionRole:
                return self._explained(index)
            case _Role.TextAlignmentRole if self._holds_numbers(position, scaled):
                return FOR_NUMBERS
            case _Role.BackgroundRole:
                cell, colours = self._cells.at(index), theme.colours()
                if cell.unparsed:
                    return QColor(colours.warning)
                if row in self._document.selected_rows:
                    return QColor(colours.selection)
                is_marked = cell.filled or (row, position) in self._corrected
                return QColor(colours.hover) if is_marked else None
            case _Role.FontRole:
                cell = self._cells.at(index)
                marks = cell.filled or cell.blank, (row, position) in self._corrected
                return _font(*marks, is_left_out=self._is_left_out(row))
            case _Role.ForegroundRole if self._is_left_out(row) or self._cells.at(index).blank:
                return QColor(theme.colours().muted)
            case _Role.ForegroundRole if not self._cells.at(index).unparsed:
                return self._colour(position, scaled)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        table = self._document.table
        if table and orientation == Qt.Orientation.Vertical:
            return self._row_header(section, role) if section < self.rowCount() else None
        if section >= len(self.column_map):
            return None
        position, scaled, _ = self.column_map[section]
        match role:
            case _Role.DisplayRole:
                return on_one_line(self.title(section))
            case _Role.AccessibleTextRole:
                return tr(listed(filter(None, (self.names[position], self.side(section)))))
            case _Role.ToolTipRole:
                label = table.columns[position].label if table and position < table.width else ""
                return tooltip(f"{self.title(section)}\n{label}".strip())
            case _Role.TextAlignmentRole if self._holds_numbers(position, scaled):
                return FOR_NUMBERS
            case _Role.ForegroundRole:
                return self._colour(position, scaled)
            case _Role.FontRole:
                return _font(False, False, is_left_out=bool(self._preview.dropped[position]))
        return None

    def _row_header(self, line: int, role: int) -> object:
        if role == _Role.TextAlignmentRole:
            return None if self.names_rows else FOR_NUMBERS
        if role not in (_Role.DisplayRole, _Role.AccessibleTextRole, _Role.ToolTipRole):
            return None
        number, name = self._rows.at(self.createIndex(line, 0))
        if role == _Role.DisplayRole:
            return (
                f"{number}  {shortened(name, NAME_LENGTH)}".strip() if self.names_rows else number
            )
        title = f"{number}  {name}".strip()
        return tooltip(title) if role == _Role.ToolTipRole else title

    def _numbers_and_names(self, _: int, lines: slice) -> list[tuple[str, str]]:
        """Give each row's number in the file, which messages use too, and its name."""
        scaling = self._document.preview.scaling
        assert scaling
        rows = np.arange(lines.start, min(lines.stop, self.rowCount()))
        rows = rows if self.order is None else self.order[rows]
        titles = []
        for row, name in zip(rows.tolist(), row_labels(scaling, rows), strict=True):
            number = scaling.table.cells.index[row]
            part = next((title for title, marks in self.row_parts if marks[row]), None)
            titles.append((tr(part, row=number) if part else str(number), on_one_line(name)))
        return titles

    def _explained(self, index: Index) -> str:
        cell, place = (
            self._cells.at(index),
            (self.row_on(index.row()), self.column_map[index.column()].position),
        )
        text = self._with_label(cell.exact[:_LONGEST_TOOLTIP], index)
        if place in self._corrected:
            return tr(
                "{text}, corrected. The file has {old}.",
                text=text,
                old=excerpt(self._corrected[place]),
            )
        if cell.unparsed:
            return tr("{text} is not a number.", text=excerpt(text, _LONGEST_TOOLTIP))
        return tr("{result}, from a filled cell", result=text) if cell.filled else text

    def _with_label(self, text: str, index: Index) -> str:
        """Add what a code stands for, where the file says so."""
        (position, scaled, _), table = self.column_map[index.column()], self._document.table
        variable = table.columns[position].variable if table and not scaled else None
        return with_label(variable, text)

    def _is_left_out(self, row: int) -> bool:
        kept = self._document.preview.rows.kept
        return kept is not None and not kept[row]

    def _holds_numbers(self, position: int, scaled: bool) -> bool:
        shown = self._preview.columns.get(position)
        if shown and shown.result and shown.result.words and (scaled or shown.before is None):
            return shown.is_encoded if scaled else shown.facts.can_be_scaled
        return shown is not None

    def _colour(self, position: int, scaled: bool) -> QColor | None:
        if self._preview.dropped[position]:
            return QColor(theme.colours().muted)
        if not self._preview.result_widths[position]:
            return None
        return QColor(theme.colours().after if scaled else theme.colours().before)

    def _page(self, column: int, lines: slice) -> list[Cell]:
        return cells_of(self._document.preview, self.column_map[column], self.rows_on(lines))

    def _reset(self) -> None:
        self.beginResetModel()
        self._preview = self._document.preview
        self.column_map = ColumnMap(self._preview, self.mode)
        self.row_parts = _row_parts(self._preview)
        corrections = self._preview.scaling.table.corrections if self._preview.scaling else ()
        self._corrected = {(c.row_index, c.position): c.old for c in corrections}
        self._cells.forget()
        self._rows.forget()
        self.endResetModel()

    def _refresh(self) -> None:
        """Repaint only the columns that changed: a whole table could not follow a slider."""
        old, new = self._preview, self._document.preview
        if _outline(old) != _outline(new):
            self.show_rows(self.order)
            return
        if not self.column_map.is_like(ColumnMap(new, self.mode)):
            self._reset()
            return
        self._preview = new
        is_recoloured = not (
            np.array_equal(old.result_widths, new.result_widths)
            and np.array_equal(old.dropped, new.dropped)
        )
        changed = new.changed_since(old)
        if is_recoloured:
            self._redraw(range(len(self.column_map)))
        elif changed:
            first, last = min(changed), max(changed)
            keeps_originals = old.plan[first] == new.plan[first]
            ends = ColumnRef(first, keeps_originals), ColumnRef(last, scaled=True)
            self._redraw(self.column_map.between(*ends))
        is_renamed = (new.plan.names, new.plan.backwards) != (old.plan.names, old.plan.backwards)
        if is_recoloured or is_renamed or _encodings(old) != _encodings(new):
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(self.column_map) - 1)

    def _redraw(self, columns: range) -> None:
        if columns:
            self._cells.forget(columns)
            last = self.index(self.rowCount() - 1, columns[-1])
            self.dataChanged.emit(self.index(0, columns[0]), last)


def _font(is_italic: bool, is_corrected: bool, *, is_left_out: bool) -> QFont | None:
    if not (is_italic or is_corrected or is_left_out):
        return None
    font = QFont()
    font.setItalic(is_italic)
    font.setBold(is_corrected)
    font.setStrikeOut(is_left_out)
    return font


def _outline(preview: Preview) -> tuple[object, ...]:
    rules = [(s.method.is_scaler, s.rules) for s in preview.plan.active_steps.values() if s.rules]
    return preview.scaling and preview.scaling.table, preview.rows, preview.plan.scores, rules


def _encodings(preview: Preview) -> list[list[str]]:
    plan = preview.plan
    steps = (index for index, step in plan.active_steps.items() if step.method.makes_columns)
    return [preview.columns[p].encoded_names for i in steps for p in plan.columns_of(i).tolist()]


def _row_parts(preview: Preview) -> list[tuple[Message, Mask]]:
    """Give the title for each part that some rows play, with those rows."""
    sets, plan = preview.rows, preview.plan.with_reversal
    others = (_LEFT_OUT, sets.kept), (_TEST, sets.training)
    parts = [(title, ~rows) for title, rows in others if rows is not None]
    if sets.reference is not None:
        parts.append((_REFERENCE, sets.reference))
    for index, rows in preview.scaling.layout.step_rows.items() if preview.scaling else ():
        step = plan.steps[index].step
        if step.rules and rows.has_reference and rows.selection.rows is not None and not plan.use:
            is_baseline = step.method.family is Family.COMPARE and not step.method.is_scaler
            parts.append((_BASELINE if is_baseline else _REFERENCE, rows.selection.rows))
    return parts
