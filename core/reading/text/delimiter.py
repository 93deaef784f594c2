"""Which character separates a text file's cells: the one that gives cells of numbers.

General sniffers look for rows of even length. Decimal commas give them just that, so they cut
`1 867,5|68,5` at the commas.
"""

import re
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa

from core.base.arrays import Flags, Indices, matching
from core.numbers.parse import is_missing, read_either_way
from core.numbers.spelled import are_durations
from core.table.source import ONE_COLUMN

_RAREST_IN_TEXT_FIRST = "\t;|, "
_OPENING_CHARACTERS = 2_000_000
_SAMPLE_CHARACTERS = 16_000
_SAMPLE_LINES = 40  # at the least, however long they are
_LINE_CHARACTERS = 2_000
_BEFORE_A_UNIT = r"^ *[\d.,]+ "
_WITH_UNIT = _BEFORE_A_UNIT + r"[\pL°/]{1,6} *$"  # 12.5 kg
_QUOTED = re.compile(
    r"""(?x) (?<![^\t;|, \r\n])  # at the start, or after any possible delimiter
    "((?:[^"]|"")*+)"
    (?![^\t;|, \r\n])            # and at the end, or before one"""
)


@dataclass(frozen=True)
class _Trial:
    """What comes of cutting each line at one delimiter."""

    delimiter: str
    cells: Indices
    numbers: Indices
    words: Indices
    commas_in_words: bool

    @property
    def gives_numbers(self) -> Flags:
        """The lines that fall into several cells, with a number among them."""
        return (self.cells > 1) & (self.numbers > 0)


def guess_delimiter(text: str) -> str:
    lines = _sample(text) or [""]
    trials = [_try(delimiter, lines) for delimiter in _RAREST_IN_TEXT_FIRST]
    whole = ~np.isnan(read_either_way(pa.array(lines, pa.string())))
    numeric = np.any([whole, *(trial.gives_numbers for trial in trials)], axis=0)
    *by_signs, by_space = trials
    fitting = [trial for trial in trials if _fits(trial, numeric)]
    if even := [trial for trial in by_signs if _beats_spaces(trial, by_space, lines)]:
        fitting = [trial for trial in fitting if trial is not by_space] or even
    if not fitting:
        return ONE_COLUMN if whole.any() else max(",\t;|", key="".join(lines).count)

    chosen = fitting[0]
    commas_are_decimal = (
        not by_space.commas_in_words and (by_space.gives_numbers >= chosen.gives_numbers).all()
    )
    if chosen.delimiter == "," and commas_are_decimal and not even:
        chosen = by_space
    if not _has_header(chosen, lines):
        chosen = next((trial for trial in fitting if _has_header(trial, lines, False)), chosen)
    return ONE_COLUMN if _is_one_column(chosen, whole, lines) else chosen.delimiter


def _sample(text: str) -> list[str]:
    """Take the first lines, with each quoted cell shrunk so that no delimiter can cut it."""
    lines, taken = [], 0
    text = _QUOTED.sub(_shrunk, text[:_OPENING_CHARACTERS]) if '"' in text else text
    for line in re.finditer(r"[^\r\n]+", text):
        if line[0].isspace():
            continue
        lines.append(line[0].lstrip(" ")[:_LINE_CHARACTERS])
        taken += len(lines[-1])
        if taken > _SAMPLE_CHARACTERS and len(lines) >= _SAMPLE_LINES:
            break
    return lines


def _shrunk(quoted: re.Match[str]) -> str:
    return "1e1" if re.fullmatch(r"\W*\d[\d\W]*", quoted[1]) else "text"


def _try(delimiter: str, lines: list[str]) -> _Trial:
    rows = [line.split() if delimiter == " " else line.split(delimiter) for line in lines]
    cells = pa.array(chain.from_iterable(rows), pa.string())
    lengths = np.array([len(row) for row in rows])
    owners = np.repeat(np.arange(len(rows)), lengths)
    number = ~np.isnan(read_either_way(cells))
    if delimiter not in ", ":  # or it would lose to the comma in `1:02,5`
        number |= are_durations(cells) & (lengths > 1)[owners]
    if delimiter != " ":  # or it would lose to the space in `12 kg`
        number |= matching(cells, _WITH_UNIT, _BEFORE_A_UNIT) & (lengths > 1)[owners]
    word = ~number & ~is_missing(cells)
    numbers, words = (np.bincount(owners[kind], minlength=len(rows)) for kind in (number, word))
    beside_numbers = cells.filter(word & (numbers > 0)[owners]).to_pylist()[-_SAMPLE_LINES:]
    commas = any(re.search(r"\d,|,\S", cell) for cell in beside_numbers)
    return _Trial(delimiter, lengths, numbers, words, commas)


def _fits(trial: _Trial, numeric: Flags) -> bool:
    """Whether splitting on it gives numeric cells in most lines, or most below a long preamble."""
    count, onwards = trial.gives_numbers.sum(), numeric[np.argmax(trial.gives_numbers) :].sum()
    return bool(2 * count > numeric.sum() or (count >= 3 and count >= 0.75 * onwards))


def _beats_spaces(trial: _Trial, by_space: _Trial, lines: list[str]) -> bool:
    """Whether it cuts every row evenly, and a header of words too. Titles and notes aside."""
    rows = np.flatnonzero(by_space.gives_numbers & [not line.startswith("# ") for line in lines])
    if not len(rows) or (width := np.bincount(trial.cells[rows]).argmax()) < 2:
        return False
    is_even = trial.cells == width
    pairs = np.flatnonzero(is_even[:-1] & is_even[1:])
    if not len(pairs):
        return False
    header = pairs[0]
    rows = rows[(rows > header) & (rows <= pairs[-1] + 1)]
    if not (len(rows) and is_even[rows].all() and trial.words[header]):
        return False
    # Above bare numbers, `Station A, Oslo` is a title, and `t,s v,m` gives names with their units.
    has_own_commas = ", " in lines[header] or all("," in name for name in lines[header].split())
    if has_own_commas and not by_space.words[rows].any():
        return False
    return bool(not by_space.numbers[header] or trial.words[header] > np.median(trial.words[rows]))


def _has_header(trial: _Trial, lines: list[str], allow_prose: bool = True) -> bool:
    """Tell whether a line of words, cut into as many cells, stands right above the numbers."""
    first = int(np.argmax(trial.gives_numbers))
    if not first or not trial.words[first - 1]:
        return False
    is_prose = trial.delimiter == " " or ", " in lines[first - 1]
    return bool(trial.cells[first - 1] == trial.cells[first]) and (allow_prose or not is_prose)


def _is_one_column(trial: _Trial, whole: Flags, lines: list[str]) -> bool:
    """Tell whether the lines are single numbers, which the delimiter only seems to part."""
    several_numbers = (trial.cells > 1) & (trial.words == 0) & ~whole
    if 2 * whole.sum() < trial.gives_numbers.sum() or not whole.any() or several_numbers.any():
        return False
    evenly_cut = len(set(trial.cells[whole])) == 1 and trial.gives_numbers[whole].all()
    return not (evenly_cut and _has_header(trial, lines, trial.delimiter == " "))
