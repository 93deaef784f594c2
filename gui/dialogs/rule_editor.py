"""Choosing rows by a column's values, or by a range of its numbers or dates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QObject,
    Qt,
    Signal,
)
from PySide6.QtWidgets import (
    QLineEdit,
    QListView,
    QWidget,
)

from core.base.arrays import Indices, Texts, to_mask
from core.base.messages import Message, NumberText, Refusal, excerpt, note
from core.numbers.format import format_exact
from core.numbers.parse import read_typed_number
from core.plan.rules import Between, Rule, Values, Wells
from core.table.codebook import Variable
from core.table.column import Column
from core.table.dates import holds_dates, read_day
from core.table.groups import MOST_SORTED, Groups
from core.table.labels import NO_DETAILS, Details, Labels, keys_of
from core.table.names import folded
from core.table.value_labels import with_label
from gui.kit.flow import FlowLayout
from gui.kit.tables import ROOT, Index, TickAnywhere, on_one_line
from gui.kit.widgets import (
    STRETCH,
    button,
    combo_box,
    ignore_wheel,
    label,
    named,
    row,
    stack,
)
from gui.kit.wrapping import Button, CheckBox
from gui.language.translate import editable, tr, without_thousands

_LINES_SHOWN = 5
_MOST_TICKED_AT_ONCE = 5000  # the recipe lists each of them
_EXAMPLE_DATE = "2026-01-31"
_Role = Qt.ItemDataRole


@dataclass(frozen=True, eq=False)
class Choices:
    """What a column offers to a rule."""

    labels: Texts
    keys: Texts
    counts: Indices
    has_numbers: bool
    has_dates: bool
    details: Details
    variable: Variable | None

    @classmethod
    def of(cls, column: Column, details: Details = NO_DETAILS) -> "Choices":
        groups = Groups.from_labels([Labels.of(column, details).with_significant_details()])
        order = (
            groups.commonest(len(groups)) if len(groups) <= MOST_SORTED else np.arange(len(groups))
        )
        labels, (details,) = groups.labels[0].take(order), groups.details
        kinds = column.is_numeric, holds_dates(column)
        return cls(
            labels, keys_of(labels, details), groups.sizes[order], *kinds, details, column.variable
        )

    def with_absent(self, labels: Texts) -> "Choices":
        """Add those of a rule's labels that this table lacks, as the next one may have them."""
        absent = labels.filter(~to_mask(pc.is_in(keys_of(labels, self.details), self.keys)))
        labels = pa.concat_arrays([absent, self.labels])
        counts = np.concatenate([np.zeros(len(absent), np.intp), self.counts])
        return replace(self, labels=labels, keys=keys_of(labels, self.details), counts=counts)


class RuleEditor(QWidget):
    """Chooses a column and some of its values, or one of the `leading` entries, like all rows."""

    changed = Signal()

    def __init__(self, name: str, leading: Sequence[Message], columns: Sequence[str]) -> None:
        super().__init__()
        self._leading, self._columns = len(leading), columns
        self._choices: Choices | None = None
        self._wells: Wells | None = None  # which only the Plates view can change
        self.choice = combo_box(name)
        lead, tail = tr("the rows where {column} is…", column="\0").split("\0")  # once for all
        self.choice.show_texts([*map(tr, leading), *(lead + own + tail for own in columns)])
        ignore_wheel(self.choice)
        self._model = _ValueModel(self)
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


