"""A plate in a pane, on which the mouse or the keys choose a block of wells."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent

from core.plan.well_roles import WellRole
from core.table.wells import well_name
from gui.kit.widgets import ENTER_KEYS, TAB_REASONS
from gui.language.translate import tr
from gui.plots.chart import Axis, Chart
from gui.plots.pane import Pane
from gui.plots.plate_drawing import LETTERS, PlateDrawing, Well, WellGeometry

WellRange = tuple[range, range]  # rows and columns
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


class WellPicker(QObject):
    chosen = Signal(object, object)  # a block, and the role that a key named or else None
    paged = Signal(int)

    def __init__(self, pane: Pane, describe: Callable[[Well], str]) -> None:
        super().__init__(pane)
        self._pane, self._describe = pane, describe
        self.drawing: PlateDrawing | None = None
        self._first: Well = (0, 0)
        self._last: Well = (0, 0)
        self._is_dragging = False
        pane.view.installEventFilter(self)

    @property
    def grid(self) -> WellGeometry:
        return WellGeometry.within(self._pane.view.frame.box, self._shape)

    def draw(self, drawing: PlateDrawing, summary: str) -> None:
        if self.drawing and self.drawing.levels.shape != drawing.levels.shape:
            self._first = self._last = 0, 0
            self._outline(None)
        self.drawing, axis = drawing, Axis((0, 1), is_shown=False)
        self._pane.show_chart(Chart(axis, axis, [drawing], summary))
        if self._pane.view.tag and self._pane.view.hasFocus():  # its well may have changed
            self._outline(self._block)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent | QKeyEvent | QFocusEvent) or not self._pane.chart:
            return False
        if isinstance(event, QMouseEvent):
            self._follow_mouse(event)
            return True
        if isinstance(event, QKeyEvent):
            return event.type() == _Event.KeyPress and self._follow_key(event)
        self._outline(self._block if event.gotFocus() and event.reason() in TAB_REASONS else None)
        return False

    @property
    def _shape(self) -> tuple[int, ...]:
        assert self.drawing
        return self.drawing.levels.shape

    @property
    def _block(self) -> WellRange:
        """From a heading, it takes whole rows or columns."""
        rows, columns = (
            range(size) if first < 0 else range(max(min(first, last), 0), max(first, last) + 1)
            for first, last, size in zip(self._first, self._last, self._shape, strict=True)
        )
        return rows, columns

    def _inside(self, well: Well) -> Well:
        return min(well[0], self._shape[0] - 1), min(well[1], self._shape[1] - 1)

    def _outline(self, block: WellRange | None) -> None:
        if block is None:
            self._pane.view.outline(None)
            return
        first, last = ((block[0][end], block[1][end]) for end in (0, -1))
        span = tr("{first} to {last}", first=well_name(*first), last=well_name(*last))
        box = self.grid.box_of(*first).united(self.grid.box_of(*last))
        self._pane.view.outline(box, self._describe(first) if first == last else span)

    def _follow_mouse(self, event: QMouseEvent) -> None:
        grid, spot = self.grid, event.position()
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
            block = range(well[0], well[0] + 1), range(well[1], well[1] + 1)
            self._outline(block if min(well) >= 0 and grid.wells.contains(spot) else None)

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
            self._pane.view.speak()
        elif key in _PAGES:
            self.paged.emit(_PAGES[key])
        elif key == _Key.Key_Escape and self._is_dragging:
            self._is_dragging = False
            self._outline(None)
        elif role or key in (_Key.Key_Space, *ENTER_KEYS):
            self._outline(self._block)
            self.chosen.emit(self._block, role)
        else:
            return False
        return True
