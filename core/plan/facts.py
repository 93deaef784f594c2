"""What is known of one column, apart from what is done to it."""

from dataclasses import dataclass, field, replace
from typing import Self

from core.plan.score import Score
from core.table.column import Column, MissingCode
from core.table.labels import NO_DETAILS, Details
from core.table.roles import Role, role_of
from core.table.source import ReadOptions
from core.table.suspects import sure_codes
from core.table.table import Heading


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
    is_auto_unticked: bool = field(default=False, compare=False)

    @classmethod
    def default_for(cls, column: Column, name: str, heading: Heading, options: ReadOptions) -> Self:
        column = column.without(options.missing)
        assumed = () if options.keep_codes or not column.is_numeric else sure_codes(column.values)
        role, codes = role_of(column.without(assumed), name), options.missing + assumed
        ticked = role is Role.MEASUREMENT
        return cls(name, heading, role, ticked, codes, assumed, options.keep_codes)

    @classmethod
    def for_score(cls, name: str, score: Score) -> Self:
        return cls(name, Heading(name, 0), Role.SCORE, True, score=score)

    @property
    def is_rank(self) -> bool:
        return bool(self.score and self.score.how == "rank")

    @property
    def can_be_scaled(self) -> bool:
        return not self.role.is_text and self.role is not Role.EMPTY

    def with_tick(self, ticked: bool) -> "ColumnFacts":
        ticked = ticked or self.score is not None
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
        role = role_of(column.without(codes), self.name)
        ticked = (
            self.ticked if role is self.role or self.can_be_scaled else role is Role.MEASUREMENT
        )
        ticked = ticked and (self.role.is_text or not role.is_text)
        assumed = tuple(code for code in self.assumed_codes if code in codes)
        keeps = self.keeps_codes or assumed != self.assumed_codes
        changed = replace(
            self, missing_codes=codes, assumed_codes=assumed, keeps_codes=keeps, role=role
        )
        return changed.with_tick(ticked)

    def after_correction(self, column: Column) -> "ColumnFacts":
        """Let a column of text be scaled, if a correction has made it one of numbers."""
        if self.can_be_scaled:
            return self
        return replace(self, role=role_of(column.without(self.missing_codes), self.name))
