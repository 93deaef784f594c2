"""Rows that share a label. Labels match whatever their case and outer spaces, numbers by value."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.base.arrays import Flags, Indices, Texts, flags
from core.base.messages import Joined, Message, excerpt, first_few, phrase
from core.base.pieces import are_whole, runs
from core.numbers.format import write_numbers
from core.numbers.marks import DecimalMark
from core.numbers.parse import read_numbers
from core.table.cells import text_of
from core.table.column import Column
from core.table.names import folded_cells

NO_GROUP = -1
# Longer ones are IDs, of which two could be the same number to a computer.
PLAIN_NUMBER = r"^[+-]?(\d{1,15}(\.\d*)?|\.\d+)$"
_WRITTEN_NUMBER = r"^[+-]?\d[\d.,' ]{0,18}$"
_GROUPS_NAMED = 5
_WIDEST_NUMBERING = 50  # whole numbers that lie further apart are likelier to be amounts


@dataclass(frozen=True, eq=False)
class Groups:
    """In the order of their first rows."""

    labels: Sequence[Texts]  # for each column, each group's first spelling
    codes: Indices  # each row's group

    @classmethod
    def of(cls, columns: Sequence[Column], rows: Flags | None = None) -> "Groups":
        """Group by these columns together. Any rows but the given ones have no group."""
        parts = [_labelled(column, rows) for column in columns]
        codes = parts[0][1]
        for labels, more in parts[1:]:
            codes = pd.factorize(codes * len(labels) + more)[0]
        firsts = _first_places(codes)
        labels = [labels.take(places[firsts]) for labels, places in parts]
        if rows is None:
            return cls(labels, codes)
        all_codes = np.full(len(rows), NO_GROUP)
        all_codes[rows] = codes
        return cls(labels, all_codes)

    def __len__(self) -> int:
        return len(self.labels[0])

    @cached_property
    def sizes(self) -> Indices:
        return np.bincount(self.codes + 1, minlength=len(self) + 1)[1:]

    @cached_property
    def order(self) -> Indices:
        """The rows that have a group, group by group, and in file order within each."""
        narrow = self.codes.astype(np.uint16) if len(self) < 2**16 else self.codes.astype(np.uintp)
        return np.argsort(narrow, kind="stable")[: self.sizes.sum()]  # NO_GROUP wraps to the end

    @cached_property
    def spellings(self) -> list[tuple[str, ...]]:
        return list(zip(*(labels.to_pylist() for labels in self.labels), strict=True))

    def rows_of(self, group: int) -> Indices:
        start = self.sizes[:group].sum()
        return self.order[start : start + self.sizes[group]]

    def name(self, group: int) -> Joined:
        labels = (labels[group].as_py() for labels in self.labels)
        return Joined([label or phrase("blank") for label in labels], " · ")

    def listing(self, groups: Indices) -> Message | Joined:
        """Quote the first of these groups for a message."""
        spellings = (
            [labels[group].as_py() for labels in self.labels]
            for group in groups[: _GROUPS_NAMED + 1].tolist()
        )
        names = [
            excerpt(" · ".join(parts)) if any(parts) else phrase("blank") for parts in spellings
        ]
        return first_few(names, _GROUPS_NAMED)

    def places_in(self, spellings: Sequence[Sequence[str]]) -> Indices:
        """Find each group among other groups, or give NO_GROUP for it."""
        others = [pa.array(labels, pa.string()) for labels in zip(*spellings, strict=True)]
        places = pc.index_in(joined_keys(self.labels), joined_keys(others))
        return np.asarray(places.fill_null(NO_GROUP), np.intp)

    def commonest(self, limit: int) -> Indices:
        """Give the largest groups of one column, in the order of their numbers or words."""
        largest = np.argsort(-self.sizes, kind="stable")[:limit]
        labels = self.labels[0].take(largest)
        numbers = np.nan_to_num(read_numbers(labels, "."), nan=np.inf).tolist()
        ranked = sorted(zip(numbers, folded_cells(labels).to_pylist(), largest, strict=True))
        return np.array([group for _, _, group in ranked], np.intp)


def could_label(column: Column) -> bool:
    """Tell whether a column may name groups: it holds text, or a short run of whole numbers."""
    if not column.is_numeric:
        return bool(column.stray.any())
    if column.values[0] % 1 > 0:  # which settles it for most measurements
        return False
    least, most = np.inf, -np.inf
    for run in runs(len(column.values)):
        values = column.values[run]
        least, most = np.fmin.reduce(values, initial=least), np.fmax.reduce(values, initial=most)
        if most > least + _WIDEST_NUMBERING or not are_whole(values):
            return False
    return True


def keys_of(labels: Texts) -> Texts:
    """Give each label's key, which is equal for labels that name the same group."""
    keys = pc.replace_substring(folded_cells(labels), " 00:00:00", "")  # a date is its midnight
    numeric = flags(pc.match_substring_regex(keys, PLAIN_NUMBER))
    numbers = write_numbers(read_numbers(keys.filter(numeric), "."))
    return pc.replace_with_mask(keys, numeric, numbers)


def joined_keys(labels: Sequence[Texts]) -> Texts:
    return pc.binary_join_element_wise(*map(keys_of, labels), "\x1f")


def with_points(labels: Texts, decimal: DecimalMark) -> Texts:
    """Rewrite numbers like `1.200,5`, so that a label means the same beside any file."""
    marked = flags(pc.match_substring_regex(labels, _WRITTEN_NUMBER))
    marked &= flags(pc.match_substring_regex(labels, "[,' ]" if decimal == "." else "[.,' ]"))
    written = labels.filter(marked)
    rewritten = pc.coalesce(write_numbers(read_numbers(written, decimal)), written)
    return pc.replace_with_mask(labels, marked, rewritten)


def _labelled(column: Column, rows: Flags | None) -> tuple[Texts, Indices]:
    cells = text_of(column.cells, column.decimal).fill_null("")
    coded = (cells if rows is None else cells.filter(rows)).dictionary_encode()
    labels = with_points(pc.utf8_trim_whitespace(coded.dictionary), column.decimal)
    merged = np.asarray(keys_of(labels).dictionary_encode().indices, np.intp)
    return labels.take(_first_places(merged)), merged[coded.indices.to_numpy()]


def _first_places(codes: Indices) -> Indices:
    """Find where each code first appears, given that they appear in rising order."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))
