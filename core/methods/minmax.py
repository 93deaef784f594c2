"""Min-max scaling: the lowest value goes to one end of a range and the highest to the other."""

import numpy as np

from core.base.arrays import Floats
from core.base.messages import Message, error, phrase
from core.methods.contract import Fits, Learned, floats
from core.methods.linear import CONSTANT, Line, LinearMethod, Terms
from core.methods.parameters import Number, Settings, Switch
from core.methods.samples import Samples
from core.methods.syntax import Syntax
from core.numbers.format import figure


class MinMax(LinearMethod):
    id = "minmax"
    label = phrase("Min-max")
    short_label = phrase("Min-max")
    technical_name = "min-max scaling"
    summary = phrase("Fits the values into a range that you choose, usually 0 to 1.")
    when_to_use = phrase("Use it when values must lie within limits, as for many neural networks.")
    caveat = phrase("It does not remove outliers: one extreme value squeezes the rest together.")
    parameters = (
        Number(
            key="low",
            label=phrase("Low end"),
            help=phrase("What the lowest value becomes."),
            default=0.0,
            slider=(-5, 5),
            notch=0.1,
        ),
        Number(
            key="high",
            label=phrase("High end"),
            help=phrase("What the highest value becomes."),
            default=1.0,
            slider=(-5, 5),
            notch=0.1,
        ),
        Switch(
            key="clip",
            label=phrase("Hold future data in this range"),
            help=phrase(
                "When the recipe meets new values beyond the old extremes, they stop at the ends."
            ),
            default=False,
            advanced=True,
        ),
    )
    learns = floats("min", "max")

    def objection(self, settings: Settings) -> Message | None:
        if settings["low"] < settings["high"]:
            return None
        return error(
            "The low end ({low}) must be below the high end ({high}). Change one of them.",
            low=figure(settings["low"]),
            high=figure(settings["high"]),
        )

    def is_sound(self, learned: Learned) -> bool:
        return bool(0 <= learned["max"] - learned["min"] < np.inf)

    def fit(self, samples: Samples, settings: Settings) -> Fits:
        from sklearn.preprocessing import MinMaxScaler

        # Its `scale_` is wrong for tiny units, but the extremes that it finds are exact.
        scaler = MinMaxScaler().fit(samples.ends)
        least, most = scaler.data_min_, scaler.data_max_
        return Fits({"min": least, "max": most}, {CONSTANT: least == most})

    def line(self, settings: Settings, learned: Learned) -> Line:
        return Line(learned["min"], learned["max"] - learned["min"])

    def terms(self, settings: Settings) -> Terms:
        return phrase("min"), phrase("(max − min)")

    def apply(self, values: Floats, settings: Settings, learned: Learned) -> Floats:
        low, high = settings["low"], settings["high"]
        share = super().apply(values, settings, learned)
        # low + (high - low) can miss `high` by a rounding step, so the top counts from `high`.
        scaled: Floats = np.where(
            share < 1,
            np.minimum(low + share * (high - low), high),
            high + (share - 1) * (high - low),
        )
        return scaled.clip(low, high) if settings["clip"] else scaled

    def invert(self, values: Floats, settings: Settings, learned: Learned) -> Floats:
        share = (values - settings["low"]) / (settings["high"] - settings["low"])
        return super().invert(share, settings, learned)

    def limits(self, settings: Settings, learned: Learned) -> tuple[float, float] | None:
        return (learned["min"], learned["max"]) if settings["clip"] else None

    def expression(self, x: str, settings: Settings, learned: Learned, syntax: Syntax) -> str:
        low, high = settings["low"], settings["high"]
        share = super().expression(x, settings, learned, syntax)
        scaled = syntax.plus(syntax.times(share, high - low), low)
        return syntax.clip(scaled, low, high) if settings["clip"] else scaled

    def formula(self, settings: Settings, learned: Learned | None = None) -> Message:
        low, width = settings["low"], settings["high"] - settings["low"]
        stretch = " × {width}" if width != 1 else ""
        shift = f" {'−' if low < 0 else '+'} {{low}}" if low else ""
        line = super().formula(settings, learned)
        parts = {"width": figure(width), "low": figure(abs(low), width)}
        return Message(f"{line.template}{stretch}{shift}", {**line.values, **parts})
