"""The "XML Spreadsheet" that Excel copies on Windows."""

import datetime as dt
from xml.etree import ElementTree

from core.base.progress import Progress
from core.numbers.excel_dates import EPOCH_1900
from core.numbers.excel_errors import ErrorValue
from core.reading.pasted.sheet import PastedSheet

_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
_DAY = dt.timedelta(days=1)
_AFTER_FALSE_LEAP_DAY = dt.datetime(1900, 3, 1)
_NAMED_FORMATS = {
    **dict.fromkeys(("General", "General Number", "Yes/No", "True/False", "On/Off")),
    **dict.fromkeys(("Standard", "Currency"), "#,##0.00"),  # the sign is the computer's own
    "Euro Currency": "[$€]#,##0.00",
    "Fixed": "0.00",
    "Percent": "0.00%",
    "Scientific": "0.00E+00",
    "General Date": "yyyy-mm-dd hh:mm",
    "Short Date": "yyyy-mm-dd",
    "Medium Date": "d-mmm-yy",
    "Long Date": "dddd, mmmm d, yyyy",
    "Short Time": "h:mm",
    "Medium Time": "h:mm AM/PM",
    "Long Time": "h:mm:ss AM/PM",
}


def read_excel(markup: str, progress: Progress) -> PastedSheet:
    book, sheet, row = ElementTree.fromstring(markup), PastedSheet(), 0
    codes: dict[str | None, str | None] = {}
    for style in book.iter(f"{_SS}Style"):
        code = codes.get(style.get(f"{_SS}Parent"))
        for entry in style.iter(f"{_SS}NumberFormat"):
            code = entry.get(f"{_SS}Format", "General")
        codes[style.get(f"{_SS}ID")] = code and _NAMED_FORMATS.get(code, code)
    for table in book.iter(f"{_SS}Table"):
        sheet.height = _count(table, "ExpandedRowCount")
        sheet.width = _count(table, "ExpandedColumnCount")
        styles, column = dict[int, str | None](), 0
        for entry in table.iterfind(f"{_SS}Column"):
            columns = _covered(entry, column, "Span")
            styles |= dict.fromkeys(columns, entry.get(f"{_SS}StyleID"))
            column = columns.stop
        for line in table.iterfind(f"{_SS}Row"):
            progress(min(row / max(sheet.height, 1), 1))
            rows, column = _covered(line, row, "Span"), 0
            for cell in line.iterfind(f"{_SS}Cell"):
                columns = _covered(cell, column, "MergeAcross")
                down = range(rows.start, rows.start + 1 + _count(cell, "MergeDown"))
                style_id = cell.get(f"{_SS}StyleID") or line.get(f"{_SS}StyleID")
                code = codes.get(style_id or styles.get(columns.start))
                sheet.put(down, columns, _value(cell.find(f"{_SS}Data")), code)
                column = columns.stop
            row = rows.stop
    return sheet


def _count(element: ElementTree.Element, name: str) -> int:
    return int(element.get(_SS + name, 0))


def _covered(element: ElementTree.Element, following: int, further: str) -> range:
    """Give the rows or columns that it covers. Only after a gap does it state its place."""
    start = max(_count(element, "Index") - 1, following)
    return range(start, start + 1 + _count(element, further))


def _value(data: ElementTree.Element | None) -> object:
    if data is None or not (text := "".join(data.itertext())):
        return None
    match data.get(f"{_SS}Type"):
        case "Number":
            return float(text)
        case "Boolean":
            return text == "1"
        case "Error":
            return ErrorValue(text)
        case "DateTime":  # times and durations too, as if they were dates
            moment = dt.datetime.fromisoformat(text)
            return (moment - EPOCH_1900) / _DAY - (moment < _AFTER_FALSE_LEAP_DAY)
    return text
