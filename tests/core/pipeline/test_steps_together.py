"""What one step means for another, and for the columns that start ticked."""

import gc
import weakref

import pandas as pd
import pytest

from core.pipeline.scaling import apply, fit
from core.plan.adding import with_new_step
from core.plan.edits import removed
from core.plan.plan import Plan
from core.plan.recipe_use import RecipeUse
from core.plan.step import Step
from core.recipe.reading import load_recipe
from core.reuse.pairing import Pairing

PEAKS = "n,a,b,same,none\nx,1.5,2.5,0,\ny,2.5,7,0,\nz,4,1,0,\n"
TOWNS = "town,cases,people\nx,10.5,100.5\ny,12.5,250.5\nz,20.5,900.5\n"


def test_a_filter_drops_empty_and_constant_columns_that_nobody_ticked(scale, run, tmp_path):
    written, said = scale(PEAKS, "-m filter -m standard")
    assert (list(written), "“same”, “none”" in said) == (["n", "a", "b"], True)
    run("apply r.json in.csv -o again.csv --relearn")
    assert pd.read_csv(tmp_path / "again.csv").equals(written)


def test_it_leaves_those_of_an_attached_sheet(scale, write):
    write("n,volume,notes\n" + "".join(f"{key},10,\n" for key in "xyz"), "sheet.csv")
    written, _ = scale(PEAKS, "-m filter -m standard --attach sheet.csv --on n")
    assert list(written) == ["n", "a", "b", "volume", "notes"]


def test_those_columns_are_ticked_only_while_there_is_a_filter(read):
    plan = with_new_step(Plan.default_for(read(PEAKS)), Step.read("filter"), None)
    assert (plan.ticked, removed(plan, 0).ticked) == ((1, 2, 3, 4), (1, 2))


def test_steps_after_an_encoding_pass_over_its_columns(scale):
    written, _ = scale(TOWNS, "-c town -m encode -m standard")
    assert written["town_y"].tolist() == [0, 1, 0]


def test_a_rate_is_not_turned_back_with_a_divisor_that_is_still_scaled(scale, run):
    scale(TOWNS, "--step cases per:column=people --step people standard")
    done = run("invert r.json out.csv -o back.csv -c cases")
    assert (done.exit_code, "original numbers of “people”" in done.stderr) == (1, True)


def test_nor_with_one_whose_ends_were_cut_off(scale, run):
    scale(TOWNS, "--step cases per:column=people --step people cap")
    assert "has cut off" in run("invert r.json out.csv -o back.csv").stderr


def test_a_table_that_was_turned_back_with_its_divisor_is_let_go(scale, read, tmp_path):
    scale(TOWNS, "--step cases per:column=people --step people standard")
    table, path = read((tmp_path / "out.csv").read_text()), tmp_path / "r.json"
    use = RecipeUse(load_recipe(path), path, backwards=True)
    scaling = fit(table, Pairing.of(table, Plan.default_for(table), use).plan())
    assert apply(scaling, 1).tolist() == [10.5, 12.5, 20.5]
    held = weakref.ref(scaling.layout)
    del scaling
    gc.collect()
    assert held() is None


def test_a_divisor_with_a_code_for_missing_is_named(scale):
    _, said = scale(TOWNS + "w,9.5,-9999\n" + "v,8.5,300.5\n" * 4, "-c cases -m per:column=people")
    assert "“people”: 1 cell holds -9999" in said


def test_an_encoded_column_is_named_when_the_others_are_turned_back(scale, run):
    scale(TOWNS, "-c cases --step town encode")
    for options, code in (("", 0), ("-c town", 1)):
        done = run(f"invert r.json out.csv -o back.csv {options}")
        assert (done.exit_code, "“town” cannot be turned back" in done.stderr) == (code, True)


def test_a_row_step_says_so_when_a_filter_leaves_it_one_column(scale):
    assert "one column" in scale(PEAKS, "-c a -c same -m filter -m rows-sum")[1]


def test_a_reference_that_every_step_overrules_is_refused(refusal):
    assert "No step uses" in refusal(TOWNS, "--reference town=x -m maxabs:from=all")


def test_a_column_whose_only_label_gets_no_column_is_named(scale):
    written, said = scale("g,x\na,1.5\na,2.5\n", "-c g -m encode:drop_first=true")
    assert (list(written), "1 column is dropped: “g”" in said) == (["x"], True)


@pytest.mark.parametrize(
    ("options", "secret"),
    [("-c subject_id -m encode", "7102"), ("-c x -m subtract:from=arm=rare", "31.25")],
)
def test_a_recipe_that_is_saved_unasked_holds_nobodys_id_or_number(
    scale, run, tmp_path, options, secret
):
    scale("subject_id,arm,x\n" + "7101,a,1.5\n7102,a,99.5\n" * 3 + "7103,rare,31.25\n", options)
    run("apply r.json in.csv -o again.csv --relearn")
    assert secret in (tmp_path / "r.json").read_text()
    assert secret not in (tmp_path / "again_recipe.json").read_text()
