"""Check boxes and buttons whose text goes on to another line, where Qt's would be cut off."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QSize
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QPushButton,
    QRadioButton,
    QSizePolicy,
    QStyle,
    QStyleOptionButton,
    QStylePainter,
)

from gui.kit.widgets import with_look

if TYPE_CHECKING:
    _Button = QAbstractButton
else:  # a class can have only one Qt class among its bases
    _Button = object


class _Wrapping(_Button):
    _element: QStyle.ControlElement

    def __init__(self, text: str = "") -> None:
        super().__init__()
        self.setText(text)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def minimumSizeHint(self) -> QSize:
        widest = max(map(self._width_of, self.text().split(" ")))
        return self.sizeHint() - QSize(self._width_of(self.text()) - widest, 0)

    def heightForWidth(self, width: int) -> int:
        further = len(self._lines(width)) - 1
        return self.sizeHint().height() + further * self.fontMetrics().lineSpacing()

    def hitButton(self, spot: QPoint) -> bool:
        return self.rect().contains(spot) and self._from_start(spot) <= self.sizeHint().width()

    def paintEvent(self, event: QPaintEvent) -> None:
        assert isinstance(self, QCheckBox | QRadioButton | QPushButton)
        option = QStyleOptionButton()
        self.initStyleOption(option)
        option.text = "\n".join(self._lines(self.width()))
        painter = QStylePainter(self)
        with painter:
            painter.drawControl(self._element, option)

    def _from_start(self, spot: QPoint) -> int:
        return QStyle.visualPos(self.layoutDirection(), self.rect(), spot).x()

    def _width_of(self, text: str) -> int:
        return self.fontMetrics().horizontalAdvance(text)

    def _lines(self, width: int) -> list[str]:
        if (spare := width - self.sizeHint().width()) >= 0:
            return [self.text()]
        room = spare + self._width_of(self.text())
        first, *words = self.text().split(" ")
        lines = [first]
        for word in words:
            if self._width_of(longer := f"{lines[-1]} {word}") <= room:
                lines[-1] = longer
            else:
                lines.append(word)
        return lines


class CheckBox(_Wrapping, QCheckBox):
    _element = QStyle.ControlElement.CE_CheckBox


class RadioButton(_Wrapping, QRadioButton):
    _element = QStyle.ControlElement.CE_RadioButton


class Button(_Wrapping, QPushButton):
    _element = QStyle.ControlElement.CE_PushButton

    def __init__(self, text: str, action: Callable[[], object], look: str = "") -> None:
        super().__init__(text)
        self.setAutoDefault(False)
        self.clicked.connect(lambda: action())
        with_look(self, look)

    def hitButton(self, spot: QPoint) -> bool:
        return self.rect().contains(spot)
