"""A recipe that is saved without its numbers gets them from its training file."""

import gzip

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QComboBox
from sklearn.compose import make_column_transformer
from sklearn.preprocessing import OneHotEncoder, QuantileTransformer, StandardScaler

from core.plan.edits import with_scalers
from core.plan.step import Step
from gui.dialogs.checkup import CheckupDialog
from gui.state.sessions import Sessions
from tests.gui.commands.test_next_week import export, offered, visible_buttons

QUANTILE = Step.read("quantile")
CHOOSE = "Choose the training file…"


def shops(rows, seed):
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "shop": [f"OUT0{17 + n % 3}" for n in range(rows)],
            "area": random.uniform(10, 20 + seed, rows).round(2),
            "sales": random.normal(5000, 900, rows).round(2),
        }
    )


TRAIN, TEST = shops(60, 1), shops(2, 0).drop(columns="sales")


def train(user, path, table=TRAIN):
    table.to_csv(path, index=False)
    user.open(path)
    user.pick("For", "Machine learning")
    user.click("Confirm")
    user.click("Encode")
    user.click_column("sales")
    user.add_step("z-scores (standardise)")
    export(user)


def assert_is_scaled_like(table, path):
    reference = make_column_transformer(
        (OneHotEncoder(sparse_output=False), ["shop"]),
        (StandardScaler(), ["area"]),
        verbose_feature_names_out=False,
    ).fit(table)
    result = pd.read_csv(path)
    assert list(result) == list(reference.get_feature_names_out())
    np.testing.assert_allclose(result, reference.transform(TEST), atol=1e-12)


def choose_training_file(user, path):
    user.in_next_dialog(user.choosing(path))
    user.click(CHOOSE)


@pytest.fixture
def learner(newcomer, tmp_path):
    train(newcomer, tmp_path / "train.csv")
    return newcomer


@pytest.fixture
def test_file(write):
    return write(TEST.to_csv(index=False), "test.csv")


def test_the_test_file_gets_the_training_files_numbers(learner, launch, test_file, tmp_path):
    learner.window.close()
    user = launch()
    assert "Its numbers come from “train.csv”" in offered(user, test_file)
    assert visible_buttons(user) == {"Use the recipe", "Use and export"}
    user.click("Use and export")
    assert_is_scaled_like(TRAIN, tmp_path / "test_scaled.csv")


def test_the_training_tables_memory_is_given_back(learner, test_file, monkeypatch):
    calls = []
    monkeypatch.setattr("gui.commands.recipe.give_back_freed_memory", lambda: calls.append(1))
    offered(learner, test_file)
    learner.click("Use and export")
    assert calls


def test_quantiles_come_from_the_first_file_under_any_job(newcomer, write, tmp_path):
    first, second = TRAIN[["sales"]], shops(9, 5)[["sales"]]
    newcomer.open(write(first.to_csv(index=False), "a.csv"))
    newcomer.document.change_plan("", with_scalers(newcomer.document.plan, {0: (QUANTILE,)}))
    newcomer.wait()
    export(newcomer)
    assert '"has_numbers": false' in (tmp_path / "a_scaled_recipe.json").read_text()
    newcomer.open(write(second.to_csv(index=False), "b.csv"))
    newcomer.click("Use and export")
    expected = QuantileTransformer(n_quantiles=len(first)).fit(first).transform(second)
    np.testing.assert_allclose(pd.read_csv(tmp_path / "b_scaled.csv"), expected, atol=1e-9)


def test_no_label_is_saved_unasked(learner, launch, test_file, tmp_path):
    def confirm(dialog):
        learner.wait()
        dialog.confirm.click()

    learner.open(test_file)
    export(learner)  # by itself, which leaves a recipe that the next export must replace
    learner.in_next_dialog(learner.choosing(tmp_path / "train_scaled_recipe.json"), confirm)
    learner.menu("use")
    learner.in_next_dialog(learner.clicking("Export"), learner.clicking("Replace"))
    learner.menu("export")
    assert_is_scaled_like(TRAIN, tmp_path / "test_scaled.csv")
    folder = learner.window.findChild(Sessions).store.folder
    learner.window.close()
    saved = [path.read_bytes() for path in (*tmp_path.glob("*.json"), *folder.glob("*.json"))]
    saved += [gzip.decompress(path.read_bytes()) for path in folder.glob("*.gz")]
    assert len(saved) == 6
    mean = f"{TRAIN.area.mean():.9f}"[:-2].encode()
    assert not [text for text in saved if b"OUT0" in text or mean in text]

    user = launch()
    assert "Scale it with the recipe" in offered(user, test_file)
    assert "never remembered" in user.window.banner.text()
    assert not user.document.plan.results


