"""What holds for every step, with its defaults and with each setting changed.

tests/core/codegen runs each step's code with its defaults, in formulas too, on awkward new rows.
"""

import re
from dataclasses import replace

import duckdb
import numpy as np
import pandas as pd
import pytest

from core.base.arrays import ALL
from core.base.messages import Refusal
from core.codegen.python import as_python
from core.codegen.sql import as_sql
from core.codegen.sql_engines import DUCKDB
from core.pipeline.output import Output
from core.pipeline.scaling import Scaling, apply
from core.plan.plan import Plan
from core.plan.recipe_use import RecipeUse
from core.plan.rules import MarkedSplit, RowPlan, Values
from core.plan.step import PlannedStep, Step
from core.preview.table import preview_of
from core.reading.read import read_table
from core.recipe.reading import load_recipe
from core.recipe.writing import recipe_bytes
from core.reuse.pairing import Pairing
from core.steps import (
    METHODS,
    Choice,
    Family,
    Number,
    NumberList,
    OptionalNumber,
    OtherColumn,
    Switch,
)
from core.steps.linear import LinearMethod
from core.table.read_options import ReadOptions

OTHER, SITE, KIND, PART = range(4)
FIRST = 4  # of the columns that go through the step
TYPED = {"min": -50.0, "max": 2e3, "mean": 3.0, "known_sd": 2.0, "blanks": 0.1, "rsd": 1.0}
TYPED |= {"limit": 1.0}
SPELLED = [
    "standard:to_mean=50,to_sd=10,reverse=true",
    "standard:scale=false,reverse=true",
    "minmax:low=-1,high=1,clip=true,reverse=true",
    "quantile:rule=spss,output=normal",
    "quantile:rule=excel,output=normal",
]
COMBINED = list(map(Step.read, SPELLED))


def other_values(parameter):
    match parameter:
        case Switch():
            return [not parameter.default]
        case Number():
            notches = sum(parameter.slider) / 2 // parameter.notch + 1
            return [float(notches * parameter.notch)]
        case OptionalNumber():
            return [TYPED.get(parameter.key, 0.5)]
        case NumberList():
            return [(0.25, 0.5)]
        case Choice():
            return [key for key in parameter.options if key != parameter.default]
    return []


DEFAULTS = [
    Step.of(method, **{p.key: OTHER for p in method.parameters if isinstance(p, OtherColumn)})
    for method in METHODS.values()
]
CHANGED = [
    step.with_setting(parameter.key, value)
    for step in DEFAULTS
    for parameter in step.method.parameters
    for value in other_values(parameter)
] + COMBINED
FROM_QC = [
    replace(step, reference=(Values(KIND, ("qc",)),)) for step in DEFAULTS if step.is_learning
]


def each(steps, wanted=lambda step: True):
    def name(step):
        changed = (p.key for p in step.method.parameters if step.settings[p.key] != p.default)
        settings = [f"{key}={step.settings[key]}" for key in changed]
        return ",".join([step.method.id, *settings, *["from"] * bool(step.reference)])

    return pytest.mark.parametrize("step", list(filter(wanted, steps)), ids=name)


every_method, every_step = each(DEFAULTS), each(DEFAULTS + CHANGED)


def study():
    """Shares, which every step takes, in shuffled groups of unequal size, with blanks and ties."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"w": random.uniform(1, 3, 60).round(2)}).assign(
        site=np.repeat(["N", "S"], [36, 24]),
        kind=np.resize(["qc", "x", "x"], 60),
        part=np.resize(["learn"] * 8 + ["try", "spilt"], 60),
        a=random.beta(2, 4, 60).round(2),
        b=random.beta(5, 2, 60).round(3),
        c=random.uniform(0.01, 0.05, 60).round(3),
    )
    frame.loc[[2, 40], "c"] = 0.9, 0.8
    frame.loc[[1, 3, 9, 17, 23, 38, 44, 50], "a"] = np.nan
    return frame.sample(frac=1, random_state=0).reset_index(drop=True)


STUDY = study()
IS_TRIED, IS_SEEN = STUDY["part"] == "try", STUDY["part"] == "learn"
SPOILT = [
    STUDY.assign(a=STUDY.a.mask(rows, 0.001), b=STUDY.b.mask(rows), c=STUDY.c.mask(rows, 0.999))
    for rows in (STUDY.index < 0, ~IS_SEEN, IS_SEEN)
]


def with_columns(columns):
    """Give these in the study's layout, blank below their ends."""
    frame = pd.DataFrame({f"x{n}": pd.Series(column) for n, column in enumerate(columns)})
    return STUDY.iloc[: len(frame), :FIRST].join(frame)


