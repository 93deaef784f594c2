"""Deciding how a file is laid out, by one rule for text files and workbooks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.base.arrays import Indices, Mask
from core.base.messages import Message, Refusal, error, note, warning
from core.reading.grid import Grid, NotInParts
from core.reading.layout import left_out
from core.reading.layout.choice import assess_table, choose
from core.reading.layout.header import HeaderCandidate, could_be_highest_marks, rank_headers
from core.reading.layout.multirow_header import header_of
from core.reading.layout.non_data import comment_rows, find_last, repeated_headers
from core.reading.layout.profile import RowProfile, rows_to_profile
from core.reading.layout.tables import Span, find_tables, profile_near_breaks
from core.reading.layout.width import Width, filled, find_width, width_before_side_blocks
from core.table.cell_store import Cells
from core.table.cells import at_rows
from core.table.read_options import ReadOptions

ROWS_AT_BOTTOM = 200
_ROWS_TO_BE_USUAL = 10
_TABLES_WEIGHED = 20
_ROWS_CHECKED = 50  # at the top of a later part, besides those near a break
_NEAR_TIE = 0.3  # less than one name
_UNNAMED_FIRST = warning(
    "The header has one name fewer than the rows have cells, so the first column is "
    "taken to have no name. Check that each name stands over its own column."
)
_UNNAMED_LAST = warning(
    "The header has one name fewer than the rows have cells, so the last column is "
    "taken to have no name. Check that each name stands over its own column."
)
_REMARKS = note(
    (
        "Row {rows} has a remark after its cells, which is kept in an added column.",
        "{count:,} rows have a remark after their cells, which is kept in an added column: {rows}.",
    )
)
_CUT_OFF = warning(
    "The last row, {first}, has fewer cells than the others. If the file was cut off, that row's "
    "last value may be too. Get the file again, or leave that row out."
)
_MAYBE_HEADER = warning(
    "Row {first} is read as data, but may be the header: {text}. If it is, choose it as the header."
).with_option("header_row")
_MAYBE_HIGHEST_MARKS = warning(
    "Row {first} is read as data, but may give the highest possible marks: {text}. If it does, "
    "say which row is the first."
).with_option("first_row")
_SIDE_BLOCKS = note(
    (
        "The cells to the right of the first column have their own headings, and are left out. "
        "To read them, choose their cells.",
        "The cells to the right of the first {count:,} columns have their own headings, and are "
        "left out. To read them, choose their cells.",
    )
).with_option("area")
_JOINED = note("The header has several rows, from {first} to {last}. They are joined into names.")


@dataclass(frozen=True, eq=False)
class Layout:
    """Where the table lies, by position in the grid."""

    header: Sequence[int]
    rows: Indices
    width: Width
    names: Sequence[str | None] | None = None  # unless they are one row of a sheet, with its types
    class_rows: int = 0  # how many of the first rows say what class each column is in
    tables: Sequence[Span] = ()  # if there are several
    notices: tuple[Message, ...] = ()
    other_headers: Sequence[int] = ()  # the runners-up
    header_with_units: Sequence[int] = ()


@dataclass(frozen=True)
class _TableStart:
    header: Sequence[int]  # with its rows of units
    first: int
    class_rows: int = 0
    others: Sequence[int] = ()
    notices: Sequence[Message] = ()
    columns: int | None = None  # if those to the right are no part of the table
    is_later_part: bool = False  # of a long file


def find_layout(grid: Grid, options: ReadOptions) -> Layout:
    """Decide the layout of a whole grid, or of a long file from its first part."""
    cells = grid.cells
    used = np.flatnonzero(~_blank_rows(cells))
    if not len(used):
        message = error("{file} is empty: it has no filled cells.", file=grid.origin.name)
        raise NotInParts if grid.is_part else Refusal(message, "sheet" if grid.sheets[1:] else None)

    profile = profile_near_breaks(cells, used)
    is_marked = options.last_row or options.area
    tables, doubts = ([], used[:0]) if is_marked else find_tables(profile, used)
    notices, span = list[Message](), None
    if number := _table_number(grid, profile, used, tables, options):
        span = tables[number - 1]
        used = used[(used >= span.top) & (used <= span.bottom)]
        ends = {"first": cells.index[span.top], "last": cells.index[span.bottom]}
        notices.append(
            left_out.ONE_OF_SEVERAL.with_values(count=len(tables), number=number, **ends)
        )
    top = _table_start(grid, profile, used, options, span)
    if grid.is_part and (tables or top.columns):
        raise NotInParts
    if top.columns and not options.area:
        notices.append(_SIDE_BLOCKS.with_values(count=top.columns))
        grid = replace(grid, cells=(cells := cells.columns(slice(top.columns))))
        used = used[~_blank_rows(cells)[used]]
        profile = profile_near_breaks(cells, used)
    layout = _layout_under(top, grid, profile, used, doubts, options)
    header, names = top.header, None
    if len(header) > 1:
        merges = grid.formatting.merges if grid.formatting else ()
        header, names = header_of(cells, header, layout.width.columns, merges)
        if len(header) > 1:
            notices.append(left_out.row_notice(_JOINED, cells, np.array(header)))
    if header and grid.dialect and names is None:  # far quicker than from a wide grid
        heading = profile.at(cells, np.array(header[:1]))
        names = heading.words[heading.present].tolist()
        names += [None] * (cells.shape[1] - len(names))
    above = left_out.notices_above_data(cells, used[used < top.first], header)
    return replace(
        layout,
        header=header,
        header_with_units=top.header,
        names=names,
        tables=tables,
        notices=(*notices, *above, *layout.notices),
    )


def follow_layout(first: Layout, grid: Grid, options: ReadOptions, start: int) -> Layout:
    """Give the rows of a later part, under the layout of the first, or raise if it does not fit.

    Above `start`, the grid has the header and the last rows of the part before.
    """
    used = np.flatnonzero(~_blank_rows(grid.cells))
    if not (used >= start).any():
        raise NotInParts
    profile = profile_near_breaks(grid.cells, used, _ROWS_CHECKED)
    tables, doubts = find_tables(profile, used)
    if tables:
        raise NotInParts
    top = _TableStart(range(len(first.header_with_units)), start, is_later_part=True)
    found = _layout_under(top, grid, profile, used, doubts, options)
    if vars(found.width) != vars(first.width):
        raise NotInParts
    return replace(found, names=first.names)


def _layout_under(
    top: _TableStart,
    grid: Grid,
    profile: RowProfile,
    used: Indices,
    doubts: Indices,
    options: ReadOptions,
) -> Layout:
    """Find the rows of data and their width, in a whole grid or in any part."""
    cells, body = grid.cells, used[used >= top.first]
    if options.last_row is not None:
        last = _position(cells, options.last_row)
    elif options.area or grid.has_more:
        last = len(cells) - 1
    else:
        sample = body[-(rows_to_profile(cells) // 5) :]
        last = int(sample[find_last(profile.at(cells, sample))]) if len(sample) else -1
    rows = body[body <= last]
    kept, non_data = _without_non_data(grid, top.header, rows, options)
    if not len(kept):
        message = error(
            "{file} has no rows of data below its header. Check that the whole table was saved.",
            file=grid.origin.name,
        )
        raise NotInParts if grid.is_part else Refusal(message, "first_row")
    width = find_width(grid, profile, top.header, kept)
    if width.remarks is not None and grid.is_part:  # the added column must be in all of them
        raise NotInParts
    notices = left_out.row_notices(cells, {left_out.BELOW: body[body > last], **non_data})
    end = last + 1 if grid.has_more else rows[-1]
    blank = np.setdiff1d(np.arange(_start(used, top, options), end), used, True)
    if options.keep_blank_rows:
        kept, blank = np.union1d(kept, blank), blank[:0]
    found = {left_out.BLANK: blank, left_out.MAYBE_HEADERS: kept[1:][np.isin(kept[1:], doubts)]}
    if _ends_short(grid, kept, width):
        found[_CUT_OFF] = kept[-1:]
    if width.remarks is not None:
        found[_REMARKS] = kept[filled(at_rows(cells[width.columns], kept))]
    notices += (*top.notices, *left_out.row_notices(cells, found))
    if width.header_shift or width.lacks_last_name:
        notices.append(_UNNAMED_FIRST if width.header_shift else _UNNAMED_LAST)
    return Layout(top.header, kept, width, None, top.class_rows, (), tuple(notices), top.others)


def _ends_short(grid: Grid, rows: Indices, width: Width) -> bool:
    """Whether the file's last line alone lacks cells, as when a download breaks off."""
    is_last = not grid.has_more and rows[-1] == len(grid.cells) - 1
    if not (grid.dialect and is_last and len(rows) > _ROWS_TO_BE_USUAL):
        return False
    last_column = grid.cells[min(width.columns, grid.cells.shape[1]) - 1]
    *above, last = at_rows(last_column, rows[-ROWS_AT_BOTTOM:]).notna()
    return all(above) and not last


