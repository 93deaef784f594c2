"""Builds the standalone app: `uv run pyinstaller build.spec` gives dist/scalelab/."""

from pathlib import PurePath

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

# Arrow's network client, headers and sources come along with it, and are never used.
UNUSED_IN_ARROW = ("flight", "include", "src", "tests")


def is_needed(entry):
    parts = PurePath(entry[0]).parts
    if parts[0] == "pyarrow":
        return not any(word in parts[1] for word in UNUSED_IN_ARROW)
    return "flight" not in parts[0]


analysis = Analysis(
    ["main.py"],
    datas=[
        ("resources/icons", "resources/icons"),
        ("resources/style.qss", "resources"),
        *copy_metadata("scalelab"),
        *collect_data_files("chardet"),
    ],
    hiddenimports=collect_submodules("chardet"),  # compiled, so its imports cannot be traced
    excludes=["duckdb", "hypothesis", "mypy", "pyarrow.flight", "pytest", "setuptools", "tkinter"],
)
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="scalelab")
COLLECT(
    program,
    [entry for entry in analysis.binaries if is_needed(entry)],
    [entry for entry in analysis.datas if is_needed(entry)],
    name="scalelab",
)
