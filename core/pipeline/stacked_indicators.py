"""Finding indicators that are stacked in one column, and would be pooled on one scale."""

import re
from collections.abc import Iterator

import numpy as np

from core.base.arrays import Floats, Indices
from core.base.messages import Message, excerpt, truncated_list, warning
from core.pipeline.layout import BlockLayout
from core.table.cells import text_of
from core.table.name_hints import words_of
from core.table.roles import Role

# Countries and treatments may differ as widely, and are meant to share a scale. So the column's
# name must say that its labels are what is measured.
_NAMES_MEASURES = re.compile(
    r"""(?x) \b( s[eé]ries? | indi[ck]at\w+ | indicador | variables? | var | measure(ment)? | mesure
    | metric | param[eè]t\w+ | analyte | assay | test | element | item | subject\ descriptor
    | pollutant | quantity | units? | unité | einheit | merkmal
    | показател\w* | индикатор | شاخص | متغیر | chỉ\ (số|tiêu) | 指标 )\b"""
)
_LABELS_TRIED, _COLUMNS_TRIED, _ROWS_TRIED = 20, 3, 2000
_FEWEST_VALUES = 3  # in a group
_TIMES_LARGER = 100
_POOLED = warning(
    "In {columns}, the groups of {labels} differ by orders of magnitude, but share one scale. If "
    "they measure different things, scale each group separately."
).with_option("rows")


def on_stacked_indicators(layout: BlockLayout, index: int) -> Iterator[Message]:
    """Judge a few of a scaler's columns by a sample of the rows."""
    plan, table, own = layout.plan, layout.table, layout.step_rows[index]
    if plan.use or own.grouping.groups or not plan.steps[index].step.is_learning:
        return
    texts = plan.columns.where(lambda facts: facts.role is Role.TEXT)[:_LABELS_TRIED]
    if not (labelling := [p for p in texts if _NAMES_MEASURES.search(words_of(plan[p].name))]):
        return
    rows = np.arange(table.height)
    if table.height > _ROWS_TRIED:  # at random, as even steps may always meet the same indicator
        rows = np.unique(np.random.default_rng(0).integers(table.height, size=_ROWS_TRIED))
    rows = rows if layout.sets.kept is None else rows[layout.sets.kept[rows]]
    inputs = [
        (position, node.parent.column(place, rows).values[0])
        for block, node in layout.nodes_of(index)[:_COLUMNS_TRIED]
        for place, position in enumerate(block.positions[:_COLUMNS_TRIED])
    ]
    for label in labelling:
        cells = text_of(table.columns[label].cells, rows=rows).fill_null("")
        groups = np.asarray(cells.dictionary_encode().indices)
        if names := [excerpt(plan[p].name) for p, values in inputs if _are_apart(values, groups)]:
            yield _POOLED.with_values(
                columns=truncated_list(names), labels=excerpt(plan[label].name)
            )
            return


def _are_apart(values: Floats, groups: Indices) -> bool:
    """Whether one group's median size is far above another's."""
    counted = np.abs(values) > 0
    sizes, groups = np.abs(values[counted]), groups[counted]
    counts = np.bincount(groups)
    middles = (counts.cumsum() - counts + counts // 2)[counts >= _FEWEST_VALUES]
    medians = sizes[np.lexsort((sizes, groups))][middles]
    return bool(len(medians) and medians.max() / _TIMES_LARGER >= medians.min())
