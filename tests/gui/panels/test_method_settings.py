import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QLineEdit


@pytest.fixture
def user(newcomer, write):
    newcomer.open(write("name,dose\na,0\nb,2.5\nc,5\nd,10\n"))
    return newcomer


def results(user):
    user.wait()
    return user.document.shown.results().tolist()


def test_a_preset_is_one_change_and_stays_in_sight_once_it_is_set(user):
    for name in ("More settings", "T-scores", "Fewer settings"):
        user.click(name)
    assert user.listed()["dose"] == "T-scores"
    after = user.document.shown.after
    assert after.mean == pytest.approx(50)
    assert [user.find(name).isChecked() for name in ("z-scores", "T-scores")] == [False, True]
    assert user.find("More settings")
    user.menu("undo")
    assert [user.find(name).isChecked() for name in ("z-scores", "T-scores")] == [True, False]


def test_a_highest_value_is_learned_again_once_it_is_emptied(user):
    user.click("0 to 1 (min-max, normalise)")
    user.click("More settings")
    user.click("0 to 100")
    field = user.find("Highest value", QLineEdit)
    assert (field.text(), field.placeholderText()) == ("", "from the data")
    user.type("Highest value", "20")
    assert results(user) == [0, 12.5, 25, 50]
    user.click("Lower is better")
    assert results(user) == [100, 87.5, 75, 50]
    field.selectAll()
    user.qtbot.keyClick(field, Qt.Key.Key_Delete)
    assert results(user) == [100, 75, 50, 0]
    user.menu("undo")
    assert field.text() == "20"


@pytest.mark.parametrize(
    ("offer", "at_zero"), [("Add 1 first", 0), ("Generalised log", -0.90309), ("Arcsinh", 0)]
)
def test_a_log_that_meets_a_zero_offers_the_ways_round_it(user, offer, at_zero):
    user.add_step("Logarithm")
    user.click("Step 2: z-scores (standardise)")
    user.step_menu("Remove")
    assert user.find("Leave them blank")
    user.click(offer)
    assert results(user)[0] == pytest.approx(at_zero)
    assert "takes zeros:" not in user.reads()


def test_bands_take_a_list_of_cuts_and_one_of_names(user):
    user.step_menu("Remove")
    user.add_step("Bands")
    user.type("Or cut at", "2,5 / 7")
    assert results(user) == [1, 2, 2, 3]
    user.type("Or cut at", "3; oops")
    assert results(user) == [1, 1, 2, 2]
    assert user.find("Or cut at", QLineEdit).property("look") == "invalid"
    user.type("Names of the bands", "very low, high")
    assert user.document.plan.chain(1)[0].settings["names"] == ("very low", "high")
    user.menu("undo")
    assert user.find("Names of the bands", QLineEdit).text() == ""


def buttons(user):
    found = user.space.steps.findChildren(QAbstractButton)
    return {button.accessibleName() or button.text() for button in found if button.isVisible()}


def test_a_table_just_opened_has_four_methods_and_a_formula_with_its_name(user):
    assert buttons(user) == {
        "Change the rows",
        "Step 1: Scale",
        "Columns and rows of the step",
        "Move, reset or remove",
        "z-scores (standardise)",
        "0 to 1 (min-max, normalise)",
        "Robust (median and IQR)",
        "−1 to 1 (max-abs)",
        "More settings",
        "Add a step",
    }
    assert "(dose − mean) ÷ SD\n(dose − 4.375) ÷ 3.698" in user.reads()


def test_a_setting_is_in_sight_while_it_is_set_and_does_not_vanish_under_the_hand(user):
    for name in ("More settings", "Lower is better", "Fewer settings"):
        user.click(name)
    assert "Subtract the mean" not in buttons(user)
    user.click("Lower is better")
    assert not user.find("Lower is better").isChecked()


@pytest.mark.parametrize(
    ("job", "needed"), [("A survey", "T-scores"), ("An index", "Lower is better")]
)
def test_what_a_job_needs_is_in_sight(user, job, needed):
    user.pick("For", job)
    if job == "A survey":
        user.click("z-scores (standardise)")
    assert {needed, "More settings"} <= buttons(user)


def test_a_later_step_does_not_claim_to_get_the_column_itself(user):
    user.add_step("Arcsinh")
    assert "asinh(dose" in user.reads()
    user.click("Step 2: z-scores (standardise)")
    assert "(x − mean) ÷ SD" in user.reads()


def test_a_step_with_groups_shows_the_numbers_of_one(newcomer, write):
    newcomer.open(write("team,pay\nred,1.5\nred,2.5\nblue,10\nblue,30\n"))
    newcomer.set_step_rows(("Separately for each", "team"))
    assert "red: (pay − 2) ÷ 0.5" in newcomer.reads()
    newcomer.set_rows(("Separately for each", "team"))
    newcomer.pick("Group on show", "blue")
    assert "blue: (pay − 20) ÷ 10" in newcomer.reads()


def test_the_card_of_t_scores_gives_their_mean_and_sd(user):
    for name in ("More settings", "T-scores"):
        user.click(name)
    assert "Moves the mean to 50 and makes the standard deviation (SD) 10." in user.reads()


def test_series_are_divided_by_their_first_value_and_can_share_a_start(newcomer, write, exported):
    newcomer.open(write("day,a,b\n2024-01-15,2.5,\n2024-02-15,5,8.5\n2024-03-15,7.5,17\n"))
    newcomer.pick("For", "A time series")
    card = newcomer.reads()
    assert "first value" in card
    assert not [words for words in ("÷ mean", "Divide by the", "inhibition") if words in card]
    assert "earliest time" in " ".join(n.text for n in newcomer.window.banner.notices)
    newcomer.click("Start all from 2024-02-15")
    assert "To bridge gaps" in newcomer.reads()
    assert "earliest time" not in newcomer.reads()
    assert exported().loc[2, ["a", "b"]].tolist() == [150, 200]
