"""Opening a file as it was left. What is remembered never stops it from opening."""

from contextlib import suppress
from pathlib import Path

from core.base.messages import Refusal, note
from core.base.progress import Progress
from core.plan.plan import Plan
from core.reading.read import read_table
from core.reuse.fingerprint import fingerprint
from core.reuse.session import Resumed, Session, read_as_before, reading_notices, resumed
from core.reuse.session_file import Unreadable
from core.reuse.session_store import SessionStore
from core.table.read_options import ReadOptions
from core.table.table import Table

AFRESH = "afresh"  # the option of a notice that starting afresh would settle
# What a record with a wrong value may raise, wherever that value is first used.
_DAMAGE = (
    Unreadable,
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    TypeError,
    ValueError,
)
_AS_LEFT = note("{file} is as you left it.")
_UNREADABLE = note(
    "What was remembered of this file is damaged, or from a newer ScaleLab, so it starts afresh."
)


class Reopening:
    """The two halves of one job: `read` the file, and then `resume` the work on it."""

    def __init__(self, path: Path, options: ReadOptions | None, store: SessionStore) -> None:
        """Without `options`, the file is read as it was last time."""
        self._path, self._options, self._store = path, options, store
        self._session: Session | None = None
        self._is_unreadable = False

    def read(self, progress: Progress) -> Table:
        try:
            self._session = self._store.load(self._path)
            if self._options is None and self._session:
                return read_as_before(self._path, self._session, progress)
        except _DAMAGE:
            self._session, self._is_unreadable = None, True
        gone = self._store.gone() if self._session is None and self._options is None else {}
        for former, summary in gone.items():
            with suppress(OSError, Refusal, *_DAMAGE):
                if summary.size == self._path.stat().st_size and (old := self._store.load(former)):
                    table = read_table(self._path, old.reading, progress)
                    if fingerprint(table) == old.fingerprint:
                        self._take_over(former, old)
                        return table
        table = read_table(self._path, self._options, progress)
        for former, summary in gone.items():
            with suppress(Refusal, *_DAMAGE):
                if summary.resembles(table) and (old := self._store.load(former)):
                    is_usual = old.reading == ReadOptions()
                    table = table if is_usual else read_as_before(self._path, old, progress)
                    self._take_over(former, old)
                    break
        return table

    def _take_over(self, former: Path, session: Session) -> None:
        self._store.move(former, self._path)
        self._session = session

    def resume(self, table: Table, default: Plan) -> Resumed:
        session = self._session
        if session is None:
            return Resumed(table, default, [_UNREADABLE] if self._is_unreadable else [])
        if session.adds_nothing_to(default):
            return Resumed(table, default, [])
        try:
            table, plan, notices = resumed(session, table, default, _AS_LEFT)
        except (Refusal, *_DAMAGE):  # it is whole, yet describes no such table
            return Resumed(table, default, [_UNREADABLE])
        if self._options is None:
            notices += reading_notices(session, table)
        return Resumed(table, plan, [notices[0].with_option(AFRESH), *notices[1:]])
