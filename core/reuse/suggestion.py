"""Finding the recipes that suit a table that has just been opened."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from pathlib import Path

from core.base.messages import Message, Refusal
from core.base.progress import stop_if_cancelled
from core.base.recipe_stamp import is_recipe
from core.pipeline.checkup import could_be_scaled, looks_scaled, looks_unscaled
from core.pipeline.fitters import StoredFitter
from core.pipeline.layout import BlockLayout
from core.pipeline.rows import RowSets
from core.pipeline.step_notices import own_reference_notices
from core.plan.jobs import trains_a_model
from core.plan.plan import RESULT_ENDING, Plan
from core.plan.recipe_use import RecipeUse
from core.reading.read import read_table
from core.recipe.reading import load_recipe, source_in
from core.recipe.recipe import ColumnRecipe, Recipe
from core.recipe.writing import recipe_bytes
from core.reuse.find_columns import NAMED_AS_OUTPUT, unscaled_predictions
from core.reuse.pairing import Pairing
from core.reuse.reading_alike import other_reading_for, row_names
from core.reuse.session_store import Training
from core.reuse.session_summary import digest_of
from core.table.groups import NO_GROUP
from core.table.names import folded
from core.table.read_options import ReadOptions
from core.table.table import Table

_COLUMNS_TRIED = 50
# Nobody asked for the search of a folder, so it stays short: the newest files, up to these limits.
_FILES_SEEN, _RECIPES_TRIED, _BYTES_TRIED = 500, 30, 20 * 10**6
_SMALL_BYTES = 50_000
# Parsing holds Python's lock, for about 10 ms a megabyte, so a huge recipe needs a better reason.
_HUGE_BYTES, _FAR_WIDER = 2 * 10**6, 100


@dataclass(frozen=True)
class Suggestion:
    use: RecipeUse
    has_new_groups: bool = False  # so only learning again can scale all of the table
    has_own_reference: bool = False  # such as its own controls, which stored numbers would ignore
    is_outdated: bool = False  # its table was corrected after it was saved
    training_file: Path | None = None  # which has the numbers, if the recipe lacks them
    # The rest is for turning back.
    prediction: int | None = None  # a column of results whose name does not say what it holds
    likeliest: ColumnRecipe | None = None  # what it holds, if the recipe tells
    has_pairs: bool = False  # other columns are known by their names
    needless: Message | None = None  # why the table's predictions need no turning back

    @property
    def learns_again(self) -> bool:
        """Whether that is the likelier wish, or the only way."""
        recipe = self.use.recipe
        if recipe.has_numbers or self.use.backwards:
            return self.has_new_groups or self.has_own_reference
        return recipe.compares_rows and not trains_a_model(recipe)


def suggestions_for(
    table: Table,
    plan: Plan,
    recent: Sequence[Path],
    outdated: Collection[str] = (),
    training_of: Callable[[Path], Training | None] = lambda _: None,
) -> list[Suggestion]:
    """Give the recent recipes that suit, and those in the file's folder, the likeliest first."""
    origin, found = table.source.origin, list[Suggestion]()
    beside = _recipes_in(origin.parent) if isinstance(origin, Path) else ()

    @cache
    def read(options: ReadOptions) -> tuple[Table, Plan]:
        other = read_table(origin, options)
        return other, Plan.default_for(other)

    for path in dict.fromkeys((*recent, *beside)):
        stop_if_cancelled()
        with suppress(Refusal, OSError):  # it was moved or spoiled, and nobody asked for it
            if path.stat().st_size > _SMALL_BYTES and not _may_suit(table, plan, path):
                continue
            recipe = load_recipe(path)
            options = other_reading_for(recipe, table)
            suggestion = suggestion_for(
                *(read(options) if options else (table, plan)), recipe, path
            )
            if suggestion and not (options and suggestion.use.backwards):
                is_outdated = bool(outdated) and digest_of(path) in outdated
                training = None if recipe.has_numbers else training_of(path)
                file = training.file if training and training.file.exists() else None
                found.append(replace(suggestion, is_outdated=is_outdated, training_file=file))

    def doubt(suggestion: Suggestion) -> tuple[bool, ...]:
        use = suggestion.use
        made_it = use.backwards and origin.name in use.recipe.belongs_to
        return not made_it, suggestion.is_outdated, use.backwards and not suggestion.has_pairs

    return sorted(_without_copies(found) if len(found) > 1 else found, key=doubt)


def _may_suit(table: Table, plan: Plan, path: Path) -> bool:
    """Judge a recipe by the names at the start of its file, as the rest takes long to read."""
    source = source_in(path)
    if source is None or source.plates is not None:  # it may read the file in another way
        return True
    if source.turned and not set(source.names).isdisjoint(row_names(table)):
        return True
    if table.header is None or not source.names:
        return source.width == table.width or table.header is not None
    amounts = plan.columns.where(lambda facts: facts.can_be_scaled and not facts.identifies)
    own = {folded(plan.names[position]) for position in amounts}
    shared = own.intersection(map(folded, source.names))
    is_huge = source.width > _FAR_WIDER * table.width and path.stat().st_size > _HUGE_BYTES
    # Only predictions are so narrow, and they have one of its columns.
    return any(map(NAMED_AS_OUTPUT.search, own)) or (len(shared) == 1 if is_huge else bool(shared))


