"""The work on a file is stored whole, and taken up again as far as it still fits."""

import gzip
import json
import os
from dataclasses import fields, replace

import pandas as pd
import pytest

from core.base.messages import Refusal, note
from core.base.progress import no_progress
from core.pipeline.scaling import apply, fit
from core.plan.edits import added, with_chains
from core.plan.facts import ColumnFacts
from core.plan.plan import Plan
from core.plan.recipe_use import RecipeUse
from core.plan.rules import Between, RandomSplit, RowPlan, Values
from core.plan.score import Score, Term
from core.plan.score_edits import with_rank, with_score
from core.plan.step import Step
from core.preview.table import preview_of
from core.reading.read import read_table
from core.recipe.reading import load_recipe
from core.recipe.writing import recipe_bytes
from core.reuse import session_store
from core.reuse.fingerprint import fingerprint
from core.reuse.pairing import Pairing
from core.reuse.reopening import Reopening
from core.reuse.session import Session, read_as_before, resumed
from core.reuse.session_file import FactsEntry, PlanEntry, session_bytes, session_in
from core.reuse.session_store import SessionStore
from core.table.area import Area
from core.table.corrections import corrected
from core.table.read_options import ReadOptions

FARMS = (
    "site,weight,height,crop\n"
    "a,725,1.5,10.5\na,70.5,1.75,12.5\na,66,1.6,9.5\nb,81,1.8,20.5\nb,90.5,1.9,18.5\nb,77,1.7,15.5\n"
)


@pytest.fixture
def store(tmp_path):
    return SessionStore(tmp_path / "sessions")


@pytest.fixture
def leave(store):
    return lambda table, plan: store.save(table.source.origin, Session.of(table, plan))


@pytest.fixture
def reopen(store, tmp_path):
    """Give the table, its plan and all that is said."""

    def reopen(name="in.csv"):
        reopening = Reopening(tmp_path / name, None, store)
        table = reopening.read(no_progress)
        table, plan, notices = reopening.resume(table, Plan.default_for(table))
        return table, plan, " ".join(map(str, notices))

    return reopen


def using(plan, position, *steps):
    return with_chains(plan, {position: tuple(map(Step.read, steps))})


def adding(plan, step, **changes):
    return added(plan, replace(Step.read(step), **changes), plan.numeric)


def with_index(plan):
    plan = with_score(plan, "index", Score("mean", (Term(1, 2.0), Term(2)), least=1))
    return with_rank(plan, plan.width)


def test_every_field_of_a_plan_is_stored():
    assert set(PlanEntry.model_fields) == {"facts", *(field.name for field in fields(Plan))}
    listed = {"name", "heading", "role", "ticked"}
    assert {*listed, *FactsEntry.model_fields} == {field.name for field in fields(ColumnFacts)}


def test_a_file_comes_back_with_its_reading_plan_and_corrections(read, leave, reopen):
    table = corrected(read(FARMS, missing=("-1", "?"), area=Area.read("A1:D7")), 0, 1, "72,5")
    plan = using(using(Plan.default_for(table), 1, "robust"), 1, "log", "minmax:low=-1,max=5")
    plan = plan.with_missing(table, {2: (999.0, "999", "n/a")}).with_impossible_blank([1])
    rows = RowPlan((Between(2, 1.85),), RandomSplit(0.7, 5, 0), (), (Values(0, ("a",)),))
    plan = with_index(plan.with_rows(rows).with_target(3).with_sd("sample"))
    plan = adding(plan, "fill:number=2")
    plan = adding(plan, "subtract", groups=(0,), reference=(Values(0, ("b",), negated=True),))
    plan = replace(plan, job="index", omitted=frozenset({2}))
    leave(table, plan)

    again, resumed, said = reopen()
    assert [vars(own) for own in resumed.columns] == [vars(own) for own in plan.columns]
    assert (resumed, again.corrections) == (plan, table.corrections)
    assert (again.source.options, again.columns[1].values[0]) == (table.source.options, 72.5)
    assert said == (
        "“in.csv” is as you left it. You have corrected 1 cell. As you chose before, nothing "
        "below row 7 is read."
    )


