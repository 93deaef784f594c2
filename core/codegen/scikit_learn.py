"""A recipe as an unfitted scikit-learn transformer, made of that library's own classes."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from textwrap import indent

from core.base.messages import Message, Refusal, error, excerpt, note
from core.codegen.cell_rules import MISSING_SIGNS, MISSING_WORDS, CellRules
from core.codegen.generator import CodeGenerator, label_indices
from core.numbers.format import format_exact
from core.plan.step import merged_labels
from core.recipe.recipe import ColumnRecipe, Recipe, RecipeStep
from core.steps import Family
from core.table.names import with_default_names

_WIDTH = 100
_NO_FORM = error("{column} uses {method}, which cannot be written for scikit-learn. {reason}")
_GROUPS = note("Its transformers know no groups. Take the groups off, or choose Python.")
_REFERENCE = note(
    "Its transformers learn from all the rows that they get. Let the step do so too, or choose "
    "Python."
)
_WEIGHTS = note("Its transformers would ignore the weights. Drop that column, or choose Python.")
_NO_SPREAD = note(
    "Its percentiles are equal, and scikit-learn would then divide by 1. Give this column "
    "another method, such as z-scores, or choose Python."
)
_MOVING_ENDS = note(
    "Its lowest and highest value would move with what an earlier step learns. Take that step "
    "off, or choose Python."
)
_UNEVEN_ROW = note("Its columns must all have the same steps. Give them those, or choose Python.")
_BLANKS_IN_ROW = note("It takes no blanks there. Fill them first, or choose Python.")
_ONE_WAY = note("Predictions could not be turned back. Take that step off the target.")
_SCORE = error(
    "{column} is a score, which cannot be written for scikit-learn. Remove it, or choose Python."
)
_NOT_PLAIN = error(
    "{column} has cells that pandas does not read as ScaleLab does, such as 12 kg, 8:15, "
    "“1 = never”, or both 01 and 1. Make plain numbers or labels of them in the file."
)
_NO_NAME = error(
    "{column} has no name of its own, which scikit-learn needs. Name it differently in the file."
)
_NOTHING = error("The recipe has no column that a model could learn from. Tick one.")

# Each may use those before it.
_FUNCTIONS = {
    "function": """
def function(forward, inverse=None, **kw_args):
    return FunctionTransformer(
        forward, inverse, kw_args=kw_args, check_inverse=False, feature_names_out="one-to-one"
    )
