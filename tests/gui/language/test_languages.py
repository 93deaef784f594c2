import re

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLabel, QLineEdit

from core.base.messages import Message
from gui.language.translate import LANGUAGES, tr

MIN_MAX = "0 to 1 (min-max, normalise)"


def switch(user, code):
    entries = user.window.menus.submenus["language"].actions()
    next(entry for entry in entries if entry.text() == LANGUAGES[code].name).trigger()
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    user.qtbot.wait(50)  # for the layout
    user.wait()


def test_a_new_language_keeps_the_table_and_its_history_and_is_remembered(user, launch):
    user.click("Robust (median and IQR)")
    switch(user, "fr")
    assert user.listed()["age"] == "Robuste"
    user.menu("undo")
    assert user.listed()["age"] == "Scores z"
    assert "Colonnes" in user.reads()
    switch(user, "bg")
    assert tr("Drop a table here") in launch().reads()
    assert tr("Drop a table here") != "Drop a table here"


def test_no_english_is_left_in_the_window(newcomer, write):
    switch(newcomer, "bg")
    newcomer.open(write("а;б;в\n007;1,5;-2\n008;2,5;НД\n011;4;3\n", "я"))
    shown = []
    for plot in ("histograms", "overview", "scatter", "qq"):
        newcomer.menu(plot)
        parts = (
            part
            for kind in (QLabel, QAbstractButton)
            for part in newcomer.window.findChildren(kind)
        )
        shown += [part.text() for part in parts if part.isVisible()]
    assert set(re.findall("[A-Za-z]{2,}", " ".join(shown))) <= {"SD", "IQR", "PCA", "Ctrl"}


@pytest.mark.parametrize(("code", "direction"), [("bg", "ltr"), ("fa", "rtl")])
def test_the_report_follows_the_windows_language(newcomer, write, tmp_path, code, direction):
    switch(newcomer, code)
    newcomer.open(write("а;<б>;в\n007;1,5;-2\n008;2,5;\n011;4;3\n", "я"))
    newcomer.in_next_dialog(newcomer.choosing(tmp_path / "report.html"))
    newcomer.menu("report")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert f'<html lang="{code}" dir="{direction}">' in page
    assert tr("Methods paragraph") in page
    assert "<б>" not in page
    words = set(re.findall("[A-Za-z]{3,}", re.sub(r"(?s)<style.*</style>|<.*?>|&\w+;", " ", page)))
    # Names of programs stay, and so do the keys of a recipe.
    assert words <= {"ScaleLab", "mean", "scikit", "learn", "STDEV"}


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_window_fits_a_small_screen_and_writes_the_same_files(user, tmp_path, code):
    switch(user, code)
    user.click(tr(MIN_MAX))
    user.type(tr("Low end"), "-0,5")
    user.in_next_dialog(user.clicking(tr("Export")))
    user.menu("export")
    assert (tmp_path / "staff_scaled.csv").read_text().splitlines()[1].startswith("007,red,-0.5,")
    assert '"low": -0.5' in (tmp_path / "staff_scaled_recipe.json").read_text()
    user.window.resize(683, 720)
    user.qtbot.wait(50)  # for the layout
    menus, space = user.window.menus, user.space
    assert user.window.width() == 683
    assert menus.toolbar.widgetForAction(menus.actions["export"]).isVisible()
    assert space.plots.width() >= space.plots.minimumSizeHint().width()
    assert space.steps.width() >= space.steps.minimumSizeHint().width()


@pytest.mark.parametrize("code", LANGUAGES)
def test_all_the_drawers_tabs_fit_a_small_screen(user, code):
    user.in_next_dialog(user.clicking("OK"))
    user.menu("score")
    switch(user, code)
    user.window.resize(683, 600)
    for name in ("Let the data fill the window", "Search the rows"):
        user.click(tr(name))
    user.qtbot.wait(50)  # for the layout
    tabs = user.space.tables.tabs
    assert all(map(tabs.isTabVisible, range(5)))
    assert tabs.width() >= tabs.sizeHint().width()


def test_a_field_takes_persian_digits_and_shows_the_languages_mark(user):
    user.click(MIN_MAX)
    user.find("High end", QLineEdit).selectAll()
    user.find("High end", QLineEdit).insert("۲٫۵")
    user.wait()
    assert user.document.shown.after.max == 2.5
    switch(user, "vi")
    assert user.find(tr("High end"), QLineEdit).text() == "2,5"


def test_persian_runs_right_to_left_but_its_plots_and_cells_do_not(user):
    switch(user, "fa")
    columns, steps = (
        part.mapTo(user.window, QPoint()).x() for part in (user.space.columns, user.space.steps)
    )
    assert columns > steps
    for part in (user.space.plots.views[0].after.view, user.space.data.view):
        assert part.layoutDirection() == Qt.LayoutDirection.LeftToRight


@pytest.mark.parametrize("code", ["fr", "vi"])
def test_qts_own_dialog_is_translated_too(newcomer, code):
    switch(newcomer, code)
    labels = []

    def look(dialog):
        labels.append(dialog.labelText(QFileDialog.DialogLabel.Reject))
        dialog.reject()

    newcomer.in_next_dialog(look)
    newcomer.menu("open")
    assert labels[0].replace("&", "") == tr("Cancel")


def test_a_new_language_keeps_the_selection_and_the_offer_of_a_recipe(user, tmp_path):
    user.in_next_dialog(user.clicking("Export"))
    user.click("Export data")
    user.open(tmp_path / "staff.csv")
    user.click_column("pay", Qt.KeyboardModifier.ControlModifier)
    switch(user, "fr")
    assert "staff_scaled_recipe" in user.window.banner.text()
    assert [index.row() for index in user.space.columns.view.selectionModel().selectedRows()] == [
        2,
        3,
    ]


def test_a_long_path_in_a_notice_does_not_widen_the_window(user):
    user.window.resize(683, 720)
    user.document.report(Message("{path}", {"path": "C:" + "\\folder" * 40}))
    user.qtbot.wait(50)  # for the layout
    assert user.window.width() == 683
