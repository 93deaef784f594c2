"""Which rows the scaling learns from."""

from PySide6.QtWidgets import QFormLayout, QLayout, QRadioButton, QSpinBox, QWidget

from core.base.arrays import Flags
from core.base.messages import Refusal, note, phrase
from core.scaling.plan import Plan
from core.scaling.rows import MarkedSplit, RandomSplit, Split, commonest_values, training_rows
from core.table.table import Table
from gui.dialogs.base import WorkingDialog
from gui.kit.notices import NoticeBox
from gui.kit.tables import on_one_line
from gui.kit.widgets import chooser, label, named, stack
from gui.language.translate import tr
from gui.state.runner import Runner

_WHY = phrase(
    "If the scaling learns from the rows that later test a model, the model has had a peek at "
    "them, and its score will look better than it is."
)


class SplitDialog(WorkingDialog):
    def __init__(self, parent: QWidget, table: Table, plan: Plan, runner: Runner) -> None:
        super().__init__(parent, tr("Train and test"), tr("OK"), runner)
        self._table = table
        columns = [
            (on_one_line(column.name), position) for position, column in enumerate(plan.columns)
        ]
        random = plan.split if isinstance(plan.split, RandomSplit) else RandomSplit()
        self._all = QRadioButton(tr("Learn from all rows"))
        self._random = QRadioButton(tr("Learn from a random share of the rows"))
        self._marked = QRadioButton(tr("Learn from the rows with a given value"))
        self._percent = QSpinBox(minimum=1, maximum=99, value=random.percent, suffix="%")
        self._seed = QSpinBox(maximum=2**31 - 1)
        self._seed.setValue(random.seed)
        self._stratify = chooser(
            tr("Same share of each group in"), [(tr("no column"), None), *columns]
        )
        self._stratify.setCurrentIndex(0 if random.stratify is None else random.stratify + 1)
        self._column, self._value = chooser(tr("Column"), columns), chooser(tr("Value"))
        self._outcome = NoticeBox()

        seed = named(self._seed, tr("Seed (the same one picks the same rows)"))
        self._forms = {
            self._random: _form(named(self._percent, tr("Share")), self._stratify, seed),
            self._marked: _form(self._column, self._value),
        }
        parts = [part for pair in self._forms.items() for part in pair]
        layout = stack(
            label(tr(_WHY), wrap=True),
            self._all,
            *parts,
            self._outcome,
            self.buttons,
            spacing=10,
            margin=16,
        )
        layout.setSizeConstraint(QLayout.SizeConstraint.SetMinimumSize)
        self.setLayout(layout)
        self.resize(520, 420)

        if isinstance(plan.split, MarkedSplit):
            self._column.setCurrentIndex(plan.split.position)
            self._value.addItem(plan.split.value, plan.split.value)
            self._marked.setChecked(True)
        else:
            (self._random if plan.split else self._all).setChecked(True)
        for radio in (self._all, self._random):
            radio.clicked.connect(self._check)
        self._marked.clicked.connect(self._list_values)
        self._column.activated.connect(self._list_values)
        self._stratify.activated.connect(self._check)
        self._value.activated.connect(self._check)
        for number in (self._percent, self._seed):
            number.valueChanged.connect(self._check)
        if self._marked.isChecked():
            self._list_values()
        else:
            self._check()

    @property
    def split(self) -> Split | None:
        if self._marked.isChecked():
            return MarkedSplit(self._column.currentData(), self._value.currentData())
        if self._random.isChecked():
            return RandomSplit(
                self._percent.value(), self._seed.value(), self._stratify.currentData()
            )
        return None

    def _list_values(self) -> None:
        self._enable_forms()
        table, position = self._table, self._column.currentData()
        self.work(lambda _: commonest_values(table, position), self._show_values)

    def _show_values(self, counts: dict[str, int]) -> None:
        chosen = self._value.currentData()
        self._value.clear()
        for value, count in counts.items():
            name = on_one_line(value) or tr("blank")
            text = tr(("{value} (1 row)", "{value} ({count:,} rows)"), value=name, count=count)
            self._value.addItem(text, value)
        self._value.setCurrentIndex(max(self._value.findData(chosen), 0))
        self._check()

    def _enable_forms(self) -> None:
        for radio, form in self._forms.items():
            form.setEnabled(radio.isChecked())

    def _check(self) -> None:
        self._enable_forms()
        table, split = self._table, self.split
        self.work(
            lambda _: training_rows(table, split) if split else None,
            self._show_parts,
            self._show_refusal,
        )

    def _show_parts(self, training: Flags | None) -> None:
        rows = self._table.height
        count = rows if training is None else int(training.sum())
        wording = phrase("Training rows: {train:,}. Test rows: {test:,}. All of them are scaled.")
        self._outcome.show_messages([note(wording, train=count, test=rows - count)])
        self.confirm.setEnabled(True)

    def _show_refusal(self, refusal: Refusal) -> None:
        self._outcome.show_messages([refusal.message])


def _form(*controls: QWidget) -> QWidget:
    form = QFormLayout()
    form.setContentsMargins(22, 0, 0, 0)
    for control in controls:
        form.addRow(control.accessibleName(), control)
    holder = QWidget()
    holder.setLayout(form)
    return holder
