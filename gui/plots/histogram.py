"""One histogram: its bars, its centre and spread, and what lies beyond its edges."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt

from core.base.arrays import Floats, Indices
from core.base.messages import phrase
from core.numbers.format import format_number, without_noise
from core.preview.cloud import Span
from core.preview.column import ColumnPreview
from core.preview.summary import Histogram, Summary, normal_curve
from core.steps import Landmarks
from gui.language.translate import number, tr
from gui.plots.chart import Axis, Chart, learned_range, padded, reference_rows
from gui.plots.marks import ACROSS_THE_PLOT, Bars, Colour, Mark, Polyline, segments
from gui.plots.targets import Targets

HEADROOM = 1.06  # a histogram's height, as a multiple of its tallest bar
_REFERENCES_DRAWN = 100
_MOST_SELECTED = 50_000  # of more, a sample shades the bars
_BAND_OPACITY = 0.16
_BAR_GAP = 0.04  # of a bar's width, on either side
_MOST_BARS_APART = 60  # the gaps between more would be thinner than a pixel
_TALLEST_TO_LOWEST = 60  # at most, so that a single row shows
_BEYOND = (
    phrase(("1 low value: {value}", "{count:,} values down to {value}")),
    phrase(("1 high value: {value}", "{count:,} values up to {value}")),
)


def bars_of(histogram: Histogram, colour: Colour, counts: Floats | None = None) -> Bars:
    """Give its bars or, with counts, a part of each."""
    edges, tallest = histogram.edges, histogram.counts.max()
    shown = histogram.counts if counts is None else counts
    gaps = np.diff(edges) * (_BAR_GAP if len(shown) <= _MOST_BARS_APART else 0)
    heights = np.where(shown, np.clip(shown, tallest / _TALLEST_TO_LOWEST, tallest), 0)
    return Bars(edges[:-1] + gaps, edges[1:] - gaps, 0, heights, colour)


@dataclass(frozen=True, eq=False)
class HistogramDrawing:
    shown: ColumnPreview
    side: int
    histogram: Histogram
    summary: Summary
    landmarks: Landmarks

    @property
    def figures(self) -> str:
        summary = self.summary
        if self.landmarks is Landmarks.MEAN_AND_SD:
            return tr(
                "Mean {mean}, SD {sd}",
                mean=number(summary.shown("mean")),
                sd=format_number(summary.sd),
            )
        median, iqr = number(summary.shown("median")), format_number(summary.q3 - summary.q1)
        return tr("Median {median}, IQR {iqr}", median=median, iqr=iqr)

    def chart(self, title: str, selected_rows: Indices, *, has_curve: bool) -> Chart:
        histogram, summary, side = self.histogram, self.summary, self.side
        fill, centre, band = ("before_fill", "after_fill")[side], summary.mean, summary.sd
        low, high = centre - band, centre + band
        if self.landmarks is not Landmarks.MEAN_AND_SD:
            centre, low, high = summary.median, summary.q1, summary.q3
        xs, ys = normal_curve(summary, histogram) if has_curve else np.empty((2, 0))
        top = HEADROOM * max(histogram.counts.max(), ys.max(initial=0))
        learned = self.shown.learned_range(side)
        marks: list[Mark] = [
            Bars(low, high, *ACROSS_THE_PLOT, fill, opacity=_BAND_OPACITY),
            bars_of(histogram, fill),
            Polyline([centre] * 2, ACROSS_THE_PLOT, "text", 1.5, Qt.PenStyle.DashLine),
        ]
        if has_curve:
            marks.append(Polyline(xs, ys, "text", 1.5))
        if learned:
            marks.append(learned_range(*segments(learned, learned, *ACROSS_THE_PLOT)))
        if len(references := self.shown.references(side, _REFERENCES_DRAWN)):
            marks.append(reference_rows(references, top / 25))
        below, above = map(self._beyond, (0, 1))
        sentence = tr(
            "Histogram of {column}: {count:,} values from {low} to {high}. {figures}.",
            column=title,
            count=summary.count,
            low=number(summary.shown("min")),
            high=number(summary.shown("max")),
            figures=self.figures,
        )
        return Chart(
            Axis(padded(*histogram.edges[[0, -1]], *(() if below or above else learned)), title),
            Axis((0, top), tr("Number of rows"), is_whole=True),
            marks,
            sentence,
            self._selection(selected_rows),
            (below and f"◀ {below}", above and f"{above} ▶"),
        )

    def targets(self, choose: Callable[[Span], None]) -> Targets:
        """Give the bars, each as high as the tallest, and then the labels of far values."""
        edges, counts = self.histogram.edges, self.histogram.counts
        ends = [end for end in (0, 1) if self.histogram.beyond[end]]
        half, halves = counts.max() / 2, np.diff(edges) / 2

        def name(index: int) -> str:
            if index >= len(counts):
                return self._beyond(ends[index - len(counts)])
            width = 2 * halves[index]
            low, high = (
                format_number(without_noise(e, width), 10 * width) for e in edges[index:][:2]
            )
            wording = phrase(("1 row from {low} to {high}", "{count:,} rows from {low} to {high}"))
            return tr(wording, count=counts[index], low=number(low), high=number(high))

        def span_of(index: int) -> Span:
            limits = np.array([-np.inf, *edges[:-1], np.nextafter(edges[-1], np.inf), np.inf])
            at = index + 1 if index < len(counts) else ends[index - len(counts)] * (len(counts) + 1)
            return limits[at], np.nextafter(limits[at + 1], -np.inf)

        xs = np.append(edges[:-1] + halves, np.take(ACROSS_THE_PLOT, np.array(ends, int)))
        return Targets(
            xs,
            np.full(len(xs), half),
            name,
            lambda index: choose(span_of(index)),
            lambda across, _: choose(across),
            np.append(halves, np.zeros(len(ends))),
            half,
        )

    def _beyond(self, end: int) -> str:
        count, value = self.histogram.beyond[end], (self.summary.min, self.summary.max)[end]
        return tr(_BEYOND[end], count=count, value=number(format_number(value))) if count else ""

    def _selection(self, rows: Indices) -> list[Mark]:
        if not len(rows):
            return []
        step = len(rows) // _MOST_SELECTED + 1
        values = self.shown.values_on(self.side, rows[::step])
        counts = np.histogram(values[~np.isnan(values)], self.histogram.edges)[0] * step
        return [bars_of(self.histogram, "text", counts)]
