"""A whole recipe in any form: its steps in their order, and then its scores."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import pyarrow as pa

from core.base.cache import lazy
from core.base.messages import Refusal, error, excerpt
from core.base.progress import stop_if_cancelled
from core.codegen.cell_rules import CellRules
from core.codegen.recipe_form import RecipeForm
from core.codegen.scores import score_code
from core.plan.step import merged_labels
from core.recipe.recipe import ColumnRecipe, Recipe, RecipeStep
from core.steps.form import ColumnCode, StepNumbers, Value
from core.table.labels import indices_among, merged
from core.table.names import unique_names

_SPELLED = error(
    "{column} has cells such as 8:15 or “1 = never”, which this form cannot read as numbers. "
    "Choose Python, or write plain numbers in the file."
)
_NEEDS_ORDER = error(
    "{column} uses {method} in time order, which cannot be written in this form. Choose Python."
)


@dataclass(frozen=True, eq=False)
class CodeGenerator:
    recipe: Recipe

    def write(self, form: RecipeForm) -> None:
        recipe = self.recipe
        needed = {column.position for column in recipe.columns} - recipe.dropped
        needed.update(*(positions for _, positions in self.steps))
        terms = {p for column in recipe.scores if column.score for p in column.score.positions}
        labels = {column.position for column in recipe.columns if column.labels is not None}
        for position in sorted(((needed | terms | recipe.operands) & form.sources.keys()) - labels):
            if (source := form.sources[position]).is_spelled and not form.reads_spelled:
                raise Refusal(_SPELLED.with_values(column=excerpt(source.name)))
        # All is read first, as a result may take its column's place.
        originals = {
            position: form.numbers(CellRules.of(form.sources[position]))
            for position in sorted(recipe.operands | ((terms & form.sources.keys()) - needed))
        }
        starts = {c.position: _read(form, c) for c in recipe.columns if c.position in needed}
        codes, results = self._through_steps(form, starts, originals), dict(originals)
        for column in (*recipe.columns, *recipe.scores):
            stop_if_cancelled()
            position = column.position
            if column.score:
                parts = [results[term] for term in column.score.positions]
                starts[position] = start = score_code(form, column.name, column.score, parts)
                codes |= self._through_steps(form, {position: start}, originals)
            if position in recipe.dropped:
                form.put_instead(column, {})
            elif (made := codes[position].new_columns) is not None:
                form.put_instead(column, dict(zip(self.new_names[position], made, strict=True)))
            elif column.labels is not None or self.words(column):
                results[position] = form.value_of(codes[position])
                own = None if column.labels is None else starts[position].start
                form.put_words(column, results[position], self.words(column), own)
            else:
                results[position] = form.put(column, form.expression_of(codes[position]))

    @property
    def result_count(self) -> int:
        recipe = self.recipe
        kept = {column.position for column in (*recipe.columns, *recipe.scores)} - recipe.dropped
        return len(kept - self.new_names.keys()) + sum(map(len, self.new_names.values()))

    def _through_steps(
        self, form: RecipeForm, starts: Mapping[int, ColumnCode], originals: Mapping[int, Value]
    ) -> dict[int, ColumnCode]:
        codes = dict(starts)
        for saved, positions in self.steps:
            stop_if_cancelled()
            if not (own := [position for position in positions if position in codes]):
                continue
            step, lines = saved.step, [saved.fit_indices[position] for position in own]
            if step.follows_time and not form.knows_time:
                name = excerpt(codes[own[0]].name)
                raise Refusal(_NEEDS_ORDER.with_values(column=name, method=step.method.label))
            numbers = StepNumbers(
                step.settings,
                {key: learned[lines] for key, learned in saved.fit.learned.items()},
                saved.fit.known[lines],
                self.recipe.rows.groups_needed(step),
                {key: originals[position] for key, position in step.operands.items()},
                {
                    key: partial(form.may_be_filled, CellRules.of(form.sources[position]), False)
                    for key, position in step.operands.items()
                },
            )
            results = step.method.code(form, [codes[position] for position in own], numbers)
            codes.update(zip(own, results, strict=True))
        return codes

    @lazy
    def steps(self) -> list[tuple[RecipeStep, list[int]]]:
        """Each with its columns. A dropped one matters only to an earlier step across each row."""
        ended, steps = set[int](), []
        for saved in self.recipe.steps:
            steps.append((saved, [p for p in saved.columns if p not in ended]))
            ends = saved.fit.dropped | saved.step.method.makes_columns
            ended.update(p for p, is_ended in zip(saved.columns, ends, strict=True) if is_ended)
        unneeded = set(self.recipe.dropped)
        for saved, positions in reversed(steps):
            if saved.step.method.works_across_columns:
                unneeded.difference_update(positions)
            positions[:] = [position for position in positions if position not in unneeded]
        return steps

    @lazy
    def new_names(self) -> dict[int, list[str]]:
        """Of the columns that take the place of others. None is a name that the table has."""
        recipe, wanted = self.recipe, dict[int, list[str]]()
        columns = {column.position: column for column in recipe.columns}
        for saved, positions in self.steps:
            for p in positions if saved.step.method.makes_columns else ():
                made = saved.of(p).made_columns(columns[p].name, self.words(columns[p]))
                wanted[p] = [name for name, _ in made]
        gone, order = wanted.keys() | recipe.dropped, sorted(wanted)
        taken = [name for p, name in enumerate(recipe.written_names) if p not in gone]
        taken += (score.name for score in recipe.scores)
        free = iter(
            unique_names([*taken, *(name for p in order for name in wanted[p])])[len(taken) :]
        )
        return {p: [next(free) for _ in wanted[p]] for p in order}

    @lazy
    def _last_steps(self) -> dict[int, RecipeStep]:
        """Each column's last one that leaves it a single column."""
        steps = (pair for pair in self.steps if not pair[0].step.method.makes_columns)
        return {position: saved for saved, positions in steps for position in positions}

    def words(self, column: ColumnRecipe) -> dict[float, str]:
        """Give those that its numbers stand for, if any: its labels, or the names of its bands."""
        if column.labels is not None:
            return {place: label for place, label in enumerate(column.labels) if label}
        last = self._last_steps.get(column.position)
        return dict(
            enumerate(last.step.method.result_labels(last.step.settings) if last else (), 1)
        )


def label_indices(recipe: Recipe, column: ColumnRecipe) -> dict[str, int]:
    """Give the place of each label that it knows, and of each that counts as one of those."""
    labels, details = column.labels or (), column.label_details
    merges = merged_labels([saved.step for saved in recipe.steps_of(column.position)])
    missing = CellRules.of(column).no_label_pattern
    others = (text for pair in merges for text in pair if not re.fullmatch(missing, text.lower()))
    spellings = [*filter(None, labels), *others]
    texts = pa.array(spellings, pa.string())
    firsts = indices_among(texts, spellings, details)
    places = indices_among(merged(texts, merges, details), labels, details).tolist()
    return {spellings[n]: places[n] for n in firsts if places[n] < len(labels)}


def _read(form: RecipeForm, column: ColumnRecipe) -> ColumnCode:
    cells = CellRules.of(column)
    if column.labels is not None:
        places = label_indices(form.recipe, column)
        return ColumnCode(column.name, form.label_numbers(cells, places, len(column.labels)))
    x = form.numbers(cells)
    return ColumnCode(
        column.name,
        x,
        earlier=(x,),
        may_be_filled=partial(form.may_be_filled, cells),
        limits=partial(form.limits, cells),
    )
