from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QComboBox

from core.plan.rules import RowPlan
from gui.plots.row_map import RowMapView

TABLE = "sample,x\ns1,4.9\ns2,6.28\ns3,6.77\ns4,1.1\n"
SHEET = "Name,class,age\nS4,b,61.5\ns1,a,35\ns3,b,48\ns2,a,52\n"
ROBUST = "Robust (median and IQR)"


def confirm(user, dialog):
    user.qtbot.waitUntil(dialog.confirm.isEnabled)
    user.click("Attach")


def from_file(user, path):
    def act(dialog):
        user.in_next_dialog(user.choosing(path))
        user.click("Choose a file…")
        confirm(user, dialog)

    return act


def attach(user, act):
    user.in_next_dialog(act)
    user.menu("attach")


def group_by_class(user):
    plan = user.document.plan
    rows = RowPlan(groups=(plan.names.index("class"),))
    user.document.change_plan("groups", plan.with_rows(rows))
    user.wait()


def restarted(user, launch, path):
    user.window.bench.commands.sessions.write_now()
    user.window.bench.commands.sessions.wait()
    again = launch()
    again.open(path)
    return again


def test_a_file_is_attached_with_one_click_and_one_undo(newcomer, write):
    newcomer.open(write(TABLE))
    newcomer.click(ROBUST)
    steps = [planned.step for planned in newcomer.document.plan.steps]
    attach(newcomer, from_file(newcomer, write(SHEET, "sheet.csv")))
    plan = newcomer.document.plan
    assert (plan.names, list(plan.ticked)) == (("sample", "x", "class", "age"), [1])
    assert [planned.step for planned in plan.steps if 1 in planned.columns] == steps
    assert "sheet.csv is attached, and adds “class”, “age”" in newcomer.window.banner.text()
    newcomer.menu("undo")
    assert newcomer.document.plan.names == ("sample", "x")


def test_the_dialog_shows_rows_without_a_match_first_and_takes_another_key(newcomer, write):
    def act(dialog):
        QGuiApplication.clipboard().setText("Name\talias\tclass\ns1\ts3\ta\ns2\ts4\ta\ns4\tz\tb\n")
        newcomer.click("Paste")
        newcomer.qtbot.waitUntil(dialog.confirm.isEnabled)
        assert "3 of 4 rows have a match" in newcomer.reads()
        assert newcomer.rows_of(dialog.matches)[:2] == [["s3", "no match", ""], ["s1", "s3", "a"]]
        newcomer.pick("The sheet's column", "class")
        newcomer.qtbot.waitUntil(lambda: "No row has a match" in newcomer.reads())
        assert not dialog.confirm.isEnabled()
        newcomer.pick("The sheet's column", "alias")
        confirm(newcomer, dialog)

    newcomer.open(write(TABLE))
    attach(newcomer, act)
    assert newcomer.document.plan.names == ("sample", "x", "Name", "class")


def test_the_workbooks_sheet_that_has_a_key_is_proposed(newcomer, workbook):
    def act(dialog):
        newcomer.click("Another sheet of this workbook")
        confirm(newcomer, dialog)

    data = [["sample", "x"], ["s1", 1.5], ["s2", 2.5], ["s3", 4.5]]
    about = [["id", "class"], ["s2", "a"], ["s1", "b"]]
    newcomer.open(workbook(Data=data, Notes=[["Made by", "us"]], About=about))
    attach(newcomer, act)
    assert newcomer.document.table.columns[2].cells.tolist() == ["b", "a", None]


def test_taking_the_sheet_off_keeps_the_work_that_does_not_need_it(newcomer, write):
    newcomer.open(write(TABLE))
    attach(newcomer, from_file(newcomer, write(SHEET, "sheet.csv")))
    newcomer.click(ROBUST)
    group_by_class(newcomer)
    attach(newcomer, newcomer.clicking("Take the sheet off"))
    plan = newcomer.document.plan
    assert (plan.names, plan.rows.groups) == (("sample", "x"), ())
    assert plan.steps[0].step.method.id == "robust"
    assert "dropped: the groups" in newcomer.window.banner.text()


def test_a_pasted_sheet_is_remembered(newcomer, launch, write):
    def act(dialog):
        QGuiApplication.clipboard().setText(SHEET.replace(",", "\t"))
        newcomer.click("Paste")
        confirm(newcomer, dialog)

    newcomer.open(path := write(TABLE))
    attach(newcomer, act)
    again = restarted(newcomer, launch, path)
    assert again.document.plan.names == ("sample", "x", "class", "age")
    assert "as you left it" in again.window.banner.text()


def test_a_sheet_that_changed_is_said(newcomer, launch, write):
    newcomer.open(path := write(TABLE))
    attach(newcomer, from_file(newcomer, write(SHEET, "sheet.csv")))
    group_by_class(newcomer)
    write(SHEET.replace("35", "36"), "sheet.csv")
    again = restarted(newcomer, launch, path)
    assert "The attached sheet.csv has changed" in again.window.banner.text()
    assert again.document.plan.rows.groups == (2,)


