"""The commands: a thin second face on the core, for batches and checks."""

from pathlib import Path
from typing import Any

import click

from cli.compare import compare
from cli.inspect import inspect
from cli.options import FILE, worded
from cli.reuse import apply, invert
from cli.scale import scale
from core.messages import Refusal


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
            raise click.ClickException(worded(refusal.message)) from None


@click.group(cls=_Commands, commands=[scale, apply, invert, inspect, compare])
@click.version_option(package_name="scalelab")
def main() -> None:
    """Put a table's numeric columns on a common scale.

    Without a command, `scalelab` or `scalelab DATA` opens the window.
    """


@main.command(hidden=True)
@click.argument("data", type=FILE, required=False)
def window(data: Path | None) -> None:
    """Open the window."""
    from gui.app import run  # the other commands work without Qt's system libraries

    raise SystemExit(run(data))
