"""A suggested method for each column. docs/choosing.md lists these rules."""

from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from core.arrays import Floats
from core.guidance.suspects import Suspect, suspects_in
from core.messages import Message, note
from core.numbers import figure
from core.plan import Plan
from core.preview import Preview
from core.progress import Progress, unwatched
from core.roles import Role
from core.step import Step
from core.summary import Summary, against_normal

_ROWS_TO_JUDGE_SHAPE = 20
_UNDECIDED = note("Its shape cannot be judged until you decide about these values.")


class Purpose(Enum):
    ANY = (
        "Not sure",
        "These keep the columns about equal in size. Untick one that you mean to predict.",
    )
    DISTANCES = (
        "Distances or clustering",
        "A column with larger numbers would decide every distance.",
    )
    REGRESSION = (
        "Regression",
        "Plain least squares predicts the same in any units. Scaling matters for ridge, lasso and "
        "comparing coefficients. Predictors need not be normal.",
    )
    NETWORK = "A neural network", "Networks learn best from inputs of a similar, small size."
    PCA = "PCA", "A column with larger numbers would take over the first component."
    TREES = "Trees or forests", "Scaling is not needed: trees use only the order of the values."

    def __init__(self, label: str, remark: str) -> None:
        self.label = label
        self.remark = remark


@dataclass(frozen=True)
class Advice:
    step: Step | None  # None advises leaving the column as it is
    reason: Message
    suspects: tuple[Suspect, ...] = ()


def advise(preview: Preview, purpose: Purpose, progress: Progress = unwatched) -> dict[int, Advice]:
    """Advise on every numeric column, judging it by the training rows."""
    advice: dict[int, Advice] = {}
    judged: dict[int, Floats] = {}
    for done, (position, shown) in enumerate(preview.columns.items()):
        progress(0.3 * done / len(preview.columns))
        column, role = shown.column, shown.plan.role
        if preview.training is not None:
            column = column.take(np.flatnonzero(preview.training))
        if not column.count or (role is not Role.MEASUREMENT and not shown.plan.ticked):
            advice[position] = Advice(
                None, note(role.reason if column.count else Role.EMPTY.reason)
            )
        elif suspects := suspects_in(column.ordered):
            step = None if purpose is Purpose.TREES else Step.read("standard")
            advice[position] = Advice(step, _UNDECIDED, suspects)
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
    columns = list(plan.columns)
    for position, own in advice.items():
        column = columns[position]
        columns[position] = column.with_steps((own.step,)) if own.step else column.with_tick(False)
    return replace(plan, columns=tuple(columns))


def _for_column(values: Floats, purpose: Purpose, minmax_fits: bool, maxabs_fits: bool) -> Advice:
    summary = Summary.of(values, len(values))
    if purpose is Purpose.TREES:
        return Advice(None, note("Trees split it the same way in any units."))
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
        wording = "It stays within {low} to {high}. A z-score keeps it level with the others."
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
    is_skewed = abs(bulk.skew) > (1 if has_outliers else 0.75) and round(abs(summary.skew), 1) > (
        2 if purpose is Purpose.REGRESSION else 1
    )
    if has_shape and is_skewed:
        wording = "It has a long tail of {side} values (skew {skew:.1f}), which this pulls in."
        side = note("high" if summary.skew > 0 else "low")
        return Advice(Step.read("yeo-johnson"), note(wording, side=side, skew=summary.skew))
    if has_outliers:
        wordings = (
            "1 value lies far from the rest and makes the SD {ratio:.1f} times as large.",
            "{count:,} values lie far from the rest and make the SD {ratio:.1f} times as large.",
        )
        reason = note(wordings, count=far, ratio=summary.sd / bulk.sd)
        return Advice(Step.read("robust:unit_variance=true"), reason)
    if not has_shape:
        reason = note("It has too few values to judge its shape, so the usual choice is safest.")
    elif abs(summary.skew) < 0.5 and _straightness(values, summary) > 0.99:
        reason = note("It is close to a bell curve, so its mean and SD describe it well.")
    elif abs(summary.skew) < 0.5:
        reason = note("It is no bell curve, but it is balanced and no outliers distort its SD.")
    else:
        wording = "It is somewhat lopsided (skew {skew:.1f}), but no outliers distort its SD."
        reason = note(wording, skew=summary.skew)
    return Advice(Step.read("standard"), reason)


def _straightness(values: Floats, summary: Summary) -> float:
    """Give the correlation of the Q-Q plot's points."""
    sample = values[:: max(len(values) // 300, 1)]
    scores, points, _ = against_normal(sample, summary)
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
    is_rating = most <= 10 and not (values % 1).any()
    spans_a_scale = any(least <= top / 50 and 0.98 * top <= most <= top for top in (1, 100, 255))
    return bool(is_rating or spans_a_scale)
