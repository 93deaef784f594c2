import warnings
from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import RepeatedKFold, RepeatedStratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from core.base.messages import Refusal
from core.guidance import pipeline, trials
from core.guidance.dataset import dataset_of
from core.guidance.descent import descend_both, telling_pair
from core.guidance.structure import look_at
from core.guidance.target import likely_target
from core.guidance.trials import try_model
from core.guidance.verdict import Score, p_value, verdict_on
from core.steps.scale.minmax import MinMax
from core.preview.table import preview_of
from core.reading.read import read_table
from core.plan.plan import Plan
from core.pipeline.rows import RowSets
from core.plan.rules import MarkedSplit, RowPlan, Values
from core.plan.score import Fill
from core.plan.step import Step
from core.table.corrections import corrected
from resources import example_tables
from resources.examples import OTHER_EXAMPLES


def said(messages):
    return " ".join(map(str, messages))


@pytest.fixture
def one_repeat(monkeypatch):
    monkeypatch.setattr(trials, "_REPEATS", 1)


def test_wine_scores_equal_scikit_learns_and_scaling_wins():
    table = read_table(OTHER_EXAMPLES[0].snippet())
    trial = try_model(table, Plan.default_for(table), 13, "knn")
    wine = example_tables.wine()
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=3, random_state=1)
    model = make_pipeline(StandardScaler(), KNeighborsClassifier())
    expected = cross_val_score(model, wine.iloc[:, :13], wine["cultivar"], cv=folds)
    assert trial.scores[1].folds == pytest.approx(expected)
    assert "clear win: “Standard” gains 25." in said(trial.verdict)
    assert trial.guess == pytest.approx(71 / 178, abs=1e-3)  # the commonest cultivar's share


def test_held_out_rows_and_the_target_never_reach_the_fit(read, monkeypatch, one_repeat):
    table = read("x,y\n" + "".join(f"{n}.5,{n * n}.25\n" for n in range(50)))
    fitted, fit = [], MinMax.fit

    def watch(self, samples, settings):
        fitted.append(set(samples.values))
        return fit(self, samples, settings)

    monkeypatch.setattr(MinMax, "fit", watch)
    try_model(table, Plan.default_for(table), 1, "linear")
    xs, folds = table.columns[0].values, RepeatedKFold(n_splits=10, n_repeats=1, random_state=1)
    # The folds run side by side, in any order.
    assert sorted(map(sorted, fitted)) == sorted(sorted(xs[train]) for train, _ in folds.split(xs))


def test_a_trial_has_no_result_where_the_export_has_none(read):
    table = read("x\n1\n100\n0\n10\n")
    plan, steps = Plan.default_for(table), (Step.read("log"), Step.read("minmax:clip=true"))
    data = dataset_of(table, plan, RowSets(), None, np.arange(4), 100)
    features = data.features([steps], held_out=np.array([2, 3]))
    np.testing.assert_equal(features.ravel(), [0, 1, np.nan, 0.5])


def test_a_trial_scales_within_groups(read, one_repeat):
    rows = (
        f"{site},{site * 100 + n % 2 + n / 1000},{'ab'[n % 2]}"
        for site in range(30)
        for n in range(6)
    )
    table = read("\n".join(["site,x,kind", *rows]))
    plan = Plan.default_for(table).with_rows(RowPlan(groups=(0,)))
    unscaled, standard, *_ = try_model(table, plan, 2, "linear").scores
    assert standard.mean > 0.9 > 0.6 > unscaled.mean


def test_blanks_rare_classes_a_split_and_slow_learning_are_stated(read, one_repeat):
    rows = [f"a,{n * 7 % 11}.5,{'pq'[n % 2]}" for n in range(12)]
    table = read("\n".join(["part,x,kind", *rows, "a,,p", "a,1,NA", "a,2,rare", "b,3,p"]))
    plan = Plan.default_for(table).with_rows(RowPlan(split=MarkedSplit(Values(0, ("a",)))))
    plan = plan.changed([1], lambda column: column.with_steps((Step.read("sqrt"),)))
    trial = try_model(table, plan, 2, "svm")
    for words in ("training rows", "1 row has no", "1 blank", "with under 7 rows: 2"):
        assert words in said(trial.notices)
    assert trial.scores[-1].method == "plan"


def test_settings_that_the_window_refuses_get_no_score_and_none_is_a_class(read, one_repeat):
    table = read("x,pain\n" + "".join(f"{n - 9}.5,{['None', 'Mild'][n % 2]}\n" for n in range(30)))
    plan = Plan.default_for(table).changed([0], lambda c: c.with_steps((Step.read("log"),)))
    trial = try_model(table, plan, 1, "knn")
    assert trial.scores[-1].method == "maxabs"
    assert "“Your settings” is left out. “x” has no result" in said(trial.notices)
    assert "of no use" in said(trial.notices)


def test_blanks_are_filled_from_the_training_rows_alone():
    fitted = pipeline.pipeline("linear", classes=False).fit(np.array([[1.0], [2], [9]]), [1, 2, 9])
    assert fitted[:-1].transform(np.array([[np.nan], [500]])).ravel().tolist() == [2, 500]


def test_a_sample_and_a_model_that_does_not_converge_are_stated(read, monkeypatch, one_repeat):
    monkeypatch.setitem(trials._MOST_ROWS, "svm", 100)
    monkeypatch.setattr(pipeline, "_SVM_ITERATIONS", 2)
    table = read("x,y\n" + "".join(f"{n}.5,{n * 7 % 31}.25\n" for n in range(150)))
    notices = said(try_model(table, Plan.default_for(table), 1, "svm").notices)
    assert "sample of 100 of the 150" in notices
    assert "did not finish learning in 10 of 10" in notices


