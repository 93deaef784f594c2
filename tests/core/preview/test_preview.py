from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.plan.edits import replaced, with_chains
from core.plan.plan import Plan
from core.plan.rules import RowPlan
from core.plan.step import Step
from core.preview.cloud import MAX_DOTS, cloud_of, colouring
from core.preview.summary import Histogram, Summary, normal_curve
from core.preview.table import preview_of

TEXT = "name,a,b\np,1.5,10\nq,2.5,-999\nr,,30\ns,9,70\n"


def using(plan, position, method):
    return with_chains(plan, {position: (Step.read(method),)})


@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
def test_statistics_agree_with_pandas_in_any_unit(unit):
    values = pd.Series(np.sort(np.random.default_rng(0).lognormal(size=101)))
    summary = Summary.of(values.to_numpy() * unit, 110)
    figures = np.array([summary.mean, summary.sd, summary.q1, summary.median, summary.q3]) / unit
    quartiles = values.quantile([0.25, 0.5, 0.75])
    assert figures == pytest.approx([values.mean(), values.std(ddof=0), *quartiles])
    assert (summary.skew, summary.blanks) == (pytest.approx(values.skew()), 9)


@pytest.mark.parametrize(("least", "shown"), [(2021, "2021"), (1990, "2021"), (15, "2,021")])
def test_a_year_has_no_thousands_mark(least, shown):
    assert Summary.of(np.array([least, 2021.0]), 2).shown("max") == shown


def test_outliers_lie_beyond_the_whiskers():
    summary = Summary.of(np.array([-50.0, 1, 2, 3, 4, 5, 90]), 7)
    assert (summary.whiskers, summary.outliers.tolist()) == ((1, 5), [-50, 90])


def test_histograms_count_as_numpy_does():
    values = np.sort(np.random.default_rng(0).normal(size=500))
    histogram = Histogram.of(values, 12)
    assert histogram.counts.tolist() == np.histogram(values, 12)[0].tolist()
    assert normal_curve(Summary.of(values, 500), histogram)[1].max() == pytest.approx(
        histogram.counts.max(), rel=0.2
    )


@pytest.mark.parametrize("values", [[0.3, 0.1 + 0.2], [7.0, 7.0], [-1e308, 1e308]])
def test_histograms_survive_extreme_ranges(values):
    histogram = Histogram.of(np.array(values), 30)
    assert histogram.counts.sum() == 2
    assert (histogram.edges[1:] > histogram.edges[:-1]).all()


def test_bars_take_equally_many_whole_numbers():
    assert Histogram.of(np.arange(1.0, 11), 8).counts.tolist() == [2] * 5
    assert Histogram.of(np.arange(1.0, 11), 28).counts.tolist() == [1] * 10


def test_an_unchanged_column_of_a_tall_table_is_not_fitted_again(read, monkeypatch):
    monkeypatch.setattr("core.base.pieces._BLOCK_CELLS", 1)
    table = read(TEXT)
    first = preview_of(table, Plan.default_for(table))
    second = preview_of(table, replaced(first.plan, 0, Step.read("minmax"), [2]), first)
    assert second.columns[1] is first.columns[1]
    assert second.columns[2].after.max == 1


def test_one_columns_trouble_does_not_stop_the_others(read):
    table = read(TEXT)
    preview = preview_of(table, using(Plan.default_for(table), 1, "minmax:low=2"))
    assert preview.columns[1].after is None
    assert "low end" in str(preview.columns[1].notices[-1])
    assert preview.columns[2].after.sd == pytest.approx(1)


def test_missing_codes_leave_the_figures(read):
    table = read(TEXT)
    first = preview_of(table, Plan.default_for(table))
    plan = first.plan.changed([2], lambda column: replace(column, missing_codes=("-999",)))
    before = preview_of(table, plan, first).columns[2].before
    assert (before.min, before.blanks) == (10, 1)


def test_a_large_scatter_counts_every_row_and_shows_its_outliers(read):
    random = np.random.default_rng(1)
    xs, ys = random.normal(size=(2, 9000))
    xs[7], ys[11], ys[12] = 500, -80, np.nan
    groups = colouring(read("g,x\n" + "b,1\na,2\nb,3\nc,4\nb,5\nd,6\n" * 1500).columns[0], 2)
    cloud = cloud_of(xs, ys, lambda *spans: spans, groups)
    assert groups.labels == ["b", None]
    assert cloud.density.sum(axis=(1, 2)).tolist() == [4499, 4500]
    assert {7, 11} <= set(cloud.rows)
    assert len(cloud.rows) < MAX_DOTS
    assert cloud.xs.tolist() == xs[cloud.rows].tolist()


def test_groups_of_one_row_are_named_before_an_export(read):
    table = read("who,x\nann,1.5\nbob,2.5\ncy,4\n")
    preview = preview_of(table, Plan.default_for(table).with_rows(RowPlan(groups=(0,))))
    assert any("one number to learn from" in str(said) for said in preview.before_export(table))
