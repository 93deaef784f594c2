"""The picture of one plate. The same painter serves the screen and a saved figure."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QLinearGradient, QPainter, QPen

from core.base.arrays import Floats, Mask
from core.base.messages import phrase
from core.plan.well_roles import WellRole
from core.table.wells import ROW_LETTERS
from gui.kit import theme
from gui.language.translate import tr
from gui.plots.marks import SHAPES, Frame, Mark, outline_of
from gui.plots.pane import Side

LETTERS = {WellRole.BLANK: phrase("B"), WellRole.CONTROL: phrase("C")}
_LEFT, _TOP, _FOOT, _RIM = 16, 15, 18, 3  # pixels for the letters, the numbers and the scale
_WELL, _WIDEST_PITCH = 0.86, 48  # a well's share of the distance to the next, and that in pixels
_TYPE, _LEAST_FOR_LETTERS, _LABEL_ROOM = 11, 10, 15  # pixels
_PALEST, _DARK_WELL = 0.06, 140  # a share of the full colour, and a lightness out of 255
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
Well = tuple[int, int]  # its row and column, where -1 is the heading


@dataclass(frozen=True)
class WellGeometry:
    """Where a plate's wells lie in a box."""

    wells: QRectF
    pitch: float

    @classmethod
    def within(cls, box: QRectF, shape: tuple[int, ...]) -> "WellGeometry":
        room = box.adjusted(_LEFT + _RIM, _TOP + _RIM, -_RIM - 1, -_FOOT - _RIM)
        pitch = max(min(room.height() / shape[0], room.width() / shape[1], _WIDEST_PITCH), 1)
        wells = QRectF(0, 0, pitch * shape[1], pitch * shape[0])
        wells.moveCenter(room.center())
        return cls(wells, pitch)

    def box_of(self, row: int, column: int) -> QRectF:
        corner = self.wells.topLeft() + QPointF(column, row) * self.pitch
        return QRectF(corner.x(), corner.y(), self.pitch, self.pitch)

    def well_at(self, spot: QPointF) -> Well:
        """Give the nearest well or heading, which may lie beyond the last row or column."""
        steps = (spot - self.wells.topLeft()) / self.pitch
        return max(math.floor(steps.y()), -1), max(math.floor(steps.x()), -1)

    def holds(self, spot: QPointF) -> bool:
        return self.wells.adjusted(-_LEFT - _RIM, -_TOP - _RIM, 0, 0).contains(spot)


