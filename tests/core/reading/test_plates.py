import json

import numpy as np
import pyarrow as pa
import pytest
from python_calamine import CalamineWorkbook

from core.base import limits
from core.base.messages import Refusal
from core.plan.plan import Plan
from core.reading.alternatives import other_readings
from core.reading.read import read_table
from core.table.cells import text_of
from core.table.kinds import Kind
from core.table.read_options import ReadOptions
from core.table.slips import slip_notices
from core.table.wells import ROW_LETTERS, parse_wells, plate_column, well_column

OLD_RECIPE = {
    "format": "scalelab-recipe",
    "version": 2,
    "source": {
        "header": False,
        "width": 13,
        "names": [],
        "header_row": 0,
        "first_row": 1,
        "first_column": 0,
        "turned": False,
    },
    "columns": [
        {
            "name": "Column 2",
            "heading": {"text": "", "occurrence": 1},
            "position": 1,
            "missing_codes": [],
            "in_percent": False,
            "steps": [
                {
                    "method": "minmax",
                    "parameters": {
                        "low": 0.0,
                        "high": 1.0,
                        "reverse": False,
                        "min": None,
                        "max": None,
                        "clip": False,
                    },
                    "learned": {"min": 0.5, "max": 84.5},
                }
            ],
            "seen": {"count": 9, "missing": 0, "min": 0.5, "median": 36.5, "max": 84.5},
        }
    ],
}


def grid(corner="", start=0, rows=8, columns=12, letters=True):
    """Give lines of cells, in which the wells count up from `start` + 0.5."""
    lines = [[corner, *range(1, columns + 1)]]
    for row in range(rows):
        wells = (start + row * columns + column + 0.5 for column in range(columns))
        lines.append([ROW_LETTERS[row] if letters else "", *wells])
    return lines


def csv(*blocks):
    return "\n".join("".join(",".join(map(str, line)) + "\n" for line in b) for b in blocks)


def titled(*titles, **shape):
    return csv(*([[title], *grid(start=100 * n, **shape)] for n, title in enumerate(titles)))


def beside(left, right):
    return [[*one, "", *other] for one, other in zip(left, right, strict=True)]


def plates_of(table):
    return text_of(table.columns[0].cells).unique().to_pylist()


@pytest.mark.parametrize(
    ("rows", "columns", "last"), [(6, 8, "F8"), (8, 12, "H12"), (16, 24, "P24"), (32, 48, "AF48")]
)
def test_a_grid_becomes_wells_row_by_row(read, rows, columns, last):
    table = read(csv(grid(rows=rows, columns=columns)))
    assert table.names == ("plate", "well", "row", "column", "value")
    assert table.cells[1].iloc[[0, 1, -1]].tolist() == ["A1", "A2", last]
    assert table.columns[4].values.tolist() == (np.arange(rows * columns) + 0.5).tolist()
    plan = Plan.default_for(table)
    assert list(plan.ticked) == [4]
    assert {plan.kind_of(position) for position in range(4)} == {Kind.LABEL}


@pytest.mark.parametrize(
    ("titles", "plates", "readings"),
    [
        (["Plate 1", "Plate 2"], ["Plate 1", "Plate 2"], ("value",)),
        (["Plate A", "Plate B"], ["Plate A", "Plate B"], ("value",)),
        (["AX00412K", "BQ77310Z"], ["AX00412K", "BQ77310Z"], ("value",)),
        (["AX-00412-K", "BQ-77310-Z"], ["AX-00412-K", "BQ-77310-Z"], ("value",)),
        (["Barcode:,Left", "Barcode:,Right"], ["Left", "Right"], ("value",)),
        (["", ""], ["1", "2"], ("value",)),
        (["My assay", ""], ["1", "2"], ("value",)),
        (["OD600", "GFP485"], ["1"], ("OD600", "GFP485")),
        (["Label,OD", "Label,GFP"], ["1"], ("Label OD", "Label GFP")),
        (["OD", "GFP", "OD", "GFP"], ["1", "2"], ("OD", "GFP")),
        (["Day 1 OD", "Day 1 GFP", "Day 2 OD", "Day 2 GFP"], ["Day 1", "Day 2"], ("OD", "GFP")),
    ],
)
def test_titles_tell_plates_from_readings(read, titles, plates, readings):
    table = read(titled(*titles))
    assert (plates_of(table), table.names[4:]) == (plates, readings)
    assert table.columns[-1].values[-1] == 100 * (len(titles) - 1) + 95.5


def test_the_user_says_what_the_grids_are(read):
    assert read(titled("OD450", "OD570"), grids="readings").names[4:] == ("OD450", "OD570")
    assert plates_of(read(titled("Drug", "Control"), grids="plates")) == ["Drug", "Control"]
    assert read(titled("Plate 1"), plates=False).width == 13


