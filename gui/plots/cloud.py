"""The dots, the density picture and the legend of a scatter plot."""

import html
from collections.abc import Iterable, Sequence

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel

from core.base.arrays import Indices
from core.preview.cloud import Cloud, Colouring, Span
from gui.kit import theme
from gui.kit.tables import on_one_line
from gui.language.translate import tr
from gui.plots.pane import Pane, padded, widened

# Shapes tell the groups apart where colours cannot. pyqtgraph's name, then the legend's sign.
SHAPES = (("o", "●"), ("t1", "▲"), ("s", "■"), ("d", "◆"), ("t", "▼"), ("star", "★"), ("+", "✚"))
_MANY_DOTS = 1000  # from which they are small
_LABEL_LETTERS = 24
_FAINTEST = 0.5  # the opacity of a cell with one row
_DARKENING = 0.3  # of the fullest cell, which opacity alone would not set apart


class Density:
    """Shades each cell by how many rows it holds, in the blend of their groups' colours."""

    def __init__(self, pane: Pane) -> None:
        self.image = pane.add(pg.ImageItem(axisOrder="row-major"))
        self.image.setZValue(-1)

    def draw(self, cloud: Cloud | None, colours: Sequence[QColor]) -> None:
        self.image.setVisible(cloud is not None and cloud.density is not None)
        if cloud and cloud.density is not None:
            (left, right), (bottom, top) = cloud.spans
            self.image.setImage(_shaded(cloud.density, colours), autoLevels=False)
            self.image.setRect(left, bottom, right - left, top - bottom)


class CloudDots:
    """Draws a cloud, with a colour and a shape for each group."""

    def __init__(self, pane: Pane) -> None:
        self._pane = pane
        self.dots = [pane.add(pg.ScatterPlotItem(symbol=shape, pen=None)) for shape, _ in SHAPES]
        self.density = Density(pane)

    def draw(self, cloud: Cloud, groups: Colouring | None) -> None:
        colours = [QColor(colour) if groups else self._pane.fill for colour in theme.GROUP_COLOURS]
        self.density.draw(cloud, colours)
        members = groups.members[cloud.rows] if groups else np.zeros(len(cloud.rows))
        for place, (dots, colour) in enumerate(zip(self.dots, colours, strict=True)):
            colour.setAlpha(200 if cloud.density is None else 150)  # no darker than a dense cell
            in_group, size = members == place, 7 if cloud.count < _MANY_DOTS else 4
            dots.setData(cloud.xs[in_group], cloud.ys[in_group], brush=colour, size=size)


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


def separate_spans(across: Span, up: Span) -> tuple[Span, Span]:
    """Fit each axis to its own values."""
    return widened(padded(*across)), widened(padded(*up))


def equal_spans(across: Span, up: Span) -> tuple[Span, Span]:
    """Give both axes the length of the longer one, each around its own middle."""
    spans = separate_spans(across, up)
    half = max(high / 2 - low / 2 for low, high in spans)
    x, y = (low / 2 + high / 2 for low, high in spans)
    return (x - half, x + half), (y - half, y + half)


def _shaded(density: Indices, colours: Sequence[QColor]) -> NDArray[np.uint8]:
    totals = np.maximum(density.sum(axis=0), 1)
    light = map(theme.on_paper, colours[: len(density)])  # a figure takes it as it is
    tints = np.array([(colour.red(), colour.green(), colour.blue()) for colour in light])
    depth = np.log(totals) / np.log(max(totals.max(), 2))
    brightness = 1 - _DARKENING * depth**2
    blend = np.einsum("gyx,gc->yxc", density / totals, tints) * brightness[..., None]
    opacity = np.where(density.any(axis=0), _FAINTEST + (1 - _FAINTEST) * depth, 0)
    return np.dstack([blend, 255 * opacity]).astype(np.uint8)
