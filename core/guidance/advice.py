"""A suggested method for each column. docs/reference/choosing.md lists these rules."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache, partial
from itertools import takewhile
from typing import Literal
from weakref import WeakValueDictionary

import numpy as np

from core.base.arrays import Floats
from core.base.cache import lazy, recent
from core.base.messages import Message, note, phrase
from core.base.progress import Progress, no_progress, stop_if_cancelled
from core.guidance.assumptions import Assumptions
from core.guidance.scalers import after_reversal, changes_shape
from core.guidance.shapes import ROWS_TO_JUDGE_SHAPE, Shape, shapes_of
from core.numbers.format import format_number
from core.pipeline.fitted_block import FittedBlock
from core.pipeline.sources import LabelColumn
from core.plan.edits import as_advised, with_scalers
from core.plan.facts import ColumnFacts
from core.plan.jobs import job_of
from core.plan.plan import Plan
from core.plan.step import Chain, Step
from core.preview.table import Preview
from core.steps import Samples
from core.table.roles import Role
from core.table.suspects import Suspect, shares_zeros, suspects_in
from core.table.table import Table

_Kind = Literal["is_sparse", "is_bounded"]
_LOPSIDED, _LONG_TAIL, _HARMS_REGRESSION = 0.5, 1, 2  # sizes of skew, by the usual rule of thumb
_TAIL_IN_BULK = 0.75  # cutting off the far values lowers a true tail's skew a little
_INFLATED_SD = 1.25  # times the bulk's, from which far values distort a z-score
_STRAIGHT = 0.99  # the correlation of a Q-Q plot that passes for a bell curve
_UNDECIDED = note("Decide about these values first. If they are real, a z-score will do.")
_UNTICKED = note("It is not ticked. Tick it to get advice.")
_LABELS = note("It is read as labels, which need no scaling.")
_DROPPED = note("A step drops it, so it needs no scaling.")
_TARGET = note(
    "It is the column to predict. Left unscaled, it gives predictions that need no turning back."
)
_OWN_STEPS = note("It is the column to predict, so it keeps the steps that you gave it.")
_FLAGS = note("It holds only 0 and 1, which need no scaling.")
_TYPED_ENDS = note("You have given it a lowest or a highest, which this method uses.")
_step = cache(Step.read)  # thousands of columns share a few


class Purpose(Enum):
    ANY = (
        phrase("Not sure"),
        phrase("These make the ordinary values of every column about the same size."),
    )
    DISTANCES = (
        phrase("Distances or clustering"),
        phrase("A column with larger numbers would decide every distance."),
    )
    REGRESSION = (
        phrase("Regression"),
        phrase(
            "Ordinary regression predicts the same in any units. Scale for ridge or lasso, or to "
            "compare coefficients. The columns need not follow a bell curve."
        ),
    )
    NETWORK = (
        phrase("A neural network"),
        phrase("Networks learn best from inputs of a similar, small size."),
    )
    PCA = phrase("PCA"), phrase("A column with larger numbers would take over the first component.")
    TREES = (
        phrase("Trees or forests"),
        phrase("Scaling is not needed: trees use only the order of the values."),
    )

    def __init__(self, label: Message, remark: Message) -> None:
        self.label = label
        self.remark = remark


@dataclass(frozen=True)
class Advice:
    step: Step | None  # None advises leaving the column as it is
    reason: Message
    suspects: Sequence[Suspect] = ()
    chain: Chain = ()  # all the scalers, where a job or goalposts ask for them as they are
    keeps_tick: bool = False  # it needs no scaler, but its other steps still matter


def advise(
    preview: Preview, purpose: Purpose, progress: Progress = no_progress
) -> dict[int, Advice]:
    """Advise on every numeric column, judging it by the training rows."""
    adviser, positions, advice = Adviser(preview, purpose), preview.plan.scalable, {}
    for done, position in enumerate(positions):
        progress(done / len(positions))
        advice[position] = adviser.on(position)
    return advice


def advice_key(table: Table, plan: Plan, purpose: Purpose) -> object:
    """Give a value that stays equal for as long as the advice stays the same."""
    job = job_of(plan)
    keeps_methods = job and job.reason and not job.compares_columns
    methods: list[object] = [(p.step.method, p.columns) for p in plan.steps if keeps_methods]
    with_ends = frozenset(plan.columns.where(lambda facts: facts.ends != (None, None)))
    scalers = (p for p in plan.steps if p.step.method.is_scaler)
    methods += ((p.step, own) for p in scalers if (own := with_ends & p.columns))
    return Assumptions.of(table, plan), plan.target, plan.job, purpose, methods


def with_advice(plan: Plan, advice: Mapping[int, Advice]) -> Plan:
    scalers = {p: _scalers(plan, p, given) for p, given in advice.items() if given.step}
    plan = with_scalers(plan, scalers) if scalers else plan
    unscaled = [p for p, given in advice.items() if not (given.step or given.keeps_tick)]
    return plan.replacing({position: _unticked(plan, position) for position in unscaled})


def is_followed(plan: Plan, position: int, advice: Advice) -> bool:
    if advice.step is None:
        return advice.keeps_tick or not plan[position].ticked
    return plan[position].ticked and plan.scalers(position) == _scalers(plan, position, advice)


def _scalers(plan: Plan, position: int, advice: Advice) -> Chain:
    assert advice.step
    if advice.chain:  # a job is asked anew, to keep the settings that were changed since
        job = job_of(plan)
        steps = job.scalers_for(plan.scalers(position)) if job and job.reason else advice.chain
    else:
        steps = after_reversal(plan, position, (as_advised(plan, position, advice.step),))
    return tuple(step.with_sd(plan.sd) if plan.sd else step for step in steps)


def _unticked(plan: Plan, position: int) -> ColumnFacts:
    column = plan[position]
    if position == plan.target or not column.ticked:
        return column.auto_unticked()
    return column.with_tick(False)


class _TrainingSamples:
    """A block's numbers after that many steps, in the rows that train."""

    def __init__(self, block: FittedBlock, steps: int) -> None:
        self._block, self._rows = block, block.sets.selection()
        self._node = block.nodes[steps - 1] if steps else block.source
        self._large = WeakValueDictionary[None, Samples]()
        self.counts = self._node.samples(self._rows).counts

    @lazy
    def shapes(self) -> Floats:
        return shapes_of(self._node.samples(self._rows))

    def measured(self) -> Samples:
        """Leave out the values that a step fills, which are no suspects."""
        return recent(self._large, None, self._measured)

    def _measured(self) -> Samples:
        if (filled := self._block.filled()) is None:
            return self._node.samples(self._rows)
        return self._rows.samples(np.where(filled, np.nan, self._node.block().values))


