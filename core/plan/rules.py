"""What a plan says about rows. Columns go by their positions."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from datetime import date
from typing import TYPE_CHECKING, Final, Literal, Self, TypeGuard

from core.table.dates import DateOrder

if TYPE_CHECKING:
    from core.plan.step import Step

MAX_SEED = 2**31 - 1


@dataclass(frozen=True)
class _OnColumn:
    position: int

    @property
    def positions(self) -> set[int]:
        return {self.position}

    @property
    def is_valid(self) -> bool:
        return True

    def remapped(self, new_position: Callable[[int], int]) -> Self:
        return replace(self, position=new_position(self.position))


@dataclass(frozen=True)
class Values(_OnColumn):
    """Picks the rows that have one of these values. It has none if they were IDs or names."""

    values: tuple[str, ...]
    negated: bool = False  # it picks all other rows instead


@dataclass(frozen=True)
class Between(_OnColumn):
    """Picks the rows in a range of numbers, or of days like 2026-01-31, with both its ends."""

    low: float | str | None = None
    high: float | str | None = None
    negated: bool = False

    @property
    def is_valid(self) -> bool:
        ends = [end for end in (self.low, self.high) if end is not None]
        try:
            days = [date.fromisoformat(end).isoformat() for end in ends if isinstance(end, str)]
        except ValueError:
            return False
        return bool(ends) and days in ([], ends)


@dataclass(frozen=True)
class Wells(_OnColumn):
    """Picks these wells on every plate, except on the `plates` that have wells of their own."""

    wells: tuple[str, ...]
    plate: int | None = None  # the column that names those
    plates: tuple[tuple[str, tuple[str, ...]], ...] = ()

    @property
    def positions(self) -> set[int]:
        return {self.position} if self.plate is None else {self.position, self.plate}

    @property
    def is_valid(self) -> bool:
        return (self.plate is not None) == bool(self.plates)

    def remapped(self, new_position: Callable[[int], int]) -> Self:
        plate = None if self.plate is None else new_position(self.plate)
        return replace(self, position=new_position(self.position), plate=plate)


Rule = Values | Between | Wells
# The rows that all these rules pick, where no rule is all rows. Or each column's `first` number in
# time order, or its first on or after a day, as in `first:2026-01-31`.
Reference = tuple[Rule, ...] | str
FIRST: Final = "first"
FILE_ORDER: Final = "none"


def is_first(reference: Reference | None) -> TypeGuard[str]:
    return isinstance(reference, str)


def rules_of(reference: Reference | None) -> tuple[Rule, ...]:
    return reference if isinstance(reference, tuple) else ()


def positions_of(rules: Iterable[Rule]) -> set[int]:
    return {position for rule in rules for position in rule.positions}


def first_from(day: str | None) -> str:
    return f"{FIRST}:{day}" if day else FIRST


def day_of(reference: Reference | None) -> str | None:
    return reference.partition(":")[2] or None if is_first(reference) else None


def is_valid(reference: Reference | None) -> bool:
    if day := day_of(reference):
        return reference == first_from(day) and Between(0, day).is_valid
    is_known = reference == FIRST or not is_first(reference)
    return is_known and all(rule.is_valid for rule in rules_of(reference))


def is_withheld(rule: Rule) -> bool:
    return isinstance(rule, Values) and not rule.values


def withheld(rule: Rule, positions: Collection[int]) -> Rule:
    """Keep only the column of a rule on one of these columns. A well's name is nobody's."""
    named = rule.plate if isinstance(rule, Wells) else rule.position
    return Values(rule.position, ()) if named in positions else rule


@dataclass(frozen=True)
class RandomSplit:
    share: float = 0.8
    seed: int = 1
    stratify: int | None = None  # a column whose values each give the same share
    kind: Literal["random"] = "random"


@dataclass(frozen=True)
class OrderedSplit:
    """Trains on the first share of each group's rows, rounded down."""

    share: float = 0.8
    kind: Literal["first"] = "first"


@dataclass(frozen=True)
class MarkedSplit:
    rule: Rule
    kind: Literal["marked"] = "marked"


Split = RandomSplit | OrderedSplit | MarkedSplit


@dataclass(frozen=True)
class RowPlan:
    left_out: tuple[Rule, ...] = ()  # the rows that any of these picks
    split: Split | None = None
    groups: tuple[int, ...] = ()
    reference: Reference = ()
    weight: int | None = None  # the column of case weights
    time: int | Literal["none"] | None = None  # a column to sort by, the file's order, or our guess
    dates: DateOrder | None = None

    def __bool__(self) -> bool:
        return self != _ALL_ROWS

    @property
    def reference_rules(self) -> tuple[Rule, ...]:
        return rules_of(self.reference)

    @property
    def role_columns(self) -> set[int]:
        """The columns that say what part a row plays."""
        return replace(self, left_out=()).positions

    @property
    def positions(self) -> set[int]:
        stratify = self.split.stratify if isinstance(self.split, RandomSplit) else None
        used = *self.groups, stratify, self.weight, self.time
        return {p for p in used if isinstance(p, int)} | positions_of(self.rules)

    @property
    def is_valid(self) -> bool:
        """Whether rules that come from a file can be followed."""
        split = self.split
        has_share = not isinstance(split, RandomSplit | OrderedSplit) or 0 < split.share < 1
        has_seed = not isinstance(split, RandomSplit) or 0 <= split.seed <= MAX_SEED
        return has_share and has_seed and is_valid(tuple(self.rules)) and is_valid(self.reference)

    @property
    def rules(self) -> list[Rule]:
        marked = [self.split.rule] if isinstance(self.split, MarkedSplit) else []
        return [*self.left_out, *marked, *self.reference_rules]

    def groups_of(self, step: "Step") -> tuple[int, ...]:
        """Give the columns within whose groups a step works."""
        if not step.has_groups:
            return ()
        return self.groups if step.groups is None else step.groups

    def groups_in_use(self, step: "Step") -> tuple[int, ...]:
        """Give those for whose groups it has numbers once it has learned."""
        return self.groups_of(step) if step.is_learning and step.method.applies_by_group else ()

    def groups_needed(self, step: "Step") -> tuple[int, ...]:
        """Give those that it needs on any table."""
        return self.groups_of(step) if step.follows_time else self.groups_in_use(step)

    def reference_of(self, step: "Step") -> Reference:
        if step.is_learning and step.reference is not None:
            return step.reference
        return self.reference if step.is_learning and step.method.is_scaler else ()

    def remapped(self, new_position: Callable[[int], int]) -> "RowPlan":
        """Give the same rules for a table that has each column at another place."""
        split = self.split
        if isinstance(split, RandomSplit) and split.stratify is not None:
            split = replace(split, stratify=new_position(split.stratify))
        moved = replace(
            self,
            split=split,
            groups=tuple(map(new_position, self.groups)),
            weight=None if self.weight is None else new_position(self.weight),
            time=new_position(self.time) if isinstance(self.time, int) else self.time,
        )
        return moved.with_each(lambda rule: rule.remapped(new_position))

    def with_each(self, change: Callable[[Rule], Rule]) -> "RowPlan":
        split = self.split
        return replace(
            self,
            left_out=tuple(map(change, self.left_out)),
            split=MarkedSplit(change(split.rule)) if isinstance(split, MarkedSplit) else split,
            reference=tuple(map(change, self.reference_rules)) or self.reference,
        )


_ALL_ROWS = RowPlan()
