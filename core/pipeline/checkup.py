"""How a column's values suit numbers that were learned from other rows."""

from collections.abc import Iterator, Mapping
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from core.base.arrays import Floats, Mask, counts_by_line
from core.base.messages import Message, note, phrase, warning
from core.base.pieces import are_whole, column_blocks
from core.numbers.format import format_number
from core.pipeline.bound_step import clipped
from core.pipeline.fitted_column import FittedColumn
from core.recipe.seen import AllSeen, Seen
from core.table.table import Table

if TYPE_CHECKING:
    from core.pipeline.column_result import ColumnResult
    from core.pipeline.fitted_block import FittedBlock

_CLEARLY_NEARER = 5
_NEARLY_ALL = 0.9
# Ratios between a new median and what was learned, from which another unit is suspected.
_PAST_AN_END, _OFF_THE_MEDIAN = 1.3, 2  # both together
_FAR_OFF_THE_MEDIAN = 8  # enough alone, and a little under the 10 between metric units
_FAR_PAST_THE_ENDS = 5  # for values around zero
_AT_AN_END = 1e-12  # as a share of the range
_UNSCALED = warning(
    "{column} looks as if it is already in its original units. Turning it back would spoil it."
)


def check_up(result: "ColumnResult") -> list[Message]:
    """Give the findings, each of which lacks only its {column}."""
    chain, block = result.chain, result.block
    start = block.source if result.backwards else block.start
    samples = start.samples(result.rows.selection(with_test_rows=True))
    if not len(ordered := samples.part(slice(result.index, result.index + 1)).values):
        return [note("{column} has no numbers to convert.")]
    if result.backwards:
        is_unscaled = looks_unscaled(ordered, chain.seen)
        return [_UNSCALED] if is_unscaled else list(_lost(result.original.values, chain))
    values = chain.start()
    findings = [*_outside(values, len(ordered), chain), *_clipped(values, chain)]
    # Test rows come from the same table, so their unit is not in doubt.
    return findings + list(_looks_different(ordered, chain.seen) if result.stored else ())


