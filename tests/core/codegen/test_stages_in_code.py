"""Fills, row steps, scores and ranks give the numbers of `apply` in every form."""

import csv
import io

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from core.codegen import cells
from core.numbers.affixes import are_below_detection
from core.numbers.parse import is_missing

OLD = """id,site,kind,a,b,c,d,w
1,N,blank,0.5,0.25,1.5,0.75,2
2,N,qc,4,9.5,2,7,1.5
3,N,x,6.5,,3,12,4
4,N,qc,8,3,11.5,5,2.5
5,S,blank,1,0.5,0.75,2,1
6,S,qc,20,14.5,9,31,3
7,S,x,12.5,40,-999,8,5
8,S,x,7,22,16,3.5,0.5
"""
NEW = """id,site,kind,a,b,c,d,w
1,N,x,3,3,8.5,1,2
2,s,x,,5,NA,7,0.5
3,N,x,<LOD,2,<0.01,4,3
4,S,x,0,6,n.d.,≤ 90,0
5,N,x,oops,1.5,-999,ERR,-999
6,new,x,1,2,,4,1
7,N,x,0,0,0,0,1
8,S,x,,,,,2
9,N,x,-2,5,-3,0,
10,N,x,0.1,0.2,-0.3,0,1
11,S,x,7,,--,,4
12,N,x,3,3,8.5,1,2
13,N,x,0.1,0.1,0.1,,-2
14,N,x,8.5,1,3,3,2
15,S,x,1,2,3,4,5
16,S,x,9,4.5,2,30,1
"""
ROW_STEPS = [
    *("sum:times=100", "median", "column:name=w,times=2", "pqn", "pqn:column=kind,value=qc"),
    *("length", "length:norm=l1", "length:norm=max", "standard", "clr", "quantile"),
]
STAGES = [
    *(f"--fill {how} -m standard" for how in ("mean", "median", "-1", "fifth", "half")),
    *(f"--rows {step} -m none" for step in ROW_STEPS),
    "--fill half --baseline kind=blank --rows pqn -m glog -m pareto",
    "--fill mean --baseline kind=blank -m mad",
    "-m none --score s sum a,b,c --rank s",
    "-m minmax --score s mean:least=2 a,b:2,c:0,w --score t sum:least=1 s:-1,d --rank t",
    "-m none --score s mean:least=1 a:0.1,b:0.2,d:-0.3,w --step s standard:to_mean=50",
    "-m none --score s geometric a,b:2,w --score t geometric:least=1 a,c:3,d:0 --rank s",
    "--fill fifth --rows sum -m arcsinh -m reverse --score s mean a,b --step s robust --rank s",
]
COLUMNS = "-c a -c b -c c -c d --missing=-999 --missing=err"


@pytest.fixture
def applied(run, write, tmp_path):
    """Save a recipe, and give the results that it has for new rows."""

    def applied(options, old=OLD, new=NEW, columns=COLUMNS):
        write(old), write(new, "new.csv")
        for line in (
            f"scale in.csv {columns} {options} -o out.csv --save-recipe r.json",
            "apply r.json new.csv --beside -o new_out.csv",
        ):
            done = run(f"{line} --blank-impossible")
            assert done.exit_code == 0, done.stderr
        table = pd.read_csv(tmp_path / "new_out.csv").drop(columns=as_text(new).columns)
        return table.apply(pd.to_numeric, errors="coerce")

    return applied


def as_text(text):
    return pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)


def in_python(code, table):
    exec(code, names := {})
    return names["scale"](table).add_suffix("_scaled").join(names["scale"](table))


def in_duckdb(code, table):
    with duckdb.connect() as database:
        database.register("my_table", table)
        result = database.sql(code).df()
    assert list(result.columns[: table.shape[1]]) == list(table.columns)
    return result.sort_values("id", key=pd.to_numeric)


ENGINES = {"python": in_python, "duckdb": in_duckdb}


def assert_same(found, expected, note=""):
    assert expected.notna().any().all()
    found = np.array(found[expected.columns], float)
    np.testing.assert_allclose(found, expected, rtol=1e-11, atol=1e-11, err_msg=note)


