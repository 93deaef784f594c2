"""The six jobs that people mean by "normalise", and each field's usual settings."""

import re
from dataclasses import dataclass, replace

from core.base.messages import Message, note, phrase
from core.plan.edits import added, all_ticked, with_scalers
from core.plan.facts import ColumnFacts
from core.plan.plan import DEFAULT_STEP, Plan
from core.plan.rules import FIRST, is_first
from core.plan.step import KindOfSd, Step, is_filter
from core.plan.well_roles import WellRole, has_controls, steps_for
from core.recipe.recipe import Recipe
from core.steps import Family
from core.table.plate_list import has_wells
from core.table.table import Table
from core.table.wells import plate_column

DEFAULT_STEPS = (DEFAULT_STEP,)
_NAMED_AS_CHANGE = re.compile(
    r"""(?xi) (^|[\W_]) (change|chg|returns?|growth|delta|diff|yoy|mom|qoq|\+/-|±
    | var\.?\ ?% | %\ ?var | variation|variación|variazione|variação|évolution|rendement
    | veränderung|änderung|thay\ đổi|تغییر|تغییرات|промяна|изменение|изм\.) ($|[\W_])"""
)
_MARK_WELLS = note(
    "Each reading becomes a percentage of its plate's mean. Next, drag over the controls and the "
    "blanks under Plates, or choose their rows by a column."
).with_option("rows")
_MARK_BLANKS = note(
    "The controls are at 100. If some wells are blanks, click Blank under Plates, and drag over "
    "them. Then export."
)
_T_SCORES = note(
    "The score can be exported as it is. For T-scores, select it, add the step z-scores, and click "
    "T-scores on its card."
)
_BRIDGE_GAPS = note(
    "To bridge gaps, add a step that fills blanks. If several series are stacked in one column, "
    "say which column names them."
).with_option("rows")
_ATTACH_CLASSES = note(
    "Each row is now a sample. Next, attach your sample sheet, to see the classes in the PCA."
).with_option("attach")
_DROP_POOR = note(
    "The samples are filled, normalised by their sum, logged and Pareto scaled. To leave out peaks "
    "that are mostly missing, add the step “Drop poor columns”. Then export."
).with_option("step")


@dataclass(frozen=True)
class Job:
    id: str
    label: Message
    next_step: Message  # what is set, and what is left for the user to say
    sd: KindOfSd
    scalers: tuple[Step, ...]
    reason: Message | None = None  # why those steps suit every column, whatever its shape
    preparation: tuple[Step, ...] = ()  # the steps before those
    has_scores: bool = False
    has_items: bool = False  # the parts of its scores are a scale's items, which should agree
    builds_an_index: bool = False  # its top score is ranked, and the parts need not agree
    feeds_a_model: bool = False
    uses_plates: bool = False  # it reads grids as wells, and learns from each plate's controls
    scales_columns: bool = True
    starts_from_first_row: bool = False
    view: str | None = None  # the plot that it opens on
    usual_method: str | None = None  # is offered beside the main ones
    presets: tuple[Step, ...] = ()  # its field's settings, for steps that the user may add

    @property
    def compares_columns(self) -> bool:
        """Whether its columns are compared within each row, so that none may differ."""
        return any(step.method.works_across_columns for step in self.preparation)

    def scalers_for(self, steps: tuple[Step, ...]) -> tuple[Step, ...]:
        """Keep what the user has added to its method, such as goalposts or a reversed item."""
        if self.compares_columns or not steps:
            return self.scalers
        is_usual = steps[-1].method.id in (self.scalers[-1].method.id, self.usual_method)
        return steps if is_usual else self.scalers


_JOBS = (
    Job(
        "learning",
        phrase("Machine learning"),
        note(
            "Blanks get the median, and numbers become z-scores. Next, work through the list under "
            "the steps, and export. Then open your test file, or split these rows if you have none."
        ).with_option("rows"),
        "population",
        DEFAULT_STEPS,
        preparation=(Step.read("fill:how=median"),),
        feeds_a_model=True,
    ),
    Job(
        "survey",
        phrase("A survey"),
        note(
            "The items stay as they are, and SDs match SPSS and R. Next, add a score. Any item "
            "that runs the other way is then pointed out."
        ).with_option("score"),
        "sample",
        DEFAULT_STEPS,
        phrase("Surveys report z-scores or T-scores, whatever the shape."),
        has_scores=True,
        has_items=True,
        scales_columns=False,
        usual_method="reverse",
    ),
    Job(
        "index",
        phrase("An index"),
        note(
            "Each indicator goes from 0 to 1. Next, select each in turn: tick “Lower is better” "
            "where it is, and add a step to divide a total by the population, or to log a skewed "
            "one. Then add a score."
        ).with_option("score"),
        "sample",
        (Step.read("minmax:clip=true"),),
        phrase("Indicators can be weighted and added once they all have the same range."),
        has_scores=True,
        builds_an_index=True,
    ),
    Job(
        "omics",
        phrase("Omics"),
        note(
            "Values below detection are filled, each row is divided by its sum, and every column "
            "gets a generalised log and Pareto scaling. Each row must be one sample."
        ),
        "sample",
        (Step.read("glog"), Step.read("pareto")),
        phrase("One method serves all columns, so that they stay comparable."),
        # As MetaboAnalyst's normalisation by sum.
        preparation=(Step.read("fill:how=fifth"), Step.read("rows-sum:times=1000")),
        view="row_map",
        usual_method="pareto",
        presets=(Step.read("filter:blanks=0.5,zeros=true"),),  # a peak that is not found is 0
    ),
    Job(
        "plates",
        phrase("Lab plates"),
        note(
            "Each reading becomes a percentage of the mean. Next, say which column gives the "
            "plate, and which rows are the controls and the blanks."
        ).with_option("rows"),
        "sample",
        (Step.read("ratio"),),
        phrase("Percent of control makes plates comparable."),
        uses_plates=True,
        view="plates",
        usual_method="ratio",
    ),
    Job(
        "series",
        phrase("A time series"),
        note(
            "Each series starts at 100 at its earliest time. {advice}", advice=_BRIDGE_GAPS
        ).with_option("rows"),
        "sample",
        (Step.read("ratio"),),
        phrase("Series can be compared once they all start at 100."),
        starts_from_first_row=True,
        view="over_time",
        usual_method="ratio",
    ),
)
JOBS = {job.id: job for job in _JOBS}


