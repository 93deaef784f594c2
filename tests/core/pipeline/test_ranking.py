"""The ranking table, and the names of rows."""

from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

from core.base.messages import Refusal
from core.pipeline.naming import naming_column
from core.pipeline.ranking import Ranking
from core.pipeline.scaling import fit
from core.plan.plan import Plan
from core.plan.score import Score, Term
from core.plan.score_edits import with_score
from core.preview.ranking_bars import Footnotes
from core.reading.read import read_table
from core.table.read_options import ReadOptions
from core.writing import plain_table
from core.writing.result_tables import ranking_table

PLACES = (
    "iso,country,part,a,b\nFRA,France,West,1.5,2.5\nPOL,Poland,East,3.5,4.52\n"
    "ESP,Spain,West,4.5,3.5\nHUN,Hungary,East,4.5,3.5\nITA,Italy,West,,1.5\n"
    "CZE,Czechia,East,0.5,1.5\n"
)
SCORED = "scale in.csv -m none --score S mean a,b -o out.csv"


def ranking_of(table, how="mean", weights=(1, 1), least=None):
    plan = Plan.default_for(table)
    terms = tuple(map(Term, range(table.width - 2, table.width), weights))
    plan = with_score(plan.with_ticks(plan.ticked, False), "=S", Score(how, terms, least))
    return Ranking.of(fit(table, plan), table.width)


def test_each_group_is_sorted_with_the_ranks_of_the_rank_column(run, write):
    write(PLACES)
    assert run(f"{SCORED} --rank S:by=part,places=1 --save-ranking r.csv").exit_code == 0
    assert Path("r.csv").read_text().splitlines() == [
        "part,Rank,country,S,a,b",
        "West,1,Spain,4,4.5,3.5",
        "West,2,France,2,1.5,2.5",
        "West,,Italy,,,1.5",
        "East,1,Poland,4.01,3.5,4.52",
        "East,1,Hungary,4,4.5,3.5",
        "East,3,Czechia,1,0.5,1.5",
    ]
    ranks = pd.read_csv("r.csv", index_col="country").Rank
    column = pd.read_csv("out.csv", index_col="country").S_rank
    np.testing.assert_array_equal(ranks[column.index], column)


def test_rows_that_are_left_out_are_not_ranked(run, write):
    write(PLACES)
    run(f"{SCORED} --exclude iso=POL --save-ranking r.csv")
    table = pd.read_csv("r.csv")
    assert list(table.country) == ["Spain", "Hungary", "France", "Czechia", "Italy"]
    np.testing.assert_array_equal(table.Rank, [1, 1, 3, 4, np.nan])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (f"{SCORED} --save-ranking in.csv", "your original"),
        (f"{SCORED} --save-ranking out.csv", "a name of its own"),
        (f"{SCORED} --save-ranking r.csv --save-scales r.csv", "a name of its own"),
        (f"{SCORED} --save-scales r.sav", "cannot be saved as .sav"),
        ("scale in.csv -o out.csv --save-ranking r.csv", "needs a score"),
        ("scale in.csv -o out.csv --score S sum a --save-scales r.csv", "two or more"),
    ],
)
def test_a_table_that_cannot_be_saved_stops_the_command_before_it_writes(
    run, write, options, words
):
    source = write(PLACES)
    assert words in run(options).stderr
    assert list(source.parent.iterdir()) == [source]


def test_texts_stay_texts_and_a_workbook_has_every_digit(read, tmp_path):
    table = read("who,a,=b\n=1+1,1,2.123456\n007,30,4.5\n<b>x,5,6.5\n")
    ranked = ranking_table(ranking_of(table))
    for name in ("r.xlsx", "r.csv"):
        ranked.save(tmp_path / name, table.source, lambda _: None)
    rows = read_table(tmp_path / "r.xlsx", ReadOptions()).cells.objects()
    assert [row[1] for row in rows] == ["007", "<b>x", "=1+1"]
    assert rows[2][2] == pytest.approx(1.561728)
    with ZipFile(tmp_path / "r.xlsx") as book:
        assert not any(b"<f>" in book.read(part) for part in book.namelist())
    lines = (tmp_path / "r.csv").read_text().splitlines()
    assert (lines[0], lines[3]) == ("Rank,who,'=S,a,'=b", "3,'=1+1,1.561728,1,2.123456")
    text, html, _ = ranked.copied(",")
    assert text.splitlines()[::3] == ["Rank\twho\t'=S\ta\t'=b", "3\t'=1+1\t1,56\t1\t2,123"]
    assert "&lt;b&gt;x" in html
    assert 'x:num="1.561728"' in html


