"""All columns: the picture that shows why scaling matters."""

import math
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QRadioButton

from core.base.arrays import Indices
from core.base.messages import note, phrase
from core.preview.cloud import Span
from core.preview.column import ColumnPreview
from core.preview.table import Preview
from gui.kit.tables import on_one_line
from gui.kit.widgets import one_line, tooltip
from gui.language.translate import tr
from gui.plots.boxes import BOX_KEY, Boxes
from gui.plots.pane import padded, span_of_rows
from gui.plots.picking import Dots, RowPicker, within
from gui.plots.tiles import ACROSS, Tiles
from gui.plots.view import LEARNED_KEY, NO_RESULT, PENDING, PlotView, methods_of
from gui.state.document import Document

_TILE_BINS = 16
_AROUND_THE_PLOT = 135  # pixels for the heading, the axis, its title and the controls
_MOST_COMPARED = 300  # columns on one axis. Of more, each page has its own, to stay quick.
_MOST_RINGED = 50  # in each box
_LINES_A_BOX, _LINES_A_TILE = 1.05, 5  # their least heights, in lines of text
_ROUNDING = 1e-12  # the share by which a dot's value may differ from its row's, worked out anew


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
        self._whole = QCheckBox(tr("Show all"))
        self._whole.setToolTip(tooltip(tr("Stretch the axis to the far values too.")))
        self.controls.addWidget(self._whole)
        self.controls.addWidget(self._key, 1)
        self._pickers = [RowPicker(pane, document) for pane in (self.before, self.after)]
        self._page: list[tuple[int, ColumnPreview]] = []
        for side, picker in enumerate(self._pickers):
            picker.dragged.connect(partial(self._pick_area, side))
        self._whole.toggled.connect(self.refresh)
        document.picked.changed.connect(self.refresh)
        document.table_changed.connect(self._forget)
        self.pager = self.add_pager(tr("More columns"), lines_a_notch=1)
        for pane in (self.before, self.after):
            pane.caption.hide()

        self._as_boxes.toggled.connect(self.refresh)

    def draw(self) -> None:
        preview, as_boxes = self.document.plotted.preview, self._as_boxes.isChecked()
        positions = _listed(preview)
        line_height = self.fontMetrics().height() * (_LINES_A_BOX if as_boxes else _LINES_A_TILE)
        per_line = 1 if as_boxes else ACROSS
        needed = math.ceil(len(positions) / per_line)
        on_show = self.pager.page(needed, int((self.height() - _AROUND_THE_PLOT) / line_height))
        lines = len(on_show)
        has_marks = any(preview.columns[p].learned_range(0) for p in positions[:1])
        box_key = BOX_KEY
        if has_marks:
            box_key = note("Box: the middle half. {key}", key=LEARNED_KEY)
        key = box_key if as_boxes else phrase("Each histogram has its own axis.")
        self._key.setText(tr(key))
        self.explain(key)
        if not positions:
            self.show_message(tr("Tick some columns to compare their scales here."))
            return

        first = on_show.start * per_line
        listed = [(p, preview.columns[p]) for p in positions[first : first + lines * per_line]]
        self._page = listed if as_boxes else []
        columns = page = [column for _, column in listed]
        if len(positions) <= _MOST_COMPARED:
            columns = [preview.columns[position] for position in positions]
        part = tr(
            "columns {first:,} to {last:,} of {total:,}",
            first=first + 1,
            last=first + len(page),
            total=len(positions),
        )
        self.before.subtitle.setText(part if needed > lines else tr("the ticked columns"))
        self.after.subtitle.setText(methods_of([c for c in columns if not c.is_pending]))
        self.panes.setStretch(0, 4 if as_boxes else 3)
        self.panes.setStretch(1, 3)
        for pane, boxes, tiles in self._sides:
            boxes.set_visible(as_boxes)
            tiles.set_visible(not as_boxes)
            pane.plot.showAxis("bottom", as_boxes)
            pane.title_axes(
                (tr("Value") if pane is self.before else tr("Scaled value")) if as_boxes else ""
            )
            pane.plot.showAxis("left", as_boxes and pane is self.before)
        if as_boxes:
            self._draw_boxes(columns, page)
        else:
            self._whole.hide()
            self._draw_tiles(page, lines)
        for side, (_, boxes, _) in enumerate(self._sides):
            self._offer_dots(side, boxes)

    def _draw_boxes(self, columns: Sequence[ColumnPreview], page: Sequence[ColumnPreview]) -> None:
        self.before.name_rows([column.facts.name for column in page])
        has_far_values = False
        for (pane, boxes, _), side in zip(self._sides, ("before", "after"), strict=True):
            everything = [
                summary
                for column in columns
                if (summary := getattr(column, side)) and column.is_drawable
            ]
            if not everything:
                pane.show_message(
                    tr(PENDING if self.document.plotted.preview.pending else NO_RESULT)
                )
                continue
            learned = [column.learned_range(side == "after") for column in page]
            marks = [(end, -place) for place, ends in enumerate(learned) for end in ends]
            pane.mark_learned(
                [x for x, _ in marks for _ in range(3)],
                [y + reach for _, y in marks for reach in (-0.45, 0.45, math.nan)],
            )
            whole = _hull((summary.min, summary.max) for summary in everything)
            bulk = _hull(summary.bulk_range for summary in everything)
            has_far_values |= bulk != whole
            ends = whole if self._whole.isChecked() else bulk
            boxes.draw([getattr(c, side) if c.is_drawable else None for c in page], ends)
            span = padded(*ends, *(x for x, _ in marks if ends == whole))
            pane.show_plot(span, span_of_rows(len(page)), hold=bool(self.document.gesture))
        self._whole.setVisible(has_far_values)

    def _forget(self) -> None:
        if not self.isVisible():  # or it would keep the last table in memory
            self._page = []

    def _offer_dots(self, side: int, boxes: Boxes) -> None:
        picker, page, picked = (
            self._pickers[side],
            self._page,
            self.document.picked.rows[:_MOST_RINGED],
        )
        values, xs, lines = boxes.values, boxes.xs, (-boxes.levels).astype(int)

        def rows_of(dot: int) -> Indices:
            numbers = page[lines[dot]][1].values_on(side)
            if xs[dot] != values[dot]:  # an arrow stands for all that lie beyond it
                return np.flatnonzero(np.sign(values[dot] - xs[dot]) * (numbers - xs[dot]) > 0)
            return np.flatnonzero(np.isclose(numbers, values[dot], rtol=_ROUNDING, atol=0))

        picker.dots = (
            Dots(xs, boxes.levels, rows_of, lambda dot: page[lines[dot]][0]) if page else None
        )
        rings = np.array([column.values_on(side, picked) for _, column in page]).ravel()
        picker.ring(
            rings.clip(*boxes.span), np.repeat(-np.arange(len(page), dtype=float), len(picked))
        )

    def _pick_area(self, side: int, across: Span, up: Span) -> None:
        crossed = [
            pair for line, pair in enumerate(self._page) if up[0] - 0.5 < -line < up[1] + 0.5
        ]
        if crossed:
            self.document.picked.pick(
                lambda: np.any([within(c.values_on(side), across) for _, c in crossed], axis=0),
                crossed[0][0],
            )

    def _draw_tiles(self, page: Sequence[ColumnPreview], lines: int) -> None:
        names = [on_one_line(column.facts.name) for column in page]
        pairs = [
            c.histograms(_TILE_BINS) if c.is_drawable and not c.is_pending else (None, None)
            for c in page
        ]
        for side, (pane, _, tiles) in enumerate(self._sides):
            tiles.draw(
                names, [pair[side] for pair in pairs], [(c.before, c.after)[side] for c in page]
            )
            pane.mark_learned()
            pane.show_plot((0, ACROSS), (-lines, 0))


def _listed(preview: Preview) -> list[int]:
    """Give the ticked columns and scores that go out as numbers."""
    plan = preview.plan
    positions: list[int] = np.flatnonzero(plan.has_results & ~preview.dropped).tolist()
    if len(positions) > _MOST_COMPARED:
        return positions
    columns = ((p, preview.columns[p]) for p in positions if not plan[p].is_rank)
    return [p for p, c in columns if c.is_pending or (c.is_drawable and not c.is_encoded)]


def _hull(spans: Iterable[Span]) -> Span:
    lows, highs = zip(*spans, strict=True)
    return min(lows), max(highs)
