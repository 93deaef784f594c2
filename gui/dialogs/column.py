"""A column's name and its missing codes."""

from collections.abc import Iterable

from PySide6.QtWidgets import QLineEdit, QWidget

from core.column import MissingCode, missing_code
from gui.dialogs.form import Dialog
from gui.widgets import label, named, stack

CODES_HINT = "Such as -999; unknown"


def ask_text(parent: QWidget, title: str, prompt: str, text: str, hint: str = "") -> str | None:
    dialog = Dialog(parent, title, "OK")
    field = named(QLineEdit(text, placeholderText=hint), title)
    field.setMinimumWidth(380)
    field.selectAll()
    dialog.setLayout(stack(label(prompt, wrap=True), field, dialog.buttons, spacing=12, margin=16))
    return field.text() if dialog.run() else None


def read_codes(text: str) -> tuple[MissingCode, ...]:
    """Read a typed list. A comma parts entries only before a space, as 9,5 may be one number."""
    entries = text.replace(", ", ";").split(";")
    return tuple(missing_code(entry) for entry in entries if entry.strip())


def write_codes(codes: Iterable[MissingCode]) -> str:
    return "; ".join(
        code if isinstance(code, str) else repr(code).removesuffix(".0") for code in codes
    )
