"""A plan together with the numbers that were learned from the data."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.column import MissingCode
from core.messages import Message, Refusal, error, excerpt
from core.methods import Syntax
from core.numbers import with_digits
from core.step import FittedStep
from core.table import Heading


@dataclass(frozen=True)
class Seen:
    """The data that a column's steps were learned from."""

    count: int
    missing: int
    min: float
    median: float
    max: float


@dataclass(frozen=True)
class ColumnRecipe:
    name: str
    heading: Heading
    position: int
    missing_codes: tuple[MissingCode, ...]
    steps: tuple[FittedStep, ...]
    seen: Seen
    backwards: bool = False  # in use to undo the scaling; never saved

    @property
    def numeric_codes(self) -> list[float]:
        return [code for code in self.missing_codes if not isinstance(code, str)]

    @property
    def learned_range(self) -> Floats:
        return np.array([self.seen.min, self.seen.max])

    def apply(self, values: Floats) -> Floats:
        """Convert values in this recipe's direction. One that has no result gives NaN."""
        return self.unscale(values) if self.backwards else self.scale(values)

    def scale(self, values: Floats) -> Floats:
        for link in self.steps:
            values = _finite(link.apply(values))
        return values

    def unscale(self, scaled: Floats) -> Floats:
        values = scaled
        for link in reversed(self.steps):
            values = _finite(link.invert(values))
        return self._without_noise(values, scaled)

    def keeps_shape_of(self, ordered: Floats) -> bool:
        """Tell whether converting these sorted values changes only their units."""
        ends = ordered[[0, -1]]
        for link in self.steps:
            limits = link.step.method.limits(link.step.settings, link.learned)
            clips = (
                limits and not self.backwards and not limits[0] <= ends[0] <= ends[1] <= limits[1]
            )
            if clips or link.step.method.changes_shape:
                return False
            ends = link.apply(ends)
        return True

    def expression(self, link: FittedStep, x: str, syntax: Syntax) -> str:
        """Spell one step for another program, or refuse if it has no such form."""
        method = link.step.method
        if spelled := method.expression(x, link.step.settings, link.learned, syntax):
            return spelled
        wording = (
            "{column} uses {method}, which cannot be written in this form. Choose Python, or "
            "another method."
        )
        raise Refusal(error(wording, column=excerpt(self.name), method=method.short_label))

    def whole_expression(self, x: str, syntax: Syntax) -> str:
        for link in self.steps:
            x = self.expression(link, x, syntax)
        return x

    def _without_noise(self, values: Floats, scaled: Floats) -> Floats:
        """Take the shortest nearby number that scales to the same result: 543, not 542.99…9."""
        values, open_rows = values.copy(), np.flatnonzero(~np.isnan(values))
        # Where scaling is flat, as beyond a clipped end, far numbers give the same result too.
        span = self.seen.max / 2 - self.seen.min / 2
        for digits in range(16):
            own, wanted = values[open_rows], scaled[open_rows]
            short = with_digits(own, digits)
            fits = np.abs(short - own) <= 1e-11 * np.abs(own) + 1e-11 * span
            fits[fits] = np.abs(self.scale(short[fits]) - wanted[fits]) <= np.abs(
                np.spacing(wanted[fits])
            )
            values[open_rows[fits]] = short[fits]
            open_rows = open_rows[~fits]
        return values


@dataclass(frozen=True)
class Recipe:
    columns: tuple[ColumnRecipe, ...]
    header: bool  # whether the source had one
    width: int
    notices: tuple[Message, ...] = ()  # from learning; not part of the file


def _finite(values: Floats) -> Floats:
    infinite = np.isinf(values)
    return np.where(infinite, np.nan, values) if infinite.any() else values
