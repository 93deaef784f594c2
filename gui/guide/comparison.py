"""Compare methods: one column, or a pair, under each method. Clicking one chooses it."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout

from core.base.arrays import Floats
from core.base.messages import phrase
from core.base.progress import Progress
from core.guidance.comparison import COMPARED, Variant, compare
from core.numbers.format import figure
from core.preview.cloud import Cloud, cloud_of
from core.preview.table import Preview
from core.scaling.step import Step
from core.table.table import Table
from gui.guide.page import GuidePage
from gui.kit import theme
from gui.kit.widgets import STRETCH, button, label, row, stack
from gui.language.translate import tr
from gui.plots.cloud import Density, own_spans
from gui.plots.pane import Pane, across_and_up, bar_options, padded
from gui.state.document import Document

_BINS, _DOTS, _ACROSS = 24, 1000, 4


class ComparisonPage(GuidePage):
    title = phrase("Compare methods")

    def __init__(self, document: Document, table: Table) -> None:
        super().__init__(document, table)
        scalable = document.plan.scalable
        self._x = self.column_chooser(tr("Column"), scalable, document.current)
        self._y = self.column_chooser(
            tr("Against"), [None, *scalable], None, tr("nothing (histograms)")
        )
        self.tiles = [_Tile(step, partial(self._choose, step)) for step in (None, *COMPARED)]
        grid = QGridLayout()
        grid.setSpacing(10)
        for place, tile in enumerate(self.tiles):
            grid.addWidget(tile.pane, *divmod(place, _ACROSS))
            grid.setColumnStretch(place % _ACROSS, 1)
        for choice in (self._x, self._y):
            choice.setMinimumWidth(200)
            choice.activated.connect(self._start_afresh)
        key = label(
            tr("Crosses are the outliers. The bulk is all the rest. Click a method to use it."),
            "muted",
        )
        top = row(label(tr("Column")), self._x, label(tr("against")), self._y, STRETCH, key)
        layout = stack(top, grid, self.notices, spacing=10, margin=12)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        job = partial(_compared, self.table, self.document.preview, self._positions())
        self.work(tr("Comparing"), job, self._show)

    def _start_afresh(self) -> None:
        for tile in self.tiles:
            tile.pane.show_message("")  # or a cancelled job would leave another column's picture
        self.refresh_when_ready()

    def _positions(self) -> list[int]:
        return [p for choice in (self._x, self._y) if (p := choice.currentData()) is not None]

    def _choose(self, step: Step | None) -> None:
        self.document.select(self._positions()[0])
        self.document.edit(
            tr("change of method"),
            self._positions(),
            lambda column: column.with_advice(step) if step else column.with_tick(False),
        )

    def _show(self, variants: list[tuple[Variant, Cloud | None]]) -> None:
        plans = [self.document.plan[position] for position in self._positions()]
        in_use = {tuple(step.method for step in own.steps) if own.ticked else () for own in plans}
        for tile, (variant, cloud) in zip(self.tiles, variants, strict=True):
            tile.draw(variant, cloud, in_use == {(variant.step.method,) if variant.step else ()})


class _Tile:
    def __init__(self, step: Step | None, choose: Callable[[], None]) -> None:
        name = tr(step.method.short_label) if step else tr("Unscaled")
        self.pane = Pane("after" if step else "before", name)
        self._use = button("", choose, "link")
        self._use.setAccessibleName(tr("Use {name}", name=name))
        self.pane.heading.addWidget(self._use)
        self.pane.view.setCursor(Qt.CursorShape.PointingHandCursor)
        self.pane.view.scene().sigMouseClicked.connect(lambda _: self._use.click())
        self._bars = self.pane.add(pg.BarGraphItem(x0=[], x1=[], height=[]))
        self._density = Density(self.pane)
        self._dots = self.pane.add(pg.ScatterPlotItem(size=4, pen=None))
        self._outliers = self.pane.add(pg.ScatterPlotItem(symbol="x", size=8, pen=None))

    def draw(self, variant: Variant, cloud: Cloud | None, in_use: bool) -> None:
        self._use.setText(tr("✓ In use") if in_use else tr("Use") * variant.works)
        self._use.setEnabled(variant.works and not in_use)
        if not variant.works:
            errors = (m for own in variant.columns for m in own.notices if m.is_error)
            reason = next(errors, phrase("There is nothing to draw."))
            self.pane.show_message(tr(reason, way_out=""))  # a tile offers no way to leave blanks
            return
        is_pair = len(variant.columns) == 2
        self._bars.setVisible(not is_pair)
        self._dots.setVisible(is_pair)
        bulks = list(map(_span, variant.bulks))
        self.pane.caption.setText(
            tr("Bulk: {span}", span=across_and_up(*bulks) if is_pair else bulks[0])
        )
        self._density.draw(cloud, [self.pane.fill])
        if is_pair:
            self._draw_pair(variant, cloud)
        else:
            self._draw_one(variant)

    def _draw_one(self, variant: Variant) -> None:
        (shown,) = variant.columns
        before, after = shown.histograms(_BINS)
        histogram = after or before
        top = 1.06 * histogram.counts.max()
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
        x, y = (own.column.values[cloud.rows] for own in variant.columns)
        far = variant.is_outlier(0, x) | variant.is_outlier(1, y)
        self._dots.setData(cloud.xs[~far], cloud.ys[~far], brush=self.pane.fill)
        self._outliers.setData(cloud.xs[far], cloud.ys[far], brush=theme.colours().text)
        self.pane.show_plot(*cloud.spans)


def _compared(
    table: Table, preview: Preview, positions: list[int], progress: Progress
) -> list[tuple[Variant, Cloud | None]]:
    def cloud(variant: Variant) -> Cloud | None:
        if len(positions) < 2 or not variant.works:
            return None
        xs, ys = (own.results() for own in variant.columns)
        return cloud_of(xs, ys, own_spans, max_dots=_DOTS)

    return [(variant, cloud(variant)) for variant in compare(table, preview, positions, progress)]


def _span(ends: Floats) -> str:
    low, high = (figure(end, np.ptp(ends), digits=3) for end in ends)
    return tr("{low} to {high}", low=low, high=high)
