"""Moving the keyboard's focus from panel to panel."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def focus_next_panel(window: QWidget, panels: Sequence[QWidget], step: int) -> None:
    """Pass over those with nothing to work. Of panels within panels, list the outer one first."""
    focus = window.focusWidget()
    holders = [place for place, panel in enumerate(panels) if focus and panel.isAncestorOf(focus)]
    start = holders[-1] if holders else -step
    for count in range(1, len(panels) + 1):
        if control := _first_control(window, panels[(start + count * step) % len(panels)]):
            control.setFocus(Qt.FocusReason.TabFocusReason)
            return


def _first_control(window: QWidget, panel: QWidget) -> QWidget | None:
    widget = window.nextInFocusChain()
    while widget and widget is not window:
        takes_keys = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.isEnabled()
        if takes_keys and widget.isVisible() and panel.isAncestorOf(widget):
            return widget
        widget = widget.nextInFocusChain()
    return None
