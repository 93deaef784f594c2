import os

import pytest
import xlsxwriter
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from cli import main
from core.base.progress import no_progress
from core.pipeline.scaling import fit
from core.plan.edits import with_chains
from core.plan.plan import Plan
from core.plan.step import Step
from core.reading.read import read_table
from core.table.read_options import ReadOptions
from core.writing.destination import Destination
from core.writing.export import ExportOptions, export_table

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["LANGUAGE"] = "en"  # the tests find controls by what is written on them

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def write(tmp_path):
    """Write a file, byte for byte."""

    def write(content, name="in.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(write):
    """Read text through a real file."""
    return lambda content, **options: read_table(write(content), ReadOptions(**options))


@pytest.fixture
def export_plan(tmp_path):
    """Export what a plan asks for, and give the file written."""

    def export_plan(table, plan, name="out.csv", two_files=False, progress=no_progress, **options):
        destination = Destination(tmp_path / name, fit(table, plan), two_files)
        export_table(destination, ExportOptions(**options), progress)
        return destination.target

    return export_plan


@pytest.fixture
def export(export_plan):
    """Scale a table's measurements, or the columns at `only`, and give the file written."""

    def export(table, name="out.csv", method="minmax", only=None, **options):
        plan = Plan.default_for(table)
        chosen = plan.ticked if only is None else only
        chains = dict.fromkeys(chosen, (Step.read(method),))
        plan = with_chains(plan.with_ticks(plan.ticked, False), chains)
        return export_plan(table, plan, name, **options)

    return export


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command in the test's folder."""
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(main, line, catch_exceptions=False)


@pytest.fixture
def workbook(tmp_path):
    def workbook(name="in.xlsx", corner=(0, 0), **sheets):
        options = {"default_date_format": "yyyy-mm-dd", "strings_to_formulas": False}
        with xlsxwriter.Workbook(tmp_path / name, options) as book:
            for title, rows in sheets.items():
                sheet = book.add_worksheet(title)
                for place, row in enumerate(rows):
                    sheet.write_row(corner[0] + place, corner[1], row)
        return tmp_path / name

    return workbook
