"""A column's steps as one expression, each within the next."""

from core.base.messages import Refusal, error, excerpt, phrase
from core.steps.form import ColumnCode


def nested(column: ColumnCode, longest: int) -> dict[int, str]:
    """Give one for each group. A step may repeat its input, so the length is checked after each."""
    expressions = {}
    for group, chain in column.pending.chains.items() if column.pending else ():
        x = column.start.text
        for step in chain:
            if len(x := step(x)) > longest:
                wording = phrase(
                    "The steps of {column} make too long a formula. Choose Python instead."
                )
                raise Refusal(error(wording, column=excerpt(column.name)))
        expressions[group] = x
    return expressions