@pytest.mark.parametrize(
    ("options", "titles"),
    [
        ("-m minmax", "a (scaled),b (scaled)"),
        ("-m minmax:reverse=true", '"a (scaled, reversed)","b (scaled, reversed)"'),
        ("-m none --step b reverse:min=0,max=5", 'a,"b, reversed"'),
        ("-m none --fill mean", "a,b"),
    ],
)
def test_a_scaled_part_does_not_pass_for_the_column_itself(run, write, options, titles):
    write(PLACES)
    done = run(f"scale in.csv {options} --score S mean a,b -o out.csv --save-ranking r.csv")
    assert done.exit_code == 0, done.stderr
    assert Path("r.csv").read_text().splitlines()[0] == f"Rank,country,S,{titles}"


def test_rows_that_are_ranked_on_fewer_parts_say_so(read):
    counts = ranking_table(ranking_of(read(PLACES), least=1)).columns[3]
    assert counts.title == "Parts present (of 2)"
    assert counts.values(slice(6)).tolist() == [2, 2, 2, 2, 1, 2]


def test_a_part_that_a_pillar_lacks_shows_in_the_ranking_of_the_index(read):
    table = read("who,a,b,c\nAnn,,9.5,9.5\nBo,2.5,3.5,4.5\nCy,1.5,0.5,2.5\n")
    plan = Plan.default_for(table)
    plan = with_score(plan, "P", Score("mean", (Term(1), Term(2)), 1))
    plan = with_score(plan, "T", Score("mean", (Term(3), Term(4))))
    ranking = Ranking.of(fit(table, plan), 5)
    counts = ranking_table(ranking).columns[3]
    assert (counts.title, counts.values(slice(3)).tolist()) == ("Parts present (of 3)", [2, 3, 3])
    footnotes = Footnotes.of(ranking, ranking.rows)
    assert (footnotes.marks, [*map(str, footnotes.notes)]) == ({0: "*"}, ["* Without a."])


def test_a_workbook_is_ready_to_print(read, tmp_path):
    table = read(PLACES.replace("Spain", "Bosnia and Herzegovina"))
    ranking_table(ranking_of(table, least=1)).save(
        tmp_path / "r.xlsx", table.source, lambda _: None
    )
    with ZipFile(tmp_path / "r.xlsx") as book:
        sheet, styles = (
            ElementTree.fromstring(book.read(f"xl/{part}.xml"))
            for part in ("worksheets/sheet1", "styles")
        )
    assert [own.get("width") for own in sheet.find("{*}cols")][:3] == ["7", "25", "8"]
    titles = [styles.find("{*}cellXfs")[int(cell.get("s"))] for cell in sheet.find(".//{*}row")]
    assert [own[0].get("horizontal") for own in titles] == ["right", "left", *["right"] * 4]
    assert styles.find("{*}fonts")[int(titles[0].get("fontId"))].find("{*}b") is not None
    assert sheet.find(".//{*}row").get("ht") == "30"  # for “Parts present (of 2)”
    assert sheet.find(".//{*}pageSetUpPr").get("fitToPage") == "1"


def test_too_many_cells_are_not_copied(read, monkeypatch):
    monkeypatch.setattr(plain_table, "MAX_COPIED_CELLS", 10)
    with pytest.raises(Refusal, match="Export it instead"):
        ranking_table(ranking_of(read(PLACES))).copied(".")


@pytest.mark.parametrize("names", [("Ann", "Ann", "Bo"), ("Ann", "", "Bo")])
def test_rows_that_names_cannot_tell_apart_get_their_numbers(read, names):
    table = read("who,a,b\n{},1.5,2\n{},3.5,7\n{},2.5,1\n".format(*names))
    rows = ranking_table(ranking_of(table)).columns[2]
    assert (rows.title, rows.shown(slice(3)).to_pylist()) == ("Row", ["3", "2", "4"])


@pytest.mark.parametrize("how", ["mean", "sum", "prorated"])
def test_what_the_parts_add_makes_up_the_score(read, how):
    ranking = ranking_of(read(PLACES), how, (3, -1), least=1)
    np.testing.assert_allclose(ranking.contributions(ranking.rows).sum(axis=0), ranking.scores)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (PLACES, "country"),
        ("uCode,uName,x\naut,Austria,1.5\nbel,Belgium,2.5\nbgr,Bulgaria,0.5\n", "uName"),
        ("part,town,x\nWest,Lyon,1.5\nWest,Nice,2.5\nEast,Metz,0.5\n", "town"),
        ("id,sex,x\n1,male,1.5\n2,female,2.5\n3,male,0.5\n", "id"),
        (
            "id,why,x\n"
            + "".join(f"{n},{why * 30},1.5\n" for n, why in enumerate(["no ", "so ", "oh "])),
            "id",
        ),
    ],
    ids=["code first", "by title", "class first", "no name", "remarks"],
)
def test_rows_are_named_by_a_name_that_tells_them_apart(read, text, expected):
    table = read(text)
    assert table.names[naming_column(table, Plan.default_for(table))] == expected
