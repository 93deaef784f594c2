"""COINr's treatment of outliers: winsorise a few values, or else take logarithms."""

import numpy as np

from core.base.arrays import Flags, Floats
from core.base.messages import Message, error, note, phrase
from core.numbers.format import figure
from core.steps.contract import Family, Fits, Learned, Method, floats
from core.steps.parameters import Number, Settings
from core.steps.samples import Samples
from core.steps.syntax import Syntax

_MOST_SKEW, _MOST_KURTOSIS = 2, 3.5  # both must be exceeded
_LOG_OFFSET = 0.01  # of the range
_LOGGED = note("Pulling in a few values of {column} is not enough, so it gets a logarithm instead.")


class Winsorise(Method):
    id = "winsorise"
    family = Family.SHAPE
    label = phrase("Treat outliers (as COINr)")
    short_label = phrase("Treat outliers")
    technical_name = phrase("winsorising by skewness and kurtosis, or else a logarithm")
    summary = phrase("Pulls in the few values that skew a column, or else takes its logarithm.")
    when_to_use = phrase("Use it for the indicators of an index, before they are scaled.")
    caveat = phrase("The values that are pulled in cannot be recovered.")
    is_scaler = is_vectorised = False
    changes_shape = holds_data = True
    learns = floats("floor", "ceiling", "logged")
    parameters = (
        Number(
            key="most",
            label=phrase("Values to pull in, at most"),
            help=phrase("It stops once the skew is at most 2, or the excess kurtosis at most 3.5."),
            default=5.0,
            slider=(0, 20),
            notch=1,
        ),
    )

    def objection(self, settings: Settings) -> Message | None:
        if settings["most"].is_integer() and 0 <= settings["most"] <= 100:
            return None
        return error("The most values to pull in must be a whole number from 0 to 100.")

    def is_sound(self, learned: Learned) -> Flags:
        return np.asarray(learned["floor"] <= learned["ceiling"])

    def limits(self, settings: Settings, learned: Learned) -> tuple[float, float]:
        return (-np.inf, np.inf) if learned["logged"] else (learned["floor"], learned["ceiling"])

    def fit(self, samples: Samples, settings: Settings) -> Fits:
        return Fits.gathered([_treated(ordered, int(settings["most"])) for ordered in samples])

    def apply(self, values: Floats, settings: Settings, learned: Learned) -> Floats:
        if learned["logged"]:
            return np.asarray(np.log(values - learned["floor"] + _offset(learned)))
        return values.clip(learned["floor"], learned["ceiling"])

    def invert(self, values: Floats, settings: Settings, learned: Learned) -> Floats:
        return np.exp(values) - _offset(learned) + learned["floor"] if learned["logged"] else values

    def expression(self, x: str, settings: Settings, learned: Learned, syntax: Syntax) -> str:
        if not learned["logged"]:
            return syntax.clip(x, learned["floor"], learned["ceiling"])
        shifted = syntax.plus(syntax.plus(x, -learned["floor"]), _offset(learned))
        return syntax.only_if(f"{shifted} > 0", syntax.log(shifted))

    def formula(self, settings: Settings, learned: Learned | None = None) -> Message:
        if learned is None:
            return note(
                "x, with up to {most:g} extremes pulled in, or else its logarithm", **settings
            )
        low, high = learned["floor"], learned["ceiling"]
        if learned["logged"]:
            shift = _offset(learned) - low
            return Message(
                f"ln(x {'−' if shift < 0 else '+'} {{shift}})", {"shift": figure(abs(shift))}
            )
        ends = {"low": figure(low, high - low), "high": figure(high, high - low)}
        return note("x, held between {low} and {high}", **ends)


def _offset(learned: Learned) -> float:
    return float(_LOG_OFFSET * (learned["ceiling"] - learned["floor"]))


def _treated(ordered: Floats, most: int) -> tuple[Learned, Message | None]:
    values = ordered
    for _ in range(most + 1):
        if not (side := _skewed_side(values)):
            return {"floor": values[0], "ceiling": values[-1], "logged": 0.0}, None
        others = values[values != values[-1 if side > 0 else 0]]
        values = values.clip(others[0], others[-1])
    return {"floor": ordered[0], "ceiling": ordered[-1], "logged": 1.0}, _LOGGED


def _skewed_side(ordered: Floats) -> int:
    """Give 1 or -1 if the values fail the test, by Excel's SKEW and KURT, and else 0."""
    n = len(ordered)
    if n < 4 or ordered[0] == ordered[-1]:
        return 0
    shares = (ordered - ordered[n // 2]) / (ordered[-1] - ordered[0])  # so that no power overflows
    z = (shares - shares.mean()) / shares.std(ddof=1)
    squares = z * z
    skew = n / ((n - 1) * (n - 2)) * (squares @ z)
    kurtosis = (n * (n + 1) / (n - 1) * (squares @ squares) - 3 * (n - 1) ** 2) / (
        (n - 2) * (n - 3)
    )
    return int(np.sign(skew)) if abs(skew) > _MOST_SKEW and kurtosis > _MOST_KURTOSIS else 0
