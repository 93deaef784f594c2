"""Deciding which decimal mark each column uses."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.base.arrays import Texts, containing, end_to_end, flags
from core.base.messages import Message, Refusal, error, excerpt
from core.base.pieces import are_whole, blocks
from core.numbers.marks import DecimalMark
from core.numbers.parse import is_missing, read_numbers
from core.table.cells import is_text, stored_numbers, written_text

_ROWS_TRIED_FIRST, _CELLS_TRIED_FIRST = 200, 200_000
_GERMAN_GRADE = r"^ *[1-5],[037] *$"  # 1,3 or 2,7
_LIST_OF_CHOICES = r"^ *[1-9]?\d(, ?[1-9]?\d)+ *$"  # 1,3,12
_LISTS_JUDGED = 1000


class _Votes(NamedTuple):
    """One column's cells that have a point or a comma, counted by what they show."""

    for_point: int
    for_comma: int
    doubtful_points: int  # like 1.234
    doubtful_commas: int  # like 1,234
    words: int
    lists: int  # like 1,3

    @property
    def numbers(self) -> int:
        return self.for_point + self.for_comma + self.doubtful_points + self.doubtful_commas

    @property
    def could_be_lists(self) -> bool:
        return 0 < self.lists == self.numbers + self.words

    @property
    def has_a_say(self) -> bool:
        """A few numbers in a column of text, such as version 2.1, say nothing about the file."""
        return self.numbers > self.words

    @property
    def mark(self) -> DecimalMark | None:
        if not self.has_a_say or self.for_point == self.for_comma:
            return None
        return "." if self.for_point > self.for_comma else ","


_NO_VOTES = _Votes(0, 0, 0, 0, 0, 0)


class Marks(NamedTuple):
    columns: list[DecimalMark]
    table: DecimalMark
    lists: list[int]  # the columns whose commas part choices, as in `1,3`
    maybe_lists: Sequence[int] = ()  # read as decimals, with no say in the other columns' mark
    is_assumed: bool = False  # the table's mark goes by its separator alone


class AmbiguousMark(Refusal):
    """Nothing in the file tells whether `1,234` is about one or about a thousand."""

    def __init__(self, message: Message, examples: Sequence[str]) -> None:
        super().__init__(message, "decimal")
        self.examples = examples


