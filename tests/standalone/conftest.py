"""These tests run the built app, and only when SCALELAB_APP holds the command that starts it."""

import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest

COMMAND = os.environ.get("SCALELAB_APP", "")
collect_ignore_glob = [] if COMMAND else ["*"]


class App:
    """Starts the app with an empty environment, and watches which sockets it opens."""

    def __init__(self, folder):
        self.folder = folder
        self.program = shlex.split(COMMAND, posix=sys.platform != "win32")
        self.program[0] = str(Path(shutil.which(self.program[0])).absolute())
        self.environment = {k: v for k, v in os.environ.items() if k == "SYSTEMROOT"}
        self._log = folder / "sockets.log"

    def command(self, *arguments):
        watch = []
        if sys.platform == "linux":
            watch = [shutil.which("strace"), "-f", "--seccomp-bpf", "-qq", "-e", "trace=socket"]
            watch += ["-A", "-o", self._log]
        return list(map(str, [*watch, *self.program, *arguments]))

    def sockets(self):
        return self._log.read_text() if sys.platform == "linux" and self._log.exists() else ""


@pytest.fixture
def app(tmp_path):
    app = App(tmp_path)
    yield app
    assert "AF_INET" not in app.sockets()
