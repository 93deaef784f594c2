"""The open table and its plan: all the state that decides the results."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from core.base.memory import give_back_freed_memory
from core.base.messages import Message, Refusal, note
from core.base.progress import Progress, no_progress
from core.pipeline.rows import RowSets
from core.plan.jobs import Job
from core.plan.plan import Plan
from core.plan.step import KindOfSd
from core.preview.column import ColumnPreview
from core.preview.table import Preview, next_preview, preview_of
from core.recipe.recipe import ExportLayout, Recipe
from core.reuse.session import Resumed
from core.table.table import Table
from gui.language.translate import tr
from gui.state.edit_queue import EditQueue
from gui.state.findings import Findings
from gui.state.history import Edit, State, index_of
from gui.state.loading import first_state, ready_for_job
from gui.state.opening import Opening
from gui.state.plot_data import PlotData
from gui.state.preview_cache import PreviewCache
from gui.state.release import GradualRelease
from gui.state.row_selection import RowSelection
from gui.state.runner import Runner

BUSY = note("Another job is running. Wait for it, or cancel it below.")
_STOPPED = note("Stopped.")
_UNDONE = note("Stopped, and your last changes are undone.")
_PAUSED = note("Stopped. The other columns are worked out when you go on working.")


class Document(QObject):
    """Widgets call `change_plan` and `select`. Views redraw from the signals."""

    table_changed = Signal()
    plan_changed = Signal()
    preview_changed = Signal()
    selection_changed = Signal()
    step_followed = Signal(int)  # to another column, among whose steps it has that place
    recipe_saved = Signal(object, object)  # its path, and the recipe with all its numbers
    blanks_wanted = Signal(int)  # a notice asks that this score may have blank parts
    scales_wanted = Signal()  # a score's card asks for the table of scales
    sd_chosen = Signal(str)
    reported = Signal(object)  # the messages on how a task went

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.table: Table | None = None
        self.plan = Plan()
        self.preview = Preview()  # may trail the plan while it is worked out
        self.usual_sd: KindOfSd = "population"  # for a table that is opened
        self.current = 0
        self.selected: tuple[int, ...] = ()
        self.is_limited_to_selection = False  # once a column is clicked, a scaler is for it alone
        self.gesture: object | None = None  # a drag or a run of typing, while it lasts
        self.history = QUndoStack(self)
        self.files = Runner(self)
        self.fitting = Runner(self)
        self.drawing = Runner(self)
        self.sorting = Runner(self)
        self.notice_search = Runner(self)
        self.recipe_search = Runner(self)
        self.selected_rows = RowSelection(self)
        self.findings = Findings(self)
        self.opening = Opening(self.files, self)
        self.plot_data = PlotData(self)
        self.edit_queue = EditQueue(self)
        searches = self.notice_search, self.recipe_search
        own = self.files, self.fitting, self.drawing, self.sorting, *searches
        others = self.plot_data.runner, self.selected_rows.runner, self.opening.runner
        self.runners = *own, *others, *self.findings.runners
        self._release = GradualRelease(self)
        self._last_complete: Preview | None = None  # the last one that had every column worked out
        self._cache = PreviewCache()
        self._chosen_group: tuple[int, tuple[str, ...]] = 0, ()
        self._in_group: ColumnPreview | None = None

    @property
    def shown(self) -> ColumnPreview | None:
        """The preview of the current column, if it is numeric, in the chosen group."""
        return self.in_group(self.current)

    @property
    def group(self) -> int | None:
        """The group chosen for the views, or None for all rows or once that group is gone."""
        groups, (place, labels) = self.preview.rows.groups, self._chosen_group
        return (
            place if groups and place < len(groups) and groups.spellings[place] == labels else None
        )

    @property
    def is_current(self) -> bool:
        """Whether the preview shows the whole of the current plan."""
        preview = self.preview
        is_this_table = preview.scaling is None or preview.scaling.table is self.table
        return is_this_table and preview.plan is self.plan and not preview.pending

    @property
    def is_idle(self) -> bool:
        return not (self.opening.is_ending or any(runner.task for runner in self.runners))

    @property
    def has_unsaved_settings(self) -> bool:
        return self.history.canUndo() and not self.history.isClean()

    @property
    def is_loading(self) -> bool:
        """Whether the table or the plan is about to be replaced, so that an edit would be lost."""
        return self.files.task is not None and self.files.task.locks

    def in_group(self, position: int) -> ColumnPreview | None:
        whole, group = self.preview.columns.get(position), self.group
        if whole is None or group is None:
            return whole
        known = self._in_group
        if known is None or known.result is not whole.result or known.group != group:
            self._in_group = known = whole.of_group(group)
        return known

    def choose_group(self, group: int | None) -> None:
        groups = self.preview.rows.groups
        self._chosen_group = (
            (group, groups.spellings[group]) if groups and group is not None else (0, ())
        )
        self.selection_changed.emit()

    def announce(self) -> None:
        """Make newly built views show the open table."""
        self.table_changed.emit()

    def mark_saved(self, plan: Plan, path: Path, recipe: Recipe) -> None:
        if self.plan == plan:
            self.history.setClean()
        self.recipe_saved.emit(path, recipe)

    def remember_export(self, export: ExportLayout) -> None:
        with self.nothing_to_save():
            self.change_plan(tr("export settings"), replace(self.plan, export=export))

    def is_free(self) -> bool:
        """Tell whether a task on files can start. If not, the user is told."""
        if self.files.task:
            self.report(BUSY)
        return self.files.task is None

    def load(
        self,
        read: Callable[[Progress], Table],
        refused: Callable[[Refusal], None],
        *,
        path: Path | None = None,
        job: Job | None = None,
        resume: Callable[[Table, Plan], Resumed] | None = None,
    ) -> None:
        """Show the table that `read` gives. Until it has, the open one stays as it is.

        The first rows at `path` are shown meanwhile, if the reading takes long.
        """
        sd = self.usual_sd

        def opened(progress: Progress) -> Resumed:
            table = read(progress)
            plan = Plan.default_for(table).with_sd(sd)
            if job:
                return ready_for_job(plan, job, table, no_progress)
            return resume(table, plan) if resume else Resumed(table, plan, [])

        def show(state: State) -> None:
            self.history.clear()
            self._restore(state)

        self._open(opened, show, refused)
        if reading := self.files.newest:
            self.opening.follow(reading, path)

    def replace_table(
        self, step: str, read: Callable[[Progress], Resumed], already_shown: Sequence[Message] = ()
    ) -> None:
        """Put a newly read table and its plan in place of the open ones, as a step for Undo.

        Its news does not repeat the notices that were `already_shown`.
        """

        def show(state: State) -> None:
            old = State(self.table, self.plan, self.preview)
            with self.nothing_to_save():
                self.history.push(Edit(step, self._restore, old, state))

        if self.is_free():
            self._open(read, show, self.refuse, already_shown)

    def close(self) -> None:
        self.history.clear()
        self._show(None, Preview())

    def change_table(self, text: str, change: Callable[[Table, Plan], tuple[Table, Plan]]) -> None:
        """Change cells or rows in one undoable step, unless that is refused."""
        table, plan = self.table, self.plan
        assert table

        def work(_: Progress) -> State:
            new_table, new_plan = change(table, plan)
            RowSets.of(new_table, new_plan)  # refuses what leaves a rule without rows
            return State(new_table, new_plan)

        def done(new: State) -> None:
            self.history.push(Edit(text, self._restore, State(table, plan), new))

        if self.is_free():
            self.files.start(tr("Working"), work, done, self.refuse, locks=True)

    def select(self, current: int, selected: Iterable[int] = ()) -> None:
        selection = current, tuple(sorted(selected)) or (current,)
        is_gone = max(current, *selection[1]) >= len(self.plan.columns)  # a view may trail the plan
        if selection != (self.current, self.selected) and not is_gone:
            self.gesture = None
            (self.current, self.selected), self.is_limited_to_selection = selection, True
            self.selection_changed.emit()
            if self.fitting.task is None and not self.is_current:
                self.report()  # that the work was stopped is no longer true
                self.update_preview()

    def move_to(self, current: int) -> None:
        """Select a column on the user's behalf, which does not limit a scaler to it."""
        was_limited = self.is_limited_to_selection
        self.select(current)
        self.limit_to_selection(was_limited)

    def limit_to_selection(self, is_limited_to_selection: bool) -> None:
        """Let a scaler be chosen for the selected columns alone, or for all that share it."""
        if is_limited_to_selection != self.is_limited_to_selection:
            self.is_limited_to_selection = is_limited_to_selection
            self.selection_changed.emit()

    def change_plan(self, text: str, plan: Plan, *, continuing: bool = False) -> None:
        """Make one undoable step. Continuing ones share a step until `end_gesture`."""
        if not (continuing and self.gesture):  # Undo never returns to the middle of a drag
            self._cache.keep(self.preview)
        self.gesture = (self.gesture or object()) if continuing else None
        if plan != self.plan:
            old, new = State(self.table, self.plan), State(self.table, plan)
            self.history.push(Edit(text, self._restore, old, new, self.gesture))

    def set_sd(self, sd: KindOfSd) -> None:
        """Use this kind of SD for the open table, and for those opened later."""
        self.usual_sd = sd
        self.change_plan(tr("change of the SD"), self.plan.with_sd(sd))
        self.sd_chosen.emit(sd)

    @contextmanager
    def nothing_to_save(self) -> Iterator[None]:
        """Keep saved settings counting as saved, whatever undo steps are made in this block."""
        was_saved = not self.has_unsaved_settings
        yield
        if was_saved:
            self.history.setClean()

    def end_gesture(self) -> None:
        """End a drag or a run of typing, so that the next edit is a new step for Undo."""
        if self.gesture:
            self.gesture = None
            self.preview_changed.emit()

    def undo(self) -> None:
        self.gesture = None
        self.history.undo()

    def cancel(self) -> None:
        """Stop the task that the status bar shows. Stopping a fit takes its change back."""
        if self.files.task:
            self.files.cancel()
            self.report(_STOPPED)  # a task that was past stopping then reports its own result
            self.update_preview()
            return
        if self.is_current:
            return
        self.gesture = None
        self.preview = kept = self._last_complete or self.preview
        if is_undone := kept.plan is not self.plan:
            if (index := index_of(self.history, State(self.table, kept.plan))) is not None:
                self.history.setIndex(index)
            else:  # it was shown in mid-drag, or its step has since been replaced
                self.change_plan(tr("cancel"), kept.plan)
        self.plan = kept.plan  # an equal plan makes no step
        self.fitting.cancel()
        self.preview_changed.emit()
        news = [_UNDONE] if is_undone else []
        if kept.pending:
            news.append(_PAUSED)
        self.report(*news)

    def when_current(self, then: Callable[[], object]) -> None:
        """Call `then` as soon as the preview has every column of the current plan."""
        table, plan = self.table, self.plan

        def done(preview: Preview) -> None:
            if self.plan is plan and self.table is table:
                self._use_preview(preview)
            self.when_current(then)

        if table is None or self.is_current:
            then()
        else:
            self.fitting.cancel()
            work = partial(preview_of, table, plan, self.preview)
            self.files.start(tr("Scaling"), work, done, self.refuse)

    def update_preview(self) -> None:
        """Work out the columns that the preview lacks, a few at a time, the current one first."""
        if (table := self.table) and not self.is_current:
            plan, earlier = self.plan, self.preview
            first, is_dragged = self.current, bool(self.gesture)
            self.fitting.start(
                tr("Scaling"),
                lambda _: next_preview(table, plan, earlier, first, is_urgent=is_dragged),
                self._use_preview,
                self.refuse,
            )

    def report(self, *messages: Message) -> None:
        self.reported.emit(messages)

    def refuse(self, refusal: Refusal) -> None:
        self.report(refusal.message)

    def shut_down(self) -> None:
        for runner in self.runners:
            runner.shut_down()
        self.history.clear()  # or it signals from its destructor, when the views are gone

    def _open(
        self,
        read: Callable[[Progress], Resumed],
        show: Callable[[State], None],
        refused: Callable[[Refusal], None],
        already_shown: Sequence[Message] = (),
    ) -> None:
        def done(result: tuple[State, list[Message]]) -> None:
            show(result[0])
            if result[1]:
                self.report(*result[1])

        def work(progress: Progress) -> tuple[State, list[Message]]:
            result = first_state(read, already_shown, progress)
            give_back_freed_memory()
            return result

        self.files.start(tr("Opening"), work, done, refused, locks=True)

    def _restore(self, state: State) -> None:
        if state.preview:
            self._show(state.table, state.preview)
        finished = self._cache.of(state.table, state.plan)
        if not self.gesture:
            self._cache.keep(self.preview)
        is_corrected = state.table is not self.table
        if is_corrected:  # it has the same rows, so the views keep their places
            self.table, self._last_complete = state.table, None
        if is_corrected or state.plan is not self.plan:
            self._use_plan(state.plan, finished)

    def _show(self, table: Table | None, preview: Preview) -> None:
        self.fitting.cancel()
        self.drawing.cancel()
        self.sorting.cancel()
        self.selected_rows.clear()
        self.findings.forget()
        self._release.take([*self._cache.take_all(), self.preview])
        self.table, self.plan, self.preview, self.gesture = table, preview.plan, preview, None
        self._last_complete = None if preview.pending else preview
        self.current, self._chosen_group, self._in_group = self.plan.default_column, (0, ()), None
        self.selected, self.is_limited_to_selection = (self.current,) if table else (), False
        self.table_changed.emit()
        self.report(*table.notices if table else ())
        self.update_preview()

    def _use_plan(self, plan: Plan, finished: Preview | None) -> None:
        is_frame_due = self.preview.plan is not self.plan or self.current in self.preview.pending
        self.plan = plan
        if has_lost_a_score := max(self.selected, default=0) >= len(plan.columns):
            self.current = plan.scores[-1] if plan.scores else plan.default_column
            self.selected = (self.current,)
        # In a drag, cancelling each frame for the next would show none. Other columns give way.
        if finished or not (self.gesture and is_frame_due):
            self.fitting.cancel()
        if self.fitting.task is None and not finished:
            self.update_preview()
        self.plan_changed.emit()
        if finished:
            self._use_preview(finished)
        if has_lost_a_score:
            self.selection_changed.emit()

    def _use_preview(self, preview: Preview) -> None:
        self.preview = preview
        if not preview.pending:
            self._last_complete = preview
        if self.gesture:  # the next frame is worked out while this one is drawn
            self.update_preview()
        self.preview_changed.emit()
        if self.fitting.task is None:
            self.update_preview()
