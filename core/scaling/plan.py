"""What the user asked for: which columns to scale, with which steps, learning from which rows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Self

from core.base.messages import Refusal, error, excerpt, phrase
from core.methods import METHODS, Choice, Method
from core.scaling.recipe import ColumnRecipe, Recipe
from core.scaling.rows import MarkedSplit, Split
from core.scaling.step import Step
from core.table.column import Column, MissingCode
from core.table.names import told_apart
from core.table.roles import Role, role_of
from core.table.suspects import sure_codes
from core.table.table import Heading, Table

RESULT_ENDING = "_scaled"
DEFAULT_STEPS = (Step.of(METHODS["standard"]),)


@dataclass(frozen=True)
class ColumnPlan:
    """One column's part of a plan. An unticked column remembers its steps."""

    name: str
    heading: Heading
    role: Role
    ticked: bool
    steps: tuple[Step, ...] = DEFAULT_STEPS
    missing_codes: tuple[MissingCode, ...] = ()
    assumed_codes: tuple[float, ...] = ()  # those of them that the user did not declare
    stored: ColumnRecipe | None = None  # numbers to use as they are, instead of learning
    blank_impossible: bool = False  # leave a value with no result blank, instead of refusing
    tried: tuple[Step, ...] = field(default=(), compare=False)  # each method's latest settings

    @classmethod
    def default_for(cls, column: Column, name: str, heading: Heading, *, keep_codes: bool) -> Self:
        codes = () if keep_codes or not column.is_numeric else sure_codes(column.values)
        role = role_of(column.without(codes), name)
        return cls(name, heading, role, role is Role.MEASUREMENT, DEFAULT_STEPS, codes, codes)

    @property
    def can_be_scaled(self) -> bool:
        # A recipe has work even in a column without numbers: it blanks the missing codes.
        return self.role is not Role.TEXT and (self.role is not Role.EMPTY or bool(self.stored))

    def with_tick(self, ticked: bool) -> "ColumnPlan":
        return replace(self, ticked=ticked and self.can_be_scaled)

    def with_missing(self, codes: tuple[MissingCode, ...], column: Column) -> "ColumnPlan":
        """Declare missing codes. Without them, a column of text may turn out to be numbers."""
        if not codes and not self.missing_codes:
            return self
        role = role_of(column.without(codes), self.name)
        ticked = self.ticked if self.can_be_scaled else role is Role.MEASUREMENT
        assumed = tuple(code for code in self.assumed_codes if code in codes)
        changed = replace(self, missing_codes=codes, assumed_codes=assumed, role=role)
        return changed.with_tick(ticked)

    @property
    def declared_codes(self) -> tuple[MissingCode, ...]:
        """The codes that the user gave for this table, and did not get from us or a recipe."""
        inherited = self.stored.missing_codes if self.stored and not self.stored.backwards else ()
        others = self.assumed_codes + inherited
        return tuple(code for code in self.missing_codes if code not in others)

    def last_step(self, method: Method) -> Step:
        """Give the method with the settings that it last had here."""
        used = (step for step in (*self.steps, *self.tried) if step.method is method)
        return next(used, None) or Step.of(method)

    def with_advice(self, step: Step) -> "ColumnPlan":
        """Use a suggested step, but keep the conventions that the user chose, such as N − 1."""
        last = self.last_step(step.method)
        for parameter in step.method.parameters:
            if isinstance(parameter, Choice) and parameter.advanced:
                step = step.having(parameter.key, last.settings[parameter.key])
        return self.with_steps((step,))

    def with_steps(self, steps: tuple[Step, ...]) -> "ColumnPlan":
        """Use these steps, and tick the column: choosing a method is asking for it."""
        # Consent to lose values was given for these methods, and not for others.
        same = [step.method for step in steps] == [step.method for step in self.steps]
        tried = tuple({step.method: step for step in (*self.tried, *self.steps)}.values())
        consent = self.blank_impossible and same
        return replace(self, steps=steps, blank_impossible=consent, tried=tried).with_tick(True)


@dataclass(frozen=True, eq=False)
class RecipeUse:
    """A saved recipe that a plan follows."""

    recipe: Recipe
    path: Path
    backwards: bool = False


