"""A column's notices. They explain its failure, and never decide it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from core.base.arrays import Floats, Mask
from core.base.messages import Message, error, excerpt, note, phrase, warning
from core.pipeline.checkup import check_up
from core.pipeline.fitters import LearningFitter
from core.pipeline.nodes import RowStepNode
from core.plan.facts import ColumnFacts
from core.recipe.fitted_step import NO_SET
from core.steps.linear import CONSTANT
from core.table.column import Column
from core.table.groups import Groups
from core.table.slips import slip_notices
from core.table.suspects import named_values, shares_zeros, suspect_notices, suspects_in

if TYPE_CHECKING:
    from core.pipeline.column_result import ColumnResult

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
).with_option("keep_codes")
_IDENTIFIES = warning("{column} is scaled, but may hold no measurements. {reason}")
_KIND = phrase("Its kind is “{kind}”.")
_CONSTANT_GROUPS = warning(
    "{column} is constant, or has one number to learn from, in these groups: {groups}. With no "
    "spread to divide by, it is divided by 1 there."
).with_kind("constant_groups")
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
).with_option("blank_impossible")
_LOST = warning(
    (
        "{column} has no result in 1 row, which is left blank. {cause}",
        "{column} has no result in {count:,} rows, which are left blank. {cause}",
    )
)
_UNMET = phrase(
    "The recipe has not met these groups: {groups}. To scale them, learn again from this table."
).with_kind("unmet_groups")
_NOT_SCALED_BY_IT = phrase(
    "The recipe has not met these groups: {groups}. Use the recipe that was saved with this table."
)
_NOTHING_STORED = phrase("The recipe has no numbers for {column} in these groups: {groups}.")
_NO_REFERENCE = phrase("{column} has no number in a reference row in these groups: {groups}.")
_NO_TRAINING = phrase("{column} has no number in a training row in these groups: {groups}.")
_NO_SCORE = note("A geometric mean takes no value below 0, and the weights at hand must not be 0.")
_ALL_ZERO = note(
    (
        "In {column}, 1 row is blank or has a label that was not learned, and gets 0 throughout.",
        "In {column}, {count:,} rows are blank or have a label that was not learned, and get 0 "
        "throughout.",
    )
).with_kind("unmet_labels")


def notices_on(result: "ColumnResult") -> list[Message]:
    facts, name = result.facts, excerpt(result.facts.name)
    if not facts.ticked:
        return list(_on_a_term(result)) if result.is_term else []
    if result.obstacle:
        return [result.obstacle.with_values(column=name)]
    if result.is_dropped:
        return []
    is_plain = not facts.score and result.labels is None
    notices = notices_on_cells(result.unfilled, facts, result) if is_plain else []
    notices += _on_values(result) if is_plain and not result.backwards else []
    remarks = [
        _with_groups(result, place, remark, sets[result.index])
        for place, found in enumerate(result.block.remarks)
        for remark, sets in found.items()
        if sets[result.index].any()
    ]
    notices += (remark for remark in remarks if not remark.is_error)
    if result.block.has_nothing[result.index]:
        errors = [remark for remark in remarks if remark.is_error]
        notices += errors[:1] or [_NO_NUMBERS, *_in_whole_rows(result)]
    else:
        notices += check_up(result) if _is_checked(result) else []
        notices += _on_encoding(result)
        notices += _without_result(result) if result.lost_count else []
    notices = [notice.with_values(column=notice.values.get("column", name)) for notice in notices]
    return sorted(notices, key=lambda notice: notice.is_error)


def notices_on_cells(
    column: Column, facts: ColumnFacts, result: "ColumnResult | None" = None
) -> list[Message]:
    """Say what a column holds besides measurements, whatever its steps."""
    name = excerpt(facts.name)
    notices = [
        *filter(
            None, [column.unparsed_notice(facts.name), column.below_detection_notice(facts.name)]
        )
    ]
    if not facts.ticked:
        return notices
    if facts.identifies and not (result and result.stored):
        reason = (
            _KIND.with_values(kind=facts.kind.label) if facts.chosen_kind else facts.role.reason
        )
        notices.append(_IDENTIFIES.with_values(column=name, reason=reason))
    if facts.assumed_codes:
        notices.append(assumed_notice(facts))
    if column.user_missing_count:
        notices.append(_BLANKED.with_values(count=column.user_missing_count, column=name))
    return notices


def notices_on_values(
    column: Column, ordered: Floats, name: str, has_shared_zeros: Callable[[], bool]
) -> list[Message]:
    """Point out the likely missing codes, and the likely slips among the other values."""
    suspects = suspects_in(ordered, has_shared_zeros)
    if suspects:
        ordered = ordered[~np.isin(ordered, [code for s in suspects for code in s.values])]
    return suspect_notices(suspects, name) + slip_notices(column, ordered, name)


def assumed_notice(facts: ColumnFacts) -> Message:
    return _ASSUMED.with_values(
        column=excerpt(facts.name), values=named_values(facts.assumed_codes)
    )


def _on_values(result: "ColumnResult") -> list[Message]:
    """A value that a step fills does no harm."""
    column, ordered = result.original, result.block.sorted_values(result.index)[0]
    if len(ordered) and ordered[0] == 0 and (filled := result.filled()) is not None:
        ordered = ordered[ordered > 0] if filled[column.values == 0].any() else ordered
    zeros = partial(shares_zeros, result.table, result.position)
    return notices_on_values(column, ordered, result.facts.name, zeros)


def _on_a_term(result: "ColumnResult") -> Iterator[Message]:
    """A column that is not scaled can still spoil the score or the model that it is put into."""
    facts = result.facts
    yield from notices_on_cells(result.original, facts)
    if facts.assumed_codes:
        yield assumed_notice(facts)
    yield from _on_values(result)


def _is_checked(result: "ColumnResult") -> bool:
    if result.labels is not None or result.facts.is_rank:
        return False
    return result.block.is_checked and bool(result.stored or not result.facts.score)


def _on_encoding(result: "ColumnResult") -> list[Message]:
    if not result.block.makes_columns:
        return []
    unmet = ~np.isin(result.chain.results(), result.chain.steps[-1].fit.numbers()["values"])
    count = int((unmet if result.rows.kept is None else unmet & result.rows.kept).sum())
    return [_ALL_ZERO.with_values(count=count)] if count else []


def _with_groups(result: "ColumnResult", place: int, remark: Message, sets: Mask) -> Message:
    """Say which groups a remark on a step's fit is about."""
    node, name = result.block.nodes[place], excerpt(result.facts.name)
    has_reference = isinstance(node.fitter, LearningFitter) and node.fitter.rows.has_reference
    if remark is CONSTANT and has_reference and sets.all():
        return _CONSTANT_REFERENCE
    if (groups := node.bound.groups) is None or (remark is not CONSTANT and sets.all()):
        return remark.with_values(column=name)
    listing = groups.listing(np.flatnonzero(sets))
    if remark is CONSTANT:
        return _CONSTANT_GROUPS.with_values(groups=listing)
    return remark.with_values(column=note("{column} (in {groups})", column=name, groups=listing))


