"""The plan's columns as rows: a tick and a name, then the method or why there is none."""

from itertools import zip_longest

from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont

from core.base.messages import Message, note, phrase
from core.plan.plan import Plan
from core.preview.across_rows import divisors
from core.preview.table import Preview
from core.steps import METHODS
from core.steps.parameters import LOWER_IS_BETTER
from core.table.roles import Role
from gui.kit import theme
from gui.kit.notices import severity_icon
from gui.kit.tables import ROOT, Index, on_one_line
from gui.kit.widgets import tooltip
from gui.language.translate import tr
from gui.state.document import Document

NAME, METHOD = range(2)
_ROWS_ANNOUNCED, _ROWS_COMPARED = 50, 100
_NOT_SCALED, _DROPPED = phrase("not scaled"), phrase("dropped")
_Role = Qt.ItemDataRole
PREVIEW, HAS_METHODS = _Role.UserRole + 0, _Role.UserRole + 1


class ColumnModel(QAbstractTableModel):
    restyled = Signal()  # too many rows changed to announce each: a view would visit them all
    outgrown = Signal()  # a score has come or gone, so it needs a reset

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._drawn = document.plan, document.preview
        self._asked = set[int]()  # the rows that a view has drawn
        document.plan_changed.connect(self._refresh)
        document.preview_changed.connect(self._refresh)

    def reset(self) -> None:
        self.beginResetModel()
        self._drawn = self._document.plan, self._document.preview
        self._asked.clear()
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._drawn[0].columns)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else 2

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        if index.column() == NAME and _has_tick(self._drawn[0], index.row()):
            flags |= Qt.ItemFlag.ItemIsUserCheckable
        return flags

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        plan, preview = self._drawn
        column, is_name = plan[index.row()], index.column() == NAME
        match role:
            case _Role.DisplayRole if is_name:
                return on_one_line(self._title(index.row()))
            case _Role.DisplayRole:
                self._asked.add(index.row())
                return _status(plan, preview, index.row())
            case _Role.FontRole if is_name and _is_dropped(plan, preview, index.row()):
                font = QFont()
                font.setStrikeOut(True)
                return font
            case _Role.CheckStateRole if is_name and _has_tick(plan, index.row()):
                return Qt.CheckState.Checked if column.ticked else Qt.CheckState.Unchecked
            case _Role.DecorationRole if is_name and not _has_tick(plan, index.row()):
                return QColor(Qt.GlobalColor.transparent)  # keeps the name in line with the others
            case _Role.DecorationRole if not is_name and (notices := self._notices(index)):
                return severity_icon(max(notice.severity for notice in notices))
            case _Role.ForegroundRole if not column.ticked or _is_dropped(
                plan, preview, index.row()
            ):
                return QColor(theme.colours().muted)
            case _Role.ForegroundRole if not is_name:
                return QColor(theme.colours().after)
            case _ if role == PREVIEW:
                return preview.columns.get(index.row())
            case _ if role == HAS_METHODS:
                return plan.use is None and column.can_be_scaled and plan.can_tick(index.row())
            case _Role.ToolTipRole:
                reason = [] if column.role is Role.MEASUREMENT else [column.role.reason]
                if column.score:
                    reason = [column.score.in_words(plan.names)]
                return tooltip(
                    "\n".join(
                        [self._title(index.row()), *map(tr, reason), *map(tr, self._notices(index))]
                    )
                )
        return None

    def setData(self, index: Index, value: object, role: int = _Role.EditRole) -> bool:
        """Tick a column, and with it the others that are selected too."""
        if role != _Role.CheckStateRole:
            return False
        ticked, selected = Qt.CheckState(value) == Qt.CheckState.Checked, self._document.selected
        positions = selected if index.row() in selected else [index.row()]
        if ticked:
            self._document.tick_many(tr("tick"), positions, lambda column: column.with_tick(True))
        else:
            self._document.edit(tr("untick"), positions, lambda column: column.with_tick(False))
        return True

    def _title(self, position: int) -> str:
        name, table = self._drawn[0][position].name, self._document.table
        label = table.columns[position].label if table and position < table.width else ""
        return name if label in ("", name) else f"{name} · {label}"

    def _notices(self, index: Index) -> tuple[Message, ...]:
        return _notices(self._document.preview, index.row())

    def _refresh(self) -> None:
        """Repaint only the rows that look different, so that a slider's move repaints none."""
        old_plan, old_preview = self._drawn
        plan, preview = self._document.plan, self._document.preview
        if len(plan.columns) != len(old_plan.columns):
            self.outgrown.emit()
            return
        self._drawn = plan, preview
        is_all_new, replanned = _setting(plan) != _setting(old_plan), _replanned(plan, old_plan)
        touched = (
            position
            for position in self._asked
            if is_all_new
            or position in replanned
            or plan[position] is not old_plan[position]
            or preview.made.get(position) is not old_preview.made.get(position)
        )
        changed = (
            position
            for position in touched
            if _look(plan, preview, position) != _look(old_plan, old_preview, position)
        )
        if len(self._asked) > _ROWS_COMPARED or len(few := list(changed)) > _ROWS_ANNOUNCED:
            self._asked.clear()
            self.restyled.emit()
            return
        for position in few:
            self.dataChanged.emit(self.index(position, NAME), self.index(position, METHOD))