def test_an_unfinished_setting_is_kept_for_the_user_to_mend(read):
    table = read(FARMS)
    plan = using(Plan.default_for(table), 1, "minmax:low=5,high=1")
    assert session_in(session_bytes(Session.of(table, plan))).plan == plan


@pytest.mark.parametrize("backwards", [False, True])
def test_a_recipe_stays_in_use_with_the_numbers_that_it_had(read, write, leave, reopen, backwards):
    table = read(FARMS)
    learned = with_index(Plan.default_for(table).with_rows(RowPlan(groups=(0,))))
    path = write(recipe_bytes(fit(table, learned).recipe), "r.json")
    table = read("crop,height,site,weight\n1.5,0.5,b,0.25\n0.5,1.5,a,1.25\n")
    use = RecipeUse(load_recipe(path), path, backwards)
    plan = Pairing.of(table, Plan.default_for(table), use).plan()
    leave(table, plan)
    path.write_bytes(recipe_bytes(fit(table, Plan.default_for(table)).recipe))

    again, resumed, said = reopen()
    assert (resumed.use.path, resumed.backwards, resumed.results) == (path, backwards, plan.results)
    for position in plan.results:
        expected = apply(fit(table, plan), position).tolist()
        assert apply(fit(again, resumed), position).tolist() == expected
    assert "“r.json” has changed since" in said


def test_a_changed_file_keeps_its_settings_by_name_and_lists_what_is_lost(
    read, write, leave, reopen
):
    table = corrected(read(FARMS), 0, 1, "72.5")
    plan = using(Plan.default_for(table), 1, "robust").with_rows(RowPlan(groups=(0,)))
    leave(table, replace(plan.with_target(3), omitted=frozenset({1, 2})))
    write("crop,weight,site,rain\n1.5,60.5,a,2.5\n2.5,70.5,a,3.5\n")

    again, resumed, said = reopen()
    assert [resumed.chain(p)[0].method.id for p in resumed.ticked] == ["robust", "robust"]
    assert (resumed.target, resumed.ticked, resumed.rows.groups) == (0, (1, 3), (2,))
    assert (again.corrections, resumed.omitted) == ((), frozenset())
    assert "are gone: “weight” from “725” to “72.5” in what was row 2." in said
    assert "no longer left out: what was row 3, what was row 4." in said
    assert "gone or hold no numbers now: “height”" in said
    assert "new, and get the steps of the others: “rain”" in said


HEADER, *ROWS = FARMS.splitlines()


@pytest.mark.parametrize(
    ("lines", "corrected_row", "omitted"),
    [
        ([HEADER, *ROWS, "c,5.5,1.5,2.5"], 0, {4}),
        ([HEADER, "c,725,1.5,2.5", *ROWS], 1, {5}),
        ([HEADER, *ROWS[::-1]], 5, {1}),
        ([f"new,{HEADER}", *(f"n,{row}" for row in ROWS[:5])], 0, {4}),
        ([line.rpartition(",")[0] for line in (HEADER, *ROWS)], 0, {4}),
        (
            [
                line.replace(",", ";").replace(".5", ",50").replace(".", ",")
                for line in (HEADER, *ROWS[:4])
            ],
            0,
            set(),
        ),
    ],
)
def test_corrections_and_rows_left_out_follow_their_rows(
    read, write, leave, reopen, lines, corrected_row, omitted
):
    table = corrected(read(FARMS), 0, 1, "72.5")
    leave(table, replace(Plan.default_for(table), omitted=frozenset({4})))
    write("\n".join(lines))
    again, resumed, said = reopen()
    assert [(c.row_index, c.old) for c in again.corrections] == [(corrected_row, "725")]
    assert again.columns[again.names.index("weight")].values[corrected_row] == 72.5
    assert (resumed.omitted, "no longer left out" in said) == (omitted, not omitted)


