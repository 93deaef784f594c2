"""The arithmetic of evening out rows. Blanks are skipped, and a row with no result gives NaN."""

import numpy as np

from core.base.arrays import Floats, Indices
from core.scaling.stages import RowStep

ROUNDING_NOISE = 1e-13  # of a row's largest value


@np.errstate(all="ignore")
def evened(step: RowStep, rows: Floats, profiles: Floats | None, divisors: Floats | None) -> Floats:
    """Even out a matrix. `profiles` has what was learned for each row's group."""
    match step.method:
        case "sum":
            results = rows / _unless_noise(np.nansum(rows, axis=1), rows) * step.times
        case "median":
            results = rows / medians(rows)[:, None]
        case "column":
            assert divisors is not None
            results = rows / divisors[:, None] * step.times
        case "pqn":
            assert profiles is not None
            ratios = rows / profiles
            ratios[~(np.isfinite(ratios) & (ratios > 0))] = np.nan
            results = rows / medians(ratios)[:, None]
        case "length":
            results = rows / _lengths(rows, step.norm)
        case "standard":
            centred = rows - means(rows)[:, None]
            degrees = _counts(rows) - 1
            results = centred / _unless_noise(_lengths(centred, "l2", 0)[:, 0] / degrees**0.5, rows)
        case "clr":
            logs = np.log(rows)
            results = logs - np.where((rows <= 0).any(axis=1), np.nan, means(logs))[:, None]
        case "quantile":
            assert profiles is not None
            results = _on_distribution(rows, np.sort(profiles, axis=1))
    return np.where(np.isfinite(results), results, np.nan)


def medians(rows: Floats) -> Floats:
    return _read_at(np.sort(rows, axis=1), (_counts(rows)[:, None] - 1) / 2)[:, 0]


@np.errstate(invalid="ignore")
def means(rows: Floats) -> Floats:
    return np.asarray(np.nansum(rows, axis=1) / _counts(rows))


def distributions(rows: Floats) -> Floats:
    """Sort each row, and stretch one that has blanks to the full width, as limma does."""
    ordered, width = np.sort(rows, axis=1), rows.shape[1]
    is_short = np.isnan(ordered[:, -1])
    short = ordered[is_short]
    places = np.arange(width) * (_counts(short)[:, None] - 1) / max(width - 1, 1)
    ordered[is_short] = _read_at(short, places)
    return ordered


def _counts(rows: Floats) -> Indices:
    return np.asarray(np.count_nonzero(~np.isnan(rows), axis=1))


def _unless_noise(divisors: Floats, rows: Floats) -> Floats:
    largest = np.fmax.reduce(np.abs(rows), axis=1)
    return np.where(np.abs(divisors) > ROUNDING_NOISE * largest, divisors, np.nan)[:, None]


def _lengths(rows: Floats, norm: str, of_zeros: float = 1) -> Floats:
    """A row of zeros stays as it is, as in scikit-learn."""
    sizes = np.abs(rows)
    lengths = np.fmax.reduce(sizes, axis=1, keepdims=True)
    if norm == "l1":
        lengths = np.nansum(sizes, axis=1, keepdims=True)
    elif norm == "l2":  # in units of the largest value, no square overflows
        units = np.ldexp(1.0, np.frexp(lengths)[1] - 1)
        lengths = units * np.sqrt(np.nansum((sizes / units) ** 2, axis=1, keepdims=True))
    return np.where(lengths > 0, lengths, of_zeros)


def _on_distribution(rows: Floats, targets: Floats) -> Floats:
    """Give each value the target at its rank. Only ties and blanks call for interpolation."""
    order, targets = np.argsort(rows, axis=1), np.broadcast_to(targets, rows.shape)
    ordered, found = np.take_along_axis(rows, order, axis=1), targets.copy()
    is_uneven = ~(ordered[:, 1:] > ordered[:, :-1]).all(axis=1) | np.isnan(ordered[:, 0])
    places = _shares(ordered[is_uneven]) * (rows.shape[1] - 1)
    found[is_uneven] = _read_at(targets[is_uneven], places)
    results = np.empty(rows.shape)
    np.put_along_axis(results, order, found, axis=1)
    return results


def _shares(ordered: Floats) -> Floats:
    """Give each value's rank in its sorted row, from 0 to 1. Ties share their mean rank."""
    places, highest = np.arange(ordered.shape[1]), _counts(ordered)[:, None] - 1
    starts = np.diff(ordered, axis=1, prepend=np.nan) != 0
    ends = np.diff(ordered, axis=1, append=np.nan) != 0
    first = np.maximum.accumulate(np.where(starts, places, 0), axis=1)
    last = np.minimum.accumulate(np.where(ends, places, places[-1])[:, ::-1], axis=1)[:, ::-1]
    shares = np.where(highest > 0, (first + last) / 2 / highest, 0.5)
    return np.where(np.isnan(ordered), np.nan, shares)


def _read_at(ordered: Floats, places: Floats) -> Floats:
    """Interpolate each sorted row at these places, which count from 0."""
    known = np.nan_to_num(places).clip(0)
    below, above = (
        np.take_along_axis(ordered, rounding(known).astype(np.intp), axis=1)
        for rounding in (np.floor, np.ceil)
    )
    share = known % 1
    return np.where(places >= 0, below * (1 - share) + above * share, np.nan)
