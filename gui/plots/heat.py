"""Heat map: the ticked columns' values as colours, on one scale before and on one after."""

import math
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QObject
from PySide6.QtGui import QResizeEvent

from core.base.arrays import Floats, Indices, spread_over
from core.base.messages import Message, note, phrase
from core.numbers.format import figure
from core.preview.cloud import Span
from core.preview.column import ColumnPreview
from core.preview.heat import MOST_COLUMNS, MOST_ROWS, Heat, heat_of
from core.preview.sides import input_positions, kept_rows, ticked_inputs
from core.preview.table import Preview
from core.preview.ticks import round_ticks
from gui.kit import theme
from gui.kit.widgets import one_line
from gui.language.translate import number, tr
from gui.plots.pane import Pane
from gui.plots.picking import Dots, RowPicker
from gui.plots.view import NO_RESULT, PENDING, PlotView, methods_of
from gui.state.document import Document
from gui.state.runner import Requests

_KEY = phrase("All the columns share one scale of colour. A gap is a blank.")
_SOME_ROWS = note("It shows {shown:,} of the {total:,} rows, at even steps.")
_SOME_COLUMNS = note("It shows {shown:,} of the {total:,} columns, at even steps.")
# Readable without seeing red from green. Neither has white, which is left for blanks.
_RISING = "#440154", "#3b528b", "#21918c", "#5ec962", "#fde725"
_AROUND_ZERO = "#2c5aa0", "#7fb2d9", "#f3eccf", "#f09a5e", "#b8232b"
_SHADES = 65  # an odd number, so that 0 has its own
_RINGS_UP, _BAR_UP, _HEADROOM = 0.035, (0.08, 0.11), 0.22  # above the map, as shares of its height
_AROUND_THE_MAP = 120  # pixels
_MOST_NAMED = 50  # columns, which fill a page of a figure
_ROWS_NUMBERED, _LONG_NUMBER = 5, 10_000
_TARGETS = 100, 50  # points across and up, so that the pointer is always within reach of one


@dataclass(frozen=True, eq=False)
class _Picture:
    preview: Preview
    methods: str
    columns: list[ColumnPreview]
    column_count: int
    rows: Indices
    row_count: int
    sides: list[Heat | None]


def _picture_for(preview: Preview) -> _Picture | None:
    positions = input_positions(preview)
    # Averaging neighbours instead would hide how much they vary.
    some = [positions[place] for place in spread_over(len(positions), MOST_COLUMNS)]
    if preview.scaling is None or not (columns := list(ticked_inputs(preview, some))):
        return None
    kept, methods = kept_rows(preview.scaling), methods_of(columns)
    rows = kept[spread_over(len(kept), MOST_ROWS)]
    count = len(positions) if len(positions) > MOST_COLUMNS else len(columns)
    sides = [heat_of(columns, side, rows) for side in (0, 1)]
    return _Picture(preview, methods, columns, count, rows, len(kept), sides)


