"""The entries of a recipe file, read and written. See docs/reference/recipes.md."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, Self, TypeVar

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
from core.base.progress import wait_if_busy
from core.plan.rules import Reference, RowPlan, is_valid
from core.plan.score import Score
from core.plan.step import Step
from core.recipe.recipe import ExportLayout, Target
from core.steps import METHODS, Method, OtherColumn
from core.table.kinds import Kind
from core.table.labels import Detail
from core.table.read_options import GridMode
from core.table.table import Heading

VERSION = 3
MAX_BYTES = 100 * 10**6
# An entry for each column. With groups, that is a list again. Null has learned nothing.
Numbers = list[float | None] | list[list[float | None] | None] | list[list[list[float] | None]]
Setting = bool | int | float | str | tuple[float, ...] | tuple[str, ...] | None
GroupLabels = Annotated[list[tuple[str, ...]], Field(max_length=MAX_GROUPS)]
KindId = Annotated[str, Field(pattern=f"^({'|'.join(kind.id for kind in Kind)})$")]
_Value = TypeVar("_Value")


class InvalidEntry(ValueError):
    """No table could have given an entry."""


class UnknownMethod(ValueError):
    """It comes from a newer release, or is misspelled."""


def require(holds: object) -> None:
    if not holds:
        raise InvalidEntry


def _giving_way(value: _Value) -> _Value:
    wait_if_busy()
    return value


# For one field of each column. Else pydantic keeps Python's lock from the window through them all.
Pausing = Annotated[_Value, AfterValidator(_giving_way), PlainSerializer(_giving_way)]


class StrictModel(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False, validate_by_name=True)


class Stamp(StrictModel):
    format: str
    version: PositiveInt


class StepEntry(StrictModel):
    """Remembered files hold steps in the same way."""

    method: str
    parameters: dict[str, Setting] = {}
    by: tuple[NonNegativeInt, ...] | None = None
    reference: Reference | None = Field(None, alias="from")

    @classmethod
    def of(cls, step: Step, **more: Any) -> Self:
        fields = {"method": step.method.id, "by": step.groups, "reference": step.reference}
        return cls.model_construct(parameters=dict(step.settings), **fields, **more)  # type: ignore[arg-type]

    @property
    def step(self) -> Step:
        step = step_of(self.method, self.parameters)
        require(is_valid(self.reference))
        return Step(step.method, step.values, self.by, self.reference)


class FittedStepEntry(StepEntry):
    columns: Annotated[tuple[NonNegativeInt, ...], Field(min_length=1)]
    learned: dict[str, Numbers] | None = None
    has_tiny_group: bool | None = None
    without_spread: tuple[NonNegativeInt, ...] | None = None


class GroupsEntry(StrictModel):
    by: tuple[NonNegativeInt, ...]
    labels: GroupLabels


class GroupsSeenEntry(StrictModel):
    count: list[NonNegativeInt]
    min: list[float | None]
    max: list[float | None]


class SeenEntry(StrictModel):
    count: PositiveInt
    missing: NonNegativeInt
    min: float
    median: float | None = None
    max: float
    results: tuple[float, float] | None = None
    groups: GroupsSeenEntry | None = None


class InputEntry(StrictModel):
    name: Annotated[str, Field(min_length=1)]
    heading: Heading | None = None
    position: Pausing[NonNegativeInt]
    missing_codes: list[float | str] = []
    in_percent: bool | None = None
    has_unit: bool | None = None
    is_spelled: bool | None = None
    labels_differ_by: list[Detail] | None = None
    identifies: bool | None = None
    words: tuple[str, ...] | None = None


class ColumnEntry(InputEntry):
    score: Score | None = None
    labels: tuple[str | None, ...] | None = None
    seen: SeenEntry | None = None


_IF_SET = Field(exclude_if=lambda value: not value)


class SourceEntry(StrictModel):
    header: bool
    width: Annotated[int, Field(gt=0, le=MAX_COLUMNS)]
    names: tuple[str, ...] = ()
    header_row: NonNegativeInt | None = None
    first_row: PositiveInt | None = None
    first_column: Annotated[int, Field(ge=0, le=MAX_COLUMNS)] = 0
    turned: bool = False
    tidy: bool = False
    attached: Annotated[NonNegativeInt, _IF_SET] = 0
    samples: Annotated[tuple[str, ...], _IF_SET] = ()
    drop_features: Annotated[tuple[str, ...], _IF_SET] = ()
    turns_all: Annotated[bool, _IF_SET] = False
    plates: bool | None = None
    grids: GridMode | None = None


class RecipeFile(Stamp):
    belongs_to: tuple[str, ...] = ()
    source: SourceEntry
    has_numbers: bool = True
    job: str | None = None
    export: ExportLayout | None = None
    target: Target | None = None
    kinds: dict[str, KindId] | None = None
    unscaled: tuple[NonNegativeInt, ...] | None = None
    rows: RowPlan | None = None
    inputs: list[InputEntry] | None = None
    groups: list[GroupsEntry] | None = None
    columns: Annotated[
        list[ColumnEntry], Field(min_length=1, max_length=MAX_COLUMNS, fail_fast=True)
    ]
    steps: list[FittedStepEntry]


def step_of(method: str, settings: Mapping[str, object]) -> Step:
    """A parameter that a file lacks is newer than the file, and gets its default."""
    if method not in METHODS:
        raise UnknownMethod(method)
    return _checked_step(METHODS[method], **settings)


@lru_cache(typed=True)  # thousands of columns have the same steps
def _checked_step(method: Method, /, **settings: object) -> Step:
    declared = {parameter.key: parameter for parameter in method.parameters}
    for key, value in settings.items():
        require(key in declared)
        if type(value) is int and not isinstance(declared[key], OtherColumn):
            require(abs(value) < 2**53)
            settings[key] = float(value)
        require(declared[key].accepts(settings[key]))
    return Step.of(method, **settings)
