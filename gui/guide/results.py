"""The pictures of a model trial."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from core.base.messages import phrase
from core.guidance.structure import Structure
from core.guidance.trials import Trial
from gui.guide.grid import PaneGrid
from gui.guide.lanes import WORDS_FROM, Lanes
from gui.guide.page import small_pane
from gui.kit import theme
from gui.language.translate import tr
from gui.plots.cloud import SHAPES
from gui.plots.pane import padded, span_of_rows

SCORES_KEY = phrase("Diamond: the mean score. Line: one SD either way. Dots: the single tests.")
STRUCTURE_KEY = phrase(
    "Each dot is a row, seen from the two directions in which the rows differ most. The "
    "percentages say how much of that difference each direction shows."
)
_SHARES_SHOWN = 14
_LEVEL = WORDS_FROM / 2  # of the marks in a lane
_PANE_WIDTH = 220


class ScoresView(Lanes):
    """Each scaling's mean score, its spread and every fold, beside the score of guessing."""

    def __init__(self) -> None:
        super().__init__("")
        add = self.pane.add
        self._guess = add(pg.PlotCurveItem(connect="pairs"))
        self._folds = add(pg.ScatterPlotItem(size=6, pen=None))
        self._spreads = add(pg.PlotCurveItem(connect="pairs"))
        self._means = add(pg.ScatterPlotItem(symbol="d", size=15, pen=None))

    def draw(self, trial: Trial) -> None:
        scores, colours, factor = trial.scores, theme.colours(), 100 if trial.classes else 1
        levels, count = _LEVEL - np.arange(len(scores) + 1), len(scores[0].folds)
        means, guess = factor * np.array([score.mean for score in scores]), factor * trial.guess
        sds = factor * np.array([score.sd for score in scores])
        folds = factor * np.concatenate([score.folds for score in scores])
        fills = [colours.before_fill, *[colours.after_fill] * (len(scores) - 1)]
        self._folds.setData(
            folds,
            (levels[:-1, None] + np.linspace(-0.6, 0.6, count) * _LEVEL).ravel(),
            brush=[brush for brush in map(pg.mkBrush, fills) for _ in range(count)],
        )
        ends = np.ravel([means - sds, means + sds], order="F")
        self._spreads.setData(
            ends, np.repeat(levels[:-1], 2), pen=pg.mkPen(colours.text, width=2), connect="pairs"
        )
        self._means.setData([*means, guess], levels, brush=colours.text)
        self._guess.setData(  # broken, so that it crosses no words
            np.full(2 * len(levels), guess),
            (levels[:, None] + [-_LEVEL, _LEVEL]).ravel(),
            pen=pg.mkPen(colours.muted, style=Qt.PenStyle.DashLine),
            connect="pairs",
        )
        results = [*((s.label, s.mean) for s in scores), (phrase("Just guessing"), trial.guess)]
        words = [
            tr("{method}: {detail}", method=name, detail=trial.shown(mean))
            for name, mean in results
        ]
        self.show_lanes(words, padded(folds.min(), folds.max(), ends.min(), ends.max(), guess))
        self.pane.title_axes(
            tr("Right answers, in %") if trial.classes else tr("R², where 1 is perfect")
        )


class StructureView(PaneGrid):
    """The rows as the model sees them, and how much each column counts."""

    def __init__(self) -> None:
        panes = small_pane("before", None, 200), small_pane("after", None, 200)
        shares = small_pane("after", "", 240)
        super().__init__([*panes, shares], _PANE_WIDTH, (3,))
        self._sides, self._shares = panes, shares
        self._dots = [
            [pane.add(pg.ScatterPlotItem(symbol=shape, size=6, pen=None)) for shape, _ in SHAPES]
            for pane in self._sides
        ]
        self._shares.subtitle.setText(tr("How much each column counts"))
        self._shares.title_axes(tr("Share, in %"))
        self._bars = [
            self._shares.add(pg.BarGraphItem(x0=[], x1=[], y0=[], y1=[])) for _ in range(2)
        ]

    def draw(self, structure: Structure) -> None:
        pictures = structure.before, structure.after
        for pane, dots, picture in zip(self._sides, self._dots, pictures, strict=True):
            xs, ys = picture.points.T
            for cluster, cluster_dots in enumerate(dots):
                members = picture.clusters == cluster
                colour = (
                    QColor(theme.GROUP_COLOURS[cluster]) if picture.clusters.any() else pane.fill
                )
                cluster_dots.setData(xs[members], ys[members], brush=colour)
            pane.plot.setAspectLocked(True)  # distances are the point
            for edge in ("left", "bottom"):
                pane.plot.getAxis(edge).setStyle(showValues=False)
            pane.show_plot(padded(xs.min(), xs.max()), padded(ys.min(), ys.max()))
            titles = (
                tr("Component {number} ({share:.0%})", number=number, share=share)
                for number, share in enumerate(picture.explained, 1)
            )
            pane.title_axes(*titles)

        largest = np.argsort(-np.maximum(*(picture.shares for picture in pictures)))[:_SHARES_SHOWN]
        levels = -np.arange(len(largest), dtype=float)
        for bars, pane, picture, reach in zip(
            self._bars, self._sides, pictures, (0.4, -0.4), strict=True
        ):
            low, high = np.sort([levels, levels + reach], axis=0)
            bars.setOpts(
                x0=np.zeros(len(levels)),
                x1=100 * picture.shares[largest],
                y0=low,
                y1=high,
                brush=pane.fill,
                pen=pane.fill,
            )
        self._shares.name_rows([structure.names[index] for index in largest], 100)
        self._shares.show_plot((0, 102), span_of_rows(len(largest)))
        hidden = len(structure.names) - len(largest)
        caption = tr("Orange: before. Blue: after.")
        if hidden:
            caption += " " + tr("{count:,} smaller ones not shown.", count=hidden)
        self._shares.caption.setText(caption)
