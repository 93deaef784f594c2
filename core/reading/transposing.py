"""Making a table's columns its rows, for files that have their samples in columns."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from core.base import limits
from core.base.messages import (
    Joined,
    Message,
    Refusal,
    error,
    excerpt,
    listed,
    note,
    truncated_list,
)
from core.reading.features import feature_names, kept_features
from core.reading.grid import Grid
from core.reading.samples import (
    NO_SAMPLES,
    SUMMARY,
    Evidence,
    chosen_samples,
    evidence_of_features,
    is_clearly_of_features,
    patterns_for_other_files,
    visible_columns,
)
from core.table.cell_store import Cells
from core.table.cells import is_text, series_of, text_of
from core.table.names import unique_names
from core.table.table import Table
from core.table.transposed import Transposed

_SAMPLE, _CLASS = "sample", "class"
_HIDDEN = note("The hidden columns are left out of the turned table: {columns}.")
_SAMPLES = note(("The only sample is {samples}.", "The {count:,} samples are {samples}."))
_DESCRIBING = note(
    (
        "1 column describes the features, and is not transposed: {columns}.",
        "{count:,} columns describe the features, and are not transposed: {columns}.",
    )
).with_kind("describing")
_IN_COLUMNS = note(
    "This table seems to have a column for each sample. To scale each feature across the samples, "
    "swap rows and columns."
).with_option("transpose")
_TOO_LONG = error(
    "Transposed, this table would have {count:,} columns, and ScaleLab takes up to {limit:,}. Drop "
    "some of its rows first."
)
_LABELS = note("The rows above the names are now columns of labels: {columns}.")


def transposed_grid(
    table: Table, grid: Grid, label_rows: Mapping[int, int]
) -> tuple[Grid, Transposed]:
    """Make a row of each sample. Rows are numbered as the file's columns are."""
    _check(table)
    options, shown = table.source.options, visible_columns(table)
    above = [grid.cells.row_text(row - grid.cells.index[0]) for row in label_rows]
    written = (cells[p].strip() for cells, p in zip(above, label_rows.values(), strict=True))
    titles = unique_names([title or _CLASS for title in written])
    samples = shown[1:] if options.turns_all else _samples(table, above, label_rows)
    describing = sorted(set(shown).difference(samples))
    kept, notices = kept_features(table, describing, options.drop_features)
    rows = np.flatnonzero(kept)
    if (width := 1 + len(above) + len(rows)) > limits.MAX_COLUMNS:
        raise Refusal(_TOO_LONG.with_values(count=width, limit=limits.MAX_COLUMNS), "transpose")
    if options.turns_all:
        names = text_of(table.columns[shown[0]].cells).fill_null("").to_pylist()
    else:
        names = np.array(feature_names(table, describing), object)[rows].tolist()
        notices = [*choice_notices(table, samples, describing), *notices]
    columns = [
        _with_labels_on_top([cells[p] for cells in above], table.columns[p].cells.iloc[rows])
        for p in samples
    ]
    cells = Cells.of_series(columns).transposed([table.names[p] for p in samples])
    cells = cells.with_index(pd.Index(np.array(samples) + grid.first_column + 1))
    if titles:
        notices.append(_LABELS.with_values(columns=truncated_list(list(map(excerpt, titles)))))
    if hidden := sorted(set(range(table.width)).difference(shown)):
        notices.append(_HIDDEN.with_values(columns=_named(table, hidden)))
    patterns = patterns_for_other_files(table, samples)
    transposed = Transposed(
        table, tuple(samples), tuple(describing), rows, label_rows, above, patterns
    )
    hidden_rows = table.source.formatting.hidden_rows if table.source.formatting else ()
    were_hidden = np.flatnonzero(np.isin(table.cells.index[rows], hidden_rows))
    # In a plain matrix, the corner may well name the header's cells, as `Year` does.
    corner = table.written_names[shown[0]] if describing == shown[:1] else _SAMPLE
    result = Grid(
        grid.origin,
        cells,
        dialect=table.source.dialect,
        accented_word=grid.accented_word,
        sheet=grid.sheet,
        sheets=grid.sheets,
        names=(corner, *titles, *names),
        suffix=grid.suffix,
        class_columns=len(above) + table.source.class_rows,
        has_features=not options.turns_all,
        were_hidden_rows=set((were_hidden + transposed.first_row_position).tolist()),
        notices=tuple(notices),
    )
    return result, transposed


