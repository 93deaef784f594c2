"""Opening a file as it was left. What is remembered never stops it from opening."""

from collections.abc import Callable
from pathlib import Path

from core.base.messages import Refusal, note
from core.base.progress import Progress
from core.reading.read import read_table
from core.reuse.session import Resumed, Session, read_as_before, reading_notices, resumed
from core.reuse.session_file import Unreadable
from core.scaling.plan import Plan
from core.table.source import ReadOptions
from core.table.table import Table

AFRESH = "afresh"  # the option of a notice that starting afresh would settle
_AS_LEFT = note("{file} is as you left it.")
_UNREADABLE = note(
    "What was remembered of this file is damaged, or from a newer ScaleLab, so it starts afresh."
)


class Reopening:
    """The two halves of one job: `read` the file, and then `resume` the work on it."""

    def __init__(
        self, path: Path, options: ReadOptions | None, recall: Callable[[Path], Session | None]
    ) -> None:
        """Without `options`, the file is read as it was last time."""
        self._path, self._options, self._recall = path, options, recall
        self._session: Session | None = None
        self._is_unreadable = False

    def read(self, progress: Progress) -> Table:
        try:
            self._session = self._recall(self._path)
        except Unreadable:
            self._is_unreadable = True
        if self._options is None and self._session:
            return read_as_before(self._path, self._session, progress)
        return read_table(self._path, self._options, progress)

    def resume(self, table: Table, default: Plan) -> Resumed:
        session = self._session
        if session is None:
            return Resumed(table, default, [_UNREADABLE] if self._is_unreadable else [])
        if session.adds_nothing_to(default):
            return Resumed(table, default, [])
        try:
            table, plan, notices = resumed(session, table, default, _AS_LEFT)
        except (Refusal, LookupError, ValueError):  # it is whole, yet describes no such table
            return Resumed(table, default, [_UNREADABLE])
        if self._options is None:
            notices += reading_notices(session, table)
        return Resumed(table, plan, [notices[0].settled_by(AFRESH), *notices[1:]])
