"""Setting a figure out on a white page. Lengths are in pixels of 1/96 inch, at any resolution."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from core.numbers.format import figure, without_noise
from core.preview.cloud import Span
from core.preview.ticks import round_ticks
from gui.kit.theme import CM_AN_INCH, LIGHT
from gui.language.translate import language, number
from gui.plots.figure import Axis, Figure, KeyEntry, Panel
from gui.plots.marks import Frame

PIXELS_A_CM = 96 / CM_AN_INCH
_TYPE, _SMALL_TYPE = 12, 10  # 9 and 7.5 points; journals ask for 7 or more
_NARROW_PANEL = 6 * PIXELS_A_CM  # below it, the type is small
_MARGIN, _GAP, _TICK = 6, 14, 4
_SMALLEST_PLOT = 40
_NAMES_SHARE = 0.4  # of a line's width, at most
_LINES_A_TEXT = 3
_LINES_A_TICK_UP, _LINES_A_TICK_ACROSS = 1.8, 2.6  # the least room for a number, in line heights
_PAGE_HEIGHT = 24  # cm, within the margins of A4
_USUAL_PLOT, _A_NAME, _AROUND_A_PLOT, _AROUND_THE_PLOTS = 5, 0.45, 2.3, 1.5  # heights in cm
_Align = Qt.AlignmentFlag
Ticks = list[tuple[float, str]]


@dataclass(frozen=True)
class Page:
    width: float  # in cm
    height: float
    title: str = ""
    has_legend: bool = True
    remark: str = ""  # the legend's own words
    family: str = ""  # of the type

    @property
    def box(self) -> QRectF:
        return QRectF(0, 0, self.width * PIXELS_A_CM, self.height * PIXELS_A_CM)


def fitting_height(drawn: Figure) -> float:
    """Suggest a height in cm, at which every named row has a line of its own."""

    def needed(line: list[Panel]) -> float:
        names = max(len(panel.up.names or ()) for panel in line)
        on_screen = max(panel.size_on_screen[1] for panel in line) / PIXELS_A_CM
        usual = _USUAL_PLOT if len(drawn.lines) == 1 else min(on_screen, _USUAL_PLOT)
        return _AROUND_A_PLOT + max(usual, _A_NAME * names)

    return min(math.ceil(_AROUND_THE_PLOTS + sum(map(needed, drawn.lines))), _PAGE_HEIGHT)


def paint_page(painter: QPainter, drawn: Figure, page: Page) -> bool:
    """Draw the figure, and tell whether all of it had room."""
    is_narrow = page.box.width() / max(map(len, drawn.lines)) < _NARROW_PANEL
    setter = _Setter(painter, page, _SMALL_TYPE if is_narrow else _TYPE)
    setter.set_out(drawn)
    return setter.has_room


class _Setter:
    def __init__(self, painter: QPainter, page: Page, size: int) -> None:
        self._painter, self._page = painter, page
        self._plain, self._small = _font(page, size), _font(page, max(size - 1, _SMALL_TYPE))
        self._bold, self._large = _font(page, size, bold=True), _font(page, size + 2, bold=True)
        self._line = QFontMetricsF(self._plain).height()
        self.has_room = True

    def set_out(self, drawn: Figure) -> None:
        painter, page = self._painter, self._page
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        painter.fillRect(page.box, QColor(LIGHT.surface))
        room = page.box.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        if height := self._height(page.title, self._large, room.width()):
            self._paragraph(page.title, self._large, room)
            room.setTop(room.top() + height + _MARGIN)
        if page.has_legend:
            if height := self._height(page.remark, self._small, room.width()):
                room.setBottom(room.bottom() - height)
                self._paragraph(page.remark, self._small, room.translated(0, room.height()))
                room.setBottom(room.bottom() - _TICK)
            self._key(drawn.key, room)
        weights = [max(panel.size_on_screen[1] for panel in line) for line in drawn.lines]
        spare, top = room.height() - _GAP * (len(weights) - 1), room.top()
        for line, weight in zip(drawn.lines, weights, strict=True):
            height = spare * (weight / sum(weights) + 1 / len(weights)) / 2
            self._panels(line, QRectF(room.left(), top, room.width(), height))
            top += height + _GAP

    def _key(self, entries: list[KeyEntry], room: QRectF) -> None:
        """Draw the legend in centred lines at the foot of `room`, and shrink `room` by them."""
        lines: list[list[tuple[KeyEntry, float]]] = []
        for entry in entries:
            width = self._line + _width(entry.words, self._small) + _GAP
            if not lines or sum(taken for _, taken in lines[-1]) + width > room.width():
                lines.append([])
            lines[-1].append((entry, width))
        for line in reversed(lines):
            room.setBottom(room.bottom() - self._line)
            left = room.center().x() - (sum(width for _, width in line) - _GAP) / 2
            for entry, width in line[:: -1 if language().right_to_left else 1]:
                box = QRectF(left, room.bottom(), width, self._line)
                self._text(entry.sign, self._small, box, _Align.AlignLeft, entry.colour)
                box.setLeft(left + self._line)
                self._text(entry.words, self._small, box, _Align.AlignLeft)
                left += width
        room.setBottom(room.bottom() - (_TICK if lines else 0))

    def _panels(self, line: list[Panel], room: QRectF) -> None:
        """Give a line's plots one size, as one may share the names of its neighbour's rows."""
        rough = room.height() - 4 * self._line
        margins = [self._left_margin(panel.up, rough, room.width()) for panel in line]
        width = (room.width() - sum(margins) - _GAP * (len(line) - 0.5)) / len(line)
        captions = [panel.caption if self._page.has_legend else "" for panel in line]
        foot = max(self._height(caption, self._small, width + _GAP) for caption in captions)
        axis = max(self._bottom_margin(panel.across, width) for panel in line)
        is_stacked = any(self._heading_width(panel) > width for panel in line)
        head = self._line + _TICK
        if is_stacked:
            head += max(self._height(panel.subtitle, self._plain, width) for panel in line)
        height = room.height() - head - axis - foot
        if min(width, height) < _SMALLEST_PLOT:
            self.has_room = False
        left = room.left()
        for panel, margin, caption in zip(line, margins, captions, strict=True):
            box = QRectF(left + margin, room.top() + head, max(width, 1), max(height, 1))
            self._heading(panel, QRectF(box.left(), room.top(), width, self._line), is_stacked)
            self._plot(panel, box, margin)
            under = QRectF(box.left() - _GAP / 2, room.bottom() - foot, width + _GAP, foot)
            self._paragraph(caption, self._small, under, LIGHT.muted)
            left = box.right() + _GAP

    def _heading_width(self, panel: Panel) -> float:
        gap = _MARGIN if panel.heading else 0
        return _width(panel.heading, self._bold) + gap + _width(panel.subtitle, self._plain)

    def _heading(self, panel: Panel, box: QRectF, is_stacked: bool) -> None:
        is_right_to_left = language().right_to_left
        start = _Align.AlignRight if is_right_to_left else _Align.AlignLeft
        self._text(panel.heading, self._bold, box, start, panel.ink)
        if is_stacked:
            self._paragraph(panel.subtitle, self._plain, box.translated(0, self._line), side=start)
        else:
            taken = self._heading_width(panel) - _width(panel.subtitle, self._plain)
            rest = box.translated(-taken if is_right_to_left else taken, 0)
            self._text(panel.subtitle, self._plain, rest, start)

    def _plot(self, panel: Panel, box: QRectF, margin: float) -> None:
        spans = panel.across.span, panel.up.span
        if panel.keeps_aspect:
            spans = _in_equal_units(spans, box)
        frame, painter = Frame(box, *spans, box.width() / panel.size_on_screen[0]), self._painter
        for mark in panel.marks:
            painter.save()
            painter.setClipRect(box)
            painter.setFont(self._plain)
            mark.paint(painter, frame)
            painter.restore()
        if panel.across.is_shown:
            self._bottom_axis(replace(panel.across, span=spans[0]), frame)
        if panel.up.is_shown:
            self._left_axis(replace(panel.up, span=spans[1]), frame, margin)

    def _bottom_axis(self, axis: Axis, frame: Frame) -> None:
        box = frame.box
        self._rule(QLineF(box.bottomLeft(), box.bottomRight()))
        for value, text in self._ticks_across(axis, box.width()):
            x, width = float(frame.x(value)), _width(text, self._small)
            self._rule(QLineF(x, box.bottom(), x, box.bottom() + _TICK))
            left = min(x - width / 2, self._page.box.right() - width - 1)
            place = QRectF(left, box.bottom() + _TICK, width, self._line)
            self._text(text, self._small, place, _Align.AlignHCenter)
        under = box.translated(0, box.height() + _TICK + self._labels_height(axis))
        self._paragraph(axis.title, self._plain, under)

    def _left_axis(self, axis: Axis, frame: Frame, margin: float) -> None:
        box, ticks = frame.box, self._ticks_up(axis, frame.box.height())
        self._rule(QLineF(box.topLeft(), box.bottomLeft()))
        self.has_room &= axis.names is None or len(ticks) == len(axis.names)
        room = margin - _TICK - 2 - self._title_room(axis, box.height())
        for value, text in ticks:
            y = float(frame.y(value))
            self._rule(QLineF(box.left() - _TICK, y, box.left(), y))
            place = QRectF(box.left() - _TICK - 2 - room, y - self._line / 2, room, self._line)
            if axis.names is None:  # a number is never shortened
                place.setLeft(place.left() - _GAP)
            self._text(text, self._small, place, _Align.AlignRight)
        self._painter.save()
        self._painter.translate(box.left() - margin, box.bottom() + self._line)
        self._painter.rotate(-90)
        self._paragraph(axis.title, self._plain, QRectF(0, 0, box.height() + 2 * self._line, 0))
        self._painter.restore()

    def _title_room(self, axis: Axis, length: float) -> float:
        height = self._height(axis.title, self._plain, length + 2 * self._line)
        return height + _TICK if height else 0

    def _left_margin(self, axis: Axis, height: float, line_width: float) -> float:
        if not axis.is_shown:
            return 0
        ticks = axis.names or self._ticks_up(axis, height)
        widest = max((_width(text, self._small) for _, text in ticks), default=0)
        return min(widest, line_width * _NAMES_SHARE) + _TICK + 3 + self._title_room(axis, height)

    def _bottom_margin(self, axis: Axis, width: float) -> float:
        title = self._height(axis.title, self._plain, width)
        return 2 * _TICK + self._labels_height(axis) + title if axis.is_shown else 0

    def _labels_height(self, axis: Axis) -> float:
        return 0 if axis.names == [] else self._line  # None stands for numbers, which need a line

    def _ticks_up(self, axis: Axis, height: float) -> Ticks:
        if axis.names is None:
            return _numbers(axis, max(int(height / (_LINES_A_TICK_UP * self._line)), 3))
        return _thinned(axis, height, self._small.pixelSize())

    def _ticks_across(self, axis: Axis, width: float) -> Ticks:
        def widest(ticks: Ticks) -> float:
            return max((_width(text, self._small) for _, text in ticks), default=0) + _MARGIN

        if axis.names is not None:
            return _thinned(axis, width, widest(axis.names))
        for most in range(max(int(width / (_LINES_A_TICK_ACROSS * self._line)), 3), 1, -1):
            ticks = _numbers(axis, most)
            if (fitting := _thinned(replace(axis, names=ticks), width, widest(ticks))) == ticks:
                break
        return fitting

    def _rule(self, line: QLineF) -> None:
        self._painter.setPen(QPen(QColor(LIGHT.text), 0.8))
        self._painter.drawLine(line)

    def _text(
        self, text: str, font: QFont, box: QRectF, side: _Align, colour: QColor | str = LIGHT.text
    ) -> None:
        if _width(text, font) > box.width() + 1:
            text = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideMiddle, box.width())
        self._painter.setFont(font)
        self._painter.setPen(QColor(colour))
        self._painter.drawText(box, side | _Align.AlignVCenter | Qt.TextFlag.TextDontClip, text)

    def _paragraph(
        self,
        text: str,
        font: QFont,
        box: QRectF,
        colour: str = LIGHT.text,
        side: _Align = _Align.AlignHCenter,
    ) -> None:
        """Set wrapped text from the top of the box."""
        metrics = QFontMetricsF(font)
        for place, line in enumerate(_wrapped(text, font, box.width())):
            top = box.top() + place * metrics.height()
            line_box = QRectF(box.left(), top, box.width(), metrics.height())
            self.has_room &= _width(line, font) <= box.width() + 1
            self._text(line, font, line_box, side, colour)

    def _height(self, text: str, font: QFont, width: float) -> float:
        return len(_wrapped(text, font, width)) * QFontMetricsF(font).height()


def _font(page: Page, size: int, *, bold: bool = False) -> QFont:
    font = QFont(page.family)
    font.setPixelSize(size)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # one width at any scale
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font


def _width(text: str, font: QFont) -> float:
    return QFontMetricsF(font).horizontalAdvance(text)


def _wrapped(text: str, font: QFont, width: float) -> list[str]:
    """Break text at spaces. The last line takes all that is left."""
    lines: list[str] = []
    for word in filter(None, text.split(" ")):
        if lines and (len(lines) == _LINES_A_TEXT or _width(f"{lines[-1]} {word}", font) <= width):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _numbers(axis: Axis, most: int) -> Ticks:
    values, step = round_ticks(axis.span, most, whole=axis.is_whole)
    return [(value, number(figure(without_noise(value, step), step))) for value in values]


def _thinned(axis: Axis, length: float, needed: float) -> Ticks:
    """Keep every name, or every second or third, so that each has the room that it needs."""
    names, (low, high) = axis.names or [], axis.span
    closest = min((abs(a - b) for (a, _), (b, _) in pairwise(names)), default=0)
    if not closest:
        return names
    return names[:: math.ceil(needed / (max(length, 1) * (closest / (high - low))))]


def _in_equal_units(spans: tuple[Span, Span], box: QRectF) -> tuple[Span, Span]:
    (left, right), (bottom, top) = spans
    unit = max((right - left) / box.width(), (top - bottom) / box.height())
    x, y = left / 2 + right / 2, bottom / 2 + top / 2
    across, up = unit * box.width() / 2, unit * box.height() / 2
    return (x - across, x + across), (y - up, y + up)
