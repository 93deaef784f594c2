"""Showing on a terminal how far a slow command has come."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click

from core.base.progress import Progress

_BAR_LENGTH = 30
_PATIENCE = 1.0  # seconds from the command's start, so that a quick one shows nothing
_STARTED = time.monotonic()


@contextmanager
def watched(doing: str) -> Iterator[Progress]:
    """Give a job a bar, which makes way for the notices after it. A file or a pipe gets none."""
    is_terminal, shown = sys.stderr is not None and sys.stderr.isatty(), ""

    def show(share: float) -> None:
        nonlocal shown
        line = f"{doing} [{'#' * round(share * _BAR_LENGTH):{_BAR_LENGTH}}] {share:4.0%}"
        if is_terminal and line != shown and time.monotonic() - _STARTED >= _PATIENCE:
            click.echo(f"\r{(shown := line)}", nl=False, err=True)

    try:
        yield show
    finally:
        if shown:
            click.echo(f"\r{' ' * len(shown)}\r", nl=False, err=True)
