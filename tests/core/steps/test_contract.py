"""What holds for every method, with its defaults and with each parameter changed."""

import re
from statistics import NormalDist

import duckdb
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.steps import METHODS, Choice, Number, OptionalNumber, Samples, Switch, Syntax
from core.preview.table import preview_of
from core.pipeline.chain import Chain
from core.steps.fitting import fit_steps
from core.plan.plan import Plan
from core.recipe.recipe import ColumnRecipe, Recipe, SourceShape
from core.recipe.reading import load_recipe
from core.recipe.writing import recipe_bytes
from core.plan.step import Step
from core.table.table import Heading

TYPED = {"min": -50.0, "max": 2e12, "mean": 3.0, "known_sd": 2.0, "a": 0.5}
COMBINED = [
    "standard:to_mean=50,to_sd=10,reverse=true",
    "standard:scale=false,reverse=true",
    "minmax:low=-1,high=1,clip=true,reverse=true",
    "quantile:rule=spss,output=normal",
    "quantile:rule=excel,output=normal",
]


def variations():
    yield from map(Step.read, COMBINED)
    for method in METHODS.values():
        yield Step.of(method)
        for parameter in method.parameters:
            match parameter:
                case Switch():
                    others = [not parameter.default]
                case Number():
                    others = [sum(parameter.slider) / 2 + parameter.notch]
                case OptionalNumber():
                    others = [TYPED[parameter.key]]
                case Choice():
                    others = [key for key in parameter.options if key != parameter.default]
            yield from (Step.of(method).having(parameter.key, value) for value in others)


def name(step):
    return f"{step.method.id}{step.values}"


every_step = pytest.mark.parametrize("step", list(variations()), ids=name)
whole_numbers = st.lists(st.integers(-1000, 1000), min_size=1, max_size=30).map(sorted)


@st.composite
def columns(draw):
    """Sorted columns with ties, any sign, a large offset, and units from 1e-200 to 1e200."""
    offset = draw(st.sampled_from([0, 0, 1e6, -1e12]))
    power = draw(st.integers(-200, 200) | st.integers(-3, 3))
    return (np.array(draw(whole_numbers), float) + offset) * 10.0**power


