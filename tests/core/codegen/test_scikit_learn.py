"""Fitted on the training rows, the transformer equals `apply`. Or else it is refused by name."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score

from core.steps import METHODS

pytestmark = pytest.mark.filterwarnings("error")

TRAIN = """id,name,site,class,a,b,flag,w,y
1,Ada King,N,1,0.5,0.25,0,2,10.5
2,Bo Li, n,2,0.4,0.95,1,1.5,21
3,Cy Ng,S,3,0.65,0.3,1,4,16
4,Di Wu,,,0.8,0.35,0,2.5,44
5,Ed Yu,S,1,0.1,0.5,0,1,9
6,Flo Xi,E,3,0.2,0.145,1,3,31
7,Gus Oh,S,3,0.125,0.4,1,5,18.5
8,Hal Ek,N,2,0.7,0.22,0,0.5,70
"""
TEST = """id,name,site,class,a,b,flag,w
9,Ian Po,s ,3,0.3,0.99,1,2
10,Jo Ma,W,7,0.05,0.6,0,1
11,Kim Su,,1,0.9,0.1,0,3
"""
GAPS = TRAIN.replace("0.65", "?").replace("0.145", "-999").replace("0.22", "").replace(",E,", ",?,")
SETTINGS = {"minus": ":column=w", "per": ":column=w", "rows-column": ":name=w"}
WRITTEN = {
    *("standard", "minmax", "robust", "maxabs", "mean", "subtract", "log", "sqrt", "arcsinh"),
    *("logit", "antilog", "yeo-johnson", "box-cox", "fill", "encode", "filter", "rows-length"),
}


@pytest.fixture
def code(run, write):
    def code(options, train=TRAIN):
        write(train)
        done = run(f"scale in.csv {options} -o out.csv --save-recipe r.json --blank-impossible")
        assert done.exit_code == 0, done.stderr
        return run("code r.json --as sklearn")

    return code


@pytest.fixture
def check(code, run, write):
    """Compare with `apply` on both tables, and give the names of the results."""

    def check(options, train=TRAIN, test=TEST, tolerance=1e-11, **reading):
        fitted = clone(defined(code(options, train))["preprocessor"]).fit(frame(train, **reading))
        fitted = pickle.loads(pickle.dumps(fitted))
        for text in (train, test):
            write(text, "new.csv")
            done = run("apply r.json new.csv -o out.csv --blank-impossible")
            assert done.exit_code == 0, done.stderr
            found = fitted.transform(frame(text, **reading))
            assert list(found) == list(fitted.get_feature_names_out())
            expected = pd.read_csv("out.csv", na_values=["?"], **reading)[found.columns]
            pd.testing.assert_frame_equal(
                found, expected, check_dtype=False, rtol=tolerance, atol=tolerance
            )
        return set(found)

    return check


def frame(text, **options):
    return pd.read_csv(io.StringIO(text), **options)


def defined(done):
    assert done.exit_code == 0, done.stderr
    exec(done.stdout, names := {})
    return names


@pytest.mark.parametrize("key", METHODS)
def test_each_method_equals_apply_or_is_refused_by_name(code, check, key):
    options = f"-c a -c b --target y -m {key}{SETTINGS.get(key, '')}"
    if key in WRITTEN:  # each library searches for the best power in its own way
        names = check(options, tolerance=1e-5 if METHODS[key].may_flatten else 1e-11)
        assert {name[:2] for name in names} >= ({"a_", "b_"} if key == "encode" else {"a", "b"})
    else:
        assert f"“a” uses {METHODS[key].short_label}, which cannot" in code(options).stderr


@pytest.mark.parametrize(
    "steps",
    [
        "standard:reverse=true,to_mean=50,to_sd=10",
        "standard:mean=0.3",
        "standard:known_sd=2,sd=sample",
        "standard:center=false",
        "minmax:low=1,high=100,reverse=true,clip=true",
        "minmax:min=0.2,max=0.7,low=-1,clip=true,reverse=true",
        "log:base=10,offset=2 -m minmax:min=0,max=1",
        "robust:low=10,high=80,unit_variance=true,reverse=true",
        "reverse:min=0,max=1",
        "subtract:of=median -m antilog:negative=true,base=10",
        "log:offset=1 -m arcsinh:cofactor=5",
        "bands:cuts=0.3/0.5",
        "bands:cuts=0.3/0.5,names=low/middle/high",
        "bands:cuts=0.3/0.5,names=low/middle/high -m encode",
        "fill:how=median -m standard",
        "fill:how=commonest",
        "fill:number=0.5 -m rows-length:norm=l1",
    ],
)
def test_settings_blanks_and_missing_codes(check, steps):
    check(f"-c a -c b --missing=-999 --target y -m {steps}", GAPS, TEST.replace("0.99", "-999"))


@pytest.mark.parametrize(
    ("steps", "names"),
    [
        ("--step site encode", {"site_N", "site_S"}),
        ("--step site fill:how=commonest --step site encode:drop_first=true", {"site_S"}),
        ("--step class encode:drop_first=true", {"class_2", "class_3"}),
    ],
)
def test_labels_match_whatever_their_case_and_blanks_get_no_column(check, steps, names):
    assert {name for name in check(f"-c a --target y {steps}", GAPS) if "_" in name} == names


def test_a_tidy_table_gets_only_its_steps(code, check):
    train = TRAIN.replace(" n,", "N,").replace("Wu,,,", "Wu,,2,").replace("0.65", "")
    options = "-c a -m fill -m standard --target y --step site fill:how=commonest --step site "
    options += "encode --step class fill:how=commonest --step class encode"
    test = TEST.replace("s ,3", "S,")
    assert {"site_N", "class_3", "flag"} < check(options, train, test)
    assert "def " not in code(options, train).stdout
    for messy in (train.replace("Yu,S", "Yu,s"), train.replace("0.125", "?")):
        assert "def " in code(options, messy).stdout


def test_numbers_pass_through_but_not_text_ids_dropped_columns_or_the_target(check):
    assert check("-c a --target y --kind w=dropped") == {"a", "b", "class", "flag"}


def test_without_a_marked_target_nothing_unticked_passes_through(check):
    assert check("-c a") == {"a"}


def test_an_unticked_column_with_stray_text_is_left_out(check):
    text = TRAIN.replace(",2.5,", ",A/5 21,")
    assert "w" not in check("-c a --target y", text)


def test_answer_words_and_percentages(check):
    text = "q,p,y\nNone,5%,1.5\n OFTEN,12.5%,3\nrarely,,2\n,7%,8\noften,1%,4\n"
    options = "--words None,Rarely,Often -c q -c p -m fill -m minmax --target y"
    assert check(options, text, text, keep_default_na=False) == {"q", "p"}


def test_names_and_labels_stay_text(check):
    names = ["a__b", 'it\'s "x"\nraise SystemExit', "{0}", "#\nraise SystemExit"]
    labels = ["\\1", "a*", "'", "{x}"]
    table = pd.DataFrame(dict(zip(names, [[1.5, 7, 2, 4]] * 2 + [labels] * 2, strict=True)))
    text = table.to_csv(index=False)
    assert len(check("-c a__b --step {0} encode", text, text)) == 5


@pytest.mark.parametrize(
    "steps", ["standard", "log:base=2,offset=3 --step y minmax:min=0,max=99,reverse=true"]
)
def test_a_scaled_target_is_turned_back(code, run, steps):
    model = defined(code(f"-c a -c b -c y --kind class=dropped --target y --step y {steps}"))[
        "model"
    ]
    table, scaled = frame(TRAIN), pd.read_csv("out.csv")
    assert np.isfinite(cross_val_score(model, table, table["y"], cv=2)).all()
    features = scaled[["a", "b", "flag", "w"]]
    predicted = Ridge().fit(features, scaled["y"]).predict(features)
    scaled.assign(y=predicted).to_csv("predicted.csv", index=False)
    run("invert r.json predicted.csv -o back.csv")
    found = pickle.loads(pickle.dumps(model.fit(table, table["y"]))).predict(
        table.drop(columns="y")
    )
    np.testing.assert_allclose(found, pd.read_csv("back.csv")["y"])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--by site", "no groups"),
        ("--reference site=S", "all the rows"),
        ("--kind w=weight", "ignore the weights"),
        ("-m standard:sd=sample", "N − 1"),
        ("-m minmax:min=0", "Type both"),
        ("-m standard -m minmax:min=0,max=1", "would move"),
        ("-m robust:percentiles=exclusive", "inclusive"),
        ("-m fill:how=half", "fills only"),
        ("--score s mean a,b", "“s” is a score"),
        ("-c b -m rows-length --step b sqrt --step b rows-length", "same steps"),
        ("-c class -m rows-length", "Fill them first"),
        ("--target y --step y bands:cuts=20", "turned back"),
    ],
)
def test_what_has_no_such_form_is_refused(code, options, words):
    done = code(f"-c a {options}")
    assert done.exit_code == 1
    assert words in done.stderr


@pytest.mark.parametrize(
    ("values", "step", "words"),
    [
        ([0, 0, 0, 0, 0, 0, 0, 0, 2, 5], "robust", "would then divide by 1"),
        ([210e3, 215e3, 220e3, 230e3, 240e3, 260e3, 300e3, 450e3], "box-cox", "press its values"),
    ],
)
def test_data_that_scikit_learn_treats_differently_is_refused(code, values, step, words):
    text = pd.DataFrame({"a": values}).to_csv(index=False)
    assert words in code(f"-c a -m {step}", text).stderr


def test_labels_that_count_as_others(check):
    fill = "--step site fill:how=commonest"
    assert "site_E" not in check(f"{fill} --step site encode:merge=E=S/W=N")
    assert "site_E" not in check("--step site encode:merge=E=S/S=N")
    assert "class_2" not in check("--step class encode:merge=2=1/7=3")
    genes = "gene,x\nAA,1.5\nAa,2.5\naA,3.5\naa,4.5\n"
    assert "gene_aA" not in check("--step gene encode:merge=aA=Aa", genes, genes)
