"""A column's notices, and whether its results may go out."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.base.arrays import Flags
from core.base.messages import Message, error, excerpt, note, phrase, warning
from core.steps.linear import CONSTANT
from core.pipeline.chain import Chain
from core.pipeline.checkup import check_up
from core.plan.facts import ColumnFacts
from core.pipeline.column_result import ColumnResult
from core.plan.step import BASELINE
from core.table.column import Column
from core.table.groups import NO_GROUP
from core.table.suspects import named_values, suspect_notices

_NO_NUMBERS = error(
    "{column} has no numbers to learn from. Untick it, or check its missing codes and the rows "
    "that the scaling learns from."
)
_BLANKED = note(
    (
        "{column} has 1 number that counts as missing. It is exported as a blank.",
        "{column} has {count:,} numbers that count as missing. They are exported as blanks.",
    )
)
_ASSUMED = warning(
    "In {column}, this lies far below all other values, and is taken as a code for missing: "
    "{values}."
).settled_by("keep_codes")
_IDENTIFIES = warning("{column} is scaled, but may hold no measurements. {reason}")
CONSTANT_GROUPS = warning(
    "{column} is constant, or has one number to learn from, in these groups: {groups}. With no "
    "spread to divide by, it is divided by 1 there."
)
_CONSTANT_REFERENCE = warning(
    "{column} has no spread in its reference rows, so it is divided by 1. For percent of control "
    "or an index, choose Ratio."
)
_WOULD_LOSE = error(
    (
        "{column} has no result in 1 row. {cause} Correct that row, leave it out, or leave it "
        "blank.",
        "{column} has no result in {count:,} rows. {cause} Correct those rows, leave them out, or "
        "leave them blank.",
    )
).settled_by("blank_impossible")
_LOST = warning(
    (
        "{column} has no result in 1 row, which is left blank. {cause}",
        "{column} has no result in {count:,} rows, which are left blank. {cause}",
    )
)
_UNMET = phrase(
    "The recipe has not met these groups: {groups}. To scale them, learn again from this table."
)
_NOT_SCALED_BY_IT = phrase(
    "The recipe has not met these groups: {groups}. Use the recipe that was saved with this table."
)
_NOTHING_STORED = phrase("The recipe has no numbers for {column} in these groups: {groups}.")
_NO_BASELINE = phrase("{column} has no number in a baseline row in these groups: {groups}.")
_NO_REFERENCE = phrase("{column} has no number in a reference row in these groups: {groups}.")
_NO_TRAINING = phrase("{column} has no number in a training row in these groups: {groups}.")


def reviewed(outcome: ColumnResult, *, is_term: bool = False) -> ColumnResult:
    """Gather its notices, and withhold a recipe that has no result for some value."""
    if not outcome.plan.ticked:
        return replace(outcome, notices=tuple(_on_a_term(outcome))) if is_term else outcome
    source = outcome.source
    notices = [] if outcome.plan.score else notices_on_cells(source.original, outcome.plan, outcome)
    notices += (_worded(outcome, *pair) for pair in outcome.remarks.items() if not pair[0].is_error)
    if source.obstacle:
        notices.append(source.obstacle)
    elif outcome.recipe is None:
        errors = (_worded(outcome, *pair) for pair in outcome.remarks.items() if pair[0].is_error)
        notices.append(next(errors, _NO_NUMBERS))
    else:
        rows = outcome.rows
        has_other_rows = outcome.stored or rows.training is not None or rows.has_reference
        is_checked = not outcome.plan.score or (outcome.stored and not outcome.plan.is_rank)
        if has_other_rows and is_checked:
            notices += check_up(outcome, outcome.recipe.chain)
        if outcome.stored or outcome.recipe.counts.sum() < outcome.column.count:
            notices += _without_result(outcome, outcome.recipe.chain)
    if source.lost is not None:
        facts = {"count": int(source.lost.sum()), "cause": source.cause, "is_unmet": False}
        notices.append((_LOST if outcome.plan.blank_impossible else _WOULD_LOSE).about(**facts))
    name = excerpt(outcome.plan.name)
    notices = [notice.about(column=notice.values.get("column", name)) for notice in notices]
    notices.sort(key=lambda notice: notice.is_error)
    is_refused = bool(notices) and notices[-1].is_error
    return replace(outcome, recipe=None if is_refused else outcome.recipe, notices=tuple(notices))


def notices_on_cells(
    column: Column, plan: ColumnFacts, outcome: ColumnResult | None = None
) -> list[Message]:
    """Say what a column holds besides measurements, whatever its steps."""
    name = excerpt(plan.name)
    notices = [*filter(None, [column.stray_notice(plan.name), column.undetected_notice(plan.name)])]
    if not plan.ticked:
        return notices
    if plan.role.identifies and not (outcome and outcome.stored):
        notices.append(_IDENTIFIES.about(column=name, reason=plan.role.reason))
    if plan.assumed_codes:
        notices.append(assumed_notice(plan))
    if column.coded_count:
        notices.append(_BLANKED.about(count=column.coded_count, column=name))
    if not (outcome and outcome.backwards):
        notices += suspect_notices(column.ordered, plan.name)
    return notices


def _on_a_term(outcome: ColumnResult) -> Iterator[Message]:
    """A column that is not scaled can still spoil the score that it is put into."""
    column, plan = outcome.original, outcome.plan
    yield from notices_on_cells(column, plan)
    if plan.assumed_codes:
        yield assumed_notice(plan)
    yield from suspect_notices(column.ordered, plan.name)


def assumed_notice(plan: ColumnFacts) -> Message:
    return _ASSUMED.about(column=excerpt(plan.name), values=named_values(plan.assumed_codes))


def _worded(outcome: ColumnResult, remark: Message, sets: Flags) -> Message:
    """Say which groups a remark of the fit is about."""
    name, groups = excerpt(outcome.plan.name), outcome.rows.groups
    if remark is CONSTANT and outcome.rows.has_reference and sets.all():
        return _CONSTANT_REFERENCE
    if groups is None or (remark is not CONSTANT and sets.all()):
        return remark.about(column=name)
    listing = groups.listing(np.flatnonzero(sets))
    if remark is CONSTANT:
        return CONSTANT_GROUPS.about(groups=listing)
    return remark.about(column=note("{column} (in {groups})", column=name, groups=listing))


def _without_result(outcome: ColumnResult, chain: Chain) -> Iterator[Message]:
    """Name what cannot be converted, as errors unless it may go blank."""
    column, entries, blank = outcome.column, outcome.rows.entries, outcome.plan.blank_impossible
    if entries is None and not outcome.backwards and column.count:
        ends = np.array([np.fmin.reduce(column.values), np.fmax.reduce(column.values)])
        if not np.isnan(chain.scale(ends)).any():  # the results in between lie between
            return
    failed = chain.without_result(column.values, entries, backwards=outcome.backwards)
    if entries is not None and (unknown := failed & ~chain.knows(entries)).any():
        failed &= ~unknown
        for cause in _unknown_groups(outcome, unknown):
            if blank:
                yield warning("{cause} Their cells are left blank.", cause=cause)
            else:
                refusal = error(
                    "{cause} Or leave their cells blank.",
                    cause=cause,
                    is_unmet=cause.template == _UNMET.template,
                )
                yield refusal.settled_by("blank_impossible")
    if not failed.any():
        return
    facts = {"count": int(failed.sum()), "cells": column.listing(failed)}
    if blank:
        wording = phrase(
            (
                "{column} has 1 value with no result, which is left blank: {cells}.",
                "{column} has {count:,} values with no result, which are left blank: {cells}.",
            )
        )
        yield warning(wording, **facts)
        return
    wording = phrase(
        (
            "{column} has no result for {cells}. {cause} {way_out}",
            "{column} has no result for {count:,} values ({cells}). {cause} {way_out}",
        )
    )
    way_out = note(("Or leave that cell blank.", "Or leave them blank."), **facts)
    cause = _cause(outcome, chain, int(np.argmax(failed)))
    yield error(wording, cause=cause, way_out=way_out, **facts).settled_by("blank_impossible")


def _unknown_groups(outcome: ColumnResult, failed: Flags) -> Iterator[Message]:
    """Say why the groups of these rows have no numbers."""
    rows, name = outcome.rows, excerpt(outcome.plan.name)
    assert rows.groups
    left = np.bincount(rows.groups.codes[failed], minlength=len(rows.groups)) > 0
    if rows.in_recipe is not None:
        unmet = _NOT_SCALED_BY_IT if outcome.backwards else _UNMET
        causes = [(unmet, rows.in_recipe == NO_GROUP), (_NOTHING_STORED, left)]
    else:
        for remark, sets in outcome.remarks.items():
            if remark.is_error and (left & sets).any():
                yield _worded(outcome, remark, left & sets)
                left = left & ~sets
        causes = [(_NO_TRAINING if rows.reference is None else _NO_REFERENCE, left)]
        if (first := outcome.steps[0]).step is BASELINE:
            causes.insert(0, (_NO_BASELINE, np.isnan(first.learned["mean"])))
    for wording, sets in causes:
        if (left & sets).any():
            cause = note(
                wording, column=name, groups=rows.groups.listing(np.flatnonzero(left & sets))
            )
            is_ours = rows.in_recipe is None
            yield note("{cause} Change the rules for rows.", cause=cause) if is_ours else cause
            left = left & ~sets


def _cause(outcome: ColumnResult, chain: Chain, row: int) -> Message:
    if outcome.backwards:
        return note("No original value scales to that, so check that it is a scaled value.")
    original = outcome.column.values[row : row + 1]
    entries = None if outcome.rows.entries is None else outcome.rows.entries[row : row + 1]
    for fit, value in chain.inputs(original, entries):
        method = fit.step.method
        if (floor := method.floor(fit.step.settings)) and not floor.admits(value).all():
            wording = phrase("{method} {need}. {advice}")
            if floor.admits(original).all() and fit is not chain.own_steps[0]:
                wording = phrase("{method} {need}, and an earlier step makes others. Put it first.")
            return note(wording, method=method.label, need=floor.need, advice=floor.advice)
    return note("It lies too far from the learned range, so check it for a slip.")
