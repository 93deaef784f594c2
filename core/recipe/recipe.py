"""A plan together with the numbers that were learned from the data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from core.base.arrays import Floats, Indices
from core.base.messages import Message, Refusal, error, excerpt, first_few, phrase, warning
from core.pipeline.chain import Chain
from core.plan.rules import RowPlan, Values, withheld
from core.plan.score import Fill, RowStep, Score
from core.table.column import MissingCode
from core.table.labels import NO_DETAILS, Details
from core.table.source import NO_HEADER
from core.table.table import Heading, Table

ONLY_STEPS = error(
    "This recipe holds its steps without their numbers, which would give away single people or "
    "rows. It can only be learned again. For the numbers, choose Save recipe on its own table."
)


@dataclass(frozen=True)
class Export:
    """How the results go out, which must be the same for each wave of data."""

    beside: bool = False
    places: int | None = None


@dataclass(frozen=True, eq=False)
class SourceColumn:
    """A column of the table that a recipe was made for."""

    name: str
    heading: Heading
    position: int
    in_percent: bool = field(default=False, kw_only=True)  # written as `12%`
    has_unit: bool = field(default=False, kw_only=True)  # written as `12 kg`, or `1.2K`
    label_details: Details = field(default=NO_DETAILS, kw_only=True)
    identifies: bool = field(default=False, kw_only=True)  # it holds IDs or names


@dataclass(frozen=True, eq=False)
class Preparation:
    """What the stages before a column's steps learned, with a number or NaN for each group."""

    fill: Floats | None = None
    baseline: Floats | None = None  # if rows are evened out after it. Else the chain has it.
    profile: Floats | None = None  # its part of what the row step compares each row with


@dataclass(frozen=True, eq=False)
class ColumnRecipe(SourceColumn):
    missing_codes: tuple[MissingCode, ...]
    chain: Chain
    counts: Indices  # of the numbers that each group was made for
    missing: int  # cells of those rows that had none
    preparation: Preparation = field(default_factory=Preparation)
    score: Score | None = None  # if it is no column of the source
    has_tiny_reference: bool = False  # some group's numbers come from one or two rows

    @property
    def has_tiny_group(self) -> bool:
        is_tiny = len(self.counts) > 1 and np.isin(self.counts, (1, 2)).any()
        return bool(is_tiny) or self.has_tiny_reference

    @property
    def holds_data(self) -> bool:
        """Whether it gives away single values, as ranks do, and the range of a tiny group."""
        return self.has_tiny_group or any(fit.step.method.holds_data for fit in self.chain.steps)


@dataclass(frozen=True)
class SourceShape:
    """The table that a recipe was made for, and where a spreadsheet would show it."""

    header: bool
    width: int
    names: tuple[str, ...]  # as written. Empty where unknown, or without a header.
    header_row: int  # 0 without a header
    first_row: int
    first_column: int  # from 0
    turned: bool = False

    @classmethod
    def of(cls, table: Table) -> "SourceShape":
        source, has_header = table.source, table.header is not None
        header_row = max(source.header_rows, default=NO_HEADER)
        first_row = int(table.cells.index[0])
        if source.dialect and source.dialect.announced:  # Excel hides its `sep=` line
            header_row, first_row = max(header_row - 1, 0), first_row - 1
        elif has_header and header_row == NO_HEADER:  # the names are kept apart from the rows
            header_row, first_row = 1, 2
        names = table.written_names if has_header else ()
        return cls(
            has_header,
            table.width,
            names,
            header_row,
            first_row,
            source.columns.start,
            source.options.transpose,
        )


@dataclass(frozen=True)
class Target:
    """The column that a model is to predict."""

    name: str
    position: int | None = None  # if the recipe scales it


