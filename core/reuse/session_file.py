"""A session as JSON in gzip, whose checksum gives away any damage."""

import gzip
import os
import zlib
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote, unquote_to_bytes

import numpy as np
from pydantic import BaseModel, ConfigDict, NonNegativeInt

from core.base.messages import Refusal
from core.steps import METHODS
from core.reuse.row_edits import RowEdits
from core.reuse.row_hashes import RowHashes
from core.reuse.session import Session
from core.plan.facts import ColumnFacts
from core.plan.jobs import JOBS
from core.plan.plan import Plan, RecipeUse
from core.recipe.recipe import Export, Recipe
from core.recipe.reading import recipe_in
from core.recipe.schema import Pausing
from core.recipe.writing import recipe_bytes
from core.reuse.rereading import Outline
from core.plan.rules import RowPlan
from core.plan.score import Fill, RowStep, Score
from core.plan.step import KindOfSd, Step
from core.table.area import Area
from core.table.labels import NO_DETAILS, Details
from core.table.roles import Role
from core.table.source import ReadOptions
from core.table.table import Correction, Heading

FORMAT, VERSION = "scalelab-session", 2  # which only adds entries to version 1
_QUICKEST = 1  # gzip's level. A wide table's columns repeat themselves, and shrink even so.
_Made = TypeVar("_Made")
_Steps = tuple[tuple[str, dict[str, bool | int | float | str | None]], ...]
_Reading = dict[str, bool | int | str | tuple[str, ...] | None]
_HASH = "<u8"


class Unreadable(Exception):
    """The record is damaged, or was written by a newer ScaleLab."""


class _Entry(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        ser_json_inf_nan="constants",
        ser_json_bytes="base64",
        val_json_bytes="base64",
    )


class ColumnEntry(_Entry):
    name: Pausing[str]
    heading: Heading
    role: str
    ticked: bool
    steps: _Steps
    missing_codes: tuple[float | str, ...]
    assumed_codes: tuple[float, ...]
    keeps_codes: bool
    blank_impossible: bool
    tried: _Steps
    score: Score | None
    is_auto_unticked: bool
    label_details: Details = NO_DETAILS


class UseEntry(_Entry):
    """Holds the recipe itself, as its file may be moved. Its columns go by their positions."""

    recipe: str
    path: str
    backwards: bool
    partners: dict[int, int]
    inputs: dict[int, int]
    scores: dict[int, int]


class PlanEntry(_Entry):
    columns: list[ColumnEntry]
    rows: RowPlan
    use: UseEntry | None
    repeats_recipe: bool
    fill: Fill | None
    row_step: RowStep | None
    sd: KindOfSd | None
    job: str | None
    target: NonNegativeInt | None
    omitted: frozenset[NonNegativeInt]
    export: Export = Export()


class _RowsEntry(_Entry):
    """The rows that are corrected or left out one by one, in their order."""

    hashes: bytes
    twins: list[NonNegativeInt]
    earlier_twins: list[NonNegativeInt]
    numbers: tuple[int, ...]


class _Record(_Entry):
    format: str
    version: int
    fingerprint: str
    reading: _Reading
    area: str | None
    outline: Outline
    plan: PlanEntry
    corrections: tuple[Correction, ...]
    rows: _RowsEntry | None = None


def session_bytes(session: Session) -> bytes:
    plan, area = session.plan, session.reading.area
    columns = list(map(_column_entry, plan.columns))
    record = _Record(
        format=FORMAT,
        version=VERSION,
        fingerprint=session.fingerprint,
        reading=vars(replace(session.reading, area=None)),
        area=str(area) if area else None,
        outline=session.outline,
        plan=_like(PlanEntry, plan, columns=columns, use=_use_entry(plan.use)),
        corrections=session.edits.corrections,
        rows=_rows_entry(session.edits),
    )
    return gzip.compress(record.model_dump_json().encode(), _QUICKEST)


def session_in(data: bytes) -> Session:
    try:
        record = _Record.model_validate_json(gzip.decompress(data))
        if record.format != FORMAT or not 0 < record.version <= VERSION:
            raise Unreadable
        entry = record.plan
        plan = _like(Plan, entry, columns=tuple(map(_column, entry.columns)), use=_use(entry.use))
        area = Area.read(record.area) if record.area else None
        reading = replace(ReadOptions(**dict[str, Any](record.reading)), area=area)
        edits = _edits(RowEdits(record.corrections, plan.omitted), record.rows)
    except (
        OSError,
        EOFError,
        zlib.error,
        ValueError,
        TypeError,
        KeyError,
        OverflowError,
        Refusal,
    ) as failure:
        raise Unreadable from failure
    if not (_is_sound(plan) and plan.width == len(record.outline.names)):
        raise Unreadable
    return Session(record.fingerprint, reading, record.outline, plan, edits)


