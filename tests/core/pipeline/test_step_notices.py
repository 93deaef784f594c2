"""Where a step could give a wrong number without a word."""

import numpy as np
import pandas as pd
import pytest

from core.pipeline.consistency import SumsOfSquares, opposed

RATINGS = "site,arm,q1,q2\nN,ctl,2,1\nN,ctl,3,2\nN,new,5,4\nS,ctl,2,2\nS,ctl,3,5\nS,new,1,3\n"
AMOUNTS = "a,b,c\n1.5,100,3\n2.5,200,1\n4,150,8\n95,400,2\n"


@pytest.mark.parametrize(
    "rules", ["--by site", "--reference arm=ctl", "--by site --reference arm=ctl"]
)
def test_a_rating_scale_has_the_same_ends_in_every_group_and_arm(scale, rules):
    assert scale(RATINGS, f"{rules} --step q1 reverse")[0].q1.tolist() == [4, 3, 1, 4, 3, 5]


def test_a_code_in_an_unscaled_item_is_named(scale):
    data = "q1,q2\n" + "".join(f"{n % 5 + 1},{n % 4 + 1}\n" for n in range(30)) + "999,2\n"
    _, said = scale(data, "--score s mean q1,q2 --step s standard")
    assert "999" in said
    assert "q1" in said


def test_a_score_that_lacks_a_scaled_term_is_dropped_aloud(scale, run, tmp_path):
    scale(AMOUNTS, "-c a -c b --exclude a=90..100 --score s mean a,b")
    done = run("apply r.json in.csv -c b -o next.csv")
    assert "are left out: “s”" in done.stderr
    assert list(pd.read_csv(tmp_path / "next.csv")) == ["a", "b", "c"]


def test_a_recipe_s_score_checks_the_next_table(scale, run, write):
    scale(RATINGS, "--score s mean:least=1 q1,q2 --step s standard")
    write("q1,q2\nagree,1\ndisagree,2\nagree,4\n", "words.csv")
    write("q1,q2\n40,1\n70,2\n100,4\n", "percent.csv")
    assert "holds text" in run("apply r.json words.csv -o a.csv").stderr
    assert "outside the learned range" in run("apply r.json percent.csv -o b.csv").stderr


def test_a_plain_score_needs_no_reference_rows(scale):
    scores = "--score s sum q1,q2 --step s none --score t sum q1 --step t ratio:by=none"
    table, _ = scale(RATINGS.replace("S,ctl", "S,new"), f"--by site --reference arm=ctl {scores}")
    assert table.s.tolist() == [3, 5, 9, 4, 8, 4]


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        (RATINGS.replace("N,ctl,2", "N,ctl,"), "--fill mean --reference arm=ctl", "shift all"),
        ("g,x\na,1.5\na,2.5\nb,\nb,NA\n", "--fill mean --by g", "Some blanks stay"),
        (RATINGS, "--fill mean --score s sum q1,q2 --step s none", "need columns"),
        (RATINGS, "-m minmax --score s sum q1,q2 --step s none", "-m is not used"),
        (AMOUNTS, "--rows sum -c a -m none", "nothing to be normalised"),
        (AMOUNTS, "--rows clr -m glog", "logarithms already"),
        (AMOUNTS, "-c a --score s mean a,b", "mixes scaled columns"),
    ],
)
def test_a_step_that_does_not_do_what_was_meant_says_so(scale, data, options, words):
    assert words in scale(data, options)[1]


def items_that_run(*directions):
    random = np.random.default_rng(1)
    return np.outer(directions, random.normal(size=400)) + random.normal(
        size=(len(directions), 400)
    )


def test_alpha_follows_from_the_items_covariances():
    items = items_that_run(1, 1, 1, 1)
    covariances = np.cov(items)
    assert SumsOfSquares.of(items).alpha == pytest.approx(
        4 / 3 * (1 - covariances.trace() / covariances.sum())
    )
    assert SumsOfSquares.of(np.ones((3, 5))).alpha is None


def test_alpha_is_the_same_however_the_rows_are_cut():
    items = np.sort(items_that_run(1, 1, -1), axis=1) + 1e6
    pieces = [SumsOfSquares.of(piece) for piece in np.split(items, [0, 1, 7, 7], axis=1)]
    assert SumsOfSquares.joined(pieces).alpha == pytest.approx(SumsOfSquares.of(items).alpha)


@pytest.mark.parametrize(
    ("directions", "expected"),
    [
        ((1, 1, 1), []),
        ((-1, 1, 1), [[0], [1, 2]]),
        ((1, 1, 1, -1.4, -1.4), [[3, 4], [0, 1, 2]]),
        ((1, -1), [[1], [0]]),
    ],
)
def test_items_that_run_against_each_other_are_split_with_the_fewer_first(directions, expected):
    assert opposed(items_that_run(*directions)) == expected


def test_items_that_are_merely_unrelated_are_not_said_to_run_the_other_way():
    first, second, *noise = np.random.default_rng(0).normal(size=(6, 5000))
    items = np.array([first, first, second - first / 20, second - first / 20]) + np.array(noise) / 5
    assert opposed(items) == []


def test_shares_of_one_total_have_no_alpha():
    shares = 100 * np.random.default_rng(0).dirichlet(np.ones(4), 50).T
    assert SumsOfSquares.of(shares).alpha is None


def test_a_group_without_training_rows_is_named_after_a_baseline_and_a_row_step(run, write):
    write("g,kind,set,a,b\nA,blank,1,1.5,2\nA,x,1,4.5,9\nA,x,1,7,3.5\nB,blank,1,2,2.5\nB,x,0,5,8\n")
    options = "--by g --baseline kind=blank --rows sum --train set=1 -m minmax --blank-impossible"
    done = run(f"scale in.csv {options} -o out.csv")
    assert done.exit_code == 0
    assert "no number in a training row in these groups: “B”" in done.stderr


def test_encoding_names_the_spellings_that_it_pools(scale):
    out, said = scale("fat,x\nLow,1.5\nlow,2.5\nFull,4\nFull,3\n", "--step fat encode")
    assert out["fat_Low"].tolist() == [1, 1, 0, 0]
    assert "count as one label: “Low” / “low”" in said
