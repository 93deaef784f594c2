"""Writing a recipe as JSON that a person can read."""

import hashlib
from collections.abc import Iterator
from dataclasses import asdict
from functools import lru_cache
from itertools import starmap, zip_longest
from operator import eq
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.base.messages import Refusal, error, phrase
from core.base.recipe_stamp import FORMAT
from core.recipe.fitted_step import are_learned, plain
from core.recipe.recipe import Recipe, RecipeStep
from core.recipe.schema import (
    MAX_BYTES,
    VERSION,
    ColumnEntry,
    FittedStepEntry,
    GroupsEntry,
    GroupsSeenEntry,
    InputEntry,
    RecipeFile,
    SeenEntry,
    SourceEntry,
)
from core.recipe.seen import AllSeen
from core.recipe.source import SourceColumn

_MOST_SETS_INDENTED = 2000


def recipe_bytes(recipe: Recipe) -> bytes:
    file = RecipeFile.model_construct(
        format=FORMAT,
        version=VERSION,
        belongs_to=recipe.belongs_to,
        source=SourceEntry(**asdict(recipe.source)),
        has_numbers=recipe.has_numbers,
        job=recipe.job,
        export=recipe.export,
        target=recipe.target,
        kinds={name: kind.id for name, kind in recipe.kinds.items()} or None,
        unscaled=recipe.unscaled or None,
        rows=recipe.rows or None,
        inputs=[InputEntry(**_facts(column)) for column in recipe.inputs] or None,
        groups=_group_entries(recipe) or None,
        columns=list(_column_entries(recipe)),
        steps=list(_step_entries(recipe)),
    )
    # Thousands of numbers would fill the file with a line's worth of spaces for each.
    sets = max((saved.fit.known.size for saved in recipe.steps), default=0)
    indent = 2 if sets <= _MOST_SETS_INDENTED else None
    data = f"{file.model_dump_json(indent=indent, exclude_none=True, by_alias=True)}\n".encode()
    if len(data) > MAX_BYTES:
        wording = phrase(
            "This recipe would be over {limit} MB, too large to open again. Tick fewer columns."
        )
        raise Refusal(error(wording, limit=MAX_BYTES // 10**6))
    return data


@lru_cache(4)  # an export asks several times, and a recipe may be large
def have_same_numbers(first: Recipe, second: Recipe) -> bool:
    """Whether each column would be saved with the same steps, numbers and groups."""

    def parts(recipe: Recipe) -> Iterator[object]:
        yield recipe.rows, recipe.kinds, recipe.has_numbers, _group_entries(recipe)
        yield from (
            (c.name, c.position, c.missing_codes, c.words, c.score)
            for c in (*recipe.columns, *recipe.scores)
        )
        yield from ((entry.step, entry.columns, entry.learned) for entry in _step_entries(recipe))

    return all(starmap(eq, zip_longest(parts(first), parts(second))))


def digest_of_numbers(recipe: Recipe) -> str:
    """Sum up all that it has learned, so that it can be known again without being kept."""
    digest = hashlib.sha256(repr([(c.name, c.labels) for c in recipe.columns]).encode())
    digest.update(repr([entry.labels for entry in _group_entries(recipe)]).encode())
    for entry in _step_entries(recipe):
        digest.update(repr(entry.learned).encode())
    return digest.hexdigest()


def _group_entries(recipe: Recipe) -> list[GroupsEntry]:
    return [GroupsEntry(by=by, labels=list(labels)) for by, labels in sorted(recipe.groups.items())]


def _facts(column: SourceColumn) -> dict[str, Any]:
    return {
        "name": column.name,
        "heading": column.heading,
        "position": column.position,
        "missing_codes": list(column.missing_codes),
        "in_percent": column.in_percent or None,
        "has_unit": column.has_unit or None,
        "is_spelled": column.is_spelled or None,
        "labels_differ_by": sorted(column.label_details) or None,
        "identifies": column.identifies or None,
        "words": column.words or None,
    }


def _column_entries(recipe: Recipe) -> Iterator[ColumnEntry]:
    columns = *recipe.columns, *recipe.scores
    for column, seen in zip(columns, _seen_entries(recipe), strict=True):
        labels = column.labels if recipe.has_numbers or column.labels is None else ()
        yield ColumnEntry(**_facts(column), score=column.score, labels=labels, seen=seen)


def _seen_entries(recipe: Recipe) -> Iterator[SeenEntry | None]:
    columns = *recipe.columns, *recipe.scores
    if not recipe.has_numbers:
        yield from [None] * len(columns)
        return
    every = AllSeen.of([column.seen for column in columns])
    figures = every.counts.sum(axis=1), *every.ranges, every.results
    for column, count, least, most, results in zip(
        columns, *(figure.tolist() for figure in figures), strict=True
    ):
        seen, groups = column.seen, None
        if count and recipe.rows.groups:
            lows, highs = _listed(np.array([seen.lows, seen.highs]))
            groups = GroupsSeenEntry(count=seen.counts.tolist(), min=lows, max=highs)
        ends = {"min": least, "median": seen.median, "max": most, "results": tuple(results)}
        yield SeenEntry(count=count, missing=seen.missing, groups=groups, **ends) if count else None


def _step_entries(recipe: Recipe) -> Iterator[FittedStepEntry]:
    def learned(saved: RecipeStep) -> dict[str, Any]:
        arrays = {key: _listed(numbers) for key, numbers in saved.fit.learned.items()}
        if not recipe.groups_of(saved.step):
            arrays = {key: [number for (number,) in lines] for key, lines in arrays.items()}
        return {
            "learned": arrays or None,
            "has_tiny_group": saved.has_tiny_group or None,
            "without_spread": tuple(sorted(saved.without_spread)) or None,
        }

    for saved in recipe.steps:
        numbers = learned(saved) if recipe.has_numbers else {}
        yield FittedStepEntry.of(saved.step, columns=saved.columns, **numbers)


def _listed(numbers: NDArray[Any]) -> list[list[Any]]:
    if numbers.dtype == object:
        return [list(map(plain, line)) for line in numbers]
    return list(np.where(are_learned(numbers), numbers, np.array(None)).tolist())
