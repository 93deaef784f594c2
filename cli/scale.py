"""The `scale` command."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from cli.facts import FactOptions, fact_options
from cli.options import FILE, export_options, read_options, reading_options, writing_options
from cli.progress import progress_bar
from cli.result_tables import ResultTables
from cli.rows import ROW_KEYS, plan_with_rules, row_options, row_plan
from cli.scores import check_numeric, score_options, scores_named, with_scores
from cli.steps import check_methods, first_steps, step_options, steps_of
from cli.wording import print_notices
from core.base.messages import Refusal, error, excerpt, note, truncated_list, warning
from core.base.progress import Progress
from core.pipeline.codes import judge_codes
from core.pipeline.picking import RowPicker
from core.pipeline.scaling import fit
from core.plan.adding import check_suits_target
from core.plan.edits import with_chains
from core.plan.fact_edits import with_direction
from core.plan.nesting import with_scores_changed
from core.plan.plan import DEFAULT_STEP, Plan
from core.plan.rates import rates_of
from core.plan.sheet.applying import sheet_notices, with_sheet
from core.plan.step import Chain, admit_labels, is_filter
from core.reading.compact import read_compact
from core.reading.grid import NotInParts
from core.reading.read import read_table
from core.steps import MAIN_METHODS
from core.table.kinds import Kind
from core.table.names import find_name
from core.table.read_options import ReadOptions
from core.table.roles import Role
from core.table.table import Table
from core.writing.destination import Destination
from core.writing.export import export_table
from core.writing.formats import FileFormat

_UNUSED_METHODS = warning(
    "-m is not used, as only --step names what to scale. Name columns with -c."
)
_UNUSED_REFERENCE = error(
    "No step uses the rows of --reference. Give them to a step, as in subtract:from=COLUMN=VALUE."
)


@dataclass(frozen=True)
class _Request:
    """All that the options say of the plan, before the table is known."""

    names: Sequence[str]
    methods: Sequence[str]
    own_steps: Sequence[tuple[str, str]]
    fill: str | None
    baseline: Sequence[str]
    row_step: str | None
    scores: Sequence[tuple[str, str, str]]
    ranks: Sequence[str]
    rules: dict[str, Any]
    facts: FactOptions

    @property
    def texts(self) -> list[str]:
        return [*self.methods, *(text for _, text in self.own_steps)]

    def plan(self, table: Table) -> Plan:
        plan = plan_with_rules(table, self.rules)
        plan = self._with_scores(table, self.facts.applied_to(plan, table))
        if self.facts.sheet:
            print_notices(sheet_notices(plan, table, self.facts.sheet))
        first = first_steps(table, self.fill, self.baseline, self.row_step)
        common = steps_of(table, self.methods) if self.methods else (DEFAULT_STEP,)
        own = defaultdict[int, Chain](tuple)
        for name, text in self.own_steps:
            for position in _positions(table, plan, [name]):
                own[position] += steps_of(table, [text])
        steps = [*first, *common, *(step for chain in own.values() for step in chain)]
        RowPicker(table, plan).check_typed(
            [*plan.rows.rules, *(r for step in steps for r in step.rules)]
        )
        rates = rates_of(plan)
        divisors = {p for rate in rates.values() for p in rate.positions if plan[p].ticked}
        named = (plan.inputs - divisors).union(*(step.positions for step in steps))
        chosen = {*_positions(table, plan, self.names), *own}
        if self.facts.sheet and not self.names:
            # A term that is ticked only to be reversed has no steps, and gets none.
            chosen |= _measurements(plan, named, (), own) - {
                p for p in plan.terms if plan[p].lower_is_better and not plan.chain(p)
            }
        elif not chosen:
            chosen = _measurements(
                plan, named, plan.empty_or_constant if any(map(is_filter, common)) else ()
            )
        if self.methods and chosen <= {*own, *plan.scores}:
            print_notices([_UNUSED_METHODS])
        if (target := plan.target) is not None:
            check_suits_target(plan[target].name, own.get(target, ()))
        chains = dict.fromkeys(sorted(chosen.difference(plan.scores).union(own)), (*first, *common))
        labels = plan.columns.where(lambda facts: not facts.can_be_scaled)
        for position in chains.keys() & {*own, *rates, *labels}:
            # Labels take no part in the steps for all numbers.
            before = first if plan[position].can_be_scaled and position < plan.width else ()
            rate = (rates[position],) if position in rates else ()
            chains[position] = (*rate, *before, *own.get(position, common))
        plan = with_chains(plan.with_ticks(set(plan.ticked) - chosen, False), chains)
        plan = with_direction(plan, [p for p in plan.terms if plan[p].lower_is_better], True)
        _check_chains(plan, chains)
        if first and not plan.ticked:
            print_notices(
                [warning("--fill, --baseline and --rows need columns. Name them with -c.")]
            )
        return judge_codes(table, plan)

    def _with_scores(self, table: Table, plan: Plan) -> Plan:
        """A --score with the name of one of the sheet's takes its place."""
        in_sheet = {plan[position].name for position in plan.scores}
        for name, how, terms in self.scores:
            if name not in in_sheet:
                plan = with_scores(table, plan, [(name, how, terms)], ())
            elif score := with_scores(table, plan, [(f"{name} ", how, terms)], ())[-1].score:
                plan = with_scores_changed(plan, {plan.names.index(name): score})
        return with_scores(table, plan, (), self.ranks)

    def replaced_in(self, table: Table) -> set[int]:
        """Foresee the columns that are scaled, and of which nothing but the numbers is needed."""
        steps = (
            *first_steps(table, self.fill, self.baseline, self.row_step),
            *steps_of(table, self.texts),
        )
        plan = Plan.default_for(table)
        if self.facts.sheet:
            try:
                plan = with_sheet(plan, table, self.facts.sheet)
            except Refusal:  # a column may have its first number in a later part
                raise NotInParts from None
        plan = self._with_scores(table, plan)
        found = row_plan(table, self.rules).positions.union(
            plan.inputs, *(s.positions for s in steps)
        )
        found.update(p for p in plan.customised if plan.kind_of(p) is not Kind.NUMBER)
        found.update(plan.time_columns, self.facts.positions_in(table))
        if any(step.method.admits_labels(step.settings) for step in steps):
            return set()
        names = [*self.names, *(name for name, _ in self.own_steps)]
        named = {position for name in names for position in find_name(name, table.names)}
        return (named or set(plan.ticked)) - found


