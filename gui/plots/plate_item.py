"""A plate in a pane, on which the mouse or the keys choose a block of wells."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem, QToolTip

from core.plan.well_roles import WellRole
from gui.kit import theme
from gui.kit.widgets import tooltip
from gui.language.translate import tr
from gui.plots.marks import Frame, Mark, SelfDrawn
from gui.plots.pane import Pane
from gui.plots.plate_drawing import LETTERS, Grid, PlateDrawing, Well

Block = tuple[range, range]  # rows and columns
_Key, _Event = Qt.Key, QEvent.Type
_MOVES = {
    _Key.Key_Up: (-1, 0),
    _Key.Key_Down: (1, 0),
    _Key.Key_Left: (0, -1),
    _Key.Key_Right: (0, 1),
}
_ROLES = {_Key.Key_B: WellRole.BLANK, _Key.Key_C: WellRole.CONTROL, _Key.Key_S: WellRole.SAMPLE}
_ROLES |= dict.fromkeys((_Key.Key_Delete, _Key.Key_Backspace), WellRole.SAMPLE)
_PAGES = {_Key.Key_PageUp: -1, _Key.Key_PageDown: 1}


class PlateItem(SelfDrawn):
    def __init__(self, pane: Pane) -> None:
        super().__init__()
        self.drawing: PlateDrawing | None = None
        self.block: Block | None = None  # is outlined
        self._box = pane.plot.getViewBox()
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIgnoresTransformations)
        pane.add(self).setPos(0, 1)  # the top left of the pane's spans, from which it counts pixels
        self._box.sigResized.connect(lambda: self.prepareGeometryChange())

    @property
    def grid(self) -> Grid:
        assert self.drawing
        return Grid.within(self.boundingRect(), self.drawing.levels.shape)

    def mark(self) -> Mark | None:
        return self.drawing

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, self._box.width(), self._box.height())

    def paint(self, painter: QPainter, *_: object) -> None:
        if self.drawing:
            self.drawing.on_screen().paint(painter, Frame(self.boundingRect(), (0, 1), (0, 1)))
        if self.drawing and self.block:
            first, last = (self.grid.box_of(self.block[0][i], self.block[1][i]) for i in (0, -1))
            painter.setPen(QPen(QColor(theme.colours().accent), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(first.united(last), 4, 4)


class WellPicker(QObject):
    chosen = Signal(object, object)  # a block, and the role that a key named or else None
    moved = Signal(object)  # the block that is being chosen, or None
    paged = Signal(int)

    def __init__(self, pane: Pane, describe: Callable[[Well], str]) -> None:
        super().__init__(pane)
        self.item, self._pane, self._describe = PlateItem(pane), pane, describe
        self._first: Well = (0, 0)
        self._last: Well = (0, 0)
        self._is_dragging = False
        for edge in ("left", "bottom"):
            pane.plot.hideAxis(edge)
        pane.plot.setContentsMargins(0, 0, 0, 0)
        pane.caption.hide()
        pane.view.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        pane.view.installEventFilter(self)
        pane.view.viewport().installEventFilter(self)

    def draw(self, drawing: PlateDrawing) -> None:
        if self.item.drawing and self.item.drawing.levels.shape != drawing.levels.shape:
            self._first = self._last = 0, 0
            self._outline(None)
        self.item.drawing = drawing
        self.item.update()
        self._pane.show_plot((0, 1), (0, 1))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and self.item.drawing:
            self._follow_mouse(event)
        elif isinstance(event, QKeyEvent) and event.type() == _Event.KeyPress and self.item.drawing:
            return self._follow_key(event)
        elif isinstance(event, QFocusEvent) and self.item.drawing:
            by_keys = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason
            self._outline(self._block if event.gotFocus() and event.reason() in by_keys else None)
        return False

    @property
    def _shape(self) -> tuple[int, ...]:
        assert self.item.drawing
        return self.item.drawing.levels.shape

    @property
    def _block(self) -> Block:
        """From a heading, it takes whole rows or columns."""
        rows, columns = (
            range(size) if first < 0 else range(max(min(first, last), 0), max(first, last) + 1)
            for first, last, size in zip(self._first, self._last, self._shape, strict=True)
        )
        return rows, columns

    def _inside(self, well: Well) -> Well:
        return min(well[0], self._shape[0] - 1), min(well[1], self._shape[1] - 1)

    def _outline(self, block: Block | None) -> None:
        if block != self.item.block:
            self.item.block = block
            self.item.update()
            self.moved.emit(block)

    def _follow_mouse(self, event: QMouseEvent) -> None:
        view, grid = self._pane.view, self.item.grid
        spot: QPointF = event.position() - self._pane.plot.getViewBox().scenePos()
        well, is_left = (
            self._inside(grid.well_at(spot)),
            event.button() == Qt.MouseButton.LeftButton,
        )
        if event.type() in (_Event.MouseButtonPress, _Event.MouseButtonDblClick):
            self._is_dragging = is_left and grid.holds(spot) and max(well) >= 0
            self._first = well if self._is_dragging else self._first
        if self._is_dragging:
            self._last = well
            self._is_dragging = event.type() != _Event.MouseButtonRelease
            self._outline(self._block if self._is_dragging else None)
            if not self._is_dragging:
                self.chosen.emit(self._block, None)
        elif event.type() == _Event.MouseMove:
            words = self._describe(well) if grid.wells.contains(spot) else ""
            QToolTip.showText(event.globalPosition().toPoint(), tooltip(words), view)

    def _follow_key(self, event: QKeyEvent) -> bool:
        key = _Key(event.key())
        typed = (role for role, letter in LETTERS.items() if tr(letter) == event.text().upper())
        role = next(typed, _ROLES.get(key))
        if event.modifiers() & (
            Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
        ):
            return False
        if key in _MOVES:
            row, column = (max(at + by, 0) for at, by in zip(self._last, _MOVES[key], strict=True))
            self._last = self._inside((row, column))
            if not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self._first = self._last
            self._outline(self._block)
        elif key in _PAGES:
            self.paged.emit(_PAGES[key])
        elif key == _Key.Key_Escape and self._is_dragging:
            self._is_dragging = False
            self._outline(None)
        elif role or key in (_Key.Key_Space, _Key.Key_Return, _Key.Key_Enter):
            self._outline(self._block)
            self.chosen.emit(self._block, role)
        else:
            return False
        return True
