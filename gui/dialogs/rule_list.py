"""Several rules for rows, one under another."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from core.base.messages import Message, note
from core.plan.rules import Rule
from gui.dialogs.rule_editor import RuleEditor
from gui.kit.widgets import STRETCH, row, stack
from gui.kit.wrapping import Button
from gui.language.translate import tr


class RuleList(QWidget):
    """One rule, and a link that adds another."""

    changed = Signal()

    def __init__(
        self, name: str, leading: Sequence[Message], more: Message, columns: Sequence[str]
    ) -> None:
        super().__init__()
        self._name, self._columns = name, columns
        self.editors: list[RuleEditor] = []
        self._more = Button(tr(more), self._add_further, "link")
        self._stack = stack(row(self._more, STRETCH), spacing=4)
        self.setLayout(self._stack)
        self._add(name, leading)

    @property
    def rules(self) -> tuple[Rule, ...]:
        first, *others = self.editors
        return (
            ()
            if first.position is None
            else tuple(filter(None, (editor.rule for editor in (first, *others))))
        )

    def show_rules(self, rules: Sequence[Rule]) -> None:
        for place, rule in enumerate(rules):
            if place:
                self._add_further()
            self.editors[place].show_rule(rule)
        self._show_parts()

    def _add_further(self) -> None:
        self._add(f"{self._name} {len(self.editors) + 1}", [note("no further rule")])

    def _add(self, name: str, leading: Sequence[Message]) -> None:
        self.editors.append(editor := RuleEditor(name, leading, self._columns))
        self._stack.insertWidget(len(self.editors) - 1, editor)
        editor.changed.connect(self._show_parts)
        editor.changed.connect(self.changed)
        self._show_parts()

    def _show_parts(self) -> None:
        first, *others = self.editors
        for editor in others:
            editor.setVisible(first.position is not None)
        self._more.setVisible(all(editor.position is not None for editor in self.editors))
