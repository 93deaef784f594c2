"""The plan's columns as rows: a tick, a kind and a name, then the method or why there is none."""

from itertools import zip_longest

from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont

from core.base.messages import Message, note, phrase
from core.plan.plan import Plan
from core.preview.across_rows import divisors
from core.preview.table import Preview
from core.steps import SCALERS
from core.steps.parameters import LOWER_IS_BETTER
from core.table.kinds import Kind
from core.table.roles import Role
from gui.kit import theme
from gui.kit.kinds import kind_icon
from gui.kit.notices import severity_icon
from gui.kit.tables import ROOT, Index, on_one_line
from gui.kit.widgets import tooltip
from gui.language.translate import tr
from gui.panels.columns.lines import Lines, title_of
from gui.state.document import Document

NAME, METHOD = range(2)
_ROWS_ANNOUNCED, _ROWS_COMPARED = 50, 100
_NOT_SCALED, _DROPPED = phrase("not scaled"), phrase("dropped")
_CHOSEN = {
    Kind.LABEL: phrase("label"),
    Kind.TIME: phrase("time"),
    Kind.ID: phrase("ID"),
    Kind.WEIGHT: phrase("weight"),
}
_Role = Qt.ItemDataRole
PREVIEW, HAS_METHODS, DEPTH, IS_FOLDED = range(_Role.UserRole, _Role.UserRole + 4)


class ColumnModel(QAbstractTableModel):
    restyled = Signal()  # too many rows changed to announce each: a view would visit them all
    outgrown = Signal()  # a score has come, gone or got other parts, so it needs a reset

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._drawn = document.plan, document.preview
        self._asked = set[int]()  # the columns that a view has drawn
        self.lines = Lines(document.plan, document.table)
        document.plan_changed.connect(self._refresh)
        document.preview_changed.connect(self._refresh)

    def show(self, lines: Lines) -> None:
        self.beginResetModel()
        self.lines, self._drawn = lines, (self._document.plan, self._document.preview)
        self._asked.clear()
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.lines.positions)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else 2

    def position(self, index: Index) -> int:
        return int(self.lines.positions[index.row()])

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        if index.column() == NAME and _has_tick(self._drawn[0], self.position(index)):
            flags |= Qt.ItemFlag.ItemIsUserCheckable
        return flags

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        (plan, preview), position = self._drawn, self.position(index)
        column, is_name = plan[position], index.column() == NAME
        match role:
            case _Role.DisplayRole if is_name:
                return on_one_line(title_of(plan, self._document.table, position))
            case _Role.DisplayRole:
                self._asked.add(position)
                return _status(plan, preview, position)
            case _Role.FontRole if is_name:
                font = QFont()
                font.setStrikeOut(_is_dropped(plan, preview, position))
                font.setBold(position in self.lines.outline.parts)
                return font
            case _Role.CheckStateRole if is_name and _has_tick(plan, position):
                return Qt.CheckState.Checked if column.ticked else Qt.CheckState.Unchecked
            case _Role.DecorationRole if is_name:
                return kind_icon(plan, position)
            case _Role.DecorationRole if notices := _notices(preview, position):
                return severity_icon(max(notice.severity for notice in notices))
            case _Role.ForegroundRole if not column.ticked or _is_dropped(plan, preview, position):
                return QColor(theme.colours().muted)
            case _Role.ForegroundRole if not is_name:
                return QColor(theme.colours().after)
            case _Role.AccessibleDescriptionRole if is_name and not column.score:
                return tr(plan.kind_of(position).label)
            case _Role.ToolTipRole:
                title = title_of(plan, self._document.table, position)
                about = *_explanation(plan, position), *_notices(preview, position)
                return tooltip("\n".join([title, *map(tr, about)]))
            case _ if role == PREVIEW:
                return preview.columns.get(position)
            case _ if role == HAS_METHODS:
                return plan.use is None and column.can_be_scaled and plan.can_tick(position)
            case _ if role == DEPTH:
                return self.lines.depth(position)
            case _ if role == IS_FOLDED:
                return self.lines.is_folded(position)
        return None

    def setData(self, index: Index, value: object, role: int = _Role.EditRole) -> bool:
        """Tick a column, and with it the others that are selected too."""
        if role != _Role.CheckStateRole:
            return False
        ticked, selected = Qt.CheckState(value) == Qt.CheckState.Checked, self._document.selected
        positions = selected if self.position(index) in selected else [self.position(index)]
        if ticked:
            self._document.tick_many(tr("tick"), positions, lambda column: column.with_tick(True))
        else:
            self._document.edit(tr("untick"), positions, lambda column: column.with_tick(False))
        return True

    def _refresh(self) -> None:
        """Repaint only the rows that look different, so that a slider's move repaints none."""
        old_plan, old_preview = self._drawn
        plan, preview = self._document.plan, self._document.preview
        if plan is not old_plan and not self.lines.has_scores_of(plan):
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
        for line in self.lines.lines_of(few).tolist():
            self.dataChanged.emit(self.index(line, NAME), self.index(line, METHOD))


def usual_statuses() -> list[str]:
    """Give the texts that the second column must have room for."""
    labels = [*(role.label for role in Role), *(method.short_label for method in SCALERS)]
    return [
        tr(label) for label in (*labels, _NOT_SCALED, _DROPPED) if label != Role.MEASUREMENT.label
    ]


def _has_tick(plan: Plan, position: int) -> bool:
    return position < plan.width and plan.can_tick(position)


def _setting(plan: Plan) -> tuple[object, ...]:
    """Give all that a row's look depends on, beside its own facts, steps and results."""
    return plan.use, plan.target, plan.rows.weight, plan.grouping, divisors(plan)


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
    kind = plan.kind_of(position), position == plan.target
    return column.name, column.ticked, plan.can_tick(position), kind, status, severities, histogram


def _notices(preview: Preview, position: int) -> tuple[Message, ...]:
    shown = preview.columns.get(position)
    return shown.notices if shown else ()


def _explanation(plan: Plan, position: int) -> list[Message]:
    column, kind = plan[position], plan.kind_of(position)
    if column.score:
        return [column.score.in_words(plan.names)]
    is_guessed = kind is column.role.kind and column.role is not Role.MEASUREMENT
    detail = column.role.reason if is_guessed else kind.purpose
    return [phrase("{method}: {detail}").about(method=kind.label, detail=detail)]


def _is_dropped(plan: Plan, preview: Preview, position: int) -> bool:
    if plan.kind_of(position) is Kind.DROPPED and not plan.backwards:
        return True
    return plan[position].ticked and bool(preview.dropped[position : position + 1].any())


def _status(plan: Plan, preview: Preview, position: int) -> str:
    column, chain = plan[position], plan.directed.chain(position)
    if _is_dropped(plan, preview, position):
        return tr(_DROPPED)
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
    if not column.ticked and (kind := plan.kind_of(position)) is not column.role.kind:
        return tr(_CHOSEN.get(kind, _NOT_SCALED))
    if not column.ticked:
        return tr(_NOT_SCALED if column.role is Role.MEASUREMENT else column.role.label)
    if any(step.method.makes_columns for step in chain):
        shown = preview.columns.get(position)
        if shown and shown.made_names:
            return tr(("1 column", "{count:,} columns"), count=len(shown.made_names))
    steps = note("{count} steps", count=len(chain)) if chain else _NOT_SCALED
    is_lower_better = column.lower_is_better or any(
        step.settings.get(LOWER_IS_BETTER.key) for step in chain
    )
    if len(chain) == 1:
        steps = chain[0].method.short_label_for(chain[0].settings)
    return tr(steps) + " ↓" * is_lower_better
