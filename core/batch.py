"""Using one recipe on many files."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, count
from pathlib import Path

from core.exporting import ExportOptions, export_table, usual_suffix
from core.learning import learn_recipe
from core.messages import Message, Refusal
from core.pairing import plan_for
from core.plan import Plan, RecipeUse
from core.progress import Progress, part, stage, unwatched
from core.reading import read_table
from core.source import ReadOptions
from core.table import shown_names


@dataclass(frozen=True)
class Order:
    """Everything about a recipe's use that does not depend on the file."""

    use: RecipeUse
    only: Sequence[str] = ()
    renames: Sequence[tuple[str, str]] = ()
    blank_impossible: bool = False
    renames_are_optional: bool = False  # a file that lacks such a name is matched as usual
    spared: Sequence[str] = ()
    reading: ReadOptions = field(default_factory=ReadOptions)
    writing: ExportOptions = field(default_factory=ExportOptions)

    @classmethod
    def like(cls, plan: Plan, use: RecipeUse) -> "Order":
        """Repeat the choices that the user made in the check-up of one table."""
        pairs = [
            (plan[p].heading.text.strip(), own.name) for p in plan.ticked if (own := plan[p].stored)
        ]
        renames = [(own, theirs) for own, theirs in pairs if own and own != theirs]
        only = [theirs for _, theirs in pairs] if len(pairs) < len(use.recipe.columns) else []
        names = shown_names([column.heading.text for column in plan.columns])
        left = {names[p] for p in plan.scalable} - {names[p] for p in plan.ticked}
        spared = sorted(left) if use.backwards else []
        return cls(use, only, renames, plan.leaves_blanks, renames_are_optional=True, spared=spared)


@dataclass(frozen=True)
class FileResult:
    source: Path
    target: Path | None  # None when refused; the last message then says why
    messages: tuple[Message, ...]


def convert_file(
    order: Order, source: Path, target_for: Callable[[str], Path], progress: Progress = unwatched
) -> FileResult:
    """Check a file and write its result. `target_for` is given the usual ending of its name."""
    messages: tuple[Message, ...] = ()
    try:
        table = read_table(source, order.reading, stage(progress, 0, 0.5))
        messages += table.notices
        renames = [
            r for r in order.renames if r[0] in table.names or not order.renames_are_optional
        ]
        plan, remarks = plan_for(table, order.use, order.only, renames, order.spared)
        messages += tuple(remarks)
        plan = plan.leaving_blank(plan.ticked, order.blank_impossible)
        recipe = learn_recipe(table, plan)
        messages += recipe.notices
        target = target_for(plan.result_suffix + usual_suffix(table))
        export_table(table, plan, recipe, target, order.writing, stage(progress, 0.5, 1))
    except Refusal as refusal:
        return FileResult(source, None, (*messages, refusal.message))
    return FileResult(source, target, messages)


def convert_files(
    order: Order, sources: Sequence[Path], folder: Path, progress: Progress = unwatched
) -> Iterator[FileResult]:
    """Write each result into the folder under a free name. One bad file does not stop the rest."""
    for done, source in enumerate(sources):
        own = part(progress, done, len(sources))
        yield convert_file(order, source, partial(_free_name, folder, source.stem), own)


def _free_name(folder: Path, stem: str, ending: str) -> Path:
    first = Path(stem + ending)
    names = chain([first], (first.with_stem(f"{first.stem} ({n})") for n in count(2)))
    return next(folder / name for name in names if not os.path.lexists(folder / name))
