"""Whole processes, timed from outside."""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.tables import (
    EUROPEAN,
    FEATURES,
    GROUPED,
    LARGE,
    LARGEST,
    LONG_CHAIN,
    MARKED,
    PARQUET,
    QUOTED,
    SMALL,
    SPARSE,
    TALL,
    WIDE,
    WORDY,
    WORKBOOK,
    WORKBOOK_SIZED,
)

_HERE = Path(__file__).parent
_SCALELAB = _HERE.parent / "main.py"
_ROW_STEPS = "sum", "median", "pqn", "standard", "quantile"
_OMICS = "fill:how=fifth", "rows-sum:times=1000", "glog", "pareto"
_MEMORY_CAP = 800 * 10**6
_Command = list[str | Path]


class _Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:,.0f} MB"


def against_scripts(folder: Path) -> list[tuple[str, str]]:
    pandas, polars, scale, apply, european = _side_by_side(
        folder,
        [_HERE / "rivals/with_pandas.py", LARGE, "out.csv"],
        [_HERE / "rivals/with_polars.py", LARGE, "out.csv"],
        [*_scale(LARGE), "--save-recipe", "recipe.json"],
        [_SCALELAB, "apply", "recipe.json", LARGE, "-o", "out.csv"],
        _scale(EUROPEAN),
    )

    def against_both(cost: _Cost) -> str:
        return (
            f"{cost}: {pandas.seconds / cost.seconds:.1f} times as fast as pandas, "
            f"{cost.seconds / polars.seconds:.1f} times polars' time"
        )

    return [
        ("The pandas script", str(pandas)),
        ("The polars script", str(polars)),
        ("`scale`", against_both(scale)),
        ("`apply`", against_both(apply)),
        ("Peak memory of `scale`", f"{scale.megabytes / pandas.megabytes:.2f} times pandas'"),
        (
            "Semicolons, decimal commas and a title",
            f"{european}: {european.seconds / scale.seconds:.2f} times the clean file's time",
        ),
    ]


def other_paths(folder: Path) -> list[tuple[str, str]]:
    _cost([_SCALELAB, "scale", LARGE, "-o", "scaled.csv", "--save-recipe", "scaled.json"], folder)
    polars = _HERE / "rivals/with_polars.py"
    pairs: dict[tuple[str, str], tuple[_Command, _Command]] = {
        ("`invert`", "`apply`'s"): (
            [_SCALELAB, "invert", "scaled.json", "scaled.csv", "-o", "out.csv"],
            [_SCALELAB, "apply", "scaled.json", LARGE, "-o", "out.csv"],
        ),
        ("`apply`, Parquet to Parquet", "polars'"): (
            [_SCALELAB, "apply", "scaled.json", PARQUET, "-o", "out.parquet"],
            [polars, PARQUET, "out.parquet"],
        ),
        ("`apply` from xlsx, 100,000 rows", "polars'"): (
            [_SCALELAB, "apply", "scaled.json", WORKBOOK, "-o", "out.csv"],
            [polars, WORKBOOK, "out.csv"],
        ),
        ("`scale`, 100 rows of 20,000 columns", "polars'"): (
            _scale(WIDE),
            [polars, WIDE, "out.csv"],
        ),
        ("60,000 features of 8 samples, transposed, under Omics", "plain `scale`'s"): (
            [*_scale(FEATURES), "--transpose", *(f"--method={step}" for step in _OMICS)],
            _scale(FEATURES),
        ),
    }
    rows = []
    for (measure, whose), commands in pairs.items():
        ours, theirs = _side_by_side(folder, *commands)
        rows.append((measure, f"{ours}: {ours.seconds / theirs.seconds:.1f} times {whose} time"))
    return rows


def to_workbook(folder: Path) -> list[tuple[str, str]]:
    ours, pandas, fastest = _side_by_side(
        folder,
        [_SCALELAB, "scale", WORKBOOK_SIZED, "-o", "out.xlsx"],
        [_HERE / "rivals/with_pandas.py", WORKBOOK_SIZED, "out.xlsx"],
        [_HERE / "rivals/with_polars.py", WORKBOOK_SIZED, "out.xlsx"],
        rounds=3,
    )
    figures = (
        f"{ours}: {pandas.seconds / ours.seconds:.1f} times as fast as pandas with XlsxWriter, "
        f"{ours.seconds / fastest.seconds:.1f} times the time of polars with rustpy-xlsxwriter"
    )
    return [("`scale` to xlsx, 100,000 rows", figures)]


def shapes(folder: Path) -> list[tuple[str, str]]:
    chain = [f"--method={method}" for method in LONG_CHAIN]
    commands: dict[str, _Command] = {
        "four cells in five blank": _scale(SPARSE),
        "3% of the cells `NA`": _scale(MARKED),
        "13 columns of text": _scale(WORDY),
        "every cell in quotes": _scale(QUOTED),
        "a chain of five steps": [*_scale(LARGE), *chain],
        "to Parquet": [_SCALELAB, "scale", LARGE, "-o", "out.parquet"],
        "to SPSS": [_SCALELAB, "scale", LARGE, "-o", "out.sav"],
        "to Stata": [_SCALELAB, "scale", LARGE, "-o", "out.dta"],
        "to xlsx": [_SCALELAB, "scale", LARGE, "-o", "out.xlsx"],
    }
    plain, *costs = _side_by_side(folder, _scale(LARGE), *commands.values(), rounds=1)
    return [
        (f"`scale`, {shape}", f"{cost}: {cost.seconds / plain.seconds:.1f} times the plain time")
        for shape, cost in zip(commands, costs, strict=True)
    ]


