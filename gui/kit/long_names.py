"""Telling long names apart in little room, such as a form's questions that start alike."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

_LEAST_LENGTH = 30  # a shorter name is read best whole
_LEAST_SHARED = 2  # words


def own_part(name: str, others: Iterable[str]) -> str:
    """Leave out the opening and closing words that it shares with any of the others."""
    if len(name) < _LEAST_LENGTH:
        return name
    words, theirs = name.split(), [other.split() for other in others if other != name]
    start = max((_shared(words, other) for other in theirs), default=0)
    end = max((_shared(words[::-1], other[::-1]) for other in theirs), default=0)
    own = words[start : len(words) - end]
    return "…" * bool(start) + " ".join(own) + "…" * bool(end) if own else name


def _shared(words: Sequence[str], others: Sequence[str]) -> int:
    count = sum(takewhile(bool, (a == b for a, b in zip(words, others, strict=False))))
    return count if count >= _LEAST_SHARED else 0
