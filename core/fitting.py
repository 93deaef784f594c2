"""Fitting a chain of steps to many columns at once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from core.arrays import Floats
from core.messages import Message, error, warning
from core.step import FittedStep, Step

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


def fit_chains(steps: Sequence[Step], columns: Sequence[Floats]) -> list[Chain]:
    """Fit each step on the output of the one before. Values too low for a step drop out."""
    chains = [Chain(values, remarks=[] if len(values) else [_NO_NUMBERS]) for values in columns]
    for step in steps:
        for chain in chains:
            if not chain.has_failed:
                _admit(chain, step)
        for group in _equally_long(chains):
            with np.errstate(all="ignore"):
                fits = step.method.fit(np.array([own.values for own in group]).T, step.settings)
            for chain, fit in zip(group, fits, strict=True):
                _advance(chain, FittedStep(step, fit.learned), fit.notice)
    return chains


def _admit(chain: Chain, step: Step) -> None:
    method = step.method
    if objection := method.objection(step.settings):
        chain.remarks.append(error("{column}: {reason}", reason=objection))
    elif floor := method.floor(step.settings):
        chain.values = chain.values[floor.admits(chain.values)]
        if not len(chain.values):
            chain.remarks.append(_ALL_TOO_LOW.about(method=method.label, need=floor.need))


def _equally_long(chains: Sequence[Chain]) -> Iterator[list[Chain]]:
    groups = defaultdict(list)
    for chain in chains:
        if not chain.has_failed:
            groups[len(chain.values)].append(chain)
    yield from groups.values()


def _advance(chain: Chain, link: FittedStep, notice: Message | None) -> None:
    results = link.apply(chain.values)
    if not all(np.isfinite(numbers).all() for numbers in (results, *link.learned.values())):
        chain.remarks.append(_OUT_OF_RANGE)
    elif results[0] == results[-1] and chain.values[0] != chain.values[-1]:
        chain.remarks.append(_COLLAPSED.about(method=link.step.method.label))
    else:
        notice = notice or _merging(link, chain.values, results)
        chain.values = results
        chain.links.append(link)
        chain.remarks += [notice] if notice and notice not in chain.remarks else []


def _merging(link: FittedStep, values: Floats, results: Floats) -> Message | None:
    """Warn when clearly different values get the same result, for want of digits."""
    method = link.step.method
    if not method.changes_shape or method.limits(link.step.settings, link.learned):
        return None
    merged = np.diff(values / 2)[results[1:] == results[:-1]]
    is_lossy = (merged > 1e-6 * (values[-1] / 2 - values[0] / 2)).any()
    return _MERGED.about(method=method.label) if is_lossy else None
