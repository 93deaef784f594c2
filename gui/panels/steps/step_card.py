"""One step of the current column."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QSizePolicy

from core.base.messages import Joined, Message, Severity, phrase
from core.plan.step import Step
from core.steps import Family, Method
from core.steps.parameters import LOWER_IS_BETTER
from gui.kit.widgets import STRETCH, ShortenedButton, row, tooltip
from gui.language.translate import tr
from gui.panels.steps.card import Card
from gui.panels.steps.choices import MethodChoices
from gui.panels.steps.settings import SettingsForm
from gui.panels.steps.suggestion import SuggestionMark
from gui.panels.steps.words import (
    columns_in_words,
    learned_formula,
    notices_of,
    rows_in_words,
    ticked_count,
)
from gui.state.document import Document
from gui.state.order_edits import order_remedies
from gui.state.step_edits import StepEdits

_LETTERS_IN_A_LINE = 32
_REVERSED = phrase("Reversed here, as lower is better.")


class StepCard(Card):
    scope_requested = Signal()
    moved = Signal(int)  # to that place

    def __init__(self, document: Document, place: int) -> None:
        super().__init__(lambda: self.scope_requested.emit())
        self._document, self._edits, self._place = document, StepEdits(document), place
        self._choices: MethodChoices | None = None  # these are made when they first show
        self._forms: dict[Method, SettingsForm] = {}
        self.mark.setText(tr("{count:,}", count=place + 1))
        self.link.setAccessibleName(tr("Columns and rows of the step"))
        self._pills = [ShortenedButton(self.scope_requested.emit, "pill") for _ in range(2)]
        self._spread = ShortenedButton(partial(self._edits.use_for_all, place), "link")
        self._pill_line = row(*self._pills, spacing=3)
        for pill in self._pills:
            pill.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.under_title.addLayout(row(self._pill_line, STRETCH, spacing=0))
        self.under_title.addLayout(row(STRETCH, self._spread))
        add = self.menu.addAction
        self._up = add(tr("Move up"), partial(self.moved.emit, place - 1))
        self._down = add(tr("Move down"), partial(self.moved.emit, place + 1))
        self._reset = add(tr("Reset"), partial(self._edits.reset, place))
        self._remove = add(tr("Remove"), partial(self._edits.remove, place))

    def refresh(self, suggestion: SuggestionMark | None, *, is_open: bool) -> None:
        """Only the card of the column's last scaler gets the `suggestion`."""
        document, place, indices = self._document, self._place, self._edits.indices
        plan, index = document.plan, indices[place]
        step, is_free = plan.chain_with_facts(document.current)[place], plan.use is None
        is_ticked = plan[document.current].ticked
        family = Family.SCALE if suggestion else step.method.family
        title = tr(family.label if is_open and is_free else step.method.label)
        self.show_state(title, tr("Move, reset or remove"), is_open=is_open, is_free=is_free)
        self.title.setAccessibleName(tr("Step {place}: {title}", place=place + 1, title=title))
        self._show_columns(index, is_open=is_open and is_free and is_ticked)
        invites = is_open and is_free and not suggestion
        pills = (
            rows_in_words(self._document.table, plan, index, in_full=invites) if is_ticked else []
        )
        for pill, text in zip(self._pills, [*pills, "", ""], strict=False):
            pill.show_text(text)
            pill.setVisible(bool(text))
            pill.setEnabled(is_free)
        ways, is_short = QBoxLayout.Direction, sum(map(len, pills)) <= _LETTERS_IN_A_LINE
        self._pill_line.setDirection(ways.LeftToRight if is_short else ways.TopToBottom)

        notices = notices_of(document, place) if is_ticked else []
        self._show_summary(step, notices)
        if not document.gesture or step.objection or self.notices.isVisible():
            grave = [notice for notice in notices if notice.severity > Severity.NOTE]
            self.notices.show_messages(notices if is_open else grave)
            for remedy in next(filter(None, (order_remedies(document, n) for n in grave)), ()):
                self.notices.offer(*remedy)
        if is_open:
            self._show_body(step, suggestion, is_ticked=is_ticked)
            self._up.setEnabled(place > 0)
            self._down.setEnabled(place < len(indices) - 1)
            own = plan.steps[index].step
            plain = replace(own, values=Step.of(own.method).values)
            self._reset.setEnabled(own != (plain.matching(plan.sd) if plan.sd else plain))
        if not is_ticked:
            for part in (self.link, self.more, self.aside):
                part.hide()

    def take_focus(self) -> None:
        if not (self._choices and self._choices.take_focus()):
            self.title.setFocus()

    def _show_columns(self, index: int, *, is_open: bool) -> None:
        plan = self._document.plan
        reach = self._edits.reach(self._place) if is_open else None
        words = columns_in_words(plan, index, reach)
        self.aside.setText(words)
        self.link.show_text(f"{words} ▾")
        self.link.setAccessibleDescription(words)
        count = ticked_count(plan)
        has = len(plan.columns_of(index)) if reach is None else len(reach)
        is_shared = reach is not None and has < len(plan.columns_of(index))
        self._remove.setText(f"{tr('Remove')} ({words})" if is_shared else tr("Remove"))
        is_scaler = plan.steps[index].step.method.is_scaler
        is_a_column = self._document.current < plan.width  # a score's steps suit no other
        self._spread.show_text(tr("Use for all {count:,} ticked", count=count))
        self._spread.setVisible(is_open and is_scaler and is_a_column and has < count)

    def _show_summary(self, step: Step, notices: list[Message]) -> None:
        remarks = (notice for notice in notices if notice.severity is Severity.NOTE)
        formula = step.formula(self._document.plan.names)  # only that names the other column
        summary = next(remarks, formula if step.operands else step.method.summary)
        is_reversed = step.settings.get(LOWER_IS_BETTER.key)
        self.summary.setText(tr(Joined([summary, _REVERSED], " ") if is_reversed else summary))
        self.summary.setToolTip(tooltip(tr(formula)))

    def _show_body(self, step: Step, suggestion: SuggestionMark | None, *, is_ticked: bool) -> None:
        document, method = self._document, step.method
        if self._choices is None:
            self._choices = MethodChoices(document, self._place)
            self._choices.rebuilt.connect(self.rebuilt)
            self.fill(self._choices)
        self._choices.refresh(method, suggestion, is_chosen=is_ticked)
        if method not in self._forms:
            self._forms[method] = form = SettingsForm(document, self._place, method)
            self.fill(form)
            self.rebuilt.emit()
        for other, form in self._forms.items():
            form.setVisible(other is method and is_ticked)
        self._forms[method].show_step(step, learned_formula(document, self._place))
