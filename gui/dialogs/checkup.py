"""The check-up before a recipe is used: which column is which, and what was found."""

from functools import partial

from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCheckBox, QScrollArea, QWidget

from core.checkup import looks_unscaled
from core.matching import likeliest, match_columns, trouble_with
from core.messages import Message, error, excerpt, note, phrase
from core.plan import Plan, RecipeUse
from core.preview import Preview, preview_of
from core.recipe import ColumnRecipe
from core.suggestion import predicted_column
from core.table import Table
from gui.dialogs.form import WorkingDialog
from gui.language import tr
from gui.notices import NoticeBox
from gui.runner import Runner
from gui.tables import on_one_line
from gui.widgets import (
    STRETCH,
    button,
    chooser,
    ignore_wheel,
    label,
    named,
    one_line,
    row,
    stack,
    without_mnemonics,
)

_ROWS_SHOWN = 200
_LEFT_OUT = -1  # in place of a partner; None means that the user has yet to choose


class CheckupDialog(WorkingDialog):
    """Pairs columns: a row for each of the recipe's or, to undo, for each of the table's."""

    def __init__(
        self, parent: QWidget, table: Table, plan: Plan, use: RecipeUse, runner: Runner
    ) -> None:
        action = tr("Turn back") if use.backwards else tr("Use the recipe")
        super().__init__(parent, tr("Check-up for {file}", file=use.path.name), action, runner)
        self._table, self._base, self._use = table, plan, use
        self._preview = Preview()
        self._pairs = self._first_pairs()
        own_names = list(plan.names)
        recipe_names = [column.name for column in use.recipe.columns]
        names, partners = (own_names, recipe_names) if use.backwards else (recipe_names, own_names)

        choices = QStandardItemModel(self)
        for text in (tr("Leave it as it is") if use.backwards else tr("Leave it out"), *partners):
            choices.appendRow(QStandardItem(on_one_line(text)))
        open_first = sorted(self._pairs, key=self._is_settled)
        self._rows = {key: _Row(names[key], choices) for key in sorted(open_first[:_ROWS_SHOWN])}
        for key, own in self._rows.items():
            own.choice.activated.connect(lambda index, key=key: self._pair(key, index - 1))
        content = QWidget()
        content.setLayout(stack(*self._rows.values(), STRETCH, spacing=8, margin=2))
        scroller = named(QScrollArea(widgetResizable=True), tr("Columns"))
        scroller.setWidget(content)

        self._blank = QCheckBox(tr("Leave values with no result blank"))
        self._blank.setChecked(plan.leaves_blanks)
        self._blank.toggled.connect(self._check)
        self._drop_absent = button(
            tr("Leave out all that are not found"), self._leave_out_open, "link"
        )
        self._verdict = NoticeBox()
        titles = (
            (tr("This table's column"), tr("holds scaled values of"))
            if use.backwards
            else (tr("The recipe's column"), tr("is this table's"))
        )
        heading = row(*(label(title, "heading") for title in titles))
        extras = row(self._blank, self._drop_absent, STRETCH)
        self.setLayout(
            stack(heading, scroller, self._verdict, extras, self.buttons, spacing=8, margin=16)
        )
        self._blank.setVisible(plan.leaves_blanks)
        self.resize(720, min(260 + 62 * len(self._rows), 620))
        self._check()

    @property
    def plan(self) -> Plan:
        plan = self._base.following(self._table, self._use, self._matches())
        return plan.leaving_blank(plan.ticked, self._blank.isChecked())

    def _first_pairs(self) -> dict[int, int | None]:
        """Pair as the plan already does, or else as the commands would."""
        table, plan, use = self._table, self._base, self._use
        if plan.use is use:
            index = {column.position: place for place, column in enumerate(use.recipe.columns)}
            found = [(index[own.position], p) for p in plan.ticked if (own := plan[p].stored)]
        else:
            matches = enumerate(match_columns(table, plan, use))
            found = [
                (index, own.position)
                for index, own in matches
                if own.position is not None
                and not (
                    use.backwards
                    and looks_unscaled(table.columns[own.position].ordered, own.column)
                )
            ]
        if use.backwards:
            indices = {position: index for index, position in found}
            for position in set(plan.ticked) - indices.keys() if plan.use is not use else ():
                place = predicted_column(table, position, plan[position].name, use.recipe)
                indices |= {} if place is None else {position: place}
            return {p: indices.get(p, _LEFT_OUT) for p in sorted({*plan.scalable, *indices})}
        absent = _LEFT_OUT if plan.use is use else None
        positions = dict(found)
        return {index: positions.get(index, absent) for index in range(len(use.recipe.columns))}

    def _ends(self, key: int) -> tuple[int, ColumnRecipe] | None:
        """Give a row's position in the table and its column in the recipe, once it is paired."""
        partner = self._pairs[key]
        if partner is None or partner == _LEFT_OUT:
            return None
        position, index = (key, partner) if self._use.backwards else (partner, key)
        return position, self._use.recipe.columns[index]

    def _is_settled(self, key: int) -> bool:
        return self._ends(key) is not None and not any(m.is_error for m in self._findings(key))

    def _matches(self) -> dict[int, ColumnRecipe]:
        return dict(filter(None, map(self._ends, self._pairs)))

    def _pair(self, key: int, partner: int) -> None:
        if partner != _LEFT_OUT and not self._use.backwards:  # a column is scaled only one way
            self._pairs |= {other: None for other, own in self._pairs.items() if own == partner}
        self._pairs[key] = partner
        self._check()

    def _leave_out_open(self) -> None:
        self._pairs |= {key: _LEFT_OUT for key, partner in self._pairs.items() if partner is None}
        self._check()

    def _check(self) -> None:
        for key, own in self._rows.items():
            partner = self._pairs[key]
            own.choice.setCurrentIndex(-1 if partner is None else partner + 1)
        self._drop_absent.setVisible(list(self._pairs.values()).count(None) > 1)
        self._verdict.show_messages([note("Checking…")])
        self.work(partial(preview_of, self._table, self.plan, self._preview), self._show_findings)

    def _show_findings(self, preview: Preview) -> None:
        self._preview = preview
        findings = {key: self._findings(key) for key in self._pairs}
        for key, own in self._rows.items():
            own.notices.show_messages(findings[key])
            if self._pairs[key] is None:
                self._suggest(key)
        errors = [m for found in findings.values() for m in found if m.is_error]
        if any(message.option == "blank_impossible" for message in errors):
            self._blank.show()
        unseen = [m for key, found in findings.items() if key not in self._rows for m in found]
        self._verdict.show_messages(
            [_verdict(preview.plan, len(errors)), *sorted(unseen, key=lambda m: not m.is_error)[:3]]
        )
        self.confirm.setEnabled(bool(preview.plan.ticked) and not errors)

    def _findings(self, key: int) -> list[Message]:
        table, plan, use = self._table, self._base, self._use
        if self._pairs[key] is None:
            return list(
                filter(None, [trouble_with(table, plan, use, use.recipe.columns[key], None)])
            )
        if (ends := self._ends(key)) is None:
            return []
        position, column = ends
        if trouble := trouble_with(table, plan, use, column, position):
            return [trouble]
        shown = self._preview.columns.get(position)
        return list(shown.notices) if shown else []

    def _suggest(self, key: int) -> None:
        position = likeliest(
            self._table, self._base, self._use.recipe.columns[key], self._matches()
        )
        if position is not None:
            text = without_mnemonics(tr("Use {name}", name=excerpt(self._base[position].name, 24)))
            self._rows[key].notices.offer(text, partial(self._pair, key, position))


def _verdict(plan: Plan, errors: int) -> Message:
    if errors:
        return error(
            ("1 column needs your decision.", "{count:,} columns need your decision."), count=errors
        )
    if not plan.ticked:
        return note("Pair at least one of the table's columns with one of the recipe's.")
    if plan.backwards:
        wording = phrase(
            (
                "1 column goes back to its original units.",
                "{count:,} columns go back to their original units.",
            )
        )
    else:
        wording = phrase(
            (
                "1 column is scaled with the stored numbers.",
                "{count:,} columns are scaled with the stored numbers.",
            )
        )
    return note(wording, count=len(plan.ticked))


class _Row(QWidget):
    def __init__(self, name: str, choices: QStandardItemModel) -> None:
        super().__init__()
        title = one_line()
        title.setText(on_one_line(name))
        self.choice, self.notices = chooser(tr("Partner of {name}", name=name)), NoticeBox()
        self.choice.setPlaceholderText(tr("Choose…"))
        self.choice.setModel(choices)
        ignore_wheel(self.choice)
        top = row(title, self.choice)
        top.setStretch(0, 1)
        top.setStretch(1, 1)
        self.setLayout(stack(top, self.notices, spacing=3))
