"""Reading a file for a recipe that was made on a transposed table, or on grids of wells."""

from dataclasses import replace

from core.base.limits import MAX_COLUMNS
from core.base.progress import Progress, stage
from core.plan.plan import RESULT_ENDING
from core.reading.read import read_table
from core.recipe.recipe import Recipe
from core.recipe.source import SourceShape
from core.table.cells import text_of
from core.table.origin import Origin
from core.table.read_options import ReadOptions
from core.table.table import Table


def transposing_like(source: SourceShape, options: ReadOptions) -> ReadOptions:
    """Add a recipe's way of transposing. What the user says now comes first."""
    if not source.turned:
        return options
    return replace(
        options,
        transpose=True,
        samples=options.samples or source.samples,
        drop_features=options.drop_features or source.drop_features,
        turns_all=source.turns_all and not (options.samples or options.drop_features),
    )


def reading_for(recipe: Recipe, table: Table) -> ReadOptions:
    """Give the reading that a recipe needs. An export that stayed turned needs no other."""
    options = table.source.options
    is_ready = not recipe.source.turned or (
        not options.transpose and _has_its_columns(recipe, table)
    )
    if is_ready:
        return grids_read_for(recipe, table) or options
    return transposing_like(recipe.source, options)


def other_reading_for(recipe: Recipe, table: Table) -> ReadOptions | None:
    """Give that reading only if it is another, and the table shows that it may then suit."""
    if not recipe.source.turned:
        return grids_read_for(recipe, table)
    names, options = {column.name for column in recipe.columns}, table.source.options
    if options.transpose or names.isdisjoint(row_names(table)) or _has_its_columns(recipe, table):
        return None
    return transposing_like(recipe.source, options)


def row_names(table: Table) -> list[str | None]:
    """Give what transposing would name the columns."""
    return list(text_of(table.columns[0].cells, rows=slice(MAX_COLUMNS)).to_pylist())


def grids_read_for(recipe: Recipe, table: Table) -> ReadOptions | None:
    """Say how a table's grids must be read again, if the recipe's were read another way."""
    source, wanted = table.source, recipe.source
    if source.plates:
        differs = wanted.plates is False or wanted.grids not in (None, source.options.grids)
    else:
        differs = bool(wanted.plates) and any(n.option == "plates" for n in table.notices)
    return replace(source.options, plates=wanted.plates, grids=wanted.grids) if differs else None


def read_for(recipe: Recipe, origin: Origin, options: ReadOptions, progress: Progress) -> Table:
    if not options.transpose:
        plain = replace(options, attached=None)  # its key is the samples' names
        table = read_table(origin, plain, stage(progress, 0, 0.3), needs_numbers=False)
        if _has_its_columns(recipe, table):
            return table if plain == options else read_table(origin, options, needs_numbers=False)
    options = transposing_like(recipe.source, options)
    return read_table(origin, options, stage(progress, 0.3, 1), needs_numbers=False)


def _has_its_columns(recipe: Recipe, table: Table) -> bool:
    """Whether more of the recipe's features are in the header than in the first column."""
    names = {column.name for column in recipe.columns}
    across = (name.removesuffix(RESULT_ENDING) for name in table.names)
    return len(names.intersection(across)) > len(names.intersection(row_names(table)))
