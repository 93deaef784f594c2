"""The columns of one step, its groups, and the rows that it learns from."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from core.base.messages import Message, Refusal, note, phrase
from core.base.progress import Progress
from core.pipeline.rows import RowSets, StepRows
from core.plan import edits
from core.plan.plan import Plan
from core.plan.rule_words import LabelledNames, against, columns_of
from core.plan.rules import day_of, first_from, is_first
from core.plan.step import Step
from core.table.labels import Details
from core.table.table import Table
from gui.dialogs.base import WorkingDialog
from gui.dialogs.groups_editor import GroupsEditor
from gui.dialogs.rule_list import RuleList
from gui.dialogs.rule_values import Choices
from gui.kit.column_ticks import ColumnTicks
from gui.kit.notices import NoticeBox
from gui.kit.tables import each_on_one_line
from gui.kit.widgets import STRETCH, combo_box, form, label, scroll_area, stack
from gui.language.translate import tr
from gui.state.document import Document
from gui.state.step_edits import StepEdits

_SELECTED, _ALL, _LISTED = range(3)  # the places in the list for columns
_AS_ROWS, _ALL_ROWS, _FIRST_ROW = range(3)  # likewise for groups and rows
_AS_UNDER_ROWS = phrase("as under Rows: {rules}")
_NO_GROUPS = phrase("no groups")
_LEARNING = phrase(
    "The step works out its numbers from these rows, in each group, and then changes all rows."
)
_Answer = tuple[dict[int, Choices], list[Message]]


class StepScopeDialog(WorkingDialog):
    def __init__(self, parent: QWidget, document: Document, chain_index: int) -> None:
        assert document.table
        steps, plan = StepEdits(document), document.plan
        planned = steps.planned(chain_index)
        super().__init__(parent, tr(planned.step.method.label), tr("OK"), document.files)
        self._table, self._plan, self._index = document.table, plan, steps.indices[chain_index]
        self._planned, self._selected = planned, steps.selected
        self._was_limited = document.is_limited_to_selection
        self._choices: dict[int, Choices] = {}
        step, names = planned.step, each_on_one_line(plan.names[: plan.width])

        selected = note(("this column", "the {count:,} selected"), count=len(self._selected))
        ways = selected, phrase("all ticked"), phrase("the columns that I choose")
        self._columns = combo_box(tr("Columns"), ((way, None) for way in ways))
        own = frozenset(plan.columns_of(self._index).tolist())
        self._columns.setCurrentIndex(
            _SELECTED
            if steps.reach(chain_index) is not None
            else _ALL
            if edits.is_for_all_ticked(plan, self._index)
            else _SELECTED
            if own == self._selected
            else _LISTED
        )
        takes_labels = step.method.admits_labels(step.settings)
        offered = range(plan.width) if takes_labels else plan.numeric
        self._ticks = ColumnTicks(tr("Columns of the step"), plan, sorted({*offered, *own}), own)

        rows = plan.rows
        groups = columns_of(rows.groups, names) if rows.groups else _NO_GROUPS
        leading = [_AS_UNDER_ROWS.with_values(rules=groups), _NO_GROUPS]
        self._groups = GroupsEditor(tr("Separately for each"), leading, names)
        usual = rows.reference_of(replace(step, reference=None))
        everyone = phrase("all rows")
        labelled = LabelledNames.of(names, document.table)
        followed = _AS_UNDER_ROWS.with_values(rules=against(usual, labelled) if usual else everyone)
        leading = [followed, everyone, phrase("the first row")]
        # Only a scaler follows the reference rows of the whole table.
        self._skipped = 0 if step.method.is_scaler else 1
        more = phrase("And only where…")
        self._reference = RuleList(tr("Learn from"), leading[self._skipped :], more, names)
        self._outcome = NoticeBox()
        self._lay_out(step)
        self._show_step(step)
        self._columns.activated.connect(self._check)
        for part in (self._ticks, self._groups, self._reference):
            part.changed.connect(self._check)
        self._check()

    @property
    def is_narrowed(self) -> bool:
        is_scaler = self._planned.step.method.is_scaler
        return self._columns.currentIndex() == _SELECTED if is_scaler else self._was_limited

    @property
    def plan(self) -> Plan:
        """The plan with the step as it stands. One that is half made is refused."""
        plan, index, step, way = self._plan, self._index, self._step, self._columns.currentIndex()
        if way == _SELECTED and step.method.is_scaler:  # the others keep the step as it was
            return edits.replaced(plan, index, step, self._selected)
        columns = {
            _SELECTED: self._selected,
            _ALL: edits.all_ticked(plan) | self._planned.columns,
            _LISTED: self._ticks.ticked,
        }[way]
        if not columns:
            raise Refusal(note("Tick at least one column."))
        steps = list(plan.steps)
        steps[index] = replace(self._planned, step=step)
        plan = edits.with_columns(plan.with_steps(steps), index, columns)
        return plan.with_ticks(columns - step.positions) if way == _LISTED else plan

    @property
    def _step(self) -> Step:
        step, entry = self._planned.step, self._reference.editors[0].choice.currentIndex()
        if not (step.is_learning or step.has_groups):
            return step
        groups = None if self._groups.first.currentIndex() == _AS_ROWS else self._groups.positions
        if entry == 0:
            return replace(step, groups=groups, reference=None)
        if entry + self._skipped == _FIRST_ROW:
            return replace(step, groups=groups, reference=first_from(day_of(step.reference)))
        return replace(step, groups=groups, reference=self._reference.rules)

    def _lay_out(self, step: Step) -> None:
        fields = form(spacing=12)
        fields.addRow(tr("Columns"), stack(self._columns, self._ticks, spacing=4))
        fields.addRow(tr("Separately for each"), self._groups)
        fields.addRow(tr("Learn from"), self._reference)
        fields.addRow(label(tr(_LEARNING), "muted", wrap=True))
        content = scroll_area(stack(fields, STRETCH))  # first, or each row would show as a window
        fields.setRowVisible(1, step.has_groups)
        for line in (2, 3):
            fields.setRowVisible(line, step.is_learning)
        self.setLayout(stack(content, self._outcome, self.buttons, spacing=10, margin=16))
        self.resize(540, 480 if step.is_learning else 340)

    def _show_step(self, step: Step) -> None:
        self._groups.first.setCurrentIndex(_AS_ROWS if step.groups is None else _ALL_ROWS)
        self._groups.show_groups(step.groups or ())
        if step.reference is not None:
            entry = _FIRST_ROW if is_first(step.reference) else _ALL_ROWS
            self._reference.editors[0].choice.setCurrentIndex(entry - self._skipped)
        self._reference.show_rules(step.rules)

    def _check(self) -> None:
        self._ticks.setVisible(self._columns.currentIndex() == _LISTED)
        wanted = {e.position for e in self._reference.editors if e.position is not None}
        details = {p: self._plan[p].label_details for p in wanted - self._choices.keys()}
        try:
            asked: tuple[Plan, Step] | Refusal = self.plan, self._step
        except Refusal as refusal:
            asked = refusal
        self.work(partial(_answer, self._table, asked, details), partial(self._show, asked))

    def _show(self, asked: object, answer: _Answer) -> None:
        choices, messages = answer
        self._choices |= choices
        for editor in self._reference.editors:
            editor.offer(self._choices)
        self._outcome.show_messages(messages)
        is_refused = isinstance(asked, Refusal) or any(message.is_error for message in messages)
        self.confirm.setEnabled(not is_refused)


def _answer(
    table: Table, asked: tuple[Plan, Step] | Refusal, wanted: dict[int, Details], _: Progress
) -> _Answer:
    choices = {p: Choices.of(table.columns[p], details) for p, details in wanted.items()}
    if isinstance(asked, Refusal):
        return choices, [asked.message]
    plan, step = asked
    by, reference = plan.rows.groups_of(step), plan.rows.reference_of(step)
    rows = StepRows.of(
        table, plan, RowSets.of(table, plan), by, reference, in_time=step.follows_time
    )
    if rows.obstacle:
        return choices, [rows.obstacle]
    own = replace(
        rows.sets, groups=rows.groups, reference=rows.selection.rows if step.rules else None
    )
    return choices, [own.counts(), *own.gaps(), *rows.grouping.notices, *rows.notices]
