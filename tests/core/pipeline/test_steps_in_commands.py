"""Fills, row steps and scores through the commands, with groups, splits and recipes."""

import json

import numpy as np
import pandas as pd
import pytest

from core.reading.read import read_table
from core.recipe.reading import load_recipe
from core.recipe.writing import recipe_bytes
from core.table.cells import text_of

SMALL = "id,a,b\n1,1.5,10\n2,,20.5\n3,4.5,5\n4,12,7\n"
# Each step alone is in the contract of all steps.
STEPS = [
    "--fill median --rows pqn:column=kind,value=qc",
    "--fill 0.5 --rows column:name=w",
    "--fill half --baseline kind=qc --rows quantile -m glog -m pareto",
    "--score s mean:least=2 a,b:2,w --step s standard --score t sum s,c --step t minmax",
]
COLUMNS = "-c a -c b -c c"
each_list = pytest.mark.parametrize("steps", STEPS)


@pytest.fixture
def scaled(run, write, tmp_path):
    def scaled(options, data=SMALL, **reading):
        write(data if isinstance(data, str) else data.to_csv(index=False))
        done = run(f"scale in.csv {options} -o out.csv --save-recipe r.json")
        assert done.exit_code == 0, done.stderr
        return pd.read_csv(tmp_path / "out.csv", **reading)

    return scaled


@pytest.fixture
def study():
    random = np.random.default_rng(4)
    table = pd.DataFrame(random.lognormal(2, 1, (48, 4)).round(3), columns=list("abcw"))
    table.loc[[3, 8, 20, 41], "a"] = np.nan
    return table.assign(
        site=np.resize(["N", "S"], 48),
        kind=np.resize(["qc", "x", "x"], 48),
        part=["learn"] * 36 + ["try"] * 12,
    )


@each_list
@pytest.mark.parametrize("groups", ["", "--by site"])
def test_nothing_is_learned_from_test_rows(scaled, study, tmp_path, steps, groups):
    def learned(table):
        results = scaled(f"{COLUMNS} {steps} {groups} --train part=learn", table)
        return (tmp_path / "r.json").read_text(), results[:36].to_csv()

    other = study.copy()
    other.loc[36:, list("abcw")] *= [1e-3, 50, 7, 3]
    assert learned(other) == learned(study)


@each_list
def test_each_group_is_treated_as_a_table_of_its_own(scaled, study, steps):
    together = scaled(f"{COLUMNS} {steps} --by site", study)
    alone = scaled(f"{COLUMNS} {steps}", study[study["site"] == "S"])
    pd.testing.assert_frame_equal(together[1::2].reset_index(drop=True), alone, rtol=1e-11)


@each_list
def test_rows_that_are_left_out_play_no_part(scaled, study, steps):
    left_out = scaled(f"{COLUMNS} {steps} --exclude part=try", study)
    pd.testing.assert_frame_equal(left_out, scaled(f"{COLUMNS} {steps}", study[:36]), rtol=1e-11)


@each_list
@pytest.mark.parametrize("groups", ["", "--by site"])
def test_a_recipe_repeats_the_results(run, write, scaled, study, tmp_path, steps, groups):
    def applied(table, options=""):
        write(table[table.columns[::-1]].to_csv(index=False), "new.csv")
        assert run(f"apply r.json new.csv {options} -o new_out.csv").exit_code == 0
        return pd.read_csv(tmp_path / "new_out.csv")[whole.columns]

    later = scaled(f"{COLUMNS} {steps} {groups}", study[18:])
    whole = scaled(f"{COLUMNS} {steps} {groups}", study)
    assert recipe_bytes(load_recipe(tmp_path / "r.json")) == (tmp_path / "r.json").read_bytes()
    pd.testing.assert_frame_equal(applied(study[:9]), whole[:9], rtol=1e-13)
    pd.testing.assert_frame_equal(applied(study[18:], "--relearn"), later, rtol=1e-11)


