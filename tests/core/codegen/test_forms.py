"""A recipe's other forms give its results, when their own programs run them."""

import csv
import io
import re

import duckdb
import numpy as np
import pandas as pd
import pytest

from core.base.messages import Refusal
from core.codegen.formats import CODE_FORMATS
from core.codegen.python import as_python
from core.codegen.spreadsheet import as_formulas
from core.codegen.sql import as_sql
from core.codegen.sql_engines import DUCKDB, POSTGRESQL, SPARK
from core.pipeline.scaling import fit
from core.plan.edits import with_chains
from core.plan.plan import Plan
from core.plan.step import Step
from core.reading.read import read_table

CHAINS = {
    "plain": "standard",
    'say "hi"; DROP TABLE my_table; --': "minmax:low=-1,high=2.5,clip=true",
    "=1+1": "robust:low=10",
    "it's `a`\n\\name": "maxabs",
    "chain": "cap:low=20,high=80 log:base=10 minmax",
    "clipped log": "log minmax:clip=true",
    "capped root": "sqrt cap",
    "steep": "minmax:low=1,high=1.001 box-cox",
    "mean": "mean",
    "ratio": "ratio:of=length",
    "tiny": "minmax:high=1e-19 yeo-johnson",
    "pareto": "pareto",
    "decimal": "decimal",
    "log": "log:offset=1",
    "sqrt": "sqrt",
    "box-cox": "box-cox",
    "yeo-johnson": "yeo-johnson",
    "both signs": "robust yeo-johnson",
    "arcsinh": "arcsinh:cofactor=5",
    "logit": "ratio:of=sum,times=1 logit",
    "glog": "glog",
    "mad": "mad",
    "reverse": "reverse:min=0,max=50",
    "T-score": "standard:to_mean=50,to_sd=10,reverse=true",
    "goalposts": "log minmax:min=1,max=40,clip=true,reverse=true",
    "none": "",
    "negative": "minmax:low=-9,high=-1 yeo-johnson",
}
OLD = [3, 10.5, 0.25, 42, 7, 19]
NEW = [0.1, 7, None, -999, 55.5, 12, 0, -1, -30, "ERR", "inf", 1e9]


def as_csv(values, delimiter=","):
    buffer = io.StringIO()
    rows = [[value] * len(CHAINS) for value in values]
    csv.writer(buffer, delimiter=delimiter).writerows([list(CHAINS), *rows])
    return buffer.getvalue()


@pytest.fixture
def recipe(read):
    table = read(as_csv(OLD), missing=("-999", "err"))
    return recipe_of(table, dict(enumerate(CHAINS.values())))


def recipe_of(table, chains):
    steps = {p: tuple(map(Step.read, chain.split())) for p, chain in chains.items()}
    return fit(table, with_chains(Plan.default_for(table), steps)).recipe


def scaled_by(recipe, position, values):
    for saved in recipe.steps_of(position):
        values = saved.of(position).apply(values)
    return values


def assert_gives_the_recipes_results(recipe, results):
    values = np.array([np.nan if value in (None, -999, "ERR", "inf") else value for value in NEW])
    expected = np.transpose(
        [scaled_by(recipe, column.position, values) for column in recipe.columns]
    )
    np.testing.assert_allclose(np.array(results, float), expected, rtol=1e-11, atol=1e-11)


def test_python(recipe):
    names = {}
    exec(as_python(recipe), names)
    table = pd.read_csv(io.StringIO(as_csv(NEW)))
    assert_gives_the_recipes_results(recipe, names["scale"](table))
    assert table["plain"][0] == str(NEW[0])


def test_python_finds_twins_and_unnamed_columns_by_position(read):
    text = "x,x,,n\n1.5,10,4,a\n2.5,30,8,b\n"
    table, names = read(text), {}
    exec(as_python(fit(table, Plan.default_for(table)).recipe), names)
    scaled = names["scale"](pd.read_csv(io.StringIO(text)))
    assert scaled.to_numpy().tolist() == [[-1, -1, -1, "a"], [1, 1, 1, "b"]]


def test_sql_in_duckdb(recipe):
    with duckdb.connect() as database:
        database.register("my_table", pd.read_csv(io.StringIO(as_csv(NEW))))
        result = database.sql(as_sql(recipe, DUCKDB)).df()
    assert list(result.columns[len(CHAINS) :]) == [f"{name}_scaled" for name in CHAINS]
    assert_gives_the_recipes_results(recipe, result.iloc[:, len(CHAINS) :])


@pytest.mark.parametrize("method", ["quantile", "quantile:output=normal"])
def test_what_only_python_can_do(read, method):
    table, names = read("x\n" + "".join(f"{value}\n" for value in OLD)), {}
    recipe, values = recipe_of(table, {0: method}), np.array(NEW[:8], float)
    exec(as_python(recipe), names)
    scaled = names["scale"](pd.DataFrame({"x": values}))["x"]
    np.testing.assert_allclose(scaled, scaled_by(recipe, 0, values), atol=1e-12)
    for write in (lambda: as_sql(recipe, DUCKDB), lambda: as_formulas(recipe, ".")):
        with pytest.raises(Refusal, match="Choose Python"):
            write()


