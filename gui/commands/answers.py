"""Turning answers in words into numbers."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from core.base.messages import Refusal
from core.plan.fact_edits import columns_with_answers, with_words
from core.table.column import split_codes
from gui.dialogs.ask_text import ask_text
from gui.language.translate import tr
from gui.state.document import Document


class AnswerCommands(QObject):
    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__(window)
        self._window, self._document = window, document

    def ask(self) -> None:
        document, title = self._document, tr("Answers in words")
        table, plan = document.table, document.plan
        typed = ask_text(self._window, title, tr("The answers, from lowest to highest:"), "")
        if table is None or typed is None:
            return
        try:
            found = columns_with_answers(plan, table, words := split_codes(typed))
            document.adopt(title, with_words(plan, table, dict.fromkeys(found, words)))
        except Refusal as refusal:
            document.refuse(refusal)
