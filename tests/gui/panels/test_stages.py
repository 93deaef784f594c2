import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QListView, QSlider

SAMPLES = "sample,kind,a,b,c\nS1,qc,1.5,3.5,5\nS2,qc,2.5,9.5,8\nS3,ill,10.5,20.5,19\nS4,ill,7,2,1\n"
ITEMS = "who,q1,q2,q3\nAnn,1,2,5\nBo,2,1,4\nCy,4,4,2\nDi,5,4,1\nEd,3,5,3\nFay,4,,1\n"


@pytest.fixture
def exported(newcomer, tmp_path):
    def exported():
        def name_it(_):
            newcomer.type("Save as", str(tmp_path / "out.csv"))
            newcomer.click("Export")

        newcomer.in_next_dialog(name_it)
        newcomer.menu("export")
        return pd.read_csv(tmp_path / "out.csv")

    return exported


def add_score(user, name, *terms, clicks=()):
    def fill_in(_):
        user.type("Name", name)
        user.click("Tick none")
        for term in terms:
            user.tick("Made of", term)
        for control in (*clicks, "OK"):
            user.click(control)

    user.in_next_dialog(fill_in)
    user.click("Add a score")


def leave_as_they_are(user):
    user.click("More methods…")
    next(a for a in user.space.method.menu.actions() if a.text() == "No step").trigger()
    user.space.method.menu.close()
    user.wait()
    user.click(f"Use for all {len(user.document.plan.ticked)} ticked")


@pytest.fixture
def analyst(newcomer, write):
    newcomer.open(write(SAMPLES, "samples.csv"))
    leave_as_they_are(newcomer)
    newcomer.click("Even out rows")
    return newcomer


@pytest.fixture
def researcher(newcomer, write):
    newcomer.open(write(ITEMS, "items.csv"))
    newcomer.pick("For", "A survey")
    return newcomer


def test_someone_who_wants_a_z_score_sees_the_stages_folded(user):
    assert not any(
        stage.is_open for stage in (user.space.blanks, user.space.evening, user.space.scores)
    )
    tabs = user.space.plots
    assert sum(map(tabs.isTabVisible, range(tabs.count()))) == 4


def test_a_filled_blank_is_counted_marked_exported_and_undone(user, exported):
    user.click("Blanks")
    user.pick("What blanks get", "Fill with the column's median")
    assert user.space.blanks.summary.text() == "1 filled with the column's median"
    model = user.space.data.view.model()
    marked = [model.index(row, 5).data(Qt.ItemDataRole.FontRole) is not None for row in range(5)]
    assert marked == [False, False, True, False, False]
    pay = np.array([3400, 1400, 1975, 2550, 850])
    assert exported().pay.tolist() == pytest.approx((pay - pay.mean()) / pay.std())
    user.menu("undo")
    assert user.space.blanks.summary.text() == "kept"


def test_blanks_take_a_typed_number(user, exported):
    leave_as_they_are(user)
    user.click("Blanks")
    user.pick("What blanks get", "Fill with a number")
    user.type("Number to fill with", "-2.5")
    assert exported().pay[2] == -2.5


def test_a_cell_below_detection_is_filled_from_its_notice(newcomer, write, exported):
    newcomer.open(write("well,lead,zinc\nA,<LOD,1.5\nB,2.5,2\nC,7,9\nD,4.5,3\n", "metals.csv"))
    leave_as_they_are(newcomer)
    newcomer.click("Fill them")
    assert exported().lead.tolist() == [0.5, 2.5, 7, 4.5]


def test_rows_are_evened_out_by_their_sum_with_a_box_for_each(analyst, exported):
    analyst.pick("How rows are evened out", "Divide by the row's sum")
    analyst.type("Multiply the rows by", "100")
    analyst.menu("each_row")
    boxes = analyst.space.plots.views[analyst.space.plots.currentIndex()].boxes
    assert boxes.names == ["S1", "S2", "S3", "S4"]
    assert [[box.median for box in side][:2] for side in boxes.sides] == [[3.5, 8], [35, 40]]
    assert exported().loc[0, ["a", "b", "c"]].tolist() == pytest.approx([15, 35, 50])
    assert "cannot be turned back" in analyst.reads()


def test_the_reference_column_stays_as_it_is_and_joins_again_when_another_is_chosen(
    analyst, exported
):
    analyst.pick("How rows are evened out", "Divide by a reference column")
    analyst.pick("Reference column", "c")
    assert [analyst.listed()[name] for name in "abc"] == ["No step", "No step", "divisor"]
    assert exported().loc[0, ["a", "b", "c"]].tolist() == [0.3, 0.7, 5]


def test_pqn_matches_the_rows_that_are_chosen(analyst, exported):
    analyst.pick("How rows are evened out", "Probabilistic")

    def choose(_):
        analyst.pick("Rows to match", "the rows where kind")
        analyst.tick("Values for Rows to match", "qc")
        analyst.click("OK")

    analyst.in_next_dialog(choose)
    analyst.click("Choose the rows to match…")
    assert exported().a[0] == pytest.approx(1.5 / np.median([1.5 / 2, 3.5 / 6.5, 5 / 6.5]))


def test_a_score_is_listed_and_exported_with_its_own_steps_and_its_rank(researcher, exported):
    add_score(researcher, "calm", "q1", "q2", clicks=["Add its rank too, with 1 for the highest"])
    assert list(researcher.listed().items())[-2:] == [("calm", "score"), ("calm_rank", "rank")]
    researcher.click("Standard (z-score)")
    researcher.click("T-scores")
    table = exported()
    means = (table.q1 + table.q2) / 2
    np.testing.assert_allclose(table.calm, 50 + 10 * (means - means.mean()) / means.std())
    np.testing.assert_array_equal(table.calm_rank, [4, 4, 2, 1, 2, np.nan])


