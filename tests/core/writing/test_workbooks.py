"""Workbooks that we write: new ones, and copies of the source with one more sheet."""

import datetime as dt
import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

from core.base.messages import Refusal
from core.base.progress import Cancelled, no_progress
from core.pipeline.output import Output
from core.pipeline.scaling import fit
from core.plan.edits import with_chains
from core.plan.plan import Plan
from core.plan.step import Step
from core.reading.read import read_table
from core.reading.sheets.workbook import read_workbook
from core.table.read_options import ReadOptions
from core.writing import workbook as writer
from core.writing.sheets import sheet
from core.writing.workbook import add_to_workbook, suffix_of_copy, write_workbook

DAY = dt.date(2026, 1, 31)
LISTINGS = {"[Content_Types].xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels"}


def output_of(table, *scaled):
    plan = Plan.default_for(table)
    chains = dict.fromkeys(scaled, (Step.read("minmax"),))
    plan = with_chains(plan.with_ticks(plan.ticked, False), chains)
    return Output.of(fit(table, plan), beside=False, places=None)


def written(table, *scaled, progress=no_progress):
    target = table.source.origin.with_name("out.xlsx")
    with target.open("wb") as file:
        write_workbook(output_of(table, *scaled), file, "Out", progress, table.source.formatting)
    return target


def added(table, source, title="Scaled"):
    target = source.with_name("copy.xlsx")
    with target.open("wb") as file:
        output = output_of(table, 1)
        add_to_workbook(output, source, file, title, None, no_progress)
    return target, grid_of(target).sheets[-1]


def grid_of(path, title=None):
    return read_workbook(path, ReadOptions(sheet=title), no_progress)


def shown(grid, row):
    looks = enumerate(grid.formatting.columns)
    return [look.shown(grid.cells[place].loc[[row]], ".")[0] for place, look in looks]


