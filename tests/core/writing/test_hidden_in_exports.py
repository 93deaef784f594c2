"""What a workbook hides, pads or has not computed, on its way out."""

import re
import zipfile

import pytest
import xlsxwriter

from core.reading.read import read_table
from core.table.read_options import ReadOptions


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
    assert read_table(tmp_path / "out.xlsx").columns[1].sorted_values.tolist() == [10.5, 20.5, 50.5]
    lines = run("inspect out.xlsx --sheet 'Stores scaled'").stdout.splitlines()
    assert (lines[3].split()[-2:], lines[4].split()[1]) == (["0", "1"], "hidden")
    assert "End the name in .xlsx" in run("scale in.xlsx --into-workbook -o out.csv").stderr


def samples(path, rows):
    """Write a sheet whose first column and third row are hidden."""
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for place, row in enumerate(rows):
            sheet.write_row(place, 0, row)
        sheet.set_column("A:A", options={"hidden": True})
        sheet.set_row(2, options={"hidden": True})


SAMPLES = [
    ["secret", "acid", "S1", "S2"],
    ["s-a", "alanine", 1.5, 2.5],
    ["s-b", "serine", 7.5, 3.5],
    ["s-c", "valine", 4.5, 9.5],
]


def test_a_hidden_first_column_gives_a_turned_table_no_names(run, tmp_path):
    samples(tmp_path / "in.xlsx", SAMPLES)
    assert "“secret”" in run("scale in.xlsx --transpose -m minmax -o out.csv").stderr
    assert (tmp_path / "out.csv").read_text() == "acid,S1,S2\nalanine,0,1\nserine,1,0\nvaline,0,1\n"
    samples(tmp_path / "in.xlsx", [[row[0], *row[2:]] for row in SAMPLES])
    assert "it is hidden" in run("scale in.xlsx --transpose -o other.csv").stderr


@pytest.mark.parametrize(("beside", "hidden"), [(False, [3]), (True, [4, 5])])
def test_hidden_rows_stay_hidden_through_turning(export, tmp_path, beside, hidden):
    samples(tmp_path / "in.xlsx", SAMPLES)
    table = read_table(tmp_path / "in.xlsx", ReadOptions(transpose=True))
    back = read_table(export(table, "back.xlsx", beside=beside))
    assert list(back.source.formatting.hidden_rows) == hidden
    turned = read_table(export(table, "turned.xlsx", stays_transposed=True))
    assert [column.is_hidden for column in turned.columns] == [False, False, True, False]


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
