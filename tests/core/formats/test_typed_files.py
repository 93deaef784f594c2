"""Workbooks and Parquet, where cells have types."""

import datetime as dt
import zipfile
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

from core.formats import limits, workbook_writer
from core.messages import Refusal
from core.reading import read_table
from core.source import ReadOptions

DAY, MOMENT = dt.date(2026, 1, 31), dt.datetime(2026, 1, 31, 8, 30)


@pytest.fixture
def workbook(tmp_path):
    def workbook(name="in.xlsx", corner=(0, 0), **sheets):
        options = {"default_date_format": "yyyy-mm-dd", "strings_to_formulas": False}
        with xlsxwriter.Workbook(tmp_path / name, options) as book:
            for title, rows in sheets.items():
                sheet = book.add_worksheet(title)
                for place, row in enumerate(rows):
                    sheet.write_row(corner[0] + place, corner[1], row)
        return tmp_path / name

    return workbook


def cells_of(path):
    with CalamineWorkbook.from_path(path) as book:
        return book.get_sheet_by_index(0, load_merged_cells=False).to_python()


def test_the_first_sheet_with_numbers_is_read_unless_another_is_named(workbook):
    path = workbook(
        "misnamed.csv",
        Cover=[["Report"], ["Year", 2026]],
        Empty=[],
        First=[["x"], [1.5], [2]],
        Second=[["y"], [7], [9]],
    )
    assert read_table(path).source.sheet == "First"
    assert read_table(path, ReadOptions(sheet="second")).names == ("y",)
    with pytest.raises(Refusal, match=r"“Third”.*“Second”"):
        read_table(path, ReadOptions(sheet="Third"))


def test_a_sheet_follows_the_same_rule_as_text(workbook):
    rows = [
        ["Sales"],
        [],
        ["shop", 2025, 2026],
        ["a", 1.234, "1,5"],
        ["b", 2.5, 7],
        ["Total", 3.734],
    ]
    table = read_table(workbook(corner=(2, 1), Sales=rows))
    assert table.names == ("shop", "2025", "2026")
    assert list(table.cells.index) == [6, 7]
    assert [column.values.tolist() for column in table.columns[1:]] == [[1.234, 2.5], [1.5, 7]]
    assert len(table.notices) == 2


def test_unscaled_workbook_cells_keep_type_and_value(workbook, export):
    rows = [
        ["x", "code", "when", "mixed", 2026],
        [1.5, "007", DAY, True, 0.1],
        [2.5, "12", MOMENT, "=1+1", 0.2],
        ["n/a", "13", DAY, "", 0.4],
        [5.5, "0", DAY, 3, 0.3],
    ]
    written = cells_of(export(read_table(workbook(Data=rows)), "out.xlsx", only=[0]))
    assert [row[0] for row in written] == ["x", 0, 0.25, "n/a", 1]
    assert [row[1:] for row in written] == [row[1:] for row in rows]
    assert written[1][3] is True


@pytest.mark.parametrize("name", ["shops.xls", "shops.ods"])
def test_older_and_open_workbooks_are_read(name, export):
    table = read_table(Path(__file__).with_name(name))
    expected = "code,day,price\n007,2026-01-31,0\n012,2026-02-13,0.25\n020,2026-03-01,1\n"
    assert export(table).read_text() == expected


def test_a_password_is_named_as_the_cause():
    with pytest.raises(Refusal, match="password"):
        read_table(Path(__file__).with_name("locked.ods"))


def test_a_cell_far_outside_the_table_is_named_as_the_cause(workbook):
    rows = [["x"], [1.5], *[[]] * 20_000, [None] * 16_000 + [1]]
    with pytest.raises(Refusal, match="far outside"):
        read_table(workbook(Data=rows))


def test_a_workbook_keeps_all_seventeen_digits(read, export):
    table = read("x\n0\n1\n2.5\n7\n")
    assert [row[0] for row in cells_of(export(table, "out.xlsx"))[1:]] == [0, 1 / 7, 2.5 / 7, 1]


def test_a_workbook_becomes_plain_text(workbook, export):
    path = workbook(Data=[["x", "n", "when"], [1.5, 12, DAY], [2.5, 0.25, MOMENT]])
    expected = "x,n,when\n0,12,2026-01-31 00:00:00\n1,0.25,2026-01-31 08:30:00\n"
    assert export(read_table(path), only=[0]).read_text() == expected


