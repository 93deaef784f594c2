"""Mean normalisation: the distance from the mean, as a share of the range."""

from core.base.arrays import Floats
from core.base.messages import phrase
from core.methods.contract import Fit, Learned, floats
from core.methods.linear import CONSTANT, Line, LinearMethod, Terms, moments
from core.methods.parameters import Settings


class Mean(LinearMethod):
    id = "mean"
    label = phrase("Mean normalisation")
    short_label = phrase("Mean")
    technical_name = "mean normalisation"
    summary = phrase("Moves the mean to 0 and makes the range 1 wide.")
    when_to_use = phrase("Use it to centre values and keep them between −1 and 1.")
    caveat = phrase("It does not remove outliers: one extreme value squeezes the rest together.")
    learns = floats("mean", "mean_remainder", "range")

    def is_sound(self, learned: Learned) -> bool:
        return bool(learned["range"] >= 0)

    def fit(self, columns: Floats, settings: Settings) -> list[Fit]:
        widths = (columns[-1] - columns[0]).tolist()
        return [
            Fit(
                {"mean": own.mean, "mean_remainder": own.remainder, "range": width},
                None if width else CONSTANT,
            )
            for own, width in zip(moments(columns), widths, strict=True)
        ]

    def line(self, settings: Settings, learned: Learned) -> Line:
        return Line(learned["mean"], learned["range"], learned["mean_remainder"])

    def terms(self, settings: Settings) -> Terms:
        return phrase("mean"), phrase("(max − min)")
