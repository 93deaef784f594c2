"""The tour can fail: each kind of fault is put into the real window, and the tour must name it."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QComboBox, QGraphicsView, QPlainTextEdit, QPushButton, QToolButton

from gui.dialogs.base import Dialog
from gui.kit.widgets import label, named, stack
from gui.plots.plot import Plot
from resources import example_tables
from resources.examples import EXAMPLES
from tests.gui.tour.faults import on_show

SALARIES = EXAMPLES[-1]


@pytest.fixture
def tourist(arrive):
    tourist = arrive("planted", uses_keys=True)
    tourist.open_example(SALARIES)
    tourist.finish()  # so whatever it finds later was planted
    return tourist


def add(tourist, widget):
    tourist.window.centralWidget().layout().addWidget(widget)
    return widget


def put_a_button_over_the_steps(tourist):
    QPushButton("Stray", tourist.user.space.steps, geometry=tourist.user.space.steps.rect()).show()


def write_twice_in_a_plot(tourist):
    view = on_show(tourist.window, QGraphicsView)[0]
    for _ in range(2):
        view.scene().addSimpleText("Stray")


def squeeze_a_button(tourist):
    tourist.user.find("Add a step").setFixedWidth(30)


def cut_off_a_paragraph(tourist):
    """It has room on the usual screen, so this also shows that the small one is tried."""
    words = add(tourist, label("Some words. " * 12, wrap=True))
    words.setFixedHeight(words.fontMetrics().height() + 4)


def cut_off_a_choice(tourist):
    choice = named(QComboBox(maximumWidth=70), "Choice")
    choice.addItem("An entry that is far too long")
    add(tourist, choice)


def push_a_button_over_the_edge(tourist):
    QPushButton("Stray", tourist.window.statusBar(), pos=QPoint(800, 0), maximumHeight=9).show()


def open_a_wide_dialog(tourist):
    dialog = Dialog(tourist.window, "Wide", "OK")
    dialog.setLayout(stack(label("Some words. " * 14), dialog.buttons))
    tourist.do("wide", dialog.run)


def add_a_bare_icon(tourist):
    add(tourist, QToolButton())


def name_a_list_without_a_label(tourist):
    """That is no name on Linux."""
    choice = named(QComboBox(), "Choice")
    choice.addItem("Entry")
    add(tourist, choice)


def silence_a_plot(tourist):
    on_show(tourist.window, Plot)[0].setAccessibleDescription("")


def keep_tab_in_a_field(tourist):
    add(tourist, named(QPlainTextEdit(maximumHeight=40), "Trap"))


def let_tab_pass_a_button(tourist):
    tourist.user.find("Add a step").setFocusPolicy(Qt.FocusPolicy.ClickFocus)


PLANTED = {
    put_a_button_over_the_steps: "overlap: .*Stray",
    write_twice_in_a_plot: "overlap: texts in .*Stray",
    squeeze_a_button: "clipped: .*Add a step",
    cut_off_a_paragraph: "clipped: .*Some words.*at planted-683, 1 in all",
    cut_off_a_choice: "clipped: .*Choice",
    push_a_button_over_the_edge: "off the screen: .*Stray",
    open_a_wide_dialog: "off the screen: .*Wide",
    add_a_bare_icon: "no name: .*QToolButton",
    name_a_list_without_a_label: "no name: .*QComboBox",
    silence_a_plot: "no sentence: .*Plot",
    keep_tab_in_a_field: "Tab is trapped: .*Trap",
    let_tab_pass_a_button: "Tab does not reach: .*Add a step",
}


@pytest.mark.parametrize("plant", PLANTED)
def test_a_planted_fault_is_found(tourist, plant):
    plant(tourist)
    tourist.look("planted")
    with pytest.raises(pytest.fail.Exception, match=PLANTED[plant]):
        tourist.finish()


def test_an_example_that_opens_on_an_error_is_found(arrive, monkeypatch):
    """Its job divides by the first row."""
    example = next(example for example in EXAMPLES if example.job == "series")
    table = getattr(example_tables, example.name)()
    table.loc[0, table.select_dtypes("number").columns[-1]] = 0
    monkeypatch.setattr(example_tables, example.name, lambda: table)
    tourist = arrive("broken")
    tourist.open_example(example)
    with pytest.raises(pytest.fail.Exception, match="error: "):
        tourist.finish()


def test_a_dialog_that_the_tour_has_not_seen_is_named(tourist):
    assert {"ExportDialog", "Manual", "HeatView", "SuggestionsPage", "export"} <= tourist.unseen()
    tourist.do("export", tourist.window.menus.actions["export"].trigger)
    assert "ExportDialog" not in tourist.unseen()
