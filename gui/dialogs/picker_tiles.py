"""The picker's tiles, each with a picture of what its step would make of the current column."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QWidget

from core.base.messages import Message, Severity
from core.plan.step import Step
from core.preview.sketch import Sketch
from gui.kit import theme
from gui.kit.flow import FlowLayout
from gui.kit.notices import severity_icon
from gui.kit.widgets import (
    STRETCH,
    button,
    label,
    named,
    one_line,
    row,
    stack,
    with_look,
)
from gui.language.translate import number, tr

MOST_ACROSS = 4
GAP, _BARS_HEIGHT = 8, 38  # pixels


class Tile(QPushButton):
    double_clicked = Signal()

    def __init__(
        self,
        step: Step | None,
        name: str,
        summary: str,
        keywords: str = "",
        *,
        is_preset: bool = False,
    ) -> None:
        """Without a step, it stands for a score. A preset shows only in a search."""
        super().__init__(autoDefault=False)
        self.step, self.summary, self.is_preset = step, summary, is_preset
        self.reason: Message | None = None  # why it is suggested
        self.words = f"{name} {summary} {keywords}".casefold()
        self.picture = _Picture(tr(step.formula()) if step else "Σ", is_known=step is None)
        title, _, aside = name.partition(" (")  # as in “z-scores (standardise)”
        self._aside = one_line("muted")
        self._aside.setText(aside.removesuffix(")"))
        heading = label(title, "heading", wrap=True)
        self._mark = label(tr("suggested"), "after", wrap=True)
        self._mark.hide()
        self._parts = stack(self.picture, heading, self._aside, self._mark, STRETCH, spacing=0)
        self._parts.setContentsMargins(10, 9, 10, 6)
        self.setLayout(self._parts)
        self._aside.setVisible(bool(aside))  # only now, or it would be a window of its own
        with_look(named(self, name), "card").setCheckable(True)
        self.setAccessibleDescription(summary)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    @property
    def least_width(self) -> int:
        self.ensurePolished()  # for the bold heading
        return self._parts.minimumSize().width()

    def suggest(self, step: Step, reason: Message) -> None:
        self.step, self.reason = step, reason
        self._aside.hide()
        self._mark.show()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit()


class TileGroup(QWidget):
    """A heading and its tiles. Past the first four, they wait behind a link."""

    def __init__(self, title: str, purpose: str, tiles: Sequence[Tile]) -> None:
        super().__init__()
        self.title, self.tiles = title, tiles
        self._words = f"{title} {purpose}".casefold()
        self._is_unfolded = False
        self._across, self._shown = MOST_ACROSS, list[Tile]()
        self._more = named(button("", self._unfold, "link"), tr("More of: {title}", title=title))
        words = FlowLayout(label(title, "heading"), aside := one_line("muted"))
        aside.setText(purpose)
        aside.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        heading = row(words, self._more, spacing=8)
        heading.setStretch(0, 1)
        self._grid = QGridLayout()
        self._grid.setSpacing(GAP)
        self.setLayout(stack(heading, self._grid, spacing=4))

    def set_across(self, across: int) -> None:
        self._across = across
        for place in range(MOST_ACROSS):
            self._grid.setColumnStretch(place, int(place < across))
        self._arrange()

    def matching(self, words: list[str]) -> list[Tile]:
        tiles = (tile for tile in self.tiles if words or not tile.is_preset)
        return [t for t in tiles if all(w in t.words or w in self._words for w in words)]

    def show_tiles(self, wanted: Sequence[Tile], *, in_full: bool) -> list[Tile]:
        """Show those of its tiles that are wanted, and give the ones in view."""
        found = [tile for tile in self.tiles if tile in wanted]
        is_whole = in_full or self._is_unfolded or len(found) == MOST_ACROSS + 1
        first = sorted(found, key=lambda tile: tile.reason is None)[:MOST_ACROSS]
        self._shown = shown = found if is_whole else [tile for tile in found if tile in first]
        self._arrange()
        self._more.setText(tr("{count:,} more", count=len(found) - len(shown)))
        self._more.setVisible(len(shown) < len(found))
        self.setVisible(bool(shown))
        return shown

    def _arrange(self) -> None:
        for tile in self.tiles:
            place = self._shown.index(tile) if tile in self._shown else 0
            self._grid.addWidget(tile, *divmod(place, self._across))
            tile.setVisible(tile in self._shown)

    def _unfold(self) -> None:
        hidden = [tile for tile in self.tiles if tile.isHidden()]
        self._is_unfolded = True
        self.show_tiles(self.matching([]), in_full=True)
        hidden[0].setFocus()
        hidden[0].setChecked(True)


class _Picture(QWidget):
    """Where there are no bars to draw, it shows the formula."""

    def __init__(self, formula: str, *, is_known: bool) -> None:
        super().__init__()
        self.sketch, self._formula = Sketch() if is_known else None, formula
        self.setFixedHeight(_BARS_HEIGHT + self.fontMetrics().height())
        self.setLayoutDirection(Qt.LayoutDirection.LeftToRight)  # as the plots' axes run

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, sketch = theme.colours(), self.sketch
        with QPainter(self) as painter:
            painter.setPen(QColor(colours.line))
            painter.drawLine(0, _BARS_HEIGHT, self.width(), _BARS_HEIGHT)
            if sketch is None:
                return
            if sketch.obstacle:
                severity_icon(Severity.WARNING).paint(painter, 0, 12, self.width(), 20)
            width = self.width() / max(len(sketch.heights), 1)
            for place, share in enumerate(sketch.heights):
                height = max(share * _BARS_HEIGHT, 1) if share else 0
                bar = QRectF(place * width, _BARS_HEIGHT - height, width - 1, height)
                painter.fillRect(bar, QColor(colours.after_fill))
            painter.setPen(QColor(colours.muted))
            if not (sketch.heights or sketch.obstacle):
                room = self.rect().adjusted(0, 0, 0, _BARS_HEIGHT - self.height())
                text = self.fontMetrics().elidedText(
                    self._formula, Qt.TextElideMode.ElideRight, self.width()
                )
                painter.drawText(room, Qt.AlignmentFlag.AlignCenter, text)
            sides = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight
            ends = list(map(number, sketch.ends))
            if self.fontMetrics().horizontalAdvance(" ".join(ends)) > self.width():
                return  # they would run into each other
            for end, side in zip(ends, sides, strict=False):
                place = side | Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignBottom
                painter.drawText(self.rect(), place, end)
