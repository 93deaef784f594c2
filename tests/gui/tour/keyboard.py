"""Going round a window with the Tab key."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit, QProgressBar

from gui.plots.plot import Plot
from tests.gui.tour.faults import Fault, describe, is_control, on_show

TRAPPED, UNREACHED = "Tab is trapped", "Tab does not reach"
PATIENCE = 40  # presses within one control, as a page of text goes through its links first


def tab_stops(window, key=Qt.Key.Key_Tab):
    """Press Tab until it comes to where it has been. Give the stops that it then goes round."""
    stops = []
    while True:
        before = window.focusWidget()
        for _ in range(PATIENCE):
            QTest.keyClick(before or window, key)
            if (focus := window.focusWidget()) is not before:
                break
        if focus in stops:
            return stops[stops.index(focus) :]
        stops.append(focus)


def faults_by_keyboard(window):
    window.activateWindow()  # for its shortcuts. Off screen, nothing does so when a dialog closes.
    QApplication.processEvents()  # the wait below would take a dialog's activity for its parent's
    assert QTest.qWaitForWindowActive(window)
    stops = list(filter(None, tab_stops(window)))
    missed = [widget for widget in on_show(window) if _is_missed(widget, stops)]
    if missed and len(stops) == 1:
        return [Fault(TRAPPED, describe(stops[0]))]
    beside = [other for stop in stops if missed for other in _to_the_right_of(stop, window)]
    if any(isinstance(widget, QLineEdit) for widget in missed):  # a search box may wait for Ctrl+F
        QTest.keySequence(window, QKeySequence.StandardKey.Find)
        beside.append(window.focusWidget())
    return [Fault(UNREACHED, describe(widget)) for widget in missed if widget not in beside]


def _to_the_right_of(stop, window):
    """A line of buttons may be one stop. Give what the arrow key comes to from there."""
    reached, focus = [], stop
    stop.setFocus()
    while isinstance(focus, QAbstractButton) and not focus.isCheckable() and focus not in reached:
        reached.append(focus)
        QTest.keyClick(focus, Qt.Key.Key_Right)
        focus = window.focusWidget()
    return [*reached, focus]


def _is_missed(widget, stops):
    if not (is_control(widget) and widget.isEnabled()) or isinstance(widget, QProgressBar):
        return False
    if widget.testAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents):  # a mere heading
        return widget.focusPolicy() != Qt.FocusPolicy.NoFocus and widget not in stops
    if isinstance(widget, Plot) and not widget.targets:  # nothing in it can be chosen
        return False
    if isinstance(widget, QAbstractButton) and not widget.shortcut().isEmpty():
        return False
    if any(not action.shortcut().isEmpty() for action in widget.actions()):  # as in a toolbar
        return False
    return not any(part in stops for part in (widget, widget.focusProxy(), *_in_its_group(widget)))


def _in_its_group(widget):
    """Buttons of which one is chosen are one stop, and the arrow keys go through them."""
    if not isinstance(widget, QAbstractButton):
        return []
    if widget.group():
        return widget.group().buttons()
    siblings = widget.parentWidget().findChildren(QAbstractButton)
    return [other for other in siblings if widget.autoExclusive() and other.autoExclusive()]
