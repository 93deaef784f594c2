"""What the job and the stages ask in dialogs, and tell the document."""

from collections.abc import Collection

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from core.plan.jobs import Job, job_of, set_up
from core.plan.score_edits import possible_terms, unused_results
from gui.dialogs.profile import ProfileDialog
from gui.dialogs.score import ScoreDialog
from gui.language.translate import tr
from gui.state.document import Document


class StageCommands(QObject):
    score_added = Signal()

    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__(window)
        self._window, self._document = window, document

    def choose_job(self, job: Job | None) -> None:
        document = self._document
        if (job.id if job else None) != document.plan.job:
            document.adopt(tr("choice of the job"), set_up(document.plan, job))
            document.report(*[job.next_step] if job else [])

    def add_score(self) -> None:
        plan, selected = self._document.plan, self._document.selected
        position = len(plan.columns)
        terms = set(possible_terms(plan, position)).intersection(selected)
        if len(terms) < 2:  # a questionnaire's next scale has nothing to do with the last
            job = job_of(plan)
            terms = set(unused_results(plan) if job is None or job.scales_columns else ())
        if self._ask(tr("added score"), position, terms if len(terms) > 1 else ()):
            self.score_added.emit()

    def change_score(self, position: int) -> None:
        self._ask(tr("change of a score"), position)

    def choose_profile(self) -> None:
        document = self._document
        if document.table and document.is_free():
            dialog = ProfileDialog(self._window, document.table, document.plan, document.files)
            if dialog.run():
                document.adopt(tr("evening out"), dialog.plan)

    def _ask(self, step: str, position: int, terms: Collection[int] = ()) -> bool:
        document = self._document
        assert document.table
        dialog = ScoreDialog(self._window, document.table, document.plan, position, terms)
        if is_confirmed := dialog.run():
            document.adopt(step, dialog.plan)
            document.select(position)
        return is_confirmed
