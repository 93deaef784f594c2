"""A block's columns are looked at singly only where they may have a notice."""

import numpy as np
import pandas as pd
import pytest

from core.pipeline.scaling import fit
from core.plan.edits import with_chains
from core.plan.plan import Plan
from core.plan.rules import RandomSplit, RowPlan
from core.plan.step import Step
from core.reading.read import read_table
from core.table.source import ReadOptions

CODES = [-999, -99, -1, 0, 9, 98, 99, 99.9, 999, 8888, -999.25, 65535, 4242, -4242]


def mixed_table(folder, height):
    """Half of its columns have a code, a slip, a run of zeros or a word in some cells."""
    random, columns = np.random.default_rng(height), {}
    for n in range(600):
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
    assert with_notices <= set(scaling.noticed)
    if not rows.split:
        assert len(scaling.noticed) < len(with_notices) + 150
