"""What every plot tab has: two panes, its own controls, and a picture of itself."""

from PySide6.QtGui import QPixmap, QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from core.preview import ColumnPreview
from gui.document import Document
from gui.plots.pane import Pane
from gui.widgets import row, stack, with_look

LEARNED_KEY = "Green dots: the learned range."
_PICTURE_SCALE = 2  # sharp enough to print


class PlotView(QWidget):
    title: str

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.before, self.after = Pane("before"), Pane("after")
        self.panes = row(self.before, self.after, spacing=12)
        self.panes.setStretch(0, 1)
        self.panes.setStretch(1, 1)
        self.canvas = with_look(QFrame(), "canvas")
        self.canvas_layout = stack(self.panes, spacing=2, margin=4)
        self.canvas_layout.setStretch(0, 1)
        self.canvas.setLayout(self.canvas_layout)
        self.controls = row()
        self.controls.setContentsMargins(4, 0, 4, 2)
        layout = stack(self.canvas, self.controls, spacing=2, margin=6)
        layout.setStretch(0, 1)
        self.setLayout(layout)

        document.table_changed.connect(self.refresh)
        document.preview_changed.connect(self.refresh)
        document.selection_changed.connect(self.refresh)

    def draw(self) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        if self.isVisible() and self.document.table:
            self.draw()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def show_message(self, text: str) -> None:
        for pane in (self.before, self.after):
            pane.subtitle.setText("")
        self.before.show_message(text)
        self.after.show_message("")

    def picture(self) -> QPixmap:
        picture = QPixmap(self.canvas.size() * _PICTURE_SCALE)
        picture.setDevicePixelRatio(_PICTURE_SCALE)
        self.canvas.render(picture)
        return picture


def method_of(shown: ColumnPreview) -> str:
    if shown.recipe is None:
        return "not scaled"
    if shown.recipe.backwards:
        return "back in the original units"
    return " → ".join(link.step.method.short_label for link in shown.recipe.steps)
