"""The numeric view of one column."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.base.arrays import Floats, Indices, Mask, Texts, from_floats, to_mask
from core.base.messages import Joined, Message, excerpt, note, phrase, truncated_list, warning
from core.numbers.affixes import are_below_detection
from core.numbers.answers import read_answers
from core.numbers.durations import read_durations
from core.numbers.format import format_exact
from core.numbers.marks import DecimalMark
from core.numbers.parse import read_numbers, read_typed_number, read_with_either_mark
from core.table.cell_store import Cells
from core.table.cells import series_of, text_of
from core.table.codebook import Variable
from core.table.formatting import ColumnFormatting
from core.table.names import folded, folded_cells

# What the user declares to mean "missing". Typed text stays text until a column reads it, since
# only the column knows what `9,999` is.
MissingCode = float | str
# How a column is read, if it has cells like 8:15 or `1 = never`.
DURATIONS, ALL_ANSWERS, SOME_ANSWERS = "as seconds", "all answers", "some answers"
MOST_STRAY_WORDS = 50  # more cannot all be codes for a missing value
_STRAY = warning(
    (
        "{column} has a cell that is not a number: {cells}. It is left out and kept as "
        "written. If it is a typing slip, correct it.",
        "{column} has {count:,} cells that are not numbers: {cells}. They are left out "
        "and kept as written. If they are typing slips, correct them.",
    )
).with_kind("strays")
_NO_READING = warning(
    (
        "{column} has a well without a number: {cells}. It is left out and kept as written.",
        "{column} has {count:,} wells without a number: {cells}. They are left out and kept as "
        "written.",
    )
).with_kind("strays")
_ROW_OF_WORDS = warning(
    "{column} has words that are left out and kept as written: {cells}. Row {row} has words in "
    "place of its numbers. If it is the header or a note, click Change… to say where the data is."
).with_kind("strays")
_BELOW_DETECTION = warning(
    (
        "{column} has a cell below detection: {cells}. Unless it is filled, it is kept as written.",
        "{column} has {count:,} cells below detection: {cells}. Unless they are filled, they are "
        "kept as written.",
    )
).with_option("fill")


def code_text(code: MissingCode) -> str:
    return code if isinstance(code, str) else format_exact(code)


def stated_limits(texts: Texts, decimal: DecimalMark) -> Floats:
    cells = pc.utf8_ltrim(texts, "<=≤ ")
    stated = read_numbers(cells, decimal)
    return np.nan_to_num(
        np.where(np.isnan(stated), read_with_either_mark(cells), stated), nan=np.inf
    )


def split_codes(text: str) -> tuple[str, ...]:
    """Split a typed list. A comma before a digit is part of a number."""
    return tuple(code.strip() for code in re.split(r"[;؛]|[,،](?!\d)", text) if code.strip())


@dataclass(frozen=True, eq=False)
class Column:
    """A column's cells, indexed by their rows in the file, and the numbers that they hold."""

    cells: pd.Series
    values: Floats  # NaN where a cell holds no number
    unparsed: Mask  # cells that are neither a number nor missing
    decimal: DecimalMark
    in_percent: bool = False  # written as `12%`, which a spreadsheet holds as 0.12
    read_as: str = ""  # its unit, or what else was decided about all its cells together
    missing_codes: tuple[MissingCode, ...] = ()
    # Where a number was declared missing. Such cells would pass for scaled values if kept.
    user_missing: Mask | None = None
    is_index: bool = False  # the file says that it labels the rows
    holds_classes: bool = False  # it was a row of class labels, before the table was transposed
    is_feature: bool = False  # it was a row of measurements, however its numbers look
    was_hidden_row: bool = False  # in its workbook, before the table was transposed
    is_attached: bool = False  # it comes from an attached sheet
    is_well_address: bool = False  # it is the plate, well, row or column, in a list made from grids
    wells: Cells | None = None  # such a list, for messages to name a row's plate and well
    row_of_words: int | None = None  # the first that has words here and in most other columns
    variable: Variable | None = None
    formatting: ColumnFormatting | None = None

    def __post_init__(self) -> None:
        self.values.flags.writeable = self.unparsed.flags.writeable = False

    @classmethod
    def computed(cls, values: Floats, rows: pd.Index, decimal: DecimalMark) -> "Column":
        """Hold numbers that no file has. Its cells share their memory."""
        cells = series_of(from_floats(values), rows)
        return cls(cells, values, np.zeros(len(values), bool), decimal)

    @cached_property
    def count(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.values)))

    @cached_property
    def is_numeric(self) -> bool:
        words = int(np.count_nonzero(self.unparsed))
        return self.count > words or self.count > words - int(self.below_detection.sum())

    @cached_property
    def below_detection(self) -> Mask:
        """The unparsed cells that are below detection, like `<LOD`."""
        found = self.unparsed & (self.count > 0)
        if found.any():
            found[found] = are_below_detection(text_of(self.cells).filter(found))
        return found

    @cached_property
    def detection_limits(self) -> Floats:
        """The limit that each cell like `<0.05` states, infinity for `<LOD`, and else NaN."""
        limits, cells = np.full(len(self.values), np.nan), text_of(self.cells)
        limits[self.below_detection] = stated_limits(
            cells.filter(self.below_detection), self.decimal
        )
        return limits

    @cached_property
    def sorted_values(self) -> Floats:
        """The numbers alone, from lowest to highest."""
        return np.sort(self.values)[: self.count]

    @property
    def filled(self) -> Mask:
        """The cells that are not missing, whether or not they hold a number."""
        return np.asarray(self.unparsed | ~np.isnan(self.values))

    @property
    def filled_count(self) -> int:
        return self.count + int(np.count_nonzero(self.unparsed))

    @property
    def value_labels(self) -> Mapping[float | str, str]:
        """What its file says that its codes stand for."""
        return self.variable.value_labels if self.variable else {}

    @property
    def label(self) -> str:
        """What its file says that it measures."""
        return self.variable.label if self.variable else ""

    @property
    def has_durations_or_answers(self) -> bool:
        """Whether it has durations or answers with their words, and not only plain amounts."""
        return self.read_as in (DURATIONS, ALL_ANSWERS, SOME_ANSWERS)

    def read_duration_or_answer(self, text: str) -> float | None:
        """Read a duration or an answer, if that is what the column holds."""
        if not self.has_durations_or_answers:
            return None
        read = read_durations if self.read_as == DURATIONS else read_answers
        number = float(read(pa.array([text]))[0])
        return None if np.isnan(number) else number

    @property
    def is_hidden(self) -> bool:
        return bool(self.formatting and self.formatting.is_hidden)

    @property
    def lacks_results(self) -> bool:
        """Whether some of its cells are formulas that were never computed."""
        rows = self.formatting.formulas_without_result if self.formatting else ()
        return bool(len(rows) and np.isin(self.cells.index, rows).any())

    @property
    def user_missing_count(self) -> int:
        return 0 if self.user_missing is None else int(np.count_nonzero(self.user_missing))

    def with_missing_codes(self, codes: Sequence[MissingCode]) -> "Column":
        """Treat the cells that hold any of these codes as missing."""
        if not codes:
            return self
        codes = [self._read_code(code) if isinstance(code, str) else code for code in codes]
        missing = np.isin(self.values, [code for code in codes if not isinstance(code, str)])
        unparsed = self.unparsed.copy()
        if words := [code for code in codes if isinstance(code, str)]:
            unparsed[self.unparsed] = ~are_among_words(text_of(self.cells[unparsed]), words)
        return replace(
            self,
            values=np.where(missing, np.nan, self.values),
            unparsed=unparsed,
            missing_codes=tuple(dict.fromkeys((*self.missing_codes, *codes))),
            user_missing=missing if self.user_missing is None else missing | self.user_missing,
        )

    def described_by(self, variable: Variable) -> "Column":
        """Treat as missing what the file itself declares so."""
        missing = variable.declares_missing(self.values)
        if not missing.any():
            return replace(self, variable=variable)
        values = np.where(missing, np.nan, self.values)
        return replace(self, values=values, user_missing=missing, variable=variable)

    def _read_code(self, text: str) -> MissingCode:
        if (special := self.read_duration_or_answer(text)) is not None:
            return special
        number = read_numbers(pa.array([text]), self.decimal)[0]
        typed = read_typed_number(text) if np.isnan(number) else float(number)
        return text.strip() if typed is None else typed

    def masked(self, rows: Mask | None) -> "Column":
        """Treat the cells outside these rows as blank."""
        if rows is None:
            return self
        missing = None if self.user_missing is None else self.user_missing & rows
        values = np.where(rows, self.values, np.nan)
        return replace(self, values=values, unparsed=self.unparsed & rows, user_missing=missing)

    def take(self, rows: slice | Indices) -> "Column":
        return replace(
            self,
            cells=self.cells.iloc[rows],
            values=self.values[rows],
            unparsed=self.unparsed[rows],
            user_missing=None if self.user_missing is None else self.user_missing[rows],
        )

    def listing(self, which: Mask) -> Message | Joined:
        """Name the first of these cells, each with its row in the file."""
        row_indices = np.flatnonzero(which)[:4].tolist()
        return truncated_list([self.quoted(row_index) for row_index in row_indices], 3)

    def row_name(self, row_index: int) -> int | Message:
        """Give a row's number, and its well if the file has no such row to look up."""
        row = int(self.cells.index[row_index])
        if self.wells is None:
            return row
        plate, well = self.wells.columns(slice(2)).row_text(row - self.wells.index[0])
        return note(
            "{row} (well {well} of plate {plate})", row=row, well=well, plate=excerpt(plate)
        )

    def quoted(self, row_index: int) -> Message:
        text, row = excerpt(self._text_at(row_index), 24), self.row_name(row_index)
        return note("{text} in row {row}", text=text, row=row).private(note("row {row}", row=row))

    def _text_at(self, row_index: int) -> str:
        text = text_of(self.cells, rows=slice(row_index, row_index + 1))[0].as_py()
        return format_exact(self.values[row_index], self.decimal) if text is None else str(text)

    def unparsed_notice(self, name: str) -> Message | None:
        wording = _STRAY if self.wells is None else _NO_READING
        row, words = self.row_of_words, self.unparsed & ~self.below_detection
        if row is not None and row in self.cells.index[words]:
            wording = _ROW_OF_WORDS.with_values(row=row).with_option("header_row")
        return self._notice(wording, name, words)

    def below_detection_notice(self, name: str) -> Message | None:
        return self._notice(_BELOW_DETECTION, name, self.below_detection)

    def stray_words(self, which: Mask) -> list[str]:
        """Give the texts of these cells, and stop once there are too many to be codes."""
        texts = pc.utf8_trim_whitespace(text_of(self.cells[which])).unique()
        return list(texts[: MOST_STRAY_WORDS + 1].to_pylist())

    def can_be_codes(self, words: Sequence[str]) -> bool:
        """A slip such as 12,5 cannot, as declaring it would blank the cells with 12.5."""
        are_words = all(isinstance(self._read_code(word), str) for word in words)
        return are_words and 0 < len(words) <= MOST_STRAY_WORDS

    def _notice(self, wording: Message, name: str, which: Mask) -> Message | None:
        if not which.any():
            return None
        return wording.with_values(
            column=excerpt(name), count=int(which.sum()), cells=self.listing(which)
        )


def are_among_words(cells: Texts, words: Sequence[str]) -> Mask:
    return to_mask(pc.is_in(folded_cells(cells), pa.array(map(folded, words), pa.string())))


def missing_code_notices(columns: Sequence[Column], codes: Sequence[MissingCode]) -> list[Message]:
    """Say how many cells each code matches, so that a slip in typing it is seen."""

    messages = []
    for code in codes:
        count = sum(c.filled_count - c.with_missing_codes([code]).filled_count for c in columns)
        shown = excerpt(code_text(code))
        wording = phrase(
            (
                "1 cell with {code} now counts as missing.",
                "{count:,} cells with {code} now count as missing.",
            )
        )
        nowhere = warning("No cell holds {code}. Check how it is typed.", code=shown)
        messages.append(note(wording, code=shown, count=count) if count else nowhere)
    return messages
