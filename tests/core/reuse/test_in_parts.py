"""A long file goes through part by part, and gives what it would give whole."""

import gc
import gzip
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from cli import main, scale
from core.reading import gathering, parts
from core.reading.formats import parquet
from core.reading.text import parser, reader

ROWS = 1500
ENDS = "Min,1.5,2,x", "Max,9.5,20,x"


def lines(seed=0):
    random = np.random.default_rng(seed)
    return ["id,a,b,site"] + [
        f"{row},{random.lognormal(3):.2f},{random.integers(1, 500)},{'xyz'[row % 3]}"
        for row in range(1, ROWS + 1)
    ]


def put(place, *new):
    return lambda rows: [*rows[:place], *new, *rows[place:]]


def every(step, line):
    return lambda rows: [
        x for n, row in enumerate(rows, 1) for x in [row, line][: 1 + (n % step == 0)]
    ]


def suffixed(first, later):
    def change(rows):
        cells = (row.split(",") for row in rows[1:])
        ends = (first if n < 900 else later for n in range(ROWS))
        return rows[:1] + [
            f"{i},{a}{e},{b},{s}" for (i, a, b, s), e in zip(cells, ends, strict=True)
        ]

    return change


def with_sums(label):
    def change(rows):
        a, b = (sum(float(row.split(",")[place]) for row in rows[1:]) for place in (1, 2))
        return [*rows, f"{label},{a:.2f},{b:.0f},"]

    return change


def whole_with_semicolons(rows):
    return [re.sub(r"\.\d+", "", row).replace(",0,", ",1,").replace(",", ";") for row in rows]


