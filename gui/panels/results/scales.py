"""Each scale's n, mean, SD and alpha, and how each of its items fits in."""

from PySide6.QtWidgets import QCheckBox

from core.pipeline.scales import scale_positions
from core.plan.plan import Plan
from core.preview.table import Preview
from core.writing.plain_table import PlainTable
from core.writing.result_tables import scales_table
from gui.kit.widgets import tab_as_laid_out
from gui.language.translate import tr
from gui.panels.results.panel import Maker, ResultPanel, in_cell
from gui.state.document import Document


class ScalesPanel(ResultPanel):
    def __init__(self, document: Document) -> None:
        super().__init__(document, tr("Scales"), "_scales")
        self._with_items = QCheckBox(tr("With items"))
        self._with_items.setChecked(True)
        self._with_items.toggled.connect(self.refresh)
        self._bar.insertWidget(2, self._with_items)
        tab_as_laid_out(self)

    @staticmethod
    def suits(plan: Plan) -> bool:
        return bool(scale_positions(plan))

    def choice(self) -> bool:
        return self._with_items.isChecked()

    def maker(self) -> Maker:
        with_items = self.choice()

        def make(preview: Preview) -> PlainTable:
            assert preview.scaling
            return scales_table(
                preview.scaling, in_cell, preview.consistency, with_items=with_items
            )

        return make
