import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QApplication, QLabel, QToolButton

from core.base.messages import error, note
from gui.commands import column_notices


def table(*names):
    """Each named column has a missing code. The first column has nothing to notice."""
    rows = [[f"{row}.25", *[f"{row}.5"] * len(names)] for row in range(20)]
    rows += [[f"{row}.75", *["9999"] * len(names)] for row in range(3)]
    return "\n".join(map(",".join, [["fine", *names], *rows]))


@pytest.fixture
def reader(newcomer, write):
    newcomer.open(write(table("<b>a", "b")))
    return newcomer


def shown(user):
    return " ".join(
        label.text() for label in user.window.banner.findChildren(QLabel) if label.isVisible()
    )


def test_a_notice_on_another_column_takes_you_there_and_mends_that_column(reader):
    assert (reader.document.current, "“<b>a”" in shown(reader)) == (0, True)
    reader.click("Next notice")
    assert reader.find("2 of 2")
    reader.click("Show")
    assert (reader.document.current, reader.document.selected_rows.rows.tolist()) == (
        2,
        [20, 21, 22],
    )
    reader.click("Next notice")
    reader.click("Treat 9999 as missing")
    assert [column.missing_codes for column in reader.document.plan.columns] == [(), (9999,), ()]


def test_picking_a_column_brings_its_notice_forward(reader):
    reader.click_column("b")
    assert "“b”" in shown(reader)


def test_an_answer_shows_at_once_and_the_list_has_the_gravest_first(reader):
    reader.document.report(note("Done."))
    assert "Done." in shown(reader)
    reader.click("3 of 3")
    listed = [each.text() for each in QApplication.activePopupWidget().findChildren(QLabel)]
    assert [text[:5] for text in listed if text] == ["“<b>a", "“b”: ", "Done."]
    reader.qtbot.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Escape)
    assert QApplication.activePopupWidget() is None


def test_no_notice_moves_or_squashes_the_plots(user):
    def place():
        user.qtbot.wait(20)
        return user.space.plots.mapTo(user.window, user.space.plots.pos()), user.space.plots.size()

    before = place()
    user.document.report(error("It went wrong. " * 200))
    user.window.banner.offer("Mend it", lambda: None)
    assert place() == before
    user.click("Dismiss the message")
    assert (place(), user.window.banner.text()) == (before, "")


def test_a_dismissed_notice_stays_away(reader):
    reader.click("Dismiss the message")
    reader.click("Robust (median and IQR)")
    assert ["“b”" in notice.text for notice in reader.window.banner.notices] == [True]


def test_the_keys_reach_the_line_and_all_its_buttons(reader, qtbot):
    reader.menu("previous_panel")
    names = []
    for _ in range(5):
        focus = reader.window.focusWidget()
        names.append(focus.accessibleName() or focus.text())
        qtbot.keyClick(focus, Qt.Key.Key_Right)
    assert names == [
        "Treat 9999 as missing",
        "Show",
        "1 of 2",
        "Next notice",
        "Dismiss the message",
    ]
    space = reader.space
    for panel in (
        space.columns,
        space.plots,
        space.tables,
        space.steps,
        reader.window.menus.toolbar,
    ):
        reader.menu("next_panel")
        assert panel.isAncestorOf(reader.window.focusWidget())


def test_a_screen_reader_is_told_of_a_new_notice_once(reader, monkeypatch):
    told = []
    monkeypatch.setattr(QAccessible, "updateAccessibility", lambda e: told.append(e.message()))
    reader.click("Robust (median and IQR)")
    reader.document.report(note("Done."))
    assert told == ["Done."]


def test_past_the_limit_a_columns_notice_shows_when_it_is_picked(newcomer, write, monkeypatch):
    monkeypatch.setattr(column_notices, "_MOST_NOTICES", 1)
    newcomer.open(write(table("a", "b")))
    said = newcomer.window.banner.text()
    assert ("“a”" in said, "“b”" in said, "Other columns may" in said) == (True, False, True)
    newcomer.click_column("b")
    assert "“b”" in shown(newcomer)


@pytest.mark.parametrize("code", ["en", "fr", "vi", "bg", "fa"])
def test_the_toolbar_fits_a_narrow_window(user, code):
    user.window._use_language(code)
    user.window.resize(683, 600)
    user.qtbot.wait(50)
    toolbar = user.window.menus.toolbar
    assert all(toolbar.widgetForAction(action).isVisible() for action in toolbar.actions())
    assert not toolbar.findChild(QToolButton, "qt_toolbar_ext_button").isVisible()
    assert user.space.plots.height() >= 260


def with_strays(*cells):
    rows = [*cells, *(f"{n}.5" for n in range(40))]
    return "name,x\n" + "".join(f'r{n}x,"{cell}"\n' for n, cell in enumerate(rows))


def test_stray_words_can_be_treated_as_missing(newcomer, write):
    newcomer.open(write(with_strays("broken", "refused", "broken")))
    newcomer.click("Treat as missing")
    assert "not numbers" not in newcomer.reads()
    assert newcomer.document.plan[1].missing_codes == ("broken", "refused")


def test_a_slip_that_could_be_a_number_is_not_offered_as_a_missing_code(newcomer, write):
    newcomer.open(write(with_strays("12,5")))
    assert "not a number" in newcomer.reads()
    newcomer.pick("For", "Machine learning")
    newcomer.pick("Column to predict", "name")
    assert "Text among the numbers of “x”. Correct it." in newcomer.reads()
    with pytest.raises(LookupError):
        newcomer.find("Treat as missing")