def _table_number(
    grid: Grid, profile: RowProfile, used: Indices, tables: Sequence[Span], options: ReadOptions
) -> int | None:
    """Choose among several tables: by its number, by a row that the user gave, or by its cells."""
    if options.table and options.table > max(len(tables), 1):
        wording = error(
            ("{file} has only one table.", "{file} has {count:,} tables. Choose one of them.")
        )
        raise Refusal(
            wording.with_values(file=grid.origin.name, count=max(len(tables), 1)), "table"
        )
    if not tables:
        return None
    if row := options.first_row or options.header_row:
        position = _position(grid.cells, row)
        holding = (n for n, span in enumerate(tables, 1) if span.top <= position <= span.bottom)
        return next(holding, None)
    each = (used[(used >= span.top) & (used <= span.bottom)] for span in tables[:_TABLES_WEIGHED])
    count = rows_to_profile(grid.cells)
    assessments = (assess_table(profile.at(grid.cells, rows[:count]), len(rows)) for rows in each)
    return options.table or choose(assessments) + 1


def _table_start(
    grid: Grid, profile: RowProfile, used: Indices, options: ReadOptions, span: Span | None
) -> _TableStart:
    cells = grid.cells
    first = None if options.first_row is None else _position(cells, options.first_row)
    given = [_position(cells, row) for row in options.header_rows]
    if given and first is not None and first <= given[-1]:
        message = error("The first row of data must come below the header row.")
        raise Refusal(message, "first_row")
    sample = used[used >= min(given, default=0)][: rows_to_profile(cells)]
    if not len(sample):
        return _TableStart(given, len(cells))
    top, main = _guessed_start(grid, profile.at(cells, sample))
    if main is None and span and span.header is not None:
        top, main = _TableStart([span.header], span.header + 1), span.header
    if given:
        agrees = given[-1] in top.header and (main in given or len(given) > 1)
        top = (
            replace(top, header=given, notices=()) if agrees else _TableStart(given, given[-1] + 1)
        )
    elif options.header_row is not None:
        top = _TableStart([], top.first if main is None else main)
    if first is None or first == top.first:
        return top if first is None else replace(top, notices=())
    return _TableStart([row for row in top.header if row < first], first)


