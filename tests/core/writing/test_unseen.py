"""What a workbook hides, pads or has not computed, on its way out."""

import re
import zipfile

import pytest
import xlsxwriter

from core.reading.read import read_table


@pytest.fixture
def stores(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        sheet = book.add_worksheet("Stores")
        sheet.write_row("A1", ["code", "café", "cost"])
        for place, row in enumerate([[7, 10.5, 1.5], [19, 20.5, 2.5], [4, 50.5, 9.5]], 1):
            sheet.write_row(place, 0, row)
        sheet.set_column("A:A", 12, book.add_format({"num_format": "0000"}))
        sheet.set_column("C:C", options={"hidden": True})
        sheet.set_row(3, options={"hidden": True})
        book.add_worksheet("Notes").write("A1", "private")
    return tmp_path / "in.xlsx"


def test_text_keeps_padded_codes_and_accents_and_no_hidden_column(run, stores, tmp_path):
    said = run("scale in.xlsx -m minmax -o out.csv").stderr
    assert (tmp_path / "out.csv").read_text(
        "utf-8"
    ) == "\ufeffcode,café\n0007,0\n0019,0.25\n0004,1\n"
    assert "Row 4 is hidden" in said
    assert "hidden columns are left out: “cost”" in said
    run("scale in.xlsx -m minmax -c cost --skip-hidden-rows -o out.csv")
    assert (tmp_path / "out.csv").read_text("utf-8").endswith("0007,10.5,0\n0019,20.5,1\n")


def test_a_copy_of_the_workbook_gets_the_result_as_a_new_sheet(run, stores, tmp_path):
    assert "“Stores scaled”" in run("scale in.xlsx -m minmax --into-workbook -o out.xlsx").stderr
    assert read_table(tmp_path / "out.xlsx").columns[1].ordered.tolist() == [10.5, 20.5, 50.5]
    lines = run("inspect out.xlsx --sheet 'Stores scaled'").stdout.splitlines()
    assert (lines[3].split()[-2:], lines[4].split()[1]) == (["0", "1"], "hidden")
    assert "End the name in .xlsx" in run("scale in.xlsx --into-workbook -o out.csv").stderr


def test_formulas_without_a_result_go_blank_only_with_consent(run, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "computed.xlsx") as book:
        sheet = book.add_worksheet()
        for place, row in enumerate([["kg", "twice"], [1.5, "=A2*2"], [4.5, "=A3*2"]]):
            sheet.write_row(place, 0, row)
    with zipfile.ZipFile(book.filename) as old, zipfile.ZipFile(tmp_path / "in.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb"</f><v>0</v>", b"</f>", old.read(name)))
    assert "“twice” have no result" in run("scale in.xlsx -o out.csv").stderr
    assert not (tmp_path / "out.csv").exists()
    run("scale in.xlsx -m minmax --blank-impossible -o out.csv")
    assert (tmp_path / "out.csv").read_text() == "kg,twice\n0,\n1,\n"
