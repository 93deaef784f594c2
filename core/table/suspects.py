"""Values that probably mean "missing", and would spoil any scaling."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import numpy as np

from core.base.arrays import Floats
from core.base.messages import Figure, Joined, Message, excerpt, phrase, warning
from core.numbers.format import exact, figure

SURE_CODES = -99.0, -999.0, -9999.0, -999.9
_VALUES_TO_BE_SURE = 10
_TYPICAL_CODE = re.compile(
    r"""(?x) -?(9+(\.9+)? | 8{2,} | 7{2,}) | -1 | -9{2,}0+
    | -999\.25 | -?3276[78] | 65535 | 9\.96921\d*e\+36  # well logs, int16, netCDF"""
)
_MOST_CODES = 4  # at one end, as 96 to 99 are for the kinds of no answer
_NEIGHBOURS = 10
_SLIGHT_GAP, _CLEAR_GAP = 1.5, 5  # in usual steps between values
_RATINGS = frozenset(range(8))
_FAR_CODES = phrase(
    (
        "1 cell holds {values}, far from the rest. That looks like a code for missing.",
        "{count:,} cells hold {values}, far from the rest. That looks like a code for missing.",
    )
)
_ZEROS = phrase(
    "{count:,} values are 0, but the next lowest is {next}. If 0 means “not measured”, it "
    "spoils any scaling."
)


@dataclass(frozen=True)
class Suspect:
    values: tuple[float, ...]
    message: Message


def sure_codes(values: Floats) -> tuple[float, ...]:
    """Find codes like -9999 that lie further below the other values than those span."""
    if np.fmin.reduce(values) not in SURE_CODES:
        return ()
    codes = [code for code in sorted(SURE_CODES) if (values == code).any()]
    while codes:
        others = values[~np.isin(values, codes) & ~np.isnan(values)]
        if len(others) >= _VALUES_TO_BE_SURE and others.min() - codes[-1] > np.ptp(others):
            return tuple(codes)
        codes.pop()  # -99 may be a measurement beside the code -9999
    return ()


def suspects_in(ordered: Floats) -> list[Suspect]:
    """Look at both ends for codes like 999, then for zeros set apart from all other values."""
    found = []
    for direction in (1, -1):
        if codes := _codes_at_end(ordered, direction):
            start, stop = ordered.searchsorted(codes[0]), ordered.searchsorted(codes[-1], "right")
            ordered = ordered[stop:] if direction == 1 else ordered[:start]
            found.append(
                Suspect(
                    codes, warning(_FAR_CODES, values=named_values(codes), count=int(stop - start))
                )
            )
    if len(ordered) and ordered[0] == 0:
        zeros, lowest = int(ordered.searchsorted(0, "right")), _distinct(ordered, 1)[1:]
        is_spike = len(lowest) >= _NEIGHBOURS and 1 < zeros <= len(ordered) / 2
        if is_spike and lowest[0] > max(_CLEAR_GAP * _spacing(lowest), ordered[-1] / 100):
            found.append(Suspect((0.0,), warning(_ZEROS, count=zeros, next=figure(lowest[0]))))
    return found


def suspect_notices(ordered: Floats, name: str) -> list[Message]:
    """Name the suspects. Each notice has their `codes`, for the button that declares them."""
    wording = phrase("{column}: {doubt}")
    return [
        warning(
            wording, column=excerpt(name), doubt=suspect.message, codes=suspect.values
        ).settled_by("missing")
        for suspect in suspects_in(ordered)
    ]


def named_values(codes: Sequence[float]) -> Joined:
    return Joined(
        tuple(Figure(exact(code)) for code in codes), phrase(" and ") if len(codes) == 2 else "; "
    )


def _codes_at_end(ordered: Floats, direction: int) -> tuple[float, ...]:
    """Give the codes at the low end (1) or the high end (-1), from low to high."""
    if len(ordered) < 5 or not _is_like_a_code(float(ordered[::direction][0])):
        return ()
    distinct, far_end = _distinct(ordered, direction), float(ordered[::direction][-1])
    for count in reversed(range(1, _MOST_CODES + 1)):
        codes, rest = distinct[:count], distinct[count:]
        if len(rest) < 2 or not all(map(_is_like_a_code, codes)):
            continue
        gap, span = abs(rest[0] - codes[-1]), abs(far_end - rest[0])
        is_typical = any(_TYPICAL_CODE.fullmatch(exact(code)) for code in codes)
        is_far = gap > span * (1 if len(rest) > 3 else _CLEAR_GAP)  # a few values show no span
        is_lone_negative = direction == 1 and codes[-1] < 0 <= rest[0]
        is_lone_negative &= gap > (_SLIGHT_GAP if rest[0] > 0 else _CLEAR_GAP) * _spacing(rest)
        is_past_a_rating = direction == -1 and len(rest) > 2 and gap > 1 and set(rest) <= _RATINGS
        if is_typical and (is_far or is_lone_negative or is_past_a_rating):
            return tuple(sorted(codes))
    return ()


def _is_like_a_code(value: float) -> bool:
    """Whether it is a typical code, or lies just short of one, as -998 does."""
    towards = 1 if value > 0 else -1
    near = (value + towards * step for step in range(_MOST_CODES if value.is_integer() else 1))
    return value != 0 and any(_TYPICAL_CODE.fullmatch(exact(number)) for number in near)


def _distinct(ordered: Floats, direction: int) -> list[float]:
    """Give the first few different values from one end, without a pass over them all."""
    values: list[float] = []
    while len(ordered) and len(values) < _MOST_CODES + _NEIGHBOURS:
        values.append(float(ordered[::direction][0]))
        place = ordered.searchsorted(values[-1], "right" if direction == 1 else "left")
        ordered = ordered[place:] if direction == 1 else ordered[:place]
    return values


def _spacing(distinct: Sequence[float]) -> float:
    """Give the usual step between the first values."""
    return median(abs(second - first) for first, second in pairwise(distinct[:_NEIGHBOURS]))
