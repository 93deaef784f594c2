"""The `scale` command."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from cli.options import FILE, read_options, reading_options, say, writing_options
from core.base.messages import Refusal, error, excerpt, first_few, note
from core.methods import MAIN_METHODS, METHODS
from core.reading.read import read_table
from core.scaling.learn import learn_recipe
from core.scaling.plan import DEFAULT_STEPS, Plan
from core.scaling.step import MAX_STEPS, Step
from core.table.roles import Role
from core.table.table import Table
from core.writing.destination import Destination
from core.writing.export import ExportOptions, export_table


@click.command()
@click.argument("data", type=FILE)
@click.option("-o", "--output", type=FILE, required=True, help="Text, .xlsx or .parquet.")
@click.option("-c", "--column", "names", multiple=True, help="Default: all measurements.")
@click.option(
    "-m",
    "--method",
    "methods",
    multiple=True,
    metavar="METHOD[:key=value,...]",
    help=f"{', '.join(METHODS)}. The first is the default. Several form a chain.",
)
@click.option("--save-recipe", "recipe_path", type=FILE, help="Also save the recipe here.")
@writing_options
@reading_options
def scale(
    data: Path,
    output: Path,
    names: tuple[str, ...],
    methods: tuple[str, ...],
    recipe_path: Path | None,
    beside: bool,
    places: int | None,
    blank_impossible: bool,
    **reading: Any,
) -> None:
    """Scale the columns of DATA, and leave every other cell as it is."""
    steps = tuple(Step.read(text) for text in methods) or DEFAULT_STEPS
    if len(steps) > MAX_STEPS:
        raise Refusal(error("A chain can have up to {limit} steps. Use fewer.", limit=MAX_STEPS))
    with ThreadPoolExecutor(1) as aside:
        if any(step.method in MAIN_METHODS for step in steps):  # a second saved on a large file
            aside.submit(import_module, "sklearn.preprocessing")
        table = read_table(data, read_options(reading))
    say(table.notices)
    plan = Plan.default_for(table)
    chosen = _named(table, plan, names) if names else _measurements(plan)
    plan = plan.changed(plan.ticked, lambda column: column.with_tick(False))
    plan = plan.changed(chosen, lambda column: column.with_steps(steps))
    plan = plan.leaving_blank(chosen, blank_impossible)
    recipe = learn_recipe(table, plan)
    say(recipe.notices)
    destination = Destination(output, data, plan, recipe, asked=recipe_path).unasked()
    say(export_table(table, destination, ExportOptions(beside, places)))


def _named(table: Table, plan: Plan, names: Iterable[str]) -> list[int]:
    positions = [position for name in names for position in table.positions_of(name)]
    for column in (plan[position] for position in positions):
        if not column.can_be_scaled:
            wording = "{column} is no column of numbers. {reason} Choose another."
            raise Refusal(error(wording, column=excerpt(column.name), reason=column.role.reason))
    return positions


def _measurements(plan: Plan) -> tuple[int, ...]:
    skipped = [
        f"{excerpt(column.name)} ({column.role.label})"
        for column in plan.columns
        if column.can_be_scaled and column.role is not Role.MEASUREMENT
    ]
    if not plan.ticked:
        wording = "No column looks like measurements: {columns}. Name those to scale with -c."
        raise Refusal(error(wording, columns=first_few(skipped)))
    if skipped:
        say(
            [
                note(
                    "Not scaled: {columns}. Use -c to choose the columns.",
                    columns=first_few(skipped),
                )
            ]
        )
    return plan.ticked
