"""Each row: a box across the ticked columns, before and after the rows are evened out."""

from core.base.messages import phrase
from core.plan.plan import Plan
from core.preview.across_rows import RowBoxes, row_boxes
from core.preview.column import is_drawable
from core.preview.sides import kept_rows
from core.table.table import Table
from gui.kit.widgets import one_line
from gui.language.translate import tr
from gui.plots.boxes import Boxes
from gui.plots.pane import padded, span_of_rows
from gui.plots.view import PENDING, PlotView
from gui.state.document import Document
from gui.state.runner import Requests

_KEY = phrase("Box: the middle half of a row's values. The farthest are not shown.")


class EachRowView(PlotView):
    title = phrase("Each row")
    shows_any_step = False

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._requests = Requests(document.drawing)
        self.boxes: RowBoxes | None = None
        self._sides = [(pane, Boxes(pane)) for pane in (self.before, self.after)]
        key = one_line("muted")
        key.setText(tr(_KEY))
        self.explain(_KEY)
        self.before.title_axes(tr("The row's values"))
        self.after.title_axes(tr("The row's values, evened out"))
        self.controls.addWidget(key)
        self.pager = self.add_pager(tr("More rows"))
        self.panes.setStretch(0, 7)
        self.panes.setStretch(1, 6)
        self.after.plot.hideAxis("left")
        for pane, _ in self._sides:
            pane.caption.hide()

    @classmethod
    def suits(cls, plan: Plan, table: Table | None) -> bool:
        return any(step.method.works_across_columns for step in plan.active_steps.values())

    def draw(self) -> None:
        preview = self.document.preview
        scaling = preview.scaling
        self._requests.withdraw()
        if scaling is None or preview.pending:
            self.show_message(tr(PENDING))
            return
        if not preview.plan.ticked:
            self.show_message(tr("Tick the columns across which the rows are evened out."))
            return
        rows = kept_rows(scaling)
        page = rows[self.pager.page(len(rows))]
        self._requests.make(
            tr("Drawing"), lambda _: row_boxes(scaling, page), self._show, self.document.refuse
        )

    def _show(self, boxes: RowBoxes) -> None:
        self.boxes = boxes
        if not all(is_drawable(summary) for side in boxes.sides for summary in side if summary):
            self.show_message(tr("Some of these numbers are too large to draw."))
            return
        self.before.subtitle.setText(tr("across the ticked columns"))
        self.after.subtitle.setText(tr("evened out, before the columns' steps"))
        self.before.name_rows([name if isinstance(name, str) else tr(name) for name in boxes.names])
        for (pane, drawing), summaries in zip(self._sides, boxes.sides, strict=True):
            if ends := [end for summary in summaries if summary for end in summary.whiskers]:
                drawing.draw(summaries)
                pane.show_plot(padded(*ends), span_of_rows(len(summaries)))
            else:
                pane.show_message(tr("These rows have no numbers."))
