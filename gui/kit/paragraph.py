"""A label that wraps, and also breaks a word that is longer than a line, such as a path."""

import re

from PySide6.QtCore import QMargins, QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel

_LONGEST_WORD = 16  # in letters of average width: shorter ones get the room that they need
_MAY_BREAK = "\u200b"
_ENDLESS = 2**20  # pixels


class Paragraph(QLabel):
    def minimumSizeHint(self) -> QSize:
        widest = _LONGEST_WORD * self.fontMetrics().averageCharWidth() + 2 * self.margin()
        return super().minimumSizeHint().boundedTo(QSize(widest, _ENDLESS))

    def heightForWidth(self, width: int) -> int:
        if super().minimumSizeHint().width() <= width:
            return super().heightForWidth(width)
        edges = self._edges()
        room = QRect(0, 0, width, _ENDLESS).marginsRemoved(edges)
        box = self.fontMetrics().boundingRect(room, self._flags(), self._broken(room.width()))
        return box.marginsAdded(edges).height()

    def paintEvent(self, event: QPaintEvent) -> None:
        if super().minimumSizeHint().width() <= self.width():
            super().paintEvent(event)
            return
        room = self.rect().marginsRemoved(self._edges())
        with QPainter(self) as painter:
            painter.drawText(room, self._flags(), self._broken(room.width()))

    def _edges(self) -> QMargins:
        return self.contentsMargins() + self.margin()

    def _flags(self) -> int:
        sides = self.style().visualAlignment(self.layoutDirection(), self.alignment())
        return int(sides | Qt.TextFlag.TextWordWrap)

    def _broken(self, width: int) -> str:
        def broken(word: re.Match[str]) -> str:
            fits = self.fontMetrics().horizontalAdvance(word[0]) <= width
            return word[0] if fits else _MAY_BREAK.join(word[0])

        return re.sub(r"[^ \n]+", broken, self.text())
