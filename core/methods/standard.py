"""Standard scaling: each value's distance from the mean, in standard deviations."""

from core.base.messages import phrase
from core.methods.contract import Fits, Learned, floats
from core.methods.linear import CONSTANT, Line, LinearMethod, Terms, moments
from core.methods.parameters import Choice, Settings, Switch
from core.methods.samples import Samples


class Standard(LinearMethod):
    id = "standard"
    label = phrase("Standard (z-score)")
    short_label = phrase("Standard")
    technical_name = "standardisation"
    summary = phrase("Moves the mean to 0 and makes the standard deviation (SD) 1.")
    when_to_use = phrase("A good first choice for regression, clustering and PCA.")
    caveat = phrase("It does not make data normal, and outliers stay outliers.")
    parameters = (
        Switch(
            key="center",
            label=phrase("Subtract the mean"),
            help=phrase("Turn this off to keep zeros at zero."),
            default=True,
        ),
        Switch(
            key="scale",
            label=phrase("Divide by the SD"),
            help=phrase("Turn this off to centre the values and keep their units."),
            default=True,
        ),
        Choice(
            key="sd",
            label=phrase("Kind of SD"),
            help=phrase("scikit-learn divides by N. R and SPSS divide by N − 1."),
            default="population",
            options={"population": phrase("N, as STDEV.P"), "sample": phrase("N − 1, as STDEV.S")},
            advanced=True,
        ),
    )
    learns = floats("mean", "sd", "mean_remainder")

    def is_sound(self, learned: Learned) -> bool:
        return bool(learned["sd"] >= 0)

    def fit(self, samples: Samples, settings: Settings) -> Fits:
        found = moments(samples, unbiased=settings["sd"] == "sample")
        return Fits(found.learned, {CONSTANT: (found.sd == 0) & settings["scale"]})

    def line(self, settings: Settings, learned: Learned) -> Line:
        spread = learned["sd"] if settings["scale"] else 1.0
        if not settings["center"]:
            return Line(spread=spread)
        return Line(learned["mean"], spread, learned["mean_remainder"])

    def terms(self, settings: Settings) -> Terms:
        centre = phrase("mean") if settings["center"] else None
        return centre, phrase("SD") if settings["scale"] else None
