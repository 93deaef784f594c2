"""Working the built app by mouse, on an X display. It needs xdotool."""

import shutil
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

_Answer = TypeVar("_Answer")
_PATIENCE_SECONDS = 120


def until(ask: Callable[[], _Answer]) -> _Answer:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (answer := ask()):
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.2)
    return answer


@dataclass(frozen=True)
class Screen:
    display: str

    def xdotool(self, *arguments: object) -> str:
        command = [str(shutil.which("xdotool")), *map(str, arguments)]
        environment = {"DISPLAY": self.display, "LC_ALL": "C.UTF-8"}
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout

    def window(self, title: str) -> str:
        return until(lambda: self.xdotool("search", "--onlyvisible", "--name", title)).split()[0]

    def click(self, window: str, across: float, down: float) -> None:
        """Click at a share of the window, or so many pixels from its right or lower edge."""
        time.sleep(1)  # until it is laid out
        size = self.xdotool("getwindowgeometry", window).split()[-1].split("x")
        spot = (
            round(int(side) * place if 0 < place < 1 else place % int(side))
            for side, place in zip(size, (across, down), strict=True)
        )
        self.xdotool("mousemove", "--window", window, *spot, "click", 1)

    def export(self, window: str) -> None:
        """Press Export data, and then Export in its dialog."""
        self.click(window, -60, 42)
        self.click(self.window("^Export data"), -45, -28)
