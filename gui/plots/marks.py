"""What a plot is made of: plain values, which paint themselves on the screen and in a figure."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from core.base.arrays import Floats
from core.preview.cloud import Span
from gui.kit.theme import Colours
from gui.plots.lettering import Lettering

Colour = str  # the name of one of a theme's colours, such as "after_fill", or else "#rrggbb"
SHAPES = "●▲■◆▼★✚"  # they tell groups apart where colours cannot
ACROSS_THE_PLOT = -math.inf, math.inf
_FAR = 1e5  # pixels; Qt cannot draw to a point that is much further off the page
_OVERHANG = 6  # pixels, so that a dot on the edge stays whole
_SEAM = 0.15  # pixels by which cells overlap, or a viewer shows white lines between them
_POLYGONS = {  # the first corner's angle, and each corner's distance from the middle
    "▲": (-90, [0.62] * 3),
    "▼": (90, [0.62] * 3),
    "◀": (180, [0.55] * 3),
    "▶": (0, [0.55] * 3),
    "■": (45, [0.65] * 4),
    "◆": (0, [0.45, 0.58] * 2),
    "★": (-90, [0.6, 0.25] * 5),
    "✚": (-15, [0.55, 0.55, 0.2] * 4),
    "✖": (30, [0.55, 0.55, 0.2] * 4),
}


@dataclass(frozen=True)
class Frame:
    """Where a plot's numbers go, and in what colours and type."""

    box: QRectF
    across: Span
    up: Span
    colours: Colours
    lettering: Lettering
    pixel_ratio: float | None = None  # of the screen. A figure has none, and gets exact outlines.

    def x(self, values: ArrayLike) -> Any:
        return self.box.left() + _pixels(values, self.across, self.box.width())

    def y(self, values: ArrayLike) -> Any:
        return self.box.bottom() - _pixels(values, self.up, self.box.height())

    def values_at(self, spot: QPointF) -> tuple[float, float]:
        box, (left, right), (low, high) = self.box, self.across, self.up
        x, y = (spot.x() - box.left()) / box.width(), (box.bottom() - spot.y()) / box.height()
        return left * (1 - x) + right * x, low * (1 - y) + high * y

    def colour(self, name: Colour, opacity: float = 1) -> QColor:
        colour = QColor(getattr(self.colours, name, name))
        colour.setAlphaF(opacity)
        return colour


class Mark:
    """Marks with equal values are equal, so that a plot which has not changed is not painted."""

    def paint(self, painter: QPainter, frame: Frame) -> None:
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(
            map(_are_equal, vars(self).values(), vars(other).values())
        )

    def __hash__(self) -> int:
        return hash(type(self))


@dataclass(frozen=True, eq=False)
class Line(Mark):
    xs: ArrayLike  # NaN lifts the pen, and an infinite value lies on the plot's edge
    ys: ArrayLike
    colour: Colour
    width: float = 1
    style: Qt.PenStyle = Qt.PenStyle.SolidLine

    def paint(self, painter: QPainter, frame: Frame) -> None:
        pen = QPen(frame.colour(self.colour), self.width, self.style)
        pen.setCosmetic(self.width == 1 and frame.pixel_ratio is not None)  # many times as quick
        if len(xs := frame.x(self.xs)):
            painter.strokePath(arrayToQPath(xs, frame.y(self.ys), "finite"), pen)


def segments(x0: ArrayLike, x1: ArrayLike, y0: ArrayLike, y1: ArrayLike) -> tuple[Floats, Floats]:
    """Give the points of a Line that joins each x0, y0 to its x1, y1."""
    ends = np.broadcast_arrays(x0, x1, np.nan, y0, y1, np.nan)
    return np.ravel(ends[:3], order="F"), np.ravel(ends[3:], order="F")


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    """Rectangles of one colour. Stacked bars are one of these for each part."""

    x0: ArrayLike
    x1: ArrayLike
    y0: ArrayLike
    y1: ArrayLike
    colour: Colour
    outline: Colour | None = None
    opacity: float = 1

    def paint(self, painter: QPainter, frame: Frame) -> None:
        box = frame.box.adjusted(-2, -2, 2, 2)
        x0, x1 = (frame.x(xs).clip(box.left(), box.right()) for xs in (self.x0, self.x1))
        y0, y1 = (frame.y(ys).clip(box.top(), box.bottom()) for ys in (self.y0, self.y1))
        bars = np.column_stack(np.broadcast_arrays(x0, y0, x1 - x0, y1 - y0))
        bars = bars[~np.isnan(bars).any(axis=1)]
        painter.setPen(frame.colour(self.outline) if self.outline else Qt.PenStyle.NoPen)
        painter.setBrush(frame.colour(self.colour, self.opacity))
        painter.drawRects([QRectF(*bar).normalized() for bar in bars.tolist()])


