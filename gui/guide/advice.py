"""Advice: a suggested method for each column, and why."""

from functools import partial

from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from core.base.messages import note, phrase
from core.guidance.advice import Advice, Purpose, advise, following
from core.preview.table import Preview
from core.scaling.jobs import job_of
from core.table.suspects import named_values
from core.table.table import Table
from gui.guide.page import GuidePage
from gui.kit.notices import NoticeBox
from gui.kit.tables import on_one_line
from gui.kit.widgets import STRETCH, button, chooser, label, named, one_line, row, stack, with_look
from gui.language.translate import tr
from gui.state.document import Document

_ROWS_SHOWN = 100


class AdvicePage(GuidePage):
    title = phrase("Advice")

    def __init__(self, document: Document, table: Table) -> None:
        super().__init__(document, table)
        self._advice: dict[int, Advice] = {}
        self._purpose = chooser(
            tr("What is it for?"), ((purpose.label, None) for purpose in Purpose)
        )
        self._purpose.setMinimumWidth(200)
        self._purpose.activated.connect(self.refresh_when_ready)
        self._remark = label(look="muted", wrap=True)
        self._accept = button(tr("Use all suggestions"), self._accept_all, "primary")
        self._answered: tuple[Preview, Purpose] | None = None
        self._rows: list[_Row] = []
        self._list = stack(STRETCH, spacing=7, margin=2)
        self._content = content = with_look(QFrame(), "canvas")
        content.setLayout(self._list)
        scroller = named(QScrollArea(widgetResizable=True), tr("Advice"))
        scroller.setWidget(content)
        question = label(tr("What is it for?"))
        top = row(question, self._purpose, self._remark, self._accept, spacing=10)
        job = job_of(document.plan)
        self._job = job if job and job.reason else None  # it answers the question
        if self._job:
            question.setText(tr("For: {job}", job=self._job.label))
            self._purpose.hide()
        top.setStretch(2, 1)
        self.setLayout(stack(top, scroller, self.notices, spacing=10, margin=12))
        for signal in (document.plan_changed, document.files.changed, self._purpose.activated):
            signal.connect(self._enable)
        self._enable()

    def refresh(self) -> None:
        preview, purpose = asked = self._question()
        self._remark.setText("" if self._job else tr(purpose.remark))
        self._accept.setVisible(purpose is not Purpose.TREES)
        job = partial(advise, preview, purpose)
        self.work(tr("Looking at the columns"), job, partial(self._show, asked))

    def _question(self) -> tuple[Preview, Purpose]:
        return self.document.preview, list(Purpose)[self._purpose.currentIndex()]

    def _enable(self) -> None:
        """Let no advice be taken that is about other settings, or another purpose."""
        document = self.document
        holds = (
            self._answered == self._question() and document.is_current and not document.is_loading
        )
        self._content.setEnabled(holds)
        self._accept.setEnabled(holds and following(document.plan, self._advice) != document.plan)

    def _accept_all(self) -> None:
        self.document.adopt(tr("suggestions"), following(self.document.plan, self._advice))

    def _declare(self, position: int, advice: Advice) -> None:
        plan = self.document.plan
        codes = (*plan[position].missing_codes, *_suspected(advice))
        self.document.declare_missing([position], codes)

    def _show(self, asked: tuple[Preview, Purpose], advice: dict[int, Advice]) -> None:
        self._advice, plan = advice, self.document.plan
        self._answered = asked
        self._enable()
        shown = sorted(sorted(advice, key=lambda p: not advice[p].suspects)[:_ROWS_SHOWN])
        while len(self._rows) < len(shown):
            self._rows.append(_Row())
            self._list.insertWidget(len(self._rows) - 1, self._rows[-1])
        for place, own in enumerate(self._rows):
            own.setVisible(place < len(shown))
        for own, position in zip(self._rows, shown, strict=False):
            own.show_advice(plan[position].name, advice[position])
            if values := _suspected(advice[position]):
                own.warnings.offer(
                    tr("Treat {values} as missing", values=named_values(values)),
                    partial(self._declare, position, advice[position]),
                )
        is_followed = following(plan, advice) == plan
        messages = [note("Your settings follow these suggestions.")] * is_followed
        if len(advice) > len(shown):
            wording = phrase(
                "{shown} of {count:,} columns are listed. The button uses the suggestions for all."
            )
            messages.append(note(wording, shown=len(shown), count=len(advice)))
        self.notices.show_messages(messages)


def _suspected(advice: Advice) -> list[float]:
    return [value for suspect in advice.suspects for value in suspect.values]


class _Row(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._name, self._method, self._reason = (
            one_line("heading"),
            one_line("after"),
            label(wrap=True),
        )
        self.warnings = NoticeBox()
        line = row(self._name, self._method, self._reason, spacing=12)
        for place, share in enumerate((3, 2, 11)):
            line.setStretch(place, share)
        self.setLayout(stack(line, self.warnings, spacing=3))

    def show_advice(self, name: str, advice: Advice) -> None:
        self._name.setText(on_one_line(name))
        steps = filter(None, advice.chain or [advice.step])
        methods = tr(" → ").join(tr(step.method.short_label) for step in steps)
        self._method.setText(methods or tr("Leave it"))
        with_look(self._method, "after" if advice.step else "muted")
        self._reason.setText(tr(advice.reason))
        self.warnings.show_messages([suspect.message for suspect in advice.suspects])
