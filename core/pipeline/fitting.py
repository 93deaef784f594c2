"""Fitting a chain of steps to many columns, and all their groups, at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.base.arrays import Flags, Floats
from core.base.messages import Message, error, warning
from core.base.pieces import runs
from core.steps import Samples
from core.pipeline.chain import through
from core.plan.step import BASELINE, FittedStep, Step

_CLEARLY_APART = 1e-6  # as a share of the range
_ROUNDING_NOISE = 1e-14  # of a mean, as a share of its size
_OUT_OF_RANGE = error(
    "{column} cannot be scaled this way: the results would be too large for a computer to hold. "
    "Choose less extreme settings, or Max-abs."
)
_COLLAPSED = error(
    "{method} would turn every value of {column} into the same number. Change its settings, or "
    "choose another method."
)
_MERGED = warning(
    "{method} gives some different values of {column} the same result, as they differ so little "
    "beside their size. Standard keeps them apart."
)
_NONE_ADMITTED = error("{method} {need}, and {column} has none. {advice}")
_LOST_GOALPOST = error(
    "A goalpost of {column} has no result in an earlier step, as 0 has none under a logarithm. "
    "Type a goalpost that the earlier steps can take."
)
_Remarks = dict[Message, Flags]


@dataclass(frozen=True, eq=False)
class Fitted:
    """What came of one column. A group that met an error has no results."""

    steps: tuple[FittedStep, ...]  # up to the one at which its last group failed
    remarks: Mapping[Message, Flags]  # the groups that each is about
    results: Samples


def fit_steps(
    steps: Sequence[Step], columns: Sequence[Samples], known: Sequence[Sequence[FittedStep]] = ()
) -> list[Fitted]:
    """Fit each step on the output of the one before. Values that a step cannot take drop out.

    Each column has a sample for each group. `known` holds, for each, the first steps as fitted.
    """
    samples, groups = Samples.joined(columns), len(columns[0])
    fitted: list[FittedStep] = []
    remarks: _Remarks = {}
    depths = np.zeros(len(columns), int)
    for place, step in enumerate(steps):
        samples = _admitted(samples, step, remarks)
        goalposts = _goalposts(step, fitted, len(samples))
        if goalposts:
            is_lost = _lost(step, goalposts) & (samples.counts > 0)
            _add(remarks, _LOST_GOALPOST, is_lost)
            samples = samples.emptied(is_lost)
        if not len(samples.values):
            break
        if known and all(place < len(earlier) for earlier in known):
            fit = _joined([earlier[place] for earlier in known], groups)
        else:
            fit = _fit(step, samples, goalposts)
        fitted.append(fit)
        samples = _advanced(samples, fit, remarks)
        depths += samples.counts.reshape(-1, groups).any(axis=1)
    parts = (slice(start, start + groups) for start in range(0, len(samples), groups))
    return [
        Fitted(
            tuple(_part(fit, sets) for fit in fitted[:depth]),
            _about(remarks, sets),
            samples.part(sets),
        )
        for sets, depth in zip(parts, depths.tolist(), strict=True)
    ]


def fit_alike(step: Step, sample: Samples, groups: int) -> FittedStep:
    """Fit a first step on one sample, and give every group those numbers."""
    return _joined([_fit(step, sample, {})] * groups, 1)


def _admitted(samples: Samples, step: Step, remarks: _Remarks) -> Samples:
    method, has_values = step.method, samples.counts > 0
    if objection := method.objection(step.settings):
        _add(remarks, error("{column}: {reason}", reason=objection), has_values)
        return samples.emptied(has_values)
    floor = method.floor(step.settings)
    if floor and not floor.admits(samples.ends[:, has_values]).all():
        samples = samples.having(floor.admits(samples.values))
        remark = _NONE_ADMITTED.about(method=method.label, need=floor.need, advice=floor.advice)
        _add(remarks, remark, has_values & (samples.counts == 0))
    return samples


def _goalposts(step: Step, earlier: Sequence[FittedStep], count: int) -> dict[str, Floats]:
    """Take typed goalposts through the earlier steps, for each sample. NaN is an empty one."""
    keys = step.method.goalposts or ()
    if all(step.settings[key] is None for key in keys):
        return {}
    entries, is_reversed = np.arange(count), np.zeros(count, bool)
    for fit in earlier:
        is_reversed ^= fit.reverses
    typed = np.array([step.settings[key] for key in keys], float)
    ends = np.array([through(earlier, np.full(count, end), entries) for end in typed])
    return dict(zip(keys, np.where(is_reversed, ends[::-1], ends), strict=True))


def _lost(step: Step, goalposts: Mapping[str, Floats]) -> Flags:
    """Mark the samples for which a typed goalpost has no result in the earlier steps."""
    empty = sum(step.settings[key] is None for key in goalposts)
    return np.asarray(np.isnan(list(goalposts.values())).sum(axis=0) > empty)


def _fit(step: Step, samples: Samples, goalposts: Mapping[str, Floats]) -> FittedStep:
    filled = samples.counts > 0
    settings = {**step.settings, **{key: ends[filled] for key, ends in goalposts.items()}}
    with np.errstate(all="ignore"):
        fits = step.method.fit(Samples(samples.values, samples.counts[filled]), settings)

    def for_all(values: NDArray[Any], nothing: object) -> NDArray[Any]:
        spread = np.full(len(filled), nothing, values.dtype)
        spread[filled] = values
        return spread

    return FittedStep(
        step,
        {key: for_all(values, None) for key, values in fits.learned.items()},
        {remark: for_all(sets, False) for remark, sets in fits.remarks.items() if sets.any()},
    )


def _advanced(samples: Samples, fit: FittedStep, remarks: _Remarks) -> Samples:
    """Give the step's results, less the samples for which it fails."""
    label, results = fit.step.method.label, fit.apply(samples.values, samples.owners)
    if fit.step is BASELINE:  # controls that equal the blanks leave nothing to divide by
        results = np.where(np.abs(results) <= _ROUNDING_NOISE * np.abs(samples.values), 0, results)
    after = Samples(results, samples.counts)
    is_finite = np.isfinite(after.ends).all(axis=0)  # the results in between lie between
    for numbers in fit.learned.values():
        is_finite &= numbers.dtype == object or np.isfinite(numbers)
    is_collapsed = (after.lowest == after.highest) & (samples.lowest != samples.highest)
    found = {**fit.remarks, _OUT_OF_RANGE: ~is_finite, _COLLAPSED.about(method=label): is_collapsed}
    failed = samples.counts == 0
    for remark, sets in found.items():
        if remark.is_error:
            _add(remarks, remark, sets & ~failed)
            failed = failed | sets
    is_remarked = failed
    for remark, sets in (*fit.remarks.items(), *_merging(fit, samples, after)):
        _add(remarks, remark, sets & ~is_remarked)
        is_remarked = is_remarked | sets
    return samples.replaced(results).emptied(failed)


