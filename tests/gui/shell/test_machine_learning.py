"""The machine-learning job, from a training file and a test file to a model."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QPlainTextEdit

RANDOM, ROWS = np.random.default_rng(0), 40
HOMES = pd.DataFrame(
    {
        "id": range(1, ROWS + 1),
        "owner": [f"Owner {n}x" for n in range(ROWS)],
        "town": RANDOM.choice(["Ash", "Elm", "Oak"], ROWS),
        "state": RANDOM.choice(["poor", "fair", "good"], ROWS),
        "area": RANDOM.uniform(40, 160, ROWS).round(2),
        "age": RANDOM.uniform(0, 9, ROWS).round(3),
        "price": RANDOM.lognormal(12, 1, ROWS).round(),
    }
)
BEFORE, READY = "Before a model can use it", "Ready for a model"


@pytest.fixture
def learner(newcomer, write):
    newcomer.open(write(HOMES.to_csv(index=False), "train.csv"))
    return newcomer


def test_what_a_model_needs_is_shown_only_for_that_job(learner):
    assert BEFORE not in learner.reads()
    learner.pick("For", "Machine learning")
    assert "Labels: “town”, “state”\nIDs and free text: “id”, “owner”" in learner.reads()
    learner.pick("For", "An index")
    assert BEFORE not in learner.reads()


def test_the_shown_target_is_spared_and_each_remedy_can_be_undone(learner):
    learner.pick("For", "Machine learning")
    learner.pick("Column to predict", "state")
    learner.click("Encode")
    learner.click("Drop")
    assert READY in learner.reads()
    assert learner.document.plan.ticked == (2, 4, 5, 6)
    learner.menu("undo")
    assert "IDs and free text" in learner.reads()


def test_the_test_file_comes_out_like_the_training_file(learner, write, tmp_path):
    learner.pick("For", "Machine learning")
    for name in ("Confirm", "Encode", "Drop"):
        learner.click(name)
    learner.click_column("price")
    learner.add_step("Logarithm")
    learner.in_next_dialog(learner.clicking("Export"))
    learner.click("Export data")
    learner.open(write(HOMES[:20].drop(columns="price").to_csv(index=False), "test.csv"))
    learner.qtbot.waitUntil(lambda: "Scale it with the recipe" in learner.reads())
    learner.click("Use and export")
    train, test = (pd.read_csv(tmp_path / f"{name}_scaled.csv") for name in ("train", "test"))
    assert train.price.to_numpy() == pytest.approx(np.log(HOMES.price))
    assert np.isfinite(train.to_numpy(float)).all()
    pd.testing.assert_frame_equal(test, train[:20].drop(columns="price"))


def test_labels_that_mean_the_same_share_a_column_in_both_files(newcomer, write, tmp_path):
    def table(*labels):
        return "fat,x,y\n" + "".join(f"{label},{n}.5,{n}.25\n" for n, label in enumerate(labels))

    newcomer.open(write(table(*["LF", "Low Fat", "low fat", "Regular", "reg"] * 2), "train.csv"))
    newcomer.pick("For", "Machine learning")
    newcomer.pick("Column to predict", "y")
    newcomer.click("Encode")
    newcomer.click_column("fat")
    newcomer.click(newcomer.cards()[-1])
    newcomer.type("Labels that mean the same", "LF")
    assert "“LF” needs a label on each side" in newcomer.reads()
    newcomer.type("Labels that mean the same", "LF = Low Fat / reg = Regular / R = Regular")
    assert "no row has them: “R”." in newcomer.reads()
    newcomer.in_next_dialog(newcomer.clicking("Export"))
    newcomer.click("Export data")
    newcomer.open(write(table("lf", "R", "REG", "Low Fat"), "test.csv"))
    newcomer.qtbot.waitUntil(lambda: "Scale it with the recipe" in newcomer.reads())
    newcomer.click("Use and export")
    train, test = (pd.read_csv(tmp_path / f"{name}_scaled.csv") for name in ("train", "test"))
    assert list(train) == list(test) == ["fat_Low Fat", "fat_Regular", "x", "y"]
    assert train["fat_Low Fat"].tolist() == [1, 1, 1, 0, 0] * 2
    assert test.iloc[:, :2].to_numpy().tolist() == [[1, 0], [0, 1], [0, 1], [1, 0]]


def test_a_trial_offers_to_encode_the_labels_that_it_left_out(learner):
    learner.menu("which")
    learner.window.bench.advice.panel.setCurrentIndex(2)
    learner.wait()
    learner.click("Run")
    assert "not encoded: “town”, “state”" in learner.reads()
    learner.click("Encode the labels and run again")
    assert learner.document.findings.trial.holds_for(learner.document.table, learner.document.plan)
    assert learner.document.plan.ticked == (2, 3, 4, 5)
    assert "not encoded" not in learner.reads()


def test_years_left_among_scaled_inputs_are_named_and_scaled_in_a_click(newcomer, write, tmp_path):
    homes = HOMES.assign(
        YearBuilt=np.resize([1950, 2003, 1987, 1921, 1975, 1999, 2008], len(HOMES))
    )
    newcomer.open(write(homes.to_csv(index=False)))
    newcomer.pick("For", "Machine learning")
    newcomer.pick("Column to predict", "price")
    newcomer.click("Encode")
    newcomer.click("Drop")
    assert READY in newcomer.reads()
    assert "Not scaled: “YearBuilt”" in newcomer.reads()
    newcomer.click("Scale them")
    assert "Not scaled" not in newcomer.reads()
    assert not newcomer.document.plan.time_columns
    years = homes.YearBuilt.to_numpy()
    newcomer.in_next_dialog(newcomer.clicking("Export"))
    newcomer.click("Export data")
    (path,) = tmp_path.glob("*_scaled.csv")
    assert pd.read_csv(path).YearBuilt.to_numpy() == pytest.approx(
        (years - years.mean()) / years.std()
    )


def test_the_code_for_a_model_opens_as_scikit_learn(learner):
    def look(_):
        learner.wait()
        assert "from sklearn" in learner.find("Code", QPlainTextEdit).toPlainText()
        learner.click("Close")

    learner.pick("For", "Machine learning")
    learner.click("Confirm")
    learner.in_next_dialog(look)
    learner.menu("elsewhere")


def test_the_buttons_for_turning_back_are_not_clipped(learner, write):
    learner.pick("For", "Machine learning")
    learner.click("Confirm")
    learner.click_column("price")
    learner.add_step("Logarithm")
    learner.in_next_dialog(learner.clicking("Export"))
    learner.click("Export data")
    learner.open(write(np.log(HOMES[["price"]]).to_csv(index=False), "predicted.csv"))
    learner.qtbot.waitUntil(lambda: "Turn it back" in learner.reads())
    learner.click("Turn back")
    button = learner.find("Stop using it")
    learner.qtbot.waitUntil(lambda: button.width() >= button.sizeHint().width())
