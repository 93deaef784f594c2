"""The power methods' fits."""

import statistics
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.tables import MILLION, measurements
from core.base.arrays import Floats

_COLUMNS = {
    "yeo-johnson": ("bell_10", "tail_10", "wild_10"),
    "box-cox": ("bell_10", "tail_10", "count_100"),
}


def against_scikit_learn(_: Path) -> list[tuple[str, str]]:
    from sklearn.preprocessing import PowerTransformer

    from core.plan.step import Step
    from core.steps import Samples

    def fit(step: Step, values: Floats) -> None:
        assert step.method.fit(Samples.one(np.sort(values)), step.settings).learned

    table, rows = measurements(MILLION), []
    for method, names in _COLUMNS.items():
        step, rival = Step.read(method), PowerTransformer(method)
        columns = [np.abs(table[n]) if method == "box-cox" else table[n] for n in names]
        theirs = sum(_seconds(partial(rival.fit, column[:, None])) for column in columns)
        ours = sum(_seconds(partial(fit, step, column)) for column in columns)
        figures = (
            f"{1000 * ours / len(names):.0f} ms a column: {theirs / ours:.0f} times as fast as "
            "`PowerTransformer`"
        )
        rows.append((f"Fitting {step.method.label}, with the sort", figures))
    return rows


def _seconds(call: Callable[[], object]) -> float:
    return statistics.median(timeit.repeat(call, number=1, repeat=3))
