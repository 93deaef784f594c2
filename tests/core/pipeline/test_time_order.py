"""The first row, the first share, changes and fills follow the dates, however the file has them."""

import io

import numpy as np
import pandas as pd
import pytest

from core.plan.plan import Plan
from core.plan.rules import OrderedSplit, RowPlan
from core.preview.table import preview_of
from core.report.paragraph import methods_paragraph

NAN = np.nan
DAYS = pd.to_datetime(["2023-11-28", "2023-12-13", "2024-01-20", "2024-05-25"])
PRICES = [50.5, 60.5, 80.5, 101.0]
INDEXED = "--reference first -m ratio"


def dated(dates, name="when", prices=PRICES):
    return pd.DataFrame({name: list(dates), "price": prices})[::-1]


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-12, atol=1e-12)


def spelled(spelling):
    return dated(DAYS.strftime(spelling))


@pytest.mark.parametrize(
    "frame",
    [
        *map(spelled, ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%Y%m%d", "%Y/%m/%d"]),
        *map(spelled, ["%b %d, %Y", "%d-%b-%y", "%A, %d %B %Y", "%b-%y", "%B %Y", "%Y-%m"]),
        *map(spelled, ["%m/%Y", "%YM%m", "%G-W%V", "%Y-%m-%dT10:00:00Z", "%Y年%m月%d日"]),
        dated(["28 nov. 2023", "13 déc. 2023", "20 janv. 2024", "25 mai 2024"]),
        dated(["2023 Q3", "2023 Q4", "2024 Q1", "2024 Q2"]),
        dated(["Q3 2023", "Q4 2023", "Q1 2024", "Q2 2024"]),
        dated([f"2024-01-20 {t}" for t in ("12:30 AM", "9:05 AM", "12:10 PM", "1:00 PM")]),
        dated([f"2024-10-27T02:{t}" for t in ("10+02:00", "50+02:00", "10+01:00", "50+01:00")]),
        dated(DAYS.astype("datetime64[s]").astype(int), "timestamp"),
        dated(DAYS.astype("datetime64[ms]").astype(int), "time"),
        dated(DAYS.astype("datetime64[s]").astype(int) * np.array([1000, 1, 1000, 1]), "unix"),
        dated([f"2024-01-20 {t}" for t in ("12-AM", "09:05:00", "12 pm", "01-PM")]),
        dated([45258, 45273, 45311, 45437], "date"),
        dated([2015, 2019, 2020, 2022], "Année"),
        pd.DataFrame({"year": DAYS.year, "month": DAYS.month, "price": PRICES})[::-1],
        pd.DataFrame({"month": DAYS.strftime("%b"), "year": DAYS.year, "price": PRICES})[::-1],
        pd.DataFrame({"issued": "2025-01-01", "x": "a", "day": DAYS, "price": PRICES})[::-1],
    ],
    ids=lambda frame: str(frame.iloc[0, 0]),
)
def test_the_newest_on_top_still_starts_at_100_on_the_first_day(scale, frame):
    out, said = scale(frame, f"-c price {INDEXED}")
    assert_close(out["price"], frame["price"] / 50.5 * 100)
    assert "newest on top" in said


def test_a_workbook_and_parquet_give_their_dates_too(run, tmp_path):
    for name, save in (("in.xlsx", "to_excel"), ("in.parquet", "to_parquet")):
        getattr(dated(DAYS), save)(tmp_path / name, index=False)
        assert run(f"scale {name} {INDEXED} -o out.csv").exit_code == 0
        assert pd.read_csv(tmp_path / "out.csv")["price"].iloc[-1] == 100


def test_each_series_runs_its_own_way(scale):
    frame = pd.concat([dated(DAYS).assign(name="p"), dated(DAYS)[::-1].assign(name="q")])
    assert_close(scale(frame, f"--by name {INDEXED}")[0]["price"], frame["price"] / 50.5 * 100)


def test_the_first_share_is_the_past(scale):
    out, _ = scale(dated(DAYS), "--train first:0.5 -m minmax")
    assert out["split"].tolist() == ["test", "test", "train", "train"]
    assert out["price"].tolist()[2:] == [1, 0]


def test_dates_in_no_order_are_named_and_can_be_sorted(scale):
    frame = dated(DAYS).iloc[[1, 3, 0, 2]]
    out, said = scale(frame, INDEXED)
    assert (out["price"][0], "“when” does not run one way" in said) == (100, True)
    assert scale(frame, f"--time when {INDEXED}")[0]["price"][1] == 100
    assert scale(dated(DAYS), f"--time none {INDEXED}")[0]["price"][0] == 100


def test_the_base_is_the_first_number_from_a_day(scale, refusal):
    frame = dated(DAYS, prices=[50.5, NAN, 80.5, 101.0])
    assert scale(frame, "--reference first:2023-12-01 -m ratio")[0]["price"][1] == 100
    assert scale(frame, "-m ratio:from=first:2024-01-20")[0]["price"][1] == 100
    text = frame.to_csv(index=False)
    assert "no row on or after 2030" in refusal(text, "--reference first:2030-01-01 -m ratio")
    assert "“soon” cannot be read" in refusal(text, "--reference first:soon -m ratio")
    assert "No column of dates" in refusal("x\n1.5\n2.5\n", "--reference first:2024-01-01")


def test_the_refusal_counts_the_unreadable_times(refusal):
    frame = dated(["2024-01-01", "2024-01-02", "2024-01-03", "x1", "x2"], prices=1.5)
    said = refusal(frame.to_csv(index=False), f"--time when {INDEXED}")
    assert "2 cells cannot be read as dates" in said


def test_day_or_month_is_asked_only_where_it_changes_a_result(scale, refusal):
    monthly = "when,x\n03/01/2024,4.5\n02/01/2024,\n01/01/2024,1.5\n"
    assert scale(monthly, INDEXED)[0]["x"][2] == 100
    assert scale(monthly, "-m fill:how=previous")[0]["x"][1] == 1.5
    assert "--dates" in refusal(monthly, "-m fill:how=line")
    assert scale(monthly, "-m fill:how=line --dates day-first")[0]["x"][1] == 3
    assert_close(
        scale(monthly, "-m fill:how=line --dates month-first")[0]["x"][1], 1.5 + 3 * 31 / 60
    )
    opposed = "when,x\n02/01/2024,4.5\n01/02/2024,1.5\n"
    assert "--dates" in refusal(opposed, INDEXED)
    assert scale(opposed, f"{INDEXED} --dates month-first")[0]["x"].tolist() == [300, 100]


def test_a_date_that_cannot_be_read_is_refused_where_it_is_needed(scale, refusal):
    text = "when,x\n2024-03-09,4.5\n2024-02-31,\n2024-01-20,2.5\n2024-01-13,1.5\n"
    assert scale(text, INDEXED)[0]["x"][3] == 100
    for options in (f"--time when {INDEXED}", "-m fill:how=line"):
        assert "“2024-02-31” in row 3" in refusal(text, options)
    assert "cannot put the rows in order" in refusal("a,x\nu,1.5\nv,2.5\n", "--time a")


@pytest.mark.parametrize(
    ("how", "expected"),
    [
        ("percent", lambda x: 100 * (x / x.shift() - 1)),
        ("difference", lambda x: x.diff()),
        ("log", lambda x: np.log(x).diff()),
    ],
)
def test_changes_equal_those_of_pandas(scale, how, expected):
    days = pd.date_range("2024-01-13", periods=6)
    frame = dated(days, prices=[2.5, 3, NAN, 4.5, 4, 7]).assign(name="p")
    frame = pd.concat([frame, frame.assign(name="q", price=frame["price"] + 1)], ignore_index=True)
    wanted = frame[::-1].groupby("name")["price"].transform(expected)[::-1]
    assert_close(scale(frame, f"-m change:how={how},by=name")[0]["price"], wanted)


def test_stacked_series_without_groups_are_warned_of(scale):
    frame = pd.concat([dated(DAYS)] * 2)
    for order in (frame, frame.sort_values("when")):
        assert "the same time in several rows" in scale(order, "-m change")[1]


def test_a_change_from_zero_is_refused_and_a_first_row_can_be_filled(scale, refusal):
    assert "row 3. The row before it is 0" in refusal("x\n0\n2.5\n4\n", "-m change")
    out, _ = scale("k,x\na,1.5\nb,3\n", "-m change -m fill:number=0")
    assert out["x"].tolist() == [0, 100]


GAPS = "year,x\n2000,\n2001,1.5\n2002,\n2003,\n2005,9.5\n2006,n/a or so\n2007,\n"


def test_blanks_are_carried_forward_or_put_on_a_line_in_time(scale):
    def filled(options):
        return pd.to_numeric(scale(GAPS, f"-c x {options}")[0]["x"], errors="coerce")

    assert_close(filled("-m fill:how=previous"), [NAN, 1.5, 1.5, 1.5, 9.5, NAN, 9.5])
    assert_close(filled("-m fill:how=previous,limit=1"), [NAN, 1.5, 1.5, NAN, 9.5, NAN, NAN])
    assert_close(filled("--fill line -m none"), [NAN, 1.5, 3.5, 5.5, 9.5, NAN, NAN])
    assert_close(filled("--time none -m fill:how=line")[2:4], [1.5 + 8 / 3, 1.5 + 16 / 3])
    assert_close(filled("--train first:0.5 -m fill:how=line")[:3], [NAN, 1.5, NAN])


def test_a_recipe_follows_the_next_files_own_order(scale, run, write, tmp_path):
    scale(dated(DAYS).assign(name="p"), "--by name -m change:how=difference")
    write(dated(DAYS)[::-1].assign(name="new").to_csv(index=False), "next.csv")
    assert run("apply r.json next.csv -o again.csv").exit_code == 0
    assert_close(pd.read_csv(tmp_path / "again.csv")["price"], [NAN, 10, 20, 20.5])


def test_a_long_file_in_parts_gives_the_same(scale, run, tmp_path, monkeypatch):
    days = pd.date_range("2001-01-13", periods=3000)
    frame = dated(days, prices=np.random.default_rng(0).uniform(1, 2, 3000).round(3))
    monkeypatch.setattr("core.reading.parts.PART_BYTES", 8000)
    out, _ = scale(frame, "-m change:how=difference")
    assert_close(out["price"], frame["price"].diff(-1))
    assert run("apply r.json in.csv -o again.csv").exit_code == 0
    assert (tmp_path / "again.csv").read_text() == (tmp_path / "out.csv").read_text()


def test_an_older_recipe_learns_again_in_the_files_order(scale, run, write, tmp_path):
    step = '{"method": "ratio", "parameters": {}, "learned": {"divisor": 2.0}}'
    write(
        '{"format": "scalelab-recipe", "version": 2, "source": {"header": true, "width": 2},'
        '"rows": {"reference": "first"}, "columns": [{"name": "price", "position": 1,'
        f'"steps": [{step}], "seen": {{"count": 2, "missing": 0, "min": 1.0, "max": 3.0}}}}]}}',
        "old.json",
    )
    write(dated(DAYS).to_csv(index=False))
    done = run("apply old.json in.csv --relearn -o again.csv")
    assert done.exit_code == 0, done.stderr
    assert pd.read_csv(io.StringIO((tmp_path / "again.csv").read_text()))["price"][0] == 100


def test_the_report_names_the_order(read):
    table = read(dated(DAYS).to_csv(index=False))
    for time, sentence in ((None, "ordered by when."), ("none", "in the order of the file.")):
        plan = Plan.default_for(table).with_rows(RowPlan(split=OrderedSplit(0.5), time=time))
        assert sentence in str(methods_paragraph(preview_of(table, plan), "3"))


def test_a_line_through_months_has_no_rounding_noise(scale):
    months = {"year": [2020, 2020, 2021, 2021], "month": [11, 12, 1, 2], "x": [10, 20, NAN, 40]}
    out, _ = scale(pd.DataFrame(months), "-c x -m fill:how=line")
    assert out["x"][2] == 30


def test_a_random_split_is_said_to_cost_a_step_in_time_its_neighbours(scale):
    prices = pd.DataFrame({"price": np.arange(20) * 1.5 + 2.25})
    assert "the split is random" in scale(prices, "--train 0.8 -m change")[1]
    assert "random" not in scale(prices, "--train first:0.8 -m change")[1]


def test_a_recipe_in_time_says_when_the_next_file_has_no_dates(scale, run, write):
    scale(dated(DAYS), "-m change")
    write("price\n1.5\n2.5\n4.5\n", "new.csv")
    assert "the earliest must be on top" in run("apply r.json new.csv -o next.csv").stderr


def test_series_that_start_on_different_days_are_warned_of(scale):
    frame = dated(DAYS).assign(late=[4.5, 3.5, NAN, NAN])
    assert "different days, from 2023-11-28 to 2024-01-20" in scale(frame, INDEXED)[1]
    out, said = scale(frame, "--reference first:2024-01-20 -m ratio")
    assert "different days" not in said
    assert out.loc[1, ["price", "late"]].tolist() == [100, 100]
