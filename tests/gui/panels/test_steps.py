"""The cards: their order, their columns, and their own groups and rows."""

from contextlib import suppress

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QWidget

from core.plan.step import MAX_STEPS
from core.steps import METHODS

Z, MIN_MAX, ROBUST = (str(METHODS[name].label) for name in ("standard", "minmax", "robust"))
QPCR = (
    "sample,group,gene,ct\n"
    "s1,control,ref,18.5\ns1,control,il6,25.5\ns2,control,ref,19.5\ns2,control,il6,27.5\n"
    "s3,treated,ref,18.25\ns3,treated,il6,23.75\n"
)


def methods(user, name=None):
    plan = user.document.plan
    position = plan.names.index(name) if name else user.document.current
    return [step.method.id for step in plan.chain(position)]


def results(user):
    user.wait()
    return user.document.shown.results().tolist()


def choose(user, method):
    with suppress(LookupError):  # they stay open
        user.click("More settings")
    user.click("More methods…")
    user.choose(method)


def test_steps_are_added_reordered_and_removed(user):
    user.add_step("Logarithm")
    assert user.cards() == ["Change the shape", Z]
    assert user.document.shown.after.sd == pytest.approx(1)
    user.step_menu("Move down")
    assert methods(user) == ["standard", "log"]
    assert user.document.shown.after is None
    user.step_menu("Move up")

    user.click(f"Step 2: {Z}")
    assert user.cards() == ["Logarithm", "Scale"]
    user.click(MIN_MAX)
    user.type("High end", "5")
    assert (methods(user), user.document.shown.after.max) == (["log", "minmax"], 5)
    user.step_menu("Reset")
    assert user.document.shown.after.max == 1
    user.step_menu("Remove")
    assert methods(user) == ["log"]
    user.click("Undo")
    assert methods(user) == ["log", "minmax"]


def test_a_card_is_dragged_to_another_place(user, qtbot):
    user.add_step("the column's median")
    qtbot.wait(50)  # for the layout
    first, second = (user.find(name) for name in ("Step 1: Fill blanks", f"Step 2: {Z}"))
    screen = user.window.windowHandle()
    start, end = (title.mapTo(user.window, QPoint(9, 9)) for title in (second, first))
    qtbot.mousePress(screen, Qt.MouseButton.LeftButton, pos=start)
    qtbot.mouseMove(screen, end)
    qtbot.mouseRelease(screen, Qt.MouseButton.LeftButton, pos=end)
    assert methods(user) == ["standard", "fill"]


def test_a_method_is_for_all_ticked_until_a_column_is_picked(user):
    user.click(MIN_MAX)
    assert [methods(user, name) for name in ("age", "pay")] == [["minmax"], ["minmax"]]
    user.click_column("age")
    user.click(ROBUST)
    assert [methods(user, name) for name in ("age", "pay")] == [["robust"], ["minmax"]]
    user.click("Use for all 2 ticked")
    user.type("High percentile", "90")
    assert user.document.plan.chain(3)[0].settings["high"] == 90


def test_remove_says_when_the_other_columns_keep_the_step(user):
    user.click_column("age")
    user.step_menu("Remove (this column)")
    assert [methods(user, name) for name in ("age", "pay")] == [[], ["standard"]]


def test_a_setting_reaches_the_selected_columns_and_leaves_their_others(user):
    user.click(MIN_MAX)
    user.click_column("pay")
    user.click("More settings")
    user.type("Lowest value", "0")
    user.click_column("age", Qt.KeyboardModifier.ControlModifier)
    user.click("0 to 100")
    age, pay = (user.document.preview.columns[position].after for position in (2, 3))
    assert (age.min, age.max, pay.min, pay.max) == (0, 100, 25, 100)


def test_choosing_a_method_ticks_its_column(user):
    user.click_column("pay", on_tick=True)
    user.click_column("pay")
    assert not user.find(Z).isChecked()
    user.qtbot.waitUntil(lambda: not user.find("−1 to 1 (max-abs)").visibleRegion().isEmpty())
    user.click(Z)
    assert user.document.plan.ticked == (2, 3)