class HeatView(PlotView):
    title = phrase("Heat map")
    is_usual = False

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._requests = Requests(document.drawing)
        self._picture: _Picture | None = None
        self.maps = [_Map(pane, document) for pane in (self.before, self.after)]
        self._key = one_line("muted")
        self.controls.addWidget(self._key)
        self.after.plot.hideAxis("left")
        document.table_changed.connect(self._forget)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._name_columns()

    def draw(self) -> None:
        document, preview = self.document, self.document.plotted.preview
        if not document.gesture:
            self._requests.withdraw()
        if preview.pending:
            if not document.gesture:
                self.show_message(tr(PENDING))
        elif self._picture and self._picture.preview is preview:
            self._show(self._picture)
        else:
            self._requests.make(
                tr("Drawing"),
                lambda _: _picture_for(preview),
                self._show,
                document.refuse,
                follows=True,
            )

    def _show(self, picture: _Picture | None) -> None:
        self._picture = picture
        if picture is None:
            self.show_message(tr("Tick some columns to compare their scales here."))
            return
        self.before.subtitle.setText(tr("the ticked columns"))
        self.after.subtitle.setText(picture.methods)
        parts: list[Message] = [
            wording.about(shown=shown, total=total)
            for wording, shown, total in (
                (_SOME_ROWS, len(picture.rows), picture.row_count),
                (_SOME_COLUMNS, len(picture.columns), picture.column_count),
            )
            if shown < total
        ]
        self.explain(_KEY, *parts)
        self._key.setText(" ".join(map(tr, parts or [_KEY])))
        self._name_columns()
        for drawing, heat in zip(self.maps, picture.sides, strict=True):
            if heat:
                drawing.draw(heat, picture)
            else:
                has_failed = drawing.pane is self.after and picture.sides[0]
                drawing.pane.show_message(
                    tr(NO_RESULT) if has_failed else tr("These rows have no numbers.")
                )

    def _name_columns(self) -> None:
        """Name as many as have room, and give both maps the same width beside the names."""
        if not (picture := self._picture):
            return
        names = [(-0.5 - place, shown.facts.name) for place, shown in enumerate(picture.columns)]
        names = names[:: math.ceil(len(names) / _MOST_NAMED)]
        room = max((self.height() - _AROUND_THE_MAP) / (1 + _HEADROOM), 1)
        step = math.ceil(len(names) * self.fontMetrics().ascent() / room)
        self.before.name_levels(names, self.width() // 5, step)
        taken = int(self.before.plot.getAxis("left").fixedWidth)
        self.panes.setStretch(0, self.width() + taken)
        self.panes.setStretch(1, max(self.width() - taken, 1))

    def _forget(self) -> None:
        if self._picture and self._picture.preview is not self.document.plotted.preview:
            self._picture = None
            self.show_message("")


class _Map(QObject):
    """One side of the heat map. Each cell is 1 by 1, and the first has its top left at 0, 0."""

    def __init__(self, pane: Pane, document: Document) -> None:
        super().__init__(pane)
        self.pane, self._document = pane, document
        pane.caption.hide()
        pane.title_axes(tr("Row in the file"))
        self.cells, self._bar = (pane.add(pg.ImageItem(axisOrder="row-major")) for _ in range(2))
        self.ends = [pane.add_text(anchor=(side, 1)) for side in (0, 1)]
        self.picker = RowPicker(pane, document)
        self._rows: Indices = np.empty(0, np.intp)
        self._rings_level = 0.0
        self.picker.dragged.connect(self._pick_between)
        document.picked.changed.connect(self._ring)

    def draw(self, heat: Heat, picture: _Picture) -> None:
        self._rows, (up, across) = picture.rows, heat.levels.shape
        self._rings_level = _RINGS_UP * up
        stops = _AROUND_ZERO if heat.is_centred else _RISING
        self.cells.setImage(_coloured(heat.levels[::-1], stops), autoLevels=False)
        self.cells.setRect(0, -up, across, up)
        low, high = np.multiply(_BAR_UP, up)
        self._bar.setImage(_coloured(np.linspace([0], [1], _SHADES).T, stops), autoLevels=False)
        self._bar.setRect(0, low, across, high - low)
        for end, value, sign, is_passed, x in zip(
            self.ends, heat.scale, "≤≥", heat.is_passed, (0, across), strict=True
        ):
            written = number(figure(value, heat.scale[1] - heat.scale[0], digits=3))
            words = f"{sign} {written}" if is_passed else written
            end.setText(f"\N{LEFT-TO-RIGHT MARK}{words}", theme.colours().text)
            end.setPos(x, high)
        self.pane.plot.getAxis("bottom").setTicks([_numbered(picture)])
        self.picker.dots = _targets(picture)
        self.pane.show_plot((0, across), (-up, _HEADROOM * up))
        self._ring()

    def _ring(self) -> None:
        places = np.flatnonzero([row in self._document.picked for row in self._rows.tolist()])
        self.picker.ring(places.astype(float) + 0.5, np.full(len(places), self._rings_level))

    def _pick_between(self, across: Span, _: Span) -> None:
        """Select the rows that are drawn in this span, and none of those skipped between them."""
        rows = self._rows[max(math.floor(across[0]), 0) : max(math.ceil(across[1]), 0)]
        self._document.picked.pick(lambda: rows)


def _numbered(picture: _Picture) -> list[tuple[float, str]]:
    """Place round numbers of the file's rows among the rows that are drawn."""
    numbers = np.asarray(picture.columns[0].column.cells.index[picture.rows], float)
    most = _ROWS_NUMBERED if numbers[-1] < _LONG_NUMBER else _ROWS_NUMBERED // 2
    values, _ = round_ticks((numbers[0] - 0.5, numbers[-1] + 0.5), most, whole=True)
    places = np.interp(values, numbers, np.arange(len(numbers)) + 0.5)
    has_room = np.diff(places, prepend=-np.inf) >= len(numbers) / (2 * most)  # rows may be left out
    return [
        (float(places[tick]), number(figure(values[tick]))) for tick in np.flatnonzero(has_room)
    ]


def _targets(picture: _Picture) -> Dots:
    """Cover the cells evenly with points, each of which stands for its cell."""

    def points(cells: int, least: int) -> Floats:
        each = math.ceil(least / cells)
        return (np.arange(cells * each) + 0.5) / each

    across, up = points(len(picture.rows), _TARGETS[0]), points(len(picture.columns), _TARGETS[1])
    xs, ys = (grid.ravel() for grid in np.meshgrid(across, up))
    positions = [shown.result.position if shown.result else None for shown in picture.columns]
    return Dots(xs, -ys, lambda dot: picture.rows[[int(xs[dot])]], lambda d: positions[int(ys[d])])


def _coloured(levels: Floats, stops: tuple[str, ...]) -> NDArray[np.uint8]:
    shades = pg.ColorMap(None, stops).getLookupTable(nPts=_SHADES, alpha=True)
    pixels: NDArray[np.uint8] = shades[(np.nan_to_num(levels) * (_SHADES - 1)).round().astype(int)]
    pixels[np.isnan(levels)] = 0
    return pixels
