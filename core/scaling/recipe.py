"""A plan together with the numbers that were learned from the data."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from core.base.arrays import Flags, Floats
from core.base.messages import Message, excerpt, first_few, phrase, warning
from core.base.pieces import by_runs
from core.numbers.format import rounded, with_digits
from core.scaling.step import FittedStep
from core.table.column import MissingCode
from core.table.source import NO_HEADER
from core.table.table import Heading, Table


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
    in_percent: bool = False  # its cells were written as `12%`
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
            values = link.apply(values)
        return values

    def unscale(self, scaled: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return by_runs(lambda run: self._without_noise(self._undone(run), run), scaled)

    def without_result(self, values: Floats) -> Flags:
        """Mark the numbers for which `apply` gives NaN."""
        results = by_runs(self._undone if self.backwards else self.scale, values)
        return np.isnan(results) & ~np.isnan(values)

    def _undone(self, scaled: Floats) -> Floats:
        values = self._reversed(scaled)
        # An extreme can lie on the very edge of what has an inverse, as 0 does under a root.
        for end, result in zip(self.learned_range, self.scale(self.learned_range), strict=True):
            written = [rounded(np.array([result]), places)[0] for places in range(2, 17)]
            is_end = np.isnan(values) & np.isin(scaled, written)
            is_end |= (scaled == result) & ~self.clipped(np.array([end]))
            values = np.where(is_end, end, values)
        return values

    def blurred(self, scaled: Floats) -> Flags:
        """Mark the scaled values that stand for a whole range of originals, on a flat curve."""
        if not any(link.step.method.may_flatten for link in self.steps):
            return np.zeros(len(scaled), bool)
        step, values = 2 * np.spacing(np.maximum(np.abs(scaled), 1)), self._reversed(scaled)
        width = np.abs(self._reversed(scaled + step) - values)
        is_sharp = width <= 1e-8 * (np.abs(values) + abs(self.seen.median) + 1)
        return np.asarray(~np.isnan(values) & ~is_sharp)

    def _reversed(self, values: Floats) -> Floats:
        for link in reversed(self.steps):
            values = link.invert(values)
        return values

    def clipped(self, values: Floats) -> Flags:
        """Mark the original values that some step moves onto a limit."""
        beyond = np.zeros(len(values), bool)
        for earlier, link in zip((None, *self.steps), self.steps, strict=False):
            values = earlier.apply(values) if earlier else values
            if limits := link.step.method.limits(link.step.settings, link.learned):
                beyond |= (values < limits[0]) | (values > limits[1])
        return beyond

    def keeps_shape_of(self, ordered: Floats) -> bool:
        """Tell whether converting these sorted values changes only their units."""
        if any(link.step.method.changes_shape for link in self.steps):
            return False
        return self.backwards or not self.clipped(np.concatenate([ordered[:1], ordered[-1:]])).any()

    def _without_noise(self, values: Floats, scaled: Floats) -> Floats:
        """Take the shortest nearby number that scales to the same result: 543, not 542.99…9."""
        values, open_rows = values.copy(), np.flatnonzero(~np.isnan(values))
        seen, eps = self.seen, np.finfo(float).eps
        span, size = seen.max / 2 - seen.min / 2, max(abs(seen.min), abs(seen.max))
        for digits in range(16):
            if not len(open_rows):
                break
            own, wanted = values[open_rows], scaled[open_rows]
            short = with_digits(own, digits)
            change, magnitude = np.abs(short - own), np.abs(own)
            # Where scaling is flat, as beyond a clipped end, other numbers give that result too.
            fits = change <= 1e-13 * magnitude + 1e-11 * span
            fits[fits] = ~self.clipped(short[fits])
            slack = np.abs(np.spacing(wanted[fits])) * (1 if digits else 8)
            fits[fits] = np.abs(self.scale(short[fits]) - wanted[fits]) <= slack
            if digits <= 10:  # no number may scale exactly to a prediction, so allow for rounding
                noise = (
                    16 * eps * np.minimum(magnitude + size, 100 * (magnitude + abs(seen.median)))
                )
                fits |= change <= np.minimum(np.minimum(noise, 1e-12 * span), 1e-9 * magnitude)
            values[open_rows[fits]] = short[fits]
            open_rows = open_rows[~fits]
        return values


@dataclass(frozen=True)
class SourceShape:
    """The table that a recipe was made for, and where a spreadsheet would show it."""

    header: bool
    width: int
    names: tuple[str, ...]  # as written. Empty where unknown, or without a header.
    header_row: int  # 0 without a header
    first_row: int
    first_column: int  # from 0

    @classmethod
    def of(cls, table: Table) -> "SourceShape":
        source, has_header = table.source, table.header is not None
        header_row, first_row = source.header_row, int(table.cells.index[0])
        if source.dialect and source.dialect.announced:  # Excel hides its `sep=` line
            header_row, first_row = max(header_row - 1, 0), first_row - 1
        elif has_header and header_row == NO_HEADER:  # the names are kept apart from the rows
            header_row, first_row = 1, 2
        names = table.written_names if has_header else ()
        return cls(has_header, table.width, names, header_row, first_row, source.first_column)


@dataclass(frozen=True)
class Recipe:
    columns: tuple[ColumnRecipe, ...]
    source: SourceShape
    belongs_to: tuple[str, ...] = ()  # the files beside it that it scaled
    notices: tuple[Message, ...] = field(default=(), compare=False)  # from learning; not saved

    @cached_property
    def written_names(self) -> list[str]:
        """The source's names by position, as far as they are known."""
        names = list(self.source.names) or [""] * self.source.width
        for column in self.columns:
            names[column.position] = column.heading.text
        return names

    @property
    def privacy_notices(self) -> list[Message]:
        """What to say wherever the recipe is saved."""
        names = [
            excerpt(c.name) for c in self.columns if any(s.step.method.holds_data for s in c.steps)
        ]
        wording = phrase(
            "The recipe holds values from your data, in {columns}. Share it as you would the data."
        )
        return [warning(wording, columns=first_few(names))] if names else []
