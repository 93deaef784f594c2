"""One use of a method: its settings, its groups and the rows that it learns from."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import Literal

import numpy as np

from core.base.arrays import Indices
from core.base.cache import lazy, shared
from core.base.messages import Message, Refusal, error, excerpt, listed, phrase
from core.plan.rules import Reference, Rule, positions_of, rules_of, withheld
from core.steps import METHODS, Family, Learned, Method, OtherColumn, Settings
from core.steps.linear import KIND_OF_SD
from core.steps.parameters import SAME_LABELS, sides_of

MAX_STEPS = 16  # for one column
KindOfSd = Literal["population", "sample"]
Names = Sequence[str] | Mapping[int, str]  # of the columns, by position
_NO_COLUMN = error("{method} needs another column. Choose one.").with_kind("question")


@dataclass(frozen=True)
class Step:
    method: Method
    values: tuple[object, ...]  # one for each parameter, in their declared order
    groups: tuple[int, ...] | None = None  # None follows the plan's
    reference: Reference | None = None  # likewise, if it is a scaler

    @classmethod
    def of(cls, method: Method, **settings: object) -> "Step":
        return cls(method, tuple(settings.get(p.key, p.default) for p in method.parameters))

    @classmethod
    def read(cls, text: str, position_of: Callable[[str], int] = int) -> "Step":
        """Read a method and its settings as the commands spell them: `minmax:low=-1,high=1`."""
        method_id, _, pairs = text.partition(":")
        if (method := METHODS.get(method_id.strip().lower())) is None:
            wording = error("There is no method named {name}. The methods are: {known}.")
            raise Refusal(wording.with_values(name=excerpt(method_id), known=", ".join(METHODS)))
        declared = {parameter.key: parameter for parameter in method.parameters}
        settings = dict[str, object]()
        for pair in filter(None, pairs.split(",")):
            key, _, value = (part.strip() for part in pair.partition("="))
            if (parameter := declared.get(key)) is None:
                message = error(
                    "The method {method} has no setting {key}. Its settings are: {known}.",
                    method=method.id,
                    key=excerpt(key),
                    known=listed(declared) if declared else phrase("none"),
                )
                raise Refusal(message)
            read = position_of if isinstance(parameter, OtherColumn) else parameter.read
            settings[key] = read(value)
        return cls.of(method, **settings)

    @lazy
    def settings(self) -> Settings:
        keys = (parameter.key for parameter in self.method.parameters)
        return MappingProxyType(dict(zip(keys, self.values, strict=True)))

    @property
    def short_label(self) -> Message:
        return self.method.short_label_for(self.settings)

    @lazy
    def operands(self) -> dict[str, int]:
        """The other columns whose numbers it uses, by their keys."""
        keys = (p.key for p in self.method.parameters if isinstance(p, OtherColumn))
        return {key: self.settings[key] for key in keys if self.settings[key] is not None}

    @property
    def rules(self) -> tuple[Rule, ...]:
        return rules_of(self.reference)

    @property
    def positions(self) -> set[int]:
        """The columns that it names."""
        return {*(self.groups or ()), *self.operands.values(), *positions_of(self.rules)}

    @property
    def is_learning(self) -> bool:
        return self.method.is_learning(self.settings)

    @property
    def follows_time(self) -> bool:
        return self.method.follows_time(self.settings)

    @property
    def has_groups(self) -> bool:
        """Whether groups would make a difference to it."""
        return self.follows_time or (self.is_learning and self.method.learns_by_group)

    @property
    def objection(self) -> Message | None:
        wanted = sum(isinstance(parameter, OtherColumn) for parameter in self.method.parameters)
        if len(self.operands) < wanted:
            return _NO_COLUMN.with_values(method=self.method.label)
        return self.method.objection(self.settings)

    @property
    def follows_plan(self) -> bool:
        """Whether it has neither groups nor reference rows of its own."""
        return self.groups is None and self.reference is None

    def divides_rows_by(self, position: int) -> bool:
        return self.method.works_across_columns and position in self.operands.values()

    def with_setting(self, key: str, value: object) -> "Step":
        return self.with_settings({key: value})

    def with_settings(self, changes: Settings) -> "Step":
        return replace(self, values=Step.of(self.method, **{**self.settings, **changes}).values)

    def named_settings(self, names: Names) -> Settings:
        """Give its settings for a text, with each column's name in place of its position."""
        keys = (p.key for p in self.method.parameters if isinstance(p, OtherColumn))
        columns = {k: names[self.operands[k]] if k in self.operands else "…" for k in keys}
        return {**self.settings, **columns}

    def formula(self, names: Names = (), learned: Learned | None = None) -> Message:
        return self.method.formula(self.named_settings(names), learned or None)

    def remapped(self, new_position: Callable[[int], int]) -> "Step":
        """Give the same step for a table that has each column at another place."""
        step = self.with_settings(
            {key: new_position(position) for key, position in self.operands.items()}
        )
        groups = self.groups and tuple(map(new_position, self.groups))
        rules = tuple(rule.remapped(new_position) for rule in self.rules)
        return replace(step, groups=groups, reference=rules or self.reference)

    def withholding(self, identifiers: Collection[int]) -> "Step":
        rules = tuple(withheld(rule, identifiers) for rule in self.rules)
        return replace(self, reference=rules or self.reference)

    def with_sd(self, sd: KindOfSd) -> "Step":
        return (
            self
            if self.settings.get(KIND_OF_SD.key, sd) == sd
            else self.with_setting(KIND_OF_SD.key, sd)
        )


Chain = tuple[Step, ...]  # the steps of one column


@dataclass(frozen=True)
class PlannedStep:
    """A step in a plan's list. Those of its columns that are unticked only remember it."""

    step: Step
    columns: frozenset[int]
    tried: tuple[Step, ...] = field(default=(), compare=False)  # other methods' latest settings

    @lazy
    def positions(self) -> Indices:
        return shared(_listed, self.columns)  # as most edits keep the columns

    def step_for(self, method: Method) -> Step:
        """Give its step with that method, and the settings that the method last had here."""
        used = (step for step in (self.step, *self.tried) if step.method is method)
        return replace(
            self.step, method=method, values=(next(used, None) or Step.of(method)).values
        )


def _listed(columns: frozenset[int]) -> Indices:
    return np.fromiter(columns, np.intp, len(columns))


def admit_labels(chain: Sequence[Step]) -> bool:
    """Whether a column of labels can take these. Steps after an encoding pass over its columns."""
    end = next((i + 1 for i, step in enumerate(chain) if step.method.makes_columns), None)
    return bool(chain) and all(step.method.admits_labels(step.settings) for step in chain[:end])


def merged_labels(chain: Sequence[Step]) -> tuple[tuple[str, str], ...]:
    """Pair each label that counts as another with that one."""
    return tuple(sides_of(pair) for s in chain for pair in s.settings.get(SAME_LABELS.key, ()))


def is_filter(step: Step) -> bool:
    return step.method.family is Family.DROP


def kinds_of_sd(steps: Iterable[Step]) -> set[KindOfSd]:
    return {step.settings[KIND_OF_SD.key] for step in steps if KIND_OF_SD.key in step.settings}
