"""The bars of a ranking: each row's score, and what its parts add."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from core.base.arrays import Floats, Indices
from core.base.messages import Joined, Message, note, phrase, truncated_list
from core.pipeline.naming import naming_column
from core.pipeline.ranking import Ranking, part_title
from core.pipeline.scaling import Scaling
from core.preview.across_rows import RowName, row_names

MOST_COLOURS = 7
_FOOTNOTE_MARKS = "*†‡§"
_ROWS_NAMED = 5
_UNSCORED = note(
    (
        "1 row has no score, and is not shown: {rows}.",
        "{count:,} rows have no score, and are not shown: {rows}.",
    )
)


@dataclass(frozen=True, eq=False)
class RankingBars:
    rows: Indices
    names: list[RowName]
    groups: list[Joined]  # of each row, if the rank counts within groups
    ranks: Floats
    scores: Floats
    parts: list[str | Message]  # none, unless several add up to the score
    starts: Floats  # a line for each part, or one for the whole score
    ends: Floats

    @classmethod
    def of(cls, ranking: Ranking, shown: range) -> "RankingBars":
        """Stack what adds to a score upwards from 0, and what takes from it downwards."""
        page = slice(shown.start, shown.stop)
        rows, scores, groups = ranking.rows[page], ranking.scores[page], ranking.groups
        parts, added = list[str | Message](), scores[None]
        if ranking.is_additive and len(ranking.score.terms) > 1:
            parts, added = _parts(ranking, rows)
        ends = np.where(added < 0, added.clip(max=0).cumsum(0), added.clip(min=0).cumsum(0))
        names = _names(ranking.scaling, rows)
        labels = list(map(groups.name, groups.codes[rows].tolist())) if groups else []
        return cls(rows, names, labels, ranking.ranks[page], scores, parts, ends - added, ends)

    @property
    def is_two_sided(self) -> bool:
        """Whether a bar has parts on both sides of 0, so that it does not end at its score."""
        return bool(((self.ends < 0).any(axis=0) & (self.ends > 0).any(axis=0)).any())


@dataclass(frozen=True, eq=False)
class Footnotes:
    """They tell a missing part from one that adds 0."""

    marks: Mapping[int, str]  # by row
    notes: list[Message]

    @classmethod
    def of(cls, ranking: Ranking, rows: Indices) -> "Footnotes":
        """Each missing part has a mark of its own, unless they are too many."""
        plan = ranking.scaling.plan
        lacking = {position: rows[lack] for position, _, lack in ranking.parts(rows) if lack.any()}
        if len(lacking) > len(_FOOTNOTE_MARKS):
            mark, marked = _FOOTNOTE_MARKS[0], np.concatenate([*lacking.values()]).tolist()
            notes = [note("{mark} Some parts are missing.", mark=mark)]
            return cls(dict.fromkeys(marked, mark), [*notes, *_on_unscored(ranking)])
        marks, notes = dict[int, str](), []
        for mark, (position, own) in zip(_FOOTNOTE_MARKS, lacking.items(), strict=False):
            marks |= {row: marks.get(row, "") + mark for row in own.tolist()}
            notes.append(note("{mark} Without {part}.", mark=mark, part=plan[position].name))
        return cls(marks, [*notes, *_on_unscored(ranking)])


def _on_unscored(ranking: Ranking) -> Iterator[Message]:
    scaling = ranking.scaling
    is_blank, kept = np.isnan(scaling.numbers(ranking.position)), scaling.rows.kept
    if len(rows := np.flatnonzero(is_blank if kept is None else is_blank & kept)):
        names = truncated_list(_names(scaling, rows[: _ROWS_NAMED + 1]), _ROWS_NAMED)
        yield _UNSCORED.with_values(count=len(rows), rows=names)


def _names(scaling: Scaling, rows: Indices) -> list[RowName]:
    """A number gets its column's name, as after its rank, "1. 59" would read as a decimal."""
    position = naming_column(scaling.table, scaling.plan)
    title = "" if position is None else scaling.plan[position].name
    return [
        f"{title} {name}" if isinstance(name, str) and name.isdecimal() else name
        for name in row_names(scaling, rows)
    ]


def _parts(ranking: Ranking, rows: Indices) -> tuple[list[str | Message], Floats]:
    """Of more parts than colours, those with the least weight are taken together."""
    plan, terms, added = ranking.scaling.plan, ranking.score.terms, ranking.contributions(rows)
    if len(terms) <= MOST_COLOURS:
        return [part_title(plan, term.position) for term in terms], added
    by_weight = np.argsort([-abs(term.weight) for term in terms], kind="stable")
    own, others = np.sort(by_weight[: MOST_COLOURS - 1]), by_weight[MOST_COLOURS - 1 :]
    names = [part_title(plan, terms[place].position) for place in own.tolist()]
    return [*names, phrase("all others")], np.vstack([added[own], added[others].sum(axis=0)])