def usual_statuses() -> list[str]:
    """Give the texts that the second column must have room for."""
    scalers = (method for method in METHODS.values() if method.is_scaler)
    labels = [*(role.label for role in Role), *(method.short_label for method in scalers)]
    return [
        tr(label) for label in (*labels, _NOT_SCALED, _DROPPED) if label != Role.MEASUREMENT.label
    ]


def _has_tick(plan: Plan, position: int) -> bool:
    return position < plan.width and plan.can_tick(position)


def _setting(plan: Plan) -> tuple[object, ...]:
    """Give all that a row's look depends on, beside its own facts, steps and results."""
    return plan.use, plan.target, plan.grouping, divisors(plan)


def _replanned(plan: Plan, old: Plan) -> frozenset[int]:
    """Give the columns whose steps may differ."""
    pairs = zip_longest(plan.steps, old.steps)
    steps = (planned for pair in pairs if pair[0] != pair[1] for planned in pair if planned)
    return frozenset[int]().union(*(planned.columns for planned in steps))


def _look(plan: Plan, preview: Preview, position: int) -> tuple[object, ...]:
    column, severities = plan[position], {notice.severity for notice in _notices(preview, position)}
    status = _status(plan, preview, position)
    shown = preview.columns.get(position)
    histogram = shown and not shown.is_pending and (shown.before, shown.facts.ticked)
    return column.name, column.ticked, plan.can_tick(position), status, severities, histogram


def _notices(preview: Preview, position: int) -> tuple[Message, ...]:
    shown = preview.columns.get(position)
    return shown.notices if shown else ()


def _is_dropped(plan: Plan, preview: Preview, position: int) -> bool:
    return plan[position].ticked and bool(preview.dropped[position : position + 1].any())


def _status(plan: Plan, preview: Preview, position: int) -> str:
    column, chain = plan[position], plan.chain(position)
    if position in plan.grouping:
        return tr("groups")
    if position == plan.target and not column.ticked:
        return tr("target")
    if position in divisors(plan) and not column.ticked:
        return tr("divisor")
    if column.score and not chain:
        return tr(Role.RANK.label if column.is_rank else Role.SCORE.label)
    if plan.backwards and column.can_be_scaled:
        return tr("turned back") if column.ticked else tr("as it is")
    if _is_dropped(plan, preview, position):
        return tr(_DROPPED)
    if not column.ticked:
        return tr(_NOT_SCALED if column.role is Role.MEASUREMENT else column.role.label)
    if any(step.method.makes_columns for step in chain):
        shown = preview.columns.get(position)
        if shown and shown.made_names:
            return tr(("1 column", "{count:,} columns"), count=len(shown.made_names))
    steps = note("{count} steps", count=len(chain)) if chain else _NOT_SCALED
    is_lower_better = any(step.settings.get(LOWER_IS_BETTER.key) for step in chain)
    return tr(chain[0].method.short_label if len(chain) == 1 else steps) + " ↓" * is_lower_better
