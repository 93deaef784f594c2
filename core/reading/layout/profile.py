"""What kinds of cell a sample of a grid's rows holds."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.base.arrays import Floats, Indices, Mask, Texts, to_mask
from core.numbers.affixes import are_like_numbers
from core.numbers.durations import are_durations
from core.numbers.parse import is_missing, read_with_either_mark
from core.table.cell_store import Cells

_CELLS_PROFILED, _FEWEST_ROWS, _MOST_ROWS = 250_000, 30, 1000
# A first cell like this is a label only in the midst of data.
_COMMENT = re.compile(
    r"""(?x) \#+\  | // | ``` | [<>]{3} | .*:$
    | ![A-Za-z]+_\w                    # GEO's !Series_title
    | @(?i:relation|attribute|data)\b  # ARFF"""
)
_MAYBE_COMMENT = re.compile(
    r"""(?x) \#(?!\d) | [%*!]
    | [^:]*\w \ ?(:\ |：) | ※  # Source: tills"""
)
_DIVIDER = re.compile(
    r"""(?xi) (?=.*[-=_]{3})[-=_+:\ ]+                              # a line of dashes
    | \W*(end([\ _]?of[\ _]?\w+)?|eof)\W* | !\w+_end | </\w+> | \x1a+  # an end mark
    | [<>]{3}.*(?<!\d)(?<!NA)"""
)
_SOME_NUMBER = 0.5  # stands in for `12 kg`, and cannot pass for a year or a count


@dataclass(frozen=True, eq=False)
class Words:
    """A matrix of texts. Few are ever looked at, so only those become Python's."""

    texts: Texts
    text_indices: Indices

    @property
    def shape(self) -> tuple[int, ...]:
        return self.text_indices.shape

    def __getitem__(self, which: Any) -> Any:
        if not (places := self.text_indices[which]).ndim:
            return self.texts[int(places)].as_py()
        return self.texts.take(places.ravel()).to_numpy(zero_copy_only=False).reshape(places.shape)


