"""Norms, goalposts, reversing and the curves of other fields, against their definitions."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from core.base.messages import Refusal

X = np.array([1.0, 2, 2, 3, 4, 7, 20])
N = len(X)
RANKS = stats.rankdata(X)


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
        ("", X),
    ],
)
def test_results_follow_the_definition(scale, steps, expected):
    np.testing.assert_allclose(scale(X, *steps.split())[0], expected, rtol=1e-12, atol=1e-14)


def test_the_generalised_log_learns_a_tenth_of_the_smallest_size_but_zero(scale):
    values = np.array([-2, -0.5, 0, 4])
    expected = np.log10((values + np.hypot(values, 0.05)) / 2)
    np.testing.assert_allclose(scale(values, "glog")[0], expected, rtol=1e-11)


def test_goalposts_pass_through_each_groups_baseline_and_direction(run, write):
    write("g,kind,x\na,blank,1\na,s,2\na,s,4\nb,blank,5\nb,s,2\nb,s,4\n")  # b's ratio reverses
    steps = "--baseline kind=blank --reference kind=s -m ratio -m minmax:min=0"
    run(f"scale in.csv -c x --by g {steps} -o out.csv")
    assert pd.read_csv("out.csv").x[[1, 2, 4, 5]].tolist() == pytest.approx([0.5, 1, 0.5, 0])


def test_a_mad_of_zero_gives_way_to_the_mean_distance(scale):
    scaled, said = scale([1, 1, 1, 9], "mad")
    assert scaled == [0, 0, 0, 4]
    assert "mean distance" in said


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ("minmax:min=5,max=5", "lowest value (5) must be below"),
        ("minmax:min=20", "no room"),
        ("cap minmax:min=30,max=40", "no room"),
        ("log minmax:min=0,max=10", "no result in an earlier step"),
        ("standard:known_sd=0", "known SD must be above 0"),
        ("standard:to_sd=0", "new SD must be above 0"),
        ("reverse:min=5,max=1", "lowest rating (5) must be below"),
        ("reverse:min=30", "lie beyond the end"),
        ("arcsinh:cofactor=0", "cofactor must be above 0"),
        ("glog:a=0", "must be above 0"),
        ("logit", "above 0 and below 1, and “price” has none. It is for proportions"),
    ],
)
def test_impossible_settings_are_refused(scale, steps, words):
    with pytest.raises(Refusal, match=re.escape(words)):
        scale(X, *steps.split())


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ("reverse:min=1", "taken from its data"),
        ("reverse:min=1,max=7", "beyond the ends"),
        ("minmax:max=10", "outside the range"),
        ("minmax:max=10,clip=true", "They are held there"),
    ],
)
def test_doubtful_ends_get_a_notice(scale, steps, words):
    assert words in scale(X, steps)[1]


@pytest.mark.parametrize("method", ["reverse", "minmax"])
def test_ends_that_hold_every_value_get_none(scale, method):
    assert scale(X, f"{method}:min=1,max=20")[1] == ""
