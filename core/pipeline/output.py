"""The table that goes out: scaled columns, and every other cell as it came in."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
import pyarrow.compute as pc

from core.base.arrays import Floats, Mask, Rows
from core.base.messages import Message, excerpt, note, truncated_list
from core.base.pieces import batches
from core.base.progress import Progress
from core.pipeline.labelling import variable_of
from core.pipeline.output_column import OutputColumn
from core.pipeline.output_columns import OutputColumns
from core.pipeline.scaling import Scaling, apply
from core.pipeline.usual_columns import UsualColumns, are_usual
from core.plan.plan import Plan
from core.table.cells import series_of
from core.table.codebook import Variable
from core.table.column import Column
from core.table.names import find_name, unique_names
from core.table.table import Table

_RAW_SCORES = note(
    "These scores come out twice, raw and then scaled, under a name that says so: {scores}."
)
SLICE_CELLS = 160_000  # with more, the system spends its time handing out memory


@dataclass(frozen=True, eq=False)
class Output:
    columns: OutputColumns
    height: int
    header: bool
    has_more: bool = False  # more rows follow in another part

    @classmethod
    def of(cls, scaling: Scaling, *, beside: bool, places: int | None) -> "Output":
        """Put each scaled column in its original's place, or beside it. All rows are there."""
        table, plan = scaling.table, scaling.accepted().plan
        target, is_usual = _target_in(table, plan), are_usual(scaling)
        header = [] if table.header is None else table.header.tolist()
        made_of = cache(partial(_columns_from, scaling, header, target, beside, places))
        names, own = np.array(plan.names, object), slice(len(header))
        is_renamed = names[own] != np.array(table.names[own], object)
        names[own] = np.where(is_renamed, names[own], np.array(table.written_names[own], object))
        is_usual[[] if target is None else [target]] = False

        counts = np.where(plan.has_results, 1 + beside, 1)  # of the columns that each gives
        for block in scaling.ticked_blocks:
            counts[np.array(block.positions)[block.node.dropped]] = 0
        special = {p: made_of(p) for p in np.flatnonzero(~is_usual).tolist()}
        counts[list(special)] = list(map(len, special.values()))
        positions, starts = np.repeat(np.arange(len(counts)), counts), np.cumsum(counts) - counts
        is_scaled = plan.has_results[positions] & (np.diff(positions, append=len(counts)) > 0)
        names = names[positions]
        if beside:
            names[is_scaled] = list(map(plan.scaled_names.get, positions[is_scaled].tolist()))

        def make(position: int, is_scaled: bool) -> OutputColumn:
            return made_of(position)[-1 if is_scaled else 0]

        usual = UsualColumns(scaling, places)
        columns = OutputColumns(names, is_scaled, positions, {}, usual, make, beside).replacing(
            {n: c for p, some in special.items() for n, c in enumerate(some, starts.item(p))}
        )
        added = list[int]()  # the 0/1 columns, which give way to the names that were there
        for p in special:
            if plan[p].ticked and scaling.columns[p].block.makes_columns:
                has_original = beside and p in plan.scaled_names
                added += range(starts[p] + has_original, starts[p] + counts[p])
        if added:
            free = unique_names([*np.delete(columns.names, added), *columns.names[added]])
            renamed = zip(added, free[-len(added) :], strict=True)
            columns = columns.replacing({p: replace(columns[p], name=name) for p, name in renamed})
        return cls(columns, table.height, table.header is not None, table.source.has_more)

    def part(self, which: Mask | None) -> "Output":
        if which is None:
            return self
        rows = np.flatnonzero(which)
        return replace(self, columns=self.columns.take(rows), height=len(rows))

    def replacing(self, columns: Mapping[int, OutputColumn]) -> "Output":
        return replace(self, columns=self.columns.replacing(columns))

    def without(self, column_indices: Sequence[int]) -> "Output":
        kept = np.delete(np.arange(len(self.columns)), column_indices)
        return replace(self, columns=self.columns[kept]) if column_indices else self

    def without_attached(self) -> "Output":
        """Leave out an attached sheet's columns, for a layout that has no place for them."""
        return self.without([p for p, c in self.columns.special.items() if c.column.is_attached])

    def marked(self, training: Mask) -> "Output":
        """Add a column that says which part each row belongs to."""
        cells = series_of(pc.if_else(training, "train", "test"))
        marks = Column(cells, np.full(self.height, np.nan), np.ones(self.height, bool), ".")
        name = unique_names([*self.columns.names, "split"])[-1]
        return replace(self, columns=self.columns.plus(OutputColumn(name, marks, holds_codes=True)))

    def slices(self, progress: Progress, cells: int = SLICE_CELLS) -> Iterator[slice]:
        """Cut the rows into runs, so that writing takes little memory and can be cancelled."""
        for rows in batches(self.height, max(cells // len(self.columns), 100)):
            progress(rows.start / self.height)
            yield rows
        progress(1)


def _columns_from(
    scaling: Scaling,
    header: Sequence[object],
    target: int | None,
    beside: bool,
    places: int | None,
    position: int,
) -> list[OutputColumn]:
    """Give what goes out for one column of the plan."""
    table, plan = scaling.table, scaling.plan
    if position in plan.dropped:
        return []
    original = OutputColumn.unscaled(table, plan, position)
    if position < len(header) and original.name == table.names[position]:
        original = replace(
            original, name=table.written_names[position], typed_name=header[position]
        )
    if "zeros" in scaling.layout.label_details.get(position, ()):
        original = replace(original, holds_codes=True)  # as numbers, 1.1 and 1.10 are one
    if position == target:
        original = original.without_codes(table.columns[position], plan[position].missing_codes)
    if not plan[position].ticked:
        return [original]
    if (result := scaling.columns[position]).is_dropped:
        return []
    first = list[OutputColumn]()
    if beside and position in plan.scaled_names:
        first = [
            _raw_score(original, scaling, position, places) if result.facts.score else original
        ]
        name = plan.scaled_names[position]
        original = replace(original, name=name, typed_name=None, position=None)
    if not result.block.makes_columns:
        return [*first, replace(original.scaled_by(scaling, position), places=places)]
    if (encoded := encoded_columns(scaling, position)) and not first:
        encoded[0] = replace(encoded[0], position=position)
    return [*first, *encoded]


def beside_notices(plan: Plan) -> list[Message]:
    names = [
        excerpt(plan[position].name) for position in plan.scores if position in plan.scaled_names
    ]
    return [_RAW_SCORES.with_values(scores=truncated_list(names))] if names else []


def _target_in(table: Table, plan: Plan) -> int | None:
    """Give the column to predict: the plan's, or that of the recipe in use."""
    if plan.use and (target := plan.use.recipe.target) and not plan.backwards:
        return next(iter(find_name(target.name, table.given_names)), None)
    return plan.target


def _raw_score(
    original: OutputColumn, scaling: Scaling, position: int, places: int | None
) -> OutputColumn:
    result = scaling.columns[position]
    values = result.original.values

    def describe() -> tuple[Variable, str]:
        return variable_of(result, scaling.plan.names)[0], ""

    return replace(original, results=values.__getitem__, places=places, describe=describe)


def encoded_columns(scaling: Scaling, position: int) -> list[OutputColumn]:
    """Give the 0/1 columns that take a column's place, if its last step makes such."""
    result = scaling.columns[position]
    if not result.block.makes_columns:
        return []

    def marks(value: float, rows: Rows) -> Floats:
        return np.asarray(apply(scaling, position, rows) == value, float)

    blank = scaling.table.blank_column
    pairs = result.chain.steps[-1].fit.made_columns(result.facts.name, result.words)
    return [
        OutputColumn(name, blank, partial(marks, value), typed_source=True) for name, value in pairs
    ]