@pytest.mark.parametrize(
    ("how", "expected", "count"),
    [
        ("mean", "0 4 4 <LOD <0.5 <9 oops 4 4 8", 2),
        ("median", "0 4 4 <LOD <0.5 <9 oops 4 4 8", 2),
        ("-2.5", "0 4 -2.5 <LOD <0.5 <9 oops -2.5 4 8", 2),
        ("fifth", "0.8 4 0.8 0.8 0.5 0.8 oops 0.8 4 8", 6),
        ("half", "2 4 2 2 0.5 2 oops 2 4 8", 6),
    ],
)
def test_what_a_fill_replaces(run, write, tmp_path, how, expected, count):
    cells = ["0", "4", "", "<LOD", "<0.5", "<9", "oops", "-1", "4", "8"]
    write("id,a\n" + "".join(f"{row},{cell}\n" for row, cell in enumerate(cells)))
    said = run(f"scale in.csv -c a --fill {how} -m none --missing=-1 -o out.csv").stderr
    assert pd.read_csv(tmp_path / "out.csv")["a"].tolist() == expected.split()
    assert f"{count} cells are filled" in said


def test_a_limit_has_its_columns_decimal_mark(scaled):
    table = scaled("-c a --fill half -m none", "id;a\n1;8,5\n2;<1,250\n3;9,25\n", sep=";")
    assert table["a"][1] == "1,25"


def test_the_steps_learn_from_the_filled_values(scaled):
    assert scaled("-c a --fill 0 -m minmax")["a"].tolist() == [0.125, 0, 0.375, 1]


def test_scores_take_results_or_raw_numbers_and_are_ranked_across_groups(scaled):
    text = "g,a,b\nN,1,10\nN,3,20\nS,5,5\nS,6,20\n"
    table = scaled("--by g -c a -m minmax --score s sum a:10,b --rank s", text)
    assert table[["s", "s_rank"]].to_numpy().tolist() == [[10, 3], [30, 1], [5, 4], [30, 1]]


@pytest.mark.parametrize("groups", ["", "--by g"])
@pytest.mark.parametrize("first", ["", "-m sqrt"])
def test_a_column_of_zeros_shares_the_generalised_logs_a(scaled, groups, first):
    text = "g,a,b,c\nN,0,1,9\nN,0,4,16\nS,0,0,1\nS,0,0,4\n"
    table = scaled(f"{COLUMNS} {groups} {first} -m glog", text)
    np.testing.assert_allclose(table["a"], np.log10(0.1 / 2))
    x = np.array([9, 16, 1, 4]) ** (0.5 if first else 1)
    np.testing.assert_allclose(table["c"], np.log10((x + np.hypot(x, 0.1)) / 2))


def test_a_group_with_only_zeros_has_no_generalised_log(run, write):
    write("g,a,b\nN,0,0\nN,0,0\nS,0,2.5\nS,0,4\n")
    assert "only zeros" in run("scale in.csv -c a -c b --by g -m glog -o out.csv").stderr


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("-m minmax:min=5,max=5", "must be below"),
        ("--score s mean a:1,b:-1", "add up to 0"),
        ("--score s sum a:0,b:0", "add up to 0"),
        ("--score s geometric a:2,b:-1", "no weight below 0"),
        ("--score s geometric a,b", "no value below 0"),
        ("--score s mean a,s", "made of itself"),
        ("--score s mean a,t --score t mean b", "“t”"),
        ("--score a mean b", "no other column has"),
        ("--score s mean ''", "no columns"),
        ("--score s mean:least=3 a,b", "1 to 2"),
        ("--score s mean:least=0 a,b", "1 to 2"),
        ("--score s mean:least= a,b", "least=N"),
        ("--score s median a,b", "mean, sum, prorated or geometric"),
        ("--score s mean a,b --rank s --step s_rank minmax", "is a rank"),
        ("--rank a", "no score named"),
        ("--fill mode", "mean, median"),
        ("--rows total", "choose one of"),
        ("--rows sum:norm=l1", "no setting “norm”"),
        ("--rows sum:times=0", "above 0"),
        ("--rows column", "needs another column"),
        ("--rows column:name=a --step a minmax", "divides the rows"),
        ("--rows pqn:column=id,value=9", "9"),
    ],
)
def test_impossible_settings_are_refused(run, write, tmp_path, options, words):
    write(SMALL)
    done = run(f"scale in.csv {options} -o out.csv")
    assert done.exit_code
    assert words in done.stderr.partition("Error:")[2]
    assert not (tmp_path / "out.csv").exists()


