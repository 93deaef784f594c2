"""How a column's values suit numbers that were learned from other rows."""

from collections.abc import Iterator

import numpy as np

from core.arrays import Floats
from core.column import Column
from core.messages import Message, error, excerpt, note, warning
from core.numbers import figure
from core.recipe import ColumnRecipe


def check_up(column: Column, recipe: ColumnRecipe, name: str, *, is_test: bool) -> list[Message]:
    """Give the findings. Test rows come from the same table, so their unit is not in doubt."""
    ordered = column.ordered
    if recipe.backwards:
        findings = [*_looks_unscaled(ordered, recipe), *_lost(ordered, recipe)]
    else:
        findings = [*_outside(ordered, recipe, is_test), *_clipped(ordered, recipe)]
        findings += [] if is_test else _looks_different(ordered, recipe)
    return [finding.about(column=excerpt(name)) for finding in findings]


def no_result(column: Column, recipe: ColumnRecipe, name: str, *, blank: bool) -> Message | None:
    """Name the values that the recipe cannot convert, as an error unless they may go blank."""
    failed = np.isnan(recipe.apply(column.values)) & ~np.isnan(column.values)
    if not failed.any():
        return None
    cause = (
        note("no original value scales to it")
        if recipe.backwards
        else note("the recipe's steps have no result for it")
    )
    facts = {"column": excerpt(name), "count": int(failed.sum()), "cells": column.listing(failed)}
    if blank:
        wording = (
            "{column} has 1 value with no result, which is left blank: {cells}.",
            "{column} has {count:,} values with no result, which are left blank: {cells}.",
        )
        return warning(wording, **facts)
    refusal = "{column} cannot take {cells}: {cause}. Correct such cells, or leave them blank."
    return error(refusal, cause=cause, **facts).settled_by("blank_impossible")


def _outside(ordered: Floats, recipe: ColumnRecipe, is_test: bool) -> Iterator[Message]:
    if count := len(ordered) - _within(ordered, *recipe.learned_range):
        wording = (
            "{column} has 1 value outside the learned range of {low} to {high}.",
            "{column} has {count:,} values outside the learned range of {low} to {high}.",
        )
        span = recipe.seen.max - recipe.seen.min
        low, high = (figure(end, span) for end in recipe.learned_range)
        yield (note if is_test else warning)(wording, count=count, low=low, high=high)


def _clipped(ordered: Floats, recipe: ColumnRecipe) -> Iterator[Message]:
    for link in recipe.steps:
        limits = link.step.method.limits(link.step.settings, link.learned)
        if limits and (count := int(((ordered < limits[0]) | (ordered > limits[1])).sum())):
            wording = (
                "1 value of {column} is clipped to the end of the range, and cannot be recovered.",
                "{count:,} values of {column} are clipped to the ends of the range, and cannot be "
                "recovered.",
            )
            yield warning(wording, count=count)
        ordered = link.apply(ordered)


def _lost(scaled: Floats, recipe: ColumnRecipe) -> Iterator[Message]:
    for link in reversed(recipe.steps):
        if limits := link.step.method.limits(link.step.settings, link.learned):
            low, high = link.apply(np.array(limits))
            margin = 1e-12 * (high - low)
            if count := int(((scaled <= low + margin) | (scaled >= high - margin)).sum()):
                wording = (
                    "1 value of {column} lies at an end of the range. If it was clipped there, "
                    "its original cannot be recovered.",
                    "{count:,} values of {column} lie at the ends of the range. If they were "
                    "clipped there, their originals cannot be recovered.",
                )
                yield warning(wording, count=count)
        scaled = link.invert(scaled)


def _looks_different(ordered: Floats, recipe: ColumnRecipe) -> Iterator[Message]:
    count, seen = len(ordered), recipe.seen
    low, high = _scaled_range(recipe)
    mostly_outside = 2 * _within(ordered, seen.min, seen.max) < count
    has_fractions = count >= 3 and (ordered % 1).any()
    in_scaled_range = _within(ordered, low, high) >= 0.9 * count
    if in_scaled_range and not low <= seen.median <= high and (mostly_outside or has_fractions):
        yield warning("{column} looks as if it is already scaled. Scaling it twice would spoil it.")
        return
    median = float(ordered[count // 2])
    ratio = abs(median / seen.median) if median and seen.median else 1
    is_far = max(ratio, 1 / ratio or np.inf) > (2 if mostly_outside else 8)
    # Around zero, a ratio of medians means nothing.
    if is_far and (mostly_outside or (count >= 5 and seen.min >= 0)):
        yield warning(
            "{column} may be in another unit: its values are around {now}, and the recipe learned "
            "from values around {then}.",
            now=figure(median),
            then=figure(seen.median),
        )


def _looks_unscaled(ordered: Floats, recipe: ColumnRecipe) -> Iterator[Message]:
    half = len(ordered) / 2
    if _within(ordered, *recipe.learned_range) > half > _within(ordered, *_scaled_range(recipe)):
        yield warning("{column} looks as if it is already in its original units.")


def _scaled_range(recipe: ColumnRecipe) -> tuple[float, float]:
    """Give the range in which scaled values would be no surprise."""
    low, high = recipe.scale(recipe.learned_range).tolist()
    margin = (high - low) / 4
    return low - margin, high + margin


def _within(ordered: Floats, low: float, high: float) -> int:
    return int(np.searchsorted(ordered, high, side="right") - np.searchsorted(ordered, low))
