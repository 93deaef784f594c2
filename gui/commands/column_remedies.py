"""The buttons that mend what a column's notice is about. Each acts on the current column."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from core.base.messages import Message, Refusal, phrase
from core.pipeline.column_result import ColumnResult
from core.plan import edits
from core.plan.adding import with_new_step
from core.plan.plan import Plan
from core.plan.step import Step
from core.steps import METHODS, Family
from core.table.corrections import corrected_to
from core.table.slips import Slip
from core.table.suspects import named_values
from core.table.table import Table
from gui.kit.notice_parts import Remedy
from gui.language.translate import tr
from gui.state.column_edits import declare_missing
from gui.state.document import Document
from gui.state.order_edits import order_remedies
from gui.state.step_edits import StepEdits


def remedies_for(document: Document, position: int, notice: Message) -> list[Remedy]:
    plan = document.plan
    declare, assumed = partial(declare_missing, document, [position]), plan[position].assumed_codes
    match notice.option, notice.values:
        case "blank_impossible", _:
            return [Remedy(tr("Leave them blank"), partial(_leave_blank, document))]
        case "missing", {"codes": tuple() as codes}:
            text = tr("Treat {values} as missing", values=named_values(codes))
            return [Remedy(text, partial(declare, plan[position].missing_codes + codes))]
        case _, {"stray_words": tuple() as words}:
            treat = partial(declare, plan[position].missing_codes + words)
            return [Remedy(tr("Treat as missing"), treat)]
        case "fill", _ if plan.use is None:
            return [Remedy(tr("Fill them"), partial(_fill_undetected, document))]
        case "keep_codes", _:
            text = tr("Keep {values} as a number", values=named_values(assumed))
            here = Remedy(text, partial(declare, plan.declared_codes(position)))
            always = Remedy(tr("Keep it in all columns"), partial(_keep_codes, document, assumed))
            return [here, always] if len(plan.with_assumed_codes) > 1 else [here]
        case _, {"slips": tuple() as slips}:
            text = tr("Correct it to {value}", value=named_values([slips[0].probable]))
            text = text if len(slips) == 1 else tr("Correct them")
            return [Remedy(text, partial(_correct, document, slips))]
    return [Remedy(*remedy) for remedy in order_remedies(document, notice)]


def with_stray_words(notice: Message, result: ColumnResult) -> Message:
    """Add to a notice on stray cells the words that could be declared missing. Not quick."""
    if notice.kind != "strays" or notice.option:
        return notice
    column = result.unfilled
    words = column.stray_words(column.unparsed & ~column.below_detection)
    return notice.with_values(stray_words=tuple(words)) if column.can_be_codes(words) else notice


def alternatives_to_log(result: ColumnResult) -> Iterator[tuple[Message, int, Step]]:
    """For a logarithm that cannot take its lowest input, give steps for its place. Not quick."""
    for chain_index, step in enumerate(bound.step for bound in result.chain.steps):
        if step.method is METHODS["log"]:
            lowest = float(
                np.fmin.reduce(result.chain.after(chain_index).values[0], initial=np.inf)
            )
            if lowest + step.settings["offset"] <= 0:
                if lowest > -1:
                    yield phrase("Add 1 first"), chain_index, step.with_setting("offset", 1.0)
                for method in (METHODS["glog"], METHODS["arcsinh"]):
                    yield method.label, chain_index, Step.of(method)
                return


def replace_step(document: Document, chain_index: int, step: Step) -> None:
    change = partial(replace, method=step.method, values=step.values)
    StepEdits(document).change(chain_index, tr("change of method"), change)


def _leave_blank(document: Document) -> None:
    """Do so in the current column, and in all that fail for its reason."""
    scaling, current = document.preview.scaling, document.current
    assert scaling

    def reason(position: int) -> object:
        error = scaling.columns[position].notices[-1]
        if error.kind == "rows":
            return error.values["count"], error.values["cause"]
        return error.kind if error.kind == "unmet_groups" else None

    def change(plan: Plan, _: Table) -> tuple[Plan, list[Message]]:
        own = reason(current)
        alike = [p for p in scaling.failed if reason(p) == own] if own else [current]
        return plan.with_impossible_blank(alike), []

    document.edit_queue.add(tr("leaving blank"), change)


def _fill_undetected(document: Document) -> None:
    plan, fill = document.plan.with_ticks([document.current]), Step.of(METHODS["fill"], how="fifth")
    own = plan.steps_of(document.current)
    fills = [index for index in own if plan.steps[index].step.method.family is Family.FILL]
    try:
        plan = edits.replaced(plan, fills[0], fill) if fills else with_new_step(plan, fill, None)
    except Refusal as refusal:
        document.refuse(refusal)
    else:
        document.change_plan(tr("filling"), plan)


def _correct(document: Document, slips: Sequence[Slip]) -> None:
    position = document.current

    def change(table: Table, plan: Plan) -> tuple[Table, Plan]:
        for slip in slips:
            table = corrected_to(table, slip.row_index, position, slip.probable)
        return table, plan

    document.change_table(tr("correction"), change)


def _keep_codes(document: Document, codes: tuple[float, ...]) -> None:
    """Take them for numbers in every column where we took them for missing."""

    def change(table: Table, plan: Plan) -> tuple[Table, Plan]:
        kept = {
            p: tuple(code for code in plan[p].missing_codes if code not in codes)
            for p in plan.with_assumed_codes
            if set(codes).intersection(plan[p].assumed_codes)
        }
        return table, plan.with_missing(table, kept)

    document.change_table(tr("missing values"), change)
