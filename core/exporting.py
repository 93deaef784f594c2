"""Writing the scaled table to a file or for the clipboard."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path

from core.arrays import Rows
from core.destination import Destination
from core.formats.parquet import write_parquet
from core.formats.text_writer import as_lines, name_line, write_text
from core.formats.workbook_writer import write_workbook
from core.messages import Message, Refusal, error, phrase
from core.output import Output, OutputColumn, text_by_column
from core.pieces import are_whole
from core.plan import Plan
from core.progress import Progress, part, unwatched
from core.read_back import (
    check_rounding,
    with_clear_marks,
    with_every_row,
    without_formulas,
    without_lookalikes,
)
from core.recipe import Recipe
from core.saving import replacing
from core.source import DecimalMark, Dialect, Snippet
from core.split import training_rows
from core.table import Table

TEXT_SUFFIXES = ".csv", ".tsv", ".txt", ".dat", ".data"
MAX_COPIED_CELLS = 5_000_000
_FOR_SPREADSHEETS = Dialect(delimiter="\t")


class FileFormat(Enum):
    """What can be written, by the file name's usual ending."""

    TEXT = ".csv"
    WORKBOOK = ".xlsx"
    PARQUET = ".parquet"

    @classmethod
    def of(cls, target: Path) -> "FileFormat":
        suffix = target.suffix.lower()
        if suffix in (".xls", ".xlsm", ".xlsb", ".ods"):
            wording = phrase("ScaleLab cannot write {suffix} files. End the name in .xlsx instead.")
            raise Refusal(error(wording, suffix=suffix))
        return cls.named(suffix)

    @classmethod
    def named(cls, suffix: str) -> "FileFormat":
        return next((kind for kind in cls if kind.value == suffix.lower()), cls.TEXT)


@dataclass(frozen=True)
class ExportOptions:
    """None keeps what the source had."""

    beside: bool = False
    places: int | None = None
    header: bool | None = None
    dialect: Dialect | None = None
    decimal: DecimalMark | None = None


def export_table(
    table: Table,
    destination: Destination,
    options: ExportOptions | None = None,
    progress: Progress = unwatched,
) -> list[Message]:
    """Write the whole table in the format that the target's name asks for, or nothing."""
    options, plan = options or ExportOptions(), destination.plan
    file_format = FileFormat.of(destination.target)
    outputs = [
        output_of(table, plan, destination.learned, options, marked=not destination.two_files)
    ]
    if plan.active_split and destination.two_files:
        training = training_rows(table, plan.active_split)
        outputs = [outputs[0].part(training), outputs[0].part(~training)]
    with destination.with_its_recipe() as notices, ExitStack() as all_or_none:
        for done, (path, output) in enumerate(zip(destination.files, outputs, strict=True)):
            file = all_or_none.enter_context(replacing(path))
            own = part(progress, done, len(outputs))
            if file_format is FileFormat.PARQUET:
                write_parquet(output, file, table.source.pandas, own)
                continue
            output = with_every_row(output, keeps_blank_rows=table.source.options.keep_blank_rows)
            if file_format is FileFormat.WORKBOOK:
                columns, remarks = without_lookalikes(output.columns, ".")
                write_workbook(replace(output, columns=columns), file, table.source.sheet, own)
            else:
                dialect = options.dialect or own_dialect(table, path)
                columns, remarks = _safe_as_text(output.columns, options.decimal)
                columns = with_clear_marks(columns, dialect.delimiter, options.decimal)
                write_text(replace(output, columns=columns), file, dialect, options.decimal, own)
            notices += remarks
    return notices


def output_of(
    table: Table, plan: Plan, recipe: Recipe, options: ExportOptions, *, marked: bool = True
) -> Output:
    """Give the columns that go out. If `marked`, one more tells training rows from test rows."""
    output = Output.of(table, plan, recipe, beside=options.beside, places=options.places)
    check_rounding(output.columns)
    if plan.active_split and marked:
        output = output.marked(training_rows(table, plan.active_split))
    return output if options.header is None else replace(output, header=options.header)


def _safe_as_text(
    columns: Sequence[OutputColumn], decimal: DecimalMark | None
) -> tuple[list[OutputColumn], list[Message]]:
    columns, lookalikes = without_lookalikes(columns, decimal)
    columns, formulas = without_formulas(columns)
    return columns, lookalikes + formulas


def usual_suffix(table: Table) -> str:
    """Give the file ending that keeps the table closest to its source."""
    source = table.source
    if source.dialect is None:
        return ".parquet" if source.sheet is None else ".xlsx"
    own = source.origin.suffix.lower() if isinstance(source.origin, Path) else ""
    return own if own in TEXT_SUFFIXES else ".csv"


def own_dialect(table: Table, target: Path) -> Dialect:
    """Give the source's dialect or, for a source that was not a text file, the usual one."""
    source = table.source
    dialect, suffix = Dialect("," if source.decimal == "." else ";"), ""
    if source.dialect and isinstance(source.origin, Path):
        dialect, suffix = source.dialect, source.origin.suffix.lower()
    asks_for_tabs = target.suffix.lower() == ".tsv" != suffix
    return replace(dialect, delimiter="\t") if asks_for_tabs else dialect


def clipboard_mark(table: Table, system: DecimalMark) -> DecimalMark:
    """Give the mark that the user's spreadsheet expects: the system's, or that of pasted cells."""
    is_pasted = table.source.options.keep_blank_rows and isinstance(table.source.origin, Snippet)
    shows_its_mark = is_pasted and not all(are_whole(column.values) for column in table.columns)
    return table.source.decimal if shows_its_mark else system


def for_clipboard(
    columns: Sequence[OutputColumn], rows: Rows, decimal: DecimalMark, *, header: bool
) -> tuple[str, list[Message]]:
    """Give cells as the tab-separated text that spreadsheets paste."""
    cells = len(columns) * len(columns[0].column.values[rows])
    if cells > MAX_COPIED_CELLS:
        message = error(
            "That is {cells:,} cells, and the clipboard takes up to {limit:,}. Export them to a "
            "file instead.",
            cells=cells,
            limit=MAX_COPIED_CELLS,
        )
        raise Refusal(message)
    columns, notices = _safe_as_text(columns, decimal)
    names = name_line(columns, _FOR_SPREADSHEETS) if header else ""
    return names + as_lines(text_by_column(columns, rows, decimal), _FOR_SPREADSHEETS), notices
