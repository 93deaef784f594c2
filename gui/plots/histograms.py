"""Before and after: two histograms of the current column."""

from functools import partial

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtWidgets import QCheckBox, QSpinBox

from core.base.messages import phrase, shortened
from core.numbers.format import figure
from core.plan.plan import DEFAULT_STEP
from core.preview.cloud import Span
from core.preview.column import ColumnPreview
from core.preview.summary import Summary, suggested_bins
from gui.kit.widgets import label, named, one_line, tooltip
from gui.language.translate import tr
from gui.plots.bars import Bars, Marks, Style
from gui.plots.picking import RowPicker, within
from gui.plots.view import LEARNED_KEY, REFERENCE_KEY, ColumnView
from gui.state.document import Document

_TITLE_LENGTH = 40
_MOST_PICKED = 50_000  # of more, a sample shades the bars


class HistogramsView(ColumnView):
    title = phrase("Before and after")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.drawings = [Bars(self.before), Bars(self.after)]
        self._bins = named(QSpinBox(minimum=2, maximum=200), tr("Number of bars"))
        self._curve = QCheckBox(tr("Normal curve"))
        self._curve.setToolTip(tooltip(tr("Draw the bell curve that has the same mean and SD.")))
        self._whole = QCheckBox(tr("Show all"))
        self._whole.setToolTip(tooltip(tr("Stretch the axis to the far values too.")))
        self._verdict = one_line()
        self._verdict.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        for control in (label(tr("Bars")), self._bins, self._curve, self._whole):
            self.controls.addWidget(control)
        self.controls.addWidget(self._verdict, 1)

        self._suggest_bins()
        self._bins.valueChanged.connect(self.refresh)
        self._curve.toggled.connect(self.refresh)
        document.table_changed.connect(self._suggest_bins)
        self._whole.toggled.connect(self.refresh)
        document.picked.changed.connect(self.refresh)
        for side, drawing in enumerate(self.drawings):
            drawing.pane.view.scene().sigMouseMoved.connect(partial(self._hover, drawing))
            picker = RowPicker(drawing.pane, document)
            picker.dragged.connect(partial(self._pick_span, side))
            picker.missed.connect(partial(self._pick_bar, side))

    def draw(self) -> None:
        shown = self.document.plotted.shown
        self._verdict.setText(_verdict(shown) if shown and shown.after else "")
        super().draw()

    def draw_column(self, shown: ColumnPreview, before: Summary) -> None:
        histograms = shown.histograms(self._bins.value(), whole=self._whole.isChecked())
        summaries, picked = (before, shown.after), self.document.picked.rows
        self._whole.setVisible(any(s and s.bulk_range != (s.min, s.max) for s in summaries))
        landmarks = (shown.steps[-1].step if shown.steps else DEFAULT_STEP).method.landmarks
        sd = self.document.plotted.preview.plan.sd
        name, step = shortened(shown.facts.name, _TITLE_LENGTH), len(picked) // _MOST_PICKED + 1
        scaled_name = tr("{column}, scaled", column=name)
        for side, (histogram, summary) in enumerate(zip(histograms, summaries, strict=True)):
            if histogram and summary:
                hold = bool(side and self.document.gesture)
                style, bars = (
                    Style(landmarks, self._curve.isChecked(), sd, hold),
                    self.drawings[side],
                )
                is_scaled = side == 1 and not self.document.plan.backwards
                bars.pane.title_axes(scaled_name if is_scaled else name, tr("Number of rows"))
                bars.draw(histogram, summary, Marks.of(shown, side), style)
                bars.mark_picked(shown.values_on(side, picked[::step]), step)

    def _pick_bar(self, side: int, x: float, y: float) -> None:
        if span := self.drawings[side].span_at(x, y):
            self._pick_span(side, span)

    def _pick_span(self, side: int, span: Span, _up: Span | None = None) -> None:
        if shown := self.document.plotted.shown:
            self.document.picked.pick(
                lambda: within(shown.values_on(side), span), self.document.current
            )

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        for drawing in self.drawings:
            drawing.point_at(None)

    def _suggest_bins(self) -> None:
        if table := self.document.table:
            self._bins.setValue(suggested_bins(table.height))

    def _hover(self, hovered: Bars, place: QPointF) -> None:
        bar = hovered.bar_at(place)
        for drawing in self.drawings:
            drawing.point_at(bar)


def _verdict(shown: ColumnPreview) -> str:
    words = [tr("Same shape, new units.")]
    if not shown.steps and shown.keeps_shape:
        words = [tr("No step changes it.")]
    elif shown.pools_groups and any(s.groups and s.step.method.is_scaler for s in shown.steps):
        words = [tr("All groups together, each scaled by itself.")]
    elif shown.before and shown.after and not shown.keeps_shape:
        old, new = (figure(round(summary.skew, 2)) for summary in (shown.before, shown.after))
        words = [
            tr("The skew stays at {skew}.", skew=old)
            if old == new
            else tr("New shape: the skew goes from {old} to {new}.", old=old, new=new)
        ]
    if len(shown.references(0, 1)):
        words.append(tr(REFERENCE_KEY))
    elif shown.learned_range(0):
        words.append(tr(LEARNED_KEY))
    elif shown.keeps_shape and shown.before and shown.before.blanks:
        wording = phrase(("1 cell has no number.", "{count:,} cells have no number."))
        words.append(tr(wording, count=shown.before.blanks))
    return " ".join(words)
