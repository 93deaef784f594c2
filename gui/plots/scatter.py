"""Two columns: a scatter plot before and after."""

import html
from collections.abc import Iterable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QCheckBox, QComboBox, QLabel

from core.arrays import Flags, Floats
from core.messages import excerpt
from core.pairs import could_label, groups_of, points_of
from core.roles import Role
from gui import theme
from gui.document import Document
from gui.plots.pane import Pane, Span, padded
from gui.plots.view import PlotView, method_of
from gui.tables import on_one_line
from gui.widgets import chooser, label, tooltip

# Shapes tell the groups apart where colours cannot. pyqtgraph's name, then the legend's sign.
SHAPES = (("o", "●"), ("t1", "▲"), ("s", "■"), ("d", "◆"), ("t", "▼"), ("star", "★"), ("+", "✚"))


class ScatterView(PlotView):
    title = "Two columns"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._x, self._y, self._colour = map(chooser, ("Across", "Up", "Colour by"))
        for choice in (self._x, self._y, self._colour):
            self.controls.addWidget(label(choice.accessibleName()))
            self.controls.addWidget(choice, 1)
            choice.activated.connect(self.refresh)
        self._equal = QCheckBox("Same axes")
        self._equal.setToolTip(
            tooltip("Give both axes the same span, to see the distances as a model would see them.")
        )
        self._equal.toggled.connect(self.refresh)
        self.controls.addWidget(self._equal)
        self.legend = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.legend.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.canvas_layout.addWidget(self.legend)
        self.dots = {
            pane: [pane.add(pg.ScatterPlotItem(symbol=shape, pen=None)) for shape, _ in SHAPES]
            for pane in (self.before, self.after)
        }
        self._listed: tuple[object, ...] = (None,)

    def draw(self) -> None:
        self._list_columns()
        preview, table = self.document.preview, self.document.table
        self.legend.hide()
        if table is None or len(preview.columns) < 2:
            self.show_message("This picture needs two columns of numbers.")
            return
        x, y = (preview.columns[choice.currentData()] for choice in (self._x, self._y))
        points = points_of(x.column, y.column)
        if not (points.total and x.is_drawable and y.is_drawable):
            self.show_message("No row has numbers that can be drawn in both of these columns.")
            return
        groups: dict[str | None, Flags] = {}
        if (position := self._colour.currentData()) is not None:
            groups = groups_of(table.columns[position], points.rows, len(SHAPES))
            self._show_legend(groups)

        xs, ys = x.column.values[points.rows], y.column.values[points.rows]
        self._draw_points(self.before, xs, ys, groups)
        self._draw_points(self.after, x.scaled(xs), y.scaled(ys), groups)
        for side, pane in enumerate((self.before, self.after)):
            across, up = x.learned_range(side), y.learned_range(side)
            corners = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)] if across and up else []
            pane.mark_learned([across[i] for i, _ in corners], [up[j] for _, j in corners])
        if any(own.plan.ticked and own.recipe is None for own in (x, y)):
            self.after.show_message("One of these columns has no result. The list marks it.")
        sampled = len(points.rows) < points.total
        self.before.subtitle.setText(
            f"a sample of {len(points.rows):,} of {points.total:,} rows" if sampled else ""
        )
        self.after.subtitle.setText(" and ".join(dict.fromkeys(map(method_of, (x, y)))))
        for pane in (self.before, self.after):
            pane.caption.setText(f"→ {excerpt(x.plan.name, 22)}     ↑ {excerpt(y.plan.name, 22)}")

    def _draw_points(
        self, pane: Pane, xs: Floats, ys: Floats, groups: dict[str | None, Flags]
    ) -> None:
        drawn = ~np.isnan(xs) & ~np.isnan(ys)  # a value may have no result
        if not drawn.any():
            pane.show_message("No row has a result in both of these columns.")
            return
        members = [own & drawn for own in groups.values()] or [drawn]
        for place, dots in enumerate(self.dots[pane]):
            own = members[place] if place < len(members) else np.zeros(len(xs), bool)
            colour = QColor(theme.GROUP_COLOURS[place]) if groups else pane.fill
            colour.setAlpha(200)
            dots.setData(xs[own], ys[own], brush=colour, size=7 if len(xs) < 1000 else 4)
        spans = [padded(values[drawn].min(), values[drawn].max()) for values in (xs, ys)]
        if self._equal.isChecked():
            spans = _equally_long(spans)
        pane.show_plot(*spans, hold=bool(self.document.gesture))

    def _show_legend(self, groups: Iterable[str | None]) -> None:
        entries = []
        for name, colour, (_, sign) in zip(groups, theme.GROUP_COLOURS, SHAPES, strict=False):
            words = "all others" if name is None else on_one_line(name)[:24] or "blank"
            entries.append(f"<span style='color: {colour}'>{sign}</span>&nbsp;{html.escape(words)}")
        self.legend.setText(" &nbsp; ".join(entries))
        self.legend.show()

    def _list_columns(self) -> None:
        """Fill the lists when the table or a name has changed, and keep the choices if it can."""
        plan, table = self.document.preview.plan, self.document.table
        names = [on_one_line(column.name) for column in plan.columns]
        assert table
        source = table.source
        is_same_table = source is self._listed[0]
        if is_same_table and (names, plan.scalable) == self._listed[1:]:
            return
        self._listed = source, names, plan.scalable
        likely = list(dict.fromkeys((*plan.ticked, *plan.scalable)))
        labels = [p for p, column in enumerate(table.columns) if could_label(column)]
        labels.sort(key=lambda position: plan[position].role is Role.MEASUREMENT)

        def fill(choice: QComboBox, positions: Iterable[int | None], default: int | None) -> None:
            wanted = choice.currentData() if is_same_table else default
            choice.clear()
            for position in positions:
                choice.addItem("nothing" if position is None else names[position], position)
            choice.setCurrentIndex(max(choice.findData(wanted), 0))

        fill(self._x, plan.scalable, likely[0])
        fill(self._y, plan.scalable, likely[:2][-1])
        fill(self._colour, [None, *labels], None)


def _equally_long(spans: list[Span]) -> list[Span]:
    half = max(high / 2 - low / 2 for low, high in spans)
    return [(low / 2 + high / 2 - half, low / 2 + high / 2 + half) for low, high in spans]
