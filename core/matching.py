"""Which of a table's columns are a recipe's columns."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher

from core.checkup import could_be_scaled, count_within
from core.messages import (
    Message,
    error,
    excerpt,
    phrase,
)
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
        in_range = count_within(ordered, *column.learned_range) / max(len(ordered), 1)
        name = SequenceMatcher(None, folded(plan[position].name), folded(column.name)).ratio()
        return float(name + 0.5 * in_range + 0.25 * (position == column.position))

    best = max((p for p in plan.scalable if p not in taken), key=likeness, default=None)
    return best if best is not None and likeness(best) >= 0.4 else None


def _by_name(table: Table, plan: Plan, use: RecipeUse) -> list[int | None]:
    exact: Mapping[str, list[int]] = defaultdict(list)
    loose: Mapping[str, list[int]] = defaultdict(list)
    for position, heading in enumerate(table.headings):
        for name in {heading.text, plan[position].name}:
            exact[name].append(position)
        for name in {folded(heading.text), folded(plan[position].name)}:
            loose[name].append(position)
    columns = use.recipe.columns
    twins = {
        column.heading.text: column.heading.occurrence + 1
        for column in sorted(columns, key=lambda c: c.heading.occurrence)
    }

    def places(name: str, occurrence: int = 0) -> list[int]:
        needed = twins.get(name, 1)
        if len(exact.get(name, ())) >= needed:
            return exact[name][occurrence : occurrence + 1]
        # `PAY` beside `Pay` is for the user to settle, unless the recipe has such twins too.
        alike = [
            p
            for p in loose.get(folded(name), ())
            if table.headings[p].text not in twins or table.headings[p].text == name
        ]
        return alike[occurrence : occurrence + 1] if len(alike) == needed else []

    def candidates(column: ColumnRecipe, beside: str) -> list[int]:
        as_written = (
            places(column.heading.text, column.heading.occurrence) if use.recipe.header else []
        )
        is_renamed = not use.recipe.header or column.name != column.heading.text.strip()
        as_named = places(column.name) if is_renamed else []
        if not use.backwards:
            return as_written + as_named
        # An export has the new names, and may keep the raw values beside the scaled ones.
        results = [] if beside in twins else places(beside)
        return (
            [p for p in results if could_be_scaled(table.columns[p].ordered, column)]
            + as_named
            + as_written
        )

    found: list[int | None] = []
    taken: set[int | None] = set()
    for column, beside in zip(
        columns, told_apart([f"{c.name}_scaled" for c in columns]), strict=True
    ):
        found.append(next((p for p in candidates(column, beside) if p not in taken), None))
        taken.add(found[-1])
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
        "{column} holds text in {file}, where the recipe needs numbers: {cells}. Choose "
        "another column for it, or leave it out.",
        column=excerpt(plan[position].name),
        file=table.source.origin.name,
        cells=own.listing(own.stray),
    )


def _absent(table: Table, recipe: Recipe, column: ColumnRecipe) -> Message:
    wording = phrase("{file} has no column {column}. Say which column it is, or leave it out.")
    if table.header is None:
        wording = phrase(
            "{file} has no header, and its width ({width:,}) is not the recipe's ({expected:,}), "
            "so {column} cannot be found by its place. Say which column it is, or leave it out."
        )
    file, name = table.source.origin.name, excerpt(column.name)
    return error(wording, file=file, column=name, width=table.width, expected=recipe.width)