def test_a_label_after_each_row_leaves_the_headings_over_their_wells(read):
    wells = np.random.default_rng(0).random((8, 12)).round(3)
    lines = ([letter, *row, 450] for letter, row in zip(ROW_LETTERS, wells, strict=False))
    table = read(csv([grid()[0], *lines]), plates=False)
    assert table.names[1:13] == tuple(map(str, range(1, 13)))
    assert [table.columns[p].values[0] for p in (1, 12, 13)] == [*wells[0, [0, -1]], 450]
    assert any("the last column is taken to have no name" in str(n) for n in table.notices)


def test_grids_side_by_side_are_readings(read):
    table = read(csv(beside(grid("OD"), grid("GFP", 100))))
    assert table.names[4:] == ("OD", "GFP")
    assert table.columns[5].values[0] == 100.5


@pytest.mark.parametrize(
    ("corners", "first_well"),
    [
        (["GFP", "OD"], {"OD": 300.5, "GFP": 200.5}),
        (["OD", "Lum"], {"OD": 200.5, "GFP": np.nan, "Lum": 300.5}),
        (["GFP"], {"OD": np.nan, "GFP": 200.5}),
        (["", ""], {"OD": 200.5, "GFP": 300.5}),
    ],
)
def test_a_further_plates_readings_go_by_their_names(read, corners, first_well):
    grids = [grid(corner, 200 + 100 * n) for n, corner in enumerate(corners)]
    second = beside(*grids) if len(grids) > 1 else grids[0]
    table = read(csv([["Plate 1"], *beside(grid("OD"), grid("GFP", 100))], [["Plate 2"], *second]))
    assert table.names[4:] == tuple(first_well)
    np.testing.assert_equal([c.values[96] for c in table.columns[4:]], [*first_well.values()])


def test_readings_in_two_bands_keep_their_own_names(read):
    table = read(csv(beside(grid("OD"), grid("GFP")), beside(grid("Lum"), grid("RFP"))))
    assert table.names[4:] == ("OD", "GFP", "Lum", "RFP")


def test_a_column_of_words_beside_a_plate_is_not_lost_silently(read):
    lines = ([*line, word] for line, word in zip(grid(), ["Drug", *"xyxyxyxy"], strict=True))
    assert [str(notice) for notice in read(csv(lines)).notices] == [
        "These columns beside the grids are left out: “Drug”."
    ]


def test_lines_that_alternate_are_readings(read):
    first, second = grid(), grid(start=100, letters=False)
    pairs = zip(first[1:], second[1:], strict=True)
    table = read(csv([first[0], *(x for a, b in pairs for x in ([*a, 450], [*b, 570]))]))
    assert table.names[4:] == ("450", "570")
    assert table.columns[5].values[-1] == 195.5


@pytest.mark.parametrize(
    ("lines", "wells"),
    [
        (grid(letters=False), 96),
        (grid(rows=3, columns=5), 15),
        ([line[1:] for line in grid()[1:]], 96),
    ],
)
def test_a_doubtful_grid_is_offered(read, write, lines, wells):
    table = read(csv(lines))
    assert table.source.plates is None
    assert "plates" in [notice.option for notice in table.notices]
    offered = other_readings(write(csv(lines)), ReadOptions())[0]
    assert read_table(write(csv(lines)), offered.options).height == wells


def test_a_table_that_runs_on_is_no_plate(read):
    table = read(csv(grid() + grid()[1:] * 100))
    assert table.height > 800
    assert "plates" not in [notice.option for notice in table.notices]


def test_a_list_of_wells_stays_as_it_is(read):
    lines = ([f"{row}{n}", row, n, n + 1] for row in "ABCDEFGH" for n in range(1, 13))
    table = read(csv([["well", "row", "column", "count"], *lines]), plates=True)
    assert (table.height, table.source.plates) == (96, None)


def test_a_map_does_not_hide_the_table_under_it(read):
    layout = [grid()[0], *([letter, *["blank"] * 12] for letter in "ABCDEFGH")]
    table = read(csv(layout, [["time", "od"], *([n, n / 7] for n in range(200))]))
    assert table.source.plates is None


def test_maps_are_named_by_their_titles(read):
    layout = [grid()[0], *([letter, *["blank"] * 12] for letter in "ABCDEFGH")]
    assert read(csv([["role"], *layout])).names[4:] == ("role",)
    two = read(csv([["Plate 1"], *layout], [["Plate 2"], *layout]))
    assert plates_of(two) == ["Plate 1", "Plate 2"]


def test_wells_that_count_up_are_no_headings(read):
    lines = [grid("dose")[0], *([letter, *range(1, 13)] for letter in "ABCDEFGH")]
    assert read(csv(lines)).names[4:] == ("dose",)


def test_a_cell_is_named_by_its_well(read):
    table = read(titled("P1", "P2").replace(",114.5,", ",OVER,"))
    notice = str(table.columns[4].unparsed_notice("value"))
    assert "well B3 of plate “P2”" in notice
    assert "typing slip" not in notice