def _without_result(result: "ColumnResult") -> Iterator[Message]:
    """Name what has no result, step by step, as errors unless it may go blank."""
    chain, goes_blank = result.chain, result.facts.blank_impossible
    if (unscored := result.unscored_rows) is not None:
        row = result.original.row_name(int(unscored.argmax()))
        yield _in_rows(
            result, unscored, note("That starts in row {row}. {reason}", row=row, reason=_NO_SCORE)
        )
    failed, before = chain.lost(), chain.after(0).values[0]
    by_value, cause = np.zeros(len(failed), bool), None
    for place, step in enumerate(chain.steps):
        after = before if result.backwards else chain.after(place + 1).values[0]
        here = failed if result.backwards else failed & np.isnan(after) & ~np.isnan(before)
        sets = np.asarray(step.sets())
        if step.groups and (unknown := here & ((sets == NO_SET) | ~step.fit.knows(sets))).any():
            failed, here = failed & ~unknown, here & ~unknown
            for reason in _unknown_groups(result, place, step.groups, unknown):
                if goes_blank:
                    yield warning("{cause} Their cells are left blank.", cause=reason)
                else:
                    refusal = error("{cause} Or leave their cells blank.", cause=reason)
                    yield refusal.with_option("blank_impossible").with_kind(reason.kind or "groups")
        if here.any() and not result.backwards:
            row = int(here.argmax())
            if step.step.method.is_monotonic:
                by_value, cause = by_value | here, cause or _cause(result, place, row, before)
            else:
                yield _in_rows(result, here, _cause_in_row(result, place, row))
        before = after
    if result.backwards:
        by_value = failed
        cause = note("No original value scales to that, so check that it is a scaled value.")
    if cause and by_value.any():
        yield _by_value(result, by_value, cause)


