"""Norms, goalposts, reversing and the curves of other fields, against their definitions."""

import numpy as np
import pytest
from scipy import special, stats

from core.steps import Samples
from core.pipeline.chain import through
from core.steps.fitting import fit_steps
from core.plan.step import BASELINE, FittedStep, Step

X = np.array([1.0, 2, 2, 3, 4, 7, 20])
N = len(X)
RANKS = stats.rankdata(X)


def fitted(steps, values=X):
    return fit_steps(list(map(Step.read, steps.split())), [Samples.one(np.array(values, float))])[0]


def scaled(steps, values=X):
    return through(fitted(steps, values).steps, np.array(values, float), None)


def said(steps, values=X):
    return " ".join(str(remark.about(column="x")) for remark in fitted(steps, values).remarks)


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ("standard:sd=sample,to_mean=50,to_sd=10", 50 + 10 * stats.zscore(X, ddof=1)),
        ("standard:mean=100,known_sd=15", (X - 100) / 15),
        ("standard:mean=0", X / X.std()),
        ("standard:mean=,reverse=true", -stats.zscore(X)),
        ("robust:reverse=true", (np.median(X) - X) / stats.iqr(X)),
        ("pareto:sd=sample", (X - X.mean()) / np.sqrt(X.std(ddof=1))),
        ("minmax:min=0", X / 20),
        ("minmax:min=2,max=10,clip=true,reverse=true", (10 - X.clip(2, 10)) / 8),
        ("log minmax:min=0.5,max=100", np.log(X / 0.5) / np.log(200)),
        ("standard:reverse=true minmax:min=0,max=25", 1 - X / 25),
        ("reverse minmax:min=0", 1 - X / 20),
        ("reverse robust:reverse=true minmax:max=39", (X - 1) / 38),
        ("reverse:min=1,max=25", 26 - X),
        ("reverse quantile", (N - RANKS) / (N - 1)),
        ("quantile:rule=excel", (stats.rankdata(X, "min") - 1) / (N - 1)),
        ("quantile:rule=spss", RANKS / N),
        ("quantile:rule=spss,output=normal", stats.norm.ppf((RANKS - 3 / 8) / (N + 1 / 4))),
        ("mad", (X - np.median(X)) / (1.4826 * stats.median_abs_deviation(X))),
        ("arcsinh:cofactor=5", np.arcsinh(X / 5)),
        ("minmax:min=0,max=100 logit", special.logit(X / 100)),
        ("glog:a=3", np.log10((X + np.hypot(X, 3)) / 2)),
        ("none", X),
    ],
)
def test_results_follow_the_definition(steps, expected):
    np.testing.assert_allclose(scaled(steps), expected, rtol=1e-12, atol=1e-14)


def test_the_generalised_log_learns_a_tenth_of_the_smallest_size_but_zero():
    values = np.array([-2, -0.5, 0, 4])
    expected = np.log10((values + np.hypot(values, 0.05)) / 2)
    np.testing.assert_allclose(scaled("glog", values), expected, rtol=1e-11)


def test_goalposts_pass_through_each_groups_baseline_and_direction():
    groups = Samples(np.array([2.0, 4, 2, 4]), np.array([2, 2]))
    baseline = FittedStep(BASELINE, {"mean": np.array([1.0, 5])})  # the second ratio reverses
    steps = [BASELINE, Step.read("ratio"), Step.read("minmax:min=0")]
    chain = fit_steps(steps, [groups], [[baseline]])[0].steps
    assert through(chain, groups.values, groups.owners) == pytest.approx([0.5, 1, 0.5, 0])


def test_a_mad_of_zero_gives_way_to_the_mean_distance():
    assert scaled("mad", [1, 1, 1, 9]).tolist() == [0, 0, 0, 4]
    assert "mean distance" in said("mad", [1, 1, 1, 9])


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ("minmax:min=5,max=5", "lower goalpost (5) must be below"),
        ("minmax:min=20", "no room"),
        ("cap minmax:min=30,max=40", "no room"),
        ("log minmax:min=0,max=10", "no result in an earlier step"),
        ("standard:known_sd=0", "known SD must be above 0"),
        ("standard:to_sd=0", "new SD must be above 0"),
        ("reverse:min=5,max=1", "lowest rating (5) must be below"),
        ("reverse:min=30", "lie beyond the end"),
        ("arcsinh:cofactor=0", "cofactor must be above 0"),
        ("glog:a=0", "must be above 0"),
        ("logit", "above 0 and below 1, and x has none. It is for proportions"),
    ],
)
def test_impossible_settings_are_refused(steps, words):
    assert not len(fitted(steps).results.values)
    assert words in said(steps)


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ("reverse:min=1", "taken from its data"),
        ("reverse:min=1,max=7", "beyond the ends"),
        ("minmax:max=10", "outside the range"),
        ("minmax:max=10,clip=true", "held at them"),
    ],
)
def test_doubtful_ends_get_a_notice(steps, words):
    assert len(fitted(steps).results.values) == N
    assert words in said(steps)


def test_ends_that_hold_every_value_get_none():
    assert said("reverse:min=1,max=20") == said("minmax:min=1,max=20") == ""