@pytest.mark.parametrize(
    ("rows", "omitted"), [("0 1 1 2", {2}), ("3 0 1 1", {3}), ("0 1 2", set())]
)
def test_a_double_row_that_was_left_out_takes_no_other_with_it(
    read, write, leave, reopen, rows, omitted
):
    table = read("\n".join([HEADER, ROWS[0], ROWS[1], ROWS[1]]))
    leave(table, replace(Plan.default_for(table), omitted=frozenset({2})))
    write("\n".join([HEADER, *(ROWS[int(row)] for row in rows.split())]))
    assert reopen()[1].omitted == omitted


def test_a_moved_file_finds_its_record_but_a_copy_or_a_stranger_does_not(
    read, write, leave, reopen
):
    table = corrected(read(FARMS, missing=("-1",)), 0, 1, "72.5")
    leave(table, Plan.default_for(table))
    write(FARMS, "copy.csv")
    assert reopen("copy.csv")[0].corrections == ()
    table.source.origin.unlink()
    write(FARMS.replace(".5\n", ".6\n", 3), "stranger.csv")
    assert reopen("stranger.csv")[0].corrections == ()
    for _ in range(2):
        again, _, said = reopen("copy.csv")
        assert (again.corrections, "as you left it" in said) == (table.corrections, True)


def test_a_file_that_changed_and_then_moved_finds_its_record(read, write, leave, reopen):
    table = corrected(read(FARMS), 0, 1, "72.5")
    leave(table, using(Plan.default_for(table), 1, "robust"))
    table.source.origin.unlink()
    write(FARMS + "c,55.5,1.5,2.5\n", "longer.csv")
    again, resumed, said = reopen("longer.csv")
    assert (again.columns[1].values[0], resumed.chain(1)[0].method.id) == (72.5, "robust")
    assert "“longer.csv” has changed" in said


def test_another_table_of_the_same_few_answers_is_a_stranger(read, write, leave, reopen):
    table = corrected(read("a,b\n" + "1,2\n2,1\n3,3\n" * 9), 0, 1, "3")
    leave(table, Plan.default_for(table))
    table.source.origin.unlink()
    write("a,b\n" + "3,3\n1,2\n2,1\n" * 12, "other.csv")
    assert reopen("other.csv")[0].corrections == ()


def test_a_rule_for_leaving_out_stays_while_it_finds_nothing(read, write, leave, reopen):
    table = read(FARMS)
    rules = Between(1, 700.0), Values(0, ("b",)), Between(3, 20.0)
    leave(table, Plan.default_for(table).with_rows(RowPlan(rules)))
    write(FARMS.replace("725", "72").replace("b,", "c,").replace("crop", "hay"))
    again, resumed, said = reopen()
    assert resumed.rows.left_out == rules[:2]
    assert "dropped: leaving out where crop is from 20." in said
    leave(again, resumed)
    write(FARMS.replace("crop", "hay"))
    again, resumed, _ = reopen()
    assert fit(again, resumed).rows.kept.tolist() == [False, True, True, False, False, False]


def test_only_what_no_longer_fits_is_dropped_and_it_is_named(read, write, leave, reopen):
    table = read(FARMS)
    rows = RowPlan(groups=(0,), split=RandomSplit(), reference=(Values(0, ("a", "b")),))
    plan = with_index(Plan.default_for(table).with_rows(rows))
    leave(table, adding(plan, "rows-column:name=2"))
    write(FARMS.replace("a,", "c,").replace("b,", "d,").replace(",height", ",length"))

    _, resumed, said = reopen()
    assert resumed.rows == replace(rows, reference=())
    assert ([p.step.method.id for p in resumed.steps], list(resumed.scores)) == (["standard"], [])
    dropped = "the score “index”, the score “index_rank”, the step Same internal standard, the ref"
    assert dropped in said


