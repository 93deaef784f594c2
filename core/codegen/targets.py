"""The forms on offer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from core.base.messages import Message, phrase
from core.codegen.python import as_python
from core.codegen.scikit_learn import as_scikit_learn
from core.codegen.spreadsheet import as_formulas, place_to_paste
from core.codegen.sql import as_sql
from core.codegen.sql_engines import DUCKDB, POSTGRESQL, SPARK
from core.recipe.recipe import Recipe


@dataclass(frozen=True)
class Target:
    label: Message
    suffix: str
    how_to_use: Message
    write: Callable[[Recipe], str]

    def instructions(self, recipe: Recipe) -> Message:
        return self.how_to_use.about(cell=place_to_paste(recipe.source))


_PASTE = phrase(
    "Paste this into the cell {cell}, beside your table, then fill the formulas down. It expects "
    "the table where it stands in its file."
)
_QUERY = phrase(
    "Put your table's name in place of my_table. The scaled columns are added after its own."
)

TARGETS = {
    "formulas": Target(
        phrase("Spreadsheet formulas (decimal point)"),
        ".txt",
        _PASTE,
        partial(as_formulas, decimal="."),
    ),
    "formulas-comma": Target(
        phrase("Spreadsheet formulas (decimal comma)"),
        ".txt",
        _PASTE,
        partial(as_formulas, decimal=","),
    ),
    "python": Target(
        phrase("Python"),
        ".py",
        phrase("Call scale(table) on a pandas table. It needs no ScaleLab."),
        as_python,
    ),
    "sklearn": Target(
        phrase("scikit-learn"),
        ".py",
        phrase(
            "Put preprocessor before your model in a pipeline, and fit that on the training rows "
            "of a pandas table. It learns its numbers again, so it suits cross-validation."
        ),
        as_scikit_learn,
    ),
    "duckdb": Target(phrase("SQL for DuckDB"), ".sql", _QUERY, partial(as_sql, engine=DUCKDB)),
    "postgresql": Target(
        phrase("SQL for PostgreSQL"), ".sql", _QUERY, partial(as_sql, engine=POSTGRESQL)
    ),
    "spark": Target(phrase("SQL for Spark"), ".sql", _QUERY, partial(as_sql, engine=SPARK)),
}
