"""Remembering the work on each file as it goes on, so that even a crash loses next to nothing."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from core.base.memory import give_back_freed_memory
from core.base.messages import OUT_OF_MEMORY, Message, Refusal, excerpt, note, warning
from core.base.progress import is_cancelled
from core.plan.plan import Plan
from core.plan.recipe_use import RecipeUse
from core.recipe.recipe import Recipe
from core.reuse.session import Resumed, Session
from core.reuse.session_store import SessionStore
from core.reuse.session_summary import digest_of
from core.table.read_options import ReadOptions
from core.table.table import Table
from gui.state.document import Document
from gui.state.heartbeat import Heartbeat

_DELAY_MS = 400  # a drag changes the plan many times in that while
_NOT_KEPT = warning(
    "ScaleLab cannot remember your work on this file. {cause} Save a recipe to keep your settings."
)
_OUTDATED = warning(
    "The recipe {name} is outdated: its table was corrected after it was saved. Open that table, "
    "and save the recipe again."
)
_FAULT = note("It met a fault of its own ({kind}).")


class Sessions(QObject):
    """One thread does all the work on the store, so each file's records are written in order."""

    changed = Signal()  # in whether the open table is kept
    _ended = Signal(object, object)  # a file, and why its record was not written

    def __init__(self, document: Document, folder: Path, parent: QObject) -> None:
        super().__init__(parent)
        self._document, self.store = document, SessionStore(folder)
        self._heartbeat, self._writes_open = Heartbeat(self), 0
        self._thread = ThreadPoolExecutor(
            1, "scalelab-sessions", initializer=lambda: is_cancelled.set(self._pause)
        )
        self._waiting: dict[Path, tuple[Table, Plan]] = {}
        self._unkept: dict[Path, Message | None] = {}  # with the cause, unless it was cleared
        self._found: Resumed | None = None  # what a file gave, until it is on show
        self._known: tuple[object, ...] = ()  # the work that needs no writing
        self._is_shut = False
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self.write_now)
        self._ended.connect(self._take_result, Qt.ConnectionType.QueuedConnection)
        document.plan_changed.connect(self._note_change)
        document.history.indexChanged.connect(self._note_step)
        document.table_changed.connect(self._note_reading)
        document.recipe_saved.connect(self._note_recipe)

    @property
    def keeps_table(self) -> bool:
        """Whether the open table will come back as it is."""
        return self._path is not None and self._path not in self._unkept

    @property
    def would_lose_edits(self) -> bool:
        """Whether the open file has work on single rows, which nothing else would keep."""
        table, plan = self._document.table, self._document.plan
        return self._path in self._unkept and bool(plan.omitted or (table and table.corrections))

    def if_outdated(self, use: RecipeUse | None) -> list[Message]:
        """Warn of a recipe that was saved before its own table was corrected."""
        if use and not use.backwards and (outdated := self.store.outdated_recipes()):
            with suppress(OSError):  # its file is gone
                if digest_of(use.path) in outdated:
                    return [_OUTDATED.with_values(name=excerpt(use.path.name))]
        return []

    def wait(self) -> None:
        """Wait for what is being written. Call it from a job, after `write_now`."""
        self._thread.submit(lambda: None).result()

    def unedited(self, found: Resumed) -> Resumed:
        """Mark what reading a file gave. Writing that could only erase another window's work."""
        self._found = found
        return found

    def write_now(self) -> None:
        waiting, self._waiting = self._waiting, {}
        for path, (table, plan) in waiting.items():
            self._writes_open += 1
            self._heartbeat.start()
            self._thread.submit(self._write, path, table, plan)
        if waiting and not self._document.gesture:  # the change is done with
            self._thread.submit(give_back_freed_memory)

    def clear(self) -> None:
        """Forget every file, or refuse. The open one is remembered again at its next change."""
        self._waiting.clear()
        self._known = ()
        self._unkept = {self._path: None} if self._path else {}
        self.changed.emit()
        self._heartbeat.stop()
        self._thread.submit(self.store.clear).result()

    def shut_down(self) -> None:
        """Write what is waiting, and wait for it."""
        self.write_now()
        self._is_shut = True
        self._heartbeat.stop()
        self._thread.shutdown()

    @property
    def _path(self) -> Path | None:
        origin = self._document.table and self._document.table.source.origin
        return origin if isinstance(origin, Path) else None

    def _note_step(self) -> None:
        if not self._is_shut and self._document.history.count():  # opening a table empties it
            self._note_change()

    def _note_reading(self) -> None:
        """Remember how the user chose to read the file. Merely opening one leaves no record."""
        table, found = self._document.table, self._found
        if found and found.table is table:
            self._found, self._known = None, _work(table, found.plan)
        elif table and table.source.options != ReadOptions():
            self._note_change()

    def _note_recipe(self, saved_as: Path, recipe: Recipe) -> None:
        table, plan = self._document.table, self._document.plan
        if table and (path := self._path) and not (plan.use or self._is_shut):
            self.write_now()
            # No work is lost if this fails, so nothing is said.
            self._thread.submit(
                lambda: self.store.note_recipe(path, Session.of(table, plan), saved_as, recipe)
            )

    def _note_change(self) -> None:
        if (table := self._document.table) and (path := self._path) and not self._is_shut:
            if (work := _work(table, self._document.plan)) == self._known:
                return
            self._known = work
            self._waiting[path] = table, self._document.plan
            if path in self._unkept and self._unkept[path] is None:
                del self._unkept[path]
            if not self._timer.isActive():
                self._timer.start()

    def _pause(self) -> bool:
        """Let a busy window go first. A record is never cancelled."""
        self._heartbeat.wait_while_busy()
        return False

    def _write(self, path: Path, table: Table, plan: Plan) -> None:
        cause = None
        try:
            self.store.save(path, Session.of(table, plan))
        except Refusal as refusal:
            cause = refusal.message
        except MemoryError:
            cause = OUT_OF_MEMORY
        except Exception as fault:  # on this thread it would go unseen
            cause = _FAULT.with_values(kind=type(fault).__name__)
        self._ended.emit(path, cause)

    def _take_result(self, path: Path, cause: Message | None) -> None:
        self._writes_open -= 1
        if not self._writes_open:
            self._heartbeat.stop()
        if self._is_shut or cause == self._unkept.get(path):
            return
        if cause is None:
            del self._unkept[path]
        else:
            self._unkept[path] = cause
            self._document.report(_NOT_KEPT.with_values(cause=cause))
        self.changed.emit()


def _work(table: Table, plan: Plan) -> tuple[object, ...]:
    return table.source.origin, table.source.options, table.corrections, plan
