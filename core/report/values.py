"""A setting or a learned number, in the report's words."""

import numpy as np

from core.base.messages import Figure, Message, note, phrase
from core.steps import Choice
from core.steps.parameters import Parameter
from core.numbers.format import exact

LEARNED = phrase("learned from the data")
NAMED, SEMICOLON = phrase("{method}: {detail}"), phrase("; ")


def setting_in_words(parameter: Parameter, value: object) -> Message | Figure:
    return parameter.options[str(value)] if isinstance(parameter, Choice) else spelled(value)


def spelled(value: object) -> Message | Figure:
    if value is None:
        return LEARNED
    if isinstance(value, list | np.ndarray):
        return note("{count:,} points", count=len(value))
    if isinstance(value, float):
        return phrase("none") if np.isnan(value) else Figure(exact(value))
    return phrase("yes") if value else phrase("no")
