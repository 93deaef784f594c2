import zipfile

import numpy as np
import pandas as pd
import pytest

from core.reading import glimpse
from core.reading.glimpse import glimpse_of
from core.reading.sheets import shortening


@pytest.fixture(autouse=True)
def any_size(monkeypatch):
    monkeypatch.setattr(glimpse, "_LARGE_BYTES", 0)
    monkeypatch.setattr(shortening, "_BYTES_KEPT", 2**18)


@pytest.fixture(scope="module")
def workbook(tmp_path_factory):
    """Its sheet and its texts are both longer than what is read of them at first."""
    path, rows = tmp_path_factory.mktemp("glimpse") / "long.xlsx", np.arange(8000)
    names = [f"{'specimen ' * 8}{row}" for row in rows]
    with pd.ExcelWriter(path, engine="xlsxwriter") as book:
        pd.DataFrame({"Notes": ["Made up"]}).to_excel(book, sheet_name="Cover", index=False)
        pd.DataFrame({"name": names, "kg": rows + 0.5}).to_excel(book, index=False, startrow=2)
    return path


def test_a_workbook_gives_the_top_of_the_sheet_that_will_open(workbook):
    top = glimpse_of(workbook)
    assert top.names == ("name", "kg")
    assert top.columns[0][1].endswith("specimen 1")
    assert top.columns[1][:3] == ["0.5", "1.5", "2.5"]
    assert top.rows[:2] == [4, 5]


def test_a_damaged_workbook_is_left_for_the_reading_to_refuse(workbook, write):
    assert glimpse_of(write(workbook.read_bytes()[:50_000], "cut.xlsx")) is None
    with zipfile.ZipFile(other := write(b"", "other.xlsx"), "w") as archive:
        archive.writestr("letter.txt", "Dear reader")
    assert glimpse_of(other) is None


def test_a_wide_text_gives_its_first_columns(write):
    names = [f"gene_{place}" for place in range(3000)]
    frame = pd.DataFrame(np.arange(5 * 3000).reshape(5, -1) + 0.25, columns=names)
    top = glimpse_of(write(frame.to_csv(index=False)))
    assert top.names == tuple(names[:40])
    assert top.columns[39] == [str(value) for value in frame.gene_39]
