"""Choosing the training rows."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QSpinBox,
    QWidget,
)

from core.base.messages import phrase
from core.plan.rules import MAX_SEED, MarkedSplit, OrderedSplit, RandomSplit, Split
from gui.dialogs.rule_editor import RuleEditor
from gui.kit.widgets import (
    combo_box,
    form,
    ignore_wheel,
    named,
    stack,
    tooltip,
)
from gui.language.translate import tr

_RANDOM, _ORDERED = 1, 2  # their places in the list


class SplitEditor(QWidget):
    changed = Signal()

    def __init__(self, name: str, names: list[str], classes: int | None) -> None:
        """A new random split starts with the same share of each value in the column `classes`."""
        super().__init__()
        kinds = [
            phrase("learn from all rows"),
            phrase("learn from a random share"),
            phrase("learn from the first share, in time order"),
        ]
        self.marked = RuleEditor(name, kinds, names)
        self._percent = named(QSpinBox(minimum=1, maximum=99, value=80, suffix="%"), tr("Share"))
        self._seed = named(QSpinBox(maximum=MAX_SEED, value=1), tr("Seed"))
        self._seed.setToolTip(tooltip(tr("The same seed picks the same rows.")))
        self._stratify = combo_box(tr("Same share of each value in"))
        self._stratify.show_texts([tr("no column"), *names])
        self._stratify.setCurrentIndex(0 if classes is None else classes + 1)
        self._form = form()
        for control in (self._percent, self._stratify, self._seed):
            self._form.addRow(control.accessibleName(), control)
            ignore_wheel(control)
        self.setLayout(stack(self.marked, self._form, spacing=4))
        self.changed.connect(self._show_parts)
        for signal in (self.marked.changed, self._stratify.activated):
            signal.connect(self.changed)
        for number in (self._percent, self._seed):
            number.valueChanged.connect(self.changed)

    @property
    def split(self) -> Split | None:
        kind, share = self.marked.choice.currentIndex(), self._percent.value() / 100
        if rule := self.marked.rule:
            return MarkedSplit(rule)
        if kind == _RANDOM:
            strata = self._stratify.currentIndex() - 1
            return RandomSplit(share, self._seed.value(), strata if strata >= 0 else None)
        return OrderedSplit(share) if kind == _ORDERED else None

    def show_split(self, split: Split | None) -> None:
        if isinstance(split, MarkedSplit):
            self.marked.show_rule(split.rule)
        elif split:
            self._percent.setValue(round(100 * split.share))
            self.marked.choice.setCurrentIndex(_RANDOM if split.kind == "random" else _ORDERED)
        if isinstance(split, RandomSplit):
            self._seed.setValue(split.seed)
            self._stratify.setCurrentIndex(0 if split.stratify is None else split.stratify + 1)
        self._show_parts()

    def _show_parts(self) -> None:
        kind = self.marked.choice.currentIndex()
        self._form.setRowVisible(self._percent, kind in (_RANDOM, _ORDERED))
        for control in (self._stratify, self._seed):
            self._form.setRowVisible(control, kind == _RANDOM)
