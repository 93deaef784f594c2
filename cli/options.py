"""The options that the commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from core.table.area import Area
from core.table.read_options import ONE_COLUMN, Attachment, ReadOptions
from core.writing.export import ExportOptions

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
        click.option("--table", type=_ROW, help="Which of several tables, from 1."),
        click.option("--area", type=_area, metavar="A1:C9", help="The only cells to look at."),
        click.option(
            "--plates/--no-plates", default=None, help="Read grids as wells, or as a table."
        ),
        click.option(
            "--grids",
            type=click.Choice(["plates", "readings"]),
            help="Each grid is a plate, or all are readings of one.",
        ),
        click.option("--transpose", is_flag=True, help="Swap rows and columns: samples to rows."),
        click.option(
            "--samples",
            multiple=True,
            metavar="PATTERN",
            help="The columns to transpose: a pattern with * and ?, or FIRST..LAST.",
        ),
        click.option(
            "--drop-features",
            multiple=True,
            metavar="COLUMN=VALUE",
            help="Drop these rows before transposing, as in Reverse=+.",
        ),
        click.option("--header-row", type=click.IntRange(min=0), help="From 1; 0 for no header."),
        click.option(
            "--header-height", type=_ROW, default=1, help="How many rows that header has."
        ),
        click.option("--first-row", type=_ROW, help="The first row of data, from 1."),
        click.option("--last-row", type=_ROW, help="The last row of data, from 1."),
        click.option("--keep-blank-rows", is_flag=True, help="Keep blank rows inside the table."),
        click.option("--keep-totals", is_flag=True, help="Keep rows of totals as data."),
        click.option("--skip-hidden-rows", is_flag=True, help="Leave out a sheet's hidden rows."),
        click.option("--keep-codes", is_flag=True, help="Take even a far -9999 for a number."),
        click.option(
            "--attach", type=FILE, help="A sample sheet or plate map to add columns from."
        ),
        click.option("--attach-sheet", help="Its sheet, or another sheet of the same workbook."),
        click.option(
            "--on", multiple=True, metavar="MINE[=THEIRS]", help="A column to match its rows by."
        ),
    ]
    return with_options(options, command)


def writing_options(command: Command) -> Command:
    options = [
        click.option("--beside", is_flag=True, help="Add the results beside the originals."),
        click.option("--round", "places", type=click.IntRange(0, 15), help="Decimal places."),
        click.option("--into-workbook", is_flag=True, help="Add a sheet to a copy of the source."),
        click.option("--stay-turned", is_flag=True, help="Do not turn a turned table back."),
        click.option("--as-grids", is_flag=True, help="Write a list of wells as grids."),
        click.option("--blank-impossible", is_flag=True, help="Leave values with no result blank."),
    ]
    return with_options(options, command)


def export_options(given: dict[str, Any]) -> ExportOptions:
    """Take the options for writing out of those given."""
    return ExportOptions(
        beside=given.pop("beside"),
        places=given.pop("places"),
        into_workbook=given.pop("into_workbook"),
        stays_transposed=given.pop("stay_turned"),
        as_grids=given.pop("as_grids"),
        blanks_formulas=given.pop("blank_impossible"),
    )


def _area(text: str) -> Area:
    if (area := Area.read(text)) is None:
        raise ValueError("write it as in a spreadsheet, such as B5:O204")
    return area


def read_options(given: dict[str, Any]) -> ReadOptions:
    signs: dict[str, Any] = {
        key: _SIGNS.get(given[key], given[key]) for key in ("delimiter", "decimal")
    }
    others = given | signs
    others["transpose"] |= bool(given["samples"] or given["drop_features"])
    file, sheet, keys = (others.pop(key) for key in ("attach", "attach_sheet", "on"))
    if keys and not (file or sheet):
        raise click.UsageError("--on needs a sheet to match. Name it with --attach.")
    attached = Attachment(file, sheet, tuple(map(_key, keys))) if file or sheet else None
    return ReadOptions(**others, attached=attached)


def _key(text: str) -> tuple[str, str]:
    mine, _, theirs = text.partition("=")
    return (mine, theirs) if theirs else (text, text)


def cuts_at_equals(text: str) -> list[tuple[str, str]]:
    """Give every way to read `LEFT=RIGHT`, since a name may hold an `=` too."""
    return [(text[:place], text[place + 1 :]) for place, sign in enumerate(text) if sign == "="]


def key_value_pairs(text: str) -> list[tuple[str, str]]:
    """Read `a=1,b=2`, in which a key may come several times."""
    split = (pair.partition("=") for pair in text.split(",") if pair)
    return [(key.strip(), value.strip()) for key, _, value in split]


def with_options(options: list[Any], command: Command) -> Command:
    for option in reversed(options):
        command = option(command)
    return command
