"""Scoring the characters that may separate a text file's cells.

General sniffers look for rows of even length. Decimal commas give them just that, so they cut
`1 867,5|68,5` at the commas. Here the cells must also be numbers, under a line of names.
"""

import re
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.base.arrays import Floats, Indices, Mask, matching, to_mask
from core.numbers.durations import are_durations
from core.numbers.parse import is_missing, read_with_either_mark
from core.table.read_options import ONE_COLUMN

# In the order that settles a tie, each with what a cell shows when it was the wrong one.
_BADLY_CUT = {
    ONE_COLUMN: r"[\t;|, ]",
    "\t": r"^,|^ *[-\d.,]+ +[-\d., ]*\d *$",
    ";": r"\t",
    "|": r"[\t;]",
    " ": r"[;|]|\d,|,\S",
    ",": r"[;|]|\t *\S|^ *[-\d.]+ +[-\d. ]*\d *$",
}
# Even rows of numbers score 1. Names outweigh badly cut cells, unless they could be a title.
_NAMES, _BAD_CUTS, _DOUBTFUL_NAMES, _ALL_LINES = 0.5, 0.4, 0.3, 0.1
_NEAR_TIE = 0.02
_LIKELY = 0.5  # of the best score, for a runner-up
_FEWEST_ROWS = 3  # for a table to outweigh the lines above it
_OPENING_CHARACTERS = 2_000_000
_SAMPLE_CHARACTERS = 16_000
_SAMPLE_LINES = 40  # at the least, however long they are
_SAMPLE_QUOTES = 10_000  # quoted cells, which reach past the sample unless its lines are long
_LINE_CHARACTERS = 2_000
_BEFORE_A_UNIT = r"^ *[\d.,]+ "
_WITH_UNIT = _BEFORE_A_UNIT + r"[\pL°/]{1,6} *$"  # 12.5 kg
_QUOTED = re.compile(
    r"""(?x) (?<![^\t;|, \r\n])  # at the start, or after any possible delimiter
    "((?:[^"]|"")*+)"
    (?![^\t;|, \r\n])            # and at the end, or before one"""
)


class Delimiters(NamedTuple):
    best: str
    others: tuple[str, ...] = ()  # the runners-up
    is_near_tie: bool = False  # the first of them is as good, and gives other numbers


class _Cut(NamedTuple):
    """What comes of cutting each line at one delimiter."""

    delimiter: str
    cells: Indices
    words: Indices
    numbers: Indices  # none in a line that was not cut
    is_bad: Mask
    values: Floats


def rank_delimiters(text: str) -> Delimiters:
    lines, is_clipped = _sample(text)
    present = (sign for sign in _BADLY_CUT if any(sign in line for line in lines))
    cuts = [_cut(sign, lines) for sign in present]
    rows = np.any([cut.numbers for cut in cuts], axis=0)
    rows = rows & np.array([not line.startswith("# ") for line in lines], bool)
    scores = {cut.delimiter: _score(cut, lines, rows, is_clipped) for cut in cuts}
    ranked = sorted(cuts, key=lambda cut: -scores[cut.delimiter])
    if not (ranked and scores[ranked[0].delimiter] > 0):
        return Delimiters(max(",\t;|", key="".join(lines).count))
    best, *others = ranked
    others = [
        cut
        for cut in others
        if scores[cut.delimiter] > _LIKELY * scores[best.delimiter]
        and not np.array_equal(cut.values, best.values)
    ]
    is_tie = bool(others) and scores[best.delimiter] - scores[others[0].delimiter] < _NEAR_TIE
    return Delimiters(best.delimiter, tuple(cut.delimiter for cut in others), is_tie)


