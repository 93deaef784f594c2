"""A plan together with the numbers that were learned from the data."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np
import pyarrow as pa

from core.base.cache import lazy
from core.base.messages import Message, Refusal, error, excerpt, phrase, truncated_list, warning
from core.plan.rules import RowPlan, is_first, withheld
from core.plan.score import Score
from core.plan.step import Step, merged_labels
from core.recipe.fitted_step import FittedStep
from core.recipe.seen import Seen
from core.recipe.source import SourceColumn, SourceShape
from core.steps.parameters import SAME_LABELS
from core.table.kinds import Kind
from core.table.labels import NO_DETAILS, indices_among, merged

NO_COLUMN_LEFT = error("The steps drop every column. Loosen their limits.")
GroupLabels = Sequence[tuple[str, ...]]  # for each group, its label in each grouping column
ONLY_STEPS = error(
    "This recipe holds its steps without their numbers, which would give away single people or "
    "rows. It can only be learned again. For the numbers, choose Save recipe on its own table."
)


@dataclass(frozen=True)
class ExportLayout:
    """How the results go out, which must be the same for each wave of data."""

    beside: bool = False
    places: int | None = None
    as_grids: bool = False


@dataclass(frozen=True, eq=False)
class ColumnRecipe(SourceColumn):
    """One that goes through steps."""

    seen: Seen = field(default_factory=Seen.nothing)
    score: Score | None = None  # if it is no column of the source
    # If its steps get each label's place in this list. None stands for one that they do not need.
    labels: tuple[str | None, ...] | None = None


@dataclass(frozen=True, eq=False)
class RecipeStep:
    columns: tuple[int, ...]  # their positions, one for each line of the fit
    fit: FittedStep
    has_tiny_group: bool = False  # whose numbers come from one or two rows
    without_spread: frozenset[int] = frozenset()  # the columns that needed another divisor

    @property
    def step(self) -> Step:
        return self.fit.step

    @lazy
    def fit_indices(self) -> dict[int, int]:
        return {position: place for place, position in enumerate(self.columns)}

    def of(self, position: int) -> FittedStep:
        return self.fit.take(slice(self.fit_indices[position], self.fit_indices[position] + 1))

    def with_step(self, step: Step) -> "RecipeStep":
        return replace(self, fit=replace(self.fit, step=step))


@dataclass(frozen=True)
class Target:
    """The column that a model is to predict."""

    name: str
    position: int | None = None  # if the recipe scales it


@dataclass(frozen=True, eq=False)
class Recipe:
    columns: tuple[ColumnRecipe, ...]
    steps: tuple[RecipeStep, ...]
    source: SourceShape
    rows: RowPlan = field(default_factory=RowPlan)
    inputs: tuple[SourceColumn, ...] = ()  # the columns that rules, steps and scores name
    groups: Mapping[tuple[int, ...], GroupLabels] = field(default_factory=dict)  # by their columns
    scores: tuple[ColumnRecipe, ...] = ()  # their positions follow the source's
    target: Target | None = None
    export: ExportLayout = field(default_factory=ExportLayout)
    belongs_to: tuple[str, ...] = ()  # the files beside it that it scaled
    has_numbers: bool = True  # else they must be learned again
    kinds: Mapping[str, Kind] = field(default_factory=dict)  # that the user chose, by column name
    unscaled: tuple[int, ...] = ()  # the plain numbers that a model can take as they are
    job: str | None = None  # the id of the one that it was made for

    def steps_of(self, position: int) -> list[RecipeStep]:
        return [saved for saved in self.steps if position in saved.fit_indices]

    def groups_of(self, step: Step) -> GroupLabels:
        """Give the groups for which a step has numbers, or none if all rows share them."""
        return self.groups.get(self.rows.groups_in_use(step), ())

    @lazy
    def dropped(self) -> frozenset[int]:
        steps = self.steps if self.has_numbers else ()
        return frozenset(
            s.columns[i] for s in steps for i in np.flatnonzero(s.fit.dropped).tolist()
        )

    @property
    def dropped_names(self) -> list[str]:
        """Of the columns that the user leaves out of the export."""
        return [name for name, kind in self.kinds.items() if kind is Kind.DROPPED]

    @property
    def target_column(self) -> SourceColumn | None:
        """The target, if it has steps or missing codes."""
        unscaled = (c for c in self.inputs if self.target and c.name == self.target.name)
        return self.scaled_target or next(unscaled, None)

    @property
    def optional_target(self) -> SourceColumn | None:
        """The scaled target, if the other columns have results without it."""
        target, scores = self.scaled_target, (c.score for c in self.scores if c.score)
        needed = self.operands.union(self.grouping, *(score.positions for score in scores))
        return (
            target if target and len(self.columns) > 1 and target.position not in needed else None
        )

    @lazy
    def encoded(self) -> frozenset[int]:
        return frozenset(p for s in self.steps if s.step.method.makes_columns for p in s.columns)

    @property
    def scaled_target(self) -> ColumnRecipe | None:
        position = self.target and self.target.position
        return next((column for column in self.columns if column.position == position), None)

    @lazy
    def written_names(self) -> list[str]:
        """The source's names by position, as far as they are known."""
        names = list(self.source.names) or [""] * self.source.width
        for column in (*self.columns, *self.needed_inputs):
            names[column.position] = column.heading.text
        return names

    @lazy
    def names(self) -> dict[int, str]:
        """The names of all the columns and scores that it knows of."""
        return {c.position: c.name for c in (*self.inputs, *self.columns, *self.scores)}

    @lazy
    def inputs_by_position(self) -> dict[int, SourceColumn]:
        return {column.position: column for column in self.inputs}

    @lazy
    def grouping(self) -> set[int]:
        """The columns that give groups wherever it is used."""
        return set(self.rows.groups).union(*(self.rows.groups_needed(s.step) for s in self.steps))

    @property
    def compares_rows(self) -> bool:
        """Whether it has groups or reference rows, of which the next table mostly has its own."""
        return bool(self.grouping) or any(self.rows.reference_of(s.step) for s in self.steps)

    @property
    def follows_time(self) -> bool:
        """Whether a row's results need the rows before it."""
        return any(saved.step.follows_time for saved in self.steps)

    @lazy
    def operands(self) -> set[int]:
        return {position for saved in self.steps for position in saved.step.operands.values()}

    @lazy
    def needed_inputs(self) -> list[SourceColumn]:
        """The inputs without which it cannot scale. The others serve only to learn again."""
        scores = [column.score for column in self.scores if column.score]
        terms = {p for score in scores for p in score.positions} - {
            c.position for c in self.columns
        }
        needed = terms.union(self.grouping, self.operands, *(score.groups for score in scores))
        if self.follows_time and isinstance(self.rows.time, int):
            needed.add(self.rows.time)
        return [column for column in self.inputs if column.position in needed]

    @lazy
    def identifiers(self) -> set[int]:
        return {column.position for column in (*self.inputs, *self.columns) if column.identifies}

    def reveals_individuals(self, saved: RecipeStep) -> bool:
        """Whether a step's groups are people, or some of its numbers come from one or two rows."""
        groups = self.rows.groups_in_use(saved.step)
        has_one_row = bool(groups) and is_first(self.rows.reference_of(saved.step))
        return saved.has_tiny_group or has_one_row or not self.identifiers.isdisjoint(groups)

    @lazy
    def privacy_notices(self) -> list[Message]:
        """What to say wherever the recipe is saved."""
        rules = [*self.rows.rules, *(rule for saved in self.steps for rule in saved.step.rules)]
        named = {rule.position for rule in rules if withheld(rule, self.identifiers) != rule}
        if self.has_numbers:
            named |= self.identifiers.intersection(self.rows.groups)
            named |= {column.position for column in self.columns if column.identifies}
            for saved in self.steps:
                if saved.step.method.holds_data or self.reveals_individuals(saved):
                    named.update(saved.columns)
        wording = phrase(
            "The recipe holds values from your data, in {columns}. Share it as you would the data."
        )
        names = truncated_list([excerpt(self.names[position]) for position in sorted(named)[:6]])
        return [warning(wording, columns=names)] if named else []

    def without_names(self) -> "Recipe":
        """Keep only the column of each rule that picks rows by an ID or a name, and merge none."""
        steps = (saved.with_step(self._step_without_names(saved)) for saved in self.steps)
        rows = self.rows.with_each(lambda rule: withheld(rule, self.identifiers))
        return replace(self, rows=rows, steps=tuple(steps))

    def _step_without_names(self, saved: RecipeStep) -> Step:
        step = saved.step.withholding(self.identifiers)
        pairs = merged_labels([step]) if self.has_numbers else ()
        if not pairs or self.identifiers.isdisjoint(saved.columns):
            return step
        others = (c for c in self.columns if c.position in saved.fit_indices and not c.identifies)
        public = [label for column in others for label in column.labels or ()]
        targets = merged(pa.array([label for label, _ in pairs]), pairs, NO_DETAILS)
        is_public = indices_among(targets, public, NO_DETAILS) < len(public)
        kept = compress(step.settings[SAME_LABELS.key], is_public)
        return step.with_setting(SAME_LABELS.key, tuple(kept))

    def anonymised(self) -> "Recipe":
        """Give what may be saved unasked: all of it, or else no more than gives nobody away."""
        recipe = self.without_names() if self.privacy_notices else self
        return self.without_numbers() if recipe.privacy_notices else recipe

    def without_numbers(self) -> "Recipe":
        return replace(self.without_names(), has_numbers=False, groups={})

    def check_has_numbers(self) -> None:
        if not self.has_numbers:
            raise Refusal(ONLY_STEPS, "relearn")

    def check_can_turn_back(self) -> None:
        self.check_has_numbers()
        if not self.columns:
            raise Refusal(error("This recipe only adds scores, so it has no column to turn back."))
        if self._one_way.keys() >= {column.position for column in self.columns} - self.dropped:
            raise Refusal(next(iter(self._one_way.values()), NO_COLUMN_LEFT))

    def why_one_way(self, position: int) -> Message | None:
        """Say so if a column cannot be turned back."""
        return self._one_way.get(position)

    @lazy
    def _one_way(self) -> dict[int, Message]:
        wording = error(
            "{column} cannot be turned back, because of its step {method} ({name}). Go back to the "
            "original file."
        )
        scores, found = {score.position for score in self.scores}, dict[int, Message]()
        for saved in self.steps:
            method, others = saved.step.method, saved.step.operands.values()
            for p in (p for p in saved.columns if p not in scores):
                if not method.is_invertible or (others and p in self._needed_by(others)):
                    name = excerpt(self.names[p])
                    found[p] = wording.with_values(column=name, method=method.label, name=method.id)
        return found

    def _needed_by(self, positions: Iterable[int]) -> set[int]:
        """Give these columns, and all whose original numbers they need in turn."""
        found, waiting = set[int](), list(positions)
        while waiting:
            found.add(position := waiting.pop())
            steps = (saved.step for saved in self.steps_of(position))
            waiting += {other for step in steps for other in step.operands.values()} - found
        return found