def _is_sound(plan: Plan) -> bool:
    """Whether everything that it points to is there."""
    use, step, columns = plan.use, plan.row_step, set(range(plan.width))
    used = plan.rows.positions | (step.positions if step else set())
    used |= {*use.partners, *use.inputs.values()} if use else set()
    scores = [(position, plan[position].score) for position in plan.scores]
    return (
        used <= columns
        and plan.job in (None, *JOBS)
        and plan.target in (None, *range(len(plan.columns)))
        and plan.rows.is_sound
        and (step is None or step.is_sound)
        and all(column.steps for column in plan.columns)
        and all(score and all(0 <= p < own for p in score.positions) for own, score in scores)
    )


def _rows_entry(edits: RowEdits) -> _RowsEntry | None:
    if (rows := edits.rows) is None:
        return None
    return _RowsEntry(
        hashes=rows.hashes.astype(_HASH).tobytes(),
        twins=rows.twins.tolist(),
        earlier_twins=rows.earlier_twins.tolist(),
        numbers=edits.row_numbers,
    )


def _edits(edits: RowEdits, entry: _RowsEntry | None) -> RowEdits:
    if entry is None:
        return edits
    places, twins, earlier = np.array([edits.places, entry.twins, entry.earlier_twins], np.intp)
    hashes = np.frombuffer(entry.hashes, _HASH).reshape(-1, len(places))
    return replace(edits, rows=RowHashes(places, hashes, twins, earlier), row_numbers=entry.numbers)


def _like(kind: type[_Made], other: object, **changes: object) -> _Made:
    """Make one kind of thing from another that has the same fields."""
    return kind(**{key: getattr(other, key) for key in kind.__annotations__} | changes)


def _column_entry(column: ColumnFacts) -> ColumnEntry:
    def spelled(steps: tuple[Step, ...]) -> _Steps:
        return tuple((step.method.id, dict(step.settings)) for step in steps)

    steps, tried = spelled(column.steps), spelled(column.tried)
    return _like(ColumnEntry, column, steps=steps, tried=tried, role=column.role.name)


def _column(entry: ColumnEntry) -> ColumnFacts:
    def made(steps: _Steps) -> tuple[Step, ...]:
        return tuple(_step(method, **settings) for method, settings in steps)

    steps, tried = made(entry.steps), made(entry.tried)
    return _like(ColumnFacts, entry, steps=steps, tried=tried, role=Role[entry.role])


@lru_cache(typed=True)  # thousands of columns have the same steps
def _step(method: str, /, **settings: object) -> Step:
    step = Step.of(METHODS[method], **settings)
    if not all(
        parameter.accepts(step.settings[parameter.key]) for parameter in step.method.parameters
    ):
        raise ValueError(method)
    return step


def _use_entry(use: RecipeUse | None) -> UseEntry | None:
    if use is None:
        return None
    return UseEntry(
        recipe=_recipe_text(use.recipe),
        path=quote(os.fsencode(use.path.absolute())),  # a file's name need not be Unicode
        backwards=use.backwards,
        partners={position: column.position for position, column in use.partners.items()},
        inputs=dict(use.inputs),
        scores={position: column.position for position, column in use.scores.items()},
    )


@lru_cache(1)  # the work is saved at every change, and a wide table's recipe takes a second
def _recipe_text(recipe: Recipe) -> str:
    return recipe_bytes(recipe).decode()


def _use(entry: UseEntry | None) -> RecipeUse | None:
    if entry is None:
        return None
    path = Path(os.fsdecode(unquote_to_bytes(entry.path)))
    recipe = recipe_in(entry.recipe.encode(), path)
    columns = {column.position: column for column in (*recipe.columns, *recipe.scores)}
    partners, scores = (
        {position: columns[theirs] for position, theirs in places.items()}
        for places in (entry.partners, entry.scores)
    )
    return RecipeUse(recipe, path, entry.backwards, partners, entry.inputs, scores)
