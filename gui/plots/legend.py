"""The key to a plot's colours and shapes."""

import html
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel

from core.preview.cloud import Colouring
from gui.kit import theme
from gui.kit.tables import on_one_line
from gui.language.translate import tr
from gui.plots.marks import GROUP_STYLES, Colour
from gui.plots.text_style import TextStyle

_WIDEST_ENTRY = 14  # line heights


@dataclass(frozen=True)
class LegendEntry:
    words: str
    colour: Colour
    shape: str = "■"


class Legend(QLabel):
    """It takes no room without entries."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.entries: Sequence[LegendEntry] = ()
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hide()

    def show_entries(self, entries: Sequence[LegendEntry]) -> None:
        self.entries = entries
        self._write()
        self.setVisible(bool(entries))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._write()

    def _write(self) -> None:
        """Shorten the entries so that a line holds two, or a narrow plot would have no height."""
        entries, colours, text_style = self.entries, theme.colours(), TextStyle(self.font())
        widest = min(_WIDEST_ENTRY * text_style.line, self.width() / 2 - 1.5 * text_style.line)
        names = [on_one_line(entry.words) for entry in entries]
        parts = (
            f"<span style='color: {colours.resolve(entry.colour)}'>{entry.shape}"
            f"</span>&nbsp;{html.escape(name).replace(' ', '&nbsp;')}"
            for entry, name in zip(entries, text_style.shorten_names(names, widest), strict=True)
        )
        self.setText(" &nbsp; ".join(parts))

    def show_groups(self, groups: Colouring | None) -> None:
        labels = groups.labels if groups else ()
        names = (tr("all others") if name is None else name or tr("blank") for name in labels)
        styled = zip(names, GROUP_STYLES, strict=False)
        self.show_entries([LegendEntry(name, *style) for name, style in styled])
