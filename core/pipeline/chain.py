"""Running a column's fitted steps, forwards and backwards. Nothing else runs them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.base.arrays import Flags, Floats, Indices
from core.base.pieces import by_runs
from core.numbers.format import exponents_of, rounded, with_digits
from core.plan.step import BASELINE, FittedStep

_Entries = Indices | None
_EPSILON = float(np.finfo(float).eps)
# How far a number may be moved to lose its noise, as shares of itself and of the learned range.
_NEAR_VALUE, _NEAR_RANGE = 1e-13, 1e-11
# The same for a prediction, to which no number may scale exactly, and its most digits.
_GUESS_VALUE, _GUESS_RANGE, _GUESS_DIGITS = 1e-9, 1e-12, 10
_MOST_DIGITS = 15  # any number of that many survives being a float
_NOISE_STEPS = 16  # of rounding, which undoing a chain may add up
_FAR_END = 100  # times a value and the median: a larger end is an outlier, and adds no more noise
_STEPS_AT_ZERO = 8  # of rounding, by which the result of 0 may miss
_SHARP = 1e-8  # of a value: the most that two rounding steps in its result may stand for


@dataclass(frozen=True, eq=False)
class Chain:
    """A column's steps and the range that they came from, with an entry for each group.

    `entries` names each value's entry. It is None without groups, and negative for a group that
    was not met. Such a value has no result, and gives NaN as any other without one does.
    """

    steps: tuple[FittedStep, ...]  # the baseline's, if any, comes first
    lows: Floats  # NaN for a group from which nothing was learned
    highs: Floats
    median: float  # of all groups

    @property
    def own_steps(self) -> tuple[FittedStep, ...]:
        return tuple(fit for fit in self.steps if fit.step is not BASELINE)

    @property
    def is_quick(self) -> bool:
        """Whether a few rows of many groups cost no more than a few rows of one."""
        return len(self.lows) == 1 or all(fit.step.method.is_vectorised for fit in self.steps)

    @cached_property
    def ends(self) -> Floats:
        """The results of each group's lowest and highest value."""
        entries = np.tile(np.arange(len(self.lows)), 2) if len(self.lows) > 1 else None
        return self.scale(np.concatenate([self.lows, self.highs]), entries).reshape(2, -1)

    def learned_range(self, entry: int | None = None, *, scaled: bool = False) -> Floats:
        """Give the range of one group's values or results, or that of them all."""
        ends = self.ends if scaled else np.array([self.lows, self.highs])
        ends = ends if entry is None else ends[:, entry]
        return np.array([np.fmin.reduce(ends, axis=None), np.fmax.reduce(ends, axis=None)])

    def widened(self, groups: Flags) -> "Chain":
        """Give these groups the range that the results of all groups would have there."""
        entries, results = np.flatnonzero(groups), self.learned_range(scaled=True)
        # Rounded outwards, or the group that has the most extreme result would keep its own end.
        step = 10.0 ** exponents_of(np.array([results[1] / 2 - results[0] / 2 or 1.0]))[0] / 2
        bounds = np.floor(results[0] / step) * step, np.ceil(results[1] / step) * step
        ends = np.array([self._reversed(np.full(len(entries), end), entries) for end in bounds])
        is_reversed = self.ends[0, entries] > self.ends[1, entries]
        wide = np.array([self.lows, self.highs])
        overall = self.learned_range()
        for side, further in enumerate((np.minimum, np.maximum)):
            end = np.where(is_reversed, ends[1 - side], ends[side])
            end = np.where(np.isnan(end), overall[side], end).clip(*overall)
            end = further(end, wide[side, entries])
            has_result = ~np.isnan(self.scale(end, entries))
            wide[side, entries[has_result]] = end[has_result]
        return replace(self, lows=wide[0], highs=wide[1])

    @cached_property
    def known_entries(self) -> Indices:
        return np.flatnonzero(self._is_known)

    def knows(self, entries: Indices) -> Flags:
        return (entries >= 0) & self._is_known[entries]

    @cached_property
    def _is_known(self) -> Flags:
        """Steps that learn nothing serve a group even if it gave them no numbers."""
        return ~np.isnan(self.lows) | all(not fit.learned for fit in self.steps)

    def convert(self, values: Floats, entries: _Entries = None, *, backwards: bool) -> Floats:
        return self.unscale(values, entries) if backwards else self.scale(values, entries)

    def scale(self, values: Floats, entries: _Entries = None) -> Floats:
        return through(self.steps, self._known(values, entries), entries)

    def unscale(self, scaled: Floats, entries: _Entries = None) -> Floats:
        def original(run: Floats, run_entries: _Entries = None) -> Floats:
            return self._without_noise(self._undone(run, run_entries), run, run_entries)

        with np.errstate(over="ignore"):
            if entries is None:
                return by_runs(original, scaled)
            order = np.argsort(entries, kind="stable")  # so that a run has few groups
            results = np.empty(len(scaled))
            results[order] = by_runs(original, scaled[order], entries[order])
            return results

    def without_result(self, values: Floats, entries: _Entries, *, backwards: bool) -> Flags:
        results = (self._undone if backwards else self.scale)(values, entries)
        return np.isnan(results) & ~np.isnan(values)

    def inputs(self, values: Floats, entries: _Entries) -> Iterator[tuple[FittedStep, Floats]]:
        """Give each step with what it gets."""
        for place, fit in enumerate(self.steps):
            values = self.steps[place - 1].apply(values, entries) if place else values
            yield fit, values

    def outputs(self, scaled: Floats, entries: _Entries) -> Iterator[tuple[FittedStep, Floats]]:
        """Give each step with what it gave, from the last one back."""
        for later, fit in zip((None, *self.steps[::-1]), self.steps[::-1], strict=False):
            scaled = later.invert(scaled, entries) if later else scaled
            yield fit, scaled

    def clipped(self, values: Floats, entries: _Entries = None) -> Flags:
        """Mark the original values that some step moves onto a limit."""
        beyond = np.zeros(len(values), bool)
        for fit, inputs in self.inputs(values, entries) if self.has_limits else ():
            if limits := fit.limits(entries):
                beyond |= (inputs < limits[0]) | (inputs > limits[1])
        return beyond

    @cached_property
    def has_limits(self) -> bool:
        return any(fit.limits(None) for fit in self.steps)

    def blurred(self, scaled: Floats, entries: _Entries) -> Flags:
        """Mark the scaled values that stand for a whole range of originals, on a flat curve."""
        if not any(fit.step.method.may_flatten for fit in self.steps):
            return np.zeros(len(scaled), bool)
        nudge = 2 * np.spacing(np.fmax(np.abs(scaled), 1))
        values = self._reversed(scaled, entries)
        width = np.abs(self._reversed(scaled + nudge, entries) - values)
        is_sharp = width <= _SHARP * (np.abs(values) + abs(self.median) + 1)
        return np.asarray(~np.isnan(values) & ~is_sharp)

    def _known(self, values: Floats, entries: _Entries) -> Floats:
        if entries is None or (known := self.knows(entries)).all():
            return values
        return np.where(known, values, np.nan)

    def _reversed(self, values: Floats, entries: _Entries) -> Floats:
        values = self._known(values, entries)
        for fit in reversed(self.steps):
            values = fit.invert(values, entries)
        return values

    def _undone(self, scaled: Floats, entries: _Entries) -> Floats:
        values, scaled = self._reversed(scaled, entries), self._known(scaled, entries)
        wanted = np.broadcast_to(0, len(scaled)) if entries is None else entries
        lost = np.flatnonzero(np.isnan(values) & ~np.isnan(scaled))
        # An extreme can lie on the very edge of what has an inverse, as 0 does under a root.
        for ends, results in zip((self.lows, self.highs), self.ends, strict=True):
            is_end = scaled == _of(results, entries)
            if not (len(lost) or is_end.any()):
                continue
            is_end[is_end] = ~self.clipped(ends[wanted[is_end]], _some(entries, is_end))
            for places in range(2, 17) if len(lost) else ():
                is_end[lost] |= scaled[lost] == rounded(results[wanted[lost]], places)
            values[is_end] = ends[wanted[is_end]]
        return values

    def _without_noise(self, values: Floats, scaled: Floats, entries: _Entries) -> Floats:
        """Take the shortest nearby number that scales to the same result: 543, not 542.99…9."""
        near, sure = self._leeway(values, entries)
        reach, rough = np.fmax(near, sure), values.copy()

        def taken(rows: Indices, short: Floats, may_guess: Flags | bool, steps: int) -> Flags:
            change = np.abs(short - rough[rows])
            fits = (change <= sure[rows]) & may_guess
            if len(rest := np.flatnonzero(~fits & (change <= near[rows]))):
                wanted, their_entries = scaled[rows[rest]], _some(entries, rows[rest])
                slack = np.abs(np.spacing(wanted)) * steps
                fits[rest] = np.abs(self.scale(short[rest], their_entries) - wanted) <= slack
                # Beyond a clipped end, other numbers give that result too.
                fits[rest] &= ~self.clipped(short[rest], their_entries)
            values[rows[fits]] = short[fits]
            return fits

        is_open = ~np.isnan(values)
        if len(rows := np.flatnonzero(np.abs(rough) <= reach)):
            is_open[rows] = ~taken(rows, np.zeros(len(rows)), True, _STEPS_AT_ZERO)
        rows = np.flatnonzero(is_open)
        exponents = exponents_of(rough[rows])
        # Steps of over twice the reach leave one number within it, which any shorter one equals.
        digits = (exponents - exponents_of(2 * reach[rows])).clip(1, _GUESS_DIGITS)
        while len(rows):
            short = with_digits(rough[rows], digits, exponents)
            left = ~taken(rows, short, digits <= _GUESS_DIGITS, 1) & (digits < _MOST_DIGITS)
            rows, exponents, digits = rows[left], exponents[left], digits[left] + 1
        return values

    def _leeway(self, values: Floats, entries: _Entries) -> tuple[Floats, Floats]:
        """Give how far each number may move if it scales the same, and how far in any case."""
        lows, highs = _of(self.lows, entries), _of(self.highs, entries)
        span, magnitude = highs / 2 - lows / 2, np.abs(values)
        size = np.maximum(np.abs(lows), np.abs(highs))
        size = np.minimum(magnitude + size, _FAR_END * (magnitude + abs(self.median)))
        allowed = np.minimum(_GUESS_RANGE * span, _GUESS_VALUE * magnitude)
        near = _NEAR_VALUE * magnitude + _NEAR_RANGE * span
        return near, np.minimum(_NOISE_STEPS * _EPSILON * size, allowed)


def through(steps: Iterable[FittedStep], values: Floats, entries: _Entries) -> Floats:
    for fit in steps:
        values = fit.apply(values, entries)
    return values


def _of(figures: Floats, entries: _Entries) -> Floats:
    return figures if entries is None else figures[entries]


def _some(entries: _Entries, which: Flags | Indices) -> _Entries:
    return None if entries is None else entries[which]
