"""Add a step."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from core.steps import METHODS
from gui.dialogs.picker_tiles import Tile


def looking(user, look):
    def look_and_leave(dialog):
        user.wait()
        look(dialog)
        dialog.reject()

    user.in_next_dialog(look_and_leave)
    user.click("Add a step")


def on_show(dialog):
    return {tile.accessibleName() for tile in dialog.findChildren(Tile) if tile.isVisible()}


@pytest.mark.parametrize(
    "method", [m for m in METHODS.values() if m.id != "fill"], ids=lambda m: m.id
)
def test_every_method_can_be_added_and_has_its_controls(user, method):
    user.add_step(str(method.label))
    assert method in [step.method for step in user.document.plan.chain(2)]
    assert str(method.summary) in user.reads()


def test_a_step_is_found_by_its_aim_and_added_by_the_keys(user, qtbot):
    def search(dialog):
        field = user.find("Search the steps", QLineEdit)
        assert dialog.focusWidget() is field
        qtbot.keyClicks(field, "no such thing")
        assert (on_show(dialog), dialog.confirm.isEnabled()) == (set(), False)
        user.type("Search the steps", "long tail equal ratios")
        assert on_show(dialog) == {"Logarithm"}
        assert "as step 1" in user.reads()
        qtbot.keyClick(field, Qt.Key.Key_Return)

    user.in_next_dialog(search)
    user.click("Add a step")
    assert [step.method.id for step in user.document.plan.chain(3)] == ["log", "standard"]


@pytest.mark.parametrize(
    ("words", "setting", "value"),
    [
        ("T-score", "to_mean", 50),
        ("t score", "to_mean", 50),
        ("z-score", "to_mean", 0),
        ("0 to 100", "high", 100),
        ("0 to 1", "high", 1),
    ],
)
def test_a_preset_is_found_by_its_name_and_takes_no_room_before(user, words, setting, value):
    def search(dialog):
        user.click(f"More of: {METHODS['standard'].family.label}")
        assert not [name for name in on_show(dialog) if name.startswith("T-scores")]
        user.type("Search the steps", words)
        user.click("Add")

    user.in_next_dialog(search)
    user.click("Add a step")
    assert user.document.plan.chain(2)[-1].settings[setting] == value


def test_most_of_the_words_are_enough_and_no_step_is_described_when_none_is_found(user):
    def look(dialog):
        for words in ("divide by population", "per capita"):
            user.type("Search the steps", words)
            assert dialog.step.method.id == "per"
            assert "Divide by a column" in on_show(dialog)
        for word in ("winsorise", "winsorize"):
            user.type("Search the steps", word)
            assert dialog.step.method.id == "cap"
        user.type("Search the steps", "no such thing")
        assert "The pictures show" not in user.reads()

    looking(user, look)


def test_the_pictures_are_of_the_current_column_and_tell_what_cannot_work(newcomer, write):
    def look(dialog):
        assert "Square root" not in on_show(dialog)
        newcomer.click("More of: Change the shape")
        assert newcomer.find("Square root").picture.sketch.ends == ("0", "3.5")
        newcomer.click("Logarithm")
        assert "needs values above 0" in newcomer.reads()

    newcomer.open(write("n,x\na,0\nb,4\nc,12.25\n"))
    looking(newcomer, look)


def test_the_suggested_step_is_marked_with_its_reason(newcomer, write):
    def look(_):
        assert newcomer.find("Yeo-Johnson").isChecked()
        assert "It has a long tail of high values" in newcomer.reads()

    newcomer.open(write("x\n" + "".join(f"{1.2**power:.3f}\n" for power in range(40))))
    looking(newcomer, look)


def test_a_label_column_is_offered_only_what_it_can_take_and_is_ticked_by_it(user):
    encode = str(METHODS["encode"].label)

    def look(dialog):
        assert on_show(dialog) == {"the commonest value", encode, "A score"}

    user.click_column("team")
    looking(user, look)
    user.add_step(encode)
    assert user.document.plan.ticked == (1, 2, 3)
    assert "2 columns of 0 and 1" in user.reads()


def test_a_reversal_gets_the_ratings_before_they_are_scaled(user):
    user.add_step("Reverse a rating")
    assert [step.method.id for step in user.document.plan.chain(2)] == ["reverse", "standard"]


def test_a_baseline_comes_off_before_a_ratio(user):
    user.pick("For", "Lab plates")
    user.add_step("Subtract a baseline")
    assert [step.method.id for step in user.document.plan.chain(2)] == ["subtract", "ratio"]


def test_a_score_opens_its_own_dialog(user):
    user.in_next_dialog(user.clicking("A score", "Add"), user.clicking("OK"))
    user.click("Add a step")
    assert user.document.plan.names[-1] == "score"


def test_it_fits_a_small_screen_and_a_heading_chooses_its_first_step(user):
    def look(dialog):
        assert dialog.minimumSizeHint().width() <= 675
        user.tick("Kinds of step", "Normalise each row")
        assert dialog.step.method.id == "rows-sum"

    looking(user, look)


def test_large_ends_are_written_short_enough_to_stay_apart(newcomer, write):
    def look(dialog):
        assert newcomer.find("Subtract a baseline").picture.sketch.ends == ("-2.9e+07", "5.6e+07")

    newcomer.open(write("area\n1000000.5\n4000000.5\n86000000.5\n29000000.5\n"))
    looking(newcomer, look)
