"""Writing the scaled table to a file or for the clipboard."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path

from core.arrays import Rows
from core.formats.parquet import write_parquet
from core.formats.text_writer import as_lines, name_line, write_text
from core.formats.workbook_writer import write_workbook
from core.messages import Refusal, error, phrase
from core.output import Output, OutputColumn, text_by_column
from core.plan import Plan
from core.progress import Progress, part, unwatched
from core.recipe import Recipe
from core.saving import protect, replacing
from core.source import DecimalMark, Dialect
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
    two_files: bool = False  # for a split; otherwise a column marks its parts


def export_table(
    table: Table,
    plan: Plan,
    recipe: Recipe,
    target: Path,
    options: ExportOptions | None = None,
    progress: Progress = unwatched,
) -> None:
    """Write the whole table in the format that the target's name asks for, or nothing."""
    options = options or ExportOptions()
    file_format = FileFormat.of(target)
    outputs = {target: output_of(table, plan, recipe, options)}
    if plan.active_split and options.two_files:
        training = training_rows(table, plan.active_split)
        parts = outputs[target].part(training), outputs[target].part(~training)
        outputs = dict(zip(files_for(target, options), parts, strict=True))
    with ExitStack() as all_or_none:
        for done, (path, output) in enumerate(outputs.items()):
            protect(table.source.origin, path)
            if plan.use:
                protect(plan.use.path, path)
            file = all_or_none.enter_context(replacing(path))
            own = part(progress, done, len(outputs))
            if file_format is FileFormat.WORKBOOK:
                write_workbook(output, file, table.source.sheet, own)
            elif file_format is FileFormat.PARQUET:
                write_parquet(output, file, own)
            else:
                dialect = options.dialect or own_dialect(table, target)
                write_text(output, file, dialect, options.decimal, own)


def output_of(table: Table, plan: Plan, recipe: Recipe, options: ExportOptions) -> Output:
    output = Output.of(table, plan, recipe, beside=options.beside, places=options.places)
    if plan.active_split and not options.two_files:
        output = output.marked(training_rows(table, plan.active_split))
    return output if options.header is None else replace(output, header=options.header)


def files_for(target: Path, options: ExportOptions) -> tuple[Path, ...]:
    """Name the one file of an export, or those for the training rows and the test rows."""
    endings = ("_train", "_test") if options.two_files else ("",)
    return tuple(target.with_stem(target.stem + ending) for ending in endings)


def recipe_beside(target: Path) -> Path:
    return target.with_name(f"{target.stem}_recipe.json")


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


def for_clipboard(columns: Sequence[OutputColumn], rows: Rows, *, header: bool) -> str:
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
    names = name_line(columns, _FOR_SPREADSHEETS) if header else ""
    return names + as_lines(text_by_column(columns, rows), _FOR_SPREADSHEETS)
