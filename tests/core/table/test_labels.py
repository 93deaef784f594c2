"""Labels that differ in detail are one label or several, as a person would take them."""

import csv

import pytest


@pytest.fixture
def scale(run, write, tmp_path):
    """Give each label two rows, and count the groups by the results that are a group's lowest."""

    def scale(labels, options="", command="scale in.csv --by g -m minmax --save-recipe r.json"):
        rows = [
            f"{labels[n // 2]};{10 ** (n // 2) * (1 + n % 2)},5" for n in range(2 * len(labels))
        ]
        write("\n".join(["g;x", *rows, ""]))
        result = run(f"{command} -o out.csv {options}")
        assert result.exit_code == 0, result.stderr
        with (tmp_path / "out.csv").open(encoding="utf-8") as file:
            return [row["x"] for row in csv.DictReader(file, delimiter=";")].count(
                "0"
            ), result.stderr

    return scale


@pytest.mark.parametrize(
    ("labels", "groups"),
    [
        (["AA", "Aa", "aa"], 3),
        (["AA", "Aa", "aa", "NA"], 4),
        (["Été", "été"], 2),
        (["1.1", "1.10", "7.3"], 3),
        (["1,1", "1,10", "7,3"], 3),
        (["01", "1", "2"], 3),
        (["1", "1,0", "2"], 2),
        (["01", "1", "1,0"], 2),
        (["01", "1", "Week", "WEEK"], 3),
        (["Control", "control", "", "", ""], 2),
    ],
)
def test_how_many_groups_some_spellings_make(scale, labels, groups):
    assert scale(labels)[0] == groups


def test_pooled_spellings_are_named_and_can_be_kept_apart(scale):
    groups, said = scale(["Week", "WEEK", "other"])
    assert (groups, "“Week” / “WEEK”" in said, "--exact-labels" in said) == (2, True, True)
    groups, said = scale(["Week", "WEEK", "other"], "--exact-labels")
    assert (groups, "Week" in said) == (3, False)


def test_rows_that_are_left_out_do_not_make_the_rest_one_label(scale):
    assert scale(["AA", "Aa", "aa", "failed"], "--exclude g=failed")[0] == 3


def test_a_rule_picks_the_same_labels_as_the_groups_have(run, write, tmp_path):
    write("g,x\nAA,1.5\nAa,3\naa,6\n")
    run("scale in.csv --reference g=Aa -m ratio -o out.csv")
    assert (tmp_path / "out.csv").read_text() == "g,x\nAA,50\nAa,100\naa,200\n"


@pytest.mark.parametrize("again", ["", "--relearn"])
def test_a_recipe_keeps_the_choice_where_the_new_table_would_pool(scale, again):
    scale(["Week", "WEEK", "other"], "--exact-labels")
    assert scale(["Week", "WEEK", "other"], again, "apply r.json in.csv")[0] == 3


def test_a_label_that_a_recipe_told_apart_never_gets_its_twins_numbers(scale, run, write):
    scale(["AA", "Aa"])
    write("g;x\naa;1,5\nAA;2,5\n", "new.csv")
    assert "has not met these groups: “aa”" in run("apply r.json new.csv -o new2.csv").stderr
