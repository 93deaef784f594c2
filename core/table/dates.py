"""Reading a column's cells as dates, however they are spelled."""

from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.base.arrays import Floats, Mask, Texts, containing, matching
from core.base.messages import Message, Refusal, error, excerpt, phrase
from core.table.calendar import MONTHS
from core.table.cells import text_of
from core.table.column import Column

Days = NDArray[np.datetime64]
DateOrder = Literal["day-first", "month-first"]
# For dates whose parts are joined by hyphens, and whose months have their English short names.
_FORMATS = (
    *("%Y-%m-%d", "%Y%m%d", "%Y-%m", "%m-%Y", "%Y-%b", "%Y-%b-%d", "%b-%Y", "%b-%y", "%G-w%V-%u"),
    *("%d-%b-%Y", "%d-%b-%y", "%b-%d-%Y", "%b-%d-%y", "%d.%m.%Y", "%d.%m.%y"),
)
_FORMATS_BY_ORDER = {"day-first": ("%d-%m-%Y", "%d-%m-%y"), "month-first": ("%m-%d-%Y", "%m-%d-%y")}
_TIME_OF_DAY = r"(^|[ T,]+)\d\d?:\d\d.*$"
_WHOLE_HOUR = r"(?i)([ T,]\d\d?)[- ]?([ap]\.?m\.?)\s*$"  # 4 PM, 04-PM
_CLOCK = (
    r"(?i)(?P<hours>\d\d?):(?P<minutes>\d\d)(?::(?P<seconds>\d\d(?:\.\d+)?))?\s*"
    r"(?:(?P<half>[ap])\.?m\.?)?\s*(?:(?P<zone>[+-]\d\d):?(?P<zone_minutes>\d\d)?$)?"
)
_REWRITTEN = (
    (r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +", ""),
    (r"(\d)(st|nd|rd|th|er)\b| de\b", r"\1"),
    (r"^(\d\d?)\. ?(\d\d?)\. ?(\d\d|\d{4})\.?$", r"\1·\2·\3"),  # always has its day first
    (r"[-/., 年月日년월일]+", "-"),
    (r"·", "."),
    (r"-$", ""),
    (r"^[qt]([1-4])-?(\d{4})$", r"\2-q\1"),
    *((rf"^(\d{{4}})-?[qt]{n + 1}$", rf"\1-{3 * n + 1}") for n in range(4)),
    (r"^(\d{4})-?m(\d\d?)$", r"\1-\2"),
    (r"^(\d{4})-?w(\d\d?)$", r"\1-w\2-1"),
    *((rf"(^|-)(?:{names})(-|$)", rf"\1{short}\2") for short, names in MONTHS.items()),
)
_MONTH = rf"({'|'.join(MONTHS.values())})\.?"
_SHAPED_LIKE_A_DATE = (
    r"(?i)^\s*((mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?("
    r"\d{4}[-/. ]\d\d?[-/. ]\d\d?"  # 2026-01-31
    r"|\d\d?[-/.]\d\d?[-/.](\d\d|\d{4})"  # 31.1.26
    r"|\d\d?:\d\d"  # 9:30
    r"|(19|20)\d\d[-/ ]?[QMW]?\d\d?"  # 2026-01, 2026 Q1
    r"|\d\d?/(19|20)\d\d"  # 1/2026
    r"|Q[1-4][- ]?(19|20)\d\d|\d{4}[年년] ?\d\d?[月월]( ?\d\d?[日일])?"
    rf"|\d\d?[-. ]+{_MONTH}|\d{{4}}[- ]{_MONTH}|{_MONTH}[- ]\d+"  # 31 Jan, Jan-26
    r")($|[-T\s:,])"
)
_CELLS_TRIED = 20


def looks_like_dates(column: Column) -> bool:
    """Whether most of its first cells are shaped like dates or times. It parses none of them."""
    first = text_of(column.cells, rows=np.flatnonzero(column.unparsed)[:_CELLS_TRIED])
    return bool(2 * matching(first, _SHAPED_LIKE_A_DATE, r"\d").sum() > len(first))


def holds_dates(column: Column) -> bool:
    first = text_of(column.cells, rows=np.flatnonzero(column.unparsed)[:_CELLS_TRIED])
    texts = _rewritten(pc.replace_substring_regex(_with_minutes(first), _TIME_OF_DAY, ""))
    return not column.is_numeric and bool(_fitting_formats(_first_of(texts)))


def days_of(column: Column, name: str, order: DateOrder | None = None) -> Days:
    """Give each row's day. Refuse if there are none, or if days and months could be swapped."""
    if not (readings := readings_of(column, order)):
        wording = phrase("{column} holds no dates. Pick its values one by one instead.")
        raise Refusal(error(wording, column=excerpt(name)))
    if len(readings) > 1:
        raise Refusal(ambiguous_date_error(column, name, readings[0] != readings[1]))
    if (unread := np.isnat(readings[0]) & _has_digits(column)).any():
        raise Refusal(unreadable_date_error(column, name, unread))
    return readings[0]


def readings_of(column: Column, order: DateOrder | None = None) -> list[Days]:
    """Give each row's day, or NaT: once, twice if days and months can be swapped, or never."""
    cells = _with_minutes(text_of(column.cells))
    if containing(cells, ":").any():
        cells = pc.replace_substring_regex(cells, _TIME_OF_DAY, "")
    encoded = cells.dictionary_encode()
    texts = _rewritten(encoded.dictionary)
    readings = [
        _read(texts, date_format) for date_format in _fitting_formats(_first_of(texts), order)
    ]
    most = max(map(_count, readings), default=0)
    best = {days.tobytes(): days.copy() for days in readings if _count(days) == most}
    for days in best.values():
        gaps = np.flatnonzero(np.isnat(days))
        days[gaps] = _read_unambiguous([texts[gap] for gap in gaps.tolist()], order)
    return [days[np.asarray(encoded.indices)] for days in best.values()]


def seconds_in_the_day(column: Column) -> Floats:
    """Give the time of day that each cell has, less its time zone's offset, or NaN."""
    cells = _with_minutes(text_of(column.cells))
    if not containing(cells, ":").any():
        return np.full(len(cells), np.nan)
    encoded = pc.replace_substring_regex(cells, r"^[^:]*[ T,](\d\d?:)", r"\1").dictionary_encode()
    parts = pc.extract_regex(pc.utf8_trim_whitespace(encoded.dictionary), _CLOCK)
    found = pd.DataFrame(dict(zip(parts.type.names, parts.flatten(), strict=True)), dtype="str")
    half, numbers = found.pop("half").str.lower(), found.replace("", "0").astype(float)
    hours = numbers["hours"].mask(half.isin(["a", "p"]), numbers["hours"] % 12 + 12 * (half == "p"))
    offset = 60 * numbers["zone"] + np.copysign(numbers["zone_minutes"], numbers["zone"])
    seconds = 60 * (60 * hours + numbers["minutes"] - offset) + numbers["seconds"]
    return np.asarray(seconds.to_numpy()[np.asarray(encoded.indices)])


def read_day(text: str) -> str | None:
    """Give a typed date as 2026-01-31, unless it is none or could be two."""
    (day,) = _read_unambiguous(_rewritten(pa.array([text])), None)
    return None if np.isnat(day) else str(day)


def ambiguous_date_error(column: Column, name: str, rows: Mask) -> Message:
    wording = error(
        "In {column}, {date} could have its day or its month first, and that changes the results. "
        "Say which comes first."
    )
    date = column.listing(np.arange(len(rows)) == (rows & column.unparsed).argmax())
    return wording.with_values(column=excerpt(name), date=date).with_option("dates")


def unreadable_date_error(column: Column, name: str, rows: Mask) -> Message:
    wording = error(
        (
            "In {column}, this cannot be read as a date: {cells}. Correct it, or leave its row "
            "out.",
            "In {column}, {count:,} cells cannot be read as dates: {cells}. Correct them, or leave "
            "their rows out.",
        ),
        count=int(rows.sum()),
    )
    return wording.with_values(column=excerpt(name), cells=column.listing(rows))


def _with_minutes(cells: Texts) -> Texts:
    """Write 4 PM as 4:00 PM, since a time of day is told by its colon."""
    cells = cells.fill_null("")
    if containing(cells, "Mm").any():
        cells = pc.replace_substring_regex(cells, _WHOLE_HOUR, r"\1:00 \2")
    return cells


def _has_digits(column: Column) -> Mask:
    return containing(text_of(column.cells).fill_null(""), "0123456789")


def _rewritten(cells: Texts) -> list[str]:
    cells = pc.utf8_lower(pc.utf8_trim_whitespace(cells))
    for pattern, replacement in _REWRITTEN:
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    return list(cells.to_pylist())


def _first_of(texts: list[str]) -> list[str]:
    return [text for text in texts[:_CELLS_TRIED] if text]


def _formats(order: DateOrder | None) -> list[str]:
    return [
        *_FORMATS,
        *(s for key, formats in _FORMATS_BY_ORDER.items() if order in (None, key) for s in formats),
    ]


def _fitting_formats(texts: list[str], order: DateOrder | None = None) -> list[str]:
    return [s for s in _formats(order) if 2 * _count(_read(texts, s)) > len(texts)]


def _read_unambiguous(texts: list[str], order: DateOrder | None) -> Days:
    """Read the dates that only one day can be meant by."""
    readings = np.array([_read(texts, date_format) for date_format in _formats(order)])
    earliest, latest = np.fmin.reduce(readings), np.fmax.reduce(readings)
    return np.where(earliest == latest, earliest, np.datetime64("NaT", "D"))


def _read(texts: list[str], date_format: str) -> Days:
    return pd.to_datetime(texts, format=date_format, errors="coerce").to_numpy("datetime64[D]")


def _count(days: Days) -> int:
    return int(np.count_nonzero(~np.isnat(days)))
