"""A session as JSON in gzip, whose checksum gives away any damage."""

import gzip
import json
import os
import zlib
from dataclasses import replace
from functools import lru_cache
from itertools import compress
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import quote, unquote_to_bytes

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, NonNegativeInt, PlainSerializer

from core.base.arrays import as_tuple
from core.base.messages import Refusal, phrase
from core.plan.all_facts import AllFacts
from core.plan.fact_edits import with_settings_as_facts
from core.plan.facts import ColumnFacts
from core.plan.following import steps_in_use
from core.plan.jobs import JOBS
from core.plan.plan import Plan
from core.plan.recipe_use import RecipeUse
from core.plan.rules import RowPlan
from core.plan.score import Score
from core.plan.step import KindOfSd, PlannedStep
from core.recipe.reading import recipe_in
from core.recipe.recipe import ExportLayout, Recipe
from core.recipe.schema import StepEntry
from core.recipe.writing import recipe_bytes
from core.reuse.rereading import Outline
from core.reuse.row_edits import RowEdits
from core.reuse.row_hashes import RowHashes
from core.reuse.session import Session
from core.reuse.session_migration import upgraded
from core.table.area import Area
from core.table.kinds import Kind
from core.table.labels import NO_DETAILS, Details
from core.table.origin import Paste
from core.table.read_options import Attachment, ReadOptions
from core.table.roles import Role
from core.table.table import Correction, Heading

VERSION = 2
_QUICKEST = 1  # gzip's level. A wide table's columns repeat themselves, and shrink even so.
_Made = TypeVar("_Made")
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


def _kind(value: Kind | str) -> Kind:
    return value if isinstance(value, Kind) else Kind.read(str(value))


def _kind_id(kind: Kind) -> str:
    return kind.id


class FactsEntry(_Entry):
    """What few columns have."""

    missing_codes: tuple[float | str, ...] = ()
    assumed_codes: tuple[float, ...] = ()
    keeps_codes: bool = False
    blank_impossible: bool = False
    label_details: Details = NO_DETAILS
    score: Score | None = None
    chosen_kind: Annotated[Kind, BeforeValidator(_kind), PlainSerializer(_kind_id)] | None = None
    words: tuple[str, ...] = ()
    lower_is_better: bool = False
    lowest: float | None = None
    highest: float | None = None
    rating: tuple[float, ...] = ()
    is_auto_unticked: bool = False


class PlannedStepEntry(_Entry):
    step: StepEntry
    columns: list[NonNegativeInt]
    tried: list[StepEntry]


class UseEntry(_Entry):
    """Holds the recipe itself, as its file may be moved. Its columns go by their positions."""

    recipe: str
    path: str
    backwards: bool
    partners: dict[int, int]
    inputs: dict[int, int]
    scores: dict[int, int]


class PlanEntry(_Entry):
    # Each one's name, heading with its occurrence, role and tick. A model each would be slow.
    columns: list[tuple[str, str, NonNegativeInt, str, bool]]
    facts: dict[int, FactsEntry]
    steps: list[PlannedStepEntry]
    rows: RowPlan
    use: UseEntry | None
    repeats_recipe: bool
    sd: KindOfSd | None
    job: str | None
    target: NonNegativeInt | None
    omitted: frozenset[NonNegativeInt]
    export: ExportLayout = ExportLayout()


class _RowsEntry(_Entry):
    """The rows that are corrected or left out one by one, in their order."""

    hashes: bytes
    twins: list[NonNegativeInt]
    earlier_twins: list[NonNegativeInt]
    numbers: tuple[int, ...]


class _AttachedEntry(_Entry):
    """With neither a file nor a paste, the sheet is in the table's own workbook."""

    file: Path | None
    paste: tuple[str, str, str, bool] | None
    sheet: str | None
    keys: tuple[tuple[str, str], ...]

    @classmethod
    def of(cls, attachment: Attachment) -> "_AttachedEntry":
        origin, paste = attachment.origin, None
        if isinstance(origin, Paste):
            paste = origin.text, origin.html, origin.xml, origin.is_from_spreadsheet
        file = origin if isinstance(origin, Path) else None
        return cls(file=file, paste=paste, sheet=attachment.sheet, keys=attachment.keys)

    def attachment(self) -> Attachment:
        paste = self.paste and Paste(self.paste[0], phrase("Pasted cells"), *self.paste[1:])
        return Attachment(self.file or paste, self.sheet, self.keys)


class _Record(_Entry):
    format: Literal["scalelab-session"] = "scalelab-session"
    version: int = VERSION
    fingerprint: str
    reading: _Reading
    area: str | None
    attached: _AttachedEntry | None = None
    outline: Outline
    plan: PlanEntry
    corrections: tuple[Correction, ...]
    rows: _RowsEntry | None = None


