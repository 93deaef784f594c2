"""Which columns are measurements, and so are ticked when a table opens."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from core.base.arrays import Floats, Indices, Texts, containing, starting_with, to_mask, trimmed
from core.base.pieces import are_whole
from core.table.calendar import (
    FIRST_DAY_COUNT,
    LAST_DAY_COUNT,
    are_date_parts,
    are_unix_times,
    are_usual_years,
    have_even_steps,
    holds_month_names,
    suggests_a_date_part,
    unit_of,
)
from core.table.cells import stored_text, text_of
from core.table.column import ALL_ANSWERS, DURATIONS, Column
from core.table.columns import ColumnBlock, Columns
from core.table.dates import looks_like_dates
from core.table.name_hints import (
    suggests_amounts,
    suggests_classes,
    suggests_codes,
    suggests_dates,
    words_of,
)
from core.table.names import folded_cells
from core.table.roles import Role

_NAMED_AS_NUMBERING = re.compile(
    r"""(?xi) (^|[\W_]) (no|nr|n°|nº|№|\#|num|number|numéro|nummer|stt) \.?$
    | (?-i: [a-z](No|Nr|Number)$ ) | ^(row|seq|serial|case|record|sample|obs)$"""
)
_NAMED_AS_RANK = re.compile(
    r"""(?xi) (^|[\W_]) (rank|ranking|rang|rk) ($|[\W_])  # world_rank
    | ^(place|pos\.?)$"""
)
_NAMED_AS_WELL = re.compile(
    r"""(?xi) (well|plate) ([\W_]? (row|col|column|pos|position|index|no|number))?  # well_col
    | row | col | column"""
)
_NAMED_AS_LAYOUT = re.compile(  # a grid's title, as `words_of` gives it
    r"""(?x) \b( layout | (plate|well)\ ?map | conc\ dil )\b
    | ^( map | doses? | dilutions?(\ factors?)? ) (\ \w?m | \ \w?g\ \w+ | \ \d+)?$  # Dose (nM)"""
)
_PLAINLY_WHOLE = r"^-?(0|[1-9]\d*)([.,]0+)?$"
_FEWEST_AT_ONCE = 30
_LEAST_LONG_NUMBER = 10**7  # dates, times and bar codes have eight digits or more
_MOST_WELLS = 1536  # on the largest plate
_RATINGS = 11  # from 0 to 10
_CODES_CHECKED, _WORDS_CHECKED = 200, 1000
_FEWEST_NAMES, _NEARLY_ALL = 8, 0.95  # fewer may be a scale's answers, and people share names
_MOST_CLASSES = 20  # higher numbers must repeat, to pass for classes
_VALUES_TO_TELL_CLASSES = 30  # fewer may well have only three different ones by chance
_FIRST_DATE, _LAST_DATE = 1800_00_00, 2201_00_00  # written as 20010601
_DAY_COUNT = r"^\d+([.,]0)?$"  # an amount may have cents, a currency or a thousands mark

# The formats of SPSS, SAS and Stata that show a number as a month, a weekday or the like.
_PERIOD_FORMAT = re.compile(
    r"""(?x) (MONTH|WKDAY|WEEKDAY|MONNAME|DOWNAME|QTR|YEAR|YY(MM|MON|Q)|MMYY) [\d.]*  # MONTH3
    | %-?t[wmqhy].*  # Stata's %tm"""
)


def roles_of(columns: Columns, names: Sequence[str]) -> list[Role]:
    """Give each column's `role_of`. Only the unusual ones are looked at singly."""
    is_plain = columns.is_numeric & ~columns.where(_has_metadata)
    is_feature = columns.where(lambda column: column.is_feature)
    has_few_texts = 4 * columns.unparsed_counts < columns.counts
    is_measured = is_feature | (has_few_texts & ~columns.are_whole)
    undecided = is_plain & has_few_texts & ~is_measured
    for block in columns.blocks:
        if len(lines := np.flatnonzero(undecided[block.positions.start : block.positions.stop])):
            for position in (block.positions.start + _plain_amounts(block, lines)).tolist():
                is_measured[position] = not _hints_at_a_role(names[position])
    roles = [Role.MEASUREMENT] * len(columns)
    for position in np.flatnonzero(~(is_plain & is_measured)).tolist():
        roles[position] = role_of(columns[position], names[position])
    return roles


