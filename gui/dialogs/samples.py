"""Choosing which columns are the samples, and which features a rule drops."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from core.base.messages import Refusal
from core.reading.features import common_values, kept_features, split_rule
from core.reading.samples import chosen_samples, patterns_for, visible_columns
from core.reading.transposing import choice_notices
from core.table.names import unique_names
from core.table.read_options import ReadOptions
from core.table.table import Table
from gui.dialogs.base import Dialog
from gui.kit.notices import NoticeBox
from gui.kit.tables import TickAnywhere, on_one_line
from gui.kit.widgets import STRETCH, button, combo_box, label, named, row, stack
from gui.language.translate import tr

_VALUES_OFFERED, _MOST_RULES, _SHOWN_ABOVE = 20, 6, 2
_POSITION = Qt.ItemDataRole.UserRole


class SamplesDialog(Dialog):
    def __init__(self, parent: QWidget, table: Table) -> None:
        """The table may be transposed already."""
        transposed, self._given = table.source.transposed, table.source.options
        action = tr("Use these samples") if transposed else tr("Swap rows and columns (transpose)")
        super().__init__(parent, tr("Which columns are the samples?"), action)
        self._table = table = transposed.original if transposed else table
        self._names, self._patterns = unique_names(table.names), self._given.samples
        self._first_choice = list(transposed.samples) if transposed else chosen_samples(table, ())
        self._rules: list[_Rule] = []
        self._list = named(QListWidget(), tr("Samples"))
        self._list.setUniformItemSizes(True)
        self._list.setItemDelegate(TickAnywhere(self._list))
        for position in visible_columns(table):
            item = QListWidgetItem(on_one_line(self._names[position]), self._list)
            item.setData(_POSITION, position)
            if not table.columns[position].count and position not in self._first_choice:
                item.setFlags(Qt.ItemFlag.NoItemFlags)
        hint = tr("Or type them, like *Peak area or WT_1..KO_3")
        self._field = named(QLineEdit(placeholderText=hint), tr("Pattern"))
        self._rule_rows, self._notices = stack(), NoticeBox()
        self._more = button(tr("Drop features by a rule"), self._add_rule, "link")
        lead = tr("Each ticked column becomes a row. The others come back untouched.")
        parts = label(lead, wrap=True), self._list, self._field, self._rule_rows
        ends = self._notices, row(self._more, STRETCH), self.buttons  # the link stays put
        self.setLayout(stack(*parts, *ends, spacing=8, margin=16))
        self.resize(640, 600)

        self._tick(self._first_choice)
        above = max(visible_columns(table).index(self._first_choice[0]) - _SHOWN_ABOVE, 0)
        self._list.scrollToItem(self._list.item(above), QListWidget.ScrollHint.PositionAtTop)
        for rule in self._given.drop_features:
            self._add_rule(split_rule(rule, table, self._describing))
        self._list.itemChanged.connect(self._follow_ticks)
        self._field.textEdited.connect(self._follow_pattern)
        self._explain()

    @property
    def options(self) -> ReadOptions:
        rules = tuple(rule.text for rule in self._rules)
        return replace(
            self._given,
            transpose=True,
            samples=self._patterns,
            drop_features=rules,
            turns_all=False,
        )

    @property
    def _items(self) -> list[QListWidgetItem]:
        return [self._list.item(index) for index in range(self._list.count())]

    @property
    def _samples(self) -> list[int]:
        return [i.data(_POSITION) for i in self._items if i.checkState() == Qt.CheckState.Checked]

    @property
    def _describing(self) -> list[int]:
        return sorted(set(visible_columns(self._table)).difference(self._samples))

    def _tick(self, samples: list[int]) -> None:
        chosen = set(samples)
        self._list.blockSignals(True)
        for item in self._items:
            is_ticked = item.data(_POSITION) in chosen
            item.setCheckState(Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)
        self._list.blockSignals(False)

    def _follow_ticks(self) -> None:
        self._field.clear()
        self._patterns = patterns_for(self._table, samples) if (samples := self._samples) else ()
        self._explain()

    def _follow_pattern(self, text: str) -> None:
        self._patterns = (text,) if text.strip() else self._given.samples
        try:
            self._tick(chosen_samples(self._table, [text]) if text.strip() else self._first_choice)
        except Refusal as refusal:
            self._refuse(refusal)
        else:
            self._explain()

    def _add_rule(self, given: tuple[int, str] | None = None) -> None:
        names = {p: self._names[p] for p in self._describing}
        rule = _Rule(self._table, names, *(given or (self._next_flag(), None)))
        remove = button(tr("Remove"), partial(self._remove_rule, rule), "link")
        rule.parts.addWidget(remove)
        rule.value.currentTextChanged.connect(self._explain)
        rule.column.activated.connect(self._explain)
        self._rules.append(rule)
        self._rule_rows.addWidget(rule)
        self._explain()

    def _next_flag(self) -> int:
        """Propose a column that has no rule yet: one that marks features with +, as MaxQuant's."""
        describing, taken = self._describing, {rule.column.currentData() for rule in self._rules}
        free = (p for p in describing if p not in taken)
        flags = (p for p in free if common_values(self._table, p, 2) == ["+", ""])
        return next(flags, describing[0])

    def _remove_rule(self, rule: "_Rule") -> None:
        self._rules.remove(rule)
        rule.hide()
        rule.deleteLater()
        self._explain()

    def _explain(self) -> None:
        samples, describing = self._samples, self._describing
        self._more.setVisible(bool(describing) and len(self._rules) < _MOST_RULES)
        try:
            on_choice = choice_notices(self._table, samples, describing)
            _, on_rules = kept_features(self._table, describing, self.options.drop_features)
        except Refusal as refusal:
            self._refuse(refusal)
        else:
            self._notices.show_messages([*on_rules, on_choice[0]])
            self.confirm.setEnabled(True)

    def _refuse(self, refusal: Refusal) -> None:
        self._notices.show_messages([refusal.message])
        self.confirm.setEnabled(False)


class _Rule(QWidget):
    def __init__(
        self, table: Table, names: dict[int, str], position: int, value: str | None
    ) -> None:
        super().__init__()
        self._table, self._names = table, names
        self.column = combo_box(tr("Column"), ((name, p) for p, name in names.items()))
        self.value = combo_box(tr("Value"))
        self.value.setEditable(True)
        self.parts = row(label(tr("Drop where")), self.column, label(tr("is")), self.value)
        self.parts.setStretchFactor(self.column, 2)
        self.parts.setStretchFactor(self.value, 1)
        self.setLayout(self.parts)
        self.column.setCurrentIndex(list(names).index(position))
        self._offer_values()
        if value is not None:
            self.value.setCurrentText(value)
        self.column.activated.connect(self._offer_values)

    @property
    def text(self) -> str:
        return f"{self._names[self.column.currentData()]}={self.value.currentText()}"

    def _offer_values(self) -> None:
        self.value.clear()
        self.value.addItems(common_values(self._table, self.column.currentData(), _VALUES_OFFERED))
