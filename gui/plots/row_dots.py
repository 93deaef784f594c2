"""A cloud of rows in a pane: drawn, named under the pointer, and selected by a click or a drag."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject

from core.base.arrays import Floats
from core.preview.cloud import Cloud, Colouring, Span, cloud_of
from gui.plots.cloud import CloudDots, separate_spans
from gui.plots.pane import Pane
from gui.plots.picking import Dots, RowPicker, within
from gui.state.document import Document

_NO_MARKS: dict[str, Any] = {
    "rows": np.empty(0, np.intp),
    "xs": np.empty(0),
    "ys": np.empty(0),
    "density": None,
}


@dataclass(frozen=True, eq=False)
class Placed:
    """Where each of the table's rows lies. NaN is nowhere."""

    xs: Floats
    ys: Floats
    cloud: Cloud
    groups: Colouring | None

    @classmethod
    def of(
        cls,
        xs: Floats,
        ys: Floats,
        groups: Colouring | None,
        frame: Callable[[Span, Span], tuple[Span, Span]] = separate_spans,
    ) -> "Placed | None":
        cloud = cloud_of(xs, ys, frame, groups)
        return cls(xs, ys, cloud, groups) if cloud else None


class RowDots(QObject):
    def __init__(self, pane: Pane, document: Document, most_picked: int | None = None) -> None:
        """With `most_picked`, only so many of the selected rows are looked at for rings."""
        super().__init__(pane)  # so that the document's signals let go of it with the pane
        self._pane, self._document, self._most_picked = pane, document, most_picked
        self.drawing, self.picker = CloudDots(pane), RowPicker(pane, document)
        self.placed: Placed | None = None
        self._position: int | None = None
        self.picker.dragged.connect(self._pick_within)
        document.picked.changed.connect(self._ring)
        document.table_changed.connect(self.forget)

    def draw(
        self,
        placed: Placed,
        position: int | None = None,
        *,
        hold: bool = False,
        has_dots: bool = True,
        position_of: Callable[[int], int] | None = None,
    ) -> None:
        """`position` is the column on show. Of several, `position_of` gives the one for a dot."""
        self.placed, self._position = placed, position
        cloud = placed.cloud
        self.drawing.draw(cloud if has_dots else replace(cloud, **_NO_MARKS), placed.groups)
        self.picker.dots = Dots(
            cloud.xs,
            cloud.ys,
            lambda dot: cloud.rows[dot : dot + 1],
            position_of or (lambda _: position),
        )
        self._pane.show_plot(*cloud.spans, hold=hold)
        self._ring()

    def forget(self) -> None:
        self.placed = self.picker.dots = None

    def _ring(self) -> None:
        if self.placed:
            rows = self._document.picked.rows[: self._most_picked]
            self.picker.ring(self.placed.xs[rows], self.placed.ys[rows])

    def _pick_within(self, across: Span, up: Span) -> None:
        if placed := self.placed:
            self._document.picked.pick(
                lambda: within(placed.xs, across) & within(placed.ys, up), self._position
            )
