"""The table that goes out: scaled columns, and every other cell as it came in."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.base.arrays import Flags, Floats, Indices, Rows, Texts, flags
from core.base.pieces import runs
from core.base.progress import Progress
from core.numbers.format import rounded, write_numbers
from core.numbers.marks import DecimalMark
from core.pipeline.scaling import Scaling, apply
from core.plan.plan import Plan
from core.table.cells import frame_of, text_of, written_text
from core.table.column import Column
from core.table.names import told_apart
from core.table.table import Table

MISSING_MARK = "NA"
_SLICE_CELLS = 160_000  # with more, the system spends its time handing out memory


@dataclass(frozen=True, eq=False)
class OutputColumn:
    """A column as it is shown, copied or written. It computes only the rows asked for."""

    name: str
    column: Column
    results: Callable[[Rows], Floats] | None = None  # if it is scaled
    places: int | None = None
    typed_name: object = None  # the header cell, where a workbook had a number or a date
    typed_source: bool = False  # its file had types, so its text is text by choice
    holds_codes: bool = False  # its digits are no amounts
    may_lose_values: bool = False  # those with no result go blank
    # What keeps the written table from being misread. writing/read_back.py decides them.
    missing_rows: Flags | None = None  # get the missing mark instead of a blank
    guarded_rows: Flags | None = None  # get an apostrophe
    pads_fractions: bool = False

    @classmethod
    def unscaled(cls, table: Table, plan: Plan, position: int) -> "OutputColumn":
        if plan[position].score:  # its name is the user's text, and must stay text
            return cls(
                plan[position].name,
                plan.numbers(table, position),
                typed_source=True,
                may_lose_values=True,
            )
        column, role = table.columns[position], plan[position].role
        if plan[position].can_be_scaled and not column.is_numeric:  # its words are missing codes
            column = replace(column, stray=plan.numbers(table, position).stray)
        return cls(
            plan[position].name,
            column,
            typed_source=table.source.dialect is None,
            holds_codes=role.is_text or role.is_spelled,
            may_lose_values=plan[position].blank_impossible or bool(plan.fill),
        )

    @property
    def is_hidden(self) -> bool:
        """Whether its workbook hides it. Scaling a column is asking to see it."""
        return self.results is None and self.column.is_hidden

    def scaled_by(self, scaling: Scaling, position: int) -> "OutputColumn":
        source = scaling.columns[position].source
        column, filled = source.original, source.filled
        if filled is not None:  # such a cell has had a number, so without a result it is blank
            column = replace(
                column, coded=filled if column.coded is None else filled | column.coded
            )
        return replace(self, column=column, results=partial(apply, scaling, position))

    def take(self, taken: Indices) -> "OutputColumn":
        results = self.results
        return replace(
            self,
            column=self.column.take(taken),
            results=None if results is None else lambda rows: results(taken[rows]),
        )

    def scaled(self, rows: Rows) -> Floats:
        """Give the scaled numbers, and NaN for every cell that is not scaled."""
        if self.results is None:
            return np.full(len(self.column.values[rows]), np.nan)
        values = self.results(rows)
        return values if self.places is None else rounded(values, self.places)

    def blanked(self, rows: Rows, scaled: Floats) -> Flags:
        """Mark the cells to write blank, since as they are they would pass for results."""
        if self.results is None:
            return np.zeros(len(scaled), bool)
        had_number, coded = ~np.isnan(self.column.values[rows]), self.column.coded
        return np.isnan(scaled) & (had_number if coded is None else had_number | coded[rows])

    def text(self, rows: Rows, decimal: DecimalMark | None = None) -> Texts:
        """Give each cell's text, with the column's own decimal mark unless another is named."""
        return text_by_column([self], rows, decimal)[0]

    def completed(self, results: Texts, rows: Rows, scaled: Floats, mark: DecimalMark) -> Texts:
        """Put the cells that are not scaled in among the written results."""
        if self.pads_fractions:
            results = _with_four_places(results)
        if not results.null_count:
            return results
        cells = self.column.cells
        kept = text_of(cells, mark, rows)
        if self.column.look and self.column.look.is_padded:
            kept = pc.coalesce(self.column.look.padded(cells.iloc[rows]), kept)
        if self.guarded_rows is not None:
            guarded = pc.binary_join_element_wise("'", kept, "")
            kept = pc.if_else(self.guarded_rows[rows], guarded, kept)
        if self.results:
            if (blanked := self.blanked(rows, scaled)).any():
                kept = pc.if_else(blanked, None, kept)
            kept = pc.coalesce(results, kept)
        elif mark != self.column.decimal and self.column.is_numeric:
            is_written = flags(pc.is_valid(written_text(cells, rows)))
            numbers = is_written & ~np.isnan(self.column.values[rows])
            kept = pc.if_else(numbers, _marks_swapped(kept), kept)
        if self.missing_rows is not None:
            kept = pc.if_else(self.missing_rows[rows], MISSING_MARK, kept)
        return kept.fill_null("")


def text_by_column(
    columns: Sequence[OutputColumn], rows: Rows, decimal: DecimalMark | None = None
) -> list[Texts]:
    """Give the text of each column's cells. One call writes the numbers of them all."""
    return completed_texts(
        columns, np.array([column.scaled(rows) for column in columns]), rows, decimal
    )


