"""Telling years, months and the other parts of a date from measurements."""

import re
from typing import Literal

import numpy as np
import pyarrow.compute as pc

from core.base.arrays import Floats, Mask, to_mask
from core.table.cells import text_of
from core.table.column import Column
from core.table.name_hints import words_of

Unit = Literal["year", "quarter", "month", "week", "day", "hour", "minute", "second", "period"]
# Singular only: `years` and `hours` count how long something took.
_NAMES: dict[Unit, str] = {
    "year": "year|yr|yyyy|fy|année|annee|an|jahr|año|ano|anio|anno|jaar|rok|år|vuosi|év|năm|سال"
    "|година|год|年份?|年度|연도",
    "quarter": "quarter|qtr|trimestre|quartal|kwartaal|quý|فصل|тримесечие|квартал",
    "month": "month|mnth|mon|mo|mois|monat|mes|mês|mese|maand|miesiąc|månad|tháng|ماه|месец|месяц"
    "|月份?",
    "week": "week|wk|semaine|woche|kw|semana|settimana|tuần|هفته|седмица|неделя",
    "day": "day|weekday|dow|doy|dayofweek|jour|tag|día|dia|giorno|dag|dzień|ngày|روز|ден|день|日",
    "hour": "hour|hr|heure|stunde|hora|ora|uur|godzina|giờ|ساعت|час",
    "minute": "minute|minuto|phút|دقیقه|минута",
    "second": "second|seconde|sekunde|segundo|giây|ثانیه|секунда",
    "period": "period|période|periode|periodo|período|wave|kỳ|دوره|период",
}
_RANGES: dict[Unit, tuple[float, float]] = {
    "year": (1300, 2200),  # with the Persian calendar's
    "quarter": (1, 4),
    "month": (0, 12),
    "week": (0, 53),
    "day": (0, 366),
    "hour": (0, 24),
    "minute": (0, 59),
    "second": (0, 60),
    "period": (0, 220_012),  # as far as 2200-12
}
_QUALIFIERS = (
    "of|the|in|no|nr|num|number|fiscal|calendar|survey|ref|reference|obs|report|time|date"
    "|birth|collection|interview|arrival|start|end"
)
_UNITS = "|".join(f"(?P<{unit}>{names})" for unit, names in _NAMES.items())
_NAMED = re.compile(
    rf"(?:(?:{_QUALIFIERS}) |birth)*(?:{_UNITS})(?: (?:{_QUALIFIERS}|year|month|week|day)|num|no)*"
)
_HAS_A_YEAR = re.compile(rf"(?<!per )\b({_NAMES['year']})\b|jahr\b")
_NAMED_AS_TIME = re.compile(r"time|date|epoch|unix|\b(ts|dt|utc|created|updated|at)\b")
# Spreadsheets count days from 1900, and show the count when a date loses its format.
FIRST_DAY_COUNT, LAST_DAY_COUNT = 20_000, 60_000  # 1954 and 2064
_USUAL_YEARS = 1900, 2100
_SHORT_YEARS = 50, 99  # lower ones may count years
_UNIX_SECONDS = 6e8, 2.2e9  # 1989 to 2039
_FEWEST_TO_TELL, _STEPS_TRIED = 8, 1000
# By their English short names. In English, French, German, Spanish, Italian, Portuguese and Dutch.
MONTHS = {
    "jan": "jan(uary?|v|vier|eiro|uari)?|jän(ner)?|ene(ro)?|gen(naio)?",
    "feb": "feb(r|ruary?|rero|braio|ruari)?|f[ée]v(r|rier|ereiro)?",
    "mar": "mar(ch|s|zo|ço)?|märz?|mrz|maart|mrt",
    "apr": "apr(ile?)?|avr(il)?|abr(il)?",
    "may": "mayo?|maio?|mag(gio)?|mei",
    "jun": "jun(e|i|io|ho)?|juin|giu(gno)?",
    "jul": "jul(y|i|io|ho)?|juil(l|let)?|lug(lio)?",
    "aug": "aug(ust|ustus)?|ao[ûu]t?|ago(sto)?",
    "sep": "sep(t|tember|tembre|tiembre)?|set(tembre|embro)?",
    "oct": "o[ck]t(ober|obre|ubre)?|ott(obre)?|out(ubro)?",
    "nov": "nov(ember|embre|iembre|embro)?",
    "dec": "d[ée][cz](ember|embre|embro)?|dic(iembre|embre)?",
}
MONTHS = {short: names.replace("(", "(?:") for short, names in MONTHS.items()}


