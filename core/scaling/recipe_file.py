"""The recipe as JSON that a person can read. docs/recipes.md describes the format."""

import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt, ValidationError

from core.base.limits import MAX_COLUMNS
from core.base.messages import Message, Refusal, error, excerpt, note, phrase
from core.methods import METHODS
from core.scaling.recipe import ColumnRecipe, Recipe, Seen, SourceShape
from core.scaling.step import MAX_STEPS, FittedStep, Step
from core.table.table import Heading

FORMAT = "scalelab-recipe"
VERSION = 1
MAX_BYTES = 100 * 10**6


class _Entry(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)


class _Stamp(_Entry):
    format: str
    version: PositiveInt


class _StepEntry(_Entry):
    method: str
    parameters: dict[str, bool | float | str]
    learned: dict[str, float | list[float]]


class _SeenEntry(_Entry):
    count: PositiveInt
    missing: NonNegativeInt
    min: float
    median: float | None = None
    max: float


class _HeadingEntry(_Entry):
    text: str
    occurrence: NonNegativeInt


class _ColumnEntry(_Entry):
    name: Annotated[str, Field(min_length=1)]
    heading: _HeadingEntry | None = None
    position: NonNegativeInt
    missing_codes: list[float | str] = []
    steps: Annotated[list[_StepEntry], Field(min_length=1, max_length=MAX_STEPS)]
    seen: _SeenEntry
    in_percent: bool = False


class _SourceEntry(_Entry):
    header: bool
    width: Annotated[int, Field(gt=0, le=MAX_COLUMNS)]
    names: tuple[str, ...] = ()
    header_row: NonNegativeInt | None = None
    first_row: PositiveInt | None = None
    first_column: Annotated[int, Field(ge=0, le=MAX_COLUMNS)] = 0


class _Document(_Entry):
    belongs_to: tuple[str, ...] = ()
    source: _SourceEntry
    columns: Annotated[
        list[_ColumnEntry], Field(min_length=1, max_length=MAX_COLUMNS, fail_fast=True)
    ]


def recipe_bytes(recipe: Recipe) -> bytes:
    document = {
        "format": FORMAT,
        "version": VERSION,
        "belongs_to": recipe.belongs_to,
        "source": asdict(recipe.source),
        "columns": [_column_entry(column) for column in recipe.columns],
    }
    data = (json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False) + "\n").encode()
    if len(data) > MAX_BYTES:
        wording = phrase(
            "This recipe would be over {limit} MB, too large to open again. Tick fewer columns."
        )
        raise Refusal(error(wording, limit=MAX_BYTES // 10**6))
    return data


def load_recipe(path: Path) -> Recipe:
    """Read a recipe, or refuse it. Nothing in the file is ever executed."""
    data = _contents(path)
    try:
        stamp = _Stamp.model_validate_json(data)
    except ValidationError as failure:
        if FORMAT.encode() in data[:1000]:
            raise _damaged(path, phrase("it is cut short or garbled")) from failure
        stamp = None
    if stamp is None or stamp.format != FORMAT:
        wording = phrase("{file} is not a ScaleLab recipe. Choose a file that Save recipe wrote.")
        raise Refusal(error(wording, file=path.name))
    if stamp.version > VERSION:
        raise _newer(path)
    try:
        document = _Document.model_validate_json(data)
    except ValidationError as failure:
        place = ".".join(map(str, failure.errors()[0]["loc"][:6]))
        raise _damaged(
            path, note("its entry {entry} is absent or impossible", entry=excerpt(place, 60))
        ) from failure

    source, twins, columns = document.source, Counter[str](), []
    for entry in document.columns:
        heading = Heading(entry.name if source.header else "", twins[entry.name])
        twins[entry.name] += 1
        columns.append(_column(entry, heading, source.width, path))
    if len({column.position for column in columns}) < len(columns):
        raise _damaged(path, phrase("two of its columns have the same position"))
    if len(source.names) not in (0, source.width):
        raise _damaged(path, phrase("it is cut short or garbled"))
    header_row = int(source.header) if source.header_row is None else source.header_row
    first_row = source.first_row or header_row + 1
    shape = SourceShape(
        source.header, source.width, source.names, header_row, first_row, source.first_column
    )
    return Recipe(tuple(columns), shape, document.belongs_to)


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


def _column(entry: _ColumnEntry, heading: Heading, width: int, path: Path) -> ColumnRecipe:
    if any(step.method not in METHODS for step in entry.steps):
        raise _newer(path)
    impossible = _damaged(
        path, note("the settings or numbers of {column} are impossible", column=excerpt(entry.name))
    )
    links = [link for step in entry.steps if (link := _fitted(step))]
    own = entry.seen
    median = own.min / 2 + own.max / 2 if own.median is None else own.median
    if len(links) < len(entry.steps) or entry.position >= width or not own.min <= median <= own.max:
        raise impossible
    column = ColumnRecipe(
        entry.name,
        Heading(**entry.heading.model_dump()) if entry.heading else heading,
        entry.position,
        tuple(entry.missing_codes),
        tuple(links),
        Seen(own.count, own.missing, own.min, median, own.max),
        entry.in_percent,
    )
    if np.isnan(column.scale(column.learned_range)).any():
        raise impossible
    return column


def _fitted(entry: _StepEntry) -> FittedStep | None:
    method = METHODS[entry.method]
    declared = {parameter.key: parameter for parameter in method.parameters}
    settings, learned = entry.parameters, entry.learned
    is_sound = (
        settings.keys() == declared.keys()
        and all(declared[key].accepts(value) for key, value in settings.items())
        and method.objection(settings) is None
        and {key: type(value) for key, value in learned.items()} == method.learns
        and method.is_sound(learned)
    )
    return FittedStep(Step.of(method, **settings), learned) if is_sound else None


def _damaged(path: Path, cause: Message) -> Refusal:
    wording = phrase("The recipe {file} is damaged: {cause}. Save it again from the original data.")
    return Refusal(error(wording, file=path.name, cause=cause))


def _newer(path: Path) -> Refusal:
    wording = phrase(
        "{file} was made by a newer ScaleLab, or uses an unknown method. Update ScaleLab."
    )
    return Refusal(error(wording, file=path.name))


def _column_entry(column: ColumnRecipe) -> dict[str, Any]:
    return {
        "name": column.name,
        "heading": asdict(column.heading),
        "position": column.position,
        "missing_codes": column.missing_codes,
        "steps": [
            {
                "method": link.step.method.id,
                "parameters": link.step.settings,
                "learned": link.learned,
            }
            for link in column.steps
        ],
        "seen": asdict(column.seen),
        "in_percent": column.in_percent,
    }
