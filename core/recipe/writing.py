"""Writing a recipe as JSON that a person can read."""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import starmap, zip_longest
from operator import eq
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.base.messages import Refusal, error, phrase
from core.base.recipe_stamp import FORMAT
from core.recipe.recipe import ColumnRecipe, Recipe
from core.recipe.reading import MAX_BYTES, VERSION
from core.recipe.schema import (
    ColumnEntry,
    Document,
    GroupsSeenEntry,
    InputEntry,
    SeenEntry,
    SourceEntry,
    StepEntry,
)
from core.plan.step import BASELINE, plain

_GROUPS_SET_OUT = 100


def recipe_bytes(recipe: Recipe) -> bytes:
    document = Document(
        format=FORMAT,
        version=VERSION,
        belongs_to=recipe.belongs_to,
        source=SourceEntry(**asdict(recipe.source)),
        has_numbers=recipe.has_numbers,
        export=recipe.export,
        target=recipe.target,
        rows=recipe.rows or None,
        fill=recipe.fill,
        row_step=recipe.row_step,
        inputs=[
            InputEntry(
                name=column.name,
                heading=column.heading,
                position=column.position,
                missing_codes=list(recipe.input_codes.get(column.position, ())),
                in_percent=column.in_percent,
                has_unit=column.has_unit,
                labels_differ_by=sorted(column.label_details) or None,
                identifies=column.identifies,
            )
            for column in recipe.inputs
        ]
        or None,
        groups=list(recipe.groups) or None,
        columns=list(_column_entries(recipe)),
    )
    # Thousands of groups would fill the file with a line's worth of spaces for each number.
    indent = 2 if len(recipe.groups) <= _GROUPS_SET_OUT else None
    data = f"{document.model_dump_json(indent=indent, exclude_none=True)}\n".encode()
    if len(data) > MAX_BYTES:
        wording = phrase(
            "This recipe would be over {limit} MB, too large to open again. Tick fewer columns."
        )
        raise Refusal(error(wording, limit=MAX_BYTES // 10**6))
    return data


def have_same_columns(first: Recipe, second: Recipe) -> bool:
    """Whether their columns and scores would be saved alike."""
    return all(starmap(eq, zip_longest(_column_entries(first), _column_entries(second))))


def _column_entries(recipe: Recipe) -> Iterator[ColumnEntry]:
    for column in (*recipe.columns, *recipe.scores):
        if recipe.has_numbers:
            yield _column_entry(column, is_grouped=bool(recipe.groups))
        else:
            yield _steps_entry(column)


def _steps_entry(column: ColumnRecipe) -> ColumnEntry:
    return ColumnEntry(
        name=column.name,
        heading=column.heading,
        position=column.position,
        missing_codes=list(column.missing_codes),
        in_percent=column.in_percent,
        has_unit=column.has_unit,
        score=column.score,
        steps=[
            StepEntry(method=fit.step.method.id, parameters=dict(fit.step.settings))
            for fit in column.chain.own_steps
        ],
    )


def _column_entry(column: ColumnRecipe, *, is_grouped: bool) -> ColumnEntry:
    chain = column.chain
    unknown = np.isnan(chain.lows)

    def listed(values: NDArray[Any]) -> list[Any]:
        return list(map(plain, np.where(unknown, np.array(None), values).tolist()))

    def saved(values: NDArray[Any]) -> Any:
        return listed(values) if is_grouped else plain(values.item(0))

    steps = [
        StepEntry(
            method=fit.step.method.id,
            parameters=dict(fit.step.settings),
            learned={key: saved(values) for key, values in fit.learned.items()},
        )
        for fit in chain.own_steps
    ]
    by_group = None
    if is_grouped:
        counts = column.counts.tolist()
        by_group = GroupsSeenEntry(count=counts, min=listed(chain.lows), max=listed(chain.highs))
    least, most = chain.learned_range().tolist()
    learned = column.preparation
    fill, baseline, profile = (
        None if numbers is None else np.where(np.isnan(numbers), np.array(None), numbers).tolist()
        for numbers in (learned.fill, learned.baseline, learned.profile)
    )
    if chain.steps[0].step is BASELINE:
        baseline = saved(chain.steps[0].learned["mean"])
    return ColumnEntry(
        name=column.name,
        heading=column.heading,
        position=column.position,
        missing_codes=list(column.missing_codes),
        in_percent=column.in_percent,
        has_unit=column.has_unit,
        score=column.score,
        fill=fill,
        baseline=baseline,
        profile=profile,
        steps=steps,
        seen=SeenEntry(
            count=int(column.counts.sum()),
            missing=column.missing,
            min=least,
            median=chain.median,
            max=most,
            groups=by_group,
        ),
    )
