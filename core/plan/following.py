"""The plans that a saved recipe gives: with its stored numbers, or to learn them again."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from core.base.messages import Refusal, error, excerpt
from core.plan.all_facts import AllFacts
from core.plan.fact_edits import with_settings_as_facts
from core.plan.facts import ColumnFacts
from core.plan.jobs import JOBS
from core.plan.plan import DEFAULT_STEP, Plan
from core.plan.recipe_use import RecipeUse
from core.plan.rules import is_withheld
from core.plan.step import PlannedStep, Step, kinds_of_sd
from core.recipe.recipe import ExportLayout
from core.table.kinds import Kind
from core.table.names import folded, unique_names
from core.table.suspects import SURE_CODES
from core.table.table import Table


def with_recipe(plan: Plan, table: Table, use: RecipeUse) -> Plan:
    """Convert the recipe's partners with its numbers, and no other columns."""
    recipe = use.recipe
    sources = {use.inputs[c.position]: c for c in recipe.inputs if c.position in use.inputs}
    kinds, own = (
        {folded(name): kind for name, kind in recipe.kinds.items()},
        plan.columns[: plan.width],
    )
    has_cells_read = own.marks(lambda column: column.words or column.missing_codes).tolist()

    def key_of(position: int, entry: int) -> Hashable:
        """Give the same for columns whose new facts must be the same."""
        stored = use.partners.get(position)
        known = stored or sources.get(position)
        if has_cells_read[position] or (known and (known.words or known.missing_codes)):
            return position
        kind = kinds.get(folded(plan.names[position])) if kinds else None
        return entry, kind, known and known.label_details, stored and stored.labels is None

    def followed(position: int) -> ColumnFacts:
        column = plan[position]
        stored, codes = use.partners.get(position), plan.declared_codes(position)
        if known := stored or sources.get(position):
            column = replace(column, label_details=known.label_details)
            column = column.with_words(
                () if use.backwards else known.words, table.columns[position]
            )
        column = replace(column, chosen_kind=kinds.get(folded(column.name), column.chosen_kind))
        if stored and column.chosen_kind is Kind.DROPPED:
            column = replace(column, chosen_kind=None)
        if stored is None:
            codes += (known and known.missing_codes) or column.assumed_codes
        elif not use.backwards:  # its codes are in the original units, where 0 may be one
            codes += stored.missing_codes
        column = replace(column, assumed_codes=()) if stored else column
        column = column.with_missing(tuple(dict.fromkeys(codes)), table.columns[position])
        # A recipe has work even in a column without numbers: it blanks the missing codes.
        is_ticked = bool(stored and (stored.labels is not None or not column.role.is_text))
        return replace(column, ticked=is_ticked, is_auto_unticked=False)

    columns = own.decided(map(key_of, range(plan.width), own.shared_indices.tolist()), followed)
    use, columns = (
        (replace(use, scores={}), columns) if use.backwards else _with_scores(use, columns)
    )
    sds = kinds_of_sd(saved.step for saved in recipe.steps)
    return replace(
        plan,
        columns=columns,
        steps=steps_in_use(use),
        use=use,
        sd=None if len(sds) > 1 else next(iter(sds), plan.sd),
        export=ExportLayout() if use.backwards else recipe.export,
    )


def steps_in_use(use: RecipeUse) -> tuple[PlannedStep, ...]:
    """Give each step only what applying it needs, as the table may lack the other columns."""

    def in_use(step: Step) -> Step:
        step = replace(step, groups=use.recipe.rows.groups_needed(step), reference=None)
        return step.remapped(use.inputs.__getitem__)

    return tuple(
        replace(p, step=in_use(p.step) if p.columns else Step.of(p.step.method))
        for p in _steps(use)
    )