@np.errstate(all="ignore")
def may_have_findings(block: "FittedBlock") -> Mask:
    """Mark the columns of which `check_up` may say something, by looser forms of its tests."""
    start, seen = block.source if block.backwards else block.start, block.seen
    samples, values = start.samples(block.sets.selection(with_test_rows=True)), start.block().values
    scaled_share = share_within(values, *_scaled_range(seen))
    if block.backwards:
        if block.results is None or block.has_limits:
            return np.ones(len(values), bool)
        is_lossy = block.inverse.is_lossy(values.ravel(), np.arange(values.size))
        return np.asarray(~(scaled_share > 0.5) | is_lossy.reshape(values.shape).any(axis=1))
    lows, highs = seen.lows, seen.highs
    if (entries := block.seen_groups) is not None:
        lows, highs = (np.where(entries < 0, np.nan, ends[:, entries]) for ends in (lows, highs))
    is_odd = (values < lows) | (values > highs)
    if block.has_limits:
        later = block.nodes[block.start_count :]
        long_steps = [node.bound.end_to_end(values.shape[1]) for node in later]
        is_odd |= clipped(long_steps, values.ravel()).reshape(values.shape)
    marked = is_odd.any(axis=1) | (samples.counts == 0)
    if block.use:
        (least, most), median = seen.ranges, samples.at(samples.counts // 2)
        is_narrow = most - least > 10 * (samples.highest - samples.lowest)
        is_elsewhere = share_within(values, least, most) <= 0.5
        marked |= (scaled_share > 0.5) & (is_narrow | is_elsewhere)
        ratio = np.where((least < 0) | (seen.medians <= 0), 1, median / seen.medians)
        marked |= (median < least) | (median > most)
        marked |= (ratio <= 1.1 / _FAR_OFF_THE_MEDIAN) | (ratio >= _FAR_OFF_THE_MEDIAN / 1.1)
    return np.asarray(marked)


def not_clearly_scaled(table: Table, seen: Mapping[int, Seen]) -> list[int]:
    """Give those of these columns of which `could_be_scaled` does not hold."""
    found = list[int]()
    for own in column_blocks(list(seen), table.height):
        ranges = _scaled_range(AllSeen.of([seen[position] for position in own]))
        found += compress(own, share_within(table.columns.values_at(own), *ranges) <= 0.5)
    return found


def share_within(values: Floats, lows: Floats, highs: Floats) -> Floats:
    """Give the share of each line's numbers that lie between its ends, or 0 if it has none."""
    within = counts_by_line((lows[:, None] <= values) & (values <= highs[:, None]))
    return np.asarray(within / np.maximum(counts_by_line(~np.isnan(values)), 1))


@np.errstate(all="ignore")
def _scaled_range(seen: Seen | AllSeen) -> Floats:
    """Give the low and the high ends between which scaled values would be no surprise."""
    lows, highs = seen.results.T
    margins = (highs - lows) / 4
    return np.array([lows - margins, highs + margins])


def _outside(values: Floats, total: int, chain: FittedColumn) -> Iterator[Message]:
    seen, entries = chain.seen, chain.seen_groups
    lows, highs = (
        e if entries is None else np.append(e, np.nan)[entries] for e in (seen.lows, seen.highs)
    )
    beyond = np.flatnonzero((values < lows) | (values > highs))
    if not len(beyond):
        return
    if count := int((~np.isnan(chain.results(beyond))).sum()):  # the others have their own notice
        wording = phrase(
            (
                "{column} has 1 value outside the learned range of {low} to {high}.",
                "{column} has {count:,} values outside the learned range of {low} to {high}.",
            )
        )
        if entries is not None:
            wording = phrase(
                (
                    "{column} has 1 value outside the range that its group learned from.",
                    "{column} has {count:,} values outside the ranges that their groups learned "
                    "from.",
                )
            )
        least, most = seen.range.tolist()
        low, high = format_number(least, most - least), format_number(most, most - least)
        is_routine = count <= total / 10  # new data always has a few
        yield (note if is_routine else warning)(wording, count=count, low=low, high=high)


def _clipped(values: Floats, chain: FittedColumn) -> Iterator[Message]:
    if chain.block.has_limits and (count := int(clipped(chain.later_steps, values).sum())):
        wording = phrase(
            (
                "1 value of {column} is clipped to a limit, and cannot be recovered.",
                "{count:,} values of {column} are clipped to the limits, and cannot be recovered.",
            )
        )
        yield warning(wording, count=count)


def _lost(scaled: Floats, chain: FittedColumn) -> Iterator[Message]:
    if count := int(chain.inverse.is_lossy(scaled, np.arange(len(scaled))).sum()):
        flat = phrase("Values of {column} where the curve is too flat to undo exactly: {count:,}.")
        yield warning(flat, count=count)
    steps = chain.steps if any(step.fit.limits() for step in chain.steps) else []
    for step in reversed(steps):
        outputs, scaled = scaled, step.invert(scaled)
        if limits := step.fit.limits(step.sets()):
            low, high = np.sort([step.apply(ends) for ends in limits], axis=0)
            margin = _AT_AN_END * (high - low)
            if count := int(((outputs <= low + margin) | (outputs >= high - margin)).sum()):
                wording = phrase(
                    (
                        "1 value of {column} lies at or past an end of the range. If it was "
                        "clipped there, its original cannot be recovered.",
                        "{count:,} values of {column} lie at or past the ends. If they were "
                        "clipped there, their originals cannot be recovered.",
                    )
                )
                yield note(wording, count=count)


def looks_unscaled(ordered: Floats, seen: Seen) -> bool:
    """Whether values lie in the learned range, or far nearer to it than to its results."""
    if not len(ordered) or could_be_scaled(ordered, seen):
        return False
    if 2 * count_within(ordered, *seen.range) > len(ordered):
        return True
    median = float(ordered[len(ordered) // 2])
    from_originals = _spans_away(median, *seen.range.tolist())
    return _spans_away(median, *_scaled_range(seen).tolist()) > _CLEARLY_NEARER * max(
        from_originals, 1
    )


def _spans_away(value: float, low: float, high: float) -> float:
    return max(low - value, value - high, 0) / (high - low or 1)


def could_be_scaled(ordered: Floats, seen: Seen) -> bool:
    """Tell whether most values lie where the recipe's results would."""
    return 2 * count_within(ordered, *_scaled_range(seen)) > len(ordered)


def _looks_different(ordered: Floats, seen: Seen) -> Iterator[Message]:
    is_scaled, median = looks_scaled(ordered, seen), float(ordered[len(ordered) // 2])
    if is_scaled:
        yield warning("{column} looks as if it is already scaled. Scaling it twice would spoil it.")
    if _looks_converted(ordered, median, seen) and not (is_scaled and ordered[0] <= 0):
        yield warning(
            "{column} may be in another unit: its values are around {now}, and the recipe learned "
            "from values around {then}.",
            now=format_number(median),
            then=format_number(seen.median),
        )


def looks_scaled(ordered: Floats, seen: Seen) -> bool:
    (least, most), (low, high) = seen.range.tolist(), _scaled_range(seen).tolist()
    if count_within(ordered, low, high) < _NEARLY_ALL * len(ordered):
        return False
    if 2 * count_within(ordered, least, most) < len(ordered):
        return not low <= seen.median <= high
    # The learned range holds the scaled one. Small values are usual only under a long tail.
    has_long_tail = low <= least and seen.median <= high
    is_narrow = most - least > 10 * max(high - low, ordered[-1] - ordered[0])
    return is_narrow and not has_long_tail and not are_whole(ordered)


def _looks_converted(ordered: Floats, median: float, seen: Seen) -> bool:
    least, most = seen.range.tolist()
    if least < 0 or median <= 0:  # around zero, ratios mean nothing
        reach = max(abs(least), abs(most))
        return bool(abs(median) > _FAR_PAST_THE_ENDS * reach)
    usual = seen.median
    is_beyond = median > _PAST_AN_END * most and median > _OFF_THE_MEDIAN * usual
    is_below = median < least / _PAST_AN_END and median < usual / _OFF_THE_MEDIAN
    is_near = usual / _FAR_OFF_THE_MEDIAN <= median <= usual * _FAR_OFF_THE_MEDIAN
    is_far = len(ordered) >= 3 and usual > 0 and not is_near
    return is_beyond or is_below or is_far


def count_within(ordered: Floats, low: float, high: float) -> int:
    return int(np.searchsorted(ordered, high, side="right") - np.searchsorted(ordered, low))
