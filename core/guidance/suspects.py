"""Values that probably mean "missing", and would spoil any scaling."""

import re
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.messages import Figure, Message, excerpt, phrase, warning
from core.numbers import exact, figure

_TYPICAL_CODE = re.compile(r"-?(9{2,}(\.9+)?|9\.9+|8{3,}|7{3,})|-9|-1")
_NEIGHBOURS = 10


@dataclass(frozen=True)
class Suspect:
    value: float
    message: Message


def suspects_in(ordered: Floats) -> tuple[Suspect, ...]:
    """Look at both ends for a code like -999, then for zeros set apart from all other values."""
    distinct, counts = np.unique(ordered, return_counts=True)
    found = []
    for end in (0, -1):
        if len(distinct) < 3 or len(ordered) < 5:
            break
        value, rest = float(distinct[end]), np.delete(distinct, end)
        gap, span = abs(rest[end] - value), rest[-1] - rest[0]
        lone_negative = value < 0 <= rest[0] and gap > (1.5 if rest[0] > 0 else 5) * _spacing(rest)
        if _TYPICAL_CODE.fullmatch(exact(value)) and (
            gap > span * (1 if len(rest) > 3 else 5) or lone_negative
        ):
            wording = phrase(
                (
                    "{value} appears once, far from the rest. It looks like a code for missing.",
                    "{value} appears {count:,} times, far from the rest. It looks like a code for "
                    "missing.",
                )
            )
            found.append(
                Suspect(value, warning(wording, value=Figure(exact(value)), count=counts[end]))
            )
            distinct, counts = rest, np.delete(counts, end)
    is_spike = (
        len(distinct) > _NEIGHBOURS and distinct[0] == 0 and 1 < counts[0] <= len(ordered) / 2
    )
    if is_spike and distinct[1] > 5 * _spacing(distinct[1:]):
        message = warning(
            "{count:,} values are 0, but the next lowest is {next}. If 0 means “not measured”, it "
            "spoils any scaling.",
            count=counts[0],
            next=figure(distinct[1]),
        )
        found.append(Suspect(0.0, message))
    return tuple(found)


def suspect_notices(ordered: Floats, name: str) -> list[Message]:
    return [
        warning("{column}: {doubt}", column=excerpt(name), doubt=own.message)
        for own in suspects_in(ordered)
    ]


def _spacing(distinct: Floats) -> float:
    """Give the usual step between the lowest values."""
    return float(np.median(np.diff(distinct[:_NEIGHBOURS])))