def decide_marks(
    columns: Sequence[pd.Series],
    names: Sequence[str],
    delimiter: str | None,
    file: str,
    amounts: Collection[int] = (),
) -> Marks:
    """Give each column's mark and the table's: by its own cells, else by its neighbours'.

    The columns at `amounts` had a unit or the like, so their commas part no lists.
    """
    height = len(columns[0])
    first_rows = min(_ROWS_TRIED_FIRST, max(_CELLS_TRIED_FIRST // len(columns), 10), height)
    votes = _votes(columns, first_rows)
    if height > first_rows:
        undecided = [p for p, vote in enumerate(votes) if vote.for_point == vote.for_comma]
        recounted = _votes([columns[p] for p in undecided], height)
        for position, vote in zip(undecided, recounted, strict=True):
            votes[position] = vote
    for position in amounts:
        votes[position] = votes[position]._replace(lists=0)
    lists = _lists_of_choices(columns, votes)
    for position in lists:
        votes[position] = _NO_VOTES
    maybe_lists = _lists_of_choices(columns, votes, expects_points=True) if delimiter == "," else []
    tally = Counter(vote.mark for position, vote in enumerate(votes) if position not in maybe_lists)
    if tally[","] == tally["."] and (delimiter != "," or tally[","]):
        for vote, column, name in zip(votes, columns, names, strict=True):
            if vote.has_a_say and vote.mark is None and _is_in_doubt(vote, column, delimiter):
                raise _ambiguity(written_text(column), name, file)
    # Spreadsheets separate by semicolons where the comma is taken as the decimal mark.
    is_assumed = delimiter == ";" and not any(vote.numbers for vote in votes)
    shared: DecimalMark = "," if is_assumed or tally[","] > tally["."] else "."
    return Marks([vote.mark or shared for vote in votes], shared, lists, maybe_lists, is_assumed)


def _lists_of_choices(
    columns: Sequence[pd.Series], votes: Sequence[_Votes], *, expects_points: bool = False
) -> list[int]:
    """Find the columns like `1,3`, where a cell has two commas or the others use points."""
    doubtful = [position for position, vote in enumerate(votes) if vote.could_be_lists]
    if not doubtful:
        return []
    marks = {vote.mark for vote in votes if not vote.could_be_lists}
    stores_fractions = (
        not are_whole(stored_numbers(cells)) for cells in columns if not is_text(cells)
    )
    beside_points = "," not in marks and (expects_points or "." in marks or any(stores_fractions))

    def holds_lists(cells: Texts) -> bool:
        commas = pc.count_substring(cells, ",").fill_null(0).to_numpy()
        if not beside_points and commas.max() < 2:
            return False
        cells = cells.filter(commas > 0)
        if not flags(_are_lists(cells)).all():
            return False
        if flags(pc.match_substring_regex(cells, _GERMAN_GRADE)).all():
            return not flags(pc.match_substring_regex(cells, ",[07]")).any()
        distinct = pc.unique(cells)[:_LISTS_JUDGED].to_pylist()
        return _are_choices([tuple(map(int, cell.split(","))) for cell in distinct])

    return [position for position in doubtful if holds_lists(written_text(columns[position]))]


def _are_choices(lists: Sequence[tuple[int, ...]]) -> bool:
    """Choices are few, never repeat and mostly rise, unlike the halves of 12,5 and 72,5."""
    if any(len(set(items)) < len(items) for items in lists):
        return False
    highest, rising = max(map(max, lists)), sum(list(items) == sorted(items) for items in lists)
    return highest < 10 or (2 * rising > len(lists) and (highest < 30 or max(map(len, lists)) > 2))


def _are_lists(cells: Texts) -> pa.BooleanArray:
    return pc.match_substring_regex(cells, _LIST_OF_CHOICES)


def _is_in_doubt(votes: _Votes, column: pd.Series, delimiter: str | None) -> bool:
    if votes.doubtful_commas or not votes.doubtful_points:
        return bool(votes.doubtful_commas)
    # 1.234 is a decimal, except where semicolons hint otherwise, or beside a bare 980.
    bare_hundreds = pc.match_substring_regex(written_text(column), r"^[1-9]\d\d$")
    return delimiter == ";" or bool(flags(bare_hundreds).any())


def _votes(columns: Sequence[pd.Series], height: int) -> list[_Votes]:
    """Count in the first `height` rows."""
    votes: list[_Votes] = []
    for block in blocks(range(len(columns)), height):
        cells = end_to_end([written_text(columns[p], slice(height)) for p in block])
        has_point, has_comma = (containing(cells, mark) for mark in ".,")
        marked = has_point | has_comma
        if not marked.any():
            votes += [_NO_VOTES] * len(block)
            continue
        cells = cells.filter(marked)
        by_point, by_comma = read_numbers(cells, "."), read_numbers(cells, ",")
        no_point, no_comma = np.isnan(by_point), np.isnan(by_comma)
        doubtful = ~no_point & ~no_comma & (by_point != by_comma)
        kinds = (
            no_comma & ~no_point,
            no_point & ~no_comma,
            doubtful & ~has_comma[marked],
            doubtful & has_comma[marked],
            no_point & no_comma & ~is_missing(cells),
            flags(_are_lists(cells)) if has_comma.any() else np.zeros(len(cells), bool),
        )
        owners = np.flatnonzero(marked) // height
        counts = (np.bincount(owners[kind], minlength=len(block)).tolist() for kind in kinds)
        votes += map(_Votes, *counts)
    return votes


def _ambiguity(cells: Texts, name: str, file: str) -> AmbiguousMark:
    by_point, by_comma = read_numbers(cells, "."), read_numbers(cells, ",")
    differing = np.flatnonzero(np.abs(by_point - by_comma) > 0)[:3]
    examples = [cells[index].as_py().strip() for index in differing]
    message = error(
        "In column {column}, {example} could be a decimal or the whole number {whole:.0f}, and "
        "nothing else in {file} tells which. Say which decimal mark the file uses.",
        column=excerpt(name),
        example=excerpt(examples[0]),
        whole=max(by_point[differing[0]], by_comma[differing[0]], key=abs),
        file=file,
    )
    return AmbiguousMark(message, examples)