def test_what_an_instrument_read_is_no_typing_slip(read):
    values = [725 if n == 5 else 70.5 + n % 6 for n in range(96)]
    lines = [[letter, *values[12 * n : 12 * n + 12]] for n, letter in enumerate("ABCDEFGH")]
    samples = csv([["gene", *(f"s{n}" for n in range(96))], ["g1", *values], ["g2", *values]])
    columns = (
        read(csv([["weight"], *zip(values)])).columns[0],
        read(csv([grid()[0], *lines])).columns[4],
        read(samples, transpose=True).columns[1],
    )
    assert [len(slip_notices(c, np.sort(c.values), "x")) for c in columns] == [1, 0, 0]


def test_what_cannot_be_plates_is_refused(read, monkeypatch):
    with pytest.raises(Refusal, match="no grid of wells"):
        read("a,b\n1.5,7\n3,9\n", plates=True)
    with pytest.raises(Refusal, match="read whole"):
        read(csv(grid()), plates=True, transpose=True)
    monkeypatch.setattr(limits, "MAX_GRID_CELLS", 1000)
    with pytest.raises(Refusal, match="too many to read as plates"):
        read(titled(*["Plate"] * 30))


def test_well_names_and_columns(read):
    rows, columns = parse_wells(pa.array(["A1", "b01", "AF48", "A49", "A0", "blank", None]))
    assert rows.tolist() == [0, 1, 31, -1, -1, -1, -1]
    assert columns.tolist() == [0, 0, 47, -1, -1, -1, -1]
    table = read("visit,Plate ID,Position,x\nT1,a,A01,1.5\nT2,a,A02,2.5\n")
    assert (well_column(table), plate_column(table)) == (2, 1)
    assert well_column(read("visit,x\nT1,1.5\nT2,2.5\n")) is None


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_grids_that_are_written_read_back(read, export, name):
    table = read(titled("Drug", "Control").replace(",114.5,", ",OVER,"), grids="plates")
    back = read_table(export(table, name, as_grids=True, beside=True))
    assert (plates_of(back), back.names[4:]) == (["Drug", "Control"], ("value", "value_scaled"))
    np.testing.assert_array_equal(back.columns[4].values, table.columns[4].values)
    np.testing.assert_allclose(back.columns[5].values, (table.columns[4].values - 0.5) / 195)
    assert back.cells[5].iloc[110] == "OVER"


def test_a_workbook_gets_grids_of_numbers(workbook, export):
    table = read_table(workbook(corner=(3, 2), Data=grid()))
    path = export(table, "out.xlsx", as_grids=True, into_workbook=True)
    book = CalamineWorkbook.from_path(path)
    lines = book.get_sheet_by_name("Data scaled", load_merged_cells=False).to_python()
    assert (lines[0], lines[8][0], lines[8][12]) == (["value", *range(1, 13)], "H", 1)


def test_a_list_of_wells_goes_out_as_grids_unless_wells_repeat(read, export):
    lines = export(read("well,x\nA01,1.5\nB02,2.5\n"), as_grids=True).read_text().splitlines()
    assert lines[1:3] == ["A,0,,,,,,,", "B,,1,,,,,,"]
    with pytest.raises(Refusal, match="come again"):
        export(read("well,x\nA1,1.5\nA01,2.5\n"), as_grids=True)
    with pytest.raises(Refusal, match="cannot hold grids"):
        export(read(csv(grid())), "out.parquet", as_grids=True)


def test_a_recipe_reads_the_next_file_alike(run, write, tmp_path):
    write(csv(grid(letters=False)))
    run("scale in.csv --plates -m minmax -o first.csv --save-recipe r.json")
    assert run("apply r.json in.csv -o out.csv").exit_code == 0
    assert (tmp_path / "out.csv").read_text().endswith("1,H12,H,12,1\n")
    assert run("invert r.json out.csv -o back.csv").exit_code == 0
    assert "cannot follow grids" in run("code r.json --as formulas").output


def test_an_old_recipe_reads_a_grid_as_a_table(run, write, tmp_path):
    write(csv(grid()))
    write(json.dumps(OLD_RECIPE), "old.json")
    assert run("apply old.json in.csv -o out.csv").exit_code == 0
    assert (tmp_path / "out.csv").read_text().splitlines()[-1].startswith("H,1,85.5,")


def test_maps_that_nobody_filled_in_are_no_readings(read):
    unfilled = [["Map"], grid()[0], *([letter, *["- "] * 12] for letter in "ABCDEFGH")]
    table = read(titled("Results", "Results") + "\n" + csv(unfilled, unfilled))
    assert (plates_of(table), table.names[4:]) == (["1", "2"], ("value",))


def test_a_long_title_is_cut_and_not_passed_over(read):
    corrected = [["Background"], ["level", 4], ["Corrected" + " for crosstalk" * 9], *grid()]
    first, second = read(csv(corrected, [["Raw"], *grid(start=100)])).names[4:]
    assert (first[:23], second) == ("Corrected for crosstalk", "Raw")
