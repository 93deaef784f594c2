"""A recipe as one SQL query."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count

from core.base.messages import Refusal, error, excerpt, phrase
from core.codegen.cell_rules import (
    AMOUNT,
    BEFORE_A_LIMIT,
    LIMIT,
    LIMIT_SIGNS,
    CellRules,
    fillable_pattern,
)
from core.codegen.generator import CodeGenerator
from core.codegen.nesting import nested
from core.codegen.recipe_form import RecipeForm
from core.codegen.sql_engines import Engine, free_name, names_in
from core.codegen.sql_labels import label_tests
from core.codegen.sql_layers import ROW, Layers
from core.plan.plan import RESULT_ENDING
from core.plan.score import ROUNDING_NOISE
from core.recipe.recipe import ColumnRecipe, Recipe
from core.recipe.source import SourceColumn
from core.steps import Syntax
from core.steps.form import ColumnCode, GroupColumns, RowAggregate, Value
from core.table.labels import MIDNIGHT, NO_DIGITS, PLAIN_NUMBER

# With an exponent, a literal is a double and not a decimal of limited precision.
_SYNTAX = Syntax("CASE WHEN {test} THEN {then} ELSE {otherwise} END", "NULL", number_suffix="e0")
_LARGEST = "1.7976931348623157e308"  # these engines hold NaN to be larger still
_LONGEST, _MOST_GROUPS = 100_000, 1000
_WITH_STAND_IN = """SELECT scaled.*
FROM (SELECT {blank}) AS stand_in, -- for a table that lacks the target
LATERAL (
{query}) AS scaled
"""
_TERMS: dict[RowAggregate, str] = {"count": "1", "sum": "v", "sizes": "ABS(v)", "squares": "v * v"}


def as_sql(recipe: Recipe, engine: Engine) -> str:
    most = max((len(recipe.groups_of(saved.step)) for saved in recipe.steps), default=0)
    if most > _MOST_GROUPS:
        wording = phrase(
            "A query for {count:,} groups would be too long. Choose Python, or join your table "
            "with the table of learned numbers."
        )
        raise Refusal(error(wording, count=most))
    form = _Sql(recipe, engine)
    CodeGenerator(recipe).write(form)
    return form.query()


class _Sql(RecipeForm):
    """A plain recipe makes one SELECT. Any other needs layers."""

    syntax, blank, round_down = _SYNTAX, "NULL", "FLOOR"

    def __init__(self, recipe: Recipe, engine: Engine) -> None:
        super().__init__(recipe)
        self._engine, self._layers = engine, Layers(engine)
        self._names = names_in(engine, recipe)
        self._uses = Counter(map(engine.key, self._names))
        self._results: dict[str, str] = {}  # by their quoted names
        self._kept: list[str] = []  # what those need from the last layer
        self._group_tests = {by: self._tests_of_groups(by) for by in self.groupings}

    def _tests_of_groups(self, by: GroupColumns) -> list[str]:
        labels = zip(*self.recipe.groups[by], strict=True)
        by_column = map(self._label_tests, (self.sources[position] for position in by), labels)
        tests = [self.all_of(tests) for tests in zip(*by_column, strict=True)]
        if self.is_plain:
            return tests
        group = self._layers.from_table(_case((test, n) for n, test in enumerate(tests)))
        return [f"{group} = {n}" for n in range(len(tests))]

    def _label_tests(self, column: SourceColumn, labels: Sequence[str]) -> list[str]:
        name = self._engine.quoted(self._name_of(column))
        return label_tests(name, labels, column.label_details, self._engine)

    def query(self) -> str:
        engine, query = self._engine, self._selection()
        if not (engine.has_lateral_columns and (target := self.recipe.optional_target)):
            return query
        blank = f"CAST(NULL AS {engine.text}) AS {engine.quoted(self._name_of(target))}"
        return _WITH_STAND_IN.format(blank=blank, query=query)

    def _selection(self) -> str:
        engine = self._engine
        layers = self._layers.selections(self._kept)
        widest = max([self.recipe.source.width + len(self._results), *map(len, layers)])
        if engine.most_columns and widest > engine.most_columns:
            wording = phrase(
                "This query would need {count:,} columns, and {engine} takes {limit:,}. Choose "
                "Python instead."
            )
            raise Refusal(
                error(wording, count=widest, engine=engine.name, limit=engine.most_columns)
            )
        results = [f"{result} AS {alias}" for alias, result in self._results.items()]
        if not layers:
            return _select(["*", *results], "my_table")
        source, parts = f"my_table AS {ROW}", []
        for number, selection in enumerate(layers, 1):
            parts.append(f"layer_{number} AS (\n{_select(selection, source + engine.fence)})")
            source = f"layer_{number}"
        own_columns = engine.unpacked.format(row=ROW)
        return f"WITH {', '.join(parts)}\n{_select([own_columns, *results], source)}"

    def expression_of(self, column: ColumnCode) -> str:
        if not (pending := column.pending):
            return self.given(column.start.text, column.start)
        if not (chains := nested(column, _LONGEST)):
            return self._double(self.blank)
        return self.given(
            self.by_group(pending.by, chains) if pending.by else chains[0], column.start
        )

    def stored(self, expression: str) -> Value:
        if self.is_plain:
            return Value(expression)
        return Value(self._layers.from_names(self._double(expression)))

    def has(self, value: Value) -> str:
        return f"{value} IS NOT NULL"

    def by_group(self, by: GroupColumns, numbers: Mapping[int, str]) -> str:
        return _case((self._group_tests[by][group], x) for group, x in numbers.items())

    def numbers(self, cells: CellRules) -> Value:
        name = self._engine.quoted(self._name_of(cells.column))
        if cells.column.in_percent or cells.word_codes or cells.answers or not self.is_plain:
            name = self._text_of_numbers(cells)
        if cells.answers:
            literal = self._engine.literal
            cases = (f" WHEN LOWER({literal(w)}) THEN '{n}'" for w, n in cells.answers.items())
            name = f"CASE {self._words(cells)}{''.join(cases)} ELSE {name} END"
        x = self._double(name)
        test = f"ABS({x}) <= {_LARGEST}"
        if cells.numeric_codes:
            test += (
                f" AND {x} NOT IN ({', '.join(map(_SYNTAX.number, cells.codes_in_any_precision))})"
            )
        if self.is_plain:
            return Value(x, test)
        return Value(self._layers.from_table(self.only_if(test, x)))

    def label_numbers(self, cells: CellRules, numbers: Mapping[str, int], unmet: int) -> Value:
        is_missing = self._engine.test(self._words(cells), f"^({cells.no_label_pattern})$")
        tests = self._label_tests(cells.column, list(numbers))
        cases = [
            (is_missing, self.blank),
            *zip(tests, numbers.values(), strict=True),
            ("TRUE", unmet),
        ]
        return Value(self._layers.from_table(self._double(_case(cases))))

    def may_be_filled(self, cells: CellRules, with_undetected: bool) -> str:
        patterns = [fillable_pattern(with_undetected=with_undetected)]
        patterns += map(re.escape, cells.word_codes)
        test = self._engine.test(self._words(cells), f"^({'|'.join(patterns)})$")
        return self._layers.from_table(f"({test})")

    def limits(self, cells: CellRules) -> Value:
        text = words = self._words(cells)
        for sign in (*LIMIT_SIGNS, "="):
            text = f"REPLACE({text}, '{sign}', '')"
        states_one = self._engine.test(words, f"^{BEFORE_A_LIMIT}{LIMIT}$")
        limit = self._double(f"TRIM(REPLACE({text}, ',', '.'))")
        return Value(self._layers.from_table(self.only_if(states_one, limit)))

    def across(self, values: Sequence[Value]) -> str:
        doubles = ", ".join(self._double(value.text) for value in values)
        return self._layers.from_names(self._engine.ordered.format(values=doubles))

    def aggregate(self, kind: RowAggregate, row: str) -> str:
        if kind != "largest":
            return self._total(_TERMS[kind], row)
        ends = (self._item(row, place) for place in ("0", f"{self.aggregate('count', row)} - 1"))
        return "GREATEST(ABS({}), ABS({}))".format(*ends)

    def percentiles(self, row: str, shares: Sequence[Value]) -> list[Value]:
        last, results = self.stored(f"{self.aggregate('count', row)} - 1"), []
        for share in shares:
            place = self.stored(f"{share} * {last}")
            below, above = (self._item(row, f"{whole}({place})") for whole in ("FLOOR", "CEIL"))
            part = f"({place} - FLOOR({place}))"
            results.append(self.stored(f"{below} * (1 - {part}) + {above} * {part}"))
        return results

    def ranks(self, row: str, values: Sequence[Value]) -> list[Value]:
        # Each lower value counts 1 and each equal one a half, the value itself among them.
        return [
            self.stored(
                self.only_if(
                    self.has(x),
                    self._total(f"CASE WHEN v < {x} THEN 2 WHEN v = {x} THEN 1 ELSE 0 END", row)
                    + " / 2e0 - 0.5e0",
                )
            )
            for x in values
        ]

    def rank(self, value: Value, by: GroupColumns) -> Value:
        keys = [self._layers.from_table(self._label_key(self.sources[p])) for p in by]
        partition = f"PARTITION BY {', '.join(keys)} " if keys else ""
        window = f"OVER ({partition}ORDER BY {value} DESC NULLS LAST)"
        is_tied = (
            f"LAG({value}) {window} - {value} <= {_SYNTAX.number(ROUNDING_NOISE)} * ABS({value})"
        )
        start = self.stored(_SYNTAX.where(is_tied, "0", f"RANK() {window}"))
        return self.stored(self.only_if(self.has(value), f"MAX({start}) {window}"))

    def put(self, column: ColumnRecipe, expression: str) -> Value:
        x = Value(expression) if expression in self._layers else self.stored(expression)
        self._add(*self._name_and_ending(column), x.text, [x.text])
        return x

    def put_words(
        self, column: ColumnRecipe, x: Value, words: Mapping[float, str], own: Value | None = None
    ) -> None:
        # The words go into the last SELECT, where none can be taken for a name in a layer.
        cases = "".join(f" WHEN {n} THEN {self._engine.literal(word)}" for n, word in words.items())
        text, names = f"CASE {x}{cases} END" if cases else self.blank, [x.text]
        if own:
            cell = self._layers.from_table(self._text(CellRules.of(column)))
            text, names = _SYNTAX.where(self.has(own), cell, text), [*names, own.text, cell]
        self._add(*self._name_and_ending(column), text, names)

    def put_instead(self, column: ColumnRecipe, made: Mapping[str, str]) -> None:
        for name, expression in made.items():
            x = self._layers.from_names(expression)
            self._add(name, "", x, [x])

    def _name_and_ending(self, column: ColumnRecipe) -> tuple[str, str]:
        return (column.name, "") if column.score else (self._name_of(column), RESULT_ENDING)

    def _add(self, name: str, ending: str, result: str, names: list[str]) -> None:
        endings = chain([ending], (f"{ending} ({number})" for number in count(2)))
        aliases = (self._engine.cut(name, ending) for ending in endings)
        self._results[self._engine.quoted(free_name(aliases, self._engine, self._uses))] = result
        self._kept += names

    def _label_key(self, column: SourceColumn) -> str:
        """Give a text that is equal for the labels of one group, be it known or not."""
        engine, details = self._engine, column.label_details
        text = f"REPLACE(TRIM(COALESCE({self._text(CellRules.of(column))}, '')), '{MIDNIGHT}', '')"
        number = f"CAST({self._double(text)} AS {engine.text})"
        return _SYNTAX.where(
            engine.test(text, PLAIN_NUMBER),
            engine.without(text, NO_DIGITS) if "zeros" in details else number,
            text if "case" in details else f"LOWER({text})",
        )

    def _name_of(self, column: SourceColumn) -> str:
        if (name := self._names[column.position]) and self._uses[self._engine.key(name)] > 1:
            wording = phrase(
                "{engine} cannot tell {column} from another of the table's columns. Rename one "
                "of them in the file, or choose another form."
            )
            raise Refusal(error(wording, engine=self._engine.name, column=excerpt(name)))
        return name or column.name

    def _double(self, x: str) -> str:
        return self._engine.as_double(x)

    def _total(self, term: str, row: str) -> str:
        return self._engine.total.format(term=term, row=row)

    def _item(self, row: str, place: str) -> str:
        return self._engine.item.format(row=row, place=f"CAST({place} AS INT)")

    def _text(self, cells: CellRules) -> str:
        return f"CAST({self._engine.quoted(self._name_of(cells.column))} AS {self._engine.text})"

    def _words(self, cells: CellRules) -> str:
        return f"LOWER(TRIM(COALESCE({self._text(cells)}, '')))"

    def _text_of_numbers(self, cells: CellRules) -> str:
        """Blank stray text. A number that is not plain stops the query, as it should."""
        text, engine = self._text(cells), self._engine
        is_number = f"^[^0-9#{LIMIT_SIGNS}]*[0-9]" if cells.column.has_unit else f"^{AMOUNT}$"
        test = engine.test(text, is_number)
        for code in cells.word_codes:
            if any(map(str.isdigit, code)):
                test += f" AND LOWER(TRIM({text})) <> LOWER({engine.literal(code)})"
        return self.only_if(test, f"REPLACE({text}, '%', '')" if cells.column.in_percent else text)


def _case(cases: Iterable[tuple[str, object]]) -> str:
    return "CASE\n" + "".join(f"    WHEN {test} THEN {x}\n" for test, x in cases) + "  END"


def _select(selection: Sequence[str], source: str) -> str:
    return "SELECT\n  " + ",\n  ".join(selection) + f"\nFROM {source}\n"