def parts_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repack(path, edit):
    parts = {name: edit(name, xml.decode()) for name, xml in parts_of(path).items()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, xml in parts.items():
            if xml is not None:
                archive.writestr(name, xml)


@pytest.fixture
def office(tmp_path):
    def office(**options):
        with xlsxwriter.Workbook(tmp_path / "in.xlsx", options) as book:
            data = book.add_worksheet("Data")
            styles = [book.add_format({"num_format": f}) for f in ("0000", '"€"0.00', "0.0%", 15)]
            data.write_row("A3", ["store", "sales", "share", "day", "cost"])
            for row, sales in enumerate([10.5, 20.5, 50.5], 3):
                for column, value in enumerate([row + 4, sales, sales / 100, DAY]):
                    data.write(row, column, value, styles[column])
                data.write_formula(row, 4, f"=B{row + 1}*2", None, sales * 2)
            data.set_column("A:A", 33)
            data.set_column("E:E", None, None, {"hidden": True})
            data.set_row(4, None, None, {"hidden": True})
            data.write_comment("B3", "Before tax")
            chart = book.add_chart({"type": "column"})
            chart.add_series({"values": "=Data!$B$4:$B$6"})
            data.insert_chart("G2", chart)
        return tmp_path / "in.xlsx"

    return office


def test_unscaled_cells_keep_their_look_and_scaled_ones_get_a_readable_format(office):
    source = office()
    grid = grid_of(written(read_table(source), 1))
    assert shown(grid, 2) == ["0007", "0.0000", "10.5%", "31-Jan-26", None]
    assert grid.cells.objects()[2].tolist() == [8, 0.25, 0.205, DAY, 41]
    assert grid.formatting.columns[0].width == grid_of(source).formatting.columns[0].width
    assert (grid.formatting.hidden_rows, grid.formatting.columns[4].is_hidden) == ([3], True)


def test_a_scaled_column_is_never_hidden(office):
    assert not grid_of(written(read_table(office()), 4)).formatting.columns[4].is_hidden


def test_a_copy_changes_only_the_parts_that_list_sheets_and_styles_and_the_chosen_tab(office):
    source = office()
    copy, title = added(read_table(source), source)
    before, after = parts_of(source), parts_of(copy)
    first = "xl/worksheets/sheet1.xml"
    before[first] = before[first].replace(b' tabSelected="1"', b"")
    assert b'activeTab="1"' in after["xl/workbook.xml"]
    assert b'tabSelected="1"' in after["xl/worksheets/sheet2.xml"]
    assert {name for name in before if before[name] != after[name]} == {*LISTINGS, "xl/styles.xml"}
    assert after.keys() - before.keys() == {"xl/worksheets/sheet2.xml"}
    assert grid_of(copy, title).sheets == ("Data", "Scaled")
    assert shown(grid_of(copy, "Data"), 4) == shown(grid_of(source), 4)


def looks_of(path, part):
    """Give each cell's font, fill, border and alignment."""
    parts = parts_of(path)
    styles = [
        (xf.get("fontId"), xf.get("fillId"), xf.get("borderId"), [child.attrib for child in xf])
        for xf in ElementTree.fromstring(parts["xl/styles.xml"]).iterfind("{*}cellXfs/{*}xf")
    ]
    cells = ElementTree.fromstring(parts[f"xl/worksheets/{part}.xml"]).iterfind(".//{*}c")
    return {cell.get("r"): styles[int(cell.get("s", 0))] for cell in cells}


def test_the_new_sheet_has_the_look_of_the_source(tmp_path, export):
    with xlsxwriter.Workbook(source := tmp_path / "in.xlsx") as book:
        data = book.add_worksheet("Data")
        head = book.add_format({"bold": True, "bg_color": "navy", "text_wrap": True})
        lined = book.add_format({"border": 1, "align": "center", "num_format": '"€"0.00'})
        data.write_row("B3", ["store", "sales", "note"], head)
        data.write_row("B4", ["a", 10.5], lined)
        data.write_row("B5", ["b", 20.5, None], book.add_format({"bg_color": "yellow"}))
        data.write_row("B6", ["c", 50.5, "new"], lined)
        data.freeze_panes("C4")
        data.hide_gridlines(2)
        data.set_default_row(21)
    copy = export(read_table(source), "copy.xlsx", into_workbook=True, beside=True)
    old, new = looks_of(copy, "sheet1"), looks_of(copy, "sheet2")
    assert new == {
        f"{ours}{row - 2}": old[f"{theirs}{row}"]
        for ours, theirs in zip("ABCD", "BCCD", strict=True)
        for row in range(3, 7)
        if f"{theirs}{row}" in old
    }
    assert shown(grid_of(copy, "Data scaled"), 2)[1:3] == ["€10.50", "0.0000"]
    xml = parts_of(copy)["xl/worksheets/sheet2.xml"]
    assert b'showGridLines="0"><pane xSplit="1" ySplit="1" topLeftCell="B2"' in xml
    assert b'</sheetViews><sheetFormatPr defaultRowHeight="21.0"/><cols>' in xml


@pytest.mark.parametrize(("name", "is_table"), [("<cost>", True), ("two\nlines", False)])
def test_a_source_formatted_as_a_table_gives_a_table(tmp_path, export, name, is_table):
    with xlsxwriter.Workbook(source := tmp_path / "in.xlsx") as book:
        columns, rows = [{"header": "store"}, {"header": name}], [["a", 1.5], ["b", 2], ["c", 4]]
        table = {"columns": columns, "data": rows, "style": "Table Style Dark 3", "name": "Scaled1"}
        book.add_worksheet("Data").add_table("B2:C5", table)
    parts = parts_of(export(read_table(source), "copy.xlsx", into_workbook=True))
    assert (b"tablePart" in parts["xl/worksheets/sheet2.xml"]) == is_table
    if is_table:
        assert b'"../tables/table2.xml"' in parts["xl/worksheets/_rels/sheet2.xml.rels"]
        table = ElementTree.fromstring(parts["xl/tables/table2.xml"])
        assert [table.get(key) for key in ("id", "ref")] == ["2", "A1:B4"]
        names = [entry.get("name") for entry in table.iter() if entry.get("name")]
        assert names == ["Scaled2", "store", name, "TableStyleDark3"]


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ("-m standard", "0.000"),
        ("-m standard:to_mean=50,to_sd=10", "0.00"),
        ("-m standard --round 1", "0.0"),
        ("-m minmax:high=1e-12", "0.000E+00"),
        ("-m bands:count=2", None),
    ],
)
def test_results_show_the_digits_that_matter(write, run, options, code):
    source = write("n,x\na,1.5\nb,2\nc,7.25\nd,3\n")
    run(f"scale in.csv -c x {options} -o out.xlsx")
    grid = grid_of(source.with_name("out.xlsx"))
    assert grid.formatting.columns[1].format_codes(grid.cells[1]).to_pylist() == [None, *[code] * 4]


