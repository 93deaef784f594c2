"""What a sheet records besides its values."""

import re
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from core.base.messages import Refusal
from core.base.progress import no_progress
from core.reading.sheets import scan
from core.reading.sheets.workbook import read_workbook
from core.table.formatting import Merge
from core.table.read_options import ReadOptions

SHEET = "xl/worksheets/sheet1.xml"


def grid_of(path):
    return read_workbook(path, ReadOptions(), no_progress)


def edit_sheet(path, edit):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, edit(text) if name == SHEET else text)
    return path


def with_prefixes(xml):
    return re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x=")


@pytest.fixture
def office(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        sheet = book.add_worksheet()
        code, share, euros = (book.add_format({"num_format": f}) for f in ("0000", 10, '"€"0.00'))
        sheet.merge_range("C1:D1", "Sales")
        sheet.write_row("B2", ["store", "mixed", "cost"])
        for row, style in enumerate([share, share, None, euros], 2):
            sheet.write(row, 1, row + 5, code)
            sheet.write(row, 2, row / 8, style)
            sheet.write(row, 3, row * 1.5)
        sheet.set_column("B:B", 25)
        sheet.set_column("D:D", None, None, {"hidden": True})
        sheet.set_row(3, None, None, {"hidden": True})
    return tmp_path / "in.xlsx"


@pytest.mark.parametrize("edit", [str, with_prefixes])
@pytest.mark.parametrize("piece", [100, 100_000])
def test_the_look_of_a_sheet_that_starts_in_a_later_column(office, edit, piece, monkeypatch):
    monkeypatch.setattr(scan, "_BYTES_AT_ONCE", piece)
    grid = grid_of(edit_sheet(office, edit))
    store, mixed, cost = grid.formatting.columns
    assert [look.is_hidden for look in grid.formatting.columns] == [False, False, True]
    assert [look.is_padded for look in grid.formatting.columns] == [True, False, False]
    assert (int(store.width), mixed.width, cost.formats) == (25, None, None)
    assert grid.formatting.hidden_rows == [4]
    assert grid.formatting.merges == [Merge(range(1, 2), range(1, 3))]
    assert mixed.shown(grid.cells[1].loc[2:], ".") == [None, "25.00%", "37.50%", None, "€0.63"]
    assert store.padded(grid.cells[0].loc[[6, 2, 3]]).to_pylist() == ["0010", None, "0007"]


def test_rows_and_cells_need_not_say_where_they_are(office):
    def without_places(xml):
        return re.sub(r' r="(\d+|[CD][2-9])"', "", xml)

    grid = grid_of(edit_sheet(office, without_places))
    assert grid.formatting.hidden_rows == [4]
    assert grid.formatting.columns[1].shown(grid.cells[1].loc[5:], ".") == [None, "€0.63"]


@pytest.mark.parametrize("unnumbered", ["", r"\d+", r"[4-9]\d"])
def test_a_hidden_row_is_found_far_down_a_sheet_without_formats(tmp_path, monkeypatch, unnumbered):
    monkeypatch.setattr(scan, "_BYTES_AT_ONCE", 500)
    with xlsxwriter.Workbook(path := tmp_path / "in.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", range(99))
        sheet.set_row(89, None, None, {"hidden": True})
    edit_sheet(path, lambda xml: re.sub(f'<row r="{unnumbered}"', "<row", xml))
    assert grid_of(path).formatting.hidden_rows == [90]


def test_padding_never_rounds(office):
    grid = grid_of(edit_sheet(office, lambda xml: xml.replace("<v>7</v>", "<v>7.5</v>")))
    assert grid.formatting.columns[0].padded(grid.cells[0].loc[3:4]).to_pylist() == [None, "0008"]


@pytest.mark.parametrize("result", ["", "<v/>", "<v />", "<v></v>"])
def test_formulas_without_results_widen_the_grid(workbook, result):
    def with_formulas(xml):
        xml = xml.replace('<c r="B2"', f'<c r="A2"><f>1</f>{result}</c><c r="B2"')
        worked_out = '<c r="B4"><f>1</f><v>1</v></c><c r="C4" t="str"><f>""</f><v></v></c>'
        rows = f'<row r="4">{worked_out}</row><row r="5"><c r="D5"><f>1</f>{result}</c></row>'
        return xml.replace("</sheetData>", f"{rows}</sheetData>")

    grid = grid_of(edit_sheet(workbook(corner=(0, 1), Data=[["x"], [1.5], [2]]), with_formulas))
    assert (grid.first_column, grid.cells[1].tolist()) == (0, ["x", 1.5, 2, 1, None])
    assert [list(look.formulas_without_result) for look in grid.formatting.columns] == [
        [2],
        [],
        [],
        [5],
    ]


def test_a_formula_far_outside_the_table_is_refused(workbook):
    far = '<row r="900000"><c r="XFD900000"><f>1</f></c></row></sheetData>'
    path = workbook(Data=[["x"], [1.5], [2]])
    with pytest.raises(Refusal, match="far outside"):
        grid_of(edit_sheet(path, lambda xml: xml.replace("</sheetData>", far)))


@pytest.mark.parametrize(("name", "code"), [("shops.xls", "@"), ("shops.ods", None)])
def test_an_xls_has_number_formats_and_an_ods_has_none(name, code):
    grid = grid_of(Path(__file__).with_name(name))
    assert grid.formatting.columns[0].format_codes(grid.cells[0]).to_pylist()[:2] == [None, code]
