"""Writing the scaled table to a file."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from core.base.messages import Message, Refusal, error, excerpt, note
from core.base.progress import Progress, part, unwatched
from core.numbers.marks import DecimalMark
from core.scaling.learn import Scaling
from core.scaling.plan import Plan
from core.scaling.result import Output
from core.table.looks import SheetLook
from core.table.source import Dialect
from core.table.table import Table
from core.writing.destination import Destination
from core.writing.formats import FileFormat, copy_suffix, usual_dialect
from core.writing.parquet import write_parquet
from core.writing.read_back import (
    check_rounding,
    safe_as_text,
    with_clear_marks,
    with_every_row,
    without_lookalikes,
)
from core.writing.safely import replacing
from core.writing.statistics import write_statistics
from core.writing.text import write_text
from core.writing.turning_back import look_turned_back, turned_back
from core.writing.unseen import check_formulas, without_hidden
from core.writing.workbook import add_to_workbook, write_workbook

_ADDED = note("The result is the sheet {sheet}. The copy also holds all of the original data.")


@dataclass(frozen=True)
class ExportOptions:
    """None keeps what the source had."""

    beside: bool = False
    places: int | None = None
    header: bool | None = None
    dialect: Dialect | None = None
    decimal: DecimalMark | None = None
    into_workbook: bool = False  # as a new sheet in a copy of the source
    stays_turned: bool = False
    blanks_formulas: bool = False  # those without a result


def export_table(
    destination: Destination,
    options: ExportOptions | None = None,
    progress: Progress = unwatched,
) -> list[Message]:
    """Write the whole table in the format that the target's name asks for, or nothing."""
    options, scaling = options or ExportOptions(), destination.scaling
    file_format = format_for(scaling.table, destination.target, options)
    outputs = _each_file(scaling, options, two_files=destination.two_files)
    with destination.with_its_recipe() as notices, ExitStack() as all_or_none:
        for done, (path, output) in enumerate(zip(destination.files, outputs, strict=True)):
            turns_back = _turns_back(scaling.table, options)
            look = look_turned_back(output) if turns_back else scaling.table.source.look
            output, remarks = _fitted_to(file_format, output, scaling.table, options)
            file = all_or_none.enter_context(replacing(path))
            job = _Job(scaling.table, look, path, file, options, part(progress, done, len(outputs)))
            notices += remarks + job.write(output, file_format)
    return notices


def writes_header(table: Table, plan: Plan) -> bool:
    """Whether the window writes names unasked: those that the file had, or that the user gave."""
    return table.header is not None or plan.names[: plan.width] != table.names


def format_for(table: Table, target: Path, options: ExportOptions) -> FileFormat:
    """Give the format that a name asks for, or refuse one that cannot hold this table."""
    if options.into_workbook:
        if (suffix := copy_suffix(table)) is None:
            wording = error(
                "A sheet can be added only to an .xlsx or .xlsm workbook. Export a new file."
            )
            raise Refusal(wording)
        if target.suffix.lower() != suffix:
            raise Refusal(error("End the name in {suffix}, as the workbook's does.", suffix=suffix))
        return FileFormat.WORKBOOK
    if (file_format := FileFormat.of(target)).is_typed and table.source.class_rows:
        message = error(
            "That format cannot keep a row of class labels above numbers. Export to text or Excel, "
            "or turn the table and export it turned."
        )
        raise Refusal(message)
    return file_format


def output_of(scaling: Scaling, options: ExportOptions) -> tuple[Output, list[Message]]:
    """Give what goes out as text."""
    return _fitted_to(FileFormat.TEXT, _kept_rows(scaling, options), scaling.table, options)


