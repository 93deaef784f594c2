"""How a column's values suit numbers that were learned from other rows."""

from collections.abc import Iterator

import numpy as np

from core.base.arrays import Floats
from core.base.messages import Message, error, excerpt, note, phrase, warning
from core.base.pieces import are_whole
from core.numbers.format import figure
from core.scaling.recipe import ColumnRecipe, Seen
from core.table.column import Column

_CLEARLY_NEARER = 5
_UNSCALED = warning(
    "{column} looks as if it is already in its original units. Turning it back would spoil it."
)


def check_up(column: Column, recipe: ColumnRecipe, name: str, *, is_test: bool) -> list[Message]:
    """Give the findings. Test rows come from the same table, so their unit is not in doubt."""
    ordered = column.ordered
    if not len(ordered):
        return [note("{column} has no numbers to convert.", column=excerpt(name))]
    if recipe.backwards:
        findings = [_UNSCALED] if looks_unscaled(ordered, recipe) else list(_lost(ordered, recipe))
    else:
        findings = [*_outside(ordered, recipe), *_clipped(ordered, recipe)]
        findings += [] if is_test else _looks_different(ordered, recipe)
    return [finding.about(column=excerpt(name)) for finding in findings]


def no_result(column: Column, recipe: ColumnRecipe, name: str, *, blank: bool) -> Message | None:
    """Name the values that the recipe cannot convert, as an error unless they may go blank."""
    failed = recipe.without_result(column.values)
    if not failed.any():
        return None
    facts = {"column": excerpt(name), "count": int(failed.sum()), "cells": column.listing(failed)}
    if blank:
        wording = phrase(
            (
                "{column} has 1 value with no result, which is left blank: {cells}.",
                "{column} has {count:,} values with no result, which are left blank: {cells}.",
            )
        )
        return warning(wording, **facts)
    refusal = phrase(
        (
            "{column} has no result for {cells}. {cause} {way_out}",
            "{column} has no result for {count:,} values ({cells}). {cause} {way_out}",
        )
    )
    way_out = note(("Or leave that cell blank.", "Or leave them blank."), **facts)
    cause = _cause(column.values[failed][:1], recipe)
    return error(refusal, cause=cause, way_out=way_out, **facts).settled_by("blank_impossible")


def _cause(value: Floats, recipe: ColumnRecipe) -> Message:
    if recipe.backwards:
        return note("No original value scales to that, so check that it is a scaled value.")
    original = value
    for link in recipe.steps:
        method = link.step.method
        if (floor := method.floor(link.step.settings)) and not floor.admits(value).all():
            wording = phrase("{method} {need}. Use Yeo-Johnson, which takes any number.")
            if floor.admits(original).all():
                wording = phrase(
                    "{method} {need}, and an earlier step makes lower ones. Put it first."
                )
            return note(wording, method=method.label, need=floor.need)
        value = link.apply(value)
    return note("It lies too far from the learned range, so check it for a slip.")


def _outside(ordered: Floats, recipe: ColumnRecipe) -> Iterator[Message]:
    beyond = ordered[(ordered < recipe.seen.min) | (ordered > recipe.seen.max)]
    if count := int((~np.isnan(recipe.scale(beyond))).sum()):  # the others have their own notice
        wording = phrase(
            (
                "{column} has 1 value outside the learned range of {low} to {high}.",
                "{column} has {count:,} values outside the learned range of {low} to {high}.",
            )
        )
        span = recipe.seen.max - recipe.seen.min
        low, high = (figure(end, span) for end in recipe.learned_range)
        is_routine = count <= len(ordered) / 10  # new data always has a few
        yield (note if is_routine else warning)(wording, count=count, low=low, high=high)


def _clipped(ordered: Floats, recipe: ColumnRecipe) -> Iterator[Message]:
    if count := int(recipe.clipped(ordered).sum()):
        wording = phrase(
            (
                "1 value of {column} is clipped to a limit, and cannot be recovered.",
                "{count:,} values of {column} are clipped to the limits, and cannot be recovered.",
            )
        )
        yield warning(wording, count=count)


