"""The chart of a ranking, for the screen and for a figure."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np
from PySide6.QtCore import QPointF

from core.base.arrays import Floats
from core.base.messages import NumberText
from core.preview.cloud import Span
from core.preview.ranking_bars import RankingBars
from core.writing.plain_table import NumberColumn
from gui.kit.theme import GROUP_COLOURS
from gui.language.translate import number, tr
from gui.plots.chart import Axis, Chart, padded
from gui.plots.marks import Bars, Dots, Frame, Mark, Polyline, Text

HALF_BAR = 0.35
MOST_LINES = 250  # of a figure, which the tallest page holds
_ROOM_FOR_SCORES = 0.14  # of the axis
_GAP = 6  # pixels
_LEAST_ROOM = 0.7  # line heights for a bar, below which the numbers would overlap


@dataclass(frozen=True, eq=False)
class _Scores(Mark):
    """Each bar's number, after its end."""

    texts: Sequence[str]
    xs: Floats
    ys: Floats

    def parts(self, frame: Frame) -> Iterator[Text]:
        if frame.y(0) - frame.y(1) < _LEAST_ROOM * frame.text_style.line:
            return
        for text, end, y in zip(self.texts, frame.x(self.xs), self.ys, strict=True):
            left = min(end + _GAP, frame.box.right() - frame.text_style.width(text))
            yield Text(text, frame.values_at(QPointF(left, 0))[0], np.inf, y, lines_down=0.5)


def lines_of(bars: RankingBars, *, with_groups: bool) -> list[str]:
    lines = [
        tr("{rank:,}. {name}", rank=int(rank), name=name)
        for rank, name in zip(bars.ranks, bars.names, strict=True)
    ]
    if with_groups and bars.groups:
        return [f"{tr(group)}  ·  {line}" for group, line in zip(bars.groups, lines, strict=True)]
    return lines


def scores_of(bars: RankingBars, places: int | None, footnotes: Mapping[int, str]) -> list[str]:
    texts = NumberColumn("", bars.scores.__getitem__, places).shown(slice(None))
    pairs = zip(texts.to_pylist(), bars.rows.tolist(), strict=True)
    return [number(NumberText(text)) + footnotes.get(row, "") for text, row in pairs]


def chart_of(
    bars: RankingBars,
    title: str,
    reach: Span,
    places: int | None,
    footnotes: Mapping[int, str],
    *,
    is_figure: bool = False,
) -> Chart:
    """A figure names each group once, on a line of its own, if the page has room for that."""
    levels, names = -np.arange(len(bars.rows), dtype=float), lines_of(bars, with_groups=True)
    firsts = [at for at, group in enumerate(bars.groups) if not at or group != bars.groups[at - 1]]
    if is_figure and firsts and len(names) + len(firsts) <= MOST_LINES:
        names = lines_of(bars, with_groups=False)
        for first in reversed(firsts):
            names.insert(first, tr(bars.groups[first]))
            levels[first:] -= 1
    colours = GROUP_COLOURS if bars.parts else repeat("after_fill")
    marks: list[Mark] = [
        Bars(start, end, levels - HALF_BAR, levels + HALF_BAR, colour, "surface")
        for start, end, colour in zip(bars.starts, bars.ends, colours, strict=False)
    ]
    low, high = min(0, reach[0], bars.ends.min()), max(0, reach[1], bars.ends.max())
    if low < 0:
        marks.append(Polyline([0, 0], [-np.inf, np.inf], "muted"))
    if bars.is_two_sided:
        marks.append(Dots(bars.scores, levels, "text", 8, "◆"))
    scores, lines = scores_of(bars, places, footnotes), lines_of(bars, with_groups=True)
    marks.append(_Scores(scores, bars.ends.max(axis=0, initial=0), levels))
    left, right = padded(low, high + (high - low) * _ROOM_FOR_SCORES)
    summary = tr(
        "Bars of {score}, from {first} with {highest} to {last} with {lowest}.",
        score=title,
        first=lines[0],
        highest=scores[0],
        last=lines[-1],
        lowest=scores[-1],
    )
    return Chart(Axis((left if low else 0, right), title), Axis.of_rows(names), marks, summary)
