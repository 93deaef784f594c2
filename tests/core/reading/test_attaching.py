from dataclasses import replace

import pandas as pd
import pyreadstat
import pytest
from python_calamine import CalamineWorkbook

from core.base.messages import Refusal, phrase
from core.pipeline.scaling import fit
from core.plan.plan import Plan
from core.reading import parts
from core.reading.attaching import original_table
from core.reading.read import read_table
from core.reuse.reattaching import with_another_sheet
from core.table.cells import text_of
from core.table.origin import Paste
from core.table.read_options import Attachment, ReadOptions
from core.writing.clipboard import copy_of_table
from core.writing.export import ExportOptions

TABLE = "sample,x\ns1,4.9\ns2,6.28\ns3,6.77\ns4,1.1\n"
SHEET = "Name,class,age\nS4,b,61.5\ns1,a,35\ns2,a,52\ns9,c,40\n"
CLASSES = ["a", "a", "", "b"]


@pytest.fixture
def attach(read, write):
    def attach(table, sheet, *keys, **options):
        return read(table, attached=Attachment(write(sheet, "sheet.csv"), keys=keys), **options)

    return attach


def cells(table, name):
    return text_of(table.columns[table.names.index(name)].cells).fill_null("").to_pylist()


def last_sheet(path):
    with CalamineWorkbook.from_path(path) as book:
        sheet = book.get_sheet_by_name(book.sheet_names[-1], load_merged_cells=False)
        header, *rows = sheet.to_python()
    return pd.DataFrame(rows, columns=header)


def said(table):
    return " ".join(map(str, table.notices))


def test_the_other_columns_come_last_and_unticked_and_every_row_stays(attach):
    table = attach(TABLE, SHEET)
    assert (table.names, cells(table, "class")) == (("sample", "x", "class", "age"), CLASSES)
    assert list(Plan.default_for(table).ticked) == [1]
    assert "attached by “sample” = “Name”" in said(table)
    assert "One row has no match in sheet.csv: “s3”" in said(table)


@pytest.mark.parametrize(
    ("mine", "theirs", "matches"),
    [
        (["A1", "b12", "AF3"], ["A01", "B12", "af03"], "abc"),
        (["7", "8.0", "9"], ["7.0", "8", " 9"], "abc"),
        (["1.1", "1.10", "2"], ["1.10", "1.1", "2"], "bac"),
        (["KO_1 Area", "KO_10 Area", "KO_1_b Area"], ["KO_1", "KO_10", "KO_1_b"], "abc"),
        (["KO_1", "KO_2", "KO_3"], ["KO_1.raw", "KO_22.raw", "KO_3"], "a-c"),
        (["KO_1 Area", "KO_1 Height", "z"], ["KO_1", "y", "z"], "--c"),
        (["dose 2.5", "3.5", "z"], ["dose 2", "3", "z"], "--c"),
        (["", "y", "z"], ["", "", "z"], "--c"),
    ],
)
def test_keys_match_as_labels_or_as_a_whole_word_without_a_rival(attach, mine, theirs, matches):
    table = "x,key\n" + "".join(f"{n}.5,{key}\n" for n, key in enumerate(mine))
    sheet = "added,key\n" + "".join(f"{n},{key}\n" for n, key in zip("abc", theirs, strict=True))
    found = cells(attach(table, sheet, ("key", "key")), "added")
    assert "".join(cell or "-" for cell in found) == matches


def test_a_match_by_a_word_is_said(attach):
    table = attach("s,x\nKO_1 Area,1.5\nKO_2 Area,2\n", "file,class\nKO_2,b\nKO_1,a\n")
    assert "“KO_1 Area” as “KO_1”" in said(table)


def test_a_second_column_is_proposed_where_one_repeats(attach):
    table = "who,visit,x\nann,1,1.5\nann,2,2.5\nbob,1,3.5\n"
    sheet = "visit,who,drug\n2,ann,q\n1,bob,r\n1,ann,p\n"
    assert cells(attach(table, sheet), "drug") == ["p", "q", "r"]


@pytest.mark.parametrize(
    ("sheet", "keys", "words"),
    [
        (SHEET + "S2,b,29\n", (), "“s2” more than once, in rows 4, 6"),
        (SHEET, (("sample", "class"),), "No row has a match"),
        (SHEET, (("sample", "id"),), "sheet.csv has no column named “id”"),
        ("who,class\nann,a\nbob,b\n", (), "No column of sheet.csv"),
        ("who,class\nsample,a\nx,b\n", (), "Swap rows and columns"),
        ("Name\ns1\ns2\n", (), "no other column"),
    ],
)
def test_a_sheet_that_cannot_be_attached_is_refused(attach, sheet, keys, words):
    with pytest.raises(Refusal, match=words):
        attach(TABLE, sheet, *keys)


def grid(title, cell):
    lines = [
        [title, *range(1, 13)],
        *([r, *(cell(r, c) for c in range(1, 13))] for r in "ABCDEFGH"),
    ]
    return "".join(",".join(map(str, line)) + "\n" for line in lines) + "\n"


PLATES = "".join(f"Plate {n}\n" + grid("", lambda r, c: ord(r) / 8 + c) for n in (1, 2))


def test_a_map_in_one_grid_labels_every_plate_and_adds_only_what_it_holds(attach):
    table = attach(PLATES, grid("role", lambda _, c: "blank" if c == 1 else "sample"))
    assert table.names[table.original_width :] == ("role",)
    assert cells(table, "role").count("blank") == 16