@dataclass(frozen=True)
class Plan:
    """A ColumnPlan for every column of a table, by position."""

    columns: tuple[ColumnPlan, ...] = ()
    split: Split | None = None  # None learns from all rows
    use: RecipeUse | None = None

    @classmethod
    def default_for(cls, table: Table) -> "Plan":
        """Standardise the measurements, and leave the rest alone."""
        default = partial(ColumnPlan.default_for, keep_codes=table.source.options.keep_codes)
        return cls(tuple(map(default, table.columns, table.names, table.headings)))

    def __getitem__(self, position: int) -> ColumnPlan:
        return self.columns[position]

    @property
    def backwards(self) -> bool:
        return bool(self.use and self.use.backwards)

    @property
    def active_split(self) -> Split | None:
        """The split in force. While a recipe is in use nothing is learned, so it rests."""
        return None if self.use else self.split

    @property
    def leaves_blanks(self) -> bool:
        return any(self[position].blank_impossible for position in self.ticked)

    @property
    def result_suffix(self) -> str:
        return "_unscaled" if self.backwards else RESULT_ENDING

    @property
    def foremost(self) -> int:
        """The column to show first."""
        return next(iter(self.ticked or self.scalable), 0)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def ticked(self) -> tuple[int, ...]:
        return tuple(position for position, column in enumerate(self.columns) if column.ticked)

    @cached_property
    def scalable(self) -> tuple[int, ...]:
        return tuple(p for p, column in enumerate(self.columns) if column.can_be_scaled)

    @cached_property
    def scaled_names(self) -> dict[int, str]:
        """Names for the ticked columns' results, where they stand beside the originals."""
        names = self.names
        distinct = told_apart([*names, *(names[p] + self.result_suffix for p in self.ticked)])
        return dict(zip(self.ticked, distinct[len(names) :], strict=True))

    def can_tick(self, position: int) -> bool:
        """While a recipe is in use nothing is learned, so only its own columns can be ticked."""
        return self[position].can_be_scaled and not (self.use and self[position].stored is None)

    def spared(self, positions: Sequence[int]) -> list[int]:
        """Give the IDs and codes that a change to all these columns passes over."""
        codes = [p for p in positions if self[p].role.identifies and not self[p].ticked]
        return codes if len(positions) > 1 else []

    def changed(
        self, positions: Iterable[int], change: Callable[[ColumnPlan], ColumnPlan]
    ) -> "Plan":
        return self._with({position: change(self[position]) for position in positions})

    def with_missing(self, table: Table, codes: Mapping[int, tuple[MissingCode, ...]]) -> "Plan":
        return self._with({p: self[p].with_missing(codes[p], table.columns[p]) for p in codes})

    def leaving_blank(self, positions: Iterable[int], agreed: bool = True) -> "Plan":
        return self.changed(positions, lambda column: replace(column, blank_impossible=agreed))

    def following(
        self, table: Table, use: RecipeUse, matches: Mapping[int, ColumnRecipe]
    ) -> "Plan":
        """Convert the matched columns with the recipe's numbers, and no others."""
        columns = []
        for position, own in enumerate(self.columns):
            stored = matches.get(position)
            codes = [*own.declared_codes, *(() if stored else own.assumed_codes)]
            # The recipe's codes are in the original units, where 0 may be one. Scaled, it is not.
            codes += stored.missing_codes if stored and not use.backwards else ()
            own = replace(own, assumed_codes=()) if stored else own
            own = own.with_missing(tuple(dict.fromkeys(codes)), table.columns[position])
            own = replace(
                own, ticked=False, stored=stored and replace(stored, backwards=use.backwards)
            )
            columns.append(own.with_steps(tuple(s.step for s in stored.steps)) if stored else own)
        return Plan(tuple(columns), self.split, use)

    def learning_afresh(self) -> "Plan":
        """Keep a recipe's settings, but learn the numbers from this table."""
        columns = tuple(
            replace(column, stored=None).with_tick(column.ticked) for column in self.columns
        )
        return Plan(columns, self.split)

    def carried_over(self, old: Table, new: Table) -> "Plan":
        """Keep the settings when the same file is read another way."""
        same_columns = old.width == new.width and old.source.sheet == new.source.sheet
        by_name = {name: position for position, name in enumerate(told_apart(old.names))}
        columns = list(Plan.default_for(new).columns)
        moved: dict[int, int] = {}
        for position, name in enumerate(told_apart(new.names)):
            source = position if same_columns else by_name.get(name)
            if source is None:
                continue
            was, moved[source] = self[source], position
            fresh, codes = columns[position], was.missing_codes
            if not was.stored and (was.assumed_codes or not sure_codes(old.columns[source].values)):
                codes = tuple(dict.fromkeys(was.declared_codes + fresh.assumed_codes))
            fresh = fresh.with_missing(codes, new.columns[position])
            name = fresh.name if was.name == old.names[source] else was.name
            chosen = (
                was.stored or was.role is fresh.role or was.ticked != (was.role is Role.MEASUREMENT)
            )
            kept = replace(was, name=name, heading=fresh.heading, role=fresh.role)
            kept = replace(kept, missing_codes=codes, assumed_codes=fresh.assumed_codes)
            columns[position] = kept.with_tick(was.ticked if chosen else fresh.ticked)

        def needed(position: int, *, as_numbers: bool = False) -> int:
            if position in moved and (columns[moved[position]].ticked or not as_numbers):
                return moved[position]
            wording = phrase(
                "Read that way, the file lacks the column {column} that the recipe or the split "
                "needs, so the reading is not changed. Stop using that first."
            )
            raise Refusal(error(wording, column=excerpt(self[position].name)))

        for position in self.ticked if self.use else ():
            needed(position, as_numbers=True)
        split = self.split
        if isinstance(split, MarkedSplit):
            split = replace(split, position=needed(split.position))
        elif split and split.stratify is not None:
            split = replace(split, stratify=needed(split.stratify))
        return Plan(tuple(columns), split, self.use)._with({})

    def _with(self, changes: Mapping[int, ColumnPlan]) -> "Plan":
        columns = [changes.get(position, own) for position, own in enumerate(self.columns)]
        if self.use:
            columns = [
                own if own.stored or not own.ticked else own.with_tick(False) for own in columns
            ]
        return replace(self, columns=tuple(columns))
