"""Whether the items of a mean or a sum belong together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.base.arrays import Floats
from core.scaling.learn import Scaling

_FEWEST_ROWS = 3
# Which way an item runs is plain from a sample, and a full decomposition would take seconds.
_CELLS_JUDGED, _ROWS_JUDGED = 200_000, 100
_CLEAR_LOADING = 0.1  # of the strongest item's


@dataclass(frozen=True, eq=False)
class Consistency:
    """The items count equally, as in SPSS, but a weight below 0 reverses one and 0 drops it."""

    sources: tuple[object, ...]  # all that it depends on, so that a weight's slider can reuse it
    alpha: float | None = None
    against: tuple[int, ...] = ()  # positions

    @classmethod
    def of(cls, scaling: Scaling, position: int, earlier: "Consistency | None") -> "Consistency":
        score = scaling.plan[position].score
        if score is None or score.how not in ("mean", "sum"):
            return cls(())
        signs = {term.position: np.sign(term.weight) for term in score.terms if term.weight}
        sources = (signs, *(scaling.columns[term] for term in signs))
        if earlier and earlier.sources == sources:
            return earlier
        items = _complete([sign * scaling.numbers(term) for term, sign in signs.items()])
        if len(items) < 2 or items.shape[1] < _FEWEST_ROWS:
            return cls(sources)
        positions = list(signs)
        return cls(sources, cronbachs_alpha(items), tuple(positions[p] for p in opposed(items)))


@np.errstate(all="ignore")
def cronbachs_alpha(items: Floats) -> float | None:
    """Each item is a row of the matrix."""
    alpha = len(items) / (len(items) - 1) * (1 - items.var(axis=1).sum() / items.sum(axis=0).var())
    return float(alpha) if np.isfinite(alpha) else None


@np.errstate(all="ignore")
def opposed(items: Floats) -> list[int]:
    """Split the items by their sign in the first principal component, and give the fewer.

    Testing each against the sum of the rest would blame the wrong ones where several are reversed.
    """
    rows = max(_CELLS_JUDGED // len(items), _ROWS_JUDGED)
    sample = items[:, :: max(items.shape[1] // rows, 1)]
    centred = sample - sample.mean(axis=1, keepdims=True)
    scaled = np.nan_to_num(centred / sample.std(axis=1, keepdims=True), posinf=0, neginf=0)
    loadings = np.linalg.svd(scaled, full_matrices=False)[0][:, 0]
    clear = np.flatnonzero(np.abs(loadings) > _CLEAR_LOADING * np.abs(loadings).max())
    is_like_first = loadings[clear] * loadings[clear[0]] > 0
    return list(min(clear[~is_like_first].tolist(), clear[is_like_first].tolist(), key=len))


def _complete(items: Sequence[Floats]) -> Floats:
    matrix = np.array(items, ndmin=2)
    return matrix[:, ~np.isnan(matrix).any(axis=0)]
