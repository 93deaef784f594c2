"""A new column that is made of others."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from core.base.messages import Message, error, note, phrase, truncated_list
from core.numbers.format import format_number
from core.plan.rule_words import columns_of
from core.plan.step import Names

ScoreKind = Literal["mean", "sum", "prorated", "geometric", "rank"]
ROUNDING_NOISE = 1e-12  # of the sizes of a sum's parts, or of a score that ties with another
MOST_PLACES = 15
SCORES: dict[ScoreKind, Message] = {
    "mean": phrase("mean"),
    "sum": phrase("sum"),
    "prorated": phrase("prorated sum"),
    "geometric": phrase("geometric mean"),
    "rank": phrase("rank"),
}


@dataclass(frozen=True)
class Term:
    position: int  # of a column, or of an earlier score
    weight: float = 1.0


@dataclass(frozen=True)
class Score:
    """A score's rank is one too, with that score as its only term."""

    how: ScoreKind
    terms: tuple[Term, ...]
    least: int | None = None  # how many terms must be present. None is all of them.
    groups: tuple[int, ...] = ()  # the columns within whose groups a rank counts
    places: int | None = None  # to which a rank first rounds its score

    @property
    def positions(self) -> list[int]:
        return [term.position for term in self.terms]

    @property
    def objection(self) -> Message | None:
        """Why it cannot work on any table, if so."""
        weights = np.array([term.weight for term in self.terms])
        if not len(weights):
            return error("{column} is made of no columns. Choose some for it.")
        if self.least is not None and not 0 < self.least <= len(weights):
            wording = error(
                "{column} has {terms} terms, so it can ask for 1 to {terms} to be present."
            )
            return wording.with_values(terms=len(weights))
        is_void = abs(weights.sum()) <= ROUNDING_NOISE * np.abs(weights).sum()
        if not weights.any() or (is_void and self.how != "sum"):
            return error("The weights of {column} add up to 0. Raise one of them.")
        if self.how == "geometric" and (weights < 0).any():
            return error("{column} is a geometric mean, which takes no weight below 0. Raise it.")
        if not 0 <= (self.places or 0) <= MOST_PLACES:
            return error("{column} can round to 0 to {limit} decimal places.", limit=MOST_PLACES)
        return None

    def remapped(self, new_position: Callable[[int], int]) -> "Score":
        terms = (replace(term, position=new_position(term.position)) for term in self.terms)
        return replace(self, terms=tuple(terms), groups=tuple(map(new_position, self.groups)))

    def in_words(self, names: Names, limit: int = 8) -> Message:
        terms = [
            names[term.position]
            if term.weight == 1
            else note(
                "{name} (weight {weight})",
                name=names[term.position],
                weight=format_number(term.weight),
            )
            for term in self.terms[: limit + 1]
        ]
        words = note(
            "the {kind} of {terms}", kind=SCORES[self.how], terms=truncated_list(terms, limit)
        )
        if self.places is not None:
            words = note(
                "{score}, rounded to {places} decimal places", score=words, places=self.places
            )
        if self.groups:
            words = note(
                "{score}, within each {columns}",
                score=words,
                columns=columns_of(self.groups, names),
            )
        if self.least is None:
            return words
        wording = note(
            ("{score}, where at least 1 is present", "{score}, where at least {count} are present")
        )
        return wording.with_values(score=words, count=self.least)
