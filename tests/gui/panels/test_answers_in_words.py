"""A form of words, from opening it to its scores."""

import numpy as np
import pandas as pd
import pyreadstat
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


def test_a_slip_is_named_before_an_export_to_spss_and_is_made_missing_in_a_click(
    researcher, tmp_path
):
    def try_spss(_):
        researcher.type("Save as", str(tmp_path / "out.sav"))
        researcher.wait()
        assert "SPSS cannot keep text among numbers" in researcher.reads()
        researcher.click("Cancel")

    def export(_):
        researcher.type("Save as", str(tmp_path / "out.sav"))
        researcher.click("Export")

    for act, entry in (
        (researcher.clicking("Use these numbers"), "words"),
        (try_spss, "export"),
        (researcher.clicking("Count it as missing", "Use these numbers"), "words"),
        (export, "export"),
    ):
        researcher.in_next_dialog(act)
        researcher.menu(entry)
    cells, header = pyreadstat.read_sav(tmp_path / "out.sav")
    np.testing.assert_array_equal(cells.q2, [2, 1, 4, 4, 5, np.nan])
    assert header.variable_value_labels["q2"][3] == "Sometimes"


def test_next_wave_gets_the_same_numbers_and_blanks(researcher, exported, write, run, tmp_path):
    researcher.in_next_dialog(researcher.clicking("Count it as missing", "Use these numbers"))
    researcher.menu("words")
    exported()
    write("q1,q2,q3,size\nOften,Ofen,Never,big\nOften,always,Never,big\n", "next.csv")
    (recipe,) = tmp_path.glob("*.json")
    done = run(f"apply {recipe.name} next.csv -o next_out.csv")
    assert done.exit_code == 0, done.output
    np.testing.assert_array_equal(pd.read_csv(tmp_path / "next_out.csv").q2, [np.nan, 5])


def test_an_answer_that_is_not_on_the_list_moves_up_onto_it(researcher):
    def arrange(_):
        select(researcher, ANSWERS, "Ofen")
        researcher.click("Move up")
        researcher.click("Move up")
        researcher.click("Use these numbers")

    researcher.in_next_dialog(arrange)
    researcher.click("Give them numbers…")
    assert researcher.document.plan[1].words[-3:] == ("Often", "Ofen", "Always")


def test_whole_questions_as_names_are_shortened_visibly(newcomer, write):
    names = [f"How often in the last six months, at home or away, did you {x}?" for x in "ab"]
    ratings = pd.DataFrame([[1, 2], [2, 2], [4, 5], [3, 3]], columns=names)
    newcomer.open(write(ratings.to_csv(index=False)))
    newcomer.pick("For", "A survey")
    newcomer.in_next_dialog(newcomer.clicking("Tick all", "OK"))
    newcomer.click("Add a score…")
    newcomer.click_column(names[0])
    assert "…" in newcomer.reads().split("the mean of")[1][:40]
