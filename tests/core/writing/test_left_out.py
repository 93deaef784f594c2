from dataclasses import replace

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from core.plan.plan import Plan
from core.plan.rules import RowPlan, Values
from core.reading.read import read_table
from core.table.area import Area
from core.table.read_options import ReadOptions

GRADES = ["low", "mid", "high"]


def without_last_row(table):
    return replace(Plan.default_for(table), omitted=frozenset({table.height - 1}))


@pytest.fixture
def patients(tmp_path):
    frame = pd.DataFrame(
        {
            "name": pd.Categorical(["Ann", "Bob", "Cy", "Zelda"], ["Zelda", "Cy", "Bob", "Ann"]),
            "grade": pd.Categorical(["high", "low", "mid", "low"], GRADES, ordered=True),
            "x": [1.5, 2.5, 4.5, 9.5],
        }
    )
    frame.to_parquet(tmp_path / "in.parquet")
    return tmp_path / "in.parquet"


@pytest.mark.parametrize("how", ["by hand", "by a rule", "by an area"])
def test_parquet_lists_no_category_of_a_row_that_is_left_out(patients, export_plan, how):
    area = Area(rows=range(1, 4), columns=range(3)) if how == "by an area" else None
    plan = Plan.default_for(table := read_table(patients, ReadOptions(area=area)))
    if how == "by a rule":
        plan = plan.with_rows(RowPlan(left_out=(Values(0, ("Zelda",)),)))
    path = export_plan(table, without_last_row(table) if how == "by hand" else plan, "out.parquet")
    back = pd.read_parquet(path)
    assert b"Zelda" not in path.read_bytes()
    assert back["name"].tolist() == ["Ann", "Bob", "Cy"]
    assert back["name"].cat.categories.tolist() == ["Cy", "Bob", "Ann"]
    assert back["grade"].dtype == pd.CategoricalDtype(GRADES, ordered=True)
    assert pq.read_schema(path).pandas_metadata["columns"][0]["metadata"]["num_categories"] == 3


def test_categories_within_lists_and_records_go_too(tmp_path, export_plan):
    names = pa.array(["Ann", "Bob", "Zelda"]).dictionary_encode()
    columns = {
        "x": [1.5, 2.5, 4.5],
        "list": pa.ListArray.from_arrays([0, 1, 2, 3], names),
        "record": pa.StructArray.from_arrays([names], ["name"]),
    }
    pq.write_table(pa.table(columns), tmp_path / "in.parquet")
    table = read_table(tmp_path / "in.parquet")
    back = pq.read_table(export_plan(table, without_last_row(table), "out.parquet"))
    assert back["list"].chunk(0).values.dictionary.to_pylist() == ["Ann", "Bob"]
    assert back["record"].chunk(0).field(0).dictionary.to_pylist() == ["Ann", "Bob"]


@pytest.mark.parametrize("suffix", [".sav", ".dta"])
@pytest.mark.parametrize("people", [[1, 2, 3, 4], [1, 1, 2, 4]], ids=["by hand", "by a rule"])
def test_a_name_in_the_value_labels_goes_and_an_answer_stays(tmp_path, export_plan, suffix, people):
    answers = {1: "Never", 2: "Often", 3: "Always"}
    pyreadstat.write_sav(
        pd.DataFrame({"who": people, "q": [1, 1, 2, 3], "x": [1.5, 2.5, 4.5, 9.5]}),
        tmp_path / "in.sav",
        variable_value_labels={"who": {1: "Ann", 4: "Zelda"}, "q": answers},
    )
    plan = Plan.default_for(table := read_table(tmp_path / "in.sav"))
    plan = plan.changed([0, 1], lambda column: column.with_tick(False))
    by_rule = plan.with_rows(RowPlan(left_out=(Values(0, ("4",)),)))
    plan = by_rule if people[1] == 1 else replace(plan, omitted=frozenset({3}))
    back = read_table(export_plan(table, plan, f"out{suffix}"))
    assert [c.variable.value_labels for c in back.columns] == [{1: "Ann"}, answers, {}]
