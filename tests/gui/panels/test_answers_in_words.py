"""A form of words, from opening it to its scores."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget

FORM = (
    "q1,q2,q3,size\nNever,Rarely,Always,big\nRarely,Never,Often,tiny\nOften,Often,Rarely,big\n"
    "Always,Often,Never,huge\nSometimes,Always,Sometimes,tiny\nOften,Ofen,Never,big\n"
)
ANSWERS = "Answers, from lowest to highest"


@pytest.fixture
def researcher(newcomer, write):
    newcomer.open(write(FORM, "form.csv"))
    return newcomer


def select(user, name, text):
    view = user.find(name, QListWidget)
    (item,) = view.findItems(text, Qt.MatchFlag.MatchContains)
    spot = view.visualItemRect(item).center()
    user.qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=spot)


def test_a_form_of_words_becomes_a_scale_by_the_buttons_on_offer(researcher, exported):
    def confirm(_):
        assert "kept as text: “Ofen”" in researcher.reads()
        researcher.click("Use these numbers")

    assert not researcher.document.plan.ticked
    researcher.in_next_dialog(confirm)
    researcher.click("Give them numbers…")
    researcher.click("Set up for a survey")
    researcher.in_next_dialog(researcher.clicking("Tick all", "OK"))
    researcher.click("Add a score…")
    researcher.click("Reverse it")
    table = exported()
    assert list(table.q3) == [1, 2, 4, 5, 3, 5]
    np.testing.assert_allclose(table.score, np.array([4, 5, 12, 14, 11, np.nan]) / 3)


def test_the_offer_outlasts_the_choice_of_the_job(researcher):
    researcher.pick("For", "A survey")
    researcher.in_next_dialog(researcher.clicking("Cancel"))
    researcher.click("Give them numbers…")
    assert not researcher.document.plan.ticked


def test_unknown_answers_are_put_in_order_by_hand_and_undone_at_once(researcher):
    def arrange(_):
        select(researcher, "Scales", "size")
        select(researcher, ANSWERS, "tiny")
        researcher.click("Move up")
        select(researcher, "Scales", "q1")
        select(researcher, ANSWERS, "Ofen")
        researcher.pick("Counts as", "missing")
        researcher.click("Use these numbers")

    researcher.in_next_dialog(arrange)
    researcher.menu("words")
    plan = researcher.document.plan
    assert plan[3].words == ("tiny", "big", "huge")
    assert plan[1].missing_codes == ("Ofen",)
    researcher.menu("undo")
    assert not researcher.document.plan.numeric
