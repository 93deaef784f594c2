"""Rows among or below the data that are none: notes, comments and a page's repeated header."""

import re

import numpy as np
import pyarrow.compute as pc

from core.base.arrays import Indices, containing, to_mask
from core.reading.layout.profile import RowProfile
from core.table.cell_store import Cells
from core.table.cells import at_rows, text_of

_ROWS_JUDGED = 200
_MOST_JUDGED = 5000  # where more rows start alike, that is how their labels are written
_PUNCTUATED = re.compile(r"[。，：；۔।]|^[（(注註]")


def find_last(profile: RowProfile) -> int:
    """Give the last row that is not plainly a note below the table."""
    is_whole = profile.extents == profile.usual_extent
    data = np.flatnonzero(
        profile.mostly_numbers & (~profile.comments | (profile.hashed & is_whole))
    )
    if not len(data) or data[-1] == len(profile) - 1:
        return len(profile) - 1
    longest_label = max(map(profile.word_count, data.tolist()))
    gaps_are_usual = len(data) > 1 and profile.after_gap[data[1:]].all()
    last, set_apart = int(data[-1]), False
    for row in range(last + 1, len(profile)):
        set_apart |= bool(profile.after_gap[row] and not gaps_are_usual)
        if profile.comments[row] or _is_note(profile, row, longest_label, set_apart):
            # What follows belongs to the note. A `#` speaks for its own line only.
            if set_apart or (profile.comments[row] and not profile.hashed[row]):
                break
        else:
            last = row
    return last


def _is_note(profile: RowProfile, row: int, longest_label: int, set_apart: bool) -> bool:
    words, extent = len(profile.over_numbers(row)), profile.extents[row]
    numbers_and_marks = (profile.filled[row] & profile.numeric).sum() - words
    overflows = extent > profile.usual_extent and profile.word_count(row) > longest_label + 3
    if numbers_and_marks >= max(words, 1) and not (overflows and words):
        return False
    cells = list(profile.words[row, profile.filled[row]])
    # The commas in a sentence cut it into cells that start with a space.
    is_spaced = (profile.words[profile.body, 1:].astype("U1") == " ").any()
    is_one_text = not is_spaced and all(cell.startswith(" ") for cell in cells[1:])
    is_one_text |= len(cells) == 1
    if set_apart:
        return bool(is_one_text or words)
    if profile.number[row, extent - 1]:  # data that is out of line, and must be refused as such
        return False
    # Where numbers or dates label the rows, any phrase in their place is a note.
    if profile.numeric[0] and profile.text[row, 0] and not numbers_and_marks:
        longest_label, is_one_text = 0, is_one_text or 2 * len(cells) <= profile.usual_extent
    return bool(overflows or (is_one_text and _is_sentence(profile.line(row), longest_label)))


def _is_sentence(line: str, longest_label: int) -> bool:
    words = line.split()
    if line.lower() == line.upper():  # a script without capitals, and perhaps without spaces
        is_long = len(words) > longest_label + 2 or len(line) > 10 * (longest_label + 1)
        return is_long or bool(_PUNCTUATED.search(line))
    in_lower_case = sum(map(str.islower, words)) > len(words) / 2 or line[-1] in ".!<*=-"
    return len(words) > longest_label + 2 and in_lower_case and not words[0].islower()


def comment_rows(cells: Cells, rows: Indices) -> Indices:
    """Find the rows that open with `#` or `//` and do not fit the table."""
    if not containing(first := text_of(at_rows(cells[0], rows)), "#/").any():
        return rows[:0]
    opening = pc.utf8_ltrim_whitespace(first)
    marked = to_mask(pc.starts_with(opening, "#")) | to_mask(pc.starts_with(opening, "//"))
    if not 0 < marked.sum() <= _MOST_JUDGED or marked.all():
        return rows[:0]
    data = RowProfile.of(cells, rows[~marked][:_ROWS_JUDGED])
    doubtful = RowProfile.of(cells, rows[marked])
    words = (doubtful.text & data.numeric).sum(axis=1)
    numbers = (doubtful.filled & data.numeric).sum(axis=1) - words  # or marks such as NA
    words -= data.numeric[0] & doubtful.text[:, 0]
    is_whole = at_rows(cells[max(data.usual_extent - 1, 0)], rows[marked]).notna().to_numpy()
    is_prose = to_mask(pc.match_substring_regex(opening.filter(marked), r"^[#/]+(\s|$)"))
    fits = np.where(numbers > 0, numbers >= words, is_whole & ~is_prose & (words == 0))
    # Over numbers, `#102` is a numbering, while `# 102` and `#1.5` were switched off.
    is_numbering = to_mask(pc.match_substring_regex(opening.filter(marked), r"^#\d+\s*$"))
    fits &= ~(data.numeric[0] & doubtful.text[:, 0] & ~is_numbering)
    return np.asarray(rows[marked][~fits])


def repeated_headers(cells: Cells, header: int, rows: Indices) -> Indices:
    """Find the header again, as at the top of each page, or of each file in a joined one."""
    for position in range(cells.shape[1]):
        name = text_of(cells[position], rows=slice(header, header + 1)).fill_null("")[0]
        rows = rows[to_mask(pc.equal(text_of(at_rows(cells[position], rows)).fill_null(""), name))]
        if not len(rows):
            break
    return rows
