"""What can be wrong with a window as it stands, whatever it holds."""

from dataclasses import dataclass
from itertools import combinations

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QGraphicsSimpleTextItem,
    QGraphicsTextItem,
    QGraphicsView,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenuBar,
    QProgressBar,
    QScrollArea,
    QScrollBar,
    QSplitterHandle,
    QStyle,
    QStyleOptionComboBox,
    QTabBar,
    QToolBar,
    QWidget,
)

from gui.plots.plot import Plot

OVERLAP, CLIPPED, OFF_SCREEN, UNNAMED = "overlap", "clipped", "off the screen", "no name"
NO_SENTENCE, ERROR = "no sentence", "error"
# Qt lays out what is inside these, and a screen reader takes each as one thing.
WHOLES = (QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QTabBar)
CONTROLS = (*WHOLES, QAbstractButton, QAbstractSlider, Plot, QProgressBar)
FEWEST_LETTERS = 3  # of a text that is shortened on purpose


@dataclass(frozen=True)
class Fault:
    kind: str
    what: str
    detail: str = ""

    def __str__(self):
        return f"{self.kind}: {self.what} {self.detail}".strip()


def faults_in(window, screen):
    """Give all that is wrong with a window or a dialog, on a screen of that size."""
    found = []
    if window.width() > screen.width() or window.height() > screen.height():
        found.append(Fault(OFF_SCREEN, describe(window), f"needs {_size(window.size())}"))
    for widget, children in walk(window):
        found += _overlaps(children)
        found += filter(None, (_sticking_out(child, widget) for child in children))
        found += _clipped(widget)
        found += _unspoken(widget)
        if isinstance(widget, QGraphicsView):
            found += _in_plot(widget)
    return found


def errors_in(document, reported):
    """Give the errors that a table has opened on, in any column and not only the current one."""
    scaling, messages = document.preview.scaling, list(reported)
    if scaling is None:
        return [Fault(ERROR, "nothing has opened", " ".join(map(str, messages)))]
    messages += [*scaling.rows.notices, *scaling.step_notices]
    messages += [
        message for shown in document.preview.columns.values() for message in shown.notices
    ]
    return [Fault(ERROR, str(message)) for message in messages if message.is_error]


def walk(widget):
    """Give each widget on show, with its children on show."""
    children = [] if isinstance(widget, WHOLES) else widget.children()
    children = [c for c in children if c.isWidgetType() and c.isVisible() and not c.isWindow()]
    yield widget, children
    for child in children:
        yield from walk(child)


def on_show(window, kind=QWidget):
    return [widget for widget, _ in walk(window) if isinstance(widget, kind)]


def describe(widget):
    """Name a widget for whoever must mend it: by our classes around it, and by its words."""
    words, path = widget.accessibleName() or _text(widget), [type(widget).__name__]
    while (widget := widget.parentWidget()) and len(path) < 3:
        if type(widget).__module__.startswith("gui."):
            path.insert(0, type(widget).__name__)
    return "/".join(path) + (f" “{words[:40]}”" if words else "")


def spoken_name(widget):
    """The name that AT-SPI gives. A combo box has its value there, so it needs a label."""
    face = QAccessible.queryAccessibleInterface(widget)
    faces = [label for label, _ in face.relations(QAccessible.RelationFlag.Label)]
    if not isinstance(widget, QComboBox):
        faces.insert(0, face)
    return next(filter(None, (own.text(QAccessible.Text.Name).strip() for own in faces)), "")


def is_control(widget):
    if isinstance(widget, QScrollBar):  # a part of what it scrolls
        return False
    takes_tab = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
    return isinstance(widget, CONTROLS) or bool(takes_tab)


def _unspoken(widget):
    if is_control(widget) and not any(map(str.isalnum, spoken_name(widget))):
        yield Fault(UNNAMED, describe(widget))
    if isinstance(widget, QLineEdit):  # a screen reader does find the buttons in a field
        for inner in widget.findChildren(QAbstractButton):
            yield from _unspoken(inner)
    if isinstance(widget, Plot) and not widget.accessibleDescription():
        yield Fault(NO_SENTENCE, describe(widget))


def _overlaps(children):
    # A splitter's handle may reach over its neighbours, to be easier to grab.
    parts = [child for child in children if not isinstance(child, QSplitterHandle)]
    for (one, here), (other, there) in combinations([(p, p.geometry()) for p in parts], 2):
        if here.intersects(there):
            yield Fault(OVERLAP, f"{describe(one)} and {describe(other)}")


