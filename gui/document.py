"""The open table and its plan: the only state that changes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication, QUndoCommand, QUndoStack

from core.exporting import ExportOptions, export_table, for_clipboard, output_of, two_targets
from core.exports.report import as_report
from core.learning import learn_recipe
from core.messages import Message, Refusal, note
from core.output import OutputColumn, Rows
from core.plan import ColumnPlan, Plan
from core.preview import ColumnPreview, Preview, preview_of
from core.progress import Progress, stage
from core.recipe import Recipe
from core.recipe_file import save_recipe
from core.saving import protect, save_bytes
from core.table import Table
from gui.runner import Runner

_OPENING = "Opening"
BUSY = note("Another job is running. Wait for it, or cancel it below.")


class Document(QObject):
    """Widgets call `edit` and `select`. Views redraw from the signals."""

    table_changed = Signal()
    plan_changed = Signal()
    preview_changed = Signal()
    selection_changed = Signal()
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

    @property
    def shown(self) -> ColumnPreview | None:
        """The preview of the current column, if it is numeric."""
        return self.preview.columns.get(self.current)

    @property
    def has_unsaved_settings(self) -> bool:
        return self.history.canUndo() and not self.history.isClean()

    @property
    def is_loading(self) -> bool:
        """Whether the table is about to be replaced, so that an edit now would be lost."""
        return bool(self.files.job and self.files.job.label == _OPENING)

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
            table = read(stage(progress, 0, 0.7))
            plan = old_plan.carried_over(old_table, table) if old_table else Plan.default_for(table)
            preview = preview_of(table, plan, None, stage(progress, 0.7, 1))
            progress(1)
            return table, preview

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
                self.history.push(_Edit("new reading", use, old_plan, result[1].plan, None))

        self.files.start(_OPENING, work, done, refused)

    def close(self) -> None:
        self.history.clear()
        self._show(None, Preview())

    def select(self, current: int, selected: Iterable[int] = ()) -> None:
        selection = current, tuple(sorted(selected)) or (current,)
        if selection != (self.current, self.selected):
            self.gesture = None
            self.current, self.selected = selection
            self.selection_changed.emit()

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

    def cancel(self) -> None:
        """Stop the job that the status bar shows. Stopping a fit takes its change back."""
        if self.files.job:
            self.files.cancel()
        elif self.fitting.job:
            edits = [self.history.command(index) for index in range(self.history.count())]
            steps = [(edit.old, edit.new) for edit in edits if isinstance(edit, _Edit)]
            plans = [old for old, _ in steps[:1]] + [new for _, new in steps]
            self.gesture = None
            if places := [index for index, plan in enumerate(plans) if plan is self.preview.plan]:
                self.history.setIndex(places[0])
            else:  # it was shown in mid-drag, or its step has since been replaced
                self.adopt("cancel", self.preview.plan)

    def export(self, target: Path | None, options: ExportOptions) -> None:
        """Write the table under the current plan. With no target, it goes to the clipboard."""
        table, plan = self.table, self.plan
        assert table

        def work(progress: Progress) -> str | None:
            recipe = learn_recipe(table, plan, stage(progress, 0, 0.1))
            if target is None:
                output = output_of(table, plan, recipe, options)
                return for_clipboard(output.columns, slice(None), header=output.header)
            export_table(table, plan, recipe, target, options, stage(progress, 0.1, 1))
            return None

        def done(copied: str | None) -> None:
            if copied is not None:
                self._put_on_clipboard(copied)
                return
            assert target
            paths = two_targets(target) if options.two_files else [target]
            self.report(note("Exported to {paths}.", paths=" and ".join(map(str, paths))))

        self.files.start("Exporting", work, done, self.refuse)

    def save_recipe(self, target: Path, then: Callable[[], None] = lambda: None) -> None:
        table, plan = self.table, self.plan
        assert table

        def work(progress: Progress) -> Recipe:
            recipe = learn_recipe(table, plan, progress)
            if plan.use:
                protect(plan.use.path, target)
            save_recipe(recipe, target, table.source.origin)
            return recipe

        def done(recipe: Recipe) -> None:
            if self.plan == plan:
                self.history.setClean()
            self.report(
                note("The recipe is saved as {path}.", path=target), *recipe.privacy_notices
            )
            then()

        self.files.start("Saving the recipe", work, done, self.refuse)

    def save_report(self, target: Path) -> None:
        table, plan, earlier = self.table, self.plan, self.preview
        assert table

        def work(progress: Progress) -> Message:
            report = as_report(table, preview_of(table, plan, earlier, progress))
            return save_bytes(report.encode(), target, table.source.origin)

        self.files.start("Writing the report", work, self.report, self.refuse)

    def copy(self, columns: Sequence[OutputColumn], rows: Rows, *, header: bool) -> None:
        if self.files.job:
            self.report(BUSY)
        else:
            self.files.start(
                "Copying",
                lambda _: for_clipboard(columns, rows, header=header),
                self._put_on_clipboard,
                self.refuse,
            )

    def report(self, *messages: Message) -> None:
        self.reported.emit(messages)

    def refuse(self, refusal: Refusal) -> None:
        self.report(refusal.message)

    def shut_down(self) -> None:
        self.files.shut_down()
        self.fitting.shut_down()
        self.history.clear()  # or it signals from its destructor, when the views are gone

    def _put_on_clipboard(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self.report(note("Copied. You can paste the cells into a spreadsheet."))

    def _show(self, table: Table | None, preview: Preview) -> None:
        self.fitting.cancel()
        self.table, self.plan, self.preview, self.gesture = table, preview.plan, preview, None
        self.current = next(iter(self.plan.ticked or self.plan.scalable), 0)
        self.selected = (self.current,) if table else ()
        self.table_changed.emit()
        self.report(*table.notices if table else ())

    def _use_plan(self, plan: Plan) -> None:
        table = self.table
        assert table
        self.plan = plan
        self.plan_changed.emit()
        if not self.gesture:  # in a drag, cancelling each fit for the next would show none
            self.fitting.cancel()
        work = partial(preview_of, table, plan, self.preview)
        self.fitting.start("Scaling", work, partial(self._use_preview, table), self.refuse)

    def _use_preview(self, table: Table, preview: Preview) -> None:
        if table is self.table and (preview.plan is self.plan or self.gesture):
            self.preview = preview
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
