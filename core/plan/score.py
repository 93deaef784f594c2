"""What a plan says of the stages around the columns' steps. Columns go by their positions."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from core.plan.rules import Values

FillKind = Literal["mean", "median", "number", "fifth", "half"]
RowMethod = Literal["sum", "median", "column", "pqn", "length", "standard", "clr", "quantile"]
Norm = Literal["l2", "l1", "max"]
ScoreKind = Literal["mean", "sum", "geometric", "rank"]


@dataclass(frozen=True)
class Fill:
    how: FillKind
    number: float = 0.0

    @property
    def is_for_undetected(self) -> bool:
        """Whether it also replaces zeros and cells such as `<LOD`."""
        return self.how in ("fifth", "half")


@dataclass(frozen=True)
class RowStep:
    """Evens out each row, across the ticked columns."""

    method: RowMethod
    times: float = 1.0  # for `sum` and `column`
    norm: Norm = "l2"  # for `length`
    divisor: int | None = None  # for `column`
    profile_rows: Values | None = None  # for `pqn`

    @property
    def positions(self) -> set[int]:
        used = self.divisor, self.profile_rows.position if self.profile_rows else None
        return {position for position in used if position is not None}

    @property
    def learns(self) -> bool:
        return self.method in ("pqn", "quantile")

    @property
    def is_sound(self) -> bool:
        has_divisor = (self.divisor is not None) == (self.method == "column")
        return has_divisor and 0 < self.times < math.inf

    def moved(self, place: Callable[[int], int]) -> "RowStep":
        rule = self.profile_rows
        return replace(
            self,
            divisor=None if self.divisor is None else place(self.divisor),
            profile_rows=rule and replace(rule, position=place(rule.position)),
        )


@dataclass(frozen=True)
class Term:
    position: int  # of a column, or of an earlier score
    weight: float = 1.0


@dataclass(frozen=True)
class Score:
    """A new column made of others. A score's rank is one too, with that score as its only term."""

    how: ScoreKind
    terms: tuple[Term, ...]
    least: int | None = None  # how many terms must be present. None is all of them.

    @property
    def positions(self) -> list[int]:
        return [term.position for term in self.terms]

    def moved(self, place: Callable[[int], int]) -> "Score":
        terms = (replace(term, position=place(term.position)) for term in self.terms)
        return replace(self, terms=tuple(terms))
