"""A table as it was read."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, repeat

import numpy as np
import pandas as pd

from core.base.messages import Message, Refusal, error, excerpt, truncated_list
from core.table.cell_store import Cells
from core.table.column import Column
from core.table.columns import Columns
from core.table.names import find_name, with_default_names
from core.table.source import Source


@dataclass(frozen=True)
class Heading:
    """What a column is called in its file, which is how a recipe finds it again."""

    text: str
    occurrence: int  # how many columns before it have the same text


@dataclass(frozen=True)
class Correction:
    row_index: int  # in the table, from 0
    position: int
    typed: str
    old: str  # the cell's text in the file
    new: str


@dataclass(frozen=True, eq=False)
class Table:
    """Every cell as the file had it, with the numeric view of each column."""

    cells: Cells
    columns: Columns
    header: pd.Series | None  # the header's cells as written, twins and empty ones too
    written_names: tuple[str, ...]  # the header's text; empty where there is none
    source: Source
    notices: tuple[Message, ...] = ()
    corrections: tuple[Correction, ...] = ()  # `columns` has them, and `cells` does not
    uncorrected: Columns | None = None  # the columns as they were read, if any is corrected

    @property
    def height(self) -> int:
        return len(self.cells)

    @property
    def width(self) -> int:
        return len(self.columns)

    @property
    def original_width(self) -> int:
        """How many columns its own file gave. The later ones are an attached sheet's."""
        return self.source.attached.original.width if self.source.attached else self.width

    def source_of(self, position: int) -> Source:
        attached = self.source.attached
        return attached.source if attached and position >= self.original_width else self.source

    @cached_property
    def names(self) -> tuple[str, ...]:
        return with_default_names(self.written_names)

    @cached_property
    def given_names(self) -> tuple[str, ...]:
        """Its names, or those that the user typed for a table without a header."""
        typed = self.source.options.names if self.header is None else ()
        return tuple(
            new or old for old, new in zip(self.names, chain(typed, repeat("")), strict=False)
        )

    @cached_property
    def headings(self) -> tuple[Heading, ...]:
        counters = defaultdict[str, Iterator[int]](count)
        return tuple(Heading(text, next(counters[text])) for text in self.written_names)

    @cached_property
    def blank_column(self) -> Column:
        """Stands for one that is not worked out yet."""
        return Column.computed(np.full(self.height, np.nan), self.cells.index, self.source.decimal)

    def has_numbers(self, position: int) -> bool:
        """Whether a column is numeric, once the reading's missing codes are set aside."""
        return self.columns[position].with_missing_codes(self.source.options.missing).is_numeric

    def positions_of(self, name: str) -> list[int]:
        """Find the columns of that name, or refuse."""
        if found := find_name(name, self.names):
            return found
        raise Refusal(
            error(
                "{file} has no column named {column}. Its columns are: {names}.",
                file=self.source.origin.name,
                column=excerpt(name),
                names=truncated_list([excerpt(other) for other in self.names], 12),
            )
        )
