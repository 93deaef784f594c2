"""A block's columns are looked at singly only where they may have a notice."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.pipeline import fitted_block
from core.pipeline.scaling import fit
from core.plan.edits import with_chains
from core.plan.plan import Plan
from core.plan.recipe_use import RecipeUse
from core.plan.rules import RandomSplit, RowPlan
from core.plan.step import Step
from core.reading.read import read_table
from core.reuse.pairing import Pairing
from core.table.read_options import ReadOptions

CODES = [-999, -99, -1, 0, 9, 98, 99, 99.9, 999, 8888, -999.25, 65535, 4242, -4242]


def mixed_table(folder, height, seed=0, width=600):
    """Half of its columns have a code, a slip, a run of zeros or a word in some cells."""
    random, columns = np.random.default_rng([height, seed]), {}
    for n in range(width):
        shapes = (
            random.normal(70, 6, height).round(1),
            random.lognormal(2, 1, height).round(3),
            random.integers(1, 6, height) + 0.5 * (n % 8 == 2),
            random.integers(200, 300, height) * 1.0,
        )
        cells, rows = shapes[n % 4].astype(object), random.choice(height, random.integers(1, 5))
        odd = [random.choice(CODES), cells[rows] * 10, cells[rows] / 10, 0, "<LOD", np.nan]
        cells[rows] = odd[kind] if (kind := random.integers(12)) < len(odd) else cells[rows]
        columns[f"c{n}"] = cells
    columns["site"] = np.resize(["a", "b"], height)
    pd.DataFrame(columns).to_csv(folder / "in.csv", index=False)
    return read_table(folder / "in.csv", ReadOptions())


@pytest.mark.parametrize("height", [9, 14, 60])
@pytest.mark.parametrize(
    ("steps", "rows"),
    [
        (["standard"], RowPlan()),
        (["fill:how=fifth", "log"], RowPlan()),
        (["minmax:clip=true"], RowPlan(split=RandomSplit(0.9))),
    ],
)
def test_no_notice_is_screened_out(tmp_path, height, steps, rows):
    table = mixed_table(tmp_path, height)
    plan = Plan.default_for(table).with_rows(rows)
    plan = with_chains(plan, dict.fromkeys(plan.numeric, tuple(map(Step.read, steps))))
    scaling = fit(table, plan)
    with_notices = {p for p in scaling.used if scaling.columns[p].notices}
    assert len(with_notices) > 30
    assert with_notices <= set(scaling.notice_candidates)
    if not rows.split:
        assert len(scaling.notice_candidates) < len(with_notices) + 150


def following(table, recipe, backwards):
    use = RecipeUse(recipe, table.source.origin, backwards)
    plan = Pairing.of(table, Plan.default_for(table), use).draft()
    return fit(table, plan.with_impossible_blank(plan.results))


@pytest.mark.parametrize("by_site", [False, True])
@pytest.mark.parametrize("step", ["standard", "minmax:clip=true", "yeo-johnson", "quantile"])
def test_a_recipe_gives_a_block_what_it_gives_each_column(tmp_path, monkeypatch, step, by_site):
    table = mixed_table(tmp_path, 24, width=100)
    plan = Plan.default_for(table).with_rows(RowPlan(groups=(100,) if by_site else ()))
    learned = fit(table, with_chains(plan, dict.fromkeys(plan.ticked, (Step.read(step),))))
    results = pd.DataFrame({plan.names[p]: learned.numbers(p) for p in plan.ticked})
    results.assign(site=np.resize(["a", "b"], 24)).to_csv(tmp_path / "out.csv", index=False)
    scaled = read_table(tmp_path / "out.csv", ReadOptions())
    for other in (table, scaled, mixed_table(tmp_path, 6, seed=1, width=100)):
        for backwards in (False, True):
            together = following(other, learned.recipe, backwards)
            with monkeypatch.context() as patch:
                patch.setattr(fitted_block, "_SHORT", 0)
                alone = following(other, learned.recipe, backwards)
                expected = {p: (alone.numbers(p), alone.columns[p].notices) for p in alone.used}
            assert {p for p in expected if expected[p][1]} <= set(together.notice_candidates)
            for position, (numbers, notices) in expected.items():
                np.testing.assert_array_equal(together.numbers(position), numbers)
                assert list(map(str, together.columns[position].notices)) == list(map(str, notices))


def test_a_block_holds_what_each_of_its_columns_does(read):
    rows = "1,5;2.5;<1;7,5;1,5 <0,5;<0.25;<2;9;oops 9;3.5;x;<LOD;9 2,5;9;y;1;<3 4;1;z;2;2"
    table = read("\n".join(["a;b;c;d;e", *rows.split()]))
    plan = Plan.default_for(table).with_missing(table, {0: ("9",), 3: ("<LOD",)})
    plan = replace(plan.with_ticks(plan.numeric), omitted=frozenset([3]))
    source = fit(table, plan).ticked_blocks[0].source
    assert source.width == 4
    whole = source.block()
    assert whole.limits[:2, 1].tolist() == [0.5, 0.25]
    for index in range(source.width):
        alone = source.column(index)
        np.testing.assert_array_equal(whole.values[index], alone.values[0])
        np.testing.assert_array_equal(whole.blank[index], alone.blank[0])
        limits = np.nan if alone.limits is None else alone.limits[0]
        np.testing.assert_array_equal(whole.limits[index], limits)
