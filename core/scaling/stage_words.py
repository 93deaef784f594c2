"""The stages around the columns' steps, in the user's words."""

from core.base.messages import Message, first_few, note, phrase
from core.numbers.format import figure
from core.scaling.rule_words import Names, condition
from core.scaling.stages import Fill, FillKind, Norm, RowMethod, RowStep, Score, ScoreKind

FILLS: dict[FillKind, Message] = {
    "mean": phrase("the column's mean"),
    "median": phrase("the column's median"),
    "number": phrase("a number"),
    "fifth": phrase("a fifth of the smallest positive value"),
    "half": phrase("half of the smallest positive value"),
}
ROW_METHODS: dict[RowMethod, Message] = {
    "sum": phrase("each row divided by its sum"),
    "median": phrase("each row divided by its median"),
    "column": phrase("each row divided by one of its cells"),
    "pqn": phrase("each row divided by its probable dilution (PQN)"),
    "length": phrase("each row divided by its length"),
    "standard": phrase("each row as its own z-scores"),
    "clr": phrase("each row as centred log-ratios (CLR)"),
    "quantile": phrase("every row given one distribution (quantile)"),
}
NORMS: dict[Norm, Message] = {
    "l2": phrase("the root of its sum of squares"),
    "l1": phrase("the sum of its absolute values"),
    "max": phrase("its largest absolute value"),
}
SCORES: dict[ScoreKind, Message] = {
    "mean": phrase("mean"),
    "sum": phrase("sum"),
    "geometric": phrase("geometric mean"),
    "rank": phrase("rank"),
}


def fill_in_words(fill: Fill) -> Message:
    value = figure(fill.number, digits=15) if fill.how == "number" else FILLS[fill.how]
    return note("filled with {value}", value=value)


def row_step_in_words(step: RowStep, names: Names) -> Message:
    words = ROW_METHODS[step.method]
    if step.divisor is not None:
        words = note("each row divided by {divisor}", divisor=names[step.divisor])
    elif step.method == "length":
        words = note("each row divided by {divisor}", divisor=NORMS[step.norm])
    elif step.profile_rows:
        where = condition(step.profile_rows, names)
        words = note("{step}, against the rows where {condition}", step=words, condition=where)
    if step.times == 1:
        return words
    return note("{step}, times {times}", step=words, times=figure(step.times, digits=15))


def score_in_words(score: Score, names: Names, limit: int = 8) -> Message:
    terms = [
        names[term.position]
        if term.weight == 1
        else note("{name} (weight {weight})", name=names[term.position], weight=figure(term.weight))
        for term in score.terms[: limit + 1]
    ]
    words = note("the {kind} of {terms}", kind=SCORES[score.how], terms=first_few(terms, limit))
    if score.least is None:
        return words
    return note("{score}, where at least {least} are present", score=words, least=score.least)
