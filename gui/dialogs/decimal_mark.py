"""The one question that opening a file may have to ask."""

import pyarrow as pa
from PySide6.QtWidgets import QRadioButton, QWidget

from core.decimal_marks import AmbiguousMark
from core.numbers import OTHER_MARK, DecimalMark, read_numbers
from gui.dialogs.form import Dialog
from gui.widgets import label, stack


def ask_decimal_mark(parent: QWidget, doubt: AmbiguousMark) -> DecimalMark | None:
    """Show both readings of the file's own cells. Neither is chosen in advance."""
    dialog = Dialog(parent, "Which numbers are these?", "Open")
    dialog.confirm.setEnabled(False)
    layout = stack(label(str(doubt.message), wrap=True), spacing=10, margin=16)
    choices: dict[DecimalMark, QRadioButton] = {}
    for mark in sorted(OTHER_MARK, key=lambda own: own not in doubt.examples[0]):
        values = read_numbers(pa.array(doubt.examples), mark)
        is_decimal = mark in doubt.examples[0]
        sign = "comma" if "," in doubt.examples[0] else "point"
        choices[mark] = QRadioButton(
            f"The {sign} marks {'decimals' if is_decimal else 'thousands'}"
        )
        choices[mark].clicked.connect(lambda: dialog.confirm.setEnabled(True))
        readings = label(
            "\n".join(
                f"{text}  is about {value:.1f}".replace(".", mark)
                if is_decimal
                else f"{text}  is {value:.0f}"
                for text, value in zip(doubt.examples, values, strict=True)
            ),
            "muted",
        )
        readings.setIndent(22)
        layout.addLayout(stack(choices[mark], readings, spacing=2))
    layout.addLayout(dialog.buttons)
    dialog.setLayout(layout)
    dialog.setMinimumWidth(460)
    if not dialog.run():
        return None
    return next(mark for mark, choice in choices.items() if choice.isChecked())
