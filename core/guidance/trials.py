"""Scoring a model under each scaling, by cross-validation."""

import warnings
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Indices
from core.guidance.dataset import dataset_of, holds_classes, open_rows, target_values
from core.guidance.verdict import Score, verdict_on
from core.messages import Message, Refusal, error, excerpt, note, warning
from core.methods import MAIN_METHODS
from core.plan import Plan
from core.progress import Progress, stage, unwatched
from core.step import Step
from core.table import Table

MODELS = {
    "knn": "k-nearest neighbours",
    "linear": "Logistic or ridge regression",
    "svm": "Support vector machine",
    "network": "Small neural network",
}
_MOST_ROWS = {"knn": 5000, "linear": 5000, "svm": 2000, "network": 1000}
_FEWEST_ROWS, _SMALLEST_CLASS, _FOLDS, _REPEATS = 12, 3, 10, 3

_Folds = list[tuple[Indices, Indices]]


@dataclass(frozen=True)
class Trial:
    classes: bool  # scored by accuracy if so, or else by R²
    scores: tuple[Score, ...]  # the unscaled data's comes first
    verdict: tuple[Message, ...]
    notices: tuple[Message, ...]


def try_model(
    table: Table,
    plan: Plan,
    target: int,
    model: str,
    classes: bool | None = None,
    progress: Progress = unwatched,
) -> Trial:
    """Compare no scaling, the main methods and the plan, on the same folds."""
    name = excerpt(plan[target].name)
    if classes is None:
        classes = holds_classes(table, plan, target)
    if not classes and not plan[target].can_be_scaled:
        raise Refusal(
            error("{column} holds text, so it can only be predicted as classes.", column=name)
        )
    outcomes = target_values(table, plan, target)
    rows, notices = open_rows(table, plan)
    known = rows[~np.isnan(outcomes[rows])]
    if count := len(rows) - len(known):
        wording = (
            "1 row has no {column} and is left out.",
            "{count:,} rows have no {column} and are left out.",
        )
        notices.append(note(wording, count=count, column=name))
    data = dataset_of(table, plan, target, known, _MOST_ROWS[model])
    features, outcomes = data.features, outcomes[data.rows]
    notices += data.notices
    if classes:
        _, kinds, sizes = np.unique(outcomes, return_inverse=True, return_counts=True)
        common = sizes[kinds] >= _SMALLEST_CLASS
        features, outcomes = features[common], kinds[common].astype(float)
        if count := int((~common).sum()):
            rare = "Rows left out because their class has fewer than {least}: {count:,}."
            notices.append(warning(rare, count=count, least=_SMALLEST_CLASS))
    if len(outcomes) < _FEWEST_ROWS or len(np.unique(outcomes)) < 2:
        refusal = (
            "A fair trial needs at least {least} rows, and a target with two or more values that "
            "repeat if they are classes. {column} does not give that, so choose another target."
        )
        raise Refusal(error(refusal, least=_FEWEST_ROWS, column=name))

    folds = _folds(outcomes, classes=classes)
    how = "Each scaling is learned afresh inside each of {folds} folds, repeated {repeats} times."
    notices.insert(0, note(how, folds=len(folds) // _REPEATS, repeats=_REPEATS))
    candidates = _candidates([plan[position].steps for position in data.positions])
    scores = []
    for done, (method, label, chains) in enumerate(candidates):
        own = stage(progress, done / len(candidates), (done + 1) / len(candidates))
        try:
            values, stuck = _score(features, outcomes, folds, chains, model, classes, own)
        except Refusal as failure:
            notices.append(
                warning("{label} is left out. {cause}", label=label, cause=failure.message)
            )
            continue
        scores.append(Score(method, label, values))
        if stuck:
            unsettled = (
                "With “{label}”, the model did not finish learning in {count} of {folds} runs."
            )
            notices.append(warning(unsettled, label=label, count=stuck, folds=len(folds)))
    if len(scores) < 2 or scores[0].method != "none":
        raise Refusal(error("{cause} Untick the columns with extreme values.", cause=notices[-1]))
    test_share = len(folds[0][1]) / len(folds[0][0])
    return Trial(
        classes, tuple(scores), verdict_on(scores, test_share, classes=classes), tuple(notices)
    )


def _candidates(own: list[tuple[Step, ...]]) -> list[tuple[str, str, list[tuple[Step, ...]]]]:
    found: list[tuple[str, str, list[tuple[Step, ...]]]] = [("none", "No scaling", [()] * len(own))]
    found += [(m.id, m.short_label, [(Step.of(m),)] * len(own)) for m in MAIN_METHODS]
    if all(chains != own for _, _, chains in found):
        return [*found, ("plan", "Your settings", own)]
    return [
        (method, f"{label} (yours)" if chains == own else label, chains)
        for method, label, chains in found
    ]


def _folds(outcomes: Floats, *, classes: bool) -> _Folds:
    from sklearn.model_selection import RepeatedKFold, RepeatedStratifiedKFold

    # Every fold needs each class, or enough numbers to measure a fit by.
    most = np.unique(outcomes, return_counts=True)[1].min() if classes else len(outcomes) // 5
    kind = RepeatedStratifiedKFold if classes else RepeatedKFold
    splitter = kind(n_splits=int(min(_FOLDS, most)), n_repeats=_REPEATS, random_state=1)
    return list(splitter.split(outcomes, outcomes))


def _score(
    features: Floats,
    outcomes: Floats,
    folds: _Folds,
    chains: list[tuple[Step, ...]],
    model: str,
    classes: bool,
    progress: Progress,
) -> tuple[Floats, int]:
    """Give each fold's score, and how many fits did not converge."""
    from core.guidance.pipeline import has_converged, pipeline

    scores, stuck = np.empty(len(folds)), 0
    too_large = Refusal(error("The model cannot handle numbers of this size."))
    for done, (train, test) in enumerate(folds):
        progress(done / len(folds))
        try:
            with warnings.catch_warnings(action="ignore"):  # the user gets our count instead
                fitted = pipeline(chains, model, classes=classes).fit(
                    features[train], outcomes[train]
                )
                scores[done] = fitted.score(features[test], outcomes[test])
        except ValueError as failure:
            raise too_large from failure
        stuck += not has_converged(fitted)
    if not np.isfinite(scores).all():
        raise too_large
    return scores, stuck
