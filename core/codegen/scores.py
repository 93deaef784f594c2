"""A score, spelled for another program."""

from collections.abc import Callable, Sequence

from core.codegen.recipe_form import RecipeForm
from core.plan.score import ROUNDING_NOISE, Score
from core.steps.form import ColumnCode, Value

_TERMS_IN_A_RUN = 50  # parsers refuse a sum that nests a thousand deep
_ALL_WHOLE = 2**52  # no larger number has a fraction
_Part = Callable[[float, Value], str]


def score_code(form: RecipeForm, name: str, score: Score, values: Sequence[Value]) -> ColumnCode:
    if score.how == "rank":
        x = values[0] if score.places is None else _rounded(form, values[0], score.places)
        return ColumnCode(name, form.rank(x, score.groups))
    present = _sum([form.syntax.where(form.has(x), "1", "0") for x in values])
    least = score.least or len(values)
    x = _added_up(form, score, values, f"{present} >= {least}")
    # A row that has its terms and yet no result is no blank that a fill may take.
    return ColumnCode(name, x, earlier=(x,), may_be_filled=lambda _: f"{present} < {least}")


def _rounded(form: RecipeForm, x: Value, places: int) -> Value:
    """Round halves to even, which each engine's ROUND does in its own way. Only order is kept."""
    syntax, down = form.syntax, form.round_down
    y = form.named(syntax.times(str(x), 10.0**places), x)
    up = f"{down}({y} + {syntax.number(0.5)})"
    even = f"2 * {down}({up} / {syntax.number(2)})"
    nearest = syntax.where(f"{up} - {y} < {syntax.number(0.5)}", up, even)
    return form.named(syntax.where(f"{syntax.abs(str(y))} < {_ALL_WHOLE}", nearest, str(y)), y)


def _added_up(form: RecipeForm, score: Score, values: Sequence[Value], is_due: str) -> Value:
    syntax, where = form.syntax, form.syntax.where
    terms = [(term.weight, x) for term, x in zip(score.terms, values, strict=True) if term.weight]
    least = score.least or len(values)

    def total(part: _Part) -> str:
        if least == len(values):
            return _sum([part(weight, x) for weight, x in terms])
        return _sum([where(form.has(x), part(weight, x), "0") for weight, x in terms])

    def counted(test: str) -> str:
        return _sum([where(f"{x} {test}", "1", "0") for _, x in terms])

    def unless_noise(part: _Part) -> str:
        sizes = total(lambda weight, x: syntax.abs(part(weight, x)))
        is_clear = f"{syntax.abs(total(part))} > {syntax.times(sizes, ROUNDING_NOISE)}"
        return where(is_clear, total(part), "0")

    def weighted(weight: float, x: Value) -> str:
        return syntax.times(syntax.log(str(x)) if score.how == "geometric" else str(x), weight)

    # Noise beside 0 shows only in a rank or a step, and guarding against it triples the length.
    is_added_up = score.how != "geometric" and _shows_noise(form)
    result = unless_noise(weighted) if is_added_up else total(weighted)
    tests = [is_due]
    if score.how != "sum" and least == len(values):
        result = syntax.over(result, sum(weight for weight, _ in terms))
    elif score.how != "sum":
        add_up = unless_noise if min(weight for weight, _ in terms) < 0 else total
        weights = form.named(add_up(lambda weight, _: syntax.number(weight)))
        result = f"({result} / {weights})"
        tests.append(f"{syntax.abs(str(weights))} > 0")
    if score.how == "prorated":
        result = syntax.times(result, sum(weight for weight, _ in terms))
    if score.how == "geometric":
        result = where(f"{counted('<= 0')} > 0", "0", syntax.exp(result))
        tests.append(f"{counted('< 0')} < 1")
    return form.named(form.only_if(form.all_of(tests), result))


def _shows_noise(form: RecipeForm) -> bool:
    return any(
        (column.score and column.score.how == "rank")
        or any(saved.step.method.changes_shape for saved in form.recipe.steps_of(column.position))
        for column in form.recipe.scores
    )


def _sum(parts: Sequence[str]) -> str:
    if len(parts) > _TERMS_IN_A_RUN:
        parts = [_sum(parts[: len(parts) // 2]), _sum(parts[len(parts) // 2 :])]
    return f"({' + '.join(parts)})"
