"""A recipe as one SQL query."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, count

from core.base.messages import Refusal, error, excerpt, phrase
from core.codegen.cells import AMOUNT, BEFORE_A_LIMIT, LIMIT, LIMIT_SIGNS, Cells, fillable_pattern
from core.codegen.expression import chain_expression
from core.codegen.form import Figure, Form, Value
from core.codegen.program import spell_recipe
from core.codegen.sql_engines import Engine, free_name, names_in
from core.codegen.sql_labels import label_tests
from core.codegen.sql_layers import ROW, Layers
from core.steps import Syntax
from core.plan.plan import RESULT_ENDING
from core.recipe.recipe import ColumnRecipe, Recipe, SourceColumn
from core.pipeline.scores import ROUNDING_NOISE

# With an exponent, a literal is a double and not a decimal of limited precision.
_SYNTAX = Syntax("CASE WHEN {test} THEN {then} ELSE {otherwise} END", "NULL", number_suffix="e0")
_LARGEST = "1.7976931348623157e308"  # these engines hold NaN to be larger still
_LONGEST, _MOST_GROUPS = 100_000, 1000
_TERMS: dict[Figure, str] = {"count": "1", "sum": "v", "sizes": "ABS(v)", "squares": "v * v"}


def as_sql(recipe: Recipe, engine: Engine) -> str:
    if len(recipe.groups) > _MOST_GROUPS:
        wording = phrase(
            "A query for {count:,} groups would be too long. Choose Python, or join your table "
            "with the table of learned numbers."
        )
        raise Refusal(error(wording, count=len(recipe.groups)))
    form = _Sql(recipe, engine)
    spell_recipe(form)
    return form.query()


class _Sql(Form):
    """Steps alone make one plain SELECT. The other stages need layers."""

    syntax, blank = _SYNTAX, "NULL"

    def __init__(self, recipe: Recipe, engine: Engine) -> None:
        super().__init__(recipe)
        self._engine, self._layers = engine, Layers(engine)
        self._names = names_in(engine, recipe)
        self._uses = Counter(map(engine.key, self._names))
        self._results: dict[str, str] = {}  # by their quoted names
        by_column = [
            label_tests(engine.quoted(self._name_of(column)), labels, column.label_details, engine)
            for column, labels in zip(
                recipe.group_columns, zip(*recipe.groups, strict=True), strict=True
            )
        ]
        self._group_tests = [self.all_of(tests) for tests in zip(*by_column, strict=True)]
        if self.has_stages and recipe.groups:
            entries = range(len(recipe.groups))
            group = self._layers.from_table(self.by_group({entry: str(entry) for entry in entries}))
            self._group_tests = [f"{group} = {entry}" for entry in entries]

    def query(self) -> str:
        engine = self._engine
        layers = self._layers.selections([*self._results.values()]) if self.has_stages else []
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

    def stored(self, expression: str) -> Value:
        return Value(self._layers.from_names(self._double(expression)))

    def has(self, value: Value) -> str:
        return f"{value} IS NOT NULL"

    def by_group(self, numbers: dict[int, str]) -> str:
        cases = (f"    WHEN {self._group_tests[entry]} THEN {x}\n" for entry, x in numbers.items())
        return f"CASE\n{''.join(cases)}  END"

    def numbers(self, cells: Cells) -> Value:
        name = self._engine.quoted(self._name_of(cells.column))
        if cells.in_percent or cells.word_codes or self.has_stages:
            name = self._text_of_numbers(cells)
        x = self._double(name)
        test = f"ABS({x}) <= {_LARGEST}"
        if cells.numeric_codes:
            test += (
                f" AND {x} NOT IN ({', '.join(map(_SYNTAX.number, cells.codes_in_any_precision))})"
            )
        if self.has_stages:
            return Value(self._layers.from_table(self.only_if(test, x)))
        return Value(x, test)

    def may_be_filled(self, cells: Cells) -> str:
        patterns = [fillable_pattern(with_undetected=cells.fills_undetected)]
        patterns += map(re.escape, cells.word_codes)
        test = self._engine.test(self._words(cells), f"^({'|'.join(patterns)})$")
        return self._layers.from_table(f"({test})")

    def limits(self, cells: Cells) -> Value:
        text = words = self._words(cells)
        for sign in (*LIMIT_SIGNS, "="):
            text = f"REPLACE({text}, '{sign}', '')"
        states_one = self._engine.test(words, f"^{BEFORE_A_LIMIT}{LIMIT}$")
        limit = self._double(f"TRIM(REPLACE({text}, ',', '.'))")
        return Value(self._layers.from_table(self.only_if(states_one, limit)))

    def across(self, values: Sequence[Value]) -> str:
        doubles = ", ".join(self._double(value.text) for value in values)
        return self._layers.from_names(self._engine.ordered.format(values=doubles))

    def figure(self, figure: Figure, row: str) -> str:
        if figure != "largest":
            return self._total(_TERMS[figure], row)
        ends = (self._item(row, place) for place in ("0", f"{self.figure('count', row)} - 1"))
        return "GREATEST(ABS({}), ABS({}))".format(*ends)

    def percentiles(self, row: str, shares: Sequence[Value]) -> list[Value]:
        last, results = self.stored(f"{self.figure('count', row)} - 1"), []
        for share in shares:
            place = self.stored(f"{share} * {last}")
            below, above = (self._item(row, f"{whole}({place})") for whole in ("FLOOR", "CEIL"))
            part = f"({place} - FLOOR({place}))"
            results.append(self.stored(f"{below} * (1 - {part}) + {above} * {part}"))
        return results

    def places(self, row: str, values: Sequence[Value]) -> list[Value]:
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

    def rank(self, value: Value) -> Value:
        window = f"OVER (ORDER BY {value} DESC NULLS LAST)"
        is_tied = (
            f"LAG({value}) {window} - {value} <= {_SYNTAX.number(ROUNDING_NOISE)} * ABS({value})"
        )
        start = self.stored(_SYNTAX.where(is_tied, "0", f"RANK() {window}"))
        return self.stored(self.only_if(self.has(value), f"MAX({start}) {window}"))

    def result(self, column: ColumnRecipe, x: Value) -> Value:
        chains = {
            entry: chain_expression(column, entry, x.text, _SYNTAX, _LONGEST)
            for entry in column.chain.known_entries.tolist()
        }
        result = Value(self.given(self.by_group(chains) if self.recipe.groups else chains[0], x))
        if self.has_stages and result != x:
            result = self.stored(result.text)
        name, ending = (column.name, "") if column.score else (self._name_of(column), RESULT_ENDING)
        endings = chain([ending], (f"{ending} ({number})" for number in count(2)))
        aliases = (self._engine.cut(name, ending) for ending in endings)
        alias = free_name(aliases, self._engine, self._uses)
        self._results[self._engine.quoted(alias)] = result.text
        return result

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

    def _text(self, cells: Cells) -> str:
        return f"CAST({self._engine.quoted(self._name_of(cells.column))} AS {self._engine.text})"

    def _words(self, cells: Cells) -> str:
        return f"LOWER(TRIM(COALESCE({self._text(cells)}, '')))"

    def _text_of_numbers(self, cells: Cells) -> str:
        """Blank stray text. A number that is not plain stops the query, as it should."""
        text, engine = self._text(cells), self._engine
        is_number = f"^[^0-9#{LIMIT_SIGNS}]*[0-9]" if cells.column.has_unit else f"^{AMOUNT}$"
        test = engine.test(text, is_number)
        for code in cells.word_codes:
            if any(map(str.isdigit, code)):
                test += f" AND LOWER(TRIM({text})) <> LOWER({engine.literal(code)})"
        return self.only_if(test, f"REPLACE({text}, '%', '')" if cells.in_percent else text)


def _select(selection: Sequence[str], source: str) -> str:
    return "SELECT\n  " + ",\n  ".join(selection) + f"\nFROM {source}\n"
