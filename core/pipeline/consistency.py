"""Whether the items of a mean or a sum belong together."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.base.arrays import Floats, spread_over
from core.base.pieces import in_parallel, runs
from core.pipeline.scaling import Scaling
from core.plan.score import ROUNDING_NOISE

_FEWEST_ROWS = 3
# Which way an item runs is plain from a sample, and a full decomposition would take seconds.
_CELLS_JUDGED, _ROWS_JUDGED = 200_000, 100
_CELLS_AT_ONCE = 2**18
_CLEAR_LOADING = 0.1  # of the strongest item's
_CLEARLY_OPPOSED = -0.1  # a correlation that Cohen would call small


@dataclass(frozen=True, eq=False)
class Consistency:
    """The items count equally, as in SPSS, but a weight below 0 reverses one and 0 drops it."""

    sources: tuple[object, ...]  # all that it depends on, so that a weight's slider can reuse it
    alpha: float | None = None
    against: tuple[int, ...] = ()  # positions

    @classmethod
    def of(cls, scaling: Scaling, position: int, earlier: "Consistency | None") -> "Consistency":
        score = scaling.plan[position].score
        if score is None or score.how not in ("mean", "sum", "prorated"):
            return cls(())
        signs = {term.position: np.sign(term.weight) for term in score.terms if term.weight}
        sources = (signs, *(scaling.columns[term] for term in signs))
        if earlier and earlier.sources == sources:
            return earlier
        if len(signs) < 2:
            return cls(sources)
        height, directions = scaling.table.height, np.array([*signs.values()])[:, None]
        share_judged = max(_CELLS_JUDGED // len(signs), _ROWS_JUDGED) / height

        def look_at(rows: slice) -> tuple[Spreads, Floats]:
            """Give the spreads of these rows, and their share of the sample for `opposed`."""
            items = _complete([scaling.numbers(term, rows) for term in signs])
            items *= directions
            judged = spread_over(items.shape[1], math.ceil(share_judged * (rows.stop - rows.start)))
            return Spreads.of(items), items[:, judged]

        pieces = runs(height, max(_CELLS_AT_ONCE // len(signs), 1))
        spreads, samples = zip(*in_parallel(look_at, pieces), strict=True)
        if sum(spread.rows for spread in spreads) < _FEWEST_ROWS:
            return cls(sources)
        positions, against = list(signs), opposed(np.hstack(samples))
        return cls(sources, cronbachs_alpha(spreads), tuple(positions[p] for p in against))


class Spreads(NamedTuple):
    """Of some rows, with an entry for each item and a last one for their total."""

    rows: int
    means: Floats
    squares: Floats  # the sums of the squared distances from those means

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, items: Floats) -> "Spreads":
        """Each item is a row of the matrix."""
        means = items.sum(axis=1) / max(items.shape[1], 1)
        centred = items - means[:, None]
        total = centred.sum(axis=0)
        squares = np.append(np.einsum("ij,ij->i", centred, centred), np.einsum("i,i", total, total))
        return cls(items.shape[1], np.append(means, means.sum()), squares)


@np.errstate(all="ignore")
def cronbachs_alpha(pieces: Sequence[Spreads]) -> float | None:
    rows, means, within = (np.array(figures) for figures in zip(*pieces, strict=True))
    between = rows @ (means - (rows / rows.sum()) @ means) ** 2
    *items, total = within.sum(axis=0) + between
    alpha = len(items) / (len(items) - 1) * (1 - sum(items) / total)
    has_spread = total > ROUNDING_NOISE * sum(items)  # shares and rankings have one total
    return float(alpha) if has_spread and np.isfinite(alpha) else None


@np.errstate(all="ignore")
def opposed(items: Floats) -> list[int]:
    """Split the items by their sign in the first principal component, and give the fewer.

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
    return list(min(sides, key=len).tolist()) if correlation < _CLEARLY_OPPOSED else []


def _complete(items: Sequence[Floats]) -> Floats:
    matrix = np.array(items)
    has_blank = np.isnan(matrix).any(axis=0)
    return matrix.compress(~has_blank, axis=1) if has_blank.any() else matrix
