"""A plot with a lane for each method, each with its words and a Use button."""

from collections.abc import Sequence
from functools import partial

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from core.preview.cloud import Span
from gui.guide.controls import show_use, use_button
from gui.guide.page import small_pane
from gui.kit import theme
from gui.kit.widgets import row
from gui.plots.pane import widened

WORDS_FROM = 0.55  # lane n lies between -n and 1 - n, and its words stand above this share of it
_LANE_HEIGHT, _AXIS_HEIGHT = 44, 50


class Lanes(QWidget):
    chosen = Signal(int)

    def __init__(self, title: str) -> None:
        super().__init__()
        self.pane = pane = small_pane("after", title, _AXIS_HEIGHT + _LANE_HEIGHT)
        pane.plot.hideAxis("left")
        self._lines = pane.add(pg.PlotCurveItem(connect="pairs"))
        self._lines.setZValue(-1)
        self._words: list[pg.TextItem] = []
        self._uses: list[QPushButton] = []
        self._margin = QWidget()
        layout = row(pane, self._margin, spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        pane.plot.getViewBox().sigTransformChanged.connect(self._place_uses)

    def show_lanes(self, words: Sequence[str], span: Span) -> None:
        pane, colours, count = self.pane, theme.colours(), len(words)
        span = widened(span)
        while len(self._words) < count:
            self._words.append(pane.add_text(anchor=(0, 1)))
            self._uses.append(use_button(partial(self.chosen.emit, len(self._uses))))
            self._uses[-1].setParent(self._margin)
            self._uses[-1].adjustSize()
            self._margin.setFixedWidth(self._uses[-1].width())
        for lane, item in enumerate(self._words):
            item.setText(words[lane] if lane < count else "", colours.text)
            item.setPos(span[0], WORDS_FROM - lane)
        floors = [-lane for lane in range(count) for _ in span]
        self._lines.setData(list(span) * count, floors, pen=pg.mkPen(colours.line), connect="pairs")
        pane.view.setMinimumHeight(_AXIS_HEIGHT + count * _LANE_HEIGHT)
        pane.show_plot(span, (1 - count, 1))

    def show_uses(self, uses: Sequence[tuple[str, bool] | None]) -> None:
        """Give each lane its method's name and whether that is in use, or None for no button."""
        for lane, use in enumerate(self._uses):
            state = uses[lane] if lane < len(uses) else None
            use.setVisible(state is not None)
            if state:
                show_use(use, state[0], in_use=state[1])
        self._place_uses()

    def _place_uses(self) -> None:
        view, box = self.pane.view, self.pane.plot.getViewBox()
        for lane, use in enumerate(self._uses):
            middle = view.mapFromScene(box.mapViewToScene(QPointF(box.viewRect().x(), 0.4 - lane)))
            use.move(0, view.mapTo(self, middle).y() - use.height() // 2)
