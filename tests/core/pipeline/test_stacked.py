"""Indicators that are stacked in rows do not share a scale unsaid."""

import pytest

SAID = "In “value”, the groups of “Series Name” differ by orders of magnitude"


def stacked(title="Series Name", times=1000, countries=5):
    rows = (
        f"c{n},urban,{20 + n % 60}.5\nc{n},GDP,{(20 + n % 60) * times}.5\n"
        for n in range(countries)
    )
    return f"country,{title},value\n{''.join(rows)}"


@pytest.mark.parametrize("countries", [5, 4000])
def test_the_column_that_tells_the_indicators_apart_is_named(run, write, countries):
    write(stacked(countries=countries))
    assert SAID in run("scale in.csv -m minmax -o out.csv").stderr


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (stacked("series"), "--by series"),
        (stacked("series"), "--exclude series=GDP"),
        (stacked("series", times=5), ""),
        (stacked("treatment"), ""),
    ],
    ids=["scaled apart", "one is left", "alike", "no indicators"],
)
def test_there_is_no_false_alarm(run, write, text, options):
    write(text)
    done = run(f"scale in.csv -m minmax {options} -o out.csv")
    assert done.exit_code == 0, done.stderr
    assert "orders of magnitude" not in done.stderr