def _plain_amounts(block: ColumnBlock, lines: Indices) -> Indices:
    """Of these lines of whole numbers, keep those to which only a name could give another role."""
    if len(block) < _FEWEST_AT_ONCE:  # long columns gain nothing here
        return lines[:0]
    values, counts, least = block.values[lines], block.counts[lines], block.lowest[lines]
    most = np.fmax.reduce(values, axis=1)
    between = np.where((values > least[:, None]) & (values < most[:, None]), values, np.nan)
    has_four = np.fmin.reduce(between, axis=1) < np.fmax.reduce(between, axis=1)
    falls = (values < np.fmax.accumulate(values, axis=1)).any(axis=1)
    could_count = (counts >= 3) & (most == least + counts - 1) & ~falls
    are_plain = ((least < 0) | (most > 1)) & (most < _LEAST_LONG_NUMBER) & ~could_count
    are_plain &= (has_four | (counts < _VALUES_TO_TELL_CLASSES)) & ~are_usual_years(least, most)
    which = np.zeros(block.values.shape, bool)
    which[lines[are_plain]] = ~np.isnan(values[are_plain])
    is_odd = which.copy()
    is_odd[which] = ~to_mask(pc.match_substring_regex(block.text_where(which), _PLAINLY_WHOLE))
    return np.flatnonzero(which.any(axis=1) & ~is_odd.any(axis=1))


def _hints_at_a_role(name: str) -> bool:
    patterns = _NAMED_AS_NUMBERING, _NAMED_AS_RANK
    if any(pattern.search(name) for pattern in patterns) or _NAMED_AS_WELL.fullmatch(name):
        return True
    hints = suggests_a_date_part, suggests_dates, suggests_codes, suggests_classes
    return any(hint(name) for hint in hints)


def _has_metadata(column: Column) -> bool:
    """Whether anything but its cells may decide its role."""
    is_special = column.wells is not None or column.has_durations_or_answers or column.is_attached
    return bool(is_special or column.value_labels or _declared_role(column))


def role_of(column: Column, name: str) -> Role:
    if column.is_well_address:
        return Role.WELL if column.is_numeric else Role.TEXT
    if not column.is_numeric:
        if not column.unparsed.any():
            return Role.ATTACHED_EMPTY if column.is_attached else Role.EMPTY
        if looks_like_dates(column) or (unit_of(name) == "month" and holds_month_names(column)):
            return Role.WRITTEN_DATE
        return Role.NAMES if _all_differ(column) else Role.TEXT
    if column.is_feature and not column.has_durations_or_answers:
        return Role.MEASUREMENT
    if column.wells is not None and _NAMED_AS_LAYOUT.search(words_of(name)):
        return Role.LAYOUT
    if role := _declared_role(column):
        return role
    if column.read_as == DURATIONS:
        return Role.CLOCK if have_even_steps(column.values) else Role.DURATION
    if column.read_as == ALL_ANSWERS:
        return Role.ANSWERS
    role = _role_of_whole_numbers(column, name) if are_whole(column.values) else Role.MEASUREMENT
    if column.is_attached and role in (Role.MEASUREMENT, Role.CONSTANT):
        role = Role.ATTACHED
    return Role.MIXED if _has_many_texts(column) and not role.identifies else role


def _all_differ(column: Column) -> bool:
    first = column.unparsed[:_WORDS_CHECKED] | ~np.isnan(column.values[:_WORDS_CHECKED])
    cells = text_of(column.cells, rows=slice(_WORDS_CHECKED)).filter(first)
    return len(cells) >= _FEWEST_NAMES and len(cells.unique()) >= _NEARLY_ALL * len(cells)


def _has_many_texts(column: Column) -> bool:
    """Whether three or more different texts fill a fifth of its cells. `<0.05` is an amount."""
    if 4 * np.count_nonzero(column.unparsed) < column.count:
        return False
    texts = column.unparsed & ~column.below_detection
    if 5 * texts.sum() < column.count + column.unparsed.sum():
        return False
    return len(folded_cells(text_of(column.cells).filter(texts).unique()).unique()) >= 3


def _declared_role(column: Column) -> Role | None:
    """Give what the file itself says of a column."""
    if column.is_index:
        return Role.INDEX
    if column.formatting and column.formatting.is_padded:
        return Role.PADDED_CODE
    if column.is_hidden:
        return Role.HIDDEN
    if column.variable and _PERIOD_FORMAT.fullmatch(column.variable.format or ""):
        return Role.PERIOD
    return Role.LABELLED if column.holds_classes or _is_labelled(column) else None