def test_the_link_gives_a_step_the_columns_that_are_chosen(user):
    def only_pay(_):
        user.pick("Columns", "the columns that I choose")
        user.tick("Columns of the step", "age")
        user.click("OK")

    user.add_step("Logarithm")
    user.in_next_dialog(only_pay)
    user.click("Columns and rows of the step")
    assert [methods(user, name) for name in ("age", "pay")] == [["standard"], ["log", "standard"]]


def test_fold_changes_are_made_in_one_pass(newcomer, write):
    user = newcomer
    user.open(write(QPCR))
    user.step_menu("Remove")
    for group, column, value in (("sample", "gene", "ref"), ("gene", "group", "control")):
        user.add_step("Subtract a baseline")
        user.set_step_rows(
            ("Separately for each", group), ("Learn from", f"the rows where {column}", value)
        )
        assert f"for each {group}, against the rows where {column} is {value}" in user.reads()
    user.add_step("Fold change (antilog)")
    user.click("To the power of −x, as in qPCR")
    assert results(user) == pytest.approx([1, 2**0.5, 1, 2**-0.5, 1, 4])


def test_the_current_column_can_be_the_one_that_the_others_are_compared_with(newcomer, write):
    user = newcomer
    user.open(
        write("sample,ref,il6,tnf\na,18.5,25.5,22.5\nb,19.5,27.5,21.5\nc,18.25,23.75,20.25\n")
    )
    user.add_step("Minus a column")
    user.pick("Column to subtract", "ref")
    assert (user.document.plan.ticked, user.document.current) == ((2, 3), 2)
    assert user.find("Column to subtract", QComboBox).currentText() == "ref"
    user.click(f"Step 2: {Z}")
    user.step_menu("Remove")
    assert (results(user), methods(user, "tnf")) == ([7, 8, 5.5], ["minus"])


def test_a_step_for_one_column_does_not_offer_that_column(user):
    user.click_column("pay")
    user.add_step("Minus a column")
    assert user.find("Column to subtract", QComboBox).findText("pay") == -1


@pytest.fixture
def per_head(newcomer, write):
    """The ship has no population, and the islet no count of deaths."""
    newcomer.open(
        write(
            "place,cases,deaths,people\n"
            "north,900,100,10000\nsouth,700,600,20000\nship,40,3,0\nislet,2,,50\n"
        )
    )
    newcomer.add_step("Divide by a column")
    newcomer.pick("Column to divide by", "people")
    return newcomer


def test_picking_a_failed_column_opens_the_step_that_failed(per_head):
    per_head.click_column("deaths")
    assert per_head.cards() == ["Compare", Z]


def test_a_folded_card_names_its_other_column(per_head):
    per_head.click(f"Step 2: {Z}")
    assert "x ÷ people" in per_head.reads()


def test_a_row_is_left_blank_in_all_columns_that_it_fails_and_stays_so(per_head):
    per_head.click("Leave them blank")
    per_head.click(f"Step 2: {Z}")
    per_head.click(MIN_MAX)
    assert not per_head.document.preview.scaling.failed


def test_an_average_fills_blanks_after_a_division_by_a_column(per_head):
    per_head.click("Leave them blank")
    per_head.click_column("deaths")
    per_head.add_step("the column's median")
    assert methods(per_head) == ["per", "fill", "standard"]
    assert results(per_head)[3] == pytest.approx(0)


def test_ticking_a_column_selects_it_unless_the_selected_one_is_ticked(user):
    user.click("2 of 2 ticked")
    user.click_column("pay", on_tick=True)
    user.click_column("age", on_tick=True)
    assert user.document.selected == (3,)
    user.click(MIN_MAX)
    assert [methods(user, name) for name in ("age", "pay")] == [["minmax"], ["minmax"]]


def test_ticking_a_column_keeps_the_search(user):
    user.click("2 of 2 ticked")
    user.space.columns.search.setText("a")
    user.click_column("pay", on_tick=True)
    assert (user.document.current, user.space.columns.search.text()) == (3, "a")


def test_groups_for_a_fill_alone_are_not_said_to_be_scaled_apart(user):
    user.add_step("the column's median")
    user.set_step_rows(("Separately for each", "team"))
    assert "each scaled by itself" not in user.reads()
    user.set_rows(("Separately for each", "team"))
    assert "each scaled by itself" in user.reads()