def test_a_recipe_that_lost_a_column_is_dropped(read, write, leave, reopen):
    table = read(FARMS)
    use = RecipeUse(fit(table, Plan.default_for(table)).recipe, write("", "r.json"))
    leave(table, Pairing.of(table, Plan.default_for(table), use).plan())
    write("weight\n1.5\n2.5\n")
    again, resumed, said = reopen()
    assert resumed == Plan.default_for(again)
    assert "dropped: the recipe “r.json”" in said


def test_new_rows_never_get_the_numbers_of_an_outdated_recipe(read, write, leave, reopen):
    table = read(FARMS)
    plan = Plan.default_for(table)
    path = write(recipe_bytes(fit(table, plan).recipe), "r.json")
    leave(table, Pairing.of(table, plan, RecipeUse(load_recipe(path), path)).plan())
    write(FARMS.replace("725", "72"))
    assert reopen()[1].use.path == path

    path.write_bytes(recipe_bytes(fit(table, using(plan, 1, "robust")).recipe))
    again, resumed, said = reopen()
    assert resumed == Plan.default_for(again)
    assert "dropped: the recipe “r.json”" in said


@pytest.mark.parametrize(
    ("before", "reading", "after", "values"),
    [
        ("t\nx,y\n1.5,2\n2.5,3\n", {"header_row": 2}, "x,y\n7.5,2\n8.5,3\n", [7.5, 8.5]),
        ("x;y\n1.250;2\n2.500;3\n", {"decimal": ","}, "x;y\n1.250;2\n2.5;3\n", [1.25, 2.5]),
        ("x;y\n1.250;2\n2.500;3\n", {"decimal": ","}, "x;y\n1.250;2\n3.500;3\n", [1250, 3500]),
    ],
)
def test_a_changed_file_keeps_its_reading_only_while_that_suits(
    read, write, leave, reopen, before, reading, after, values
):
    table = read(before, **reading)
    leave(table, Plan.default_for(table))
    write(after)
    again, _, said = reopen()
    assert again.columns[0].values.tolist() == values
    assert ("read the usual way" in said) == (again.source.options != table.source.options)


def test_a_reading_that_no_longer_works_gives_way(workbook, leave, reopen):
    rows = [["x"], [1.5], [2.5]]
    table = read_table(workbook(A=rows, B=rows), ReadOptions(sheet="B"))
    leave(table, using(Plan.default_for(table), 0, "robust"))
    workbook(A=rows)
    again, resumed, said = reopen("in.xlsx")
    assert (again.source.sheet, resumed.chain(0)[0].method.id) == ("A", "robust")
    assert "is read the usual way" in said


def test_the_fingerprint_follows_the_cells_and_nothing_else(read, workbook, tmp_path):
    def parquet(*values):
        pd.DataFrame({"x": values}).to_parquet(tmp_path / "in.parquet")
        return fingerprint(read_table(tmp_path / "in.parquet"))

    def sheet(value, other):
        return fingerprint(read_table(workbook(A=[["x"], [1.5], [value]], B=[[other]])))

    assert fingerprint(read(FARMS)) == fingerprint(read(FARMS.replace("\n", "\r\n")))
    assert fingerprint(read("x\n1.5\n25\n")) != fingerprint(read("x\n1.52\n5\n"))
    assert parquet(1.5, None) == parquet(1.5, None) != parquet(None, 1.5)
    assert sheet(2, "a") == sheet(2, "b") != sheet(3, "a")


