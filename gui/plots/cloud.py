"""The dots and the density picture of a scatter plot."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor

from core.base.arrays import Indices
from core.preview.cloud import Cloud, Colouring, Span
from gui.kit import theme
from gui.language.translate import tr
from gui.plots.chart import Axis, padded
from gui.plots.marks import GROUP_STYLES, SHAPES, Colour, Dots, Image, Mark

_MANY_DOTS = 1000  # from which they are small
_FAINTEST = 0.5  # the opacity of a cell with one row
_DARKENING = 0.3  # of the fullest cell, which opacity alone would not set apart


def cloud_marks(cloud: Cloud, groups: Colouring | None, fill: Colour) -> list[Mark]:
    """Give each group its colour and shape."""
    styles = GROUP_STYLES[: len(groups.labels)] if groups else [(fill, SHAPES[0])]
    members = groups.members[cloud.rows] if groups else np.zeros(len(cloud.rows))
    size = 7 if cloud.count < _MANY_DOTS else 4
    opacity = 0.8 if cloud.density is None else 0.6  # no darker than a dense cell
    dots = (
        Dots(cloud.xs[members == at], cloud.ys[members == at], colour, size, shape, opacity)
        for at, (colour, shape) in enumerate(styles)
    )
    return [*density_marks(cloud, [colour for colour, _ in styles]), *dots]


def density_marks(cloud: Cloud, colours: Sequence[Colour]) -> list[Mark]:
    """Shade each cell by how many rows it holds, in the blend of their groups' colours."""
    return [] if cloud.density is None else [Image(_shaded(cloud.density, colours), *cloud.spans)]


def cloud_summary(cloud: Cloud, across: Axis, up: Axis) -> str:
    (left, right), (low, high) = cloud.ends
    return tr(
        "{count:,} rows. Across: {across}, {left} to {right}. Up: {up}, {low} to {high}.",
        count=cloud.count,
        across=across.title,
        left=across.format(left),
        right=across.format(right),
        up=up.title,
        low=up.format(low),
        high=up.format(high),
    )


def separate_spans(across: Span, up: Span) -> tuple[Span, Span]:
    """Fit each axis to its own values."""
    return padded(*across), padded(*up)


def equal_spans(across: Span, up: Span) -> tuple[Span, Span]:
    """Give both axes the length of the longer one, each around its own middle."""
    spans = separate_spans(across, up)
    half = max(high / 2 - low / 2 for low, high in spans)
    x, y = (low / 2 + high / 2 for low, high in spans)
    return (x - half, x + half), (y - half, y + half)


def _shaded(density: Indices, colours: Sequence[Colour]) -> NDArray[np.uint8]:
    totals = np.maximum(density.sum(axis=0), 1)
    light = (QColor(theme.LIGHT.resolve(name)) for name in colours)  # as a figure needs
    tints = np.array([(colour.red(), colour.green(), colour.blue()) for colour in light])
    depth = np.log(totals) / np.log(max(totals.max(), 2))
    brightness = 1 - _DARKENING * depth**2
    blend = np.einsum("gyx,gc->yxc", density / totals, tints) * brightness[..., None]
    opacity = np.where(density.any(axis=0), _FAINTEST + (1 - _FAINTEST) * depth, 0)
    return np.dstack([blend, 255 * opacity]).astype(np.uint8)
