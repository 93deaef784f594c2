"""The options of `scale` for filling blanks, evening out rows, and scores."""

import csv
from collections.abc import Sequence
from typing import cast, get_args

import click

from cli.options import Command, with_options
from cli.rows import position_of
from core.base.messages import Message, Refusal, error, excerpt
from core.numbers.parse import read_typed_number
from core.plan.facts import ColumnFacts
from core.plan.plan import Plan
from core.plan.rules import Values
from core.plan.score_edits import with_rank, with_score
from core.plan.score import Fill, FillKind, Norm, RowMethod, RowStep, Score, ScoreKind, Term
from core.table.names import places_of
from core.table.table import Table

_ROW_SETTINGS = {
    "sum": {"times"},
    "column": {"name", "times"},
    "pqn": {"column", "value"},
    "length": {"norm"},
}


def stage_options(command: Command) -> Command:
    options = [
        click.option(
            "--fill", type=_fill, metavar="HOW", help="mean, median, fifth, half or a number."
        ),
        click.option(
            "--rows",
            "row_step",
            metavar="METHOD[:key=value,...]",
            help=f"Even out each row: {', '.join(get_args(RowMethod))}.",
        ),
        click.option(
            "--score",
            "scores",
            nargs=3,
            multiple=True,
            metavar="NAME HOW[:least=N] A,B:2,C",
            help="Add the weighted mean, sum or geometric mean of these columns.",
        ),
        click.option("--rank", "ranks", multiple=True, metavar="SCORE", help="Add SCORE_rank."),
    ]
    return with_options(options, command)


def row_step_of(table: Table, text: str) -> RowStep:
    method, settings = _with_settings(text)
    if method not in get_args(RowMethod):
        raise _misuse("--rows", f"choose one of {', '.join(get_args(RowMethod))}")
    if unknown := settings.keys() - _ROW_SETTINGS.get(method, set()):
        raise _misuse("--rows", f"{method} has no setting {min(unknown)}")
    has_its_divisor = (method == "column") == ("name" in settings)
    has_whole_rule = ("column" in settings) == ("value" in settings)
    if not (has_its_divisor and has_whole_rule):
        raise _misuse("--rows", "write column:name=COLUMN, or pqn:column=COLUMN,value=VALUE")
    times, norm = read_typed_number(settings.get("times", "1")), settings.get("norm", "l2").lower()
    if times is None or times <= 0 or norm not in get_args(Norm):
        raise Refusal(error("`times` must be a number above 0, and `norm` one of l2, l1 and max."))
    divisor, rule = None, None
    if "name" in settings:
        divisor = position_of(table, settings["name"])
    if "column" in settings:
        rule = Values(position_of(table, settings["column"]), (settings["value"],))
    return RowStep(cast(RowMethod, method), times, cast(Norm, norm), divisor, rule)


def with_scores(
    table: Table, plan: Plan, scores: Sequence[tuple[str, str, str]], ranks: Sequence[str]
) -> Plan:
    for name, text, terms in scores:
        how, settings = _with_settings(text)
        least = settings.pop("least", None)
        is_count = least is None or least.isdecimal()
        if how not in ("mean", "sum", "geometric") or settings or not is_count:
            raise _misuse("--score", "HOW is mean, sum or geometric, with an optional :least=N")
        if not name.strip() or name in plan.names:
            wording = "A score needs a name that no other column has, unlike {name}."
            raise Refusal(error(wording, name=excerpt(name)))
        cells = next(csv.reader([terms], skipinitialspace=True), [])
        parts = tuple(_term(table, plan, cell, name) for cell in cells)
        plan = with_score(
            plan, name, Score(cast(ScoreKind, how), parts, int(least) if least else None)
        )
    for name in ranks:
        if not (found := scores_named(plan, name)):
            raise Refusal(error("There is no score named {name} to rank.", name=excerpt(name)))
        plan = with_rank(plan, found[0])
    return plan


def scores_named(plan: Plan, name: str) -> list[int]:
    return [position for position in places_of(name, plan.names) if position in plan.scores]


def check_numeric(column: ColumnFacts, name: Message) -> None:
    if not column.can_be_scaled:
        wording = "{column} is no column of numbers. {reason} Choose another."
        raise Refusal(error(wording, column=name, reason=column.role.reason))


def _term(table: Table, plan: Plan, text: str, score: str) -> Term:
    name, colon, ending = text.rpartition(":")
    weight = read_typed_number(ending) if colon and not places_of(text, plan.names) else None
    name = text if weight is None else name
    if not places_of(name, plan.names) and places_of(name, [score]):
        raise Refusal(error("The score {name} cannot be made of itself.", name=excerpt(score)))
    scores = scores_named(plan, name)
    position = scores[0] if scores else position_of(table, name)
    check_numeric(plan[position], excerpt(name))
    return Term(position, 1.0 if weight is None else weight)


def _fill(text: str) -> Fill:
    if (how := text.strip().lower()) in get_args(FillKind) and how != "number":
        return Fill(cast(FillKind, how))
    if (number := read_typed_number(text)) is None:
        raise ValueError("write mean, median, fifth, half or a number")
    return Fill("number", number)


def _with_settings(text: str) -> tuple[str, dict[str, str]]:
    method, _, pairs = text.partition(":")
    split = (pair.partition("=") for pair in pairs.split(",") if pair)
    return method.strip().lower(), {key.strip(): value.strip() for key, _, value in split}


def _misuse(option: str, hint: str) -> click.BadParameter:
    return click.BadParameter(hint, param_hint=option)
