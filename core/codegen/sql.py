"""A recipe as one SQL SELECT."""

import re
import string
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count

from core.base.messages import Refusal, error, excerpt, phrase
from core.codegen.expression import chain_expression, codes_in_any_precision
from core.methods import Syntax
from core.scaling.plan import RESULT_ENDING
from core.scaling.recipe import ColumnRecipe, Recipe, SourceColumn
from core.table.groups import PLAIN_NUMBER
from core.table.names import told_apart

# With an exponent, a literal is a double and not a decimal of limited precision.
_SYNTAX = Syntax("CASE WHEN {test} THEN {then} ELSE {otherwise} END", "NULL", number_suffix="e0")
_LARGEST = "1.7976931348623157e308"  # these engines hold NaN to be larger still
_LONGEST, _MOST_GROUPS = 100_000, 1000
_STORED_NUMBER = "^[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-9]+)?$"
_MIDNIGHT = " 00:00:00"
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


@dataclass(frozen=True)
class Engine:
    name: str
    quote: str
    double: str
    text: str
    matches: str  # a test of {x} for a {pattern}
    heeds_case: bool = False
    numbers_twins: bool = False  # on import, it makes `t_1` of a `t` that follows a `T`
    escapes_by_backslash: bool = False
    name_bytes: int | None = None  # it cuts longer names

    def quoted(self, name: str) -> str:
        return self.quote + name.replace(self.quote, self.quote * 2) + self.quote

    def literal(self, text: str) -> str:
        if self.escapes_by_backslash:
            return "'{}'".format(re.sub(r"['\\$]", r"\\\g<0>", text))
        return "'{}'".format(text.replace("'", "''"))

    def cut(self, name: str, ending: str = "") -> str:
        room = self.name_bytes and self.name_bytes - len(ending)
        return name.encode()[:room].decode(errors="ignore") + ending

    def key(self, name: str) -> str:
        """Give what is left of a name for the engine to tell it by."""
        if self.heeds_case:
            return self.cut(name)
        return name.translate(_ASCII_LOWER) if self.numbers_twins else name.lower()


DUCKDB = Engine(
    "DuckDB", '"', "DOUBLE", "TEXT", "regexp_matches({x}, {pattern})", numbers_twins=True
)
POSTGRESQL = Engine(
    "PostgreSQL", '"', "DOUBLE PRECISION", "TEXT", "{x} ~ {pattern}", heeds_case=True, name_bytes=63
)
SPARK = Engine("Spark", "`", "DOUBLE", "STRING", "{x} RLIKE {pattern}", escapes_by_backslash=True)


def as_sql(recipe: Recipe, engine: Engine) -> str:
    if len(recipe.groups) > _MOST_GROUPS:
        wording = phrase(
            "A query for {count:,} groups would be too long. Choose Python, or join your table "
            "with the table of learned numbers."
        )
        raise Refusal(error(wording, count=len(recipe.groups)))
    names = _names_in(engine, recipe)
    uses = Counter(map(engine.key, names))

    def name_of(column: SourceColumn) -> str:
        if (name := names[column.position]) and uses[engine.key(name)] > 1:
            wording = phrase(
                "{engine} cannot tell {column} from another of the table's columns. Rename one "
                "of them in the file, or choose another form."
            )
            raise Refusal(error(wording, engine=engine.name, column=excerpt(name)))
        return name or column.name

    by_column = [
        _label_tests(engine.quoted(name_of(column)), labels, engine)
        for column, labels in zip(
            recipe.group_columns, zip(*recipe.groups, strict=True), strict=True
        )
    ]
    tests, results = [" AND ".join(own) for own in zip(*by_column, strict=True)], []
    for column in recipe.columns:
        name = name_of(column)
        endings = chain([RESULT_ENDING], (f"{RESULT_ENDING} ({number})" for number in count(2)))
        alias = _free((engine.cut(name, ending) for ending in endings), engine, uses)
        scaled = _scaled(column, engine.quoted(name), tests, engine)
        results.append(f"  {scaled} AS {engine.quoted(alias)}")
    return "SELECT\n" + ",\n".join(["  *", *results]) + "\nFROM my_table\n"


def _names_in(engine: Engine, recipe: Recipe) -> list[str]:
    """A database has no twin names, so a twin is numbered: better an error than its sibling."""
    written = [name.strip() for name in recipe.written_names]
    names = [own and name for own, name in zip(written, told_apart(written), strict=True)]
    if not engine.numbers_twins:
        return names
    uses = Counter[str]()

    def imported(name: str) -> str:
        return _free(chain([name], (f"{name}_{number}" for number in count(1))), engine, uses)

    return [name and imported(name) for name in names]


def _free(names: Iterator[str], engine: Engine, uses: Counter[str]) -> str:
    name = next(own for own in names if not uses[engine.key(own)])
    uses[engine.key(name)] += 1
    return name


def _label_tests(name: str, labels: Sequence[str], engine: Engine) -> list[str]:
    """Test a column for each label: by value if all are numbers, and else ignoring case."""
    text = f"TRIM(COALESCE(CAST({name} AS {engine.text}), ''))"
    if all(re.fullmatch(PLAIN_NUMBER, label) for label in labels if label):
        is_number = engine.matches.format(x=text, pattern=engine.literal(_STORED_NUMBER))
        value = _SYNTAX.only_if(is_number, f"CAST({text} AS {engine.double})")
        return [
            f"{value} = {_SYNTAX.number(float(own))}" if own else f"{text} = ''" for own in labels
        ]
    if any(label.endswith(_MIDNIGHT) for label in labels):
        text = f"REPLACE({text}, '{_MIDNIGHT}', '')"
    return [
        f"LOWER({text}) = LOWER({engine.literal(own.removesuffix(_MIDNIGHT))})" for own in labels
    ]


def _scaled(column: ColumnRecipe, name: str, group_tests: Sequence[str], engine: Engine) -> str:
    if column.in_percent or len(column.numeric_codes) < len(column.missing_codes):
        name = _text_of_numbers(column, f"CAST({name} AS {engine.text})", engine)
    x = f"CAST({name} AS {engine.double})"
    test = f"ABS({x}) <= {_LARGEST}"
    if column.numeric_codes:
        codes = ", ".join(map(_SYNTAX.number, codes_in_any_precision(column)))
        test += f" AND {x} NOT IN ({codes})"
    results = {
        own: chain_expression(column, own, x, _SYNTAX, _LONGEST)
        for own in column.chain.known_entries.tolist()
    }
    if not group_tests:
        return _SYNTAX.only_if(test, results[0])
    cases = "".join(f"    WHEN {group_tests[own]} THEN {results[own]}\n" for own in results)
    return _SYNTAX.only_if(test, f"CASE\n{cases}  END")


def _text_of_numbers(column: ColumnRecipe, text: str, engine: Engine) -> str:
    """Blank the words. Any other text that is no number stops the query, as it should."""
    test = engine.matches.format(x=text, pattern=engine.literal("[0-9]"))
    for code in column.missing_codes:
        if isinstance(code, str) and any(map(str.isdigit, code)):
            test += f" AND LOWER(TRIM({text})) <> LOWER({engine.literal(code)})"
    return _SYNTAX.only_if(test, f"REPLACE({text}, '%', '')" if column.in_percent else text)
