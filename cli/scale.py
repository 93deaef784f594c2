"""The `scale` command."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from cli.options import FILE, export_options, read_options, reading_options, writing_options
from cli.progress import watched
from cli.rows import ROW_KEYS, row_options, row_plan
from cli.stages import check_numeric, row_step_of, scores_named, stage_options, with_scores
from cli.wording import say
from core.base.messages import Refusal, error, excerpt, first_few, note, warning
from core.base.progress import Progress
from core.steps import MAIN_METHODS, METHODS
from core.reading.grid import NotInParts
from core.reading.lean import read_lean
from core.reading.read import read_table
from core.pipeline.codes import judge_codes
from core.plan.facts import DEFAULT_STEPS, ColumnFacts
from core.pipeline.scaling import learn
from core.pipeline.picking import Picker
from core.plan.plan import Plan
from core.plan.score import Fill
from core.plan.step import MAX_STEPS, Step
from core.table.source import ReadOptions
from core.table.table import Table
from core.writing.destination import Destination
from core.writing.formats import FileFormat
from core.writing.lean import export_lean


@click.command()
@click.argument("data", type=FILE)
@click.option("-o", "--output", type=FILE, required=True, help="Text, xlsx, parquet, sav or dta.")
@click.option("-c", "--column", "names", multiple=True, help="Default: all measurements.")
@click.option(
    "-m",
    "--method",
    "methods",
    multiple=True,
    metavar="METHOD[:key=value,...]",
    help=f"{', '.join(METHODS)}. The first is the default. Several form a chain.",
)
@click.option(
    "--step",
    "own_steps",
    nargs=2,
    multiple=True,
    metavar="COLUMN METHOD",
    help="A step of that column's own chain, in place of -m.",
)
@row_options
@stage_options
@click.option("--save-recipe", "recipe_path", type=FILE, help="Also save the recipe here.")
@writing_options
@reading_options
def scale(
    data: Path,
    output: Path,
    names: tuple[str, ...],
    methods: tuple[str, ...],
    own_steps: tuple[tuple[str, str], ...],
    fill: Fill | None,
    row_step: str | None,
    scores: tuple[tuple[str, str, str], ...],
    ranks: tuple[str, ...],
    recipe_path: Path | None,
    **options: Any,
) -> None:
    """Scale the columns of DATA, and leave every other cell as it is."""
    blank_impossible, writing = options["blank_impossible"], export_options(options)
    rules = {key: options.pop(key) for key in ROW_KEYS}
    steps = _chain(map(Step.read, methods)) or DEFAULT_STEPS
    named_steps = [(name, Step.read(text)) for name, text in own_steps]

    def labels_in(table: Table) -> set[int]:
        step = row_step_of(table, row_step) if row_step else None
        return row_plan(table, rules).positions | (step.positions if step else set())

    with ThreadPoolExecutor(1) as aside, watched("Reading") as progress:
        if any(step.method in MAIN_METHODS for step in steps):  # a second saved on a large file
            aside.submit(import_module, "sklearn.preprocessing")
        table = _read(data, read_options(options), output, progress, labels_in)
    say(table.notices)
    plan = Plan.default_for(table).with_exact_labels(rules["exact_labels"])
    plan = judge_codes(table, plan.with_rows(row_plan(table, rules)))
    evening = row_step_of(table, row_step) if row_step else None
    profile = [evening.profile_rows] if evening and evening.profile_rows else []
    Picker(table, plan).check_typed([*plan.rows.rules, *profile])
    plan = replace(plan, fill=fill).with_row_step(evening)
    plan = with_scores(table, plan, scores, ranks)
    chains = defaultdict(list)
    for name, step in named_steps:
        for position in _named(table, plan, [name]):
            if position in plan.labelling:
                wording = "{column} divides the rows, so it stays as it is and takes no steps."
                raise Refusal(error(wording, column=excerpt(name)))
            chains[position].append(step)
    chosen = {*_named(table, plan, names), *chains} or _measurements(plan)
    if methods and chosen <= {*chains, *plan.scores}:
        say([warning("-m is not used, as only --step names what to scale. Name columns with -c.")])
    plan = plan.changed(set(plan.ticked) - chosen, lambda column: column.with_tick(False))
    plan = plan.changed(chosen.difference(plan.scores), lambda column: column.with_steps(steps))
    for position, chain in chains.items():
        plan = plan.changed([position], partial(ColumnFacts.with_steps, steps=_chain(chain)))
    plan = plan.leaving_blank(plan.results, blank_impossible)
    with watched("Learning") as progress:
        scaling = learn(table, plan, progress=progress).accepted()
    say(scaling.notices)
    destination = Destination(output, scaling, asked=recipe_path, with_values=True).unasked()
    with watched("Writing") as progress:
        notices = export_lean(destination, writing, progress)
    say(notices)


def _read(
    data: Path,
    options: ReadOptions,
    output: Path,
    progress: Progress,
    labels_in: Callable[[Table], set[int]],
) -> Table:
    if FileFormat.named(output.suffix).takes_parts:
        with suppress(NotInParts):
            return read_lean(data, options, progress, labels_in)
    return read_table(data, options, progress)


def _chain(steps: Iterable[Step]) -> tuple[Step, ...]:
    if len(chain := tuple(steps)) > MAX_STEPS:
        raise Refusal(error("A chain can have up to {limit} steps. Use fewer.", limit=MAX_STEPS))
    return chain


def _named(table: Table, plan: Plan, names: Iterable[str]) -> list[int]:
    positions = list[int]()
    for name in names:
        positions += scores_named(plan, name) or table.positions_of(name)
    for position in positions:
        column, shown = plan[position], excerpt(plan[position].name)
        if position in plan.rows.groups:
            raise Refusal(error("{column} gives the groups, so it cannot be scaled.", column=shown))
        if column.is_rank:
            wording = "{column} is a rank, which takes no steps. Give them to its score."
            raise Refusal(error(wording, column=shown))
        check_numeric(column, shown)
    return positions


def _measurements(plan: Plan) -> set[int]:
    """Give the columns to scale when none is named, and say which numeric ones are skipped."""
    in_rules = plan.rows.positions | (plan.row_step.positions if plan.row_step else set())
    skipped = first_few(
        [
            f"{excerpt(column.name)} ({'in a rule' if position in in_rules else column.role.label})"
            for position, column in enumerate(plan.columns[: plan.width])
            if column.can_be_scaled and (not column.ticked or position in in_rules)
        ]
    )
    if not (chosen := set(plan.ticked) - in_rules) and not plan.scores:
        wording = "No column looks like measurements: {columns}. Name those to scale with -c."
        raise Refusal(error(wording, columns=skipped))
    if len(chosen) < len(plan.scalable):
        say([note("Not scaled: {columns}. Use -c to choose the columns.", columns=skipped)])
    return chosen
