"""A figure: a copy of all that a widget's panes show, which no longer needs the window."""

from dataclasses import dataclass
from itertools import groupby

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QTextDocument, QTextFormat
from PySide6.QtWidgets import QLabel, QWidget

from core.preview.cloud import Span
from gui.kit.theme import on_paper
from gui.plots.marks import Mark, marks_of
from gui.plots.pane import Pane

_COLOUR = QTextFormat.Property.ForegroundBrush


@dataclass(frozen=True)
class Axis:
    span: Span
    is_shown: bool
    title: str
    names: list[tuple[float, str]] | None  # None for an axis of numbers
    is_whole: bool


@dataclass(frozen=True, eq=False)
class Panel:
    heading: str
    ink: QColor
    subtitle: str
    caption: str
    across: Axis
    up: Axis
    keeps_aspect: bool
    size_on_screen: tuple[float, float]
    marks: list[Mark]


@dataclass(frozen=True)
class KeyEntry:
    sign: str
    colour: QColor
    words: str


@dataclass(frozen=True, eq=False)
class Figure:
    lines: list[list[Panel]]  # from the top, and each from the left
    key: list[KeyEntry]

    @classmethod
    def of(cls, plots: QWidget) -> "Figure":
        """Copy the panes that show a plot, and take every label in rich text as a legend."""
        panes = [plots] if isinstance(plots, Pane) else plots.findChildren(Pane)
        corners = {
            pane: pane.mapTo(plots, QPoint())
            for pane in panes
            if pane.shows_plot and (pane is plots or pane.isVisibleTo(plots))
        }
        in_order = sorted(corners, key=lambda pane: (corners[pane].y(), corners[pane].x()))
        lines = groupby(in_order, key=lambda pane: corners[pane].y())
        key = [
            entry
            for label in plots.findChildren(QLabel)
            if label.textFormat() == Qt.TextFormat.RichText and label.isVisibleTo(plots)
            for entry in _entries(label.text())
        ]
        return cls([list(map(_panel, line)) for _, line in lines], key)


def _panel(pane: Pane) -> Panel:
    box = pane.plot.getViewBox()
    across, up = map(tuple, box.targetRange())
    return Panel(
        pane.name.text(),
        on_paper(pane.ink),
        pane.subtitle.text(),
        "" if pane.caption.isHidden() else pane.caption.text(),
        _axis(pane, "bottom", across),
        _axis(pane, "left", up),
        bool(box.state["aspectLocked"]),
        (max(box.width(), 1), max(box.height(), 1)),
        list(marks_of(box.childGroup)),
    )


def _axis(pane: Pane, edge: str, span: Span) -> Axis:
    axis = pane.plot.getAxis(edge)
    names = axis.names if axis.style["showValues"] else []
    return Axis(span, axis.isVisible(), axis.title, names, axis.counts_rows)


def _entries(markup: str) -> list[KeyEntry]:
    """Read a legend, in which each entry is a coloured sign and the words that follow it."""
    document = QTextDocument()
    document.setHtml(markup)
    block = document.firstBlock()
    text = block.text().encode("utf-16-le")  # Qt counts an emoji as two
    signs = [run for run in block.textFormats() if run.format.hasProperty(_COLOUR)]
    ends = [*(run.start for run in signs[1:]), len(text)]

    def part(start: int, end: int) -> str:
        return text[2 * start : 2 * end].decode("utf-16-le").strip()

    return [
        KeyEntry(
            part(run.start, run.start + run.length),
            on_paper(run.format.foreground().color()),
            part(run.start + run.length, end),
        )
        for run, end in zip(signs, ends, strict=False)
    ]
