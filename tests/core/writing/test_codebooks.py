"""What a statistics file says beside its cells, as other programs read it from an export."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from core.reading.read import read_table

FILES = Path(__file__).parent / "files"
needs_pspp = pytest.mark.skipif(not shutil.which("pspp"), reason="needs PSPP")


@pytest.fixture
def scaled(run, tmp_path):
    """Export a file, and give what pyreadstat finds in the export with all that was said."""

    def scaled(source, name, *options):
        done = run(["scale", str(source), "-o", name, *(options or ("-c", "x"))])
        assert done.exit_code == 0, done.output
        return header_of(tmp_path / name), done.output

    return scaled


@pytest.fixture
def pspp(tmp_path):
    def pspp(syntax):
        command = ["pspp", "-O", "format=csv"]
        done = subprocess.run(
            command, input=syntax, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False
        )
        assert "error" not in done.stdout, done.stdout
        return done.stdout

    return pspp


def header_of(path):
    read = pyreadstat.read_sav if path.suffix == ".sav" else pyreadstat.read_dta
    return read(path, user_missing=True)[1]


def weight_of(path):
    return read_table(path).source.codebook.weight


@pytest.mark.parametrize("name", ["weight_and_notes.sav", "text_widths.sav"])
def test_spss_keeps_its_label_notes_widths_and_codes(scaled, name):
    before, (after, _) = header_of(FILES / name), scaled(FILES / name, "out.sav")
    facts = "file_label notes variable_storage_width missing_ranges variable_value_labels"
    for fact in (*facts.split(), "variable_alignment", "variable_display_width"):
        assert getattr(after, fact) == getattr(before, fact)
    assert after.original_variable_types == before.original_variable_types | {"x": "F8.4"}


def test_the_weight_follows_its_column_and_what_is_lost_is_named(scaled, tmp_path):
    _, said = scaled(FILES / "weight_and_notes.sav", "out.sav", "-c", "x", "-c", "w", "--beside")
    assert (tmp_path / "out.sav").read_bytes()[76:80] == (4).to_bytes(4, "little")
    assert weight_of(tmp_path / "out.sav") == "w"
    assert "multiple response sets, the variables' roles, custom attributes." in said
    assert "case weight" not in said


def test_scaled_numbers_are_never_declared_as_the_weight(scaled, tmp_path):
    _, said = scaled(FILES / "weight_and_notes.sav", "out.sav", "-c", "w")
    assert weight_of(tmp_path / "out.sav") is None
    assert "“w” is the file's case weight" in said


def test_label_and_notes_go_to_stata_and_back(scaled, tmp_path):
    notes = header_of(FILES / "weight_and_notes.sav").notes
    header, said = scaled(FILES / "weight_and_notes.sav", "out.dta")
    assert (header.file_label, header.notes) == ("My survey", notes)
    assert "Name “w” as the weight" in said
    header, said = scaled(tmp_path / "out.dta", "back.sav")
    assert (header.file_label, header.notes) == ("My survey", notes)
    assert "lacks these parts" not in said


def test_text_that_grows_in_unicode_is_widened_or_broken_but_not_cut(scaled, tmp_path):
    frame, words = pd.DataFrame({"x": [1.0, 2.0], "town": ["Z#rich", "Bern"]}), "caf# " * 15 + "fin"
    pyreadstat.write_sav(frame, path := tmp_path / "in.sav", file_label="#" * 40, note=words)
    path.write_bytes(path.read_bytes().replace(b"Z#", b"Z\xfc").replace(b"f#", b"f\xe9"))
    path.write_bytes(path.read_bytes().replace(b"#" * 40, b"\xe9" * 40))
    header, said = scaled(path, "out.sav", "-c", "x", "--encoding", "cp1252")
    assert pyreadstat.read_sav(tmp_path / "out.sav")[0]["town"].tolist() == ["Zürich", "Bern"]
    assert " ".join(header.notes) == words.replace("#", "é")
    assert header.file_label == "é" * 32
    assert "“town” needs more room" in said
    assert "label is too long" in said


@needs_pspp
def test_pspp_stacks_an_export_on_its_source_and_weights_it(scaled, pspp, tmp_path):
    pspp(
        "DATA LIST LIST /essay (A600) V2 (A12) x (F8.2) w (F3.1) hex (A4).\n"
        f"BEGIN DATA\n{'abcdefg' * 80} NO 1 2 a\nb SE 3 5 b\nEND DATA.\nFORMATS hex (AHEX8).\n"
        "VALUE LABELS essay 'b' 'Short' /V2 'NO' 'Norway'.\nMISSING VALUES V2 ('NONE').\n"
        "WEIGHT BY w.\nSAVE OUTFILE='in.sav'.\n"
    )
    _, said = scaled(tmp_path / "in.sav", "out.sav")
    assert not said
    shown = "GET FILE='{}.sav'.\nFREQUENCIES essay V2 hex.\nDISPLAY DICTIONARY essay V2 w hex.\n"
    assert pspp(shown.format("out")) == pspp(shown.format("in"))
    assert "Norway,2," in pspp("ADD FILES FILE='out.sav' /FILE='in.sav'.\nFREQUENCIES V2.\n")


@pytest.mark.parametrize("name", ["long_name.dta", "label_sets.dta"])
def test_each_stata_variable_keeps_its_own_labels(scaled, tmp_path, name):
    before, (after, _) = header_of(FILES / name), scaled(FILES / name, "out.dta")
    assert after.variable_value_labels == before.variable_value_labels
    assert after.file_label == "My panel"
    ours, theirs = (pd.read_stata(path) for path in (tmp_path / "out.dta", FILES / name))
    assert ours.drop(columns="x").to_dict() == theirs.drop(columns="x").to_dict()


def test_statas_other_notes_are_named(scaled, tmp_path):
    scaled(FILES / "weight_and_notes.sav", "in.dta")
    path = tmp_path / "in.dta"
    old, new = (owner.ljust(129, b"\0") + b"note2" for owner in (b"_dta", b"x"))
    path.write_bytes(path.read_bytes().replace(old, new))
    assert "original file: notes on variables." in scaled(path, "out.dta")[1]


@pytest.mark.parametrize("read_back", [pd.read_spss, pd.read_stata])
def test_cells_survive_being_written_in_many_runs(scaled, tmp_path, monkeypatch, read_back):
    monkeypatch.setattr("core.writing.statistics.rows._BYTES_AT_ONCE", 20_000)
    numbers = [-101, -100, -99, 0, 151, 152, 153, 0.5, np.nan, 1e300, 6.013470016999068e-154]
    widths = 1, 8, 9, 255, 256, 504, 505, 2045, 2046, 3000
    frame = pd.DataFrame({"x": np.arange(len(numbers)), "n": numbers})
    for width in widths:
        frame[f"t{width}"] = [("abcdefg" * 500)[row:][: width * row // 10] for row in frame["x"]]
    frame.to_parquet(tmp_path / "in.parquet")
    scaled(tmp_path / "in.parquet", name := "out.sav" if read_back is pd.read_spss else "out.dta")
    pd.testing.assert_frame_equal(
        read_back(tmp_path / name).iloc[:, 1:], frame.iloc[:, 1:], check_dtype=False, rtol=0, atol=0
    )
