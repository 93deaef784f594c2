"""No step, for a column that is only filled, evened out or scored."""

from core.base.arrays import Floats
from core.base.messages import Message, phrase
from core.methods.contract import Fits, Learned, Method, floats
from core.methods.parameters import Settings
from core.methods.samples import Samples
from core.methods.syntax import Syntax


class NoStep(Method):
    id = "none"
    label = phrase("No step")
    short_label = phrase("No step")
    technical_name = phrase("no scaling")
    summary = phrase("Leaves the values as they are.")
    when_to_use = phrase("Use it for a column that is only filled, evened out or put into a score.")
    caveat = phrase("It does not put columns on a common scale.")
    learns = floats()

    def fit(self, samples: Samples, settings: Settings) -> Fits:
        return Fits({})

    def apply(self, values: Floats, settings: Settings, learned: Learned) -> Floats:
        return values

    def invert(self, values: Floats, settings: Settings, learned: Learned) -> Floats:
        return values

    def expression(self, x: str, settings: Settings, learned: Learned, syntax: Syntax) -> str:
        return x

    def formula(self, settings: Settings, learned: Learned | None = None) -> Message:
        return Message("x")
