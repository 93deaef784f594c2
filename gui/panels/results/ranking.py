"""The rows in the order of the current score."""

from core.pipeline.ranking import Ranking, score_to_rank
from core.plan.plan import Plan
from core.preview.table import Preview
from core.writing.plain_table import PlainTable
from core.writing.result_tables import ranking_table
from gui.language.translate import tr
from gui.panels.results.panel import Maker, ResultPanel, in_cell
from gui.state.document import Document


class RankingPanel(ResultPanel):
    def __init__(self, document: Document) -> None:
        super().__init__(document, tr("Ranking"), "_ranking")

    @staticmethod
    def suits(plan: Plan) -> bool:
        return bool(plan.scores)

    def choice(self) -> int | None:
        return score_to_rank(self._document.plan, self._document.current)

    def maker(self) -> Maker:
        position = self.choice()

        def make(preview: Preview) -> PlainTable:
            assert preview.scaling
            assert position is not None
            return ranking_table(Ranking.of(preview.scaling, position), in_cell)

        return make
