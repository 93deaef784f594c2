"""What part each row plays: groups, reference rows, train and test, left out."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QLineEdit,
    QWidget,
)

from core.base.messages import Message, Refusal, error, excerpt, phrase
from core.base.progress import Progress
from core.guidance.target import holds_classes
from core.pipeline.rows import RowSets, StepRows
from core.plan.plan import Plan
from core.plan.rules import RowPlan, day_of, first_from, is_first
from core.table.dates import read_day
from core.table.labels import Details
from core.table.table import Table
from gui.dialogs.base import WorkingDialog
from gui.dialogs.groups_editor import GroupsEditor
from gui.dialogs.order_editor import OrderEditor
from gui.dialogs.rule_editor import RuleEditor
from gui.dialogs.rule_list import RuleList
from gui.dialogs.rule_values import Choices
from gui.dialogs.split_editor import SplitEditor
from gui.kit.notices import NoticeBox
from gui.kit.tables import each_on_one_line
from gui.kit.widgets import (
    STRETCH,
    label,
    named,
    scroll_area,
    stack,
    with_look,
)
from gui.kit.wrapping import CheckBox
from gui.language.translate import tr
from gui.state.runner import Runner

_GROUPS = (
    phrase("Separately for each"),
    phrase("Each group, such as a site, a plate or a series, gets numbers of its own."),
)
_REFERENCE = (
    phrase("Against"),
    phrase("The scaling learns from these reference rows alone, such as controls, and scales all."),
)
_SPLIT = (
    phrase("Train and test"),
    phrase("A model's score is fair only if the scaling has not seen the rows that test it."),
)
_ORDER = (
    phrase("Order in time"),
    phrase("For the first row or share, changes and fills. The export keeps the file's order."),
)
_NO_DAY = error("{text} cannot be read as one day. Write it like 2026-01-31.")
_LEFT_OUT = phrase("Leave out"), phrase("These rows are not learned from, and not exported.")
_LABELS = phrase("Labels"), phrase("Usually Control is control, and 1.5 is 1.50.")
_FIRST_ROW = 1  # its place in its list
_Answer = tuple[dict[int, Choices], list[Message] | Refusal]


class RowsDialog(WorkingDialog):
    def __init__(self, parent: QWidget, table: Table, plan: Plan, runner: Runner) -> None:
        super().__init__(parent, tr("Rows"), tr("OK"), runner)
        self._table, self._plan = table, plan
        self._choices: dict[int, Choices] = {}
        names = each_on_one_line(plan.names[: plan.width])
        self._groups = GroupsEditor(tr(_GROUPS[0]), [phrase("no groups")], names)
        narrow = phrase("And only where…")
        self._reference = RuleList(
            tr(_REFERENCE[0]), [phrase("all rows"), phrase("the first row")], narrow, names
        )
        self._day = named(QLineEdit(day_of(plan.rows.reference) or ""), tr("From the day"))
        self._day.setPlaceholderText(tr("From the start, or from a day like 2026-01-31"))
        self._day.textEdited.connect(self._check)
        self._order = OrderEditor(tr(_ORDER[0]), tr("Day or month first"), plan)
        self._left_out = RuleList(tr(_LEFT_OUT[0]), [phrase("no rows")], phrase("And also…"), names)
        has_classes = plan.target is not None and holds_classes(table, plan, plan.target)
        self._split = SplitEditor(tr(_SPLIT[0]), names, plan.target if has_classes else None)
        self._exact = CheckBox(tr("Capitals and zeros make another label"))
        self._exact.setChecked(plan.has_exact_labels)
        self._exact.clicked.connect(self._relabel)
        self._outcome = NoticeBox()
        self._lay_out()
        self._show_rules(plan.rows)
        for part in (self._groups, self._reference, self._left_out, self._split, self._order):
            part.changed.connect(self._check)
        self._check()

    @property
    def plan(self) -> Plan:
        return self._plan.with_rows(self.rows)

    @property
    def rows(self) -> RowPlan:
        """The rules as they stand. One that is half made is refused."""
        typed = self._day.text().strip() if self._is_first else ""
        if typed and not read_day(typed):
            raise Refusal(_NO_DAY.with_values(text=excerpt(typed)))
        return replace(
            self._order.applied_to(self._plan.rows),
            left_out=self._left_out.rules,
            split=self._split.split,
            groups=self._groups.positions,
            reference=first_from(read_day(typed)) if self._is_first else self._reference.rules,
        )

    @property
    def _is_first(self) -> bool:
        return self._reference.editors[0].choice.currentIndex() == _FIRST_ROW

    def _lay_out(self) -> None:
        grid = QGridLayout()
        grid.setHorizontalSpacing(18)
        grid.setVerticalSpacing(14)
        sections = {
            _GROUPS: stack(self._groups),
            _REFERENCE: stack(self._reference, self._day),
            _SPLIT: stack(self._split),
            _ORDER: stack(self._order),
            _LEFT_OUT: stack(self._left_out),
            _LABELS: stack(self._exact),
        }
        if not (self._plan.time_columns or self._plan.rows.time is not None):
            del sections[_ORDER]
        for line, ((title, meaning), editor) in enumerate(sections.items()):
            words = label(tr(title), "heading", wrap=True), label(tr(meaning), "muted", wrap=True)
            grid.addLayout(stack(*words, STRETCH, spacing=1), line, 0)
            grid.addLayout(stack(editor, STRETCH), line, 1)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(len(sections), 1)
        content = with_look(QFrame(), "canvas")
        content.setLayout(stack(grid, margin=12))
        self.setLayout(
            stack(scroll_area(content), self._outcome, self.buttons, spacing=10, margin=16)
        )
        self.resize(780, 680)

    def _show_rules(self, rows: RowPlan) -> None:
        self._groups.show_groups(rows.groups)
        if is_first(rows.reference):
            self._reference.editors[0].choice.setCurrentIndex(_FIRST_ROW)
        self._reference.show_rules(rows.reference_rules)
        self._left_out.show_rules(rows.left_out)
        self._split.show_split(rows.split)

    def _relabel(self, exact: bool) -> None:
        self._plan = self._plan.with_exact_labels(exact)
        self._choices.clear()
        self._check()

    def _editors(self) -> Iterator[RuleEditor]:
        yield self._split.marked
        for rules in (self._reference, self._left_out):
            yield from rules.editors

    def _check(self) -> None:
        self._day.setVisible(self._is_first and bool(self._plan.time_columns))
        wanted = {editor.position for editor in self._editors() if editor.position is not None}
        try:
            plan: Plan | Refusal = self.plan
        except Refusal as refusal:
            plan = refusal
        details = {p: self._plan[p].label_details for p in wanted - self._choices.keys()}
        self.work(partial(_answer, self._table, plan, details), self._show)

    def _show(self, answer: _Answer) -> None:
        choices, outcome = answer
        self._choices |= choices
        for editor in self._editors():
            editor.offer(self._choices)
        self._outcome.show_messages([outcome.message] if isinstance(outcome, Refusal) else outcome)
        self.confirm.setEnabled(not isinstance(outcome, Refusal))


def _answer(table: Table, plan: Plan | Refusal, wanted: dict[int, Details], _: Progress) -> _Answer:
    choices = {p: Choices.of(table.columns[p], details) for p, details in wanted.items()}
    if isinstance(plan, Refusal):
        return choices, plan
    try:
        sets = RowSets.of(table, plan)
    except Refusal as refusal:
        return choices, refusal
    rules, steps = plan.rows, plan.active_steps.values()
    notices = [sets.counts(), *sets.gaps(), *sets.doubts]
    if is_first(rules.reference) or rules.time is not None or any(s.follows_time for s in steps):
        first = rules.reference if is_first(rules.reference) else ()
        ordered = StepRows.of(table, plan, sets, rules.groups, first, in_time=not first)
        if ordered.obstacle:
            return choices, Refusal(ordered.obstacle)
        notices += (notice for notice in ordered.notices if notice not in notices)
    return choices, notices
