"""A recipe as code for other programs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from core.exports.python import as_python
from core.exports.spreadsheet import as_formulas
from core.exports.sql import DUCKDB, POSTGRESQL, SPARK, as_sql
from core.messages import Message, phrase
from core.recipe import Recipe


@dataclass(frozen=True)
class Target:
    label: Message
    suffix: str
    how_to_use: Message
    write: Callable[[Recipe], str]


_PASTE = phrase(
    "Paste this into the top row of the first free column beside your table, then fill the "
    "formulas down. It expects the table to start in A1, with its columns in the same order."
)
_QUERY = phrase(
    "Put your table's name in place of my_table. The scaled columns are added after its own."
)

TARGETS = (
    Target(
        phrase("Spreadsheet formulas (decimal point)"),
        ".txt",
        _PASTE,
        partial(as_formulas, decimal="."),
    ),
    Target(
        phrase("Spreadsheet formulas (decimal comma)"),
        ".txt",
        _PASTE,
        partial(as_formulas, decimal=","),
    ),
    Target(
        phrase("Python"),
        ".py",
        phrase("Call scale(table) on a pandas table. It needs no ScaleLab."),
        as_python,
    ),
    Target(phrase("SQL for DuckDB"), ".sql", _QUERY, partial(as_sql, engine=DUCKDB)),
    Target(phrase("SQL for PostgreSQL"), ".sql", _QUERY, partial(as_sql, engine=POSTGRESQL)),
    Target(phrase("SQL for Spark"), ".sql", _QUERY, partial(as_sql, engine=SPARK)),
)

__all__ = ["TARGETS", "Target"]