def prefixed(name, xml):
    if name not in ("xl/workbook.xml", "xl/styles.xml"):
        return xml
    return re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x=")


def strict(_, xml):
    usual, other = "http://schemas.openxmlformats.org/", "http://purl.oclc.org/ooxml/"
    for kind in ("spreadsheetml", "officeDocument"):
        xml = xml.replace(f"{usual}{kind}/2006/", f"{other}{kind}/")
    return xml


def without(element):
    return lambda _, xml: re.sub(f"<{element}.*</{element}>", "", xml)


def without_styles(name, xml):
    return None if name == "xl/styles.xml" else re.sub(r"<[^<]*styles\.xml[^>]*>", "", xml)


@pytest.mark.parametrize(
    "edit",
    [
        prefixed,
        strict,
        without("numFmts"),
        without("cellXfs"),
        without("bookViews"),
        without_styles,
    ],
)
def test_a_sheet_is_added_to_any_programs_workbook(office, edit):
    table = read_table(source := office())
    repack(source, edit)
    copy, title = added(table, source)
    assert shown(grid_of(copy, title), 2) == ["0007", "0.0000", "10.5%", "31-Jan-26", None]
    parts = parts_of(copy)
    names = "xl/workbook.xml", "xl/styles.xml", "xl/worksheets/sheet2.xml"
    elements = [element for name in names for element in ElementTree.fromstring(parts[name]).iter()]
    assert len({element.tag.partition("}")[0] for element in elements}) == 1


def test_dates_follow_the_calendar_of_the_workbook_that_takes_them(office):
    table = read_table(source := office(date_1904=True))
    assert grid_of(*added(table, source)).cells[3][2] == DAY
    assert grid_of(written(table, 1)).cells[3][2] == DAY


@pytest.mark.parametrize(
    ("wanted", "given"),
    [
        ("DATA", "DATA (2)"),
        ("a/b <&>", "a b <&>"),
        ("", "Scaled"),
        ("x" * 40, "x" * 31),
        ("Bob's", "Bob's"),
        ("'a'", " a "),
        ("x" * 30 + "'s", "x" * 30 + " "),
    ],
)
def test_the_new_sheet_gets_a_free_and_legal_name(office, wanted, given):
    assert added(read_table(source := office()), source, wanted)[1] == given


def test_a_workbook_with_macros_must_stay_one(office):
    source = office()
    assert suffix_of_copy(source) == ".xlsx"
    plain = "vnd.openxmlformats-officedocument.spreadsheetml.sheet.main"
    repack(source, lambda _, xml: xml.replace(plain, "vnd.ms-excel.sheet.macroEnabled.main"))
    assert suffix_of_copy(source) == ".xlsm"


def test_a_source_that_is_gone_damaged_or_of_another_kind_is_refused(office):
    table = read_table(source := office())
    whole, samples = source.read_bytes(), Path(__file__).parents[1] / "reading"
    for content in (whole[:900], *((samples / f"shops.{s}").read_bytes() for s in ("ods", "xls"))):
        source.write_bytes(content)
        assert suffix_of_copy(source) is None
        with pytest.raises(Refusal, match="damaged or is not an xlsx"):
            added(table, source)
    chart = whole.index(b"xl/charts/chart1.xml") + 40
    source.write_bytes(whole[:chart] + bytes(20) + whole[chart + 20 :])
    with pytest.raises(Refusal, match="damaged"):
        added(table, source)
    source.unlink()
    with pytest.raises(Refusal, match="no longer be read"):
        added(table, source)


def test_a_source_that_changed_since_it_was_read_is_refused(office, export):
    table = read_table(source := office())
    repack(source, lambda _, xml: xml)
    copy = export(table, "copy.xlsx", into_workbook=True)
    before = copy.read_bytes()
    repack(source, lambda _, xml: xml.replace("<v>10.5</v>", "<v>99.5</v>"))
    with pytest.raises(Refusal, match=r"in\.xlsx has changed since it was read"):
        export(table, "copy.xlsx", into_workbook=True)
    assert copy.read_bytes() == before
    export(read_table(source), "copy.xlsx", into_workbook=True)
    assert grid_of(copy, "Data scaled").cells[1][2] == 1


