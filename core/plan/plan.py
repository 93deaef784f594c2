"""What the user asked for: which columns to scale, with which steps, learning from which rows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path

import numpy as np

from core.base.messages import Refusal, error, excerpt
from core.plan.facts import ColumnFacts
from core.recipe.recipe import ColumnRecipe, Export, Recipe
from core.plan.rules import RowPlan, is_withheld
from core.plan.score import Fill, RowStep
from core.plan.step import KindOfSd, kinds_of_sd
from core.table.column import Column, MissingCode
from core.table.identifiers import identifies_rows
from core.table.labels import ALL_DETAILS, NO_DETAILS
from core.table.names import told_apart
from core.table.roles import Role
from core.table.suspects import SURE_CODES
from core.table.table import Table

RESULT_ENDING = "_scaled"


@dataclass(frozen=True, eq=False)
class RecipeUse:
    """A saved recipe, its direction and, once it is paired with a table, its columns there."""

    recipe: Recipe
    path: Path
    backwards: bool = False
    partners: Mapping[int, ColumnRecipe] = field(default_factory=dict)  # by position in the table
    inputs: Mapping[int, int] = field(default_factory=dict)  # from the recipe's to the table's
    scores: Mapping[int, ColumnRecipe] = field(default_factory=dict)  # by position in the plan

    @property
    def unpaired(self) -> "RecipeUse":
        return RecipeUse(self.recipe, self.path, self.backwards)


@dataclass(frozen=True)
class Plan:
    """A ColumnFacts for every column of a table and then for each score, and the other stages."""

    columns: tuple[ColumnFacts, ...] = ()
    rows: RowPlan = field(default_factory=RowPlan)
    use: RecipeUse | None = None
    repeats_recipe: bool = False  # its rules are a recipe's, learned again
    fill: Fill | None = None
    row_step: RowStep | None = None
    sd: KindOfSd | None = None  # for every step and for the statistics. None leaves it to each.
    job: str | None = None  # what the table is for, which steers the advice
    target: int | None = None  # the column that a model is to predict
    omitted: frozenset[int] = frozenset()  # places of the rows that are left out one by one
    export: Export = field(default_factory=Export)

    @classmethod
    def default_for(cls, table: Table) -> "Plan":
        """Standardise the measurements, and leave the rest alone."""
        default = partial(ColumnFacts.default_for, options=table.source.options)
        return cls(tuple(map(default, table.columns, table.given_names, table.headings)))

    def __getitem__(self, position: int) -> ColumnFacts:
        return self.columns[position]

    @property
    def backwards(self) -> bool:
        return bool(self.use and self.use.backwards)

    @cached_property
    def active_rows(self) -> RowPlan:
        """The rules in force. While a recipe is in use nothing is learned, so its groups alone."""
        if use := self.use:
            return RowPlan(
                groups=tuple(use.inputs[position] for position in use.recipe.rows.groups)
            )
        return self.rows

    @property
    def leaves_blanks(self) -> bool:
        return any(self[position].blank_impossible for position in self.results)

    @property
    def result_suffix(self) -> str:
        return "_unscaled" if self.backwards else RESULT_ENDING

    @property
    def foremost(self) -> int:
        """The column to show first."""
        measurements = (p for p in self.scalable if self[p].role is Role.MEASUREMENT)
        return next(chain(self.results, measurements, self.scalable), 0)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def width(self) -> int:
        """How many columns the table has."""
        return sum(column.score is None for column in self.columns)

    @cached_property
    def ticked(self) -> tuple[int, ...]:
        return tuple(p for p, column in enumerate(self.columns[: self.width]) if column.ticked)

    @cached_property
    def scalable(self) -> tuple[int, ...]:
        columns = enumerate(self.columns[: self.width])
        return tuple(p for p, column in columns if column.can_be_scaled or column.ticked)

    @property
    def scores(self) -> range:
        return range(self.width, len(self.columns))

    @cached_property
    def results(self) -> tuple[int, ...]:
        """The ticked columns and the scores."""
        return (*self.ticked, *self.scores)

    @cached_property
    def terms(self) -> frozenset[int]:
        """The table's columns that scores are made of."""
        scores = (self[position].score for position in self.scores)
        return frozenset(p for score in scores if score for p in score.positions if p < self.width)

    @cached_property
    def held(self) -> frozenset[int]:
        """The columns that a recipe in use must scale, or its other results would be wrong."""
        partners = frozenset(self.use.partners if self.use else ())
        return partners if self.row_step else partners & self.terms

    @cached_property
    def labelling(self) -> frozenset[int]:
        """The columns that keep their cells, as they give the groups or divide the rows."""
        divisor = self.row_step.divisor if self.row_step else None
        return frozenset({*self.active_rows.groups, *([] if divisor is None else [divisor])})

    @cached_property
    def scaled_names(self) -> dict[int, str]:
        """Names for the ticked columns' results, where they stand beside the originals."""
        names = self.names
        distinct = told_apart([*names, *(names[p] + self.result_suffix for p in self.ticked)])
        return dict(zip(self.ticked, distinct[len(names) :], strict=True))

    def stored(self, position: int) -> ColumnRecipe | None:
        """Give the numbers that a column uses as they are, instead of learning."""
        use = self.use
        return use.partners.get(position) or use.scores.get(position) if use else None

    def declared_codes(self, position: int) -> tuple[MissingCode, ...]:
        """Give the codes that the user gave for this table, and did not get from us or a recipe."""
        column, stored = self[position], None if self.backwards else self.stored(position)
        others = column.assumed_codes + (stored.missing_codes if stored else ())
        return tuple(code for code in column.missing_codes if code not in others)

    def numbers(self, table: Table, position: int) -> Column:
        """Give a column without its missing codes. A score is blank until it is learned."""
        if self[position].score:
            return Column.computed(
                np.full(table.height, np.nan), table.cells.index, table.source.decimal
            )
        return table.columns[position].without(self[position].missing_codes)

    def identifiers(self, table: Table, positions: Iterable[int]) -> set[int]:
        """Give those of these columns that hold IDs or names."""
        return {
            p for p in positions if identifies_rows(table.columns[p], self[p].name, self[p].role)
        }

    @property
    def has_exact_labels(self) -> bool:
        return all(column.label_details == ALL_DETAILS for column in self.columns[: self.width])

    def with_exact_labels(self, exact: bool = True) -> "Plan":
        if exact == self.has_exact_labels:
            return self
        change = partial(replace, label_details=ALL_DETAILS if exact else NO_DETAILS)
        return self.changed(range(self.width), change)

    def can_tick(self, position: int) -> bool:
        """Groups keep their labels, and a recipe in use has numbers only for its own columns."""
        is_free = self.use is None or self.stored(position) is not None
        is_fixed = position in self.labelling or self[position].is_rank
        return self[position].can_be_scaled and is_free and not is_fixed

    def spared(self, positions: Sequence[int]) -> list[int]:
        """Give the unticked IDs and codes among several columns, which a joint change skips."""
        codes = [p for p in positions if self[p].role.identifies and not self[p].ticked]
        return codes if len(positions) > 1 else []

    def changed(
        self, positions: Iterable[int], change: Callable[[ColumnFacts], ColumnFacts]
    ) -> "Plan":
        return self.replacing({position: change(self[position]) for position in positions})

    def with_missing(self, table: Table, codes: Mapping[int, tuple[MissingCode, ...]]) -> "Plan":
        changed = (p for p in codes if p < self.width)
        return self.replacing(
            {p: self[p].with_missing(codes[p], table.columns[p]) for p in changed}
        )

    def leaving_blank(self, positions: Iterable[int], agreed: bool = True) -> "Plan":
        others = (position for position in positions if self[position].blank_impossible != agreed)
        return self.changed(others, lambda column: replace(column, blank_impossible=agreed))

    def matching(self, sd: KindOfSd) -> "Plan":
        """Divide by N, or by N − 1, in every step from now on."""
        return replace(self, columns=tuple(column.matching(sd) for column in self.columns), sd=sd)

    def with_target(self, target: int | None) -> "Plan":
        """Mark the column to predict. It starts unscaled, and the one before gets its tick back."""
        plan = replace(self, target=target).changed(
            [] if self.target is None else [self.target], ColumnFacts.tick_restored
        )
        return plan if target is None else plan.changed([target], ColumnFacts.auto_unticked)

    def with_rows(self, rows: RowPlan) -> "Plan":
        """Use these rules. A column that newly says what part a row plays is no longer scaled."""
        plan = replace(self, rows=rows, repeats_recipe=self.repeats_recipe and rows == self.rows)
        return plan.changed(rows.labelling - self.rows.labelling, _unticked)

    def with_row_step(self, step: RowStep | None) -> "Plan":
        """Use this step. A column that no longer divides the rows gets its tick back."""
        plan = replace(self, row_step=step)
        plan = plan.changed(self.labelling - plan.labelling, ColumnFacts.tick_restored)
        return plan.changed(plan.labelling - self.labelling, ColumnFacts.auto_unticked)

    def following(self, table: Table, use: RecipeUse) -> "Plan":
        """Convert the recipe's partners with its numbers, and no other columns."""
        columns, recipe = [], use.recipe
        input_codes = {use.inputs.get(p): codes for p, codes in recipe.input_codes.items()}
        details = {
            use.inputs.get(source.position): source.label_details for source in recipe.inputs
        }
        for position, column in enumerate(self.columns[: self.width]):
            if position in details:
                column = replace(column, label_details=details[position])
            stored, codes = use.partners.get(position), self.declared_codes(position)
            if stored is None:
                codes += input_codes.get(position, column.assumed_codes)
            elif not use.backwards:  # its codes are in the original units, where 0 may be one
                codes += stored.missing_codes
            column = replace(column, assumed_codes=()) if stored else column
            column = column.with_missing(tuple(dict.fromkeys(codes)), table.columns[position])
            if stored:
                column = column.with_steps(tuple(fit.step for fit in stored.chain.own_steps))
            # A recipe has work even in a column without numbers: it blanks the missing codes.
            columns.append(replace(column, ticked=bool(stored) and not column.role.is_text))
        stored_columns = (*recipe.columns, *recipe.scores)
        kinds = kinds_of_sd(fit.step for column in stored_columns for fit in column.chain.steps)
        sd = None if len(kinds) > 1 else next(iter(kinds), self.sd)
        plan = replace(self, columns=tuple(columns), use=use, fill=None, row_step=None, sd=sd)
        if use.backwards:
            return replace(plan, export=Export())
        return replace(plan, export=recipe.export)._with_stages_of(use)

    def _with_stages_of(self, use: RecipeUse) -> "Plan":
        """Add a recipe's other stages, and those of its scores that have all their terms."""
        scaled = {column.position for column in use.recipe.columns}
        places = {theirs: p for theirs, p in use.inputs.items() if theirs not in scaled}
        places |= {column.position: p for p, column in use.partners.items()}
        columns, scores = list(self.columns), {}
        for stored in use.recipe.scores:
            if stored.score and places.keys() >= set(stored.score.positions):
                places[stored.position], scores[len(columns)] = len(columns), stored
                name = told_apart([*(column.name for column in columns), stored.name])[-1]
                score = ColumnFacts.for_score(name, stored.score.moved(places.__getitem__))
                columns.append(score.with_steps(tuple(fit.step for fit in stored.chain.steps)))
        step = use.recipe.row_step  # its profile is learned already
        step = step and replace(step, profile_rows=None).moved(use.inputs.__getitem__)
        use = replace(use, scores=scores)
        return replace(self, columns=tuple(columns), use=use, fill=use.recipe.fill, row_step=step)

    def without_recipe(self) -> "Plan":
        """Stop using a recipe, and scale nothing."""
        columns = self.columns[: self.width]
        bare = replace(
            self, columns=columns, use=None, repeats_recipe=False, fill=None, row_step=None
        )
        return bare.changed(self.ticked, _unticked)

    def learning_again(self, table: Table) -> "Plan":
        """Repeat the whole procedure of the recipe in use, learning from this table."""
        assert self.use
        recipe, inputs = self.use.recipe, self.use.inputs
        if lacking := [source.name for source in recipe.inputs if source.position not in inputs]:
            message = error(
                "{file} has no column {column}, which the recipe's rules for rows need. Give that "
                "column the same name as before.",
                file=table.source.origin.name,
                column=excerpt(lacking[0]),
            )
            raise Refusal(message, "map")

        def learning(position: int) -> ColumnFacts:
            column, stored = self[position], self.stored(position)
            kept_a_code = bool(stored and np.isin(stored.chain.lows, SURE_CODES).any())
            return replace(column, keeps_codes=column.keeps_codes or kept_a_code).with_tick(True)

        rows = recipe.rows.moved(inputs.__getitem__) if recipe.rows else self.rows
        # This table's own rules stand in for those that the recipe could not keep.
        missing = {rule.position for rule in rows.left_out if is_withheld(rule)}
        own = [rule for rule in self.rows.left_out if rule.position in missing]
        replaced = {rule.position for rule in own}
        others = (rule for rule in rows.left_out if rule.position not in replaced)
        rows = replace(rows, left_out=(*others, *own))
        step = recipe.row_step and recipe.row_step.moved(inputs.__getitem__)
        plan = replace(self, rows=rows, use=None, repeats_recipe=bool(recipe.rows), row_step=step)
        return plan.replacing({position: learning(position) for position in self.ticked})

    def replacing(self, changes: Mapping[int, ColumnFacts]) -> "Plan":
        columns, groups = list(self.columns), self.labelling
        for position, column in changes.items():
            matched = column.matching(self.sd) if self.sd else column
            is_barred = position in groups or (self.use and not self.stored(position))
            if column.ticked and is_barred:
                matched = matched.auto_unticked()
            elif not column.ticked and position in self.held:
                matched = matched.with_tick(True)
            columns[position] = matched
        return replace(self, columns=tuple(columns))


def _unticked(column: ColumnFacts) -> ColumnFacts:
    return column.with_tick(False)
