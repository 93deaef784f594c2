"""What the job, the steps and the scores ask in dialogs, and tell the document."""

from collections.abc import Collection
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from core.base.messages import excerpt, note, truncated_list
from core.plan.jobs import Job, job_of
from core.plan.plan import TOO_MANY_STEPS, Plan
from core.plan.score_edits import possible_terms, rank_of, unused_results
from core.plan.step import MAX_STEPS
from core.table.table import Table
from gui.dialogs.picker import StepPicker
from gui.dialogs.score import ScoreDialog
from gui.dialogs.step_scope import StepScopeDialog
from gui.language.translate import tr
from gui.state.document import Document
from gui.state.edit_queue import EditResult
from gui.state.loading import reading_for, ready_for_job, set_up_job
from gui.state.step_edits import StepEdits

_RANK_MOVED = note(
    "{score} now has the rank, in place of {ranks}. To rank a part too, choose Change… on its card."
)


class StepCommands(QObject):
    step_chosen = Signal(int)  # its place among the current column's
    ranking_added = Signal()

    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__(window)
        self._window, self._document = window, document

    def choose_job(self, job: Job | None) -> None:
        document, step, rereads = self._document, tr("choice of the job"), False

        def change(plan: Plan, table: Table) -> EditResult:
            nonlocal rereads
            is_new = job is not job_of(plan)
            rereads = is_new and reading_for(plan, job, table) is not None
            return set_up_job(plan, job, table) if is_new and not rereads else (plan, [])

        def reread() -> None:
            if rereads and (table := document.table):
                document.replace_table(step, partial(ready_for_job, document.plan, job, table))

        document.edit_queue.add(step, change)
        document.edit_queue.when_empty(reread)

    def add_score(self) -> None:
        plan, selected = self._document.plan, self._document.selected
        position = len(plan.columns)
        terms = set(possible_terms(plan, position)).intersection(selected)
        if len(terms) < 2:  # a questionnaire's next scale has nothing to do with the last
            job = job_of(plan)
            terms = set(unused_results(plan) if job is None or job.scales_columns else ())
        self._ask(tr("added score"), position, terms if len(terms) > 1 else ())

    def change_score(self, position: int) -> None:
        self._ask(tr("change of a score"), position)

    def allow_blanks(self, position: int) -> None:
        self._ask(tr("change of a score"), position, allows_blanks=True)

    def add_step(self) -> None:
        document, edits = self._document, StepEdits(self._document)
        if len(edits.indices) >= MAX_STEPS:
            document.report(TOO_MANY_STEPS)
            return
        picker = StepPicker(self._window, document)
        if not picker.run():
            return
        if picker.step is None:
            self.add_score()
        elif (chain_index := edits.add(picker.step, picker.columns)) is not None:
            self.step_chosen.emit(chain_index)

    def change_scope(self, chain_index: int) -> None:
        document = self._document
        if document.is_free():
            self.step_chosen.emit(chain_index)
            dialog = StepScopeDialog(self._window, document, chain_index)
            if dialog.run():
                document.change_plan(tr("change of a step's columns or rows"), dialog.plan)
                document.limit_to_selection(dialog.is_narrowed)

    def _ask(
        self, step: str, position: int, terms: Collection[int] = (), *, allows_blanks: bool = False
    ) -> None:
        document = self._document
        assert document.table
        dialog = ScoreDialog(self._window, document.table, document.plan, position, terms)
        if allows_blanks:
            dialog.allow_blanks()
        if dialog.run():
            before, names = document.plan.scores, document.plan.names[document.plan.width :]
            had_rank = position in before and rank_of(document.plan, position)
            document.change_plan(step, plan := dialog.plan)
            is_new = position not in before
            position = plan.names.index(dialog.name) if is_new else position
            document.select(position)
            if rank_of(plan, position) and not had_rank:
                self.ranking_added.emit()
            if is_new and (gone := [excerpt(name) for name in names if name not in plan.names]):
                ranks, score = truncated_list(gone), excerpt(dialog.name)
                document.report(_RANK_MOVED.with_values(score=score, ranks=ranks))
