"""What the commands share: their options, and how they word the core's messages."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click

from core.base.messages import Message
from core.table.source import ONE_COLUMN, ReadOptions

Command = TypeVar("Command", bound=Callable[..., None])
FILE = click.Path(path_type=Path, readable=False)
_ROW = click.IntRange(min=1)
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


def reading_options(command: Command) -> Command:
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
        click.option("--keep-codes", is_flag=True, help="Take even a far -9999 for a number."),
    ]
    return with_options(options, command)


def writing_options(command: Command) -> Command:
    options = [
        click.option("--beside", is_flag=True, help="Add the results beside the originals."),
        click.option("--round", "places", type=click.IntRange(0, 15), help="Decimal places."),
        click.option("--blank-impossible", is_flag=True, help="Leave values with no result blank."),
    ]
    return with_options(options, command)


def read_options(given: dict[str, Any]) -> ReadOptions:
    signs: dict[str, Any] = {
        key: _SIGNS.get(given[key], given[key]) for key in ("delimiter", "decimal")
    }
    return ReadOptions(**given | signs)


def worded(message: Message) -> str:
    if message.option is None:
        return str(message)
    if message.option == "map":
        return f"{message} Pair columns with --map, or name the only ones to use with -c."
    if message.option == "blank_impossible" and message.values.get("is_unmet"):
        return f"{message} The options for that are --relearn and --blank-impossible."
    if message.option == "keep_codes":
        return f"{message} If it is a real number, add --keep-codes."
    return f"{message} The option for that is --{message.option.replace('_', '-')}."


def say(notices: Iterable[Message]) -> None:
    for notice in notices:
        click.echo(worded(notice), err=True)


def with_options(options: list[Any], command: Command) -> Command:
    for option in reversed(options):
        command = option(command)
    return command
