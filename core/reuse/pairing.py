"""Which of a table's columns are which of a recipe's. The window and the commands share this."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from core.base.messages import (
    Joined,
    Message,
    Refusal,
    Severity,
    error,
    excerpt,
    note,
    phrase,
    truncated_list,
)
from core.pipeline.checkup import could_be_scaled, looks_unscaled, not_clearly_scaled
from core.plan.following import with_recipe, without_recipe
from core.plan.plan import Plan
from core.plan.recipe_use import RecipeUse
from core.recipe.recipe import ColumnRecipe
from core.recipe.source import SourceColumn
from core.reuse.find_columns import (
    find_columns,
    find_namesakes,
    find_predictions,
    unscaled_predictions,
    words_in,
)
from core.table.answers import with_answers_as_numbers
from core.table.column import Column
from core.table.names import folded
from core.table.table import Table

_TAKEN = error("The recipe's {column} has no column left, as its own is mapped to another.")
_EITHER = error("{columns} could each hold the scaled values of {column}. Say which one does.")
_PASSED_OVER = note(
    "{column} looks as if it is already in its original units, so it is left as it is."
)
_NO_GROUPS = error(
    "{file} has no column {column}, which gives each row's group. Say which column it is."
)
_NO_INPUT = error("{file} has no column {column}, which the recipe needs. Say which column it is.")
_NO_SHEET = error(
    "The recipe needs {column}, which came from an attached sheet. Attach a sheet that has it."
).with_option("attach")
_BOTH = error("One column cannot both be scaled and stand for {column}. Choose another.")
_ROWS_NEED_ALL = error(
    "The recipe normalises rows across all its columns, so it needs {column} too."
)
_UNPAIRED = note(
    "These look scaled too, but are paired with nothing, and stay as they are: {columns}."
)
_NEEDS_NO_TURNING = note(
    "The recipe did not scale its target {target}, so predictions of it need no turning back."
)
_QUESTIONS_QUOTED = 5


@dataclass(frozen=True, eq=False)
class Pairing:
    """Our own matches, and the user's choices over them. Columns go by their positions."""

    table: Table
    base: Plan
    use: RecipeUse
    found: Mapping[int, ColumnRecipe]
    doubts: Mapping[int, Sequence[int]]  # for a recipe's column, the table's that it could be
    needed: frozenset[int]  # the recipe's columns that must have a partner
    chosen: Mapping[int, ColumnRecipe | None] = field(default_factory=dict)  # None is left alone
    inputs: Mapping[int, int] = field(default_factory=dict)  # for the recipe's rules for rows

    @classmethod
    def of(cls, table: Table, plan: Plan, use: RecipeUse) -> Self:
        """Pair as the plan already does, or else by the columns' names."""
        columns = use.recipe.columns
        if use.backwards:
            use.recipe.check_can_turn_back()
        if use.partners:
            chosen = {position: use.partners[position] for position in plan.ticked}
            return cls(table, plan, use, {}, {}, frozenset(), chosen, use.inputs)
        found, doubts = {}, {}
        for column, positions in zip(columns, find_columns(table, plan, use), strict=True):
            if len(positions) == 1:
                found[positions[0]] = column
            elif positions:
                doubts[column.position] = positions
        if use.backwards:
            found = find_predictions(table, plan, use.recipe) | found
        needed = (
            doubts
            if use.backwards
            else {column.position for column in columns} - use.recipe.dropped
        )
        if (target := use.recipe.scaled_target) and not use.backwards and len(columns) > 1:
            needed = set(needed) - ({target.position} - doubts.keys())  # a test file lacks it
        inputs = use.recipe.inputs
        namesakes = zip(
            inputs, find_namesakes(table, plan, use, inputs) if inputs else (), strict=True
        )
        places = {column.position: positions[0] for column, positions in namesakes if positions}
        return cls(table, plan, use, found, doubts, frozenset(needed), inputs=places)

    @cached_property
    def pairs(self) -> dict[int, ColumnRecipe]:
        """The recipe's column for each position in the table that is converted."""
        kept = {p: column for p, column in self.unchosen.items() if p not in self.already_unscaled}
        return kept | {p: column for p, column in self.chosen.items() if column}

    @cached_property
    def already_unscaled(self) -> frozenset[int]:
        """Predictions may stand beside the true values, which may or may not be scaled."""

        def is_raw(cells: Column, column: ColumnRecipe) -> bool:
            is_in_words = bool(column.words) and not cells.is_numeric
            is_encoded = column.position in self.use.recipe.encoded  # else it would be gone
            return is_in_words or is_encoded or looks_unscaled(cells.sorted_values, column.seen)

        if not self.use.backwards:
            return frozenset()
        pairs, encoded = self.unchosen, self.use.recipe.encoded
        doubtful = not_clearly_scaled(self.table, {p: c.seen for p, c in pairs.items()})
        doubtful += (p for p, column in pairs.items() if column.words or column.position in encoded)
        raw = frozenset(p for p in doubtful if is_raw(self.table.columns[p], pairs[p]))
        is_all = len(raw) == len(self.unchosen) and not any(self.chosen.values())
        return frozenset() if is_all and not self.doubts else raw

    @cached_property
    def questions(self) -> dict[int, Message]:
        """Why each of the recipe's columns that needs a partner has none."""
        partnered = {column.position for column in self.pairs.values()}
        partnered |= {self.found[position].position for position in self.already_unscaled}

        def is_settled(column: int) -> bool:
            if rivals := self.doubts.get(column):
                return any(map(self.chosen.get, rivals)) or all(p in self.chosen for p in rivals)
            return column in partnered

        displaced = {column.position for column in self.found.values()}
        questions = {
            column.position: self._why_unpaired(column, is_displaced=column.position in displaced)
            for column in self.use.recipe.columns
            if column.position in self.needed and not is_settled(column.position)
        }
        for source in self.needed_inputs:
            facts = {"file": self.table.source.origin.name, "column": excerpt(source.name)}
            gives_groups = source.position in self.use.recipe.grouping
            if source.position not in self.inputs:
                questions[source.position] = (
                    _NO_GROUPS if gives_groups else _NO_INPUT
                ).with_values(**facts)
            elif (
                partner := self.pairs.get(self.inputs[source.position])
            ) and partner.position != source.position:
                questions[source.position] = _BOTH.with_values(**facts)
        recipe = self.use.recipe
        for position in questions.keys() & recipe.source.attached_positions:
            if not self.table.source.attached:
                questions[position] = _NO_SHEET.with_values(column=excerpt(recipe.names[position]))
        across = (s.columns for s in recipe.steps if s.step.method.works_across_columns)
        for position in set[int]().union(*across) - partnered - recipe.dropped:
            if not self.use.backwards:
                questions.setdefault(
                    position, _ROWS_NEED_ALL.with_values(column=excerpt(recipe.names[position]))
                )
        return questions

    @property
    def needed_inputs(self) -> list[SourceColumn]:
        recipe = self.use.recipe
        if not self.use.backwards:
            return recipe.needed_inputs
        partnered = {column.position for column in self.pairs.values()}
        steps = (
            saved.step for saved in recipe.steps if not partnered.isdisjoint(saved.fit_indices)
        )
        needed = set(recipe.rows.groups).union(
            *({*recipe.rows.groups_in_use(step), *step.operands.values()} for step in steps)
        )
        return [column for column in recipe.inputs if column.position in needed]

    @cached_property
    def needless(self) -> dict[int, Message]:
        """The predictions that are in the original units already, each with the reason."""
        recipe = self.use.recipe
        if not (self.use.backwards and recipe.target):
            return {}
        reason = _NEEDS_NO_TURNING.with_values(target=excerpt(recipe.target.name))
        return dict.fromkeys(unscaled_predictions(self.table, self.base, recipe), reason)

    @property
    def notices(self) -> list[Message]:
        notices = [self.unscaled_notice(position) for position in sorted(self.already_unscaled)]
        notices += {reason for p, reason in self.needless.items() if p not in self.pairs}
        recipe = self.use.recipe
        for encoded in sorted(recipe.encoded)[:_QUESTIONS_QUOTED] if self.use.backwards else ():
            stem = f"{recipe.names[encoded]}_"  # its own column is gone, so none is paired
            is_here = any(name.startswith(stem) for name in self.table.names)
            if is_here and (reason := recipe.why_one_way(encoded)):
                notices.append(replace(reason, severity=Severity.NOTE))
        paired = {folded(column.name): column for column in self.pairs.values()}
        in_source = set(recipe.source.names)
        forgotten = [
            excerpt(self.base[position].name)
            for position in (self.base.ticked if self.use.backwards else ())
            if position not in self.pairs
            and position not in self.chosen
            and self.table.written_names[position] not in in_source
            and any(
                could_be_scaled(self.table.columns[position].sorted_values, paired[word].seen)
                for word in words_in(self.base[position].name)
                if word in paired
            )
        ]
        return notices + (
            [_UNPAIRED.with_values(columns=truncated_list(forgotten))] if forgotten else []
        )

    @property
    def needs_sheet(self) -> bool:
        return any(question.option == "attach" for question in self.questions.values())

    def unscaled_notice(self, position: int) -> Message:
        return _PASSED_OVER.with_values(column=excerpt(self.base[position].name))

    def text_error(self, position: int) -> Message | None:
        """Say so if a paired column has turned into text."""
        codes = () if self.use.backwards else self.pairs[position].missing_codes
        words = () if self.use.backwards else self.pairs[position].words
        if not (words or self.table.columns.unparsed_counts[position]):
            return None
        column = with_answers_as_numbers(self.table.columns[position], words)
        column = column.with_missing_codes(codes + self.base.declared_codes(position))
        if (
            column.is_numeric
            or not column.unparsed.any()
            or self.pairs[position].labels is not None
        ):
            return None
        return error(
            "{column} holds text in {file}, where the recipe needs numbers: {cells}. Choose "
            "another column for it, or leave it out.",
            column=excerpt(self.base[position].name),
            file=self.table.source.origin.name,
            cells=column.listing(column.unparsed),
        )

    def with_choices(self, choices: Mapping[int, ColumnRecipe | None]) -> Self:
        return replace(self, chosen={**self.chosen, **choices})

    def without_columns(self, columns: Iterable[int]) -> Self:
        """Drop these of the recipe's columns, with their partners."""
        dropped = set(columns)
        return replace(
            self,
            found={p: column for p, column in self.found.items() if column.position not in dropped},
            chosen={p: c for p, c in self.chosen.items() if not c or c.position not in dropped},
            needed=self.needed - dropped,
        )

    def with_partner(self, column: ColumnRecipe, position: int) -> Self:
        """Give a recipe's column this partner alone. The one that had it needs another."""
        losers = [loser.position for loser in (column, self.pairs.get(position)) if loser]
        moved = self.without_columns(losers).with_choices({position: column})
        return replace(moved, needed=moved.needed | set(losers))

    def with_inputs(self, places: Mapping[int, int]) -> Self:
        return replace(self, inputs={**self.inputs, **places})

    def draft(self) -> Plan:
        """Give the plan for the pairs so far. Without its groups, it can convert nothing."""
        use = replace(self.use, partners=self.pairs, inputs=self.inputs)
        if any(position in self.questions for position in (c.position for c in self.needed_inputs)):
            return without_recipe(self.base)
        return with_recipe(self.base, self.table, use)

    def plan(self) -> Plan:
        """Give the plan, or refuse where the window's check-up would ask."""
        blockers = [*self.questions.values(), *filter(None, map(self.text_error, self.pairs))]
        if blockers:  # one after the other, which needs no translation
            quoted = Joined(blockers[:_QUESTIONS_QUOTED], " ")
            option = "attach" if self.needs_sheet else "map"
            raise Refusal(Message("{all}", {"all": quoted}, Severity.ERROR), option)
        if not self.pairs and self.use.recipe.columns:
            raise Refusal(self._none_found(), "map")
        return self.draft()

    @cached_property
    def unchosen(self) -> dict[int, ColumnRecipe]:
        """Our matches that the user has not overruled. Several may be turned back as one."""
        placed = {
            column.position for column in self.chosen.values() if column and not self.use.backwards
        }
        return {
            position: column
            for position, column in self.found.items()
            if position not in self.chosen and column.position not in placed
        }

    def _why_unpaired(self, column: ColumnRecipe, *, is_displaced: bool) -> Message:
        name = excerpt(column.name)
        if self.use.backwards and (reason := self.use.recipe.why_one_way(column.position)):
            return reason
        if rivals := self.doubts.get(column.position):
            names = Joined([excerpt(self.base[p].name) for p in rivals], phrase(" and "))
            return _EITHER.with_values(column=name, columns=names)
        if is_displaced:
            return _TAKEN.with_values(column=name)
        wording = phrase("{file} has no column {column}. Say which column it is, or leave it out.")
        if self.table.header is None:
            wording = phrase(
                "{file} has no header, and its width ({width:,}) is not the recipe's "
                "({expected:,}), so {column} cannot be found by its place. Say which column it "
                "is, or leave it out."
            )
        widths = {"width": self.table.width, "expected": self.use.recipe.source.width}
        return error(wording, file=self.table.source.origin.name, column=name, **widths)

    def _none_found(self) -> Message:
        columns = self.use.recipe.columns
        if self.needless:
            return replace(next(iter(self.needless.values())), severity=Severity.ERROR)
        if self.table.header is None:
            return self._why_unpaired(columns[0], is_displaced=False)
        return error(
            "{file} has none of the recipe's columns: {names}. Say which is which.",
            file=self.table.source.origin.name,
            names=truncated_list([excerpt(column.name) for column in columns]),
        )
