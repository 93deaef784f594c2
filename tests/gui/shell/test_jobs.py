from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QApplication, QComboBox

from core.plan.jobs import JOBS, set_up
from tests.gui.panels.test_drawer import statistics
from tests.gui.panels.test_scores import RATINGS


def match(user, programs):
    menu = user.window.menus.submenus["match"]
    with user.qtbot.waitSignal(user.document.sd_chosen):
        next(action for action in menu.actions() if programs in action.text()).trigger()
    user.wait()


def results(user, name):
    return user.document.preview.columns[user.document.plan.names.index(name)].results()


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_a_job_is_one_step_for_undo_and_anything_puts_the_usual_steps_back(user, job):
    plan, listed = user.document.plan, user.listed()
    user.pick("For", str(job.label))
    assert user.document.plan != plan
    user.menu("undo")
    assert (user.document.plan, user.find("For", QComboBox).currentText()) == (plan, "Anything")
    user.menu("redo")
    user.pick("For", "Anything")
    plan = user.document.plan
    assert (user.listed(), len(plan.active_steps), bool(plan.rows)) == (listed, 1, False)


def test_controls_and_blanks_that_a_column_names_give_percent_of_control(newcomer, write):
    kinds = ["blank", "control", "dose"]
    wells = pd.MultiIndex.from_product(
        [["P1", "P2", "P3"], kinds, list("abcd")], names=["plate", "type", "n"]
    )
    readings = np.random.default_rng(0).normal(np.tile(np.repeat([0.1, 1.2, 0.6], 4), 3), 0.02)
    newcomer.open(write(pd.DataFrame({"absorbance": readings}, wells).to_csv()))
    newcomer.pick("For", "Lab plates")

    def choose(_):
        newcomer.pick("Separately for each", "plate")
        newcomer.pick("Against", "the rows where type")
        newcomer.tick("Values for Against", "control")
        newcomer.click("OK")

    newcomer.in_next_dialog(choose)
    newcomer.click("Choose the rows…")
    newcomer.add_step("Subtract a baseline")
    newcomer.set_step_rows(("Learn from", "the rows where type", "blank"))
    means = results(newcomer, "absorbance").reshape(3, 3, 4).mean(axis=2)
    np.testing.assert_allclose(means[:, :2], [[0, 100]] * 3, atol=1e-9)


def test_in_omics_the_advice_is_one_method_for_all(newcomer):
    newcomer.click("Example: Omics")
    newcomer.click("Robust (median and IQR)")
    newcomer.menu("which")
    newcomer.qtbot.waitUntil(lambda: newcomer.reads().count("Glog → Pareto") == 60)
    newcomer.click("Use all suggestions")
    plan = newcomer.document.plan
    assert {tuple(s.method.id for s in plan.scalers(p)) for p in plan.ticked} == {
        ("glog", "pareto")
    }


def test_one_setting_gives_every_step_and_the_statistics_n_minus_1(user):
    ages = np.array([18, 35, 28, 41, 58])
    match(user, "SPSS")
    assert [statistics(user)[f"age, {side}"][3] for side in ("before", "after")] == [
        f"{ages.std(ddof=1):.2f}".rstrip("0"),
        "1",
    ]
    for click in (
        "0 to 1 (min-max, normalise)",
        "z-scores (standardise)",
        "More settings",
        "T-scores",
    ):
        user.click(click)
    user.step_menu("Reset")
    assert results(user, "age") == pytest.approx((ages - ages.mean()) / ages.std(ddof=1))
    assert np.nanstd(results(user, "pay"), ddof=1) == pytest.approx(1)
    user.click("Move, reset or remove")
    with pytest.raises(StopIteration):  # as the table's kind of SD is nothing to reset
        user.choose("Reset")
    QApplication.activePopupWidget().close()


def test_the_match_is_remembered_but_a_job_s_is_not(launch, write):
    kinds = []
    for act in (lambda u: u.pick("For", "A survey"), lambda u: match(u, "SPSS"), lambda u: None):
        user = launch()
        # A file of its own, or the earlier window's work on it might come back.
        user.open(write("x,y\n1.5,2\n4,7.5\n9,3\n6,1\n", f"{len(kinds)}.csv"))
        kinds.append(user.document.plan.sd)
        act(user)
    assert kinds == ["population", "population", "sample"]


def test_a_change_of_job_keeps_reversed_items_and_what_the_user_unticked(newcomer, write):
    newcomer.open(write(RATINGS))
    newcomer.pick("For", "A survey")
    newcomer.pick("For", "Machine learning")
    newcomer.click_column("calm", on_tick=True)
    newcomer.pick("For", "A survey")
    newcomer.click_column("worried")
    newcomer.click("Reverse a rating")
    plan = newcomer.document.plan
    assert set_up(replace(plan, job=None), JOBS["survey"]) == plan
    newcomer.pick("For", "An index")
    assert [newcomer.listed()[name] for name in ("cheerful", "calm")] == ["0 to 1", "not scaled"]
