"""Subtracting the mean of some rows, such as blank wells or a reference gene."""

import numpy as np

from core.base.arrays import Floats
from core.base.messages import Message, note, phrase
from core.steps.contract import Family, Fits, Learned, Usage, floats
from core.steps.linear import Line, LinearMethod, Terms, moments
from core.steps.parameters import Choice, Settings
from core.steps.samples import Samples
from core.steps.transformers import Transformers

_CENTRES = {"mean": phrase("mean"), "median": phrase("median")}
_ROUNDING_NOISE = 1e-14  # of a mean, as a share of its size


class Subtract(LinearMethod):
    id = "subtract"
    family = Family.COMPARE
    label = phrase("Subtract a baseline")
    short_label = phrase("Subtract")
    technical_name = phrase("baseline subtraction")
    summary = phrase("Takes off the mean of the rows that you choose.")
    when_to_use = phrase("Use it for blank wells, a reference gene in qPCR, or batch effects.")
    is_scaler = False
    learns = floats("baseline")
    parameters = (
        Choice(
            key="of",
            label=phrase("Subtract the"),
            help=phrase("It is taken over the rows that this step learns from."),
            default="mean",
            options=_CENTRES,
        ),
    )

    def fit(self, samples: Samples, settings: Settings) -> Fits:
        is_mean = settings["of"] == "mean"
        return Fits({"baseline": moments(samples).mean if is_mean else samples.percentile(50)})

    def apply(self, values: Floats, settings: Settings, learned: Learned) -> Floats:
        # Controls that equal the blanks must leave nothing that a later step could divide by.
        results = values - learned["baseline"]
        return np.where(np.abs(results) <= _ROUNDING_NOISE * np.abs(values), 0, results)

    def line(self, settings: Settings, learned: Learned) -> Line:
        return Line(learned["baseline"])

    def sentence(self, settings: Settings, usage: Usage) -> Message | None:
        if usage.rows is None or settings["of"] != "mean":
            return None
        rows = (
            note("{rows}, within each group,", rows=usage.rows) if usage.is_grouped else usage.rows
        )
        if usage.is_first:
            return note("The mean of {rows} was subtracted first.", rows=rows)
        return note("The mean of {rows} was subtracted next.", rows=rows)

    def transformers(self, settings: Settings, learned: Learned) -> Transformers:
        is_mean = settings["of"] == "mean"
        return ["StandardScaler(with_std=False)" if is_mean else "RobustScaler(with_scaling=False)"]

    def terms(self, settings: Settings) -> Terms:
        return _CENTRES[settings["of"]], None
