"""The HTML table that Calc and Google Sheets copy, whose cells state their values."""

import datetime as dt
import json
import re
from collections.abc import Mapping
from functools import lru_cache
from html.parser import HTMLParser

from core.base.pieces import batches
from core.base.progress import Progress
from core.numbers.excel_dates import EPOCH_1904
from core.numbers.excel_errors import ErrorValue
from core.numbers.excel_formats import format_cell
from core.reading.pasted.sheet import PastedSheet

_Attributes = Mapping[str, str | None]
_LETTERS_AT_ONCE = 2**16
_INDENT = re.compile(r">\r?\n\t*")  # which Calc puts inside a cell too, around its comment
_ERROR = re.compile(r"#[^\W\d].*|\w+: ?5\d\d")  # #DIV/0! or Err:502, whose value Calc gives as 0
_DECIMAL_COMMA = re.compile(r"[0S],[0#]|#[.\s]##")  # 0,00 or #.##0
_SIGNS = re.compile(r'(?:"[^"]*"|\\.|\[(?![HTU]+\])[^\]]*\]|AM/PM)|(.)')
# Calc writes a format's letters in the user's language, which it gives as Windows numbers them.
_IN_ENGLISH = {
    language: str.maketrans(theirs, ours)
    for languages, theirs, ours in (
        ((0x07,), "TJ", "DY"),  # German
        ((0x0C,), "JA", "DY"),  # French
        ((0x10,), "GA", "DY"),  # Italian
        ((0x0A, 0x16), "A", "Y"),  # Spanish and Portuguese
        ((0x13,), "JU", "YH"),  # Dutch
        ((0x0B,), "PKVT", "DMYH"),  # Finnish
        ((0x06, 0x14, 0x1D), "T", "H"),  # Danish, Norwegian and Swedish
    )
    for language in languages
}
_GENERAL = re.compile(r"(?i)|general|standaa?rd|est[aá]ndar|geral|yleinen")
_GOOGLE_FORMATS = {5: "yyyy-mm-dd", 6: "hh:mm:ss", 7: "yyyy-mm-dd hh:mm:ss"}  # by their kind
_DAYS_JUDGED = 100_000


def read_html(markup: str, progress: Progress) -> PastedSheet:
    parser, markup = _Cells(), _INDENT.sub(">", markup)
    for batch in batches(len(markup), _LETTERS_AT_ONCE):
        progress(batch.start / len(markup))
        parser.feed(markup[batch])
    return parser.sheet


class _Cells(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.sheet = PastedSheet()
        self._row, self._column = -1, 0
        self._free_from: dict[int, int] = {}  # for each column, the row below its merged cell
        self._attributes: _Attributes = {}
        self._text: list[str] = []
        self._is_comment = False
        self._codes_seen = set[str]()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "td":
            self._attributes, self._text = dict(attrs), []
        elif tag == "tr":
            self._row, self._column = self._row + 1, 0
        elif tag == "br":
            self.handle_data("\n")
        elif tag == "comment":
            self._is_comment = True

    def handle_data(self, data: str) -> None:
        if not self._is_comment:
            self._text.append(data)

    def handle_endtag(self, tag: str) -> None:
        if tag == "comment":
            self._is_comment = False
        elif tag == "td" and self._row >= 0:
            self._end_cell()

    def _end_cell(self) -> None:
        while self._free_from.get(self._column, 0) > self._row:
            self._column += 1
        stated, shown = self._attributes, "".join(self._text).strip("\n")
        rows = range(self._row, self._row + int(stated.get("rowspan") or 1))
        columns = range(self._column, self._column + int(stated.get("colspan") or 1))
        value, code = (_in_calc if "sdnum" in stated else _in_google)(stated, shown)
        if code and isinstance(value, float) and code not in self._codes_seen:
            self._codes_seen.add(code)
            if _counts_from_1904(value, code, shown):
                self.sheet.epoch = EPOCH_1904
        self.sheet.put(rows, columns, value, code)
        self._column = columns.stop
        if len(rows) > 1:
            self._free_from |= dict.fromkeys(columns, rows.stop)


def _in_calc(stated: _Attributes, shown: str) -> tuple[object, str | None]:
    code = _in_english(stated["sdnum"] or "")
    if not (digits := stated.get("sdval")):
        return shown or None, code
    number = float(digits.replace(",", "."))
    if not number and _ERROR.fullmatch(shown):
        return ErrorValue(shown), None
    return (bool(number), None) if code == "BOOLEAN" else (number, code)


@lru_cache(maxsize=1024)
def _in_english(stated: str) -> str | None:
    """Give the format in `1031;0;TT.MM.JJJJ`: the user's language, its own if any, and its code."""
    user_language, language, code = [*stated.split(";", 2), "", ""][:3]
    if _GENERAL.fullmatch(code):
        return None
    if code in ("BOOLEAN", "LOGISCH"):
        return "BOOLEAN"
    letters = _IN_ENGLISH.get((int(language) or int(user_language)) & 0x3FF, {})
    if _DECIMAL_COMMA.search(code):
        letters = letters | str.maketrans(",.\xa0\u202f", ".,,,")
    return _SIGNS.sub(lambda found: found[0].translate(letters if found[1] else {}), code)


def _in_google(stated: _Attributes, shown: str) -> tuple[object, str | None]:
    """Read JSON such as `{"1":3,"3":0.56}`, whose first entry says which one has the value."""
    match json.loads(stated.get("data-sheets-value") or "null"):
        case {"1": 3, "3": int() | float() as number}:
            match json.loads(stated.get("data-sheets-numberformat") or "null"):
                case {"2": str(code)}:
                    return float(number), code
                case {"1": int(kind)}:
                    return float(number), _GOOGLE_FORMATS.get(kind)
            return float(number), None
        case {"1": 4, "4": truth}:
            return bool(truth), None
    return shown or None, None


def _counts_from_1904(days: float, code: str, shown: str) -> bool:
    """Whether a date is shown as in the calendar of old Mac workbooks, which nothing else says."""
    if "y" not in code.lower() or not 0 < days < _DAYS_JUDGED:
        return False
    return format_cell(EPOCH_1904 + dt.timedelta(days), code, ".") == shown
