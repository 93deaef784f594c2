"""Finding the columns of a form that hold answers in words, and giving them their numbers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from core.base.arrays import ALL, Rows
from core.base.messages import Message, excerpt, note, truncated_list
from core.base.progress import stop_if_cancelled
from core.plan.edits import with_scalers
from core.plan.fact_edits import with_words
from core.plan.jobs import job_of
from core.plan.plan import Plan
from core.table.answer_sets import AnswerSet, proposed_sets, set_in_use, without_missing_marks
from core.table.answers import FIRST_ROWS, answers_in
from core.table.column import code_text
from core.table.kinds import Kind
from core.table.names import folded
from core.table.table import Table

_COLUMNS_GLANCED_AT = 200
_LIKELY = note(
    (
        "{columns} holds answers in words, which can count as 1, 2, 3 and so on.",
        "{columns} hold answers in words, which can count as 1, 2, 3 and so on.",
    )
).with_option("words")
_NO_NUMBERS = note(
    "This table has no column of numbers. If its words are answers, put them in order. If it "
    "should have numbers, check how it is read."
).with_option("words")


def answer_sets(table: Table, plan: Plan) -> list[AnswerSet]:
    """Give the sets in use, then those on a usual scale, and then the others."""
    alike = defaultdict[tuple[str, ...], list[int]](list)
    for position in plan.columns.where(lambda facts: facts.words):
        alike[plan[position].words].append(position)
    in_use = (
        set_in_use(
            {p: answers_in(table.columns[p]) for p in columns},
            words,
            (code_text(code) for p in columns for code in plan[p].missing_codes),
        )
        for words, columns in alike.items()
    )
    found = _found(table, plan, _text_columns(plan), ALL)
    found.sort(key=lambda own: (not own.is_rating, own.scale is None, -len(own.columns)))
    return [*in_use, *found]


def notices_on_words(table: Table, plan: Plan) -> list[Message]:
    """Glance at a table for a form's answers, unless some have their numbers already."""
    if plan.use or plan.columns.where(lambda facts: facts.words):
        return []
    columns = islice(_text_columns(plan), _COLUMNS_GLANCED_AT)
    found = _found(table, plan, columns, FIRST_ROWS)
    # Words that we do not know may be any labels, unless they make up most of the table.
    shared = (own for own in found if not own.scale and min(len(own.columns), len(own.words)) > 2)
    unknown = [position for own in shared for position in own.columns]
    rated = [position for own in found if own.is_rating for position in own.columns]
    likely = sorted([*rated, *(unknown if len(unknown) > len(plan.numeric) else ())])
    has_numbers = bool(plan.numeric or plan.results)
    # Among columns of numbers, a lone one of Low, Medium and High is likelier to name groups.
    if len(likely) > has_numbers:
        names = truncated_list([excerpt(plan[position].name, 24) for position in likely], 3)
        return [_LIKELY.with_values(count=len(likely), columns=names)]
    return [] if has_numbers else [_NO_NUMBERS]


def with_answer_sets(plan: Plan, table: Table, sets: Sequence[AnswerSet]) -> Plan:
    """Use these sets. Any other column that had answer words is text again."""
    words: dict[int, Sequence[str]] = dict.fromkeys(plan.columns.where(lambda c: c.words), ())
    new = [p for own in sets for p in own.columns if p not in words]
    codes = {}
    for own in sets:
        listed, missing = set(map(folded, own.answers)), without_missing_marks(own.missing)
        for position in own.columns:
            earlier = plan[position].missing_codes
            kept = (code for code in earlier if folded(code_text(code)) not in listed)
            words[position], codes[position] = own.words, (*kept, *missing)
    plan = with_words(plan, table, words).with_missing(table, codes)
    if (job := job_of(plan)) and not job.scales_columns:  # ticked, so that they go out as numbers
        return with_scalers(plan, {position: () for position in new if plan[position].ticked})
    return plan


def _text_columns(plan: Plan) -> Iterator[int]:
    for position in np.flatnonzero(~plan.is_numeric).tolist():
        # In a form that few have filled in, answers may be as varied as names.
        role, chosen = plan[position].role, plan[position].chosen_kind
        if role.is_text and role.kind is not Kind.TIME and chosen in (None, Kind.LABEL):
            yield position


def _found(table: Table, plan: Plan, positions: Iterable[int], rows: Rows) -> list[AnswerSet]:
    counted = {}
    for position in positions:
        stop_if_cancelled()
        column = table.columns[position]
        if position in plan.grouping:
            continue
        answers = answers_in(column, FIRST_ROWS)
        if rows is ALL and table.height > FIRST_ROWS.stop:  # free text is not worth counting
            answers = answers_in(column) if answers or not column.unparsed[FIRST_ROWS].any() else {}
        if answers:
            counted[position] = answers
    return proposed_sets(counted)
