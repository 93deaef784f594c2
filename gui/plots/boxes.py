"""Box plots on one shared axis, with the first at the top."""

from collections.abc import Callable, Sequence

import numpy as np

from core.base.messages import phrase
from core.preview.cloud import Span
from core.preview.summary import Summary
from gui.language.translate import number, tr
from gui.plots.marks import ACROSS_THE_PLOT, Bars, Dots, Mark, Polyline, segments
from gui.plots.pane import Pane
from gui.plots.targets import Targets

BOX_KEY = phrase("Box: the middle half. Line: the median. Dots: outliers.")
_HALF_BOX = 0.3


class Boxes:
    def __init__(
        self,
        names: Sequence[str],
        summaries: Sequence[Summary | None],
        span: Span = ACROSS_THE_PLOT,
    ) -> None:
        """Outliers beyond the span become arrows at its ends."""
        self.lines = [line for line, summary in enumerate(summaries) if summary]
        self._names, self._span = [names[line] for line in self.lines], span
        self._drawn = drawn = list(filter(None, summaries))
        self._levels = -np.array(self.lines, float)
        beyond = np.nextafter(span, ACROSS_THE_PLOT)
        dots = [np.unique(summary.outliers.clip(*beyond)) for summary in drawn]
        self.outliers = np.concatenate([[], *dots])  # one just beyond the span is an arrow
        self.levels = np.repeat(self._levels, np.array(list(map(len, dots)), int))

    def marks(self, pane: Pane) -> list[Mark]:
        levels, xs, (least, most) = self._levels, self.outliers, self._span
        low, q1, median, q3, high = np.reshape(
            [(s.whiskers[0], s.q1, s.median, s.q3, s.whiskers[1]) for s in self._drawn], (-1, 5)
        ).T
        foot, top = levels - _HALF_BOX, levels + _HALF_BOX
        kinds = (xs < least, 10, "◀"), (xs > most, 10, "▶"), ((xs >= least) & (xs <= most), 4, "●")
        return [
            Polyline(*segments(low, high, levels, levels), pane.side),
            Bars(q1, q3, foot, top, pane.fill, pane.side),
            Polyline(*segments(median, median, foot, top), "text", 1.5),
            *(Dots(xs[are], self.levels[are], pane.side, size, s) for are, size, s in kinds),
        ]

    def summary(self, title: str) -> str:
        if not self._drawn:
            return ""
        medians = [summary.median for summary in self._drawn]
        low, high = int(np.argmin(medians)), int(np.argmax(medians))
        return tr(
            "Box plots: {title}. The medians run from {low} ({first}) to {high} ({last}).",
            title=title,
            low=number(self._drawn[low].shown("median")),
            first=self._names[low],
            high=number(self._drawn[high].shown("median")),
            last=self._names[high],
        )

    def targets(self, choose: Callable[[int], None]) -> Targets:
        """Give the boxes. `choose` gets the line of one."""
        q1, q3 = np.reshape([(summary.q1, summary.q3) for summary in self._drawn], (-1, 2)).T
        return Targets(
            q1 / 2 + q3 / 2,
            self._levels,
            self._name,
            lambda index: choose(self.lines[index]),
            half_widths=q3 / 2 - q1 / 2,
            half_heights=_HALF_BOX,
            in_lines=True,
            fills_lines=True,
        )

    def _name(self, index: int) -> str:
        median, q1, q3 = (number(self._drawn[index].shown(key)) for key in ("median", "q1", "q3"))
        figures = tr("Median {median}, middle half {q1} to {q3}", median=median, q1=q1, q3=q3)
        return tr("{method}: {detail}", method=self._names[index], detail=figures)
