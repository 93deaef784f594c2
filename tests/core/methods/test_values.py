import numpy as np
import pytest
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, RobustScaler, StandardScaler

from core.learning import learn_recipe
from core.messages import Refusal
from core.plan import Plan
from core.step import Step


@pytest.fixture
def scale(read):
    def scale(values, *methods):
        table = read("row,price\n" + "".join(f"r,{value!r}\n" for value in values))
        steps = tuple(map(Step.read, methods))
        plan = Plan.default_for(table).changed([1], lambda column: column.with_steps(steps))
        recipe = learn_recipe(table, plan)
        scaled = recipe.columns[0].apply(table.columns[1].values)
        return scaled.tolist(), " ".join(map(str, recipe.notices))

    return scale


@pytest.mark.parametrize(
    ("method", "scaler"),
    [
        ("standard", StandardScaler()),
        ("standard:center=false", StandardScaler(with_mean=False)),
        ("standard:scale=false", StandardScaler(with_std=False)),
        ("minmax", MinMaxScaler()),
        ("minmax:low=-3,high=7.5", MinMaxScaler((-3, 7.5))),
        ("maxabs", MaxAbsScaler()),
        ("robust", RobustScaler()),
        ("robust:low=10,high=80", RobustScaler(quantile_range=(10, 80))),
        ("robust:unit_variance=true", RobustScaler(unit_variance=True)),
        ("robust:center=false", RobustScaler(with_centering=False)),
    ],
)
def test_ordinary_data_agrees_with_scikit_learn(scale, method, scaler):
    values = np.random.default_rng(3).lognormal(3, 1, 200) - 15
    values[::17] = np.nan
    scaled, notices = scale(values.tolist(), method)
    np.testing.assert_allclose(
        scaled, scaler.fit_transform(values[:, None])[:, 0], rtol=0, atol=1e-12
    )
    assert not notices


@pytest.mark.parametrize(
    ("method", "values", "expected"),
    [
        ("minmax", [1, 3, 6], [0, 0.4, 1]),
        ("minmax:low=-0.7,high=0.1", [1, 6], [-0.7, 0.1]),
        ("standard", [100, 50, 0], [50 / (5000 / 3) ** 0.5, 0, -50 / (5000 / 3) ** 0.5]),
        ("standard:sd=sample", [2, 4, 6], [-1, 0, 1]),
        ("robust:percentiles=exclusive", [0, 1, 4], [-0.25, 0, 0.75]),
        ("robust", [0, 1, 2, 3, 1e20], [-1, -0.5, 0, 0.5, 5e19]),
    ],
)
def test_exact_values(scale, method, values, expected):
    assert scale(values, method)[0] == expected


@pytest.mark.parametrize("method", ["standard", "minmax", "robust"])
def test_a_large_offset_costs_no_digits(scale, method):
    far, _ = scale([1790000000000001, 1790000000000002, 1790000000000004], method)
    assert far == pytest.approx(scale([1, 2, 4], method)[0], abs=1e-14)


@pytest.mark.parametrize(
    ("method", "result"), [("standard", 0), ("robust", 0), ("minmax:low=-1", -1)]
)
def test_a_constant_column_is_divided_by_one_with_a_notice(scale, method, result):
    scaled, notices = scale([0.7] * 7, method)
    assert scaled == [result] * 7
    assert "“price” is constant" in notices


@pytest.mark.parametrize("middle", [[5.0] * 5, [5.0] * 3 + [5.000000000000001] * 2])
def test_robust_without_a_spread_uses_the_mean_distance(scale, middle):
    scaled, notices = scale([-2, *middle, 12], "robust")
    assert scaled == pytest.approx([-3.5, 0, 0, 0, 0, 0, 3.5])
    assert "mean distance" in notices


def test_each_step_learns_from_the_one_before(scale):
    assert scale([1, 3, 5], "standard:scale=false", "maxabs")[0] == [-1, 0, 1]


@pytest.mark.parametrize(
    ("method", "words"),
    [
        ("minmax:low=1,high=0", "“price”: The low end"),
        ("minmax:low=-1e308,high=1e308", "too large"),
        ("robust:low=80", "low percentile"),
        ("robust:high=101", "between 0 and 100"),
        ("robust:low=0,unit_variance=true", "bell curve"),
        ("minmax:low=nan", "Use a number"),
        ("standard:center=maybe", "true or false"),
        ("standard:sd=n", "population or sample"),
        ("maxabs:low=1", "no setting “low”"),
        ("zscore", "standard, minmax"),
    ],
)
def test_impossible_settings_are_refused(scale, method, words):
    with pytest.raises(Refusal, match=words):
        scale([1, 5, 9], method)
