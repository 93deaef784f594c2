"""Finding, for a whole block at once, the few columns that may have a notice.

Each test here is a looser form of one that a notice makes on its own column. It may mark too many
columns, but never too few.
"""

from weakref import WeakKeyDictionary

import numpy as np

from core.base.arrays import Floats, Mask, as_tuple
from core.base.cache import shared
from core.pipeline.checkup import may_have_findings
from core.pipeline.fitted_block import FittedBlock
from core.pipeline.sources import SourceNode, TableColumns
from core.steps import Samples
from core.table import slips, suspects

_ODD_VALUES = WeakKeyDictionary[TableColumns, dict[bool, Mask]]()


def may_have_notices(block: FittedBlock) -> Mask:
    """Mark the ticked columns whose cells or results may give one, whatever their facts."""
    if len(block.positions) == 1 or block.makes_columns:
        return np.ones(len(block.positions), bool)
    odd, filled = block.source.odd_cells(), block.filled()
    marked = np.asarray((odd if filled is None else odd & ~filled).any(axis=1))
    marked |= block.has_nothing | (block.lost_counts > 0)
    for sets in (sets for remarks in block.remarks for sets in remarks.values()):
        marked |= sets.any(axis=1)
    if block.is_checked:
        marked |= may_have_findings(block)
    if not block.backwards:
        marked |= _odd_values(block.source, without_zeros=False)
        if block.may_fill:  # filled zeros are not judged
            marked |= _odd_values(block.source, without_zeros=True)
    return marked & ~block.node.dropped


def _odd_values(source: SourceNode, *, without_zeros: bool) -> Mask:
    """They are kept for all its neighbours, as no change of a step or a tick bears on them."""
    neighbours = source.columns
    assert isinstance(neighbours, TableColumns)
    found = _ODD_VALUES.setdefault(neighbours, {})
    if without_zeros not in found:
        whole = shared(SourceNode, neighbours, as_tuple(np.arange(len(neighbours.cells.positions))))
        samples = whole.samples(neighbours.sets.selection(with_test_rows=True))
        if without_zeros and not (samples.lowest == 0).any():
            return np.zeros(source.width, bool)
        samples = samples.where(samples.values != 0) if without_zeros else samples
        found[without_zeros] = _has_odd_values(samples, whole.marks(slips.may_be_typed))
    return found[without_zeros][source.lines]


@np.errstate(all="ignore")
def _has_odd_values(samples: Samples, are_typed: Mask) -> Mask:
    """Mark the sets in which `suspects_in` or `slip_notices` may find something."""
    ranks = range(max(suspects.MOST_CODES, slips.MOST_SLIPS + 1))
    lowest = np.array([samples.at(rank) for rank in ranks])
    highest = np.array([samples.at(samples.counts - 1 - rank) for rank in ranks])
    return np.asarray(
        suspects.are_like_codes(lowest[0])
        | suspects.are_like_codes(highest[0])
        | _repeats_far_out(samples, lowest, highest[0], 1)
        | _repeats_far_out(samples, highest, lowest[0], -1)
        | _has_zeros_apart(samples)
        | (are_typed & slips.may_have_slips(lowest, highest, samples.counts))
    )


def _repeats_far_out(samples: Samples, first: Floats, far_end: Floats, direction: int) -> Mask:
    code = np.select(list(first[:-1] == first[1:]), list(first[:-1]), 0.0)
    if not code.any():
        return np.zeros(len(samples), bool)
    rank = samples.count_up_to(code) if direction == 1 else samples.count_below(code) - 1
    nearest, others = samples.at(rank), samples.counts - rank if direction == 1 else rank + 1
    is_far = np.abs(nearest - code) > np.abs(far_end - nearest)
    return np.asarray(
        (code != 0) & is_far & (others >= suspects.VALUES_TO_BE_SURE) & (nearest != far_end)
    )


def _has_zeros_apart(samples: Samples) -> Mask:
    marked = np.asarray((samples.lowest == 0) & (samples.at(1) == 0))
    distinct = [np.zeros(len(samples))]
    while marked.any() and len(distinct) <= suspects.NEIGHBOURS:
        rank = samples.count_up_to(distinct[-1])
        distinct.append(samples.at(rank))
        marked &= (rank < samples.counts) & (distinct[1] > samples.highest / 100)
    if marked.any():
        marked &= distinct[1] > suspects.CLEAR_GAP * np.median(
            np.diff(distinct[1:], axis=0), axis=0
        )
    return marked
