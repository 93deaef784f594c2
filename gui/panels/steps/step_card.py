"""One step of the current column."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent

from core.base.messages import Joined, Message, Severity, listed, phrase
from core.plan.step import Step
from core.steps import Family, Method
from core.steps.parameters import LOWER_IS_BETTER
from gui.kit import theme
from gui.kit.paragraph import Paragraph
from gui.kit.widgets import STRETCH, button, container, row, stack, tooltip, with_look
from gui.kit.wrapping import Button
from gui.language.translate import tr
from gui.panels.steps.card import Card
from gui.panels.steps.choices import MethodChoices
from gui.panels.steps.settings import SettingsForm
from gui.panels.steps.suggestion import SuggestionMark
from gui.panels.steps.words import (
    columns_in_words,
    notices_of,
    rows_in_words,
    summary_and_formula,
    ticked_count,
)
from gui.state.document import Document
from gui.state.order_edits import order_remedies
from gui.state.step_edits import StepEdits

_PILL_EDGE = 8  # pixels
_REVERSED = phrase("Reversed here, as lower is better.")


class _Pill(Paragraph):
    """Words that take a click. The card's link does the same from the keyboard."""

    clicked = Signal()

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True, indent=0)
        self.setContentsMargins(_PILL_EDGE, 2, _PILL_EDGE, 2)
        with_look(self, "pill")

    def show_text(self, text: str) -> None:
        self.setText(text)
        self.setMaximumWidth(self.fontMetrics().horizontalAdvance(text + " ") + 2 * _PILL_EDGE)
        self.setVisible(bool(text))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        is_on_it = self.rect().contains(event.position().toPoint())  # or the card was dragged by it
        if event.button() == Qt.MouseButton.LeftButton and is_on_it:
            self.clicked.emit()


