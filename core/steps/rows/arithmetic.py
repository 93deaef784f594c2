"""Figures for each row of a matrix. Blanks are skipped."""

import numpy as np

from core.base.arrays import Floats, Indices

ROUNDING_NOISE = 1e-13  # of a row's largest value


def medians(rows: Floats) -> Floats:
    return read_at(np.sort(rows, axis=1), (counts(rows)[:, None] - 1) / 2)[:, 0]


def means(rows: Floats) -> Floats:
    return np.asarray(np.nansum(rows, axis=1) / counts(rows))


def counts(rows: Floats) -> Indices:
    return np.asarray(np.count_nonzero(~np.isnan(rows), axis=1))


def unless_noise(divisors: Floats, rows: Floats) -> Floats:
    largest = np.fmax.reduce(np.abs(rows), axis=1)
    return np.where(np.abs(divisors) > ROUNDING_NOISE * largest, divisors, np.nan)[:, None]


def lengths(rows: Floats, norm: str, of_zeros: float = 1) -> Floats:
    """A row of zeros stays as it is, as in scikit-learn."""
    sizes = np.abs(rows)
    found = np.fmax.reduce(sizes, axis=1, keepdims=True)
    if norm == "l1":
        found = np.nansum(sizes, axis=1, keepdims=True)
    elif norm == "l2":  # in units of the largest value, no square overflows
        units = np.ldexp(1.0, np.frexp(found)[1] - 1)
        found = units * np.sqrt(np.nansum((sizes / units) ** 2, axis=1, keepdims=True))
    return np.where(found > 0, found, of_zeros)


def read_at(ordered: Floats, indices: Floats) -> Floats:
    """Interpolate each sorted row at these places, which count from 0."""
    known = np.nan_to_num(indices).clip(0)
    below, above = (
        np.take_along_axis(ordered, rounding(known).astype(np.intp), axis=1)
        for rounding in (np.floor, np.ceil)
    )
    share = known % 1
    return np.where(indices >= 0, below * (1 - share) + above * share, np.nan)
