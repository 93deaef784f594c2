"""Turning results back into the shortest numbers that give them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.base.arrays import Floats, Indices, Mask
from core.base.cache import lazy
from core.base.pieces import map_in_batches
from core.numbers.format import exponents_of, round_significant, rounded
from core.pipeline.bound_step import BoundStep, clipped, through
from core.recipe.seen import AllSeen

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
class Inverse:
    """Steps, backwards. `rows` says in which row each value stands, with columns end to end."""

    steps: Sequence[BoundStep]
    ends: Floats  # a line of the lowest values that were learned from, and one of the highest
    medians: Floats
    set_indices: Indices | None  # each row's index in those. None is the first.

    @classmethod
    def of(
        cls, steps: Sequence[BoundStep], seen: AllSeen, groups: Indices | None, height: int
    ) -> "Inverse":
        """`groups` has each row's entry in `seen`. One that was not met gets the range of all."""
        whole, width = seen.ranges[:, :, None], len(seen.medians)
        ends = np.concatenate([[seen.lows, seen.highs], whole], axis=2)
        ends, count, set_indices = np.where(np.isnan(ends), whole, ends), ends.shape[2], None
        if groups is None:
            ends, count = whole, 1
        if groups is not None or width > 1:
            own = np.zeros(height, np.intp) if groups is None else groups % count
            set_indices = (count * np.arange(width)[:, None] + own).ravel()
        long_steps = [step.end_to_end(height) for step in steps]
        return cls(long_steps, ends.reshape(2, -1), np.repeat(seen.medians, count), set_indices)

    def originals(self, scaled: Floats, rows: Indices) -> Floats:
        def original(run: Floats, its_rows: Indices) -> Floats:
            return self._without_noise(self.unrounded(run, its_rows), run, its_rows)

        groups = next((step.groups for step in self.steps if step.groups), None)
        with np.errstate(over="ignore"):
            if groups is None:
                return map_in_batches(original, scaled, rows)
            order = np.argsort(groups.codes[rows], kind="stable")  # so that a run has few groups
            results = np.empty(len(scaled))
            results[order] = map_in_batches(original, scaled[order], rows[order])
            return results

    def unrounded(self, scaled: Floats, rows: Indices) -> Floats:
        values = self._reversed(scaled, rows)
        lost = np.flatnonzero(np.isnan(values) & ~np.isnan(scaled))
        # An extreme can lie on the very edge of what has an inverse, as 0 does under a root.
        at = rows if self._differs_by_row else rows[:1]
        for ends in self._ends(at) if len(rows) else ():
            results = np.broadcast_to(through(self.steps, ends, at), len(rows))
            is_end = scaled == results
            if not (len(lost) or is_end.any()):
                continue
            is_end &= ~clipped(self.steps, ends, at)
            for places in range(2, 17) if len(lost) else ():
                is_end[lost] |= scaled[lost] == rounded(results[lost], places)
            values[is_end] = np.broadcast_to(ends, len(rows))[is_end]
        return values

    def is_lossy(self, scaled: Floats, rows: Indices) -> Mask:
        """Mark the scaled values that stand for a whole range of originals, on a flat curve."""
        if not any(step.step.method.may_flatten for step in self.steps):
            return np.zeros(len(scaled), bool)
        nudge = 2 * np.spacing(np.fmax(np.abs(scaled), 1))
        values = self._reversed(scaled, rows)
        width = np.abs(self._reversed(scaled + nudge, rows) - values)
        is_sharp = width <= _SHARP * (np.abs(values) + self._typical(rows) + 1)
        return np.asarray(~np.isnan(values) & ~is_sharp)

    @lazy
    def _differs_by_row(self) -> bool:
        return self.set_indices is not None or any(s.groups or s.operands for s in self.steps)

    def _ends(self, rows: Indices) -> Floats:
        return self.ends[:, self._sets_of(rows)]

    def _sets_of(self, rows: Indices) -> Indices:
        return np.zeros(len(rows), np.intp) if self.set_indices is None else self.set_indices[rows]

    def _typical(self, rows: Indices) -> Floats:
        return np.abs(
            self.medians if self.set_indices is None else self.medians[self.set_indices[rows]]
        )

    def _reversed(self, values: Floats, rows: Indices) -> Floats:
        for step in reversed(self.steps):
            values = step.invert(values, rows)
        return values if self.steps else values.copy()

    def _without_noise(self, values: Floats, scaled: Floats, at: Indices) -> Floats:
        """Take the shortest nearby number that scales to the same result: 543, not 542.99…9."""
        if_same_result, always = self._tolerances(values, at if self._differs_by_row else at[:1])
        reach, unrounded = np.fmax(if_same_result, always), values.copy()

        def taken(rows: Indices, short: Floats, may_guess: Mask | bool, steps: int) -> Mask:
            change = np.abs(short - unrounded[rows])
            fits = (change <= always[rows]) & may_guess
            if len(rest := np.flatnonzero(~fits & (change <= if_same_result[rows]))):
                wanted, their_rows = scaled[rows[rest]], at[rows[rest]]
                slack = np.abs(np.spacing(wanted)) * steps
                fits[rest] = np.abs(through(self.steps, short[rest], their_rows) - wanted) <= slack
                # Beyond a clipped end, other numbers give that result too.
                fits[rest] &= ~clipped(self.steps, short[rest], their_rows)
            values[rows[fits]] = short[fits]
            return fits

        is_open = ~np.isnan(values)
        if len(rows := np.flatnonzero(np.abs(unrounded) <= reach)):
            is_open[rows] = ~taken(rows, np.zeros(len(rows)), True, _STEPS_AT_ZERO)
        rows = np.flatnonzero(is_open)
        exponents = exponents_of(unrounded[rows])
        # Steps of over twice the reach leave one number within it, which any shorter one equals.
        digits = (exponents - exponents_of(2 * reach[rows])).clip(1, _GUESS_DIGITS)
        while len(rows):
            short = round_significant(unrounded[rows], digits, exponents)
            left = ~taken(rows, short, digits <= _GUESS_DIGITS, 1) & (digits < _MOST_DIGITS)
            rows, exponents, digits = rows[left], exponents[left], digits[left] + 1
        return values

    def _tolerances(self, values: Floats, rows: Indices) -> tuple[Floats, Floats]:
        """Give how far each number may move if it scales the same, and how far in any case."""
        lows, highs = self._ends(rows)
        span, magnitude = highs / 2 - lows / 2, np.abs(values)
        size = np.maximum(np.abs(lows), np.abs(highs))
        size = np.minimum(magnitude + size, _FAR_END * (magnitude + self._typical(rows)))
        allowed = np.minimum(_GUESS_RANGE * span, _GUESS_VALUE * magnitude)
        if_same_result = _NEAR_VALUE * magnitude + _NEAR_RANGE * span
        return if_same_result, np.minimum(_NOISE_STEPS * _EPSILON * size, allowed)
