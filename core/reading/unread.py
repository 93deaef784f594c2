"""Naming the columns that are mostly digits, and yet were not read as numbers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow.compute as pc

from core.base.arrays import Texts, flags
from core.base.messages import Message, excerpt, first_few, warning
from core.numbers.affixes import MULTIPLIERS, UNIT, are_below_detection, split_suffixes
from core.table.cells import written_text
from core.table.column import Column
from core.table.dates import looks_like_dates

_CELLS_TRIED = 200
_MOSTLY_DIGITS = r"^[\s<>≤≥~≈+−-]*\p{Sc}?\d[\d\s.,'%/+–-]*$"
_MIXED_UNITS = warning(
    "{columns} cannot be scaled, as its cells have different units: {cells}. Convert them to one "
    "unit in the file."
)
_MOSTLY_WORDS = warning(
    "{columns} cannot be scaled, as it holds more words than numbers: {cells}. If those words "
    "stand for missing values, say so."
).settled_by("missing")
_NONE_DETECTED = warning(
    "{columns} cannot be scaled, as all its cells are below detection: {cells}."
)
_NO_SINGLE_NUMBERS = warning(
    "{columns} cannot be scaled, as its cells are not single numbers: {cells}. If it should be, "
    "write one plain number in each cell."
)


def unread_notices(
    columns: Sequence[Column], names: Sequence[str], explained: Sequence[int]
) -> Iterator[Message]:
    """Give one notice for each reason, with the cells of its first column."""
    by_reason = defaultdict(list)
    for position, column in enumerate(columns):
        if not column.is_numeric and position not in explained and (reason := _reason(column)):
            by_reason[reason].append(position)
    for reason, positions in by_reason.items():
        first = columns[positions[0]]
        listing = first_few([excerpt(names[position]) for position in positions])
        yield reason.about(columns=listing, cells=first.listing(first.stray))


def _reason(column: Column) -> Message | None:
    rows = np.flatnonzero(column.stray)
    cells = written_text(column.cells, rows[:_CELLS_TRIED]).drop_null()
    if not len(cells) or looks_like_dates(column):
        return None
    if are_below_detection(cells).all():
        return _NONE_DETECTED
    if _have_units(cells):
        return _MIXED_UNITS
    if 2 * flags(pc.match_substring_regex(cells, _MOSTLY_DIGITS)).sum() > len(cells):
        return _NO_SINGLE_NUMBERS
    return _MOSTLY_WORDS if column.count > 1 and 3 * column.count >= len(rows) else None


def _have_units(cells: Texts) -> bool:
    """Whether most are amounts with a unit, and no codes like the seat 12A."""
    parts = split_suffixes(cells)
    amounts = sum(
        bool(suffix and (is_spaced or suffix in MULTIPLIERS or UNIT.fullmatch(suffix.lower())))
        for suffix, is_spaced in zip(parts.suffixes.to_pylist(), parts.is_spaced, strict=True)
    )
    return 2 * amounts > len(cells)
