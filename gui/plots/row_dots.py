"""A cloud of rows in a pane: drawn, named under the pointer, and selected by a click or a drag."""

from dataclasses import dataclass

from PySide6.QtCore import QObject

from core.base.arrays import Floats
from core.preview.cloud import Cloud, Colouring, Span, cloud_of
from gui.plots.cloud import CloudDots, separate_spans
from gui.plots.pane import Pane
from gui.plots.picking import Dots, RowPicker, within
from gui.state.document import Document


@dataclass(frozen=True, eq=False)
class Placed:
    """Where each of the table's rows lies. NaN is nowhere."""

    xs: Floats
    ys: Floats
    cloud: Cloud
    groups: Colouring | None

    @classmethod
    def of(cls, xs: Floats, ys: Floats, groups: Colouring | None) -> "Placed | None":
        cloud = cloud_of(xs, ys, separate_spans, groups)
        return cls(xs, ys, cloud, groups) if cloud else None


class RowDots(QObject):
    def __init__(self, pane: Pane, document: Document) -> None:
        super().__init__(pane)  # so that the document's signals let go of it with the pane
        self._pane, self._document = pane, document
        self._drawing, self.picker = CloudDots(pane), RowPicker(pane, document)
        self.placed: Placed | None = None
        self._position: int | None = None
        self.picker.dragged.connect(self._pick_within)
        document.picked.changed.connect(self._ring)
        document.table_changed.connect(self.forget)

    def draw(self, placed: Placed, position: int | None = None, *, hold: bool = False) -> None:
        """`position` is the column that is shown, if it is one."""
        self.placed, self._position = placed, position
        cloud = placed.cloud
        self._drawing.draw(cloud, placed.groups)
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
