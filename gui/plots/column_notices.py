"""The current column's notices, each with the button that mends it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from core.base.messages import Message
from core.table.suspects import named_values
from gui.kit.notices import NoticeBox
from gui.kit.widgets import stack
from gui.language.translate import tr
from gui.state.document import Document

_MOST_REMEDIES = 4  # codes at either end, zeros, and values with no result


class ColumnNotices(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._boxes = [NoticeBox() for _ in range(_MOST_REMEDIES + 1)]
        self.setLayout(stack(*self._boxes, spacing=2))

    def text(self) -> str:
        return "\n".join(filter(None, (box.text() for box in self._boxes)))

    def refresh(self) -> None:
        shown, (*boxes, plain) = self._document.shown, self._boxes
        others = []
        for notice in shown.notices if shown else ():
            if boxes and (remedy := self._remedy(notice)):
                box = boxes.pop(0)
                box.show_messages([notice])
                box.offer(*remedy)
            else:
                others.append(notice)
        for box in boxes:
            box.hide()
        plain.show_messages(others)
        self.setVisible(bool(shown and shown.notices))

    def _remedy(self, notice: Message) -> tuple[str, Callable[[], None]] | None:
        document = self._document
        column, declare = document.plan[document.current], document.declare_missing
        match notice.option, notice.values.get("codes"):
            case "blank_impossible", _:
                return tr("Leave them blank"), document.leave_current_blank
            case "missing", tuple() as codes:
                text = tr("Treat {values} as missing", values=named_values(codes))
                return text, partial(declare, [document.current], column.missing_codes + codes)
            case "keep_codes", _:
                text = tr("Keep {values} as a number", values=named_values(column.assumed_codes))
                return text, partial(
                    declare, [document.current], document.plan.declared_codes(document.current)
                )
        return None
