"""A step with the numbers that it learned, and the one way to put values through it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.base.arrays import Floats, Indices, Mask
from core.base.cache import lazy
from core.base.messages import Message
from core.base.pieces import map_in_batches
from core.numbers.format import format_exact
from core.plan.step import Step
from core.steps import Learned, Settings
from core.steps.curves import Curves

_Conversion = Callable[[Floats, Settings, Learned], Floats]
NO_SET = -1


@dataclass(frozen=True, eq=False)
class FittedStep:
    """Each array has a line for each column, with an entry for each group or one for all rows.

    A column's group is a set. Sets are numbered line by line, and `NO_SET` is a group that was
    never met. A value with no result gives NaN, which no later step revives.
    """

    step: Step
    learned: Mapping[str, NDArray[Any]]
    known: Mask  # the sets that have results
    remarks: Mapping[Message, Mask] = field(default_factory=dict)  # from the fit; never saved
    taken_from: tuple["FittedStep", Indices | slice] | None = None  # whose `Curves` it shares

    @classmethod
    def joined(cls, parts: Sequence["FittedStep"]) -> "FittedStep":
        first = parts[0]
        learned = {
            key: np.concatenate([part.learned[key] for part in parts]) for key in first.learned
        }
        return cls(first.step, learned, np.concatenate([part.known for part in parts]))

    @property
    def group_count(self) -> int:
        return int(self.known.shape[1])

    @lazy
    def dropped(self) -> Mask:
        """The columns that go no further."""
        return np.broadcast_to(self.step.method.drops(self.learned), self.known.shape)[:, 0]

    @property
    def shown_keys(self) -> list[str]:
        """The names of its numbers, less a mean's remainder where that is 0 throughout."""
        learned = self.learned
        return [
            key for key in learned if "remainder" not in key or np.nan_to_num(learned[key]).any()
        ]

    @property
    def reverses(self) -> Mask:
        """For each set, whether high values become low ones."""
        reverses = self.step.method.reverses(self.step.settings, self.learned)
        return np.broadcast_to(reverses, self.known.shape)

    @property
    def label_numbers(self) -> list[float]:
        """For a column of labels, those that it has learned."""
        found = (
            np.hstack([[], *numbers[are_learned(numbers)]]) for numbers in self.learned.values()
        )
        return [float(place) for places in found for place in places]

    @property
    def output_widths(self) -> Indices:
        """How many columns each column becomes: none if it is dropped, and several if encoded."""
        if not self.step.method.makes_columns:
            return (~self.dropped).astype(np.intp)
        counts = np.array([np.size(values) for values in self.learned["values"][:, 0]])
        return np.where(self.known[:, 0], counts - self.step.settings["drop_first"], 1)

    def made_columns(self, name: str, words: Mapping[float, str]) -> list[tuple[str, float]]:
        """For a step that makes columns of a single one, give each one's name and value."""
        values = self.numbers()["values"][self.step.settings["drop_first"] :]
        return [
            (f"{name}_{words[value] if words else format_exact(value)}", value) for value in values
        ]

    def take(self, columns: Indices | slice) -> "FittedStep":
        remarks = ((remark, sets[columns]) for remark, sets in self.remarks.items())
        return FittedStep(
            self.step,
            {key: numbers[columns] for key, numbers in self.learned.items()},
            self.known[columns],
            {remark: sets for remark, sets in remarks if sets.any()},
            (self, columns),
        )

    def expanded(self, columns: Mask) -> "FittedStep":
        """Give it as that of the marked columns among more, of which the others have nothing."""

        def among_all(values: NDArray[Any], nothing: object) -> NDArray[Any]:
            spread = np.full((len(columns), self.group_count), nothing, values.dtype)
            spread[columns] = values
            return spread

        return FittedStep(
            self.step,
            {key: among_all(numbers, None) for key, numbers in self.learned.items()},
            among_all(self.known, False),
            {remark: among_all(sets, False) for remark, sets in self.remarks.items()},
        )

    def numbers(self, one_set: int = 0) -> Learned:
        """Give one set's as plain numbers and lists."""
        return {key: plain(value) for key, value in self._of_set(one_set).items()}

    def complete_numbers(self, one_set: int) -> Learned | None:
        """Give the same, or None if any of them was not learned."""
        if one_set == NO_SET or not self.known.item(one_set):
            return None
        numbers = self.numbers(one_set)
        return (
            None if any(isinstance(n, float) and np.isnan(n) for n in numbers.values()) else numbers
        )

    def gathered(self, sets: Indices) -> Learned:
        return {key: numbers[sets] for key, numbers in self._padded.items()}

    def knows(self, sets: Indices) -> Mask:
        return self._padded_known[sets]

    def apply(
        self, values: Floats, sets: Indices | None = None, others: Learned | None = None
    ) -> Floats:
        """`sets` names each value's set, or is None for the only one. `others` are its operands."""
        return self._through(self.step.method.apply, values, sets, others or {})

    def invert(
        self, values: Floats, sets: Indices | None = None, others: Learned | None = None
    ) -> Floats:
        return self._through(self.step.method.invert, values, sets, others or {})

    def limits(self, sets: Indices | None = None) -> tuple[Floats, Floats] | None:
        """Give the inputs beyond which all values get the same result, if there are such."""
        if (limits := self._limits) is None:
            return None
        lows, highs = limits[:, :1] if sets is None else limits[:, sets]
        return lows, highs

    def _of_set(self, one_set: int) -> Learned:
        return {key: values.item(one_set) for key, values in self.learned.items()}

    @lazy
    def _padded(self) -> dict[str, NDArray[Any] | Curves]:
        """Each array in one line, with a last entry for `NO_SET`."""
        return {
            key: self._curves[key] if own.dtype == object else np.append(own, np.nan)
            for key, own in self.learned.items()
        }

    @lazy
    def _curves(self) -> dict[str, Curves]:
        if self.taken_from is None:
            lists = (pair for pair in self.learned.items() if pair[1].dtype == object)
            return {key: Curves.of([*own.flat, None]) for key, own in lists}
        whole, columns = self.taken_from
        lines = np.arange(len(whole.known))[columns, None]
        sets = np.append(lines * self.group_count + np.arange(self.group_count), NO_SET)
        return {key: curves[sets] for key, curves in whole._curves.items()}

    @lazy
    def _padded_known(self) -> Mask:
        # Without numbers for a group, a fill leaves its blanks, but a scaler has no result.
        return np.concatenate([self.known.ravel(), [not self.step.method.is_monotonic]])

    @lazy
    def _limits(self) -> Floats | None:
        limits = self.step.method.limits(self.step.settings, self._padded)
        return None if limits is None else np.array(limits)

    @np.errstate(all="ignore")
    def _through(
        self, convert: _Conversion, values: Floats, sets: Indices | None, others: Learned
    ) -> Floats:
        settings = self.step.settings

        def of_one_set(run: Floats, *beside: Floats) -> Floats:
            learned = {**self._of_set(0), **dict(zip(others, beside, strict=True))}
            return finite(convert(run, settings, learned))

        def of_many(run: Floats, wanted: Indices, *beside: Floats) -> Floats:
            learned = {**self.gathered(wanted), **dict(zip(others, beside, strict=True))}
            results, known = finite(convert(run, settings, learned)), self.knows(wanted)
            return results if known.all() else np.where(known, results, np.nan)

        if not self.known.any():
            return np.full(values.shape, np.nan)
        if sets is None:
            return map_in_batches(of_one_set, values, *others.values())
        if values.ndim == 1:
            return map_in_batches(of_many, values, sets, *others.values())
        return of_many(values, sets, *others.values())


def are_learned(numbers: NDArray[Any]) -> Mask:
    if numbers.dtype == object:
        return np.array([curve is not None for curve in numbers.flat], bool).reshape(numbers.shape)
    return np.asarray(~np.isnan(numbers))


def finite(results: Floats) -> Floats:
    infinite = np.isinf(results)
    return np.where(infinite, np.nan, results) if infinite.any() else results


def plain(value: Any) -> Any:
    """Give a learned curve as a list, and a number as it is."""
    return value.tolist() if isinstance(value, np.ndarray) else value
