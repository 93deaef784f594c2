"""The stand-in for a person must fail where a person would be stuck."""

import pytest


def test_a_dialog_that_never_opens_fails(user):
    user.in_next_dialog(user.clicking("Close"))
    with pytest.raises(AssertionError, match="did not open"):
        user.click("Robust (median and IQR)")


def test_an_absent_entry_cannot_be_picked(user):
    user.click("More settings")
    with pytest.raises(AssertionError, match="does not offer"):
        user.pick("Standard deviation", "N + 1")


def test_what_is_disabled_cannot_be_used(user):
    for act, name in ((user.menu, "undo"), (user.click, "Undo")):
        with pytest.raises(AssertionError, match="disabled"):
            act(name)
