"""The open table and its plan: the only state that changes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from core.base.messages import Message, Refusal, excerpt, first_few, note
from core.base.progress import Progress, stage
from core.preview.column import ColumnPreview
from core.preview.table import Preview, next_preview, preview_of
from core.scaling.plan import ColumnPlan, Plan
from core.table.column import MissingCode, codes_found
from core.table.table import Table
from gui.language.translate import tr
from gui.state.runner import Runner

BUSY = note("Another job is running. Wait for it, or cancel it below.")
_SPARED = note(
    "These look like IDs or codes, and stay as they are unless ticked singly: {columns}."
)
_STOPPED = note("Stopped.")
_TAKEN_BACK = note("Stopped, and your last changes are undone.")
_PAUSED = note("Stopped. The other columns are worked out when you go on working.")


class Document(QObject):
    """Widgets call `edit` and `select`. Views redraw from the signals."""

    table_changed = Signal()
    plan_changed = Signal()
    preview_changed = Signal()
    selection_changed = Signal()
    recipe_saved = Signal(object)  # its path
    reported = Signal(object)  # the messages on how a job went

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.table: Table | None = None
        self.plan = Plan()
        self.preview = Preview()  # may trail the plan while it is worked out
        self.current = 0
        self.selected: tuple[int, ...] = ()
        self.gesture: object | None = None  # a drag or a run of typing, while it lasts
        self.history = QUndoStack(self)
        self.files = Runner(self)
        self.fitting = Runner(self)
        self.drawing = Runner(self)
        self._whole: Preview | None = None  # the last one that had every column worked out

    @property
    def shown(self) -> ColumnPreview | None:
        """The preview of the current column, if it is numeric."""
        return self.preview.columns.get(self.current)

    @property
    def is_current(self) -> bool:
        """Whether the preview shows the whole of the current plan."""
        return self.preview.plan is self.plan and not self.preview.pending

    @property
    def has_unsaved_settings(self) -> bool:
        return self.history.canUndo() and not self.history.isClean()

    @property
    def is_loading(self) -> bool:
        """Whether the table or the plan is about to be replaced, so that an edit would be lost."""
        return self.files.job is not None and self.files.job.locks

    def is_free(self) -> bool:
        """Tell whether a job on files can start. If not, the user is told."""
        if self.files.job:
            self.report(BUSY)
        return self.files.job is None

    def load(
        self,
        read: Callable[[Progress], Table],
        refused: Callable[[Refusal], None],
        *,
        keep_plan: bool = False,
    ) -> None:
        """Show the table that `read` gives. Until it has, the open one stays as it is."""
        old_table, old_plan = self.table if keep_plan else None, self.plan

        def work(progress: Progress) -> tuple[Table, Preview]:
            table = read(stage(progress, 0, 0.9))
            plan = old_plan.carried_over(old_table, table) if old_table else Plan.default_for(table)
            progress(0.95)
            return table, next_preview(table, plan, Preview(), plan.foremost)

        def done(result: tuple[Table, Preview]) -> None:
            if old_table is None:
                self.history.clear()
                self._show(*result)
                return
            states = {id(old_plan): (old_table, self.preview), id(result[1].plan): result}

            def use(plan: Plan) -> None:
                self._show(*states[id(plan)])
                if plan is not self.plan:  # the preview was still trailing it
                    self._use_plan(plan)

            with self.nothing_to_save():
                self.history.push(_Edit(tr("new reading"), use, old_plan, result[1].plan, None))

        self.files.start(tr("Opening"), work, done, refused, locks=True)

    def close(self) -> None:
        self.history.clear()
        self._show(None, Preview())

    def select(self, current: int, selected: Iterable[int] = ()) -> None:
        selection = current, tuple(sorted(selected)) or (current,)
        if selection != (self.current, self.selected):
            self.gesture = None
            self.current, self.selected = selection
            self.selection_changed.emit()
            if self.fitting.job is None and not self.is_current:
                self.report()  # that the work was stopped is no longer true
                self.catch_up()

    def edit(
        self,
        text: str,
        positions: Iterable[int],
        change: Callable[[ColumnPlan], ColumnPlan],
        *,
        continuing: bool = False,
    ) -> None:
        """Change columns in one undoable step. Continuing edits share one until `settle`."""
        self.adopt(text, self.plan.changed(positions, change), continuing=continuing)

    def tick_many(
        self, text: str, positions: Sequence[int], change: Callable[[ColumnPlan], ColumnPlan]
    ) -> None:
        """Make a change that ticks columns, but pass over the IDs and codes among them."""
        spared = self.plan.spared(positions)
        self.edit(text, sorted(set(positions).difference(spared)), change)
        if spared:
            names = first_few([excerpt(self.plan[position].name) for position in spared])
            self.report(_SPARED.about(columns=names))

    def adopt(self, text: str, plan: Plan, *, continuing: bool = False) -> None:
        self.gesture = (self.gesture or object()) if continuing else None
        if plan != self.plan:
            self.history.push(_Edit(text, self._use_plan, self.plan, plan, self.gesture))

    @contextmanager
    def nothing_to_save(self) -> Iterator[None]:
        """Make steps that add no settings of their own, so that saved ones stay saved."""
        was_saved = not self.has_unsaved_settings
        yield
        if was_saved:
            self.history.setClean()

    def settle(self) -> None:
        if self.gesture:
            self.gesture = None
            self.preview_changed.emit()

    def undo(self) -> None:
        self.gesture = None
        self.history.undo()

    def declare_missing(self, positions: Sequence[int], codes: tuple[MissingCode, ...]) -> None:
        table, plan = self.table, self.plan
        assert table
        if self.files.job and self.files.job.writes:
            self.report(BUSY)
            return

        def work(_: Progress) -> tuple[Plan, list[Message]]:
            found = codes_found([table.columns[position] for position in positions], codes)
            return plan.with_missing(table, dict.fromkeys(positions, codes)), found

        def done(result: tuple[Plan, list[Message]]) -> None:
            if self.plan is plan:
                self.adopt(tr("missing values"), result[0])
                self.report(*result[1])
            else:  # the guide made an edit meanwhile
                self.declare_missing(positions, codes)

        self.files.start(tr("Searching"), work, done, self.refuse, locks=True)

    def leave_current_blank(self) -> None:
        self.adopt(tr("leaving blank"), self.plan.leaving_blank([self.current]))

    def cancel(self) -> None:
        """Stop the job that the status bar shows. Stopping a fit takes its change back."""
        if self.files.job:
            self.files.cancel()
            self.report(_STOPPED)  # a job that was past stopping then reports its own result
            self.catch_up()
            return
        if self.is_current:
            return
        self.gesture = None
        self.preview = kept = self._whole or self.preview
        edits = [self.history.command(index) for index in range(self.history.count())]
        steps = [(edit.old, edit.new) for edit in edits if isinstance(edit, _Edit)]
        plans = [old for old, _ in steps[:1]] + [new for _, new in steps]
        if is_taken_back := kept.plan is not self.plan:
            if places := [index for index, plan in enumerate(plans) if plan is kept.plan]:
                self.history.setIndex(places[0])
            else:  # it was shown in mid-drag, or its step has since been replaced
                self.adopt(tr("cancel"), kept.plan)
        self.plan = kept.plan  # an equal plan makes no step
        self.fitting.cancel()
        self.preview_changed.emit()
        self.report(*[_TAKEN_BACK] * is_taken_back, *[_PAUSED] * bool(kept.pending))

    def once_current(self, then: Callable[[], object]) -> None:
        """Go on when every column is worked out, for what must not judge by some of them."""
        table, plan = self.table, self.plan

        def done(preview: Preview) -> None:
            if self.plan is plan:
                self._use_preview(preview)
            self.once_current(then)

        if table is None or self.is_current:
            then()
        else:
            self.fitting.cancel()
            work = partial(preview_of, table, plan, self.preview)
            self.files.start(tr("Scaling"), work, done, self.refuse)

    def catch_up(self) -> None:
        """Work out the columns that the preview lacks, a few at a time, the current one first."""
        if (table := self.table) and not self.is_current:
            plan, earlier, first = self.plan, self.preview, self.current
            self.fitting.start(
                tr("Scaling"),
                lambda _: next_preview(table, plan, earlier, first),
                self._use_preview,
                self.refuse,
            )

    def report(self, *messages: Message) -> None:
        self.reported.emit(messages)

    def refuse(self, refusal: Refusal) -> None:
        self.report(refusal.message)

    def shut_down(self) -> None:
        for runner in (self.files, self.fitting, self.drawing):
            runner.shut_down()
        self.history.clear()  # or it signals from its destructor, when the views are gone

    def _show(self, table: Table | None, preview: Preview) -> None:
        self.fitting.cancel()
        self.drawing.cancel()
        self.table, self.plan, self.preview, self.gesture = table, preview.plan, preview, None
        self._whole = None if preview.pending else preview
        self.current = self.plan.foremost
        self.selected = (self.current,) if table else ()
        self.table_changed.emit()
        self.report(*table.notices if table else ())
        self.catch_up()

    def _use_plan(self, plan: Plan) -> None:
        self.plan = plan
        if not self.gesture:  # in a drag, cancelling each fit for the next would show none
            self.fitting.cancel()
        if self.fitting.job is None:
            self.catch_up()
        self.plan_changed.emit()

    def _use_preview(self, preview: Preview) -> None:
        self.preview = preview
        if not preview.pending:
            self._whole = preview
        self.catch_up()
        self.preview_changed.emit()


class _Edit(QUndoCommand):
    """Two plans. Edits of the same gesture merge into one."""

    def __init__(
        self, text: str, use: Callable[[Plan], None], old: Plan, new: Plan, gesture: object | None
    ) -> None:
        super().__init__(text)
        self._use, self.old, self.new, self._gesture = use, old, new, gesture

    def id(self) -> int:
        return 1 if self._gesture else -1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Edit) or other._gesture is not self._gesture:
            return False
        self.new = other.new
        self.setObsolete(self.new == self.old)
        return True

    def redo(self) -> None:
        self._use(self.new)

    def undo(self) -> None:
        self._use(self.old)
