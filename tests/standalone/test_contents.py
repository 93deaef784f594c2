import os
import re
import sys
from pathlib import Path

import pytest

from scripts.licences import dependencies

PROGRAM = Path(os.environ["SCALELAB_APP"])
FOLDER = PROGRAM.parent if sys.platform == "win32" else Path(__file__).parents[2] / "dist/scalelab"


def named(pattern):
    return [path for path in FOLDER.rglob("*") if re.search(pattern, path.name, re.IGNORECASE)]


def test_it_is_under_400_mb():
    files = (path for path in FOLDER.rglob("*") if path.is_file() and not path.is_symlink())
    assert 100e6 < sum(path.stat().st_size for path in files) < 400e6


def test_it_holds_nothing_that_is_only_under_the_gpl():
    gpl_only = "Qt6?(Lottie|Bodymovin|Quick|WaylandCompositor|Charts|Graphs)"
    assert named(f"readline|gdbm|virtualkeyboard|{gpl_only}") == []


def test_it_holds_nothing_that_only_a_compiler_or_opengl_would_use():
    assert named(r"\.(lib|a|pyx|pxd|pxi|h)$|opengl32sw") == []


def test_it_holds_the_licence_of_every_package():
    have = {path.name for path in (FOLDER / "licences").iterdir()}
    needed = {package.name for package in dependencies("scalelab")} | {"Python", "Qt"}
    assert {name for name in needed - have if not re.match("(?i)pyside6|shiboken6", name)} == set()


@pytest.mark.parametrize("part", ["ICU", "HarfBuzz", "PCRE2", "LibPNG", "LibJPEG", "Freetype"])
def test_it_holds_the_notices_of_the_code_in_qt(part):
    assert part in (FOLDER / "licences/Qt/THIRD-PARTY.txt").read_text("utf-8")
