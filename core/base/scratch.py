"""A temporary folder that does not outlive ScaleLab, even if that is killed."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

# The shell waits for the end of its input, which comes when this process ends, however it does.
_REMOVE_LATER = (
    'set /p line= & rd /s /q "%SCALELAB_SCRATCH%"'
    if sys.platform == "win32"
    else 'read line; rm -rf -- "$SCALELAB_SCRATCH"'
)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    folder = TemporaryDirectory(prefix="scalelab-")
    # The standalone app's own libraries are not the shell's.
    system = {name: value for name, value in os.environ.items() if name != "LD_LIBRARY_PATH"}
    with subprocess.Popen(
        _REMOVE_LATER,
        shell=True,
        env={**system, "SCALELAB_SCRATCH": folder.name},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # so that ending our whole group spares it
    ) as remover:
        try:
            with folder:
                yield Path(folder.name)
        finally:
            remover.kill()
