"""Using a recipe on one file: part by part where that gives the same, and else whole."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from core.base.messages import OUT_OF_MEMORY, Message, Refusal, note
from core.base.progress import Progress, no_progress, stage
from core.base.tally import Tally
from core.pipeline.scaling import Scaling, fit
from core.plan.plan import Plan
from core.plan.recipe_use import RecipeUse
from core.reading.grid import NotInParts
from core.reading.parts import read_parts
from core.reading.read import read_table
from core.recipe.source import SourceShape
from core.reuse.chosen_pairs import like_example
from core.reuse.pairing import Pairing
from core.reuse.reading_alike import read_for, transposing_like
from core.reuse.refitting import learned_again
from core.table.dates import DateOrder
from core.table.read_options import ReadOptions
from core.table.table import Table
from core.writing.destination import Destination
from core.writing.export import ExportOptions, export_table
from core.writing.formats import FileFormat, copy_suffix, usual_suffix

_HELD_WHOLE = note(
    "This file must be held whole, as it has totals or several tables, or a column is written in "
    "another way further down. The manual's page on limits lists the causes."
)
_SAVED = note("The new numbers are saved in {recipe}. Only that recipe turns this file back.")


@dataclass(frozen=True)
class BatchJob:
    """Everything about a recipe's use that does not depend on the file."""

    use: RecipeUse
    choose: Callable[[Pairing], Pairing] = lambda pairing: pairing  # the user's say in the pairs
    blank_impossible: bool = False
    reading: ReadOptions = field(default_factory=ReadOptions)
    writing: ExportOptions = field(default_factory=ExportOptions)
    learns_again: bool = False  # from each file, instead of using the stored numbers
    exact_labels: bool = False
    dates: DateOrder | None = None

    @classmethod
    def like(cls, table: Table, plan: Plan, use: RecipeUse) -> "BatchJob":
        """Repeat the choices that the user made for one table."""
        unaided = cache(lambda: Pairing.of(table, plan, use.unpaired))
        options = table.source.options
        reading = transposing_like(
            SourceShape.of(table),
            ReadOptions(plates=options.plates, grids=options.grids, attached=options.attached),
        )

        def choose(pairing: Pairing) -> Pairing:
            return like_example(pairing, plan, unaided())

        writing = ExportOptions.like(plan.export)
        return cls(
            use.unpaired, choose, plan.leaves_blanks, reading, writing, dates=plan.rows.dates
        )

    @property
    def works_in_parts(self) -> bool:
        """Whether each row's results need no other row, as ranks and learning do."""
        recipe = self.use.recipe
        has_ranks = any(column.score and column.score.how == "rank" for column in recipe.scores)
        has_words = any(column.words for column in (*recipe.columns, *recipe.inputs))
        needs_other_rows = (has_ranks or recipe.follows_time) and not self.use.backwards
        return not (self.learns_again or needs_other_rows or has_words)


@dataclass(frozen=True)
class FileResult:
    source: Path
    target: Path | None  # None when refused; the last message then says why
    messages: tuple[Message, ...]


def convert_file(
    job: BatchJob, source: Path, target_for: Callable[[str], Path], progress: Progress = no_progress
) -> FileResult:
    """Check a file and write its result. `target_for` is given the usual ending of its name."""
    attempt = partial(_Conversion, job, source, target_for)
    if not (job.works_in_parts and FileFormat.named(target_for(source.suffix).suffix).takes_parts):
        return attempt().run(progress, in_parts=False)
    with suppress(NotInParts):
        return attempt().run(progress, in_parts=True)
    result = attempt().run(progress, in_parts=False)
    return result if result.target else replace(result, messages=_explained(result.messages))