def completed_texts(
    columns: Sequence[OutputColumn], scaled: Floats, rows: Rows, decimal: DecimalMark | None
) -> list[Texts]:
    """Give the same from results at hand, which have a row for each column."""
    texts = {}
    marks = [decimal or column.column.decimal for column in columns]
    for mark in set(marks):
        places = [place for place in range(len(marks)) if marks[place] == mark]
        has_results = [place for place in places if columns[place].results]
        written, height = write_numbers(scaled[has_results].ravel(), mark), scaled.shape[1]
        results = {p: written.slice(n * height, height) for n, p in enumerate(has_results)}
        nothing = pa.nulls(height, pa.string())
        for place in places:
            numbers = results.get(place, nothing)
            texts[place] = columns[place].completed(numbers, rows, scaled[place], mark)
    return [texts[place] for place in range(len(columns))]


@dataclass(frozen=True, eq=False)
class Output:
    columns: Sequence[OutputColumn]
    height: int
    header: bool

    @classmethod
    def of(cls, scaling: Scaling, *, beside: bool, places: int | None) -> "Output":
        """Put each scaled column in its original's place, or beside it. All rows are there."""
        table, plan, columns = scaling.table, scaling.plan, []
        scaled = set(scaling.accepted().plan.ticked)
        header = [] if table.header is None else table.header.tolist()
        for position in range(table.width):
            name, typed_name = plan[position].name, None
            if header and name == table.names[position]:
                name, typed_name = table.written_names[position], header[position]
            original = OutputColumn.unscaled(table, plan, position)
            if beside or position not in scaled:
                columns.append(replace(original, name=name, typed_name=typed_name))
            if position in scaled:
                if beside:
                    name, typed_name = plan.scaled_names[position], None
                result = original.scaled_by(scaling, position)
                columns.append(replace(result, name=name, typed_name=typed_name, places=places))
        for position in plan.scores:
            score = OutputColumn.unscaled(table, plan, position).scaled_by(scaling, position)
            columns.append(replace(score, places=places))
        return cls(columns, table.height, table.header is not None)

    def part(self, which: Flags | None) -> "Output":
        if which is None:
            return self
        rows = np.flatnonzero(which)
        return Output([column.take(rows) for column in self.columns], len(rows), self.header)

    def marked(self, training: Flags) -> "Output":
        """Add a column that says which part each row belongs to."""
        cells = frame_of([pc.if_else(training, "train", "test")])[0]
        marks = Column(cells, np.full(self.height, np.nan), np.ones(self.height, bool), ".")
        name = told_apart([*(column.name for column in self.columns), "split"])[-1]
        return replace(self, columns=[*self.columns, OutputColumn(name, marks, holds_codes=True)])

    def slices(self, progress: Progress, cells: int = _SLICE_CELLS) -> Iterator[slice]:
        """Cut the rows into runs, so that writing takes little memory and can be cancelled."""
        for rows in runs(self.height, max(cells // len(self.columns), 100)):
            progress(rows.start / self.height)
            yield rows
        progress(1)


def _marks_swapped(text: Texts) -> Texts:
    """Trade points for commas and commas for points, so `1.234,5` becomes `1,234.5`."""
    for old, new in (".~", ",.", "~,"):
        text = pc.replace_substring_regex(text, rf"[{old}](\d)", rf"{new}\1")
    return text


def _with_four_places(numbers: Texts) -> Texts:
    for _ in range(3):
        numbers = pc.replace_substring_regex(numbers, r"[.,]\d{1,3}$", r"\00")
    return numbers
