"""Getting back the numbers that a recipe's file lacks, from the file that it learned them from."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from core.base.messages import Refusal, error, excerpt
from core.base.progress import Progress, stage
from core.pipeline.scaling import fit
from core.plan.plan import RESULT_ENDING, Plan
from core.plan.recipe_use import RecipeUse
from core.plan.rules import is_withheld
from core.reading.read import read_table
from core.recipe.recipe import Recipe
from core.recipe.writing import digest_of_numbers, have_same_numbers
from core.reuse.pairing import Pairing
from core.reuse.reading_alike import reading_for
from core.reuse.refitting import learned_again
from core.reuse.reopening import Reopening
from core.reuse.session import read_another_way
from core.reuse.session_store import SessionStore
from core.table.table import Table

_UNKNOWN = error(
    "The recipe {name} holds its steps without their numbers. Choose the file that it was made "
    "from, to learn them there."
)
_CHANGED = error(
    "{file} does not give the numbers that it gave when the recipe {name} was saved. Choose the "
    "training file as it was then, or open it and export it again."
)
_IS_AN_EXPORT = error("{file} is scaled already. Choose the file that it was made from.")
_LACKS_A_RULE = error(
    "The recipe {name} left out rows that it does not name. Open {file}, click Learn again, choose "
    "those rows and export it."
)
_UNFIT = error("The recipe {name} cannot learn from {file}. {cause}")


def with_numbers(
    use: RecipeUse, chosen: Path | None, store: SessionStore, progress: Progress
) -> RecipeUse:
    """Learn them from the chosen file or the remembered one. Refuse any known to be others."""
    known, name = store.training_of(use.path), excerpt(use.path.name)
    source = chosen or (known.file if known and known.file.exists() else None)
    if source is None:
        raise Refusal(_UNKNOWN.with_values(name=name))
    facts = {"name": name, "file": excerpt(source.name, 80)}
    if not known and (source.name in use.recipe.belongs_to or source.stem.endswith(RESULT_ENDING)):
        raise Refusal(_IS_AN_EXPORT.with_values(file=facts["file"]))
    try:
        recipe = _learned(use, *_as_left(source, use.recipe, store, progress))
    except Refusal as refusal:  # its remedies would act on the open table
        cause = replace(refusal.message, option=None)
        raise Refusal(_UNFIT.with_values(cause=cause, **facts)) from refusal
    if known and digest_of_numbers(recipe) != known.numbers:
        raise Refusal(_CHANGED.with_values(**facts))
    if not known and any(map(is_withheld, use.recipe.rows.left_out)):
        raise Refusal(_LACKS_A_RULE.with_values(**facts))
    recipe = replace(recipe, export=use.recipe.export, belongs_to=use.recipe.belongs_to)
    return RecipeUse(recipe, use.path, use.backwards, training_file=source)


def _as_left(
    source: Path, recipe: Recipe, store: SessionStore, progress: Progress
) -> tuple[Table, Plan]:
    """Read it with its corrections and its rules for rows, which no recipe holds."""
    reopening = Reopening(source, None, store)
    table = reopening.read(stage(progress, 0, 0.8))
    table, plan, _ = reopening.resume(table, Plan.default_for(table))
    if (reading := reading_for(recipe, table)) != table.source.options:
        table, plan, _ = read_another_way(table, plan, read_table(source, reading))
    return table, plan


def _learned(use: RecipeUse, table: Table, plan: Plan) -> Recipe:
    with suppress(Refusal):  # the work on that file has gone on since
        own = fit(table, plan).recipe
        if not plan.use and have_same_numbers(own.anonymised(), use.recipe):
            return own
    pairing = Pairing.of(table, plan, RecipeUse(use.recipe, use.path))
    return fit(table, learned_again(table, pairing.plan())).recipe
