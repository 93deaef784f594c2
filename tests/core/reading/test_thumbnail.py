from dataclasses import replace

import pytest

from core.base.progress import no_progress
from core.reading.opening import read_grid
from core.reading.thumbnail import thumbnail_of
from core.table.read_options import ReadOptions


def thumbnail(path, **changes):
    options = ReadOptions()
    return thumbnail_of(read_grid(path, options), options, replace(options, **changes), no_progress)


def test_a_small_table_says_its_size(write):
    picture = thumbnail(write("n,x\na,1.5\nb,2\n"))
    assert [(c.name, c.cells, c.is_numeric) for c in picture.columns] == [
        ("n", ["a", "b"], False),
        ("x", ["1.5", "2"], True),
    ]
    assert "2 rows" in str(picture.facts)


@pytest.mark.parametrize("delimiter", [None, ","])
def test_a_long_table_claims_no_size_from_its_corner(write, delimiter):
    picture = thumbnail(write("n,x\n" + "a,1.5\n" * 400_000), delimiter=delimiter)
    assert picture.columns[1].cells == ["1.5"] * 4
    assert "rows" not in str(picture.facts)


def test_a_header_beyond_the_corner_is_still_shown(write):
    picture = thumbnail(write("n,x\n" + "a,1.5\n" * 3000 + "k,y\nb,7\nc,8\n"), header_row=3002)
    assert (picture.columns[1].name, picture.columns[1].cells) == ("y", ["7", "8"])


def test_a_doubtful_decimal_mark_does_not_hide_the_picture(write):
    assert thumbnail(write("n\tx\na\t1,234\nb\t2,500\n")).columns[1].cells == ["1,234", "2,500"]
