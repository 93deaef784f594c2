"""Cells that mean a number other than the one that they seem to spell."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from core.base.arrays import Flags, Floats, Texts, containing, flags, text_bytes
from core.base.messages import note, warning
from core.numbers.format import with_digits
from core.numbers.parse import is_missing, padded_dashes, priced_dashes
from core.reading.columns import Finding
from core.reading.decimal_marks import Marks
from core.table.cells import is_text, stored_numbers, text_of, written_text
from core.table.column import Column

_DASHES = note(
    (
        "1 dash in {columns} is read as 0, as in accounting.",
        "{count:,} dashes in {columns} are read as 0, as in accounting.",
    )
)
_PERCENTS = note(
    "In {columns}, texts such as {example} stand among shares, and are read as shares too: 14% "
    "as 0.14."
)
_LISTS = note(
    "Cells such as {example} are taken for lists of choices, so these columns are text: "
    "{columns}. If they are numbers, say that the decimal mark is a comma."
).settled_by("decimal")
_MAYBE_LISTS = warning(
    "Cells such as {example} are read as decimals in {columns}. If they are lists of choices, say "
    "that the decimal mark is a point."
).settled_by("decimal")


def follow_conventions(columns: list[Column], header: Sequence[str], marks: Marks) -> list[Finding]:
    """Make the columns what they are meant to be, in place, and say how."""
    dashes, findings = dict[int, int](), list[Finding]()
    for position, column in enumerate(columns):
        if (zeros := _accounting_zeros(column, header[position])).any():
            column = replace(column, values=np.where(zeros, 0.0, column.values))
            dashes |= {position: int(zeros.sum())} if column.is_numeric else {}
        if not is_text(column.cells) and (shares := _percents_among_shares(column)).any():
            column = as_shares(column, shares)
            findings.append((_PERCENTS, position, int(shares.argmax())))
        columns[position] = column
    for position in marks.lists:
        words = ~is_missing(text_of(columns[position].cells))
        blank = np.full(len(words), np.nan)
        columns[position] = replace(columns[position], values=blank, stray=words, read_as="lists")
    for notice, positions in ((_LISTS, marks.lists), (_MAYBE_LISTS, marks.maybe_lists)):
        for position in positions:
            commas = containing(text_of(columns[position].cells), ",")
            findings.append((notice, position, int(commas.argmax())))
    on_dashes = _DASHES.about(count=sum(dashes.values()))
    return [*((on_dashes, position, 0) for position in dashes), *findings]


def percents_in(column: Column) -> Flags:
    return containing(written_text(column.cells), "%") & ~np.isnan(column.values)


def as_shares(column: Column, percents: Flags) -> Column:
    if not percents.any():
        return column
    values = column.values.copy()
    values[percents] = with_digits(values[percents] / 100, 15)
    return replace(column, values=values, in_percent=False)


def _accounting_zeros(column: Column, heading: str) -> Flags:
    zeros = np.isnan(column.values) & ~column.stray
    marks = written_text(column.cells).filter(zeros) if zeros.any() else None
    if marks is None or not any(dash.encode() in text_bytes(marks).tobytes() for dash in "-–—"):
        return np.zeros(len(zeros), bool)
    padded = padded_dashes(marks)
    if padded.any() and _is_aligned(written_text(column.cells), marks.filter(padded), heading):
        padded[:] = False
    zeros[zeros] = padded | priced_dashes(marks)
    return zeros


def _is_aligned(cells: Texts, dashes: Texts, heading: str) -> bool:
    """Whether the spaces after the dashes only fill the column to its width."""
    width, others = len(dashes[0].as_py()), cells.filter(~padded_dashes(cells))
    as_wide = flags(pc.equal(pc.utf8_length(others), width))
    # Accounting's numbers have one space at each end, and are as wide as its dash by chance.
    by_chance = flags(pc.match_substring_regex(others, r"^ \S+ $")).all()
    is_padded_too = len(heading) == width and heading.startswith(" ")
    return bool(2 * as_wide.sum() > len(others) and (not by_chance or is_padded_too))


def _percents_among_shares(column: Column) -> Flags:
    """Mark the texts like `14%` in a column whose stored numbers are like 0.12."""
    percents = percents_in(column)
    if percents.any() and len(stored := _sizes(stored_numbers(column.cells))):
        usual, written = np.median(stored), _sizes(column.values[percents])
        # Halfway between the two readings, by ratio, lies a tenth of the written number.
        if usual > 1 and len(written) and usual > np.median(written) / 10:
            percents[:] = False
        return percents
    return np.zeros(len(percents), bool)


def _sizes(values: Floats) -> Floats:
    return np.abs(values[np.abs(values) > 0])
