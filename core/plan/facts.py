"""What is known of one column, apart from what is done to it."""

from dataclasses import dataclass, field, replace
from typing import Self

from core.plan.score import Score
from core.table.answers import with_answers_as_numbers
from core.table.column import Column, MissingCode
from core.table.kinds import Kind
from core.table.labels import NO_DETAILS, Details
from core.table.read_options import ReadOptions
from core.table.role_guessing import role_of
from core.table.roles import Role
from core.table.table import Heading

NAMELESS = "", Heading("", 0)


@dataclass(frozen=True)
class ColumnFacts:
    name: str
    heading: Heading
    role: Role
    ticked: bool
    missing_codes: tuple[MissingCode, ...] = ()
    assumed_codes: tuple[float, ...] = ()  # those of them that the user did not declare
    keeps_codes: bool = False  # the user says that even -9999 is a number
    blank_impossible: bool = False  # leave a value with no result blank, instead of refusing
    label_details: Details = NO_DETAILS  # beyond those that its labels plainly need
    score: Score | None = None  # if it is no column of the table
    chosen_kind: Kind | None = None  # in place of our guess
    words: tuple[str, ...] = ()  # its answers, which count as 1, 2, 3 and so on
    lower_is_better: bool = False
    lowest: float | None = None  # a goalpost, or the end of a rating
    highest: float | None = None
    rating: tuple[float, ...] = ()  # the points that its file's value labels offer
    is_auto_unticked: bool = field(default=False, compare=False)

    @classmethod
    def default_for(
        cls, role: Role, assumed: tuple[float, ...], rating: tuple[float, ...], options: ReadOptions
    ) -> Self:
        ticked, codes = role is Role.MEASUREMENT, options.missing + assumed
        return cls(*NAMELESS, role, ticked, codes, assumed, options.keep_codes, rating=rating)

    @classmethod
    def for_score(cls, name: str, score: Score) -> Self:
        return cls(name, Heading(name, 0), Role.SCORE, True, score=score)

    def named(self, name: str, heading: Heading) -> Self:
        other = object.__new__(type(self))  # `replace` takes five times as long
        vars(other).update(vars(self), name=name, heading=heading)
        return other

    @property
    def is_rank(self) -> bool:
        return bool(self.score and self.score.how == "rank")

    @property
    def can_be_scaled(self) -> bool:
        return not (self.role.is_text or self.role.is_empty)

    @property
    def kind(self) -> Kind:
        """The plan knows which column holds the weights, so ask `Plan.kind_of` for that."""
        return self.chosen_kind or self.role.kind

    @property
    def identifies(self) -> bool:
        """Whether its numbers name things, so that scaling them is nearly always a slip."""
        if self.chosen_kind is None:
            return self.role.identifies
        return self.chosen_kind in (Kind.ID, Kind.TIME)

    @property
    def ends(self) -> tuple[float | None, float | None]:
        return self.lowest, self.highest

    @property
    def rating_ends(self) -> tuple[float | None, float | None]:
        """Its ends or, where none is typed, those of its answer words or value labels."""
        points = range(1, len(self.words) + 1) or self.rating
        offered = [float(point) for point in points if point not in self.missing_codes]
        low, high = (offered[0], offered[-1]) if len(offered) > 1 else (None, None)
        return (
            low if self.lowest is None else self.lowest,
            high if self.highest is None else self.highest,
        )

    def read(self, column: Column) -> Column:
        """Give its cells' numbers, with its answer words and without its missing codes."""
        return with_answers_as_numbers(column, self.words).with_missing_codes(self.missing_codes)

    def with_tick(self, ticked: bool) -> "ColumnFacts":
        ticked = self.score is not None or (ticked and self.chosen_kind is not Kind.DROPPED)
        if ticked == self.ticked and not self.is_auto_unticked:
            return self
        return replace(self, ticked=ticked, is_auto_unticked=False)

    def auto_unticked(self) -> "ColumnFacts":
        """Untick it for as long as a job or a step has another use for it."""
        return replace(self.with_tick(False), is_auto_unticked=self.ticked or self.is_auto_unticked)

    def tick_restored(self) -> "ColumnFacts":
        return self.with_tick(True) if self.is_auto_unticked else self

    def with_missing(self, codes: tuple[MissingCode, ...], column: Column) -> "ColumnFacts":
        """Declare missing codes. Without them, a column of text may turn out to be numbers."""
        if not codes and not self.missing_codes:
            return self
        role = self._role_of(replace(self, missing_codes=codes).read(column))
        had_numbers = self.can_be_scaled and (self.ticked or self.role is not Role.MIXED)
        ticked = self.ticked if role is self.role or had_numbers else role is Role.MEASUREMENT
        ticked = ticked and (self.role.is_text or not role.is_text)
        assumed = tuple(code for code in self.assumed_codes if code in codes)
        keeps = self.keeps_codes or assumed != self.assumed_codes
        changed = replace(
            self, missing_codes=codes, assumed_codes=assumed, keeps_codes=keeps, role=role
        )
        return changed.with_tick(ticked)

    def with_words(self, words: tuple[str, ...], column: Column) -> "ColumnFacts":
        if words == self.words:
            return self
        changed = replace(self, words=words, chosen_kind=None)
        role = changed._role_of(changed.read(column))
        return replace(changed, role=role).with_tick(role is Role.MEASUREMENT)

    def after_correction(self, column: Column) -> "ColumnFacts":
        """Let a column of text be scaled, if a correction has made it one of numbers."""
        if self.can_be_scaled:
            return self
        return replace(self, role=self._role_of(self.read(column)))

    def _role_of(self, column: Column) -> Role:
        return Role.MEASUREMENT if self.words and column.count else role_of(column, self.name)
