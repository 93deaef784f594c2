"""The page that shows while no table is open."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QLayout, QPushButton, QSizePolicy, QWidget

from gui.kit import theme
from gui.kit.widgets import (
    STRETCH,
    button,
    label,
    row,
    stack,
    tooltip,
    with_look,
    without_mnemonics,
)
from gui.language.translate import tr
from resources.examples import JOB_EXAMPLES, OTHER_EXAMPLES, Example

_RECENT_SHOWN = 4
_RECENT_WIDTH = 620  # what the narrowest window has room for
_CARDS_ACROSS = 3


class StartPage(QWidget):
    open_requested = Signal()
    paste_requested = Signal()
    file_chosen = Signal(object)
    example_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        logo = label()
        logo.setPixmap(theme.icon("scalelab").pixmap(60))
        welcome = stack(
            label("ScaleLab", "title"),
            label(
                tr("Put your table's columns on a common scale, and see what it does."),
                "lead",
                wrap=True,
            ),
            spacing=0,
        )
        heading = row(logo, welcome, spacing=14)
        heading.setStretch(1, 1)
        self._target = self._drop_target()
        self._recent_heading = label(tr("Recent files"), "heading")
        self._recent: Sequence[Path] = ()
        self._recent_buttons = [
            button("", partial(self._choose_recent, place), "link")
            for place in range(_RECENT_SHOWN)
        ]
        for entry in self._recent_buttons:  # a long path is cut off, and widens nothing
            entry.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        page = QWidget()
        page.setMaximumWidth(820)
        page.setLayout(
            stack(
                STRETCH,
                heading,
                self._target,
                self._examples(),
                stack(self._recent_heading, *self._recent_buttons, spacing=1),
                STRETCH,
                spacing=16,
            )
        )
        layout = row(STRETCH, page, STRETCH, margin=12)
        layout.setStretch(1, 100)
        self.setLayout(layout)

    def show_recent(self, paths: Sequence[Path]) -> None:
        self._recent = paths
        self._recent_heading.setVisible(bool(paths))
        for place, entry in enumerate(self._recent_buttons):
            entry.setVisible(place < len(paths))
        for entry, path in zip(self._recent_buttons, paths, strict=False):
            text = tr("{file}   in {folder}", file=path.name, folder=path.parent)
            shortened = self.fontMetrics().elidedText(
                text, Qt.TextElideMode.ElideRight, _RECENT_WIDTH
            )
            entry.setText(without_mnemonics(shortened))
            entry.setToolTip(tooltip(str(path)))

    def show_drop(self, ready: bool) -> None:
        with_look(self._target, "drop-ready" if ready else "drop")

    def _choose_recent(self, place: int) -> None:
        self.file_chosen.emit(self._recent[place])

    def _drop_target(self) -> QFrame:
        lines = [
            label(tr("Drop a table here"), "lead"),
            label(
                tr("CSV and other text, Excel, OpenDocument, SPSS, Stata, SAS, JSON and more"),
                "muted",
            ),
            label(tr("Your file is never changed, and nothing leaves this computer."), "muted"),
        ]
        for line in lines:
            line.setWordWrap(True)
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        choices = row(
            STRETCH,
            button(tr("Open a table…"), self.open_requested.emit, "primary"),
            button(tr("Paste cells"), self.paste_requested.emit),
            STRETCH,
            margin=8,
        )
        target = with_look(QFrame(), "drop")
        target.setLayout(stack(*lines[:2], choices, lines[2], margin=26))
        return target

    def _examples(self) -> QLayout:
        cards = QGridLayout()
        cards.setSpacing(10)
        for place, example in enumerate(JOB_EXAMPLES):
            card = self._opener(example, "", "card")
            card.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
            card.setMinimumHeight(5 * self.fontMetrics().height() + 8)
            words = (
                label(tr(example.title), "after", wrap=True),
                label(tr(example.description), wrap=True),
            )
            card.setLayout(stack(*words, STRETCH, spacing=3, margin=10))
            cards.addWidget(card, *divmod(place, _CARDS_ACROSS))
        others = (self._opener(example, tr(example.title), "link") for example in OTHER_EXAMPLES)
        heading = label(tr("Or try a job on made-up data"), "heading", wrap=True)
        top = row(heading, label(tr("Other examples:"), "muted"), *others)
        top.setStretch(0, 1)
        return stack(top, cards)

    def _opener(self, example: Example, text: str, look: str) -> QPushButton:
        opener = button(text, partial(self.example_chosen.emit, example), look)
        opener.setAccessibleName(tr("Example: {title}", title=example.title))
        opener.setToolTip(tooltip(f"{tr(example.description)}\n{tr(example.credit)}"))
        return opener
