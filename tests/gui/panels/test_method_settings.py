import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit


@pytest.fixture
def user(newcomer, write):
    newcomer.open(write("name,dose\na,0\nb,2.5\nc,5\nd,10\n"))
    return newcomer


def results(user):
    user.wait()
    return user.document.shown.results().tolist()


def test_a_preset_is_one_change_and_opens_no_more_settings(user):
    user.click("T-scores")
    after = user.document.shown.after
    assert after.mean == pytest.approx(50)
    assert [user.find(name).isChecked() for name in ("z-scores", "T-scores")] == [False, True]
    assert user.find("More settings")
    user.menu("undo")
    assert [user.find(name).isChecked() for name in ("z-scores", "T-scores")] == [True, False]


def test_a_goalpost_is_learned_again_once_it_is_emptied(user):
    user.click("0 to 1 (min-max, normalise)")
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
