"""Steps, views and exports on untidy tables, at one size and at ten times that size."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from string import ascii_uppercase

import numpy as np
import pandas as pd
from PySide6.QtWidgets import QDialog

from benchmarks.driver import Driver, Timing
from benchmarks.tables import _write_features
from benchmarks.window import _adding, _export, _megabytes
from core.base.arrays import Floats
from core.base.progress import no_progress
from core.plan.jobs import JOBS
from core.plan.recipe_use import RecipeUse
from core.plan.rules import RowPlan
from core.plan.score import Score, Term
from core.plan.score_edits import with_score
from core.plan.sheet.sheet import Fact
from core.plan.well_roles import WellRole
from core.reading.read import read_table
from core.reuse.training_file import with_numbers
from core.table.read_options import Attachment, ReadOptions
from gui.commands.figures import save_figure
from gui.dialogs.picker import StepPicker
from gui.dialogs.rows import RowsDialog
from gui.plots.figure import Figure
from gui.plots.page import FigurePage, fitting_height
from gui.plots.plates import PlatesView
from gui.plots.tabs import VIEWS
from gui.state.outputs import save_recipe
from gui.state.reporting import save_report
from gui.state.sheet_edits import SheetEdits

_Timings = Iterator[tuple[str, Timing]]
_STEPS = "fill:how=median", "yeo-johnson", "quantile", "winsorise", "bands"
_PLATE = 16, 24
_Jobs = Callable[[Driver, Path, int], _Timings]


def growth(folder: Path) -> list[tuple[str, str]]:
    """Give the time of all threads, which a busy machine changes less than the clock's."""
    shapes: dict[str, tuple[_Jobs, int]] = {
        "rows, in groups of 100": (_tall, 50_000),
        "columns, in 4 groups": (_wide, 2_000),
        "plates of 384 wells": (_plates, 20),
        "rows of a sample sheet": (_sample_sheet, 100_000),
        "scores": (_scores, 100),
        "peaks of 8 samples": (_peaks, 6_000),
        "rows of a deep index": (_deep_index, 50_000),
        "rows of a training file": (_training_file, 100_000),
    }
    rows = []
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        for unit, (jobs, size) in shapes.items():
            found = fresh.submit(_at_two_sizes, folder, jobs, size).result()
            rows += [(f"{10 * size:,} {unit}: {title}", figures) for title, figures in found]
    return rows


