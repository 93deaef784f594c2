import bz2
import datetime as dt
import gzip
import io
import json
import lzma
import multiprocessing
import os
import pickle
import sqlite3
import tempfile
import time
import zipfile
from contextlib import closing
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from scipy.io import savemat

from core.base import limits
from core.base.child import Crashed, run_in_child
from core.base.messages import Refusal
from core.base.progress import Cancelled
from core.reading.opening import read_grid
from core.reading.read import read_table
from core.table.cells import text_of
from core.table.read_options import ReadOptions

CSV = "item,price\na,1.5\nb,2.5\nc,4\n"
ARFF = """% Sizes, by José
@RELATION 'plant sizes'
@attribute 'leaf width' REAL
@attribute\tkind{a, 'b, c'}
@attribute remark string
@attribute seen date "yyyy-MM-dd"
@data
1.5, a, plain, 2020-01-31
% between rows
?,'b, c','it\\'s 5%',"2021-02-01" % after a row
2.5 a '?' ?
"""


def cells(table):
    return {
        name: text_of(column.cells).to_pylist()
        for name, column in zip(table.names, table.columns, strict=True)
    }


def zipped(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize("compress", [False, True])
def test_spss_brings_labels_dates_and_declared_missing_values(tmp_path, compress):
    frame = pd.DataFrame(
        {"age": [20, 999, 40.5], "born": [dt.date(2001, 2, 3), None, None], "ran": [90_000, 1, 2]}
    )
    pyreadstat.write_sav(
        frame,
        tmp_path / "in.csv",
        compress=compress,
        column_labels={"age": "Âge"},
        variable_value_labels={"age": {999: "Refused"}},
        missing_ranges={"age": [{"lo": 900, "hi": 999}]},
        variable_format={"ran": "TIME8"},
    )
    table = read_table(tmp_path / "in.csv")
    assert cells(table) == {
        "age": ["20", "999", "40.5"],
        "born": ["2001-02-03", None, None],
        "ran": ["25:00:00", "0:00:01", "0:00:02"],
    }
    age = table.columns[0]
    np.testing.assert_array_equal(age.values, [20, np.nan, 40.5])
    assert (age.variable.label, age.variable.value_labels) == ("Âge", {999: "Refused"})
    assert table.source.suffix == ".sav"


@pytest.mark.parametrize("version", [114, 118])
def test_stata_keeps_single_precision_short_and_dates_as_dates(tmp_path, version):
    frame = pd.DataFrame(
        {"x": np.float32([1.1, np.nan]), "day": pd.to_datetime(["2020-01-31"] * 2)}
    )
    frame.to_stata(
        tmp_path / "in.dta", write_index=False, convert_dates={"day": "td"}, version=version
    )
    table = read_table(tmp_path / "in.dta")
    assert cells(table) == {"x": ["1.1", None], "day": ["2020-01-31"] * 2}
    assert table.source.suffix == ".dta"


def test_sas_transport_is_read_and_given_back_as_text(tmp_path):
    pyreadstat.write_xport(pd.DataFrame({"x": [1.5, 2.0]}), tmp_path / "in", column_labels=["Dose"])
    table = read_table(tmp_path / "in")
    assert cells(table) == {"x": ["1.5", "2"]}
    assert (table.columns[0].variable.label, table.source.suffix) == ("Dose", ".csv")


@pytest.mark.parametrize("writer", ["write_sav", "write_dta", "write_xport"])
def test_a_statistics_file_that_was_cut_short_is_refused(tmp_path, read, writer):
    getattr(pyreadstat, writer)(pd.DataFrame({"x": np.arange(1000) / 3}), tmp_path / "whole")
    with pytest.raises(Refusal, match=r"in\.csv is a damaged"):
        read((tmp_path / "whole").read_bytes()[:4004])


def test_a_file_that_claims_too_many_rows_is_refused_unread(tmp_path, read):
    pyreadstat.write_sav(pd.DataFrame({"x": [1.0]}), tmp_path / "whole")
    data = (tmp_path / "whole").read_bytes()
    with pytest.raises(Refusal, match="spans more than"):
        read(data[:80] + (6 * 10**8).to_bytes(4, "little") + data[84:])


def test_a_child_may_die_or_be_cancelled_without_harm():
    def cancel():
        raise Cancelled

    with pytest.raises(Crashed):
        run_in_child(partial(os._exit, 1), lambda: None)
    with pytest.raises(Cancelled):
        run_in_child(partial(time.sleep, 600), cancel)
    assert not multiprocessing.active_children()


def test_arff_has_the_names_of_its_attributes(read):
    table = read(ARFF)
    assert cells(table) == {
        "leaf width": ["1.5", None, "2.5"],
        "kind": ["a", "b, c", "a"],
        "remark": ["plain", "it's 5%", "?"],
        "seen": ["2020-01-31", "2021-02-01", None],
    }
    assert table.columns[3].cells.dtype.pyarrow_dtype == pa.date32()


RECORDS = [
    {"id": 2**53 + 1, "size": {"w": 1.5}, "mixed": 1, "long": 10**30},
    {"id": 2, "size": None, "mixed": "two", "tags": ["é", 1]},
    {"size": {"w": 2}, "mixed": True},
]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS, indent=2),
        json.dumps(RECORDS).encode("utf-16"),
        json.dumps({"data": RECORDS}).encode("utf-8-sig"),
        "\r\n".join(map(json.dumps, RECORDS)) + "\r\n",
    ],
    ids=["list", "utf-16", "wrapped", "lines"],
)
def test_json_records_lose_no_cell(read, content):
    assert cells(read(content)) == {
        "id": ["9007199254740993", "2", None],
        "size.w": ["1.5", None, "2"],
        "mixed": ["1", "two", "true"],
        "long": [str(10**30), None, None],
        "tags": [None, '["é", 1]', None],
    }


