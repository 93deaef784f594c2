"""A scroll area for content of any length, which must not push its neighbours off the screen."""

from PySide6.QtCore import QCoreApplication, QEvent, QSize, Qt
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from gui.language.translate import tr


class FittedArea(QScrollArea):
    """As tall as its content, up to `most_lines` of text. With less room than that, it scrolls."""

    def __init__(self, content: QWidget, most_lines: int | None = None) -> None:
        super().__init__(widgetResizable=True)
        self._content, self._most_lines = content, most_lines
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName(tr("Details"))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setWidget(content)
        for part in (content, self.viewport()):
            part.setAutoFillBackground(False)
        self.verticalScrollBar().rangeChanged.connect(self._offer_keys)

    def heightForWidth(self, width: int) -> int:
        height = self._whole_height(width)
        if self._most_lines is None:
            return height
        return min(height, self._most_lines * self.fontMetrics().lineSpacing())

    def sizeHint(self) -> QSize:
        width = self._content.sizeHint().width() + self.verticalScrollBar().sizeHint().width()
        return QSize(width, self.heightForWidth(width))

    def minimumSizeHint(self) -> QSize:
        width = self._content.minimumWidth() or self._content.minimumSizeHint().width()
        bar = self.verticalScrollBar().sizeHint().width()
        return QSize(width + bar, self.fontMetrics().height())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:  # Qt does not tell of a text that changed unseen
            QCoreApplication.postEvent(self, QEvent(QEvent.Type.LayoutRequest))
        if event.type() == QEvent.Type.LayoutRequest:  # the content has changed
            self.updateGeometry()
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            # A bar that was needed for a moment would stay, as it makes the text wrap sooner.
            fits = self._whole_height(self.width()) <= self.height()
            bars = Qt.ScrollBarPolicy
            self.setVerticalScrollBarPolicy(
                bars.ScrollBarAlwaysOff if fits else bars.ScrollBarAsNeeded
            )
        return super().event(event)

    def _whole_height(self, width: int) -> int:
        height = self._content.heightForWidth(width)  # -1 if none of it wraps
        return height if height >= 0 else self._content.sizeHint().height()

    def _offer_keys(self, _: int, hidden_pixels: int) -> None:
        """Let the Tab key stop here only if there is something to scroll to."""
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if hidden_pixels else Qt.FocusPolicy.NoFocus)
