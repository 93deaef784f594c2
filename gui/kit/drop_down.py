"""A drop-down list that fits any room, and has a name on every system."""

from collections.abc import Iterable

from PySide6.QtCore import QRect, QStringListModel, Qt
from PySide6.QtGui import QPaintEvent, QPalette
from PySide6.QtWidgets import (
    QComboBox,
    QLabel,
    QListView,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
)

_MEASURED_ENTRIES = 200  # a list may name 60,000 columns
_WIDEST_LIST, _AFTER_ICON = 600, 6  # pixels


class DropDown(QComboBox):
    """Its width does not depend on its entries: it shortens one, and its open list is wider."""

    def __init__(self) -> None:
        super().__init__(minimumContentsLength=8, maxVisibleItems=20)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        # On Linux, Qt gives a screen reader the value as the name, and the name only from a buddy.
        self._name = QLabel(self, textFormat=Qt.TextFormat.PlainText)
        self._name.hide()
        self._name.setBuddy(self)
        # PySide takes a label for its buddy's owner, and would hang on the ring.
        self.setParent(None)

    def setAccessibleName(self, name: str) -> None:
        super().setAccessibleName(name)
        self._name.setAccessibleName(name)

    def show_texts(self, texts: Iterable[str]) -> None:
        """List any number of entries. As it comes, Qt makes an object of each, and measures it."""
        self.show_model(QStringListModel(list(texts), self))

    def show_model(self, model: QStringListModel) -> None:
        self._list.setUniformItemSizes(True)
        self._list.setLayoutMode(QListView.LayoutMode.Batched)  # or each new parent lays it all out
        self.setModel(model)  # which deletes the old one

    def showPopup(self) -> None:
        texts = map(self.itemText, range(min(self.count(), _MEASURED_ENTRIES)))
        widest = max(map(self.fontMetrics().horizontalAdvance, texts), default=0)
        self.view().setMinimumWidth(min(widest + self.width() - self._room().width(), _WIDEST_LIST))
        self._list.setLayoutMode(QListView.LayoutMode.SinglePass)
        self._list.doItemsLayout()  # or it could not scroll to the current entry
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self._room().width()
        if not self.itemIcon(self.currentIndex()).isNull():
            room -= self.iconSize().width() + _AFTER_ICON
        if self.isEditable() or self.fontMetrics().horizontalAdvance(self.currentText()) <= room:
            super().paintEvent(event)
            return
        option = self._option()
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideMiddle, room
        )
        painter = QStylePainter(self)
        with painter:
            painter.setPen(self.palette().color(QPalette.ColorRole.Text))
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    @property
    def _list(self) -> QListView:
        view = self.view()
        assert isinstance(view, QListView)
        return view

    def _option(self) -> QStyleOptionComboBox:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        return option

    def _room(self) -> QRect:
        whole, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        return self.style().subControlRect(whole, self._option(), field, self)