class RuleList(QWidget):
    """One rule, and a link that adds another."""

    changed = Signal()

    def __init__(
        self, name: str, leading: Sequence[Message], more: Message, columns: Sequence[str]
    ) -> None:
        super().__init__()
        self._name, self._columns = name, columns
        self.editors: list[RuleEditor] = []
        self._more = Button(tr(more), self._add_further, "link")
        self._stack = stack(row(self._more, STRETCH), spacing=4)
        self.setLayout(self._stack)
        self._add(name, leading)

    @property
    def rules(self) -> tuple[Rule, ...]:
        first, *others = self.editors
        return (
            ()
            if first.position is None
            else tuple(filter(None, (editor.rule for editor in (first, *others))))
        )

    def show_rules(self, rules: Sequence[Rule]) -> None:
        for place, rule in enumerate(rules):
            if place:
                self._add_further()
            self.editors[place].show_rule(rule)
        self._show_parts()

    def _add_further(self) -> None:
        self._add(f"{self._name} {len(self.editors) + 1}", [note("no further rule")])

    def _add(self, name: str, leading: Sequence[Message]) -> None:
        self.editors.append(editor := RuleEditor(name, leading, self._columns))
        self._stack.insertWidget(len(self.editors) - 1, editor)
        editor.changed.connect(self._show_parts)
        editor.changed.connect(self.changed)
        self._show_parts()

    def _show_parts(self) -> None:
        first, *others = self.editors
        for editor in others:
            editor.setVisible(first.position is not None)
        self._more.setVisible(all(editor.position is not None for editor in self.editors))


class _ValueModel(QAbstractListModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.ticked: dict[str, str] = {}  # labels by their keys
        self._choices: Choices | None = None
        self._shown: Indices = np.empty(0, np.intp)

    def show(self, choices: Choices | None) -> None:
        if choices and self.ticked:
            labels = pa.array(self.ticked.values(), pa.string())
            keys = keys_of(labels, choices.details).to_pylist()
            self.ticked = dict(zip(keys, self.ticked.values(), strict=True))
            choices = choices.with_absent(labels)
        self._choices = choices
        self.search("")

    @property
    def label_count(self) -> int:
        return len(self._choices.labels) if self._choices else 0

    @property
    def _variable(self) -> Variable | None:
        return self._choices.variable if self._choices else None

    @property
    def are_shown_ticked(self) -> bool:
        return self._shown_labels().keys() <= self.ticked.keys()

    def toggle_shown(self) -> None:
        """Tick all that the search has left, or untick them if they all are."""
        shown = self._shown_labels()
        others = {key: text for key, text in self.ticked.items() if key not in shown}
        self.ticked = others if self.are_shown_ticked else self.ticked | shown
        self.dataChanged.emit(self.index(0), self.index(len(shown) - 1))

    def first_ticked(self) -> QModelIndex:
        if not (self._choices and self.ticked):
            return QModelIndex()
        return self.index(pc.index(self._choices.keys, next(iter(self.ticked))).as_py())

    def search(self, text: str) -> None:
        self.beginResetModel()
        keys = self._choices.keys if self._choices else pa.array([], pa.string())
        variable = self._variable
        if text and variable and variable.value_labels:
            keys = pa.array([with_label(variable, key) for key in keys.to_pylist()], pa.string())
        self._shown = np.flatnonzero(
            to_mask(pc.match_substring(keys, folded(text), ignore_case=True))
        )
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._shown)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        key, text, count = self._entry(index)
        if role == _Role.CheckStateRole:
            return Qt.CheckState.Checked if key in self.ticked else Qt.CheckState.Unchecked
        if role != _Role.DisplayRole:
            return None
        value = on_one_line(with_label(self._variable, text)) or tr("blank")
        return tr(("{value} (1 row)", "{value} ({count:,} rows)"), value=value, count=count)

    def setData(self, index: Index, value: object, role: int = _Role.EditRole) -> bool:
        key, text, _ = self._entry(index)
        if self.ticked.pop(key, None) is None:
            self.ticked[key] = text
        self.dataChanged.emit(index, index)
        return True

    def _shown_labels(self) -> dict[str, str]:
        assert self._choices
        both = self._choices.keys, self._choices.labels
        return dict(zip(*(texts.take(self._shown).to_pylist() for texts in both), strict=True))

    def _entry(self, index: Index) -> tuple[str, str, int]:
        assert self._choices
        choices, place = self._choices, int(self._shown[index.row()])
        return (
            choices.keys[place].as_py(),
            choices.labels[place].as_py(),
            int(choices.counts[place]),
        )
