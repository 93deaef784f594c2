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

_LARGE_LINE = 20  # pixels


class ColumnsPanel(QWidget):
    menu_requested = Signal(QPoint)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._listing = listing = ColumnListing(document)
        self.view, self.search = listing.view, listing.search
        self.drop_down = named(ColumnDropDown(document, self.view), tr("Current column"))
        self._title, self._count = label(tr("Columns"), "panel"), label(look="muted")
        self._tick = TickAll(document, listing.model)
        self._heading = row(self._title, self.drop_down, self._count, spacing=8)
        self._heading.setContentsMargins(2, 0, 2, 0)
        self._parts = stack(self._heading, spacing=4)
        self.setLayout(self._parts)
        self._popup, self._in_popup = QWidget(self, Qt.WindowType.Popup), stack()
        self._popup.setProperty("look", "columns")
        self._popup.setLayout(self._in_popup)
        self._is_brief = False
        self._arrange(is_brief=False)

        listing.menu_requested.connect(self.menu_requested)
        self._popup.installEventFilter(self)
        self.drop_down.opened.connect(self._drop)
        self.view.clicked.connect(self._close_after_a_choice)
        for signal in (document.table_changed, document.plan_changed):
            signal.connect(self._show_count)

    def set_brief(self, is_brief: bool) -> None:
        if is_brief != self._is_brief:
            self._arrange(is_brief=is_brief)

    def take_focus(self) -> None:
        (self.drop_down if self._is_brief else self.view).setFocus()

    def find_column(self) -> None:
        if self._is_brief:
            self._drop()
        self._listing.start_search()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide:
            self._listing.end_search()  # or the arrow keys would pass over columns
        return False

    def _arrange(self, *, is_brief: bool) -> None:
        listing, self._is_brief = self._listing, is_brief
        self._popup.close()
        if is_brief:
            self._in_popup.addWidget(listing)
            listing.above.insertWidget(0, self._tick)
        else:
            self._parts.addWidget(listing, 1)
            self._heading.addWidget(self._tick)
            self.setTabOrder(self.drop_down, self._tick)
        listing.show()
        self._tick.show()
        self.setTabOrder(self._tick, self.search)
        self.setTabOrder(self.search, self.view)
        for part in (self.drop_down, self._count):
            part.setVisible(is_brief)
        # On the one line, a large font needs the room for the column's name.
        self._title.setVisible(not is_brief or self.fontMetrics().height() < _LARGE_LINE)
        for place, grows in enumerate((not is_brief, is_brief)):
            self._heading.setStretch(place, grows)
        self.setSizePolicy(_Policy.Preferred, _Policy.Fixed if is_brief else _Policy.Preferred)

    def _show_count(self) -> None:
        self._count.setText(tr("{count:,} ticked", count=len(self._document.plan.ticked)))

    def _drop(self) -> None:
        self._popup.setGeometry(self.drop_down.room_below())
        self._popup.show()
        self.view.setFocus()
        self.view.scrollTo(self.view.currentIndex())

    def _close_after_a_choice(self) -> None:
        selects_more = _Keys.ControlModifier | _Keys.ShiftModifier
        if self._is_brief and not QApplication.keyboardModifiers() & selects_more:
            self._popup.close()
