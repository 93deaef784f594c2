"""What the Recipe menu does."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from core.base.memory import give_back_freed_memory
from core.base.messages import Message, Refusal, Severity, note, phrase
from core.base.progress import Progress
from core.pipeline.codes import judge_codes
from core.pipeline.rows import RowSets
from core.pipeline.scaling import fit
from core.plan.jobs import job_of
from core.plan.plan import Plan
from core.plan.recipe_use import RecipeUse
from core.reading.read import read_table
from core.recipe.learned_numbers import LearnedNumbers, learned_numbers
from core.recipe.reading import load_recipe
from core.recipe.recipe import Recipe
from core.reuse.converting import BatchJob
from core.reuse.pairing import Pairing
from core.reuse.reading_alike import reading_for
from core.reuse.refitting import learned_again
from core.reuse.session import Resumed, read_another_way
from core.reuse.suggestion import Suggestion, suggestions_for
from core.reuse.training_file import with_numbers
from core.writing.export import ExportOptions
from gui.commands.recipe_notice import CHOOSE_TRAINING_FILE, ONLY_STEPS, AcceptedOffer, RecipeNotice
from gui.commands.saving import SavingCommands
from gui.dialogs.batch import BatchDialog
from gui.dialogs.checkup import CheckupDialog
from gui.dialogs.code import CodeDialog
from gui.dialogs.files import choose_source, name_filter, table_filter
from gui.dialogs.numbers import NumbersDialog
from gui.dialogs.rows import RowsDialog
from gui.kit.notice_line import NoticeLine
from gui.language.translate import tr
from gui.state import outputs
from gui.state.document import Document
from gui.state.preferences import Preferences
from gui.state.sessions import Sessions


class RecipeCommands(QObject):
    sheet_requested = Signal()  # the table lacks the columns of an attached sheet

    def __init__(
        self,
        window: QWidget,
        document: Document,
        preferences: Preferences,
        banner: NoticeLine,
        saving: SavingCommands,
        sessions: Sessions,
    ) -> None:
        super().__init__(window)
        self._window, self._document, self._banner = window, document, banner
        self._preferences, self._saving, self._sessions = preferences, saving, sessions
        self.notice = RecipeNotice(self, document, banner)
        self.notice.checkup_requested.connect(self.check_again)
        self.notice.learning_requested.connect(self.learn_again)
        self.notice.suggestion_taken.connect(self.take)
        document.table_changed.connect(self._look_for_use)
        document.recipe_saved.connect(self._remember)

    def shut_down(self) -> None:
        self._document.table_changed.disconnect(self._look_for_use)  # the document lives on
        self._document.recipe_search.cancel()

    def take(self, request: AcceptedOffer) -> None:
        """Follow a suggestion. The check-up shows only if it has something to ask or to warn of."""
        document, table, plan = self._document, self._document.table, self._document.plan
        assert table
        if not request.use.recipe.has_numbers:
            learn = self._ask_for_numbers if request.asks_for_training_file else self._get_numbers
            learn(request.use, lambda use: self.take(replace(request, use=use)))
            return
        if self._reads_again(request.use, partial(self.take, request)):
            return

        def checked(progress: Progress) -> tuple[Plan, list[Message]] | None:
            pairing = Pairing.of(table, plan, request.use).with_choices(request.choices)
            following = pairing.plan()
            notices = fit(table, following, progress).accepted().notices
            is_clear = all(notice.severity is Severity.NOTE for notice in notices)
            return (following, pairing.notices) if is_clear else None

        def done(result: tuple[Plan, list[Message]] | None) -> None:
            if result and document.plan is plan:
                self._follow(result[0], request, result[1])
            else:
                self._check_up(request)

        if document.is_free():
            document.files.start(tr("Reading the recipe"), checked, done, lambda _: done(None))

    def choose(self, *, backwards: bool) -> None:
        if path := self._ask_for_recipe():
            self.use(path, backwards=backwards)

    def use(self, path: Path, *, backwards: bool = False) -> None:
        if self._document.table is None:
            wording = phrase(
                "{file} looks like a recipe. Open the table to scale first, then drop it again."
            )
            self._document.report(note(wording, file=path.name))
        else:
            self._read(path, lambda recipe: self._use(RecipeUse(recipe, path, backwards)))

    def check_again(self) -> None:
        if (use := self._document.plan.use) and not self._document.files.task:
            self._check_up(AcceptedOffer(use))

    def relearn_current(self) -> None:
        if use := self._document.plan.use:
            self.learn_again(use)

    def use_on_many(self) -> None:
        table, plan = self._document.table, self._document.plan
        if table and plan.use:
            self._run_batch(BatchJob.like(table, plan, plan.use))
        elif path := self._ask_for_recipe():
            self._read(path, lambda recipe: self._use_on_many(RecipeUse(recipe, path)))

    def learn_again(self, use: RecipeUse, paired: Plan | None = None) -> None:
        """Repeat a recipe's whole procedure on the open table."""
        document, table, plan = self._document, self._document.table, self._document.plan
        assert table
        if not paired and self._reads_again(use, partial(self.learn_again, use)):
            return

        def work(_: Progress) -> tuple[Plan, RowSets]:
            again = learned_again(table, paired or Pairing.of(table, plan, use).plan())
            return again, RowSets.of(table, again)  # which refuses rules that it cannot follow

        def done(result: tuple[Plan, RowSets]) -> None:
            again, rows = result
            self._adopt(again, use, tr("learning again"))
            self.notice.drop_offers()
            document.report(*rows.doubts)

        if document.is_free():
            document.files.start(tr("Learning"), work, done, document.refuse, locks=True)

    def choose_rows(self) -> None:
        document = self._document
        assert document.table
        dialog = RowsDialog(self._window, document.table, document.plan, document.files)
        if dialog.run():
            plan = judge_codes(document.table, dialog.plan)
            document.change_plan(tr("change of the rows"), plan)
            if not document.plan[document.current].ticked:
                document.move_to(document.plan.default_column)

    def show_numbers(self) -> None:
        document, table = self._document, self._document.table
        if not (table and self._saving.is_ready()):
            return

        def show(numbers: LearnedNumbers) -> None:
            target = self._saving.beside_source("_numbers.csv")
            NumbersDialog(self._window, numbers, table, target, document.files).run()

        outputs.with_recipe(document, learned_numbers, show)

    def show_code(self) -> None:
        document, table = self._document, self._document.table
        if not (table and self._saving.is_ready()):
            return

        def show(recipe: Recipe) -> None:
            stem = self._saving.beside_source("_recipe")
            origin, job = table.source.origin, job_of(document.plan)
            for_model = bool(job and job.feeds_a_model)
            CodeDialog(
                self._window, recipe, origin, stem, document.files, is_for_a_model=for_model
            ).run()

        outputs.with_recipe(document, lambda recipe: recipe, show)

    def _ask_for_recipe(self) -> Path | None:
        kinds = name_filter(tr("Recipes"), "*.json", or_any=True)
        return choose_source(self._window, tr("Choose a recipe"), self._preferences.folder, kinds)

    def _read(self, path: Path, then: Callable[[Recipe], None]) -> None:
        document = self._document
        if document.is_free():
            document.files.start(
                tr("Reading the recipe"), lambda _: load_recipe(path), then, document.refuse
            )

    def _use(self, use: RecipeUse) -> None:
        if use.recipe.has_numbers:
            self._check_up(AcceptedOffer(use))
        elif Suggestion(use).learns_again:
            self._document.report(ONLY_STEPS)
            self._banner.offer(tr("Learn again"), partial(self.learn_again, use))
            self._banner.offer(tr("Use the recipe"), partial(self._get_numbers, use, self._use))
        else:
            self._get_numbers(use, self._use)

    def _use_on_many(self, use: RecipeUse) -> None:
        if use.recipe.has_numbers or Suggestion(use).learns_again:
            self._run_batch(BatchJob(use, writing=ExportOptions.like(use.recipe.export)))
        else:
            self._get_numbers(use, self._use_on_many)

    def _get_numbers(
        self, use: RecipeUse, then: Callable[[RecipeUse], None], chosen: Path | None = None
    ) -> None:
        """Give a recipe of steps the numbers of its training file."""
        document, sessions = self._document, self._sessions

        def learn(progress: Progress) -> RecipeUse:
            sessions.wait()
            learned = with_numbers(use, chosen, sessions.store, progress)
            give_back_freed_memory()  # the training table's
            return learned

        def refused(refusal: Refusal) -> None:
            document.refuse(refusal)
            self._banner.offer(tr(CHOOSE_TRAINING_FILE), partial(self._ask_for_numbers, use, then))

        if document.is_free():
            sessions.write_now()
            document.report()
            document.files.start(tr("Learning"), learn, then, refused, locks=True)

    def _ask_for_numbers(self, use: RecipeUse, then: Callable[[RecipeUse], None]) -> None:
        title = tr("Choose the file that {name} was made from", name=use.path.name)
        if chosen := choose_source(self._window, title, use.path.parent, table_filter()):
            self._get_numbers(use, then, chosen)

    def _check_up(self, request: AcceptedOffer) -> None:
        document, use = self._document, request.use
        assert document.table
        if self._reads_again(use, partial(self._check_up, request)):
            return
        remarks = self._sessions.if_outdated(use)
        dialog = CheckupDialog(
            self._window,
            document.table,
            document.plan,
            use,
            document.files,
            request.choices,
            remarks,
        )
        if not dialog.run():
            if dialog.wants_sheet:
                self._after(self.sheet_requested.emit, partial(self._check_up, request))
            return
        if dialog.learns_again:
            self.learn_again(use, dialog.plan)
        else:
            self._follow(dialog.plan, request)

    def _reads_again(self, use: RecipeUse, then: Callable[[], None]) -> bool:
        """Start to read the table as the recipe's own was read, if that is another way."""
        old, plan = self._document.table, self._document.plan
        assert old
        if (reading := reading_for(use.recipe, old)) == old.source.options:
            return False

        def read(progress: Progress) -> Resumed:
            return read_another_way(old, plan, read_table(old.source.origin, reading, progress))

        self._after(partial(self._document.replace_table, tr("new reading"), read), then)
        return True

    def _after(self, change: Callable[[], None], then: Callable[[], None]) -> None:
        """Go on once the table has changed, if it does."""
        document, before = self._document, self._document.table
        change()

        def go_on() -> None:
            if document.files.task:
                return
            document.files.changed.disconnect(go_on)
            if document.table and document.table is not before:
                then()

        if document.files.task:
            document.files.changed.connect(go_on, Qt.ConnectionType.QueuedConnection)

    def _follow(self, plan: Plan, request: AcceptedOffer, remarks: Sequence[Message] = ()) -> None:
        self._adopt(plan, request.use)
        remarks = [*remarks, *self._sessions.if_outdated(request.use)]
        if request.exports:
            self._saving.export_at_once(remarks)
        elif remarks:
            self._document.report(*remarks)

    def _adopt(self, plan: Plan, use: RecipeUse, step: str = "") -> None:
        with self._document.nothing_to_save():  # the settings are in the recipe
            self._document.change_plan(step or tr("use of a recipe"), plan)
        self._document.move_to(plan.default_column)
        self._remember(use.path)

    def _remember(self, path: Path) -> None:
        self._preferences.remember_recipe(path)

    def _look_for_use(self) -> None:
        table, plan, recent = self._document.table, self._document.plan, self._preferences.recipes
        self._document.recipe_search.cancel()
        if table and not plan.use and not self._document.history.canUndo():

            def search(_: Progress) -> list[Suggestion]:
                self._sessions.wait()
                store = self._sessions.store
                outdated = store.outdated_recipes()
                return suggestions_for(table, plan, recent, outdated, store.training_of)

            # Nobody asked, so a failure is not reported.
            self._document.recipe_search.start("", search, self.notice.suggest, lambda _: None)

    def _run_batch(self, job: BatchJob) -> None:
        title, folder = (
            tr("Choose the files for {file}", file=job.use.path.name),
            str(self._preferences.folder),
        )
        names, _ = QFileDialog.getOpenFileNames(self._window, title, folder, table_filter())
        if names:
            remarks, sources = self._sessions.if_outdated(job.use), list(map(Path, names))
            BatchDialog(self._window, job, sources, self._document.files, remarks).run()