def test_text_never_becomes_a_formula_a_link_or_markup(read, export):
    texts = ["=1+1", "{=A1}", "https://example.org", "<r><t>x</t></r>", "_x0041_", " pad "]
    path = export(
        read("=name,x\n" + "".join(f"{t},{n}.5\n" for n, t in enumerate(texts))), "o.xlsx"
    )
    assert [row[0] for row in cells_of(path)] == ["=name", *texts]
    with zipfile.ZipFile(path) as archive:
        sheet = archive.read("xl/worksheets/sheet1.xml").decode()
    assert "</f>" not in sheet
    assert "hyperlink" not in sheet


def test_a_text_files_amounts_become_numbers_and_its_codes_stay_text(read, export):
    table = read(
        "x,fee,zip,id\n1.5,1.10,00421,7300000000000000123\n2.5,NA,10100,7300000000000000125\n"
    )
    assert cells_of(export(table, "out.xlsx", only=[0]))[1:] == [
        [0, 1.1, "00421", "7300000000000000123"],
        [1, "NA", "10100", "7300000000000000125"],
    ]


def test_what_a_workbook_cannot_hold_is_refused_whole(read, export, monkeypatch, tmp_path):
    with pytest.raises(Refusal, match="row 3"):
        export(read(f"n,x\na,1.5\n{'w' * 40_000},2\n"), "out.xlsx")
    monkeypatch.setattr(workbook_writer, "MAX_ROWS", 2)
    with pytest.raises(Refusal, match=r"CSV.*Parquet"):
        export(read("n,x\na,1.5\nb,2\n"), "out.xlsx")
    with pytest.raises(Refusal, match=r"\.xlsx"):
        export(read("n,x\na,1.5\nb,2\n"), "out.ods")
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def test_a_workbook_that_unpacks_too_large_is_refused(workbook, monkeypatch):
    path = workbook(Data=[["x"], [1.5], [2]])
    monkeypatch.setattr(limits, "MAX_WORKBOOK_BYTES", path.stat().st_size)
    with pytest.raises(Refusal, match="GB"):
        read_table(path)


@pytest.fixture
def parquet(tmp_path):
    columns = {
        "x": pa.array([1.5, None, 5.5], pa.float32()),
        "id": [7300000000000000123, None, 7300000000000000125],
        "digits": ["1", "2", "7"],
        "when": pa.array([MOMENT] * 3, pa.timestamp("ms", "UTC")),
        "day": [DAY, None, dt.date(1850, 1, 1)],
        "money": [Decimal("1.10")] * 3,
        "kind": pa.array(["a", "b", "a"]).dictionary_encode(),
        "list": [[1], [], None],
        "flag": [True, False, None],
    }
    pq.write_table(pa.table(columns), tmp_path / "in.parquet")
    return tmp_path / "in.parquet"


def test_unscaled_parquet_columns_keep_type_and_value(parquet, export):
    written = pq.read_table(export(read_table(parquet), "out.parquet", only=[0]))
    assert written["x"].to_pylist() == [0, None, 1]
    assert written.drop_columns("x").equals(pq.read_table(parquet).drop_columns("x"))


def test_parquet_cells_that_excel_would_change_become_text(parquet, export):
    last = cells_of(export(read_table(parquet), "out.xlsx", only=[0]))[-1]
    assert last[:6] == [
        1,
        "7300000000000000125",
        "7",
        "2026-01-31 08:30:00Z",
        "1850-01-01",
        1.1,
    ]


def test_text_gets_a_parquet_type_only_where_nothing_is_lost(read, export):
    table = read("x,n,n,\n1.5,3,007,1.10\nNA,,8,2\n2.5,5,9,3\n")
    assert pq.read_table(export(table, "out.parquet", only=[0])).to_pydict() == {
        "x": [0, None, 1],
        "n": [3, None, 5],
        "n (2)": ["007", "8", "9"],
        "Column 4": ["1.10", "2", "3"],
    }


def test_stray_text_in_a_scaled_column_is_not_dropped_for_parquet(read, export):
    with pytest.raises(Refusal, match="“oops” in row 3"):
        export(read("n,x\na,1.5\nb,oops\nc,2\n"), "out.parquet")
