"""The quantile method: each value is replaced by its rank, as a share or a normal score.

scikit-learn's QuantileTransformer is not used. It samples at random, misplaces tied values, and
has a margin of 1e-7 that depends on the unit.
"""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from core.base.arrays import Floats, Indices
from core.base.messages import Message, note, phrase, warning
from core.methods.contract import Fits, Landmarks, Learned, Method
from core.methods.parameters import Choice, Settings
from core.methods.samples import Samples
from core.methods.syntax import Syntax
from core.numbers.format import figure

MAX_POINTS = 1000
_POINTS_PER_ROUND = 100
_ALL_TIED = warning(
    "{column} is constant: all its values are the same, so all get the middle rank."
)


class Quantile(Method):
    id = "quantile"
    label = phrase("Quantile (ranks)")
    short_label = phrase("Quantile")
    technical_name = "a rank-based quantile transformation"
    summary = phrase(
        "Replaces each value by its rank, spread evenly from 0 to 1 or as a bell curve."
    )
    when_to_use = phrase(
        "Use it when only the order matters, or outliers are too wild for anything else."
    )
    caveat = phrase(
        "Distances between values are lost, and the recipe holds values from your data."
    )
    changes_shape = True
    holds_data = True
    takes_arrays = False
    landmarks = Landmarks.MEDIAN_AND_QUARTILES
    learns: ClassVar[Mapping[str, type]] = {"count": float, "values": list, "ranks": list}
    parameters = (
        Choice(
            key="output",
            label=phrase("Shape"),
            help=phrase("Equal values always share their middle rank, so ties stay as tall bars."),
            default="uniform",
            options={"uniform": phrase("Even, from 0 to 1"), "normal": phrase("Bell curve")},
        ),
    )

    def is_sound(self, learned: Learned) -> bool:
        values, ranks = np.array(learned["values"]), np.array(learned["ranks"])
        return bool(
            0 < len(values) == len(ranks) <= MAX_POINTS
            and (values[1:] > values[:-1]).all()
            and (ranks[1:] > ranks[:-1]).all()
            and 1 <= ranks[0] <= ranks[-1] <= learned["count"]
        )

    def limits(self, settings: Settings, learned: Learned) -> tuple[float, float]:
        return learned["values"][0], learned["values"][-1]

    def fit(self, samples: Samples, settings: Settings) -> Fits:
        return Fits.gathered([_ranked(ordered, settings) for ordered in samples])

    def apply(self, values: Floats, settings: Settings, learned: Learned) -> Floats:
        ranks = np.interp(values, learned["values"], learned["ranks"])
        # With one stored point, NumPy would give a blank that point's rank.
        return np.where(np.isnan(values), np.nan, _scores(ranks, learned["count"], settings))

    def invert(self, values: Floats, settings: Settings, learned: Learned) -> Floats:
        from scipy.special import ndtr

        count, is_normal = learned["count"], settings["output"] == "normal"
        ranks = ndtr(values) * count + 0.5 if is_normal else values * (count - 1) + 1
        # A rank that misses a stored one by rounding would land far off beside a huge gap.
        whole = np.round(2 * ranks) / 2
        ranks = np.where(np.abs(ranks - whole) < 1e-14 * count, whole, ranks)
        return np.where(
            np.isnan(values), np.nan, np.interp(ranks, learned["ranks"], learned["values"])
        )

    def expression(
        self, x: str, settings: Settings, learned: Learned, syntax: Syntax
    ) -> str | None:
        if not syntax.has_numpy:
            return None
        ranks = f"np.interp({x}, {learned['values']!r}, {learned['ranks']!r}) + 0 * {x}"
        count = learned["count"]
        if settings["output"] == "normal":
            return f"np.vectorize(NormalDist().inv_cdf, [float])(({ranks} - 0.5) / {count!r})"
        return f"(({ranks} - 1) / {count - 1!r})" if count > 1 else f"(0.5 + 0 * {x})"

    def formula(self, settings: Settings, learned: Learned | None = None) -> Message:
        rank = phrase("rank")
        if settings["output"] == "normal":
            count = figure(learned["count"]) if learned else "n"
            share = Message("({rank} − {half}) ÷ {n}", {"rank": rank, "half": 0.5, "n": count})
            return note("normal score of {share}", share=share)
        divisor = figure(learned["count"] - 1) if learned else "(n − 1)"
        return Message("({rank} − 1) ÷ {divisor}", {"rank": rank, "divisor": divisor})


def _ranked(ordered: Floats, settings: Settings) -> tuple[Learned, Message | None]:
    count = float(len(ordered))
    starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
    values, ranks = ordered[starts], (starts + 1 + np.append(starts[1:], count)) / 2
    kept = _telling_points(values, ranks, count, settings)
    learned = {"count": count, "values": values[kept].tolist(), "ranks": ranks[kept].tolist()}
    return learned, _ALL_TIED if len(values) == 1 else None


def _scores(ranks: Floats, count: float, settings: Settings) -> Floats:
    from scipy.special import ndtri

    if settings["output"] == "normal":
        return np.asarray(ndtri((ranks - 0.5) / count))
    return (ranks - 1) / (count - 1) if count > 1 else ranks / 2


def _telling_points(values: Floats, ranks: Floats, count: float, settings: Settings) -> Indices:
    """Choose the points to store: an even spread, then those that interpolation misses most."""
    if len(values) <= MAX_POINTS:
        return np.arange(len(values))
    wanted = _scores(ranks, count, settings)
    # Even steps in the normal score keep the sparse tails, where every value counts.
    bell = _scores(ranks, count, {"output": "normal"})
    in_tails = np.searchsorted(bell, np.linspace(bell[0], bell[-1], 2 * _POINTS_PER_ROUND))
    even = np.linspace(0, len(values) - 1, 2 * _POINTS_PER_ROUND).round().astype(np.intp)
    kept = np.union1d(even, in_tails)
    for _ in range((MAX_POINTS - len(kept)) // _POINTS_PER_ROUND):
        found = _scores(np.interp(values, values[kept], ranks[kept]), count, settings)
        misses = np.abs(found - wanted)
        stretches = np.split(misses, kept[1:-1])
        worst = kept[:-1] + np.array([np.argmax(stretch) for stretch in stretches], np.intp)
        kept = np.union1d(
            kept, worst[np.argsort(-misses[worst], kind="stable")[:_POINTS_PER_ROUND]]
        )
    return kept