def _guessed_start(grid: Grid, profile: RowProfile) -> tuple[_TableStart, int | None]:
    """Give the top of the table as it looks, and the one row of its header that is surest."""
    best, *others = rank_headers(profile)
    rows = np.append(profile.rows, len(grid.cells))
    is_spaced = grid.dialect and grid.dialect.delimiter == " "
    rivals = {top.header: top for top in others if top.header is not None}
    notices = [
        left_out.row_notice(_MAYBE_HEADER, grid.cells, rows[[row]])
        for row, top in rivals.items()
        if best.score - top.score < _NEAR_TIE and profile.has_number[best.first : top.first].any()
    ]
    if best.header is None:
        # The holes in aligned columns are not written, as empty cells between separators are.
        lengths = (profile.filled if is_spaced else profile.present)[best.first :].sum(axis=1)
        best = HeaderCandidate(
            None, best.first + (_count_short_lines(lengths) if grid.dialect else 0)
        )
    elif best.first < len(profile) and could_be_highest_marks(profile, best.first):
        notices.append(left_out.row_notice(_MAYBE_HIGHEST_MARKS, grid.cells, rows[[best.first]]))
    main = None if best.header is None else int(rows[best.header])
    # Spaces cut any title into cells.
    header = [row for row in rows[best.header_rows].tolist() if not is_spaced or row >= main]
    runners_up = rows[list(rivals)].tolist()
    columns = (
        width_before_side_blocks(profile, best.header_rows, best.first)
        if best.header_rows
        else None
    )
    return _TableStart(
        header, int(rows[best.first]), best.class_rows, runners_up, notices, columns
    ), main


def _count_short_lines(lengths: Indices) -> int:
    """Count first lines such as a station's position, far shorter than all the rows below."""
    is_full = 2 * lengths >= np.median(lengths)
    return int(np.argmax(is_full)) if is_full[np.argmax(is_full) :].all() else 0


def _start(used: Indices, top: _TableStart, options: ReadOptions) -> int:
    """Give where the rows start. Blank ones right under the header are rows of the table too."""
    above, first = used[used < top.first], int(used[used >= top.first][0])
    if top.is_later_part or options.first_row is not None:
        return top.first
    if top.header:
        return int(above.max(initial=top.header[-1])) + 1
    return 0 if options.keep_blank_rows and not len(above) else first


def _without_non_data(
    grid: Grid, header: Sequence[int], rows: Indices, options: ReadOptions
) -> tuple[Indices, dict[Message, Indices]]:
    cells, non_data = grid.cells, dict[Message, Indices]()
    if grid.dialect and len(rows):
        non_data[left_out.COMMENTS] = comment_rows(cells, rows)
    if header and len(rows):
        repeats = [repeated_headers(cells, row, rows) for row in header]
        non_data[left_out.REPEATED_HEADERS] = np.unique(np.concatenate(repeats))
    if options.skip_hidden_rows and grid.formatting:
        non_data[left_out.HIDDEN] = rows[np.isin(cells.index[rows], grid.formatting.hidden_rows)]
    return rows[~np.isin(rows, np.concatenate([rows[:0], *non_data.values()]))], non_data


def _position(cells: Cells, row: int) -> int:
    if row not in cells.index:
        message = error(
            "There is no row {row}. Choose one from {first} to {last}.",
            row=row,
            first=cells.index[0],
            last=cells.index[-1],
        )
        raise Refusal(message)
    return int(row - cells.index[0])


def _blank_rows(cells: Cells) -> Mask:
    blank = np.ones(len(cells), bool)
    for column in cells:
        blank[blank] = ~filled(at_rows(column, np.flatnonzero(blank)))
        if not blank.any():
            break
    return blank