@click.command()
@click.argument("data", type=FILE)
@click.option("-o", "--output", type=FILE, required=True, help="Text, xlsx, parquet, sav or dta.")
@click.option("-c", "--column", "names", multiple=True, help="Default: all measurements.")
@step_options
@fact_options
@row_options
@score_options
@click.option("--save-recipe", "recipe_path", type=FILE, help="Also save the recipe here.")
@writing_options
@reading_options
def scale(data: Path, output: Path, recipe_path: Path | None, **options: Any) -> None:
    """Scale the columns of DATA, and leave every other cell as it is."""
    blank_impossible, writing = options["blank_impossible"], export_options(options)
    tables = ResultTables(options.pop("save_ranking"), options.pop("save_scales"))
    sheet_path = options["sheet_path"]
    options["rules"] = {key: options.pop(key) for key in ROW_KEYS}
    options["facts"] = FactOptions.taken_from(options)
    request = _Request(**{key: options.pop(key) for key in _Request.__annotations__})
    check_methods(request.texts)
    with ThreadPoolExecutor(1) as importer, progress_bar("Reading") as progress:
        ids = {text.partition(":")[0].strip().lower() for text in request.texts}
        if not request.methods or any(method.id in ids for method in MAIN_METHODS):
            importer.submit(
                import_module, "sklearn.preprocessing"
            )  # a second saved on a large file
        in_parts = FileFormat.named(output.suffix).takes_parts and not request.facts.need_all_cells
        is_lean = in_parts and not (tables.ranking or writing.beside)
        reading = read_options(options)
        table = _read(data, reading, progress, request.replaced_in if is_lean else None)
    print_notices(table.notices)
    plan = request.plan(table)
    if not table.source.columns_without_text <= set(plan.ticked):  # the first part did not tell
        table = read_table(data, reading)
    plan = plan.with_impossible_blank(plan.results, blank_impossible)
    with progress_bar("Learning") as progress:
        scaling = fit(table, plan, progress).accepted()
    print_notices(scaling.notices)
    destination = Destination(
        output, scaling, recipe_path=recipe_path, with_values=True
    ).checked_for_batch()
    tables.check(destination, sheet_path)
    with progress_bar("Writing") as progress:
        notices = export_table(destination, writing, progress)
        notices += tables.save(scaling, progress)
    print_notices(notices)


