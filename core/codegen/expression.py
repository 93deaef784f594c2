"""A column's steps, spelled for another program."""

from core.base.messages import Refusal, error, excerpt, phrase
from core.steps import Syntax
from core.recipe.recipe import ColumnRecipe
from core.plan.step import FittedStep


def step_expression(
    column: ColumnRecipe, fit: FittedStep, entry: int, x: str, syntax: Syntax
) -> str:
    """Spell one step, or refuse if it has no such form. A value below its floor has no result."""
    method, settings = fit.step.method, fit.step.settings
    spelled = method.expression(x, settings, fit.numbers(entry), syntax)
    if spelled is None:
        wording = phrase(
            "{column} uses {method}, which cannot be written in this form. Choose Python, or "
            "another method."
        )
        raise Refusal(error(wording, column=excerpt(column.name), method=method.short_label))
    if floor := method.floor(settings):
        above = ">=" if floor.included else ">"
        return syntax.only_if(f"{x} {above} {syntax.number(floor.value)}", spelled)
    return spelled


def chain_expression(column: ColumnRecipe, entry: int, x: str, syntax: Syntax, longest: int) -> str:
    for fit in column.chain.steps:
        x = step_expression(column, fit, entry, x, syntax)
        if len(x) > longest:
            wording = phrase(
                "The steps of {column} make too long a formula. Choose Python instead."
            )
            raise Refusal(error(wording, column=excerpt(column.name)))
    return x
