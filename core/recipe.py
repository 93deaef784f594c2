"""A plan together with the numbers that were learned from the data."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.column import MissingCode
from core.messages import Message
from core.methods import Learned
from core.plan import Step


@dataclass(frozen=True)
class FittedStep:
    step: Step
    learned: Learned

    def apply(self, values: Floats) -> Floats:
        # Overflow shows as a result that is not finite, which callers refuse.
        with np.errstate(all="ignore"):
            return self.step.method.apply(values, self.step.settings, self.learned)

    @property
    def formula(self) -> str:
        return self.step.method.formula(self.step.settings, self.learned)


@dataclass(frozen=True)
class Seen:
    """The data that a column's steps were learned from."""

    count: int
    missing: int
    min: float
    max: float


@dataclass(frozen=True)
class ColumnRecipe:
    name: str
    position: int
    missing_codes: tuple[MissingCode, ...]
    steps: tuple[FittedStep, ...]
    seen: Seen

    def apply(self, values: Floats) -> Floats:
        for step in self.steps:
            values = step.apply(values)
        return values


@dataclass(frozen=True)
class Recipe:
    columns: tuple[ColumnRecipe, ...]
    header: bool  # whether the source had one
    width: int
    notices: tuple[Message, ...] = ()  # from learning; not part of the file
