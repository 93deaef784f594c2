"""A table for SPSS or Stata. Unscaled columns keep their labels and missing values."""

import shutil
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import pandas as pd

from core.base.child import Crashed, in_child
from core.base.messages import Message, Refusal, error, excerpt, first_few, note, phrase
from core.base.progress import Progress
from core.scaling.result import Output
from core.table.cells import is_text
from core.table.codebook import Program, Variable
from core.table.names import shown_names
from core.writing.statistics.changes import RENAMED
from core.writing.statistics.names import legal_names
from core.writing.statistics.variables import Stored, stored

_PROGRAMS = {".sav": Program.SPSS, ".dta": Program.STATA}
_STATA_14_COLUMNS = 32_767  # only Stata/MP opens the format for more


def write_statistics(
    output: Output, file: BinaryIO, suffix: str, progress: Progress
) -> list[Message]:
    """Write a .sav or a .dta, and say what the format could not hold as it was."""
    program = _PROGRAMS[suffix.lower()]
    names = shown_names([column.name for column in output.columns])
    columns, changed = dict[str, Stored](), defaultdict[Message, list[Message]](list)
    for column, name, legal in zip(output.columns, names, legal_names(names, program), strict=True):
        progress(0.3 * len(columns) / len(names))
        columns[legal] = stored(column, program, None if legal == name else name)
        if legal != name:
            changed[RENAMED].append(note("{old} to {new}", old=excerpt(name), new=excerpt(legal)))
        for change in dict.fromkeys(columns[legal].changes):
            changed[change].append(excerpt(name))
    # The library writes only to a path, and only ending its process can cancel it.
    with TemporaryDirectory(prefix="scalelab-") as folder:
        path = Path(folder, "table")
        try:
            in_child(partial(_write, columns, path, program), partial(progress, 0.3))
        except Crashed as failure:
            raise _not_written(program) from failure
        with path.open("rb") as written:
            shutil.copyfileobj(written, file)
    progress(1)
    return [
        change.about(program=program.value, columns=first_few(which))
        for change, which in changed.items()
    ]


def _write(columns: Mapping[str, Stored], path: Path, program: Program) -> None:
    import pyreadstat

    def by_name(fact: Callable[[Variable], Any]) -> dict[str, Any]:
        facts = {name: fact(column.variable) for name, column in columns.items()}
        return {name: value for name, value in facts.items() if value}

    def plain(cells: pd.Series) -> pd.Series:
        return cells.astype(object) if is_text(cells) else cells

    frame = pd.DataFrame({name: plain(c.cells) for name, c in columns.items()}, copy=False)
    shared: dict[str, Any] = {
        "column_labels": by_name(lambda variable: variable.label),
        "variable_value_labels": by_name(lambda variable: variable.value_labels),
        "variable_format": by_name(lambda variable: variable.format),
    }
    try:
        if program is Program.SPSS:
            pyreadstat.write_sav(
                frame,
                path,
                row_compress=True,
                missing_ranges=by_name(_declared_missing),
                variable_measure=by_name(lambda variable: variable.measure),
                variable_display_width=by_name(lambda variable: variable.display_width),
                **shared,
            )
        else:
            letters: dict[str, Any] = {name: column.letters for name, column in columns.items()}
            version = 14 if len(columns) <= _STATA_14_COLUMNS else 15
            pyreadstat.write_dta(
                frame, path, version=version, missing_user_values=letters, **shared
            )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as failure:
        raise _not_written(program) from failure


def _declared_missing(variable: Variable) -> list[object]:
    ranges = [{"lo": low, "hi": high} for low, high in variable.missing_ranges]
    return [*ranges, *variable.missing_texts]


def _not_written(program: Program) -> Refusal:
    wording = phrase(
        "This table could not be written for {program}. Check that the disk has room, or export "
        "to text or Excel."
    )
    return Refusal(error(wording, program=program.value))
