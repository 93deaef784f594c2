"""The check-up before a recipe is used: which column is which, and what was found."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QStringListModel
from PySide6.QtWidgets import QWidget

from core.base.messages import Message, error, excerpt, note, phrase
from core.pipeline.scaling import Scaling
from core.plan.plan import Plan
from core.plan.recipe_use import RecipeUse
from core.recipe.recipe import ColumnRecipe
from core.reuse.pairing import Pairing
from core.table.table import Table
from gui.dialogs.base import WorkingDialog
from gui.dialogs.checkup_report import LEFT_OUT, CheckupLine, CheckupReport, input_key, report_on
from gui.kit.flow import FlowLayout
from gui.kit.notices import NoticeBox
from gui.kit.tables import on_one_line
from gui.kit.widgets import (
    LEARN_AGAIN_TIP,
    STRETCH,
    button,
    combo_box,
    ignore_wheel,
    label,
    one_line,
    row,
    scroll_area,
    stack,
    tooltip,
    with_look,
    without_mnemonics,
)
from gui.kit.wrapping import Button, CheckBox
from gui.language.translate import tr
from gui.state.runner import Runner

_VERDICT_NOTICES = 3  # more would leave the list of columns no room


class CheckupDialog(WorkingDialog):
    def __init__(
        self,
        parent: QWidget,
        table: Table,
        plan: Plan,
        use: RecipeUse,
        runner: Runner,
        choices: Mapping[int, ColumnRecipe | None] | None = None,
        remarks: Sequence[Message] = (),
    ) -> None:
        action = tr("Turn back") if use.backwards else tr("Use the recipe")
        super().__init__(parent, tr("Check-up for {file}", file=use.path.name), action, runner)
        self._base, self._use, self._remarks = plan, use, remarks
        self._columns = {column.position: column for column in use.recipe.columns}
        self._pairing: Pairing | None = None  # with the choices that the report may yet lack
        self._report: CheckupReport | None = None
        self._rows: dict[int, _Row] = {}
        self._list = stack(STRETCH, spacing=8, margin=2)
        scroller = scroll_area(self._list)

        self._blank = CheckBox(tr("Leave values with no result blank"))
        self._blank.setChecked(plan.leaves_blanks)
        self._blank.toggled.connect(lambda: self._check(self._chosen))
        self._drop_absent = Button(
            tr("Leave out all that are not found"), self._leave_out_open, "link"
        )
        self._verdict = NoticeBox()
        self.learns_again = self.wants_sheet = False
        self._again = button(tr("Learn again"), self._learn_again)
        self._again.setToolTip(tooltip(tr(LEARN_AGAIN_TIP)))
        self.buttons.insertWidget(self.buttons.count() - 1, self._again)
        titles = (
            (tr("This table's column"), tr("holds scaled values of"))
            if use.backwards
            else (tr("The recipe's column"), tr("is this table's"))
        )
        heading = row(*(label(title, "heading", wrap=True) for title in titles))
        heading.setStretch(0, 1)
        heading.setStretch(1, 1)
        extras = FlowLayout(self._blank, self._drop_absent)
        layout = stack(heading, scroller, self._verdict, extras, self.buttons, spacing=8, margin=16)
        layout.setStretchFactor(scroller, 1)
        self.setLayout(layout)
        self._blank.setVisible(plan.leaves_blanks)
        self._drop_absent.hide()
        self._again.setVisible(not use.backwards)
        count = len(plan.scalable if use.backwards else use.recipe.columns) + len(
            use.recipe.needed_inputs
        )
        self.resize(min(720, parent.width()), min(260 + 62 * count, 620))
        self._blank.setEnabled(False)
        self._start(lambda: Pairing.of(table, plan, use).with_choices(choices or {}))

    @property
    def plan(self) -> Plan:
        assert self._report
        return self._report.preview.plan

    @property
    def _chosen(self) -> Pairing:
        assert self._pairing
        return self._pairing

    def _pair(self, key: int, entry: int) -> None:
        if key < 0:
            self._check(self._chosen.with_inputs({input_key(key): entry}))
        elif self._use.backwards:
            partner = None if entry == LEFT_OUT else self._use.recipe.columns[entry - 1]
            self._check(self._chosen.with_choices({key: partner}))
        elif entry == LEFT_OUT:
            self._check(self._chosen.without_columns([key]))
        else:
            self._check(self._chosen.with_partner(self._columns[key], entry - 1))

    def _learn_again(self) -> None:
        self.learns_again = True
        self.accept()

    def _ask_for_sheet(self) -> None:
        self.wants_sheet = True
        self.reject()

    def _leave_out_open(self) -> None:
        self._check(self._chosen.without_columns(self._chosen.questions))

    def _check(self, pairing: Pairing) -> None:
        self._pairing = pairing
        self._start(lambda: pairing)

    def _start(self, pair: Callable[[], Pairing]) -> None:
        self._verdict.show_messages([note("Checking…")])
        self._again.setEnabled(False)
        job = partial(report_on, pair, self._blank.isChecked(), self._report)
        self.work(job, self._show, lambda refusal: self._verdict.show_messages([refusal.message]))

    def _add_rows(self, keys: list[int]) -> None:
        in_table = dict(enumerate(self._base.names[: self._base.width]))
        in_recipe = {key: column.name for key, column in self._columns.items()}
        names, partners = (in_table, in_recipe) if self._use.backwards else (in_recipe, in_table)
        nothing = tr("Leave it as it is") if self._use.backwards else tr("Leave it out")
        choices = QStringListModel([nothing, *map(on_one_line, partners.values())], self)
        for place, key in enumerate(keys):
            if key < 0:
                recipe, position = self._use.recipe, input_key(key)
                name = recipe.names[position]
                if position in recipe.grouping:
                    name = tr("The groups of {column}", column=name)
                columns = QStringListModel(list(map(on_one_line, in_table.values())), self)
                self._rows[key] = _Row(name, columns)
            else:
                self._rows[key] = _Row(names[key], choices)
            self._rows[key].choice.activated.connect(partial(self._pair, key))
            self._list.insertWidget(place, self._rows[key])
            self._rows[key].show()

    def _show(self, report: CheckupReport) -> None:
        self._report, self._pairing = report, report.pairing
        if not self._rows:
            self._add_rows(report.shown)
        for key, widget in self._rows.items():
            line = report.lines.get(key, CheckupLine(LEFT_OUT, []))
            widget.choice.setCurrentIndex(line.choice_index)
            widget.notices.show_messages(line.findings)
            if (position := report.suggestions.get(key)) is not None:
                partners = self._use.recipe.columns if self._use.backwards else self._base.columns
                text = tr("Use {name}", name=excerpt(partners[position].name, 24))
                widget.notices.offer(
                    without_mnemonics(text), partial(self._pair, key, position + 1)
                )
        preview = report.preview
        on_steps = _on_steps(preview.scaling) if preview.scaling else []
        errors = [finding for line in report.lines.values() for finding in line.errors]
        errors += (message for message in on_steps if message.is_error)
        self._blank.setEnabled(True)
        if any(message.option == "blank_impossible" for message in errors):
            self._blank.show()
        self._drop_absent.setVisible(len(report.pairing.questions) > 1)
        unseen = [
            m for key, line in report.lines.items() if key not in self._rows for m in line.findings
        ]
        gravest = sorted(unseen + on_steps, key=lambda message: not message.is_error)[
            :_VERDICT_NOTICES
        ]
        verdict = _verdict(report.preview.plan, len(errors))
        self._verdict.show_messages([verdict, *self._remarks, *gravest])
        pairing = report.pairing
        if pairing.needs_sheet:
            self._verdict.offer(tr("Attach a sheet…"), self._ask_for_sheet)
        is_paired = not (pairing.questions or any(map(pairing.text_error, pairing.pairs)))
        self._again.setEnabled(is_paired and bool(report.preview.plan.results))
        self.confirm.setEnabled(bool(report.preview.plan.results) and not errors)
        has_own_reference = any(message.option == "relearn" for message in on_steps)
        for choice in (self._again, self.confirm):
            is_main = (choice is self._again) == has_own_reference
            with_look(choice, "primary" if is_main else "").setDefault(is_main)


def _on_steps(scaling: Scaling) -> list[Message]:
    """Give the notices that belong to none of the recipe's scaled columns."""
    others = set(scaling.used).difference(scaling.plan.ticked)
    return [
        *scaling.rows.notices,
        *scaling.step_notices,
        *(m for p in sorted(others) for m in scaling.columns[p].notices),
    ]


