"""The one question that opening a file may have to ask."""

import math

import pyarrow as pa
from PySide6.QtWidgets import QLayout, QRadioButton, QWidget

from core.numbers.marks import OTHER_MARK, DecimalMark
from core.numbers.parse import read_numbers
from core.reading.decimal_marks import AmbiguousMark
from gui.dialogs.base import Dialog
from gui.kit.widgets import label, stack
from gui.language.translate import tr


def ask_decimal_mark(parent: QWidget, doubt: AmbiguousMark) -> DecimalMark | None:
    """Show both readings of the file's own cells. Neither is chosen in advance."""
    dialog = Dialog(parent, tr("Which numbers are these?"), tr("Open"))
    dialog.confirm.setEnabled(False)
    question = label(tr(doubt.message), wrap=True)
    question.setMinimumWidth(460)
    layout = stack(question, spacing=10, margin=16)
    layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
    choices: dict[DecimalMark, QRadioButton] = {}
    for mark in sorted(OTHER_MARK, key=lambda sign: sign not in doubt.examples[0]):
        values = read_numbers(pa.array(doubt.examples), mark)
        is_decimal = mark in doubt.examples[0]
        choices[mark] = QRadioButton(
            tr("The decimal mark is a comma") if mark == "," else tr("The decimal mark is a point")
        )
        choices[mark].clicked.connect(lambda: dialog.confirm.setEnabled(True))
        meanings = (
            tr(
                "{cell}  lies between {low} and {high}",
                cell=cell,
                low=math.floor(value),
                high=math.floor(value) + 1,
            )
            if is_decimal
            else tr("{cell}  is {value:.0f}", cell=cell, value=value)
            for cell, value in zip(doubt.examples, values, strict=True)
        )
        readings = label("\n".join(meanings), "muted")
        readings.setIndent(22)
        layout.addLayout(stack(choices[mark], readings, spacing=2))
    layout.addLayout(dialog.buttons)
    dialog.setLayout(layout)
    if not dialog.run():
        return None
    return next(mark for mark, choice in choices.items() if choice.isChecked())
