"""The steps as a report tells of them. All their words come from their methods."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.base.messages import Joined, Message, listed, note, phrase
from core.pipeline.column_result import ColumnResult
from core.pipeline.scaling import Scaling
from core.plan.plan import Plan
from core.plan.rule_words import LabelledNames, against, all_of, columns_of
from core.plan.rules import Reference, RowPlan, is_first, is_withheld, rules_of
from core.plan.step import Names, Step
from core.recipe.recipe import RecipeStep
from core.steps.contract import Usage

NAMES_LISTED = 12
_TERMS_LISTED = 40  # more would bury the paragraph, and the recipe has them all
_PRORATED = note(
    "A prorated sum is the weighted mean of the terms that are present, times the sum of all the "
    "weights."
)


@dataclass(frozen=True, eq=False)
class ToldStep:
    """A step with its numbers, whose rules name nobody."""

    index: int  # in the plan's list
    saved: RecipeStep
    names: Names
    groups: tuple[int, ...]
    reference: Reference
    is_first: bool  # for all its columns

    @property
    def step(self) -> Step:
        return self.saved.step

    @property
    def source(self) -> tuple[tuple[int, ...], Reference]:
        return self.groups, self.reference

    @property
    def rows(self) -> Message | Joined:
        """Say which rows it learned from."""
        parts = []
        if self.groups:
            columns = columns_of(self.groups, self.names)
            parts.append(note("separately for each {columns}", columns=columns))
        if is_first(self.reference):
            parts.append(against(self.reference, self.names))
        elif rules := rules_of(self.reference):
            where = all_of(rules, self.names, NAMES_LISTED)
            parts.append(note("against the rows where {condition}", condition=where))
        return listed(parts) if parts else note("all rows together")

    def sentence(self, filled_count: int = 0) -> Message | None:
        """Give its method's own, if that has one."""
        rows = None
        if rules := rules_of(self.reference):
            where = all_of(rules, self.names, NAMES_LISTED)
            rows = note("the rows where {condition}", condition=where)
        usage = Usage(rows, bool(self.groups), self.is_first, filled_count)
        return self.step.method.sentence(self.step.settings, usage)


def told_steps(scaling: Scaling) -> list[ToldStep]:
    recipe, told = scaling.recipe.without_names(), list[ToldStep]()
    for (index, _), saved in zip(scaling.layout.recipe_steps, recipe.steps, strict=True):
        step, rules = saved.step, recipe.rows
        earlier = [t.step for t in told if not t.saved.places.keys().isdisjoint(saved.columns)]
        if step.method.learns_from_all_rows and _follows_plan(step) and _starts_anew(earlier):
            rules = RowPlan()
        source = rules.groups_of(step), rules.reference_of(step)
        told.append(ToldStep(index, saved, labelled_names(scaling), *source, not earlier))
    return told


def labelled_names(scaling: Scaling) -> LabelledNames:
    """Name the recipe's columns. One that is in use has them at places of its own."""
    return LabelledNames.of(scaling.recipe.names, None if scaling.plan.use else scaling.table)


def _follows_plan(step: Step) -> bool:
    return step.groups is None and step.reference is None


def _starts_anew(earlier: Sequence[Step]) -> bool:
    """Whether no step has converted the values since the start, or since the last row step."""
    last = (
        s.method for s in earlier[::-1] if s.method.is_monotonic or s.method.works_across_columns
    )
    return (method := next(last, None)) is None or method.works_across_columns


def rules_followed(scaling: Scaling) -> RowPlan:
    """Give the rules without names, and without those that a recipe had lost the values of."""
    plan, rules = scaling.plan, scaling.recipe.without_names().rows
    pairs = () if plan.use else zip(plan.rows.left_out, rules.left_out, strict=True)
    return replace(rules, left_out=tuple(public for own, public in pairs if not is_withheld(own)))


def made_sentence(result: ColumnResult, *, identifies: bool) -> Message:
    """Name the columns that take one's place, unless their names would be people's."""
    made = result.chain.steps[-1].fit.made_columns(result.facts.name, result.words)
    columns = note(("1 column", "{count:,} columns"), count=len(made))
    if identifies or not made:
        return note("{name} became {columns}.", name=result.facts.name, columns=columns)
    names = listed(name for name, _ in made)
    wording = phrase("{name} became {columns}: {names}.")
    return wording.about(name=result.facts.name, columns=columns, names=names)


def score_sentence(plan: Plan, position: int) -> Joined:
    score = plan[position].score
    assert score
    if score.how == "rank":
        wording = phrase("{name} is {score}, with 1 for the highest; ties share the best rank.")
    elif score.least:
        wording = phrase("The score {name} is {score}.")
    else:
        wording = phrase("The score {name} is {score}, and is missing where any of them is.")
    sentence = wording.about(
        name=plan[position].name, score=score.in_words(plan.names, _TERMS_LISTED)
    )
    return Joined([sentence, _PRORATED] if score.how == "prorated" else [sentence], " ")
