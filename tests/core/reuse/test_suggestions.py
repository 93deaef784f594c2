"""Which recipes are offered, and what a recipe's target tells about predictions."""

import pytest

from core.base.messages import Refusal
from core.pipeline.scaling import fit
from core.plan.plan import Plan
from core.plan.recipe_use import RecipeUse
from core.recipe.reading import load_recipe
from core.recipe.recipe import Target
from core.recipe.writing import recipe_bytes
from core.reuse import suggestion
from core.reuse.pairing import Pairing
from core.reuse.refitting import learned_again
from core.reuse.suggestion import suggestions_for

HOUSES = "area,price\n50.5,1000\n80.5,3000\n60.5,2000\n"


@pytest.fixture
def recipe(read, write):
    def recipe(name, text=HOUSES, target=None, scaled=True):
        table = read(text)
        plan = Plan.default_for(table).with_target(target)
        plan = plan.changed(plan.scalable if scaled else (), lambda own: own.with_tick(True))
        return write(recipe_bytes(fit(table, plan).recipe), name)

    return recipe


@pytest.fixture
def offers(read):
    def offers(text, *recent):
        table = read(text)
        return suggestions_for(table, Plan.default_for(table), recent)

    return offers


@pytest.fixture
def pair(read):
    def pair(text, path, backwards=True):
        table = read(text)
        use = RecipeUse(load_recipe(path), path, backwards)
        return Pairing.of(table, Plan.default_for(table), use)

    return pair


def test_recent_recipes_come_before_the_folders_and_each_only_once(recipe, offers, write, tmp_path):
    (tmp_path / "away").mkdir()
    older, unfit = recipe("away/older.json"), recipe("away/unfit.json", "x\n1.5\n2\n")
    recipe("copy.json")
    recipe("beside.json", HOUSES.replace("3000", "4000"))
    write('{"format": "scalelab-recipe"', "broken.json")
    write("[1, 2]", "data.json")
    found = offers(HOUSES, unfit, tmp_path / "gone.json", older)
    assert [own.use.path.name for own in found] == ["older.json", "beside.json"]


@pytest.mark.parametrize(
    ("name", "meant"),
    [("predicted", "price"), ("y_pred", "price"), ("predicted area", "area"), ("pred_error", None)],
)
def test_a_prediction_is_the_targets_unless_its_name_says_more(recipe, pair, name, meant):
    pairs = pair(f"{name}\n0.5\n-1\n", recipe("r.json", target=1)).pairs
    assert [column.name for column in pairs.values()] == ([meant] if meant else [])


@pytest.mark.parametrize(("target", "first"), [(1, "price"), (None, None)])
def test_only_a_target_is_the_first_choice_for_an_unknown_result(recipe, offers, target, first):
    recipe("r.json", target=target)
    (offer,) = offers("forest prediction\n0.5\n-1\n")
    assert (offer.prediction, offer.likeliest and offer.likeliest.name) == (0, first)


def test_predictions_of_an_unscaled_target_need_no_turning_back(recipe, offers, pair):
    path = recipe("r.json", target=1, scaled=False)
    (offer,) = offers("predicted\n0.5\n-1\n")  # although these could pass for z-scores
    assert (offer.prediction, offer.has_pairs) == (None, False)
    with pytest.raises(Refusal, match="target “price”, so predictions of it need no turning back"):
        pair("predicted price\n1500\n2500\n", path).plan()


@pytest.mark.parametrize("scaled", [True, False])
def test_the_target_follows_its_recipe_to_another_table(recipe, pair, scaled):
    pairing = pair("price,area\n1500,55.5\n2500,70.5\n", recipe("r.json", HOUSES, 1, scaled), False)
    table, plan = pairing.table, pairing.plan()
    expected = Target("price", 0 if scaled else None)
    assert fit(table, plan).recipe.target == expected
    assert fit(table, learned_again(table, plan)).recipe.target == expected


def test_a_target_that_is_none_of_the_columns_is_damage(recipe):
    path = recipe("r.json", target=1)
    path.write_text(path.read_text().replace('"position": 1', '"position": 7', 1))
    with pytest.raises(Refusal, match="damaged"):
        load_recipe(path)


def test_a_target_of_only_zeros_is_no_prediction(recipe, offers):
    recipe("houses.json", target=1)
    (offer,) = offers("area,price\n55.5,0\n70.5,0\n")
    assert not offer.use.backwards


def test_a_large_recipe_is_read_only_for_a_table_that_shares_its_columns(
    recipe, offers, monkeypatch
):
    names = ",".join(f"gene {{{n}}}" for n in range(300))
    rows = (",".join(f"{row * 7 + n}.5" for n in range(300)) for row in (1, 3, 2))
    genes = "\n".join([names, *rows, ""])
    path, loaded = recipe("genes.json", genes), []
    monkeypatch.setattr(suggestion, "load_recipe", lambda p: loaded.append(p) or load_recipe(p))
    assert not offers(HOUSES, path)
    assert not loaded
    assert [offer.use.path for offer in offers(genes, path)] == [path]


@pytest.mark.parametrize(
    ("names", "is_read"),
    [
        ("gene 1,gene 2", False),
        ("gene 1,spread", True),
        ("y_scaled", True),
        ("age,prediction", True),
        ("age,gene 1_scaled", True),
        ("gene 1", True),
    ],
)
def test_a_huge_recipe_is_read_for_a_narrow_table_only_if_that_may_hold_predictions(
    recipe, offers, monkeypatch, names, is_read
):
    header = ",".join(f"gene {n}" for n in range(300))
    rows = (",".join(f"{row * 7 + n}.5" for n in range(300)) for row in (1, 3, 2))
    path, loaded = recipe("genes.json", "\n".join([header, *rows, ""])), []
    monkeypatch.setattr(suggestion, "_HUGE_BYTES", 0)
    monkeypatch.setattr(suggestion, "load_recipe", lambda p: loaded.append(p) or load_recipe(p))
    lines = (",".join([value] * len(names.split(","))) for value in ("0.5", "-0.7", "0.2"))
    offers("\n".join([names, *lines, ""]), path)
    assert bool(loaded) == is_read


def test_one_column_that_seems_scaled_by_chance_is_outvoted(recipe, offers):
    path = recipe("r.json", "a,b,gain\n50.5,1000.5,-900.5\n80.5,3000.5,0.5\n60.5,2000.5,800.5\n")
    (raw,) = offers("a,b,gain\n55.5,1500.5,-0.5\n70.5,2500.5,0.7\n", path)
    (scaled,) = offers("a,b,gain\n-0.5,0.3,-0.5\n0.7,1.1,0.7\n", path)
    assert (raw.use.backwards, scaled.use.backwards) == (False, True)