@dataclass(frozen=True, eq=False)
class RowProfile:
    """Matrices with a row for each sampled row."""

    rows: Indices  # their positions in the grid
    words: Words  # each cell's text as written
    values: Floats  # read with whichever decimal mark works
    present: Mask  # even if empty, as between two separators
    filled: Mask
    text: Mask  # neither a number nor a missing mark
    after_gap: Mask  # for each row, whether a blank one is above it

    @classmethod
    def of(cls, cells: Cells, rows: Indices, after_gap: Mask | None = None) -> "RowProfile":
        def matrix(array: NDArray[Any]) -> NDArray[Any]:
            return array.reshape(len(rows), -1, order="F")

        flat = cells.text(rows=rows)
        written, flat = to_mask(flat.is_valid()), flat.fill_null("")
        values = read_with_either_mark(flat)
        filled, text, amounts = np.ones(len(flat), bool), np.isnan(values), np.isnan(values)
        others = flat.filter(text).dictionary_encode()
        words, codes = others.dictionary, np.asarray(others.indices)
        filled[text] = to_mask(pc.not_equal(pc.utf8_trim_whitespace(words), ""))[codes]
        amounts[text] = (are_like_numbers(words) | are_durations(words))[codes]
        # Na is sodium in a header, though it is a missing mark among numbers.
        text[text] = (~is_missing(words) | to_mask(pc.equal(words, "Na")))[codes]
        values, filled, text, amounts = map(matrix, (values, filled, text, amounts))
        # In a column of them, `12 kg`, `8:15` and `<LOD` are numbers. A lone `5 min` may be a name.
        amounts &= 2 * amounts.sum(axis=0) > filled.sum(axis=0)
        values[amounts] = _SOME_NUMBER
        if after_gap is None:
            after_gap = np.diff(rows, prepend=rows[0] - 1) > 1
        words = Words(flat, matrix(np.arange(len(flat))))
        return cls(rows, words, values, matrix(written), filled, text & ~amounts, after_gap)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, rows: slice | Indices) -> "RowProfile":
        words = Words(self.words.texts, self.words.text_indices[rows])
        masks = self.present, self.filled, self.text, self.after_gap
        return RowProfile(
            self.rows[rows], words, self.values[rows], *(mask[rows] for mask in masks)
        )

    def at(self, cells: Cells, rows: Indices) -> "RowProfile":
        """Profile other rows of the grid, without reading them again if they are among these."""
        if not np.isin(rows, self.rows).all():
            return RowProfile.of(cells, rows)
        profile = self[np.searchsorted(self.rows, rows)]
        return replace(profile, after_gap=np.diff(rows, prepend=rows[0] - 1) > 1)

    @cached_property
    def number(self) -> Mask:
        return ~np.isnan(self.values)

    @cached_property
    def has_number(self) -> Mask:
        return np.asarray(self.number.any(axis=1))

    @cached_property
    def extents(self) -> Indices:
        """How far each row reaches: the position after its last filled cell."""
        reach = np.where(self.filled, np.arange(1, self.filled.shape[1] + 1), 0)
        return np.asarray(reach.max(axis=1))

    @cached_property
    def comments(self) -> Mask:
        """Rows that open like `# remark` or `Source: tills`, and are not shaped like data."""
        sure = (
            np.array([bool(_COMMENT.match(word.strip())) for word in self.words[:, 0]])
            | self.dividers
        )
        maybe = np.array([bool(_MAYBE_COMMENT.match(word.strip())) for word in self.words[:, 0]])
        numeric = np.flatnonzero(self.has_number)[-10:]
        plain = numeric[~(sure | maybe)[numeric]]
        if not len(plain):  # every label opens that way
            return np.asarray((sure | maybe) & ~self.has_number)
        typical = plain[len(plain) // 2]
        spaced = np.char.startswith(self.words[:, :2].astype("U1"), " ")
        shaped = ((self.filled & ~self.text) | ~self.number[typical]).all(axis=1) & (
            spaced <= spaced[typical]
        ).all(axis=1)
        runs = np.cumsum(~shaped | self.after_gap)
        is_amid_data = np.isin(runs, runs[shaped & self.has_number & ~sure]) & ~self.dividers
        return np.asarray((sure & ~(shaped & is_amid_data)) | (maybe & ~shaped))

    @cached_property
    def hashed(self) -> Mask:
        """Rows that open with `#`."""
        return np.asarray(self.words[:, 0].astype("U1") == "#")

    @cached_property
    def body(self) -> Mask:
        """Rows that are surely data: they hold numbers, and are not much emptier than most."""
        candidates = self.has_number & ~self.comments
        counts = self.filled.sum(axis=1)
        return np.asarray(candidates & (2 * counts > self._usual(counts, candidates)))

    @cached_property
    def usual_extent(self) -> int:
        return self._usual(self.extents, self.body)

    @cached_property
    def numeric(self) -> Mask:
        """The columns that hold numbers."""
        return np.asarray(self.number[self.body].sum(axis=0) > self.text[self.body].sum(axis=0))

    @cached_property
    def mostly_numbers(self) -> Mask:
        """Rows with more cells that are like their columns than words among the numbers."""
        numbers, words = ((kind & self.numeric).sum(axis=1) for kind in (self.number, self.text))
        # As in `2015,DG,Germany,3.5`, a label that the next row repeats settles a tie.
        ties = np.flatnonzero((numbers == words)[:-1] & (numbers[:-1] > 0))
        repeats = (self.words[ties] == self.words[ties + 1]) & self.text[ties] & ~self.numeric
        numbers[ties] += repeats.any(axis=1) & (numbers > words)[ties + 1]
        return np.asarray(numbers > words)

    @cached_property
    def dividers(self) -> Mask:
        """Rows that are only a line of dashes or an end mark."""
        dividers = self.number.sum(axis=1) <= 1  # as in `End of 2020`
        lines = (
            " ".join(self.words[row, self.filled[row]][:500]).strip()
            for row in np.flatnonzero(dividers).tolist()
        )
        dividers[dividers] = [bool(_DIVIDER.fullmatch(line)) for line in lines]
        return np.asarray(dividers)

    def word_count(self, row: int) -> int:
        return len(" ".join(self.words[row, self.text[row]]).split())

    def line(self, row: int) -> str:
        return " ".join(word.strip() for word in self.words[row, self.filled[row]])

    def over_numbers(self, row: int) -> list[str]:
        """Give the words that a row has in the columns of numbers."""
        return [word.strip() for word in self.words[row, self.text[row] & self.numeric]]

    def _usual(self, sizes: Indices, rows: Mask) -> int:
        """Give the rows' median size, weighting each by its numbers so that prose counts little."""
        weighted = np.repeat(sizes[rows], self.number.sum(axis=1)[rows])
        return int(np.median(weighted)) if len(weighted) else 0


def reads_as_a_mark(label: str) -> bool:
    """Whether a row with this label and nothing else is taken for a comment or an end mark."""
    return bool(_COMMENT.match(f"{label} ") or _DIVIDER.fullmatch(label))


def rows_to_profile(cells: Cells) -> int:
    """Every column is looked at, so a wide grid has fewer of its rows looked at."""
    return min(max(_CELLS_PROFILED // cells.shape[1], _FEWEST_ROWS), _MOST_ROWS)
