"""Cutting text into cells."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.base.messages import Refusal
from core.reading.text.parser import rows_in_pieces
from core.table.cell_store import Cells

ROWS = st.lists(st.lists(st.text('aé1 ,"\r\n', max_size=4), min_size=1, max_size=5), min_size=1)


def cut(text):
    data = text.encode()
    return Cells.vstack(list(rows_in_pieces(iter([data]), len(data), b",", "a.csv")))


@given(ROWS, st.booleans())
def test_cells_come_back_as_pythons_writer_got_them(rows, ends_its_line):
    csv.writer(text := io.StringIO()).writerows(rows)
    written = text.getvalue() if ends_its_line else text.getvalue().removesuffix("\r\n")
    width = max(map(len, rows))
    assert cut(written).objects().tolist() == [row + [None] * (width - len(row)) for row in rows]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_an_empty_line_is_a_row_of_empty_cells(end):
    assert cut(f"a,b{end}{end}1,2").objects().tolist() == [["a", "b"], ["", ""], ["1", "2"]]


def test_a_row_with_hundreds_of_empty_cells_does_not_widen_the_grid():
    assert cut("a,b\n" + "1,2\n" * 9 + "3,4" + "," * 500).shape == (11, 2)


def test_empty_lines_under_a_wide_table_are_refused_before_they_fill_the_memory():
    with pytest.raises(Refusal, match="spans more than"):
        cut(("1.5," * 20_000 + "1\n") * 5 + "\n" * 3_000_000)


def test_a_row_far_longer_than_the_others_is_refused_by_its_number():
    with pytest.raises(Refusal) as refusal:
        cut("a,b\n" + "1,2\n" * 50_000 + "3," * 999 + "4\n")
    assert "Row 50002 of a.csv has 1,000 cells" in str(refusal.value.message)
