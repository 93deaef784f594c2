import os

import pytest
from hypothesis import HealthCheck, settings

from core.exporting import ExportOptions, export_table
from core.learning import learn_recipe
from core.plan import Plan
from core.reading import read_table
from core.source import ReadOptions
from core.step import Step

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
def export(tmp_path):
    """Scale a table's measurements, or the columns at `only`, and give the file written."""

    def export(table, name="out.csv", method="minmax", only=None, **options):
        plan = Plan.default_for(table)
        chosen = plan.ticked if only is None else only
        plan = plan.changed(plan.ticked, lambda column: column.with_tick(False))
        plan = plan.changed(chosen, lambda column: column.with_steps((Step.read(method),)))
        target = tmp_path / name
        export_table(table, plan, learn_recipe(table, plan), target, ExportOptions(**options))
        return target

    return export
