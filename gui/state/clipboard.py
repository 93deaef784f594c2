"""Taking cells from the system's clipboard, and putting them on it."""

import re

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from core.base.messages import error, note, phrase
from core.table.origin import Paste
from core.writing.clipboard import Copied

# The window waits while the spreadsheet writes its richer forms, so ask only for so many cells.
MAX_RICH_CELLS = 100_000
NO_CELLS = error("There are no cells on the clipboard. Copy some in your spreadsheet first.")

COPIED = note("Copied. You can paste the cells into a spreadsheet.")
_EXCEL_XML = 'application/x-qt-windows-mime;value="XML Spreadsheet"'
_BY_A_SPREADSHEET = re.compile(r"\ssdval=|\sdata-sheets-|google-sheets-html|content=.?Excel\.Sheet")


def copied_cells() -> Paste | None:
    data, title = QGuiApplication.clipboard().mimeData(), phrase("Pasted cells")
    if data is None or not (text := data.text()).strip():
        return None
    if text.count("\t") + text.count("\n") > MAX_RICH_CELLS:
        return Paste(text, title, is_from_spreadsheet=data.hasHtml())
    if data.hasFormat(_EXCEL_XML):
        xml = bytes(data.data(_EXCEL_XML).data()).partition(b"\0")[0].decode(errors="replace")
        return Paste(text, title, xml=xml, is_from_spreadsheet=True)
    html = data.html()
    return Paste(text, title, html, is_from_spreadsheet=bool(_BY_A_SPREADSHEET.search(html)))


def put_on_clipboard(copied: Copied) -> None:
    data = QMimeData()
    data.setText(copied.text)
    if copied.html:
        data.setHtml(copied.html)
    QGuiApplication.clipboard().setMimeData(data)