def session_bytes(session: Session) -> bytes:
    area, attached = session.reading.area, session.reading.attached
    record = _Record(
        fingerprint=session.fingerprint,
        reading=vars(replace(session.reading, area=None, attached=None)),
        attached=_AttachedEntry.of(attached) if attached else None,
        area=str(area) if area else None,
        outline=session.outline,
        plan=_plan_entry(session.plan),
        corrections=session.edits.corrections,
        rows=_rows_entry(session.edits),
    )
    return gzip.compress(record.model_dump_json(by_alias=True).encode(), _QUICKEST)


def session_in(data: bytes) -> Session:
    try:
        text = gzip.decompress(data)
        if (older := json.loads(text))["version"] == 1:
            text = json.dumps(upgraded(older)).encode()
        record = _Record.model_validate_json(text)
        if record.version != VERSION:
            raise Unreadable
        plan, area = _plan(record.plan), Area.read(record.area) if record.area else None
        reading = replace(ReadOptions(**dict[str, Any](record.reading)), area=area)
        if record.attached:
            reading = replace(reading, attached=record.attached.attachment())
        edits = _edits(RowEdits(record.corrections, plan.omitted), record.rows)
    except (
        OSError,
        EOFError,
        zlib.error,
        ValueError,
        TypeError,
        LookupError,
        OverflowError,
        AttributeError,
        Refusal,
    ) as failure:
        raise Unreadable from failure
    if not (_is_sound(plan) and plan.width == len(record.outline.names)):
        raise Unreadable
    is_older = older["version"] == 1
    plan = with_settings_as_facts(plan) if is_older else plan
    return Session(
        record.fingerprint, reading, record.outline, plan, edits, has_older_guesses=is_older
    )


def _plan_entry(plan: Plan) -> PlanEntry:
    usual, keys = tuple(vars(FactsEntry()).values()), attrgetter(*FactsEntry.model_fields)
    every = plan.columns
    headings = every.written_names, every.occurrences.tolist()
    roles, ticks = every.each(lambda c: c.role.name), plan.has_results.tolist()
    columns = list(zip(plan.names, *headings, roles, ticks, strict=True))
    entries = every.each(lambda c: None if keys(c) == usual else _like(FactsEntry, c))
    facts = dict(compress(enumerate(entries), entries))
    steps = [
        PlannedStepEntry.model_construct(
            step=StepEntry.of(p.step),
            columns=list(as_tuple(np.sort(p.positions))),
            tried=list(map(StepEntry.of, p.tried)),
        )
        for p in (() if plan.use else plan.steps)
    ]
    # Checking, and thereby copying, the lists of a wide table would stall the window.
    entry = _like(PlanEntry, plan, columns=[], facts=facts, steps=steps, use=_use_entry(plan.use))
    return entry.model_copy(update={"columns": columns})


def _plan(entry: PlanEntry) -> Plan:
    columns = [
        ColumnFacts(name, Heading(heading, occurrence), Role[role], ticked)
        for name, heading, occurrence, role, ticked in entry.columns
    ]
    for position, facts in entry.facts.items():
        columns[position] = replace(columns[position], **vars(facts))
    use = _use(entry.use)
    steps = tuple(
        PlannedStep(p.step.step, frozenset(p.columns), tuple(tried.step for tried in p.tried))
        for p in entry.steps
    )
    return _like(
        Plan,
        entry,
        columns=AllFacts.of(columns),
        steps=steps_in_use(use) if use else steps,
        use=use,
    )


def _is_sound(plan: Plan) -> bool:
    """Whether everything that it points to is there."""
    use, everyone = plan.use, set(range(len(plan.columns)))
    used = plan.rows.positions.union(*(planned.step.positions for planned in plan.steps))
    used |= {*use.partners, *use.inputs.values()} if use else set()
    scores = plan.score_definitions
    return (
        used.union(*(score.groups for score in scores.values())) <= set(range(plan.width))
        and all(planned.columns <= everyone for planned in plan.steps)
        and plan.job in (None, *JOBS)
        and plan.target in (None, *everyone)
        and plan.rows.is_valid
        and not any(column.score for column in plan.columns[: plan.width].shared)
        and all(0 <= p < own for own, score in scores.items() for p in score.positions)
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
    return kind(
        **{key: getattr(other, key) for key in kind.__annotations__.keys() - changes}, **changes
    )


def _use_entry(use: RecipeUse | None) -> UseEntry | None:
    if use is None:
        return None
    return UseEntry(
        recipe=_recipe_text(use.recipe, with_numbers=use.training_file is None),
        path=quote(os.fsencode(use.path.absolute())),  # a file's name need not be Unicode
        backwards=use.backwards,
        partners={position: column.position for position, column in use.partners.items()},
        inputs=dict(use.inputs),
        scores={position: column.position for position, column in use.scores.items()},
    )


@lru_cache(1)  # the work is saved at every change, and a wide table's recipe takes a second
def _recipe_text(recipe: Recipe, *, with_numbers: bool) -> str:
    return recipe_bytes(recipe if with_numbers else recipe.without_numbers()).decode()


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
