"""Sentences on the stages around the columns' steps, for the report and its paragraph."""

from core.numbers.format import exact
from core.scaling.plan import Plan
from core.scaling.stage_words import FILLS, row_step_in_words, score_in_words

TERMS_LISTED = 40  # more would bury the paragraph, and the recipe has them all


def fill_sentence(plan: Plan, count: int) -> str:
    assert plan.fill
    fill = plan.fill
    cells = "Missing values"
    if fill.is_for_undetected:
        cells += ", zeros and values below detection"
    value = exact(fill.number) if fill.how == "number" else str(FILLS[fill.how])
    value += " in their column" if fill.is_for_undetected else ""
    value += ", within each group" if plan.active_rows.groups and fill.how != "number" else ""
    value += ", or the stated limit if that was lower" if fill.is_for_undetected else ""
    return f"{cells} ({count:,} {'cell' if count == 1 else 'cells'}) were replaced by {value}."


def row_step_words(plan: Plan) -> str:
    """A recipe in use still knows which rows gave its profile."""
    source = plan.use.recipe if plan.use else plan
    assert source.row_step
    return str(row_step_in_words(source.row_step, source.names))


def score_sentence(plan: Plan, position: int) -> str:
    name, score = plan[position].name, plan[position].score
    assert score
    words = score_in_words(score, plan.names, TERMS_LISTED)
    if score.how == "rank":
        return f"{name} is {words}, with 1 for the highest; ties share the best rank."
    blank = "" if score.least else ", and is missing where any of them is"
    return f"The score {name} is {words}{blank}."