def _is_labelled(column: Column) -> bool:
    """Whether its labels name its values, or the ends of a rating, and not one special code."""
    if not column.value_labels:
        return False
    values = np.unique(column.sorted_values)
    labelled = np.isin(values, [v for v in column.value_labels if not isinstance(v, str)])
    return bool(2 * labelled.sum() >= len(values) or (labelled.any() and len(values) <= _RATINGS))


def _role_of_whole_numbers(column: Column, name: str) -> Role:
    present = ~np.isnan(column.values)
    values = column.values[present]
    least, most = values.min(), values.max()
    written = trimmed(stored_text(column.cells))
    from_zero = written.filter(present & starting_with(written, "0"))
    if to_mask(pc.utf8_is_decimal(pc.utf8_slice_codeunits(from_zero, 1))).any():
        return Role.PADDED_CODE
    if containing(written, "Ee")[present].all() and _are_letter_codes(written.filter(present)):
        return Role.LETTER_CODE
    if are_date_parts(values, name):
        return Role.CALENDAR
    if least >= 0 and most <= 1:
        return Role.FLAG if least < most else Role.CONSTANT
    if len(values) >= 3 and most == least + len(values) - 1 and (np.diff(values) == 1).all():
        return Role.COUNT
    if suggests_codes(name):
        return Role.NAMED_CODE
    if role := _role_by_name(values, name):
        return role
    if are_unix_times(values, name):
        return Role.UNIX_TIME
    if _are_bar_codes(values):
        return Role.BAR_CODE
    is_between = (values > least) & (values < most)
    has_four = (is_between & (values != values[is_between.argmax()])).any()
    if len(values) >= _VALUES_TO_TELL_CLASSES and not has_four:
        return Role.CLASSES if least < most else Role.CONSTANT
    if suggests_classes(name) and (
        most <= _MOST_CLASSES or 2 * len(np.unique(values)) <= len(values)
    ):
        return Role.NAMED_CLASS
    if most < FIRST_DAY_COUNT:
        return Role.MEASUREMENT
    digits = trimmed(text_of(column.cells))
    are_days = FIRST_DAY_COUNT < least <= most < LAST_DAY_COUNT and suggests_dates(name)
    if are_days and to_mask(pc.match_substring_regex(digits, _DAY_COUNT))[present].all():
        return Role.DATE
    if not to_mask(pc.utf8_is_decimal(digits))[present].all():
        return Role.MEASUREMENT
    if _FIRST_DATE < least <= most < _LAST_DATE and _are_dates(values):
        return Role.DATE
    lengths = pc.utf8_length(digits.filter(present)).to_numpy()
    # Large amounts vary in length or are round. Past 15 digits nothing is measured exactly.
    alike = lengths.min() >= 9 and lengths.min() == lengths.max() and (values % 1000 != 0).any()
    alike = alike and not suggests_amounts(name)
    return Role.LONG_CODE if alike or np.median(lengths) > 15 else Role.MEASUREMENT


def _role_by_name(values: Floats, name: str) -> Role | None:
    if _NAMED_AS_NUMBERING.search(name) and len(values) > 1 and (values[1:] > values[:-1]).all():
        return Role.SERIAL
    if _NAMED_AS_RANK.search(name) and values.min() >= 1:
        return Role.RANK
    is_on_a_plate = values.min() >= 0 and values.max() <= _MOST_WELLS
    return Role.WELL if _NAMED_AS_WELL.fullmatch(name) and is_on_a_plate else None


def _are_bar_codes(values: Floats) -> bool:
    """Whether all pass the check of EAN and UPC codes, as one number in ten does by chance."""
    if len(values) < 3 or not _LEAST_LONG_NUMBER <= values.min() <= values.max() < 10**14:
        return False
    digits = values[:_CODES_CHECKED, None].astype(np.int64) // 10 ** np.arange(14) % 10
    is_round = (values % 1000 == 0).all()
    return not is_round and not (digits @ np.resize([1, 3], 14) % 10).any()


def _are_letter_codes(cells: Texts) -> bool:
    return bool(to_mask(pc.match_substring_regex(cells, r"^\d+[Ee]\d+$")).all())


def _are_dates(values: Floats) -> bool:
    month, day = values // 100 % 100, values % 100
    return bool(((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all())
