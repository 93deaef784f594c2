"""The current column's notices, each with the button that mends it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from core.base.messages import Message, Refusal, note, phrase
from core.plan import edits
from core.plan.adding import with_new_step
from core.plan.plan import Plan
from core.plan.step import Step
from core.preview.column import ColumnPreview
from core.preview.concerned import finder_for
from core.steps import METHODS, Family
from core.table.corrections import corrected_to
from core.table.slips import Slip
from core.table.suspects import named_values
from core.table.table import Table
from gui.kit.notices import NoticeBox
from gui.kit.widgets import stack
from gui.language.translate import tr
from gui.state.document import Document
from gui.state.order_edits import order_remedies
from gui.state.step_edits import StepEdits

_MOST_REMEDIES = 5  # codes at either end, zeros, slips, and values with no result
_WAYS_ROUND = note("Or keep every value, with a step that takes zeros:")


class ColumnNotices(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._boxes = [NoticeBox() for _ in range(_MOST_REMEDIES + 1)]
        self._ways_round = NoticeBox()
        self.setLayout(stack(*self._boxes, self._ways_round, spacing=2))

    def text(self) -> str:
        return "\n".join(filter(None, (box.text() for box in (*self._boxes, self._ways_round))))

    def refresh(self) -> None:
        shown, (*boxes, plain) = self._document.shown, self._boxes
        others = []
        for notice in shown.notices if shown else ():
            find = finder_for(notice, shown.result) if shown and shown.result else None
            if boxes and ((remedies := self._remedies(notice)) or find):
                box = boxes.pop(0)
                box.show_messages([notice])
                if find:
                    document = self._document
                    box.offer(tr("Show"), partial(document.picked.pick, find, document.current))
                for remedy in remedies:
                    box.offer(*remedy)
            else:
                others.append(notice)
        for box in boxes:
            box.hide()
        plain.show_messages(others)
        self._offer_ways_round(shown)
        self.setVisible(bool(shown and shown.notices))

    def _offer_ways_round(self, shown: ColumnPreview | None) -> None:
        blocked = _blocked_log(shown) if shown else None
        self._ways_round.show_messages([_WAYS_ROUND] if blocked else [])
        if blocked:
            place, log, lowest = blocked
            for wording, step in _ways_round(log, lowest):
                self._ways_round.offer(tr(wording), partial(self._replace, place, step))

    def _replace(self, place: int, step: Step) -> None:
        change = partial(replace, method=step.method, values=step.values)
        StepEdits(self._document).change(place, tr("change of method"), change)

    def _fill_undetected(self) -> None:
        document, fill = self._document, Step.of(METHODS["fill"], how="fifth")
        plan = document.plan.ticking([document.current])
        own = plan.steps_of(document.current)
        fills = [index for index in own if plan.steps[index].step.method.family is Family.FILL]
        try:
            plan = (
                edits.replaced(plan, fills[0], fill) if fills else with_new_step(plan, fill, None)
            )
        except Refusal as refusal:
            document.refuse(refusal)
        else:
            document.adopt(tr("filling"), plan)

    def _correct(self, slips: Sequence[Slip]) -> None:
        position = self._document.current

        def change(table: Table, plan: Plan) -> tuple[Table, Plan]:
            for slip in slips:
                table = corrected_to(table, slip.place, position, slip.probable)
            return table, plan

        self._document.mend(tr("correction"), change)

    def _keep_codes(self, codes: tuple[float, ...]) -> None:
        """Take them for numbers in every column where we took them for missing."""

        def change(table: Table, plan: Plan) -> tuple[Table, Plan]:
            kept = {
                p: tuple(code for code in plan[p].missing_codes if code not in codes)
                for p in plan.with_assumed_codes
                if set(codes).intersection(plan[p].assumed_codes)
            }
            return table, plan.with_missing(table, kept)

        self._document.mend(tr("missing values"), change)

    def _remedies(self, notice: Message) -> list[tuple[str, Callable[[], None]]]:
        document = self._document
        plan, current = document.plan, document.current
        declare, assumed = partial(document.declare_missing, [current]), plan[current].assumed_codes
        match notice.option, notice.values:
            case "blank_impossible", _:
                return [(tr("Leave them blank"), document.leave_current_blank)]
            case "missing", {"codes": tuple() as codes}:
                text = tr("Treat {values} as missing", values=named_values(codes))
                return [(text, partial(declare, plan[current].missing_codes + codes))]
            case "fill", _ if plan.use is None:
                return [(tr("Fill them"), self._fill_undetected)]
            case "keep_codes", _:
                text = tr("Keep {values} as a number", values=named_values(assumed))
                here = text, partial(declare, plan.declared_codes(current))
                everywhere = tr("Keep it in all columns"), partial(self._keep_codes, assumed)
                return [here, everywhere] if len(plan.with_assumed_codes) > 1 else [here]
            case _, {"slips": tuple() as slips}:
                text = tr("Correct it to {value}", value=named_values([slips[0].probable]))
                text = text if len(slips) == 1 else tr("Correct them")
                return [(text, partial(self._correct, slips))]
        return order_remedies(document, notice)


def _blocked_log(shown: ColumnPreview) -> tuple[int, Step, float] | None:
    """Find a logarithm that cannot take its lowest input: its place, itself and that input."""
    result = shown.result
    if result is None or result.stored or not shown.has_failed:
        return None
    for place, step in enumerate(bound.step for bound in shown.steps):
        if step.method is METHODS["log"]:
            inputs = result.chain.after(place).values[0]
            lowest = float(np.fmin.reduce(inputs, initial=np.inf))
            if lowest + step.settings["offset"] <= 0:
                return place, step, lowest
    return None


def _ways_round(log: Step, lowest: float) -> Iterator[tuple[Message, Step]]:
    if lowest > -1:
        yield phrase("Add 1 first"), log.having("offset", 1.0)
    for method in (METHODS["glog"], METHODS["arcsinh"]):
        yield method.label, Step.of(method)
