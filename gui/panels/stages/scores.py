"""The Scores stage: the weights of one score, and whether its items agree."""

from functools import partial

from PySide6.QtCore import Signal

from core.base.messages import excerpt, first_few, note, phrase, warning
from core.steps import Number
from core.numbers.format import figure
from core.pipeline.consistency import Consistency
from core.plan.score_edits import reversed_item, score_in_focus, with_weight, without_scores
from core.pipeline.step_notices import score_notices
from core.scaling.stage_words import SCORES
from core.plan.score import Score
from gui.kit.notices import NoticeBox
from gui.kit.tables import on_one_line
from gui.kit.widgets import (
    STRETCH,
    button,
    join_tab_order,
    label,
    named,
    one_line,
    row,
    scrolling,
    stack,
)
from gui.language.translate import tr
from gui.panels.method.editors import NumberEditor
from gui.panels.stages.fold import Fold
from gui.state.document import Document

_MOST_SLIDERS = 60  # more would take a noticeable time to make
_LINES_SHOWN = 4
_ALPHA = note("Cronbach's alpha is {alpha}. From about 0.7, items are taken to measure one thing.")
_AGAINST = warning(
    (
        "{items} runs against the other items, and may need reversing. Check its wording.",
        "{items} run against the other items, and may need reversing. Check their wording.",
    )
)
_LOST_A_TERM = note("It is also taken out of {scores}. Undo puts it back.")
_NO_SCORE = phrase(
    "A score is a new column: the mean or the sum of others, such as a scale or an index."
)


class ScoresStage(Fold):
    adding_requested = Signal()
    change_requested = Signal(int)

    def __init__(self, document: Document) -> None:
        super().__init__(document, tr("Scores"))
        self._position: int | None = None
        self._names: list[str] = []
        self._sliders: list[NumberEditor] = []
        self._add = named(button(tr("Add…"), self.adding_requested.emit, "link"), tr("Add a score"))
        self.heading.addWidget(self._add)
        self._subject, self._remark = one_line(), label(look="muted", wrap=True)
        change = button(tr("Change…"), lambda: self.change_requested.emit(self._position), "link")
        self._actions = (
            named(change, tr("Change the score")),
            named(button(tr("Remove"), self._remove, "link"), tr("Remove the score")),
        )
        title = row(self._subject, *self._actions, spacing=0)
        title.setStretch(0, 1)
        self._weights = stack(STRETCH, spacing=1)
        self._scroller = scrolling(self._weights)
        self._against = NoticeBox(stacked=True)
        self.body.setLayout(stack(title, self._scroller, self._remark, self._against, spacing=3))
        document.selection_changed.connect(self.refresh)

    def refresh(self) -> None:
        plan = self.document.plan
        self._position = position = score_in_focus(plan, self.document.current)
        score, is_free = None if position is None else plan[position].score, plan.use is None
        self.say(tr(first_few([plan[p].name for p in plan.scores])) or tr("none"))
        self._add.setVisible(is_free)
        for part in (self._subject, self._scroller):
            part.setVisible(score is not None)
        for action in self._actions:
            action.setVisible(score is not None and is_free)
        if position is None or score is None:
            self._remark.setText(tr(_NO_SCORE))
            self._against.hide()
            return
        self._subject.setText(
            on_one_line(
                tr("{method}: {detail}", method=plan[position].name, detail=SCORES[score.how])
            )
        )
        self._show_weights(score)
        if self.document.is_current:
            self._show_consistency(position, score, self.document.preview.consistency[position])

    def _show_weights(self, score: Score) -> None:
        plan, terms = self.document.plan, score.terms[:_MOST_SLIDERS]
        if (names := [on_one_line(plan[term.position].name) for term in terms]) != self._names:
            self._names = names
            for slider in self._sliders:
                slider.hide()
                slider.deleteLater()
            self._sliders = [self._add_slider(place, name) for place, name in enumerate(names)]
            line = max((slider.sizeHint().height() for slider in self._sliders), default=0) + 1
            self._scroller.setFixedHeight(line * min(len(names), _LINES_SHOWN))
            join_tab_order(self._scroller, after=self._actions[-1])
        for slider, term in zip(self._sliders, terms, strict=True):
            slider.show_value(term.weight)
            slider.setEnabled(plan.use is None)

    def _add_slider(self, place: int, name: str) -> NumberEditor:
        title = note("Weight of {name}", name=name)
        weight = Number(
            key="weight", label=title, help=title, default=1.0, slider=(0, 5), notch=0.1
        )
        slider = NumberEditor(weight, name)
        slider.edited.connect(partial(self._weigh, place))
        slider.settled.connect(self.document.settle)
        self._weights.insertWidget(place, slider)
        return slider

    def _show_consistency(self, position: int, score: Score, consistency: Consistency) -> None:
        plan, alpha, against = self.document.plan, consistency.alpha, consistency.against
        remarks = [] if alpha is None else [_ALPHA.about(alpha=figure(round(alpha, 3)))]
        if len(score.terms) > _MOST_SLIDERS:
            remarks.append(note("The first {count} weights are shown.", count=_MOST_SLIDERS))
        self._remark.setText(" ".join(map(tr, remarks)))
        if self.document.gesture:  # a notice that came or went would move the slider being held
            return
        names = first_few([excerpt(plan[item].name, 20) for item in against])
        doubts = [_AGAINST.about(items=names, count=len(against))] if against else []
        self._against.show_messages([*score_notices(plan, position), *doubts])
        if against and plan.use is None and all(map(plan.can_tick, against)):
            reverse = partial(self.document.edit, tr("reversing"), against, reversed_item)
            self._against.offer(tr(("Reverse it", "Reverse them"), count=len(against)), reverse)

    def _weigh(self, place: int, weight: float, continuing: bool) -> None:
        if self._position is not None:
            plan = with_weight(self.document.plan, self._position, place, weight)
            self.document.adopt(tr("change of a weight"), plan, continuing=continuing)

    def _remove(self) -> None:
        plan, position = self.document.plan, self._position
        if position is None:
            return
        sums = (plan[p] for p in plan.scores if not plan[p].is_rank)
        parents = [excerpt(c.name) for c in sums if c.score and position in c.score.positions]
        self.document.adopt(tr("removed score"), without_scores(plan, [position]))
        if parents:
            self.document.report(_LOST_A_TERM.about(scores=first_few(parents)))
