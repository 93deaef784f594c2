"""Our methods and the models on offer, as scikit-learn estimators. Importing this is slow."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import TransformedTargetRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

from core.base.arrays import Floats
from core.base.messages import Refusal, phrase
from core.scaling.fit import fit_chains
from core.scaling.step import FittedStep, Step

Chains = Sequence[tuple[Step, ...]]  # the steps of each feature


class StepScaler(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Learns each column's steps from the rows that it is fitted on, and from no others."""

    def __init__(self, chains: Chains) -> None:
        self.chains = chains

    def fit(self, features: Floats, target: object = None) -> Self:
        self.links_: dict[int, list[FittedStep]] = {}
        ordered, alike = np.sort(features, axis=0).T, defaultdict(list)
        for index, steps in enumerate(self.chains):
            if steps and not np.isnan(ordered[index, 0]):
                alike[steps].append(index)
        for steps, indices in alike.items():
            chains = fit_chains(steps, [ordered[i][~np.isnan(ordered[i])] for i in indices])
            for index, chain in zip(indices, chains, strict=True):
                if chain.has_failed:
                    raise Refusal(chain.remarks[-1].about(column=phrase("a column")))
                self.links_[index] = chain.links
        return self

    def transform(self, features: Floats) -> Floats:
        results = features.copy()
        for index, links in self.links_.items():
            for link in links:
                results[:, index] = link.apply(results[:, index])
        return results


def preparation(chains: Chains) -> list[tuple[str, Any]]:
    return [
        ("scale", StepScaler(chains)),
        ("fill", SimpleImputer(strategy="median", keep_empty_features=True)),
    ]


def pipeline(chains: Chains, model: str, *, classes: bool) -> Any:
    return Pipeline(
        [*preparation(chains), ("model", _classifier(model) if classes else _regressor(model))]
    )


def has_converged(fitted: Any) -> bool:
    model = getattr(fitted["model"], "regressor_", fitted["model"])
    limit, used = getattr(model, "max_iter", None), getattr(model, "n_iter_", None)
    return limit is None or used is None or bool(np.max(used) < limit)


# Everything is at scikit-learn's defaults, but for a seed, and a stop that keeps Cancel alive.
_SVM_ITERATIONS = 1_000_000


def _classifier(model: str) -> Any:
    return {
        "knn": KNeighborsClassifier(),
        "linear": LogisticRegression(),
        "svm": SVC(max_iter=_SVM_ITERATIONS),
        "network": MLPClassifier(random_state=1),
    }[model]


def _regressor(model: str) -> Any:
    # These two fail on a target in large units, which would hide what scaling the features does.
    needy = {"svm": SVR(max_iter=_SVM_ITERATIONS), "network": MLPRegressor(random_state=1)}
    if model in needy:
        return TransformedTargetRegressor(needy[model], transformer=StandardScaler())
    return KNeighborsRegressor() if model == "knn" else Ridge()
