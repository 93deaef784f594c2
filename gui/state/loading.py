"""What a worker does between reading a table and showing it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from core.base.messages import Message, Refusal
from core.base.progress import Progress, stage
from core.plan.answer_sets import notices_on_words
from core.plan.facts import ColumnFacts
from core.plan.jobs import Job, set_up
from core.plan.plan import Plan
from core.preview.table import Preview, next_preview
from core.reading.read import read_table
from core.reading.samples import has_samples_in_columns
from core.reading.transposing import describing_columns, offer_to_transpose
from core.reuse.session import Resumed, read_another_way
from core.table.read_options import ReadOptions
from core.table.table import Table
from gui.state.history import State

_READING_SHARE, _WHILE_SCALING = 0.9, 0.95  # of the progress bar


def set_up_job(plan: Plan, job: Job | None, table: Table) -> tuple[Plan, list[Message]]:
    """Set a job up, and say what the table needs before that job can be done on it."""
    plan = set_up(plan, job, table)
    if job and job.compares_columns and (offer := offer_to_transpose(table)):
        describing = describing_columns(table) if has_samples_in_columns(table) else []
        return plan.changed(set(describing) & set(plan.ticked), ColumnFacts.auto_unticked), offer
    return plan, notices_on_words(table, plan) if job and job.has_scores else []


def reading_for(plan: Plan, job: Job | None, table: Table) -> ReadOptions | None:
    """Give the other reading that a job needs, unless work on the present rows would be lost."""
    if job is None or table.corrections or plan.omitted or table.source.attached:
        return None
    if job.compares_columns and has_samples_in_columns(table):
        return replace(table.source.options, transpose=True)
    if job.uses_plates and any(notice.option == "plates" for notice in table.notices):
        return replace(table.source.options, plates=True)
    return None


def ready_for_job(plan: Plan, job: Job | None, table: Table, progress: Progress) -> Resumed:
    """Set a job up, on another reading of the file if it needs that."""
    news = list[Message]()
    if options := reading_for(plan, job, table):
        try:
            other = read_table(table.source.origin, options, progress)
            table, plan, news = read_another_way(table, plan, other)
        except Refusal as refusal:
            news = [replace(refusal.message, option=None)]
    plan, needs = set_up_job(plan, job, table)
    return Resumed(table, plan, [*news, *needs])


def first_state(
    read: Callable[[Progress], Resumed], already_shown: Sequence[Message], progress: Progress
) -> tuple[State, list[Message]]:
    """Give the table with its first columns worked out, and any news beyond its own notices."""
    table, plan, news = read(stage(progress, 0, _READING_SHARE))
    news = [*news, *(notice for notice in notices_on_words(table, plan) if notice not in news)]
    progress(_WHILE_SCALING)
    preview = next_preview(table, plan, Preview(), plan.default_column)
    if news:
        news += [notice for notice in table.notices if notice not in (*already_shown, *news)]
    return State(table, plan, preview), news
