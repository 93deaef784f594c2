"""Messages shown in place, beside what they concern."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QToolButton

from core.base.messages import Message, Severity
from gui.kit import theme
from gui.kit.widgets import button, label, named, row, stack, with_look
from gui.language.translate import tr

_MOST_OFFERS = 3
_LEAST_WORDS_WIDTH = 80  # pixels


def severity_icon(severity: Severity) -> QIcon:
    return theme.icon(severity.name.lower())


class NoticeBox(QFrame):
    """Shows messages in the colour of the gravest, and hides when there are none."""

    def __init__(self, *, closable: bool = False, stacked: bool = False) -> None:
        """In a narrow place, `stacked` puts the buttons under the words."""
        super().__init__()
        self._icon = label()
        self._words = label(wrap=True)
        # A Windows path cannot be wrapped, and a long one must not widen the window.
        self._words.setMinimumWidth(_LEAST_WORDS_WIDTH)
        self._words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._remedies: list[Callable[[], None]] = []
        self._offers = [button("", partial(self._take, place)) for place in range(_MOST_OFFERS)]
        parts = self._words, *self._offers
        layout = row(self._icon, *([stack(*parts, spacing=4)] if stacked else parts), spacing=8)
        layout.setContentsMargins(10, 5, 6, 5)
        layout.setStretch(1, 1)
        if closable:
            close = named(QToolButton(), tr("Dismiss the message"))
            close.setIcon(theme.icon("close"))
            close.clicked.connect(self.hide)
            layout.addWidget(close)
        self.setLayout(layout)
        self.hide()

    def text(self) -> str:
        return "" if self.isHidden() else self._words.text()

    def show_messages(self, messages: Sequence[Message]) -> None:
        self._remedies = []
        for offer in self._offers:
            offer.hide()
        if messages:
            severity = max(message.severity for message in messages)
            self._icon.setPixmap(severity_icon(severity).pixmap(16))
            self._words.setText("\n".join(map(tr, messages)))
            with_look(self, severity.name.lower())
        self.setVisible(bool(messages))

    def offer(self, text: str, remedy: Callable[[], None]) -> None:
        """Add a button for the next step to the messages that are showing."""
        offer = self._offers[len(self._remedies)]
        self._remedies.append(remedy)
        offer.setText(text)
        offer.show()

    def _take(self, place: int) -> None:
        self._remedies[place]()
