"""A setting or a learned number, in the report's words."""

import numpy as np

from core.base.messages import Figure, Joined, Message, listed, note, phrase
from core.numbers.format import exact
from core.steps import Choice, OptionalNumber, OtherColumn, Parameter

LEARNED = phrase("learned from the data")
NAMED, SEMICOLON = phrase("{method}: {detail}"), phrase("; ")


def setting_in_words(parameter: Parameter, value: object) -> Message | Joined | str:
    """A column comes as its name."""
    if isinstance(parameter, Choice):
        return parameter.options[str(value)]
    if isinstance(parameter, OtherColumn):
        return str(value)
    if isinstance(value, tuple):
        items = [item if isinstance(item, str) else spelled(item) for item in value]
        return listed(items) if items else phrase("none")
    if value is None and isinstance(parameter, OptionalNumber) and parameter.when_empty:
        return parameter.when_empty
    return spelled(value)


def spelled(value: object) -> Message | Figure:
    if value is None:
        return LEARNED
    if isinstance(value, list | np.ndarray):
        return note("{count:,} points", count=len(value))
    if isinstance(value, float):
        return phrase("none") if np.isnan(value) else Figure(exact(value))
    return phrase("yes") if value else phrase("no")