def choice_notices(
    table: Table, samples: Sequence[int], describing: Sequence[int]
) -> list[Message]:
    """Say which columns are the samples, and which describe the features."""
    if not samples:
        raise Refusal(NO_SAMPLES)
    names: Message | Joined = listed([excerpt(table.names[p], 60).private() for p in samples[:6]])
    if len(samples) > 6:
        first, last = (excerpt(table.names[p], 60).private() for p in (samples[0], samples[-1]))
        names = note("{first} to {last}", first=first, last=last)
    notices = [_SAMPLES.with_values(count=len(samples), samples=names).with_option("samples")]
    if len(describing) > 1:
        notices.append(
            _DESCRIBING.with_values(count=len(describing), columns=_named(table, describing))
        )
    return notices


def feature_table_notices(table: Table) -> list[Message]:
    """Offer to transpose a clear table of peaks or genes, whatever it is opened for."""
    is_offered = any(notice.option == "transpose" for notice in table.notices)
    return [_IN_COLUMNS] if not is_offered and is_clearly_of_features(table) else []


def describing_columns(table: Table) -> list[int]:
    """Give those that would stay out if it were transposed with the samples that we propose."""
    return sorted(set(visible_columns(table)).difference(chosen_samples(table, ())))


def offer_to_transpose(table: Table) -> list[Message]:
    """Say so if an omics table has its samples in columns, and which they seem to be."""
    if found := [n for n in table.notices if n.option == "transpose" and n != _IN_COLUMNS]:
        return found
    if evidence_of_features(table) is Evidence.NONE:
        return []
    samples = chosen_samples(table, ())
    return [_IN_COLUMNS, *choice_notices(table, samples, describing_columns(table))]


def _named(table: Table, positions: Sequence[int]) -> Message | Joined:
    return truncated_list([excerpt(table.names[position]) for position in positions])


def _samples(table: Table, above: Sequence[Sequence[str]], titles: Mapping[int, int]) -> list[int]:
    """Rows of labels start where the samples do, and say `Average` over a summary."""
    if not above or table.source.options.samples:
        return chosen_samples(table, table.source.options.samples)
    title = max(titles.values())
    labelled = [
        p
        for p in (visible_columns(table) if title else chosen_samples(table, ()))
        if p > title and table.columns[p].count and any(cells[p].strip() for cells in above)
    ]
    is_summary = [any(_is_summary(cells[p]) for cells in above) for p in labelled]
    samples = [p for p, is_one in zip(labelled, is_summary, strict=True) if not is_one]
    return samples or chosen_samples(table, ())


def _is_summary(label: str) -> bool:
    """Short forms are no proof, as `SD` may be a class."""
    return len(label) > 3 and bool(SUMMARY.fullmatch(label.strip().lower()))


def _with_labels_on_top(labels: Sequence[str], cells: pd.Series) -> pd.Series:
    if not labels:
        return cells
    if is_text(cells):
        joined = pa.concat_arrays([pa.array(labels, pa.string()), text_of(cells)])
        return series_of(joined)
    return pd.Series(
        [*map(_typed, labels), *(None if c is pd.NA else c for c in cells)], dtype=object
    )


def _typed(label: str) -> str | float | None:
    """A sheet's batch numbers stay numbers."""
    return float(label) if label.isdecimal() and label == str(int(label)) else label or None


def _check(table: Table) -> None:
    shown = visible_columns(table)
    if len(shown) < 2:
        raise Refusal(error("A table of one column cannot be turned."), "transpose")
    if shown[0] and table.columns[shown[0]].is_numeric:
        message = error(
            "The first column would name the turned table's columns, but it is hidden. Show it in "
            "the workbook, or do not turn the table."
        )
        raise Refusal(message, "transpose")
    if table.columns.lacking_results:
        message = error(
            "A table with formulas that have no result cannot be turned. Open the workbook in your "
            "spreadsheet program and save it, which computes them."
        )
        raise Refusal(message, "transpose")
