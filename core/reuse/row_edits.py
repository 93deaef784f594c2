"""The corrections and the rows left out one by one, and taking them to a table that has changed."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from core.base.messages import Message, Refusal, excerpt, note, truncated_list, warning
from core.plan.plan import Plan
from core.reuse.rereading import Outline
from core.reuse.row_hashes import LOST, RowHashes
from core.table.corrections import corrected, correction_notices
from core.table.source import Source
from core.table.table import Correction, Table

_LISTED = 8
_CORRECTIONS_LOST = warning(
    "These corrections are dropped, as their rows have changed or are gone: {corrections}."
)
_OMITTED_LOST = warning(
    (
        "1 row that you left out has changed or is gone, and is no longer left out: {rows}.",
        "{count:,} rows that you left out have changed or are gone, and are no longer left out: "
        "{rows}.",
    )
)
# The work is saved at every change, and most changes are to something else.
_LATEST = WeakKeyDictionary[Source, "RowEdits"]()


@dataclass(frozen=True, eq=False)
class RowEdits:
    corrections: tuple[Correction, ...] = ()
    omitted: frozenset[int] = frozenset()
    rows: RowHashes | None = None  # a record of version 1 has none
    row_numbers: tuple[int, ...] = ()  # in the file, for each of those

    @classmethod
    def of(cls, table: Table, plan: Plan) -> "RowEdits":
        edits, known = cls(table.corrections, plan.omitted), _LATEST.get(table.source)
        if known and (known.corrections, known.omitted) == (edits.corrections, edits.omitted):
            return known
        if edits:
            places = np.array(edits.places)
            rows = RowHashes.of(table.uncorrected or table.columns, table.original_width, places)
            edits = replace(edits, rows=rows, row_numbers=tuple(table.cells.index[places].tolist()))
            _LATEST[table.source] = edits
        return edits

    def __bool__(self) -> bool:
        return bool(self.corrections or self.omitted)

    @property
    def places(self) -> list[int]:
        return sorted(self.omitted.union(correction.row_index for correction in self.corrections))

    def carried(
        self, old: Outline, table: Table, moved: Mapping[int, int]
    ) -> tuple[Table, frozenset[int], list[Message]]:
        """Give the table corrected, its rows to leave out, and what there is to say of both."""
        found = dict[int, int]()
        if self.rows:
            places = self.rows.places_in(table.columns, moved, old.original_width).tolist()
            found = {was: now for was, now in zip(self.places, places, strict=True) if now != LOST}
        numbers = dict(zip(self.places, self.row_numbers, strict=False))

        def row(place: int) -> Message:
            if place in numbers:
                return note("what was row {row}", row=numbers[place])
            return note("what was data row {row}", row=place + 1)

        lost = list(self.corrections)
        for correction in self.corrections:
            with suppress(KeyError, Refusal):
                place, position = found[correction.row_index], moved[correction.position]
                table = corrected(table, place, position, correction.typed)
                lost.remove(correction)
        notices = correction_notices(table)
        if lost:
            wording = note("{column} from {old} to {new} in {row}")
            listing = [
                wording.with_values(
                    column=excerpt(old.names[c.position]),
                    old=excerpt(c.old),
                    new=excerpt(c.new),
                    row=row(c.row_index),
                )
                for c in lost[: _LISTED + 1]
            ]
            notices.append(
                _CORRECTIONS_LOST.with_values(corrections=truncated_list(listing, _LISTED))
            )
        if gone := sorted(self.omitted - found.keys()):
            rows = truncated_list(list(map(row, gone[: _LISTED + 1])), _LISTED)
            notices.append(_OMITTED_LOST.with_values(count=len(gone), rows=rows))
        return table, frozenset(found[p] for p in self.omitted & found.keys()), notices