IN_PARTS = {
    "clean": lambda rows: rows,
    "title and notes": lambda rows: ["Sales by site", "", *rows, "", "Source: the tills"],
    "two header rows": put(1, ",kg,pieces,"),
    "blank rows": every(7, ""),
    "comments": every(301, "# checked"),
    "repeated headers": every(400, "id,a,b,site"),
    "a repeated header that has units": lambda rows: put(1, ",kg,pieces,")(
        put(900, rows[0], ",kg,pieces,")(rows)
    ),
    "a late row of words": put(1200, "0,closed,closed,x"),
    "stray cells": every(211, "0,oops,3,x"),
    "missing cells": every(5, "0,NA,,y"),
    "short rows": every(13, "0,4.5"),
    "quotes": every(3, '0,1.5,2,"two\nlines, ""quoted"""'),
    "a late stray quote": put(1400, '0,1.5,2,"5 inch'),
    "a late accent": put(1400, "0,1.5,2,Besançon"),
    "decimal commas": lambda rows: [row.replace(",", ";").replace(".", ",") for row in rows],
    "whole numbers and semicolons": whole_with_semicolons,
    "spaces": lambda rows: [row.replace(",", "  ") for row in rows],
    "one unit": suffixed(" kg", " kg"),
    "a last total": with_sums("Total"),
    "a late value with no result": put(1450, "0,-3,5,x", "0,-4,5,x"),
    "values with no result throughout": every(290, "0,-3,5,x"),
    "a late row that is too long": put(1450, "0,3,5,x,7,8"),
    "a late new group": put(1450, "0,3,5,new"),
    "a late duration": put(1450, "0,1:30,5,x"),
}
WHOLE = {
    "two units": suffixed(" kg", " g"),
    "semicolons and a late point": lambda rows: put(1400, "0;2.5;3;x")(whole_with_semicolons(rows)),
    "a second table": put(1200, "", "Costs", "id,rent,staff,town"),
    "a total without a label": lambda rows: [*rows, *with_sums(ROWS + 1)(rows)[-1:]],
    "a last average of rising values": lambda rows: [
        rows[0],
        *(f"{n},{n}.5,{2 * n},x" for n in range(1, ROWS + 1)),
        f"Average,{ROWS / 2 + 1},{ROWS + 1},",
    ],
    "labels like statistics at both ends": lambda rows: [*put(2, *ENDS)(rows), *ENDS],
    "the first rows below detection": lambda rows: put(1, *["0,<LOD,3,x"] * 700)(rows),
    "a subtotal": lambda rows: [*with_sums("Subtotal")(rows[:800]), *rows[800:]],
    "a late remark": lambda rows: put(1400, "0,3,5,x,1,see note")([f"{row},2" for row in rows]),
    "words from the middle on": lambda rows: rows[:1000] + ["0,none left,3,x"] * 500,
    "a late answer with its words": put(1450, "0,7 - Strongly agree,5,x"),
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command, in parts of a few hundred rows or whole, and give all that came of it."""
    monkeypatch.chdir(tmp_path)
    wholes = []

    def run(*arguments, in_parts, target="out.csv"):
        Path(target).unlink(missing_ok=True)
        with pytest.MonkeyPatch.context() as patch:
            if in_parts:
                patch.setattr(parts, "PART_BYTES", 1)
                patch.setattr(gathering, "LEAST_ROWS", 250)
                patch.setattr(parquet, "_PIECE_CELLS", 1)
                patch.setattr(parquet, "_LEAST_PIECE_ROWS", 100)
                patch.setattr(parser, "_BYTES_FOR_A_COLUMN", 0)
                for module in (reader, parser):
                    patch.setattr(module, "_PIECE_BYTES", 1000)
                patch.setattr(gathering, "stacked", counting(gathering.stacked))
            result = CliRunner().invoke(main, [*arguments, "-o", target], catch_exceptions=False)
        assert not list(tmp_path.glob(".scalelab-*"))
        written = Path(target).read_bytes() if Path(target).exists() else None
        if written and target.endswith(".parquet"):
            written = pd.read_parquet(target).to_csv()
        return result.exit_code, sorted(result.stderr.splitlines()), written

    def counting(stacked):
        def count(tables):
            wholes.append(sum(map(len, tables)))
            return stacked(tables)

        return count

    def compared(*arguments, **options):
        """Give the most rows that were held at once."""
        wholes.clear()
        assert run(*arguments, in_parts=True, **options) == run(
            *arguments, in_parts=False, **options
        )
        return max(wholes)

    run.compared = compared
    Path("learn.csv").write_text("\n".join(lines(1)))
    options = "-c", "a", "-c", "b", "-m", "log", "-m", "minmax", "--by", "site"
    assert run("scale", "learn.csv", *options, "--save-recipe", "r.json", in_parts=False)[0] == 0
    return run


def save(change):
    Path("in.csv").write_text("\n".join(change(lines())) + "\n", "utf-8")


@pytest.mark.parametrize("kind", [*IN_PARTS, *WHOLE])
@pytest.mark.parametrize(
    "command",
    [
        ("apply", "r.json", "in.csv"),
        ("apply", "r.json", "in.csv", "--blank-impossible", "--beside"),
        ("scale", "in.csv", "-c", "a", "-c", "b", "-m", "log"),
    ],
    ids=["apply", "blanking", "scale"],
)
def test_a_file_gives_the_same_in_parts_as_whole(run, kind, command):
    save((IN_PARTS | WHOLE)[kind])
    most_rows = run.compared(*command)
    assert most_rows < ROWS / 2 or kind in WHOLE


@pytest.mark.parametrize(
    "options",
    [
        ("--by", "site", "-m", "quantile", "--train", "0.7"),
        ("--exclude", "id=1..700", "--fill", "median", "--round", "2"),
        ("--reference", "site=x", "--baseline", "site=y", "--rows", "length"),
        ("--score", "both", "mean", "a,b", "--rank", "both"),
    ],
)
@pytest.mark.parametrize("target", ["out.csv", "out.parquet"])
def test_every_stage_is_learned_from_a_lean_table_as_from_the_whole(run, options, target):
    save(every(5, "1,NA,7,y"))
    assert run.compared("scale", "in.csv", *options, target=target) < ROWS / 2
    assert Path(target).exists()


def test_a_long_file_is_turned_back_in_parts(run):
    assert run.compared("invert", "r.json", str(Path("out.csv").rename("scaled.csv"))) < ROWS / 2
    assert pd.read_csv("out.csv").equals(pd.read_csv("learn.csv"))


def test_ranks_are_those_of_the_whole_file(run):
    ranking = "--score", "both", "mean", "a,b", "--rank", "both", "--save-recipe", "ranks.json"
    run("scale", "learn.csv", *ranking, in_parts=False)
    run.compared("apply", "ranks.json", "learn.csv")
    assert pd.read_csv("out.csv")["both_rank"].max() == ROWS


@pytest.mark.parametrize("target", ["out.csv", "out.parquet"])
def test_parquet_goes_through_in_parts_with_its_index(run, target):
    frame = pd.read_csv("learn.csv").set_axis(pd.RangeIndex(5, ROWS + 5, name="day"))
    frame.assign(site=frame["site"].astype("category"), text="=x").to_parquet("in.parquet")
    assert run.compared("apply", "r.json", "in.parquet", target=target) < ROWS / 2
    assert run.compared("scale", "in.parquet", target=target) < ROWS / 2


def test_a_column_gets_one_type_in_parquet_whichever_part_has_its_words(run):
    save(put(1400, "A7,1.5,2,x"))
    for command in (("apply", "r.json", "in.csv"), ("scale", "in.csv", "-c", "a")):
        run.compared(*command, target="out.parquet")
        assert pd.read_parquet("out.parquet")["id"][1399] == "A7"


def test_an_early_word_is_kept_when_a_file_is_longer_than_it_first_seemed(run):
    save(lambda rows: put(1, *[f"0,oops,2,{'x' * 300}"] * 9, *[f"0,1.5,2,{'x' * 300}"] * 500)(rows))
    run.compared("scale", "in.csv", "-c", "a")
    assert Path("out.csv").read_text().count("oops") == 9


def test_parquet_that_ends_in_blanks_is_not_taken_for_empty(run):
    pd.DataFrame({"a": np.r_[np.arange(600) / 7, [np.nan] * 900]}).to_parquet("in.parquet")
    run.compared("scale", "in.parquet")
    assert Path("out.csv").exists()


def test_a_refused_file_leaves_no_unpacked_copy(run, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    Path("in.gz").write_bytes(gzip.compress(b"other,names\n" + b"1.5,2\n" * ROWS))
    gc.disable()  # as in the window
    try:
        assert run("apply", "r.json", "in.gz", in_parts=True)[0] == 1
        assert not list(tmp_path.glob("scalelab-*"))
    finally:
        gc.enable()


def test_a_packed_file_goes_through_in_parts(run):
    Path("in.csv.gz").write_bytes(gzip.compress(Path("learn.csv").read_bytes()))
    assert run.compared("apply", "r.json", "in.csv.gz") < ROWS / 2


@pytest.mark.parametrize("options", [("-c", "b"), ("--beside",), ("--kind", "a=id")])
def test_numbers_that_are_not_replaced_keep_their_text(run, options):
    save(every(5, "0,1.50,7,y"))
    run.compared("scale", "in.csv", *options)
    assert Path("out.csv").read_text().count(",1.50,") >= ROWS / 5


def test_a_column_that_is_not_scaled_after_all_keeps_its_text(run, monkeypatch):
    monkeypatch.setattr(scale._Request, "replaced_in", lambda *_: {1})
    save(every(5, "0,1.50,7,y"))
    run.compared("scale", "in.csv", "-c", "b")
    assert Path("out.csv").read_text().count(",1.50,") >= ROWS / 5


ODD_ROWS = (
    *("", "# checked", "id,a,b,site", "0,oops,3,x", "0,NA,,y", "0,4.5", '0,1.5,2,"two\nlines"'),
    *("0,<LOD,3,x", "Total,5.5,7,", "Total cost,5.5,7,z", "Costs", "id,rent,staff,town"),
    *("0,3,5,x,", "0,3,5,x,see note", "Other:,2.5,3,x", "END", "Source: the tills", "0,2.5 kg,3,x"),
)


@pytest.mark.parametrize("seed", range(30))
def test_odd_rows_anywhere_give_the_same_in_parts_as_whole(run, seed):
    random, rows = np.random.default_rng(seed), lines(seed)
    for odd in random.choice(ODD_ROWS, 3):
        for place in random.choice(
            [1, *range(240, 800), *[len(rows)] * 200], random.integers(1, 4)
        ):
            rows.insert(place, odd)
    save(lambda _: rows)
    run.compared("apply", "r.json", "in.csv", "--blank-impossible")
    run.compared("scale", "in.csv", "-c", "a", "-c", "b", "-m", "minmax")


@pytest.mark.skipif(sys.platform != "linux", reason="the peak is read from wait4")
def test_the_memory_of_apply_does_not_grow_with_the_rows(run):
    header, *rows = (f"{line},{'remark ' * 60}\n" for line in lines())

    def peak(times):
        with Path("long.csv").open("w") as file:
            file.writelines([header, *rows * times])
        command = [sys.executable, Path(__file__).parents[3] / "main.py", "apply", "r.json"]
        with subprocess.Popen([*command, "long.csv", "-o", "long_out.csv"]) as process:
            _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return usage.ru_maxrss

    assert peak(600) < 1.3 * peak(200)
