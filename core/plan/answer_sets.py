"""Columns that offer the same answers in words, and so get their numbers together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise

import numpy as np
import pyarrow as pa

from core.base.arrays import ALL, Rows
from core.base.messages import Message, excerpt, note
from core.base.progress import stop_if_cancelled
from core.numbers.parse import is_missing
from core.plan.edits import with_scalers
from core.plan.fact_edits import with_words
from core.plan.jobs import job_of
from core.plan.plan import Plan
from core.table.answers import FIRST_ROWS, answers_in
from core.table.kinds import Kind
from core.table.names import folded
from core.table.roles import Role
from core.table.table import Table
from core.table.usual_answers import Scale, gist, is_no_answer, scales_with, usual_scale

_COLUMNS_GLANCED_AT = 200
# So many answers on both sides of a point that nobody chose mean that it was not on offer.
_TELLING_ANSWERS = 12
_LIKELY = note(
    (
        "{column} holds answers in words, which can count as 1, 2, 3 and so on.",
        "{count:,} columns hold answers in words, which can count as 1, 2, 3 and so on.",
    )
).settled_by("words")
_NO_NUMBERS = note(
    "This table has no column of numbers. If its words are answers, put them in order. If it "
    "should have numbers, check how it is read."
).settled_by("words")


@dataclass(frozen=True)
class AnswerSet:
    columns: tuple[int, ...]
    words: tuple[str, ...]  # from the lowest
    missing: tuple[str, ...]
    others: tuple[str, ...]  # stay text
    counts: Mapping[str, int]  # by the folded answer
    scale: Scale | None = None  # that proposed the order
    is_in_use: bool = False

    @property
    def answers(self) -> tuple[str, ...]:
        return *self.words, *self.missing, *self.others

    @property
    def is_rating(self) -> bool:
        return self.scale is not None and not self.scale.is_yes_or_no

    @property
    def is_likely(self) -> bool:
        """Whether it is plainly a form's: a usual rating, or several words in several columns."""
        return self.is_rating if self.scale else min(len(self.columns), len(self.words)) > 2


def answer_sets(table: Table, plan: Plan) -> list[AnswerSet]:
    """Give the sets in use, then those on a usual scale, and then the others."""
    in_use = defaultdict[tuple[str, ...], _Pool](_Pool)
    for position in (p for p in plan.described if plan[p].words):
        in_use[plan[position].words].add(position, answers_in(table.columns[position]))
    found = _found(table, plan, _text_columns(plan), ALL)
    found.sort(key=lambda own: (not own.is_rating, own.scale is None, -len(own.columns)))
    return [*(pool.as_used(words, plan) for words, pool in in_use.items()), *found]


def notices_on_words(table: Table, plan: Plan) -> list[Message]:
    """Glance at a table for a form's answers, unless some have their numbers already."""
    if plan.use or any(plan[position].words for position in plan.described):
        return []
    columns = islice(_text_columns(plan), _COLUMNS_GLANCED_AT)
    found = _found(table, plan, columns, FIRST_ROWS)
    likely = [position for own in found if own.is_likely for position in own.columns]
    has_numbers = bool(plan.numeric or plan.results)
    # Among columns of numbers, a lone one of Low, Medium and High is likelier to name groups.
    if len(likely) > has_numbers:
        return [_LIKELY.about(count=len(likely), column=excerpt(plan[likely[0]].name))]
    return [] if has_numbers else [_NO_NUMBERS]


def with_answer_sets(plan: Plan, table: Table, sets: Sequence[AnswerSet]) -> Plan:
    """Use these sets. Any other column that had answer words is text again."""
    words: dict[int, Sequence[str]] = {p: () for p in plan.described if plan[p].words}
    new = [p for own in sets for p in own.columns if p not in words]
    codes = {}
    for own in sets:
        listed, missing = set(map(folded, own.answers)), _without_marks(own.missing)
        for position in own.columns:
            earlier = plan[position].missing_codes
            kept = (code for code in earlier if folded(str(code)) not in listed)
            words[position], codes[position] = own.words, (*kept, *missing)
    plan = with_words(plan, table, words).with_missing(table, codes)
    if (job := job_of(plan)) and not job.scales_columns:  # ticked, so that they go out as numbers
        return with_scalers(plan, {position: () for position in new if plan[position].ticked})
    return plan


