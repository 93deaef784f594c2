"""Putting a newly read table and its plan in place of the open ones, so that Undo can return."""

from collections.abc import Callable

from core.base.messages import Message
from core.base.progress import Progress, stage
from core.preview.table import Preview, next_preview
from core.reuse.session import Resumed
from gui.language.translate import tr
from gui.state.document import Document
from gui.state.history import Edit, State


def replace_table(document: Document, step: str, read: Callable[[Progress], Resumed]) -> None:
    def work(progress: Progress) -> tuple[State, list[Message]]:
        table, plan, news = read(stage(progress, 0, 0.9))
        preview = next_preview(table, plan, Preview(), plan.foremost)
        return State(table, plan, preview), [*news, *table.notices]

    def done(result: tuple[State, list[Message]]) -> None:
        old = State(document.table, document.plan, document.preview)
        with document.nothing_to_save():
            document.history.push(Edit(step, document._restore, old, result[0]))
        document.report(*result[1])

    if document.is_free():
        document.files.start(tr("Opening"), work, done, document.refuse, locks=True)
