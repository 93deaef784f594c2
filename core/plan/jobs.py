"""The six jobs that people mean by "normalise", and each field's usual settings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.base.messages import Message, note, phrase
from core.plan.facts import DEFAULT_STEPS, ColumnFacts
from core.plan.plan import Plan
from core.plan.score import Fill, RowStep
from core.plan.step import KindOfSd, Step


@dataclass(frozen=True)
class Job:
    id: str
    label: Message
    next_step: Message  # what is set, and what is left for the user to say
    sd: KindOfSd
    steps: tuple[Step, ...]
    reason: Message | None = None  # why those steps suit every column, whatever its shape
    fill: Fill | None = None
    row_step: RowStep | None = None
    has_scores: bool = False
    scales_columns: bool = True
    starts_from_first_row: bool = False
    usual_method: str | None = None  # is offered beside the main ones

    def steps_for(self, steps: tuple[Step, ...]) -> tuple[Step, ...]:
        """Keep what the user has added to its method, such as goalposts or a reversed item."""
        if self.row_step:  # its columns are compared within each row, so none may differ
            return self.steps
        is_usual = steps[-1].method.id in (self.steps[-1].method.id, self.usual_method)
        return steps if is_usual else self.steps


_JOBS = (
    Job(
        "learning",
        phrase("Machine learning"),
        note(
            "Blanks get their column's median, and each column becomes z-scores. Next, right-click "
            "the column to predict and mark it, and split the rows into train and test."
        ).settled_by("rows"),
        "population",
        DEFAULT_STEPS,
        fill=Fill("median"),
    ),
    Job(
        "survey",
        phrase("A survey"),
        note(
            "The items stay as they are, and SDs match SPSS and R. Next, reverse the items that "
            "run the other way, and add a score."
        ).settled_by("score"),
        "sample",
        DEFAULT_STEPS,
        phrase("Surveys report z-scores or T-scores, whatever the shape."),
        has_scores=True,
        scales_columns=False,
        usual_method="reverse",
    ),
    Job(
        "index",
        phrase("An index"),
        note(
            "Each indicator goes from 0 to 1. Next, type its goalposts, tick “Lower is better” "
            "where it is, and add a score."
        ).settled_by("score"),
        "sample",
        (Step.read("minmax:clip=true"),),
        phrase("Indicators can be weighted and added once they all have the same range."),
        has_scores=True,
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
        fill=Fill("fifth"),
        row_step=RowStep("sum", times=1000.0),  # as MetaboAnalyst's normalisation by sum
        usual_method="pareto",
    ),
    Job(
        "plates",
        phrase("Lab plates"),
        note(
            "Each reading becomes a percentage of the mean. Next, say which column gives the "
            "plate, and which rows are the controls and the blanks."
        ).settled_by("rows"),
        "sample",
        (Step.read("ratio"),),
        phrase("Percent of control makes plates comparable."),
        usual_method="ratio",
    ),
    Job(
        "series",
        phrase("A time series"),
        note(
            "Each series starts at 100 in its first row. If several are stacked in one column, say "
            "which column names them."
        ).settled_by("rows"),
        "sample",
        (Step.read("ratio"),),
        phrase("Series can be compared once they all start at 100."),
        starts_from_first_row=True,
        usual_method="ratio",
    ),
)
JOBS = {job.id: job for job in _JOBS}


def job_of(plan: Plan) -> Job | None:
    return JOBS.get(plan.job or "")


def set_up(plan: Plan, job: Job | None) -> Plan:
    """Put a job's usual settings in place of the plan's. Its scores and rules for rows stay."""
    old, rows = job_of(plan), plan.rows
    if old and old.starts_from_first_row and rows.reference == "first":
        rows = replace(rows, reference=())
    if job and job.starts_from_first_row and not rows.reference:
        rows = replace(rows, reference="first")
    plan = replace(plan, rows=rows, fill=job.fill if job else None, job=job.id if job else None)
    plan = plan.with_row_step(job.row_step if job else None)
    plan = plan.changed(set(plan.scalable).difference([plan.target]), ColumnFacts.tick_restored)
    if job is None:
        return plan.changed(plan.ticked, lambda column: column.with_steps(DEFAULT_STEPS))

    def for_the_job(column: ColumnFacts) -> ColumnFacts:
        column = column.with_steps(job.steps_for(column.steps))
        is_scaled = job.scales_columns or column.steps[0].method.id == job.usual_method
        return column if is_scaled else column.auto_unticked()

    return plan.matching(job.sd).changed(plan.ticked, for_the_job)


def place_for(step: Step, steps: Sequence[Step], plan: Plan) -> int:
    """Give where a new step belongs: last, but an index takes a logarithm before its goalposts."""
    ends_in_goalposts = plan.job == "index" and bool(steps and steps[-1].method.goalposts)
    return len(steps) - 1 if ends_in_goalposts and step.method.changes_shape else len(steps)