class Adviser:
    """Advises on one column at a time, and looks at the others only if they matter."""

    def __init__(self, preview: Preview, purpose: Purpose) -> None:
        self._preview, self._purpose = preview, purpose
        self._all_of_kind: dict[_Kind, bool] = {}
        self._training = cache(_TrainingSamples)

    def on(self, position: int) -> Advice:
        found = self._advice_or_shape(position)
        if isinstance(found, Advice):
            return found
        return _for_column(found, self._purpose, self._fits)

    def _advice_or_shape(self, position: int) -> Advice | Shape:
        """Give the advice that does not depend on its shape, or else that shape."""
        preview, plan = self._preview, self._preview.plan
        role, job = plan[position].role, job_of(plan)
        if position == plan.target:
            is_ticked = plan[position].ticked
            return Advice(None, _OWN_STEPS if is_ticked else _TARGET, keeps_tick=is_ticked)
        if not plan[position].ticked:
            return Advice(None, _UNTICKED if role is Role.MEASUREMENT else note(role.reason))
        assert preview.scaling
        (block, index), chain = preview.scaling.layout.locate(position), plan.chain(position)
        if isinstance(block.source.columns, LabelColumn) or any(
            s.method.makes_columns for s in chain
        ):
            return Advice(None, _LABELS, keeps_tick=True)
        if block.node.dropped[index]:
            return Advice(None, _DROPPED, keeps_tick=True)
        if role is Role.FLAG and not plan.scalers(position):
            return Advice(None, _FLAGS, keeps_tick=True)
        before = list(takewhile(lambda step: not step.method.is_scaler, chain))
        is_shaped = changes_shape(before) and not preview.scaling.columns[position].obstacle
        training = self._training(block, len(before) if is_shaped else 0)
        if not training.counts[index]:
            return Advice(None, note(Role.EMPTY.reason))
        measured = training.measured().part(slice(index, index + 1)).values
        suspects = suspects_in(measured, partial(shares_zeros, preview.scaling.table, position))
        if job and job.reason:
            steps = job.scalers_for(plan.scalers(position))
            return Advice(steps[-1], job.reason, suspects, steps)
        with_ends = [step for step in chain if step.method.ends_in_data_units]
        if with_ends and plan[position].ends != (None, None):
            return Advice(with_ends[-1], _TYPED_ENDS, suspects, plan.scalers(position))
        if self._purpose is Purpose.TREES:
            return Advice(None, note("Trees split it the same way in any units."), suspects)
        if suspects:
            return Advice(_step("standard"), _UNDECIDED, suspects)
        return Shape(*training.shapes[index].tolist())

    def _fits(self, kind: _Kind) -> bool:
        """Whether columns of this kind can have min-max or max-abs.

        Those give smaller numbers than a z-score. Mixed with it, they would count less.
        """

        def agrees(position: int) -> bool:
            stop_if_cancelled()
            found = self._advice_or_shape(position)
            return found.step is None if isinstance(found, Advice) else bool(getattr(found, kind))

        if kind not in self._all_of_kind:
            may_differ = self._purpose is Purpose.NETWORK
            self._all_of_kind[kind] = may_differ or all(map(agrees, self._preview.plan.ticked))
        return self._all_of_kind[kind]