def test_attaching_a_sheet_that_moved_brings_its_rules_back(newcomer, launch, write):
    newcomer.open(path := write(TABLE))
    attach(newcomer, from_file(newcomer, sheet := write(SHEET, "sheet.csv")))
    group_by_class(newcomer)
    moved = sheet.rename(sheet.with_name("moved.csv"))
    again = restarted(newcomer, launch, path)
    assert "sheet.csv was not found" in again.window.banner.text()
    again.in_next_dialog(from_file(again, moved))
    again.click("Attach a sheet…")
    assert again.document.plan.rows.groups == (2,)


def test_a_recipe_that_needs_a_sheet_asks_for_it_and_goes_on(newcomer, write, run, tmp_path):
    def ask(dialog):
        newcomer.qtbot.waitUntil(lambda: "came from an attached sheet" in newcomer.reads())
        newcomer.click("Attach a sheet…")

    def choose(dialog):
        from_file(newcomer, sheet)(dialog)
        newcomer.in_next_dialog(use)

    def use(dialog):
        newcomer.qtbot.waitUntil(dialog.confirm.isEnabled)
        newcomer.click("Use the recipe")

    path, sheet = write(TABLE), write(SHEET, "sheet.csv")
    run("scale in.csv --attach sheet.csv --by class -o out.csv --save-recipe r.json")
    newcomer.open(path)
    newcomer.in_next_dialog(ask, choose)
    newcomer.window.bench.recipes.use(tmp_path / "r.json")
    newcomer.qtbot.waitUntil(lambda: newcomer.document.plan.use is not None)


def test_plates_without_labels_offer_a_map(newcomer, write):
    def grid(corner, cell):
        rows = (",".join([r, *(cell(r, c) for c in range(12))]) for r in "ABCDEFGH")
        return "\n".join([",".join([corner, *map(str, range(1, 13))]), *rows])

    plate = grid("", lambda r, c: str(ord(r) / 8 + c))
    newcomer.open(write(f"Plate 1\n{plate}\n\nPlate 2\n{plate}"))
    path = write(grid("role", lambda _, c: "sample" if c else "blank"), "map.csv")
    newcomer.in_next_dialog(from_file(newcomer, path))
    newcomer.click("Attach a plate map…")
    assert newcomer.document.plan.names[-2:] == ("value", "role")


def test_an_attached_class_colours_the_map_at_once(newcomer, write):
    newcomer.open(
        write("sample,x,y,z\ns1,4.9,1.5,3.3\ns2,6.2,2.1,1.2\ns3,6.7,0.4,7.1\ns4,1.1,9.5,2.2\n")
    )
    attach(newcomer, from_file(newcomer, write(SHEET, "sheet.csv")))
    newcomer.space.plots.show_view("row_map")
    newcomer.wait()
    assert newcomer.find("Colour by", QComboBox).currentText() == "class"


def test_the_map_tells_twenty_classes_apart_and_passes_over_positions(newcomer, write):
    rows = "".join(f"s{n},{n * 7 % 11}.5,{n * n % 13}.5\n" for n in range(40))
    sheet = "".join(f"s{n},v{n % 5},c{n // 2}\n" for n in range(40))
    newcomer.open(write("sample,x,y\n" + rows))
    attach(newcomer, from_file(newcomer, write("sample,Vial_Position,strain\n" + sheet, "s.csv")))
    newcomer.space.plots.show_view("row_map")
    newcomer.wait()
    assert newcomer.find("Colour by", QComboBox).currentText() == "strain"
    view = newcomer.window.findChild(RowMapView)
    key = [(entry.colour, entry.shape) for entry in view.legend.entries]
    assert len(set(key)) == 20
    assert [(dots.colour, dots.shape) for dots in view.before.chart.marks] == key


def test_a_sheet_that_names_the_columns_offers_to_transpose(newcomer, write):
    def act(dialog):
        newcomer.in_next_dialog(newcomer.choosing(write(SHEET, "sheet.csv")))
        newcomer.click("Choose a file…")
        newcomer.qtbot.waitUntil(lambda: "names the table's columns" in newcomer.reads())
        newcomer.click("Swap rows and columns (transpose)")
        confirm(newcomer, dialog)

    newcomer.open(write("gene,s1,s2,s4\ng1,1.5,2.5,4.1\ng2,3.1,5.2,8.4\n"))
    attach(newcomer, act)
    assert newcomer.document.plan.names == ("gene", "g1", "g2", "class", "age")
    assert list(newcomer.document.plan.ticked) == [1, 2]


def test_attaching_does_not_repeat_how_the_table_was_read(newcomer, write):
    newcomer.open(
        write("ID,m/z,s1,s2,s3,s4\ng1,101.5,1.5,2.5,3.5,4\ng2,99.1,7,2,5,1\ng3,87.2,3,1,4,9\n")
    )
    newcomer.pick("For", "Omics")
    newcomer.click("Swap rows and columns (transpose)")
    assert "The 4 samples" in newcomer.window.banner.text()
    attach(newcomer, from_file(newcomer, write(SHEET, "sheet.csv")))
    assert newcomer.window.banner.text().startswith("sheet.csv is attached")
    assert "The 4 samples" not in newcomer.window.banner.text()
