"""Writing the scaled table to a file."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path

from core.base.messages import Message, Refusal, error, phrase
from core.base.progress import Progress, part, unwatched
from core.numbers.marks import DecimalMark
from core.scaling.learn import Scaling
from core.scaling.result import Output
from core.table.source import Dialect
from core.table.table import Table
from core.writing.destination import Destination
from core.writing.parquet import write_parquet
from core.writing.read_back import (
    check_rounding,
    safe_as_text,
    with_clear_marks,
    with_every_row,
    without_lookalikes,
)
from core.writing.safely import replacing
from core.writing.text import write_text
from core.writing.workbook import write_workbook

TEXT_SUFFIXES = ".csv", ".tsv", ".txt", ".dat", ".data"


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
    destination: Destination,
    options: ExportOptions | None = None,
    progress: Progress = unwatched,
) -> list[Message]:
    """Write the whole table in the format that the target's name asks for, or nothing."""
    options, table, rows = (
        options or ExportOptions(),
        destination.scaling.table,
        destination.scaling.rows,
    )
    file_format = FileFormat.of(destination.target)
    if destination.two_files and rows.training is not None:
        whole = _all_rows(destination.scaling, options)
        test = ~rows.training if rows.kept is None else ~rows.training & rows.kept
        outputs = [whole.part(rows.training), whole.part(test)]
    else:
        outputs = [output_of(destination.scaling, options)]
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
                columns, remarks = safe_as_text(output.columns, options.decimal)
                columns = with_clear_marks(columns, dialect.delimiter, options.decimal)
                write_text(replace(output, columns=columns), file, dialect, options.decimal, own)
            notices += remarks
    return notices


def output_of(scaling: Scaling, options: ExportOptions) -> Output:
    """Give the rows that go out. With a split, one more column tells its two parts."""
    output, rows = _all_rows(scaling, options), scaling.rows
    return (output if rows.training is None else output.marked(rows.training)).part(rows.kept)


def _all_rows(scaling: Scaling, options: ExportOptions) -> Output:
    output = Output.of(scaling, beside=options.beside, places=options.places)
    if options.places is not None:
        check_rounding(scaling, options.places)
    return output if options.header is None else replace(output, header=options.header)


def usual_suffix(table: Table) -> str:
    """Give the file ending that keeps the table closest to its source."""
    source = table.source
    if source.dialect is None:
        return source.suffix or ".xlsx"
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
