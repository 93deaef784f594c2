"""What the export dialog would write: in a sentence, and its first rows."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QWidget

from core.base.messages import Joined, Message, excerpt, note, phrase
from core.pipeline.scaling import Scaling
from core.writing.first_rows import ROWS_SHOWN, FirstRows
from gui.kit import theme
from gui.kit.tables import FOR_NUMBERS, on_one_line, table_view
from gui.kit.widgets import label, row, stack
from gui.language.translate import tr

_WIDEST_CELL = "0" * 24  # which holds all 17 digits of a result
_WIDTH = 600  # the dialog must fit beside a spreadsheet on a laptop


class _Words(NamedTuple):
    scaled: Message
    turned_back: Message
    dropped: Message
    added: Message


_AS_COLUMNS = _Words(
    phrase(("1 column is scaled.", "{count:,} columns are scaled.")),
    phrase(("1 column is turned back.", "{count:,} columns are turned back.")),
    phrase(("1 column is dropped.", "{count:,} columns are dropped.")),
    phrase(("1 new column comes last.", "{count:,} new columns come last.")),
)
_AS_ROWS = _Words(
    phrase(("1 row is scaled.", "{count:,} rows are scaled.")),
    phrase(("1 row is turned back.", "{count:,} rows are turned back.")),
    phrase(("1 row is dropped.", "{count:,} rows are dropped.")),
    phrase(("1 new row comes last.", "{count:,} new rows come last.")),
)


class ExportPreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._model = QStandardItemModel(self)
        self.view = view = table_view(self._model, tr("The first rows of the export"))
        view.setEditTriggers(view.EditTrigger.NoEditTriggers)
        view.setSelectionMode(view.SelectionMode.NoSelection)
        view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.setMinimumWidth(_WIDTH)
        view.verticalHeader().hide()
        view.horizontalHeader().setMaximumSectionSize(
            view.fontMetrics().horizontalAdvance(_WIDEST_CELL)
        )
        line = view.verticalHeader().defaultSectionSize()
        view.horizontalHeader().setFixedHeight(line + 4)
        # Its height never changes, so that no button moves from under the pointer.
        bar = view.horizontalScrollBar().sizeHint().height()
        view.setFixedHeight((ROWS_SHOWN + 1) * line + 4 + bar + 2 * view.frameWidth())
        self._caption, self._size = label(wrap=True), label(look="muted")
        below = row(self._caption, self._size)
        below.setStretch(0, 1)
        self.setLayout(stack(view, below, spacing=3))

    def explain(self, *, is_beside: bool, is_copy: bool) -> None:
        caption = tr("The new values are blue. The old ones are not exported.")
        if is_beside:
            caption = tr("The new values are blue, beside the old ones.")
        elif is_copy:
            caption = tr("The new values are blue. The old ones stay on their own sheet.")
        self._caption.setText(caption)

    def show_rows(self, rows: FirstRows) -> None:
        self._model.clear()
        blue = QColor(theme.colours().after)
        for place, (cells, is_result) in enumerate(zip(rows.columns, rows.is_result, strict=True)):
            title = QStandardItem(on_one_line(rows.names[place]) if rows.names else "")
            items = [QStandardItem(on_one_line(cell)) for cell in cells]
            for item in (title, *items) if is_result else ():
                item.setForeground(blue)
            for item in items if is_result else ():
                item.setTextAlignment(FOR_NUMBERS)
            self._model.appendColumn(items)
            self._model.setHorizontalHeaderItem(place, title)
        self.view.horizontalHeader().setVisible(rows.names is not None)
        self.view.resizeColumnsToContents()
        facts = [
            note(("1 row", "{count:,} rows"), count=rows.height),
            note(("1 column", "{count:,} columns"), count=rows.width),
        ]
        self._size.setText(tr(Joined(facts, "  ·  ")))
        if rows.height and any(rows.is_result):
            self.view.scrollTo(self._model.index(0, rows.is_result.index(True)))

    def show_nothing(self) -> None:
        self._model.clear()
        self._size.clear()


def summary_of(scaling: Scaling, *, as_rows: bool) -> str:
    """Say which columns the export changes or adds. Swapped back, they are the file's rows."""
    words = _AS_ROWS if as_rows else _AS_COLUMNS
    plan, summary = scaling.plan, tr("Every cell stays as it is.")
    if plan.ticked:
        wording = words.turned_back if plan.backwards else words.scaled
        dropped = sum(
            int(block.node.dropped.sum())
            for block in scaling.ticked_blocks
            if block.positions[0] < plan.width
        )
        scaled = tr(wording, count=len(plan.ticked) - dropped)
        if dropped := dropped + len(plan.dropped):
            scaled += " " + tr(words.dropped, count=dropped)
        summary = tr("{scaled} Every other cell stays as it is.", scaled=scaled)
    if plan.scores:
        summary += " " + tr(words.added, count=len(plan.scores))
    if plan.use:
        summary += "\n" + tr("Using the recipe {name}", name=excerpt(plan.use.path.name))
    return summary
