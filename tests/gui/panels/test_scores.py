"""The cards of scores, and their dialog."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QListView, QSlider

from tests.core.pipeline.test_stacked import SAID, stacked

ITEMS = "who,q1,q2,q3\nAnn,1,2,5\nBo,2,1,4\nCy,4,4,2\nDi,5,4,1\nEd,3,5,3\nFay,4,,1\n"
RATINGS = "respondent,cheerful,calm,worried\n" + "".join(
    f"{row + 1},{1 + row % 5},{min(2 + row % 5, 5)},{5 - row % 5}\n" for row in range(30)
)


def add_score(user, name, *terms, clicks=()):
    def fill_in(_):
        user.type("Name", name)
        user.click("Tick none")
        for term in terms:
            user.tick("Made of", term)
        for control in (*clicks, "OK"):
            user.click(control)

    user.in_next_dialog(fill_in)
    user.menu("score")


@pytest.fixture
def researcher(newcomer, write):
    newcomer.open(write(ITEMS, "items.csv"))
    newcomer.pick("For", "A survey")
    return newcomer


def test_a_score_is_listed_and_exported_with_its_own_steps_and_its_rank(researcher, exported):
    add_score(researcher, "calm", "q1", "q2", clicks=["Add its rank too, with 1 for the highest"])
    assert list(researcher.listed().items())[-2:] == [("calm", "score"), ("calm_rank", "rank")]
    researcher.add_step("z-scores (standardise)")
    researcher.click("T-scores")
    table = exported()
    means = (table.q1 + table.q2) / 2
    np.testing.assert_allclose(table.calm, 50 + 10 * (means - means.mean()) / means.std())
    np.testing.assert_array_equal(table.calm_rank, [4, 4, 2, 1, 2, np.nan])


def test_rows_without_a_score_are_in_the_notice_line_with_a_way_to_score_them(researcher, exported):
    add_score(researcher, "calm", "q1", "q2")
    assert "1 of 6 rows has no “calm”" in researcher.window.banner.text()
    researcher.click("Show")
    assert researcher.document.selected_rows.rows.tolist() == [5]
    researcher.in_next_dialog(lambda _: researcher.click("OK"))
    researcher.click("Allow blanks…")
    assert "has no" not in researcher.window.banner.text()
    assert exported().calm[5] == 4


def test_an_index_gets_its_rank_and_opens_on_the_ranking(researcher):
    researcher.pick("For", "An index")
    add_score(researcher, "calm", "q1", "q2")
    assert list(researcher.listed())[-1] == "calm_rank"
    plots = researcher.space.plots
    assert plots.tabText(plots.currentIndex()) == "Ranking"


def test_a_notice_that_goes_does_not_move_the_weight_being_held(researcher):
    add_score(researcher, "calm", "q1", "q2", "q3")
    slider, window = researcher.find("Weight of q3", QSlider), researcher.window
    assert "runs against" in window.banner.text()
    place = slider.mapTo(window, slider.rect().center())
    slider.setSliderDown(True)
    slider.setValue(0)
    researcher.wait()
    assert "runs against" not in window.banner.text()
    assert slider.mapTo(window, slider.rect().center()) == place


def test_an_item_that_runs_the_other_way_is_pointed_out_and_reversed_in_a_click(researcher):
    add_score(researcher, "calm", "q1", "q2", "q3")
    assert "“q3” runs against “q1”, “q2”" in researcher.window.banner.text()
    researcher.click("Reverse it")
    items = np.array([[1, 2, 4, 5, 3], [2, 1, 4, 4, 5], [1, 2, 4, 5, 3]])
    alpha = 1.5 * (1 - items.var(axis=1).sum() / items.sum(axis=0).var())
    assert f"alpha is {alpha:.3f}" in researcher.reads()
    assert "runs against" not in researcher.window.banner.text()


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
        assert researcher.find("Made of", QListView).model().rowCount() == 3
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
        "8.00",
        "4.00",
    ]
    assert list(researcher.listed())[-1] == "ease"


@pytest.mark.parametrize("view", ["histograms", "overview", "scatter", "qq", "ranking"])
def test_removing_a_score_takes_its_rank_along_and_undo_brings_both_back(researcher, view):
    add_score(researcher, "calm", "q1", "q2", clicks=["Add its rank too, with 1 for the highest"])
    researcher.click_column("calm_rank")
    researcher.menu(view)
    researcher.click("Change or remove the score")
    researcher.choose("Remove")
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
    assert "the mean of q1, q2" in researcher.reads()
    with pytest.raises(LookupError):
        researcher.find("Weight of q1", QSlider)
    assert not researcher.find("For", QComboBox).isEnabled()


def test_a_goalpost_can_be_typed_as_the_window_shows_numbers(user, exported):
    user.pick("For", "An index")
    user.click_column("pay")
    user.type("Lowest value", "0,5")
    user.type("Highest value", "4,000.5")
    assert exported().pay[0] == pytest.approx(3399.5 / 4000)


def test_unticking_an_indicator_is_pointed_out_on_its_score(user):
    add_score(user, "both", "age", "pay")
    user.click_column("pay", on_tick=True)
    assert "“both” mixes scaled columns with the unscaled numbers of “pay”" in user.reads()


def test_a_recipe_keeps_the_columns_of_its_score_ticked(user, exported, tmp_path):
    add_score(user, "both", "age", "pay")
    scores = exported().both
    recipe = user.choosing(tmp_path / "out_recipe.json")
    user.in_next_dialog(recipe, lambda _: [user.wait(), user.click("Use the recipe")])
    user.menu("use")
    user.click("Tick all")  # which unticks them, once all are ticked
    assert "These stay ticked" in user.window.banner.text()
    np.testing.assert_allclose(user.document.preview.columns[4].results(), scores)


def test_a_prorated_sum_makes_up_for_a_blank(researcher, exported):
    add_score(researcher, "calm", "q1", "q2", "q3", clicks=["Prorated sum"])
    assert exported().calm.tolist()[-2:] == [11, 7.5]


def test_a_rank_counts_within_groups_and_after_rounding(newcomer, write, exported):
    def rank_it(_):
        newcomer.click("Add its rank too, with 1 for the highest")
        newcomer.pick("Rank within each", "site")
        newcomer.click("First round it to")
        newcomer.click("OK")

    newcomer.open(write("site,a,b\nx,0.9614,0.9614\nx,0.9606,0.9606\nx,0.5,0.5\ny,0.1,0.1\n"))
    newcomer.step_menu("Remove")
    add_score(newcomer, "s", "a", "b")
    newcomer.in_next_dialog(rank_it)
    newcomer.click("Change the score")
    plan = newcomer.document.plan
    newcomer.in_next_dialog(newcomer.clicking("OK"))
    newcomer.click("Change the score")
    assert newcomer.document.plan is plan
    assert exported().s_rank.tolist() == [1, 1, 3, 1]
    assert "within each site" in newcomer.reads()
    assert "To see the steps of a part of" in newcomer.reads()
    newcomer.menu("ranking")
    assert "s, highest first, within each site" in newcomer.reads()


def test_the_ranking_passes_over_nameless_row_numbers(newcomer, write):
    lines = (f"{n},{n},town{n},{n * n + 0.5},{n**3 + 0.5}\n" for n in range(12))
    newcomer.open(write(",Unnamed: 0,town,a,b\n" + "".join(lines)))
    add_score(newcomer, "s", "a", "b")
    newcomer.menu("ranking")
    plots = newcomer.space.plots
    assert plots.views[plots.currentIndex()].lines[0] == "1. town11"


def test_a_subtracted_rating_is_reversed_instead_in_a_click(researcher, exported):
    add_score(researcher, "calm", "q1", "q2", "q3")
    researcher.type("Weight of q3", "-1")
    researcher.qtbot.keyClick(researcher.window.focusWidget(), Qt.Key.Key_Return)
    researcher.wait()
    researcher.click("Reverse it instead")
    assert researcher.document.plan[3].lower_is_better
    assert researcher.find("Weight of q3, reversed", QSlider)
    np.testing.assert_allclose(exported().calm[:3], [4 / 3, 5 / 3, 4])
    researcher.click_column("q3")
    researcher.step_menu("Remove")
    np.testing.assert_allclose(exported("again.csv").calm[0], 8 / 3)


def test_an_index_is_not_told_that_it_must_reverse(researcher):
    researcher.pick("For", "An index")
    add_score(researcher, "index", "q1", "q2", "q3")
    researcher.click("Next notice")  # the row without a score comes first
    assert "“q3” runs against “q1”, “q2”. Reverse a side only if" in researcher.reads()
    assert "Reverse one side" not in researcher.reads()


def test_alpha_is_for_a_survey_and_not_for_an_index(researcher):
    add_score(researcher, "calm", "q1", "q2")
    assert "alpha is" in researcher.reads()
    researcher.pick("For", "An index")
    assert "alpha is" not in researcher.reads()


@pytest.fixture
def analyst(newcomer, write):
    """Has an index of three pillars. Two have a blank, and the third falls as they rise."""
    rows = [[n + 0.5, n * 1.25, n + 0.75, n * 2.5, 9.5 - n, 20.25 - n] for n in range(8)]
    rows[1][0] = rows[2][2] = ""
    lines = (",".join([f"Town {n}x", *map(str, row)]) for n, row in enumerate(rows))
    newcomer.open(write("\n".join(["town,a,b,c,d,e,f", *lines])))
    newcomer.pick("For", "An index")
    for name, *parts in ("Pab", "Qcd", "Ref", "TPQR"):
        add_score(newcomer, name, *parts)
    return newcomer


def test_only_the_top_of_an_index_is_ranked_unasked(analyst):
    assert list(analyst.document.plan.names[7:]) == ["P", "Q", "R", "T", "T_rank"]
    assert analyst.document.plan[analyst.document.current].name == "T"


def test_an_index_keeps_its_rank_when_a_score_without_one_is_made_of_it(analyst):
    add_score(analyst, "U", "T", "a", clicks=["Add its rank too, with 1 for the highest"])
    assert list(analyst.document.plan.names[-3:]) == ["T", "T_rank", "U"]


def test_an_index_has_one_notice_which_leads_to_each_pillar_with_blanks(analyst):
    for start in ("2 of 8 rows have no “T”", "1 of 8 rows has no “T”"):
        (notice,) = (m for own in analyst.document.preview.on_scores.values() for m in own)
        assert str(notice).startswith(start)
        analyst.in_next_dialog(analyst.clicking("OK"))
        analyst.click("Allow blanks…")
    assert [s.least for s in analyst.document.plan.score_definitions.values()][:4] == [
        *(1, 1, None, None)
    ]
    assert not any(analyst.document.preview.on_scores.values())


def test_a_geometric_mean_that_zeros_wipe_out_gets_a_higher_start(researcher, exported):
    researcher.pick("For", "An index")
    add_score(researcher, "index", "q1", "q2", clicks=["Geometric mean"])
    assert "“index” is 0 in 2 rows" in researcher.reads()
    researcher.click("Start at 0.01")
    assert "is 0 in" not in researcher.window.banner.text()
    np.testing.assert_allclose(exported()["index"][0], (0.01 * 0.2575) ** 0.5)


def test_a_step_s_warning_is_in_the_notice_line_too(newcomer, write):
    newcomer.open(write("name,x\na,1.5\nb,\nc,\nd,\ne,4.25\n"))
    newcomer.add_step("the column's median")
    assert "most values will be guesses" in newcomer.window.banner.text()
    assert "3 cells are" not in newcomer.window.banner.text()


def test_tick_all_keeps_the_id_out_of_a_score(newcomer, write):
    newcomer.open(write(RATINGS))
    newcomer.pick("For", "A survey")
    newcomer.in_next_dialog(newcomer.clicking("Tick all", "OK"))
    newcomer.click("Add a score…")
    plan = newcomer.document.plan
    terms = [plan[position].name for position in plan.columns[-1].score.positions]
    assert terms == ["cheerful", "calm", "worried"]


def test_an_id_that_is_ticked_into_a_score_is_warned_of(newcomer, write):
    newcomer.open(write(RATINGS))
    newcomer.pick("For", "A survey")
    add_score(newcomer, "mood", "respondent", "cheerful", "calm")
    assert "counts “respondent”, where the numbers look like IDs" in newcomer.window.banner.text()


def test_stacked_indicators_lead_to_the_choice_of_groups(newcomer, write):
    newcomer.open(write(stacked()))
    assert SAID in newcomer.window.banner.text()

    def choose(_):
        newcomer.pick("Separately for each", "Series Name")
        newcomer.wait()
        newcomer.click("OK")

    newcomer.in_next_dialog(choose)
    newcomer.click("Choose the rows…")
    assert SAID not in newcomer.window.banner.text()


def test_the_lines_of_a_scores_parts_stay_in_place_as_they_are_ticked(researcher):
    places = []

    def tick_none(_):
        view = researcher.find("Made of", QListView)
        for control in ("Mean", "Tick none"):
            researcher.click(control)
            researcher.qtbot.waitUntil(lambda: view.visualRect(view.model().index(2)).isValid())
            places.append(view.visualRect(view.model().index(2)).top())
            view.doItemsLayout()
        researcher.click("Cancel")

    researcher.in_next_dialog(tick_none)
    researcher.menu("score")
    assert places[0] == places[1]


def test_an_earlier_score_that_starts_ticked_is_named_first(researcher):
    researcher.pick("For", "An index")
    add_score(researcher, "calm", "q1", "q2")

    def read_it(_):
        assert "2 ticked: “calm”, “q3”" in researcher.reads()
        researcher.click("Cancel")

    researcher.in_next_dialog(read_it)
    researcher.menu("score")


@pytest.mark.parametrize(
    ("button", "first"), [("Reverse the first 2", 1), ("Reverse the other 3", 5)]
)
def test_either_side_of_a_scale_can_be_reversed(newcomer, write, exported, button, first):
    lines = (f"{n},{6 - n},{n},{6 - n},{n}\n" for n in [1, 2, 3, 4, 5] * 4)
    newcomer.open(write("a,b,c,d,e\n" + "".join(lines)))
    newcomer.pick("For", "A survey")
    add_score(newcomer, "s", *"abcde")
    assert "“b”, “d” run against “a”, “c”, “e”" in newcomer.window.banner.text()
    newcomer.click(button)
    assert exported().s[0] == first


def test_blanks_are_not_offered_where_every_item_is_blank(researcher, write):
    researcher.open(write(ITEMS.replace("Fay,4,,1", "Fay,,,1"), "skipped.csv"))
    researcher.pick("For", "A survey")
    add_score(researcher, "calm", "q1", "q2")
    assert "1 of 6 rows has no “calm”, as too few" in researcher.window.banner.text()
    with pytest.raises(LookupError):
        researcher.click("Allow blanks…")


def test_the_ranks_that_an_index_takes_from_its_pillars_are_named(analyst):
    assert "in place of “P_rank”, “Q_rank”, “R_rank”" in analyst.window.banner.text()


def test_a_new_score_allows_blanks_as_the_last_one_does(researcher):
    add_score(researcher, "A", "q1", "q2", "q3", clicks=["Also where some are blank, if at least"])
    add_score(researcher, "B", "q1", "q2", "q3")
    add_score(researcher, "C", "q1", "q2")
    add_score(researcher, "D", "q1", "q2", "q3", "A")
    assert [s.least for s in researcher.document.plan.score_definitions.values()] == [2, 2, 1, 2]


def test_a_step_goes_to_the_score_whose_card_is_open(researcher, exported):
    add_score(researcher, "calm", "q1", "q2")
    researcher.click_column("q1")
    researcher.add_step("Logarithm")
    researcher.click("Score: calm")
    researcher.add_step("z-scores (standardise)")
    assert exported().calm.mean() == pytest.approx(0)


def test_a_score_s_card_closes_while_steps_would_go_to_an_item(newcomer, write):
    newcomer.open(write(ITEMS))
    newcomer.step_menu("Remove")
    add_score(newcomer, "calm", "q1", "q2")
    newcomer.click_column("q1")
    assert "alpha is" not in newcomer.reads()
    newcomer.add_step("z-scores (standardise)")
    assert newcomer.document.plan.chain(1)