def test_a_list_that_names_its_plate_labels_only_that_one(attach):
    table = attach(PLATES, "Plate,Position,role\nPlate 2,A01,blank\nPlate 2,A02,control\n")
    assert [row for row, role in enumerate(cells(table, "role")) if role] == [96, 97]


def test_a_sheet_that_starts_with_a_sample_has_no_header(attach):
    assert cells(attach(TABLE, "s1,wild\ns2,mutant\ns4,blank\n"), "Column 2")[:2] == [
        "wild",
        "mutant",
    ]


def test_a_map_of_part_of_a_plate_is_read_as_wells(attach):
    table = attach(PLATES, "dose,1,2,3,4\nA,0,1,2,4\nB,0,1,2,8\nC,0,1,2,16\n")
    assert cells(table, "dose")[12:17] == ["0", "1", "2", "8", ""]


def test_names_that_clash_are_told_apart(attach):
    assert attach(TABLE, "sample,x\ns1,a\ns2,b\n").names == ("sample", "x", "x (2)")


def test_rows_left_out_and_steps_of_a_table_without_a_header_stay(attach):
    table = attach(TABLE.partition("\n")[2], SHEET)
    plan = replace(Plan.default_for(table), omitted=frozenset({1})).with_ticks({1}, False)
    _, carried, _ = with_another_sheet(table, plan, original_table(table), None)
    assert (carried.width, carried.omitted, list(carried.ticked)) == (2, {1}, [])


def test_a_copy_of_pasted_cells_has_the_added_columns(write):
    paste = Paste(TABLE.replace(",", "\t"), phrase("Pasted cells"))
    table = read_table(paste, ReadOptions(attached=Attachment(write(SHEET))))
    scaling = fit(table, Plan.default_for(table))
    lines = copy_of_table(scaling, ExportOptions(places=1), ".").text.splitlines()
    assert lines[:2] == ["sample\tx\tclass\tage", "s1\t0.1\ta\t35"]


class TestCommands:
    @pytest.fixture(autouse=True)
    def files(self, write):
        write(TABLE), write(SHEET, "sheet.csv")

    @pytest.mark.parametrize(
        ("name", "load"),
        [
            ("out.csv", pd.read_csv),
            ("out.parquet", pd.read_parquet),
            ("out.xlsx", last_sheet),
            ("out.sav", lambda path: pyreadstat.read_sav(path)[0]),
        ],
    )
    def test_every_format_has_them(self, run, tmp_path, name, load):
        run(f"scale in.csv --attach sheet.csv --on sample=Name -o {name}")
        out = load(tmp_path / name)
        assert out["class"].fillna("").tolist() == CLASSES
        assert out["age"].drop(2).tolist() == [35, 52, 61.5]

    def test_numbers_of_a_text_sheet_are_numbers_in_a_workbooks_copy(self, run, workbook, tmp_path):
        workbook(Data=[["sample", "x"], ["s1", 1.5], ["s3", 2.5]])
        run("scale in.xlsx --attach sheet.csv --into-workbook -o out.xlsx")
        rows = last_sheet(tmp_path / "out.xlsx").to_numpy().tolist()
        assert rows == [["s1", -1, "a", 35], ["s3", 1, "", ""]]

    def test_an_export_has_one_decimal_mark(self, run, write, tmp_path):
        write("sample;x\ns1;1,5\ns4;2,5\n")
        run("scale in.csv --attach sheet.csv -o out.csv")
        assert (tmp_path / "out.csv").read_text().splitlines()[2] == "s4;1;b;61,5"

    def test_a_table_that_is_transposed_back_goes_without_them(self, run, write, tmp_path):
        write("gene,s1,s2,s4\ng1,1.5,2.5,4.1\ng2,3.1,5.2,8.4\n")
        run("scale in.csv --transpose --attach sheet.csv --on sample=Name -o out.csv")
        assert pd.read_csv(tmp_path / "out.csv")["gene"].tolist() == ["g1", "g2"]

    def test_a_long_file_has_them_to_its_end(self, run, write, tmp_path, monkeypatch):
        monkeypatch.setattr(parts, "PART_BYTES", 20_000)
        write("sample,x\n" + "".join(f"s{n % 2 + 1},{n}.5\n" for n in range(20_000)))
        run("scale in.csv --attach sheet.csv -o out.csv")
        assert pd.read_csv(tmp_path / "out.csv")["age"].tolist() == [35, 52] * 10_000

    def test_formulas_refuse_a_column_that_the_spreadsheet_lacks(self, run):
        run("scale in.csv --attach sheet.csv -c age -o out.csv --save-recipe r.json")
        assert "attached sheet" in run("code r.json --as formulas").stderr

    def test_the_sheet_is_never_overwritten(self, run, tmp_path):
        assert "never overwritten" in run("scale in.csv --attach sheet.csv -o sheet.csv").stderr
        assert (tmp_path / "sheet.csv").read_text() == SHEET

    def test_a_recipe_asks_for_the_sheet_that_its_groups_came_from(self, run, write, tmp_path):
        write(SHEET + "s3,b,48\n", "sheet.csv")
        run("scale in.csv --attach sheet.csv --by class -o out.csv --save-recipe r.json")
        refusal = run("apply r.json in.csv -o again.csv").stderr
        assert "“class”, which came from an attached sheet" in refusal
        assert "--attach" in refusal
        run("apply r.json in.csv --attach sheet.csv -o again.csv")
        assert (tmp_path / "again.csv").read_text() == (tmp_path / "out.csv").read_text()


def test_a_table_is_not_attached_to_itself(read):
    with pytest.raises(Refusal, match="Choose another sheet"):
        read(TABLE, attached=Attachment(sheet="Map"))
