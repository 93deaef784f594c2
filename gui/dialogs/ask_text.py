"""A column's name and its missing codes."""

from PySide6.QtWidgets import QLineEdit, QWidget

from core.base.messages import phrase
from gui.dialogs.base import Dialog
from gui.kit.widgets import label, named, stack
from gui.language.translate import tr

CODES_HINT = phrase("Such as -999; unknown")


def ask_text(parent: QWidget, title: str, prompt: str, text: str, hint: str = "") -> str | None:
    dialog = Dialog(parent, title, tr("OK"))
    field = named(QLineEdit(text, placeholderText=hint), title)
    field.setMinimumWidth(380)
    field.selectAll()
    dialog.setLayout(stack(label(prompt, wrap=True), field, dialog.buttons, spacing=12, margin=16))
    return field.text() if dialog.run() else None
