"""The normal Q-Q plot, for judging a change of shape."""

from PySide6.QtCore import Qt

from core.base.messages import phrase
from core.numbers.format import format_number
from core.preview.column import ColumnPreview
from core.preview.summary import Summary, against_normal
from gui.language.translate import number, tr
from gui.plots.chart import Axis, Chart, padded
from gui.plots.marks import Dots, Polyline
from gui.plots.targets import Targets, rows_at
from gui.plots.view import ColumnPlotView, value_title

_KEY = phrase(
    "Bell-shaped data lies along the line. A bend means a long tail, and steps mean ties."
)


class QQView(ColumnPlotView):
    title = phrase("Q-Q plot")

    def draw_column(self, shown: ColumnPreview, before: Summary) -> None:
        self.explain(_KEY)
        self._draw_side(shown, 0, before)
        if shown.after:
            self._draw_side(shown, 1, shown.after)

    def _draw_side(self, shown: ColumnPreview, side: int, summary: Summary) -> None:
        scores, ranks, line = against_normal(summary.count, summary)
        values = shown.ranked_after(ranks) if side else shown.sorted_values[ranks]
        pane, title, ends = self.sides[side], value_title(shown, side), scores[[0, -1]]
        document = self.document

        def name(dot: int) -> str:
            value = number(format_number(values[dot], summary.bulk))
            return tr("{value}, rank {rank:,}", value=value, rank=int(ranks[dot]) + 1)

        def choose(dot: int) -> None:
            value = values[dot]
            document.selected_rows.select(
                lambda: rows_at(shown.values_on(side), value), document.current
            )

        chart = Chart(
            Axis(padded(*ends), tr("Normal quantiles")),
            Axis(padded(summary.min, summary.max, *line), title),
            [
                Polyline(ends, line, "text", 1.2, Qt.PenStyle.DashLine),
                Dots(scores, values, pane.fill),
            ],
            tr(
                "Q-Q plot of {column}: {count:,} values with a skew of {skew}.",
                column=title,
                count=summary.count,
                skew=number(summary.shown("skew")),
            ),
        )
        targets = Targets(scores, values, name, choose)
        pane.show_chart(chart, targets, hold=bool(side and document.gesture))