def job_of(plan: Plan) -> Job | None:
    return JOBS.get(plan.job or "")


def is_index(plan: Plan) -> bool:
    return bool((job := job_of(plan)) and job.builds_an_index)


def lacks_controls(plan: Plan) -> bool:
    """Whether its results would pass for percent of control, though no controls are marked."""
    if plan.use or not ((job := job_of(plan)) and job.uses_plates) or has_controls(plan):
        return False
    return any(step.method.id == job.usual_method for step in plan.active_steps.values())


def trains_a_model(recipe: Recipe) -> bool:
    """Whether a test file may follow, which needs the very numbers that are learned here."""
    job = JOBS.get(recipe.job or "")
    return recipe.target is not None or bool(job and job.feeds_a_model)


def next_step_of(plan: Plan, table: Table) -> Message | None:
    """Say what is left of the plan's job, until the plan shows that it is done."""
    job = job_of(plan)
    if job is None or plan.use:
        return None
    if job.has_scores and plan.scores:
        is_raw = not any(plan[score].ticked and plan.scalers(score) for score in plan.scores)
        return _T_SCORES if job.has_items and is_raw else None
    if job.compares_columns and table.source.transposed:
        if not (table.source.attached or table.source.transposed.label_rows):
            return _ATTACH_CLASSES
        return None if any(map(is_filter, plan.active_steps.values())) else _DROP_POOR
    if job.uses_plates:
        if not has_controls(plan):
            return _MARK_WELLS if has_wells(table) else job.next_step
        lacks_blanks = has_wells(table) and not steps_for(plan, WellRole.BLANK)
        return _MARK_BLANKS if lacks_blanks else None
    if job.starts_from_first_row:
        has_fill = any(s.method.family is Family.FILL for s in plan.active_steps.values())
        bases = {plan.rows.reference_of(s) for s in plan.active_steps.values()}
        left = job.next_step if FIRST in bases else _BRIDGE_GAPS
        return None if has_fill or plan.rows.groups else left
    return job.next_step


def for_each_plate(plan: Plan, table: Table) -> Plan:
    """Group by the column that names the plates, unless there are groups already."""
    if plan.rows.groups or (plate := plate_column(table)) is None:
        return plan
    return plan.with_rows(replace(plan.rows, groups=(plate,)))


def set_up(plan: Plan, job: Job | None, table: Table | None = None) -> Plan:
    """Put a job's usual settings in place of the plan's. Its scores and comparisons stay."""
    old, rows = job_of(plan), plan.rows
    if old and old.starts_from_first_row and is_first(rows.reference):
        rows = replace(rows, reference=())
    if job and job.starts_from_first_row and not rows.reference:
        rows = replace(rows, reference=FIRST)
    plan = replace(plan, rows=rows, job=job.id if job else None)
    if table and job and job.uses_plates:
        plan = for_each_plate(plan, table)
    numbers = all_ticked(plan)  # the fills of labels belong to their encoding, which stays
    plan = plan.with_steps(
        replace(p, columns=p.columns.intersection(range(plan.width)) - numbers)
        if p.step.method.family in (Family.FILL, Family.ROWS)
        else p
        for p in plan.steps
    )
    unticked = plan.columns.where(lambda column: column.is_auto_unticked and column.can_be_scaled)
    freed = set(unticked).difference([plan.target], plan.inputs, plan.scores)
    plan = plan.changed(freed, ColumnFacts.tick_restored)
    ticked = list(filter(numbers.__contains__, plan.ticked))
    if job is None:
        return with_scalers(plan, dict.fromkeys(ticked, DEFAULT_STEPS))
    scalers = dict.fromkeys(ticked, job.scalers)
    for alike in plan.grouped_by_steps(ticked):
        scalers |= dict.fromkeys(alike, job.scalers_for(plan.scalers(alike[0])))
    plan = with_scalers(plan.with_sd(job.sd), scalers)
    for step in job.preparation:
        plan = added(plan, step, numbers)
    if job.starts_from_first_row:  # a change is relative already, and may start at 0
        changes = (p for p in ticked if _NAMED_AS_CHANGE.search(plan.names[p]))
        plan = plan.changed(changes, ColumnFacts.auto_unticked)
    if job.scales_columns:
        return plan
    unusual = (
        c
        for c in plan.grouped_by_steps(ticked)
        if plan.scalers(c[0])[0].method.id != job.usual_method
    )
    others = set[int]().union(*unusual)
    # Unticked, words would go out as words, and a reversed item as it was.
    if recoded := sorted(others & {*plan.columns.where(lambda c: c.words or c.lower_is_better)}):
        plan, others = with_scalers(plan, dict.fromkeys(recoded, ())), others.difference(recoded)
    return plan.changed(others, ColumnFacts.auto_unticked)
