"""Saying whether a difference between cross-validation scores is more than noise."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from core.base.arrays import Floats
from core.base.messages import Message, listed, note, phrase

_LEVEL = 0.05


@dataclass(frozen=True, eq=False)
class Score:
    method: str
    label: Message
    folds: Floats

    @property
    def mean(self) -> float:
        return float(self.folds.mean())

    @property
    def sd(self) -> float:
        return float(self.folds.std(ddof=1))


def p_value(first: Score, second: Score, test_share: float) -> float:
    """Give the two-sided p of Nadeau and Bengio's corrected t-test.

    Folds share most of their training rows, so a plain t-test would find too many winners.
    `test_share` is the number of test rows per training row.
    """
    from scipy.special import stdtr

    differences = first.folds - second.folds
    error = math.sqrt((1 / len(differences) + test_share) * differences.var(ddof=1))
    if not error:
        return 0.0 if differences.any() else 1.0
    return float(2 * stdtr(len(differences) - 1, -abs(differences.mean()) / error))


def verdict_on(scores: Sequence[Score], test_share: float, *, classes: bool) -> tuple[Message, ...]:
    unscaled, *scaled = scores

    def beats(winner: Score, loser: Score) -> bool:
        # Several methods have several chances to be lucky.
        return (
            winner.mean > loser.mean and p_value(winner, loser, test_share) * len(scaled) < _LEVEL
        )

    winners = [score for score in scaled if beats(score, unscaled)]
    best = max(winners or scaled, key=lambda score: score.mean)
    gain = best.mean - unscaled.mean
    if classes:
        size = note("{points:.1f} points of accuracy", points=100 * abs(gain))
    else:
        size = note("{size:.3f} in R²", size=abs(gain))
    losers = [score.label for score in scaled if beats(unscaled, score)]
    if len(losers) == len(scaled):
        return (note("Scaling clearly hurts here: even the best method loses {size}.", size=size),)
    if winners:
        level = [score.label for score in scaled if not beats(best, score)]
        verdict = [note("Scaling is a clear win: it gains {size}.", size=size), _ranking(level)]
    elif abs(gain) < 5e-4:
        verdict = [note("The best scaling scores the same as none. There is no winner.")]
    else:
        gains = phrase(
            "The best scaling gains {size}, which is within the noise. There is no winner."
        )
        loses = phrase(
            "The best scaling loses {size}, which is within the noise. There is no winner."
        )
        verdict = [note(gains if gain > 0 else loses, size=size)]
    if losers:
        verdict.append(note("Clearly worse than no scaling: {labels}.", labels=listed(losers)))
    return tuple(verdict)


def _ranking(level: Sequence[Message]) -> Message:
    if len(level) == 1:
        return note("{label} does clearly better than the other methods.", label=level[0])
    return note("These are within the noise of each other: {labels}.", labels=listed(level))
