from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QSpinBox
from python_calamine import CalamineWorkbook


def confirm_reading(user, dialog):
    user.qtbot.waitUntil(dialog.confirm.isEnabled)
    user.click("Use this reading")


def test_the_status_bar_says_how_the_file_was_read(newcomer, write):
    newcomer.open(write("Име;Заплата\nа;1,5\nб;2\n", encoding="cp1251"))
    facts = newcomer.window.bench.status.text()
    assert all(fact in facts for fact in ("2 rows", "semicolons", "decimal commas", "“Име”"))


def test_an_ambiguous_file_shows_both_readings(newcomer, write):
    def answer(dialog):
        assert "2,500  is 2500" in newcomer.reads()
        assert "2,500  lies between 2 and 3" in newcomer.reads()
        assert not dialog.confirm.isEnabled()
        newcomer.click("The decimal mark is a point")
        newcomer.click("Open")

    newcomer.in_next_dialog(answer)
    newcomer.open(write("n\tx\na\t1,234\nb\t2,500\n"))
    assert newcomer.document.shown.before.max == 2500


def test_a_row_is_put_back_and_the_settings_survive(newcomer, write):
    newcomer.open(write("n,x,y\na,1.5,3\nb,2,9\nTotal,7,1\n"))
    assert "Row 4 holds totals" in newcomer.window.banner.text()
    newcomer.click("Robust")
    newcomer.click_column("y", on_tick=True)

    def put_back(dialog):
        newcomer.qtbot.waitUntil(dialog.confirm.isEnabled)
        newcomer.find("Last row of data", QSpinBox).stepUp()
        confirm_reading(newcomer, dialog)

    newcomer.in_next_dialog(put_back)
    newcomer.click("Change how the file is read")
    assert newcomer.document.table.height == 3
    assert newcomer.listed() == {"n": "text", "x": "Robust", "y": "not scaled"}
    assert not newcomer.document.history.isClean()
    newcomer.click("Undo")
    newcomer.click("Undo")
    assert (newcomer.document.table.height, newcomer.listed()["y"]) == (2, "Standard")


def test_a_column_of_mostly_missing_words_becomes_numbers(newcomer, write):
    newcomer.open(write("x,y\n1.5,gone\n2,gone\n3,gone\n4,7\n5,9\n"))
    newcomer.click_column("y")
    newcomer.in_next_dialog(
        lambda _: (newcomer.type("Missing values", "gone; -9"), newcomer.click("OK"))
    )
    newcomer.menu("missing")
    assert newcomer.listed()["y"] == "Standard"
    assert "3 cells with “gone”" in newcomer.window.banner.text()
    assert "No cell holds “-9”" in newcomer.window.banner.text()


def test_export_is_ready_before_a_column_that_became_numbers_has_a_preview(newcomer, write):
    newcomer.open(write("x,y\n1.5,gone\n2,gone\n3,gone\n4,7\n5,9\n"))
    document = newcomer.document
    document.adopt("codes", document.plan.with_missing(document.table, {1: ("gone",)}))
    assert 1 not in document.preview.columns
    assert newcomer.window.bench.commands.is_ready()


def test_a_refused_file_can_be_rescued(newcomer, write):
    newcomer.open(write("n,x\na,gone\nb,gone\nc,gone\nd,1.5\ne,2\n"))
    assert "no column of numbers" in newcomer.window.banner.text()

    def declare(dialog):
        newcomer.type("Missing values", "gone")
        confirm_reading(newcomer, dialog)

    newcomer.in_next_dialog(declare)
    newcomer.click("Change how it is read…")
    assert (newcomer.document.table.height, newcomer.listed()["x"]) == (5, "Standard")


def test_names_and_codes_reach_the_plot_and_the_export(newcomer, write, tmp_path):
    def answering(field, text):
        return lambda _: (newcomer.type(field, text), newcomer.click("OK"))

    newcomer.open(write("a,1.5\nb,-999\nc,3.5\n"))
    newcomer.in_next_dialog(answering("Rename column", "dose"))
    newcomer.menu("rename")
    newcomer.in_next_dialog(answering("Missing values", "-999; unknown"))
    newcomer.menu("missing")
    assert newcomer.space.plots.views[0].before.subtitle.text() == "dose"
    newcomer.in_next_dialog(newcomer.clicking("Export"))
    newcomer.menu("export")
    assert (tmp_path / "in_scaled.csv").read_text() == "Column 1,dose\na,-1\nb,\nc,1\n"


def test_pasted_cells_go_back_to_the_clipboard_row_for_row(newcomer):
    QGuiApplication.clipboard().setText("n\tx\r\na\t1,5\r\n\t\r\nb\t2,5\r\n")
    newcomer.click("Paste cells")
    newcomer.click("Min-max")
    newcomer.in_next_dialog(
        lambda _: (newcomer.pick("Format", "Clipboard"), newcomer.click("Copy"))
    )
    newcomer.menu("export")
    assert QGuiApplication.clipboard().text() == "n\tx\na\t0\n\t\nb\t1\n"


def test_the_export_takes_another_format_or_dialect(user, tmp_path):
    def as_european(_):
        user.click("Change the separator, decimal mark or encoding")
        user.pick("Separator", "semicolons")
        user.pick("Decimal mark", "comma")
        user.click("Export")

    user.click("Min-max")
    user.in_next_dialog(as_european)
    user.menu("export")
    assert "008;blue;0,425;" in (tmp_path / "staff_scaled.csv").read_text()
    user.in_next_dialog(lambda _: (user.pick("Format", "Excel"), user.click("Export")))
    user.menu("export")
    with CalamineWorkbook.from_path(tmp_path / "staff_scaled.xlsx") as book:
        sheet = book.get_sheet_by_index(0, load_merged_cells=False)
        assert sheet.to_python()[2][:3] == ["008", "blue", 0.425]
