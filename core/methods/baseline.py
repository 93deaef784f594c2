"""Subtracting the mean of the baseline rows. It comes before a column's own steps."""

from core.base.messages import phrase
from core.methods.contract import Fits, Learned, floats
from core.methods.linear import Line, LinearMethod, Terms, moments
from core.methods.parameters import Settings
from core.methods.samples import Samples


class Baseline(LinearMethod):
    id = "baseline"
    label = short_label = phrase("Baseline")
    technical_name = phrase("baseline subtraction")
    learns = floats("mean")

    def fit(self, samples: Samples, settings: Settings) -> Fits:
        return Fits({"mean": moments(samples).mean})

    def line(self, settings: Settings, learned: Learned) -> Line:
        return Line(learned["mean"])

    def terms(self, settings: Settings) -> Terms:
        return phrase("baseline"), None
