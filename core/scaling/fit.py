"""Fitting a chain of steps to many columns at once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from core.base.arrays import Floats
from core.base.messages import Message, error, warning
from core.base.pieces import runs
from core.scaling.step import FittedStep, Step

_NO_NUMBERS = error(
    "{column} has no numbers to learn from. Untick it, or check its missing codes and the rows "
    "that the scaling learns from."
)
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
_ALL_TOO_LOW = error(
    "{method} {need}, and {column} has none. Use Yeo-Johnson, which takes any number."
)


@dataclass(eq=False)
class Chain:
    """One column on its way through the steps. It stops at an error, which is its last remark."""

    values: Floats  # sorted: the input of the next step
    links: list[FittedStep] = field(default_factory=list)
    remarks: list[Message] = field(default_factory=list)

    @property
    def has_failed(self) -> bool:
        return bool(self.remarks) and self.remarks[-1].is_error


def fit_chains(
    steps: Sequence[Step], columns: Sequence[Floats], known: Sequence[Sequence[FittedStep]] = ()
) -> list[Chain]:
    """Fit each step on the output of the one before. Values too low for a step drop out.

    `known` holds each column's earlier fit. Its steps are reused up to the first that differs.
    """
    chains = [Chain(values, remarks=[] if len(values) else [_NO_NUMBERS]) for values in columns]
    for place, step in enumerate(steps):
        unfitted = defaultdict(list)
        for chain, links in zip(chains, known or [()] * len(chains), strict=True):
            if not chain.has_failed:
                _admit(chain, step)
            if chain.has_failed:
                continue
            if [link.step for link in links[: place + 1]] == list(steps[: place + 1]):
                _advance(chain, links[place])
            else:
                unfitted[len(chain.values)].append(chain)
        for group in unfitted.values():
            with np.errstate(all="ignore"):
                fits = step.method.fit(_matrix([own.values for own in group]), step.settings)
            for chain, fit in zip(group, fits, strict=True):
                _advance(chain, FittedStep(step, fit.learned, fit.notice))
    return chains


def _admit(chain: Chain, step: Step) -> None:
    method = step.method
    if objection := method.objection(step.settings):
        chain.remarks.append(error("{column}: {reason}", reason=objection))
    elif floor := method.floor(step.settings):
        chain.values = floor.admitted(chain.values)
        if not len(chain.values):
            chain.remarks.append(_ALL_TOO_LOW.about(method=method.label, need=floor.need))


def _matrix(columns: Sequence[Floats]) -> Floats:
    return columns[0][:, None] if len(columns) == 1 else np.array(columns).T  # a view is no copy


def _advance(chain: Chain, link: FittedStep) -> None:
    results = link.apply(chain.values)
    if not all(np.isfinite(numbers).all() for numbers in (results, *link.learned.values())):
        chain.remarks.append(_OUT_OF_RANGE)
    elif results[0] == results[-1] and chain.values[0] != chain.values[-1]:
        chain.remarks.append(_COLLAPSED.about(method=link.step.method.label))
    else:
        notice = link.notice or _merging(link, chain.values, results)
        chain.values = results
        chain.links.append(link)
        chain.remarks += [notice] if notice and notice not in chain.remarks else []


def _merging(link: FittedStep, values: Floats, results: Floats) -> Message | None:
    """Warn when clearly different values get the same result, for want of digits."""
    method = link.step.method
    if not method.changes_shape or method.limits(link.step.settings, link.learned):
        return None
    gap = 1e-6 * values[-1] - 1e-6 * values[0]
    for run in runs(len(values) - 1):
        is_apart = values[1:][run] - gap > values[run]
        if (is_apart & (results[1:][run] == results[run])).any():
            return _MERGED.about(method=method.label)
    return None
