"""Deciding which decimal mark each column uses."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Indices, Texts, flags
from core.cells import blocks, written_text
from core.messages import Message, Refusal, error, excerpt
from core.numbers import DecimalMark, is_missing, read_numbers

_ROWS_TRIED_FIRST = 200
_POINT, _COMMA, _EITHER_WITH_POINT, _EITHER_WITH_COMMA, _NUMBERS, _WORDS = range(6)


class AmbiguousMark(Refusal):
    """Nothing in the file tells whether `1,234` is about one or about a thousand."""

    def __init__(self, message: Message, examples: Sequence[str]) -> None:
        super().__init__(message, "decimal")
        self.examples = examples


def decide_marks(
    columns: Sequence[pd.Series], names: Sequence[str], delimiter: str | None
) -> tuple[list[DecimalMark], DecimalMark]:
    """Give each column's mark and the table's: by its own cells, else by its neighbours'."""
    votes = _votes([column.iloc[:_ROWS_TRIED_FIRST] for column in columns])
    undecided = np.flatnonzero(votes[:, _POINT] == votes[:, _COMMA]).tolist()
    if len(columns[0]) > _ROWS_TRIED_FIRST and len(undecided):
        votes[undecided] = _votes([columns[position] for position in undecided])
    # A few numbers in a column of text, such as version 2.1, say nothing about the file.
    numeric = votes[:, _NUMBERS] > votes[:, _WORDS]
    own: list[DecimalMark | None] = [
        None if point == comma or not counts else "." if point > comma else ","
        for (point, comma), counts in zip(votes[:, [_POINT, _COMMA]], numeric, strict=True)
    ]
    tally = Counter(own)
    shared: DecimalMark = "," if tally[","] > tally["."] else "."
    if tally[","] == tally["."] and (delimiter != "," or tally[","]):
        # Semicolons come from countries where 1.234 may be a thousand. Elsewhere it rarely is.
        doubtful = votes[:, _EITHER_WITH_COMMA] + (delimiter == ";") * votes[:, _EITHER_WITH_POINT]
        for position in np.flatnonzero(numeric & (doubtful > 0)).tolist():
            if own[position] is None:
                raise _ambiguity(written_text(columns[position]), names[position])
    return [mark or shared for mark in own], shared


def _votes(columns: Sequence[pd.Series]) -> Indices:
    """Count, for each column, the kinds of cell among those with a point or a comma."""
    height = len(columns[0])
    votes = np.zeros((len(columns), 6), np.intp)
    for block in blocks(range(len(columns)), height):
        cells = pa.concat_arrays([written_text(columns[position]) for position in block])
        has_point, has_comma = (flags(pc.match_substring(cells, mark)) for mark in ".,")
        marked = has_point | has_comma
        by_point, by_comma = (~np.isnan(read_numbers(cells.filter(marked), m)) for m in (".", ","))
        either = by_point & by_comma
        missing = is_missing(cells.filter(marked))
        kinds = (
            by_point & ~by_comma,
            by_comma & ~by_point,
            either & has_point[marked],
            either & has_comma[marked],
            by_point | by_comma,
            ~(by_point | by_comma | missing),
        )
        owners = np.flatnonzero(marked) // height
        votes[block] = np.transpose([np.bincount(owners[k], minlength=len(block)) for k in kinds])
    return votes


def _ambiguity(cells: Texts, name: str) -> AmbiguousMark:
    by_point, by_comma = read_numbers(cells, "."), read_numbers(cells, ",")
    differing = np.flatnonzero(np.abs(by_point - by_comma) > 0)[:3]
    examples = [cells[index].as_py().strip() for index in differing]
    low, high = sorted((by_point[differing[0]], by_comma[differing[0]]), key=abs)
    message = error(
        "In column {column}, {example} could mean {low:.0f} or so, or {high:.0f}, and nothing "
        "else in the file tells which. Say whether the decimal mark is a point or a comma.",
        column=excerpt(name),
        example=excerpt(examples[0]),
        low=low,
        high=high,
    )
    return AmbiguousMark(message, examples)