def test_text_is_not_offered_a_mean_to_fill_its_blanks(user):
    user.click_column("team")
    user.add_step("the commonest value")
    assert user.find("the commonest value").isEnabled()
    assert not user.find("the column's mean").isEnabled()


def test_a_step_follows_the_groups_of_all_rows_unless_it_has_its_own(user):
    user.click(MIN_MAX)
    user.set_rows(("Separately for each", "team"))
    assert results(user) == [0, 0, 0.25, 1, 1]
    user.set_step_rows(("Separately for each", "no groups"))
    assert results(user) == [0, 0.425, 0.25, 0.575, 1]
    plan = user.document.plan
    user.set_step_rows()
    assert user.document.plan is plan


def test_a_step_learns_from_the_rows_that_a_rule_does_not_pick(user):
    def all_but_red(_):
        user.pick("Learn from", "the rows where team")
        user.tick("Values for Learn from", "red")
        user.click("Is not, for Learn from")
        user.wait()
        assert "2 reference rows" in user.reads()
        user.click("OK")

    user.in_next_dialog(all_but_red)
    user.click("Columns and rows of the step")
    assert results(user)[1::2] == [-1, 1]


def test_a_method_that_cannot_work_says_so_before_it_is_chosen(newcomer, write):
    newcomer.open(write("n,x\na,0\nb,4\nc,9.5\n"))
    choose(newcomer, "Box-Cox: needs values above 0, but would get 0 from “x”")
    choose(newcomer, "Logarithm")
    assert newcomer.document.shown.after is None
    newcomer.click("Leave them blank")
    assert newcomer.document.shown.after.count == 2
    choose(newcomer, "Box-Cox")
    assert newcomer.document.shown.after is None  # it asks again
    newcomer.click("Undo")
    for tab in ("overview", "qq"):
        newcomer.menu(tab)
        assert not newcomer.window.grab().isNull()


def test_the_qq_plot_straightens_and_saving_warns_of_data(user, tmp_path):
    choose(user, "Quantile (ranks)")
    user.pick("Shape", "Bell")
    user.menu("qq")
    view = user.space.plots.views[4]
    assert view.before.chart.marks[-1].ys.tolist() == [18, 28, 35, 41, 58]
    scores, values = view.after.chart.marks[-1].xs, view.after.chart.marks[-1].ys
    assert values == pytest.approx(scores)
    user.in_next_dialog(user.choosing(tmp_path / "r.json"))
    user.menu("recipe")
    assert "values from your data" in user.window.banner.text()


def test_in_an_index_a_logarithm_goes_before_the_goalposts(newcomer):
    newcomer.click("Example: An index")
    newcomer.click_column("Income per head")
    newcomer.add_step("Logarithm")
    assert methods(newcomer) == ["log", "minmax"]
    assert (newcomer.document.shown.after.min, newcomer.document.shown.after.max) == (0, 1)


def test_a_job_lays_down_its_steps_for_all_columns_alike(user):
    user.pick("For", "Omics")
    assert user.cards() == ["Fill blanks", "Same total (sum)", "Generalised log", "Scale"]
    user.click_column("pay")
    user.click(Z)
    assert methods(user, "age")[-1] == "standard"


def test_a_step_past_the_limit_is_refused(user):
    user.click_column("pay")
    for _ in range(MAX_STEPS - 1):
        user.add_step("Arcsinh")
    user.click("Add a step")
    assert f"up to {MAX_STEPS} steps" in user.window.banner.text()
    user.window.banner.hide()
    user.click_column("age")
    user.add_step("Arcsinh", "all ticked")
    assert f"up to {MAX_STEPS} steps" in user.window.banner.text()
    assert methods(user) == ["standard"]