def test_the_column_that_divides_the_rows_stays_even_if_it_is_named(scaled):
    table = scaled("-c a -c b --rows column:name=b -m none", "a,b\n3,1.5\n10,4\n")
    assert table.to_numpy().tolist() == [[2, 1.5], [2.5, 4]]


def test_normalised_rows_cannot_be_turned_back(run, scaled):
    scaled("--rows sum")
    assert "cannot be turned back" in run("invert r.json out.csv -o back.csv").stderr


@pytest.mark.parametrize(
    "damage",
    [
        lambda saved: saved["steps"][0].pop("learned"),
        lambda saved: saved["steps"][1].update(method="rows-column"),
        lambda saved: saved["steps"][1].update(method="rows-sum"),
        lambda saved: saved["steps"][1]["parameters"].update(tims=2),
        lambda saved: saved["steps"][0]["learned"].update(value=[[1.0, 2.0], [1.0, 2.0]]),
        lambda saved: saved["steps"][1]["learned"]["profile"].pop(),
        lambda saved: saved["columns"][2]["score"]["terms"][0].update(position=3),
        lambda saved: saved["columns"][2]["score"]["terms"][0].update(weight=-1),
        lambda saved: saved["columns"][2]["score"]["terms"][0].update(weight=float("nan")),
        lambda saved: saved["columns"][3]["score"]["terms"].append({"position": 1}),
        lambda saved: saved["columns"][3]["score"]["terms"][0].update(position=0),
    ],
)
def test_a_recipe_with_damaged_steps_is_refused(run, write, scaled, tmp_path, damage):
    scaled("--fill mean --rows pqn --score s mean a,b --rank s")
    saved = json.loads((tmp_path / "r.json").read_bytes())
    damage(saved)
    write(json.dumps(saved), "r.json")
    assert "damaged" in run("apply r.json in.csv -o again.csv").stderr


@pytest.mark.parametrize(
    ("method", "parameters", "learned", "expected"),
    [
        ("standard", {"sd": "population"}, {"mean": 3, "sd": 2, "mean_remainder": 0}, [-1, 0, 2]),
        ("minmax", {"low": 0, "high": 2, "clip": True}, {"min": 1, "max": 5}, [0, 1, 2]),
        ("robust", {"low": 25, "high": 75}, {"median": 3, "spread": 4}, [-0.5, 0, 1]),
        ("pareto", {}, {"mean": 3, "sd": 4, "mean_remainder": 0}, [-1, 0, 2]),
        (
            "quantile",
            {"output": "uniform"},
            {"count": 2, "values": [1, 5], "ranks": [1, 2]},
            [0, 0.5, 1],
        ),
    ],
)
def test_version_1_gives_the_same_results(
    run, write, tmp_path, method, parameters, learned, expected
):
    column = {
        "name": "a",
        "position": 0,
        "missing_codes": [],
        "steps": [{"method": method, "parameters": parameters, "learned": learned}],
        "seen": {"count": 2, "missing": 0, "min": 1, "max": 5},
    }
    stamp = {"format": "scalelab-recipe", "version": 1, "source": {"header": True, "width": 1}}
    write(json.dumps({**stamp, "columns": [column]}), "r.json"), write("a\n1\n3\n7\n")
    run("apply r.json in.csv -o out.csv")
    assert pd.read_csv(tmp_path / "out.csv")["a"].tolist() == expected


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
@pytest.mark.parametrize(("cell", "fill"), [("-999", "0"), ("-999", "-1"), ("NA", "0")])
def test_a_filled_cell_without_a_result_is_exported_blank(run, write, tmp_path, name, cell, fill):
    write("id,x\n" + "".join(f"r{n},{10 + n}.5\n" for n in range(12)) + f"last,{cell}\nend,9.5\n")
    run(f"scale in.csv --fill {fill} -m log --blank-impossible -o {name}")
    column = read_table(tmp_path / name).columns[1]
    assert text_of(column.cells)[12].as_py() in ("", None)
