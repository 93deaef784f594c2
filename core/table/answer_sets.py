"""Telling which columns offer the same answers, though not every answer was chosen in each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import pyarrow as pa

from core.numbers.parse import is_missing
from core.table.names import folded
from core.table.usual_answers import AnswerScale, answer_key, is_no_answer, scales_with, usual_scale

# So many answers on both sides of a point that nobody chose mean that it was not on offer.
_ANSWERS_TO_PROVE_A_GAP = 12
_POOLS_COMPARED = 10  # the latest that have an answer, or thousands of columns would take minutes
PARTS = "words", "missing", "others"


@dataclass(frozen=True)
class AnswerSet:
    columns: tuple[int, ...]
    words: tuple[str, ...]  # from the lowest
    missing: tuple[str, ...]
    others: tuple[str, ...]  # stay text
    counts: Mapping[str, int]  # by the folded answer
    scale: AnswerScale | None = None  # that proposed the order
    is_in_use: bool = False

    @property
    def answers(self) -> tuple[str, ...]:
        return *self.words, *self.missing, *self.others

    @property
    def is_rating(self) -> bool:
        return self.scale is not None and not self.scale.is_yes_or_no

    def moving(self, answer: str, part: str, index: int | None = None) -> "AnswerSet":
        """Put an answer, which may be new, at a place in one of the `PARTS`, or at its end."""
        parts = {name: [a for a in getattr(self, name) if a != answer] for name in PARTS}
        parts[part].insert(len(parts[part]) if index is None else index, answer)
        words, missing, others = map(tuple, parts.values())
        return replace(self, words=words, missing=missing, others=others)


def proposed_sets(counted: Mapping[int, Mapping[str, int]]) -> list[AnswerSet]:
    """Put each column, given its answers' counts, with those whose answers are most alike."""
    pools, by_answer = list[_Pool](), defaultdict[str, list[_Pool]](list)
    for position, answers in sorted(counted.items(), key=lambda item: -len(item[1])):
        single = _Pool(usual_scale(answers))
        single.add(position, answers)
        near = dict.fromkeys(
            pool for key in single.real for pool in by_answer[key][-_POOLS_COMPARED:]
        )
        distances = {pool: far for pool in near if (far := pool.distance(single)) is not None}
        if (pool := min(distances, key=distances.__getitem__, default=single)) is single:
            pools.append(single)
        else:
            pool.scale = pool.scale and scales_with([*pool.points, *single.points])[0]
            pool.add(position, answers)
        for key in single.real:
            by_answer[key] += [] if pool in by_answer[key] else [pool]
    sets = (pool.as_proposed() for pool in pools if pool.scale or pool.has_repeats)
    return [found for found in sets if len(found.words) > 1]


def set_in_use(
    counted: Mapping[int, Mapping[str, int]], words: Sequence[str], codes: Iterable[str]
) -> AnswerSet:
    """Give the set of columns that have these words and missing codes already."""
    pool, keys = _Pool(), set(map(folded, codes))
    for position, answers in counted.items():
        pool.add(position, answers)
    spellings = list(pool.spellings.values())
    real = (answer for answer in without_missing_marks(spellings) if folded(answer) not in keys)
    return replace(pool.as_set(words, set(spellings).difference(real)), is_in_use=True)


@dataclass(eq=False)
class _Pool:
    """The answers of some columns, by their folded forms."""

    scale: AnswerScale | None = None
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
            # With only some of its answers on a usual scale, a column is on it or not by chance.
            unknown = (mine & theirs) - self.points - other.points
            is_alike = bool(unknown) and 2 * len(mine & theirs) > len(theirs)
            return len(mine ^ theirs) if is_alike else None
        mine, theirs = self.points, other.points
        if not (scales := scales_with(mine | theirs)):
            return None
        level = {key: scales[0].level(key) or 0 for key in mine | theirs}
        if not {level[key] for key in theirs - mine}.isdisjoint(level[k] for k in mine - theirs):
            return None  # they word one point in two ways
        if any(sum(pool.gaps(level)) >= _ANSWERS_TO_PROVE_A_GAP for pool in (self, other)):
            return None
        return len(mine ^ theirs)

    def gaps(self, levels: Mapping[str, int]) -> Iterator[int]:
        """For each point that its answers skip, give how many are on the quieter side of it."""
        chosen = sorted(self.counts.keys() & levels, key=levels.__getitem__)
        for low, high in pairwise(chosen):
            skipped = sum(levels[low] < level < levels[high] for level in levels.values())
            yield from [min(self.counts[low], self.counts[high])] * skipped

    def as_proposed(self) -> AnswerSet:
        answers = list(self.spellings.values())
        declined = set(answers) - {a for a in without_missing_marks(answers) if not is_no_answer(a)}
        if self.scale:
            # A rarer spelling of a point must not become a point of its own.
            by_gist = {
                answer_key(key): self.spellings[key] for key, _ in self.counts.most_common()[::-1]
            }
            words = self.scale.in_order(by_gist.values())
            # "No opinion" is the middle of some scales, but not of one that has another.
            taken = {self.scale.level(word) for word in words if word not in declined}
            words = [w for w in words if w not in declined or self.scale.level(w) not in taken]
        else:
            words = [answer for answer in answers if answer not in declined]
        return self.as_set(words, declined)

    def as_set(self, words: Sequence[str], declined: set[str]) -> AnswerSet:
        listed = set(map(folded, words))
        rest = [answer for key, answer in self.spellings.items() if key not in listed]
        return AnswerSet(
            tuple(sorted(self.columns)),
            tuple(words),
            tuple(answer for answer in rest if answer in declined),
            tuple(answer for answer in rest if answer not in declined),
            self.counts,
            self.scale,
        )


def without_missing_marks(answers: Sequence[str]) -> list[str]:
    """Leave out those that mean a blank anyway, such as N/A."""
    marks = is_missing(pa.array(answers, pa.string()))
    return [answer for answer, is_mark in zip(answers, marks, strict=True) if not is_mark]
