import numpy as np
import pytest

from core.pipeline.scaling import apply, fit
from core.plan.edits import with_chains
from core.plan.plan import Plan
from core.plan.step import Step


@pytest.fixture
def scale(read):
    """Put one column through some steps, and give its results and all that is said."""

    def scale(values, *methods):
        cells = np.asarray(values, object)
        table = read("row,price\n" + "".join(f"r,{value}\n" for value in cells))
        plan = with_chains(Plan.default_for(table), {1: tuple(map(Step.read, methods))})
        scaling = fit(table, plan).accepted()
        return apply(scaling, 1).tolist(), " ".join(map(str, scaling.notices))

    return scale
