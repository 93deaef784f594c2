import pandas as pd
import pyreadstat
import pytest

from core.plan.plan import Plan
from core.reading.read import read_table
from core.table.roles import Role


@pytest.mark.parametrize(
    ("name", "cells", "role"),
    [
        ("x", "1.5 2 7", Role.MEASUREMENT),
        ("x", "0 10 7", Role.MEASUREMENT),
        ("paid", "5 10 7", Role.MEASUREMENT),
        ("x", "210000000 350000000 410000000", Role.MEASUREMENT),
        ("x", "1 2 3 " * 9, Role.MEASUREMENT),
        ("x", "1 2 3 " * 10, Role.CLASSES),
        ("x", "0 1 NA 1", Role.FLAG),
        ("x", "1 1 NA 1", Role.CONSTANT),
        ("x", "7 8 9 10", Role.COUNT),
        ("x", "00421 10100 7", Role.PADDED_CODE),
        ("x", "7300000000000000123 7300000000000000125", Role.LONG_CODE),
        ("x", "912345678 934567812", Role.LONG_CODE),
        ("x", "20010601 20010930 20020101", Role.DATE),
        ("Order date", "46053 46066 46082", Role.DATE),
        ("opened", "45123 45011 45382", Role.DATE),
        ("orderDate", "45123 45011 45382", Role.DATE),
        ("resolved_at", "45123.0 45011.0 45382.0", Role.DATE),
        ("due", "$45123 $45011 $45382", Role.MEASUREMENT),
        ("due", "45123.00 45011.00 45382.00", Role.MEASUREMENT),
        ("ordered", "45'123 45'011 45'382", Role.MEASUREMENT),
        ("opened", "4512 45011 45382", Role.MEASUREMENT),
        ("earned", "45123 45011 45382", Role.MEASUREMENT),
        ("sales to date", "45123 45011 45382", Role.MEASUREMENT),
        ("customerId", "52 17 90", Role.NAMED_CODE),
        ("x", "1 5 oops", Role.MEASUREMENT),
        ("x", "1 5 oops oops", Role.TEXT),
        ("x", "NA ?", Role.EMPTY),
    ],
)
def test_only_measurements_are_ticked(read, name, cells, role):
    table = read(f"other,{name}\n" + "".join(f"0.5,{cell}\n" for cell in cells.split()))
    column = Plan.default_for(table)[1]
    assert (column.role, column.ticked) == (role, role is Role.MEASUREMENT)


@pytest.mark.parametrize("months", [[1.0, 9.0, 4.0], [13_744_944_001.0, 13_747_622_401.0]])
def test_a_number_formatted_as_a_month_is_a_date(tmp_path, months):
    path = tmp_path / "in.sav"
    pyreadstat.write_sav(pd.DataFrame({"m": months}), path, variable_format={"m": "MONTH9"})
    column = Plan.default_for(read_table(path))[0]
    assert (column.role, column.ticked) == (Role.PERIOD, False)
