"""Finding a form's answers in words, and the order that is proposed for them."""

import numpy as np
import pandas as pd
import pytest

from core.plan.answer_sets import answer_sets, notices_on_words, with_answer_sets
from core.plan.jobs import JOBS, set_up
from core.plan.plan import Plan

FOUR = ["Strongly disagree", "Disagree", "Agree", "Strongly agree"]
FIVE = [*FOUR[:2], "Neutral", *FOUR[2:]]


@pytest.fixture
def form(read):
    def form(rows=60, **columns):
        cells = {name: np.resize(answers, rows) for name, answers in columns.items()}
        table = read(pd.DataFrame(cells).to_csv(index=False))
        return table, Plan.default_for(table)

    return form


@pytest.mark.parametrize(
    "words",
    [
        FIVE,
        ["None", "Mild", "Moderate", "Severe"],
        ["Pas du tout d’accord", "Plutôt pas d’accord", "Plutôt d’accord", "Tout à fait d’accord"],
        ["Không bao giờ", "Hiếm khi", "Thỉnh thoảng", "Thường xuyên", "Luôn luôn"],
        ["کاملا مخالفم", "مخالفم", "نظری ندارم", "موافقم", "کاملا موافقم"],
        ["Никога", "Рядко", "Понякога", "Често", "Винаги"],
    ],
)
def test_a_usual_scale_is_proposed_in_order_and_not_applied(form, words):
    table, plan = form(a=sorted(words), b=words[::-1])
    (found,) = answer_sets(table, plan)
    assert (found.columns, found.words) == ((0, 1), tuple(words))
    assert not plan.ticked
    plan = with_answer_sets(plan, table, [found])
    assert list(plan.numbers(table, 1).values[: len(words)]) == [*range(len(words), 0, -1)]


def test_a_column_lacking_an_end_joins_its_scale_but_one_without_a_middle_does_not(form):
    found = answer_sets(*form(a=FIVE, b=FIVE[2:], c=FOUR))
    assert [(own.columns, list(own.words)) for own in found] == [((0, 1), FIVE), ((2,), FOUR)]


def test_an_end_that_nobody_chose_keeps_its_number(form):
    assert list(answer_sets(*form(a=FIVE[1:]))[0].words) == FIVE


def test_no_answer_is_missing_and_any_other_stays_text(form, export_plan):
    table, plan = form(7, a=[*FIVE, "Don't know", "Agre"], b=FIVE)
    (found,) = answer_sets(table, plan)
    assert (found.missing, found.others) == (("Don't know",), ("Agre",))
    plan = with_answer_sets(plan, table, [found])
    assert answer_sets(table, plan)[0].answers == found.answers
    path = export_plan(table, plan, places=0)
    assert list(pd.read_csv(path).a.fillna("")[4:]) == ["5", "", "Agre"]


def test_a_set_that_is_given_up_is_text_again(form):
    table, plan = form(a=FIVE, b=FIVE)
    numbered = with_answer_sets(plan, table, answer_sets(table, plan))
    assert not with_answer_sets(numbered, table, []).numeric


def test_the_survey_job_leaves_words_as_their_numbers(form, export_plan):
    table, plan = form(age=[20.5, 31, 44], a=FIVE, b=FIVE)
    plan = set_up(with_answer_sets(plan, table, answer_sets(table, plan)), JOBS["survey"])
    assert list(pd.read_csv(export_plan(table, plan)).a[:5]) == [1, 2, 3, 4, 5]


def test_only_a_form_gets_the_notice(form):
    (notice,) = notices_on_words(*form(age=[20.5, 31], a=FIVE, b=FIVE))
    assert "“a”, “b” hold answers in words" in str(notice)
    labels = {"risk": ["Low", "High"], "smokes": ["Yes", "No"], "drinks": ["No", "Yes"]}
    assert not notices_on_words(*form(age=[20.5, 31], **labels))
    sizes = dict.fromkeys("abc", ("S", "M", "L"))
    assert notices_on_words(*form(age=[20.5, 31], **sizes))
    assert not notices_on_words(*form(**dict.fromkeys("wxyz", (20.5, 31)), **sizes))


def test_columns_that_share_unknown_answers_stay_together(form):
    usual, own = ["Never", "Daily"], ["At full moon", "On feast days"]
    (found,) = answer_sets(*form(a=[*usual * 3, *own], b=[*usual, *own * 3]))
    assert found.columns == (0, 1)
    assert set(found.answers) == {*usual, *own}
