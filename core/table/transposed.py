"""What a transposed table keeps of the file's own, to show the choice and to go back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from core.base.arrays import Indices

if TYPE_CHECKING:
    from core.table.table import Table


@dataclass(frozen=True, eq=False)
class Transposed:
    """Its columns are the samples' names, then the `label_rows`, then the `rows`."""

    original: "Table"
    samples: tuple[int, ...]  # positions in the original
    describing: tuple[int, ...]  # the other visible columns. The first names the features.
    rows: Indices  # those of the original that no rule dropped
    label_rows: Mapping[int, int]  # for each row above the names, the position of its title
    label_cells: Sequence[Sequence[str]]  # the text of each of those rows
    patterns: tuple[str, ...]  # the user's choice of samples, as it serves for other files

    @property
    def first_row_position(self) -> int:
        """The position of the column that the first of the `rows` became."""
        return 1 + len(self.label_rows)
