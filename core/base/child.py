"""Running a call in a process of its own, which may crash or be cancelled at any moment."""

import multiprocessing
import os
import signal
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from threading import Thread
from typing import TypeVar, cast

_Result = TypeVar("_Result")
_POLL_SECONDS = 0.05


class Crashed(Exception):
    """The process ended without an answer."""


def in_child(call: Callable[[], _Result], while_waiting: Callable[[], None]) -> _Result:
    """Give what the call returns, or raise what it raises. `while_waiting` may raise to end it."""
    context = multiprocessing.get_context("spawn")  # a fork is not safe among threads
    connection, far_end = context.Pipe()
    child = context.Process(target=_answer, args=(far_end,), daemon=True)
    with connection:
        with far_end:
            child.start()
        try:
            connection.send(call)
            while not connection.poll(_POLL_SECONDS):
                while_waiting()
            result, failure = connection.recv()
        except (EOFError, OSError) as silence:
            raise Crashed from silence
        finally:
            child.kill()
            child.join()
    if failure is not None:
        raise failure
    return cast(_Result, result)


def follow_parent() -> None:
    """In a child, leave Ctrl+C to the parent, and end with it however it ends."""

    def end_after(parent: BaseProcess) -> None:
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_after, args=(multiprocessing.parent_process(),), daemon=True).start()


def _answer(connection: Connection) -> None:
    follow_parent()
    try:
        connection.send((connection.recv()(), None))
    except Exception as failure:
        connection.send((None, failure))
