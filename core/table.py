"""A table as it was read."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import pandas as pd

from core.column import Column
from core.messages import Message, Refusal, error, excerpt, first_few
from core.source import Source


@dataclass(frozen=True)
class Heading:
    """What a column is called in its file, which is how a recipe finds it again."""

    text: str
    occurrence: int  # how many columns before it have the same text


@dataclass(frozen=True, eq=False)
class Table:
    """Every cell as the file had it, with the numeric view of each column."""

    cells: pd.DataFrame  # columns by position; the index holds each row's number in the file
    columns: tuple[Column, ...]
    header: pd.Series | None  # the header's cells as written, twins and empty ones too
    written_names: tuple[str, ...]  # the header's text; empty where there is none
    source: Source
    notices: tuple[Message, ...] = ()

    @property
    def height(self) -> int:
        return len(self.cells)

    @property
    def width(self) -> int:
        return len(self.columns)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return shown_names(self.written_names)

    @cached_property
    def headings(self) -> tuple[Heading, ...]:
        counters = defaultdict[str, Iterator[int]](count)
        return tuple(Heading(text, next(counters[text])) for text in self.written_names)

    def positions_of(self, name: str) -> list[int]:
        """Find the columns of that name, or refuse."""
        if found := places_of(name, self.names):
            return found
        raise Refusal(
            error(
                "{file} has no column named {column}. Its columns are: {names}.",
                file=self.source.origin.name,
                column=excerpt(name),
                names=first_few([excerpt(own) for own in self.names], 12),
            )
        )


def shown_names(written: Sequence[str]) -> tuple[str, ...]:
    """Give every column a name: the header's, or `Column 3` where it gives none."""
    return tuple(name.strip() or f"Column {position + 1}" for position, name in enumerate(written))


def places_of(name: str, names: Sequence[str]) -> list[int]:
    """Find a name among others: exactly, or else ignoring case and outer spaces."""
    exact = [place for place, own in enumerate(names) if own == name]
    return exact or [place for place, own in enumerate(names) if folded(own) == folded(name)]


def told_apart(names: Sequence[str]) -> list[str]:
    """Number the second and later of twin names, as `price (2)`."""
    taken = set(names)
    uses = Counter[str]()
    distinct = []
    for name in names:
        uses[name] += 1
        while uses[name] > 1 and f"{name} ({uses[name]})" in taken:
            uses[name] += 1
        distinct.append(name if uses[name] == 1 else f"{name} ({uses[name]})")
    return distinct


def folded(name: str) -> str:
    # Vietnamese read from cp1258 has combining marks where a keyboard gives single letters.
    return unicodedata.normalize("NFC", name).strip().casefold()