def _text_columns(plan: Plan) -> Iterator[int]:
    for position in np.flatnonzero(~plan.is_numeric).tolist():
        if plan[position].role is Role.TEXT and plan[position].kind is Kind.LABEL:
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
            answers = answers_in(column) if answers or not column.stray[FIRST_ROWS].any() else {}
        if answers:
            counted[position] = answers
    pools, by_answer = list[_Pool](), defaultdict[str, list[_Pool]](list)
    for position, answers in sorted(counted.items(), key=lambda item: -len(item[1])):
        own = _Pool(usual_scale(answers))
        own.add(position, answers)
        near = dict.fromkeys(pool for key in own.real for pool in by_answer[key][-10:])
        distances = {pool: far for pool in near if (far := pool.distance(own)) is not None}
        if (pool := min(distances, key=distances.__getitem__, default=own)) is own:
            pools.append(own)
        else:
            pool.scale = pool.scale and scales_with([*pool.points, *own.points])[0]
            pool.add(position, answers)
        for key in own.real:
            by_answer[key] += [] if pool in by_answer[key] else [pool]
    sets = (pool.as_proposed() for pool in pools if pool.scale or pool.has_repeats)
    return [own for own in sets if len(own.words) > 1]


@dataclass(eq=False)
class _Pool:
    """The answers of some columns, by their folded forms."""

    scale: Scale | None = None
    columns: list[int] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    spellings: dict[str, str] = field(default_factory=dict)

    def add(self, position: int, answers: Mapping[str, int]) -> None:
        self.columns.append(position)
        for answer, count in answers.items():
            self.counts[key := folded(answer)] += count
            self.spellings.setdefault(key, answer)

    @property
    def has_repeats(self) -> bool:
        return self.counts.total() > len(self.counts)

    @property
    def points(self) -> set[str]:
        scale = self.scale
        return {key for key in self.counts if scale and scale.level(key) is not None}

    @property
    def real(self) -> set[str]:
        return {key for key in self.counts if not is_no_answer(key)}

    def distance(self, other: "_Pool") -> int | None:
        """Count the answers that only one has, or give None if they are different scales."""
        if not (self.scale and other.scale):
            mine, theirs = self.real, other.real
            is_alike = self.scale is other.scale and 2 * len(mine & theirs) > len(theirs)
            return len(mine ^ theirs) if is_alike else None
        mine, theirs = self.points, other.points
        if not (scales := scales_with(mine | theirs)):
            return None
        level = {key: scales[0].level(key) or 0 for key in mine | theirs}
        if not {level[key] for key in theirs - mine}.isdisjoint(level[k] for k in mine - theirs):
            return None  # they word one point in two ways
        if any(sum(pool.gaps(level)) >= _TELLING_ANSWERS for pool in (self, other)):
            return None
        return len(mine ^ theirs)

    def gaps(self, levels: Mapping[str, int]) -> Iterator[int]:
        """For each point that its answers skip, give how many are on the quieter side of it."""
        own = sorted(self.counts.keys() & levels, key=levels.__getitem__)
        for low, high in pairwise(own):
            skipped = sum(levels[low] < level < levels[high] for level in levels.values())
            yield from [min(self.counts[low], self.counts[high])] * skipped

    def as_proposed(self) -> AnswerSet:
        answers = list(self.spellings.values())
        declined = set(answers).difference(_without_marks(answers)) | {
            *filter(is_no_answer, answers)
        }
        if self.scale:
            # A rarer spelling of a point must not become a point of its own.
            by_gist = {gist(key): self.spellings[key] for key, _ in self.counts.most_common()[::-1]}
            words = self.scale.in_order(by_gist.values())
            # "No opinion" is the middle of some scales, but not of one that has another.
            taken = {self.scale.level(word) for word in words if word not in declined}
            words = [w for w in words if w not in declined or self.scale.level(w) not in taken]
        else:
            words = [answer for answer in answers if answer not in declined]
        return self._as_set(words, declined)

    def as_used(self, words: tuple[str, ...], plan: Plan) -> AnswerSet:
        codes = {folded(str(code)) for p in self.columns for code in plan[p].missing_codes}
        answers = list(self.spellings.values())
        declined = set(answers).difference(
            a for a in _without_marks(answers) if folded(a) not in codes
        )
        return self._as_set(words, declined, is_in_use=True)

    def _as_set(
        self, words: Sequence[str], declined: set[str], *, is_in_use: bool = False
    ) -> AnswerSet:
        listed = set(map(folded, words))
        rest = [answer for key, answer in self.spellings.items() if key not in listed]
        return AnswerSet(
            tuple(sorted(self.columns)),
            tuple(words),
            tuple(answer for answer in rest if answer in declined),
            tuple(answer for answer in rest if answer not in declined),
            self.counts,
            self.scale,
            is_in_use,
        )


def _without_marks(answers: Sequence[str]) -> list[str]:
    """Leave out those that mean a blank anyway, such as N/A."""
    marks = is_missing(pa.array(answers, pa.string()))
    return [answer for answer, is_mark in zip(answers, marks, strict=True) if not is_mark]