def learn(step, column):
    """Give the chain and the values that it can take, or no chain if it refuses."""
    (fitted,) = fit_steps([step], [Samples.one(column)])
    floor = step.method.floor(step.settings)
    taken = column[floor.admits(column)] if floor else column
    chain = (
        Chain(fitted.steps, taken[:1], taken[-1:], taken[len(taken) // 2]) if fitted.steps else None
    )
    return chain, taken, list(fitted.remarks)


def typed_numbers(step):
    optional = (p.key for p in step.method.parameters if isinstance(p, OptionalNumber))
    return [step.settings[key] for key in optional if step.settings[key] is not None]


def depends_on_the_unit(step):
    keeps_units = (
        step.method.id in ("none", "reverse", "cap") or step.settings.get("scale") is False
    )
    is_curved = step.method.id in (
        "pareto",
        "log",
        "glog",
        "arcsinh",
        "logit",
        "sqrt",
        "yeo-johnson",
    )
    return keeps_units or is_curved or bool(typed_numbers(step))


def usable(step, values):
    """Bring ordinary values above 0 into what the step takes."""
    return values / (1 + values) if step.method.id == "logit" else values


@every_step
@given(column=columns())
def test_results_are_finite_in_order_and_varied_or_refused(step, column):
    chain, taken, remarks = learn(step, column)
    if chain is None:  # only a lack of values or of digits excuses it
        excuse = {
            "log": "the same number",
            "cap": "the same number",
            "ratio": "divided by 0",
            "glog": "only zeros",
        }
        if len(taken) and (typed_numbers(step) or step.settings.get("to_mean")):
            assert re.search("the same number|no room|lie beyond", remarks[-1].template)
        else:
            assert not len(taken) or excuse[step.method.id] in remarks[-1].template
        return
    scaled = chain.scale(taken)
    assert np.isfinite(scaled).all()
    if chain.steps[0].reverses:
        scaled = scaled[::-1]
    assert (np.diff(scaled) >= 0).all()
    assert (scaled[0] < scaled[-1]) == (taken[0] < taken[-1])


@every_step
@given(column=columns())
def test_the_inverse_returns_the_input_where_it_claims_to(step, column):
    chain, taken, remarks = learn(step, column)
    if chain and not any("pressed together" in remark.template for remark in remarks):
        limits = step.method.limits(step.settings, chain.steps[0].numbers())
        expected = taken.clip(*limits) if limits else taken
        size = np.abs(taken).max() + step.settings.get("offset", 0)
        size += sum(map(abs, typed_numbers(step)))
        tolerance = 1e-8 if step.method.id in ("yeo-johnson", "box-cox") else 1e-12
        returned = chain.unscale(chain.scale(taken))
        np.testing.assert_allclose(returned, expected, rtol=0, atol=tolerance * size)


@every_step
@settings(max_examples=15)
@given(column=columns())
def test_a_saved_recipe_gives_identical_results(step, column, write):
    chain, taken, _ = learn(step, column)
    if chain:
        recipe = ColumnRecipe("x", Heading("x", 0), 0, (), chain, np.array([len(taken)]), 0)
        path = write(
            recipe_bytes(Recipe((recipe,), SourceShape(True, 1, ("x",), 1, 2, 0))), "r.json"
        )
        assert (
            load_recipe(path).columns[0].chain.scale(taken).tolist() == chain.scale(taken).tolist()
        )


@pytest.mark.parametrize(
    "step", [own for own in variations() if not depends_on_the_unit(own)], ids=name
)
@given(
    values=whole_numbers.filter(lambda own: own[0] < own[-1] and sum(own) and np.median(own)),
    power=st.integers(-200, 200),
)
def test_the_unit_does_not_matter(step, values, power):
    plain = np.array(values, float) + 1001 * bool(step.method.floor(step.settings))
    other = np.array([float(f"{value}e{power}") for value in plain])
    results = [learn(step, column)[0].scale(column) for column in (plain, other)]
    np.testing.assert_allclose(*results, atol=1e-5 if step.method.id == "box-cox" else 1e-9)


@every_step
def test_a_column_learns_the_same_alone_and_among_others(step):
    units = [[0.1], [1], [10]] if typed_numbers(step) else [[1e-9], [1], [1e9]]
    matrix = np.sort(usable(step, np.random.default_rng(0).lognormal(size=(3, 500)) * units))
    columns = [column[: 500 // 3**place] for place, column in enumerate(matrix)]
    for fitted, column in zip(
        fit_steps([step], list(map(Samples.one, columns))), columns, strict=True
    ):
        alone = learn(step, column)[0].scale(column)
        np.testing.assert_allclose(fitted.results.values, np.sort(alone), rtol=1e-12, atol=1e-12)


@every_step
@pytest.mark.parametrize("column", [[1.0, 2, 4], [2.0]])
def test_blanks_stay_blank(step, column):
    chain, _, _ = learn(step, usable(step, np.array(column)))
    scaled = chain.scale(usable(step, np.array([np.nan, 2])))
    assert np.isnan(scaled).tolist() == np.isnan(chain.unscale(scaled)).tolist() == [True, False]


@every_step
def test_the_preview_equals_the_export(step, read, export_plan):
    table = read("n,x\na,0.15\nb,0.25\nc,NA\nd,0.9\ne,0.25\n")
    plan = Plan.default_for(table).changed([1], lambda column: column.with_steps((step,)))
    written = export_plan(table, plan).read_text()
    shown = preview_of(table, plan).output(1, scaled=True).text(slice(None)).to_pylist()
    assert [line[2:] for line in written.splitlines()[1:]] == shown


@pytest.mark.parametrize(
    "step", [own for own in variations() if not own.method.changes_shape], ids=name
)
def test_the_formula_shown_is_the_arithmetic_done(step):
    (link,) = learn(step, np.array([-30.0, -12, -7, 2, 5, 11]))[0].steps
    python = str(link.formula()).translate(str.maketrans("−÷×", "-/*", ","))
    assert eval(python, {"x": 2.0}) == pytest.approx(link.apply(np.array([2.0]))[0], rel=2e-3)


def in_python(step, fit, values):
    syntax = Syntax("np.where({test}, {then}, {otherwise})", "np.nan", has_numpy=True)
    code = step.method.expression("x", step.settings, fit.numbers(), syntax)
    with np.errstate(all="ignore"):  # np.where works out both of its branches
        return eval(code, {"np": np, "NormalDist": NormalDist, "x": values})


@every_step
def test_the_expressions_are_the_arithmetic_done(step):
    column = usable(step, np.array([0.5, 2, 2, 3, 11, 40]))
    (fit,) = learn(step, column)[0].steps
    np.testing.assert_allclose(in_python(step, fit, column), fit.apply(column), atol=1e-11)
    syntax = Syntax("CASE WHEN {test} THEN {then} ELSE {otherwise} END", "NULL", "e0")
    if sql := step.method.expression("x", step.settings, fit.numbers(), syntax):
        query = f"SELECT {sql} FROM (SELECT UNNEST(?::DOUBLE[]) AS x)"
        results = duckdb.execute(query, [column.tolist()]).fetchall()
        np.testing.assert_allclose(np.ravel(results), fit.apply(column), atol=1e-11)