def _in_plot(view):
    items = [item for item in view.items() if item.isVisible()]
    words = [(i.toPlainText(), i) for i in items if isinstance(i, QGraphicsTextItem)]
    words += [(i.text(), i) for i in items if isinstance(i, QGraphicsSimpleTextItem)]
    texts = [(text, _ink(item)) for text, item in words if text.strip()]
    for (one, here), (other, there) in combinations(texts, 2):
        if here.intersects(there):
            yield Fault(OVERLAP, f"texts in {describe(view)}", f"“{one}” and “{other}”")


def _ink(text):
    """Lines may touch, as long as their letters do not."""
    margin = 2 + (text.document().documentMargin() if isinstance(text, QGraphicsTextItem) else 0)
    return text.mapRectToScene(text.boundingRect().adjusted(margin, margin, -margin, -margin))


def _sticking_out(child, parent):
    room, place, area = parent.rect(), child.geometry(), parent.parentWidget()
    scrolls = isinstance(area, QScrollArea) and child is area.widget()
    if scrolls and area.verticalScrollBar().isVisible():  # nobody should have to scroll sideways
        room = QRect(room.left(), place.top(), room.width(), place.height())
    if place.isEmpty() or room.contains(place):
        return None
    sizes = f"{_size(place)} at {place.x()},{place.y()} in {_size(room)}"
    leaves = [widget for widget, children in walk(child) if not children]
    widest = max(leaves, key=lambda leaf: leaf.minimumSizeHint().width())
    return Fault(OFF_SCREEN, describe(child), f"{sizes}; its widest part is {describe(widest)}")


def _clipped(widget):
    if isinstance(widget, QLabel | QAbstractButton) and (text := _text(widget)):
        least = widget.minimumSizeHint()
        if widget.hasHeightForWidth():
            least.setHeight(widget.heightForWidth(widget.width()))
        start = widget.fontMetrics().horizontalAdvance(text[:FEWEST_LETTERS])
        least.setWidth(max(least.width(), start if isinstance(widget, QLabel) else 0))
        if widget.width() < least.width() or widget.height() < least.height():
            yield Fault(CLIPPED, describe(widget), f"needs {_size(least)}, has {_size(widget)}")
    elif isinstance(widget, QComboBox | QAbstractSpinBox | QLineEdit):
        if widget.height() < widget.minimumSizeHint().height() or _hides_its_value(widget):
            yield Fault(CLIPPED, describe(widget), f"has {_size(widget)}")
    elif isinstance(widget, QTabBar) and not widget.usesScrollButtons():
        for place in filter(widget.isTabVisible, range(widget.count())):
            if not widget.rect().contains(widget.tabRect(place)):
                yield Fault(CLIPPED, describe(widget), widget.tabText(place))
    elif isinstance(widget, QAbstractItemView):
        if widget.viewport().height() < widget.fontMetrics().height():
            yield Fault(CLIPPED, describe(widget), "has no room for a line")
        for header in filter(QWidget.isVisible, widget.findChildren(QHeaderView)):
            yield from _clipped_titles(header, widget)
    elif isinstance(widget, QToolBar | QMenuBar):
        for more in widget.findChildren(QAbstractButton):
            if more.objectName().endswith("_ext_button") and more.isVisible():
                yield Fault(OFF_SCREEN, describe(widget), "has no room for all its entries")


def _hides_its_value(field):
    metrics = field.fontMetrics()
    if isinstance(field, QAbstractSpinBox):
        return metrics.horizontalAdvance(field.text()) > field.findChild(QLineEdit).width()
    if isinstance(field, QLineEdit):  # its text scrolls
        return field.width() < FEWEST_LETTERS * metrics.averageCharWidth()
    option, text = QStyleOptionComboBox(), field.currentText()
    field.initStyleOption(option)
    parts = QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField
    shortens = type(field).paintEvent is not QComboBox.paintEvent
    needed = metrics.horizontalAdvance(text[: 2 * FEWEST_LETTERS] if shortens else text)
    return needed > field.style().subControlRect(*parts, field).width()


def _clipped_titles(header, view):
    shortens = header.textElideMode() != Qt.TextElideMode.ElideNone
    if shortens or header.orientation() == Qt.Orientation.Vertical:
        return
    for section in {header.logicalIndexAt(x) for x in range(0, header.width(), 20)} - {-1}:
        if header.sectionSize(section) < header.sectionSizeHint(section):
            title = header.model().headerData(section, header.orientation())
            yield Fault(CLIPPED, describe(view), f"title {title}")


def _text(widget):
    if isinstance(widget, QLabel | QAbstractButton):
        return widget.text()
    return widget.windowTitle()


def _size(thing):
    return f"{thing.width()}x{thing.height()}"
