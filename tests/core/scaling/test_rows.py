from dataclasses import replace

import numpy as np
import pytest

from core.base.messages import Refusal
from core.methods import METHODS
from core.preview.table import preview_of
from core.report.paragraph import methods_paragraph
from core.scaling.learn import learn_recipe
from core.scaling.plan import Plan, RecipeUse
from core.scaling.recipe_file import recipe_bytes
from core.scaling.rows import MarkedSplit, RandomSplit, training_rows
from core.scaling.step import Step
from core.writing.destination import Destination
from core.writing.export import export_table

GROUPS = ["a"] * 70 + ["b"] * 20 + ["c"] * 10


def text_of(values):
    return "group,x\n" + "".join(f"{g},{x}\n" for g, x in zip(GROUPS, values, strict=True))


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
@pytest.mark.parametrize("split", [RandomSplit(), RandomSplit(50, 7, 0), MarkedSplit(0, " A")])
def test_test_rows_never_affect_what_is_learned(read, method, split):
    def saved(values):
        table = read(text_of(values))
        plan = Plan.default_for(table).changed([1], lambda c: c.with_steps((Step.of(method),)))
        return recipe_bytes(learn_recipe(table, replace(plan, split=split)))

    values = np.random.default_rng(0).lognormal(size=100)
    training = training_rows(read(text_of(values)), split)
    assert saved(np.where(training, values, values * 1000 + 5)) == saved(values)
    assert saved(np.where(training, values * 1000 + 5, values)) != saved(values)


def test_a_random_share_follows_its_seed_and_can_be_stratified(read):
    table = read(text_of(np.arange(100) + 0.5))
    first, again, other = (training_rows(table, RandomSplit(80, seed)) for seed in (1, 1, 2))
    assert first.sum() == other.sum() == 80
    assert first.tolist() == again.tolist() != other.tolist()
    even = training_rows(table, RandomSplit(70, stratify=0))
    assert [even[np.array(GROUPS) == group].sum() for group in "abc"] == [49, 14, 7]


def test_both_parts_need_rows(read):
    with pytest.raises(Refusal, match="0 of 100"):
        training_rows(read(text_of(np.arange(100) + 0.5)), MarkedSplit(0, "z"))


def test_the_parts_are_marked_or_written_apart(read, tmp_path):
    table = read("split,x\nold,1.5\nnew,5.5\nold,3.5\n")
    plan = replace(Plan.default_for(table), split=MarkedSplit(0, "old"))
    for two_files in (False, True):
        recipe, source = learn_recipe(table, plan), table.source.origin
        export_table(table, Destination(tmp_path / "o.csv", source, plan, recipe, two_files))
    assert {path.name: path.read_text() for path in tmp_path.glob("o*")} == {
        "o.csv": "split,x,split (2)\nold,-1,train\nnew,3,test\nold,1,train\n",
        "o_train.csv": "split,x\nold,-1\nold,1\n",
        "o_test.csv": "split,x\nnew,3\n",
    }


def test_a_split_follows_its_column_through_a_new_reading_or_stops_it(read):
    old = read("part,x\na,1.5\nb,5.5\n")
    plan = replace(Plan.default_for(old), split=MarkedSplit(0, "a"))
    assert plan.carried_over(old, read("n,x,part\nr,1.5,a\ns,5,b\n")).split == MarkedSplit(2, "a")
    with pytest.raises(Refusal, match="“part”"):
        plan.carried_over(old, read("x\n1.5\n5\n"))


def test_the_methods_paragraph_names_the_split_and_each_columns_codes(read):
    table = read(text_of(np.arange(100) + 0.5))
    plan = replace(Plan.default_for(table), split=RandomSplit(70, 3, 0)).with_missing(
        table, {1: ("0.5",)}
    )
    paragraph = methods_paragraph(preview_of(table, plan), "1")
    assert "70 training rows only (a random 70% with seed 3, stratified by group)" in paragraph
    assert "In x, 0.5 counted as missing." in paragraph


def test_a_split_rests_while_a_recipe_is_in_use_and_returns_with_learning(read, tmp_path):
    table = read("part,x\nold,1.5\nnew,5.5\nold,3.5\n")
    plan = replace(Plan.default_for(table), split=MarkedSplit(0, "old"))
    recipe = learn_recipe(table, plan)
    using = plan.following(table, RecipeUse(recipe, tmp_path / "r.json"), {1: recipe.columns[0]})
    source = table.source.origin
    export_table(table, Destination(tmp_path / "o.csv", source, using, learn_recipe(table, using)))
    assert (tmp_path / "o.csv").read_text() == "part,x\nold,-1\nnew,3\nold,1\n"
    assert learn_recipe(table, using.learning_afresh()).columns[0].seen.count == 2
