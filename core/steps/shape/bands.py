"""Cutting a column into bands that are numbered from 1."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import ClassVar

import numpy as np

from core.base.arrays import Floats
from core.base.messages import Message, error, listed, note, phrase
from core.numbers.format import format_number
from core.steps.contract import Family, Fits, Landmarks, Learned, Method
from core.steps.curves import count_up_to
from core.steps.parameters import Number, NumberList, Settings, WordList
from core.steps.samples import Samples
from core.steps.syntax import Syntax
from core.steps.transformers import Transformers, plus

_MOST_BANDS = 100


class Bands(Method):
    id = "bands"
    family = Family.SHAPE
    label = phrase("Bands")
    short_label = phrase("Bands")
    technical_name = phrase("grouping into bands")
    summary = phrase("Gives each value the number of its band: 1, 2, 3 and so on.")
    when_to_use = phrase("Use it for quartiles, grades, or the cut-offs of a questionnaire.")
    caveat = phrase("It cannot be undone: the differences within a band are lost.")
    is_scaler = is_invertible = False
    changes_shape = merges_values = True
    landmarks = Landmarks.MEDIAN_AND_QUARTILES
    learns: ClassVar[Mapping[str, type]] = {"cuts": list}
    parameters = (
        Number(
            key="count",
            label=phrase("Number of bands"),
            help=phrase("They are cut at percentiles, so that each has as many rows."),
            default=5.0,
            slider=(2, 10),
            notch=1,
        ),
        NumberList(
            key="cuts",
            label=phrase("Or cut at"),
            help=phrase("Each number starts the next band. Type them like 5/10/15."),
        ),
        WordList(
            key="names",
            label=phrase("Names of the bands"),
            help=phrase("Exported in place of the numbers. Type them like low/middle/high."),
            example=phrase("low / middle / high"),
        ),
    )

    def objection(self, settings: Settings) -> Message | None:
        count = len(settings["cuts"]) + 1 if settings["cuts"] else settings["count"]
        if count % 1 or not 2 <= count <= _MOST_BANDS:
            return error(
                "There can be from 2 to {limit} bands. Change their number.", limit=_MOST_BANDS
            )
        if any(low >= high for low, high in pairwise(settings["cuts"])):
            return error("Each cut must be above the one before. Type them like 5/10/15.")
        if len(settings["names"]) not in (0, count):
            return error("There are {count:g} bands. Give each a name, or none.", count=count)
        return None

    def is_learning(self, settings: Settings) -> bool:
        return not settings["cuts"]

    def is_valid(self, learned: Learned) -> bool:
        return bool(len(learned["cuts"]) and (np.diff(learned["cuts"]) >= 0).all())

    def result_labels(self, settings: Settings) -> Sequence[str]:
        return tuple(settings["names"])

    def fit(self, samples: Samples, settings: Settings) -> Fits:
        count = int(settings["count"])
        cuts = np.transpose([_cut(samples, n, count) for n in range(1, count)])
        return Fits({"cuts": np.fromiter(cuts, object, len(cuts))})

    def apply(self, values: Floats, settings: Settings, learned: Learned) -> Floats:
        bands = count_up_to(settings["cuts"] or learned["cuts"], values) + 1.0
        return np.where(np.isnan(values), np.nan, bands)

    def expression(self, x: str, settings: Settings, learned: Learned, syntax: Syntax) -> str:
        cuts = settings["cuts"] or learned["cuts"]
        passed = (syntax.where(f"{x} >= {syntax.number(cut)}", "1", "0") for cut in cuts)
        return f"(1 + 0 * {x} + {' + '.join(passed)})"

    def transformers(self, settings: Settings, learned: Learned) -> Transformers:
        if not settings["cuts"]:
            return note("scikit-learn treats ties in another way. Type the cuts, or choose Python.")
        bins = f"[-np.inf, {', '.join(map(repr, settings['cuts']))}, np.inf]"
        cut = f"function(pd.DataFrame.apply, func=pd.cut, bins={bins}, right=False, labels=False)"
        return [cut, *plus(1)]

    def formula(self, settings: Settings, learned: Learned | None = None) -> Message:
        if cuts := settings["cuts"] or (learned or {}).get("cuts"):
            return note("the band of x, cut at {cuts}", cuts=listed(map(format_number, cuts)))
        return note("the band of x, among {count:g} with as many rows each", **settings)


def _cut(samples: Samples, n: int, count: int) -> Floats:
    """Find its rank in whole numbers, as a cut a hair too high would move a value down a band."""
    ranks, parts = np.divmod(n * (samples.counts - 1), count)
    below, above = samples.at(ranks), samples.at(ranks + (parts > 0))
    return np.asarray(below + (above - below) * parts / count)
