"""What the user asked for: which columns to scale, and with which steps."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from core.column import Column
from core.messages import Refusal, error, excerpt
from core.methods import METHODS, Method, Settings
from core.roles import Role, role_of
from core.table import Table, told_apart


@dataclass(frozen=True)
class Step:
    """A method with a value for each of its parameters, in their declared order."""

    method: Method
    values: tuple[object, ...]

    @classmethod
    def of(cls, method: Method, **settings: object) -> "Step":
        return cls(method, tuple(settings.get(p.key, p.default) for p in method.parameters))

    @classmethod
    def read(cls, text: str) -> "Step":
        """Read a step as the commands spell it: `minmax` or `minmax:low=-1,high=1`."""
        method_id, _, pairs = text.partition(":")
        method = METHODS.get(method_id.strip().lower())
        if method is None:
            raise Refusal(
                error(
                    "There is no method named {name}. The methods are: {known}.",
                    name=excerpt(method_id),
                    known=", ".join(METHODS),
                )
            )
        declared = {parameter.key: parameter for parameter in method.parameters}
        settings = {}
        for pair in filter(None, pairs.split(",")):
            key, _, value = (part.strip() for part in pair.partition("="))
            if key not in declared:
                raise Refusal(
                    error(
                        "The method {method} has no setting {key}. Its settings are: {known}.",
                        method=method.id,
                        key=excerpt(key),
                        known=", ".join(declared) or "none",
                    )
                )
            settings[key] = declared[key].read(value)
        return cls.of(method, **settings)

    @cached_property
    def settings(self) -> Settings:
        keys = (parameter.key for parameter in self.method.parameters)
        return dict(zip(keys, self.values, strict=True))

    def having(self, key: str, value: object) -> "Step":
        return Step.of(self.method, **{**self.settings, key: value})


DEFAULT_STEPS = (Step.of(METHODS["standard"]),)


@dataclass(frozen=True)
class ColumnPlan:
    """One column's part of a plan. An unticked column remembers its steps."""

    name: str
    role: Role
    ticked: bool
    steps: tuple[Step, ...] = DEFAULT_STEPS
    missing_codes: tuple[str, ...] = ()

    @property
    def can_be_scaled(self) -> bool:
        return self.role not in (Role.TEXT, Role.EMPTY)

    def with_tick(self, ticked: bool) -> "ColumnPlan":
        return replace(self, ticked=ticked and self.can_be_scaled)

    def with_missing(self, codes: tuple[str, ...], column: Column) -> "ColumnPlan":
        """Declare missing codes. Without them, a column of text may turn out to be numbers."""
        role = role_of(column.without(codes), self.name)
        ticked = self.ticked if self.can_be_scaled else role is Role.MEASUREMENT
        return replace(self, missing_codes=codes, role=role).with_tick(ticked)

    def with_steps(self, steps: tuple[Step, ...]) -> "ColumnPlan":
        """Use these steps, and tick the column: choosing a method is asking for it."""
        return replace(self, steps=steps).with_tick(True)


@dataclass(frozen=True)
class Plan:
    """A ColumnPlan for every column of a table, by position."""

    columns: tuple[ColumnPlan, ...] = ()

    @classmethod
    def default_for(cls, table: Table) -> "Plan":
        """Standardise the measurements, and leave the rest alone."""
        roles = map(role_of, table.columns, table.names)
        return cls(
            tuple(
                ColumnPlan(name, role, ticked=role is Role.MEASUREMENT)
                for name, role in zip(table.names, roles, strict=True)
            )
        )

    def __getitem__(self, position: int) -> ColumnPlan:
        return self.columns[position]

    @cached_property
    def ticked(self) -> tuple[int, ...]:
        return tuple(position for position, column in enumerate(self.columns) if column.ticked)

    @cached_property
    def scalable(self) -> tuple[int, ...]:
        return tuple(p for p, column in enumerate(self.columns) if column.can_be_scaled)

    @cached_property
    def scaled_names(self) -> dict[int, str]:
        """Names for the ticked columns' results, where they stand beside the originals."""
        names = [column.name for column in self.columns]
        distinct = told_apart([*names, *(f"{names[position]}_scaled" for position in self.ticked)])
        return dict(zip(self.ticked, distinct[len(names) :], strict=True))

    def carried_over(self, old: Table, new: Table) -> "Plan":
        """Keep the settings when the same file is read another way."""
        by_name = {name: position for position, name in enumerate(told_apart(old.names))}
        columns = list(Plan.default_for(new).columns)
        for position, name in enumerate(told_apart(new.names)):
            same_columns = old.width == new.width and old.source.sheet == new.source.sheet
            source = position if same_columns else by_name.get(name)
            if source is None:
                continue
            was, fresh = self[source], columns[position]
            if was.missing_codes:
                fresh = fresh.with_missing(was.missing_codes, new.columns[position])
            renamed = was.name != old.names[source]
            chosen = was.role is fresh.role or was.ticked != (was.role is Role.MEASUREMENT)
            kept = replace(was, name=was.name if renamed else fresh.name, role=fresh.role)
            columns[position] = kept.with_tick(was.ticked if chosen else fresh.ticked)
        return Plan(tuple(columns))

    def with_missing(
        self, table: Table, positions: Iterable[int], codes: tuple[str, ...]
    ) -> "Plan":
        columns = list(self.columns)
        for position in positions:
            columns[position] = self[position].with_missing(codes, table.columns[position])
        return Plan(tuple(columns))

    def changed(
        self, positions: Iterable[int], change: Callable[[ColumnPlan], ColumnPlan]
    ) -> "Plan":
        columns = list(self.columns)
        for position in positions:
            columns[position] = change(columns[position])
        return Plan(tuple(columns))
