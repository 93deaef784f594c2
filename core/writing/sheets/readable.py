"""A number format that shows a column of results briefly. The cells keep all their digits."""

import math
from typing import NamedTuple

import numpy as np

from core.base.arrays import spread_over
from core.pipeline.output_column import OutputColumn

_ROWS_JUDGED = 1000
_MOST_PLACES, _LARGEST = 8, 1e15  # beyond them, an exponent reads better


class Readable(NamedTuple):
    code: str | None = None  # None for General
    width: int = 0  # in characters. With fewer, Excel would show ####.
    places: int | None = None


def readable(column: OutputColumn) -> Readable:
    """Show the digits that the user rounded to, or else three or four of the spread."""
    if column.results is None:
        return Readable()
    values = column.scaled(spread_over(len(column.column.values), _ROWS_JUDGED))
    sizes = np.abs(values := values[np.isfinite(values)])
    if (values == np.floor(values)).all():  # ranks, bands and 0/1 columns
        return Readable()
    largest, places = float(sizes.max()), column.places
    if places is None and largest < _LARGEST:
        # Beside a long tail, the SD alone would show most values as 0.
        spread = min(2 * float(values.std()) or largest, 100 * float(np.median(sizes)) or largest)
        places = max(3 - math.floor(math.log10(spread)), 0)
    if places is None or (places > _MOST_PLACES and column.places is None):
        return Readable("0.000E+00", len("-0.000E+000"))
    # The sign, and a row that was not judged, may each take one more character.
    return Readable(f"0.{'0' * places}".rstrip("."), len(f"{largest:.{places}f}") + 2, places)
