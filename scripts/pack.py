"""Pack the built app into one archive: `uv run python -m scripts.pack`."""

import platform
import shutil
import sys
from importlib.metadata import version
from pathlib import Path

from resources import FOLDER

DIST = FOLDER.parent / "dist"


def pack() -> Path:
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    app = DIST / ("ScaleLab.app" if system == "macos" else "scalelab")
    if not app.is_dir():
        raise SystemExit(f"{app} is not there. Run `uv run pyinstaller build.spec` first.")
    if system == "linux":
        shutil.copytree(FOLDER / "desktop", app, dirs_exist_ok=True)
    name = DIST / f"scalelab-{version('scalelab')}-{system}-{platform.machine().lower()}"
    # A zip would lose the links and the right to run, which only Windows can do without.
    kind = "zip" if system == "windows" else "gztar"
    return Path(shutil.make_archive(str(name), kind, DIST, app.name))


if __name__ == "__main__":
    print(pack())
