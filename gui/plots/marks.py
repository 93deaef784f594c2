"""A plot's marks as plain values in the light colours, which any painter can draw at any size.

pyqtgraph's own exporters keep the screen's size and theme, and its SVG exporter fails.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPen, QTransform

from core.base.arrays import Floats
from core.preview.cloud import Span
from gui.kit.theme import on_paper

_FAR = 1e5  # pixels; Qt cannot draw to a point that is much further off the page
_DOT_SCALE = 0.85  # print is sharper than a screen
_SEAM = 0.15  # pixels by which cells overlap, or a viewer shows white lines between them
_TYPE_ON_SCREEN, _SMALLEST_TYPE = 12, 9  # pixels; the second is about 7 points


@dataclass(frozen=True)
class Frame:
    """Where a plot's numbers go on the page."""

    box: QRectF
    across: Span
    up: Span
    shrinkage: float = 1  # its width, as a share of that on the screen

    def x(self, values: Any) -> Any:
        return self.box.left() + _pixels(values, self.across, self.box.width())

    def y(self, values: Any) -> Any:
        return self.box.bottom() - _pixels(values, self.up, self.box.height())


@dataclass(frozen=True, eq=False)
class Line:
    xs: Floats
    ys: Floats
    connect: Any  # as pyqtgraph's
    pen: QPen

    def paint(self, painter: QPainter, frame: Frame) -> None:
        path = pg.arrayToQPath(frame.x(self.xs), frame.y(self.ys), self.connect)
        painter.strokePath(path, self.pen)


@dataclass(frozen=True, eq=False)
class Bars:
    edges: Floats  # left, bottom, right and top of each
    looks: list[tuple[QPen, QBrush]]

    def paint(self, painter: QPainter, frame: Frame) -> None:
        for (left, bottom, right, top), (pen, brush) in zip(self.edges, self.looks, strict=True):
            corners = QPointF(frame.x(left), frame.y(top)), QPointF(frame.x(right), frame.y(bottom))
            painter.setPen(pen)
            painter.setBrush(brush)
            painter.drawRect(QRectF(*corners).normalized().intersected(_around(frame.box)))


@dataclass(frozen=True, eq=False)
class Spots:
    xs: Floats
    ys: Floats
    looks: list[tuple[QPainterPath, QPen, QBrush]]

    def paint(self, painter: QPainter, frame: Frame) -> None:
        inside, last = _around(frame.box), None
        painter.setClipRect(inside)  # a dot on the edge stays whole
        for x, y, look in zip(frame.x(self.xs), frame.y(self.ys), self.looks, strict=True):
            if look is not last:  # each change of the brush adds to an SVG's size
                painter.setPen(look[1])
                painter.setBrush(look[2])
                last = look
            if inside.contains(x, y):
                painter.drawPath(look[0].translated(x, y))


@dataclass(frozen=True, eq=False)
class Cells:
    """A picture's pixels as rectangles, since a viewer would blur the picture itself."""

    pixels: NDArray[np.uint8]  # up, across, and red, green, blue and opacity
    across: Span
    up: Span

    def paint(self, painter: QPainter, frame: Frame) -> None:
        opacity = self.pixels[..., 3:] / 255
        on_white = (self.pixels[..., :3] * opacity + 255 * (1 - opacity)).round().astype(int)
        colours = on_white @ [1 << 16, 1 << 8, 1]
        xs = frame.x(np.linspace(*self.across, colours.shape[1] + 1)).tolist()
        ys = frame.y(np.linspace(*self.up, colours.shape[0] + 1)).tolist()
        paths: dict[int, QPainterPath] = {}
        for j, i in np.argwhere(self.pixels[..., 3]).tolist():
            cell = QRectF(QPointF(xs[i], ys[j]), QPointF(xs[i + 1], ys[j + 1])).normalized()
            cell.adjust(-_SEAM, -_SEAM, _SEAM, _SEAM)
            paths.setdefault(int(colours[j, i]), QPainterPath()).addRect(cell)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for colour, path in paths.items():
            path.setFillRule(Qt.FillRule.WindingFill)
            painter.fillPath(path, QColor(colour))


@dataclass(frozen=True, eq=False)
class Words:
    text: str
    place: QPointF
    anchor: QPointF  # the point of the text that is at that place, in shares of its size
    colour: QColor
    angle: float

    def paint(self, painter: QPainter, frame: Frame) -> None:
        font = painter.font()
        fitting = max(int(_TYPE_ON_SCREEN * frame.shrinkage), _SMALLEST_TYPE)  # as it was placed
        font.setPixelSize(min(font.pixelSize(), fitting))
        painter.setFont(font)
        size = painter.boundingRect(QRectF(), Qt.AlignmentFlag.AlignLeft, self.text).size()
        corner = QPointF(-self.anchor.x() * size.width(), -self.anchor.y() * size.height())
        painter.setClipping(False)
        painter.setPen(self.colour)
        painter.translate(frame.x(self.place.x()), frame.y(self.place.y()))
        painter.rotate(-self.angle)
        painter.drawText(QRectF(corner, size), Qt.TextFlag.TextDontClip, self.text)


