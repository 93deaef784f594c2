"""The numbers of the steps that fill, compare with a baseline, treat outliers and make bands."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import stats
from sklearn.impute import SimpleImputer

from core.base.messages import Refusal

NAN = np.nan
BULK = np.random.default_rng(0).uniform(10, 20, 40).round(2).tolist()


@pytest.mark.parametrize(
    ("step", "values", "expected"),
    [
        ("fill:number=-2.5", [1, NAN, 0], [1, -2.5, 0]),
        ("fill:how=half,number=7", [1, NAN, 0], [1, 7, 0]),
        ("subtract", [1, 2, 9], [-3, -2, 5]),
        ("subtract:of=median", [1, 2, 9], [-1, 0, 7]),
        ("antilog", [-1, 0, 3], [0.5, 1, 8]),
        ("antilog:negative=true", [-1, 0, 3], [2, 1, 0.125]),
        ("antilog:base=10", [0, 2], [1, 100]),
        ("ratio:reverse=true", [1, 3], [50, -50]),
        ("ratio:reverse=true,times=1,of=median", [1, 4, 10], [0.75, 0, -1.5]),
        ("bands:cuts=5/10/15", [-1, 4.99, 5, 9, 10, 15, 99], [1, 1, 2, 2, 3, 4, 4]),
        ("bands:count=2", [1, 2, 3, 4, 5], [1, 1, 2, 2, 2]),
        ("bands:count=4", [0, 0, 0, 0, 9], [4, 4, 4, 4, 4]),
    ],
)
def test_exact_values(scale, step, values, expected):
    assert scale(values, step)[0] == expected


@pytest.mark.parametrize(
    "values", [[3.5, 1.5, 3.5, NAN, 9], [7, 7, 2, 2, NAN, 9, 1], [4.5, -1, NAN, 2]]
)
def test_the_commonest_value_is_the_lowest_of_ties_as_in_scikit_learn(scale, values):
    expected = SimpleImputer(strategy="most_frequent").fit_transform(np.transpose([values]))
    assert scale(values, "fill:how=commonest")[0] == expected[:, 0].tolist()


@pytest.mark.parametrize(("count", "rows"), [(5, 23), (3, 10), (6, 13), (7, 15), (9, 28), (10, 91)])
def test_bands_are_cut_at_inclusive_percentiles_and_a_cut_starts_the_next(scale, count, rows):
    cuts = [Fraction(n * (rows - 1), count) for n in range(1, count)]
    expected = [1 + sum(value >= cut for cut in cuts) for value in range(rows)]
    assert scale(range(rows), f"bands:count={count}")[0] == expected


def is_skewed(values):
    return abs(stats.skew(values, bias=False)) > 2 and stats.kurtosis(values, bias=False) > 3.5


def as_coinr(values, most):
    treated = np.array(values, float)
    for pulled in range(1, most + 1):
        if is_skewed(treated):
            ordered = np.sort(values)
            is_high = stats.skew(treated) > 0
            treated = treated.clip(*(None, ordered[-1 - pulled]) if is_high else (ordered[pulled],))
    if is_skewed(treated):
        return np.log(np.array(values) - min(values) + 0.01 * np.ptp(values))
    return treated


@pytest.mark.parametrize(
    ("extremes", "most", "changed"),
    [
        ([], 5, 0),
        ([30], 5, 0),
        ([500], 5, 1),
        ([-500], 5, 1),
        ([90, 300, 2000], 5, 3),
        ([90, 300, 2000], 3, 3),
        ([90, 300, 2000], 2, 43),
        ([500], 0, 41),
    ],
)
def test_winsorising_follows_coinrs_rule(scale, extremes, most, changed):
    values = BULK + extremes
    results, said = scale(values, f"winsorise:most={most}")
    np.testing.assert_allclose(results, as_coinr(values, most), rtol=1e-13)
    assert np.not_equal(results, values).sum() == changed
    assert ("gets a logarithm" in said) == (changed == len(values))


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("antilog:base=1", "above 1"),
        ("bands:count=1", "from 2 to"),
        ("bands:count=2.5", "from 2 to"),
        ("bands:cuts=10/5", "above the one before"),
        ("bands:cuts=5,names=a/b/c", "There are 2 bands"),
        ("winsorise:most=1.5", "whole number"),
        ("filter:blanks=50", "Half is 0.5"),
        ("filter:rsd=0", "above 0"),
        ("per", "needs another column"),
    ],
)
def test_impossible_settings_are_refused(scale, step, words):
    with pytest.raises(Refusal, match=words):
        scale([1, 5, 9], step)