def _without_copies(suggestions: Sequence[Suggestion]) -> list[Suggestion]:
    firsts = dict[tuple[bytes, Path | None], Suggestion]()
    for suggestion in suggestions:
        content = recipe_bytes(replace(suggestion.use.recipe, belongs_to=()))
        firsts.setdefault((content, suggestion.training_file), suggestion)
    return list(firsts.values())


def suggestion_for(table: Table, plan: Plan, recipe: Recipe, path: Path) -> Suggestion | None:
    """Suggest scaling a table that has the recipe's columns, or turning back one of results."""
    pairing = Pairing.of(table, plan, RecipeUse(recipe, path))
    found = {p: column for p, column in pairing.pairs.items() if not pairing.text_error(p)}
    # Counting first spares wording a question for each column that a narrow table lacks.
    fits = len(pairing.needed) <= len(found) == len(pairing.pairs) and not pairing.questions
    named = (p for p in plan.ticked if NAMED_AS_OUTPUT.search(folded(plan[p].name)))
    outputs = [p for p in named if table.written_names[p] not in recipe.source.names]
    if not recipe.has_numbers:
        return _by_names_alone(pairing, fits=fits, has_outputs=bool(outputs))
    layout = (
        BlockLayout.of(table, draft := pairing.draft(), RowSets.of(table, draft))
        if fits and recipe.inputs
        else None
    )
    if layout and _has_new_groups(layout):
        return None if _is_an_export(table) else Suggestion(pairing.use, has_new_groups=True)
    unscaled, target = unscaled_predictions(table, plan, recipe), recipe.scaled_target
    results = [
        position
        for position in outputs[:_COLUMNS_TRIED]
        if position not in unscaled
        and any(
            could_be_scaled(table.columns[position].sorted_values, column.seen)
            for column in (*filter(None, [target]), *recipe.columns[:_COLUMNS_TRIED])
        )
    ]
    if results or _holds_results(table, found, target) or (unscaled and not fits):
        with suppress(Refusal):  # it cannot be turned back
            return _turning_back(Pairing.of(table, plan, RecipeUse(recipe, path, True)), results)
        return None
    if not fits:
        return None
    return Suggestion(pairing.use, has_own_reference=bool(layout and own_reference_notices(layout)))


def _by_names_alone(pairing: Pairing, *, fits: bool, has_outputs: bool) -> Suggestion | None:
    """Steps alone cannot tell scaled values, which are checked once the numbers are back."""
    recipe, paired = pairing.use.recipe, list(pairing.pairs.values())
    if _is_an_export(pairing.table):
        scaled = paired
    elif (target := recipe.scaled_target) and (has_outputs or (target in paired and not fits)):
        scaled = [target]
    else:
        return Suggestion(pairing.use) if fits else None
    if all(recipe.why_one_way(column.position) for column in scaled):
        return None
    return Suggestion(replace(pairing.use, backwards=True), has_pairs=True)


def _holds_results(
    table: Table, found: Mapping[int, ColumnRecipe], target: ColumnRecipe | None
) -> bool:
    """Whether the target looks scaled, or the inputs mostly do. One may seem so by chance."""
    votes = list[bool]()
    target_first = sorted(found.items(), key=lambda pair: pair[1] is not target)
    for position, column in target_first[:_COLUMNS_TRIED]:
        values = table.columns[position].sorted_values
        if not len(values):
            continue
        is_scaled = looks_scaled(values, column.seen)
        if column is not target:
            votes += [is_scaled] if is_scaled or looks_unscaled(values, column.seen) else []
        # A test file may hold 0 throughout, in the place of its answers.
        elif is_scaled and (len(values) == 1 or values[0] < values[-1]):
            return True
    return any(votes) and 2 * sum(votes) >= len(votes)


def _has_new_groups(layout: BlockLayout) -> bool:
    fitters = (node.fitter for block in layout.blocks for node in block.nodes)
    places = (
        f.in_recipe.group_indices for f in fitters if isinstance(f, StoredFitter) and f.in_recipe
    )
    return any((found == NO_GROUP).any() for found in places)


def _turning_back(pairing: Pairing, results: Sequence[int]) -> Suggestion:
    recipe = pairing.use.recipe
    rivals = {position for positions in pairing.doubts.values() for position in positions}
    unknown = [p for p in results if p not in pairing.found and p not in rivals]
    prediction = unknown[0] if unknown else None
    # A recipe's only column is the answer, unless its target is another.
    only = recipe.columns[0] if len(recipe.columns) == 1 and recipe.target is None else None
    return Suggestion(
        pairing.use,
        prediction=prediction,
        likeliest=(recipe.scaled_target or only) if unknown else None,
        has_pairs=bool(pairing.pairs or pairing.doubts),
        needless=next(iter(pairing.needless.values()), None),
    )


def _recipes_in(folder: Path) -> Iterator[Path]:
    found = dict[Path, os.stat_result]()
    with suppress(OSError):
        for path in folder.glob("*.json"):
            with suppress(OSError):
                found[path] = path.stat()
    newest = sorted(found, key=lambda path: -found[path].st_mtime_ns)[:_FILES_SEEN]
    room = _BYTES_TRIED
    for path in islice(filter(is_recipe, newest), _RECIPES_TRIED):
        if found[path].st_size <= room:
            room -= found[path].st_size
            yield path


def _is_an_export(table: Table) -> bool:
    origin = table.source.origin
    return isinstance(origin, Path) and origin.stem.endswith(RESULT_ENDING)
