"""The Columns panel: a heading over the list or, in a narrow window, one line that opens it."""

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from gui.kit.widgets import label, named, row, stack
from gui.language.translate import tr
from gui.panels.columns.drop_down import ColumnDropDown
from gui.panels.columns.listing import ColumnListing
from gui.panels.columns.tick_all import TickAll
from gui.state.document import Document

_Keys, _Policy = Qt.KeyboardModifier, QSizePolicy.Policy


class ColumnsPanel(QWidget):
    menu_requested = Signal(QPoint)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._listing = listing = ColumnListing(document)
        self.view, self.search = listing.view, listing.search
        self.drop_down = named(ColumnDropDown(document, self.view), tr("Current column"))
        title, self._count = label(tr("Columns"), "panel"), label(look="muted")
        self._tick = TickAll(document, listing.model)
        self._heading = row(title, self.drop_down, self._count, spacing=8)
        self._heading.setContentsMargins(2, 0, 2, 0)
        self._parts = stack(self._heading, spacing=4)
        self.setLayout(self._parts)
        self._arrange(is_brief=False)

        listing.menu_requested.connect(self.menu_requested)
        listing.installEventFilter(self)
        self.drop_down.opened.connect(self._drop)
        self.view.clicked.connect(self._close_after_a_choice)
        for signal in (document.table_changed, document.plan_changed):
            signal.connect(self._show_count)

    def set_brief(self, is_brief: bool) -> None:
        if is_brief != self._listing.isWindow():
            self._arrange(is_brief=is_brief)

    def take_focus(self) -> None:
        (self.drop_down if self._listing.isWindow() else self.view).setFocus()

    def find_column(self) -> None:
        if self._listing.isWindow():
            self._drop()
        self._listing.start_search()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide and self._listing.isWindow():
            self._listing.end_search()  # or the arrow keys would pass over columns
        return False

    def _arrange(self, *, is_brief: bool) -> None:
        listing = self._listing
        if is_brief:
            self._parts.removeWidget(listing)
            listing.setWindowFlags(Qt.WindowType.Popup)
            listing.above.insertWidget(0, self._tick)
        else:
            listing.setWindowFlags(Qt.WindowType.Widget)
            self._parts.addWidget(listing, 1)
            self._heading.addWidget(self._tick)
            listing.show()
            self.setTabOrder(self.drop_down, self._tick)
        self._tick.show()
        self.setTabOrder(self._tick, self.search)
        self.setTabOrder(self.search, self.view)
        for part in (self.drop_down, self._count):
            part.setVisible(is_brief)
        for place, grows in enumerate((not is_brief, is_brief)):
            self._heading.setStretch(place, grows)
        self.setSizePolicy(_Policy.Preferred, _Policy.Fixed if is_brief else _Policy.Preferred)

    def _show_count(self) -> None:
        self._count.setText(tr("{count:,} ticked", count=len(self._document.plan.ticked)))

    def _drop(self) -> None:
        self._listing.setGeometry(self.drop_down.room_below())
        self._listing.show()
        self.view.setFocus()
        self.view.scrollTo(self.view.currentIndex())

    def _close_after_a_choice(self) -> None:
        selects_more = _Keys.ControlModifier | _Keys.ShiftModifier
        if self._listing.isWindow() and not QApplication.keyboardModifiers() & selects_more:
            self._listing.close()
