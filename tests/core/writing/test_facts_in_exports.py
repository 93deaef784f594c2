"""Answer words, labels, weights, dropped columns and the target's codes, as they are exported."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from core.base.messages import Refusal, phrase
from core.pipeline.scaling import fit
from core.plan.fact_edits import with_kinds
from core.plan.plan import Plan
from core.reading.read import read_table
from core.table.kinds import Kind
from core.table.origin import Paste
from core.table.read_options import ReadOptions
from core.writing.clipboard import copy_of_table
from core.writing.export import ExportOptions


def sheet_of(path, sheet=None):
    table = read_table(path, ReadOptions(sheet=sheet))
    cells = pd.concat(list(table.cells), axis=1, keys=table.names)
    return cells.assign(
        **{
            n: c.values
            for n, c in zip(table.names, table.columns, strict=True)
            if c.is_numeric and not c.unparsed.any()
        }
    )


FORM = "q1,q2,town\nNever,Often,Lyon\nOFTEN,None,Nice\nSometimes,Never,Lyon\nOften,,Nice\n"
WORDS = "--words None,Never,Sometimes,Often"
READERS = {
    "csv": pd.read_csv,
    "xlsx": sheet_of,
    "parquet": pd.read_parquet,
    "sav": lambda path: pyreadstat.read_sav(path, user_missing=True)[0],
    "dta": lambda path: pyreadstat.read_dta(path)[0],
}
HOUSES = "who,size,price\nann,10,5.5\nbob,20,-1\ncy,30,ask\ndi,50,7.5\ned,40,9.5\n"
TURNED = "who\tann\tbob\tcy\nsize\t10\t20\t30\nage\t3\t9\t4\nprice\t5.5\t-1\t7.5\n"


@pytest.fixture
def scale(run, tmp_path):
    def scale(options, suffix):
        done = run(f"scale {options} -o out.{suffix}")
        assert done.exit_code == 0, done.output
        return tmp_path / f"out.{suffix}"

    return scale


def labels_in(path):
    return (pyreadstat.read_sav if path.suffix == ".sav" else pyreadstat.read_dta)(path)[1]


@pytest.mark.parametrize("suffix", READERS)
def test_a_form_of_words_alone_exports_its_numbers(write, scale, suffix):
    write(FORM)
    table = READERS[suffix](scale(f"in.csv {WORDS} -m none --beside", suffix))
    np.testing.assert_array_equal(table.q1_scaled, [2, 4, 3, 4])
    np.testing.assert_array_equal(table.q2_scaled, [4, 1, 2, np.nan])
    assert table.q1.tolist() == ["Never", "OFTEN", "Sometimes", "Often"]


def test_next_wave_of_words_gets_the_same_numbers(write, run, scale, tmp_path):
    write(FORM)
    write("q1,q2,town\nOften,Never,Metz\n", "new.csv")
    scale(f"in.csv {WORDS} -m none --save-recipe r.json", "csv")
    assert run("apply r.json new.csv -o two.csv").exit_code == 0
    assert (tmp_path / "two.csv").read_text() == "q1,q2,town\n4,2,Metz\n"


@pytest.mark.parametrize(
    "text", ["a|1 b,x\nc|2 d,y\nc|2 d,z\n", "n,x\na,gone\nb,gone\nc,gone\nd,1\n"]
)
def test_misread_numbers_are_still_refused(read, text):
    with pytest.raises(Refusal, match="no column of numbers"):
        read(text)


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_words_become_value_labels_and_turn_round_with_their_item(write, scale, suffix):
    write(FORM)
    found = labels_in(scale(f"in.csv {WORDS} -m none -c q1 --step q2 reverse", suffix))
    labels = found.variable_value_labels
    assert labels["q1"] == {1: "None", 2: "Never", 3: "Sometimes", 4: "Often"}
    assert labels["q2"] == {4: "None", 3: "Never", 2: "Sometimes", 1: "Often"}


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_a_reversed_item_keeps_its_labels_and_a_score_gets_one(tmp_path, scale, suffix):
    names = {1: "Low", 2: "Some", 3: "Much", 4: "High", 5: "Don't know", 9: "Skipped"}
    pyreadstat.write_sav(
        pd.DataFrame({"a": [2.0, 3, 9, 3], "b": [1.0, 4, 2, 3]}),
        tmp_path / "in.sav",
        column_labels=["Calm", "Glad"],
        variable_value_labels={"a": names, "b": names},
        missing_ranges={"a": [9], "b": [9]},
    )
    path = scale("in.sav --step a reverse --step b standard --score s mean a,b", suffix)
    found = labels_in(path)
    np.testing.assert_array_equal(READERS[suffix](path).a, [3, 2, np.nan, 2])
    assert found.variable_value_labels == {"a": {4: "Low", 3: "Some", 2: "Much", 1: "High"}}
    assert found.column_labels == ["Calm (reversed)", "Glad (scaled)", "The mean of a, b"]


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_the_label_of_a_rank_names_its_score(write, scale, suffix):
    write("a,b\n1.5,2.5\n2.5,1.5\n4,3.5\n")
    path = scale("in.csv --score index mean a,b --rank index", suffix)
    assert labels_in(path).column_labels[-1] == "The rank of index"


def test_spss_gets_the_weight_that_the_plan_has(write, scale, tmp_path):
    write("x,my weight\n1.5,2\n2.5,1\n4,3\n")
    path = scale("in.csv --kind 'my weight=weight'", "sav")
    assert read_table(path).source.codebook.weight == "my_weight"
    path.rename(tmp_path / "in.sav")
    path = scale("in.sav --kind my_weight=id", "sav")
    assert read_table(path).source.codebook.weight is None


@pytest.mark.parametrize("steps", ["", "--step price none"])
@pytest.mark.parametrize("suffix", READERS)
def test_dropped_columns_and_the_targets_codes_are_in_no_format(write, scale, suffix, steps):
    write(HOUSES)
    options = f"--kind who=dropped --target price --missing -1 --missing ask -c size {steps}"
    table = READERS[suffix](scale(f"in.csv {options}", suffix))
    assert list(table) == ["size", "price"]
    np.testing.assert_array_equal(table.price, [5.5, np.nan, np.nan, 7.5, 9.5])


def planned(table, dropped, target):
    plan = with_kinds(Plan.default_for(table), table, dict.fromkeys(dropped, Kind.DROPPED))
    return plan.with_target(target).with_missing(table, {target: (-1.0, "ask")})


def test_nor_are_they_in_a_workbooks_new_sheet(workbook, export_plan):
    rows = [
        ["who", "size", "price"],
        ["ann", 1, 5.5],
        ["bob", 2, -1],
        ["cy", 4, "ask"],
        ["d", 5, 2],
    ]
    table = read_table(workbook(houses=rows))
    path = export_plan(table, planned(table, [0], 2), "out.xlsx", into_workbook=True)
    sheet = sheet_of(path, "houses scaled")
    assert list(sheet) == ["size", "price"]
    np.testing.assert_array_equal(sheet.price, [5.5, np.nan, np.nan, 2])


def copied(text, dropped, target, **reading):
    table = read_table(Paste(text, phrase("Pasted")), ReadOptions(delimiter="\t", **reading))
    copy = copy_of_table(fit(table, planned(table, dropped, target)), ExportOptions(places=0), ".")
    return [line.split("\t") for line in copy.text.splitlines()]


def test_nor_are_they_on_the_clipboard():
    rows = copied(HOUSES.replace(",", "\t"), [0], 2)
    assert [row[1:] for row in rows] == [["price"], ["5.5"], [""], [""], ["7.5"], ["9.5"]]
    rows = copied(TURNED, [2], 3, transpose=True)
    assert [row[0] for row in rows] == ["who", "size", "price"]
    assert rows[2] == ["price", "5.5", "", "7.5"]


@pytest.mark.parametrize(("dropped", "header"), [([2], "who\tann\tbob\tcy\n"), ([0, 2], "")])
def test_nor_are_they_in_a_table_that_is_turned_back(read, export_plan, dropped, header):
    table = read(TURNED, transpose=True)
    path = export_plan(table, planned(table, dropped, 3), "out.tsv", places=0)
    assert path.read_text() == f"{header}size\t-1\t0\t1\nprice\t5.5\t\t7.5\n"


def test_unscaled_answers_keep_their_words_in_spss(read, export_plan):
    table = read("q,x\n7 - Agree,1.5\n5,2.5\n4,3.5\n1 - No,4.5\n3,4\n")
    path = export_plan(table, Plan.default_for(table).with_ticks([0], False), "out.sav")
    assert pyreadstat.read_sav(path)[0].q.tolist() == ["7 - Agree", "5", "4", "1 - No", "3"]