def extreme_columns():
    """Sorted columns with ties, any sign, a large offset, and units from 1e-200 to 1e200."""
    random = np.random.default_rng(1)
    return [
        (np.sort(random.integers(-reach, reach, count)) + offset) * 10.0**power
        for offset in (0, 1e3, 1e6, -1e12)
        for power in (-200, -20, -4, 0, 200)
        for count, reach in [(random.integers(1, 6), 3), (30, 1000)]
    ]


@pytest.fixture(scope="module")
def table_of(tmp_path_factory):
    """Read each file once, however many steps are tried on it."""
    folder, tables = tmp_path_factory.mktemp("tables"), {}

    def table_of(frame):
        if (text := frame.to_csv(index=False)) not in tables:
            (path := folder / f"{len(tables)}.csv").write_bytes(text.encode())
            table = read_table(path, ReadOptions(header_row=1, last_row=len(frame) + 1))
            tables[text] = table, Plan.default_for(table)
        return tables[text]

    return table_of


@pytest.fixture(scope="module")
def scaled(table_of):
    row_sets = []  # while they are held, the same rules are not followed again

    def scaled(frame, step, only=None, **rules):
        table, plan = table_of(frame)
        columns = frozenset(only or range(FIRST, table.width))
        plan = plan.with_ticks(plan.ticked, False).with_steps([PlannedStep(step, columns)])
        plan = plan.with_ticks(columns).with_rows(RowPlan(**rules))
        scaling = Scaling.of(table, plan.with_impossible_blank(columns))
        row_sets.append(scaling.rows)
        return scaling

    return scaled


@pytest.fixture
def used(table_of, write):
    """Save a recipe, read it, and use it on a table."""

    def used(recipe, frame, backwards=False):
        path = write(recipe_bytes(recipe), "r.json")
        table, plan = table_of(frame)
        plan = Pairing.of(table, plan, RecipeUse(load_recipe(path), path, backwards)).plan()
        return Scaling.of(table, plan)

    return used


def results(scaling):
    """Give the columns that the step puts out."""
    columns = Output.of(scaling, beside=False, places=None).columns
    return pd.DataFrame({column.name: column.scaled(ALL) for column in columns if column.results})


def learned(scaling):
    fits = (block.nodes[0].bound.fit for block in scaling.ticked_blocks)
    return repr([fit.numbers(one_set) for fit in fits for one_set in range(fit.known.size)])


def assert_same(found, expected, tolerance=1e-12):
    assert list(found) == list(expected)
    assert expected.notna().any(axis=None)
    np.testing.assert_allclose(found, expected, rtol=tolerance, atol=tolerance)


@each(DEFAULTS + CHANGED + FROM_QC, lambda step: step.is_learning or step.has_groups)
def test_each_group_is_treated_as_a_file_of_its_own(scaled, step):
    grouped, made = results(scaled(STUDY, replace(step, groups=(SITE,)))), set()
    if not step.method.learns_by_group:
        assert_same(grouped, results(scaled(STUDY, step)))
        return
    for _, rows in STUDY.groupby("site"):
        alone = results(scaled(rows, step))
        assert_same(grouped.loc[rows.index, alone.columns], alone, 1e-6)
        made.update(alone)
    assert made == set(grouped)  # a column stays if any group keeps it


@each(DEFAULTS + CHANGED + FROM_QC, lambda step: step.is_learning)
def test_no_test_row_or_left_out_row_changes_a_learned_number(scaled, step):
    rules = {
        "left_out": (Values(PART, ("spilt",)),),
        "split": MarkedSplit(Values(PART, ("learn",))),
    }
    plain, unseen, seen = (scaled(frame, step, groups=(SITE,), **rules) for frame in SPOILT)
    assert learned(unseen) == learned(plain) != learned(seen)
    if step in DEFAULTS:  # a recipe also holds the range that it has seen
        assert recipe_bytes(unseen.recipe) == recipe_bytes(plain.recipe)


@each(DEFAULTS + COMBINED)
def test_turning_back_undoes_it_or_is_refused_by_name(scaled, used, step):
    scaling = scaled(STUDY, step, groups=(SITE,))
    if not step.method.is_invertible:
        with pytest.raises(Refusal, match=rf"cannot be turned back.*\({step.method.id}\)"):
            used(scaling.recipe, STUDY, backwards=True)
        return
    exported = results(scaling)
    returned = results(used(scaling.recipe, STUDY.assign(**exported), backwards=True))
    expected = STUDY[exported.columns].copy()
    for name in exported:
        (bound,) = scaling.columns[STUDY.columns.get_loc(name)].chain.steps
        if limits := bound.fit.limits(bound.sets()):
            expected[name] = expected[name].to_numpy().clip(*limits)
    if step.method.family is Family.FILL:  # nothing tells a filled cell from the others
        expected = expected.fillna(exported)
    assert_same(returned, expected, 1e-9)


