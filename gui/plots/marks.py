"""What a plot is made of: plain values, each of which sets up its pyqtgraph item."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike, NDArray
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QTransform
from PySide6.QtWidgets import QGraphicsItem, QGraphicsSimpleTextItem

from core.base.arrays import Floats
from core.preview.cloud import Span
from gui.kit.theme import GROUP_COLOURS, Colours
from gui.plots.text_style import TextStyle

Colour = str  # the name of one of a theme's colours, such as "after_fill", or else "#rrggbb"
SHAPES = "●▲■◆▼★✚"  # they tell groups apart where colours cannot
# Each further round of the colours takes other shapes.
GROUP_STYLES = [
    (colour, SHAPES[(place + turn) % len(SHAPES)])
    for turn in range(3)
    for place, colour in enumerate(GROUP_COLOURS)
]
ACROSS_THE_PLOT = -math.inf, math.inf
_FAR = 1e5  # pixels; Qt cannot draw to a point that is much further off the page
_SEAM = 0.15  # pixels by which cells overlap, or a viewer shows white lines between them
_RING = QPainterPath()
for _radius in (0.5, 0.37):
    _RING.addEllipse(QPointF(), _radius, _radius)
_SYMBOLS = {
    shape: Symbols[name]
    for shape, name in zip(
        f"{SHAPES}◀▶✖", ("o", "t1", "s", "d", "t", "star", "+", "t3", "t2", "x"), strict=True
    )
} | {"○": _RING}


@dataclass(frozen=True)
class Frame:
    """Where a plot's numbers go, and in what colours and type.

    Items get pixels, not the data's units. Qt writes a transform to SVG with six digits, which
    would misplace dates, and a pen's width would not follow a figure's resolution.
    """

    box: QRectF
    x_span: Span
    y_span: Span
    colours: Colours
    text_style: TextStyle
    medium: Literal["screen", "picture", "drawing"] = "screen"
    zoom: float = 1  # a file's own pixels in one of ours

    def x(self, values: ArrayLike) -> Any:
        return self.box.left() + _pixels(values, self.x_span, self.box.width())

    def y(self, values: ArrayLike) -> Any:
        return self.box.bottom() - _pixels(values, self.y_span, self.box.height())

    def values_at(self, spot: QPointF) -> tuple[float, float]:
        box, (left, right), (low, high) = self.box, self.x_span, self.y_span
        x, y = (spot.x() - box.left()) / box.width(), (box.bottom() - spot.y()) / box.height()
        return left * (1 - x) + right * x, low * (1 - y) + high * y

    def colour(self, name: Colour, opacity: float = 1) -> QColor:
        colour = QColor(self.colours.resolve(name))
        colour.setAlphaF(opacity)
        return colour


class Mark:
    """Marks with equal values are equal, so that a plot which has not changed is left alone."""

    is_clipped = True

    def parts(self, frame: Frame) -> Iterable["Mark"]:
        """Give the marks that stand for it in this frame, each of which has one item."""
        return [self]

    def new_item(self) -> Any:
        raise NotImplementedError

    def set_up(self, item: Any, frame: Frame) -> None:
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(
            map(_are_equal, vars(self).values(), vars(other).values())
        )

    def __hash__(self) -> int:
        return hash(type(self))


@dataclass(frozen=True, eq=False)
class Polyline(Mark):
    xs: ArrayLike  # NaN lifts the pen, and an infinite value lies on the plot's edge
    ys: ArrayLike
    colour: Colour
    width: float = 1
    style: Qt.PenStyle = Qt.PenStyle.SolidLine

    def new_item(self) -> Any:
        return pg.PlotCurveItem()

    def set_up(self, item: Any, frame: Frame) -> None:
        pen = QPen(frame.colour(self.colour), self.width, self.style)
        pen.setCosmetic(self.width == 1 and frame.medium == "screen")  # many times as quick
        item.setData(frame.x(self.xs), frame.y(self.ys), pen=pen, connect="finite", antialias=True)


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

    def new_item(self) -> Any:
        return pg.BarGraphItem(x0=[], x1=[], y0=[], y1=[])

    def set_up(self, item: Any, frame: Frame) -> None:
        box = frame.box.adjusted(-2, -2, 2, 2)
        x0, x1 = (frame.x(xs).clip(box.left(), box.right()) for xs in (self.x0, self.x1))
        y0, y1 = (frame.y(ys).clip(box.top(), box.bottom()) for ys in (self.y0, self.y1))
        bars = np.column_stack(np.broadcast_arrays(x0, x1, y0, y1))
        x0, x1, y0, y1 = bars[~np.isnan(bars).any(axis=1)].T
        pen = QPen(frame.colour(self.outline)) if self.outline else None
        brush = frame.colour(self.colour, self.opacity)
        item.setOpts(x0=x0, x1=x1, y0=y0, y1=y1, pen=pen, brush=brush)


@dataclass(frozen=True, eq=False)
class Dots(Mark):
    xs: ArrayLike
    ys: ArrayLike
    colour: Colour
    size: float = 6  # pixels
    shape: str = "●"  # one of SHAPES, an arrowhead, "✖", or "○" for a ring
    opacity: float = 1

    def new_item(self) -> Any:
        return pg.ScatterPlotItem()

    def set_up(self, item: Any, frame: Frame) -> None:
        xs, ys = map(np.ravel, np.broadcast_arrays(frame.x(self.xs), frame.y(self.ys)))
        brush, symbol = frame.colour(self.colour, self.opacity), _SYMBOLS[self.shape]
        item.setExportMode(frame.medium == "drawing")  # outlines, in place of small pictures
        item.setData(
            xs,
            ys,
            size=self.size * frame.zoom,
            symbol=symbol,
            brush=brush,
            pen=None,
            antialias=True,
        )


@dataclass(frozen=True, eq=False)
class Image(Mark):
    pixels: NDArray[np.uint8]  # from the bottom, across, and red, green, blue and opacity
    x_span: Span
    y_span: Span

    def parts(self, frame: Frame) -> Iterable[Mark]:
        """Give a drawing rectangles, since a viewer would blur a picture."""
        return [_Cells(self) if frame.medium == "drawing" else self]

    def new_item(self) -> Any:
        return pg.ImageItem()

    def set_up(self, item: Any, frame: Frame) -> None:
        (left, right), (bottom, top) = frame.x(self.x_span), frame.y(self.y_span)
        item.setImage(self.pixels[::-1], autoLevels=False, axisOrder="row-major")
        item.setRect(QRectF(QPointF(left, top), QPointF(right, bottom)))


@dataclass(frozen=True, eq=False)
class _Cells(Mark):
    """An image as rectangles. Qt writes one as 4 numbers, and its outline in a path as 10."""

    image: Image

    def new_item(self) -> Any:
        return _CellsItem()

    def set_up(self, item: Any, frame: Frame) -> None:
        pixels = self.image.pixels
        xs = frame.x(np.linspace(*self.image.x_span, pixels.shape[1] + 1))
        ys = frame.y(np.linspace(*self.image.y_span, pixels.shape[0] + 1))
        j, i = np.nonzero(pixels[..., 3])
        boxes = np.column_stack([xs[i], ys[j + 1], xs[i + 1] - xs[i], ys[j] - ys[j + 1]])
        boxes += -_SEAM, -_SEAM, 2 * _SEAM, 2 * _SEAM
        filled = pixels[j, i]
        opacity = filled[:, 3:] / 255
        on_white = (filled[:, :3] * opacity + 255 * (1 - opacity)).round().astype(int)
        colours = on_white @ [1 << 16, 1 << 8, 1]
        item.box = frame.box
        item.cells = {colour: boxes[colours == colour] for colour in np.unique(colours).tolist()}


class _CellsItem(QGraphicsItem):
    """pyqtgraph's bars would set a brush for each cell, or take an item for each colour."""

    box = QRectF()
    cells: dict[int, Floats]  # the left, top, width and height of each, by colour

    def boundingRect(self) -> QRectF:
        return self.box

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        for colour, boxes in self.cells.items():
            rectangles = PrimitiveArray(QRectF, 4)  # as its bars do, to spare an object for each
            rectangles.resize(len(boxes))
            rectangles.ndarray()[:] = boxes
            painter.setBrush(QColor(colour))
            painter.drawRects(*rectangles.drawargs())


@dataclass(frozen=True, eq=False)
class Text(Mark):
    text: str
    x0: float  # it is shortened to fit between these two
    x1: float
    y: float
    colour: Colour = "text"
    side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft
    lines_down: float = 0  # from standing on y

    is_clipped = False

    def new_item(self) -> Any:
        return QGraphicsSimpleTextItem()  # a ranking has 250, and pyqtgraph's each make a document

    def set_up(self, item: Any, frame: Frame) -> None:
        (left, right), text_style = frame.x([self.x0, self.x1]), frame.text_style
        is_right = self.side == Qt.AlignmentFlag.AlignRight
        item.setFont(text_style.font)
        item.setText(text_style.shortened(self.text, right - left))
        item.setBrush(frame.colour(self.colour))
        top = frame.y(self.y) + (self.lines_down - 1) * text_style.line
        item.setPos(right - item.boundingRect().width() if is_right else left, top)


def outline_of(shape: str, size: float) -> QPainterPath:
    """Give a dot's outline, with its middle at 0, 0."""
    return QPainterPath(QTransform.fromScale(size, size).map(_SYMBOLS[shape]))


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
