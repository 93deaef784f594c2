"""Setting a figure out on a white page. Lengths are in pixels of 1/96 inch, at any resolution."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import shiboken6
from PySide6.QtCore import QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QPaintEngine, QPainter

from gui.kit.tables import on_one_line
from gui.kit.theme import CM_AN_INCH, LIGHT
from gui.language.translate import language
from gui.plots.axes import frame_of, headroom, margins_of
from gui.plots.chart import Chart
from gui.plots.drawing import ChartView
from gui.plots.figure import Figure, Panel
from gui.plots.legend import LegendEntry
from gui.plots.marks import Frame, outline_of
from gui.plots.text_style import TextStyle

PIXELS_A_CM = 96 / CM_AN_INCH
TALLEST = 100  # cm, which hold about 250 named rows
_TYPE, _SMALL_TYPE = 12, 10  # 9 and 7.5 points; journals ask for 7 or more
_NARROW_PANEL = 6 * PIXELS_A_CM  # below it, the type is small
_MARGIN, _GAP = 6, 12
_SMALLEST_PLOT = 40
_LINES_A_TEXT = 3
_USUAL_PLOT, _A_NAME, _AROUND_A_PLOT, _AROUND_THE_PLOTS = 5, 0.38, 2.3, 1.5  # heights in cm
_Align = Qt.AlignmentFlag


@dataclass(frozen=True)
class FigurePage:
    width: float  # in cm
    height: float
    title: str = ""
    has_legend: bool = True
    remark: str = ""  # the legend's own words
    family: str = ""  # of the type

    @property
    def box(self) -> QRectF:
        return QRectF(0, 0, self.width * PIXELS_A_CM, self.height * PIXELS_A_CM)

    def text_style(self, size: int, *, bold: bool = False) -> TextStyle:
        font = QFont(self.family)
        font.setPixelSize(size)
        font.setBold(bold)
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # one width at any scale
        font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
        return TextStyle(font, _LINES_A_TEXT)


def fitting_height(drawn: Figure) -> float:
    """Suggest a height in cm, at which every named row has a line of its own."""
    return min(math.ceil(_AROUND_THE_PLOTS + sum(map(_height_of, drawn.lines))), TALLEST)


def paint_page(painter: QPainter, drawn: Figure, page: FigurePage) -> bool:
    """Draw the figure, and tell whether all of it had room."""
    is_narrow = page.box.width() / max(map(len, drawn.lines)) < _NARROW_PANEL
    size = _SMALL_TYPE if is_narrow else _TYPE
    small, large = page.text_style(max(size - 1, _SMALL_TYPE)), page.text_style(size + 2, bold=True)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
    painter.fillRect(page.box, QColor(LIGHT.surface))
    room = page.box.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
    fits = large.paragraph(painter, page.title, room, LIGHT.text)
    if page.title:
        room.setTop(room.top() + large.height(page.title, room.width()) + _MARGIN)
    if page.has_legend:
        room.setBottom(room.bottom() - small.height(page.remark, room.width()))
        fits &= small.paragraph(painter, page.remark, room.translated(0, room.height()), LIGHT.text)
        _paint_key(painter, drawn.key, room, small)
    heights = list(map(_height_of, drawn.lines))
    spare = room.height() - _GAP * (len(heights) - 1)
    for line, height in zip(drawn.lines, heights, strict=True):
        room.setHeight(spare * height / sum(heights))
        fits &= _paint_panels(painter, line, room, page, size)
        room.translate(0, room.height() + _GAP)
    return fits


def _height_of(line: Sequence[Panel]) -> float:
    names = max(len(panel.chart.y_axis.names or ()) for panel in line)
    return _AROUND_A_PLOT + max(_USUAL_PLOT, _A_NAME * names)


def _paint_key(
    painter: QPainter, entries: Sequence[LegendEntry], room: QRectF, small: TextStyle
) -> None:
    """Draw the legend in centred lines at the foot of `room`, and shrink `room` by them."""
    lines: list[list[tuple[LegendEntry, float]]] = []
    for entry in entries:
        width = min(small.line + small.width(on_one_line(entry.words)) + _GAP, room.width())
        if not lines or sum(taken for _, taken in lines[-1]) + width > room.width():
            lines.append([])
        lines[-1].append((entry, width))
    for line in reversed(lines):
        room.setBottom(room.bottom() - small.line)
        left = room.center().x() - (sum(width for _, width in line) - _GAP) / 2
        for entry, width in line[:: -1 if language().right_to_left else 1]:
            box = QRectF(left + small.line, room.bottom(), width - small.line, small.line)
            sign = outline_of(entry.shape, 8).translated(left + small.line / 2, box.center().y())
            painter.fillPath(sign, QColor(LIGHT.resolve(entry.colour)))
            small.write(painter, on_one_line(entry.words), box, LIGHT.text, _Align.AlignLeft)
            left += width
    room.setBottom(room.bottom() - _MARGIN)


def _paint_panels(
    painter: QPainter, line: Sequence[Panel], room: QRectF, page: FigurePage, size: int
) -> bool:
    """Give a line's plots one size, as one may share the names of its neighbour's rows."""
    plain, bold = page.text_style(size), page.text_style(size, bold=True)
    small = page.text_style(max(size - 1, _SMALL_TYPE))
    charts = [line[0].chart, *(panel.chart.beside_another() for panel in line[1:])]
    rough = QSizeF(room.width() / len(line), room.height() - 2 * plain.line)
    margins = [margins_of(chart, rough, small) for chart in charts]
    sides = sum(margin.left() + margin.right() for margin in margins)
    width = (room.width() - sides - _GAP * (len(line) - 1)) / len(line)
    captions = [panel.caption if page.has_legend else "" for panel in line]
    foot = max(small.height(caption, width) for caption in captions)
    indents = [bold.width(panel.heading) + _MARGIN * bool(panel.heading) for panel in line]
    subtitles = [on_one_line(panel.subtitle) for panel in line]
    head = max(
        plain.height(words or panel.heading, width - indent)
        for panel, words, indent in zip(line, subtitles, indents, strict=True)
    )
    top = room.top() + head + max(headroom(chart, width, small) for chart in charts)
    height = room.bottom() - foot - max(margin.bottom() for margin in margins) - top
    fits, left, is_mirrored = (
        min(width, height) >= _SMALLEST_PLOT,
        room.left(),
        language().right_to_left,
    )
    start = _Align.AlignRight if is_mirrored else _Align.AlignLeft
    for panel, chart, margin, caption, words, indent in zip(
        line, charts, margins, captions, subtitles, indents, strict=True
    ):
        box = QRectF(left + margin.left(), top, max(width, 1), max(height, 1))
        around = box + QMarginsF(margin.left(), top - room.top(), margin.right(), margin.bottom())
        fits &= _paint_chart(painter, chart, frame_of(chart, box, LIGHT, small), around)
        above = QRectF(box.left(), room.top(), width, plain.line)
        bold.write(painter, panel.heading, above, getattr(LIGHT, panel.side), start)
        above.adjust(0 if is_mirrored else indent, 0, -indent if is_mirrored else 0, 0)
        fits &= plain.paragraph(painter, words, above, LIGHT.text, start)
        under = QRectF(box.left(), room.bottom() - foot, width, foot)
        fits &= small.paragraph(painter, caption, under, LIGHT.muted)
        left = box.right() + margin.right() + _GAP
    return fits


def _paint_chart(painter: QPainter, chart: Chart, frame: Frame, room: QRectF) -> bool:
    is_picture = painter.paintEngine().type() == QPaintEngine.Type.Raster
    zoom, whole = painter.transform().m11(), room.adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN)
    frame = replace(frame, medium="picture" if is_picture else "drawing", zoom=zoom)
    view = ChartView()
    try:
        fits = view.draw(chart, frame, room)
        view.scene().render(painter, whole, whole)
    finally:
        shiboken6.delete(view)  # or the collector might, in another thread
    return fits
