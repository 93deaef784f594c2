"""Reading and checking a recipe's file."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pydantic import ValidationError

from core.base.messages import Message, Refusal, error, excerpt, note, phrase
from core.base.recipe_stamp import FORMAT, starts_like_a_recipe
from core.plan.rules import RowPlan
from core.plan.score import MOST_PLACES
from core.plan.step import MAX_STEPS
from core.recipe.fitted_step import FittedStep, are_learned
from core.recipe.recipe import ColumnRecipe, ExportLayout, Recipe, RecipeStep
from core.recipe.schema import (
    MAX_BYTES,
    VERSION,
    ColumnEntry,
    FittedStepEntry,
    InputEntry,
    InvalidEntry,
    RecipeFile,
    SourceEntry,
    Stamp,
    UnknownMethod,
    require,
)
from core.recipe.seen import AllSeen
from core.recipe.source import SourceColumn, SourceShape
from core.table.groups import joined_keys
from core.table.kinds import Kind
from core.table.labels import Details
from core.table.table import Heading

_OPENING_BYTES = 4 * 10**6  # enough for the names of the widest table
_FLAT = rb'(?:[^"{}]++|"(?:[^"\\]++|\\.)*+")*+'  # JSON without braces, but in its texts
_SOURCE = re.compile(rb"[^{]*\{%s(\{%s\})" % (_FLAT, _FLAT))


def load_recipe(path: Path) -> Recipe:
    """Read a recipe, or refuse it. Nothing in the file is ever executed."""
    return recipe_in(_contents(path), path)


def source_in(path: Path) -> SourceEntry | None:
    """Give the table that a recipe was made for, if the start of its file tells."""
    with path.open("rb") as file:
        found = _SOURCE.match(file.read(_OPENING_BYTES))
    with suppress(ValidationError):
        return found and SourceEntry.model_validate_json(found[1])
    return None


def recipe_in(data: bytes, path: Path) -> Recipe:
    try:
        stamp = Stamp.model_validate_json(data)
    except ValidationError as failure:
        if starts_like_a_recipe(data):
            raise _damaged(path, phrase("it is cut short or garbled")) from failure
        stamp = None
    if stamp is None or stamp.format != FORMAT:
        wording = phrase("{file} is not a ScaleLab recipe. Choose a file that Save recipe wrote.")
        raise Refusal(error(wording, file=path.name))
    if stamp.version > VERSION:
        raise _newer(path)
    # A misspelled rule, if ignored, would give wrong numbers. Version 1 has no rules.
    extra: Any = "forbid" if stamp.version > 1 else None
    try:
        if stamp.version == VERSION:
            return _recipe(RecipeFile.model_validate_json(data, extra=extra))
        from core.recipe.migrations import OldRecipeFile, with_result_ranges

        return with_result_ranges(
            _recipe(OldRecipeFile.model_validate_json(data, extra=extra).upgraded())
        )
    except ValidationError as failure:
        place = ".".join(map(str, failure.errors()[0]["loc"][:6]))
        cause = note("its entry {entry} is absent or impossible", entry=excerpt(place, 60))
        raise _damaged(path, cause) from failure
    except UnknownMethod as failure:
        raise _newer(path) from failure
    except InvalidEntry as failure:
        cause = phrase("it is cut short or garbled")
        for column in failure.args:
            cause = note(
                "the settings or numbers of {column} are impossible", column=excerpt(column)
            )
        raise _damaged(path, cause) from failure


def _contents(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise Refusal(error("{file} was not found. Choose a recipe file.", file=path.name))
        if path.stat().st_size > MAX_BYTES:
            wording = phrase("{file} is over {limit} MB, which no recipe is. Choose another file.")
            raise Refusal(error(wording, file=path.name, limit=MAX_BYTES // 10**6))
        return path.read_bytes().removeprefix(b"\xef\xbb\xbf")  # Notepad adds this mark
    except OSError as failure:
        wording = phrase("{file} cannot be read ({cause}). Check that you may open it.")
        raise Refusal(error(wording, file=path.name, cause=failure.strerror)) from failure


def _recipe(file: RecipeFile) -> Recipe:
    source, rows = file.source, file.rows or RowPlan()
    groups = {entry.by: entry.labels for entry in file.groups or ()}
    inputs = tuple(SourceColumn(*_facts(e, Heading(e.name, 0))) for e in file.inputs or ())
    twins, columns = Counter[str](), dict[int, ColumnRecipe]()
    seen = _seen(file.columns, len(groups.get(rows.groups, ())) or 1)
    for index, entry in enumerate(file.columns):
        heading = Heading(entry.name if source.header else "", twins[entry.name])
        twins[entry.name] += 1
        try:
            require((entry.position < source.width) == (entry.score is None))
            require(entry.position not in columns and not (entry.score and entry.score.objection))
            facts: tuple[Any, ...] = *_facts(entry, heading), seen[index], entry.score, entry.labels
            columns[entry.position] = ColumnRecipe(*facts)
        except InvalidEntry as failure:
            raise InvalidEntry(entry.name) from failure
    steps = []
    for saved in file.steps:
        require(
            columns.keys() >= set(saved.columns) and len(set(saved.columns)) == len(saved.columns)
        )
        by = rows.groups_in_use(saved.step)
        require(not (by and file.has_numbers) or by in groups)
        names = [columns[position].name for position in saved.columns]
        fit = _fitted(saved, len(groups.get(by, ())), names, has_numbers=file.has_numbers)
        without_spread = frozenset(saved.without_spread or ())
        steps.append(RecipeStep(saved.columns, fit, bool(saved.has_tiny_group), without_spread))
    recipe = Recipe(
        tuple(column for column in columns.values() if column.score is None),
        tuple(steps),
        _shape(source),
        rows,
        inputs,
        groups,
        tuple(column for column in columns.values() if column.score),
        file.target,
        file.export or ExportLayout(),
        file.belongs_to,
        file.has_numbers,
        {name: Kind.read(kind) for name, kind in (file.kinds or {}).items()},
        file.unscaled or (),
        file.job,
    )
    _check_references(recipe)
    return recipe


def _check_references(recipe: Recipe) -> None:
    """Check that all that its parts point to is there."""
    rows, inputs, width = recipe.rows, recipe.inputs_by_position, recipe.source.width
    require(len(recipe.source.names) in (0, width) and rows.is_valid)
    require(
        rows.positions.union(*(saved.step.positions for saved in recipe.steps)) <= inputs.keys()
    )
    uses = Counter(position for saved in recipe.steps for position in saved.columns)
    require(max(uses.values(), default=0) <= MAX_STEPS)
    scaled = {column.position for column in recipe.columns}
    plain = {*inputs, *scaled}
    known = set(plain)
    for column in recipe.scores:  # each is made of those before it
        assert column.score
        terms = column.score.positions
        require(known.issuperset(terms) and inputs.keys() >= set(column.score.groups))
        require(column.score.how != "rank" or (len(terms) == 1 and terms[0] not in plain))
        known.add(column.position)
    require(recipe.grouping.isdisjoint(scaled - recipe.encoded))
    require(not (rows.groups and recipe.has_numbers) or rows.groups in recipe.groups)
    for by, labels in recipe.groups.items():
        require(by and inputs.keys() >= set(by))
        require(_are_distinct(labels, [inputs[position].label_details for position in by]))
    require(not recipe.target or recipe.target.position is None or recipe.scaled_target)
    require(all(position < width for position in recipe.unscaled))
    require(0 <= (recipe.export.places or 0) <= MOST_PLACES)
    require(all(column.position < width for column in recipe.needed_inputs))
    for column in recipe.columns if recipe.has_numbers else ():
        if column.labels is not None:
            for saved in recipe.steps_of(column.position):
                require(saved.step.method.admits_labels(saved.step.settings))
                fit = saved.of(column.position)
                require(fit.known.all() or not saved.step.method.makes_columns)
                places = fit.label_numbers
                require(
                    all(
                        p in range(len(column.labels)) and column.labels[int(p)] is not None
                        for p in places
                    )
                )


def _facts(entry: InputEntry, heading: Heading) -> tuple[Any, ...]:
    """Give the fields of a `SourceColumn`."""
    require((heading := entry.heading or heading).occurrence >= 0)
    return (
        entry.name,
        heading,
        entry.position,
        tuple(entry.missing_codes),
        bool(entry.in_percent),
        bool(entry.has_unit),
        frozenset(entry.labels_differ_by or ()),
        bool(entry.identifies),
        entry.words or (),
        bool(entry.is_spelled),
    )


def _shape(source: SourceEntry) -> SourceShape:
    header_row = int(source.header) if source.header_row is None else source.header_row
    rows = {"header_row": header_row, "first_row": source.first_row or header_row + 1}
    return SourceShape(**{**vars(source), **rows})


def _are_distinct(groups: Sequence[tuple[str, ...]], details: Sequence[Details]) -> bool:
    if not groups or any(len(labels) != len(details) for labels in groups):
        return False
    labels = [pa.array(texts, pa.string()) for texts in zip(*groups, strict=True)]
    return len(joined_keys(labels, details).unique()) == len(groups)


def _seen(entries: Sequence[ColumnEntry], groups: int) -> AllSeen:
    nothing = [0] * groups, [None] * groups, [None] * groups, None, (None, None), 0

    def figures(entry: ColumnEntry) -> tuple[Any, ...]:
        if (seen := entry.seen) is None:
            return nothing
        own = seen.groups
        lists = (own.count, own.min, own.max) if own else ([seen.count], [seen.min], [seen.max])
        median = seen.min / 2 + seen.max / 2 if seen.median is None else seen.median
        if (
            not len(lists[0]) == len(lists[1]) == len(lists[2]) == groups
            or not seen.min <= median <= seen.max
        ):
            raise InvalidEntry(entry.name)
        return *lists, median, seen.results or (None, None), seen.missing

    counts, *numbers, missing = zip(*map(figures, entries), strict=True)
    lows, highs, medians, results = (np.array(lines, float) for lines in numbers)
    known = lows <= highs
    is_sound = np.isnan(medians) | (known.any(axis=1) & (known | np.isnan(lows)).all(axis=1))
    if not is_sound.all():
        raise InvalidEntry(entries[int(is_sound.argmin())].name)
    return AllSeen(np.array(counts), lows, highs, medians, results, np.array(missing))


def _fitted(
    saved: FittedStepEntry, groups: int, names: Sequence[str], *, has_numbers: bool
) -> FittedStep:
    step, shape = saved.step, (len(saved.columns), max(groups, 1))
    method, learned = step.method, {}
    try:
        require(step.objection is None)
        wanted = method.learns if step.is_learning and has_numbers else {}
        require((saved.learned or {}).keys() == wanted.keys())
        for key, lines in (saved.learned or {}).items():
            require(len(lines) == shape[0])
            learned[key] = _array(
                lines if groups else [[line] for line in lines], wanted[key], shape
            )
        has_numbers_in = np.array(list(map(are_learned, learned.values())), bool)
    except InvalidEntry as failure:
        raise InvalidEntry(names[0]) from failure
    is_learned = np.asarray(has_numbers_in.all(axis=0)) if learned else np.ones(shape, bool)
    fit = FittedStep(
        step, learned, is_learned | (not method.is_monotonic and list not in wanted.values())
    )
    has_some, is_sound = has_numbers_in.any(axis=0), is_learned.copy()
    if list in wanted.values():
        for one_set in np.flatnonzero(is_learned).tolist():
            is_sound.flat[one_set] = method.is_valid(fit.numbers(one_set))
    elif learned:
        is_sound &= method.is_valid(learned)
    if len(wrong := np.flatnonzero(has_some & ~is_sound)):
        raise InvalidEntry(names[wrong[0] // shape[1]])
    return fit


def _array(lines: Sequence[Any], kind: type, shape: tuple[int, int]) -> NDArray[Any]:
    require(all(isinstance(line, list) and len(line) == shape[1] for line in lines))
    values = [value for line in lines for value in line]
    require(set(map(type, values)) <= {kind, type(None)})
    if kind is float:
        return np.array(values, float).reshape(shape)
    require(all(type(number) is float for value in values for number in value or ()))
    curves = (None if value is None else np.array(value, float) for value in values)
    return np.fromiter(curves, object, len(values)).reshape(shape)


def _damaged(path: Path, cause: Message) -> Refusal:
    wording = phrase("The recipe {file} is damaged: {cause}. Save it again from the original data.")
    return Refusal(error(wording, file=path.name, cause=cause))


def _newer(path: Path) -> Refusal:
    wording = phrase(
        "{file} was made by a newer ScaleLab, or uses an unknown method. Update ScaleLab."
    )
    return Refusal(error(wording, file=path.name))
