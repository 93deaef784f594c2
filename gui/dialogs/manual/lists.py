"""The two lists beside a page: the contents, and what a search has found."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QTreeWidget, QTreeWidgetItem

from gui.dialogs.manual.pages import Page, Place
from gui.dialogs.manual.search import Hit
from gui.kit.widgets import container, named, one_line, stack, tooltip, with_look
from gui.language.translate import tr

_PLACE = Qt.ItemDataRole.UserRole
_LOOKS = "heading", "muted", ""  # of a result's section, its page and its excerpt
_PADDING = 16  # pixels


class Contents(QTreeWidget):
    """The guide's pages, of which one shows its sections, and the reference under one entry."""

    chosen = Signal(Place)

    def __init__(self, guide: Sequence[Page], reference: Sequence[Page]) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setIndentation(14)
        with_look(named(self, tr("Contents")), "contents")
        self._items: dict[Place, QTreeWidgetItem] = {}
        root = self.invisibleRootItem()
        for page in guide:
            item = self._add(root, page.title, Place(page.path))
            for section in page.sections:
                if section.level == 2:
                    self._add(item, section.title, Place(page.path, section.anchor))
        folder = QTreeWidgetItem(self, [tr("Reference")])
        for page in reference:
            self._add(folder, page.title, Place(page.path))
        self.currentItemChanged.connect(self._choose)
        self.itemClicked.connect(self._open)

    def follow(self, place: Place) -> None:
        page = self._items.get(Place(place.page))
        item = self._items.get(Place(place.page, place.anchor), page)
        with QSignalBlocker(self):
            self.collapseAll()
            if item:
                (item.parent() or item).setExpanded(True)
                self.setCurrentItem(item)
            else:
                self.clearSelection()

    def _add(self, parent: QTreeWidgetItem, title: str, place: Place) -> QTreeWidgetItem:
        self._items[place] = item = QTreeWidgetItem(parent, [title])
        item.setData(0, _PLACE, place)
        item.setToolTip(0, tooltip(title))
        return item

    def _choose(self, item: QTreeWidgetItem) -> None:
        if place := item.data(0, _PLACE):
            self.chosen.emit(place)

    def _open(self, item: QTreeWidgetItem) -> None:
        item.setExpanded(True)
        self._choose(item)  # it may be the current one, from which the reader has scrolled away


class Results(QListWidget):
    chosen = Signal(Place)

    def __init__(self) -> None:
        super().__init__()
        with_look(named(self, tr("Search results")), "contents")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.currentItemChanged.connect(self._choose)
        self.itemClicked.connect(self._choose)

    def show_hits(self, hits: Sequence[Hit]) -> None:
        with QSignalBlocker(self):  # or each entry that goes would choose the next
            self.clear()
        for hit in hits:
            item, lines = QListWidgetItem(self), [one_line(look, is_prose=True) for look in _LOOKS]
            title = hit.page.title
            where = tr("Reference: {page}", page=title) if hit.page.is_reference else title
            for line, text in zip(lines, (hit.section.title, where, hit.excerpt), strict=True):
                line.setText(text)
            if where == hit.section.title:
                del lines[1]
            card = container(stack(*lines, spacing=0))
            card.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            self.setItemWidget(item, card)
            item.setSizeHint(QSize(0, card.sizeHint().height() + _PADDING))
            item.setData(_PLACE, hit.place)
            item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{hit.section.title}. {where}")

    def _choose(self, item: QListWidgetItem | None) -> None:
        if item:
            self.chosen.emit(item.data(_PLACE))
