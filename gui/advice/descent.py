"""Why it matters: gradient descent down a narrow valley, and down a round bowl."""

from functools import partial

import numpy as np

from core.base.messages import Refusal, excerpt, note, phrase
from core.base.progress import Progress
from core.guidance.assumptions import Assumptions
from core.guidance.descent import Descent, best_pair, descend_both
from core.numbers.format import format_number
from core.preview.table import Preview
from core.table.table import Table
from gui.advice.controls import column_list, titled
from gui.advice.grid import PaneGrid
from gui.advice.page import Work, WorkingPage, small_pane
from gui.kit.flow import FlowLayout
from gui.kit.widgets import SIDES, label, stack
from gui.language.translate import tr
from gui.plots.chart import Axis, Chart, padded
from gui.plots.marks import Dots, Polyline
from gui.plots.pane import Pane
from gui.state.document import Document

_STORY = phrase(
    "Many models learn by walking downhill to the smallest error, at the star. The rings join "
    "points of equal error. Columns of unequal size make a narrow valley, where the walk bounces "
    "from side to side. Both walks start from the same guess, each with its best step size."
)
_THINNED = phrase("{side}: each line stands for {stride} steps.")
_STRETCHED = phrase("{side}: the valley is narrower than it is drawn, as the axes show.")
_TOO_FEW = note(
    "This picture needs three columns of numbers, and this table has fewer. To see it, open the "
    "example “House prices”."
)
_TOO_FEW_TICKED = note("To see this picture, tick two columns other than the one to predict.")
_NARROWEST = 4  # the most that a valley is drawn longer than wide, so that the bounces show
_BEYOND = 0.3  # the room behind the star, as a share of the way to it
_MOST_STEPS = 10**9  # a larger count would not fit above the plot
_PANE_WIDTH = 250
_Pair = tuple[int, int]


class DescentPage(WorkingPage):
    title = phrase("Why it matters")
    doing = phrase("Walking downhill")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        names = tr("Predict"), tr("from"), tr("and")
        self._lists = self._target, self._x, self._y = [column_list(name) for name in names]
        self._marked: int | None = -1  # the plan's target, as it was last seen
        self._pair: _Pair | None = None  # None leaves it to the page
        self._target.box.activated.connect(self._choose_target)
        for inputs in (self._x, self._y):
            inputs.box.activated.connect(self._choose_pair)
        self.walks = _Walk(small_pane("before", None, 240)), _Walk(small_pane("after", None, 240))
        self._key = label(look="muted", wrap=True)
        layout = stack(PaneGrid([walk.pane for walk in self.walks], _PANE_WIDTH, (2,)), self._key)
        layout.setStretch(0, 1)
        self.canvas.setLayout(layout)
        lists = (titled(columns.box.accessibleName(), columns.box) for columns in self._lists)
        top = FlowLayout(*lists, self.save, self.status)
        self.lay_out(top, label(tr(_STORY), wrap=True), self.notices, self.canvas)

    def question(self, table: Table) -> object:
        plan = self.document.plan
        for columns in self._lists:
            columns.offer(plan, plan.scalable)
        if plan.target != self._marked:
            self._marked, self._pair = plan.target, None
            usual = (plan.ticked or plan.scalable)[-1]
            self._target.choose(plan.target if plan.target in plan.scalable else usual)
        if self._pair and not set(self._pair) <= set(plan.scalable):
            self._pair = None
        steps = plan.steps, plan.columns.where(lambda column: column.blank_impossible)
        return self._target.chosen, self._pair, Assumptions.of(table, plan), steps

    def work(self, table: Table) -> Work:
        assert self._target.chosen is not None
        return partial(_descents, self.document.preview, self._target.chosen, self._pair)

    def figure_title(self) -> str:
        return tr("Gradient descent, before and after scaling")

    def draw(self) -> None:
        (x, y), descents = self.answer
        self._x.choose(x)
        self._y.choose(y)
        names = (excerpt(self.document.plan[position].name, 22) for position in (x, y))
        titles = [tr("Weight of {column}", column=name) for name in names]
        remarks = []
        for side, walk, descent in zip(SIDES.values(), self.walks, descents, strict=True):
            is_widened = walk.draw(descent, titles)
            if descent.stride > 1:
                remarks.append(
                    tr(_THINNED, side=side, stride=format_number(descent.stride, digits=9))
                )
            if is_widened:
                remarks.append(tr(_STRETCHED, side=side))
        self._key.setText("\n".join(remarks))
        self.canvas.setAccessibleDescription(" ".join(remarks))  # a figure's legend

    def _choose_target(self) -> None:
        if self._pair and self._target.chosen in self._pair:
            self._pair = None
        self.refresh()

    def _choose_pair(self) -> None:
        x, y = self._x.chosen, self._y.chosen
        self._pair = None if x is None or y is None else (x, y)
        self.refresh()


def _descents(
    preview: Preview, target: int, pair: _Pair | None, _: Progress
) -> tuple[_Pair, tuple[Descent, Descent]]:
    if (pair := pair or best_pair(preview, target)) is None:
        raise Refusal(_TOO_FEW if len(preview.plan.scalable) < 3 else _TOO_FEW_TICKED)
    return pair, descend_both(preview, *pair, target)


class _Walk:
    def __init__(self, pane: Pane) -> None:
        self.pane = pane

    def draw(self, descent: Descent, titles: list[str]) -> bool:
        """Draw the walk, and tell whether its valley had to be widened."""
        pane, (xs, ys) = self.pane, descent.path.T
        rings = np.concatenate(
            [part for ring in descent.contours for part in (ring, [[np.nan] * 2])]
        )
        marks = [
            Polyline(rings[:, 0], rings[:, 1], "edge"),
            Polyline(xs, ys, pane.side, 1.5),
            Dots(xs, ys, pane.side, 5),
            Dots(descent.best[0], descent.best[1], "text", 16, "★"),
        ]
        offset = descent.path[0] - descent.best
        # Stretching an axis is scaling it, so that is done only where the bounces would not show.
        reach = np.minimum(abs(offset).max(), _NARROWEST * abs(offset))
        is_widened = bool(reach.min() < abs(offset).max())
        middle, half = descent.best + (1 - _BEYOND) / 2 * offset, (1 + _BEYOND) / 2 * reach
        corners = np.array([*descent.path, middle - half, middle + half])
        across, up = map(Axis, (padded(*ends) for ends in corners.T), titles)
        wording = phrase(("arrives in 1 step", "arrives in {count:,} steps"))
        is_endless = descent.steps > _MOST_STEPS
        pane.subtitle.setText(
            tr("has not arrived after {limit:,} steps", limit=_MOST_STEPS)
            if is_endless
            else tr(wording, count=descent.steps)
        )
        pane.show_chart(Chart(across, up, marks, pane.subtitle.text(), keeps_aspect=not is_widened))
        return is_widened
