from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication, QComboBox

from core.plan.jobs import JOBS, next_step_of, set_up
from resources.examples import JOB_EXAMPLES
from tests.gui.panels.test_drawer import statistics


def match(user, programs):
    menu = user.window.menus.submenus["match"]
    with user.qtbot.waitSignal(user.document.sd_chosen):
        next(action for action in menu.actions() if programs in action.text()).trigger()
    user.wait()


def results(user, name):
    return user.document.preview.columns[user.document.plan.names.index(name)].results()


@pytest.mark.parametrize("example", JOB_EXAMPLES, ids=lambda example: example.job)
def test_each_job_has_an_example_that_opens_set_up_and_without_trouble(newcomer, example):
    newcomer.click(f"Example: {example.title}")
    assert newcomer.find("For", QComboBox).currentText() == str(example.title)
    assert newcomer.window.banner.text() == str(
        next_step_of(JOBS[example.job], newcomer.document.table)
    )
    assert not [n for shown in newcomer.document.preview.columns.values() for n in shown.notices]


def test_the_examples_cover_the_jobs():
    assert [example.job for example in JOB_EXAMPLES] == list(JOBS)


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


def test_the_plates_example_gives_percent_of_control(newcomer):
    newcomer.click("Example: Lab plates")

    def choose(_):
        newcomer.pick("Separately for each", "plate")
        newcomer.pick("Against", "the rows where type")
        newcomer.tick("Values for Against", "control")
        newcomer.click("OK")

    newcomer.in_next_dialog(choose)
    newcomer.click("Choose the rows…")
    newcomer.add_step("Subtract a baseline")
    newcomer.set_step_rows(("Learn from", "the rows where type", "blank"))
    means = results(newcomer, "absorbance").reshape(3, 5, 6).mean(axis=2)
    np.testing.assert_allclose(means[:, :2], [[0, 100]] * 3, atol=1e-9)


def test_the_series_example_starts_at_100(newcomer):
    newcomer.click("Example: A time series")
    assert [results(newcomer, name)[0] for name in ("bread", "rent", "laptop")] == [100] * 3


def test_in_omics_the_advice_is_one_method_for_all(newcomer):
    newcomer.click("Example: Omics")
    newcomer.click("Robust (median and IQR)")
    newcomer.menu("which")
    assert newcomer.reads().count("Glog → Pareto") == 30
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


def test_a_change_of_job_keeps_reversed_items_and_what_the_user_unticked(newcomer):
    newcomer.click("Example: A survey")
    newcomer.pick("For", "Machine learning")
    newcomer.click_column("calm", on_tick=True)
    newcomer.pick("For", "A survey")
    newcomer.click_column("worried")
    newcomer.click("Reverse a rating")
    plan = newcomer.document.plan
    assert set_up(replace(plan, job=None), JOBS["survey"]) == plan
    newcomer.pick("For", "An index")
    assert [newcomer.listed()[name] for name in ("cheerful", "calm")] == ["0 to 1", "not scaled"]
