"""A plot with a lane for each method, each with its words and a Use button."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from gui.advice.controls import show_use, use_button
from gui.advice.page import small_pane
from gui.kit.widgets import row
from gui.plots.chart import Axis, Chart
from gui.plots.marks import ACROSS_THE_PLOT, Mark, Polyline, Text, segments

WORDS_FROM = 0.55  # lane n lies between -n and 1 - n, and its words stand above this share of it
_LANE_HEIGHT, _AXIS_HEIGHT = 44, 50


class Lanes(QWidget):
    chosen = Signal(int)

    def __init__(self, title: str) -> None:
        super().__init__()
        self.pane = pane = small_pane("after", title, _AXIS_HEIGHT + _LANE_HEIGHT)
        self._uses: list[QPushButton] = []
        self._margin = QWidget()
        layout = row(pane, self._margin, spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        pane.view.laid_out.connect(self._place_uses, Qt.ConnectionType.QueuedConnection)

    def show_lanes(self, words: Sequence[str], across: Axis, marks: Sequence[Mark]) -> None:
        count = len(words)
        while len(self._uses) < count:
            self._uses.append(use_button(partial(self.chosen.emit, len(self._uses))))
            self._uses[-1].setParent(self._margin)
            self._uses[-1].adjustSize()
            self._margin.setFixedWidth(self._uses[-1].width())
        floors = range(0, -count, -1)
        lines = Polyline(*segments(*ACROSS_THE_PLOT, floors, floors), "line")
        titles = (Text(text, *ACROSS_THE_PLOT, WORDS_FROM - n) for n, text in enumerate(words))
        up, summary = Axis((1 - count, 1), is_shown=False), "; ".join([across.title, *words])
        self.pane.view.setMinimumHeight(_AXIS_HEIGHT + count * _LANE_HEIGHT)
        self.pane.show_chart(Chart(across, up, [lines, *marks, *titles], summary))

    def show_uses(self, uses: Sequence[tuple[str, bool] | None]) -> None:
        """Give each lane its method's name and whether that is in use, or None for no button."""
        for lane, use in enumerate(self._uses):
            state = uses[lane] if lane < len(uses) else None
            use.setVisible(state is not None)
            if state:
                show_use(use, state[0], in_use=state[1])
        self._place_uses()

    def _place_uses(self) -> None:
        view = self.pane.view
        for lane, use in enumerate(self._uses if view.chart else ()):
            middle = view.mapTo(self, QPoint(0, round(float(view.frame.y(0.4 - lane)))))
            use.move(0, middle.y() - use.height() // 2)
