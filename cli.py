"""The commands: a thin second face on the core, for batches and checks."""

import json
import math
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypeVar

import click

from core.exporting import ExportOptions, export_table
from core.inspection import how_read
from core.learning import learn_recipe
from core.messages import Message, Refusal, error, excerpt, first_few, note
from core.numbers import figure
from core.plan import DEFAULT_STEPS, Plan, Step
from core.reading import read_table
from core.recipe_file import recipe_bytes
from core.roles import Role
from core.saving import protect, replacing
from core.source import ONE_COLUMN, ReadOptions
from core.summary import Summary
from core.table import Table

_Command = TypeVar("_Command", bound=Callable[..., None])
_FILE = click.Path(path_type=Path, readable=False)
_ROW = click.IntRange(min=1)
_FIGURES = ("count", "blanks", "mean", "sd", "min", "q1", "median", "q3", "max", "skew")
_SIGNS = {
    "comma": ",",
    "point": ".",
    "semicolon": ";",
    "tab": "\t",
    "\\t": "\t",
    "bar": "|",
    "space": " ",
    "none": ONE_COLUMN,
}


class _Commands(click.Group):
    """Opens the window unless a command is named, and words the core's refusals."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        names_a_file = bool(args) and (Path(args[0]).exists() or bool(Path(args[0]).suffix))
        if not args or (args[0] not in self.commands and names_a_file):
            args = ["window", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            flag = f" The option for that is --{refusal.option}.".replace("_", "-")
            raise click.ClickException(f"{refusal.message}{flag * bool(refusal.option)}") from None


@click.group(cls=_Commands)
@click.version_option(package_name="scalelab")
def main() -> None:
    """Put a table's numeric columns on a common scale.

    Without a command, `scalelab` or `scalelab DATA` opens the window.
    """


@main.command(hidden=True)
@click.argument("data", type=_FILE, required=False)
def window(data: Path | None) -> None:
    """Open the window."""
    from gui.app import run  # the other commands work without Qt's system libraries

    raise SystemExit(run(data))


def _reading_options(command: _Command) -> _Command:
    options = [
        click.option("--sheet", help="The workbook's sheet, by name."),
        click.option("--encoding", help="Such as utf-8 or cp1252."),
        click.option("--delimiter", help="A sign, or comma, semicolon, tab, bar, space or none."),
        click.option("--decimal", type=click.Choice([".", ",", "point", "comma"])),
        click.option("--missing", multiple=True, help="A code that means missing, such as -999."),
        click.option("--header-row", type=click.IntRange(min=0), help="From 1; 0 for no header."),
        click.option("--first-row", type=_ROW, help="The first row of data, from 1."),
        click.option("--last-row", type=_ROW, help="The last row of data, from 1."),
        click.option("--keep-blank-rows", is_flag=True, help="Keep blank rows inside the table."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@main.command()
@click.argument("data", type=_FILE)
@click.option("-o", "--output", type=_FILE, required=True, help="Text, .xlsx or .parquet.")
@click.option("-c", "--column", "names", multiple=True, help="Default: all measurements.")
@click.option(
    "-m",
    "--method",
    "methods",
    multiple=True,
    metavar="METHOD[:key=value,...]",
    help="standard (the default), minmax, robust or maxabs. Several form a chain.",
)
@click.option("--save-recipe", "recipe_path", type=_FILE, help="Also save the recipe here.")
@click.option("--beside", is_flag=True, help="Add scaled columns beside the originals.")
@click.option("--round", "places", type=click.IntRange(0, 15), help="Decimal places to keep.")
@_reading_options
def scale(
    data: Path,
    output: Path,
    names: tuple[str, ...],
    methods: tuple[str, ...],
    recipe_path: Path | None,
    beside: bool,
    places: int | None,
    **reading: Any,
) -> None:
    """Scale the columns of DATA, and leave every other cell as it is."""
    steps = tuple(Step.read(text) for text in methods) or DEFAULT_STEPS
    table = _read(data, reading)
    plan = Plan.default_for(table)
    chosen = _named(table, plan, names) if names else _measurements(plan)
    plan = plan.changed(plan.ticked, lambda column: column.with_tick(False))
    plan = plan.changed(chosen, lambda column: column.with_steps(steps))
    recipe = learn_recipe(table, plan)
    _say(recipe.notices)
    with ExitStack() as both:  # a recipe that cannot be saved stops the export, and the reverse
        if recipe_path:
            protect(data, recipe_path)
            if recipe_path.resolve() == output.resolve():
                raise Refusal(error("The recipe and the data need different file names."))
            both.enter_context(replacing(recipe_path)).write(recipe_bytes(recipe))
        export_table(table, plan, recipe, output, ExportOptions(beside, places))


@main.command()
@click.argument("data", type=_FILE)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, for other programs.")
@_reading_options
def inspect(data: Path, as_json: bool, **reading: Any) -> None:
    """Show how DATA is read, and each column's figures."""
    table = _read(data, reading)
    entries: list[dict[str, Any]] = []
    for own, column in zip(Plan.default_for(table).columns, table.columns, strict=True):
        entries.append({"name": own.name, "kind": own.role.label, "ticked": own.ticked})
        if column.is_numeric:
            _say(filter(None, [column.stray_notice(own.name)]))
            summary = Summary.of(column.ordered, table.height)
            figures = {key: getattr(summary, key) for key in _FIGURES}
            entries[-1] |= {key: v if math.isfinite(v) else None for key, v in figures.items()}
    if as_json:
        click.echo(json.dumps({"rows": table.height, "columns": entries}, indent=2))
        return
    click.echo(", ".join(map(str, how_read(table))))
    keys = "count", "blanks", "mean", "sd", "min", "max"
    lines = [["column", "kind", *keys]]
    for entry in entries:
        figures_shown = (figure(entry[key]) if key in entry else "" for key in keys)
        lines.append([" ".join(entry["name"].split()), entry["kind"], *figures_shown])
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    for line in lines:
        click.echo("  ".join(map(str.ljust, line, widths)).rstrip())


def _read(data: Path, options: dict[str, Any]) -> Table:
    for key in ("delimiter", "decimal"):
        options[key] = _SIGNS.get(options[key], options[key])
    table = read_table(data, ReadOptions(**options))
    _say(table.notices)
    return table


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
        _say(
            [
                note(
                    "Not scaled: {columns}. Use -c to choose the columns.",
                    columns=first_few(skipped),
                )
            ]
        )
    return plan.ticked


def _say(notices: Iterable[Message]) -> None:
    for notice in notices:
        click.echo(str(notice), err=True)