def _score(cut: _Cut, lines: list[str], rows: Mask, is_clipped: Mask) -> float:
    """Score the lines that hold numbers under any delimiter or, if none does, all of them."""
    is_sign = cut.delimiter not in (ONE_COLUMN, " ")
    is_cut = cut.cells > 1 if is_sign else cut.numbers > 0
    rows = rows if rows.any() else np.ones(len(lines), bool)
    if not (rows & is_cut).any():
        return 0
    width = np.bincount(cut.cells[rows & is_cut], cut.numbers[rows & is_cut] + 0.1).argmax()
    is_even = (cut.cells == width) | (is_clipped & (cut.cells > 1))
    in_table = rows & is_even & is_cut
    # Titles and settings are left over, which costs little.
    is_short = in_table.sum() < _FEWEST_ROWS
    first = int(np.argmax(in_table & (np.append(is_even[1:], True) | is_short)))
    below = rows & ((np.arange(len(lines)) >= first) | is_short)
    fit = (in_table[below].mean() + (cut.numbers[below] > 0).mean()) / 2
    score = fit - _BAD_CUTS * cut.is_bad[in_table].mean() + _ALL_LINES * in_table[rows].mean()
    score += _NEAR_TIE * 2 * (is_even & is_cut).mean()  # a plate map has few lines of numbers
    is_wordier = cut.words[first] > np.median(cut.words[in_table])
    header = first if is_wordier or (rows.all() and not cut.numbers.any()) else first - 1
    while header > 0 and is_even[header] and not (cut.words[header] or cut.numbers[header]):
        header -= 1  # the first rows may be all blanks, as NA,NA is
    if header >= 0 and is_even[header] and cut.words[header]:
        is_prose = cut.delimiter == "," and ", " in lines[header] and ", " not in lines[-1]
        # Names count even if they head few of the lines, as over the first of two tables.
        score += fit**0.25 * (_DOUBTFUL_NAMES if cut.is_bad[header] or is_prose else _NAMES)
    return round(float(score), 6)


def _cut(delimiter: str, lines: list[str]) -> _Cut:
    rows = [line.split(delimiter.strip(" ") or None) if delimiter else [line] for line in lines]
    cells = pa.array(chain.from_iterable(rows), pa.string())
    lengths = np.array([len(row) for row in rows])
    line_of = np.repeat(np.arange(len(rows)), lengths)
    values = read_with_either_mark(cells)
    number = ~np.isnan(values) & ~to_mask(pc.ends_with(cells, ","))
    if delimiter not in ", ":  # or it would lose to the comma in `1:02,5`
        number |= are_durations(cells)
    if delimiter not in " ":  # or it would lose to the space in `12 kg`
        number |= matching(cells, _WITH_UNIT, _BEFORE_A_UNIT)
    word = ~number & ~is_missing(cells)
    is_bad = word & to_mask(pc.match_substring_regex(cells, _BADLY_CUT[delimiter]))
    words, numbers, bad = (
        np.bincount(line_of[k], minlength=len(rows)) for k in (word, number, is_bad)
    )
    numbers[(lengths == 1) & bool(delimiter)] = 0
    if delimiter == " ":
        bad += ["\t" in line for line in lines]
    return _Cut(delimiter, lengths, words, numbers, bad > 0, values[~np.isnan(values)])


def _sample(text: str) -> tuple[list[str], Mask]:
    """Take the first lines, with each quoted cell shrunk so that no delimiter can cut it."""
    opening = text[:_OPENING_CHARACTERS]
    shrunk = _QUOTED.sub(_shrunk, opening, _SAMPLE_QUOTES) if '"' in text else text
    lines, end = _first_lines(shrunk)
    if '"' in shrunk[:end]:
        lines, _ = _first_lines(_QUOTED.sub(_shrunk, opening))
    return lines, np.array([len(line) == _LINE_CHARACTERS for line in lines])


def _first_lines(text: str) -> tuple[list[str], int]:
    """Also give where they end."""
    lines, taken = [], 0
    for line in re.finditer(r"[^\r\n]+", text):
        if line[0].isspace():
            continue
        lines.append(line[0].lstrip(" ")[:_LINE_CHARACTERS])
        taken += len(lines[-1])
        if taken > _SAMPLE_CHARACTERS and len(lines) >= _SAMPLE_LINES:
            return lines, line.end()
    return lines, len(text)


def _shrunk(quoted: re.Match[str]) -> str:
    return "1e1" if re.fullmatch(r"\W*\d[\d\W]*", quoted[1]) else "text"
