"""The steps that Undo takes back."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtGui import QUndoCommand, QUndoStack

from core.plan.plan import Plan
from core.preview.table import Preview
from core.table.table import Table


@dataclass(frozen=True, eq=False)
class State:
    table: Table | None
    plan: Plan
    preview: Preview | None = None  # to show at once, where the step changes the table


class Edit(QUndoCommand):
    """Two states. Edits of the same gesture merge into one."""

    def __init__(
        self,
        text: str,
        restore: Callable[[State], None],
        old: State,
        new: State,
        gesture: object | None = None,
    ) -> None:
        super().__init__(text)
        self._restore, self.old, self.new, self._gesture = restore, old, new, gesture

    def id(self) -> int:
        return 1 if self._gesture else -1  # Qt never merges a command whose id is -1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, Edit) or other._gesture is not self._gesture:
            return False
        self.new = other.new
        self.setObsolete(self.new.plan == self.old.plan)
        return True

    def redo(self) -> None:
        self._restore(self.new)

    def undo(self) -> None:
        self._restore(self.old)


def index_of(history: QUndoStack, wanted: State) -> int | None:
    """Find the point in the history, nearest to the present one, that had this state."""
    edits = map(history.command, range(history.count()))
    steps = [edit for edit in edits if isinstance(edit, Edit)]
    states = [*(edit.old for edit in steps[:1]), *(edit.new for edit in steps)]
    alike = [
        index
        for index, state in enumerate(states)
        if (state.table, state.plan) == (wanted.table, wanted.plan)
    ]
    return min(alike, key=lambda index: abs(index - history.index()), default=None)
