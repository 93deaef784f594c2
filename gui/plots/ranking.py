"""Ranking: the rows in the order of a score, which follows its weights."""

import numpy as np

from core.base.messages import phrase
from core.numbers.format import figure
from core.plan.plan import Plan
from core.plan.score_edits import rank_of, score_in_focus
from core.preview.across_rows import Ranking, ranking
from core.table.table import Table
from gui.language.translate import number, tr
from gui.plots.chart import Axis, Chart, padded
from gui.plots.marks import Bars
from gui.plots.view import NO_RESULT, PENDING, PlotView
from gui.state.document import Document
from gui.state.runner import Requests

_HALF_BAR = 0.35


class RankingView(PlotView):
    title = phrase("Ranking")
    is_usual = True
    shows_any_step = False

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._requests = Requests(document.drawing)
        self.lines: list[str] = []
        self._name = ""
        self.pager = self.add_pager(tr("More rows"))
        self.before.hide()

    @classmethod
    def suits(cls, plan: Plan, table: Table | None) -> bool:
        return bool(plan.scores)

    def draw(self) -> None:
        document, preview = self.document, self.document.preview
        scaling, position = preview.scaling, score_in_focus(preview.plan, document.current)
        if not document.gesture:
            self._requests.withdraw()
        if scaling is None or position is None or (shown := preview.columns[position]).is_pending:
            if not document.gesture:
                self.after.show_message(tr(PENDING))
            return
        heading = tr("{score}, highest first", score=shown.facts.name)
        rank = rank_of(preview.plan, position)
        if rank is not None and (score := preview.plan[rank].score) and score.groups:
            heading += f"  ·  {tr('all rows together')}"  # unlike its rank column
        self.after.subtitle.setText(heading)
        self._name = shown.facts.name
        page = self.pager.page(shown.after.count if shown.after else 0)
        self._requests.make(
            tr("Drawing"),
            lambda _: ranking(scaling, position, page),
            self._show,
            document.refuse,
            follows=True,
        )

    def _show(self, ranked: Ranking | None) -> None:
        if ranked is None:
            self.after.show_message(tr(NO_RESULT))
            return
        self.lines = [
            tr("{rank:,}. {name}", rank=int(rank), name=name)
            for rank, name in zip(ranked.ranks, ranked.names, strict=True)
        ]
        spread = ranked.ends[1] - ranked.ends[0]
        values = (number(figure(value, spread)) for value in ranked.values.tolist())
        up = Axis.of_rows(list(map("{}   {}".format, self.lines, values)))
        levels = -np.arange(len(self.lines))
        bars = Bars(0, ranked.values, levels - _HALF_BAR, levels + _HALF_BAR, self.after.fill)
        chart = Chart(Axis(padded(0, *ranked.ends), self._name), up, [bars])
        self.after.show_chart(chart, hold=bool(self.document.gesture))
