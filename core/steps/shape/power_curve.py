"""The arithmetic of Box-Cox and Yeo-Johnson, measured from a value inside the data.

The textbook form, (x**λ - 1) / λ, subtracts nearly equal numbers or overflows when λ is large, as
it is for years or body temperatures. scikit-learn's PowerTransformer then returns zeros. Measured
from an anchor, the same curve differs only by a shift and a factor, which standardising removes.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from core.base.arrays import Floats
from core.base.pieces import by_runs

_RUNS = 2048  # into which a long column is condensed, once by count and once by width


@dataclass(frozen=True)
class PowerCurve:
    exponent: float
    anchor: float
    shift: float  # 0 for Box-Cox. 1 for Yeo-Johnson, which has a second branch below zero.

    @property
    def mirror(self) -> "PowerCurve":
        """Yeo-Johnson treats -x as it treats x under the exponent 2 - λ."""
        return PowerCurve(2 - self.exponent, -self.anchor, self.shift)

    @property
    def log_at_zero(self) -> float:
        return -math.log1p(self.anchor)

    def apply(self, values: Floats) -> Floats:
        return -self.mirror.apply(-values) if self.anchor < 0 else self.of_logs(*self.logs(values))

    def logs(self, values: Floats) -> tuple[Floats, Floats]:
        """Give the log of each value's ratio to the anchor, and its log distance below zero."""
        above = np.maximum(values, 0) if self.shift else np.where(values > 0, values, np.nan)
        logs = np.log(above + self.shift)
        logs += self.log_at_zero if self.shift else -math.log(self.anchor)
        growth = (above - self.anchor) / (self.anchor + self.shift)
        np.log1p(growth, out=logs, where=np.abs(growth) < 0.5)
        below = (values < 0) & bool(self.shift)
        return logs, np.log1p(-values, out=np.zeros(len(values)), where=below)

    def of_logs(self, logs: Floats, depths: Floats) -> Floats:
        results = _bent(logs, self.exponent)
        if (below := depths > 0).any():
            factor = np.exp(self.exponent * self.log_at_zero)
            results[below] -= factor * _bent(depths[below], 2 - self.exponent)
        return results

    def invert(self, results: Floats) -> Floats:
        if self.anchor < 0:
            return -self.mirror.invert(-results)
        logs = _straightened(results, self.exponent)
        near = self.anchor + (self.anchor + self.shift) * np.expm1(logs)
        if not self.shift:
            return np.where(np.abs(logs) < 0.5, near, np.exp(logs + math.log(self.anchor)))
        above = np.where(np.abs(logs) < 0.5, near, np.expm1(logs - self.log_at_zero))
        shortfalls = _bent(np.array([self.log_at_zero]), self.exponent) - results
        depths = _straightened(
            shortfalls / np.exp(self.exponent * self.log_at_zero), 2 - self.exponent
        )
        return np.where(shortfalls > 0, -np.expm1(depths), above)


def best_curve(ordered: Floats, shift: float) -> PowerCurve:
    """Find the exponent under which sorted values are likeliest to be normal."""
    anchor = float(ordered[len(ordered) // 2])
    if anchor < 0:
        return best_curve(-ordered[::-1], shift).mirror
    curve = PowerCurve(1.0, anchor, shift)
    signed = by_runs(lambda run: np.subtract(*curve.logs(run)), ordered)
    width, mean = float(signed[-1] - signed[0]), float(signed.mean())
    if not width > 1e-300:
        return curve
    points, weights = _condensed(signed, width)
    logs = np.maximum(points, curve.log_at_zero) if shift else points
    depths = logs - points
    # From this start no power overflows, and a step of 1 ÷ width matters whatever the unit.
    start = 1.0 if ordered[0] < 0 else 0.0

    @cache
    def cost(steps: float) -> float:
        results = replace(curve, exponent=start + steps / width).of_logs(logs, depths)
        size = np.abs(results).max()
        results /= size
        variance = (weights * (results - (weights * results).sum()) ** 2).sum()
        value = np.log(variance) / 2 + np.log(size / width) - steps * (mean / width)
        return float(value) if np.isfinite(value) else 1e100

    return replace(curve, exponent=start + _lowest(cost) / width)


def _condensed(ordered: Floats, width: float) -> tuple[Floats, Floats]:
    """Stand in for each run of close values with two points of the same mean and SD.

    No run is long or wide, so a smooth curve's mean and SD over the weighted points are those
    over all the values to about ten digits. In a short column, each value is a run of its own.
    """
    by_count = np.arange(_RUNS) * len(ordered) // _RUNS
    by_width = np.searchsorted(ordered[:-1], ordered[0] + width * np.arange(_RUNS) / _RUNS)
    starts = np.union1d(by_count, by_width)
    sizes = np.diff(starts, append=len(ordered))
    means = np.add.reduceat(ordered, starts) / sizes
    squares = ((ordered - np.repeat(means, sizes)) / width) ** 2
    sds = width * np.sqrt(np.add.reduceat(squares, starts) / sizes)
    return np.concatenate([means - sds, means + sds]), np.tile(sizes / 2 / len(ordered), 2)


def _lowest(cost: Callable[[float], float]) -> float:
    """Find the bottom of a function with one valley."""
    from scipy.optimize import minimize_scalar

    best, walls = 0.0, []
    for direction in (-1, 1):
        for doublings in range(60):
            probe = direction * 2.0**doublings
            if cost(probe) > cost(best):
                break
            best = probe
        walls.append(probe)
    if not min(map(cost, walls)) > cost(best):
        return best
    return float(minimize_scalar(cost, bracket=(walls[0], best, walls[1]), tol=1e-9).x)


def _bent(logs: Floats, exponent: float) -> Floats:
    return np.expm1(exponent * logs) / exponent if exponent else logs.copy()


def _straightened(results: Floats, exponent: float) -> Floats:
    """Undo `_bent`. The curve has a ceiling or a floor, beyond which this gives NaN."""
    products = exponent * results
    return np.log1p(np.where(products > -1, products, np.nan)) / exponent if exponent else results
