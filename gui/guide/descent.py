"""Why it matters: gradient descent down a narrow valley, and down a round bowl."""

import numpy as np
import pyqtgraph as pg

from core.base.messages import excerpt, phrase
from core.guidance.descent import MOST_STEPS, Descent, descend_both, telling_pair
from core.table.table import Table
from gui.guide.page import GuidePage
from gui.kit import theme
from gui.kit.widgets import label, row, stack
from gui.language.translate import tr
from gui.plots.pane import Pane, across_and_up, padded
from gui.state.document import Document

_STORY = phrase(
    "Many models learn by walking downhill to the smallest error, at the star. The rings join "
    "points of equal error. Columns of unequal size make a narrow valley, where the walk bounces "
    "from side to side. Both walks start from the same guess, each with its best step size."
)


class DescentPage(GuidePage):
    title = phrase("Why it matters")

    def __init__(self, document: Document, table: Table) -> None:
        super().__init__(document, table)
        plan = document.plan
        target = (plan.ticked or plan.scalable)[-1]
        pair = telling_pair(document.preview, target) or (None, None)
        self._choices = [
            self.column_chooser(name, plan.scalable, first)
            for name, first in zip(
                (tr("Predict"), tr("from"), tr("and")), (target, *pair), strict=True
            )
        ]
        top = row()
        for choice in self._choices:
            top.addWidget(label(choice.accessibleName()))
            top.addWidget(choice, 1)
            choice.activated.connect(self.refresh_when_ready)
        self.walks = _Walk(Pane("before")), _Walk(Pane("after"))
        panes = row(*(walk.pane for walk in self.walks), spacing=14)
        layout = stack(
            top, label(tr(_STORY), wrap=True), panes, self.notices, spacing=10, margin=12
        )
        layout.setStretch(2, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        target, x, y = (choice.currentData() for choice in self._choices)
        preview = self.document.preview
        for walk in self.walks:
            walk.pane.subtitle.setText("")
            walk.pane.show_message("")
        self.work(tr("Walking downhill"), lambda _: descend_both(preview, x, y, target), self._show)

    def _show(self, descents: tuple[Descent, Descent]) -> None:
        self.notices.hide()
        x, y = (
            tr("the weight of {column}", column=excerpt(choice.currentText(), 22))
            for choice in self._choices[1:]
        )
        for walk, descent in zip(self.walks, descents, strict=True):
            walk.draw(descent)
            walk.pane.caption.setText(across_and_up(x, y))


class _Walk:
    def __init__(self, pane: Pane) -> None:
        self.pane = pane
        pane.plot.setAspectLocked(True)  # stretching an axis would be scaling it
        self._rings = pane.add(pg.PlotCurveItem(connect="finite", antialias=True))
        self._path = pane.add(pg.PlotCurveItem(antialias=True))
        self._stops = pane.add(pg.ScatterPlotItem(size=6, pen=None))
        self._goal = pane.add(pg.ScatterPlotItem(symbol="star", size=16, pen=None))

    def draw(self, descent: Descent) -> None:
        colours, pane = theme.colours(), self.pane
        rings = np.concatenate(
            [part for ring in descent.contours for part in (ring, [[np.nan] * 2])]
        )
        self._rings.setData(*rings.T, pen=pg.mkPen(colours.edge), connect="finite")
        self._path.setData(*descent.path.T, pen=pg.mkPen(pane.ink))
        self._stops.setData(*descent.path[: 30 if len(descent.path) <= 30 else 1].T, brush=pane.ink)
        self._goal.setData(*descent.best[:, None], brush=colours.text)
        start, beyond = descent.path[0], descent.best + 0.3 * (descent.best - descent.path[0])
        pane.show_plot(
            *(padded(*ends) for ends in zip(start, beyond, descent.path[1], strict=True))
        )
        if descent.steps is None:
            pane.subtitle.setText(tr("has not arrived after {limit:,} steps", limit=MOST_STEPS))
        else:
            pane.subtitle.setText(
                tr(("arrives in 1 step", "arrives in {count:,} steps"), count=descent.steps)
            )
