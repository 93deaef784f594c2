"""The current column's figures, before and after."""

import math

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QColor, QGuiApplication, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QHeaderView, QWidget

from core.base.arrays import Flags
from core.base.messages import note, phrase
from core.numbers.format import exact
from core.preview.summary import FIGURES, Summary
from core.writing.clipboard import clipboard_mark
from gui.kit import theme
from gui.kit.tables import FOR_NUMBERS, table_view
from gui.kit.widgets import SIDES, button, label, one_line, row, stack, tooltip
from gui.language.qt_texts import system_decimal
from gui.language.translate import number, tr, without_right_to_left_marks
from gui.state.document import Document

_MEANINGS = {
    "count": phrase("How many cells hold a number."),
    "blanks": phrase("Cells that are empty, marked as missing, or hold no number."),
    "mean": phrase("The average."),
    "sd": phrase("The standard deviation: the typical distance from the mean, as STDEV.P."),
    "min": phrase("The lowest value. Click it to select its rows."),
    "q1": phrase("The lower quartile: a quarter of the values lie below it."),
    "median": phrase("The middle value."),
    "q3": phrase("The upper quartile: three quarters of the values lie below it."),
    "max": phrase("The highest value. Click it to select its rows."),
    "skew": phrase("0 for an even shape. Above 0, the longer tail is on the high side."),
}
_SAMPLE_SD = phrase("The standard deviation: the typical distance from the mean, as STDEV.S.")


class StatisticsPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._model = QStandardItemModel(len(FIGURES), 2, self)
        self._model.setHorizontalHeaderLabels(list(map(tr, SIDES.values())))
        for line, (key, title) in enumerate(FIGURES.items()):
            heading = QStandardItem(tr(title))
            heading.setToolTip(tooltip(tr(_MEANINGS[key])))
            self._model.setVerticalHeaderItem(line, heading)
            for side in range(2):
                item = QStandardItem()
                item.setEditable(False)
                item.setTextAlignment(FOR_NUMBERS)
                self._model.setItem(line, side, item)
        self.view = table_view(self._model, tr("Statistics"))
        self.view.unsetLayoutDirection()  # Before and After stand as the plots do
        self.view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.view.verticalHeader().setMinimumSectionSize(self.fontMetrics().height())
        copy = button(tr("Copy"), self.copy, "link")
        copy.setAccessibleName(tr("Copy the statistics"))
        self._subject = one_line("muted")
        bar = row(label(tr("Statistics"), "heading"), self._subject, copy, margin=1)
        bar.setStretch(1, 1)
        self.setLayout(stack(bar, self.view, spacing=4))
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("0") * 29)  # or figures read "…"

        self.view.clicked.connect(self._pick_extreme)
        document.table_changed.connect(self.refresh)
        document.preview_changed.connect(self.refresh)
        document.selection_changed.connect(self.refresh)
        document.plotted.changed.connect(self.refresh)

    def copy(self) -> None:
        """Copy every figure in full, with the decimal mark that a spreadsheet expects."""
        if not (self._document.shown and (table := self._document.table)):
            return
        mark = clipboard_mark(table, system_decimal())
        lines = ["\t".join(["", *map(tr, SIDES.values())])]
        for key, title in FIGURES.items():
            values = (getattr(summary, key, math.nan) for summary in self._summaries())
            texts = ("" if math.isnan(v) else exact(v, mark) for v in values)
            lines.append("\t".join([tr(title), *texts]))
        QGuiApplication.clipboard().setText(without_right_to_left_marks("\n".join(lines)) + "\n")
        self._document.report(note("The statistics are copied."))

    def refresh(self) -> None:
        shown, colours = self._document.shown, theme.colours()
        subject, plotted = tr(shown.title) if shown else "", self._document.plotted
        if plotted.index is not None:  # the plots show an earlier step, and these figures do not
            count = len(plotted.indices)
            steps = tr("both steps") if count == 2 else tr("all {count} steps", count=count)
            subject += f"  ·  {steps}"
        self._subject.setText(subject)
        summaries, is_sample = self._summaries(), self._document.preview.plan.sd == "sample"
        meaning = tr(_SAMPLE_SD if is_sample else _MEANINGS["sd"])
        self._model.verticalHeaderItem(list(FIGURES).index("sd")).setToolTip(tooltip(meaning))
        for side, colour in enumerate((colours.before, colours.after)):
            self._model.horizontalHeaderItem(side).setForeground(QColor(colour))
            for line, key in enumerate(FIGURES):
                self._model.item(line, side).setText(
                    number(summary.shown(key)) if (summary := summaries[side]) else ""
                )

    def _summaries(self) -> list[Summary | None]:
        shown, sd = self._document.shown, self._document.preview.plan.sd
        sides = (shown.before, shown.after) if shown else (None, None)
        return [side and side.matching(sd) for side in sides]

    def _pick_extreme(self, index: QModelIndex) -> None:
        document, key, side = self._document, list(FIGURES)[index.row()], index.column()
        if key in ("min", "max") and (shown := document.shown) and self._summaries()[side]:
            extreme = np.nanmin if key == "min" else np.nanmax

            def rows() -> Flags:
                values = shown.values_on(side)
                return np.asarray(values == extreme(values))

            document.picked.pick(rows, document.current)
