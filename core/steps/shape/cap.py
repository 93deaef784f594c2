"""Capping, or winsorising: values beyond two percentiles are moved onto them."""

import numpy as np

from core.base.arrays import Floats, Mask
from core.base.messages import Message, note, phrase
from core.numbers.format import format_number
from core.steps.contract import Family, Fits, Landmarks, Learned, Method, floats
from core.steps.parameters import Settings
from core.steps.percentiles import percentile_objection, percentile_pair
from core.steps.samples import Samples
from core.steps.syntax import Syntax


class CapOutliers(Method):
    id = "cap"
    family = Family.SHAPE
    label = phrase("Cap outliers")
    short_label = phrase("Cap")
    technical_name = phrase("winsorising")
    summary = phrase("Pulls the most extreme values back to a limit, and leaves the rest alone.")
    when_to_use = phrase(
        "Use it before another step, when the extremes are errors or should count less."
    )
    caveat = phrase("It cannot be undone: the capped values are lost. The units stay as they are.")
    changes_shape = True
    landmarks = Landmarks.MEDIAN_AND_QUARTILES
    learns = floats("floor", "ceiling")
    parameters = percentile_pair(
        1, phrase("Lower values are raised to it."), phrase("Higher values are lowered to it.")
    )

    def objection(self, settings: Settings) -> Message | None:
        return percentile_objection(settings)

    def is_valid(self, learned: Learned) -> Mask:
        return np.asarray(learned["floor"] <= learned["ceiling"])

    def limits(self, settings: Settings, learned: Learned) -> tuple[float, float]:
        return learned["floor"], learned["ceiling"]

    def fit(self, samples: Samples, settings: Settings) -> Fits:
        floors, ceilings = (samples.percentile(settings[end]) for end in ("low", "high"))
        return Fits({"floor": floors, "ceiling": ceilings})

    def apply(self, values: Floats, settings: Settings, learned: Learned) -> Floats:
        return values.clip(*self.limits(settings, learned))

    def expression(self, x: str, settings: Settings, learned: Learned, syntax: Syntax) -> str:
        return syntax.clip(x, *self.limits(settings, learned))

    def formula(self, settings: Settings, learned: Learned | None = None) -> Message:
        if learned is None:
            return note("x, held between percentiles {low:g} and {high:g}", **settings)
        low, high = self.limits(settings, learned)
        return note(
            "x, held between {low} and {high}",
            low=format_number(low, high - low),
            high=format_number(high, high - low),
        )
