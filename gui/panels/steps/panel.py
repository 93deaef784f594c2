"""The Steps panel: the current column's steps in their order, and then the scores."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from core.base.messages import phrase
from core.plan.jobs import job_of
from core.plan.score_edits import score_in_focus
from gui.kit.fitted_area import FittedArea
from gui.kit.widgets import (
    STRETCH,
    container,
    label,
    named,
    row,
    stack,
    tab_as_laid_out,
    with_look,
)
from gui.kit.wrapping import Button
from gui.language.translate import tr
from gui.panels.steps.card import Card, OnRail
from gui.panels.steps.readiness import ReadinessCard
from gui.panels.steps.rows import RowsHeading
from gui.panels.steps.scores import ScoreCard
from gui.panels.steps.step_card import StepCard
from gui.panels.steps.suggestion import SuggestionMark
from gui.panels.steps.words import failed_step, why_no_steps
from gui.state.document import Document
from gui.state.step_edits import StepEdits

_LINES_FOR_BOTH = 17  # of text, for the steps and the card for a model
_CARDS_AHEAD, _MOST_SCORE_CARDS = 4, 30
_MORE_SCORES = phrase("There are more scores. Choose one in the list of columns to see its card.")
_LEAST_WIDTH = 250  # pixels


class StepsPanel(QWidget):
    adding_requested = Signal()
    scope_requested = Signal(int)  # the step's place
    score_requested = Signal()
    manual_requested = Signal(object)
    score_change_requested = Signal(int)  # its position

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._edits = document, StepEdits(document)
        self._steps: list[StepCard] = []  # by their places. Those that are not needed are hidden.
        self._scores: list[ScoreCard] = []
        self._open: Card | None = None  # None leaves it to the column
        self._job: str | None = None
        self._column: tuple[object, ...] = ()
        self.rows = RowsHeading(document)
        self._subject = label(wrap=True)
        self._subject.setContentsMargins(0, 0, 0, 6)
        self._suggestion = SuggestionMark(document, self)
        self._add = Button(tr("Add a step"), self.adding_requested.emit, "add")
        self._add_score = Button(tr("Add a score"), self.score_requested.emit, "add")
        self._adding = OnRail(container(row(self._add, self._add_score)), "+")
        for control in (self._add, self._add_score):
            # Its dialog takes the event that would tell it that the pointer has left.
            control.released.connect(
                partial(control.setAttribute, Qt.WidgetAttribute.WA_UnderMouse, False)
            )
        self._step_list, self._score_list = stack(spacing=0), stack(spacing=0)
        self._more_scores = label(tr(_MORE_SCORES), "muted", wrap=True)
        self._more_scores.hide()
        self._after_cards = stack()
        cards = container(
            stack(
                self.rows.details,
                self._subject,
                self._step_list,
                self._score_list,
                self._more_scores,
                self._after_cards,
                STRETCH,
                spacing=0,
            )
        )
        self._scroller = named(FittedArea(cards), tr("Steps"))
        self._landing = with_look(QFrame(self._scroller.widget()), "landing")
        self._landing.hide()
        self._readiness = ReadinessCard(document)
        # Add is always in view.
        self._below = stack(self._scroller, self._adding, STRETCH, self._readiness, spacing=0)
        self.setLayout(stack(self.rows, self._below, spacing=4))
        self.setMinimumWidth(_LEAST_WIDTH)
        self._tab_order = QTimer(self, singleShot=True, interval=0)
        self._tab_order.timeout.connect(partial(tab_as_laid_out, self))

        for signal in (document.table_changed, document.selection_changed):
            signal.connect(self._follow_column)
        for signal in (document.plan_changed, document.preview_changed, document.findings.changed):
            signal.connect(self._refresh)
        document.step_followed.connect(self.open_step)

    def warm_up(self) -> Iterator[None]:
        """Make the cards that a job will need, and pause after each."""
        for count in range(1, _CARDS_AHEAD + 1):
            self._make_cards(count, 0)
            self._steps[count - 1].hide()
            yield

    def take_focus(self) -> None:
        if isinstance(self._open, StepCard):
            self._open.take_focus()
        elif self._open:
            self._open.title.setFocus()
        else:
            self._add.setFocus()

    def open_step(self, chain_index: int) -> None:
        self._refresh()
        self._show(self._steps[chain_index])

    def select_open_score(self) -> None:
        """A step is meant for the score whose card is open."""
        if isinstance(self._open, ScoreCard):
            self._document.select(self._page_of_scores()[self._scores.index(self._open)])

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a low panel, the card for a model scrolls with the steps, or it would squeeze them."""
        super().resizeEvent(event)
        is_low = self.height() < _LINES_FOR_BOTH * self.fontMetrics().height()
        home, other = self._below, self._after_cards
        if is_low:
            home, other = other, home
        if home.indexOf(self._readiness) < 0:
            other.removeWidget(self._readiness)
            home.addWidget(self._readiness)
            self._tab_order.start()

    def _show(self, card: Card) -> None:
        if card is not self._open:
            self._open = card
            self._refresh()
            # Later, when it has its new height.
            QTimer.singleShot(30, self, lambda: self._scroller.ensureWidgetVisible(card, 0, 0))

    def _follow_column(self) -> None:
        document = self._document
        column = document.table and document.table.source, document.current, document.selected
        if column != self._column:
            self._column, self._open = column, None
        self._refresh()

    def _refresh(self) -> None:
        document, plan = self._document, self._document.plan
        self._readiness.refresh()
        if document.table is None:
            self._suggestion.follow(None)
            return
        if plan.job != self._job:
            self._job, self._open = plan.job, None
        current, is_free, chain = document.current, plan.use is None, plan.chain(document.current)
        scaler = max((p for p, step in enumerate(chain) if step.method.is_scaler), default=None)
        places = list(range(len(chain)))
        if not plan[current].ticked:  # only the card that would tick it
            places = [scaler] if scaler is not None and is_free and plan.can_tick(current) else []
        scores = self._page_of_scores()
        self._make_cards(len(chain), len(scores))
        steps, score_cards = [self._steps[p] for p in places], self._scores[: len(scores)]
        if self._open not in (*steps, *score_cards):
            self._open = self._first_to_open(steps, scaler, scores)

        subject = why_no_steps(plan, current)
        self._subject.setText(subject)
        self._subject.setVisible(bool(subject))
        # Advice is for one column, so among several it waits until one is picked.
        is_meant = document.is_limited_to_selection or plan.ticked == (current,)
        has_advice = is_free and is_meant and len(document.selected) == 1
        has_advice = has_advice and current < plan.width and bool(plan.is_numeric[current])
        self._suggestion.follow(current if has_advice else None)
        if not self._suggestion.method or scaler is None or self._open is not self._steps[scaler]:
            self._suggestion.hide()
        for place in places:
            mark = self._suggestion if place == scaler else None
            self._steps[place].refresh(mark, is_open=self._steps[place] is self._open)
        # A table just opened stays calm, and the picker has the advice.
        if not document.is_limited_to_selection:
            self._suggestion.hide()
        for card, position in zip(score_cards, scores, strict=False):
            card.refresh(position, is_open=card is self._open)
            card.fit_heading()

        job = job_of(plan)
        self._add.setVisible(not plan[current].is_rank)
        self._add_score.setVisible(bool(scores or (job and job.has_scores)))
        self._line_up([*steps, *score_cards, *([self._adding] if is_free else [])])

    def _page_of_scores(self) -> list[int]:
        """Give the scores that get cards: of very many, those around the one in focus."""
        plan = self._document.plan
        scores = [position for position in plan.scores if not plan[position].is_rank]
        self._more_scores.setVisible(len(scores) > _MOST_SCORE_CARDS)
        focus = score_in_focus(plan, self._document.current)
        place = scores.index(focus) if focus in scores else 0
        return scores[place - place % _MOST_SCORE_CARDS :][:_MOST_SCORE_CARDS]

    def _line_up(self, shown: list[OnRail]) -> None:
        for part in (*self._steps, *self._scores, self._adding):
            part.setVisible(part in shown)
        for part in shown:
            part.join(above=part is not shown[0], below=part is not shown[-1])

    def _first_to_open(
        self, steps: list[StepCard], scaler: int | None, scores: list[int]
    ) -> Card | None:
        plan, current = self._document.plan, self._document.current
        score = score_in_focus(plan, current)
        if score in scores and current in plan.scores:
            return self._scores[scores.index(score)]
        if not steps:
            return None
        if plan[current].ticked and (failed := failed_step(self._document)) is not None:
            return self._steps[failed]
        return steps[-1] if scaler is None else self._steps[scaler]

    def _make_cards(self, step_count: int, score_count: int) -> None:
        for place in range(len(self._steps), step_count):
            self._steps.append(step := StepCard(self._document, place))
            step.scope_requested.connect(partial(self.scope_requested.emit, place))
            step.moved.connect(partial(self._move, place))
            step.dragged.connect(partial(self._show_landing, place))
            step.dropped.connect(partial(self._drop, place))
            self._step_list.addWidget(step)
            self._adopt(step)
        for _ in range(len(self._scores), score_count):
            self._scores.append(score := ScoreCard(self._document))
            score.change_requested.connect(self.score_change_requested)
            self._score_list.addWidget(score)
            self._adopt(score)

    def _adopt(self, card: Card) -> None:
        card.opened.connect(partial(self._show, card))
        card.manual_requested.connect(self.manual_requested)
        card.rebuilt.connect(self._tab_order.start)
        self._tab_order.start()

    def _move(self, place: int, to: int) -> None:
        self._edits.move(place, to)
        self._show(self._steps[to])
        self._steps[to].more.setFocus(Qt.FocusReason.OtherFocusReason)

    def _landing_place(self, place: int, spot: QPoint) -> int:
        """Give the place that a dragged card would take: its own, if it cannot move."""
        cards = [card for card in self._steps if card.isVisible()]
        if self._document.plan.use or len(cards) < 2:
            return place
        return sum(card.mapFromGlobal(spot).y() > card.height() for card in cards[:-1])

    def _show_landing(self, place: int, spot: QPoint) -> None:
        to = self._landing_place(place, spot)
        frame, content = self._steps[to].frame, self._scroller.widget()
        assert content
        corner = frame.mapTo(content, QPoint(0, frame.height() + 2 if to > place else -4))
        self._landing.setGeometry(corner.x(), max(corner.y(), 0), frame.width(), 3)
        self._landing.setVisible(to != place)
        self._landing.raise_()
        self._scroller.ensureVisible(0, content.mapFromGlobal(spot).y(), 0, 20)

    def _drop(self, place: int, spot: QPoint) -> None:
        self._landing.hide()
        if (to := self._landing_place(place, spot)) != place:
            self._move(place, to)
