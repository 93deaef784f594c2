"""Using a recipe on one file: part by part where that gives the same, and else whole."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from core.base.messages import OUT_OF_MEMORY, Message, Refusal, note, warning
from core.base.progress import Progress, stage, unwatched
from core.base.tally import Tally
from core.reading.grid import NotInParts
from core.reading.parts import read_parts
from core.reading.read import read_table
from core.reuse.pairing import Pairing, learned_again
from core.scaling.learn import Scaling, learn
from core.scaling.plan import Plan, RecipeUse
from core.table.source import ReadOptions
from core.table.table import Table
from core.writing.destination import Destination
from core.writing.export import ExportOptions, export_table
from core.writing.formats import FileFormat, copy_suffix, usual_suffix

_MOST_SLOW_GROUPS = 200  # each costs a call for each column and part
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

    @property
    def works_in_parts(self) -> bool:
        """Whether each row's results need no other row, as ranks and learning do."""
        recipe = self.use.recipe
        has_ranks = any(own.score and own.score.how == "rank" for own in recipe.scores)
        is_quick = all(column.chain.is_quick for column in (*recipe.columns, *recipe.scores))
        if self.learns_again or (has_ranks and not self.use.backwards):
            return False
        return is_quick or len(recipe.groups) <= _MOST_SLOW_GROUPS


@dataclass(frozen=True)
class FileResult:
    source: Path
    target: Path | None  # None when refused; the last message then says why
    messages: tuple[Message, ...]


def convert_file(
    job: BatchJob, source: Path, target_for: Callable[[str], Path], progress: Progress = unwatched
) -> FileResult:
    """Check a file and write its result. `target_for` is given the usual ending of its name."""
    if job.works_in_parts and FileFormat.named(target_for(source.suffix).suffix).takes_parts:
        with suppress(NotInParts):
            return _Conversion(job, source, target_for).run(progress, in_parts=True)
    return _Conversion(job, source, target_for).run(progress, in_parts=False)


class _Part(NamedTuple):
    table: Table
    on_pairs: list[Message]
    scaling: Scaling | Refusal


@dataclass
class _Conversion:
    job: BatchJob
    source: Path
    target_for: Callable[[str], Path]
    on_reading: Tally = field(default_factory=Tally)
    on_stages: Tally = field(default_factory=Tally)
    on_columns: defaultdict[int, Tally] = field(default_factory=lambda: defaultdict(Tally))

    def run(self, progress: Progress, *, in_parts: bool) -> FileResult:
        try:
            target, on_writing = self._written(progress, in_parts=in_parts)
        except MemoryError:
            return FileResult(self.source, None, (*self.on_reading, OUT_OF_MEMORY))
        except Refusal as refusal:
            return FileResult(self.source, None, (*self.on_reading, refusal.message))
        messages = chain(self.on_reading, self.on_stages, *self.on_columns.values(), on_writing)
        return FileResult(self.source, target, tuple(messages))

    def _written(self, progress: Progress, *, in_parts: bool) -> tuple[Path, list[Message]]:
        job, work = self.job, partial(_worked_out, self.job)
        reading, writing = stage(progress, 0, 0.5), stage(progress, 0.5, 1)
        if in_parts:  # the reading then keeps pace with all the rest
            writing = unwatched
            parts = read_parts(self.source, job.reading, progress, work, needs_numbers=False)
        else:
            parts = iter([work(read_table(self.source, job.reading, reading, needs_numbers=False))])
        scalings = self._accepted(parts)
        first = next(scalings)
        table = first.table
        suffix = copy_suffix(table) if job.writing.into_workbook else None
        target = self.target_for(first.plan.result_suffix + (suffix or usual_suffix(table)))
        destination = Destination(target, first, spared=job.use.path).unasked()
        if job.learns_again and not first.recipe.privacy_notices:
            destination = replace(destination, asked=destination.beside)
        notices = export_table(destination, job.writing, writing, chain([first], scalings))
        if job.learns_again:
            saved = destination.asked
            notices.append(_SAVED.about(recipe=saved.name) if saved else _NOT_SAVED)
        return target, notices

    def _accepted(self, parts: Iterable[_Part]) -> Iterator[Scaling]:
        """Give the parts until one is refused. The others then only add to the refusal's count."""
        model, is_refused = None, False
        for table, on_pairs, scaling in parts:
            self.on_reading.add((*table.notices, *on_pairs))
            if isinstance(scaling, Refusal):
                raise scaling
            plan = scaling.plan
            if (model := model or _decisions(plan)) != _decisions(plan):
                raise NotInParts
            self.on_stages.add((*scaling.rows.notices, *scaling.stage_notices))
            for position in scaling.used:
                self.on_columns[position].add(scaling.columns[position].notices)
            is_refused |= any(scaling.columns[p].recipe is None for p in plan.results)
            if not is_refused:
                yield scaling
        for notices in self.on_columns.values() if is_refused else ():
            if errors := [notice for notice in notices if notice.is_error]:
                raise Refusal(errors[-1])


def _worked_out(job: BatchJob, table: Table) -> _Part:
    try:
        pairing = job.choose(Pairing.of(table, Plan.default_for(table), job.use))
        if table.source.is_part and (pairing.doubts or any(map(pairing.trouble, pairing.pairs))):
            raise NotInParts  # both go by what most of a column's cells are like
        plan = pairing.plan()
        plan = learned_again(table, plan) if job.learns_again else plan
        scaling = learn(table, plan.leaving_blank(plan.results, job.blank_impossible))
    except Refusal as refusal:  # it waits, as what the reading found may explain it
        return _Part(table, [], refusal)
    return _Part(table, pairing.notices, scaling)


def _decisions(plan: Plan) -> list[object]:
    """Give all that a plan has taken from its table's values."""
    used = sorted({*plan.ticked, *plan.terms, *plan.labelling})
    return [(p, plan.stored(p), plan[p].ticked, plan[p].missing_codes) for p in used]
