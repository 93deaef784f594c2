"""The entries of a recipe file, for reading and for writing. docs/recipes.md describes them."""

from typing import Annotated, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PlainSerializer,
    PositiveInt,
)

from core.base.limits import MAX_COLUMNS, MAX_GROUPS
from core.base.progress import give_way
from core.recipe.recipe import Export, Target
from core.plan.rules import RowPlan
from core.plan.score import Fill, RowStep, Score
from core.plan.step import MAX_STEPS
from core.table.labels import Detail
from core.table.table import Heading

# With groups, each number becomes a list, in which null marks a group that learned nothing.
Numbers = float | list[float | None] | list[list[float] | None]
_Value = TypeVar("_Value")


def _after_a_pause(value: _Value) -> _Value:
    give_way()
    return value


# For one field of each column. Else pydantic keeps Python's lock from the window through them all.
Pausing = Annotated[_Value, AfterValidator(_after_a_pause), PlainSerializer(_after_a_pause)]


class _Entry(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)


class Stamp(_Entry):
    format: str
    version: PositiveInt


class StepEntry(_Entry):
    method: str
    parameters: dict[str, bool | float | str | None]
    learned: dict[str, Numbers] | None = None


class GroupsSeenEntry(_Entry):
    count: list[NonNegativeInt]
    min: list[float | None]
    max: list[float | None]


class SeenEntry(_Entry):
    count: PositiveInt
    missing: NonNegativeInt
    min: float
    median: float | None = None
    max: float
    groups: GroupsSeenEntry | None = None


class _SourceColumnEntry(_Entry):
    name: Annotated[str, Field(min_length=1)]
    heading: Heading | None = None
    position: Pausing[NonNegativeInt]
    missing_codes: list[float | str] = []
    in_percent: bool = False
    has_unit: bool = False


class InputEntry(_SourceColumnEntry):
    labels_differ_by: list[Detail] | None = None
    identifies: bool = False


class ColumnEntry(_SourceColumnEntry):
    score: Score | None = None
    fill: list[float | None] | None = None
    baseline: Numbers | None = None
    profile: list[float | None] | None = None
    steps: Annotated[list[StepEntry], Field(min_length=1, max_length=MAX_STEPS)]
    seen: SeenEntry | None = None


class SourceEntry(_Entry):
    header: bool
    width: Annotated[int, Field(gt=0, le=MAX_COLUMNS)]
    names: tuple[str, ...] = ()
    header_row: NonNegativeInt | None = None
    first_row: PositiveInt | None = None
    first_column: Annotated[int, Field(ge=0, le=MAX_COLUMNS)] = 0
    turned: bool = False


class Document(Stamp):
    belongs_to: tuple[str, ...] = ()
    source: SourceEntry
    has_numbers: bool = True
    export: Export | None = None
    target: Target | None = None
    rows: RowPlan | None = None
    fill: Fill | None = None
    row_step: RowStep | None = None
    inputs: list[InputEntry] | None = None
    groups: Annotated[list[tuple[str, ...]], Field(max_length=MAX_GROUPS)] | None = None
    columns: Annotated[
        list[ColumnEntry], Field(min_length=1, max_length=MAX_COLUMNS, fail_fast=True)
    ]