@dataclass(frozen=True, eq=False)
class PlateDrawing(Mark):
    side: Side
    levels: Floats  # of each well, from 0 to 1; NaN without a number
    ends: tuple[str, str]  # of the scale
    roles: dict[WellRole, Mask]
    members: NDArray[np.int8] | None = None  # each well's label, to show instead; -1 for none

    def new_item(self) -> Any:
        return _PlateItem()

    def set_up(self, item: Any, frame: Frame) -> None:
        item.show_plate(self, frame)

    def paint(self, painter: QPainter, frame: Frame) -> None:
        grid, font = WellGeometry.within(frame.box, self.levels.shape), QFont(frame.text_style.font)
        colours = frame.colours
        font.setPixelSize(min(_TYPE, max(int(grid.pitch * 0.7), _TYPE - 2)))
        painter.setFont(font)
        painter.setPen(QColor(colours.line))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(grid.wells.adjusted(-_RIM, -_RIM, _RIM, _RIM), 6, 6)
        self._headings(painter, grid, colours)
        if self.members is None:
            self._scale(painter, grid, colours)
        font.setPixelSize(max(min(_TYPE, int(grid.pitch * 0.65)), 1))
        font.setBold(True)
        painter.setFont(font)
        self._wells(painter, grid, colours)

    def _headings(self, painter: QPainter, grid: WellGeometry, colours: theme.Colours) -> None:
        painter.setPen(QColor(colours.muted))
        up, across = self.levels.shape
        for row in range(0, up, math.ceil(painter.font().pixelSize() / grid.pitch)):
            box = grid.box_of(row, 0)
            box = QRectF(box.left() - _LEFT - _RIM, box.top(), _LEFT, grid.pitch)
            painter.drawText(box, _CENTRED, ROW_LETTERS[row])
        for column in range(0, across, math.ceil(_LABEL_ROOM / grid.pitch)):
            box = grid.box_of(0, column)
            box = QRectF(box.left(), box.top() - _TOP - _RIM, grid.pitch, _TOP)
            painter.drawText(box, _CENTRED, str(column + 1))

    def _scale(self, painter: QPainter, grid: WellGeometry, colours: theme.Colours) -> None:
        bar = QRectF(0, 0, grid.wells.width() / 3, 7)
        bar.moveCenter(QPointF(grid.wells.center().x(), grid.wells.bottom() + _RIM + _FOOT * 0.55))
        shades = QLinearGradient(bar.topLeft(), bar.topRight())
        shades.setStops([(level, self._shade(level, colours)) for level in (0.0, 0.5, 1.0)])
        painter.fillRect(bar, shades)
        gap = bar.width() + 6
        sides = Qt.AlignmentFlag.AlignRight, Qt.AlignmentFlag.AlignLeft
        for text, shift, side in zip(self.ends, (-gap, gap), sides, strict=True):
            flags = side | Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(bar.translated(shift, 0), flags | Qt.TextFlag.TextDontClip, text)

    def _wells(self, painter: QPainter, grid: WellGeometry, colours: theme.Colours) -> None:
        shapes = [outline_of(shape, grid.pitch * _WELL) for shape in SHAPES]
        rim = QPen(QColor(colours.line), 0.6)
        ring = QPen(QColor(colours.text), min(grid.pitch / 10, 1.4))
        for (row, column), level in np.ndenumerate(self.levels):
            box, shape, fill = grid.box_of(row, column), shapes[0], QColor(colours.surface)
            if self.members is not None and (member := self.members[row, column]) >= 0:
                shape, fill = shapes[member], QColor(theme.GROUP_COLOURS[member])
            elif self.members is None and not math.isnan(level):
                fill = self._shade(float(level), colours)
            role = next((role for role, wells in self.roles.items() if wells[row, column]), None)
            painter.setPen(ring if role else rim)
            painter.setBrush(fill)
            painter.drawPath(shape.translated(box.center()))
            ink = QColor(theme.LIGHT.surface if fill.lightness() < _DARK_WELL else theme.LIGHT.text)
            if role and grid.pitch >= _LEAST_FOR_LETTERS:
                painter.setPen(ink)
                painter.drawText(box, _CENTRED, tr(LETTERS[role]))
            elif role is WellRole.CONTROL:  # no letter would be legible
                painter.setPen(QPen(ink, grid.pitch / 3, c=Qt.PenCapStyle.RoundCap))
                painter.drawPoint(box.center())

    def _shade(self, level: float, colours: theme.Colours) -> QColor:
        """Run from the background through the side's fill to its ink."""
        fill, ink = (getattr(colours, name) for name in (f"{self.side}_fill", self.side))
        if level > 0.5:
            return _between(QColor(fill), QColor(ink), 2 * level - 1)
        share = _PALEST + (1 - _PALEST) * 2 * level
        return _between(QColor(colours.surface), QColor(fill), share)


class _PlateItem(pg.GraphicsObject):  # type: ignore[misc]
    """pyqtgraph has no item for a plate."""

    _shown: tuple[PlateDrawing, Frame] | None = None

    def show_plate(self, plate: PlateDrawing, frame: Frame) -> None:
        self.prepareGeometryChange()
        self._shown = plate, frame
        self.update()

    def boundingRect(self) -> QRectF:
        return self._shown[1].box if self._shown else QRectF()

    def paint(self, painter: QPainter, *_: object) -> None:
        if self._shown:
            self._shown[0].paint(painter, self._shown[1])


def _between(first: QColor, last: QColor, share: float) -> QColor:
    ends = ((c.red(), c.green(), c.blue()) for c in (first, last))
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(*ends, strict=True))
    return QColor(red, green, blue)
