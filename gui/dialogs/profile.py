"""The rows whose profile PQN matches every row to."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from core.base.messages import Refusal, phrase
from core.plan.plan import Plan
from core.plan.rules import Values
from core.table.table import Table
from gui.dialogs.base import WorkingDialog
from gui.dialogs.rule_editor import Choices, RuleEditor
from gui.kit.notices import NoticeBox
from gui.kit.tables import on_one_line
from gui.kit.widgets import STRETCH, label, stack
from gui.language.translate import tr
from gui.state.runner import Runner

_MEANING = phrase(
    "Each row is matched to a profile: every column's median over all rows, or its mean over the "
    "rows that you choose, such as controls or pooled samples."
)


class ProfileDialog(WorkingDialog):
    def __init__(self, parent: QWidget, table: Table, plan: Plan, runner: Runner) -> None:
        super().__init__(parent, tr("Rows to match"), tr("OK"), runner)
        self._table, self._plan = table, plan
        self._choices: dict[int, Choices] = {}
        names = [on_one_line(name) for name in plan.names[: plan.width]]
        self._editor = RuleEditor(tr("Rows to match"), [phrase("all rows")], names, ranges=False)
        if plan.row_step and plan.row_step.profile_rows:
            self._editor.show_rule(plan.row_step.profile_rows)
        self._trouble = NoticeBox()
        parts = label(tr(_MEANING), wrap=True), self._editor, STRETCH, self._trouble, self.buttons
        self.setLayout(stack(*parts, spacing=10, margin=16))
        self.resize(440, 380)
        self._editor.changed.connect(self._check)
        self._check()

    @property
    def plan(self) -> Plan:
        step, rule = self._plan.row_step, self._editor.rule
        assert step
        assert rule is None or isinstance(rule, Values)
        return self._plan.with_row_step(replace(step, profile_rows=rule))

    def _check(self) -> None:
        wanted = {self._editor.position} - {None, *self._choices}
        columns = {p: self._table.columns[p] for p in wanted if p is not None}
        self.work(lambda _: {p: Choices.of(column) for p, column in columns.items()}, self._show)

    def _show(self, choices: dict[int, Choices]) -> None:
        self._choices |= choices
        self._editor.offer(self._choices)
        try:
            self.confirm.setEnabled(bool(self.plan))
            self._trouble.hide()
        except Refusal as refusal:
            self._trouble.show_messages([refusal.message])