class Mark(Protocol):
    def paint(self, painter: QPainter, frame: Frame) -> None: ...


class SelfDrawn(pg.GraphicsObject):  # type: ignore[misc]
    """An item that has its own mark."""

    def mark(self) -> Mark | None:
        raise NotImplementedError


def marks_of(parent: Any) -> Iterator[Mark]:
    """Copy what an item's children show, from the back to the front."""
    for item in parent.childItems():
        if item.isVisibleTo(parent):
            if mark := _mark(item):
                yield mark
            yield from marks_of(item)


def _mark(item: Any) -> Mark | None:
    match item:
        case SelfDrawn():
            return item.mark()
        case pg.PlotCurveItem() if item.xData is not None and len(item.xData):
            xs, ys = (np.array(values, float) for values in item.getData())
            return Line(xs, ys, item.opts["connect"], _pen(item.opts["pen"]))
        case pg.ScatterPlotItem() if len(item.data):
            return _spots(item)
        case pg.BarGraphItem():
            return _bars(item)
        case pg.InfiniteLine():
            xs, ys = np.full(2, float(item.value())), np.array([-np.inf, np.inf])
            xs, ys = (xs, ys) if item.angle else (ys, xs)
            return Line(xs, ys, "all", _pen(item.pen))
        case pg.LinearRegionItem():
            low, high = item.getRegion()
            edges = [low, -np.inf, high, np.inf]
            if item.orientation != "vertical":
                edges = [-np.inf, low, np.inf, high]
            return Bars(np.array([edges]), [(_pen(None), _brush(item.brush))])
        case pg.ImageItem() if item.image is not None:
            box = item.mapRectToParent(item.boundingRect())
            return Cells(item.image.copy(), (box.left(), box.right()), (box.top(), box.bottom()))
        case pg.TextItem() if text := item.toPlainText():
            return Words(text, item.pos(), QPointF(item.anchor), on_paper(item.color), item.angle)
    return None


def _bars(item: Any) -> Bars:
    edges = np.column_stack(np.broadcast_arrays(*item._getNormalizedCoords())).astype(float)
    pens, brushes = item.opts.get("pens"), item.opts.get("brushes")
    looks = [
        (
            _pen(item.opts["pen"] if pens is None else pens[place]),
            _brush(item.opts["brush"] if brushes is None else brushes[place]),
        )
        for place in range(len(edges))
    ]
    return Bars(edges, looks)


def _spots(item: Any) -> Spots:
    known: dict[tuple[int, float, int, int], tuple[QPainterPath, QPen, QBrush]] = {}
    looks, shown = [], item.data["visible"]
    styles = list(item._style(["symbol", "size", "pen", "brush"], idx=shown))
    for symbol, size, pen, brush in zip(*styles, strict=True):
        if (key := (id(symbol), size, id(pen), id(brush))) not in known:
            shape = Symbols[symbol] if isinstance(symbol, str) else symbol
            scale = QTransform.fromScale(size * _DOT_SCALE, size * _DOT_SCALE)
            known[key] = scale.map(shape), _pen(pen), _brush(brush)
        looks.append(known[key])
    return Spots(item.data["x"][shown], item.data["y"][shown], looks)


def _pen(given: Any) -> QPen:
    pen = QPen(pg.mkPen(given))
    pen.setColor(on_paper(pen.color()))
    pen.setCosmetic(False)  # or it would get thinner as the resolution rises
    pen.setWidthF(pen.widthF() or 1)
    return pen


def _brush(given: Any) -> QBrush:
    brush = QBrush(pg.mkBrush(given))
    brush.setColor(on_paper(brush.color()))
    return brush


def _around(box: QRectF) -> QRectF:
    return box.adjusted(-4, -4, 4, 4)


def _pixels(values: Any, span: Span, length: float) -> Any:
    """Measure along an axis. An endless value, as of a line across the plot, is at its end."""
    with np.errstate(over="ignore"):
        shares = (np.asarray(values, float) / 2 - span[0] / 2) / (span[1] / 2 - span[0] / 2)
        shares = np.where(np.isinf(values), shares > 0, shares)
        return np.clip(shares * length, -_FAR, _FAR)
