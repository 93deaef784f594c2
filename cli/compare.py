"""The `compare` command."""

import json
from pathlib import Path
from typing import Any

import click

from cli.options import FILE, read_options, reading_options
from cli.progress import clear_bar, watched
from cli.wording import say
from core.guidance.structure import MODELS_WITHOUT_TARGET, Structure, look_at
from core.guidance.trials import MODELS, Trial, try_model
from core.plan.plan import Plan
from core.reading.read import read_table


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
        with watched("Trying") as progress:
            outcome = look_at(table, plan, model, clusters, progress)
        shares = zip(
            outcome.names,
            outcome.before.shares.tolist(),
            outcome.after.shares.tolist(),
            strict=True,
        )
        results = [{"column": name, "before": old, "after": new} for name, old, new in shares]
        lines = ["{before:7.1%} → {after:6.1%}  {column}".format_map(result) for result in results]
        facts = {"shares": results}
    else:
        classes = None if task is None else task == "classes"
        position = table.positions_of(target)[0]
        so_far = (lambda _: None) if as_json else _print_last
        with watched("Trying") as progress:
            outcome = try_model(table, plan, position, model, classes, progress, so_far)
        results = [{"method": s.method, "mean": s.mean, "sd": s.sd} for s in outcome.scores]
        measure, lines = _measure(outcome), [str(outcome.guessing), str(outcome.how)]
        facts = {"measure": measure, "results": results, "guessing": outcome.guess}
    verdict, notes = " ".join(map(str, outcome.verdict)), list(map(str, outcome.notices))
    say(outcome.notices)
    if as_json:
        click.echo(json.dumps({**facts, "verdict": verdict, "notes": notes}, indent=2))
    else:
        click.echo("\n".join([*lines, "", verdict]))


def _measure(trial: Trial) -> str:
    return "accuracy" if trial.classes else "R²"


def _print_last(trial: Trial) -> None:
    score = trial.scores[-1]
    clear_bar()
    click.echo(f"{score.method:9} {_measure(trial)} {score.mean:.3f} ± {score.sd:.3f}")
