"""Using one recipe on many files."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import chain, count
from pathlib import Path

from core.base.messages import OUT_OF_MEMORY, Message, Refusal, note, warning
from core.base.progress import Progress, part, stage, unwatched
from core.reading.read import read_table
from core.reuse.pairing import Pairing, learned_again
from core.scaling.learn import learn
from core.scaling.plan import Plan, RecipeUse
from core.table.source import ReadOptions
from core.table.table import Table
from core.writing.destination import Destination, usual_recipe
from core.writing.export import ExportOptions, export_table
from core.writing.formats import copy_suffix, plain_stem, usual_suffix

_SAVED = note("The new numbers are saved in {recipe}. Only that recipe turns this file back.")
_NOT_SAVED = warning(
    "The new numbers are not saved, as they hold values from your data, and the old recipe cannot "
    "turn this file back. To keep them, learn again in the window and save the recipe."
)


@dataclass(frozen=True)
class BatchJob:
    """Everything about a recipe's use that does not depend on the file."""

    use: RecipeUse
    choose: Callable[[Pairing], Pairing] = lambda pairing: pairing  # the user's say in the pairs
    blank_impossible: bool = False
    reading: ReadOptions = field(default_factory=ReadOptions)
    writing: ExportOptions = field(default_factory=ExportOptions)
    learns_again: bool = False  # from each file, instead of using the stored numbers

    @classmethod
    def like(cls, table: Table, plan: Plan, use: RecipeUse) -> "BatchJob":
        """Repeat the choices that the user made for one table."""
        unaided = cache(lambda: Pairing.of(table, plan, use.unpaired))
        reading = ReadOptions(transpose=table.source.options.transpose)
        return cls(
            use.unpaired, lambda pairing: pairing.like(plan, unaided()), plan.leaves_blanks, reading
        )


@dataclass(frozen=True)
class FileResult:
    source: Path
    target: Path | None  # None when refused; the last message then says why
    messages: tuple[Message, ...]


def convert_file(
    job: BatchJob, source: Path, target_for: Callable[[str], Path], progress: Progress = unwatched
) -> FileResult:
    """Check a file and write its result. `target_for` is given the usual ending of its name."""
    messages: tuple[Message, ...] = ()
    try:
        table = read_table(source, job.reading, stage(progress, 0, 0.5), needs_numbers=False)
        messages += table.notices
        pairing = job.choose(Pairing.of(table, Plan.default_for(table), job.use))
        plan = pairing.plan()
        messages += tuple(pairing.notices)
        plan = learned_again(table, plan) if job.learns_again else plan
        scaling = learn(table, plan.leaving_blank(plan.results, job.blank_impossible))
        messages += tuple(scaling.accepted().notices)
        suffix = copy_suffix(table) if job.writing.into_workbook else None
        target = target_for(plan.result_suffix + (suffix or usual_suffix(table)))
        destination = Destination(target, scaling, spared=job.use.path).unasked()
        if job.learns_again and not scaling.recipe.privacy_notices:
            destination = replace(destination, asked=destination.beside)
        messages += tuple(export_table(destination, job.writing, stage(progress, 0.5, 1)))
        if job.learns_again:
            saved = destination.asked
            messages += (_SAVED.about(recipe=saved.name) if saved else _NOT_SAVED,)
    except MemoryError:
        return FileResult(source, None, (*messages, OUT_OF_MEMORY))
    except Refusal as refusal:
        return FileResult(source, None, (*messages, refusal.message))
    return FileResult(source, target, messages)


def convert_files(
    job: BatchJob, sources: Sequence[Path], folder: Path, progress: Progress = unwatched
) -> Iterator[FileResult]:
    """Write each result into the folder under a free name. One bad file does not stop the rest."""
    for done, source in enumerate(sources):
        own = part(progress, done, len(sources))
        yield convert_file(job, source, partial(_free_name, folder, plain_stem(source)), own)


def _free_name(folder: Path, stem: str, ending: str) -> Path:
    first = Path(stem + ending)
    names = chain([first], (first.with_stem(f"{first.stem} ({n})") for n in count(2)))
    paths = (folder / name for name in names)
    return next(own for own in paths if not any(map(os.path.lexists, (own, usual_recipe(own)))))
