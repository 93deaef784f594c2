"""All columns: the picture that shows why scaling matters."""

import math
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QRadioButton

from core.base.messages import note, phrase
from core.preview.column import ColumnPreview
from gui.kit.tables import on_one_line
from gui.kit.widgets import one_line
from gui.language.translate import tr
from gui.plots.boxes import Boxes
from gui.plots.pane import padded
from gui.plots.tiles import ACROSS, Tiles
from gui.plots.view import LEARNED_KEY, PENDING, PlotView, method_of
from gui.state.document import Document

_TILE_BINS = 16
_BOX_KEY = phrase("Box: the middle half. Line: the median. Dots: outliers.")


class OverviewView(PlotView):
    title = phrase("All columns")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._sides = [(pane, Boxes(pane), Tiles(pane)) for pane in (self.before, self.after)]
        self._as_boxes = QRadioButton(tr("Box plots"))
        self._as_boxes.setChecked(True)
        self._key = one_line("muted")
        self._key.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.controls.addWidget(self._as_boxes)
        self.controls.addWidget(QRadioButton(tr("Histograms")))
        self.controls.addWidget(self._key, 1)
        self.pager = self.add_pager(tr("More columns"), lines_a_notch=1)
        for pane in (self.before, self.after):
            pane.caption.hide()

        self._as_boxes.toggled.connect(self.refresh)

    def draw(self) -> None:
        preview, as_boxes = self.document.preview, self._as_boxes.isChecked()
        results = (preview.columns[position] for position in preview.plan.results)
        columns = [c for c in results if (c.is_pending or c.is_drawable) and not c.plan.is_rank]
        line_height = self.fontMetrics().height() * (1.05 if as_boxes else 5)
        per_line = 1 if as_boxes else ACROSS
        needed = math.ceil(len(columns) / per_line)
        on_show = self.pager.page(needed, int((self.height() - 90) / line_height))
        lines = len(on_show)
        has_marks = any(column.learned_range(0) for column in columns[:1])
        box_key = _BOX_KEY
        if has_marks:
            box_key = note("Box: the middle half. {key}", key=LEARNED_KEY)
        self._key.setText(tr(box_key) if as_boxes else tr("Each histogram has its own axis."))
        if not columns:
            self.show_message(tr("Tick some columns to compare their scales here."))
            return

        first = on_show.start * per_line
        page = columns[first : first + lines * per_line]
        methods = {method_of(column, preview.plan) for column in columns if not column.is_pending}
        part = tr(
            "columns {first:,} to {last:,} of {total:,}",
            first=first + 1,
            last=first + len(page),
            total=len(columns),
        )
        self.before.subtitle.setText(part if needed > lines else tr("the ticked columns"))
        self.after.subtitle.setText(
            methods.pop() if len(methods) == 1 else tr("each with its method")
        )
        self.panes.setStretch(0, 4 if as_boxes else 3)
        self.panes.setStretch(1, 3)
        for pane, boxes, tiles in self._sides:
            boxes.set_visible(as_boxes)
            tiles.set_visible(not as_boxes)
            pane.plot.showAxis("bottom", as_boxes)
            pane.plot.showAxis("left", as_boxes and pane is self.before)
        if as_boxes:
            self._draw_boxes(columns, page)
        else:
            self._draw_tiles(page, lines)

    def _draw_boxes(self, columns: Sequence[ColumnPreview], page: Sequence[ColumnPreview]) -> None:
        self.before.name_rows([column.plan.name for column in page])
        for (pane, boxes, _), side in zip(self._sides, ("before", "after"), strict=True):
            everything = [
                summary
                for column in columns
                if (summary := getattr(column, side)) and column.is_drawable
            ]
            if not everything:
                trouble = tr("There is no result. The list marks the columns in trouble.")
                pane.show_message(tr(PENDING) if self.document.preview.pending else trouble)
                continue
            boxes.draw([getattr(own, side) if own.is_drawable else None for own in page])
            learned = [column.learned_range(side == "after") for column in page]
            marks = [(end, -place) for place, ends in enumerate(learned) for end in ends]
            pane.mark_learned(
                [x for x, _ in marks for _ in range(3)],
                [y + reach for _, y in marks for reach in (-0.45, 0.45, math.nan)],
            )
            ends = [end for summary in everything for end in (summary.min, summary.max)]
            span = padded(*ends, *(x for x, _ in marks))
            hold = bool(self.document.gesture)
            pane.show_plot(span, (0.4 - len(page), 0.6), hold=hold)

    def _draw_tiles(self, page: Sequence[ColumnPreview], lines: int) -> None:
        names = [on_one_line(column.plan.name) for column in page]
        pairs = [(None, None) if c.is_pending else c.histograms(_TILE_BINS) for c in page]
        for side, (pane, _, tiles) in enumerate(self._sides):
            tiles.draw(
                names, [pair[side] for pair in pairs], [(c.before, c.after)[side] for c in page]
            )
            pane.mark_learned()
            pane.show_plot((0, ACROSS), (-lines, 0))
