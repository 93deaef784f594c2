"""One use of a method, before and after it has learned."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from types import MappingProxyType
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from core.base.arrays import Flags, Floats, Indices
from core.base.messages import Message, Refusal, error, excerpt, listed, phrase
from core.base.pieces import by_runs
from core.base.progress import stop_if_cancelled
from core.steps import METHODS, Learned, Method, Settings
from core.steps.baseline import Baseline
from core.steps.linear import KIND_OF_SD

MAX_STEPS = 8
KindOfSd = Literal["population", "sample"]
_Conversion = Callable[[Floats, Settings, Learned], Floats]


@dataclass(frozen=True)
class Step:
    """A method with a value for each of its parameters, in their declared order."""

    method: Method
    values: tuple[object, ...]

    @classmethod
    def of(cls, method: Method, **settings: object) -> "Step":
        return cls(method, tuple(settings.get(p.key, p.default) for p in method.parameters))

    @classmethod
    def read(cls, text: str) -> "Step":
        """Read a step as the commands spell it: `minmax` or `minmax:low=-1,high=1`."""
        method_id, _, pairs = text.partition(":")
        method = METHODS.get(method_id.strip().lower())
        if method is None:
            raise Refusal(
                error(
                    "There is no method named {name}. The methods are: {known}.",
                    name=excerpt(method_id),
                    known=", ".join(METHODS),
                )
            )
        declared = {parameter.key: parameter for parameter in method.parameters}
        settings = {}
        for pair in filter(None, pairs.split(",")):
            key, _, value = (part.strip() for part in pair.partition("="))
            if key not in declared:
                raise Refusal(
                    error(
                        "The method {method} has no setting {key}. Its settings are: {known}.",
                        method=method.id,
                        key=excerpt(key),
                        known=listed(declared) if declared else phrase("none"),
                    )
                )
            settings[key] = declared[key].read(value)
        return cls.of(method, **settings)

    @cached_property
    def settings(self) -> Settings:
        keys = (parameter.key for parameter in self.method.parameters)
        return MappingProxyType(dict(zip(keys, self.values, strict=True)))

    def having(self, key: str, value: object) -> "Step":
        return self.with_settings({key: value})

    def with_settings(self, changes: Settings) -> "Step":
        return Step.of(self.method, **{**self.settings, **changes})


BASELINE = Step.of(Baseline())


def kinds_of_sd(steps: Iterable[Step]) -> set[KindOfSd]:
    return {step.settings[KIND_OF_SD.key] for step in steps if KIND_OF_SD.key in step.settings}


@lru_cache  # thousands of columns have the same steps
def with_sd(steps: tuple[Step, ...], sd: KindOfSd) -> tuple[Step, ...]:
    return tuple(step.having(KIND_OF_SD.key, sd) for step in steps)


@dataclass(frozen=True, eq=False)
class FittedStep:
    """A step with the numbers that it learned: an entry for each group, or one for all rows.

    `entries` names the entry for each value, and is None where there is only one. A value with
    no result gives NaN, which no later step revives.
    """

    step: Step
    learned: Mapping[str, NDArray[Any]]
    remarks: Mapping[Message, Flags] = field(default_factory=dict)  # from the fit; never saved

    def numbers(self, entry: int = 0) -> Learned:
        """Give one entry as plain numbers and lists."""
        return {key: plain(value) for key, value in self._entry(entry).items()}

    def _entry(self, entry: int) -> Learned:
        return {key: values.item(entry) for key, values in self.learned.items()}

    @property
    def telling_keys(self) -> list[str]:
        """The names of its numbers, less a mean's remainder where that is 0 throughout."""
        learned = self.learned
        return [
            key for key in learned if "remainder" not in key or np.nan_to_num(learned[key]).any()
        ]

    def formula(self, entry: int = 0) -> Message:
        return self.step.method.formula(self.step.settings, self.numbers(entry))

    @property
    def reverses(self) -> bool | Flags:
        """Whether high values become low ones, for all entries or for each."""
        return self.step.method.reverses(self.step.settings, self.learned)

    def apply(self, values: Floats, entries: Indices | None = None) -> Floats:
        return self._through(self.step.method.apply, values, entries)

    def invert(self, values: Floats, entries: Indices | None = None) -> Floats:
        return self._through(self.step.method.invert, values, entries)

    def limits(self, entries: Indices | None) -> tuple[Floats, Floats] | None:
        """Give the inputs beyond which all values get the same result, if there are such."""
        if (limits := self._limits) is None:
            return None
        lows, highs = limits if entries is None else limits[:, entries]
        return lows, highs

    @cached_property
    def _limits(self) -> Floats | None:
        method, settings = self.step.method, self.step.settings
        if method.is_vectorised:
            limits = method.limits(settings, self.learned)
            return None if limits is None else np.array(limits)
        known = np.flatnonzero(self._is_known)
        found = [method.limits(settings, self._entry(entry)) for entry in known.tolist()]
        if not any(found):
            return None
        ends = np.full((2, len(self._is_known)), np.nan)
        ends[:, known] = np.array(found).T
        return ends

    @cached_property
    def _is_known(self) -> Flags:
        numbers = (values for values in self.learned.values() if values.dtype != object)
        return np.asarray(~np.isnan(next(numbers)))

    def _through(self, convert: _Conversion, values: Floats, entries: Indices | None) -> Floats:
        def finite(run: Floats, learned: Learned) -> Floats:
            results = convert(run, self.step.settings, learned)
            infinite = np.isinf(results)
            return np.where(infinite, np.nan, results) if infinite.any() else results

        def gathered(run: Floats, wanted: Indices) -> Floats:
            return finite(run, {key: numbers[wanted] for key, numbers in self.learned.items()})

        with np.errstate(all="ignore"):
            if entries is not None and self.step.method.is_vectorised:
                return by_runs(gathered, values, entries)
            if entries is None:
                return by_runs(partial(finite, learned=self._entry(0)), values)
            order, spans = _by_entry(entries)
            grouped, converted = values[order], np.full(len(values), np.nan)
            for entry, rows in spans:
                stop_if_cancelled()
                if self._is_known[entry]:
                    converted[rows] = convert(grouped[rows], self.step.settings, self._entry(entry))
            results = np.empty(len(values))
            results[order] = np.where(np.isinf(converted), np.nan, converted)
            return results


def plain(value: Any) -> Any:
    """Give a learned curve as a list, and a number as it is."""
    return value.tolist() if isinstance(value, np.ndarray) else value


def _by_entry(entries: Indices) -> tuple[Indices, list[tuple[int, slice]]]:
    """Give the order that gathers each entry's rows, and where they then lie."""
    if not len(entries):
        return entries, []
    # NumPy sorts short whole numbers in linear time. A group that was not met is -1.
    order = np.argsort((entries + 1).astype(np.min_scalar_type(entries.max() + 1)), kind="stable")
    gathered = entries[order]
    starts = np.flatnonzero(np.diff(gathered, prepend=gathered[0] - 1))
    spans = map(slice, starts.tolist(), [*starts[1:].tolist(), len(entries)])
    return order, list(zip(gathered[starts].tolist(), spans, strict=True))
