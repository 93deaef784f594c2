"""What the user asked for: facts about the columns, rules for rows, and one list of steps."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain

import numpy as np
import pandas as pd

from core.base.arrays import Indices, Mask, as_tuple
from core.base.cache import lazy
from core.base.messages import Refusal, error
from core.plan.all_facts import AllFacts
from core.plan.default_facts import default_facts
from core.plan.directions import REVERSE, lacks_a_reversal, with_facts
from core.plan.facts import ColumnFacts
from core.plan.recipe_use import RecipeUse
from core.plan.rules import RowPlan
from core.plan.score import Score
from core.plan.step import MAX_STEPS, Chain, KindOfSd, PlannedStep, Step, is_filter
from core.recipe.recipe import ColumnRecipe, ExportLayout
from core.steps import METHODS, Family
from core.table.column import Column, MissingCode
from core.table.identifiers import identifies_rows
from core.table.kinds import Kind
from core.table.labels import ALL_DETAILS, NO_DETAILS
from core.table.names import unique_names
from core.table.roles import Role
from core.table.table import Table

RESULT_ENDING = "_scaled"
DEFAULT_STEP = Step.of(METHODS["standard"])
TOO_MANY_STEPS = error("A column can have up to {limit} steps. Use fewer.", limit=MAX_STEPS)


@dataclass(frozen=True)
class Plan:
    """A column is known by its position: the table's own come first, and then the scores.

    Its own edits keep the ticks and the steps consistent. `edits.py`, `fact_edits.py` and
    `score_edits.py` build on them.
    """

    columns: AllFacts = field(default_factory=AllFacts.of)
    steps: tuple[PlannedStep, ...] = ()  # with a recipe in use, one for each of its steps
    rows: RowPlan = field(default_factory=RowPlan)
    use: RecipeUse | None = None
    repeats_recipe: bool = False  # its rules are a recipe's, learned again
    sd: KindOfSd | None = None  # for every step and for the statistics. None leaves it to each.
    job: str | None = None  # what the table is for, which steers the advice
    target: int | None = None  # the column that a model is to predict
    omitted: frozenset[int] = frozenset()  # indices of the rows that are left out one by one
    export: ExportLayout = field(default_factory=ExportLayout)

    @classmethod
    def default_for(cls, table: Table) -> "Plan":
        """Standardise the measurements, and leave the rest alone."""
        plan = cls(default_facts(table))
        plan = replace(plan, steps=(PlannedStep(DEFAULT_STEP, frozenset(plan.numeric)),))
        source, names = table.source, table.written_names
        weight = (
            source.codebook.weight if source.codebook and not source.options.transpose else None
        )
        return plan.with_rows(RowPlan(weight=names.index(weight))) if weight in names else plan

    def __getitem__(self, position: int) -> ColumnFacts:
        return self.columns[position]

    @property
    def backwards(self) -> bool:
        return bool(self.use and self.use.backwards)

    @lazy
    def active_rows(self) -> RowPlan:
        """The rules in force. While a recipe is in use nothing is learned, so few of them."""
        if use := self.use:
            rows = use.recipe.rows
            time = rows.time if use.recipe.follows_time and not use.backwards else None
            dates = self.rows.dates or rows.dates
            return RowPlan(groups=rows.groups, time=time, dates=dates).remapped(
                use.inputs.__getitem__
            )
        return self.rows

    @property
    def leaves_blanks(self) -> bool:
        return any(facts.ticked and facts.blank_impossible for facts in self.columns.shared)

    @property
    def result_suffix(self) -> str:
        return "_unscaled" if self.backwards else RESULT_ENDING

    @property
    def default_column(self) -> int:
        """The column to show first."""
        measurements = (p for p in self.numeric if self[p].role is Role.MEASUREMENT)
        return next(chain(self.results, measurements, self.numeric), 0)

    @property
    def names(self) -> tuple[str, ...]:
        return self.columns.names

    @lazy
    def width(self) -> int:
        """How many columns the table has."""
        own = (p + 1 for p in reversed(range(len(self.columns))) if self[p].score is None)
        return next(own, 0)

    @lazy
    def has_results(self) -> Mask:
        """For each position, whether it is ticked or a score."""
        return self.columns.marks(lambda column: column.ticked)

    @lazy
    def ticked(self) -> tuple[int, ...]:
        return as_tuple(np.flatnonzero(self.has_results[: self.width]))

    @lazy
    def is_numeric(self) -> Mask:
        return self.columns.marks(lambda column: column.can_be_scaled)[: self.width]

    @lazy
    def numeric(self) -> tuple[int, ...]:
        return as_tuple(np.flatnonzero(self.is_numeric))

    @lazy
    def scalable(self) -> tuple[int, ...]:
        """The columns of numbers, and any others that are ticked."""
        return as_tuple(np.flatnonzero(self.is_numeric | self.has_results[: self.width]))

    @lazy
    def empty_or_constant(self) -> list[int]:
        """The table's own empty and constant columns, which are ticked for a filter to drop."""
        return self.columns.where(lambda column: column.role in (Role.EMPTY, Role.CONSTANT))

    @property
    def scores(self) -> range:
        return range(self.width, len(self.columns))

    @lazy
    def score_definitions(self) -> Mapping[int, Score]:
        return {position: score for position in self.scores if (score := self[position].score)}

    @lazy
    def results(self) -> tuple[int, ...]:
        """The ticked columns and the scores."""
        return (*self.ticked, *self.scores)

    @lazy
    def terms(self) -> frozenset[int]:
        """The table's columns that scores are made of."""
        scores = self.score_definitions.values()
        return frozenset(p for score in scores for p in score.positions if p < self.width)

    @lazy
    def numeric_inputs(self) -> frozenset[int]:
        """The columns whose numbers go into a score, a step of another column, or a model."""
        operands = (step.operands.values() for step in self.active_steps.values())
        targets = (p for p in [self.target] if p is not None and self[p].can_be_scaled)
        return self.terms.union(*operands, targets)

    @lazy
    def customised(self) -> list[int]:
        """The columns with a kind, answer words, a direction or ends of their own."""
        return self.columns.where(
            lambda c: (
                c.chosen_kind or c.words or c.lower_is_better or c.rating or c.ends != (None, None)
            )
        )

    @lazy
    def with_assumed_codes(self) -> list[int]:
        return self.columns.where(lambda column: column.assumed_codes)

    @lazy
    def dropped(self) -> frozenset[int]:
        """The columns that are not exported. Turning back drops none."""
        chosen = self.columns.where(lambda facts: facts.chosen_kind is Kind.DROPPED)
        return frozenset(() if self.backwards else chosen)

    @lazy
    def time_columns(self) -> list[int]:
        """Those that may order the rows. A dropped date still does, and so does its time of day."""
        found = list[int]()
        for p in self.columns.where(
            lambda column: column.role is not Role.MEASUREMENT or column.chosen_kind
        ):
            c = self[p]
            is_guessed = c.chosen_kind in (None, Kind.DROPPED)
            is_clock = is_guessed and c.role is Role.DURATION and found[-1:] == [p - 1]
            if is_clock or (c.role.kind if is_guessed else c.chosen_kind) is Kind.TIME:
                found.append(p)
        return found

    @lazy
    def with_reversal(self) -> "Plan":
        """The same with a last step, which reverses the columns whose other steps cannot."""
        own = () if self.use else self.columns.where(lambda facts: facts.lower_is_better)
        if not (columns := frozenset(p for p in own if lacks_a_reversal(self[p], self.chain(p)))):
            return self
        return replace(self, steps=(*self.steps, PlannedStep(REVERSE, columns)))

    def kind_of(self, position: int) -> Kind:
        return Kind.WEIGHT if position == self.rows.weight else self[position].kind

    def chain_with_facts(self, position: int) -> Chain:
        """Give a column's steps as they act, with its direction and ends in their settings."""
        chain = self.with_reversal.chain(position)
        return chain if self.use else with_facts(self[position], chain)

    def steps_of(self, position: int) -> list[int]:
        """Give the indices of the steps that a column has, or would have if ticked."""
        return [index for index, planned in enumerate(self.steps) if position in planned.columns]

    def chain(self, position: int) -> tuple[Step, ...]:
        return tuple(planned.step for planned in self.steps if position in planned.columns)

    def grouped_by_steps(self, positions: Iterable[int]) -> list[list[int]]:
        """Sort columns into those that have the same steps, keeping their order."""
        places, kinds = _indices(positions), np.zeros(len(self.columns), np.intp)
        for planned in self.steps:
            kinds *= 2
            kinds[planned.positions] += 1
            kinds = pd.factorize(kinds)[0]
        kinds = pd.factorize(kinds[places])[0]
        parts = np.split(places[kinds.argsort(kind="stable")], np.bincount(kinds).cumsum())
        return [part.tolist() for part in parts[:-1]]

    def scalers(self, position: int) -> tuple[Step, ...]:
        return tuple(step for step in self.chain(position) if step.method.is_scaler)

    def columns_of(self, index: int) -> Indices:
        """Give the ticked columns and the scores that go through a step, in their order."""
        if index not in self._columns_of:
            has_step = np.zeros(len(self.columns), bool)
            has_step[self.steps[index].positions] = True
            self._columns_of[index] = np.flatnonzero(has_step & self.has_results)
        return self._columns_of[index]

    @lazy
    def _columns_of(self) -> dict[int, Indices]:
        return {}

    @lazy
    def active_steps(self) -> dict[int, Step]:
        """The steps that some ticked column or score has, by their indices."""
        steps = enumerate(self.steps)
        return {
            i: planned.step for i, planned in steps if self.has_results[planned.positions].any()
        }

    @lazy
    def usual_steps(self) -> list[int]:
        """The steps of most of the ticked numbers, which a column that comes later gets too."""
        is_counted = self.has_results.copy()
        is_counted[: self.width] &= self.is_numeric
        is_counted[self.width :] = False
        most = [
            index
            for index, planned in enumerate(self.steps)
            if 2 * is_counted[planned.positions].sum() > is_counted.sum()
        ]
        model = [*np.flatnonzero(is_counted)[:1].tolist(), *self.numeric[:1]]
        has_scaler = any(self.steps[index].step.method.is_scaler for index in most)
        return most if has_scaler or not model else self.steps_of(model[0])

    @lazy
    def inputs(self) -> frozenset[int]:
        """The columns that a rule, a step or a rank names."""
        named = (step.positions for step in self.active_steps.values())
        return frozenset(self.active_rows.positions.union(self._rank_groups, *named))

    @lazy
    def encoded(self) -> frozenset[int]:
        """The columns with a step that makes 0/1 columns of them, whether ticked or not."""
        return frozenset[int]().union(
            *(p.columns for p in self.steps if p.step.method.makes_columns)
        )

    @lazy
    def grouping(self) -> frozenset[int]:
        """The columns that keep their cells, as they give groups. Only encoding replaces those."""
        steps = self.active_steps.values()
        groups = {*self.active_rows.groups, *self._rank_groups}.union(
            *(s.groups or () for s in steps)
        )
        return frozenset(groups) - self.encoded

    @lazy
    def required_columns(self) -> frozenset[int]:
        """The columns that a recipe in use must scale, or its other results would be wrong."""
        if self.use is None:
            return frozenset()
        across = (p.columns for p in self.steps if p.step.method.works_across_columns)
        return self.terms.union(*across).intersection(self.use.partners)

    @lazy
    def scaled_names(self) -> dict[int, str]:
        """Names for the results that can stand beside their originals."""
        names, positions = self.names, [*self.ticked, *filter(self.steps_of, self.scores)]
        suffix = self.result_suffix
        distinct = unique_names([*names, *[names[p] + suffix for p in positions]])
        return dict(zip(positions, distinct[len(names) :], strict=True))

    def scaled_name(self, position: int) -> str:
        """Give one of those, without making them all unless some could clash."""
        if self._may_names_clash:
            return self.scaled_names[position]
        return self[position].name + self.result_suffix

    @lazy
    def _may_names_clash(self) -> bool:
        return self.result_suffix in "".join(self.names) or len(set(self.names)) < len(self.names)

    @property
    def has_exact_labels(self) -> bool:
        return all(c.score or c.label_details == ALL_DETAILS for c in self.columns.shared)

    @property
    def _rank_groups(self) -> set[int]:
        scores = self.score_definitions.values()
        return {position for score in scores for position in score.groups}

    def recipe_column(self, position: int) -> ColumnRecipe | None:
        """Give the recipe's column whose numbers a column uses, instead of learning."""
        return self.use.column_at(position) if self.use else None

    def declared_codes(self, position: int) -> tuple[MissingCode, ...]:
        """Give the codes that the user gave for this table, and did not get from us or a recipe."""
        column, stored = self[position], None if self.backwards else self.recipe_column(position)
        others = column.assumed_codes + (stored.missing_codes if stored else ())
        return tuple(code for code in column.missing_codes if code not in others)

    def numbers(self, table: Table, position: int) -> Column:
        """Give a column without its missing codes. A score is blank until it is worked out."""
        if self[position].score:
            return table.blank_column
        return self[position].read(table.columns[position])

    def identifiers(self, table: Table, positions: Iterable[int]) -> set[int]:
        """Give those of these columns that hold IDs or names."""
        return {
            p
            for p in positions
            if self[p].chosen_kind is Kind.ID
            or identifies_rows(table.columns[p], self[p].name, self[p].role)
        }

    def can_tick(self, position: int) -> bool:
        """Groups keep their labels, and a recipe in use has numbers only for its own columns."""
        is_free = self.use is None or self.recipe_column(position) is not None
        has_work = _has_work(self[position], self.chain(position))
        is_barred = position in self.grouping or position in self.dropped or self[position].is_rank
        return has_work and is_free and not is_barred

    def skipped_ids(self, positions: Sequence[int]) -> list[int]:
        """Give the unticked IDs and codes among several columns, which a joint change skips."""
        if len(positions) < 2:
            return []
        places, is_code = _indices(positions), self.columns.marks(lambda column: column.identifies)
        is_code[[p for p in (self.target, self.rows.weight) if p is not None]] = True
        return list(places[(is_code & ~self.has_results)[places]].tolist())

    def changed(
        self, positions: Iterable[int], change: Callable[[ColumnFacts], ColumnFacts]
    ) -> "Plan":
        """Make a change that neither sees nor sets a name."""
        places = _indices(positions)
        return self._with_facts(self.columns.changed(places, change), places)

    def with_ticks(self, positions: Iterable[int], ticked: bool = True) -> "Plan":
        others = self._among(positions, lambda c: c.ticked != ticked or c.is_auto_unticked)
        return self.changed(others, lambda column: column.with_tick(ticked))

    def replacing(self, changes: Mapping[int, ColumnFacts]) -> "Plan":
        return self._with_facts(self.columns.replacing(changes), _indices(changes))

    def _among(self, positions: Iterable[int], test: Callable[[ColumnFacts], object]) -> Indices:
        places = _indices(positions)
        return places[self.columns.marks(test)[places]]

    def _with_facts(self, columns: AllFacts, changed: Indices) -> "Plan":
        """Take new facts at these positions, and put right the ticks that cannot be."""
        if not len(changed):
            return self
        plan = replace(self, columns=columns)
        is_ticked, own = plan.has_results[changed], changed[changed < self.width]
        retyped = own[plan.is_numeric[own] != self.is_numeric[own]]
        if len(retyped) and not self.use:
            gained = set(retyped[plan.is_numeric[retyped]].tolist())
            others = (p.columns.difference(retyped.tolist()) for p in self.steps)
            kept = (c | gained if i in self.usual_steps else c for i, c in enumerate(others))
            steps = (replace(p, columns=c) for p, c in zip(self.steps, kept, strict=True))
            plan = replace(plan, steps=tuple(steps))
        ticked, is_barred = changed[is_ticked], np.isin(changed[is_ticked], list(self.grouping))
        if use := self.use:
            is_barred |= ~np.isin(ticked, [*use.partners, *use.scores])
        labels = plan._among(ticked[~is_barred], lambda c: not c.can_be_scaled)
        idle = (p for p in labels.tolist() if not (use or _has_work(plan[p], plan.chain(p))))
        required = self.required_columns.intersection(changed[~is_ticked].tolist())
        columns = columns.changed(ticked[is_barred], ColumnFacts.auto_unticked)
        columns = columns.changed(_indices(idle), lambda column: column.with_tick(False))
        columns = columns.changed(_indices(required), lambda column: column.with_tick(True))
        return plan if columns is plan.columns else replace(plan, columns=columns)

    def with_steps(self, steps: Iterable[PlannedStep]) -> "Plan":
        """Use this list, unless it is too long. A column that it newly names is unticked."""
        steps = (replace(p, step=p.step.with_sd(self.sd)) if self.sd else p for p in steps)
        steps = (_without_target(planned, self.target) for planned in steps)
        plan = replace(self, steps=tuple(planned for planned in steps if planned.columns))
        if len(plan.steps) > MAX_STEPS:
            counts = np.bincount(np.concatenate([planned.positions for planned in plan.steps]))
            if counts.max() > MAX_STEPS:
                raise Refusal(TOO_MANY_STEPS)

        def methods(of: Plan, position: int) -> list[object]:
            harmless = Family.FILL, Family.SCALE
            return [s.method for s in of.chain(position) if s.method.family not in harmless]

        # Consent to lose values was given for these methods, and not for others.
        consenting = self.columns.where(lambda column: column.blank_impossible)
        plan = plan.with_impossible_blank(
            (p for p in consenting if methods(self, p) != methods(plan, p)), False
        )
        labels = np.flatnonzero(self.has_results[: self.width] & ~self.is_numeric).tolist()
        idle = [p for p in labels if not _has_work(plan[p], plan.chain(p))]
        if any(map(is_filter, self.active_steps.values())):
            had_filter = (p for p in self.empty_or_constant if any(map(is_filter, self.chain(p))))
            idle += (p for p in had_filter if not any(map(is_filter, plan.chain(p))))
        return plan.with_ticks(idle, False)._with_ticks_following(self)

    def with_missing(self, table: Table, codes: Mapping[int, tuple[MissingCode, ...]]) -> "Plan":
        changed = (p for p in codes if p < self.width)
        return self.replacing(
            {p: self[p].with_missing(codes[p], table.columns[p]) for p in changed}
        )

    def with_impossible_blank(self, positions: Iterable[int], agreed: bool = True) -> "Plan":
        others = self._among(positions, lambda column: column.blank_impossible != agreed)
        return self.changed(others, lambda column: replace(column, blank_impossible=agreed))

    def with_sd(self, sd: KindOfSd) -> "Plan":
        """Divide by N, or by N − 1, in every step from now on."""
        steps = tuple(replace(planned, step=planned.step.with_sd(sd)) for planned in self.steps)
        return replace(self, steps=steps, sd=sd)

    def with_exact_labels(self, exact: bool = True) -> "Plan":
        if exact == self.has_exact_labels:
            return self
        change = partial(replace, label_details=ALL_DETAILS if exact else NO_DETAILS)
        return self.changed(range(self.width), change)

    def with_target(self, target: int | None) -> "Plan":
        """Mark the column to predict. It starts unscaled, and the one before gets its tick back."""
        earlier = [] if self.target is None else [self.target]
        freed = frozenset(p for p in earlier if p < self.width and self[p].can_be_scaled)
        usual = [] if self.use or any(self[p].ticked for p in freed) else self.usual_steps
        steps = (
            replace(p, columns=p.columns | freed if i in usual else p.columns - freed)
            if usual
            else p
            for i, p in enumerate(self.steps)
        )
        plan = replace(self, target=target)
        plan = (plan if self.use else plan.with_steps(steps)).changed(
            earlier, ColumnFacts.tick_restored
        )
        plan = plan.changed(self.dropped & {target}, partial(replace, chosen_kind=None))
        return plan if target is None else plan.changed([target], ColumnFacts.auto_unticked)

    def with_rows(self, rows: RowPlan) -> "Plan":
        """Use these rules. A column that newly says what part a row plays is no longer scaled."""
        plan = replace(self, rows=rows, repeats_recipe=self.repeats_recipe and rows == self.rows)
        return plan.with_ticks(rows.role_columns - self.rows.role_columns - plan.encoded, False)

    def _with_ticks_following(self, earlier: "Plan") -> "Plan":
        """Untick the columns that steps newly name, and tick those that none names any longer."""
        now, was = (
            set[int]().union(*(p.step.positions for p in of.steps)) for of in (self, earlier)
        )
        freed = was - now - {self.target, *self.active_rows.role_columns}
        plan = self.changed(freed, ColumnFacts.tick_restored)
        return plan.changed(now - was - plan.encoded, ColumnFacts.auto_unticked)


def _indices(positions: Iterable[int]) -> Indices:
    return positions if isinstance(positions, np.ndarray) else np.fromiter(positions, np.intp)


def _without_target(planned: PlannedStep, target: int | None) -> PlannedStep:
    """To fill the target would invent labels, and a row step would leak it into the others."""
    method = planned.step.method
    if target in planned.columns and (method.family is Family.FILL or method.works_across_columns):
        return replace(planned, columns=planned.columns - {target})
    return planned


def _has_work(column: ColumnFacts, chain: Iterable[Step]) -> bool:
    return column.can_be_scaled or any(is_filter(s) or not column.role.is_empty for s in chain)