def rewritten(old, new):
    return lambda data: gzip.compress(gzip.decompress(data).replace(old, new))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"",
        lambda data: data[:-9],
        lambda data: data[:60] + bytes([data[60] ^ 1]) + data[61:],
        rewritten(b'"version":2', b'"version":99'),
        rewritten(b'"robust"', b'"unheard-of"'),
        rewritten(b'"groups":[]', b'"groups":[99]'),
    ],
)
def test_a_damaged_or_newer_record_never_stops_a_file(read, leave, reopen, store, spoil):
    table = read(FARMS)
    leave(table, using(Plan.default_for(table), 1, "robust"))
    (record,) = store.folder.glob("*.gz")
    record.write_bytes(spoil(record.read_bytes()))
    _, resumed, said = reopen()
    assert resumed == Plan.default_for(table)
    assert "starts afresh" in said


def spoiled_copies(entry):
    """Give it with one value after another replaced by wrong ones."""
    if not isinstance(entry, dict | list):
        yield from (wrong for wrong in (None, "x", -7, 10**6, 0.5) if wrong != entry)
        return
    yield type(entry)()
    for key in entry if isinstance(entry, dict) else range(len(entry))[-2:]:
        for value in spoiled_copies(entry[key]):
            (copy := entry.copy())[key] = value
            yield copy


def test_no_wrong_value_in_a_record_stops_its_file(read, leave, reopen, store):
    table = corrected(read(FARMS), 0, 1, "72.5")
    rows = RowPlan((Between(2, 1.85),), RandomSplit(0.7, 5, 0), (), (Values(0, ("a",)),))
    plan = with_index(using(Plan.default_for(table), 1, "minmax").with_rows(rows))
    plan = replace(adding(plan, "fill:how=mean"), job="index", target=3, omitted=frozenset({2}))
    leave(table, adding(plan, "rows-sum"))
    (record,) = store.folder.glob("*.gz")
    for spoiled in spoiled_copies(json.loads(gzip.decompress(record.read_bytes()))):
        record.write_bytes(gzip.compress(json.dumps(spoiled).encode()))
        again, resumed, _ = reopen()
        assert preview_of(again, resumed).columns


def test_the_oldest_records_make_room(read, store, tmp_path, monkeypatch):
    table = read(FARMS)
    session = Session.of(table, Plan.default_for(table))

    def kept_after(name):
        for record in store.folder.glob("*"):
            os.utime(record, (0, record.stat().st_mtime - 10))
        store.save(tmp_path / name, session)
        return "".join(name for name in "abcde" if store.load(tmp_path / name))

    monkeypatch.setattr(session_store, "MOST_FILES", 3)
    assert [kept_after(name) for name in "abcd"] == ["a", "ab", "abc", "bcd"]
    monkeypatch.setattr(session_store, "MOST_BYTES", 2.5 * len(session_bytes(session)))
    assert kept_after("e") == "de"
    monkeypatch.setattr(session_store, "MOST_BYTES", 10)
    with pytest.raises(Refusal, match="more than"):
        kept_after("e")
    assert store.load(tmp_path / "e") is None


def test_a_reading_that_was_just_chosen_is_not_called_the_usual_one(read, leave, store):
    table = read(FARMS)
    leave(table, using(Plan.default_for(table), 1, "robust"))
    reopening = Reopening(table.source.origin, ReadOptions(decimal="."), store)
    again = reopening.read(no_progress)
    notices = reopening.resume(again, Plan.default_for(again)).notices
    assert "usual way" not in " ".join(map(str, notices))


@pytest.mark.parametrize("guess", [{"first_row": 2}, {"header_row": 0}])
def test_work_comes_back_on_the_table_that_an_older_version_guessed(read, guess):
    text = "name,quiz,exam\nOut of,20,80\nAnn,12,40\nBob,18,63\nCy,9,52\n"
    table = corrected(read(text, plates=False, **guess), 1, 1, "7")
    session = Session.of(table, Plan.default_for(table))
    session = replace(session, reading=ReadOptions(plates=False), has_older_guesses=True)
    found = read_as_before(table.source.origin, session, no_progress)
    found, _, said = resumed(session, found, Plan.default_for(found), note("As it was."))
    assert (found.height, found.corrections) == (table.height, table.corrections)
    assert str(said[0]) == "As it was."
