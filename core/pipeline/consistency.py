"""Whether the items of a mean or a sum belong together."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.base.arrays import Floats, spaced_indices
from core.base.pieces import batches, in_parallel
from core.pipeline.scaling import Scaling
from core.plan.score import ROUNDING_NOISE, Score

_FEWEST_ROWS = 3
_NOISE_IN_A_MEAN = 1e-14  # of its size, by which a constant item would seem to vary
# Which way an item runs is plain from a sample, and a full decomposition would take seconds.
_CELLS_JUDGED, _ROWS_JUDGED = 200_000, 100
_CELLS_AT_ONCE = 2**18
_CLEAR_LOADING = 0.1  # of the strongest item's
_CLEARLY_OPPOSED = -0.1  # a correlation that Cohen would call small


@dataclass(frozen=True, eq=False)
class Consistency:
    """The items count equally, as in SPSS, but a weight below 0 reverses one and 0 drops it.

    Only rows that have every item count, each as often as its case weight says.
    """

    sources: tuple[object, ...]  # all that it depends on, so that a weight's slider can reuse it
    sums: "SumsOfSquares | None" = None
    sides: tuple[list[int], ...] = ()  # the positions that run against each other, if any do

    @classmethod
    def of(cls, scaling: Scaling, position: int, earlier: "Consistency | None") -> "Consistency":
        signs, weights = items_of(scaling.plan[position].score), scaling.rows.weights
        by_case = None if weights is None else scaling.rows
        sources = (signs, by_case, *(scaling.columns[term] for term in signs))
        if earlier and earlier.sources == sources:
            return earlier
        if not signs:
            return cls(sources)
        height, directions = scaling.table.height, np.array([*signs.values()])[:, None]
        share_judged = max(_CELLS_JUDGED // len(signs), _ROWS_JUDGED) / height

        def sum_up(rows: slice) -> tuple[SumsOfSquares, Floats]:
            """Give the spreads of these rows, and their share of the sample for `opposed`."""
            items = np.array([scaling.numbers(term, rows) for term in signs])
            counts = ~np.isnan(items).any(axis=0) & (True if weights is None else weights[rows] > 0)
            items = items if counts.all() else items.compress(counts, axis=1)
            items *= directions
            judged = spaced_indices(
                items.shape[1], math.ceil(share_judged * (rows.stop - rows.start))
            )
            own = None if weights is None else weights[rows][counts]
            return SumsOfSquares.of(items, own), items[:, judged]

        pieces = batches(height, max(_CELLS_AT_ONCE // len(signs), 1))
        spreads, samples = zip(*in_parallel(sum_up, pieces), strict=True)
        positions, sample = list(signs), np.hstack(samples)
        found = opposed(sample) if sample.shape[1] >= _FEWEST_ROWS else []
        sides = tuple([positions[p] for p in side] for side in found)
        return cls(sources, SumsOfSquares.joined(spreads), sides)

    @property
    def alpha(self) -> float | None:
        return self.sums.alpha if self.sums else None


def items_of(score: Score | None) -> dict[int, int]:
    """Give the sign of each item by its position, or nothing unless two or more are added up."""
    if score is None or score.how not in ("mean", "sum", "prorated"):
        return {}
    signs = {term.position: 1 if term.weight > 0 else -1 for term in score.terms if term.weight}
    return signs if len(signs) > 1 else {}


class SumsOfSquares(NamedTuple):
    """Of some rows. Its entries are each item, the sum of the rest beside each, and the total."""

    rows: int
    weight: float  # of those rows together
    means: Floats
    squares: Floats  # the sums of the squared distances from those means

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, items: Floats, weights: Floats | None = None) -> "SumsOfSquares":
        """Each item is a row of the matrix."""
        weight = float(items.shape[1] if weights is None else weights.sum())
        means = (items if weights is None else items * weights).sum(axis=1) / (weight or 1)
        centred = items - means[:, None]
        if weights is not None:
            centred *= np.sqrt(weights)
        total = centred.sum(axis=0, keepdims=True)
        squares = [np.einsum("ij,ij->i", each, each) for each in (centred, total - centred, total)]
        all_means = np.hstack([means, means.sum() - means, means.sum()])
        return cls(items.shape[1], weight, all_means, np.hstack(squares))

    @classmethod
    @np.errstate(all="ignore")
    def joined(cls, pieces: Sequence["SumsOfSquares"]) -> "SumsOfSquares":
        rows, weights, means, within = (np.array(figures) for figures in zip(*pieces, strict=True))
        mean = (weights / weights.sum()) @ means
        squares = within.sum(axis=0) + weights @ (means - mean) ** 2
        is_noise = squares < weights.sum() * (_NOISE_IN_A_MEAN * mean) ** 2
        return cls(int(rows.sum()), float(weights.sum()), mean, np.where(is_noise, 0, squares))

    @property
    def item_count(self) -> int:
        return len(self.means) // 2

    @property
    def sds(self) -> Floats:
        """With N − 1, where N is the sum of the weights."""
        return np.sqrt(self.squares / (self.weight - 1 if self.weight > 1 else np.nan))

    @property
    def alpha(self) -> float | None:
        items, _, total = self._parts()
        alpha = _alphas(len(items), items.sum(keepdims=True), total)[0]
        return None if np.isnan(alpha) else float(alpha)

    @property
    def alphas_without(self) -> Floats:
        items, rests, _ = self._parts()
        # Taking an item from the sum of all would lose the others, if its unit is far smaller.
        before, after = (np.append(0, own[:-1].cumsum()) for own in (items, items[::-1]))
        return _alphas(len(items) - 1, before + after[::-1], rests)

    @property
    @np.errstate(all="ignore")
    def correlations(self) -> Floats:
        """Of each item with the sum of the rest."""
        items, rests, total = self._parts()
        found = (total - items - rests) / (2 * np.sqrt(items) * np.sqrt(rests))
        has_spread = (items > 0) & (rests > ROUNDING_NOISE**2 * items)
        return np.where(has_spread, found.clip(-1, 1), np.nan)

    def _parts(self) -> list[Floats]:
        squares = self.squares if self.rows >= _FEWEST_ROWS else self.squares * np.nan
        return np.split(squares, [self.item_count, -1])


@np.errstate(all="ignore")
def _alphas(count: int, items: Floats, totals: Floats) -> Floats:
    """Give Cronbach's alpha from the sums of squares of `count` items, and of their total."""
    alphas = np.divide(count, count - 1) * (1 - items / totals)
    has_spread = totals > ROUNDING_NOISE * items  # shares and rankings have one total
    return np.where(has_spread & np.isfinite(alphas) & (items > 0), alphas, np.nan)


@np.errstate(all="ignore")
def opposed(items: Floats) -> list[list[int]]:
    """Split the items by their sign in the first principal component, with the fewer first.

    Testing each against the sum of the rest would blame the wrong ones where several are reversed.
    """
    centred = items - items.mean(axis=1, keepdims=True)
    scaled = np.nan_to_num(centred / items.std(axis=1, keepdims=True), posinf=0, neginf=0)
    loadings = np.linalg.svd(scaled, full_matrices=False)[0][:, 0]
    clear = np.flatnonzero(np.abs(loadings) > _CLEAR_LOADING * np.abs(loadings).max())
    is_like_first = loadings[clear] * loadings[clear[0]] > 0
    sides = clear[~is_like_first], clear[is_like_first]
    # Two clusters that have nothing to do with each other get their signs by chance.
    correlation = np.corrcoef([scaled[side].sum(axis=0) for side in sides])[0, 1]
    return [s.tolist() for s in sorted(sides, key=len)] if correlation < _CLEARLY_OPPOSED else []
