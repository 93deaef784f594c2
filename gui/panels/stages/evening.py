"""The stage that evens out each row, across the ticked columns."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QStringListModel, Signal
from PySide6.QtWidgets import QListView

from core.base.messages import Message, error, phrase
from core.steps import Number
from core.pipeline.step_notices import row_step_notices
from core.scaling.stage_words import NORMS, row_step_in_words
from core.plan.score import RowMethod, RowStep
from gui.kit.notices import NoticeBox
from gui.kit.tables import on_one_line
from gui.kit.widgets import button, chooser, ignore_wheel, label, stack
from gui.language.translate import tr
from gui.panels.method.editors import NumberEditor
from gui.panels.stages.fold import Fold
from gui.state.document import Document

_TITLES: dict[RowMethod, Message] = {
    "sum": phrase("Divide by the row's sum"),
    "median": phrase("Divide by the row's median"),
    "column": phrase("Divide by a reference column"),
    "pqn": phrase("Probabilistic quotient (PQN)"),
    "length": phrase("Unit length"),
    "standard": phrase("Row z-scores"),
    "clr": phrase("Centred log-ratio (CLR)"),
    "quantile": phrase("Quantile normalisation"),
}
_TIMES = Number(
    key="times",
    label=phrase("Multiply the rows by"),
    help=phrase("100 gives percentages. MetaboAnalyst uses 1,000."),
    default=1.0,
    slider=(1, 1000),
    notch=1,
)
_ONE_WAY = phrase("It acts across the ticked columns, and cannot be turned back.")
_NO_DIVISOR = error("The table has no column of numbers to divide by. Choose another way.")


class EveningStage(Fold):
    profile_requested = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document, tr("Even out rows"))
        titles = ((title, method) for method, title in _TITLES.items())
        self._method = chooser(
            tr("How rows are evened out"), [(phrase("Leave them"), None), *titles]
        )
        self._times = NumberEditor(_TIMES, tr("Times"))
        self._norm = chooser(tr("Length"), ((words, norm) for norm, words in NORMS.items()))
        self._divisor = chooser(tr("Reference column"))
        self._names = QStringListModel(self)
        self._listed: list[str] = []
        self._divisor.setView(QListView(uniformItemSizes=True))
        self._divisor.setModel(self._names)
        self._profile = button(tr("Choose the rows to match…"), self.profile_requested.emit, "link")
        self._remark = label(look="muted", wrap=True)
        self._controls = self._method, self._divisor, self._norm, self._times, self._profile
        self._notices = NoticeBox()
        self.body.setLayout(stack(*self._controls, self._remark, self._notices, spacing=4))
        for control in (self._method, self._norm, self._divisor):
            ignore_wheel(control)

        self._method.activated.connect(self._choose)
        self._norm.activated.connect(lambda: self._change(norm=self._norm.currentData()))
        self._divisor.activated.connect(
            lambda place: self._change(divisor=document.plan.scalable[place])
        )
        self._times.edited.connect(lambda times, more: self._change(more, times=times))
        self._times.settled.connect(document.settle)

    def refresh(self) -> None:
        plan, step = self.document.plan, self.document.plan.row_step
        method = step.method if step else None
        self._method.setCurrentIndex(self._method.findData(method) if step else 0)
        self._times.setVisible(method in ("sum", "column"))
        self._norm.setVisible(method == "length")
        self._divisor.setVisible(method == "column")
        self._profile.setVisible(method == "pqn")
        self._remark.setVisible(step is not None)
        self._notices.show_messages(list(row_step_notices(plan)))
        for control in self._controls:
            control.setEnabled(plan.use is None)
        self.say(tr(row_step_in_words(step, plan.names)) if step else tr("no"))
        if step is None:
            return
        self._times.show_value(step.times)
        self._norm.setCurrentIndex(self._norm.findData(step.norm))
        self._remark.setText(tr(_ONE_WAY))
        if step.divisor in plan.scalable:
            if (names := [plan[position].name for position in plan.scalable]) != self._listed:
                self._listed = names
                self._names.setStringList(list(map(on_one_line, names)))
            self._divisor.setCurrentIndex(plan.scalable.index(step.divisor))

    def _choose(self) -> None:
        document, method = self.document, self._method.currentData()
        plan = document.plan
        if method == (plan.row_step and plan.row_step.method):
            return
        if method != "column":
            self._use(RowStep(method) if method else None)
        elif plan.scalable:
            divisor = document.current if document.current in plan.scalable else plan.scalable[0]
            self._use(RowStep(method, divisor=divisor))
        else:
            self.refresh()
            document.report(_NO_DIVISOR)

    def _change(self, continuing: bool = False, **settings: Any) -> None:
        step = self.document.plan.row_step
        if step and (changed := replace(step, **settings)).is_sound:
            self._use(changed, continuing)

    def _use(self, step: RowStep | None, continuing: bool = False) -> None:
        plan = self.document.plan.with_row_step(step)
        self.document.adopt(tr("evening out"), plan, continuing=continuing)