def unit_of(name: str) -> Unit | None:
    """Give the part of a date that a column's name says it holds."""
    found = _NAMED.fullmatch(words_of(name))
    return next(unit for unit in _NAMES if found[unit]) if found else None


def may_be_years(least: float, most: float) -> bool:
    return _RANGES["year"][0] <= least <= most <= _RANGES["year"][1]


def suggests_a_date_part(name: str) -> bool:
    return bool(unit_of(name) or _HAS_A_YEAR.search(words_of(name)))


def are_usual_years(least: Floats, most: Floats) -> Mask:
    return np.asarray((least >= _USUAL_YEARS[0]) & (most <= _USUAL_YEARS[1]))


def are_date_parts(values: Floats, name: str) -> bool:
    """Whether whole numbers fit their calendar's name or, under any name, repeat as years do."""
    least, most, unit = values.min(), values.max(), unit_of(name)
    if unit and _RANGES[unit][0] <= least <= most <= _RANGES[unit][1]:
        return True
    if unit == "year" and _SHORT_YEARS[0] <= least <= most <= _SHORT_YEARS[1]:
        return True
    if not _RANGES["year"][0] <= least <= most <= _USUAL_YEARS[1]:
        return False
    repeats = least < most and 2 * len(np.unique(values)) <= len(values)
    return bool(_HAS_A_YEAR.search(words_of(name)) or (least >= _USUAL_YEARS[0] and repeats))


def are_unix_times(values: Floats, name: str) -> bool:
    """Whether they count from 1970, and are named as times or run one way over a short span."""
    if (seconds := unix_seconds(values, name)) is None:
        return False
    steps = np.diff(values)
    runs_one_way = len(values) >= _FEWEST_TO_TELL and ((steps >= 0).all() or (steps <= 0).all())
    is_brief = np.ptp(seconds) < _UNIX_SECONDS[0] / 10  # two years
    return bool(_NAMED_AS_TIME.search(words_of(name)) or (runs_one_way and is_brief))


def have_even_steps(values: Floats) -> bool:
    """Whether two in three of the first ones follow at one interval, as a logger's times do."""
    steps = np.diff(values[:_STEPS_TRIED]).round(3)
    steps = steps[np.abs(steps) > 0]
    return len(steps) >= 3 and bool(3 * (steps == np.median(steps)).sum() > 2 * len(steps))


def unix_seconds(values: Floats, name: str) -> Floats | None:
    """Read Unix times in seconds, or in thousandths or less. Under a time's name, units may mix."""
    least, most = np.fmin.reduce(values), np.fmax.reduce(values)
    if not least > _UNIX_SECONDS[0]:
        return None
    seconds = values / 1000.0 ** np.searchsorted(_UNIX_SECONDS[0] * np.logspace(3, 9, 3), values)
    has_one_unit = most / least < _UNIX_SECONDS[1] / _UNIX_SECONDS[0]
    may_be_times = has_one_unit or _NAMED_AS_TIME.search(words_of(name))
    return seconds if may_be_times and np.fmax.reduce(seconds) < _UNIX_SECONDS[1] else None


def month_numbers(column: Column) -> Floats:
    """Give 1 to 12 for the cells that name a month, and NaN for the others."""
    encoded = text_of(column.cells).fill_null("").dictionary_encode()
    numbers = np.full(len(encoded.dictionary), np.nan)
    for number, names in enumerate(MONTHS.values(), 1):
        pattern = rf"(?i)^\s*({names})\.?\s*$"
        numbers[to_mask(pc.match_substring_regex(encoded.dictionary, pattern))] = number
    return numbers.take(np.asarray(encoded.indices, np.intp))


def holds_month_names(column: Column) -> bool:
    first = column.take(np.flatnonzero(column.unparsed)[:_FEWEST_TO_TELL])
    return not np.isnan(month_numbers(first)).any()