def _in_whole_rows(result: "ColumnResult") -> list[Message]:
    """Name the rows that a score, or another cell of theirs, leaves without a result."""
    notices = _without_result(result) if result.lost_count else ()
    return [notice for notice in notices if notice.kind == "rows"]


def _in_rows(result: "ColumnResult", rows: Mask, cause: Message) -> Message:
    wording = _LOST if result.facts.blank_impossible else _WOULD_LOSE
    return wording.with_values(count=int(rows.sum()), cause=cause).with_kind("rows")


def _by_value(result: "ColumnResult", failed: Mask, cause: Message) -> Message:
    facts = {"count": int(failed.sum()), "cells": result.original.listing(failed)}
    if result.facts.blank_impossible:
        wording = phrase(
            (
                "{column} has 1 value with no result, which is left blank: {cells}.",
                "{column} has {count:,} values with no result, which are left blank: {cells}.",
            )
        )
        return warning(wording, **facts).with_kind("values")
    wording = phrase(
        (
            "{column} has no result for {cells}. {cause} {way_out}",
            "{column} has no result for {count:,} values ({cells}). {cause} {way_out}",
        )
    )
    way_out = note(("Or leave that cell blank.", "Or leave them blank."), **facts)
    refusal = error(wording, cause=cause, way_out=way_out, **facts)
    return refusal.with_option("blank_impossible").with_kind("values")


def _unknown_groups(
    result: "ColumnResult", place: int, groups: Groups, failed: Mask
) -> Iterator[Message]:
    """Say why a step has no numbers for the groups of these rows."""
    step, fitter = result.chain.steps[place], result.block.nodes[place].fitter
    left = np.bincount(groups.codes[failed], minlength=len(groups)) > 0
    if isinstance(fitter, LearningFitter):
        for remark, (sets,) in step.fit.remarks.items():
            if remark.is_error and (left & sets).any():
                yield _with_groups(result, place, remark, left & sets)
                left = left & ~sets
        causes = [(_NO_REFERENCE if fitter.rows.has_reference else _NO_TRAINING, left)]
    else:
        unmet = _NOT_SCALED_BY_IT if result.backwards else _UNMET
        causes = [(unmet, np.asarray(step.groups_in_fit) < 0), (_NOTHING_STORED, left)]
    for wording, sets in causes:
        if (left & sets).any():
            listing = groups.listing(np.flatnonzero(left & sets))
            cause = wording.with_values(column=excerpt(result.facts.name), groups=listing)
            yield (
                cause if result.stored else note("{cause} Change the rules for rows.", cause=cause)
            )
            left = left & ~sets


def _cause(result: "ColumnResult", place: int, row: int, inputs: Floats) -> Message:
    step = result.chain.steps[place].step
    method, value = step.method, inputs[row : row + 1]
    if not (domain := method.domain(step.settings)) or domain.admits(value).all():
        return method.why_no_result(value, step.settings, {})[0]
    wording = phrase("{method} {need}. {advice}")
    is_scaled = any(earlier.step.method.is_scaler for earlier in result.chain.steps[:place])
    if is_scaled and domain.admits(result.chain.start(slice(row, row + 1))).all():
        wording = phrase("{method} {need}, and an earlier step makes others. Put it first.")
    return note(wording, method=method.label, need=domain.need, advice=domain.advice)


def _cause_in_row(result: "ColumnResult", place: int, row: int) -> Message:
    """Say why a step that looks at other cells of a row has no result there."""
    node, rows = result.block.nodes[place], slice(row, row + 1)
    step, names = (
        node.fitter.step,
        {p: excerpt(result.names[p]) for p in node.fitter.step.operands.values()},
    )
    cells = (
        node.whole.joined.block(rows)
        if isinstance(node, RowStepNode)
        else result.chain.after(place, rows)
    )
    reason, culprit = step.method.why_no_result(
        cells.values[:, 0],
        {**step.settings, **{key: names[p] for key, p in step.operands.items()}},
        {},
    )
    if isinstance(node, RowStepNode):
        position = np.array(node.whole.positions)[node.whole.joined.is_live][culprit]
        reason = reason.with_values(name=excerpt(result.names[position]))
    number = result.original.row_name(row)
    return note("That starts in row {row}. {reason}", row=number, reason=reason)
