"""Background jobs, one at a time, with progress and Cancel."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from core.base.memory import is_out_of_memory, too_little_memory
from core.base.messages import Refusal
from core.base.progress import Cancelled, Progress, is_cancelled, stop_if_cancelled
from gui.language.translate import tr
from gui.state.pulse import Pulse

_Result = TypeVar("_Result")
_THREADS = 3  # for the job, and for cancelled ones that are still inside a library's call


@dataclass(eq=False)
class Job:
    label: str
    work: Callable[[Progress], Any]
    done: Callable[[Any], None]
    refused: Callable[[Refusal], None]
    writes: bool
    locks: bool  # an edit made while it runs would be lost
    percent: int = 0
    cancelled: bool = False

    @property
    def status(self) -> str:
        return (
            tr("Stopping…")
            if self.cancelled
            else tr("{job}… {percent}%", job=self.label, percent=self.percent)
        )


class Runner(QObject):
    """Runs one job and keeps only the newest in waiting. Callbacks run on the GUI thread."""

    changed = Signal()  # a job started, advanced or ended
    _advanced = Signal()
    _ended = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.job: Job | None = None
        self._waiting: Job | None = None
        self._is_shut_down = False  # closing a window can still cause an edit, as a field is left
        self._threads = ThreadPoolExecutor(_THREADS, "scalelab")
        self._pulse = Pulse(self)
        self._advanced.connect(self.changed, Qt.ConnectionType.QueuedConnection)
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        label: str,
        work: Callable[[Progress], _Result],
        done: Callable[[_Result], None],
        refused: Callable[[Refusal], None],
        *,
        writes: bool = False,
        locks: bool = False,
    ) -> Job:
        job = Job(label, work, done, refused, writes, locks)
        if not self._is_shut_down:
            self._waiting = job
            self._start_next()
        return job

    @property
    def newest(self) -> Job | None:
        return self._waiting or self.job

    def cancel(self) -> None:
        self._waiting = None
        if self.job:
            self.drop(self.job)

    def drop(self, job: Job) -> None:
        """Be rid of a job at once, unless it writes a file.

        Then it stays until it has tidied up or, if it was past stopping, delivered.
        """
        job.cancelled = True
        self._waiting = None if job is self._waiting else self._waiting
        if job is self.job:
            self.job = job if job.writes else None
            self._start_next()

    def shut_down(self) -> None:
        """Cancel, wait until every job has ended, and start no more."""
        self._is_shut_down = True
        self.cancel()
        self._pulse.stop()
        self._threads.shutdown()
        self.job = None

    def _start_next(self) -> None:
        if self.job is None and (job := self._waiting):
            self.job, self._waiting = job, None
            self._pulse.start()
            self._threads.submit(self._run, job)
        elif self.job is None:
            self._pulse.stop()
        self.changed.emit()

    def _should_stop(self, job: Job) -> bool:
        """Whether the job is cancelled. The worker that asks first waits for a busy window."""
        if not job.cancelled:
            self._pulse.give_way()
        return job.cancelled

    def _run(self, job: Job) -> None:
        outcome = Future[Any]()
        is_cancelled.set(partial(self._should_stop, job))
        try:
            outcome.set_result(job.work(lambda share: self._report(job, share)))
        except Cancelled:
            outcome.cancel()  # the exception would keep every array on its way alive
        except BaseException as failure:
            is_short = not isinstance(failure, Refusal) and is_out_of_memory(failure)
            outcome.set_exception(Refusal(too_little_memory()) if is_short else failure)
        finally:
            is_cancelled.set(lambda: False)
            self._ended.emit(job, outcome)

    def _report(self, job: Job, share: float) -> None:
        stop_if_cancelled()
        if (percent := int(100 * share)) != job.percent:
            job.percent = percent
            self._advanced.emit()

    def _deliver(self, job: Job, outcome: Future[Any]) -> None:
        if job is not self.job:
            return
        self.job = None
        self._start_next()  # first, as a callback may open a dialog that needs the runner
        # Any other exception goes on to the application's hook, which logs and reports it.
        try:
            if not outcome.cancelled():
                job.done(outcome.result())
        except Refusal as refusal:
            job.refused(refusal)


class Requests:
    """One asker's use of a runner: only the latest request is answered."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._jobs: dict[object, Job] = {}  # those that are still wanted, each by a ticket

    def make(
        self,
        label: str,
        work: Callable[[Progress], _Result],
        done: Callable[[_Result], None],
        refused: Callable[[Refusal], None],
        *,
        writes: bool = False,
        follows: bool = False,
    ) -> None:
        """Ask for work in place of any earlier request.

        With `follows`, a running job is still answered, or a drag would show nothing until it ends.
        """
        if not follows:
            self.withdraw()

        ticket = object()  # a job that held itself would keep its table in memory

        def answer(deliver: Callable[[Any], None], outcome: object) -> None:
            if self._jobs.pop(ticket, None):
                deliver(outcome)

        job = self._runner.start(
            label, work, partial(answer, done), partial(answer, refused), writes=writes
        )
        running = {
            key: earlier for key, earlier in self._jobs.items() if earlier is self._runner.job
        }
        self._jobs = running | {ticket: job}

    def withdraw(self) -> None:
        jobs, self._jobs = self._jobs, {}
        for job in reversed(jobs.values()):
            self._runner.drop(job)
