import numpy as np
import pandas as pd
import pytest

from core.base.messages import Refusal
from core.reading.read import read_table
from core.table.corrections import cell_text, corrected

PEOPLE = pd.DataFrame(
    {"name": ["Ann", "Bo", "Cy"], "kg": [61.5, 725.0, 80.25], "age": [30, 41, 52]}
)


@pytest.fixture(params=["csv", "xlsx", "parquet"])
def table(request, tmp_path):
    path = tmp_path / f"people.{request.param}"
    write = {"csv": PEOPLE.to_csv, "xlsx": PEOPLE.to_excel, "parquet": PEOPLE.to_parquet}
    write[request.param](path, index=False)
    return read_table(path)


@pytest.mark.parametrize(
    ("position", "typed", "text"),
    [(1, "72,5", "72.5"), (2, "40.5", "40.5"), (2, "40", "40"), (1, "", ""), (0, "Bob", "Bob")],
)
def test_one_cell_changes_and_no_other(table, position, typed, text):
    before = [[cell_text(column, row) for row in range(3)] for column in table.columns]
    new = corrected(table, 1, position, typed)
    assert [[cell_text(column, row) for row in range(3)] for column in table.columns] == before
    before[position][1] = text
    assert [[cell_text(column, row) for row in range(3)] for column in new.columns] == before
    expected = float(text) if position and text else np.nan
    np.testing.assert_equal(new.columns[position].values[1], expected)


def test_a_second_correction_remembers_the_file_s_value_and_the_first_value_ends_it(table):
    twice = corrected(corrected(table, 1, 2, "4"), 1, 2, "14")
    assert [(c.old, c.new) for c in twice.corrections] == [("41", "14")]
    assert corrected(twice, 1, 2, "41").corrections == ()


def test_a_word_is_refused_in_a_column_of_numbers(table):
    with pytest.raises(Refusal, match="is not a number"):
        corrected(table, 1, 1, "heavy")


def test_a_correction_is_written_as_its_column_is(write):
    table = read_table(write("share;kg\n12,5%;1,5\n900%;7x\n7,5%;2,5\n"))
    new = corrected(corrected(table, 1, 0, "9.5"), 1, 1, "7.25")
    assert [cell_text(column, 1) for column in new.columns] == ["9,5%", "7,25"]
    assert [column.values[1] for column in new.columns] == [9.5, 7.25]
    assert not new.columns[1].stray.any()
