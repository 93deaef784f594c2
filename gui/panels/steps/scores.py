"""A score's card: its weights, and whether its items agree."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, Signal
from PySide6.QtWidgets import QApplication, QScrollArea, QWidget

from core.base.messages import excerpt, note, shortened, truncated_list
from core.numbers.format import format_number
from core.pipeline.consistency import Consistency
from core.pipeline.ranking import is_reversed
from core.plan.jobs import is_index
from core.plan.plan import Plan
from core.plan.score import SCORES, Term
from core.plan.score_edits import rank_of, with_weight, without_scores
from core.steps import Number
from gui.kit.long_names import distinct_part
from gui.kit.tables import on_one_line
from gui.kit.widgets import STRETCH, container, label, row, stack
from gui.kit.wrapping import Button
from gui.language.translate import tr
from gui.panels.steps.card import Card
from gui.panels.steps.editors import NumberEditor
from gui.state.document import Document

_MOST_SLIDERS = 60  # more would take a noticeable time to make
_ALPHA = note("Cronbach's alpha is {alpha}. From about 0.7, items are taken to measure one thing.")
_LOST_A_TERM = note("It is also taken out of {scores}. Undo puts it back.")
_TERMS_NAMED = 4


class ScoreCard(Card):
    change_requested = Signal(int)

    def __init__(self, document: Document) -> None:
        super().__init__(lambda: self.change_requested.emit(self._position))
        self._document, self._position = document, 0
        self._names: list[tuple[str, bool]] = []
        self._sliders: list[NumberEditor] = []
        self.mark.setText("Σ")
        self.link.setAccessibleName(tr("Change the score"))
        self.menu.addAction(tr("Change…"), self.link.click)
        self.menu.addAction(tr("Remove"), self._remove)
        self.menu.addSeparator()
        self.menu.addAction(tr("Read about scores"), self._read_about)
        self._weights = stack(spacing=1)
        self._words, self._rank = label(wrap=True), label(look="muted", wrap=True)
        self._alpha, self._more = label(look="muted", wrap=True), label(look="muted", wrap=True)
        self._more.setText(tr("The first {count} weights are shown.", count=_MOST_SLIDERS))
        self._scales = Button(tr("Show the table of scales"), document.scales_wanted.emit, "link")
        on_items = self._alpha, row(self._scales, STRETCH)
        parts = stack(self._words, self._weights, self._more, self._rank, *on_items, spacing=4)
        self._content = container(parts)
        self.fill(self._content)

    def refresh(self, position: int, *, is_open: bool) -> None:
        document, plan, self._position = self._document, self._document.plan, position
        score, is_free = plan[position].score, plan.use is None
        assert score
        title = on_one_line(plan[position].name)
        self.show_state(title, tr("Change or remove the score"), is_open=is_open, is_free=is_free)
        self.title.setAccessibleName(tr("Score: {name}", name=title))
        self.aside.setText(tr(SCORES[score.how]))
        self.link.show_text(f"{tr(SCORES[score.how])} ▾")
        terms = score.terms[: max(_TERMS_NAMED, _MOST_SLIDERS) + 1]
        names = {p: shortened(plan[p].name) for p in (*(t.position for t in terms), *score.groups)}
        self.summary.setText(tr(score.in_words(names, _TERMS_NAMED)))
        if is_open:
            words = tr("Weights") if is_free else tr(score.in_words(names, _MOST_SLIDERS))
            self._words.setText(words)
            rank = rank_of(plan, position)
            ranked = None if rank is None else plan[rank].score
            self._rank.setText(f"+ {tr(ranked.in_words(plan.names))}" if ranked else "")
            self._rank.setVisible(ranked is not None)
            self._show_weights(score.terms[:_MOST_SLIDERS] if is_free else ())
            self._more.setVisible(is_free and len(score.terms) > _MOST_SLIDERS)
        if document.is_current:
            self._show_consistency(document.preview.consistency[position])
        if is_open and not document.gesture:
            self._make_room()

    def _make_room(self) -> None:
        """Qt passes a new height up one parent a turn, and meanwhile paints text over weights."""
        part: QWidget | None = self._content
        while part and not isinstance(part, QScrollArea):
            if layout := part.layout():
                layout.activate()
            part = part.parentWidget()
        if part:
            QApplication.sendEvent(part, QEvent(QEvent.Type.LayoutRequest))

    def _show_weights(self, terms: tuple[Term, ...]) -> None:
        plan = self._document.plan
        whole = [plan[term.position].name for term in terms]
        if (names := [_title(plan, term.position, whole) for term in terms]) != self._names:
            self._names = names
            for slider in self._sliders:
                slider.hide()
                slider.deleteLater()
            self._sliders = [self._add_slider(place, *name) for place, name in enumerate(names)]
            self.rebuilt.emit()
        for slider, term in zip(self._sliders, terms, strict=True):
            slider.show_value(term.weight)

    def _add_slider(self, place: int, name: str, reverses: bool) -> NumberEditor:
        in_full = tr("{name}, reversed", name=name) if reverses else name
        title = note("Weight of {name}", name=in_full)
        weight = Number(
            key="weight", label=title, help=title, default=1.0, slider=(0, 5), notch=0.1
        )
        slider = NumberEditor(weight, f"{name} ↓" if reverses else name)  # as in the column list
        slider.edited.connect(partial(self._weigh, place))
        slider.settled.connect(self._document.end_gesture)
        self._weights.insertWidget(place, slider)
        slider.show()  # now, so that the card's height counts it
        return slider

    def _show_consistency(self, consistency: Consistency) -> None:
        has_items = not is_index(self._document.plan)
        alpha = consistency.alpha if has_items else None
        self._alpha.setText(
            "" if alpha is None else tr(_ALPHA, alpha=format_number(round(alpha, 3)))
        )
        self._alpha.setVisible(alpha is not None)
        self._scales.setVisible(consistency.sums is not None and has_items)

    def _weigh(self, place: int, weight: float, continuing: bool) -> None:
        plan = with_weight(self._document.plan, self._position, place, weight)
        self._document.change_plan(tr("change of a weight"), plan, continuing=continuing)

    def _read_about(self) -> None:
        self.manual_requested.emit(self._document.plan[self._position].score)

    def _remove(self) -> None:
        plan, position = self._document.plan, self._position
        sums = (plan[p] for p in plan.scores if not plan[p].is_rank)
        parents = [excerpt(c.name) for c in sums if c.score and position in c.score.positions]
        self._document.change_plan(tr("removed score"), without_scores(plan, [position]))
        if parents:
            self._document.report(_LOST_A_TERM.with_values(scores=truncated_list(parents)))


def _title(plan: Plan, position: int, among: Sequence[str]) -> tuple[str, bool]:
    """Give a part's short name, and whether it is reversed."""
    return on_one_line(distinct_part(plan[position].name, among)), is_reversed(plan, position)