@every_step
def test_a_recipe_that_is_written_and_read_gives_identical_results(scaled, used, step):
    scaling = scaled(STUDY, step, groups=(SITE,))
    height = len(STUDY) if step.method.needs_times(step.settings) else 20
    again = used(scaling.recipe, STUDY.iloc[:height, [*range(FIRST, 7), *range(FIRST)]])
    assert_same(results(again), results(scaling)[:height], 0)
    assert recipe_bytes(again.plan.use.recipe) == recipe_bytes(scaling.recipe)


@each(DEFAULTS + CHANGED, lambda step: step.follows_time)
def test_no_test_row_or_left_out_row_changes_a_training_row(scaled, step):
    rules = {
        "left_out": (Values(PART, ("spilt",)),),
        "split": MarkedSplit(Values(PART, ("learn",))),
    }
    plain, unseen = (results(scaled(frame, step, groups=(SITE,), **rules)) for frame in SPOILT[:2])
    assert_same(unseen[IS_SEEN], plain[IS_SEEN])
    assert not unseen.equals(plain)


@each(CHANGED, lambda step: not step.follows_time)
def test_the_code_follows_each_setting(scaled, step):
    scaling = scaled(STUDY, step, only=[FIRST])
    if scaling.columns[FIRST].is_dropped:
        scaling = scaled(STUDY, step)
    expected = results(scaling)
    exec(as_python(scaling.recipe), names := {})
    assert_same(names["scale"](STUDY)[expected.columns], expected, 1e-10)
    if step.method.id != "quantile":  # which has no SQL
        duckdb.register("my_table", STUDY.reset_index())
        found = duckdb.sql(as_sql(scaling.recipe, DUCKDB)).df().sort_values("index")
        found = found.iloc[:, -expected.shape[1] :].astype(float)
        np.testing.assert_allclose(found, expected, rtol=1e-10, atol=1e-10)


