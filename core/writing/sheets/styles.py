"""The number formats of our sheet, added behind a workbook's styles, which keep their numbers."""

from xml.etree import ElementTree
from xml.sax.saxutils import quoteattr

import pyarrow as pa

from core.base.arrays import Texts
from core.numbers.excel_codes import BUILT_IN
from core.reading.sheets.package import format_codes
from core.writing.sheets.markup import appended, with_element

_FIRST_CUSTOM_FORMAT = 164
_BEFORE_CELL_STYLES = "numFmts", "fonts", "fills", "borders", "cellStyleXfs"
_STYLE = 'xf numFmtId="{}" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"'


class Styles:
    def __init__(self, xml: str) -> None:
        self._xml, root = xml, ElementTree.fromstring(xml)
        existing = format_codes(root)
        custom = {
            int(entry.get("numFmtId", 0)): entry.get("formatCode", "")
            for entry in root.iterfind("{*}numFmts/{*}numFmt")
        }
        self._format_ids: dict[str | None, int] = {
            None: 0,
            **{code: number for number, code in (BUILT_IN | custom).items()},
        }
        # Conditional formats number theirs in the same series.
        taken = (int(entry.get("numFmtId", 0)) for entry in root.iterfind(".//{*}numFmt"))
        self._last_id = max([_FIRST_CUSTOM_FORMAT - 1, *taken])
        self._format_count = len(root.findall("{*}numFmts/{*}numFmt"))
        self._style_count = len(existing)
        self._new_formats, self._new_styles = list[str](), list[str]()
        # A cell that names no style has the first.
        self._attributes: dict[str | None, str] = {existing[0]: ""} if existing else {}
        self._attribute(None)

    def attributes(self, formats: Texts) -> Texts:
        """Give what each cell's tag must say to have that format."""
        coded = formats.dictionary_encode(null_encoding="encode")
        distinct = [self._attribute(code) for code in coded.dictionary.to_pylist()]
        return pa.array(distinct, pa.string()).take(coded.indices)

    def xml(self) -> str:
        xml = self._xml
        if self._new_formats:
            xml = with_element(xml, "styleSheet", "numFmts")
            xml = appended(xml, "numFmts", self._new_formats, self._format_count)
        if self._new_styles:
            xml = with_element(xml, "styleSheet", "cellXfs", _BEFORE_CELL_STYLES)
            xml = appended(xml, "cellXfs", self._new_styles, self._style_count)
        return xml

    def _attribute(self, code: str | None) -> str:
        if code not in self._attributes:
            self._attributes[code] = f' s="{self._style_count}"'
            self._new_styles.append(_STYLE.format(self._format_id(code)))
            self._style_count += 1
        return self._attributes[code]

    def _format_id(self, code: str | None) -> int:
        if code is None or code in self._format_ids:
            return self._format_ids[code]
        self._last_id += 1
        self._format_count += 1
        self._new_formats.append(f'numFmt numFmtId="{self._last_id}" formatCode={quoteattr(code)}')
        return self._last_id