def test_spark_gets_its_own_quotes(recipe):
    assert "CAST(`it's ``a``\n\\name` AS STRING)" in as_sql(recipe, SPARK)


def test_formulas_in_libreoffice(recipe, calculate, filled_down):
    titles, formulas = as_formulas(recipe, ".").splitlines()
    rows = list(csv.reader(io.StringIO(as_csv(NEW))))
    sheet = [["old"] * len(CHAINS) + titles.split("\t")]
    sheet += [row + filled_down(formulas, 2, number) for number, row in enumerate(rows[1:], 2)]
    result = calculate(sheet, header_row=1)
    assert "=1+1_scaled" in result.names
    results = [column.values for column in result.columns[len(CHAINS) :]]
    assert_gives_the_recipes_results(recipe, np.transpose(results))


def test_formulas_follow_percentages_and_the_tables_place(read, calculate, filled_down):
    lines = ["Margins", "", "shop,margin", ",(%)", "a,10%", "b,20%", "c,50%"]
    table = read("\n".join(lines))
    recipe = recipe_of(table, {1: "minmax"})
    assert "C3" in str(CODE_FORMATS["formulas"].instructions(recipe))
    title, gap, formula = as_formulas(recipe, ".").splitlines()
    added = [[], [], [title], [gap], *(filled_down(formula, 5, row) for row in (5, 6, 7))]
    sheet = [line.split(",") + more for line, more in zip(lines, added, strict=True)]
    assert calculate(sheet).columns[2].values.tolist() == [0, 0.25, 1]


def test_formulas_for_a_decimal_comma(workbook):
    table = read_table(workbook(corner=(2, 1), Data=[["x"], [1.5], [2.5]]))
    written = as_formulas(fit(table, Plan.default_for(table)).recipe, ",")
    assert written == 'x_scaled\n=IFERROR(IF(ISNUMBER(B4);((B4-2)/0,5);"");"")\n'


def test_python_stops_at_numbers_that_it_cannot_read(read):
    text, names = 'x,share\n"1,200.5",10%\n300,30%\n', {}
    table = read(text)
    exec(as_python(fit(table, Plan.default_for(table)).recipe), names)
    with pytest.raises(ValueError, match=r"1,200\.5"):
        names["scale"](pd.read_csv(io.StringIO(text)))
    scaled = names["scale"](pd.read_csv(io.StringIO(text), thousands=","))
    assert scaled.to_numpy().tolist() == [[1, -1], [-1, 1]]


def test_sql_tells_names_apart_that_differ_only_in_case(run, write):
    source = write("T,t\n10.5,1\n30.5,7\n")
    run("scale in.csv -c t -m minmax -o out.csv --save-recipe r.json")
    with duckdb.connect() as database:
        database.execute("CREATE TABLE my_table AS FROM read_csv(?)", [str(source)])
        rows = database.sql(run("code r.json --as duckdb").stdout).fetchall()
    assert rows == [(10.5, 1, 0), (30.5, 7, 1)]
    assert "cannot tell “t”" in run("code r.json --as spark").stderr


def test_postgresql_gets_names_that_it_will_not_cut(read):
    def query(*names):
        table = read(",".join(names) + "\n1.5,2.5\n3,7\n")
        return as_sql(fit(table, Plan.default_for(table)).recipe, POSTGRESQL)

    aliases = re.findall(r'END AS "(.*)"', query("я" * 30 + "а", "я" * 30 + "б"))
    assert len({alias.encode()[:63] for alias in aliases} & set(map(str.encode, aliases))) == 2
    with pytest.raises(Refusal, match="cannot tell"):
        query("я" * 40 + "а", "я" * 40 + "б")


PLATES = (
    "plate,day,well,od\n"
    "it's,1,blank,0.1\nit's,1,control,0.9\nit's,1,dose,0.5\n"
    "B,2.0,blank,0.25\nB,2,control,2.25\n,2,blank,1\n,2,control,3\n"
)
LATER = "plate,day,well,od\n b ,2.00,x,1.25\nIT'S,1,x,0.3\nB,1,x,1\nnew,2,x,1\n,2,x,2.5\nB,2,x,\n"


@pytest.mark.parametrize("form", ["python", "duckdb"])
def test_each_group_gets_its_own_numbers_and_a_new_one_a_blank(run, write, tmp_path, form):
    write(PLATES)
    rules = "--by plate --by day --baseline well=blank --reference well=control -m ratio"
    run(f"scale in.csv {rules} -o out.csv --save-recipe r.json")
    later, code = pd.read_csv(write(LATER, "later.csv")), run(f"code r.json --as {form}").stdout
    if form == "python":
        exec(code, names := {})
        results = names["scale"](later)["od"]
    else:
        with duckdb.connect() as database:
            database.register("my_table", later)
            results = database.sql(code).df()["od_scaled"]
    run("apply r.json later.csv --blank-impossible -o out.csv")
    for found in (results, pd.read_csv(tmp_path / "out.csv")["od"]):
        np.testing.assert_allclose(found, [50, 25, np.nan, np.nan, 75, np.nan])
    assert "cannot hold" in run("code r.json --as formulas").stderr
