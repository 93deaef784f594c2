"""Reading a column as dates, for a rule that picks a range of them."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.base.arrays import Texts, flags
from core.base.messages import Refusal, error, excerpt, phrase
from core.table.cells import text_of
from core.table.column import Column

Days = NDArray[np.datetime64]
_SPELLINGS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%Y-%m", "%d.%m.%Y", "%d.%m.%y"),
    *("%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%d-%m-%Y", "%m-%d-%Y"),
    *("%d-%b-%Y", "%d-%b-%y", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"),
)
_TIME_OF_DAY = r"[ T]+\d\d?:\d\d.*$"
# In English, French, German, Spanish and Italian: the first letters, and then any ending.
_MONTH = (
    r"(jan|f[eé][bv]r?|m[aä]r|a[pv]r|ma[iy]|jui?[nl]|aug|sept?|o[ck]t|nov|d[eé][cz])"
    r"(uary?|v?ier|v|ch|zo?|[seyio]|io|ile?|let|ust|i?emb(er|re)|ob(er|re)|ero)?\.?"
)
_SHAPED_LIKE_A_DATE = (
    r"(?i)^\s*("
    r"\d{4}[-/. ]\d\d?[-/. ]\d\d?"  # 2026-01-31
    r"|\d\d?[-/.]\d\d?[-/.](\d\d|\d{4})"  # 31.1.26
    r"|\d\d?:\d\d"  # 9:30
    r"|(19|20)\d\d[-/ ]?[QMW]?\d\d?"  # 2026-01, 2026 Q1
    r"|\d\d?/(19|20)\d\d"  # 1/2026
    rf"|\d\d?[-. ]+{_MONTH}|{_MONTH}[- ]\d+"  # 31 Jan, Jan-26
    r")($|[-T\s:,])"
)
_CELLS_TRIED = 20


def looks_like_dates(column: Column) -> bool:
    """Whether most of its first cells are shaped like dates or times. It parses none of them."""
    first = text_of(column.cells, rows=np.flatnonzero(column.stray)[:_CELLS_TRIED])
    return bool(2 * flags(pc.match_substring_regex(first, _SHAPED_LIKE_A_DATE)).sum() > len(first))


def holds_dates(column: Column) -> bool:
    first = text_of(column.cells, rows=np.flatnonzero(column.stray)[:_CELLS_TRIED])
    return not column.is_numeric and bool(_fitting(_dates_in(first)))


def days_of(column: Column, name: str) -> Days:
    """Give each row's day. Refuse if there are none, or if days and months could be swapped."""
    coded = pc.replace_substring_regex(text_of(column.cells), _TIME_OF_DAY, "")
    coded = pc.utf8_trim_whitespace(coded.fill_null("")).dictionary_encode()
    texts = coded.dictionary.to_pylist()
    readings = [_read(texts, spelling) for spelling in _fitting(_dates_in(coded.dictionary))]
    if not readings:
        wording = phrase("{column} holds no dates. Pick its values one by one instead.")
        raise Refusal(error(wording, column=excerpt(name)))
    most = max(map(_count, readings))
    best, *rivals = (days for days in readings if _count(days) == most)
    for rival in rivals:
        if differing := np.flatnonzero(best.view(np.int64) != rival.view(np.int64)).tolist():
            wording = phrase(
                "In {column}, {date} could have its day or its month first. Pick the dates one by "
                "one, or write them like 2026-01-31 in the file."
            )
            raise Refusal(error(wording, column=excerpt(name), date=excerpt(texts[differing[0]])))
    days = best.copy()
    for place in np.flatnonzero(np.isnat(days)).tolist():
        if any(map(str.isdigit, texts[place])):
            if (day := read_day(texts[place])) is None:
                wording = phrase(
                    "In {column}, {date} is not written like the other dates. Correct it in the "
                    "file, or pick the dates one by one."
                )
                raise Refusal(error(wording, column=excerpt(name), date=excerpt(texts[place])))
            days[place] = np.datetime64(day)
    return np.asarray(days[np.asarray(coded.indices)])


def read_day(text: str) -> str | None:
    """Give a typed date as 2026-01-31, unless it is none or could be two."""
    days = {str(_read([text.strip()], spelling)[0]) for spelling in _SPELLINGS} - {"NaT"}
    return days.pop() if len(days) == 1 else None


def _dates_in(cells: Texts) -> list[str]:
    texts = pc.replace_substring_regex(cells[:_CELLS_TRIED].fill_null(""), _TIME_OF_DAY, "")
    return [text.strip() for text in texts.to_pylist() if text.strip()]


def _fitting(texts: list[str]) -> list[str]:
    return [spelling for spelling in _SPELLINGS if 2 * _count(_read(texts, spelling)) > len(texts)]


def _read(texts: list[str], spelling: str) -> Days:
    return pd.to_datetime(texts, format=spelling, errors="coerce").to_numpy("datetime64[D]")


def _count(days: Days) -> int:
    return int(np.count_nonzero(~np.isnat(days)))
