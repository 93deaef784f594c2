"""Ranking: the rows in the order of a score, which follows its weights."""

import numpy as np
import pyqtgraph as pg

from core.base.messages import phrase
from core.numbers.format import figure
from core.plan.plan import Plan
from core.plan.score_edits import rank_of, score_in_focus
from core.preview.across_rows import Ranking, ranking
from core.table.table import Table
from gui.language.translate import number, tr
from gui.plots.pane import padded, span_of_rows
from gui.plots.view import NO_RESULT, PENDING, PlotView
from gui.state.document import Document
from gui.state.runner import Requests

_HALF_BAR = 0.35
_NAME_ROOM = 260  # pixels


class RankingView(PlotView):
    title = phrase("Ranking")
    shows_any_step = False

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._requests = Requests(document.drawing)
        self.lines: list[str] = []
        self._bars = self.after.add(pg.BarGraphItem(x0=[], x1=[], y0=[], y1=[]))
        self.pager = self.add_pager(tr("More rows"))
        self.before.hide()
        self.after.caption.hide()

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
        self.after.title_axes(shown.facts.name)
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
        self.after.name_rows(list(map("{}   {}".format, self.lines, values)), _NAME_ROOM)
        levels = -np.arange(len(self.lines))
        self._bars.setOpts(
            x0=np.zeros(len(levels)),
            x1=ranked.values,
            y0=levels - _HALF_BAR,
            y1=levels + _HALF_BAR,
            brush=self.after.fill,
            pen=pg.mkPen(None),
        )
        hold = bool(self.document.gesture)
        self.after.show_plot(padded(0, *ranked.ends), span_of_rows(len(levels)), hold=hold)