@pytest.mark.parametrize("model", trials.MODELS)
@pytest.mark.parametrize("classes", [True, False])
def test_every_model_learns_an_easy_target(model, classes):
    features = np.linspace(-1.7, 1.7, 40)[:, None]
    target = (features[:, 0] > 0) * 1.0 if classes else features[:, 0] * 5e5
    with warnings.catch_warnings(action="ignore"):
        fitted = pipeline.pipeline(model, classes=classes).fit(features, target)
    assert fitted.score(features, target) > 0.9


def test_a_target_of_unique_labels_is_refused(read):
    table = read("name,x\n" + "".join(f"n{n},{n}.5\n" for n in range(30)))
    with pytest.raises(Refusal, match="choose another target"):
        try_model(table, Plan.default_for(table), 0, "knn")


def test_a_gain_that_a_plain_t_test_would_crown_is_within_the_noise():
    unscaled = Score("none", "No scaling", np.full(30, 0.7))
    scaled = Score("standard", "Standard", 0.72 + np.tile([-0.04, 0.04], 15))
    # t = 0.02 / sqrt((1/30 + 1/9) * 0.0016 * 30/29) = 1.2935, with 29 degrees of freedom.
    assert p_value(scaled, unscaled, 1 / 9) == pytest.approx(0.206, abs=1e-3)
    assert p_value(scaled, unscaled, 0) < 0.05
    assert "no winner" in said(verdict_on([unscaled, scaled], 1 / 9, classes=True))
    steady = Score("robust", "Robust", 0.71 + np.tile([-0.001, 0.001], 15))
    assert "clear win: “Robust” gains 1.0" in said(
        verdict_on([unscaled, scaled, steady], 1 / 9, classes=True)
    )
    worse = replace(scaled, folds=scaled.folds - 0.3)
    assert "clearly hurts" in said(verdict_on([unscaled, worse], 1 / 9, classes=True))


def test_one_column_takes_all_the_distance_until_it_is_scaled():
    table = read_table(OTHER_EXAMPLES[0].snippet())
    structure = look_at(table, Plan.default_for(table), "kmeans")
    assert structure.before.shares[structure.names.index("proline")] > 0.99
    assert structure.after.shares == pytest.approx(np.full(13, 1 / 13))
    assert set(structure.after.clusters) == {0, 1, 2}


def test_descent_zigzags_unscaled_and_arrives_at_once_scaled():
    table = read_table(OTHER_EXAMPLES[1].snippet())
    preview = preview_of(table, Plan.default_for(table))
    x, y = telling_pair(preview, 5)
    before, after = descend_both(preview, x, y, 5)
    assert before.steps > 300
    assert after.steps <= 5
    turns = np.diff(np.sign(np.diff(before.path[:20], axis=0)), axis=0)
    assert turns.all(axis=0).any()
    inputs = np.column_stack(
        [table.columns[x].values, table.columns[y].values, np.ones(table.height)]
    )
    assert before.best == pytest.approx(np.linalg.lstsq(inputs, table.columns[5].values)[0][:2])


def test_the_drawn_walk_is_a_few_points_of_the_real_one():
    table = read_table(OTHER_EXAMPLES[1].snippet())
    preview = preview_of(table, Plan.default_for(table))
    x, y = telling_pair(preview, 5)
    walk, _ = descend_both(preview, x, y, 5)
    curvature = np.cov([table.columns[x].values, table.columns[y].values])
    points = [walk.path[0] - walk.best]
    while points[-1] @ curvature @ points[-1] > 1e-4 * (points[0] @ curvature @ points[0]):
        points.append(points[-1] - 2 / np.trace(curvature) * curvature @ points[-1])
    assert walk.steps == len(points) - 1
    assert len(walk.path) <= 25
    np.testing.assert_allclose(walk.path[:-1] - walk.best, points[: -1 : walk.stride], rtol=1e-6)


def test_a_trial_holds_while_only_the_methods_change(read, one_repeat):
    table = read("x,z,y\n" + "".join(f"{n}.5,{n * 7 % 31}.5,{n * n}.25\n" for n in range(30)))
    plan = Plan.default_for(table).matching("sample").with_target(2)
    trial = try_model(table, plan, 2, "linear")
    assert trial.in_use(plan).method == "standard"
    for score in trial.scores:
        using = trial.using(plan, score)
        assert (trial.holds_for(table, using), trial.in_use(using)) == (True, score)
    mixed = plan.changed([0], lambda column: column.with_steps((Step.read("log"),)))
    assert "not among those tried" in said(trial.remarks_on(mixed))
    for other in (
        plan.changed([0], lambda column: column.with_tick(False)),
        plan.with_target(1),
        replace(plan, fill=Fill("mean")),
        replace(plan, omitted=frozenset({3})),
    ):
        assert not trial.holds_for(table, other)
    assert not trial.holds_for(corrected(table, 0, 2, "9"), plan)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ("name kind size weight", "kind"),
        ("kind size stars", "stars"),
        ("size weight name", "weight"),
    ],
)
def test_labels_are_the_likeliest_target(read, columns, expected):
    cells = {
        "name": "n{n}",
        "kind": "k{few}",
        "size": "{n}.5",
        "weight": "{n}.25",
        "stars": "{few}",
    }
    line = ",".join(cells[name] for name in columns.split())
    rows = (line.format(n=n, few=n % 5 + 1) for n in range(40))
    table = read("\n".join([columns.replace(" ", ","), *rows]), header_row=1)
    target = likely_target(table, Plan.default_for(table))
    assert table.names[target] == expected
