"""When two labels are the same: whatever their case and outer spaces, and numbers by value."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self, get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.base.arrays import Indices, Mask, Texts, to_mask
from core.numbers.format import write_numbers
from core.numbers.marks import DecimalMark
from core.numbers.parse import is_missing, read_numbers
from core.table.cells import text_of
from core.table.codebook import Variable
from core.table.column import Column
from core.table.names import FORMULA_START, folded_cells

# What may keep labels apart all the same: `Aa` from `aa`, and `1.10` or `01.1` from `1.1`.
Detail = Literal["case", "zeros"]
Details = frozenset[Detail]
NO_DETAILS, ALL_DETAILS = Details(), Details(get_args(Detail))

# Longer ones are IDs, of which two could be the same number to a computer.
PLAIN_NUMBER = r"^[+-]?(\d{1,15}(\.\d*)?|\.\d+)$"
NO_DIGITS = r"^\+|\.0*$"  # the parts of a plain number that never tell two labels apart
MIDNIGHT = " 00:00:00"
_WRITTEN_NUMBER = r"^[+-]?\d[\d.,' ]{0,18}$"
_FIRST_SPELLINGS = 100


@dataclass(frozen=True, eq=False)
class Labels:
    """A column's cells as labels."""

    spellings: Texts  # in the order of their first rows
    codes: Indices  # each row's spelling
    details: Details = NO_DETAILS
    variable: Variable | None = None  # which may say what they stand for

    @classmethod
    def of(cls, column: Column, details: Details = NO_DETAILS) -> Self:
        encoded = text_of(column.cells, column.decimal).fill_null("").dictionary_encode()
        spellings = with_points(pc.utf8_trim_whitespace(encoded.dictionary), column.decimal)
        return cls(spellings, np.asarray(encoded.indices, np.intp), details, column.variable)

    def with_significant_details(self, rows: Mask | None = None) -> "Labels":
        """Heed the details that plainly mean something, in all rows or among these."""
        details = set(self.details)
        for codes in (self.codes, *([] if rows is None else [self.codes[rows]])):
            details |= _significant_details(
                self.spellings, np.bincount(codes, minlength=len(self.spellings))
            )
        return replace(self, details=frozenset(details))

    def label_codes(self, details: Details | None = None) -> Indices:
        """Give each spelling a number, which it shares with the other spellings of its label."""
        keys = keys_of(self.spellings, self.details if details is None else details)
        return np.asarray(keys.dictionary_encode().indices, np.intp)

    def variant_spellings(self, loose: Details, strict: Details, most: int) -> list[list[str]]:
        """Give the first sets of spellings that are one label by `loose`, and not by `strict`."""
        if loose == strict:
            return []
        firsts = np.unique(self.label_codes(strict), return_index=True)[1]
        labels = self.label_codes(loose)[firsts]
        shared = np.flatnonzero(np.bincount(labels) > 1)[:most]
        return [self.spellings.take(firsts[labels == label]).to_pylist() for label in shared]


def keys_of(labels: Texts, details: Details = NO_DETAILS) -> Texts:
    """Give each label's key, which is equal for labels that name the same group."""
    keys = _as_typed(labels) if "case" in details else folded_cells(labels)
    keys = pc.replace_substring(keys, MIDNIGHT, "")  # a date is its midnight
    numeric = to_mask(pc.match_substring_regex(keys, PLAIN_NUMBER))
    if "zeros" in details:
        numbers = pc.replace_substring_regex(keys.filter(numeric), NO_DIGITS, "")
    else:
        numbers = write_numbers(read_numbers(keys.filter(numeric), "."))
    return pc.replace_with_mask(keys, numeric, numbers)


def indices_among(labels: Texts, known: Sequence[str | None], details: Details) -> Indices:
    """Give each label's place in a list, or the list's length if it is not there."""
    keys = keys_of(pa.array([label or "" for label in known], pa.string()), details)
    return np.asarray(pc.index_in(keys_of(labels, details), keys).fill_null(len(known)), np.intp)


def merged(labels: Texts, pairs: Sequence[tuple[str, str]], details: Details) -> Texts:
    """Put the second label of each pair in place of its first, and of all that count as that."""
    if not pairs:
        return labels
    firsts, seconds = zip(*pairs, strict=True)
    words = [*seconds, *firsts]  # a label is spelled as where it first comes
    texts, targets = pa.array([*words, None], labels.type), np.arange(len(words) + 1)
    for second, first in indices_among(texts[:-1], words, details).reshape(2, -1).T:
        targets[targets == targets[first]] = targets[second]
    return pc.coalesce(texts.take(targets[indices_among(labels, words, details)]), labels)


def with_points(labels: Texts, decimal: DecimalMark) -> Texts:
    """Rewrite numbers like `1.200,50`, so that a label means the same beside any file."""
    marked = to_mask(pc.match_substring_regex(labels, _WRITTEN_NUMBER))
    marked &= to_mask(pc.match_substring_regex(labels, "[,' ]" if decimal == "." else "[.,' ]"))
    marked[marked] = ~np.isnan(read_numbers(labels.filter(marked), decimal))
    digits = pc.replace_substring_regex(labels.filter(marked), rf"[^\d{decimal}+-]", "")
    return pc.replace_with_mask(labels, marked, pc.replace_substring(digits, decimal, "."))


def _as_typed(labels: Texts) -> Texts:
    unguarded = pc.replace_substring_regex(labels, f"^'({FORMULA_START})", r"\1")
    return pc.utf8_normalize(pc.utf8_trim_whitespace(unguarded), "NFC")


def _significant_details(spellings: Texts, counts: Indices) -> set[Detail]:
    spellings, counts = spellings.filter(counts > 0), counts[counts > 0]
    details, keys = set[Detail](), keys_of(spellings)
    with_zeros = keys_of(spellings, frozenset({"zeros"}))
    if not with_zeros.equals(keys) and len(with_zeros.unique()) > len(keys.unique()):
        details.add("zeros")
    first = slice(_FIRST_SPELLINGS)
    if len(keys[first].filter(~is_missing(spellings[first])).unique()) > 1:
        return details  # case counts only in a lone label
    # A few blanks are gaps among the labels. Many are the rows that a lone label does not mark.
    is_blank = is_missing(spellings)
    if 2 * counts[is_blank].sum() < counts.sum():
        spellings, keys = spellings.filter(~is_blank), keys.filter(~is_blank)
    if len(keys.unique()) == 1 < len(keys_of(spellings, frozenset({"case"})).unique()):
        details.add("case")
    return details
