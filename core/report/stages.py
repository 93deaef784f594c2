"""Sentences on the stages around the columns' steps, for the report and its paragraph."""

from core.base.messages import Figure, Message, note, phrase
from core.numbers.format import exact
from core.pipeline.scaling import Scaling
from core.plan.plan import Plan
from core.scaling.stage_words import FILLS, row_step_in_words, score_in_words

TERMS_LISTED = 40  # more would bury the paragraph, and the recipe has them all


def fill_sentence(plan: Plan, count: int) -> Message:
    assert plan.fill
    fill = plan.fill
    value = Figure(exact(fill.number)) if fill.how == "number" else FILLS[fill.how]
    if fill.is_for_undetected:
        value = note("{value} in their column", value=value)
    if plan.active_rows.groups and fill.how != "number":
        value = note("{value}, within each group", value=value)
    wording = phrase("Missing values ({cells}) were replaced by {value}.")
    if fill.is_for_undetected:
        wording = phrase(
            "Missing values, zeros and values below detection ({cells}) were replaced by {value}, "
            "or the stated limit if that was lower."
        )
    return wording.about(cells=note(("1 cell", "{count:,} cells"), count=count), value=value)


def row_step_words(scaling: Scaling) -> Message:
    recipe = scaling.recipe.without_names()
    assert recipe.row_step
    return row_step_in_words(recipe.row_step, recipe.names)


def score_sentence(plan: Plan, position: int) -> Message:
    score = plan[position].score
    assert score
    if score.how == "rank":
        wording = phrase("{name} is {score}, with 1 for the highest; ties share the best rank.")
    elif score.least:
        wording = phrase("The score {name} is {score}.")
    else:
        wording = phrase("The score {name} is {score}, and is missing where any of them is.")
    words = score_in_words(score, plan.names, TERMS_LISTED)
    return wording.about(name=plan[position].name, score=words)
