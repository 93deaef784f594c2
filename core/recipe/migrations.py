"""Formats 1 and 2, which had fixed stages and then a chain for each column, as format 3."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from core.base.limits import MAX_COLUMNS
from core.plan.edits import interleaved
from core.plan.rules import FILE_ORDER, OrderedSplit, RowPlan, Rule, Values
from core.plan.score import Score
from core.plan.step import Chain, PlannedStep, Step
from core.recipe.recipe import Recipe, Target
from core.recipe.schema import (
    VERSION,
    ColumnEntry,
    FittedStepEntry,
    GroupLabels,
    GroupsEntry,
    InputEntry,
    InvalidEntry,
    RecipeFile,
    SeenEntry,
    SourceEntry,
    Stamp,
    StrictModel,
    require,
    step_of,
)

_Numbers = float | list[float | None] | list[list[float] | None]


@dataclass(frozen=True)
class OldRows(RowPlan):
    baseline: tuple[Rule, ...] = ()

    @property
    def current(self) -> RowPlan:
        """Those formats knew only the file's order."""
        is_ordered = self.reference == "first" or isinstance(self.split, OrderedSplit)
        rows = RowPlan(self.left_out, self.split, self.groups, self.reference)
        return replace(rows, time=FILE_ORDER) if is_ordered else rows


@dataclass(frozen=True)
class OldFill:
    how: Literal["mean", "median", "number", "fifth", "half"]
    number: float = 0.0


@dataclass(frozen=True)
class OldRowStep:
    method: Literal["sum", "median", "column", "pqn", "length", "standard", "clr", "quantile"]
    times: float = 1.0
    norm: Literal["l2", "l1", "max"] = "l2"
    divisor: int | None = None
    profile_rows: Values | None = None


def stages_as_steps(
    fill: OldFill | None, rows: OldRows, row_step: OldRowStep | None
) -> dict[str, Step]:
    """Give the steps that came before every column's own, by the keys of their numbers."""
    steps = {}
    if fill:
        key = "number" if fill.how == "number" else "how"
        steps["fill"] = step_of("fill", {key: getattr(fill, key)})
    if rows.baseline:
        steps["baseline"] = replace(step_of("subtract", {}), reference=rows.baseline)
    if row_step:
        step = step_of(f"rows-{row_step.method}", {})
        settings = {"times": row_step.times, "norm": row_step.norm, "name": row_step.divisor}
        rules = (row_step.profile_rows,) if row_step.profile_rows else None
        steps["profile"] = replace(step.with_settings(settings), reference=rules)
    return steps


def chains_as_list(
    stages: Mapping[str, Step], own: Mapping[int, Chain], width: int
) -> list[PlannedStep]:
    return interleaved(
        [], {p: (*stages.values(), *c) if p < width else c for p, c in own.items()}, width
    )


class _OldStep(StrictModel):
    method: str
    parameters: dict[str, bool | float | str | None]
    learned: dict[str, _Numbers]


class _OldColumn(InputEntry):
    score: Score | None = None
    fill: list[float | None] | None = None
    baseline: _Numbers | None = None
    profile: list[float | None] | None = None
    steps: Annotated[list[_OldStep], Field(min_length=1, max_length=8)]
    seen: SeenEntry


class OldRecipeFile(Stamp):
    """Version 1 is version 2 without rules for rows."""

    belongs_to: tuple[str, ...] = ()
    source: SourceEntry
    target: Target | None = None
    rows: OldRows | None = None
    fill: OldFill | None = None
    row_step: OldRowStep | None = None
    inputs: list[InputEntry] | None = None
    groups: GroupLabels | None = None
    columns: Annotated[
        list[_OldColumn], Field(min_length=1, max_length=MAX_COLUMNS, fail_fast=True)
    ]

    def upgraded(self) -> RecipeFile:
        rows = self.rows or OldRows()
        stages = stages_as_steps(self.fill, rows, self.row_step)
        chains, numbers = dict[int, Chain](), dict[int, list[Mapping[str, Any]]]()
        for column in self.columns:
            own = [step for step in column.steps if step.method != "none"]
            try:
                chains[column.position] = tuple(step_of(s.method, s.parameters) for s in own)
                numbers[column.position] = [
                    *self._of_stages(column, stages),
                    *(s.learned for s in own),
                ]
            except InvalidEntry as failure:
                raise InvalidEntry(column.name) from failure
        remaining, steps = {position: iter(found) for position, found in numbers.items()}, []
        is_tiny = any(
            n in (1, 2) for c in self.columns if c.seen.groups for n in c.seen.groups.count
        )
        for planned in chains_as_list(stages, chains, self.source.width):
            columns, learned = tuple(sorted(planned.columns)), defaultdict(list)
            for position in columns:
                for key, value in next(remaining[position]).items():
                    learned[key].append(value)
            has_tiny = is_tiny and bool(rows.groups_in_use(planned.step))
            more = {"columns": columns, "learned": dict(learned), "has_tiny_group": has_tiny}
            steps.append(FittedStepEntry.of(planned.step, **more))
        kept = ColumnEntry.model_fields.keys() & _OldColumn.model_fields.keys()
        return RecipeFile.model_construct(
            format=self.format,
            version=VERSION,
            belongs_to=self.belongs_to,
            source=self.source.model_copy(
                update={"turns_all": self.source.turned, "plates": False}
            ),
            target=self.target,
            rows=rows.current,
            inputs=self.inputs,
            groups=[GroupsEntry(by=rows.groups, labels=self.groups)] if self.groups else None,
            columns=[
                ColumnEntry.model_construct(**{key: getattr(column, key) for key in kept})
                for column in self.columns
            ],
            steps=steps,
        )

    def _of_stages(self, column: _OldColumn, stages: Mapping[str, Step]) -> list[dict[str, Any]]:
        found = []
        for key in ("fill", "baseline", "profile"):
            saved, step = getattr(column, key), None if column.score else stages.get(key)
            require((saved is not None) == bool(step and step.method.learns))
            if isinstance(saved, list) and not self.groups:
                require(len(saved) == 1)
                (saved,) = saved
            if step:
                found.append(dict.fromkeys(step.method.learns if step.is_learning else (), saved))
        return found


def with_result_ranges(recipe: Recipe) -> Recipe:
    """Work out what those formats did not hold. Their steps all had the same groups."""
    columns = *recipe.columns, *recipe.scores
    places = {column.position: place for place, column in enumerate(columns)}
    seen = np.array([[column.seen.lows, column.seen.highs] for column in columns])
    ends = seen.copy()
    for saved in recipe.steps:
        lines, fit = [places[position] for position in saved.columns], saved.fit
        if fit.step.method.is_monotonic:
            ends[lines] = fit.apply(
                ends[lines], np.arange(fit.known.size).reshape(len(lines), 1, -1)
            )
        else:  # what was seen comes after it
            ends[lines] = seen[lines]
    for column, is_sound in zip(
        columns, (np.isnan(ends) == np.isnan(seen)).all(axis=(1, 2)), strict=True
    ):
        if not is_sound:
            raise InvalidEntry(column.name)
    ranges = np.column_stack([reduce.reduce(ends, axis=(1, 2)) for reduce in (np.fmin, np.fmax)])
    done = [
        replace(c, seen=replace(c.seen, results=own))
        for c, own in zip(columns, ranges, strict=True)
    ]
    count = len(recipe.columns)
    return replace(recipe, columns=tuple(done[:count]), scores=tuple(done[count:]))
