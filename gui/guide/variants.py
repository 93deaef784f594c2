"""The pictures of a column, or a pair, under a method."""

from collections.abc import Callable, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from core.base.messages import phrase
from core.guidance.comparison import Variant, shared_span
from core.numbers.format import figure
from core.plan.step import Step
from core.preview.cloud import Cloud
from gui.guide.controls import show_use
from gui.guide.lanes import WORDS_FROM, Lanes
from gui.guide.page import small_pane
from gui.kit import theme
from gui.kit.widgets import button
from gui.language.translate import tr
from gui.plots.cloud import Density
from gui.plots.pane import HEADROOM, bar_options, padded

_BINS = 24


class Tile:
    """One method, on axes of its own."""

    def __init__(self, step: Step | None, choose: Callable[[], None]) -> None:
        self.pane = small_pane("after" if step else "before", name_of(step), 130)
        self._use = button("", choose, "link")
        self._use.hide()
        self.pane.heading.addWidget(self._use)
        self.pane.view.setCursor(Qt.CursorShape.PointingHandCursor)
        self.pane.view.scene().sigMouseClicked.connect(lambda _: self._use.click())
        self._bars = self.pane.add(pg.BarGraphItem(x0=[], x1=[], height=[]))
        self._density = Density(self.pane)
        self._dots = self.pane.add(pg.ScatterPlotItem(size=4, pen=None))
        self._outliers = self.pane.add(pg.ScatterPlotItem(symbol="x", size=8, pen=None))

    def show_use(self, state: tuple[str, bool] | None) -> None:
        self._use.setVisible(state is not None)
        self._use.setEnabled(False)
        if state:
            show_use(self._use, state[0], in_use=state[1])

    def draw(self, variant: Variant, cloud: Cloud | None) -> None:
        if not variant.works:
            self.pane.show_message(_trouble(variant))
            return
        is_pair = len(variant.columns) == 2
        self._bars.setVisible(not is_pair)
        self._dots.setVisible(is_pair)
        self.pane.caption.setText("" if is_pair else _bulk(variant))
        self._density.draw(cloud, [self.pane.fill])
        names = [column.facts.name for column in variant.columns]
        self.pane.title_axes(names[0], names[1] if is_pair else tr("Rows"))
        self.pane.plot.getAxis("left").counts_rows = not is_pair
        if is_pair:
            self._draw_pair(variant, cloud)
        else:
            self._draw_one(variant)

    def _draw_one(self, variant: Variant) -> None:
        (shown,) = variant.columns
        before, after = shown.histograms(_BINS)
        histogram = after or before
        top = HEADROOM * histogram.counts.max()
        self._bars.setOpts(**bar_options(histogram), brush=self.pane.fill)
        outliers = variant.outliers
        self._outliers.setData(
            outliers, np.full(len(outliers), top / 10), brush=theme.colours().text
        )
        self.pane.show_plot(padded(*histogram.edges[[0, -1]]), (0, top))

    def _draw_pair(self, variant: Variant, cloud: Cloud | None) -> None:
        if cloud is None:
            self.pane.show_message(tr("No row has both numbers."))
            return
        x, y = (column.column.values[cloud.rows] for column in variant.columns)
        far = variant.is_outlier(0, x) | variant.is_outlier(1, y)
        self._dots.setData(cloud.xs[~far], cloud.ys[~far], brush=self.pane.fill)
        self._outliers.setData(cloud.xs[far], cloud.ys[far], brush=theme.colours().text)
        self.pane.show_plot(*cloud.spans)


class SharedAxis(Lanes):
    """The methods that keep the shape, which on axes of their own would all look the same."""

    def __init__(self) -> None:
        super().__init__(tr("Only the units change"))
        self._bars = self.pane.add(pg.BarGraphItem(x0=[], x1=[], y0=[], height=[]))
        self._outliers = self.pane.add(pg.ScatterPlotItem(size=8, pen=None))

    def draw(self, variants: Sequence[Variant]) -> None:
        pane, working = self.pane, [variant for variant in variants if variant.works]
        if not working:
            pane.show_message(_trouble(variants[0]))
            return
        low, high = shared_span(working)
        bars = []
        for lane, variant in enumerate(variants):
            if variant.bars:
                edges, counts = variant.bars.edges, variant.bars.counts
                heights = counts / counts.max() * WORDS_FROM
                lines = [edges[:-1], edges[1:], np.full(len(counts), -lane), heights]
                bars.append(np.array(lines)[:, counts > 0])
        x0, x1, y0, height = np.concatenate(bars, axis=1)
        self._bars.setOpts(x0=x0, x1=x1, y0=y0, height=height, brush=pane.fill, pen=pane.fill)

        far = np.concatenate([variant.outliers for variant in variants])
        lanes = np.repeat(range(len(variants)), [len(variant.outliers) for variant in variants])
        symbols = np.select([far < low, far > high], ["t3", "t2"], "x").tolist()
        self._outliers.setData(
            np.clip(far, low, high), 0.15 - lanes, symbol=symbols or "x", brush=theme.colours().text
        )
        words = [
            f"{name_of(variant.step)}  ·  {_bulk(variant) if variant.works else tr('no result')}"
            for variant in variants
        ]
        self.show_lanes(words, padded(low, high))
        pane.title_axes(tr("{column}, scaled", column=working[0].columns[0].facts.name))
        is_cut = bool(((far < low) | (far > high)).any())
        pane.caption.setText(tr("Arrows: outliers beyond the edge.") if is_cut else "")


def name_of(step: Step | None) -> str:
    return tr(step.method.short_label) if step else tr("Unscaled")


def _trouble(variant: Variant) -> str:
    errors = (notice for column in variant.columns for notice in column.notices if notice.is_error)
    # A tile offers no way to leave blanks.
    return tr(next(errors, phrase("There is nothing to draw.")), way_out="")


def _bulk(variant: Variant) -> str:
    ends = variant.bulk
    low, high = (figure(end, np.ptp(ends), digits=3) for end in ends)
    return tr("Bulk: {span}", span=tr("{low} to {high}", low=low, high=high))
