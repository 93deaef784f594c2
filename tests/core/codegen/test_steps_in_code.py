"""Every step, score and rank gives the numbers of `apply` in every form."""

import csv
import io
import re
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from core.codegen import cell_rules
from core.numbers.affixes import are_below_detection
from core.numbers.parse import is_missing
from core.recipe.reading import load_recipe
from core.steps import METHODS
from core.table.cells import text_of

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
2,s,QC,,5,NA,7,0.5
3,N,,<LOD,2,<0.01,4,3
4,S,NA,0,6,n.d.,≤ 90,0
5,N,x,oops,1.5,-999,ERR,-999
6,new,x,1,2,,4,1
7,N,odd,0,0,0,0,1
8,S,err,,,,,2
9,N,x,-2,5,-3,0,
10,N,x,0.1,0.2,-0.3,0,1
11,S,x,7,,--,,4
12,N,x,3,3,8.5,1,2
13,N,x,0.1,0.1,0.1,,-2
14,N,x,8.5,1,3,3,2
15,S,qc,1,2,3,4,5
16,S,x,9,4.5,2,30,1
"""
ROW_STEPS = [
    *("sum:times=100", "median", "column:name=w,times=2", "pqn", "pqn:column=kind,value=qc"),
    *("length", "length:norm=l1", "length:norm=max", "standard", "clr", "quantile"),
]
PLANS = [
    *(f"--fill {how} -m standard" for how in ("mean", "median", "-1", "fifth", "half")),
    *(f"--rows {step} -m none" for step in ROW_STEPS),
    "--fill half --baseline kind=blank --rows pqn -m glog -m pareto",
    "--fill mean --baseline kind=blank -m mad",
    "-m none --score s sum a,b,c --rank s",
    "-m minmax --score s mean:least=2 a,b:2,c:0,w --score t sum:least=1 s:-1,d --rank t",
    "-m none --score s mean:least=1 a:0.1,b:0.2,d:-0.3,w --step s standard:to_mean=50",
    "-m none --score s geometric a,b:2,w --score t geometric:least=1 a,c:3,d:0 --rank s",
    "--fill fifth --rows sum -m arcsinh -m reverse --score s mean a,b --step s robust --rank s",
    "-m log -m fill:how=mean -m minmax",
    "-m standard -m fill:number=0",
    "-m fill:how=median -m minmax:low=-0.05 -m log -m fill:number=7 -m fill:how=half",
    "-m fill:how=mean -m fill:how=fifth",
    "-m per:column=w -m fill:how=half -m log:base=2 -m rows-center",
    "-m log -m minus:column=w -m fill:number=-1 -m log -m fill:number=2",
    "--step a per:column=c --step a fill:how=mean --step c standard",
    "-m rows-sum -m standard -m rows-length",
    "--step a per:column=c,times=1000 --step b per:column=a --step c minus:column=b",
    "-m subtract:of=median,from=kind=qc -m antilog:negative=true",
    "--reference kind=qc -m ratio:reverse=true",
    "-m log -m bands:cuts=0.5/2,names=low/it's/x99 --score s sum:least=1 a,b",
    "-m bands:cuts=3/8,names=low/it's/x99",
    "--step a bands:cuts=3/8,names=low/it's/x99 --step a encode:drop_first=true",
    "-m filter:blanks=0.1 -m fill:how=half -m rows-quantile",
    "-m rows-sum -m filter:blanks=0.1 -m rows-pqn",
    "--step kind encode",
    "--step kind fill:how=commonest --step kind encode:merge=BLANK=qc/odd=X/err=x",
    "--step kind encode:merge=x=qc/qc=x/odd=unmet",
    "--step kind encode:merge=odd=qc/odd=x",
    "--step kind fill:how=commonest",
    "--step kind fill:how=commonest --step kind encode:drop_first=true",
    "-m none --score s prorated:least=2 a,b:2,c --score t prorated a,b",
    "-m none --score s geometric a,b --step s fill:how=mean --step s bands:count=2,names=low/x99",
    "-m none --score s mean:least=1 a,b,c,d --rank s:places=0",
]
WITH_OWN_GROUPS = [
    "-m log -m fill:how=mean,by=site -m minmax",
    "-m fill:how=half,by=site -m fill:how=mean",
    "-m standard:by=site -m fill:number=0",
    "--by site -m subtract -m standard:by=none",
    "-m subtract:by=site -m arcsinh -m maxabs:by=kind",
    "-m subtract:by=site,from=kind=blank -m subtract:by=kind,by=site -m antilog",
    "-m rows-pqn:by=site -m robust:by=kind --score s mean a,b --step s standard:by=site",
    "--step site encode --step a standard:by=site",
    "-m none --score s mean:least=1 a,b,c --rank s:by=site,places=1",
    "-m none --score s sum a,b --rank s:by=kind,by=site",
]
SETTINGS = {"minus": ":column=w", "per": ":column=w", "rows-column": ":name=w"}
BEFORE = {"logit": "-m ratio:of=sum,times=1 "}
EACH_METHOD = {key: f"{BEFORE.get(key, '')}-m {key}{SETTINGS.get(key, '')}" for key in METHODS}
ONLY_IN_PYTHON = {"quantile"}
IN_TIME = [
    *("change", "change:how=log -m fill:number=0", "change:how=difference -m fill:how=line"),
    *("fill:how=previous", "fill:how=previous,limit=1 -m fill", "fill:how=line -m standard"),
]
del EACH_METHOD["change"]
WORDS = {word: 1000 + n for n, word in enumerate(["low", "it's", "x99", "x", "qc", "QC", "odd"])}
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
            done = run(f"{line} --blank-impossible".replace("'", r"\'"))
            assert done.exit_code == 0, done.stderr
        table = as_text((tmp_path / "new_out.csv").read_text())
        table = table.drop(columns=as_text(new).columns, errors="ignore")
        if "s_scaled" in table:  # code gives a score only after its steps
            table["s"] = table.pop("s_scaled")
        return as_numbers(table)

    return applied


def as_text(text):
    return pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)


def as_numbers(table):
    """Give each word that a result can be a number of its own. Other text is a blank."""
    return table.map(lambda cell: WORDS.get(cell, cell)).apply(pd.to_numeric, errors="coerce")


def in_python(code, table):
    exec(code, names := {})
    scaled = names["scale"](table)
    return scaled.add_suffix("_scaled").join(scaled)


def in_duckdb(code, table):
    with duckdb.connect() as database:
        database.register("my_table", table)
        result = database.sql(code).df()
    assert list(result.columns[: table.shape[1]]) == list(table.columns)
    return result.sort_values("id", key=pd.to_numeric)


ENGINES = {"python": in_python, "duckdb": in_duckdb}


def assert_same(found, expected, note=""):
    assert expected.notna().any().all()
    found = np.array(as_numbers(found[expected.columns].astype(object)), float)
    np.testing.assert_allclose(found, expected, rtol=1e-11, atol=1e-11, err_msg=note)


@pytest.mark.parametrize(
    "options", [*PLANS, *(f"{plan} --by site" for plan in PLANS), *WITH_OWN_GROUPS]
)
def test_python_and_sql(run, applied, options):
    expected = applied(options)
    for form, engine in ENGINES.items():
        assert_same(engine(run(f"code r.json --as {form}").stdout, as_text(NEW)), expected, form)


@pytest.mark.parametrize("groups", ["", "--by site"])
@pytest.mark.parametrize("method", EACH_METHOD)
def test_each_method_equals_apply_or_is_refused_by_name(run, applied, method, groups):
    expected, name = applied(f"{EACH_METHOD[method]} {groups}"), str(METHODS[method].short_label)
    for form, engine in ENGINES.items():
        done = run(f"code r.json --as {form}")
        if method in ONLY_IN_PYTHON and form != "python":
            assert f"uses {name}, which cannot be written" in done.stderr
        else:
            assert_same(engine(done.stdout, as_text(NEW)), expected, form)
    recipe, formulas = load_recipe(Path("r.json")), run("code r.json --as formulas")
    grouped = [saved.step.method for saved in recipe.steps if recipe.groups_of(saved.step)]
    if grouped or method in ONLY_IN_PYTHON:
        assert formulas.exit_code
        assert str(grouped[0].short_label if grouped else name) in formulas.stderr
    else:  # `test_formulas` works them out
        assert formulas.exit_code == 0


@pytest.mark.parametrize("groups", ["", "--by site"])
@pytest.mark.parametrize("steps", IN_TIME)
def test_steps_in_time_have_only_a_python_form(run, applied, steps, groups):
    expected = applied(f"-m {steps} {groups} --time none")
    assert_same(in_python(run("code r.json --as python").stdout, as_text(NEW)), expected)
    name = METHODS[re.split("[: ]", steps)[0]].label
    for form in ("duckdb", "spark" if groups else "formulas"):
        assert f"uses {name} in time order" in run(f"code r.json --as {form}").stderr


@pytest.mark.parametrize("steps", IN_TIME)
def test_python_follows_the_times_that_it_is_given(run, applied, steps):
    days = "20,9.5", "19,", "10,4", "03,", "02,2", "01,1"
    text = "day,a\n" + "".join(f"2024-03-{day}\n" for day in days)
    expected, table = applied(f"-m {steps}", text, text, "-c a"), as_text(text)
    exec(run("code r.json --as python").stdout, names := {})
    assert_same(names["scale"](table, pd.to_datetime(table["day"])).add_suffix("_scaled"), expected)


FORM = """id,q,r,a,secret,w,y
1,Never,None,1.5,x,2,10.5
2, OFTEN ,it's 2,4,y,1,-9
3,it's 2,often,2.5,x,0.5,31
4,,2,9,z,3,5
5,often,never,7,x,1,18
6,none,oops,-9,y,2,7
7,Never,Unsure,3,y,2,8
"""
WORDS_ON_FORM = "--words None,Never,Often,Unsure,it's\\ 2 --missing=-9"
FACTS = [
    "-c q -c r -m minmax",
    "-c q -c r --missing=4 -m fill -m standard --score s mean q,r",
    "-c q -c a -m none --columns lower.csv --score s sum q,r",
    "-c q -c a -m minmax:clip=true --columns lower.csv",
    "-c q -c a -m standard:sd=sample --kind w=weight --columns lower.csv",
    "-c a -c y -m fill -m standard --target y --step y log",
]


def test_every_form_follows_the_facts(run, write, applied, calculate, filled_down):
    write("column,lower is better,lowest,highest\nq,yes,,\na,yes,0,8\n", "lower.csv")
    rows, sheet, expected = list(csv.reader(io.StringIO(FORM)))[1:], [], []
    for options in FACTS:
        expected.append(applied(options, FORM, FORM, WORDS_ON_FORM))
        for form, engine in ENGINES.items():
            found = engine(run(f"code r.json --as {form}").stdout, as_text(FORM))
            assert_same(found, expected[-1], f"{form} {options}")
        formulas = run("code r.json --as formulas").stdout.splitlines()[1]
        sheet += [row + filled_down(formulas, 2, n) for n, row in enumerate(rows, len(sheet) + 2)]
    titles = [f"title {place}" for place in range(max(map(len, sheet)))]
    table = calculate([titles, *sheet], header_row=1, last_row=len(sheet) + 1)
    found = np.transpose([text_of(c.cells).to_pylist() for c in table.columns[len(rows[0]) :]])
    for options, results, part in zip(FACTS, expected, np.split(found, len(FACTS)), strict=True):
        part = pd.DataFrame(part[:, : results.shape[1]], columns=results.columns)
        assert_same(part, results, options)


def test_only_python_reads_durations_and_answers_with_their_numbers(run, applied):
    text = (
        "id,q,t\n1,7 - Strongly agree,00:50:30\n2,3,8:15\n3,1 = never,-1:02:03.5\n"
        "4,99: refused,\n5,4,125:07\n6,8:15,DNF\n7,2,0:09\n8,5,12:00:00\n"
    )
    expected = applied("-m fill -m standard", text, text, "-c q -c t --missing=99")
    assert_same(in_python(run("code r.json --as python").stdout, pd.read_csv("in.csv")), expected)
    for form in ("duckdb", "formulas", "sklearn"):
        done = run(f"code r.json --as {form}")
        assert done.exit_code
        assert "“q” has cells" in done.stderr


def test_code_warns_that_it_cannot_read_units(run, applied):
    text = "id,a\n1,12 kg\n2,3.5 kg\n3,7 kg\n"
    applied("", text, text, "-c a")
    assert "plain numbers of them first, in “a”" in run("code r.json --as python").stderr


def test_python_stops_where_pandas_has_taken_an_answer_for_a_blank(run, applied):
    applied("-c r", FORM, FORM, WORDS_ON_FORM)
    with pytest.raises(AssertionError, match="keep_default_na"):
        in_python(run("code r.json --as python").stdout, pd.read_csv("in.csv"))


@pytest.mark.parametrize("steps", ["", "-m fill -m standard", "--step y encode"])
def test_code_works_on_a_table_that_lacks_the_target(run, applied, steps):
    test = pd.read_csv(io.StringIO(FORM)).drop(columns="y")
    options = f"--target y --step y minmax {steps}"
    expected = applied(options, FORM, test.to_csv(index=False), "-c a -c y")
    for form, engine in ENGINES.items():
        assert_same(engine(run(f"code r.json --as {form}").stdout, test), expected, form)
    assert "put an empty column" in run("code r.json --as formulas").stderr


def test_python_drops_columns_and_blanks_the_targets_codes_and_other_forms_say_so(run, applied):
    applied("--target y --kind secret=dropped --missing=-9", FORM, FORM, "-c a")
    exec(run("code r.json --as python").stdout, names := {})
    table, expected = pd.read_csv("in.csv"), pd.read_csv("out.csv")
    pd.testing.assert_frame_equal(names["scale"](table), expected)
    assert list(names["scale"](table.drop(columns=["y", "secret"]))) == list(expected)[:-1]
    for form in ("duckdb", "formulas"):
        said = run(f"code r.json --as {form}").stderr
        assert "drop these yourself: “secret”" in said
        assert "“y” keeps its missing codes" in said


@pytest.mark.parametrize("options", WITH_OWN_GROUPS)
def test_formulas_refuse_groups(run, applied, options):
    applied(options)
    assert "Choose Python or SQL" in run("code r.json --as formulas").stderr


def test_python_drops_and_encodes_in_the_place_that_apply_does(run, applied):
    text = "id,k,x,x,k_b,same\n1,a,1.5,10,7,3.5\n2,b,2.5,30,8,3.5\n"
    applied("--step k encode --step same filter", text, text, "-m standard")
    exec(run("code r.json --as python").stdout, names := {})
    run("apply r.json new.csv -o out.csv")
    expected = pd.read_csv("out.csv")
    assert list(expected) == ["id", "k_a", "k_b (2)", "x", "x.1", "k_b"]
    pd.testing.assert_frame_equal(
        names["scale"](pd.read_csv("new.csv")), expected, check_dtype=False
    )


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
    plans = [*PLANS, *(plan for key, plan in EACH_METHOD.items() if key not in ONLY_IN_PYTHON)]
    for options in plans:
        results = applied(options)
        titles, formulas = run("code r.json --as formulas").stdout.splitlines()
        assert titles.split("\t")[: results.shape[1]] == list(results.columns)
        first = len(sheet) + 2
        own_rows = rf"(\1${first}:\1${first + len(rows) - 1},"  # a rank must not see the others
        formulas = re.sub(r"\(([A-Z]+):\1,", own_rows, formulas)
        sheet += [row + filled_down(formulas, 2, n) for n, row in enumerate(rows, first)]
        expected.append(results)
    titles = [f"title {place}" for place in range(max(map(len, sheet)))]
    table = calculate([titles, *sheet], header_row=1, last_row=len(sheet) + 1)
    found = np.transpose([text_of(c.cells).to_pylist() for c in table.columns[len(rows[0]) :]])
    for options, results, part in zip(plans, expected, np.split(found, len(plans)), strict=True):
        part = pd.DataFrame(part[:, : results.shape[1]], columns=results.columns)
        assert_same(part, results, options)


AWKWARD = ['say "hi"', "it's; --", "=1+1", "x1", "{a}", "a*", "\\", "2.5", "TRUE", "2024-01-15"]


def test_labels_stay_text_in_every_form(run, applied, calculate, filled_down):
    def table(labels):
        return pd.DataFrame({"k": labels}).rename_axis("id").to_csv()

    old, new = table(AWKWARD), table([*AWKWARD, " X1 ", "2.50", "ab", "", "NA"])
    expected = applied("--step k encode", old, new, "")
    assert expected.sum(axis=1).tolist() == [1] * 12 + [0] * 3
    for form, engine in ENGINES.items():
        assert_same(engine(run(f"code r.json --as {form}").stdout, as_text(new)), expected, form)
    titles, formulas = run("code r.json --as formulas").stdout.splitlines()
    rows = list(csv.reader(io.StringIO(new.replace("=1+1", '"=""=1+1"""'))))
    sheet = [row + filled_down(formulas, 2, n) for n, row in enumerate(rows[1:], 2)]
    result = calculate([rows[0] + titles.split("\t"), *sheet], header_row=1)
    found = dict(zip(result.names, (column.values for column in result.columns), strict=True))
    assert_same(pd.DataFrame(found), expected)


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
    signs = [sign * 3 for sign in cell_rules.MISSING_SIGNS]
    assert is_missing(pa.array([*cell_rules.MISSING_WORDS, *signs])).all()
    limits = [sign + word for sign in cell_rules.LIMIT_SIGNS for word in cell_rules.LIMIT_WORDS]
    assert are_below_detection(pa.array([*cell_rules.UNDETECTED_WORDS, *limits])).all()
