"""The table that goes out: scaled columns, and every other cell as it came in."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.base.arrays import ALL, Flags, Floats, Indices, Rows, Texts, flags
from core.base.messages import Message, excerpt, first_few, note
from core.base.pieces import runs
from core.base.progress import Progress
from core.numbers.format import rounded, write_numbers
from core.numbers.marks import DecimalMark
from core.pipeline.column_result import ColumnResult
from core.pipeline.labelling import variable_of
from core.pipeline.scaling import Scaling, apply
from core.plan.plan import Plan
from core.table.cells import series_of, text_of, written_text
from core.table.codebook import Variable
from core.table.column import Column, MissingCode
from core.table.names import places_of, told_apart
from core.table.roles import Role
from core.table.table import Table

MISSING_MARK = "NA"
_RAW_SCORES = note(
    "These scores come out twice, raw and then scaled, under a name that says so: {scores}."
)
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
    position: int | None = None  # of the table's column whose place it has
    is_weight: bool = False
    describe: Callable[[], tuple[Variable, str]] | None = None  # its results: see `variable_of`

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
        if plan[position].words:
            role = Role.TEXT
        elif plan[position].can_be_scaled and not column.is_numeric:  # its words are missing codes
            column = replace(column, stray=plan.numbers(table, position).stray)
        return cls(
            plan[position].name,
            column,
            typed_source=table.source_of(position).dialect is None,
            holds_codes=role.is_text or role.is_spelled,
            position=position,
            is_weight=position == plan.rows.weight,
            may_lose_values=plan[position].blank_impossible,
        )

    @property
    def is_hidden(self) -> bool:
        """Whether its workbook hides it. Scaling a column is asking to see it."""
        return self.results is None and self.column.is_hidden

    def scaled_by(self, scaling: Scaling, position: int) -> "OutputColumn":
        """Give its results: as numbers, or as the words that they stand for."""
        result, results = scaling.columns[position], partial(apply, scaling, position)
        if words := _words_of(result):
            cells = self.column.without(result.facts.missing_codes)
            return replace(self, column=_in_words(cells, results(ALL), *words), holds_codes=True)
        column = result.unfilled if result.facts.score else result.original
        # The target's cells are without its missing codes.
        column = replace(column, cells=self.column.cells)
        if result.facts.words:  # "Don't know" among the numbers would make them all text again
            column = replace(column, coded=np.isnan(column.values) & ~column.stray)
        if (filled := result.filled()) is not None:
            # Such a cell has had a number, so without a result it is blank.
            coded = filled if column.coded is None else filled | column.coded
            column = replace(column, stray=column.stray & ~filled, coded=coded)
        may_lose = self.may_lose_values or filled is not None
        describe = partial(variable_of, result)
        return replace(
            self, column=column, results=results, may_lose_values=may_lose, describe=describe
        )

    def without_codes(self, original: Column, codes: Sequence[MissingCode]) -> "OutputColumn":
        """Blank the cells that hold missing codes, which a model would take for answers."""
        declared, column = original.without(codes), self.column
        is_code = original.stray & ~declared.stray
        is_code |= False if declared.coded is None else declared.coded
        if not is_code.any():
            return self
        blanked = replace(
            column,
            cells=column.cells.mask(is_code, None),
            values=np.where(is_code, np.nan, column.values),
            stray=column.stray & ~is_code,
        )
        return replace(self, column=blanked, may_lose_values=True)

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
        elif mark != self.column.decimal and self.column.is_numeric and not self.column.is_spelled:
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
    goes_on: bool = False  # more rows follow in another part

    @classmethod
    def of(cls, scaling: Scaling, *, beside: bool, places: int | None) -> "Output":
        """Put each scaled column in its original's place, or beside it. All rows are there."""
        table, plan, columns = scaling.table, scaling.accepted().plan, list[OutputColumn]()
        target = _target_in(table, plan)
        header, added = [] if table.header is None else table.header.tolist(), list[int]()
        for position in range(len(plan.columns)):
            original = OutputColumn.unscaled(table, plan, position)
            if position < len(header) and original.name == table.names[position]:
                original = replace(
                    original, name=table.written_names[position], typed_name=header[position]
                )
            if "zeros" in scaling.layout.label_details.get(position, ()):
                original = replace(original, holds_codes=True)  # as numbers, 1.1 and 1.10 are one
            if position in plan.dropped:
                continue
            if position == target:
                original = original.without_codes(
                    table.columns[position], plan[position].missing_codes
                )
            if not plan[position].ticked:
                columns.append(original)
                continue
            if (result := scaling.columns[position]).is_dropped:
                continue
            is_beside = beside and position in plan.scaled_names
            if is_beside:
                columns.append(
                    _raw_score(original, scaling, position, places)
                    if result.facts.score
                    else original
                )
                original = replace(
                    original, name=plan.scaled_names[position], typed_name=None, position=None
                )
            if encoded := encoded_columns(scaling, position):
                added += range(len(columns), len(columns) + len(encoded))
                columns += (
                    encoded if is_beside else [replace(encoded[0], position=position), *encoded[1:]]
                )
            elif not result.block.makes_columns:
                columns.append(replace(original.scaled_by(scaling, position), places=places))
        others = sorted(set(range(len(columns))).difference(added)) if added else []
        taken = [columns[place].name for place in others]
        free = told_apart([*taken, *(columns[place].name for place in added)])[len(taken) :]
        for place, name in zip(added, free, strict=True):
            columns[place] = replace(columns[place], name=name)
        return cls(columns, table.height, table.header is not None, table.source.goes_on)

    def part(self, which: Flags | None) -> "Output":
        if which is None:
            return self
        rows = np.flatnonzero(which)
        return replace(self, columns=[c.take(rows) for c in self.columns], height=len(rows))

    def without_attached(self) -> "Output":
        """Leave out an attached sheet's columns, for a layout that has no place for them."""
        return replace(self, columns=[c for c in self.columns if not c.column.is_attached])

    def marked(self, training: Flags) -> "Output":
        """Add a column that says which part each row belongs to."""
        cells = series_of(pc.if_else(training, "train", "test"))
        marks = Column(cells, np.full(self.height, np.nan), np.ones(self.height, bool), ".")
        name = told_apart([*(column.name for column in self.columns), "split"])[-1]
        return replace(self, columns=[*self.columns, OutputColumn(name, marks, holds_codes=True)])

    def slices(self, progress: Progress, cells: int = _SLICE_CELLS) -> Iterator[slice]:
        """Cut the rows into runs, so that writing takes little memory and can be cancelled."""
        for rows in runs(self.height, max(cells // len(self.columns), 100)):
            progress(rows.start / self.height)
            yield rows
        progress(1)


def beside_notices(plan: Plan) -> list[Message]:
    names = [
        excerpt(plan[position].name) for position in plan.scores if position in plan.scaled_names
    ]
    return [_RAW_SCORES.about(scores=first_few(names))] if names else []


def _target_in(table: Table, plan: Plan) -> int | None:
    """Give the column to predict: the plan's, or that of the recipe in use."""
    if plan.use and (target := plan.use.recipe.target) and not plan.backwards:
        return next(iter(places_of(target.name, table.given_names)), None)
    return plan.target


def _raw_score(
    original: OutputColumn, scaling: Scaling, position: int, places: int | None
) -> OutputColumn:
    result = scaling.columns[position]
    values = result.original.values

    def describe() -> tuple[Variable, str]:
        return variable_of(result)[0], ""

    return replace(original, results=values.__getitem__, places=places, describe=describe)


def encoded_columns(scaling: Scaling, position: int) -> list[OutputColumn]:
    """Give the 0/1 columns that take a column's place, if its last step makes such."""
    result, table = scaling.columns[position], scaling.table
    if not result.block.makes_columns:
        return []
    blank = Column.computed(np.full(table.height, np.nan), table.cells.index, table.source.decimal)

    def marks(value: float, rows: Rows) -> Floats:
        return np.asarray(apply(scaling, position, rows) == value, float)

    pairs = result.chain.steps[-1].fit.made_columns(result.facts.name, result.words)
    return [
        OutputColumn(name, blank, partial(marks, value), typed_source=True) for name, value in pairs
    ]


def _words_of(result: ColumnResult) -> tuple[Mapping[float, str], bool] | None:
    """Give the words for its results, and whether its other cells stay as they are."""
    has_words = result.words and not result.block.makes_columns
    return (result.words, result.labels is not None) if has_words else None


def _in_words(
    column: Column, results: Floats, words: Mapping[float, str], are_its_own: bool
) -> Column:
    places = pd.Index(list(words)).get_indexer(pd.Index(results))
    texts = pa.array(list(words.values()), pa.string()).take(pa.array(places, mask=places < 0))
    stays = column.stray | ~np.isnan(column.values) if are_its_own else column.stray & (places < 0)
    texts = pc.if_else(stays, text_of(column.cells, column.decimal), texts)
    cells = pd.Series(pd.arrays.ArrowExtensionArray(texts), column.cells.index)
    return Column(cells, np.full(len(cells), np.nan), flags(pc.is_valid(texts)), column.decimal)


def _marks_swapped(text: Texts) -> Texts:
    """Trade points for commas and commas for points, so `1.234,5` becomes `1,234.5`."""
    for old, new in (".~", ",.", "~,"):
        text = pc.replace_substring_regex(text, rf"[{old}](\d)", rf"{new}\1")
    return text


def _with_four_places(numbers: Texts) -> Texts:
    for _ in range(3):
        numbers = pc.replace_substring_regex(numbers, r"[.,]\d{1,3}$", r"\00")
    return numbers
