"""The `code` command."""

from pathlib import Path

import click

from cli.options import FILE
from cli.wording import say
from core.codegen.targets import TARGETS
from core.recipe.reading import load_recipe


@click.command()
@click.argument("path", metavar="RECIPE", type=FILE)
@click.option("--as", "form", type=click.Choice(list(TARGETS), case_sensitive=False), required=True)
def code(path: Path, form: str) -> None:
    """Print RECIPE as Python, a scikit-learn transformer, SQL or spreadsheet formulas."""
    recipe, target = load_recipe(path), TARGETS[form]
    recipe.check_has_numbers()
    click.echo(target.write(recipe), nl=False)
    say([target.instructions(recipe), *target.notices(recipe)])