WIDE = with_columns(
    np.random.default_rng(n).beta(2, 4, 60 - n // 2).round(3) / 10 ** (n % 3) for n in range(70)
)


@each(DEFAULTS, lambda step: not step.method.learns_across_columns)
def test_a_wide_block_equals_one_column_at_a_time(scaled, step):
    wide = scaled(WIDE, step, groups=(SITE,))
    assert wide.columns[FIRST].block.is_wide
    for position in (FIRST, FIRST + 31, FIRST + 68):
        alone = scaled(WIDE, step, only=[position], groups=(SITE,))
        assert wide.columns[position].is_dropped == alone.columns[position].is_dropped
        assert alone.columns[position].has_results or alone.columns[position].is_dropped
        np.testing.assert_allclose(apply(wide, position), apply(alone, position), atol=1e-9)


@each(DEFAULTS, lambda step: step.method.learns_across_columns)
def test_a_step_across_columns_ignores_how_they_are_cut_into_blocks(scaled, step, monkeypatch):
    expected = results(scaled(WIDE, step, groups=(SITE,)))
    monkeypatch.setattr("core.base.pieces._BLOCK_CELLS", 9 * len(WIDE))
    unread = WIDE.rename(columns={"part": "set"})  # a table is cut into blocks as it is read
    cut = scaled(unread, step, groups=(SITE,))
    assert len(cut.ticked_blocks) > 1
    assert_same(results(cut), expected)


@every_method
def test_blanks_stay_blank_unless_it_fills_or_encodes(scaled, step):
    is_blank = results(scaled(STUDY, step, only=[FIRST, FIRST + 1])).iloc[:, 0].isna()
    if step.method.family is Family.FILL or step.method.makes_columns:
        assert not is_blank.any()
    elif step.follows_time:
        assert is_blank.equals(STUDY["a"].isna() | STUDY["a"].shift().isna())
    else:
        assert is_blank.equals(STUDY["a"].isna())


@every_method
def test_a_column_without_numbers_is_dropped_filled_or_refused(scaled, step):
    frame = STUDY.assign(b=STUDY["b"].where(IS_TRIED))
    scaling = scaled(frame, step, left_out=(Values(PART, ("try",)),))
    if not scaling.columns[FIRST + 1].is_dropped:
        with pytest.raises(Refusal, match="“b” has no numbers"):
            scaling.accepted()


@each(DEFAULTS, lambda step: step.operands or step.is_learning)
def test_a_step_that_lacks_its_column_or_its_rows_is_refused(scaled, step):
    lacking = replace(Step.of(step.method), reference=(Values(KIND, ("absent",)),))
    with pytest.raises(Refusal, match=r"needs another column|no row where kind is absent"):
        scaled(STUDY, lacking).accepted()


@every_method
def test_the_preview_equals_the_export(scaled, export_plan, step):
    scaling = scaled(STUDY, step)
    written = pd.read_csv(export_plan(scaling.table, scaling.plan), dtype=str, na_filter=False)
    shown = preview_of(scaling.table, scaling.plan).output(FIRST, scaled=True)
    if step.method.makes_columns:
        assert "a" not in written
    else:
        assert written["a"].tolist() == shown.text(ALL).to_pylist()


@each(DEFAULTS + CHANGED, lambda step: isinstance(step.method, LinearMethod))
def test_the_formula_shown_is_the_arithmetic_done(scaled, step):
    scaling = scaled(with_columns([[2.0, -30, -12, -7, 5, 11]]), step)
    formula = step.formula(learned=scaling.columns[FIRST].chain.steps[0].fit.numbers())
    python = str(formula).translate(str.maketrans("−÷×", "-/*", ","))
    assert eval(python, {"x": 2.0}) == pytest.approx(apply(scaling, FIRST)[0], rel=2e-3)


def typed_numbers(step):
    optional = (p.key for p in step.method.parameters if isinstance(p, OptionalNumber))
    return [step.settings[key] for key in optional if step.settings[key] is not None]


EXTREMES = extreme_columns()
EXTREME_FRAME = with_columns(EXTREMES)
EXCUSES = {
    "log": "the same number",
    "cap": "the same number",
    "antilog": "the same number|too large",
    "ratio": "divided by 0",
    "glog": "only zeros",
}


@each(DEFAULTS + CHANGED, lambda step: step.method.is_monotonic)
def test_extreme_columns_come_out_finite_in_order_and_reversible_or_are_refused(scaled, step):
    scaling, floor = scaled(EXTREME_FRAME, step), step.method.domain(step.settings)
    assert len(scaling.failed) < len(EXTREMES)
    for position, column in enumerate(EXTREMES, FIRST):
        if step.method.learns_across_columns:  # which cannot span so many units
            scaling = scaled(EXTREME_FRAME, step, only=[position])
        result = scaling.columns[position]
        rows = np.flatnonzero(floor.admits(column)) if floor else np.arange(len(column))
        if result.has_failed:  # only a lack of values or of digits excuses it
            is_typed = typed_numbers(step) or step.settings.get("to_mean")
            excuse = "the same number|no room|lie beyond" if is_typed else None
            said = str(result.notices[-1])
            assert not len(rows) or re.search(excuse or EXCUSES[step.method.id], said)
            continue
        taken, found, (bound,) = column[rows], result.results(rows), result.chain.steps
        assert np.isfinite(found).all()
        rising = found[::-1] if bound.fit.reverses.any() else found
        assert (np.diff(rising) >= 0).all()
        if not step.method.is_invertible:
            continue
        assert (rising[0] < rising[-1]) == (taken[0] < taken[-1])
        remarks = (r for r, sets in result.block.remarks[0].items() if sets[result.index].any())
        if not any(re.search("pressed together|the same result", r.template) for r in remarks):
            size = np.abs(taken).max() + step.settings.get("offset", 0)
            size += sum(map(abs, typed_numbers(step))) + (step.method.id == "antilog")
            tolerance = 1e-8 if step.method.may_flatten else 1e-12
            expected = taken.clip(*limits) if (limits := bound.fit.limits()) else taken
            returned = result.chain.inverse.originals(found, rows)
            np.testing.assert_allclose(returned, expected, rtol=0, atol=tolerance * size)


def is_free_of_units(step):
    keeps_units = step.method.id in ("reverse", "cap") or step.settings.get("scale") is False
    is_curved = step.method.id in ("pareto", "log", "glog", "arcsinh", "logit", "sqrt")
    is_typed = bool(typed_numbers(step)) or step.method.id == "yeo-johnson"
    return step.method.is_scaler and not (keeps_units or is_curved or is_typed)


@each(DEFAULTS + CHANGED, is_free_of_units)
def test_the_unit_does_not_matter(scaled, step):
    values = np.array([-700, -31, 4, 4, 4, 250, 999]) + 1001 * bool(
        step.method.domain(step.settings)
    )
    columns = [[float(f"{value}e{power}") for value in values] for power in (0, -200, -17, 9, 200)]
    found = results(scaled(with_columns(columns), step)).to_numpy().T
    np.testing.assert_allclose(
        found, found[[0] * 5], atol=1e-5 if step.method.may_flatten else 1e-9
    )
