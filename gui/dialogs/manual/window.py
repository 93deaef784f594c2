"""The window that F1 opens."""

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from gui.dialogs.manual import pages
from gui.dialogs.manual.lists import Contents, Results
from gui.dialogs.manual.pages import Place
from gui.dialogs.manual.search import search
from gui.dialogs.manual.view import PageView
from gui.kit.widgets import container, for_search, icon_button, label, named, row, stack
from gui.language.translate import language, tr
from resources import MANUAL

_SIZE, _SIDE_WIDTH = QSize(1040, 720), 240  # pixels
_LARGEST_SHARE = 0.92  # of the main window, which leaves room for a title bar
_INTO_THE_LIST = Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter


def show_manual(parent: QWidget, place: Place | None = None) -> None:
    """Without a place, an open manual stays where it is, and a new one shows the first job."""
    manual = parent.findChild(Manual) or Manual(parent)
    manual.show()
    manual.activateWindow()
    if place:
        manual.field.clear()
        manual.go_to(place)


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Manual"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._pages = pages.guide(language().code), pages.reference()
        self._visited: list[tuple[Place, int]] = []  # with how far each was scrolled
        self._back = icon_button("right" if self.isRightToLeft() else "left", tr("Back"), self.back)
        self._back.setShortcut(QKeySequence.StandardKey.Back)
        self.field = for_search(QLineEdit(placeholderText=tr("Search")), tr("Search the manual"))
        self.contents, self.results = Contents(*self._pages), Results()
        self._nothing = label(tr("Nothing was found. Try another word."), "muted", wrap=True)
        self._nothing.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.page = named(PageView(), tr("Page"))
        remark = label(
            tr("The first job is translated. The rest is in English."), "muted", wrap=True
        )
        side = stack(row(self._back, self.field, spacing=2))
        for part in (self.contents, self.results, self._nothing):
            side.addWidget(part, 1)
        side.addWidget(remark)
        (holder := container(side)).setFixedWidth(_SIDE_WIDTH)
        self.setLayout(row(holder, self.page, spacing=10, margin=12))
        remark.setVisible(language().code != "en")
        self.resize(_SIZE.boundedTo(parent.size() * _LARGEST_SHARE))

        self.contents.chosen.connect(self._show)
        self.results.chosen.connect(self._show)
        self.page.anchorClicked.connect(self._follow)
        self.field.textChanged.connect(self._search)
        QShortcut(QKeySequence.StandardKey.Find, self, self._start_search)
        self._search("")
        self.go_to(pages.first_job(language().code))
        self.page.setFocus()

    def go_to(self, place: Place) -> None:
        self._show(place)
        self.contents.follow(place)

    def back(self) -> None:
        place, scrolled = self._visited.pop()
        self.page.show_place(place)
        self.page.verticalScrollBar().setValue(scrolled)
        self.contents.follow(place)
        self._back.setEnabled(bool(self._visited))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.field.text():
            self.field.clear()
        elif event.key() in _INTO_THE_LIST and self.field.hasFocus() and self.results.count():
            self.results.setCurrentRow(0)
            self.results.setFocus()
        else:
            super().keyPressEvent(event)

    def _show(self, place: Place) -> None:
        if self.page.place.page and place != self.page.place:
            self._visited.append((self.page.place, self.page.verticalScrollBar().value()))
        self.page.show_place(place)
        self._back.setEnabled(bool(self._visited))

    def _follow(self, link: QUrl) -> None:
        place = self.page.place.reached_by(link.path(), link.fragment())
        # Nothing here may lead onto the network.
        if link.isRelative() and (MANUAL / place.page).is_file():
            self.go_to(place)

    def _start_search(self) -> None:
        self.field.setFocus()
        self.field.selectAll()

    def _search(self, typed: str) -> None:
        is_searching, hits = bool(typed.strip()), search(typed, *self._pages)
        self.results.show_hits(hits)
        self.contents.setVisible(not is_searching)
        self.results.setVisible(bool(hits))
        self._nothing.setVisible(is_searching and not hits)
        if not is_searching:
            self.page.setExtraSelections([])
            self.contents.follow(self.page.place)
