"""A column's values, as a list in which those of a rule are ticked."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, Qt

from core.base.arrays import Indices, Texts, to_mask
from core.table.codebook import Variable
from core.table.column import Column
from core.table.dates import holds_dates
from core.table.groups import MOST_SORTED, Groups
from core.table.labels import NO_DETAILS, Details, Labels, keys_of
from core.table.names import folded
from core.table.value_labels import with_label
from gui.kit.tables import ROOT, Index, on_one_line
from gui.language.translate import tr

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


class ValueModel(QAbstractListModel):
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
