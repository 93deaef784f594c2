"""A sheet's XML, joined a slice of rows at a time. Text is never a formula, a link or a number."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from xml.sax.saxutils import escape

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.base.arrays import Texts, flags, text_bytes
from core.base.messages import Refusal, error, excerpt
from core.base.progress import Progress, stop_if_cancelled
from core.numbers.format import write_numbers
from core.pipeline.output import Output
from core.pipeline.output_column import OutputColumn
from core.table.area import column_letters
from core.table.looks import ColumnLook
from core.writing.sheets.book import NewSheet
from core.writing.sheets.cells import Cells, cells_of, header_cells
from core.writing.sheets.markup import DECLARATION, excel_length
from core.writing.sheets.model import Model
from core.writing.sheets.readable import Readable, readable
from core.writing.sheets.styles import Styles

MAX_CHARACTERS = 32_767
_CELLS_AT_ONCE = 100_000
_NARROWEST, _WIDEST = 20, 40  # a date with its time fits the first
_WIDEST_UPRIGHT, _WIDEST_FITTED = 125, 200  # characters, which print at about two thirds
# XML cannot hold these signs, so Excel spells them like _x001F_, and so too the _ of such a text.
_SPELLED = "[\x00-\x08\x0b-\x1f\ufffe\uffff]|_x[0-9A-Fa-f]{4}"


def sheet_xml(
    output: Output,
    hidden_rows: Sequence[int],
    sheet: NewSheet,
    model: Model,
    ending: str,
    progress: Progress,
) -> Iterator[bytes]:
    """Give the XML in pieces. The hidden rows go by their numbers in the source."""
    letters = [column_letters(position) for position in range(len(output.columns))]
    styles, day_zero = sheet.styles, sheet.day_zero
    formats = [readable(column) for column in output.columns]
    widths = (_column_xml(c, formats[p], model, p + 1) for p, c in enumerate(output.columns))
    height = model.usual_height and f'<sheetFormatPr defaultRowHeight="{model.usual_height}"/>'
    fitting, paper = _paper_xml(sum(model.widths))
    yield (
        f'{DECLARATION}<worksheet xmlns="{sheet.namespace}">{fitting}'
        f'<dimension ref="A1:{letters[-1]}{max(output.height + output.header, 1)}"/>'
        f"{_view_xml(model, int(output.header))}{height or ''}"
        f"<cols>{''.join(widths)}</cols><sheetData>"
    ).encode()
    if output.header:
        ones = pa.repeat("1", len(letters))
        cells = header_cells(output, day_zero)
        names = _cells_xml(cells, pa.array(letters), ones, styles, model.styles[0])
        tall = f' ht="{model.header_height}" customHeight="1"' if model.header_height else ""
        yield b'<row r="1"%b>%b</row>' % (tall.encode(), text_bytes(names).tobytes())
    is_hidden = np.isin(output.columns[0].column.cells.index, hidden_rows)
    for rows in output.slices(progress, _CELLS_AT_ONCE):
        numbers = pa.array(np.arange(rows.start, rows.stop) + 1 + output.header).cast(pa.string())
        columns = []
        for place, column in enumerate(output.columns):
            stop_if_cancelled()
            cells, models = cells_of(column, rows, day_zero), model.styles[1:][rows, place]
            if code := formats[place].code:
                is_bare = np.isfinite(cells.numbers) & flags(cells.formats.is_null())
                cells = replace(cells, formats=pc.if_else(is_bare, code, cells.formats))
            columns.append(_cells_xml(cells, letters[place], numbers, styles, models))
        hiding = pc.if_else(is_hidden[rows], '" hidden="1">', '">')
        yield text_bytes(_joined('<row r="', numbers, hiding, *columns, "</row>")).tobytes()
    yield f"</sheetData>{paper}{ending}</worksheet>".encode()


def _paper_xml(width: float) -> tuple[str, str]:
    """Print one page wide, unless that would be too small to read."""
    if not 0 < width <= _WIDEST_FITTED:
        return "", ""
    way = "portrait" if width <= _WIDEST_UPRIGHT else "landscape"
    setup = f'<pageSetup orientation="{way}" fitToHeight="0"/>'
    return '<sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>', setup


def _view_xml(model: Model, rows: int) -> str:
    """Freeze the header, and the columns that the model does."""
    columns, pane = model.frozen_columns, ""
    if rows or columns:
        corner = ("bottom" if rows else "top") + ("Right" if columns else "Left")
        splits = f' xSplit="{columns}"' * bool(columns) + f' ySplit="{rows}"' * bool(rows)
        pane = (
            f'<pane{splits} topLeftCell="{column_letters(columns)}{rows + 1}" '
            f'activePane="{corner}" state="frozen"/><selection pane="{corner}"/>'
        )
    return (
        f'<sheetViews><sheetView tabSelected="1" workbookViewId="0"{model.view}>{pane}'
        "</sheetView></sheetViews>"
    )


def _column_xml(output: OutputColumn, shown: Readable, model: Model, number: int) -> str:
    look, for_name = output.column.look or ColumnLook(), min(len(output.name) + 2, _WIDEST)
    width = look.width or model.usual_width or max(for_name, _NARROWEST)
    width = max(width, shown.width + 1, for_name if output.position is None else 0)
    width = model.widths[number - 1] if model.widths else width
    hiding = ' hidden="1"' if output.is_hidden or output.column.was_hidden_row else ""
    return f'<col min="{number}" max="{number}" width="{width}" customWidth="1"{hiding}/>'


def _cells_xml(
    cells: Cells, letters: Texts | str, rows: Texts, styles: Styles, models: NDArray[np.uint16]
) -> Texts:
    start = '<c r="', letters, rows, '"', styles.attributes(models, cells.formats)
    is_number = np.isfinite(cells.numbers)
    kind = pc.if_else(cells.truths, ' t="b"><v>', "><v>") if cells.truths.any() else "><v>"
    xml = _joined(*start, kind, write_numbers(cells.numbers), "</v></c>")
    if is_number.all():
        return xml
    is_text = ~is_number & flags(pc.not_equal(cells.texts, ""))
    texts = pc.if_else(is_text, cells.texts, None)
    _check_lengths(texts, rows)
    opening, closing = ' t="inlineStr"><is><t xml:space="preserve">', "</t></is></c>"
    others = _joined(*start, opening, _escaped(texts), closing)
    if cells.errors.any():
        others = pc.if_else(cells.errors, _joined(*start, ' t="e"><v>', texts, "</v></c>"), others)
    if models.any():  # a blank cell keeps its fill and its borders
        others = pc.coalesce(others, pc.if_else(models > 0, _joined(*start, "/>"), None))
    return pc.if_else(is_number, xml, others).fill_null("")


def _joined(*pieces: Texts | str) -> Texts:
    return pc.binary_join_element_wise(*pieces, "")


def _escaped(texts: Texts) -> Texts:
    def spelled(found: re.Match[str]) -> str:
        return f"_x{ord(found[0][0]):04X}_{found[0][1:]}"

    special = flags(pc.match_substring_regex(texts, f"[&<>]|{_SPELLED}"))
    if not special.any():
        return texts
    safe = [escape(re.sub(_SPELLED, spelled, text)) for text in texts.filter(special).to_pylist()]
    return pc.replace_with_mask(texts, special, pa.array(safe, pa.string()))


def _check_lengths(texts: Texts, rows: Texts) -> None:
    for place in np.flatnonzero(flags(pc.greater(pc.binary_length(texts), MAX_CHARACTERS))):
        if excel_length(text := texts[place].as_py()) > MAX_CHARACTERS:
            message = error(
                "An Excel cell holds up to {limit:,} characters, and the one in row {row} that "
                "starts with {text} has more. Export the table as text (CSV) or Parquet instead.",
                limit=MAX_CHARACTERS,
                row=int(rows[place].as_py()),
                text=excerpt(text),
            )
            raise Refusal(message)
