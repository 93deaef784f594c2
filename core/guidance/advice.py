"""A suggested method for each column. docs/choosing.md lists these rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np

from core.base.arrays import Floats
from core.base.messages import Message, note, phrase
from core.base.pieces import are_whole
from core.base.progress import Progress, unwatched
from core.numbers.format import figure
from core.preview.summary import Summary, against_normal
from core.preview.table import Preview
from core.scaling.jobs import job_of
from core.scaling.plan import ColumnPlan, Plan
from core.scaling.step import Step
from core.table.roles import Role
from core.table.suspects import Suspect, suspects_in

_ROWS_TO_JUDGE_SHAPE = 20
_UNDECIDED = note("Decide about these values first. If they are real, a z-score will do.")


class Purpose(Enum):
    ANY = (
        phrase("Not sure"),
        phrase("These give the bulk of each column about the same size."),
    )
    DISTANCES = (
        phrase("Distances or clustering"),
        phrase("A column with larger numbers would decide every distance."),
    )
    REGRESSION = (
        phrase("Regression"),
        phrase(
            "Plain least squares predicts the same in any units. Scaling matters for ridge, "
            "lasso and "
            "comparing coefficients. Predictors need not be normal."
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
    chain: tuple[Step, ...] = ()  # all the steps, where the job asks for them as they are


def advise(preview: Preview, purpose: Purpose, progress: Progress = unwatched) -> dict[int, Advice]:
    """Advise on every numeric column, judging it by the training rows."""
    advice: dict[int, Advice] = {}
    judged: dict[int, Floats] = {}
    job = job_of(preview.plan)
    for done, position in enumerate(preview.plan.scalable):
        progress(0.3 * done / len(preview.columns))
        shown = preview.columns[position]
        column = shown.outcome.column if preview.plan.row_step and shown.outcome else shown.column
        role = shown.plan.role
        column = column.only(preview.rows.training)
        if not shown.plan.ticked:
            reason = (
                phrase("It is not ticked. Tick it to get advice.")
                if role is Role.MEASUREMENT
                else role.reason
            )
            advice[position] = Advice(None, note(reason))
        elif not column.count:
            advice[position] = Advice(None, note(Role.EMPTY.reason))
        elif job and job.reason:
            steps = job.steps_for(shown.plan.steps)
            advice[position] = Advice(steps[-1], job.reason, suspects_in(column.ordered), steps)
        elif purpose is Purpose.TREES:
            reason = phrase("Trees split it the same way in any units.")
            advice[position] = Advice(None, note(reason), suspects_in(column.ordered))
        elif suspects := suspects_in(column.ordered):
            advice[position] = Advice(Step.read("standard"), _UNDECIDED, suspects)
        else:
            judged[position] = column.ordered

    # Min-max and max-abs give smaller numbers than a z-score. Mixed with it, they would count less.
    may_differ, are_all = purpose is Purpose.NETWORK, not any(own.step for own in advice.values())
    minmax_fits = may_differ or (are_all and all(map(_is_bounded, judged.values())))
    maxabs_fits = may_differ or (are_all and all(map(_is_sparse, judged.values())))
    for done, (position, values) in enumerate(judged.items()):
        progress(0.3 + 0.7 * done / len(judged))
        advice[position] = _for_column(values, purpose, minmax_fits, maxabs_fits)
    return dict(sorted(advice.items()))


def following(plan: Plan, advice: dict[int, Advice]) -> Plan:
    def advised(column: ColumnPlan, given: Advice) -> ColumnPlan:
        if given.chain:
            return column.with_steps(given.chain)
        return column.with_advice(given.step) if given.step else column.with_tick(False)

    return plan.replacing({p: advised(plan[p], given) for p, given in advice.items()})


def _for_column(values: Floats, purpose: Purpose, minmax_fits: bool, maxabs_fits: bool) -> Advice:
    summary = Summary.of(values, len(values))
    if summary.min == summary.max:
        return Advice(None, note(Role.CONSTANT.reason))
    if _is_sparse(values):
        reason = note(
            "{share:.0%} of its values are 0, and this keeps them at 0.", share=np.mean(values == 0)
        )
        return Advice(Step.read("maxabs" if maxabs_fits else "standard:center=false"), reason)
    if _is_bounded(values):
        ends = {"low": figure(summary.min), "high": figure(summary.max)}
        if minmax_fits:
            return Advice(
                Step.read("minmax"),
                note("It stays within {low} to {high}, like a rating or a share.", **ends),
            )
        wording = phrase(
            "It stays within {low} to {high}. A z-score keeps it level with the others."
        )
        return Advice(Step.read("standard"), note(wording, **ends))
    return _by_shape(values, summary, purpose)


def _by_shape(values: Floats, summary: Summary, purpose: Purpose) -> Advice:
    reach = 3 * (summary.q3 - summary.q1)
    near = (
        values[(values >= summary.q1 - reach) & (values <= summary.q3 + reach)] if reach else values
    )
    bulk, far = Summary.of(near, len(near)), len(values) - len(near)
    has_shape = len(values) >= _ROWS_TO_JUDGE_SHAPE
    # A long tail shows in the bulk too. A few wild values skew only the whole.
    has_outliers = far and summary.sd > 1.25 * bulk.sd > 0
    skew = round(abs(summary.skew), 1)
    if has_shape and skew > 1 and abs(bulk.skew) > (1 if has_outliers else 0.75):
        high = phrase("It has a long tail of high values (skew {skew:.1f})")
        low = phrase("It has a long tail of low values (skew {skew:.1f})")
        tail = note(high if summary.skew > 0 else low, skew=summary.skew)
        if purpose is Purpose.REGRESSION and skew <= 2:
            return Advice(
                Step.read("standard"), note("{tail}, which regression can bear.", tail=tail)
            )
        return Advice(Step.read("yeo-johnson"), note("{tail}, which this pulls in.", tail=tail))
    outliers = note(
        ("1 value lies far from the rest", "{count:,} values lie far from the rest"), count=far
    )
    if has_outliers and purpose in (Purpose.DISTANCES, Purpose.PCA) and has_shape:
        reason = note(
            "{outliers} and would dominate the result, so this pulls in the tail.",
            outliers=outliers,
        )
        return Advice(Step.read("yeo-johnson"), reason)
    if has_outliers:
        wording = phrase(
            "{outliers}, making the SD {ratio:.1f} times as large. Outliers stay far out."
        )
        reason = note(wording, outliers=outliers, ratio=summary.sd / bulk.sd)
        return Advice(Step.read("robust:unit_variance=true"), reason)
    if far:
        reason = note(
            "{outliers}, but the SD changes by less than a quarter for it.", outliers=outliers
        )
    elif not has_shape:
        reason = note("It has too few values to judge its shape, so it gets the usual choice.")
    elif skew >= 0.5:
        reason = note(
            "It is lopsided (skew {skew:.1f}), but not enough to need reshaping.", skew=summary.skew
        )
    elif _straightness(values, summary) > 0.99:
        reason = note("It is close to a bell curve, so its mean and SD describe it well.")
    else:
        reason = note("It is no bell curve, but it is balanced and has no far outliers.")
    return Advice(Step.read("standard"), reason)


def _straightness(values: Floats, summary: Summary) -> float:
    """Give the correlation of the Q-Q plot's points."""
    sample = values[:: max(len(values) // 300, 1)]
    scores, ranks, _ = against_normal(len(sample), summary)
    points = sample[ranks]
    return (
        float(np.corrcoef(scores, (points - summary.mean) / summary.sd)[0, 1])
        if np.ptp(points)
        else 0
    )


def _is_sparse(values: Floats) -> bool:
    return bool(np.mean(values == 0) > 0.5)


def _is_bounded(values: Floats) -> bool:
    """Tell a rating, a share or a percentage, which uses its scale from end to end."""
    least, most = values[0], values[-1]
    if len(values) < _ROWS_TO_JUDGE_SHAPE or least < 0:
        return False
    is_rating = most <= 10 and are_whole(values)
    # One stray 100 among small values does not make a percentage.
    low, q1, q3, high = (values[len(values) * percent // 100] for percent in (2, 25, 75, 97))
    fills_a_scale = any(
        most <= top and low <= top / 10 and high >= 0.9 * top and q3 - q1 >= top / 5
        for top in (1, 100, 255)
    )
    return bool(is_rating or fills_a_scale)
