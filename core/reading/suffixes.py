"""Telling what the letters after a column's numbers are: a unit, a multiplier or footnote marks."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.base.arrays import Flags, Floats, Indices, containing, flags
from core.base.messages import Message, excerpt, first_few, note
from core.numbers.affixes import MULTIPLIERS, UNIT, Suffixed, split_suffixes
from core.numbers.format import with_digits
from core.table.cells import frame_of, is_text, text_of, written_text
from core.table.column import Column

_CELLS_TRIED = 200
_FOOTNOTE_SIGN = re.compile(r"[*†‡]+|[¹²³⁴ᵃᵇᶜ]|\[\w+\]|\(\w\)")
_FOOTNOTE_LETTERS = re.compile(r"[bcdefnprsuz]{1,3}|[aEPR]")  # as statistical offices use them
_NO_UNIT = re.compile(
    r"(?i)[ap]\.?m\.?|st|nd|rd|th|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
)


class Meaning(Enum):
    UNIT = note("In {columns}, cells such as {example} are read as numbers, without their unit.")
    MULTIPLIER = note(
        "In {columns}, K, M and B are read as thousands, millions and billions, as in {example}."
    )
    FOOTNOTE = note("In {columns}, cells such as {example} are read without their footnote mark.")


@dataclass(frozen=True, eq=False)
class Reading:
    """How some of a column's cells are numbers after all."""

    meaning: Meaning
    rows: Indices
    parts: Suffixed

    def bare(self, cells: pd.Series) -> pd.Series:
        """Give the column's cells without their suffixes."""
        if not is_text(cells):
            bare = cells.copy()
            bare.iloc[self.rows] = self.parts.numbers.to_pylist()
            return bare
        which = np.zeros(len(cells), bool)
        which[self.rows] = True
        return frame_of([pc.replace_with_mask(text_of(cells), which, self.parts.numbers)])[0]

    def restored(self, bare: Column, cells: pd.Series) -> Column:
        """Give a column read from bare cells its real cells, and the size that they mean."""
        values: Floats = bare.values
        if self.meaning is Meaning.MULTIPLIER:
            factors = np.array([MULTIPLIERS[suffix] for suffix in self.parts.suffixes.to_pylist()])
            values, is_read = values.copy(), ~np.isnan(values[self.rows])
            rows = self.rows[is_read]
            values[rows] = with_digits(values[rows] * factors[is_read], 15)
        return replace(bare, cells=cells, values=values)


def read_suffixes(columns: Sequence[Column]) -> dict[int, Reading]:
    """Find the columns whose cells are numbers once a suffix is set aside."""
    found = {p: split for p, column in enumerate(columns) if (split := _suffixed(column))}
    readings = {p: _as_amounts(columns[p], *split) for p, split in found.items()}
    others = {p: split for p, split in found.items() if not _is_plainly_unit(readings[p])}
    marks = {mark for _, parts in others.values() for mark in _distinct(parts)}
    # `d` and `s` are days and seconds, unless other marks show that the table has footnotes.
    has_footnotes = any(_FOOTNOTE_LETTERS.fullmatch(m) and not UNIT.fullmatch(m) for m in marks)
    footnotes = {p: _as_footnotes(*split, has_footnotes) for p, split in others.items()}
    marked = sum(len(reading.rows) for reading in footnotes.values() if reading)
    if marked and sum(column.count for column in columns if column.is_numeric) * 2 >= marked:
        readings |= {p: reading for p, reading in footnotes.items() if reading}
    return {position: reading for position, reading in readings.items() if reading}


def suffix_notices(
    readings: dict[int, Reading], columns: Sequence[Column], names: Sequence[str]
) -> Iterator[Message]:
    by_meaning = defaultdict(list)
    for position, reading in readings.items():
        if columns[position].is_numeric:
            by_meaning[reading.meaning].append(position)
    for meaning, positions in by_meaning.items():
        example = text_of(columns[positions[0]].cells, rows=readings[positions[0]].rows[:1])
        listing = first_few([excerpt(names[position]) for position in positions])
        yield meaning.value.about(columns=listing, example=excerpt(example[0].as_py()))


def _suffixed(column: Column) -> tuple[Indices, Suffixed] | None:
    rows = np.flatnonzero(column.stray)
    if not len(rows):
        return None
    tried = split_suffixes(written_text(column.cells, rows[:_CELLS_TRIED])).numbers
    if tried.null_count == len(tried):
        return None
    parts = split_suffixes(written_text(column.cells, rows))
    has_suffix = flags(pc.is_valid(parts.numbers))
    is_enough = 2 * (column.count + has_suffix.sum()) > column.count + len(rows)
    return (rows[has_suffix], _having(parts, has_suffix)) if is_enough else None


def _as_amounts(column: Column, rows: Indices, parts: Suffixed) -> Reading | None:
    suffixes = _distinct(parts)
    if suffixes <= MULTIPLIERS.keys() and not parts.is_spaced.any():
        # 12B alone is a flat or a seat.
        is_amount = suffixes != {"B"} or containing(parts.numbers, ".,$").any()
        return Reading(Meaning.MULTIPLIER, rows, parts) if is_amount else None
    # A unit on a few cells says that the bare numbers are in another.
    if len(set(map(_unit_key, suffixes))) > 1 or len(rows) < column.count:
        return None
    suffix = min(suffixes)
    if _NO_UNIT.fullmatch(suffix) or _FOOTNOTE_SIGN.fullmatch(suffix):
        return None
    if parts.is_spaced.any():
        is_unit = len(suffix) > 1 or any(map(UNIT.fullmatch, suffixes)) or suffix in MULTIPLIERS
    else:
        is_unit = any(map(UNIT.fullmatch, suffixes)) and not re.fullmatch("[A-F]", suffix)
    return Reading(Meaning.UNIT, rows, parts) if is_unit else None


def _is_plainly_unit(reading: Reading | None) -> bool:
    return reading is not None and not any(
        _FOOTNOTE_LETTERS.fullmatch(suffix) and not UNIT.fullmatch(suffix)
        for suffix in _distinct(reading.parts)
    )


def _as_footnotes(rows: Indices, parts: Suffixed, has_footnotes: bool) -> Reading | None:
    suffixes = _distinct(parts)
    signs = set(filter(_FOOTNOTE_SIGN.fullmatch, suffixes))
    letters = set(filter(_FOOTNOTE_LETTERS.fullmatch, suffixes)) if has_footnotes else set()
    letters -= {suffix for suffix in letters if len(suffix) > 1 and UNIT.fullmatch(suffix)}

    def among(marks: set[str]) -> Flags:
        return flags(pc.is_in(parts.suffixes, pa.array(marks, pa.string())))

    stand_apart = parts.is_spaced | containing(parts.numbers, ".,")  # 12a is a house
    marked = among(signs) | (among(letters) & stand_apart)
    return Reading(Meaning.FOOTNOTE, rows[marked], _having(parts, marked)) if marked.any() else None


def _unit_key(suffix: str) -> str:
    """Spell a unit one way. Case tells milli from mega, so a leading m keeps its case."""
    key = (suffix[0] if suffix[0] in "mM" else suffix[0].lower()) + suffix[1:].lower().rstrip(".")
    return key.removesuffix("s") if len(key) > 2 and "/" not in key else key


def _distinct(parts: Suffixed) -> set[str]:
    return set(pc.unique(parts.suffixes).to_pylist())


def _having(parts: Suffixed, which: Flags) -> Suffixed:
    return Suffixed(
        parts.numbers.filter(which), parts.suffixes.filter(which), parts.is_spaced[which]
    )
