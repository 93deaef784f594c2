"""The ranking and the scales, as tables to hand in."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.base.arrays import Floats
from core.base.messages import Message, Refusal, excerpt, note, phrase
from core.base.pieces import are_whole
from core.base.progress import stop_if_cancelled
from core.pipeline.consistency import Consistency
from core.pipeline.naming import naming_column
from core.pipeline.ranking import Ranking, part_title
from core.pipeline.scales import ScaleStatistics, scale_positions
from core.pipeline.scaling import Scaling
from core.plan.plan import Plan
from core.plan.rule_words import columns_of
from core.table.cells import text_of
from core.table.groups import MOST_SORTED
from core.writing.plain_table import NumberColumn, PlainTable, TextColumn, places_for

Say = Callable[[Message], str]
MOST_PARTS = 200
_PLACES = 3  # of alpha and correlations, as SPSS shows them
_COMPLETE_ROWS = note("Alpha is from the rows that have every item. SDs use N − 1.")
_BEFORE_STEPS = note("Means and SDs are of the scores before their own steps.")


def ranking_table(
    ranking: Ranking, say: Say = str, *, with_names: bool = True, with_parts: bool = True
) -> PlainTable:
    """Give each row's group, rank, name and score, and the parts that the score is made of."""
    scaling, rows = ranking.scaling, ranking.rows
    plan, rank, parts = scaling.plan, ranking.rank, ranking.score.positions if with_parts else ()

    def part(position: int) -> NumberColumn:
        stop_if_cancelled()
        places = places_for(scaling.numbers(position))
        title = _part_title(plan, position, say)
        return NumberColumn(title, lambda own: scaling.numbers(position, rows[own]), places)

    columns = [
        *_group_columns(ranking),
        NumberColumn.of(say(phrase("Rank")), ranking.ranks, 0),
        *_name_columns(ranking, say, with_names=with_names),
        NumberColumn.of(plan[ranking.position].name, ranking.scores, rank.places if rank else None),
        *_count_of_parts(ranking, say),
        *map(part, parts[:MOST_PARTS]),
    ]
    remarks = [ranking_heading(ranking)]
    if unscored := int(np.isnan(ranking.ranks).sum()):
        remarks.append(
            note(("1 row has no score.", "{count:,} rows have no score."), count=unscored)
        )
    if len(parts) > MOST_PARTS:
        remarks.append(note("The first {count} parts are shown.", count=MOST_PARTS))
    return PlainTable(say(phrase("Ranking")), columns, len(rows), remarks)


def ranking_heading(ranking: Ranking) -> Message:
    plan = ranking.scaling.plan
    heading = note("{score}, highest first", score=plan[ranking.position].name)
    if not (ranking.rank and ranking.rank.groups):
        return heading
    columns = columns_of(ranking.rank.groups, plan.names)
    return note("{score}, within each {columns}", score=heading, columns=columns)


def _count_of_parts(ranking: Ranking, say: Say) -> Iterator[NumberColumn]:
    """Count the table's own columns in a score, at any depth, if a ranked row lacks some."""
    counts, total = np.zeros(len(ranking.rows)), 0
    for position, is_present, _ in ranking.parts(ranking.rows):
        stop_if_cancelled()
        if position < ranking.scaling.plan.width:
            counts, total = counts + is_present, total + 1
    if (counts[~np.isnan(ranking.scores)] < total).any():
        title = note("Parts present (of {total:,})", total=total)
        yield NumberColumn.of(say(title), counts, 0)


def _group_columns(ranking: Ranking) -> Iterator[TextColumn]:
    if not ((groups := ranking.groups) and ranking.rank):
        return
    for place, position in enumerate(ranking.rank.groups):
        labels = groups.labels[place]
        if groups.variables[place] and len(groups) <= MOST_SORTED:
            labels = pa.array([groups.titles(group)[place] for group in range(len(groups))])
        yield TextColumn(
            ranking.scaling.plan[position].name, labels.take(groups.codes[ranking.rows])
        )


