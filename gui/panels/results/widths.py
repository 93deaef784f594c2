"""Fitting the columns of a table of results into the width that there is."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QTableView

from core.writing.plain_table import Words
from gui.kit.tables import on_one_line
from gui.panels.results.model import PlainModel

_WIDEST, _NARROWEST_WORDS = 32, 14  # digits
_AROUND_A_TITLE = 17  # pixels, as the style sheet pads it
_LOWEST_TO_WRAP = 5  # lines, which leave a row under a heading of two
_CELLS_MEASURED = 30  # columns. The rest are taken to hold short numbers.


def fit_columns(view: QTableView, model: PlainModel, room: int) -> None:
    """Where room is short, wrap the titles, and then narrow the words if that is enough."""
    columns, metrics = model.table.columns, view.horizontalHeader().fontMetrics()
    if not columns:
        return
    digit = view.fontMetrics().horizontalAdvance("0")
    cells = [
        min(view.sizeHintForColumn(place) + digit, _WIDEST * digit)
        if place < _CELLS_MEASURED
        else 10 * digit
        for place in range(len(columns))
    ]

    def heading(lines: list[str]) -> str:
        mode, widest = Qt.TextElideMode.ElideMiddle, _WIDEST * digit
        return "\n".join(metrics.elidedText(line, mode, widest) for line in lines)

    def width_of(heading: str) -> int:
        return metrics.size(0, heading).width() + _AROUND_A_TITLE

    titles = [on_one_line(column.title) for column in columns]
    headings = [heading([title]) for title in titles]
    widths = [max(own, width_of(text)) + digit for own, text in zip(cells, headings, strict=True)]
    if sum(widths) > room and view.height() >= _LOWEST_TO_WRAP * metrics.height():
        headings = [
            text if width_of(text) <= own else heading(_on_two_lines(title, metrics))
            for own, text, title in zip(cells, headings, titles, strict=True)
        ]
        widths = list(map(max, cells, map(width_of, headings)))
        spare = [
            max(width - max(width_of(text), _NARROWEST_WORDS * digit), 0)
            * isinstance(column, Words)
            for width, text, column in zip(widths, headings, columns, strict=True)
        ]
        if 0 < (excess := sum(widths) - room) <= sum(spare):
            widths = [w + -excess * own // sum(spare) for w, own in zip(widths, spare, strict=True)]
    model.show_headings(headings)
    for place, width in enumerate(widths):
        view.setColumnWidth(place, max(width, view.horizontalHeader().sectionSizeHint(place)))
    view.updateGeometries()  # the header's height


def _on_two_lines(title: str, metrics: QFontMetrics) -> list[str]:
    breaks = ([title[:at], title[at + 1 :]] for at, sign in enumerate(title) if sign == " ")
    return min(
        breaks, key=lambda lines: max(map(metrics.horizontalAdvance, lines)), default=[title]
    )
