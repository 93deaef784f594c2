"""The plan's columns as rows: a tick and a name, then the method or why there is none."""

from itertools import islice

from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal
from PySide6.QtGui import QColor

from core.base.messages import Message, note, phrase
from core.steps import METHODS
from core.steps.parameters import LOWER_IS_BETTER
from core.preview.table import Preview
from core.plan.facts import NO_STEPS
from core.plan.plan import Plan
from core.scaling.stage_words import score_in_words
from core.table.roles import Role
from gui.kit import theme
from gui.kit.notices import severity_icon
from gui.kit.tables import ROOT, Index, on_one_line
from gui.kit.widgets import tooltip
from gui.language.translate import tr
from gui.state.document import Document

NAME, METHOD = range(2)
_ROWS_ANNOUNCED = 50
_NOT_SCALED = phrase("not scaled")
_Role = Qt.ItemDataRole
PREVIEW, HAS_METHODS = _Role.UserRole + 0, _Role.UserRole + 1


class ColumnModel(QAbstractTableModel):
    restyled = Signal()  # too many rows changed to announce each: a view would visit them all
    outgrown = Signal()  # a score has come or gone, so it needs a reset

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._drawn = document.plan, document.preview
        document.plan_changed.connect(self._refresh)
        document.preview_changed.connect(self._refresh)

    def reset(self) -> None:
        self.beginResetModel()
        self._drawn = self._document.plan, self._document.preview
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
        plan = self._drawn[0]
        column, is_name = plan[index.row()], index.column() == NAME
        match role:
            case _Role.DisplayRole:
                return (
                    on_one_line(self._title(index.row())) if is_name else _status(plan, index.row())
                )
            case _Role.CheckStateRole if is_name and _has_tick(plan, index.row()):
                return Qt.CheckState.Checked if column.ticked else Qt.CheckState.Unchecked
            case _Role.DecorationRole if is_name and not _has_tick(plan, index.row()):
                return QColor(Qt.GlobalColor.transparent)  # keeps the name in line with the others
            case _Role.DecorationRole if not is_name and (notices := self._notices(index)):
                return severity_icon(max(notice.severity for notice in notices))
            case _Role.ForegroundRole if not column.ticked:
                return QColor(theme.colours().muted)
            case _Role.ForegroundRole if not is_name:
                return QColor(theme.colours().after)
            case _ if role == PREVIEW:
                return self._drawn[1].columns.get(index.row())
            case _ if role == HAS_METHODS:
                return plan.use is None and plan.can_tick(index.row())
            case _Role.ToolTipRole:
                reason = [] if column.role is Role.MEASUREMENT else [column.role.reason]
                if column.score:
                    reason = [score_in_words(column.score, plan.names)]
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
        pairs = (
            () if plan is old_plan else enumerate(zip(old_plan.columns, plan.columns, strict=True))
        )
        is_all_new = (
            plan.use is not old_plan.use
            or plan.labelling != old_plan.labelling
            or plan.target != old_plan.target
        )
        touched = {p for p, (was, now) in pairs if was is not now or is_all_new}
        changed = (
            position
            for position in touched.union(preview.changed_since(old_preview))
            if position < len(plan.columns)
            and _look(plan, preview, position) != _look(old_plan, old_preview, position)
        )
        few = list(islice(changed, _ROWS_ANNOUNCED + 1))
        if len(few) > _ROWS_ANNOUNCED:
            self.restyled.emit()
            return
        for position in few:
            self.dataChanged.emit(self.index(position, NAME), self.index(position, METHOD))


def usual_statuses() -> list[str]:
    """Give the texts that the second column must have room for."""
    labels = [*(role.label for role in Role), *(method.short_label for method in METHODS.values())]
    return [tr(label) for label in (*labels, _NOT_SCALED) if label != Role.MEASUREMENT.label]


def _has_tick(plan: Plan, position: int) -> bool:
    return position < plan.width and plan.can_tick(position)


def _look(plan: Plan, preview: Preview, position: int) -> tuple[object, ...]:
    column, severities = plan[position], {notice.severity for notice in _notices(preview, position)}
    status = _status(plan, position)
    shown = preview.columns.get(position)
    histogram = shown and not shown.is_pending and (shown.before, shown.plan.ticked)
    return column.name, column.ticked, plan.can_tick(position), status, severities, histogram


def _notices(preview: Preview, position: int) -> tuple[Message, ...]:
    shown = preview.columns.get(position)
    return shown.notices if shown else ()


def _status(plan: Plan, position: int) -> str:
    column = plan[position]
    if position in plan.active_rows.groups:
        return tr("groups")
    if position == plan.target and not column.ticked:
        return tr("target")
    if position in plan.labelling:
        return tr("divisor")
    if column.score and column.steps == NO_STEPS:
        return tr(Role.RANK.label if column.is_rank else Role.SCORE.label)
    if plan.backwards and column.can_be_scaled:
        return tr("turned back") if column.ticked else tr("as it is")
    if column.ticked:
        count = len(column.steps)
        steps = (
            column.steps[0].method.short_label if count == 1 else note("{count} steps", count=count)
        )
        is_lower_better = any(step.settings.get(LOWER_IS_BETTER.key) for step in column.steps)
        return tr(steps) + (" ↓" if is_lower_better else "")
    return tr(_NOT_SCALED) if column.role is Role.MEASUREMENT else tr(column.role.label)