def test_a_notice_waits_until_a_weight_is_let_go(researcher):
    add_score(researcher, "calm", "q1", "q2", "q3")
    slider = researcher.find("Weight of q3", QSlider)
    slider.setSliderDown(True)
    slider.setValue(0)
    researcher.wait()
    assert "runs against" in researcher.reads()
    slider.setSliderDown(False)
    researcher.wait()
    assert "runs against" not in researcher.reads()


def test_an_item_that_runs_the_other_way_is_pointed_out_and_reversed_in_a_click(researcher):
    add_score(researcher, "calm", "q1", "q2", "q3")
    assert "“q3” runs against the other items" in researcher.reads()
    researcher.click("Reverse it")
    items = np.array([[1, 2, 4, 5, 3], [2, 1, 4, 4, 5], [1, 2, 4, 5, 3]])
    alpha = 1.5 * (1 - items.var(axis=1).sum() / items.sum(axis=0).var())
    assert f"alpha is {alpha:.3f}" in researcher.reads()
    assert "runs against" not in researcher.reads()


def test_the_ranking_follows_a_weight_s_slider(researcher):
    add_score(researcher, "calm", "q1", "q2")
    researcher.menu("ranking")
    view = researcher.space.plots.views[researcher.space.plots.currentIndex()]
    assert view.lines[:3] == ["1. Di", "2. Cy", "2. Ed"]
    researcher.find("Weight of q2", QSlider).setValue(50)
    researcher.wait()
    assert view.lines[:3] == ["1. Ed", "2. Di", "3. Cy"]


def test_weights_that_add_up_to_nothing_stop_the_export(researcher):
    add_score(researcher, "calm", "q1", "q2")
    researcher.type("Weight of q2", "-1")
    researcher.menu("export")
    assert "The weights of “calm” add up to 0" in researcher.window.banner.text()


def test_a_score_cannot_take_another_column_s_name_or_be_made_of_itself(researcher):
    add_score(researcher, "calm", "q1", "q2")

    def try_it(dialog):
        assert researcher.find("Made of", QListView).count() == 3
        researcher.type("Name", "q1")
        assert "Another column is named “q1”" in researcher.reads()
        assert not dialog.confirm.isEnabled()
        researcher.type("Name", "ease")
        researcher.click("Sum")
        researcher.click("Also where some are blank, if at least")  # all but one
        researcher.click("OK")

    researcher.in_next_dialog(try_it)
    researcher.click("Change the score")
    assert [row[-1] for row in researcher.rows_of(researcher.space.data.view)][-2:] == [
        "8.000",
        "4.000",
    ]
    assert list(researcher.listed())[-1] == "ease"


@pytest.mark.parametrize("view", ["histograms", "overview", "scatter", "qq", "ranking"])
def test_removing_a_score_takes_its_rank_along_and_undo_brings_both_back(researcher, view):
    add_score(researcher, "calm", "q1", "q2", clicks=["Add its rank too, with 1 for the highest"])
    researcher.click_column("calm_rank")
    researcher.menu(view)
    researcher.click("Remove the score")
    assert list(researcher.listed()) == ["who", "q1", "q2", "q3"]
    assert researcher.space.data.view.model().columnCount() == 4
    researcher.menu("undo")
    assert list(researcher.listed())[4:] == ["calm", "calm_rank"]


def test_a_recipe_with_only_a_score_is_used_on_the_next_table(
    researcher, exported, write, tmp_path
):
    add_score(researcher, "calm", "q1", "q2")
    exported()
    researcher.open(write("q2,who,q1\n1,Gus,2\n5,Hal,4\n3,Ivy,3\n4,Jo,1\n", "next.csv"))
    recipe = researcher.choosing(tmp_path / "out_recipe.json")
    researcher.in_next_dialog(
        recipe, lambda _: [researcher.wait(), researcher.click("Use the recipe")]
    )
    researcher.menu("use")
    scores = [float(row[-1]) for row in researcher.rows_of(researcher.space.data.view)]
    assert scores == [1.5, 4.5, 3, 2.5]
    researcher.click("Scores")
    assert not researcher.find("Weight of q1", QSlider).isEnabled()
    assert not researcher.find("For", QComboBox).isEnabled()


def test_a_goalpost_can_be_typed_as_the_window_shows_numbers(user, exported):
    user.pick("For", "An index")
    user.click_column("pay")
    user.type("Lower goalpost", "0,5")
    user.type("Upper goalpost", "4,000.5")
    assert exported().pay[0] == pytest.approx(3399.5 / 4000)


def test_unticking_an_indicator_is_pointed_out_on_its_score(user):
    add_score(user, "both", "age", "pay")
    assert not user.find("Use for all 2 ticked").isEnabled()
    user.click_column("pay", on_tick=True)
    assert "“both” mixes scaled columns with the unscaled numbers of “pay”" in user.reads()


def test_a_recipe_keeps_the_columns_of_its_score_ticked(user, exported, tmp_path):
    add_score(user, "both", "age", "pay")
    scores = exported().both
    recipe = user.choosing(tmp_path / "out_recipe.json")
    user.in_next_dialog(recipe, lambda _: [user.wait(), user.click("Use the recipe")])
    user.menu("use")
    user.click("Tick none")
    assert "These stay ticked" in user.window.banner.text()
    np.testing.assert_allclose(user.document.preview.columns[4].results(), scores)
