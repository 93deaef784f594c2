"""Which sign parts the cells, and what it says about the decimal mark."""

import pytest

from core.base.messages import Refusal

WEEKS = "Week 1,250\nWeek 2,310\nWeek 3,100\n"
COUNTS = "Woche;Zahl\na;1\nb;2\nc;5\n"


@pytest.mark.parametrize(
    "text",
    [
        f"Week,Total sales\n{WEEKS}",
        f"Week, Total sales\n{WEEKS}",
        f",Total sales\n{WEEKS}",
        f"Sales in 2024\n\nWeek,Total sales\n{WEEKS}\nSource: 4 tills\n",
        "Week,Total sales\nWeek 1,250\nWeek 2,310\n# closed for 2 days\nWeek 3,100\n",
    ],
)
def test_a_separator_that_cuts_the_header_and_every_row_evenly_beats_spaces(read, text):
    table = read(text)
    assert table.cells[0].tolist() == ["Week 1", "Week 2", "Week 3"]
    assert table.columns[1].values.tolist() == [250, 310, 100]


def test_numbers_inside_labels_do_not_make_spaces_the_separator(read):
    with pytest.raises(Refusal, match="no column of numbers"):
        read("Room name,City\nRoom 1 east,Oslo\nRoom 2 west,Bern\nRoom 4 east,Graz\n")


@pytest.mark.parametrize(
    "text",
    [
        "day level\nMon 2,5\nTue 3,5\n",
        "Station A, Oslo\nday level\nMon 2,5\nTue 3,5\n",
        "Station A, Oslo\n7 2,5\n9 3,5\n",
        "t,s v,m\n1,5 2,5\n2,5 3,5\n",
        "Mon 2,5 light rain\nTue 3,5 light snow\n",
    ],
)
def test_decimal_commas_between_spaces_stay_decimals(read, text):
    assert read(text).columns[1].values.tolist() == [2.5, 3.5]


def test_whole_numbers_between_semicolons_get_decimal_commas(run, write, tmp_path):
    write(COUNTS)
    for command in ("scale in.csv -m minmax --save-recipe r.json", "apply r.json in.csv"):
        said = run(f"{command} -o out.csv").stderr
        assert (tmp_path / "out.csv").read_text() == "Woche;Zahl\na;0\nb;0,25\nc;1\n"
        assert "results get decimal commas" in said


@pytest.mark.parametrize(
    ("text", "option", "written"),
    [
        (COUNTS, "--decimal point", "b;0.25"),
        (COUNTS.replace(";", "\t"), "", "b\t0.25"),
        (COUNTS.replace("a;1", "a;1.0"), "", "b;0.25"),
        (COUNTS.replace("a;1", "a;1,0"), "", "b;0,25"),
    ],
)
def test_nothing_is_assumed_where_the_mark_is_known(run, write, tmp_path, text, option, written):
    write(text)
    said = run(f"scale in.csv -m minmax {option} -o out.csv").stderr
    assert (tmp_path / "out.csv").read_text().splitlines()[2] == written
    assert "decimal commas" not in said
