"""The check-up before a recipe is used: which column is which, and what was found."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QStringListModel
from PySide6.QtWidgets import QCheckBox, QScrollArea, QWidget

from core.base.messages import Message, error, excerpt, note, phrase
from core.base.progress import Progress
from core.preview.table import Preview, preview_of
from core.reuse.find_columns import likeliest
from core.reuse.pairing import Pairing
from core.scaling.plan import Plan, RecipeUse
from core.table.table import Table
from gui.dialogs.base import WorkingDialog
from gui.kit.notices import NoticeBox
from gui.kit.tables import on_one_line
from gui.kit.widgets import (
    STRETCH,
    button,
    chooser,
    ignore_wheel,
    label,
    named,
    one_line,
    row,
    stack,
    without_mnemonics,
)
from gui.language.translate import tr
from gui.state.runner import Runner

_ROWS_SHOWN = 200
_UNDECIDED, _LEFT_OUT = -1, 0  # entries of a row's list. The partners follow.


@dataclass(frozen=True)
class _Line:
    """What a row shows. It stands for a recipe's column or, to turn back, for a table's."""

    entry: int
    findings: list[Message]

    @property
    def errors(self) -> list[Message]:
        return [finding for finding in self.findings if finding.is_error]


@dataclass(frozen=True)
class _Report:
    pairing: Pairing
    preview: Preview
    lines: Mapping[int, _Line]
    shown: list[int]
    suggestions: Mapping[int, int]


def _report(
    pair: Callable[[], Pairing], blank: bool, earlier: _Report | None, progress: Progress
) -> _Report:
    pairing = pair()
    plan = pairing.draft()
    plan = plan.leaving_blank(plan.ticked, blank)
    preview = preview_of(pairing.table, plan, earlier.preview if earlier else None, progress)
    lines = (_backward_lines if pairing.use.backwards else _forward_lines)(pairing, preview)
    troubled_first = sorted(lines, key=lambda key: not lines[key].errors)
    shown = earlier.shown if earlier else sorted(troubled_first[:_ROWS_SHOWN])
    columns = {column.position: column for column in pairing.use.recipe.columns}
    lacking = (columns[key] for key in shown if not plan.backwards and key in pairing.questions)
    suggestions = likeliest(pairing.table, pairing.base, lacking, pairing.pairs)
    return _Report(pairing, preview, lines, shown, suggestions)


def _findings(pairing: Pairing, preview: Preview, position: int) -> list[Message]:
    if trouble := pairing.trouble(position):
        return [trouble]
    return list(shown.notices) if (shown := preview.columns.get(position)) else []


def _forward_lines(pairing: Pairing, preview: Preview) -> dict[int, _Line]:
    lines = {column.position: _Line(_LEFT_OUT, []) for column in pairing.use.recipe.columns}
    lines |= {key: _Line(_UNDECIDED, [question]) for key, question in pairing.questions.items()}
    for position, column in pairing.pairs.items():
        lines[column.position] = _Line(position + 1, _findings(pairing, preview, position))
    return lines


def _backward_lines(pairing: Pairing, preview: Preview) -> dict[int, _Line]:
    places = {column.position: place for place, column in enumerate(pairing.use.recipe.columns)}
    lines = {position: _Line(_LEFT_OUT, []) for position in pairing.base.scalable}
    lines |= {p: _Line(_LEFT_OUT, [pairing.passing_over(p)]) for p in pairing.passed_over}
    for key, question in pairing.questions.items():
        undecided = [p for p in pairing.doubts[key] if p not in pairing.chosen]
        lines |= {position: _Line(_UNDECIDED, []) for position in undecided}
        lines[undecided[-1]] = _Line(_UNDECIDED, [question])
    for position, column in pairing.pairs.items():
        lines[position] = _Line(places[column.position] + 1, _findings(pairing, preview, position))
    return lines


class CheckupDialog(WorkingDialog):
    def __init__(
        self, parent: QWidget, table: Table, plan: Plan, use: RecipeUse, runner: Runner
    ) -> None:
        action = tr("Turn back") if use.backwards else tr("Use the recipe")
        super().__init__(parent, tr("Check-up for {file}", file=use.path.name), action, runner)
        self._base, self._use = plan, use
        self._columns = {column.position: column for column in use.recipe.columns}
        self._pairing: Pairing | None = None  # with the choices that the report may yet lack
        self._report: _Report | None = None
        self._rows: dict[int, _Row] = {}
        self._list = stack(STRETCH, spacing=8, margin=2)
        content = QWidget()
        content.setLayout(self._list)
        scroller = named(QScrollArea(widgetResizable=True), tr("Columns"))
        scroller.setWidget(content)

        self._blank = QCheckBox(tr("Leave values with no result blank"))
        self._blank.setChecked(plan.leaves_blanks)
        self._blank.toggled.connect(lambda: self._check(self._chosen))
        self._drop_absent = button(
            tr("Leave out all that are not found"), self._leave_out_open, "link"
        )
        self._verdict = NoticeBox()
        titles = (
            (tr("This table's column"), tr("holds scaled values of"))
            if use.backwards
            else (tr("The recipe's column"), tr("is this table's"))
        )
        heading = row(*(label(title, "heading") for title in titles))
        extras = row(self._blank, self._drop_absent, STRETCH)
        self.setLayout(
            stack(heading, scroller, self._verdict, extras, self.buttons, spacing=8, margin=16)
        )
        self._blank.setVisible(plan.leaves_blanks)
        self._drop_absent.hide()
        count = len(plan.scalable if use.backwards else use.recipe.columns)
        self.resize(720, min(260 + 62 * count, 620))
        self._blank.setEnabled(False)
        self._start(partial(Pairing.of, table, plan, use))

    @property
    def plan(self) -> Plan:
        assert self._report
        return self._report.preview.plan

    @property
    def _chosen(self) -> Pairing:
        assert self._pairing
        return self._pairing

    def _pair(self, key: int, entry: int) -> None:
        if self._use.backwards:
            partner = None if entry == _LEFT_OUT else self._use.recipe.columns[entry - 1]
            self._check(self._chosen.choosing({key: partner}))
        elif entry == _LEFT_OUT:
            self._check(self._chosen.leaving_out([key]))
        else:
            self._check(self._chosen.moving(self._columns[key], entry - 1))

    def _leave_out_open(self) -> None:
        self._check(self._chosen.leaving_out(self._chosen.questions))

    def _check(self, pairing: Pairing) -> None:
        self._pairing = pairing
        self._start(lambda: pairing)

    def _start(self, pair: Callable[[], Pairing]) -> None:
        self._verdict.show_messages([note("Checking…")])
        job = partial(_report, pair, self._blank.isChecked(), self._report)
        self.work(job, self._show, lambda refusal: self._verdict.show_messages([refusal.message]))

    def _add_rows(self, keys: list[int]) -> None:
        in_table = dict(enumerate(self._base.names))
        in_recipe = {key: column.name for key, column in self._columns.items()}
        names, partners = (in_table, in_recipe) if self._use.backwards else (in_recipe, in_table)
        nothing = tr("Leave it as it is") if self._use.backwards else tr("Leave it out")
        choices = QStringListModel([nothing, *map(on_one_line, partners.values())], self)
        for place, key in enumerate(keys):
            self._rows[key] = _Row(names[key], choices)
            self._rows[key].choice.activated.connect(partial(self._pair, key))
            self._list.insertWidget(place, self._rows[key])
            self._rows[key].show()

    def _show(self, report: _Report) -> None:
        self._report, self._pairing = report, report.pairing
        if not self._rows:
            self._add_rows(report.shown)
        for key, own in self._rows.items():
            line = report.lines.get(key, _Line(_LEFT_OUT, []))
            own.choice.setCurrentIndex(line.entry)
            own.notices.show_messages(line.findings)
            if (position := report.suggestions.get(key)) is not None:
                text = tr("Use {name}", name=excerpt(self._base[position].name, 24))
                own.notices.offer(without_mnemonics(text), partial(self._pair, key, position + 1))
        errors = [finding for line in report.lines.values() for finding in line.errors]
        self._blank.setEnabled(True)
        if any(message.option == "blank_impossible" for message in errors):
            self._blank.show()
        self._drop_absent.setVisible(len(report.pairing.questions) > 1)
        unseen = [
            m for key, own in report.lines.items() if key not in self._rows for m in own.findings
        ]
        gravest = sorted(unseen, key=lambda message: not message.is_error)[:3]
        self._verdict.show_messages([_verdict(report.preview.plan, len(errors)), *gravest])
        self.confirm.setEnabled(bool(report.preview.plan.ticked) and not errors)


def _verdict(plan: Plan, errors: int) -> Message:
    if errors:
        return error(
            ("1 column needs your decision.", "{count:,} columns need your decision."), count=errors
        )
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
        self.choice, self.notices = chooser(tr("Partner of {name}", name=name)), NoticeBox()
        self.choice.setPlaceholderText(tr("Choose…"))
        self.choice.setModel(choices)
        ignore_wheel(self.choice)
        top = row(title, self.choice)
        top.setStretch(0, 1)
        top.setStretch(1, 1)
        self.setLayout(stack(top, self.notices, spacing=3))