class StepCard(Card):
    scope_requested = Signal()
    moved = Signal(int)  # to that place

    def __init__(self, document: Document, chain_index: int) -> None:
        super().__init__(lambda: self.scope_requested.emit())
        self._document, self._edits, self._chain_index = document, StepEdits(document), chain_index
        self._forms: dict[Method, SettingsForm] = {}  # each is made when it first shows
        self._is_whole, self._show_again = False, partial(self.refresh, None, is_open=False)
        self._choices = MethodChoices(document, chain_index)
        self._choices.rebuilt.connect(self.rebuilt)
        self._toggle = button("", self._toggle_more, "link")
        self._form_list = stack(spacing=0)
        self.fill(
            container(stack(self._choices, self._form_list, row(self._toggle, STRETCH), spacing=7))
        )
        self.mark.setText(tr("{count:,}", count=chain_index + 1))
        self.link.setAccessibleName(tr("Columns and rows of the step"))
        self._rows = _Pill()
        self._rows.clicked.connect(self._change_rows)
        self._spread = Button("", partial(self._edits.use_for_all, chain_index), "link")
        self.under_title.addWidget(self._rows)
        self.under_title.addLayout(row(STRETCH, self._spread))
        add = self.menu.addAction
        self._up = add(tr("Move up"), partial(self.moved.emit, chain_index - 1))
        self._down = add(tr("Move down"), partial(self.moved.emit, chain_index + 1))
        self._reset = add(tr("Reset"), partial(self._edits.reset, chain_index))
        self._remove = add(tr("Remove"), partial(self._edits.remove, chain_index))
        self.menu.addSeparator()
        add(tr("Read about this step"), self._read_about)

    def refresh(self, suggestion: SuggestionMark | None, *, is_open: bool) -> None:
        """Only the card of the column's last scaler gets the `suggestion`."""
        document, chain_index, indices = self._document, self._chain_index, self._edits.indices
        plan, index = document.plan, indices[chain_index]
        self._show_again = partial(self.refresh, suggestion, is_open=is_open)
        step, is_free = plan.chain_with_facts(document.current)[chain_index], plan.use is None
        is_ticked = plan[document.current].ticked
        family = Family.SCALE if suggestion else step.method.family
        title = tr(family.label if is_open and is_free else step.method.label)
        self.show_state(title, tr("Move, reset or remove"), is_open=is_open, is_free=is_free)
        self.title.setAccessibleName(
            tr("Step {place}: {title}", place=chain_index + 1, title=title)
        )
        self._show_columns(index, is_open=is_open and is_free and is_ticked)
        invites = is_open and is_free and family is Family.COMPARE  # which turns on its rows
        rows = rows_in_words(document.table, plan, index, in_full=invites) if is_ticked else []
        self._rows.show_text(tr(listed(rows)) if rows else "")

        notices = notices_of(document, chain_index) if is_ticked else []
        self._show_summary(step, notices)
        if not document.gesture or step.objection or self.notices.isVisible():
            grave = [notice for notice in notices if notice.severity > Severity.NOTE]
            self.notices.show_messages(notices if is_open else grave)
            for remedy in next(filter(None, (order_remedies(document, n) for n in grave)), ()):
                self.notices.offer(*remedy)
        if is_open:
            self._show_body(step, suggestion, is_ticked=is_ticked)
            self._up.setEnabled(chain_index > 0)
            self._down.setEnabled(chain_index < len(indices) - 1)
            own = plan.steps[index].step
            plain = replace(own, values=Step.of(own.method).values)
            self._reset.setEnabled(own != (plain.with_sd(plan.sd) if plan.sd else plain))
        if not is_ticked:
            for part in (self.link, self.more, self.aside):
                part.hide()
        self.fit_heading()

    def take_focus(self) -> None:
        if not self._choices.take_focus():
            self.title.setFocus()

    def _show_columns(self, index: int, *, is_open: bool) -> None:
        plan = self._document.plan
        reach = self._edits.reach(self._chain_index) if is_open else None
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
        self._spread.setText(tr("Use for all {count:,} ticked", count=count))
        self._spread.setVisible(is_open and is_scaler and is_a_column and has < count)

    def _show_summary(self, step: Step, notices: list[Message]) -> None:
        remarks = (notice for notice in notices if notice.severity is Severity.NOTE)
        summary, formula = summary_and_formula(self._document.plan, step)
        summary = next(remarks, formula if step.operands else summary)  # which names the column
        is_reversed = step.settings.get(LOWER_IS_BETTER.key)
        self.summary.setText(tr(Joined([summary, _REVERSED], " ") if is_reversed else summary))
        self.summary.setToolTip(tooltip(tr(formula)))

    def _show_body(self, step: Step, suggestion: SuggestionMark | None, *, is_ticked: bool) -> None:
        document, method = self._document, step.method
        self._choices.refresh(method, suggestion, is_chosen=is_ticked)
        if method not in self._forms:
            self._forms[method] = SettingsForm(document, self._chain_index, method)
            self._form_list.addWidget(self._forms[method])
            self.rebuilt.emit()
        for other, form in self._forms.items():
            form.setVisible(other is method and is_ticked)
        form, is_free, is_whole = self._forms[method], document.plan.use is None, self._is_whole
        form.show_step(step, is_whole=is_whole)
        has_methods = self._choices.has_more
        self._choices.more.setVisible(is_free and has_methods and (is_whole or not is_ticked))
        self._toggle.setVisible(is_free and is_ticked)
        closed = "left" if self.isRightToLeft() else "right"
        arrow = theme.icon("up" if is_whole else closed)
        if arrow.cacheKey() != self._toggle.icon().cacheKey():  # or Qt lays out the whole panel
            self._toggle.setIcon(arrow)
        if form.has_more or has_methods:
            self._toggle.setText(tr("Fewer settings") if is_whole else tr("More settings"))
        else:
            self._toggle.setText(tr("When to use it"))

    def _toggle_more(self) -> None:
        self._is_whole = not self._is_whole
        self._show_again()

    def _read_about(self) -> None:
        document = self._document
        self.manual_requested.emit(document.plan.chain(document.current)[self._chain_index].method)

    def _change_rows(self) -> None:
        if self._document.plan.use is None:
            self.scope_requested.emit()
