"""The contract of every row step, and each one's numbers."""

from typing import get_args

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.preprocessing import normalize

from core.base.messages import Refusal
from core.scaling import inputs
from core.plan.facts import NO_STEPS
from core.pipeline.scaling import apply, learn
from core.plan.plan import Plan
from core.plan.rules import Values
from core.plan.score import Norm, RowMethod, RowStep

STEPS = [RowStep(m, divisor=0 if m == "column" else None) for m in get_args(RowMethod)]
STEPS += [RowStep("length", norm="l1"), RowStep("length", norm="max")]
each_step = pytest.mark.parametrize("step", STEPS, ids=lambda step: f"{step.method}-{step.norm}")
seeds, NAN = st.integers(0, 10**6), np.nan


@pytest.fixture
def evened(read):
    def evened(step, rows, weights=2.0, blank=False):
        frame = pd.DataFrame(rows).add_prefix("x")
        frame.insert(0, "weight", weights)
        table = read(frame.to_csv(index=False), header_row=1, last_row=len(frame) + 1)
        plan = (
            Plan.default_for(table).with_row_step(step).changed([0], lambda c: c.with_tick(False))
        )
        plan = plan.changed(range(1, table.width), lambda column: column.with_steps(NO_STEPS))
        scaling = learn(table, plan.leaving_blank(plan.ticked, blank)).accepted()
        return np.transpose([apply(scaling, position) for position in plan.ticked])

    return evened


def samples(seed, blanks=0.15):
    """Positive rows with ties. The first row and two columns are whole, and never tie."""
    random = np.random.default_rng(seed)
    rows = random.lognormal(1, 1, (random.integers(3, 9), random.integers(3, 9))).round() + 1
    rows[:, 0] += 0.5
    rows[1:, 2:][random.random(rows[1:, 2:].shape) < blanks] = NAN
    return rows


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-12, atol=1e-12)


@each_step
@settings(max_examples=8)
@given(seed=seeds)
def test_blanks_stay_and_each_row_keeps_its_order_and_ties(evened, step, seed):
    rows = samples(seed)
    results = evened(step, rows)
    assert (np.isnan(results) == np.isnan(rows)).all()
    before, after = (np.sign(own[:, :, None] - own[:, None]) for own in (rows, results))
    assert not (before * after < 0).any()
    assert (after[before == 0] == 0).all()


@each_step
@settings(max_examples=8)
@given(seed=seeds)
def test_the_order_of_rows_and_columns_does_not_matter(evened, step, seed):
    rows = samples(seed)
    assert_close(evened(step, rows[::-1, ::-1])[::-1, ::-1], evened(step, rows))


@each_step
@pytest.mark.parametrize("dilution", [1, 1e-200, 1e200])
def test_a_diluted_sample_gives_the_same_results(evened, step, dilution):
    rows = samples(5)
    sizes = np.append(np.full(len(rows), 1.0), 0.01) * dilution
    results = evened(step, np.vstack([rows, rows[1]]) * sizes[:, None], sizes)
    np.testing.assert_allclose(results[-1], results[1], rtol=1e-11)
    assert np.isfinite(results[:, :2]).all()


@each_step
def test_a_blank_row_is_no_error_and_pieces_change_nothing(evened, step, monkeypatch):
    rows = samples(1)
    expected = evened(step, rows)
    monkeypatch.setattr(inputs, "_CELLS_AT_ONCE", 10)
    results = evened(step, np.insert(rows, 1, NAN, axis=0))
    assert_close(results, np.insert(expected, 1, NAN, axis=0))


def test_the_numbers_match_other_programs(evened):
    rows = samples(2)
    ratios, logs = rows / np.nanmedian(rows, axis=0), np.log(rows)
    for step, expected in {
        RowStep("sum", 100): 100 * rows / np.nansum(rows, axis=1, keepdims=True),
        RowStep("median"): rows / np.nanmedian(rows, axis=1, keepdims=True),
        RowStep("column", 10, divisor=0): rows * 5,
        RowStep("pqn"): rows / np.nanmedian(ratios, axis=1, keepdims=True),
        RowStep("standard"): stats.zscore(rows, axis=1, ddof=1, nan_policy="omit"),
        RowStep("clr"): logs - np.nanmean(logs, axis=1, keepdims=True),
    }.items():
        assert_close(evened(step, rows), expected)


@pytest.mark.parametrize("norm", get_args(Norm))
def test_lengths_match_scikit_learn(evened, norm):
    rows = np.array([[3.5, -4, 1], [0, 0, 0], [-9, 2, 0.5]])
    assert_close(evened(RowStep("length", norm=norm), rows), normalize(rows, norm))


def test_a_profile_can_be_the_mean_of_some_rows(evened):
    step = RowStep("pqn", profile_rows=Values(0, ("1",)))
    results = evened(step, [[1, 2, 3.0], [3, 6, 9], [20, 0, 60]], weights=[1, 1, 2])
    assert_close(results, [[2, 4, 6], [2, 4, 6], [2, 0, 6]])


def test_quantile_reads_ties_at_their_mean_rank_and_stretches_short_rows(evened):
    results = evened(RowStep("quantile"), [[1, 1, 4.0], [2, 8, 5], [9, NAN, 3]])
    assert_close(results, [[3, 3, 7], [2, 7, 4], [7, NAN, 2]])


@pytest.mark.parametrize(
    ("step", "row", "cause"),
    [
        (RowStep("sum"), [0.1, 0.2, -0.3], "Its sum is 0"),
        (RowStep("median"), [0, 0, 4], "Its median is 0"),
        (RowStep("column", divisor=0), [1, 2, 3], "“weight” is 0"),
        (RowStep("pqn"), [0, -1, 0], "no positive ratio"),
        (RowStep("standard"), [0.1, 0.1, 0.1], "no two different"),
        (RowStep("clr"), [1, 0, 2], "“x1” is 0 or less"),
    ],
)
def test_a_row_with_no_result_is_named_or_left_blank(evened, step, row, cause):
    rows, weights = [[1.5, 2, 4], row, [3, 7, 5]], [1, 0, 2]
    with pytest.raises(Refusal, match=f"Row 3 .*{cause}"):
        evened(step, rows, weights)
    lost = np.isnan(evened(step, rows, weights, blank=True))
    assert lost.tolist() == [[False] * 3, [True] * 3, [False] * 3]
