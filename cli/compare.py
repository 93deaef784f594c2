"""The `compare` command."""

import json
from pathlib import Path
from typing import Any

import click

from cli.options import FILE, read_options, reading_options
from cli.progress import watched
from cli.wording import say
from core.guidance.structure import MODELS_WITHOUT_TARGET, Structure, look_at
from core.guidance.trials import MODELS, Trial, try_model
from core.reading.read import read_table
from core.scaling.plan import Plan


@click.command()
@click.argument("data", type=FILE)
@click.option("--target", help="The column to predict. k-means and PCA have none.")
@click.option(
    "--model",
    type=click.Choice([*MODELS, *MODELS_WITHOUT_TARGET]),
    default="knn",
    show_default=True,
)
@click.option("--task", type=click.Choice(["classes", "numbers"]), help="Default: by the target.")
@click.option("--clusters", type=click.IntRange(2, 7), default=3, help="For k-means.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, for other programs.")
@reading_options
def compare(
    data: Path,
    target: str | None,
    model: str,
    task: str | None,
    clusters: int,
    as_json: bool,
    **reading: Any,
) -> None:
    """Try a model on DATA with and without scaling."""
    if (target is None) != (model in MODELS_WITHOUT_TARGET):
        raise click.UsageError(f"--model {model} {'takes no' if target else 'needs a'} --target.")
    with watched("Reading") as progress:
        table = read_table(data, read_options(reading), progress)
    say(table.notices)
    plan = Plan.default_for(table)
    outcome: Trial | Structure
    facts: dict[str, object]
    if target is None:
        outcome = look_at(table, plan, model, clusters)
        shares = zip(
            outcome.names,
            outcome.before.shares.tolist(),
            outcome.after.shares.tolist(),
            strict=True,
        )
        results = [{"column": name, "before": old, "after": new} for name, old, new in shares]
        lines = ["{before:7.1%} → {after:6.1%}  {column}".format_map(own) for own in results]
        facts = {"shares": results}
    else:
        classes = None if task is None else task == "classes"
        outcome = try_model(table, plan, table.positions_of(target)[0], model, classes)
        results = [{"method": s.method, "mean": s.mean, "sd": s.sd} for s in outcome.scores]
        measure = "accuracy" if outcome.classes else "R²"
        lines = [
            f"{own.method:9} {measure} {own.mean:.3f} ± {own.sd:.3f}" for own in outcome.scores
        ] + [str(outcome.guessing), str(outcome.how)]
        facts = {"measure": measure, "results": results, "guessing": outcome.guess}
    verdict, notes = " ".join(map(str, outcome.verdict)), list(map(str, outcome.notices))
    say(outcome.notices)
    if as_json:
        click.echo(json.dumps({**facts, "verdict": verdict, "notes": notes}, indent=2))
    else:
        click.echo("\n".join([*lines, "", verdict]))
