"""Every number in a recipe as one long table: a row for each column, group, step and number."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.base.arrays import Floats, Indices, Texts
from core.base.progress import stop_if_cancelled
from core.recipe.recipe import ColumnRecipe, Recipe
from core.plan.step import BASELINE
from core.table.names import told_apart


@dataclass(frozen=True, eq=False)
class LearnedNumbers:
    """Its words are those of the recipe file, in every language."""

    titles: list[str]
    texts: list[Texts]  # all columns but the last
    values: Floats


def learned_numbers(recipe: Recipe) -> LearnedNumbers:
    tables = []
    for column in (*recipe.columns, *recipe.scores):
        stop_if_cancelled()
        parts = [
            pa.table({"entry": entries, "number": names, "value": values})
            .append_column("step", pa.repeat(step, len(values)))
            .append_column("column", pa.repeat(column.name, len(values)))
            for step, entries, names, values in _numbers(column)
        ]
        tables.append(pa.concat_tables(parts).sort_by("entry"))
    table = pa.concat_tables(tables).combine_chunks()
    labels = (pa.array(cells).take(table["entry"]) for cells in zip(*recipe.groups, strict=True))
    texts = [
        cells.combine_chunks()
        for cells in (table["column"], *labels, table["step"], table["number"])
    ]
    names = ["column", *(source.name for source in recipe.group_columns), "step", "number", "value"]
    return LearnedNumbers(told_apart(names), texts, table["value"].to_numpy())


def _numbers(column: ColumnRecipe) -> Iterator[tuple[str, Indices, Texts, Floats]]:
    known = column.chain.known_entries
    yield "", known, pa.repeat("rows", len(known)), column.counts[known].astype(float)
    for stage, numbers in vars(column.preparation).items():
        if numbers is not None:
            yield stage, known, pa.repeat("value", len(known)), numbers[known]
    place = 0
    for fit in column.chain.steps:
        place += fit.step is not BASELINE
        is_numbered = place and len(column.chain.own_steps) > 1
        step = f"{place}. {fit.step.method.id}" if is_numbered else fit.step.method.id
        for key in fit.telling_keys:
            numbers = fit.learned[key]
            if numbers.dtype == object:
                lengths = [len(curve) for curve in numbers[known]]
                counted = pa.array(np.concatenate([np.arange(1, n + 1) for n in lengths]))
                names = pc.binary_join_element_wise(key, counted.cast(pa.string()), " ")
                yield step, np.repeat(known, lengths), names, np.concatenate(numbers[known])
            else:
                yield step, known, pa.repeat(key, len(known)), numbers[known]
