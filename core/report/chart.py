"""A histogram laid out for the report's SVG."""

from dataclasses import dataclass

import numpy as np

from core.base.messages import NumberText
from core.numbers.format import format_number, without_noise
from core.preview.summary import Histogram
from core.preview.ticks import round_ticks

_LEFT, _RIGHT, _TOP, _BOTTOM = 62, 322, 22, 112
_THINNEST = 1.5  # so that a bar of one value shows beside one of thousands
_LETTERS_ALONG = 32  # of labels, that fit under the bars with room between them


@dataclass(frozen=True)
class SvgChart:
    bars: list[tuple[float, float, float, float]]  # x, y, width and height
    x_ticks: list[tuple[float, NumberText]]
    y_ticks: list[tuple[float, NumberText]]
    left = _LEFT
    right = _RIGHT
    top = _TOP
    bottom = _BOTTOM

    @classmethod
    def of(cls, histogram: Histogram) -> "SvgChart":
        edges, counts = histogram.edges, histogram.counts
        low, high, tallest = float(edges[0]), float(edges[-1]), int(counts.max())

        def x_of(value: float) -> float:
            return round(_LEFT + (_RIGHT - _LEFT) * ((value - low) / (high - low)), 1)

        def height_of(count: float) -> float:
            return round((_BOTTOM - _TOP) * count / tallest, 1)

        xs, bars = list(map(x_of, edges.tolist())), []
        for place in np.flatnonzero(counts).tolist():
            height = max(height_of(int(counts[place])), _THINNEST)
            width = round(xs[place + 1] - xs[place], 1)
            bars.append((xs[place], round(_BOTTOM - height, 1), width, height))
        along = next(
            (own for most in (8, 6, 4) if _fit(own := _ticks(low, high, most))),
            _ticks(low, high, 4)[:1],
        )
        up = _ticks(0, tallest, 6, whole=True)
        return cls(
            bars,
            [(x_of(value), text) for value, text in along],
            [(round(_BOTTOM - height_of(value), 1), text) for value, text in up],
        )


def _fit(ticks: list[tuple[float, NumberText]]) -> bool:
    return max((len(text) for _, text in ticks), default=0) * len(ticks) <= _LETTERS_ALONG


def _ticks(
    low: float, high: float, most: int, *, whole: bool = False
) -> list[tuple[float, NumberText]]:
    values, step = round_ticks((low, high), most, whole=whole)
    return [(value, format_number(without_noise(value, step), step)) for value in values]
