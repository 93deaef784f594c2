"""Workbooks and Parquet, where cells have types."""

import datetime as dt
import zipfile
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from python_calamine import CalamineWorkbook

from core.base import limits
from core.base.messages import Refusal
from core.plan.plan import Plan
from core.reading.read import read_table
from core.reading.sheets.span import check_before_loading
from core.table.read_options import ReadOptions
from core.writing import workbook as workbook_writer

DAY, MOMENT = dt.date(2026, 1, 31), dt.datetime(2026, 1, 31, 8, 30)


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
        ["a", 1.234, "72,5"],
        ["b", 2.5, 7],
        ["Total", 3.734],
    ]
    table = read_table(workbook(corner=(2, 1), Sales=rows))
    assert table.names == ("shop", "2025", "2026")
    assert list(table.cells.index) == [6, 7]
    assert [column.values.tolist() for column in table.columns[1:]] == [[1.234, 2.5], [72.5, 7]]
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
    path = workbook(Data=[["x"], [1.5], *[[]] * 2998, [None] * 16_000 + [1]])
    with pytest.raises(Refusal, match="reaches to WQK3001, but fills only 3"):
        check_before_loading(path, "Data")
    with pytest.raises(Refusal, match="far outside"):
        read_table(path)


@pytest.mark.parametrize(
    "cover",
    [
        {"Front": [["Survey of ponds"], [2026], ["Version"], [3], ["Not for sale"]]},
        {"Front": [["Report"], [], ["Year", 2026], ["Version", 3], ["Pages", 12]]},
        {"S1": [["Item", "Value"], ["Year", 2026], ["Version", 3]]},
        {"Contents": [["Table", "Page"], ["Ponds", 2], ["Lakes", 5]]},
    ],
)
def test_a_cover_sheet_does_not_hide_the_data(workbook, cover):
    table = read_table(workbook(**cover, Data=[["k", "v"], ["a", 1.5], ["b", 2.5]]))
    assert (table.source.sheet, len(table.notices)) == ("Data", 1)


def test_excels_limits_count_an_emoji_twice(read, export, workbook):
    with pytest.raises(Refusal, match="32,767"):
        export(read(f"n,x\n{'😀' * 20_000},1.5\nb,2\n"), "out.xlsx")
    table = read_table(workbook(Data=[["x"], [1.5], [2]]))
    table = replace(table, source=replace(table.source, sheet="😀" * 20))  # as an ods may have
    assert read_table(export(table, "out.xlsx")).source.sheet == "😀" * 15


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


@pytest.fixture
def beside_numbers(tmp_path):
    def beside_numbers(cells):
        pq.write_table(pa.table({"v": [1.5, 2.5, 5.5], "c": cells}), tmp_path / "in.parquet")
        return tmp_path / "in.parquet"

    return beside_numbers


@pytest.mark.parametrize(
    "cells",
    [
        pa.array([19.99, -9.9, 3], pa.float32()),
        pa.array([Decimal("19.99"), Decimal("-9.90"), Decimal(3)]),
        pa.array(["19.99", "-9.9", "3"]).dictionary_encode(),
        pa.array(["19.99", "-9.9", "3"], pa.string_view()),
    ],
)
def test_numbers_and_codes_are_the_same_in_any_parquet_type(beside_numbers, cells):
    table = read_table(beside_numbers(cells), ReadOptions(missing=("-9.9",)))
    assert Plan.default_for(table).numbers(table, 1).sorted_values.tolist() == [3, 19.99]


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (pa.array([253402300800, 0, 1], pa.timestamp("s")), "10000-01-01 00:00:00"),
        (pa.array([0, 1, 2], pa.timestamp("s", "Mars/Olympus")), "1970-01-01 00:00:00Z"),
        (pa.array([1, 2, 3], pa.time64("ns")), "00:00:00.000000001"),
    ],
)
def test_times_that_python_cannot_hold_go_out_as_text(beside_numbers, export, cells, first, name):
    assert read_table(export(read_table(beside_numbers(cells)), name)).cells[1].iloc[0] == first


def test_a_footer_that_counts_no_rows_is_not_believed(beside_numbers):
    path = beside_numbers([1, 2, 7])
    start, _, end = path.read_bytes().rpartition(b"\x16\x06\x19\x1c")  # 3 rows, then 1 group
    path.write_bytes(start + b"\x16\x00\x19\x1c" + end)
    assert (pq.read_metadata(path).num_rows, read_table(path).height) == (0, 3)


@pytest.mark.parametrize(
    ("index", "last_line"),
    [
        (pd.Index([7, 2, 9]), "1,9"),
        (pd.Index([0.5, 2.5, 9], name="depth"), "1,9"),
        (pd.RangeIndex(2000, 2030, 10, name="year"), "1,2020"),
        (pd.period_range("2020-01", periods=3, freq="M", name="month"), "1,2020-03"),
    ],
)
def test_pandas_index_is_neither_scaled_nor_lost(tmp_path, export, index, last_line):
    pd.DataFrame({"v": [1.5, 2.5, 5.5]}, index).to_parquet(tmp_path / "in.parquet")
    table = read_table(tmp_path / "in.parquet")
    assert export(table).read_text().splitlines()[-1] == last_line
    back = pd.read_parquet(export(table, "out.parquet"))
    pd.testing.assert_frame_equal(back, pd.DataFrame({"v": [0, 0.25, 1]}, index))
