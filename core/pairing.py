"""Following a recipe with nobody to ask: refusing where the window's check-up would ask."""

from collections.abc import Collection, Mapping, Sequence

from core.checkup import looks_unscaled
from core.matching import Match, match_columns, trouble_with
from core.messages import Joined, Message, Refusal, Severity, error, excerpt, first_few, note
from core.plan import Plan, RecipeUse
from core.recipe import ColumnRecipe, Recipe
from core.table import Table, folded, places_of

_Pairs = dict[int, ColumnRecipe]  # by position in the table
_TAKEN = error("The recipe's {column} has no column left, as its own is mapped to another.")
_PASSED_OVER = note(
    "{column} looks as if it is already in its original units, so it is left as it is."
)


def plan_for(
    table: Table,
    use: RecipeUse,
    only: Sequence[str] = (),
    renames: Sequence[tuple[str, str]] = (),
    spared: Collection[str] = (),
) -> tuple[Plan, list[Message]]:
    """Pair the columns, or refuse.

    `renames` pairs a name in the file with one in the recipe. `only` limits the columns, and
    the file's `spared` ones stay as they are.
    """
    plan = Plan.default_for(table)
    mapped, wanted = _asked_for(table, use.recipe, only, renames)
    for position, column in mapped.items():
        if trouble := trouble_with(table, plan, use, column, position):
            raise Refusal(trouble)
    matches = [own for own in match_columns(table, plan, use) if own.column.position in wanted]
    left = {position for position, name in enumerate(table.names) if name in spared}
    matches = [own for own in matches if own.position not in left]
    found = _unmapped(matches, mapped, use, all_needed=bool(only) or not use.backwards)
    # Predictions may stand beside the true values, which may or may not be scaled.
    passed_over = [
        position
        for position, column in found.items()
        if use.backwards and looks_unscaled(table.columns[position].ordered, column)
    ]
    if len(passed_over) == len(mapped | found) or (only and not renames):
        passed_over = []  # these are what the user asked for
    chosen = {p: column for p, column in (mapped | found).items() if p not in passed_over}
    if not chosen:
        raise Refusal(_none_found(table, plan, use), "map")
    notices = [_PASSED_OVER.about(column=excerpt(plan[position].name)) for position in passed_over]
    return plan.following(table, use, chosen), notices


def found_columns(table: Table, plan: Plan, use: RecipeUse) -> dict[int, ColumnRecipe]:
    """Give the recipe's columns by their positions in the table, or refuse if one is not there."""
    matches = match_columns(table, plan, use)
    if trouble := next((own.trouble for own in matches if own.trouble), None):
        raise Refusal(trouble)
    return {own.position: own.column for own in matches if own.position is not None}


def _asked_for(
    table: Table, recipe: Recipe, only: Sequence[str], renames: Sequence[tuple[str, str]]
) -> tuple[_Pairs, set[int]]:
    """Give the pairs that the user named, and the recipe's columns to look for, by position."""
    mapped = {
        position: column
        for own, theirs in renames
        for position, column in zip(table.positions_of(own), _named(recipe, theirs), strict=False)
    }
    if not only:
        return mapped, {column.position for column in recipe.columns}
    # A name in `only` is one of the recipe's or else one of the file's that is mapped.
    in_file = {folded(table.names[p]) for p in mapped} & set(map(folded, only))
    in_file -= {folded(column.name) for column in recipe.columns}
    in_recipe = (name for name in only if folded(name) not in in_file)
    wanted = {column.position for name in in_recipe for column in _named(recipe, name)}
    return {
        position: column
        for position, column in mapped.items()
        if folded(table.names[position]) in in_file or column.position in wanted
    }, wanted


def _unmapped(
    matches: Sequence[Match],
    mapped: Mapping[int, ColumnRecipe],
    use: RecipeUse,
    *,
    all_needed: bool,
) -> _Pairs:
    """Give the pairs that were found by name, or refuse over those that are needed and lacking."""
    have_partners = {column.position for column in mapped.values()}
    found, blockers = {}, []
    for match in matches:
        has_partner = match.column.position in have_partners
        if match.position is None or match.position in mapped:
            if all_needed and not has_partner:
                blockers.append(match.trouble or _TAKEN.about(column=excerpt(match.column.name)))
        elif use.backwards or not has_partner:  # several columns may be turned back as one
            found[match.position] = match.column
            blockers += [match.trouble] if match.trouble else []
    if blockers:  # one after the other, which needs no translation
        raise Refusal(Message("{all}", {"all": Joined(blockers[:5], " ")}, Severity.ERROR), "map")
    return found


def _none_found(table: Table, plan: Plan, use: RecipeUse) -> Message:
    by_place = trouble_with(table, plan, use, use.recipe.columns[0], None)
    if table.header is None and by_place:
        return by_place
    return error(
        "{file} has none of the recipe's columns: {names}. Say which is which.",
        file=table.source.origin.name,
        names=first_few([excerpt(column.name) for column in use.recipe.columns]),
    )


def _named(recipe: Recipe, name: str) -> list[ColumnRecipe]:
    if places := places_of(name, [column.name for column in recipe.columns]):
        return [recipe.columns[place] for place in places]
    message = error(
        "The recipe has no column {column}. Its columns are: {names}.",
        column=excerpt(name),
        names=first_few([excerpt(column.name) for column in recipe.columns], 12),
    )
    raise Refusal(message)