def _at_two_sizes(folder: Path, jobs: _Jobs, size: int) -> list[tuple[str, str]]:
    """A first, small round loads the libraries and makes the views."""
    times, peaks = defaultdict[str, list[float]](lambda: [0, 0, 0]), []
    stalls = defaultdict[str, float](float)
    with closing(Driver(folder)) as driver:
        for turn, count in enumerate((size // 10, size, 10 * size)):
            for title, timing in jobs(driver, folder / f"untidy {turn}.csv", count):
                times[title][turn] += timing.cpu
                stalls[title] = max(stalls[title], timing.stall if count > size else 0)
            peaks.append(_megabytes("VmHWM"))
    rows = [
        (
            title,
            f"{large:.2f} s: {large / small:.1f} times the {small:.2f} s at a tenth the size. "
            f"Longest stall {1000 * stalls[title]:.0f} ms",
        )
        for title, (_, small, large) in times.items()
    ]
    return [*rows, ("Peak memory", f"{peaks[2]:,.0f} MB, and {peaks[1]:,.0f} MB at a tenth")]


def _untidy(rows: int, columns: int, groups: int) -> pd.DataFrame:
    """One cell in twenty is blank, and one column in ten has a word among its numbers."""
    random = np.random.default_rng(0)
    values: Floats = random.lognormal(2, random.uniform(0.1, 1.5, columns), (rows, columns))
    values[random.random(values.shape) < 0.05] = np.nan
    cells = {f"value_{place}": column for place, column in enumerate(values.round(4).T)}
    for name in list(cells)[::10]:
        cells[name] = np.where(np.arange(rows) % 100 == 7, "failed", cells[name].astype(object))
    labels = {
        "sample": [f"S{row:07}" for row in range(rows)],
        "site": [f"site {row % groups}" for row in range(rows)],
    }
    return pd.DataFrame(labels | cells)


def _tall(driver: Driver, path: Path, rows: int) -> _Timings:
    _untidy(rows, 6, rows // 100).to_csv(path, index=False)
    yield from _on_a_table(driver, path)


def _wide(driver: Driver, path: Path, columns: int) -> _Timings:
    _untidy(100, columns, 4).to_csv(path, index=False)
    yield from _on_a_table(driver, path)


def _on_a_table(driver: Driver, path: Path) -> _Timings:
    document, tables = driver.document, driver.space.tables
    yield "Opening", driver.open(path)
    document.select(document.plan.ticked[1])
    assert document.table
    yield "The picker's pictures", _dialog(driver, partial(StepPicker, driver.window, document))
    rows = partial(RowsDialog, driver.window, document.table, document.plan, document.files)
    yield "The Rows dialog", _dialog(driver, rows)
    yield "Advice", driver.watch(driver.bench.handlers["which"])
    driver.watch(driver.bench.advice.close_advice)
    yield "Showing the Columns sheet", driver.watch(tables.show_sheet)
    sheet = SheetEdits(document, list(Fact))
    yield "Saving it", driver.watch(partial(sheet.save, path.with_stem("columns")))
    yield "Reading it", driver.watch(partial(sheet.open, path.with_stem("columns")))
    lowest = range(2, document.plan.width), [Fact.LOWEST]
    yield "Filling it", driver.watch(partial(sheet.fill, "0", [lowest]))
    driver.watch(document.undo)
    driver.watch(partial(tables.show_page, tables.data))
    plan = document.plan.with_rows(RowPlan(groups=(1,)))
    for step in _STEPS:
        yield (
            f"`{step}` in groups",
            driver.watch(partial(document.change_plan, "", _adding(plan, step))),
        )
    plan = with_score(plan, "score", Score("mean", tuple(map(Term, plan.ticked)), least=1))
    yield "A mean of all columns", driver.watch(partial(document.change_plan, "", plan))
    yield "Its ranking", driver.watch(partial(tables.show_page, tables.ranking))
    driver.watch(partial(tables.show_page, tables.data))
    yield from _outputs(driver, path)
    _untidy(100, 6, 4).to_csv(small := path.with_stem("small"), index=False)
    driver.watch(partial(save_recipe, document, recipe := path.with_suffix(".json"), lambda: None))
    yield "Opening a small file beside its recipe", driver.open(small)
    recipe.unlink()


def _plates(driver: Driver, path: Path, count: int) -> _Timings:
    random, (rows, columns) = np.random.default_rng(0), _PLATE
    with path.open("w", encoding="utf-8") as file:
        for plate in range(count):
            values = random.lognormal(0, 0.5, _PLATE).round(3)
            grid = pd.DataFrame(values, list(ascii_uppercase[:rows]), range(1, columns + 1))
            file.write(f"Plate {plate + 1}\n{grid.to_csv()}\n")
    yield "Opening", driver.open(path)
    yield from _outputs(driver, path)
    yield (
        "Choosing Lab plates",
        driver.watch(partial(driver.bench.steps.choose_job, JOBS["plates"])),
    )
    driver.watch(partial(driver.space.plots.show_view, "plates"))
    brush = driver.window.findChildren(PlatesView)[0].pickers[0].chosen.emit
    block = range(rows), range(columns // 3)
    yield "Leaving out a third of the wells", driver.watch(partial(brush, block, WellRole.LEFT_OUT))


def _peaks(driver: Driver, path: Path, count: int) -> _Timings:
    _write_features(path, 8, count)
    driver.open(path)
    yield "Choosing Omics", driver.watch(partial(driver.bench.steps.choose_job, JOBS["omics"]))
    yield "Undo", driver.watch(driver.document.undo)


def _deep_index(driver: Driver, path: Path, rows: int) -> _Timings:
    """Sixteen indicators are paired off in four levels of scores."""
    _untidy(rows, 16, 4).to_csv(path, index=False)
    driver.open(path)
    driver.watch(partial(driver.bench.steps.choose_job, JOBS["index"]))
    plan = driver.document.plan
    parts = list(plan.ticked)
    while len(parts) > 1:
        plan = with_score(plan, "score", Score("mean", tuple(map(Term, parts[:2]))))
        parts = [*parts[2:], plan.scores[-1]]
    yield "Making it", driver.watch(partial(driver.document.change_plan, "", plan))


def _training_file(driver: Driver, path: Path, rows: int) -> _Timings:
    _untidy(rows, 6, 4).to_csv(path, index=False)
    driver.open(path)
    use = RecipeUse(
        driver.document.preview.accepted().recipe.anonymised(), path.with_suffix(".json")
    )
    learn = partial(with_numbers, use, path, driver.bench.commands.sessions.store, no_progress)
    yield "Learning a recipe's numbers again", _in_the_background(driver, learn)


def _sample_sheet(driver: Driver, path: Path, rows: int) -> _Timings:
    table, sheet = _untidy(rows, 3, 100), path.with_stem("sheet")
    table.iloc[:, [0, 2, 3]].to_csv(path, index=False)
    table.iloc[::-1, [0, 1, 4]].to_csv(sheet, index=False)
    options = ReadOptions(attached=Attachment(sheet))
    yield (
        "Opening with the sheet attached",
        _in_the_background(driver, partial(read_table, path, options)),
    )


def _scores(driver: Driver, path: Path, count: int) -> _Timings:
    document, tables, sheet = driver.document, driver.space.tables, path.with_stem("columns")
    _untidy(100, 2 * count, 4).to_csv(path, index=False)
    parts = (f"value_{place},score {place // 2}\n" for place in range(2 * count))
    sheet.write_text("column,part of\n" + "".join(parts), encoding="utf-8")
    driver.open(path)
    yield "Making them", driver.watch(partial(SheetEdits(document, list(Fact)).open, sheet))
    yield "The table of scales", driver.watch(partial(tables.show_page, tables.scales))
    driver.watch(partial(tables.show_page, tables.data))
    yield "The report", driver.watch(partial(save_report, document, path.with_name("out.html")))


def _dialog(driver: Driver, make: Callable[[], QDialog]) -> Timing:
    timing = driver.watch(lambda: make().show())
    driver.window.findChildren(QDialog)[-1].reject()
    return timing


def _in_the_background(driver: Driver, work: Callable[[], object]) -> Timing:
    files, refuse = driver.document.files, driver.document.refuse
    return driver.watch(lambda: files.start("", lambda _: work(), lambda _: None, refuse))


def _outputs(driver: Driver, path: Path) -> _Timings:
    document, plots = driver.document, driver.space.plots

    def save(figure: Figure, suffix: str) -> None:
        page = FigurePage(16, fitting_height(figure))
        save_figure(document, figure, page, path.with_name(f"out{suffix}"), 300)

    for name, view in VIEWS.items():
        if view.suits(document.plan, document.table):
            yield "All plots", driver.watch(partial(plots.show_view, name))
            figure = Figure.of(plots.views[plots.currentIndex()].canvas)
            for suffix in (".png", ".svg", ".pdf") if figure.lines else ():
                yield "All figures, in three formats", driver.watch(partial(save, figure, suffix))
    driver.watch(partial(plots.show_view, "histograms"))
    yield "The report", driver.watch(partial(save_report, document, path.with_name("out.html")))
    yield "Exporting", driver.watch(partial(_export, driver, path.with_stem("out")))