def _lost(scaled: Floats, recipe: ColumnRecipe) -> Iterator[Message]:
    if count := int(recipe.blurred(scaled).sum()):
        flat = phrase("Values of {column} where the curve is too flat to undo exactly: {count:,}.")
        yield warning(flat, count=count)
    for link in reversed(recipe.steps):
        if limits := link.step.method.limits(link.step.settings, link.learned):
            low, high = link.apply(np.array(limits))
            margin = 1e-12 * (high - low)
            if count := int(((scaled <= low + margin) | (scaled >= high - margin)).sum()):
                wording = phrase(
                    (
                        "1 value of {column} lies at or past an end of the range. If it was "
                        "clipped "
                        "there, its original cannot be recovered.",
                        "{count:,} values of {column} lie at or past the ends. If they were "
                        "clipped there, their originals cannot be recovered.",
                    )
                )
                yield note(wording, count=count)
        scaled = link.invert(scaled)


def looks_unscaled(ordered: Floats, recipe: ColumnRecipe) -> bool:
    """Whether values lie in the learned range, or far nearer to it than to its results."""
    if not len(ordered) or could_be_scaled(ordered, recipe):
        return False
    if 2 * count_within(ordered, *recipe.learned_range) > len(ordered):
        return True
    median = float(ordered[len(ordered) // 2])
    from_originals = _spans_away(median, *recipe.learned_range.tolist())
    return _spans_away(median, *_scaled_range(recipe)) > _CLEARLY_NEARER * max(from_originals, 1)


def _spans_away(value: float, low: float, high: float) -> float:
    return max(low - value, value - high, 0) / (high - low or 1)


def could_be_scaled(ordered: Floats, recipe: ColumnRecipe) -> bool:
    """Tell whether most values lie where the recipe's results would."""
    return 2 * count_within(ordered, *_scaled_range(recipe)) > len(ordered)


def _looks_different(ordered: Floats, recipe: ColumnRecipe) -> Iterator[Message]:
    is_scaled, median = looks_scaled(ordered, recipe), float(ordered[len(ordered) // 2])
    if is_scaled:
        yield warning("{column} looks as if it is already scaled. Scaling it twice would spoil it.")
    if _looks_converted(ordered, median, recipe.seen) and not (is_scaled and ordered[0] <= 0):
        yield warning(
            "{column} may be in another unit: its values are around {now}, and the recipe learned "
            "from values around {then}.",
            now=figure(median),
            then=figure(recipe.seen.median),
        )


def looks_scaled(ordered: Floats, recipe: ColumnRecipe) -> bool:
    seen, (low, high) = recipe.seen, _scaled_range(recipe)
    if count_within(ordered, low, high) < 0.9 * len(ordered):
        return False
    if 2 * count_within(ordered, seen.min, seen.max) < len(ordered):
        return not low <= seen.median <= high
    # The learned range holds the scaled one. Small values are usual only under a long tail.
    has_long_tail = low <= seen.min and seen.median <= high
    is_narrow = seen.max - seen.min > 10 * max(high - low, ordered[-1] - ordered[0])
    return is_narrow and not has_long_tail and not are_whole(ordered)


def _looks_converted(ordered: Floats, median: float, seen: Seen) -> bool:
    if seen.min < 0 or median <= 0:  # around zero, ratios mean nothing
        reach = max(abs(seen.min), abs(seen.max))
        return abs(median) > 5 * reach
    is_beyond = median > seen.max and median > 2 * seen.median and median > 1.3 * seen.max
    is_below = median < seen.min / 1.3 and median < seen.median / 2
    is_far = (
        len(ordered) >= 3 and not seen.median / 8 <= median <= seen.median * 8 and seen.median > 0
    )
    return is_beyond or is_below or is_far


def _scaled_range(recipe: ColumnRecipe) -> tuple[float, float]:
    """Give the range in which scaled values would be no surprise."""
    low, high = recipe.scale(recipe.learned_range).tolist()
    margin = (high - low) / 4
    return low - margin, high + margin


def count_within(ordered: Floats, low: float, high: float) -> int:
    return int(np.searchsorted(ordered, high, side="right") - np.searchsorted(ordered, low))
