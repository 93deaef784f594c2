"""A recipe's other forms give its results, when their own programs run them."""

import csv
import io
import re
import shutil
import subprocess

import duckdb
import numpy as np
import pandas as pd
import pytest

from core.exports.python import as_python
from core.exports.spreadsheet import as_formulas
from core.exports.sql import DUCKDB, SPARK, as_sql
from core.learning import learn_recipe
from core.messages import Refusal
from core.plan import Plan
from core.reading import read_table
from core.source import ReadOptions
from core.step import Step

CHAINS = {
    "plain": "standard",
    'say "hi"; DROP TABLE my_table; --': "minmax:low=-1,high=2.5,clip=true",
    "=1+1": "robust:low=10",
    "it's `a`\n\\name": "maxabs",
    "chain": "cap:low=20,high=80 log:base=10 minmax",
    "mean": "mean",
    "tiny": "minmax:high=1e-19 yeo-johnson",
    "pareto": "pareto",
    "decimal": "decimal",
    "log": "log:offset=1",
    "sqrt": "sqrt",
    "box-cox": "box-cox",
    "yeo-johnson": "yeo-johnson",
    "both signs": "robust yeo-johnson",
    "negative": "minmax:low=-9,high=-1 yeo-johnson",
}
OLD = [3, 10.5, 0.25, 42, 7, 19]
NEW = [0.1, 7, None, -999, 55.5, 12]


def as_csv(values, delimiter=","):
    buffer = io.StringIO()
    rows = [[value] * len(CHAINS) for value in values]
    csv.writer(buffer, delimiter=delimiter).writerows([list(CHAINS), *rows])
    return buffer.getvalue()


@pytest.fixture
def recipe(read):
    table = read(as_csv(OLD), missing=("-999",))
    plan = Plan.default_for(table)
    for position, chain in enumerate(CHAINS.values()):
        steps = tuple(map(Step.read, chain.split()))
        plan = plan.changed([position], lambda column, steps=steps: column.with_steps(steps))
    return learn_recipe(table, plan)


def assert_gives_the_recipes_results(recipe, results):
    values = np.array([np.nan if value in (None, -999) else value for value in NEW])
    expected = np.transpose([column.apply(values) for column in recipe.columns])
    np.testing.assert_allclose(np.array(results, float), expected, rtol=1e-11, atol=1e-11)


def test_python(recipe):
    names = {}
    exec(as_python(recipe), names)
    table = pd.read_csv(io.StringIO(as_csv(NEW)))
    assert_gives_the_recipes_results(recipe, names["scale"](table))
    assert table["plain"][0] == NEW[0]


def test_python_finds_twins_and_unnamed_columns_by_position(read):
    text = "x,x,,n\n1.5,10,4,a\n2.5,30,8,b\n"
    table, names = read(text), {}
    exec(as_python(learn_recipe(table, Plan.default_for(table))), names)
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
    plan = Plan.default_for(table).changed([0], lambda c: c.with_steps((Step.read(method),)))
    recipe, values = learn_recipe(table, plan), np.array(NEW, float)
    exec(as_python(recipe), names)
    scaled = names["scale"](pd.DataFrame({"x": values}))["x"]
    np.testing.assert_allclose(scaled, recipe.columns[0].apply(values), atol=1e-12)
    for write in (lambda: as_sql(recipe, DUCKDB), lambda: as_formulas(recipe, ".")):
        with pytest.raises(Refusal, match="Choose Python"):
            write()


def test_spark_gets_its_own_quotes(recipe):
    assert "CAST(`it's ``a``\n\\name` AS DOUBLE)" in as_sql(recipe, SPARK)


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_formulas_in_libreoffice(recipe, write, tmp_path):
    titles, formulas = as_formulas(recipe, ".").splitlines()
    rows = list(csv.reader(io.StringIO(as_csv(NEW))))
    sheet = [["old"] * len(CHAINS) + titles.split("\t")]
    for number, row in enumerate(rows[1:], 2):  # as filling down would
        sheet.append(row + re.sub(r"\b([A-Z]+)2\b", rf"\g<1>{number}", formulas).split("\t"))
    buffer = io.StringIO()
    csv.writer(buffer, delimiter="\t").writerows(sheet)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    reading = "--infilter=CSV:9,34,76,1,,1033,false,false,,,,,true"
    command = [
        "soffice",
        "--headless",
        profile,
        reading,
        "--convert-to",
        "xlsx",
        "--outdir",
        tmp_path,
    ]
    subprocess.run(
        [*command, write(buffer.getvalue(), "sheet.csv")], check=True, capture_output=True
    )
    result = read_table(tmp_path / "sheet.xlsx", ReadOptions(header_row=1, keep_blank_rows=True))
    assert "=1+1_scaled" in result.names
    results = [column.values for column in result.columns[len(CHAINS) :]]
    assert_gives_the_recipes_results(recipe, np.transpose(results))


def test_formulas_for_a_decimal_comma(read):
    table = read("n,x\na,1.5\nb,2.5\nc,1.5\nd,2.5\n")
    written = as_formulas(learn_recipe(table, Plan.default_for(table)), ",")
    assert written == 'x_scaled\n=IF(ISNUMBER(B2);((B2-2)/0,5);"")\n'
