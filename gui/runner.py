"""Background jobs, one at a time, with progress and Cancel."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from core.messages import Refusal
from core.progress import Cancelled, Progress

_Result = TypeVar("_Result")


@dataclass(eq=False)
class Job:
    label: str
    work: Callable[[Progress], Any]
    done: Callable[[Any], None]
    refused: Callable[[Refusal], None]
    percent: int = 0
    cancelled: bool = False

    @property
    def status(self) -> str:
        return "Stopping…" if self.cancelled else f"{self.label}… {self.percent}%"


class Runner(QObject):
    """Runs one job and keeps only the newest in waiting. Callbacks run on the GUI thread."""

    changed = Signal()  # a job started, advanced or ended
    _advanced = Signal()
    _ended = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.job: Job | None = None
        self._waiting: Job | None = None
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="scalelab")
        self._advanced.connect(self.changed, Qt.ConnectionType.QueuedConnection)
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        label: str,
        work: Callable[[Progress], _Result],
        done: Callable[[_Result], None],
        refused: Callable[[Refusal], None],
    ) -> None:
        self._waiting = Job(label, work, done, refused)
        self._start_next()

    def cancel(self) -> None:
        """Stop at the job's next report of progress. One that is past its last still delivers."""
        self._waiting = None
        if self.job:
            self.job.cancelled = True
            self.changed.emit()

    def shut_down(self) -> None:
        """Cancel, and wait until the job has tidied up."""
        self.cancel()
        self._thread.shutdown()
        self.job = None

    def _start_next(self) -> None:
        if self.job is None and (job := self._waiting):
            self.job, self._waiting = job, None
            future = self._thread.submit(job.work, lambda share: self._report(job, share))
            future.add_done_callback(self._ended.emit)
        self.changed.emit()

    def _report(self, job: Job, share: float) -> None:
        if job.cancelled:
            raise Cancelled
        if (percent := int(100 * share)) != job.percent:
            job.percent = percent
            self._advanced.emit()

    def _deliver(self, future: Future[Any]) -> None:
        job, self.job = self.job, None
        if job is None:
            return
        self._start_next()  # first, as a callback may open a dialog that needs the runner
        # Any other exception goes on to the application's hook, which logs and reports it.
        try:
            job.done(future.result())
        except Refusal as refusal:
            job.refused(refusal)
        except Cancelled:
            pass


class Requests:
    """One asker's use of a runner: only the latest request is answered."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._latest: object | None = None

    def make(
        self,
        label: str,
        work: Callable[[Progress], _Result],
        done: Callable[[_Result], None],
        refused: Callable[[Refusal], None],
    ) -> None:
        self.withdraw()
        self._latest = ticket = object()
        self._runner.start(
            label,
            work,
            lambda result: done(result) if ticket is self._latest else None,
            lambda refusal: refused(refusal) if ticket is self._latest else None,
        )

    def withdraw(self) -> None:
        if self._latest:
            self._runner.cancel()
        self._latest = None