def recipes(folder: Path) -> list[tuple[str, str]]:
    """Time a recipe on a wide table, and on many small files."""
    _cost([_SCALELAB, "scale", WIDE, "-o", "omics.csv", "--save-recipe", "omics.recipe"], folder)
    commands: dict[str, _Command] = {
        "`scale --save-recipe`": [*_scale(WIDE), "--save-recipe", "out.json"],
        "`apply`": [_SCALELAB, "apply", "omics.recipe", WIDE, "-o", "out.csv"],
        "`invert`": [_SCALELAB, "invert", "omics.recipe", "omics.csv", "-o", "out.csv"],
    }
    plain, *costs = _side_by_side(folder, _scale(WIDE), *commands.values(), rounds=3)
    rows = []
    for name, cost in zip(commands, costs, strict=True):
        figures = f"{cost}: {cost.seconds / plain.seconds:.1f} times the time of `scale`"
        rows.append((f"{name}, 20,000 columns", figures))
    _cost([*_scale(SMALL), "--save-recipe", "small.recipe"], folder)
    (folder / "results").mkdir()
    copies = [shutil.copy(folder / SMALL, folder / f"small {n}.csv") for n in range(100)]
    apply: _Command = [_SCALELAB, "apply", "small.recipe", "-o", "results"]
    one, many = _side_by_side(folder, [*apply, SMALL], [*apply, *copies], rounds=3)
    figures = f"{many}: {many.seconds / one.seconds:.1f} times the time of one"
    return [*rows, ("`apply`, 100 files of 1,000 rows", figures)]


def groups(folder: Path) -> list[tuple[str, str]]:
    rows = []
    for method in ("standard", "robust", "quantile"):
        plain = [*_scale(GROUPED), "-m", method]
        together, apart = _side_by_side(folder, plain, [*plain, "--by", "region"], rounds=3)
        figures = f"{apart}: {apart.seconds / together.seconds:.2f} times the time without groups"
        rows.append((f"`scale -m {method}`, 10,000 groups", figures))
    return rows


def row_steps(folder: Path) -> list[tuple[str, str]]:
    rows = []
    for shape, name in (("1,000,000 rows", LARGE), ("20,000 columns", WIDE)):
        steps = ([*_scale(name), "--rows", step] for step in _ROW_STEPS)
        plain, *costs = _side_by_side(folder, _scale(name), *steps, rounds=1)
        ratios = (cost.seconds / plain.seconds for cost in costs)
        figures = ", ".join(f"`{s}` {r:.1f}" for s, r in zip(_ROW_STEPS, ratios, strict=True))
        rows.append((f"`scale --rows`, {shape}", f"{figures} times the time without"))
    return rows


def growth(folder: Path) -> list[tuple[str, str]]:
    one, ten = _side_by_side(folder, _scale(LARGE), _scale(LARGEST), rounds=3)
    figures = (
        f"{ten}: {ten.seconds / one.seconds:.1f} times the time and "
        f"{ten.megabytes / one.megabytes:.1f} times the memory of 1,000,000"
    )
    _cost([*_scale(LARGE), "--save-recipe", "recipe.json"], folder)
    apply = _SCALELAB, "apply", "recipe.json", "-o", "out.csv"
    polars: _Command = [_HERE / "rivals/with_polars.py", TALL, "out.csv"]
    one, five, rival = _side_by_side(folder, [*apply, LARGE], [*apply, TALL], polars, rounds=3)
    in_parts = (
        f"{five}: {five.megabytes / one.megabytes:.2f} times the memory of 1,000,000, and "
        f"{five.megabytes / rival.megabytes:.2f} times polars' memory in "
        f"{five.seconds / rival.seconds:.1f} times its time"
    )
    capped = _cost([*apply, LARGEST], folder, most_bytes=_MEMORY_CAP)
    size = (folder / LARGEST).stat().st_size / 1e6
    return [
        ("`scale`, 10,000,000 rows", figures),
        ("`apply`, 5,000,000 rows", in_parts),
        (f"`apply`, {size:,.0f} MB under a cap of {_MEMORY_CAP // 10**6} MB", str(capped)),
    ]


def launch(folder: Path) -> list[tuple[str, str]]:
    rival, ours = _side_by_side(
        folder, [_HERE / "rivals/empty_window.py"], [_HERE / "first_paint.py"], rounds=9
    )
    figures = (
        f"{ours.seconds:.2f} s: {ours.seconds / rival.seconds:.2f} times an empty window with "
        "pyqtgraph"
    )
    return [("Launch to the start page", figures)]


def _scale(name: str) -> _Command:
    return [_SCALELAB, "scale", name, "-o", "out.csv"]


def _side_by_side(folder: Path, *commands: _Command, rounds: int = 5) -> list[_Cost]:
    """Run the commands in turn, so that a busy spell hits them all, and give each one's median."""
    costs = [[_cost(command, folder) for command in commands] for _ in range(rounds)]
    return [
        _Cost(*map(statistics.median, zip(*runs, strict=True))) for runs in zip(*costs, strict=True)
    ]


def _cost(command: _Command, folder: Path, most_bytes: int | None = None) -> _Cost:
    for older in folder.glob("out.*"):
        older.unlink()
    os.sync()  # or this command would wait for the disk to take the last one's output
    settings = {"PYTHONDONTWRITEBYTECODE": "", "XDG_CONFIG_HOME": str(folder)}
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, *command],
        cwd=folder,
        env=os.environ | settings,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    ) as process:
        if most_bytes:
            resource.prlimit(process.pid, resource.RLIMIT_DATA, (most_bytes, most_bytes))
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            raise RuntimeError(process.communicate()[1].decode())
    return _Cost(seconds, usage.ru_maxrss * 1024 / 1e6)
