"""Choosing the rows to learn from, so that test rows never shape the scaling."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from core.base.arrays import Flags, Texts, flags
from core.base.messages import Refusal, error, phrase
from core.table.cells import text_of
from core.table.names import folded, folded_cells
from core.table.table import Table


@dataclass(frozen=True)
class RandomSplit:
    percent: int = 80
    seed: int = 1
    stratify: int | None = None  # a column whose groups each give the same share


@dataclass(frozen=True)
class MarkedSplit:
    position: int
    value: str


Split = RandomSplit | MarkedSplit


def training_rows(table: Table, split: Split) -> Flags:
    if isinstance(split, MarkedSplit):
        training = flags(
            pc.equal(folded_cells(_labels(table, split.position)), folded(split.value))
        )
    else:
        training = _drawn(table, split)
    if training.all() or not training.any():
        wording = phrase(
            "That would put {count:,} of {rows:,} rows in the training part. Both parts need some."
        )
        raise Refusal(error(wording, count=int(training.sum()), rows=table.height))
    return training


def commonest_values(table: Table, position: int, limit: int = 1000) -> dict[str, int]:
    """Count the rows that a split would pick for each value."""
    labels = _labels(table, position)
    counts = pc.value_counts(folded_cells(labels)).sort("descending", by="counts")[:limit]
    spellings = labels.take(pc.index_in(counts.field("values"), folded_cells(labels)))
    return dict(zip(spellings.to_pylist(), counts.field("counts").to_pylist(), strict=True))


def _drawn(table: Table, split: RandomSplit) -> Flags:
    # NumPy promises that this generator gives the same numbers in every release.
    order = np.random.RandomState(split.seed).permutation(table.height)
    if split.stratify is not None:
        groups = _labels(table, split.stratify).dictionary_encode().indices.to_numpy()
        order = order[np.argsort(groups[order], kind="stable")]
    # Taking rows at even steps through the shuffled groups gives each its share, to within one.
    taken = (np.arange(table.height + 1) * split.percent + 50) // 100
    training = np.zeros(table.height, bool)
    training[order] = np.diff(taken) > 0
    return training


def _labels(table: Table, position: int) -> Texts:
    return pc.utf8_trim_whitespace(text_of(table.columns[position].cells).fill_null(""))
