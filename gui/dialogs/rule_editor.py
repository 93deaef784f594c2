"""Choosing rows by a column's values, or by a range of its numbers or dates."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QListView, QWidget

from core.base.messages import Message, NumberText, Refusal, excerpt, note
from core.numbers.format import format_exact
from core.numbers.parse import read_typed_number
from core.plan.rules import Between, Rule, Values, Wells
from core.table.dates import read_day
from gui.dialogs.rule_values import Choices, ValueModel
from gui.kit.flow import FlowLayout
from gui.kit.tables import Index, TickAnywhere
from gui.kit.widgets import button, combo_box, ignore_wheel, label, named, row, stack
from gui.kit.wrapping import CheckBox
from gui.language.translate import editable, tr, without_thousands

_LINES_SHOWN = 5
_MOST_TICKED_AT_ONCE = 5000  # the recipe lists each of them
_EXAMPLE_DATE = "2026-01-31"


class _RuleTexts(QStringListModel):
    """Words a column's entry when it is asked for, as there may be 60,000."""

    def __init__(self, parent: QWidget, leading: Sequence[Message], columns: Sequence[str]) -> None:
        super().__init__([*map(tr, leading), *[""] * len(columns)], parent)
        self._first, self._columns = len(leading), columns
        self._lead, self._tail = tr("the rows where {column} is…", column="\0").split("\0")

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        text, position = super().data(index, role), index.row() - self._first
        is_column = text == "" and 0 <= position < len(self._columns)
        return self._lead + self._columns[position] + self._tail if is_column else text


class RuleEditor(QWidget):
    """Chooses a column and some of its values, or one of the `leading` entries, like all rows."""

    changed = Signal()

    def __init__(self, name: str, leading: Sequence[Message], columns: Sequence[str]) -> None:
        super().__init__()
        self._leading, self._columns = len(leading), columns
        self._choices: Choices | None = None
        self._wells: Wells | None = None  # which only the Plates view can change
        self.choice = combo_box(name)
        self.choice.show_model(_RuleTexts(self.choice, leading, columns))
        ignore_wheel(self.choice)
        self._model = ValueModel(self)
        self._search = named(QLineEdit(placeholderText=tr("Search")), tr("Search the values"))
        self._list = named(QListView(uniformItemSizes=True), tr("Values for {rule}", rule=name))
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setModel(self._model)
        self._list.setItemDelegate(TickAnywhere(self._list))
        self._list.setLayoutMode(QListView.LayoutMode.Batched)
        self._as_range = CheckBox(tr("Pick a range instead"))
        self._negated = CheckBox(tr("Is not: all the other rows"))
        self._negated.setAccessibleName(tr("Is not, for {rule}", rule=name))
        self._tick_all = button("", self._model.toggle_shown, "link")
        self._ends = named(QLineEdit(), tr("From")), named(QLineEdit(), tr("To"))
        self._range = QWidget()
        self._range.setLayout(row(label(tr("from")), self._ends[0], label(tr("to")), self._ends[1]))
        options = FlowLayout(self._negated, self._tick_all)
        parts = self.choice, self._search, self._list, self._range, options, self._as_range
        self.setLayout(stack(*parts, spacing=4))
        self._show_parts()

        self.choice.activated.connect(self._start_afresh)
        self._search.textChanged.connect(self._model.search)
        for change in (self._as_range.toggled, self._model.modelReset, self._model.dataChanged):
            change.connect(self._show_parts)
        for signal in (self._as_range.clicked, self._negated.clicked, self._model.dataChanged):
            signal.connect(self.changed)
        for end in self._ends:
            end.textEdited.connect(self.changed)

    @property
    def position(self) -> int | None:
        if self._wells and self._shows_wells:
            return self._wells.position
        position = self.choice.currentIndex() - self._leading
        return position if position >= 0 else None

    @property
    def rule(self) -> Rule | None:
        """The rule, if a column is chosen. One that is half made is refused."""
        if (position := self.position) is None:
            return None
        if self._shows_wells:
            return self._wells
        column = excerpt(self._columns[position])
        if not self._as_range.isChecked():
            if not self._model.ticked:
                raise Refusal(note("Tick at least one value of {column}.", column=column))
            return Values(position, tuple(self._model.ticked.values()), self._negated.isChecked())
        texts = [end.text().strip() for end in self._ends]
        has_dates = self._choices.has_dates if self._choices else any(map(read_day, texts))
        low, high = (
            read_day(text) if has_dates else read_typed_number(without_thousands(text))
            for text in texts
        )
        is_unreadable = (texts[0] and low is None) or (texts[1] and high is None)
        if is_unreadable or not any(texts):
            example = _EXAMPLE_DATE if has_dates else NumberText("2.5")
            wording = note("Type where the range of {column} starts or ends, like {example}.")
            raise Refusal(wording.with_values(column=column, example=example))
        return Between(position, low, high, self._negated.isChecked())

    @property
    def _shows_wells(self) -> bool:
        return self.choice.currentIndex() == self._leading + len(self._columns)

    def show_rule(self, rule: Rule) -> None:
        if isinstance(rule, Wells):
            self._wells = rule
            self.choice.addItem(tr("the wells that are marked under Plates"))
            self.choice.setCurrentIndex(self.choice.count() - 1)
            return
        self.choice.setCurrentIndex(rule.position + self._leading)
        self._negated.setChecked(rule.negated)
        self._as_range.setChecked(isinstance(rule, Between))
        if isinstance(rule, Values):
            self._model.ticked = {value: value for value in rule.values}  # until the keys are known
            return
        for field, end in zip(self._ends, (rule.low, rule.high), strict=True):
            field.setText(
                editable(NumberText(format_exact(end))) if isinstance(end, float) else end or ""
            )

    def offer(self, known: Mapping[int, Choices]) -> None:
        choices = None if self.position is None or self._shows_wells else known.get(self.position)
        if choices is not self._choices:
            self._choices = choices
            self._model.show(choices)
            for end in self._ends:
                end.setPlaceholderText(_EXAMPLE_DATE if choices and choices.has_dates else "")
            self._show_parts()
            self._list.scrollTo(self._model.first_ticked())

    def _start_afresh(self) -> None:
        self._model.ticked = {}
        self._as_range.setChecked(False)
        self._negated.setChecked(False)
        for field in (self._search, *self._ends):
            field.clear()
        self.offer({})
        self.changed.emit()

    def _show_parts(self) -> None:
        choices, is_range = self._choices, self._as_range.isChecked()
        count = self._model.label_count if not is_range else 0
        line = max(self._list.sizeHintForRow(0), self.fontMetrics().height())
        self._list.setFixedHeight(line * min(count, _LINES_SHOWN) + 6)
        self._list.setVisible(count > 0)
        self._search.setVisible(count > 3 * _LINES_SHOWN)
        self._range.setVisible(choices is not None and is_range)
        is_ordered = bool(choices and (choices.has_numbers or choices.has_dates))
        self._as_range.setVisible(is_ordered)
        self._negated.setVisible(choices is not None)
        self._tick_all.setVisible(count > 2 and 0 < self._model.rowCount() <= _MOST_TICKED_AT_ONCE)
        are_ticked = not self._tick_all.isHidden() and self._model.are_shown_ticked
        self._tick_all.setText(tr("Untick all shown") if are_ticked else tr("Tick all shown"))
