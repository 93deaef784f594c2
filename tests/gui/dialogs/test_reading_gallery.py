import threading

import xlsxwriter
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QComboBox

from gui.dialogs import reading

TWO_TABLES = "k,od\na,0.5\nb,0.7\n\nGFP\nk,od\na,510\nb,720\n"


def change_reading(user, act, link="Change how the file is read"):
    def when_drawn(dialog):
        wait_for_pictures(user, dialog.gallery)
        act(dialog)

    user.in_next_dialog(when_drawn)
    user.click(link)


def wait_for_pictures(user, gallery):
    user.qtbot.waitUntil(lambda: gallery.count() > 0 and gallery.first_blank_in_view() is None)


def card(gallery, words):
    return gallery.findItems(words, Qt.MatchFlag.MatchContains)[0]


def shown(item):
    return {column.name: column.cells for column in item.data(Qt.ItemDataRole.UserRole).columns}


def click_card(user, gallery, words):
    spot = gallery.visualItemRect(card(gallery, words)).center()
    user.qtbot.mouseClick(gallery.viewport(), Qt.MouseButton.LeftButton, pos=spot)


def workbook(path, sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, cells in sheets.items():
            book.add_worksheet(name).write_column("A1", cells)
    return path


def test_another_table_is_shown_and_taken_in_one_click(newcomer, write):
    def take(dialog):
        assert shown(card(dialog.gallery, "As it is read now"))["od"] == ["0.5", "0.7"]
        assert shown(card(dialog.gallery, "Table 2"))["od"] == ["510", "720"]
        click_card(newcomer, dialog.gallery, "Table 2")
        newcomer.qtbot.waitUntil(dialog.isHidden)

    newcomer.open(write(TWO_TABLES))
    change_reading(newcomer, take)
    assert newcomer.document.shown.before.max == 720
    newcomer.click("Undo")
    assert newcomer.document.shown.before.max == 0.7


def test_the_present_reading_changes_nothing(newcomer, write):
    newcomer.open(write(TWO_TABLES))
    change_reading(newcomer, lambda dialog: click_card(newcomer, dialog.gallery, "read now"))
    assert not newcomer.document.history.canUndo()


def test_a_picture_is_taken_by_keyboard_on_a_small_screen(newcomer, write):
    def take(dialog):
        dialog.resize(683, 600)
        newcomer.qtbot.wait(20)
        assert (dialog.width(), dialog.height()) == (683, 600)
        assert dialog.focusWidget() is dialog.gallery
        for key in (Qt.Key.Key_Right, Qt.Key.Key_Return):
            newcomer.qtbot.keyClick(dialog.gallery, key)
        newcomer.qtbot.waitUntil(dialog.isHidden)

    newcomer.open(write(TWO_TABLES))
    change_reading(newcomer, take)
    assert newcomer.document.shown.before.max == 720


def test_only_the_sheets_in_view_are_read_and_never_on_the_windows_thread(
    newcomer, tmp_path, monkeypatch
):
    threads, draw = [], reading.thumbnail_of

    def noting_the_thread(*arguments):
        threads.append(threading.current_thread())
        return draw(*arguments)

    def take_the_last(dialog):
        assert len(threads) < 20
        dialog.gallery.scrollToBottom()
        wait_for_pictures(newcomer, dialog.gallery)
        assert shown(card(dialog.gallery, "Week 59")) == {"x": ["1.5", "59"]}
        assert len(threads) < 40
        click_card(newcomer, dialog.gallery, "Week 59")
        newcomer.qtbot.waitUntil(dialog.isHidden)

    monkeypatch.setattr(reading, "thumbnail_of", noting_the_thread)
    sheets = {f"Week {week}": ["x", 1.5, week] for week in range(60)}
    newcomer.open(workbook(tmp_path / "in.xlsx", sheets))
    change_reading(newcomer, take_the_last)
    assert newcomer.document.table.source.sheet == "Week 59"
    assert threading.main_thread() not in threads


def test_a_picture_that_is_refused_says_why_and_leads_to_the_form(newcomer, tmp_path):
    def try_the_notes(dialog):
        assert "no numbers" in card(dialog.gallery, "Notes").toolTip()
        click_card(newcomer, dialog.gallery, "Notes")
        newcomer.qtbot.waitUntil(lambda: "no column of numbers" in newcomer.reads())
        newcomer.click("Set it by hand…")
        newcomer.wait()
        assert "no column of numbers" in newcomer.reads()
        assert newcomer.find("Sheet", QComboBox).currentText() == "Notes"
        assert not dialog.confirm.isEnabled()
        dialog.resize(683, 600)
        QApplication.processEvents()
        assert (dialog.width(), dialog.height()) == (683, 600)
        dialog.reject()

    sheets = {"Data": ["x", 1.5, 2, 4], "Notes": ["who", "Ann", "Bob"]}
    newcomer.open(workbook(tmp_path / "in.xlsx", sheets))
    change_reading(newcomer, try_the_notes)
    assert newcomer.document.table.source.sheet == "Data"


def test_a_header_that_leaves_no_rows_is_not_shown(newcomer, write):
    def look(dialog):
        assert card(dialog.gallery, "Row 2 as the header").isHidden()
        assert not card(dialog.gallery, "No header").isHidden()
        dialog.reject()

    newcomer.open(write("x,y\n1.5,2.5\n"))
    change_reading(newcomer, look)


def test_a_refused_file_shows_what_was_tried_and_why_it_failed(newcomer, write):
    def look(dialog):
        assert "no column of numbers" in newcomer.reads()
        assert shown(card(dialog.gallery, "As it was tried"))["x"][:2] == ["gone", "gone"]
        dialog.reject()

    newcomer.open(write("n,x\na,gone\nb,gone\nc,gone\nd,1.5\ne,2\n"))
    change_reading(newcomer, look, "Change how it is read…")
