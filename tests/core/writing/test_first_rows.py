"""The preview of an export is the start of its file."""

import csv

import pytest

from core.pipeline.scaling import fit
from core.plan.plan import Plan
from core.plan.rules import OrderedSplit, RowPlan, Values
from core.table.corrections import corrected
from core.writing.export import ExportOptions
from core.writing.first_rows import ROWS_SHOWN, FirstRows
from core.writing.formats import FileFormat

TABLE = "who;x;y\n" + "".join(f"p{n};{n},5;{n * n},25\n" for n in range(9))
SPLIT = RowPlan((Values(0, ("p1",)),), OrderedSplit(0.4))


@pytest.mark.parametrize(
    ("reading", "rows", "two_files", "options"),
    [
        ({}, RowPlan(), False, {}),
        ({}, RowPlan(), False, {"beside": True, "places": 3, "decimal": ".", "header": False}),
        ({}, SPLIT, False, {}),
        ({}, SPLIT, True, {}),
        ({"transpose": True}, RowPlan(), False, {}),
    ],
)
def test_it_shows_what_is_written(read, export_plan, reading, rows, two_files, options):
    table = corrected(read(TABLE, **reading), 0, 1, "7")
    plan = Plan.default_for(table).with_rows(rows)
    target = export_plan(table, plan, two_files=two_files, **options)
    text = target.with_stem("out_train" if two_files else "out").read_text()
    written = list(csv.reader(text.splitlines(), delimiter=";"))

    shown = FirstRows.of(
        fit(table, plan), ExportOptions(**options), FileFormat.TEXT, two_files=two_files
    )
    assert shown.names == (written.pop(0) if options.get("header", True) else None)
    assert list(map(list, zip(*shown.columns, strict=True))) == written[:ROWS_SHOWN]
    assert (shown.height, shown.width) == (len(written), len(written[0]))