def test_predictions_are_turned_back(learner, write, tmp_path):
    scaled = np.array([-1.25, 0.1, 0.75])
    learner.open(write(pd.DataFrame({"predicted": scaled}).to_csv(index=False), "out.csv"))
    learner.click("Turn back and export")
    expected = StandardScaler().fit(TRAIN[["sales"]]).inverse_transform(scaled[:, None])
    np.testing.assert_allclose(pd.read_csv(tmp_path / "out_unscaled.csv"), expected)


def test_predictions_in_the_original_units_are_not_turned_back_unseen(learner, write, tmp_path):
    def look(dialog):
        assert isinstance(dialog, CheckupDialog)
        dialog.reject()

    learner.open(write("id,sales\n1,4100.5\n2,5200.25\n3,6050.5\n", "out.csv"))
    learner.in_next_dialog(look)
    learner.click("Turn back and export")
    assert not (tmp_path / "out_unscaled.csv").exists()


def test_later_work_on_the_training_file_changes_nothing(learner, test_file, tmp_path):
    learner.click_column("area")
    learner.click("Robust (median and IQR)")
    learner.open(test_file)
    learner.click("Use and export")
    assert_is_scaled_like(TRAIN, tmp_path / "test_scaled.csv")


def test_rows_that_were_left_out_by_name_stay_out(newcomer, test_file, tmp_path):
    table = shops(60, 1).assign(shop=[f"OUT0{17 + n % 4}" for n in range(60)])
    train(newcomer, tmp_path / "train.csv", table)
    newcomer.set_rows(("Leave out", "the rows where shop", "OUT020"))
    newcomer.in_next_dialog(newcomer.clicking("Export"), newcomer.clicking("Replace"))
    newcomer.menu("export")
    newcomer.open(test_file)
    newcomer.click("Use and export")
    assert_is_scaled_like(table[table.shop != "OUT020"], tmp_path / "test_scaled.csv")


def test_two_training_files_with_the_same_name_and_steps_are_kept_apart(learner, write, tmp_path):
    (folder := tmp_path / "next").mkdir()
    train(learner, folder / "train.csv", other := shops(60, 9))
    for place, table in enumerate((other, TRAIN)):
        learner.open(write(TEST.to_csv(index=False), f"test{place}.csv"))
        choice = learner.find("Recipe", QComboBox)
        choice.setCurrentIndex(place)
        choice.activated.emit(place)
        learner.click("Use and export")
        assert_is_scaled_like(table, tmp_path / f"test{place}_scaled.csv")


def test_a_changed_training_file_is_refused_for_a_copy_as_it_was(learner, test_file, tmp_path):
    learner.open(test_file)
    TRAIN.to_csv(tmp_path / "copy.csv", index=False)
    TRAIN[:50].to_csv(tmp_path / "train.csv", index=False)
    learner.click("Use and export")
    assert "“train.csv” does not give the numbers" in learner.window.banner.text()
    assert not (tmp_path / "test_scaled.csv").exists()
    choose_training_file(learner, tmp_path / "copy.csv")
    assert_is_scaled_like(TRAIN, tmp_path / "test_scaled.csv")


@pytest.mark.parametrize("is_forgotten", [False, True])
def test_a_moved_or_forgotten_training_file_is_asked_for(
    learner, test_file, tmp_path, is_forgotten
):
    if is_forgotten:
        learner.window.findChild(Sessions).clear()
    moved = (tmp_path / "train.csv").rename(tmp_path / "moved.csv")
    assert "without their numbers" in offered(learner, test_file)
    assert learner.find("Learn again").property("look") != "primary"
    choose_training_file(learner, tmp_path / "train_scaled.csv")
    assert not learner.document.plan.use
    choose_training_file(learner, moved)
    export(learner)
    assert_is_scaled_like(TRAIN, tmp_path / "test_scaled.csv")


def test_many_test_files_get_the_training_files_numbers(learner, test_file, tmp_path):
    def run(dialog):
        learner.click("Scale them")
        learner.wait()
        dialog.reject()

    recipe = tmp_path / "train_scaled_recipe.json"
    learner.in_next_dialog(learner.choosing(recipe), learner.choosing(test_file), run)
    learner.menu("many")
    assert_is_scaled_like(TRAIN, tmp_path / "test_scaled.csv")
    assert list(tmp_path.glob("*.json")) == [recipe]
