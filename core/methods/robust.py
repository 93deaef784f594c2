"""Robust scaling: the distance from the median, in units of the spread between two percentiles."""

from statistics import NormalDist

import numpy as np

from core.base.arrays import Floats
from core.base.messages import Message, error, phrase, warning
from core.methods.contract import Fit, Landmarks, Learned, floats
from core.methods.linear import CONSTANT, Line, LinearMethod, Terms, lifted
from core.methods.parameters import Choice, Settings, Switch
from core.methods.percentiles import neighbours, percentile_objection, percentile_pair

_NO_SPREAD = warning(
    "{column} has so many equal values that there is no spread between its percentiles. It is "
    "divided by its mean distance from the median instead."
)
_NOISE_IN_ROUNDING_STEPS = 8


class Robust(LinearMethod):
    id = "robust"
    label = phrase("Robust")
    short_label = phrase("Robust")
    technical_name = "robust scaling"
    summary = phrase("Moves the median to 0 and divides by the spread of the middle values.")
    when_to_use = phrase("Use it when a few extreme values would distort the mean and the SD.")
    caveat = phrase("It does not remove outliers. It only stops them from setting the scale.")
    landmarks = Landmarks.MEDIAN_AND_QUARTILES
    parameters = (
        *percentile_pair(
            25, phrase("The spread starts at this value."), phrase("The spread ends at this value.")
        ),
        Switch(
            key="center",
            label=phrase("Subtract the median"),
            help=phrase("Turn this off to keep zeros at zero."),
            default=True,
            advanced=True,
        ),
        Switch(
            key="scale",
            label=phrase("Divide by the spread"),
            help=phrase("Turn this off to centre the values and keep their units."),
            default=True,
            advanced=True,
        ),
        Switch(
            key="unit_variance",
            label=phrase("Match the z-score's size"),
            help=phrase(
                "Adjusts the spread so that bell-shaped data ends up with an SD of about 1."
            ),
            default=False,
            advanced=True,
        ),
        Choice(
            key="percentiles",
            label=phrase("Percentiles"),
            help=phrase(
                "scikit-learn and R use the inclusive kind. SPSS and Minitab use the exclusive."
            ),
            default="inclusive",
            options={
                "inclusive": phrase("As PERCENTILE.INC"),
                "exclusive": phrase("As PERCENTILE.EXC"),
            },
            advanced=True,
        ),
    )
    learns = floats("median", "spread")

    def objection(self, settings: Settings) -> Message | None:
        if objection := percentile_objection(settings):
            return objection
        if settings["unit_variance"] and not 0 < _normal_spread(settings) < np.inf:
            return error(
                "A bell curve has no ends, so the z-score's size (unit_variance) cannot be "
                "matched with a low percentile of 0 or a high one of 100. Use 1 and 99."
            )
        return None

    def is_sound(self, learned: Learned) -> bool:
        return bool(learned["spread"] >= 0)

    def fit(self, columns: Floats, settings: Settings) -> list[Fit]:
        from sklearn.preprocessing import RobustScaler

        # The columns are sorted, so it needs only the rows next to the median and the percentiles.
        middle, pivots, exponents = lifted(columns, [(len(columns) - 1) // 2, len(columns) // 2])
        centres = RobustScaler(with_scaling=False).fit(middle).center_
        rows, percentiles = _deciding_rows(len(columns), settings)
        scaler = RobustScaler(with_centering=False, quantile_range=percentiles)
        scaler.fit(lifted(columns, rows)[0])
        medians = pivots + np.ldexp(centres, exponents)
        spreads = np.ldexp(scaler.scale_, exponents)
        # scikit-learn reports a spread of 0 as 1. A spread of rounding noise is none either,
        # unless the whole column is nearly that narrow.
        noise = _NOISE_IN_ROUNDING_STEPS * np.spacing(np.abs(medians))
        flat = (scaler.scale_ == 1) | (
            (spreads <= noise) & (columns[-1] - columns[0] > 1e4 * noise)
        )
        if settings["unit_variance"]:
            spreads /= _normal_spread(settings)
        distances = np.abs(lifted(columns[:, flat])[0] - centres[flat]).mean(axis=0)
        spreads[flat] = np.ldexp(distances, exponents[flat])
        return [
            Fit(
                {"median": median, "spread": spread},
                (_NO_SPREAD if spread else CONSTANT) if is_flat and settings["scale"] else None,
            )
            for median, spread, is_flat in np.column_stack([medians, spreads, flat]).tolist()
        ]

    def line(self, settings: Settings, learned: Learned) -> Line:
        return Line(
            learned["median"] if settings["center"] else 0.0,
            learned["spread"] if settings["scale"] else 1.0,
        )

    def terms(self, settings: Settings) -> Terms:
        spread = Message("(P{high:g} − P{low:g})", settings)
        return phrase("median") if settings["center"] else None, spread if settings[
            "scale"
        ] else None


def _deciding_rows(count: int, settings: Settings) -> tuple[list[int], tuple[float, ...]]:
    """Give five rows, and the percentiles among them that equal those asked of the column."""
    ends = [
        neighbours(_inclusive(settings[end], count, settings), count) for end in ("low", "high")
    ]
    rows = sorted({row for pair, _ in ends for row in pair})
    percentiles = tuple(25 * (rows.index(pair[0]) + fraction) for pair, fraction in ends)
    return rows + rows[-1:] * (5 - len(rows)), percentiles  # quarters are exact, and thirds not


def _inclusive(percentile: float, count: int, settings: Settings) -> float:
    """Give the inclusive percentile that falls on the same value as the one asked for."""
    if settings["percentiles"] == "inclusive" or count == 1:
        return percentile
    return min(max((percentile * (count + 1) - 100) / (count - 1), 0), 100)


def _normal_spread(settings: Settings) -> float:
    """Give the spread that a bell curve with an SD of 1 has between the two percentiles."""
    low, high = settings["low"] / 100, settings["high"] / 100
    if low == 0 or high == 1:
        return np.inf
    return NormalDist().inv_cdf(high) - NormalDist().inv_cdf(low)