def _explained(messages: tuple[Message, ...]) -> tuple[Message, ...]:
    *earlier, last = messages
    return (*earlier, _HELD_WHOLE, last) if last.kind == "memory" else messages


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
    on_steps: Tally = field(default_factory=Tally)
    on_columns: dict[int, Tally] = field(default_factory=dict)
    has_failed_column: bool = False
    has_parts: bool = False

    def run(self, progress: Progress, *, in_parts: bool) -> FileResult:
        # In parts, the reading keeps pace with all the rest.
        reading = progress if in_parts else stage(progress, 0, 0.5)
        writing = no_progress if in_parts else stage(progress, 0.5, 1)
        try:
            with closing(self._parts(reading, in_parts=in_parts)) as parts:
                target, last = self._written(self._accepted(parts), writing)
        except MemoryError:
            target, last = None, [OUT_OF_MEMORY]
        except Refusal as refusal:
            target, last = None, [refusal.message]
        on_scaling = chain(self.on_steps, *self.on_columns.values())
        is_complete = target or not (self.has_failed_column or self.has_parts)
        messages = chain(self.on_reading, on_scaling if is_complete else (), last)
        return FileResult(self.source, target, tuple(messages))

    def _parts(self, progress: Progress, *, in_parts: bool) -> Generator[_Part, None, None]:
        source, recipe, work = self.source, self.job.use.recipe, partial(_worked_out, self.job)
        options = recipe.source.reading(self.job.reading)
        if recipe.source.turned:
            yield work(read_for(recipe, source, options, progress))
        elif in_parts:
            yield from read_parts(source, options, progress, work, needs_numbers=False)
        else:
            yield work(read_table(source, options, progress, needs_numbers=False))

    def _written(
        self, scalings: Iterator[Scaling], writing: Progress
    ) -> tuple[Path | None, list[Message]]:
        job, first = self.job, next(scalings)
        table = first.table
        suffix = copy_suffix(table) if job.writing.into_workbook else None
        target = self.target_for(first.plan.result_suffix + (suffix or usual_suffix(table)))
        destination = Destination(target, first, other_input=job.use.path).checked_for_batch()
        if job.learns_again:
            destination = replace(destination, recipe_path=destination.recipe_beside)
        notices = export_table(destination, job.writing, writing, chain([first], scalings))
        if destination.recipe_path and first.recipe.anonymised().has_numbers:
            notices.append(_SAVED.with_values(recipe=destination.recipe_path.name))
        return target, notices

    def _accepted(self, parts: Iterable[_Part]) -> Iterator[Scaling]:
        """Give the parts until one is refused. The others then only add to the refusal's count."""
        first_decisions = None
        for done, (table, on_pairs, scaling) in enumerate(parts):
            self.on_reading.add((*table.notices, *on_pairs))
            if isinstance(scaling, Refusal):
                raise scaling
            plan, self.has_parts = scaling.plan, table.source.is_part
            decisions = _decisions(plan)
            first_decisions = first_decisions or decisions
            if decisions != first_decisions:
                raise NotInParts
            self.on_steps.add((*scaling.rows.notices, *scaling.step_notices))
            self.on_columns = {
                p: self.on_columns.get(p) or Tally(done)
                for p in sorted({*self.on_columns, *scaling.notice_candidates})
            }
            for position, tally in self.on_columns.items():
                tally.add(scaling.columns[position].notices)
            self.has_failed_column |= bool(scaling.failed)
            if not self.has_failed_column:
                yield scaling
        if self.has_failed_column:
            errors = ([n for n in tally if n.is_error] for tally in self.on_columns.values())
            raise Refusal(next(filter(None, errors))[-1])


def _worked_out(job: BatchJob, table: Table) -> _Part:
    try:
        pairing = job.choose(Pairing.of(table, Plan.default_for(table), job.use))
        if table.source.is_part and (pairing.doubts or any(map(pairing.text_error, pairing.pairs))):
            raise NotInParts  # both go by what most of a column's cells are like
        plan = pairing.plan()
        plan = plan.with_exact_labels() if job.exact_labels else plan
        plan = replace(plan, rows=replace(plan.rows, dates=job.dates))
        plan = learned_again(table, plan) if job.learns_again else plan
        scaling = fit(table, plan.with_impossible_blank(plan.results, job.blank_impossible))
    except Refusal as refusal:  # it waits, as what the reading found may explain it
        return _Part(table, [], refusal)
    return _Part(table, pairing.notices, scaling)


def _decisions(plan: Plan) -> list[object]:
    """Give all that a plan has taken from its table's values."""
    used = sorted({*plan.ticked, *plan.terms, *plan.inputs})
    facts = plan.columns.each(lambda column: (column.ticked, column.missing_codes))
    return [(p, plan.recipe_column(p), facts[p]) for p in used]