@dataclass(frozen=True, eq=False)
class Dots(Mark):
    xs: ArrayLike
    ys: ArrayLike
    colour: Colour
    size: float = 6  # pixels
    shape: str = "●"  # one of SHAPES, an arrowhead, "✖", or "○" for a ring
    opacity: float = 1

    def paint(self, painter: QPainter, frame: Frame) -> None:
        box = frame.box.adjusted(-_OVERHANG, -_OVERHANG, _OVERHANG, _OVERHANG)
        xs, ys = map(np.ravel, np.broadcast_arrays(frame.x(self.xs), frame.y(self.ys)))
        inside = (xs >= box.left()) & (xs <= box.right()) & (ys >= box.top()) & (ys <= box.bottom())
        colour, path = frame.colour(self.colour, self.opacity), outline_of(self.shape, self.size)
        painter.setClipRect(box)
        if (ratio := frame.pixel_ratio) is None:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            for x, y in zip(xs[inside].tolist(), ys[inside].tolist(), strict=True):
                painter.drawPath(path.translated(x, y))
            return
        # Thousands of dots follow a slider only as copies of one picture.
        side = 2 * math.ceil(self.size * ratio * 0.7)
        stamp = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
        stamp.fill(0)
        with QPainter(stamp) as stamping:
            stamping.setRenderHint(QPainter.RenderHint.Antialiasing)
            stamping.setTransform(QTransform(ratio, 0, 0, ratio, side / 2, side / 2))
            stamping.fillPath(path, colour)
        painter.scale(1 / ratio, 1 / ratio)
        corners = (np.array([xs[inside], ys[inside]]) * ratio - side / 2).tolist()
        for corner in map(QPointF, *corners):
            painter.drawImage(corner, stamp)


@dataclass(frozen=True, eq=False)
class Cells(Mark):
    pixels: NDArray[np.uint8]  # from the bottom, across, and red, green, blue and opacity
    across: Span
    up: Span

    def paint(self, painter: QPainter, frame: Frame) -> None:
        height, width, _ = self.pixels.shape
        xs = frame.x(np.linspace(*self.across, width + 1)).tolist()
        ys = frame.y(np.linspace(*self.up, height + 1)).tolist()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        if frame.pixel_ratio is not None:
            data = self.pixels[::-1].tobytes()
            image = QImage(data, width, height, QImage.Format.Format_RGBA8888)
            painter.drawImage(QRectF(QPointF(xs[0], ys[-1]), QPointF(xs[-1], ys[0])), image)
            return
        # A figure gets rectangles, since a viewer would blur a picture.
        opacity = self.pixels[..., 3:] / 255
        on_white = (self.pixels[..., :3] * opacity + 255 * (1 - opacity)).round().astype(int)
        colours = on_white @ [1 << 16, 1 << 8, 1]
        paths: dict[int, QPainterPath] = {}
        for j, i in np.argwhere(self.pixels[..., 3]).tolist():
            cell = QRectF(QPointF(xs[i], ys[j]), QPointF(xs[i + 1], ys[j + 1])).normalized()
            cell.adjust(-_SEAM, -_SEAM, _SEAM, _SEAM)
            paths.setdefault(int(colours[j, i]), QPainterPath()).addRect(cell)
        for colour, path in paths.items():
            path.setFillRule(Qt.FillRule.WindingFill)
            painter.fillPath(path, QColor(colour))


@dataclass(frozen=True, eq=False)
class Words(Mark):
    text: str
    x0: float  # it is shortened to fit between these two
    x1: float
    y: float
    colour: Colour = "text"
    side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft
    hangs: bool = False  # from y, on which it would otherwise stand

    def paint(self, painter: QPainter, frame: Frame) -> None:
        (left, right), line = frame.x([self.x0, self.x1]), frame.lettering.line
        box = QRectF(left, frame.y(self.y) - (0 if self.hangs else line), right - left, line)
        painter.setClipping(False)
        frame.lettering.write(painter, self.text, box, frame.colour(self.colour), self.side)


@lru_cache(maxsize=64)
def outline_of(shape: str, size: float) -> QPainterPath:
    """Give a dot's outline, with its middle at 0, 0."""
    path = QPainterPath()
    if shape in _POLYGONS:
        start, reaches = _POLYGONS[shape]
        angles = np.radians(start + np.linspace(0, 360, len(reaches), endpoint=False))
        corners = size * np.array(reaches) * [np.cos(angles), np.sin(angles)]
        path.addPolygon(QPolygonF(list(map(QPointF, *corners.tolist()))))
        path.closeSubpath()
    else:
        for radius in (size / 2, size / 2 - 1.6)[: 2 if shape == "○" else 1]:
            path.addEllipse(QPointF(), radius, radius)
    return path


def _are_equal(one: Any, other: Any) -> bool:
    if isinstance(one, dict):
        return one.keys() == other.keys() and all(_are_equal(one[key], other[key]) for key in one)
    are_arrays = isinstance(one, np.ndarray) and isinstance(other, np.ndarray)
    return one is other or np.array_equal(one, other, equal_nan=are_arrays)


def _pixels(values: ArrayLike, span: Span, length: float) -> Any:
    values = np.asarray(values, float)
    with np.errstate(over="ignore"):
        shares = (values / 2 - span[0] / 2) / (span[1] / 2 - span[0] / 2)
        return (np.where(np.isinf(values), values > 0, shares) * length).clip(-_FAR, _FAR)
