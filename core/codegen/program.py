"""A whole recipe in any form, stage by stage in their fixed order."""

import numpy as np

from core.codegen.cells import Cells
from core.codegen.form import Form, Value
from core.codegen.row_steps import evened
from core.codegen.scores import score_value
from core.recipe.recipe import ColumnRecipe


def spell_recipe(form: Form) -> None:
    recipe = form.recipe
    terms = {p for column in recipe.scores if column.score for p in column.score.positions}
    step = recipe.row_step if recipe.columns else None
    known = {
        column.position: form.numbers(Cells.of(column, recipe))
        for column in recipe.needed_inputs
        if column.position in terms or (step and column.position == step.divisor)
    }
    values = [_filled(form, column) for column in recipe.columns]
    if step:
        values = [
            _less_baseline(form, column, x)
            for column, x in zip(recipe.columns, values, strict=True)
        ]
        values = evened(form, step, values, None if step.divisor is None else known[step.divisor])
    for column, x in zip(recipe.columns, values, strict=True):
        known[column.position] = form.result(column, x)
    for column in recipe.scores:
        assert column.score
        parts = [known[position] for position in column.score.positions]
        known[column.position] = form.result(column, score_value(form, column.score, parts))


def _filled(form: Form, column: ColumnRecipe) -> Value:
    cells, where = Cells.of(column, form.recipe), form.syntax.where
    x, numbers = form.numbers(cells), column.preparation.fill
    if numbers is None:
        return x
    kept, fill = str(x), str(form.learned(numbers))
    if cells.fills_undetected:
        # A zero stays in a group that had no positive value to learn from.
        for_zero = str(form.learned(np.nan_to_num(numbers))) if np.isnan(numbers).any() else fill
        kept, limit = where(f"{form.syntax.abs(kept)} > 0", kept, for_zero), form.limits(cells)
        fill = where(f"{limit} < {fill}", str(limit), fill)
    return form.named(where(form.has(x), kept, form.only_if(form.may_be_filled(cells), fill)))


def _less_baseline(form: Form, column: ColumnRecipe, x: Value) -> Value:
    if (numbers := column.preparation.baseline) is None:
        return x
    baseline = form.learned(numbers)
    return form.named(f"({x} - {baseline})", x, baseline)