def _read(
    data: Path,
    options: ReadOptions,
    progress: Progress,
    replaced_in: Callable[[Table], set[int]] | None,
) -> Table:
    if replaced_in:
        with suppress(NotInParts):
            return read_compact(data, options, progress, replaced_in)
    return read_table(data, options, progress)


def _positions(table: Table, plan: Plan, names: Iterable[str]) -> list[int]:
    return [p for name in names for p in scores_named(plan, name) or table.positions_of(name)]


def _check_chains(plan: Plan, chains: Mapping[int, Chain]) -> None:
    """Refuse steps that a column cannot take, and a reference that none of them uses."""
    unusual = plan.columns.where(lambda facts: facts.is_rank or not facts.can_be_scaled)
    for position in sorted(chains.keys() & {*unusual, *plan.grouping, *plan.dropped}):
        column, shown, chain = plan[position], excerpt(plan[position].name), chains[position]
        if position in plan.grouping:
            raise Refusal(error("{column} gives the groups, so it cannot be scaled.", column=shown))
        if position in plan.dropped:
            raise Refusal(error("{column} is dropped, so it cannot be scaled.", column=shown))
        if column.is_rank:
            wording = "{column} is a rank, which takes no steps. Give them to its score."
            raise Refusal(error(wording, column=shown))
        is_empty = column.role.is_empty  # ticked only for a filter
        if not (column.can_be_scaled or (column.ticked and (is_empty or admit_labels(chain)))):
            check_numeric(column, shown)
    steps = plan.active_steps.values()
    used = (plan.rows.reference_of(step) for step in steps if step.is_learning)
    if plan.rows.reference and plan.rows.reference not in used:
        raise Refusal(_UNUSED_REFERENCE)


def _why_skipped(plan: Plan, position: int, named: frozenset[int]) -> object:
    if position == plan.target:
        return "the target"
    if (kind := plan.kind_of(position)) is not plan[position].role.kind:
        return kind.id
    return "in a rule" if position in named else plan[position].role.label


def _measurements(
    plan: Plan, named: frozenset[int], poor: Sequence[int], own: Iterable[int] = ()
) -> set[int]:
    """Give the columns to scale when none is named, and say which numeric ones are skipped."""
    chosen = {*plan.ticked, *poor} - named - plan.dropped - {plan.target} | {*own}
    others = [p for p in plan.numeric if p not in chosen]
    reasons = [f"{excerpt(plan[p].name)} ({_why_skipped(plan, p, named)})" for p in others[:41]]
    skipped = truncated_list(reasons, 40)
    if not chosen and not plan.scores:
        wording = "No column looks like measurements: {columns}. Name those to scale with -c."
        raise Refusal(error(wording, columns=skipped))
    if any(plan[p].role is not Role.WELL for p in others):
        print_notices(
            [note("Not scaled: {columns}. Use -c to choose the columns.", columns=skipped)]
        )
    return chosen