@pytest.mark.parametrize("groups", ["", "--by site"])
@pytest.mark.parametrize("options", STAGES)
def test_python_and_sql(run, applied, options, groups):
    expected = applied(f"{options} {groups}")
    for form, engine in ENGINES.items():
        assert_same(engine(run(f"code r.json --as {form}").stdout, as_text(NEW)), expected, form)


@pytest.mark.parametrize("how", ["mean", "half"])
def test_typed_columns_are_filled_too(run, applied, how):
    expected = applied(f"--fill {how} --score s mean a,w", new=OLD)
    for form, engine in ENGINES.items():
        table = pd.read_csv(io.StringIO(OLD))
        assert_same(engine(run(f"code r.json --as {form}").stdout, table), expected, form)


def test_a_group_that_learned_no_fill_keeps_its_zeros(run, applied):
    text = "id,g,a\n1,N,0\n2,N,\n3,S,0\n4,S,2.5\n"
    expected = applied("--by g --fill half -m none", text, text, "-c a")
    np.testing.assert_equal(expected["a_scaled"].tolist(), [0, np.nan, 1.25, 2.5])
    for form, engine in ENGINES.items():
        assert_same(engine(run(f"code r.json --as {form}").stdout, as_text(text)), expected, form)


def test_formulas(run, applied, calculate, filled_down):
    """One sheet has all the recipes, one below the other, as LibreOffice is slow to start."""
    rows, sheet, expected = list(csv.reader(io.StringIO(NEW)))[1:], [], []
    for options in STAGES:
        results = applied(options)
        titles, formulas = run("code r.json --as formulas").stdout.splitlines()
        assert titles.split("\t")[: results.shape[1]] == list(results.columns)
        first = len(sheet) + 2
        for column in "IJKLMNOP":  # a rank must not see the other recipes' rows
            own_rows = f"{column}${first}:{column}${first + len(rows) - 1}"
            formulas = formulas.replace(f"{column}:{column}", own_rows)
        sheet += [row + filled_down(formulas, 2, n) for n, row in enumerate(rows, first)]
        expected.append(results)
    titles = [f"title {place}" for place in range(max(map(len, sheet)))]
    table = calculate([titles, *sheet], header_row=1, last_row=len(sheet) + 1)
    found = np.transpose([column.values for column in table.columns[len(rows[0]) :]])
    for options, results, part in zip(STAGES, expected, np.split(found, len(STAGES)), strict=True):
        part = pd.DataFrame(part[:, : results.shape[1]], columns=results.columns)
        assert_same(part, results, options)


def test_a_decimal_comma_leaves_the_texts_in_a_formula_alone(run, applied):
    applied("--fill half")
    formulas = run("code r.json --as formulas-comma").stdout
    assert "|n.d.|" in formulas
    assert "|not detected|" in formulas
    assert ';",";".")' in formulas


def test_wide_tables_run_or_are_refused(run, applied):
    table = pd.DataFrame(np.random.default_rng(0).lognormal(size=(3, 1100))).add_prefix("x")
    text = table.rename_axis("id").to_csv()
    options = f"--rows sum -m none --score s mean {','.join(table.columns)}"
    expected = applied(options, text, text, " ".join(f"-c {name}" for name in table.columns))
    for form, engine in ENGINES.items():
        assert_same(engine(run(f"code r.json --as {form}").stdout, as_text(text)), expected, form)
    for form in ("postgresql", "formulas"):
        assert "Choose Python" in run(f"code r.json --as {form}").stderr


def test_the_words_that_code_fills_are_those_that_the_reader_knows():
    signs = [sign * 3 for sign in cells.MISSING_SIGNS]
    assert is_missing(pa.array([*cells.MISSING_WORDS, *signs])).all()
    limits = [sign + word for sign in cells.LIMIT_SIGNS for word in cells.LIMIT_WORDS]
    assert are_below_detection(pa.array([*cells.UNDETECTED_WORDS, *limits])).all()