def _name_columns(
    ranking: Ranking, say: Say, *, with_names: bool
) -> Iterator[TextColumn | NumberColumn]:
    """Give the rows' names, and their numbers in the file where names cannot tell them apart."""
    table, plan, rows = ranking.scaling.table, ranking.scaling.plan, ranking.rows
    if with_names and (position := naming_column(table, plan)) is not None:
        column = table.columns[position]
        names = text_of(column.cells, column.decimal, rows).fill_null("")
        yield TextColumn(plan[position].name, names)
        keys = np.asarray(names.dictionary_encode().indices, np.int64)
        keys = np.sort(keys + (ranking.groups.codes[rows] * len(rows) if ranking.groups else 0))
        if np.diff(keys).all() and not pc.any(pc.equal(names, "")).as_py():
            return
    yield NumberColumn.of(say(phrase("Row")), np.asarray(table.cells.index, float)[rows], 0)


def scales_table(
    scaling: Scaling,
    say: Say = str,
    known: Mapping[int, Consistency] | None = None,
    *,
    with_items: bool = True,
) -> PlainTable:
    """Give a line for each scale, and under it one for each of its items."""
    plan, scales = scaling.plan, list[ScaleStatistics]()
    for position in scale_positions(plan):
        stop_if_cancelled()
        if (result := scaling.columns[position]).obstacle:
            raise Refusal(result.notices[-1])
        scales.append(ScaleStatistics.of(scaling, position, (known or {}).get(position)))
    names, items, lines = list[str](), list[str](), list[Sequence[float]]()
    for scale in scales:
        shown = scale.items if with_items else ()
        names += [plan[scale.position].name] * (1 + len(shown))
        items += ["", *(_part_title(plan, position, say) for position in shown)]
        alpha, nan = np.nan if scale.alpha is None else scale.alpha, np.nan
        lines.append(
            (len(scale.items), scale.n, scale.mean, scale.sd, alpha, scale.complete, nan, nan)
        )
        own = scale.item_means, scale.item_sds, scale.correlations, scale.alphas_without
        for _, mean, sd, *with_rest in zip(shown, *own, strict=False):
            lines.append((nan, scale.complete, mean, sd, nan, nan, *with_rest))
    counts, n, means, sds, alphas, complete, correlations, without = np.array(lines, float).T
    places = _places_of_means(sds)
    columns: list[TextColumn | NumberColumn] = [TextColumn(say(phrase("Score")), pa.array(names))]
    if with_items:
        columns.append(TextColumn(say(phrase("Item")), pa.array(items)))
    columns += [
        NumberColumn.of(say(phrase("Items")), counts, 0),
        NumberColumn.of("n", n, 0 if are_whole(n) else 1),
        NumberColumn(say(phrase("Mean")), means.__getitem__, places),
        NumberColumn(say(phrase("SD")), sds.__getitem__, places),
        NumberColumn.of(say(phrase("Alpha")), alphas, _PLACES),
    ]
    if any(not math.isclose(scale.complete, scale.n) for scale in scales):
        columns.append(
            NumberColumn.of(say(phrase("n for alpha")), complete, 0 if are_whole(n) else 1)
        )
    if with_items:
        columns.append(
            NumberColumn.of(say(phrase("Correlation with the rest")), correlations, _PLACES)
        )
        columns.append(NumberColumn.of(say(phrase("Alpha without it")), without, _PLACES))
    remarks = [_COMPLETE_ROWS]
    if any(plan.chain(scale.position) for scale in scales):
        remarks.append(_BEFORE_STEPS)
    if (weight := plan.active_rows.weight) is not None:
        remarks.append(note("Rows are weighted by {column}.", column=excerpt(plan[weight].name)))
    return PlainTable(say(phrase("Scales")), columns, len(names), remarks)


def _places_of_means(sds: Floats) -> int:
    """Give two places, as papers do, unless the smallest SD would then have under two digits."""
    least = np.min(sds, initial=1, where=sds > 0)
    return max(2, 1 - math.floor(math.log10(least)))


def _part_title(plan: Plan, position: int, say: Say) -> str:
    return title if isinstance(title := part_title(plan, position), str) else say(title)
