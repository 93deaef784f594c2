"""Steps in any order, each with its own groups and rows, and those that change the columns."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import OneHotEncoder

NAN = np.nan
SITES = "site,kind,x,w\nN,qc,1,2\nN,a,4,4\nN,b,,5\nN,qc,3,8\nS,qc,10,1\nS,a,40,2.5\nS,b,70,7\n"
FRAME = pd.read_csv(io.StringIO(SITES))
X, W, SITE, KIND = FRAME["x"], FRAME["w"], FRAME["site"], FRAME["kind"]
PEAKS = (
    "class,kind,steady,wild,same,empty,gappy,zeros\n"
    "A,qc,9,7,3.5,,1.5,0\nA,qc,10,10,3.5,,,0\nA,qc,11,13,3.5,,,2.5\n"
    "B,x,90,10,3.5,,,3\nB,x,1.5,10.5,3.5,,2,0\nB,x,40,10,3.5,,2.5,4\n"
)
ALL_PEAKS = "-c steady -c wild -c same -c empty -c gappy -c zeros"


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-12, atol=1e-12)


def less_mean(rows, by=SITE * 0):
    return X - X.where(rows).groupby(by).transform("mean")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("-m subtract:by=site", less_mean(X > 0, SITE)),
        ("--by site -m subtract", less_mean(X > 0, SITE)),
        ("--by site -m subtract:by=none", X - X.mean()),
        ("--by site -m subtract:by=kind", less_mean(X > 0, KIND)),
        ("-m subtract:by=site,by=kind", less_mean(X > 0, SITE + KIND)),
        ("-m subtract:from=kind=qc", less_mean(KIND == "qc")),
        ("-m subtract:from=kind=a,from=kind=b", less_mean(KIND != "qc")),
        ("-m subtract:from=kind=qc,from=site=N", X - 2),
        ("-m subtract:from=kind!=qc", less_mean(KIND != "qc")),
        ("-m subtract:from=kind!=a,from=kind!=b", less_mean(KIND == "qc")),
        ("-m subtract:from=w=4..7", X - 37),
        ("-m subtract:from=w!=2..7", X - 6.5),
        ("-m subtract:from=first,by=site", X - SITE.map({"N": 1, "S": 10})),
        ("--reference kind!=qc -m ratio", 100 * X / 38),
        ("--train site!=S -m subtract", X - 8 / 3),
        # Only the scalers follow --reference.
        ("--reference site=N -m subtract -m maxabs", (X - X.mean()) / (X.mean() - 1)),
        (
            "--reference site=N -m maxabs -m subtract -m maxabs:from=all",
            (X - X.mean()) / (70 - X.mean()),
        ),
        ("-m reverse:by=site", SITE.map({"N": 5, "S": 80}) - X),
        ("-m minus:column=w", X - W),
        ("-m per:column=w,times=1000", X / W * 1000),
    ],
)
def test_a_step_has_its_own_groups_rows_and_other_column(scale, options, expected):
    assert_close(scale(SITES, f"-c x {options}")[0]["x"], expected)


def test_several_rules_with_unequal_leave_out_the_rows_that_have_none_of_their_values(scale):
    table, _ = scale(SITES, "-c x --exclude kind!=a --exclude kind!=b -m none")
    assert table["kind"].tolist() == ["a", "b", "a", "b"]


def test_each_step_learns_from_the_one_before_in_its_own_groups(scale):
    logs = np.log(X).fillna(np.log(X).groupby(SITE).transform("mean"))
    table, _ = scale(SITES, "-c x -m log -m fill:how=mean,by=site -m minmax")
    assert_close(table["x"], (logs - logs.min()) / np.ptp(logs))


def test_the_fill_the_baseline_and_the_row_step_come_first_in_that_order(scale):
    options = "-m antilog --rows center --baseline kind=qc --fill 0 -c x -c w"
    values = FRAME[["x", "w"]].fillna(0) - FRAME.loc[KIND == "qc", ["x", "w"]].mean()
    assert_close(
        scale(SITES, options)[0][["x", "w"]], 2 ** values.sub(values.median(axis=1), axis=0)
    )


@pytest.mark.parametrize("step", ["per:column=w", "subtract:by=w", "subtract:from=w=2..5"])
def test_a_column_that_a_step_names_is_not_ticked_unasked(scale, step):
    assert scale(SITES, f"-m {step} --blank-impossible")[0]["w"].equals(W)


def test_another_column_gives_its_numbers_before_any_step_and_is_turned_back_first(scale, run):
    table, _ = scale(SITES, "--step w standard --step x per:column=w")
    assert_close(table["x"], X / W)
    run("invert r.json out.csv -o back.csv")
    assert_close(pd.read_csv("back.csv")[["x", "w"]], FRAME[["x", "w"]])
    table.drop(columns="w").to_csv("less.csv", index=False)
    assert "no column “w”" in run("invert r.json less.csv -o no.csv").stderr


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ("-m log:base=2 -m fill:number=9", [NAN, 9, 1, 3]),
        ("-m log:base=2 -m fill:how=mean", [NAN, 2, 1, 3]),
        ("-m log:base=2 -m fill:how=half", [NAN, 0.5, 1, 3]),
        ("-m per:column=w -m fill:number=9", [-1, 9, NAN, 4]),
        ("-m fill:number=0 -m log:base=2 -m fill:number=9", [NAN, NAN, 1, 3]),
        ("-c w -m rows-clr -m bands:cuts=0 -m fill:number=9", [NAN, 9, NAN, 2]),
    ],
)
def test_no_step_fills_a_value_that_had_no_result(scale, refusal, steps, expected):
    data = "x,w\n-1,1\n,1\n2,0\n8,2\n"
    assert_close(scale(data, f"-c x {steps} --blank-impossible")[0]["x"], expected)
    assert "no result" in refusal(data, f"-c x {steps}")


def test_a_blank_in_the_other_column_gives_a_blank_that_a_fill_fills(scale, refusal):
    data = "x,w\n4,2\n5,\n9,3\n8,1\n"
    table, said = scale(data, "-c x -m per:column=w")
    assert_close(table["x"], [2, NAN, 3, 8])
    assert "“w” is blank in row 3, so that row becomes blank in “x”" in said
    assert_close(scale(data, "-c x -m minus:column=w -m fill:how=mean")[0]["x"], [2, 5, 6, 7])
    assert "row 3" in refusal(data.replace("5,", "5,oops"), "-c x -m per:column=w -m fill")


def test_labels_are_filled_with_the_commonest_and_of_ties_the_first_in_order(scale):
    data = FRAME.assign(port=["S", "C", "", "S", "Q", "", "C"])
    table, _ = scale(data, "--step port fill:how=commonest,by=site")
    assert "".join(table["port"]) == "SCSSQCC"


@pytest.mark.parametrize("drop", [None, "first"])
@pytest.mark.parametrize("labels", [["b", "Z", "a", "10", "b", "9"], [3, 10, 2, -1, 3, 2]])
def test_encoding_gives_scikit_learns_columns_in_its_columns_place(scale, labels, drop):
    frame = pd.DataFrame({"g": list("NNNSSS"), "k": labels, "x": X[1:].fillna(0.5)})
    encoder = OneHotEncoder(drop=drop, sparse_output=False).fit(frame[["k"]])
    steps = f"-m encode:drop_first={bool(drop)} -m standard" if labels[0] == 3 else ""
    table, _ = scale(frame, f"--by g -c k {steps or f'-m encode:drop_first={bool(drop)}'}")
    assert list(table) == ["g", *encoder.get_feature_names_out(), "x"]
    assert_close(table.iloc[:, 1:-1], encoder.transform(frame[["k"]]))


def test_a_blank_or_a_label_of_only_test_rows_gets_zeros_and_is_counted(scale):
    table, said = scale("part,k\n1,a\n1,b\n1,\n0,c\n0,B\n", "--train part=1 --step k encode")
    assert table.filter(like="k_").to_numpy().tolist() == [[1, 0], [0, 1], [0, 0], [0, 0], [0, 1]]
    assert "2 rows are blank or have a label that was not learned" in said


@pytest.mark.parametrize(
    ("merge", "expected"),
    [
        ("a=b/b=c", "c c c n/s <=5"),
        ("b=c/a=b", "c c c n/s <=5"),
        ("a=b/a=c", "c c c n/s <=5"),
        ("a=b/b=a", "b b c n/s <=5"),
        ("a=A/b=a", "A A c n/s <=5"),
        ("n/s=a", "a b c a <=5"),
        ("a = n/s / <=5 = b/c", "n/s b c n/s b/c"),
    ],
)
def test_labels_that_mean_the_same_end_in_one_column(scale, merge, expected):
    data = "k,x\na,1.5\nb,2.5\nc,3.5\nn/s,4.5\n<=5,5.5\n"
    table, _ = scale(data, f"--step k 'encode:merge={merge}'")
    assert list(table.filter(like="k_").idxmax(axis=1)) == [f"k_{e}" for e in expected.split()]


def test_encoding_takes_up_to_a_hundred_labels(scale, refusal):
    data = "x,k\n" + "".join(f"1.5,k{n}\n" for n in range(100))
    assert scale(data, "--step k encode")[0].shape == (100, 101)
    assert "more than 100" in refusal(f"{data}1.5,more\n", "--step k encode")


def test_encoding_may_not_pass_the_limit_on_columns(scale, refusal, monkeypatch):
    monkeypatch.setattr("core.base.limits.MAX_COLUMNS", 7)
    data = "x,same,k,m\n1.5,2.5,a,d\n2.5,2.5,b,e\n4,2.5,c,f\n"
    steps = "--step k encode --step m encode"
    assert "would have 8 columns, and ScaleLab takes up to 7" in refusal(data, steps)
    assert scale(data, f"{steps}:drop_first=true")[0].shape == (3, 7)
    assert scale(data, f"{steps} --step same filter")[0].shape == (3, 7)


@pytest.mark.parametrize(
    ("settings", "kept"),
    [
        ("", "steady wild gappy zeros"),
        ("blanks=0.5", "steady wild zeros"),
        ("blanks=0.51", "steady wild gappy zeros"),
        ("blanks=0.5,zeros=true", "steady wild"),
        ("blanks=0.5,by=class", "steady wild gappy zeros"),
        ("blanks=0.6,from=kind=qc", "steady wild gappy zeros"),
        ("rsd=0.3", "wild gappy"),
        ("rsd=0.3,from=kind=qc", "steady"),
        ("rsd=0.31,from=kind=qc", "steady wild"),
        ("rsd=0.2,by=class", "steady wild gappy"),
    ],
)
def test_a_filter_drops_the_columns_that_reach_a_limit_and_lists_them(scale, settings, kept):
    table, said = scale(PEAKS, f"{ALL_PEAKS} -m filter:{settings}")
    assert list(table.drop(columns=["class", "kind"])) == kept.split()
    dropped = [name for name in ALL_PEAKS.split()[1::2] if name not in kept]
    (notice,) = (line for line in said.splitlines() if "dropped" in line)
    assert notice.startswith(f"{len(dropped)} column")
    assert all(f"“{name}”" in notice for name in dropped)


def test_a_dropped_column_plays_no_part_in_later_steps(scale):
    table, _ = scale(PEAKS, f"{ALL_PEAKS} -m filter:blanks=0.5,zeros=true -m rows-sum")
    assert_close(table["steady"] + table["wild"], 1)


def test_bands_go_out_under_their_names(scale):
    table, _ = scale(SITES, "-c x -m bands:cuts=4/40,names=low/middle/high")
    assert " ".join(table["x"].fillna("-")) == "low middle - low middle high high"


def test_winsorising_holds_test_rows_between_its_floor_and_ceiling(scale):
    rows = "".join(f"1,{value}\n" for value in [*range(10, 30), 900.5])
    table, _ = scale(f"part,x\n{rows}0,5000\n0,2\n0,15.5\n", "--train part=1 -m winsorise")
    assert table["x"][-4:].tolist() == [29, 29, 10, 15.5]


def test_a_prorated_score_is_the_weighted_mean_at_hand_times_all_the_weights(scale):
    table, _ = scale(
        "a,b,c\n1,2,4\n3,,6\n,,5\n", "--score s prorated:least=2 a,b:3,c:2 --step s none"
    )
    assert_close(table["s"], [15, 15 / 3 * 6, NAN])


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("", [3, 2, 5, 1, 4]),
        (":by=g", [2, 1, 3, 1, 2]),
        (":places=2", [2, 2, 4, 1, 4]),
        (":by=g,places=2", [1, 1, 3, 1, 2]),
    ],
)
def test_ranks_count_within_groups_or_after_rounding(scale, settings, expected):
    data = "g,a\nN,0.501\nN,0.504\nN,0.2\nS,0.9\nS,0.201\n"
    table, _ = scale(data, f"-m none --score s mean a --rank s{settings}")
    assert table["s_rank"].tolist() == expected


def test_beside_gives_a_score_both_raw_and_scaled_and_says_so(scale):
    table, said = scale(SITES, "--score s sum x,w --step s maxabs --beside")
    assert_close(table[["s", "s_scaled"]], np.transpose([X + W, (X + W) / 77]))
    assert "come out twice" in said


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--step kind log", "“kind”"),
        ("--step kind fill:how=mean", "“kind”"),
        ("-c x -m per:column=kind", "“kind”"),
        ("-c x -m rows-column:name=kind", "“kind”"),
        ("--score s sum x,w --step s rows-sum", "is a score, which cannot take"),
        ("--score s sum x,w --step s encode", "is a score, which cannot take"),
        ("-c x -c w -m filter:blanks=0.1 --score s sum x,w", "an earlier step drops"),
        ("-c x -c w -m filter:blanks=0.1 -m per:column=x", "an earlier step drops"),
        ("--step w encode --score s sum x,w", "drops or replaces"),
        ("-c x -m filter:blanks=0.1", "drop every column"),
        ("-c x" + " -m subtract" * 17, "up to 16 steps"),
        ("-c x -m subtract:from=kind=z", "No row has “z”"),
        ("-c x -m subtract:by=site,from=site=N", "reference row in these groups: “S”"),
        ("-c x --reference kind=qc -m subtract", "No step uses the rows"),
        ("-c x -c w -m standard --score s geometric x,w:2", "no value below 0"),
        ("-c x -m subtract --score s geometric x,w", "“s” has no result in 4 rows"),
    ],
)
def test_what_cannot_be_done_is_refused_in_plain_words(refusal, options, words):
    assert words in refusal(SITES, options)


@pytest.mark.parametrize("step", ["rows-quantile", "rows-pqn", "subtract"])
def test_a_group_that_a_recipes_step_has_not_met_is_named(scale, run, write, step):
    scale(SITES, f"-c x -c w -m {step}:by=site")
    write("site,x,w\nN,1.5,2\nE,3,4.5\n", "new.csv")
    assert "has not met these groups: “E”" in run("apply r.json new.csv -o no.csv").stderr
