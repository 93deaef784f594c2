"""Whatever ScaleLab writes, it reads back with the same rows and numbers."""

from itertools import product

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from core.base.messages import Refusal
from core.numbers.format import rounded
from core.pipeline.scaling import apply, fit
from core.plan.edits import with_chains
from core.plan.plan import Plan
from core.plan.step import Step
from core.reading.read import read_table
from core.table.source import Dialect

LABELS = [
    "Ann",
    "Bob",
    "",
    "New York",
    "did not attend",
    "Left the study in its second week",
    "B: ill",
]
cells = st.sampled_from([10.5, 20.5, 30.5, 50.5, 90.5, -9]) | st.integers(1, 9000).map(float)


@st.composite
def tables(draw):
    width, has_labels = draw(st.integers(1, 5)), draw(st.booleans())
    labels = st.lists(st.sampled_from(LABELS), min_size=has_labels, max_size=has_labels)
    numbers = st.lists(cells, min_size=width, max_size=width)
    rows = draw(st.lists(st.tuples(labels, numbers), min_size=3, max_size=9))
    names = ["who"] * has_labels + [f"x{place}" for place in range(width)]
    lines = [names, *([*label, *map(str, values)] for label, values in rows)]
    return "".join("\t".join(line) + "\n" for line in lines), len(rows), has_labels


@settings(max_examples=300)
@given(
    source=tables(),
    method=st.sampled_from(["standard", "minmax", "robust", "maxabs", "minmax:high=1000"]),
    delimiter=st.sampled_from(",;\t| "),
    decimal=st.sampled_from(".,"),
    name=st.sampled_from(["out.csv"] * 6 + ["out.xlsx", "out.parquet"]),
    header=st.booleans(),
    places=st.sampled_from([None, 0, 1, 3]),
)
def test_every_export_reads_back_whole(
    read, export_plan, source, method, delimiter, decimal, name, header, places
):
    text, height, has_labels = source
    # A sheet has no way to show a first column with neither a name nor a cell.
    assume(header or name != "out.xlsx" or text.count("\n\t") < height)
    try:
        table = read(text, missing=("-9",), delimiter="\t", header_row=1, last_row=height + 1)
        scaled = range(has_labels, table.width)
        plan = with_chains(Plan.default_for(table), dict.fromkeys(scaled, (Step.read(method),)))
        assume(plan.ticked == tuple(scaled))
        options = {"dialect": Dialect(delimiter), "decimal": decimal, "header": header}
        written = export_plan(table, plan, name, places=places, **options)
    except Refusal:  # a column of nothing but codes, or rounding that leaves one number
        assume(False)
    back = read_table(written)
    assert (back.height, back.width) == (height, table.width)
    for position in plan.ticked:
        expected = apply(fit(table, plan), position)
        expected = expected if places is None else rounded(expected, places)
        np.testing.assert_array_equal(back.columns[position].values, expected)


def test_a_row_that_would_be_blank_says_that_it_is_missing(read, export):
    table = read("a,b\n1.5,10.5\n-9,-9\n3.5,-9\n2.5,30.5\n", missing=("-9",))
    assert export(table).read_text() == "a,b\n0,0\nNA,NA\n1,\n0.5,1\n"


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
@pytest.mark.parametrize(
    "last",
    [
        "Democratic republic of the two rivers,-9,-9,",
        "Group B: did not attend,-9,-9,",
        "*Late entry,-9,20.5,",
        "Di,-9,-9,was ill on that day and stayed at home",
    ],
)
def test_a_last_row_without_results_is_not_read_back_as_a_note(read, export, name, last):
    table = read(
        f"who,a,b,remark\nAnn,1.5,10.5,\nBob,3.5,30.5,\nCy,2.5,5,\n{last}\n", missing=("-9",)
    )
    back = read_table(export(table, name))
    assert back.cells[0].tolist() == ["Ann", "Bob", "Cy", last.split(",")[0]]
    np.testing.assert_array_equal(back.columns[1].values, [0, 1, 0.5, np.nan])


