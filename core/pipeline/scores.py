"""Adding up columns into a score, and ranking one."""

from collections.abc import Iterable

import numpy as np

from core.base.arrays import Flags, Floats
from core.base.messages import Message, error
from core.plan.score import Score

ROUNDING_NOISE = 1e-12  # of the sizes of a sum's parts, or of a score that ties with another


def objection(score: Score) -> Message | None:
    """Say why a score cannot work on any table, if so."""
    weights = np.array([term.weight for term in score.terms])
    if not len(weights):
        return error("{column} is made of no columns. Choose some for it.")
    if score.least is not None and not 0 < score.least <= len(weights):
        wording = error("{column} has {terms} terms, so it can ask for 1 to {terms} to be present.")
        return wording.about(terms=len(weights))
    is_void = abs(weights.sum()) <= ROUNDING_NOISE * np.abs(weights).sum()
    if not weights.any() or (is_void and score.how != "sum"):
        return error("The weights of {column} add up to 0. Raise one of them.")
    if score.how == "geometric" and (weights < 0).any():
        return error("{column} is a geometric mean, which takes no weight below 0. Raise it.")
    return None


@np.errstate(all="ignore")
def score_of(score: Score, terms: Iterable[Floats], height: int) -> tuple[Floats, Flags]:
    """Give a score, and mark the rows that have their terms and yet no result."""
    if score.how == "rank":
        return _ranks(next(iter(terms))), np.zeros(height, bool)
    totals, sizes = np.zeros((2, height))
    weights, weight_sizes, present = np.zeros((3, 1))  # one for all rows, until a term has a blank
    for term, values in zip(score.terms, terms, strict=True):
        is_blank = np.isnan(values)
        is_present = ~is_blank if (has_blanks := is_blank.any()) else True
        present = present + is_present
        if term.weight:
            part = term.weight * (np.log(values) if score.how == "geometric" else values)
            part = np.where(is_blank, 0, part) if has_blanks else part
            totals += part
            sizes += np.abs(part, out=part)
            weights = weights + term.weight * is_present
            weight_sizes = weight_sizes + abs(term.weight) * is_present
    # Else 0.1 + 0.2 - 0.3 would outrank 0, or be divided by.
    totals[np.abs(totals) < ROUNDING_NOISE * sizes] = 0
    weights[np.abs(weights) < ROUNDING_NOISE * weight_sizes] = 0
    results = totals if score.how == "sum" else totals / weights
    results = np.exp(results) if score.how == "geometric" else results
    is_due = present >= (score.least or len(score.terms))
    has_result = np.isfinite(results)
    return np.where(is_due & has_result, results, np.nan), is_due & ~has_result


def _ranks(values: Floats) -> Floats:
    """Give 1 to the highest. Ties share the best rank, even if their last digits differ."""
    rows = np.flatnonzero(~np.isnan(values))
    rows = rows[np.argsort(-values[rows])]
    ordered, ranks = values[rows], np.full(len(values), np.nan)
    is_new = ~(np.abs(np.diff(ordered, prepend=np.nan)) <= ROUNDING_NOISE * np.abs(ordered))
    ranks[rows] = np.maximum.accumulate(np.where(is_new, np.arange(len(rows)) + 1, 0))
    return ranks
