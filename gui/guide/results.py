"""The pictures of a model trial."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from core.base.messages import Message
from core.guidance.structure import Structure
from core.guidance.trials import Trial
from gui.kit import theme
from gui.kit.widgets import row
from gui.language.translate import tr
from gui.plots.cloud import SHAPES
from gui.plots.pane import Pane, padded

_SHARES_SHOWN = 14


class ScoresView(Pane):
    """Each scaling's mean score, its spread, and every fold."""

    def __init__(self) -> None:
        super().__init__("after", "")
        self._folds = self.add(pg.ScatterPlotItem(size=6, pen=None))
        self._spreads = self.add(pg.PlotCurveItem(connect="pairs"))
        self._means = self.add(pg.ScatterPlotItem(symbol="d", size=15, pen=None))

    def draw(self, trial: Trial) -> None:
        scores, colours = trial.scores, theme.colours()
        levels, count = -np.arange(len(scores), dtype=float), len(scores[0].folds)
        factor, unit = (
            (100, Message("{mean:.1f}%")) if trial.classes else (1, Message("{mean:.3f}"))
        )
        means, sds = (
            factor * np.array([getattr(s, key) for s in scores]) for key in ("mean", "sd")
        )
        folds = factor * np.concatenate([score.folds for score in scores])
        brushes = [
            pg.mkBrush(colours.before_fill),
            *[pg.mkBrush(colours.after_fill)] * (len(scores) - 1),
        ]
        spread_out = np.repeat(levels, count) + np.tile(
            np.linspace(-0.22, 0.22, count), len(scores)
        )
        self._folds.setData(
            folds, spread_out, brush=[brush for brush in brushes for _ in range(count)]
        )
        ends = np.ravel([means - sds, means + sds], order="F")
        self._spreads.setData(
            ends, np.repeat(levels, 2), pen=pg.mkPen(colours.text, width=2), connect="pairs"
        )
        self._means.setData(means, levels, brush=colours.text)
        self.name_rows(
            [
                tr("{method}: {detail}", method=s.label, detail=unit.about(mean=m))
                for s, m in zip(scores, means, strict=True)
            ],
            240,
        )
        self.show_plot(
            padded(folds.min(), folds.max(), ends.min(), ends.max()), (0.4 - len(scores), 0.6)
        )
        measure = tr("Right answers, in %") if trial.classes else tr("R², where 1 is perfect")
        self.caption.setText(
            tr(
                "{measure}. Diamond: the mean. Line: one SD either way. Dots: the single runs.",
                measure=measure,
            )
        )


class StructureView(QWidget):
    """The rows as the model sees them, and how much each column counts."""

    def __init__(self) -> None:
        super().__init__()
        self._panes = Pane("before"), Pane("after")
        self._dots = [
            [pane.add(pg.ScatterPlotItem(symbol=shape, size=6, pen=None)) for shape, _ in SHAPES]
            for pane in self._panes
        ]
        self._shares = Pane("after", "")
        self._shares.subtitle.setText(tr("Each column's share, in %"))
        self._bars = [
            self._shares.add(pg.BarGraphItem(x0=[], x1=[], y0=[], y1=[])) for _ in range(2)
        ]
        layout = row(*self._panes, self._shares, spacing=14)
        for place in range(3):
            layout.setStretch(place, 1)
        self.setLayout(layout)

    def draw(self, structure: Structure) -> None:
        pictures = structure.before, structure.after
        for pane, dots, picture in zip(self._panes, self._dots, pictures, strict=True):
            xs, ys = picture.points.T
            for cluster, own in enumerate(dots):
                members = picture.clusters == cluster
                colour = (
                    QColor(theme.GROUP_COLOURS[cluster]) if picture.clusters.any() else pane.fill
                )
                own.setData(xs[members], ys[members], brush=colour)
            pane.plot.setAspectLocked(True)  # distances are the point
            for edge in ("left", "bottom"):
                pane.plot.getAxis(edge).setStyle(showValues=False)
            pane.show_plot(padded(xs.min(), xs.max()), padded(ys.min(), ys.max()))
            pane.caption.setText(
                tr(
                    "The first two components, with {explained:.0%} of the variance",
                    explained=picture.explained,
                )
            )

        largest = np.argsort(-np.maximum(*(picture.shares for picture in pictures)))[:_SHARES_SHOWN]
        levels = -np.arange(len(largest), dtype=float)
        for bars, pane, picture, reach in zip(
            self._bars, self._panes, pictures, (0.4, -0.4), strict=True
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
        self._shares.name_rows([structure.names[index] for index in largest])
        self._shares.show_plot((0, 102), (0.4 - len(largest), 0.6))
        hidden = len(structure.names) - len(largest)
        self._shares.caption.setText(
            tr("Orange: before. Blue: after.")
            + (" " + tr("{count:,} smaller ones not shown.", count=hidden)) * bool(hidden)
        )