def without_recipe(plan: Plan) -> Plan:
    """Stop using a recipe, and scale nothing."""
    step = DEFAULT_STEP.with_sd(plan.sd) if plan.sd else DEFAULT_STEP
    steps = (PlannedStep(step, frozenset(plan.numeric)),)
    unscaled = replace(
        plan, columns=plan.columns[: plan.width], steps=steps, use=None, repeats_recipe=False
    )
    return unscaled.with_ticks(plan.ticked, False)


def with_recipe_refitted(plan: Plan, table: Table) -> Plan:
    """Repeat the whole procedure of the recipe in use, learning from this table."""
    assert plan.use
    recipe, inputs = plan.use.recipe, plan.use.inputs
    needed = recipe.rows.positions.union(*(saved.step.positions for saved in recipe.steps))
    needed |= {source.position for source in recipe.needed_inputs}
    if lacking := [s.name for s in recipe.inputs if s.position in needed.difference(inputs)]:
        message = error(
            "{file} has no column {column}, which the recipe's rules for rows need. Give that "
            "column the same name as before.",
            file=table.source.origin.name,
            column=excerpt(lacking[0]),
        )
        raise Refusal(message, "map")

    def learning(position: int) -> ColumnFacts:
        column, stored = plan[position], plan.recipe_column(position)
        lowest = np.fmin.reduce(table.columns[position].values)
        codes = (*SURE_CODES, lowest) if lowest < 0 else SURE_CODES
        kept_a_code = bool(stored and np.isin(stored.seen.lows, codes).any())
        column = replace(column, keeps_codes=column.keeps_codes or kept_a_code)
        # The recipe's steps have its direction and ends, whatever this table said before.
        return replace(column, lower_is_better=False, lowest=None, highest=None, rating=())

    unweighted = replace(plan.rows, weight=None)
    rows = recipe.rows.remapped(inputs.__getitem__) if recipe.rows else unweighted
    # This table's own rules stand in for those that the recipe could not keep.
    missing = {rule.position for rule in rows.left_out if is_withheld(rule)}
    own = [rule for rule in plan.rows.left_out if rule.position in missing]
    others = (rule for rule in rows.left_out if rule.position not in {r.position for r in own})
    rows = replace(rows, left_out=(*others, *own), dates=plan.rows.dates or rows.dates)
    unpaired, usual = frozenset(plan.numeric).difference(plan.ticked), plan.usual_steps
    steps = (
        PlannedStep(
            p.step.remapped(inputs.__getitem__), p.columns | unpaired if i in usual else p.columns
        )
        for i, p in enumerate(_steps(plan.use))
        if p.columns
    )
    job = recipe.job if recipe.job in JOBS else plan.job
    again = replace(
        plan, steps=tuple(steps), rows=rows, job=job, use=None, repeats_recipe=bool(recipe.inputs)
    )
    return with_settings_as_facts(again.replacing({p: learning(p) for p in plan.ticked}))


def _steps(use: RecipeUse) -> list[PlannedStep]:
    """Give the recipe's steps as it has them, each for its partners in the table."""
    pairs = [(p, column.position) for p, column in (*use.partners.items(), *use.scores.items())]
    return [
        PlannedStep(saved.step, frozenset(p for p, theirs in pairs if theirs in saved.fit_indices))
        for saved in use.recipe.steps
    ]


def _with_scores(use: RecipeUse, columns: AllFacts) -> tuple[RecipeUse, AllFacts]:
    """Add those of a recipe's scores that have all their terms."""
    scaled = {column.position for column in use.recipe.columns}
    places = {theirs: p for theirs, p in use.inputs.items() if theirs not in scaled}
    places |= {column.position: p for p, column in use.partners.items()}
    scores = {}
    for stored in use.recipe.scores:
        if stored.score and places.keys() >= {*stored.score.positions, *stored.score.groups}:
            places[stored.position], scores[len(columns)] = len(columns), stored
            name = unique_names([*columns.names, stored.name])[-1]
            score = ColumnFacts.for_score(name, stored.score.remapped(places.__getitem__))
            columns = columns.plus([score])
    return replace(use, scores=scores), columns
