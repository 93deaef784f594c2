"""Which of a table's columns are a recipe's columns."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from core.messages import Message, Refusal, error, excerpt, first_few
from core.plan import Plan, RecipeUse
from core.recipe import ColumnRecipe, Recipe
from core.table import Table, folded, told_apart


@dataclass(frozen=True)
class Match:
    """Where a recipe's column was found, if it was."""

    column: ColumnRecipe
    position: int | None
    trouble: Message | None  # it is absent, or has turned into text


def match_columns(table: Table, plan: Plan, use: RecipeUse) -> list[Match]:
    """Match by name, or by position where the table has no header."""
    recipe = use.recipe
    if table.header is None:
        found = [c.position if table.width == recipe.width else None for c in recipe.columns]
    else:
        found = _by_name(table, plan, use)
    return [
        Match(column, position, trouble_with(table, plan, use, column, position))
        for column, position in zip(recipe.columns, found, strict=True)
    ]


def likeliest(table: Table, plan: Plan, column: ColumnRecipe, taken: Collection[int]) -> int | None:
    """Suggest a free column of numbers, by its name, its values and its place."""

    def likeness(position: int) -> float:
        ordered = table.columns[position].ordered
        in_range = ((ordered >= column.seen.min) & (ordered <= column.seen.max)).sum() / max(
            len(ordered), 1
        )
        name = SequenceMatcher(None, folded(plan[position].name), folded(column.name)).ratio()
        return float(name + 0.5 * in_range + 0.25 * (position == column.position))

    best = max((p for p in plan.scalable if p not in taken), key=likeness, default=None)
    return best if best is not None and likeness(best) >= 0.4 else None


def plan_for(
    table: Table,
    use: RecipeUse,
    only: Sequence[str] = (),
    renames: Sequence[tuple[str, str]] = (),
) -> Plan:
    """Follow a recipe without asking: refuse where the window would ask the user.

    `renames` pairs a name in the file with one in the recipe. `only` limits the columns.
    """
    plan = Plan.default_for(table)
    chosen = {
        position: column
        for own, theirs in renames
        for position, column in zip(
            table.positions_of(own), _named(use.recipe, theirs), strict=False
        )
    }
    aliases = {folded(own): theirs for own, theirs in renames}
    wanted = [c for name in only for c in _named(use.recipe, aliases.get(folded(name), name))]
    wanted_ids = {id(column) for column in wanted or use.recipe.columns}
    chosen = {position: column for position, column in chosen.items() if id(column) in wanted_ids}
    for position, column in chosen.items():
        if trouble := trouble_with(table, plan, use, column, position):
            raise Refusal(trouble)

    mapped = {id(column) for column in chosen.values()}
    for match in match_columns(table, plan, use):
        # Predictions may stand beside the true values, and both can be turned back.
        if id(match.column) not in wanted_ids or (id(match.column) in mapped and not use.backwards):
            continue
        is_needed = bool(only) or not use.backwards or match.position is not None
        if match.position is not None and not match.trouble and match.position not in chosen:
            chosen[match.position] = match.column
        elif is_needed and id(match.column) not in mapped:
            raise Refusal(match.trouble or _absent(table, use.recipe, match.column), "map")
    plan = plan.following(table, use, chosen)
    if not plan.ticked:
        message = error(
            "{file} has numbers in none of the recipe's columns: {names}. Say which is which.",
            file=table.source.origin.name,
            names=first_few([excerpt(column.name) for column in use.recipe.columns]),
        )
        raise Refusal(message, "map")
    return plan


def _by_name(table: Table, plan: Plan, use: RecipeUse) -> list[int | None]:
    exact: Mapping[str, list[int]] = defaultdict(list)
    loose: Mapping[str, list[int]] = defaultdict(list)
    for position, (heading, shown) in enumerate(zip(table.headings, table.names, strict=True)):
        for name in {heading.text, heading.text.strip() or shown, plan[position].name}:
            exact[name].append(position)
        for name in {folded(heading.text), folded(plan[position].name)}:
            loose[name].append(position)

    columns = use.recipe.columns
    beside = dict(
        zip(
            (c.position for c in columns),
            told_apart([f"{c.name}_scaled" for c in columns]),
            strict=True,
        )
    )

    def spellings(column: ColumnRecipe) -> list[tuple[str, int]]:
        as_written = [(column.heading.text, column.heading.occurrence)] if use.recipe.header else []
        renamed = column.name != column.heading.text.strip()
        own = [(column.name, 0)] if renamed or not as_written else []
        if use.backwards:  # an export has the new names, and may keep the raw values beside
            return [(beside[column.position], 0), *own, *as_written]
        return [*as_written, *own]

    found: list[int | None] = [None] * len(use.recipe.columns)
    taken: set[int] = set()
    for lookup, spell in ((exact, str), (loose, folded)):
        for index, column in enumerate(use.recipe.columns):
            for name, occurrence in spellings(column) if found[index] is None else ():
                places = lookup.get(spell(name), [])[occurrence : occurrence + 1]
                if places and places[0] not in taken:
                    found[index] = places[0]
                    taken.add(places[0])
                    break
    return found


def trouble_with(
    table: Table, plan: Plan, use: RecipeUse, column: ColumnRecipe, position: int | None
) -> Message | None:
    """Say why a column cannot be used: it is absent, or it has turned into text."""
    if position is None:
        return _absent(table, use.recipe, column)
    own = table.columns[position].without(() if use.backwards else column.missing_codes)
    if own.is_numeric or not own.stray.any():
        return None
    return error(
        "{column} holds text in {file}, such as {cells}, where the recipe needs numbers. Choose "
        "another column for it, or leave it out.",
        column=excerpt(plan[position].name),
        file=table.source.origin.name,
        cells=own.listing(own.stray),
    )


def _absent(table: Table, recipe: Recipe, column: ColumnRecipe) -> Message:
    wording = "{file} has no column {column}. Say which column it is, or leave it out."
    if table.header is None:
        wording = (
            "{file} has no header and {width:,} columns, but the recipe was made for {expected:,}, "
            "so {column} cannot be found by its place. Say which column it is, or leave it out."
        )
    file, name = table.source.origin.name, excerpt(column.name)
    return error(wording, file=file, column=name, width=table.width, expected=recipe.width)


def _named(recipe: Recipe, name: str) -> list[ColumnRecipe]:
    exact = [column for column in recipe.columns if column.name == name]
    if found := exact or [c for c in recipe.columns if folded(c.name) == folded(name)]:
        return found
    message = error(
        "The recipe has no column {column}. Its columns are: {names}.",
        column=excerpt(name),
        names=first_few([excerpt(column.name) for column in recipe.columns], 12),
    )
    raise Refusal(message)
