"""How a method spells itself as scikit-learn's transformers, which learn their numbers again.

A function is always one that a library has, as no lambda can be pickled.
"""

from core.base.messages import Message

# The code of each in turn. Or why there are none, with the next step.
Transformers = list[str] | Message


def estimator(name: str, **options: tuple[object, object]) -> str:
    """Take each option with its default, and spell only those that differ."""
    given = (f"{key}={value!r}" for key, (value, default) in options.items() if value != default)
    return f"{name}({', '.join(given)})"


def function(forward: str, inverse: str) -> str:
    return f"function({forward}, {inverse})"


def plus(value: float) -> list[str]:
    adding = (f"partial(np.add, {number!r})" for number in (value, -value))
    return [function(*adding)] if value else []


def times(factor: float) -> list[str]:
    if factor == -1:
        return [function("np.negative", "np.negative")]
    return [] if factor == 1 else [function(_times(repr(factor)), _times(f"1 / {factor!r}"))]


def over(divisor: float) -> list[str]:
    return [] if divisor == 1 else [function(_times(f"1 / {divisor!r}"), _times(repr(divisor)))]


def subtracted_from(value: float) -> list[str]:
    return [function(*[f"partial(np.subtract, {value!r})"] * 2)]


def _times(factor: str) -> str:
    return f"partial(np.multiply, {factor})"