@pytest.mark.parametrize(
    "label", ["Other:", "# of visits", "// x", "END", ">>> 5", "---", "!Sample_x", "```", "</a>"]
)
@pytest.mark.parametrize("header", [True, False])
def test_a_label_that_reads_as_a_comment_or_an_end_mark_keeps_its_row(
    tmp_path, export, label, header
):
    for place, value in product((0, 2, 4), (4.5, None)):
        rows = [("Ann", 1.5), ("Bob", 3.5), ("Cy", 2.5), ("Di", 6.5)]
        rows.insert(place, (label, value))
        pd.DataFrame(rows, columns=["who", "a"]).to_parquet(tmp_path / "in.parquet")
        back = read_table(export(read_table(tmp_path / "in.parquet"), header=header))
        assert back.cells[0].tolist() == [who for who, _ in rows]


def test_only_a_row_that_would_pass_for_a_note_gets_the_missing_mark(read, export):
    long = "Left the study in its second week"
    table = read(f"who,a\nAnn,1.5\n{long},-9\nBob,3.5\nCy,-9\n{long},-9\n", missing=("-9",))
    assert export(table).read_text() == f"who,a\nAnn,0\n{long},\nBob,1\nCy,\n{long},NA\n"


def test_a_first_row_without_a_header_is_not_read_back_as_a_comment(read, export):
    table = read("who,a,b\nB: ill,1.5,-9\nAnn,2.5,10.5\nBob,3.5,30.5\n", missing=("-9",))
    assert read_table(export(table, header=False)).cells[0].tolist() == ["B: ill", "Ann", "Bob"]


def test_a_blank_row_that_was_kept_on_purpose_stays_blank(read, export):
    table = read("a,b\n1.5,10.5\n,\n2.5,30.5\n", keep_blank_rows=True)
    assert export(table).read_text() == "a,b\n0,0\n,\n1,1\n"


def test_three_places_get_a_fourth_only_where_they_would_read_as_thousands(read, export):
    alone, settled = "x;y\na;1,5\nb;2,5\nc;3,5\n", "x;y\n0,5;1,5\n1;2,5\n7;3,5\n"
    for text, first in ((alone, "a;-1,2250"), (settled, "0,5;-1,225")):
        written = export(read(text), method="standard", only=[1], places=3)
        assert written.read_text().splitlines()[1] == first


def test_a_stray_number_in_the_other_mark_never_passes_for_a_result(read, export):
    table = read("n;x\na;10,5\nb;3.5\nc;20,5\nd;50,5\ne;40,5\n")
    assert "b;3.5\n" in export(table).read_text()
    assert "b;'3.5\n" in export(table, decimal=".").read_text()
    assert read_table(export(table, "out.xlsx")).columns[1].count == 4


def test_rounding_that_leaves_one_number_is_refused_but_close_new_rows_are_not(run, write):
    write("k,pay\na,3400.5\nb,1400.5\nc,910.5\n")
    assert "“pay”" in run("scale in.csv -m decimal --round 0 -o out.csv").stderr
    run("scale in.csv -m minmax -o out.csv --save-recipe r.json")
    write("k,pay\na,911\nb,912\n", "new.csv")
    assert run("apply r.json new.csv --round 1 -o out.csv").exit_code == 0


@pytest.mark.parametrize(
    ("cell", "written"),
    [("=1+1", "'=1+1"), ("@home", "'@home"), ("+49 30", "'+49 30"), ("-5%", "-5%"), ("-", "-")],
)
def test_a_workbooks_text_never_becomes_a_formula(run, workbook, tmp_path, cell, written):
    workbook(Data=[["note", "=v"], [cell, 1.5], ["fine", 2.5], ["good", 3.5]])
    said = run("scale in.xlsx -m minmax -o out.csv --save-recipe r.json").stderr
    assert (tmp_path / "out.csv").read_text().splitlines()[:2] == ["note,'=v", f"{written},0"]
    assert "apostrophe" in said
    assert run("invert r.json out.csv -o back.csv").exit_code == 0


def test_a_text_files_cells_keep_their_text(read, export):
    assert export(read("n,x\n=1+1,1.5\nb,2.5\n")).read_text() == "n,x\n=1+1,0\nb,1\n"


def test_marks_for_missing_do_not_make_an_unscaled_column_text_in_parquet(read, export):
    table = read("a,count,country\n1.5,7,NA\n2.5,NA,FR\n4,9,DE\n")
    written = pq.read_table(export(table, "out.parquet", only=[0])).to_pydict()
    assert (written["count"], written["country"]) == ([7, None, 9], ["NA", "FR", "DE"])