def test_json_says_what_it_passes_over_and_keeps_twin_keys(read):
    table = read('{"page": 1, "result": {"rows": [{"a": 1, "a": 2}]}}')
    assert cells(table) == {"a": ["1"], "a (2)": ["2"]}
    assert "result.rows" in str(table.notices[0])


@pytest.mark.parametrize("name", ["[mm]", "[1]", "{a}", "{}", "% fat", "%PDF", "CDF", "$FL2", "X"])
def test_a_table_that_starts_like_another_format_is_still_text(write, name):
    grid = read_grid(write(f"{name},b\n1,2\n3,4\n"), ReadOptions())
    assert grid.cells[0].tolist() == [name, "1", "3"]


def test_a_packed_table_of_any_format_is_read_and_leaves_nothing(
    write, workbook, tmp_path, monkeypatch
):
    book = workbook(Sheet=[["item", "price"], ["a", 1.5], ["b", 2.5], ["c", 4]]).read_bytes()
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    for content in (
        gzip.compress(CSV.encode()),
        gzip.compress(b'{"i": "a", "p": 1.5}\n{"p": 2.5}\n{"p": 4}'),
        zipped({"in/": "", "in/a.csv": CSV, "__MACOSX/in/._a.csv": "x", ".DS_Store": "x"}),
        zipped({"book.xlsx": book, "README.txt": "Prices", "paper.pdf": "%PDF-1.4"}),
    ):
        table = read_table(path := write(content))
        assert table.columns[1].values.tolist() == [1.5, 2.5, 4]
        assert table.source.origin == path
    assert "book.xlsx" in str(table.notices[0])
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"a.csv": data})])
def test_unpacking_stops_at_the_limit(read, monkeypatch, pack):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(Refusal, match=r"in\.csv unpacks to more"):
        read(pack(b"1,2\n" * 1000))


REFUSED = {
    "Line 12 of in.csv": ARFF + "1,a\n",
    "sparse": ARFF + "{0 1.5}\n",
    "no rows": ARFF.partition("@data")[0],
    "line 2 is damaged": '{"a": 1}\n{"a": ',
    "damaged JSON": '{"a":' * 100_000,
    "not a list of records": "[[1, 2], [3, 4]]",
    "If it is a recipe": '{"format": "scalelab-recipe", "columns": [{"a": 1}]}',
    "several lists": '{"a": [{"x": 1}], "b": [{"x": 2}]}',
    "spans more than": json.dumps([{str(key): 1} for key in range(3000)]),
    "several tables: “a.csv”, “b.csv”": zipped({"a.csv": CSV, "b.csv": CSV}),
    "no table in it": zipped({}),
    "another compressed file": gzip.compress(zipped({"a.csv": CSV})),
    "unusual way": zipped({"a.csv": CSV}, zipfile.ZIP_BZIP2),
    "damaged compressed": gzip.compress(CSV.encode())[:-10],
    "in.csv is empty": gzip.compress(b""),
    "PDF document": b"%PDF-1.7\n1 0 obj\n",
    "Word document": zipped({"[Content_Types].xml": "", "word/document.xml": ""}),
    "Numbers": zipped({"Index/Document.iwa": "", "preview.jpg": ""}),
    r"R \(\.rds\)": gzip.compress(b"X\n\0\0\0\3\0\4\3\1"),
    "pickle": pickle.dumps({"a": [1, 2]}),
    "bzip2": bz2.compress(CSV.encode()),
    "xz": lzma.compress(CSV.encode()),
}


@pytest.mark.parametrize("words", REFUSED)
def test_what_cannot_be_read_is_named(read, words):
    with pytest.raises(Refusal, match=words):
        read(REFUSED[words])


def test_the_files_of_other_programs_are_named(tmp_path):
    frame = pd.DataFrame({"x": [1.0]})
    frame.to_feather(tmp_path / "Feather")
    pyreadstat.write_por(frame, tmp_path / "Portable")
    savemat(tmp_path / "MATLAB.mat", {"x": 1})
    np.save(tmp_path / "NumPy.npy", frame)
    with closing(sqlite3.connect(tmp_path / "SQLite")) as database:
        frame.to_sql("t", database)
    for path in tmp_path.iterdir():
        with pytest.raises(Refusal, match=f"is in the .*{path.stem}.* Export the table"):
            read_table(path)
