"""Each job's example, from the start page to the exported file, led by the notice line."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QComboBox
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler

from core.base.messages import Refusal
from core.plan.jobs import JOBS
from core.table.corrections import corrected
from gui.kit.notice_parts import TwoLineLabel
from gui.state.example_files import write_example
from resources.examples import JOB_EXAMPLES
from tests.gui.dialogs.test_attach import from_file
from tests.gui.plots.test_plates import drag


def start(user, title):
    user.click(f"Example: {title}")
    assert user.find("For", QComboBox).currentText() == title
    return user.document.table.source.origin


def told(user):
    """The notice that is on show."""
    return user.window.banner.findChild(TwoLineLabel).text()


def scaled(path):
    return pd.read_csv(path.with_stem(f"{path.stem}_scaled"))


def export(user):
    user.in_next_dialog(user.clicking("Export"))
    user.click("Export data")
    return scaled(user.document.table.source.origin)


def as_metaboanalyst(peaks):
    areas = peaks.T.replace(0, np.nan)
    areas = areas.fillna(areas.min() / 5)
    shares = 1000 * areas.div(areas.sum(axis=1), axis=0)
    logs = np.log10((shares + np.hypot(shares, shares.min(axis=None) / 10)) / 2)
    return ((logs - logs.mean()) / np.sqrt(logs.std())).T


def test_the_examples_cover_the_jobs():
    assert [example.job for example in JOB_EXAMPLES] == list(JOBS)


def test_loans_are_made_ready_for_a_model_and_so_is_the_test_file(newcomer):
    path = start(newcomer, "Machine learning")
    for remedy in ("Confirm", "Encode", "Drop"):
        newcomer.click(remedy)
        assert "open your test file" in told(newcomer)
    assert "Ready for a model" in newcomer.reads()
    results = [export(newcomer)]
    (menu := newcomer.window.menus.files).popup(newcomer.window.pos())
    newcomer.qtbot.waitUntil(lambda: "loans_test.csv" in [a.text() for a in menu.actions()])
    newcomer.choose("loans_test.csv")
    newcomer.click("Use and export")
    results.append(scaled(test := path.with_stem("loans_test")))

    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    reference = make_column_transformer(
        (numbers, ["age", "income", "years_employed", "amount"]),
        (OneHotEncoder(sparse_output=False), ["home", "purpose"]),
        verbose_feature_names_out=False,
    ).fit(train := pd.read_csv(path))
    names = list(reference.get_feature_names_out())
    assert results[0].pop("repaid").equals(train.repaid)
    for result, table in zip(results, (train, pd.read_csv(test)), strict=True):
        assert table.income.isna().any()
        assert sorted(result) == sorted(names)
        np.testing.assert_allclose(result[names], reference.transform(table), atol=1e-9)


def test_answers_in_words_become_t_scores(newcomer):
    path = start(newcomer, "A survey")
    newcomer.in_next_dialog(newcomer.clicking("Use these numbers"))
    newcomer.click("Give them numbers…")
    newcomer.in_next_dialog(newcomer.clicking("Tick all", "OK"))
    newcomer.click("Add a score…")
    assert "“I feel worried” runs against" in told(newcomer)
    newcomer.click("Reverse it")
    assert "For T-scores" in told(newcomer)
    newcomer.add_step("z-scores (standardise)")
    newcomer.click("T-scores")
    assert not newcomer.window.banner.text()

    points = {"Never": 1, "Rarely": 2, "Sometimes": 3, "Often": 4, "Always": 5}
    items = pd.read_csv(path).filter(like="I feel").map(points.get)
    items["I feel worried"] = 6 - items["I feel worried"]
    mean, result = items.mean(axis=1), export(newcomer)
    np.testing.assert_allclose(result[items.columns], items)
    np.testing.assert_allclose(result.iloc[:, -1], 50 + 10 * (mean - mean.mean()) / mean.std())


def test_raw_indicators_become_a_ranking(newcomer):
    path = start(newcomer, "An index")
    newcomer.click_column("Unemployment (%)")
    newcomer.click("Lower is better")
    newcomer.click_column("Doctors")
    newcomer.add_step("Divide by a column")
    newcomer.pick("Column to divide by", "Population")
    newcomer.click_column("Income per head")
    newcomer.add_step("Logarithm")
    newcomer.in_next_dialog(newcomer.clicking("OK"))
    newcomer.click("Add a score…")
    assert not newcomer.window.banner.text()
    assert "Weights" in newcomer.reads()
    assert "alpha" not in newcomer.reads()

    towns, result = pd.read_csv(path), export(newcomer)
    _, people, doctors, income, life, unemployment = (towns[name] for name in towns)
    assert income.skew() > 2
    parts = np.column_stack([doctors / people, np.log(income), life, -unemployment])
    index = pd.Series(MinMaxScaler().fit_transform(parts).mean(axis=1))
    np.testing.assert_allclose(result.iloc[:, -2], index)
    assert list(result.iloc[:, -1]) == list(index.rank(ascending=False))
    assert result.Population.equals(people)


def test_a_peak_table_and_its_sheet_give_a_pca_by_class(newcomer):
    path = start(newcomer, "Omics")
    newcomer.in_next_dialog(from_file(newcomer, "samples.csv"))  # in the folder that it opens on
    newcomer.click("Attach a sheet…")
    assert newcomer.find("Colour by", QComboBox).currentText() == "class"
    assert "Drop poor columns" in told(newcomer)
    newcomer.add_step("Drop poor columns")

    peaks, result = pd.read_csv(path, index_col=[0, 1, 2]), export(newcomer)
    expected = as_metaboanalyst(peaks[peaks.replace(0, np.nan).isna().mean(axis=1) < 0.5])
    assert len(expected) < len(peaks)
    pd.testing.assert_frame_equal(result.set_index(peaks.index.names), expected)


def test_the_peaks_are_right_without_a_further_click(newcomer):
    peaks = pd.read_csv(start(newcomer, "Omics"), index_col=[0, 1, 2])
    assert "The 20 samples are “S01” to “S20”" in told(newcomer)
    result = export(newcomer).set_index(peaks.index.names)
    pd.testing.assert_frame_equal(result, as_metaboanalyst(peaks))


def test_the_offer_to_transpose_comes_before_the_warnings_that_it_would_end(newcomer, tmp_path):
    (omics,) = (example for example in JOB_EXAMPLES if example.job == "omics")
    newcomer.open(write_example(omics, [tmp_path]))
    assert "values are 0" in newcomer.window.banner.text()
    assert "a column for each sample" in told(newcomer)


def test_a_survey_that_is_exported_too_soon_says_what_comes_first(newcomer):
    start(newcomer, "A survey")
    newcomer.click("Export data")
    assert told(newcomer).startswith("There are no results to save yet")
    assert newcomer.find("Give them numbers…")


def test_the_export_of_plates_says_if_no_control_is_marked(newcomer):
    said = []
    start(newcomer, "Lab plates")
    for _ in range(2):
        newcomer.in_next_dialog(lambda dialog: (said.append(newcomer.reads()), dialog.reject()))
        newcomer.click("Export data")
        drag(newcomer, (-1, 1))
    assert ["not percent of control" in text for text in said] == [True, False]


def test_a_corrected_peak_table_gets_the_offer_to_transpose(newcomer, write):
    rows = "".join(
        f"\n{n},{100.5 + n},{'' if n % 5 else n + 0.5},{n * n + 9},{n * n + 7},{n * n + n + 2}"
        for n in range(1, 30)
    )
    newcomer.open(write("ID,m/z,neutral mass,WT_1,WT_2,KO_1" + rows))
    newcomer.document.change_table("", lambda table, plan: (corrected(table, 0, 3, "11"), plan))
    newcomer.wait()  # transposing would lose that, so it is only offered
    newcomer.pick("For", "Omics")
    assert newcomer.document.plan.ticked == (3, 4, 5)
    assert "a column for each sample" in told(newcomer)


def test_a_readers_grids_become_percent_of_control(newcomer):
    path = start(newcomer, "Lab plates")
    drag(newcomer, (-1, 1))
    assert "click Blank" in told(newcomer)
    newcomer.click("Blank")
    drag(newcomer, (-1, 0))
    assert not newcomer.window.banner.text()

    grids = [pd.read_csv(path, skiprows=skip, nrows=8, index_col=0) for skip in (6, 17)]
    expected = [100 * (g - g["1"].mean()) / (g["2"].mean() - g["1"].mean()) for g in grids]
    np.testing.assert_allclose(export(newcomer).value, np.ravel(expected), atol=1e-9)


def test_prices_with_the_newest_on_top_start_at_100(newcomer):
    path = start(newcomer, "A time series")
    assert "gaps" in told(newcomer)
    newcomer.add_step("the number before, in time")
    assert not newcomer.window.banner.text()

    prices = pd.read_csv(path, index_col="Date")
    assert prices.index.is_monotonic_decreasing
    assert prices.isna().any().all()
    filled = prices.sort_index().ffill()
    expected = (100 * filled / filled.iloc[0])[::-1]
    pd.testing.assert_frame_equal(export(newcomer).set_index("Date"), expected)


@pytest.mark.parametrize("example", JOB_EXAMPLES, ids=lambda example: example.job)
def test_the_next_step_outlasts_edits_until_it_is_dismissed(newcomer, example):
    start(newcomer, str(example.title))
    step = told(newcomer)
    newcomer.click_column(newcomer.document.plan.names[newcomer.document.current], on_tick=True)
    newcomer.menu("undo")
    assert told(newcomer) == step
    newcomer.click("Dismiss the message")
    newcomer.menu("redo")
    assert step not in newcomer.window.banner.text()


def test_an_example_never_replaces_a_file(tmp_path):
    path = write_example(JOB_EXAMPLES[0], [tmp_path])
    path.write_text("mine")
    (test := path.with_stem("loans_test")).unlink()
    assert write_example(JOB_EXAMPLES[0], [tmp_path]).read_text() == "mine"
    assert test.exists()


def test_a_folder_that_takes_no_files_is_passed_over(tmp_path, write):
    barred = write("a file, where a folder should be")
    assert write_example(JOB_EXAMPLES[0], [barred, tmp_path / "own"]).is_relative_to(
        tmp_path / "own"
    )
    with pytest.raises(Refusal, match=r"loans_train\.csv was not saved"):
        write_example(JOB_EXAMPLES[0], [barred])