""",
    "labels": r'''
def labels(old, new=None):
    """Match cells whatever their case and outer spaces, and give each one spelling."""
    patterns = [rf"(?i)^\s*{re.escape(text)}(\.0)?\s*$" for text in old]
    texts = [text.replace("\\", r"\\") for text in new or old]
    return make_pipeline(
        function(pd.DataFrame.astype, dtype=str),
        function(pd.DataFrame.replace, to_replace=patterns, value=texts, regex=True),
    )
''',
    "blanks": rf'''
def blanks(*codes):
    """Make NaN of missing codes, and of the usual marks for a blank."""
    marks = {" ".join(MISSING_WORDS[:11])!r}.split()
    marks += {" ".join(MISSING_WORDS[11:])!r}.split()
    texts = "|".join(map(re.escape, [*marks, *codes]))
    pattern = rf"(?i)^\s*([{MISSING_SIGNS}]*|{{texts}})(\.0)?\s*$"
    return function(pd.DataFrame.replace, regex=pattern, value=np.nan)
''',
    "numbers": r'''
def numbers(*missing):
    """Make NaN of words and missing codes. A cell like 1,200 stops it."""
    return make_pipeline(
        function(pd.DataFrame.replace, regex=r"^(\D*|#.*|\s*[<≤].*)$", value=np.nan),
        function(pd.DataFrame.astype, dtype=float),
        function(pd.DataFrame.replace, to_replace=list(missing), value=np.nan),
    )
''',
}
_MODULES = {
    "functools": ["partial"],
    "scipy": ["special"],
    "sklearn.compose": ["TransformedTargetRegressor", "make_column_transformer"],
    "sklearn.impute": ["SimpleImputer"],
    "sklearn.linear_model": ["Ridge"],
    "sklearn.pipeline": ["make_pipeline"],
    "sklearn.preprocessing": [
        *("FunctionTransformer", "MaxAbsScaler", "MinMaxScaler", "Normalizer", "OneHotEncoder"),
        *("PowerTransformer", "RobustScaler", "StandardScaler"),
    ],
}
_SHORT_NAMES = {"re": "import re", "np": "import numpy as np", "pd": "import pandas as pd"}


def as_scikit_learn(recipe: Recipe) -> str:
    if recipe.scores:
        raise Refusal(_SCORE.with_values(column=excerpt(recipe.scores[0].name)))
    form = _Transformers(recipe)
    body = form.preprocessor() + form.model()
    names = _names_in(body)
    for name, definition in reversed(_FUNCTIONS.items()):
        if name in names:
            body, names = f"{definition.lstrip()}\n\n{body}", names | _names_in(definition)
    return f"{_imports(names)}\n\n{body}"


class _Transformers:
    def __init__(self, recipe: Recipe) -> None:
        self._recipe, self._generator = recipe, CodeGenerator(recipe)
        self._steps = defaultdict[int, list[RecipeStep]](list)
        for saved, positions in self._generator.steps:
            for position in positions:
                self._steps[position].append(saved)
        # As pandas has them. Without a header, it is given ours.
        written = recipe.written_names
        self._names = written if recipe.source.header else list(with_default_names(written))
        self._uses = Counter(self._names)
        # pandas takes a column for text if it has a single mark like `?`.
        self._may_have_marks = not recipe.source.tidy and any(
            column.seen.missing or column.missing_codes or self._is_filled(column)
            for column in recipe.columns
        )

    def preprocessor(self) -> str:
        recipe, generator = self._recipe, self._generator
        gone = recipe.dropped | {p for p, made in generator.new_names.items() if not made}
        columns = [
            column
            for column in recipe.columns
            if column.position not in gone and column is not recipe.scaled_target
        ]
        unscaled = [p for p in recipe.unscaled if self._is_named(p)]
        chains = {c.position: (*self._reading(c), *self._chain(c)) for c in columns}
        self._check_rows(chains)
        self._check_names([*chains, *unscaled])
        if not (chains := chains | dict.fromkeys(unscaled, self._numbers())):
            raise Refusal(_NOTHING)
        alike = defaultdict[object, list[int]](list)
        for position in sorted(chains):  # an encoder lists the labels of one column
            alike[position if position in generator.new_names else chains[position]].append(
                position
            )
        parts = [
            _call("", [_pipeline(chains[own[0]]), self._listed(own)]) for own in alike.values()
        ]
        made = _call("make_column_transformer", [*parts, "verbose_feature_names_out=False"], 0)
        remarks = "".join(f"# {remark}\n" for remark in self._remarks(chains.keys()))
        return f"{remarks}preprocessor = {made}.set_output(transform='pandas')\n"

    def model(self) -> str:
        if (target := self._recipe.scaled_target) is None:
            return ""
        for saved in self._steps[target.position]:
            if not saved.step.method.is_invertible or saved.step.method.merges_values:
                raise _refusal(target, saved, _ONE_WAY)
        if not (chain := self._chain(target)):
            return ""
        regressor = "make_pipeline(preprocessor, Ridge())"
        made = _call("TransformedTargetRegressor", [regressor, f"transformer={_pipeline(chain)}"])
        remark = "Its predictions are in the target's own units. Any regressor will do."
        return f"\n# {remark}\nmodel = {made}\n"

    def _remarks(self, used: Iterable[int]) -> list[str]:
        recipe, remarks = self._recipe, []
        if not recipe.source.header:
            remarks += ["The file has no header, so give pandas these names:"]
            remarks += self._listed(range(recipe.source.width)).splitlines()
        if any(CellRules.of(column).has_answers_like_blanks for column in recipe.columns):
            remarks += [
                "pandas reads an answer like None as a blank, unless keep_default_na=False."
            ]
        if left_out := sorted(set(range(recipe.source.width)).difference(used)):
            first, *others = self._listed(left_out).splitlines()
            remarks += [f"It leaves out {first}", *others]
            if not recipe.target:
                remarks += ["Mark the target in ScaleLab, and unticked numbers pass through."]
        if recipe.rows.left_out:
            remarks += ["The recipe leaves some rows out. Take those away before you fit."]
        if target := recipe.target_column:
            if codes := list(CellRules.of(target).codes):
                remarks += [f"Take away the rows where {target.name!r} is one of {codes!r}."]
            if target.words:
                remarks += [f"Count the target's answers from 1: {list(target.words)!r}."]
        return remarks

    def _reading(self, column: ColumnRecipe) -> list[str]:
        """Make of what pandas has read what the first step gets."""
        cells = CellRules.of(column)
        if "zeros" in column.label_details or (column.has_unit and column.labels is None):
            raise Refusal(_NOT_PLAIN.with_values(column=excerpt(column.name)))
        merges = merged_labels([saved.step for saved in self._steps[column.position]])
        if self._recipe.source.tidy and not merges:
            return []
        if column.labels is not None:
            words, places = self._generator.words(column), label_indices(self._recipe, column)
            known = {label: words[place] for label, place in places.items()}
            if "case" in column.label_details:
                reading = [r"function(pd.DataFrame.replace, regex=r'^\s+|\s+$', value='')"]
                if merges:
                    reading.append(f"function(pd.DataFrame.replace, to_replace={known!r})")
            else:
                reading = [_labels(known)]
            if self._is_filled(column):
                codes = [*cells.word_codes, *map(format_exact, cells.numeric_codes)]
                reading.append(f"blanks({', '.join(map(repr, codes))})")
            return reading
        listed = set(map(str.lower, cells.answers))
        spelled = {
            code: "" for code in cells.word_codes if re.search(r"\d", code) and code not in listed
        }
        spelled |= {word: str(n) for word, n in cells.answers.items()}
        reading = [_labels(spelled)] if spelled else []
        if column.in_percent:
            reading.append("function(pd.DataFrame.replace, regex='%', value='')")
        if reading or self._may_have_marks:
            reading.append(f"numbers({', '.join(map(repr, cells.codes_in_any_precision))})")
        return reading

    def _numbers(self) -> tuple[str, ...]:
        return ("numbers()",) if self._may_have_marks else ()

    def _chain(self, column: ColumnRecipe) -> list[str]:
        chain, steps = list[str](), self._steps[column.position]
        words = self._generator.words(column)
        for place, saved in enumerate(steps):
            if reason := self._objection(column, saved, steps[:place]):
                raise _refusal(column, saved, reason)
            method, learned = saved.step.method, saved.of(column.position).numbers()
            if method.makes_columns:
                words = {
                    value: words[value] if words else format_exact(value)
                    for value in learned["values"]
                }
                learned = {"values": list(words.values())}
                is_as_read = all(s.step.method.admits_labels(s.step.settings) for s in steps)
                if is_as_read and self._has_whole_numbers(column, learned["values"]):
                    learned, words = {"values": list(map(int, words))}, {}
            if isinstance(own := method.transformers(saved.step.settings, learned), Message):
                raise _refusal(column, saved, own)
            chain += own
        if words and column.labels is None:  # its numbers become words, before any encoder
            end = len(chain) - (column.position in self._generator.new_names)
            chain.insert(end, _labels({repr(x).removesuffix(".0"): w for x, w in words.items()}))
        return chain

    def _objection(
        self, column: ColumnRecipe, saved: RecipeStep, earlier: Sequence[RecipeStep]
    ) -> Message | None:
        rows, step, method = self._recipe.rows, saved.step, saved.step.method
        if rows.groups_in_use(step):
            return _GROUPS
        if rows.reference_of(step):
            return _REFERENCE
        if rows.weight is not None and step.is_learning:
            return _WEIGHTS
        if column.position in saved.without_spread:
            return _NO_SPREAD
        has_ends = method.ends_in_data_units and any(
            step.settings[key] is not None for key in method.ends or ()
        )
        if has_ends and any(s.step.is_learning and s.step.method.is_monotonic for s in earlier):
            return _MOVING_ENDS
        return None

    def _check_rows(self, chains: dict[int, tuple[str, ...]]) -> None:
        """A transformer that works across each row must get all its columns, and no others."""
        columns = {column.position: column for column in self._recipe.columns}
        for saved, positions in self._generator.steps:
            if not (saved.step.method.works_across_columns and positions):
                continue
            first = chains.get(positions[0])
            if {p for p, chain in chains.items() if chain == first} != set(positions):
                raise _refusal(columns[positions[0]], saved, _UNEVEN_ROW)
            for column in (columns[position] for position in positions):
                steps = self._steps[column.position]
                if column.seen.missing and not any(map(_fills, steps[: steps.index(saved)])):
                    raise _refusal(column, saved, _BLANKS_IN_ROW)

    def _check_names(self, positions: Sequence[int]) -> None:
        made = self._generator.new_names
        for position in positions:
            # Ours are numbered where a new column's name is taken.
            is_taken = any(
                name.rpartition(" (")[0] in self._uses for name in made.get(position, ())
            )
            if is_taken or not self._is_named(position):
                raise Refusal(_NO_NAME.with_values(column=excerpt(self._recipe.names[position])))

    def _has_whole_numbers(self, column: ColumnRecipe, texts: Sequence[str]) -> bool:
        """Whether pandas takes them for integers, so that an encoder names them as we do."""
        is_plain = self._recipe.source.tidy and column.labels is None and not column.seen.missing
        return is_plain and all(map(str.isdecimal, texts))

    def _is_named(self, position: int) -> bool:
        return bool(name := self._names[position]) and self._uses[name] == 1

    def _is_filled(self, column: ColumnRecipe) -> bool:
        return any(map(_fills, self._steps[column.position]))

    def _listed(self, positions: Iterable[int]) -> str:
        return f"[{_wrapped(repr(self._names[position]) for position in positions)}]"


def _fills(saved: RecipeStep) -> bool:
    return saved.step.method.family is Family.FILL


def _refusal(column: ColumnRecipe, saved: RecipeStep, reason: Message) -> Refusal:
    method = saved.step.short_label
    return Refusal(_NO_FORM.with_values(column=excerpt(column.name), method=method, reason=reason))


def _labels(spellings: dict[str, str]) -> str:
    lists = (f"[{_wrapped(map(repr, texts))}]" for texts in (spellings, spellings.values()))
    return _call("labels", list(dict.fromkeys(lists)))


def _pipeline(chain: Sequence[str]) -> str:
    return _call("make_pipeline", chain) if len(chain) > 1 else next(iter(chain), "'passthrough'")


def _call(name: str, arguments: Sequence[str], width: int = _WIDTH - 10) -> str:
    line = f"{name}({', '.join(arguments)})"
    if len(line) <= width and "\n" not in line:
        return line
    return f"{name}(\n" + "".join(f"{indent(part, '    ')},\n" for part in arguments) + ")"


def _wrapped(items: Iterable[str]) -> str:
    """Join with commas, and break long lines only between items."""
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) > _WIDTH - 20:
            lines.append("")
        lines[-1] += f"{item}, "
    return "\n ".join(line.rstrip() for line in lines).removesuffix(",")


def _names_in(code: str) -> set[str]:
    """Give the names that code uses, without its attributes, texts and comments."""
    return {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}


def _imports(names: set[str]) -> str:
    lines = [line for name, line in _SHORT_NAMES.items() if name in names]
    for module, offered in _MODULES.items():
        if used := [name for name in offered if name in names]:
            lines.append(f"from {module} import {', '.join(used)}")
    return "\n".join(lines) + "\n"