def _verdict(plan: Plan, errors: int) -> Message:
    if errors:
        return error(
            ("1 column needs your decision.", "{count:,} columns need your decision."), count=errors
        )
    if plan.scores and not plan.ticked:
        return note("The recipe's scores are worked out from this table's columns.")
    if not plan.ticked:
        return note("Pair at least one of the table's columns with one of the recipe's.")
    if plan.backwards:
        wording = phrase(
            (
                "1 column goes back to its original units.",
                "{count:,} columns go back to their original units.",
            )
        )
    else:
        wording = phrase(
            (
                "1 column is scaled with the stored numbers.",
                "{count:,} columns are scaled with the stored numbers.",
            )
        )
    return note(wording, count=len(plan.ticked))


class _Row(QWidget):
    def __init__(self, name: str, choices: QStringListModel) -> None:
        super().__init__()
        title = one_line()
        title.setText(on_one_line(name))
        self.choice, self.notices = combo_box(tr("Partner of {name}", name=name)), NoticeBox()
        self.choice.setPlaceholderText(tr("Choose…"))
        self.choice.setModel(choices)
        ignore_wheel(self.choice)
        top = row(title, self.choice)
        top.setStretch(0, 1)
        top.setStretch(1, 1)
        self.setLayout(stack(top, self.notices, spacing=3))