def sign(path):
    """Add the parts of a signature, as Excel lays them out."""
    kind = "http://schemas.openxmlformats.org/package/2006/relationships"
    link = f'<Relationship Id="rId9" Type="{kind}/digital-signature/{{}}" Target="{{}}"/>'
    origin = link.format("origin", "_xmlsignatures/origin.sigs")
    stated = '<Override PartName="/_xmlsignatures/sig1.xml" ContentType="application/xml"/>'
    ends = {"_rels/.rels": origin, "[Content_Types].xml": stated}
    repack(path, lambda name, xml: re.sub(r"(?=</\w+>\s*$)", ends.get(name, ""), xml))
    with zipfile.ZipFile(path, "a") as archive:
        links = (
            f'<Relationships xmlns="{kind}">{link.format("signature", "sig1.xml")}</Relationships>'
        )
        archive.writestr("_xmlsignatures/origin.sigs", "")
        archive.writestr("_xmlsignatures/_rels/origin.sigs.rels", links)
        archive.writestr("_xmlsignatures/sig1.xml", "<Signature/>")


def test_a_copy_drops_the_signature_and_says_so(office, run):
    source, line = office(), "scale in.xlsx -c sales --into-workbook -o {}.xlsx"
    assert "signature" not in run(line.format("plain")).output
    sign(source)
    assert "in.xlsx has a digital signature" in run(line.format("signed")).output
    assert parts_of(source.with_name("signed.xlsx")) == parts_of(source.with_name("plain.xlsx"))


def test_any_text_comes_back_as_it_was(read):
    texts = ["a\x01b", "_x0041_x0042_", "_x0041\x02", "<&>]]>", "two\nlines", "é😀\uffff"]
    table = read("n,x\n" + "".join(f'"{text}",{n}.5\n' for n, text in enumerate(texts)))
    path = written(table, 1)
    ElementTree.fromstring(parts_of(path)["xl/worksheets/sheet1.xml"])
    assert grid_of(path).cells[0].tolist() == ["n", *texts]


def test_a_text_files_amounts_show_as_they_were_written(read):
    amounts = ["1,200.50", "-0.10", "7", "1.50E+03", "0.1234567890123456"]
    table = read("x\tfee\n" + "".join(f"{n}.5\t{text}\n" for n, text in enumerate(amounts)))
    grid = grid_of(written(table, 0))
    assert grid.cells[1].tolist() == ["fee", 1200.5, -0.1, 7, 1500, amounts[-1]]
    assert grid.formatting.columns[1].shown(grid.cells[1], ".") == [None, *amounts[:-1], None]


def test_durations_that_differ_by_nanoseconds_keep_their_own_numbers(tmp_path):
    nanoseconds = [10**9 + 1, 10**9 + 400, 10**9 + 1]
    columns = {"took": pa.array(nanoseconds, pa.duration("ns")), "x": [0.5, 1.5, 4.5]}
    pq.write_table(pa.table(columns), tmp_path / "in.parquet")
    xml = parts_of(written(read_table(tmp_path / "in.parquet"), 1))["xl/worksheets/sheet1.xml"]
    days = map(float, re.findall(rb'<c r="A\d"[^>]*><v>([^<]+)', xml))
    assert [round(day * 86_400e9) for day in days] == nanoseconds


def test_a_large_sheet_is_written_in_slices_under_a_frozen_header(read, monkeypatch):
    monkeypatch.setattr(sheet, "_CELLS_AT_ONCE", 1)
    monkeypatch.setattr(writer, "_ZIP64_FROM", 1000)
    path = written(read("n,x\n" + "".join(f"r{n},{n}.5\n" for n in range(257))), 1)
    with CalamineWorkbook.from_path(path) as book:
        rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert rows[1:] == [[f"r{n}", n / 256] for n in range(257)]
    assert b'state="frozen"' in parts_of(path)["xl/worksheets/sheet1.xml"]


@pytest.mark.parametrize("share", [0, 0.9])
def test_writing_can_be_cancelled(read, share):
    def progress(done):
        if done >= share:
            raise Cancelled

    with pytest.raises(Cancelled):
        written(read("n,x\na,1.5\nb,2\n"), 1, progress=progress)
