"""What a worker does between reading a table and showing it."""

from collections.abc import Callable, Sequence

from core.base.messages import Message
from core.base.progress import Progress, stage
from core.plan.answer_sets import notices_on_words
from core.preview.table import Preview, next_preview
from core.reuse.session import Resumed
from gui.state.history import State

_READING_SHARE, _WHILE_SCALING = 0.9, 0.95  # of the progress bar


def first_state(
    read: Callable[[Progress], Resumed], told: Sequence[Message], progress: Progress
) -> tuple[State, list[Message]]:
    """Give the table with its first columns worked out, and any news beyond its own notices."""
    table, plan, news = read(stage(progress, 0, _READING_SHARE))
    news = [*news, *notices_on_words(table, plan)]
    progress(_WHILE_SCALING)
    preview = next_preview(table, plan, Preview(), plan.foremost)
    untold = (notice for notice in table.notices if notice not in told)
    return State(table, plan, preview), [*news, *untold] if news else []
