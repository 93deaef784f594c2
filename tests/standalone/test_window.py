import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from core.reading.read import read_table

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Xvfb and xdotool")


class Screen:
    def __init__(self, display):
        self.display = display

    def xdotool(self, *arguments):
        command = [shutil.which("xdotool"), *map(str, arguments)]
        environment = {"DISPLAY": self.display, "LC_ALL": "C.UTF-8"}
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout

    def window(self, title):
        return until(lambda: self.xdotool("search", "--onlyvisible", "--name", title)).split()[0]

    def click(self, window, across, down):
        """Click at a share of the window, or so many pixels from its right or lower edge."""
        time.sleep(1)  # until it is laid out
        size = self.xdotool("getwindowgeometry", window).split()[-1].split("x")
        spot = (
            round(int(side) * own if 0 < own < 1 else own % int(side))
            for side, own in zip(size, (across, down), strict=True)
        )
        self.xdotool("mousemove", "--window", window, *spot, "click", 1)


def until(answer):
    deadline = time.monotonic() + 60
    while not (result := answer()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return result


@pytest.fixture
def start(app):
    started = []

    def start(**environment):
        arguments = "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp"
        started.append(
            subprocess.Popen(["Xvfb", *arguments], stdout=subprocess.PIPE, process_group=0)
        )
        display = f":{int(started[0].stdout.readline())}"
        environment |= {"DISPLAY": display, "HOME": str(app.folder)}
        started.append(subprocess.Popen(app.command(), env=environment, process_group=0))
        return Screen(display)

    yield start
    for process in reversed(started):
        with process, suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
    assert not list(app.folder.rglob("scalelab.log"))


@on_linux
def test_an_example_is_scaled_and_exported_by_mouse(app, start):
    screen = start()
    screen.click(screen.window("^ScaleLab$"), 0.72, 0.73)
    screen.click(screen.window("^A time series"), -60, 42)
    screen.click(screen.window("^Export data"), -45, -28)
    until((export := app.folder / "A time series_scaled.csv").exists)
    table = read_table(export)
    assert (table.height, [column.values[0] for column in table.columns[1:]]) == (48, [100] * 3)
    assert "AF_UNIX" in app.sockets()  # the display's, which shows that the watch works


@on_linux
def test_it_speaks_the_systems_language_and_has_its_manual(start):
    screen = start(LANG="fr_FR.UTF-8")
    window = screen.window("^ScaleLab$")
    screen.click(window, 0.05, 0.5)
    screen.xdotool("windowfocus", "--sync", window, "sleep", 1, "key", "F1")
    assert screen.window("^Manuel")


@pytest.mark.skipif(sys.platform == "linux", reason="the tests above show more")
def test_the_window_starts_and_stays(app):
    with subprocess.Popen(app.command()) as process:
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(20)
        process.kill()
