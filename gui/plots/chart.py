"""A chart: all that one plot shows, at no size and in no theme yet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import Qt

from core.numbers.format import format_number
from core.preview.cloud import Span
from gui.language.translate import number
from gui.plots.marks import Dots, Mark, Polyline

Ticks = Sequence[tuple[float, str]]
_PADDING = 0.04  # of a span, at either end


@dataclass(frozen=True)
class Axis:
    span: Span
    title: str = ""
    names: Ticks | None = None  # in place of numbers
    is_whole: bool = False  # it counts something
    is_dated: bool = False  # its values are seconds since 1970
    is_shown: bool = True
    is_shared: bool = False  # beside another plot, that one's names serve for it too

    @classmethod
    def of_rows(cls, names: Sequence[str], *, is_shared: bool = False) -> "Axis":
        """Name the levels 0, -1, -2, …"""
        levels = [(-float(index), name) for index, name in enumerate(names)]
        return cls((0.4 - len(names), 0.6), names=levels, is_shared=is_shared)

    def format(self, value: float) -> str:
        if self.is_dated:
            return str(np.datetime64(int(value), "s")).removesuffix("T00:00:00").replace("T", " ")
        return number(format_number(value, self.span[1] - self.span[0]))

    def union(self, earlier: "Axis") -> "Axis":
        lows, highs = zip(self.span, earlier.span, strict=True)
        return replace(self, span=(min(lows), max(highs)))


@dataclass(frozen=True)
class Chart:
    x_axis: Axis
    y_axis: Axis
    marks: Sequence[Mark]  # from the back to the front
    summary: str = ""  # what it shows, in a sentence for a screen reader
    selection: Sequence[Mark] = ()  # a figure has these only if asked
    far_values: tuple[str, str] = "", ""  # labels for what lies beyond the left and the right edge
    keeps_aspect: bool = False

    def beside_another(self) -> "Chart":
        if not self.y_axis.is_shared:
            return self
        return replace(self, y_axis=Axis(self.y_axis.span, is_shown=False))


def learned_range(xs: ArrayLike, ys: ArrayLike) -> Polyline:
    """Outline the range that the scaling was learned from."""
    return Polyline(xs, ys, "learned", 2, Qt.PenStyle.DotLine)


def reference_rows(xs: ArrayLike, ys: ArrayLike) -> Dots:
    return Dots(xs, ys, "learned", 10, "◆")


def padded(*values: float) -> Span:
    """Give a span that holds all the values, with a little room."""
    low, high = min(values), max(values)
    margin = high * _PADDING - low * _PADDING  # high - low could overflow
    return widened((low - margin, high + margin))


def widened(span: Span) -> Span:
    """Give some length to a span that has none."""
    margin = 0 if span[0] < span[1] else abs(span[0]) / 10 or 1
    return span[0] - margin, span[1] + margin
