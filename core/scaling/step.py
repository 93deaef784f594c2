"""One use of a method, before and after it has learned."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from core.base.arrays import Floats
from core.base.messages import Message, Refusal, error, excerpt, listed, phrase
from core.base.pieces import by_runs
from core.methods import METHODS, Learned, Method, Settings

MAX_STEPS = 8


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
        return dict(zip(keys, self.values, strict=True))

    def having(self, key: str, value: object) -> "Step":
        return Step.of(self.method, **{**self.settings, key: value})


@dataclass(frozen=True)
class FittedStep:
    """Where a value has no result, `apply` and `invert` give NaN, which no later step revives."""

    step: Step
    learned: Learned
    notice: Message | None = field(default=None, compare=False)  # from the fit; never saved

    def apply(self, values: Floats) -> Floats:
        return self._through(self.step.method.apply, values)

    def invert(self, values: Floats) -> Floats:
        return self._through(self.step.method.invert, values)

    def _through(
        self, convert: Callable[[Floats, Settings, Learned], Floats], values: Floats
    ) -> Floats:
        def finite(run: Floats) -> Floats:
            results = convert(run, self.step.settings, self.learned)
            infinite = np.isinf(results)
            return np.where(infinite, np.nan, results) if infinite.any() else results

        with np.errstate(all="ignore"):
            return by_runs(finite, values)

    @property
    def formula(self) -> Message:
        return self.step.method.formula(self.step.settings, self.learned)
