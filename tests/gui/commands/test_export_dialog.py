"""The export dialog: a copy of the workbook beside a new file, and a form that fits."""

import pytest
import xlsxwriter
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit
from python_calamine import CalamineWorkbook

from core.base.messages import note
from gui.dialogs.export import ExportDialog
from gui.kit.notices import NoticeBox

COPY = "Add to a copy of my workbook"


@pytest.fixture
def clerk(newcomer, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "shops.xlsx") as book:
        sheet = book.add_worksheet("Data")
        sheet.write_column("A1", ["shop", "a", "b", "c"])
        sheet.write_column("B1", ["sales", 1.5, 2.5, 6.5])
    newcomer.open(tmp_path / "shops.xlsx")
    return newcomer


def test_a_copy_of_the_workbook_is_one_key_away(clerk, tmp_path):
    def choose(dialog):
        new = clerk.find("A new file")
        assert new.isChecked()
        assert new.y() == clerk.find(COPY).y()
        dialog.activateWindow()
        clerk.qtbot.waitUntil(clerk.find("Format", QComboBox).hasFocus)
        clerk.qtbot.keyClick(dialog.focusWidget(), Qt.Key.Key_Backtab)
        assert new.hasFocus()
        clerk.qtbot.keyClick(new, Qt.Key.Key_Right)
        assert "gets the original numbers too" in clerk.reads()
        assert "not exported" not in clerk.reads()
        clerk.qtbot.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)

    clerk.in_next_dialog(choose)
    clerk.menu("export")
    with CalamineWorkbook.from_path(tmp_path / "shops_scaled.xlsx") as book:
        assert book.sheet_names == ["Data", "Data scaled"]


def test_a_name_of_another_format_asks_for_a_new_file(clerk, tmp_path):
    def choose(_):
        clerk.click(COPY)
        clerk.type("Save as", "out.tsv")
        assert clerk.find("A new file").isChecked()
        assert clerk.find("Format", QComboBox).currentText() == "Text (CSV)"
        assert clerk.find("Save as", QLineEdit).text() == "out.tsv"
        clerk.click("Export")

    clerk.in_next_dialog(choose)
    clerk.menu("export")
    assert (tmp_path / "out.tsv").read_text().startswith("shop\tsales")


def test_rare_settings_are_folded_away_and_take_the_focus_when_shown(user):
    def look(dialog):
        for name in (COPY, "Write the column names"):
            with pytest.raises(LookupError):
                user.find(name)
        user.click("More settings")
        assert dialog.focusWidget() is user.find("Write the column names")
        dialog.reject()

    user.in_next_dialog(look)
    user.menu("export")


def test_a_remark_shows_in_the_dialog_and_in_no_window_of_its_own(user, shown_windows, tmp_path):
    dialog = ExportDialog(user.window, user.document, tmp_path / "out.csv", [note("Stopped.")])
    dialog.show()
    assert any(box.text() == "Stopped." for box in dialog.findChildren(NoticeBox))
    assert shown_windows == ["ExportDialog"]
    dialog.reject()