def _for_column(shape: Shape, purpose: Purpose, fits: Callable[[_Kind], bool]) -> Advice:
    if shape.least == shape.most:
        return Advice(None, note(Role.CONSTANT.reason))
    if shape.is_sparse:
        reason = note(
            "{share:.0%} of its values are 0, and this keeps them at 0.", share=shape.zeros
        )
        return Advice(_step("maxabs" if fits("is_sparse") else "standard:center=false"), reason)
    if shape.is_bounded:
        ends = {"low": format_number(shape.least), "high": format_number(shape.most)}
        if fits("is_bounded"):
            return Advice(
                _step("minmax"),
                note("It stays within {low} to {high}, like a rating or a share.", **ends),
            )
        wording = phrase(
            "It stays within {low} to {high}. A z-score makes it count as much as the others."
        )
        return Advice(_step("standard"), note(wording, **ends))
    return _by_shape(shape, purpose)


def _by_shape(shape: Shape, purpose: Purpose) -> Advice:
    far, has_shape = int(shape.far), shape.size >= ROWS_TO_JUDGE_SHAPE
    # A long tail shows in the bulk too. A few wild values skew only the whole.
    has_outliers = far and shape.sd > _INFLATED_SD * shape.bulk_sd > 0
    skew = round(abs(shape.skew), 1)
    bulk_has_tail = abs(shape.bulk_skew) > (_LONG_TAIL if has_outliers else _TAIL_IN_BULK)
    if has_shape and skew > _LONG_TAIL and bulk_has_tail:
        high = phrase("It has a long tail of high values (skew {skew:.1f})")
        low = phrase("It has a long tail of low values (skew {skew:.1f})")
        tail = note(high if shape.skew > 0 else low, skew=shape.skew)
        if purpose is Purpose.REGRESSION and skew <= _HARMS_REGRESSION:
            return Advice(
                _step("standard"),
                note("{tail}, but that does regression little harm.", tail=tail),
            )
        return Advice(
            _step("yeo-johnson"),
            note("{tail}. This method brings them closer to the rest.", tail=tail),
        )
    outliers = note(
        ("1 value lies far from the rest", "{count:,} values lie far from the rest"), count=far
    )
    if has_outliers and purpose in (Purpose.DISTANCES, Purpose.PCA) and has_shape:
        reason = note(
            "{outliers} and would dominate the result. This method narrows the gap.",
            outliers=outliers,
        )
        return Advice(_step("yeo-johnson"), reason)
    if has_outliers:
        wording = phrase(
            "{outliers}, making the SD {ratio:.1f} times as large. A z-score would squeeze the "
            "ordinary values together, and this method does not."
        )
        reason = note(wording, outliers=outliers, ratio=shape.sd / shape.bulk_sd)
        return Advice(_step("robust:unit_variance=true"), reason)
    if far:
        reason = note("{outliers}, but not far enough to distort a z-score.", outliers=outliers)
    elif not has_shape:
        reason = note("It has too few values to judge its shape, so it gets the usual choice.")
    elif skew >= _LOPSIDED:
        reason = note(
            "It is lopsided (skew {skew:.1f}), but not enough to need reshaping.", skew=shape.skew
        )
    elif shape.straightness > _STRAIGHT:
        reason = note("It is close to a bell curve, so its mean and SD describe it well.")
    else:
        reason = note("It is not a bell curve, but it is balanced, and no value lies far out.")
    return Advice(_step("standard"), reason)
