"""An SPSS, Stata or SAS file as a grid, with its labels and declared missing values."""

import re
import warnings
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from core.base import limits
from core.base.memory import is_out_of_memory
from core.base.messages import Message, Refusal, error, excerpt, note, phrase, truncated_list
from core.base.progress import Progress
from core.reading.formats.declarations import spss_declarations, stata_declarations
from core.reading.formats.times import as_times
from core.reading.grid import NO_ROWS, Grid
from core.table.cell_store import Cells
from core.table.codebook import Codebook, Program, Variable


@dataclass(frozen=True)
class StatisticsFormat:
    signature: bytes
    program: Program
    reader: str  # pyreadstat's
    suffix: str  # to give it back in
    record_bytes: int = 1  # its size is a multiple of this, unless it was cut short


_FORMATS = (
    StatisticsFormat(
        rb"\$FL[23].{60}(\0{3}[\x02\x03]|[\x02\x03]\0{3})", Program.SPSS, "read_sav", ".sav"
    ),
    # Before Stata 13, a file opened with its version, its byte order and a 1.
    StatisticsFormat(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01", Program.STATA, "read_dta", ".dta"),
    StatisticsFormat(rb"\0{12}\xc2\xea\x81\x60", Program.SAS, "read_sas7bdat", ".csv"),
    StatisticsFormat(rb"HEADER RECORD\*{7}LIB", Program.SAS, "read_xport", ".csv", 80),
)
_TYPES = {"float": pa.float32(), "int8": pa.int32(), "int16": pa.int32(), "int32": pa.int32()}
_DAMAGED = phrase("{file} is a damaged {program} file. Save or download it again.")
_WRONG_ENCODING = phrase(
    "The text in {file} cannot be read. Choose the encoding that the file was saved in, or save "
    "it again from {program} as Unicode."
)


def statistics_format(opening: bytes) -> StatisticsFormat | None:
    return next((kind for kind in _FORMATS if re.match(kind.signature, opening, re.DOTALL)), None)


def read_statistics(
    path: Path, kind: StatisticsFormat, encoding: str | None, progress: Progress
) -> Grid:
    """Parse in another process, since a damaged file can crash the library."""
    from core.base.child import Crashed, run_in_child

    try:
        names, columns, variables, codebook = run_in_child(
            partial(_parse, path.absolute(), kind, encoding), partial(progress, 0)
        )
    except Crashed as failure:
        raise Refusal(error(_DAMAGED, file=path.name, program=kind.program.value)) from failure
    return Grid(
        path,
        Cells.of(columns),
        names=tuple(names),
        variables=tuple(variables),
        codebook=codebook,
        suffix=kind.suffix,
        notices=_about_letters(names, variables),
    )


def _parse(
    path: Path, kind: StatisticsFormat, encoding: str | None
) -> tuple[list[str], list[pa.Array], list[Variable], Codebook]:
    import pyreadstat

    warnings.simplefilter("ignore")  # they would reach the terminal
    about = {"file": path.name, "program": kind.program.value}
    if path.stat().st_size % kind.record_bytes:
        raise Refusal(error(_DAMAGED, **about))
    read = partial(getattr(pyreadstat, kind.reader), path, encoding=encoding)
    # The library's own dates drop the days of a long time, and miss most of Stata's formats.
    read = partial(read, disable_datetime_conversion=True)
    if kind.reader != "read_xport":
        read = partial(read, user_missing=True)
    try:
        header = read(metadataonly=True)[1]
        limits.check_shape(path.name, header.number_rows or 0, header.number_columns)
        # Some files do not say how many rows they have.
        frame, header = read(row_limit=limits.MAX_CELLS // max(header.number_columns, 1) + 1)
        limits.check_shape(path.name, *frame.shape)
        if frame.empty:
            raise Refusal(NO_ROWS.with_values(file=path.name))
        frame.index += 1
        variables = [_variable(cells, header, kind.program) for _, cells in frame.items()]
        columns = [
            _cells(cells, variable, header.readstat_variable_types[name])
            for (name, cells), variable in zip(frame.items(), variables, strict=True)
        ]
        codebook = _codebook(path, header, kind.program)
    except Refusal:
        raise
    except Exception as failure:  # damage shows as errors of every kind
        if is_out_of_memory(failure):
            raise MemoryError from failure
        if isinstance(failure, UnicodeError) or re.search("encoding|character set", str(failure)):
            raise Refusal(error(_WRONG_ENCODING, **about), "encoding") from failure
        raise Refusal(error(_DAMAGED, **about)) from failure
    limits.check_bytes(path.name, max(cells.nbytes for cells in columns), limits.MAX_COLUMN_BYTES)
    return [name or "" for name in header.column_names], columns, variables, codebook


def _codebook(path: Path, header: Any, program: Program) -> Codebook:
    weight, unread = None, list[Message]()
    with path.open("rb") as file:
        if program is Program.SPSS:
            place, unread = spss_declarations(file)
            kinds = header.readstat_variable_types
            numeric = [name for name in header.column_names if kinds[name] != "string"]
            weight = None if place is None else numeric[place]
        elif program is Program.STATA:
            unread = stata_declarations(file)
    return Codebook(header.file_label or "", header.notes, weight, unread)


def _variable(cells: pd.Series, header: Any, program: Program) -> Variable:
    name = cells.name
    ranges = [(ends["lo"], ends["hi"]) for ends in header.missing_ranges.get(name, ())]
    letters, measure = header.missing_user_values.get(name), header.variable_measure.get(name)
    is_spss_text = program is Program.SPSS and header.readstat_variable_types[name] == "string"
    return Variable(
        label=header.column_names_to_labels.get(name) or "",
        value_labels=header.variable_value_labels.get(name, {}),
        missing_ranges=[ends for ends in ranges if not isinstance(ends[0], str)],
        missing_texts=[low for low, _ in ranges if isinstance(low, str)],
        missing_letters=cells[cells.isin(letters)] if letters else None,
        program=program,
        format=header.original_variable_types.get(name),
        measure=measure if measure in ("nominal", "ordinal", "scale") else None,
        display_width=header.variable_display_width.get(name) or None,
        alignment=header.variable_alignment.get(name),
        text_width=header.variable_storage_width[name] if is_spss_text else 0,
    )


def _cells(cells: pd.Series, variable: Variable, stored_as: str) -> pa.Array:
    if stored_as == "string":
        return pa.array(cells, pa.string(), from_pandas=True)
    if variable.missing_letters is not None:
        cells = cells.drop(variable.missing_letters.index).reindex(cells.index)
    numbers = cells.to_numpy(float, na_value=np.nan)
    assert variable.program
    if (times := as_times(numbers, variable.program, variable.format or "")) is not None:
        return times
    return pa.array(numbers, from_pandas=True).cast(_TYPES.get(stored_as, pa.float64()))


def _about_letters(names: list[str], variables: list[Variable]) -> tuple[Message, ...]:
    lettered = [
        excerpt(name)
        for name, variable in zip(names, variables, strict=True)
        if variable.missing_letters is not None
    ]
    wording = phrase(
        "Missing values with a letter, such as .a, are shown blank in {columns}. Only an export "
        "to Stata keeps their letters."
    )
    return (note(wording, columns=truncated_list(lettered)),) if lettered else ()