def test_with_a_recipe_the_card_has_its_numbers_and_no_form(user, write, tmp_path):
    user.click(MIN_MAX)
    user.in_next_dialog(user.choosing(tmp_path / "r.json"))
    user.menu("recipe")
    user.open(write("age,pay\n38,1360\n28,2125\n", "june.csv"))
    use = user.choosing(tmp_path / "r.json"), lambda _: [user.wait(), user.click("Use the recipe")]
    user.in_next_dialog(*use)
    user.menu("use")
    assert "(age − 18) ÷ 40" in user.reads()
    for name, kind in (("High end", QLineEdit), (ROBUST, QWidget), ("Add a step", QWidget)):
        with pytest.raises(LookupError):
            user.find(name, kind)


def test_the_check_up_tells_of_blanks_that_no_step_fills(user, write, tmp_path):
    def look(_):
        user.wait()
        assert "1 cell has no number" in user.reads()
        assert "no blank to fill" not in user.reads()
        user.click("Use the recipe")

    user.add_step("the column's median", "this column")
    assert "no blank to fill" in user.reads()
    user.in_next_dialog(user.choosing(tmp_path / "r.json"))
    user.menu("recipe")
    user.open(write("age,pay\n38,1360\n28,\n30,2125\n", "june.csv"))
    user.in_next_dialog(user.choosing(tmp_path / "r.json"), look)
    user.menu("use")


def test_the_tab_key_goes_down_the_cards_and_every_stop_has_a_name(user, qtbot):
    user.add_step("Bands")
    with qtbot.waitActive(user.window):
        user.window.activateWindow()
    qtbot.wait(50)  # for the layout
    panel, stops = user.space.steps, []
    user.find("Change the rows").setFocus()
    while panel.isAncestorOf(focus := QApplication.focusWidget()) and focus not in stops:
        stops.append(focus)
        qtbot.keyClick(focus, Qt.Key.Key_Tab)
    names = [stop.accessibleName() or stop.text() for stop in stops]
    assert all(names)
    assert {"Move, reset or remove", "Or cut at", f"Step 2: {Z}", "Add a step"} <= set(names)
    tops = [stop.mapTo(panel, stop.rect().center()).y() for stop in stops]
    assert (np.diff(tops) > -3).all()
    qtbot.keyClick(user.find(f"Step 2: {Z}"), Qt.Key.Key_Space)
    assert user.cards() == ["Bands", "Scale"]


def test_a_table_just_opened_has_eight_tab_stops_in_the_side_panels(user, qtbot):
    with qtbot.waitActive(user.window):
        user.window.activateWindow()
    user.space.columns.take_focus()
    stops = []
    while (focus := QApplication.focusWidget()) not in stops:
        stops.append(focus)
        qtbot.keyClick(focus, Qt.Key.Key_Tab)
    sides = user.space.columns, user.space.steps
    assert [sum(map(side.isAncestorOf, stops)) for side in sides] == [2, 6]


def test_undo_and_redo_work_nothing_out(user):
    previews = [user.document.preview]
    user.click(MIN_MAX)
    user.type("High end", "1234")
    user.document.end_gesture()
    previews.append(user.document.preview)
    for entry in ("undo", "undo", "redo", "redo"):
        user.window.menus.actions[entry].trigger()
        assert user.document.is_current
        assert user.document.fitting.task is None
        previews.append(user.document.preview)
    assert (previews[3], previews[5]) == (previews[0], previews[1])


def test_the_plots_show_the_data_after_any_step_and_the_export_keeps_all(user, exported):
    def highest():
        return user.space.plots.views[0].drawings[1].histogram.edges[-1]

    user.click(MIN_MAX)
    user.add_step("Logarithm")
    user.click("Show the data after a step")
    user.choose("Step 1: Logarithm")
    assert highest() == pytest.approx(np.log(58))
    user.space.tables.show_page(user.space.statistics)
    assert "both steps" in user.reads().splitlines()
    user.pick("Base", "10")
    assert highest() == pytest.approx(np.log10(58))
    assert exported().age.max() == 1
    user.add_step("Arcsinh")
    assert user.find("all 3 steps ▾")
    assert highest() == pytest.approx(1)


def test_a_steps_dialog_is_the_only_window_that_shows(user, shown_windows):
    user.in_next_dialog(user.clicking("Cancel"))
    user.window.bench.steps.change_scope(0)
    assert shown_windows == ["StepScopeDialog"]
