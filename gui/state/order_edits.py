"""The one-click answers to notices on the order of the rows in time."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, cast

from core.base.messages import Message
from core.plan.plan import Plan
from core.plan.rules import first_from
from core.table.table import Table
from gui.language.translate import tr
from gui.state.document import Document


def order_remedies(document: Document, notice: Message) -> list[tuple[str, Callable[[], None]]]:
    def change(untick: Sequence[int] = (), **rules: Any) -> None:
        def changed(table: Table, plan: Plan) -> tuple[Table, Plan]:
            return table, replace(plan, rows=replace(plan.rows, **rules)).with_ticks(untick, False)

        document.change_table(tr("change of the order in time"), changed)

    if notice.option == "dates":
        orders = {"day-first": tr("Day first"), "month-first": tr("Month first")}
        return [(text, partial(change, dates=order)) for order, text in orders.items()]
    if notice.option == "time" and "position" in notice.values and not document.plan.use:
        return [(tr("Sort by it"), partial(change, time=notice.values["position"]))]
    if notice.kind == "late_start":
        day, ended = str(notice.values["day"]), cast(Sequence[int], notice.values["ended"])
        text = tr("Start all from {day}", day=day)
        if ended:
            text = tr("Untick {count:,}, start at {day}", day=day, count=len(ended))
        return [(text, partial(change, ended, reference=first_from(day)))]
    return []
