"""Kinds in the list of columns, and nested scores as a tree."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from core.table.kinds import Kind
from gui.panels.columns.delegate import Control

Key = Qt.Key
FILE_ORDER = ["id", "team", "age", "pay"]
TREE = ["id", "team", "All", "pay", "Life", "age"]


def press(user, name, control):
    view = user.space.columns.view
    index = view.model().index(list(user.listed()).index(name), 0)
    spot = view.controls(index)[control].center()
    user.qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    user.wait()


def choose(user, entry):
    user.choose(entry)
    QApplication.processEvents()  # a menu's choice is made once the menu has closed
    user.wait()


@pytest.fixture
def nester(user):
    user.menu("sheet")
    QApplication.clipboard().setText("column\tpart of\nage\tLife\nLife\tAll\npay\tAll\n")
    user.menu("paste")
    return user


def test_the_icon_changes_the_kind_of_all_selected_columns(user):
    user.click_column("age")
    user.click_column("pay", Qt.KeyboardModifier.ControlModifier)
    press(user, "pay", Control.KIND)
    choose(user, "Dropped")
    assert list(user.listed().values())[2:] == ["dropped"] * 2
    user.menu("undo")
    assert list(user.listed().values())[2:] == ["z-scores"] * 2


def test_enter_offers_the_kinds_and_the_direction(user, qtbot):
    for entry, status in (("Lower is", "z-scores ↓"), ("Label", "label"), ("Number", "z-scores ↓")):
        qtbot.keyClick(user.space.columns.view, Key.Key_Return)
        choose(user, entry)
        assert user.listed()["age"] == status


def test_a_kind_that_cannot_be_is_refused_by_name(user):
    press(user, "team", Control.KIND)
    choose(user, "Time")
    assert "“team”" in user.window.banner.text()
    assert user.document.plan.kind_of(1) is Kind.LABEL


def test_nested_scores_are_a_tree_that_folds(nester, qtbot):
    assert list(nester.listed()) == TREE
    nester.click_column("age")
    assert nester.document.current == 2
    press(nester, "All", Control.FOLD)
    assert list(nester.listed()) == ["id", "team", "All"]
    assert nester.document.plan[nester.document.current].name == "All"
    qtbot.keyClick(nester.space.columns.view, Key.Key_Right)
    assert list(nester.listed()) == TREE
    nester.menu("undo")
    assert list(nester.listed()) == FILE_ORDER


def test_a_tick_in_the_tree_is_for_the_column_on_that_line(nester):
    nester.click_column("id")
    press(nester, "age", Control.TICK)
    assert nester.document.plan.ticked == (3,)


def test_a_folded_column_is_found_by_the_search_and_shown_once_it_is_current(nester):
    press(nester, "All", Control.FOLD)
    nester.space.columns.find_column()
    nester.type("Search the columns", "AG")
    assert (list(nester.listed()), nester.document.current) == (["age"], 2)
    nester.space.columns.search.clear()
    assert (list(nester.listed()), nester.document.current) == (TREE, 2)