def _merging(fit: FittedStep, before: Samples, after: Samples) -> list[tuple[Message, Flags]]:
    """Warn where clearly different values get the same result, for want of digits."""
    method, values, results = fit.step.method, before.values, after.values
    if not method.changes_shape or fit.limits(None) is not None:
        return []
    gaps = _CLEARLY_APART * before.highest - _CLEARLY_APART * before.lowest
    merged = np.zeros(len(before), bool)
    for run in runs(len(values) - 1):
        is_tied = (results[1:][run] == results[run]) & (values[1:][run] != values[run])
        tied = run.start + np.flatnonzero(is_tied)
        owners = (
            np.zeros((2, len(tied)), int)
            if before.owners is None
            else before.owners[np.array([tied, tied + 1])]
        )
        is_apart = (owners[0] == owners[1]) & (values[tied + 1] - gaps[owners[0]] > values[tied])
        merged[owners[0][is_apart]] = True
    return [(_MERGED.about(method=method.label), merged)]


def _add(remarks: _Remarks, remark: Message, sets: Flags) -> None:
    if sets.any():
        remarks[remark] = remarks[remark] | sets if remark in remarks else sets


def _about(remarks: Mapping[Message, Flags], sets: slice) -> _Remarks:
    return {remark: flags[sets] for remark, flags in remarks.items() if flags[sets].any()}


def _part(fit: FittedStep, sets: slice) -> FittedStep:
    learned = {key: values[sets] for key, values in fit.learned.items()}
    return FittedStep(fit.step, learned, _about(fit.remarks, sets))


def _joined(fits: Sequence[FittedStep], groups: int) -> FittedStep:
    nobody, remarks = np.zeros(groups, bool), {remark for fit in fits for remark in fit.remarks}
    return FittedStep(
        fits[0].step,
        {key: np.concatenate([fit.learned[key] for fit in fits]) for key in fits[0].learned},
        {
            remark: np.concatenate([fit.remarks.get(remark, nobody) for fit in fits])
            for remark in remarks
        },
    )
