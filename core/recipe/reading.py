"""Reading and checking a recipe's file. Each version only adds entries to the one before."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pydantic import ValidationError

from core.base.arrays import Flags
from core.base.messages import Message, Refusal, error, excerpt, note, phrase
from core.base.recipe_stamp import FORMAT, opens_like_a_recipe
from core.steps import METHODS, Method
from core.steps.contract import entries
from core.pipeline.chain import Chain
from core.recipe.recipe import ColumnRecipe, Export, Preparation, Recipe, SourceColumn, SourceShape
from core.recipe.schema import (
    ColumnEntry,
    Document,
    GroupsSeenEntry,
    Numbers,
    Stamp,
)
from core.plan.rules import RowPlan
from core.pipeline.scores import objection
from core.plan.step import BASELINE, FittedStep, Step
from core.table.groups import joined_keys
from core.table.labels import Details
from core.table.table import Heading

VERSION = 3
MAX_BYTES = 100 * 10**6
MOST_PLACES = 15


class _Impossible(ValueError):
    """No table could have given an entry."""


def load_recipe(path: Path) -> Recipe:
    """Read a recipe, or refuse it. Nothing in the file is ever executed."""
    return recipe_in(_contents(path), path)


def recipe_in(data: bytes, path: Path) -> Recipe:
    try:
        stamp = Stamp.model_validate_json(data)
    except ValidationError as failure:
        if opens_like_a_recipe(data):
            raise _damaged(path, phrase("it is cut short or garbled")) from failure
        stamp = None
    if stamp is None or stamp.format != FORMAT:
        wording = phrase("{file} is not a ScaleLab recipe. Choose a file that Save recipe wrote.")
        raise Refusal(error(wording, file=path.name))
    if stamp.version > VERSION:
        raise _newer(path)
    try:
        # A misspelled rule, if ignored, would give wrong numbers. Version 1 has no rules.
        document = Document.model_validate_json(data, extra="forbid" if stamp.version > 1 else None)
    except ValidationError as failure:
        place = ".".join(map(str, failure.errors()[0]["loc"][:6]))
        raise _damaged(
            path, note("its entry {entry} is absent or impossible", entry=excerpt(place, 60))
        ) from failure

    try:
        return _recipe(document, path)
    except _Impossible as failure:
        raise _damaged(path, phrase("it is cut short or garbled")) from failure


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


def _recipe(document: Document, path: Path) -> Recipe:
    source, rows, groups = document.source, document.rows or RowPlan(), document.groups or []
    twins, columns = Counter[str](), []
    for entry in document.columns:
        if any(step.method not in METHODS for step in entry.steps):
            raise _newer(path)
        heading = entry.heading or Heading(entry.name if source.header else "", twins[entry.name])
        twins[entry.name] += 1
        try:
            _require((entry.position < source.width) == (entry.score is None))
            _require(heading.occurrence >= 0 and _has_its_stages(entry, document))
            columns.append(
                _column(entry, heading, len(groups), is_evened=bool(document.row_step))
                if document.has_numbers
                else _unfitted_column(entry, heading)
            )
        except _Impossible as failure:
            cause = phrase("the settings or numbers of {column} are impossible")
            raise _damaged(path, cause.about(column=excerpt(entry.name))) from failure
    positions = {column.position for column in columns}
    if len(positions) < len(columns):
        raise _damaged(path, phrase("two of its columns have the same position"))
    inputs = tuple(
        SourceColumn(
            entry.name,
            entry.heading or Heading(entry.name, 0),
            entry.position,
            in_percent=entry.in_percent,
            has_unit=entry.has_unit,
            label_details=frozenset(entry.labels_differ_by or ()),
            identifies=entry.identifies,
        )
        for entry in document.inputs or ()
    )
    _require(len(source.names) in (0, source.width) and rows.is_sound)
    step, known = document.row_step, {column.position for column in inputs}
    _require(
        rows.positions <= known and (step is None or (step.is_sound and step.positions <= known))
    )
    scores = [column for column in columns if column.score]
    known |= positions - {column.position for column in scores}
    plain = frozenset(known)
    for column in scores:  # each is made of those before it
        assert column.score
        terms = column.score.positions
        _require(known.issuperset(terms))
        _require(column.score.how != "rank" or (len(terms) == 1 and terms[0] not in plain))
        known.add(column.position)
    _require(all(position < source.width for position in rows.groups))
    details = {column.position: column.label_details for column in inputs}
    by_column = [details[position] for position in rows.groups if document.has_numbers]
    _require(positions.isdisjoint(rows.groups) and _are_distinct(groups, by_column))
    export = document.export or Export()
    _require(export.places is None or 0 <= export.places <= MOST_PLACES)
    header_row = int(source.header) if source.header_row is None else source.header_row
    first_row = source.first_row or header_row + 1
    shape = SourceShape(
        source.header,
        source.width,
        source.names,
        header_row,
        first_row,
        source.first_column,
        source.turned,
    )
    codes = {e.position: tuple(e.missing_codes) for e in document.inputs or () if e.missing_codes}
    scaled = tuple(column for column in columns if column.score is None)
    recipe = Recipe(
        scaled,
        shape,
        rows,
        inputs,
        groups,
        document.belongs_to,
        document.fill,
        step,
        tuple(scores),
        codes,
        document.target,
        export,
        document.has_numbers,
    )
    _require(not recipe.target or recipe.target.position is None or bool(recipe.scaled_target))
    _require(all(column.position < source.width for column in recipe.needed_inputs))
    return recipe


def _has_its_stages(entry: ColumnEntry, document: Document) -> bool:
    """Whether a column has the numbers of each stage that the recipe has, and no others."""
    saved = [numbers is not None for numbers in (entry.fill, entry.baseline, entry.profile)]
    if entry.score or not document.has_numbers:
        return not any(saved) and not (entry.score and objection(entry.score))
    rows, step = document.rows, document.row_step
    return saved == [bool(document.fill), bool(rows and rows.baseline), bool(step and step.learns)]


def _are_distinct(groups: Sequence[tuple[str, ...]], details: Sequence[Details]) -> bool:
    if not groups or any(len(labels) != len(details) for labels in groups):
        return not groups and not details
    labels = [pa.array(texts, pa.string()) for texts in zip(*groups, strict=True)]
    return bool(labels) and len(joined_keys(labels, details).unique()) == len(groups)


def _unfitted_column(entry: ColumnEntry, heading: Heading) -> ColumnRecipe:
    steps = (_step(METHODS[saved.method], **saved.parameters) for saved in entry.steps)
    unknown = np.full(1, np.nan)
    chain = Chain(tuple(FittedStep(step, {}) for step in steps), unknown, unknown, np.nan)
    codes, counts = tuple(entry.missing_codes), np.zeros(1, np.intp)
    return ColumnRecipe(
        entry.name, heading, entry.position, codes, chain, counts, 0, score=entry.score
    )


def _column(entry: ColumnEntry, heading: Heading, groups: int, *, is_evened: bool) -> ColumnRecipe:
    if (seen := entry.seen) is None:
        raise _Impossible
    by_group = seen.groups or GroupsSeenEntry(count=[seen.count], min=[seen.min], max=[seen.max])
    lows, highs, counts = entries(by_group.min), entries(by_group.max), np.array(by_group.count)
    _require(len(lows) == len(highs) == len(counts) == max(groups, 1))
    median = seen.min / 2 + seen.max / 2 if seen.median is None else seen.median
    known = lows <= highs
    _require(seen.min <= median <= seen.max and known.any() and (known | np.isnan(lows)).all())
    steps = [
        _fitted(_step(METHODS[s.method], **s.parameters), s.learned or {}, known, groups)
        for s in entry.steps
    ]
    stages: list[Any] = [entry.fill, entry.baseline if is_evened else None, entry.profile]
    _require(
        all(
            numbers is None or np.shape(np.array(numbers, object)) == lows.shape
            for numbers in stages
        )
    )
    preparation = Preparation(
        *(None if numbers is None else entries(numbers) for numbers in stages)
    )
    if entry.baseline is not None and not is_evened:
        steps.insert(0, _fitted(BASELINE, {"mean": entry.baseline}, known, groups))
    chain = Chain(tuple(steps), lows, highs, median)
    _require(not np.isnan(chain.ends[:, known]).any())
    codes = tuple(entry.missing_codes)
    return ColumnRecipe(
        entry.name,
        heading,
        entry.position,
        codes,
        chain,
        counts,
        seen.missing,
        preparation,
        entry.score,
        in_percent=entry.in_percent,
        has_unit=entry.has_unit,
    )


@lru_cache(typed=True)  # thousands of columns have the same steps
def _step(method: Method, /, **settings: object) -> Step:
    """A parameter that the file lacks is newer than the file, and gets its default."""
    declared = {parameter.key: parameter for parameter in method.parameters}
    _require(all(key in declared and declared[key].accepts(v) for key, v in settings.items()))
    step = Step.of(method, **settings)
    _require(method.objection(step.settings) is None)
    return step


def _fitted(step: Step, saved: dict[str, Numbers], known: Flags, groups: int) -> FittedStep:
    method, learned = step.method, {}
    _require(saved.keys() == method.learns.keys())
    for key, numbers in saved.items():
        values: Any = numbers if groups else [numbers]
        _require(isinstance(values, list) and len(values) == len(known))
        kinds = {type(value) for value, is_known in zip(values, known, strict=True) if is_known}
        _require(kinds == {method.learns[key]})
        _require(groups > 0 or method.learns[key] is float or set(map(type, values[0])) == {float})
        learned[key] = entries(
            [v if is_known else None for v, is_known in zip(values, known, strict=True)]
        )
    fit = FittedStep(step, learned)
    _require(all(method.is_sound(fit.numbers(entry)) for entry in np.flatnonzero(known).tolist()))
    return fit


def _require(holds: bool | np.bool_) -> None:
    if not holds:
        raise _Impossible


def _damaged(path: Path, cause: Message) -> Refusal:
    wording = phrase("The recipe {file} is damaged: {cause}. Save it again from the original data.")
    return Refusal(error(wording, file=path.name, cause=cause))


def _newer(path: Path) -> Refusal:
    wording = phrase(
        "{file} was made by a newer ScaleLab, or uses an unknown method. Update ScaleLab."
    )
    return Refusal(error(wording, file=path.name))
