"""The export dialog's choices for a text file: its separator, decimal mark and so on."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtWidgets import QComboBox

from core.base.messages import Message, phrase
from core.table.read_options import DELIMITERS, ENCODINGS, ONE_COLUMN
from core.table.source import Dialect
from gui.kit.widgets import combo_box
from gui.language.translate import tr

# Titles for the source's own settings, where the lists of choices have none.
_UNLISTED = {None: phrase("as in the source"), ONE_COLUMN: phrase("none")}
_AS_THE_SPREADSHEET = phrase("as your spreadsheet expects")
_MARKS = {".": phrase("point, as in 1.5"), ",": phrase("comma, as in 1,5")}
_FOR_EXCEL = "utf-8-sig"
_LINE_ENDS = {
    "\r\n": phrase("Windows"),
    "\n": phrase("Linux and macOS"),
    "\r": phrase("Classic Mac"),
}


class TextChoices:
    """Each list starts on the source's own way."""

    def __init__(self, usual: Dialect) -> None:
        with_mark = usual.encoding == "utf-8" and usual.byte_order_mark
        self._usual, self._usual_encoding = usual, _FOR_EXCEL if with_mark else usual.encoding
        encodings = {_FOR_EXCEL: phrase("Unicode (UTF-8), marked for Excel"), **ENCODINGS}
        self.mark = _starting_on(None, tr("Decimal mark"), _MARKS)
        self.all = (
            _starting_on(usual.delimiter, tr("Separator"), DELIMITERS),
            self.mark,
            _starting_on(self._usual_encoding, tr("Encoding"), encodings),
            _starting_on(usual.line_end, tr("Line ends"), _LINE_ENDS),
        )

    @property
    def dialect(self) -> Dialect:
        delimiter, _, encoding, line_end = (choice.currentData() for choice in self.all)
        dialect = replace(self._usual, delimiter=delimiter, line_end=line_end)
        if encoding == self._usual_encoding:
            return dialect
        marked = encoding == _FOR_EXCEL or encoding.startswith("utf-16")
        return replace(dialect, encoding=encoding.removesuffix("-sig"), byte_order_mark=marked)

    def name_usual_mark(self, *, for_clipboard: bool) -> None:
        self.mark.setItemText(0, tr(_AS_THE_SPREADSHEET if for_clipboard else _UNLISTED[None]))


def _starting_on(usual: str | None, name: str, options: Mapping[str, Message]) -> QComboBox:
    entries: dict[str | None, Message | str] = {usual: _UNLISTED.get(usual, usual or "")}
    entries.update(options.items())
    return combo_box(name, ((title, value) for value, title in entries.items()))
