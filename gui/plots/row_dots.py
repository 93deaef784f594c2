"""A cloud of rows in a pane: drawn, named under the pointer, and selected by a click or a drag."""

import html
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel

from core.base.arrays import Floats
from core.preview.cloud import Cloud, Colouring, Span, cloud_of
from gui.kit import theme
from gui.kit.tables import on_one_line
from gui.language.translate import tr
from gui.plots.cloud import SHAPES, Density, own_spans
from gui.plots.pane import Pane
from gui.plots.picking import Dots, RowPicker, within
from gui.state.document import Document

_MANY_DOTS = 1000  # from which they are small
_LABEL_LETTERS = 24


@dataclass(frozen=True, eq=False)
class Placed:
    """Where each of the table's rows lies. NaN is nowhere."""

    xs: Floats
    ys: Floats
    cloud: Cloud
    groups: Colouring | None

    @classmethod
    def of(cls, xs: Floats, ys: Floats, groups: Colouring | None) -> "Placed | None":
        cloud = cloud_of(xs, ys, own_spans, groups)
        return cls(xs, ys, cloud, groups) if cloud else None


class RowDots:
    def __init__(self, pane: Pane, document: Document) -> None:
        self._pane, self._document = pane, document
        self.dots = [pane.add(pg.ScatterPlotItem(symbol=shape, pen=None)) for shape, _ in SHAPES]
        self.density, self.picker = Density(pane), RowPicker(pane, document)
        self.placed: Placed | None = None
        self._position: int | None = None
        self.picker.dragged.connect(self._pick_within)
        document.picked.changed.connect(self._ring)
        document.table_changed.connect(self.forget)

    def draw(self, placed: Placed, position: int | None = None, *, hold: bool = False) -> None:
        """`position` is the column that is shown, if it is one."""
        self.placed, self._position = placed, position
        cloud, groups = placed.cloud, placed.groups
        colours = [QColor(own) if groups else self._pane.fill for own in theme.GROUP_COLOURS]
        self.density.draw(cloud, colours)
        members = groups.members[cloud.rows] if groups else np.zeros(len(cloud.rows))
        for place, (dots, colour) in enumerate(zip(self.dots, colours, strict=True)):
            colour.setAlpha(200 if cloud.density is None else 150)  # no darker than a dense cell
            own, size = members == place, 7 if cloud.count < _MANY_DOTS else 4
            dots.setData(cloud.xs[own], cloud.ys[own], brush=colour, size=size)
        self.picker.dots = Dots(
            cloud.xs, cloud.ys, lambda dot: cloud.rows[dot : dot + 1], lambda _: position
        )
        self._pane.show_plot(*cloud.spans, hold=hold)
        self._ring()

    def forget(self) -> None:
        self.placed = self.picker.dots = None

    def _ring(self) -> None:
        if self.placed:
            rows = self._document.picked.rows
            self.picker.ring(self.placed.xs[rows], self.placed.ys[rows])

    def _pick_within(self, across: Span, up: Span) -> None:
        if placed := self.placed:
            self._document.picked.pick(
                lambda: within(placed.xs, across) & within(placed.ys, up), self._position
            )


class Legend(QLabel):
    """Each group's sign and label. It takes no room without groups."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setMinimumWidth(1)
        self.hide()

    def show_groups(self, groups: Colouring | None) -> None:
        self.setText(_markup(groups.labels) if groups else "")
        self.setVisible(groups is not None)


def _markup(labels: Iterable[str | None]) -> str:
    entries = []
    for name, colour, (_, sign) in zip(labels, theme.GROUP_COLOURS, SHAPES, strict=False):
        words = tr("all others") if name is None else on_one_line(name)[:_LABEL_LETTERS]
        words = html.escape(words or tr("blank"))
        entries.append(f"<span style='color: {colour}'>{sign}</span>&nbsp;{words}")
    return " &nbsp; ".join(entries)
