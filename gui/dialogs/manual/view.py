"""A page of the manual on the screen."""

from collections.abc import Iterator

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QResizeEvent,
    QTextBlock,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from gui.dialogs.manual.pages import Page, Place, read
from gui.dialogs.manual.search import spans
from gui.kit import theme
from gui.language.translate import LANGUAGES
from resources import MANUAL

_MARGIN = 16  # pixels
_LINE_HEIGHT = 115  # percent


class PageView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.place = Place("")
        self._picture_width = 0
        self.zoomIn()  # for reading, a point larger than the window's labels

    def show_place(self, place: Place) -> None:
        page, is_new = read(place.page), place.page != self.place.page
        self.place = place
        if is_new:
            self._load(page)
        # Lay it all out now. Qt would leave the end for later, and stop the scroll short.
        self.document().documentLayout().blockBoundingRect(self.document().lastBlock())
        anchors = [section.anchor for section in page.sections]
        headings = [block for block in self._blocks() if block.blockFormat().headingLevel()]
        heading = headings[anchors.index(place.anchor) if place.anchor in anchors else 0]
        self.setTextCursor(QTextCursor(heading))
        top = self.document().documentLayout().blockBoundingRect(heading).top()
        self.verticalScrollBar().setValue(round(top) - _MARGIN if heading != headings[0] else 0)
        self._mark(heading.position())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.place.page and self._room != self._picture_width:
            self._fit_pictures()
            self.document().markContentsDirty(0, self.document().characterCount())

    @property
    def _room(self) -> int:
        """The width for pictures. It allows for a scroll bar, or showing one would resize them."""
        return self.width() - self.verticalScrollBar().sizeHint().width() - 2 * _MARGIN - 4

    def _load(self, page: Page) -> None:
        direction = Qt.LayoutDirection.LeftToRight
        if LANGUAGES[page.language].right_to_left:
            direction = Qt.LayoutDirection.RightToLeft
        self.setLayoutDirection(direction)
        self.setMarkdown(page.markdown)
        self._fit_pictures()
        document = self.document()
        document.setDocumentMargin(_MARGIN)
        edit = QTextCursor(document)
        edit.beginEditBlock()
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                _format_table(table)
        for block in self._blocks():
            _format_block(block, direction)
        edit.endEditBlock()

    def _fit_pictures(self) -> None:
        """Qt's own scaling would make their letters ragged."""
        self._picture_width, ratio = self._room, self.devicePixelRatio()
        for name in read(self.place.page).pictures:
            picture = QImage(str(MANUAL / self.place.reached_by(name, "").page))
            width = round(min(self._picture_width, picture.width()) * ratio)
            picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
            picture.setDevicePixelRatio(ratio)
            self.document().addResource(
                QTextDocument.ResourceType.ImageResource, QUrl(name), picture
            )

    def _mark(self, start: int) -> None:
        """Mark the place's words, and bring into view the first one from `start` on."""
        marks = []
        for begin, end in sorted(spans(self.place.marked, self.toPlainText())):
            mark, cursor = QTextEdit.ExtraSelection(), QTextCursor(self.document())
            cursor.setPosition(begin)
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            mark.cursor = cursor
            mark.format.setBackground(QColor(theme.LIGHT.before_fill))
            mark.format.setForeground(QColor(theme.LIGHT.text))
            marks.append(mark)
        self.setExtraSelections(marks)
        first = next((mark.cursor for mark in marks if mark.cursor.selectionStart() >= start), None)
        height, bar = self.viewport().height(), self.verticalScrollBar()
        if first and (bottom := self.cursorRect(first).bottom()) > height - 2 * _MARGIN:
            bar.setValue(bar.value() + bottom - height // 2)

    def _blocks(self) -> Iterator[QTextBlock]:
        return map(self.document().findBlockByNumber, range(self.document().blockCount()))


def _format_table(table: QTextTable) -> None:
    look = table.format()
    look.setCellPadding(5)
    look.setBorderBrush(QColor(theme.colours().line))
    look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    look.setTopMargin(6)
    look.setBottomMargin(10)
    table.setFormat(look)


def _format_block(block: QTextBlock, direction: Qt.LayoutDirection) -> None:
    """Add what Qt's Markdown lacks: spacing, and one direction for the whole page."""
    look = block.blockFormat()
    look.setLayoutDirection(direction)
    look.setNonBreakableLines(False)  # or a long command would make the page scroll sideways
    if look.headingLevel():
        look.setTopMargin(_MARGIN)
        look.setBottomMargin(6)
    elif block.text() != "\N{OBJECT REPLACEMENT CHARACTER}":  # a picture
        look.setLineHeight(_LINE_HEIGHT, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
    QTextCursor(block).setBlockFormat(look)
