"""What the user asked for one column: its tick, its steps and its missing codes."""

from dataclasses import dataclass, field, replace
from typing import Self

from core.steps import METHODS, Choice, Method
from core.plan.score import Score
from core.plan.step import KindOfSd, Step, kinds_of_sd, with_sd
from core.table.column import Column, MissingCode
from core.table.labels import NO_DETAILS, Details
from core.table.roles import Role, role_of
from core.table.source import ReadOptions
from core.table.suspects import sure_codes
from core.table.table import Heading

DEFAULT_STEPS = (Step.of(METHODS["standard"]),)
NO_STEPS = (Step.of(METHODS["none"]),)


@dataclass(frozen=True)
class ColumnFacts:
    """One column's part of a plan. An unticked column remembers its steps."""

    name: str
    heading: Heading
    role: Role
    ticked: bool
    steps: tuple[Step, ...] = DEFAULT_STEPS
    missing_codes: tuple[MissingCode, ...] = ()
    assumed_codes: tuple[float, ...] = ()  # those of them that the user did not declare
    keeps_codes: bool = False  # the user says that even -9999 is a number
    blank_impossible: bool = False  # leave a value with no result blank, instead of refusing
    tried: tuple[Step, ...] = field(default=(), compare=False)  # each method's latest settings
    label_details: Details = NO_DETAILS  # beyond those that its labels plainly need
    score: Score | None = None  # if it is no column of the table
    is_auto_unticked: bool = field(default=False, compare=False)  # unticked, but not by the user

    @classmethod
    def default_for(cls, column: Column, name: str, heading: Heading, options: ReadOptions) -> Self:
        column = column.without(options.missing)
        assumed = () if options.keep_codes or not column.is_numeric else sure_codes(column.values)
        role, codes = role_of(column.without(assumed), name), options.missing + assumed
        ticked = role is Role.MEASUREMENT
        return cls(name, heading, role, ticked, DEFAULT_STEPS, codes, assumed, options.keep_codes)

    @classmethod
    def for_score(cls, name: str, score: Score) -> Self:
        return cls(name, Heading(name, 0), Role.SCORE, True, NO_STEPS, score=score)

    @property
    def is_rank(self) -> bool:
        return bool(self.score and self.score.how == "rank")

    @property
    def can_be_scaled(self) -> bool:
        return not self.role.is_text and self.role is not Role.EMPTY

    def with_tick(self, ticked: bool) -> "ColumnFacts":
        ticked = (ticked and self.can_be_scaled) or self.score is not None
        if ticked == self.ticked and not self.is_auto_unticked:
            return self
        return replace(self, ticked=ticked, is_auto_unticked=False)

    def set_aside(self) -> "ColumnFacts":
        """Untick it for as long as a job or a stage has another use for it."""
        return replace(self.with_tick(False), is_auto_unticked=self.ticked or self.is_auto_unticked)

    def taken_up(self) -> "ColumnFacts":
        return self.with_tick(True) if self.is_auto_unticked else self

    def with_missing(self, codes: tuple[MissingCode, ...], column: Column) -> "ColumnFacts":
        """Declare missing codes. Without them, a column of text may turn out to be numbers."""
        if not codes and not self.missing_codes:
            return self
        role = role_of(column.without(codes), self.name)
        ticked = self.ticked if self.can_be_scaled else role is Role.MEASUREMENT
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

    def last_step(self, method: Method) -> Step:
        """Give the method with the settings that it last had here."""
        used = (step for step in (*self.steps, *self.tried) if step.method is method)
        return next(used, None) or Step.of(method)

    def with_advice(self, step: Step) -> "ColumnFacts":
        """Use a suggested step, but keep the conventions that the user chose, such as N − 1."""
        last = self.last_step(step.method)
        for parameter in step.method.parameters:
            if isinstance(parameter, Choice) and parameter.advanced:
                step = step.having(parameter.key, last.settings[parameter.key])
        return self.with_steps((step,))

    def matching(self, sd: KindOfSd) -> "ColumnFacts":
        is_matched = kinds_of_sd(self.steps) <= {sd}
        return self if is_matched else replace(self, steps=with_sd(self.steps, sd))

    def with_steps(self, steps: tuple[Step, ...]) -> "ColumnFacts":
        """Use these steps, and tick the column: choosing a method is asking for it."""
        if steps == self.steps:
            return self.with_tick(True)
        tried = tuple({step.method: step for step in (*self.tried, *self.steps)}.values())
        # Consent to lose values was given for these methods, and not for others.
        consent = self.blank_impossible and _methods(steps) == _methods(self.steps)
        return replace(self, steps=steps, blank_impossible=consent, tried=tried).with_tick(True)


def _methods(steps: tuple[Step, ...]) -> list[Method]:
    return [step.method for step in steps]