def as_written(
    scaling: Scaling, options: ExportOptions, file_format: FileFormat, *, two_files: bool
) -> Output:
    """Give what the first file of an export would hold, without writing it."""
    table, output = scaling.table, _each_file(scaling, options, two_files=two_files)[0]
    output, _ = _fitted_to(file_format, output, table, options)
    if file_format.is_typed:
        return replace(output, header=True)
    output = with_every_row(output, keeps_blank_rows=table.source.options.keep_blank_rows)
    if file_format is FileFormat.TEXT:
        delimiter = (options.dialect or usual_dialect(table, Path())).delimiter
        return _ready_as_text(output, delimiter, options.decimal)[0]
    return replace(output, columns=without_lookalikes(output.columns, ".")[0])


def _each_file(scaling: Scaling, options: ExportOptions, *, two_files: bool) -> list[Output]:
    rows = scaling.rows
    if not two_files or rows.training is None:
        return [_kept_rows(scaling, options)]
    whole = _all_rows(scaling, options)
    test = ~rows.training if rows.kept is None else ~rows.training & rows.kept
    return [whole.part(rows.training), whole.part(test)]


def _ready_as_text(
    output: Output, delimiter: str, decimal: DecimalMark | None
) -> tuple[Output, list[Message]]:
    columns, notices = safe_as_text(output.columns, decimal)
    return replace(output, columns=with_clear_marks(columns, delimiter, decimal)), notices


def _kept_rows(scaling: Scaling, options: ExportOptions) -> Output:
    """Give the rows that go out. With a split, one more column tells its two parts."""
    output, rows = _all_rows(scaling, options), scaling.rows
    return (output if rows.training is None else output.marked(rows.training)).part(rows.kept)


def _all_rows(scaling: Scaling, options: ExportOptions) -> Output:
    output = Output.of(scaling, beside=options.beside, places=options.places)
    if options.places is not None:
        check_rounding(scaling, options.places)
    return output if options.header is None else replace(output, header=options.header)


def _fitted_to(
    file_format: FileFormat, output: Output, table: Table, options: ExportOptions
) -> tuple[Output, list[Message]]:
    notices = list[Message]()
    if file_format is not FileFormat.WORKBOOK:
        output, notices = without_hidden(output)
    if not options.blanks_formulas:
        check_formulas(output)
    if _turns_back(table, options):
        output = turned_back(output, keeps_text=file_format is FileFormat.TEXT)
        output = replace(output, header=bool(table.source.header_rows or table.source.suffix))
    return output, notices


def _turns_back(table: Table, options: ExportOptions) -> bool:
    return table.source.options.transpose and not options.stays_turned


@dataclass(frozen=True)
class _Job:
    """One file to write."""

    table: Table
    look: SheetLook | None
    path: Path
    file: BinaryIO
    options: ExportOptions
    progress: Progress

    def write(self, output: Output, file_format: FileFormat) -> list[Message]:
        source = self.table.source
        if file_format is FileFormat.PARQUET:
            write_parquet(output, self.file, self.table, self.progress)
            return []
        if file_format.is_typed:
            return write_statistics(output, self.file, file_format.value, self.progress)
        output = with_every_row(output, keeps_blank_rows=source.options.keep_blank_rows)
        return self._text(output) if file_format is FileFormat.TEXT else self._sheet(output)

    def _text(self, output: Output) -> list[Message]:
        decimal = self.options.decimal
        dialect = self.options.dialect or usual_dialect(self.table, self.path)
        output, notices = _ready_as_text(output, dialect.delimiter, decimal)
        write_text(output, self.file, dialect, decimal, self.progress)
        return notices

    def _sheet(self, output: Output) -> list[Message]:
        source = self.table.source
        columns, notices = without_lookalikes(output.columns, ".")
        output = replace(output, columns=columns)
        if not self.options.into_workbook:
            write_workbook(output, self.file, source.sheet, self.progress, self.look)
            return notices
        assert isinstance(source.origin, Path)
        title = add_to_workbook(
            output, source.origin, self.file, f"{source.sheet} scaled", self.look, self.progress
        )
        return [*notices, _ADDED.about(sheet=excerpt(title))]