@dataclass(frozen=True, eq=False)
class Recipe:
    columns: tuple[ColumnRecipe, ...]
    source: SourceShape
    rows: RowPlan = field(default_factory=RowPlan)
    inputs: tuple[SourceColumn, ...] = ()  # the columns that are used, and not scaled
    groups: Sequence[tuple[str, ...]] = ()  # each one's labels
    belongs_to: tuple[str, ...] = ()  # the files beside it that it scaled
    fill: Fill | None = None
    row_step: RowStep | None = None
    scores: tuple[ColumnRecipe, ...] = ()  # their positions follow the source's
    input_codes: Mapping[int, tuple[MissingCode, ...]] = field(default_factory=dict)
    target: Target | None = None
    export: Export = field(default_factory=Export)
    has_numbers: bool = True  # else it serves only to learn again

    @property
    def scaled_target(self) -> ColumnRecipe | None:
        position = self.target and self.target.position
        return next((column for column in self.columns if column.position == position), None)

    @cached_property
    def written_names(self) -> list[str]:
        """The source's names by position, as far as they are known."""
        names = list(self.source.names) or [""] * self.source.width
        for column in (*self.columns, *self.needed_inputs):
            names[column.position] = column.heading.text
        return names

    @cached_property
    def input_names(self) -> dict[int, str]:
        return {column.position: column.name for column in self.inputs}

    @property
    def group_columns(self) -> list[SourceColumn]:
        inputs = {column.position: column for column in self.inputs}
        return [inputs[position] for position in self.rows.groups]

    @cached_property
    def names(self) -> dict[int, str]:
        """The names of all the columns and scores that it knows of."""
        return {c.position: c.name for c in (*self.inputs, *self.columns, *self.scores)}

    @property
    def needed_inputs(self) -> list[SourceColumn]:
        """The inputs without which it cannot scale. The others serve only to learn again."""
        terms = {p for column in self.scores if column.score for p in column.score.positions}
        needed = {*self.rows.groups, self.row_step and self.row_step.divisor}
        needed |= terms - {column.position for column in self.columns}
        return [column for column in self.inputs if column.position in needed]

    @cached_property
    def identifiers(self) -> set[int]:
        return {column.position for column in self.inputs if column.identifies}

    @cached_property
    def gives_groups_away(self) -> bool:
        """Whether its groups are people, or are known by their first rows."""
        are_people = not self.identifiers.isdisjoint(self.rows.groups)
        return bool(self.groups) and (are_people or self.rows.reference == "first")

    @cached_property
    def privacy_notices(self) -> list[Message]:
        """What to say wherever the recipe is saved."""
        profile = self.row_step and self.row_step.profile_rows
        rules = [*self.rows.rules, *([profile] if profile else [])]
        named = {rule.position for rule in rules if withheld(rule, self.identifiers) != rule}
        names = [self.names[position] for position in sorted(named)]
        if self.has_numbers:
            columns = *self.columns, *self.scores
            names += (c.name for c in columns if self.gives_groups_away or c.holds_data)
        wording = phrase(
            "The recipe holds values from your data, in {columns}. Share it as you would the data."
        )
        return [warning(wording, columns=first_few(list(map(excerpt, names))))] if names else []

    def without_names(self) -> "Recipe":
        """Keep only the column of each rule that picks rows by an ID or a name."""
        step = self.row_step
        if step and step.profile_rows and step.profile_rows.position in self.identifiers:
            step = replace(step, profile_rows=Values(step.profile_rows.position, ()))
        rows = self.rows.with_each(lambda rule: withheld(rule, self.identifiers))
        return replace(self, rows=rows, row_step=step)

    def for_anyone(self) -> "Recipe":
        """Give what may be saved unasked: all of it, or else no more than gives nobody away."""
        recipe = self.without_names() if self.privacy_notices else self
        return replace(recipe, has_numbers=False, groups=()) if recipe.privacy_notices else recipe

    def check_has_numbers(self) -> None:
        if not self.has_numbers:
            raise Refusal(ONLY_STEPS, "relearn")
