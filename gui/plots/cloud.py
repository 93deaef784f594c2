"""The dots and the density picture of a scatter plot."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtGui import QColor

from core.base.arrays import Indices
from core.preview.cloud import Cloud, Span
from gui.kit.theme import on_paper
from gui.plots.pane import Pane, padded, widened

# Shapes tell the groups apart where colours cannot. pyqtgraph's name, then the legend's sign.
SHAPES = (("o", "●"), ("t1", "▲"), ("s", "■"), ("d", "◆"), ("t", "▼"), ("star", "★"), ("+", "✚"))
_FAINTEST = 0.5  # the opacity of a cell with one row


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


def own_spans(across: Span, up: Span) -> tuple[Span, Span]:
    return widened(padded(*across)), widened(padded(*up))


def equal_spans(across: Span, up: Span) -> tuple[Span, Span]:
    spans = own_spans(across, up)
    half = max(high / 2 - low / 2 for low, high in spans)
    x, y = (low / 2 + high / 2 for low, high in spans)
    return (x - half, x + half), (y - half, y + half)


def _shaded(density: Indices, colours: Sequence[QColor]) -> NDArray[np.uint8]:
    totals = np.maximum(density.sum(axis=0), 1)
    light = map(on_paper, colours[: len(density)])  # a figure takes the picture as it is
    tints = np.array([(own.red(), own.green(), own.blue()) for own in light])
    depth = np.log(totals) / np.log(max(totals.max(), 2))
    blend = np.einsum("gyx,gc->yxc", density / totals, tints) * (1 - 0.3 * depth**2)[..., None]
    opacity = density.any(axis=0) * (_FAINTEST + (1 - _FAINTEST) * depth)
    return np.dstack([blend, 255 * opacity]).astype(np.uint8)
