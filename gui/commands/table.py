"""Opening, reading again and closing a table."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from core.base.messages import Refusal, note, phrase
from core.base.progress import Progress
from core.plan.jobs import JOBS
from core.plan.plan import Plan
from core.reading.decimal_marks import AmbiguousMark
from core.reading.read import read_table
from core.reuse.reattaching import with_another_sheet
from core.reuse.reopening import Reopening
from core.reuse.session import (
    Resumed,
    Session,
    read_another_way,
    read_as_before,
    reading_notices,
    resumed,
)
from core.reuse.session_file import Unreadable
from core.table.origin import Origin
from core.table.read_options import ReadOptions
from core.table.table import Table
from gui.commands.saving import SavingCommands
from gui.dialogs.attach import AttachDialog
from gui.dialogs.decimal_mark import ask_decimal_mark
from gui.dialogs.reading import ReadingDialog
from gui.dialogs.samples import SamplesDialog
from gui.kit.notice_line import NoticeLine
from gui.kit.widgets import ask
from gui.language.translate import tr
from gui.state.clipboard import NO_CELLS, copied_cells
from gui.state.document import Document
from gui.state.example_files import write_example
from gui.state.preferences import Preferences
from gui.state.sessions import Sessions
from resources.examples import Example

CHANGE_READING = phrase("Change how it is read…")
_UNCHANGED = note("{file} is read again, and has not changed.")
_FORGOTTEN = note("The recent files and recipes are forgotten, with the work on each file.")


class TableCommands(QObject):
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
        self._window, self._document = window, document
        self._preferences, self._banner, self._saving = preferences, banner, saving
        self.sessions = sessions
        document.table_changed.connect(self._remember)

    @property
    def would_lose_settings(self) -> bool:
        is_unsaved = self._document.has_unsaved_settings and not self.sessions.keeps_table
        return is_unsaved or self.sessions.would_lose_edits

    def open_file(self, path: Path) -> None:
        self.unless_unsaved(partial(self._load, path.absolute(), None))

    def open_example(self, example: Example) -> None:
        """Start on it anew. As a recent file, it opens as it was left."""
        folders, document = self._preferences.example_folders, self._document

        def read(progress: Progress) -> Table:
            return read_table(write_example(example, folders), None, progress)

        self.unless_unsaved(
            partial(document.load, read, document.refuse, job=JOBS.get(example.job))
        )

    def paste(self) -> None:
        if (cells := copied_cells()) is None:
            self._document.report(NO_CELLS)
            return
        if self._document.table:
            question = tr("Open the copied cells as a new table?")
            detail = tr("They take the place of the open table. Cells cannot be pasted into it.")
            if ask(self._window, question, detail, [tr("Open them")], risky=True) is None:
                return
        # Blank rows stay, so that an exported file lines up with the original too.
        options = ReadOptions(delimiter="\t" if "\t" in cells.text else None, keep_blank_rows=True)
        self.unless_unsaved(partial(self._load, cells, options))

    def change_reading(self) -> None:
        if table := self._document.table:
            self._ask_for_reading(table.source.origin, table.source.options)

    def choose_samples(self) -> None:
        if (table := self._document.table) and not self._document.files.task:
            dialog = SamplesDialog(self._window, table)
            if dialog.run():
                self.read_with(dialog.options)

    def read_with(self, options: ReadOptions) -> None:
        assert self._document.table
        self._read_again(partial(read_table, self._document.table.source.origin, options))

    def attach_sheet(self) -> None:
        old, plan, sessions = self._document.table, self._document.plan, self.sessions
        if not old or self._document.files.task:
            return
        origin = old.source.origin
        folder = origin.parent if isinstance(origin, Path) else self._preferences.folder
        dialog = AttachDialog(self._window, old, folder, self._document.files)
        if not dialog.run():
            return
        table = dialog.table
        sessions.write_now()

        def read(_: Progress) -> Resumed:
            sessions.wait()
            stored = None
            if isinstance(origin, Path):
                with suppress(Unreadable):
                    stored = sessions.store.load(origin)
            return with_another_sheet(old, plan, table, stored)

        step = tr("attaching of a sheet") if table.source.attached else tr("removal of the sheet")
        self._document.replace_table(step, read, already_shown=old.notices)

    def reload(self) -> None:
        """Read the file again, and keep all that still fits."""
        table, plan, sd = self._document.table, self._document.plan, self._document.usual_sd
        assert table

        def read(progress: Progress) -> Resumed:
            session = Session.of(table, plan)
            new = read_as_before(table.source.origin, session, progress)
            result = resumed(session, new, Plan.default_for(new).with_sd(sd), _UNCHANGED)
            result.notices.extend(reading_notices(session, new))
            return self.sessions.unedited(result)

        self._document.replace_table(tr("reload"), read)

    def start_afresh(self) -> None:
        """Open the file as if for the first time."""
        table, sd = self._document.table, self._document.usual_sd
        assert table

        def read(progress: Progress) -> Resumed:
            origin, options = table.source.origin, table.source.options
            try:
                new = read_table(origin, None if isinstance(origin, Path) else options, progress)
            except Refusal:  # it cannot be read without the user's answers
                new = read_table(origin, options, progress)
            return Resumed(new, Plan.default_for(new).with_sd(sd), [])

        self._document.replace_table(tr("fresh start"), read)

    def forget_files(self) -> None:
        question = tr("Forget the recent files, and your work on them?")
        detail = tr(
            "Every file will open afresh, without its settings and corrections. Your files and "
            "saved recipes stay as they are."
        )
        if ask(self._window, question, detail, [tr("Forget them")], risky=True) is None:
            return
        try:
            self.sessions.clear()
        except Refusal as refusal:
            self._document.refuse(refusal)
        else:
            self._preferences.clear_recent()
            self._document.report(_FORGOTTEN)

    def close_table(self) -> None:
        self.unless_unsaved(self._document.close)

    def unless_unsaved(self, then: Callable[[], None]) -> None:
        """Go on, after asking about settings that would be thrown away."""
        if not self._document.is_free():
            return
        if not self.would_lose_settings:
            then()
            return
        if self.sessions.would_lose_edits:
            question = tr("Give up your corrections, and the rows that you left out one by one?")
            detail = tr(
                "ScaleLab cannot remember your work on this file, and no recipe holds those. An "
                "export that you made since has them."
            )
            if ask(self._window, question, detail, [tr("Give them up")], risky=True) is None:
                return
            if not self._document.has_unsaved_settings:
                then()
                return
        answer = ask(
            self._window,
            tr("Save your settings as a recipe first?"),
            tr("A recipe records each column's method and numbers. Without one, they are lost."),
            [tr("Save recipe…"), tr("Don't save")],
        )
        if answer == 0:
            self._saving.save_recipe(then)
        elif answer == 1:
            then()

    def _load(self, origin: Origin, chosen: ReadOptions | None) -> None:
        """Open a table. Without a `chosen` reading, a file is read as it was last time."""
        options = chosen or ReadOptions()

        def refused(refusal: Refusal) -> None:
            if isinstance(refusal, AmbiguousMark) and (
                mark := ask_decimal_mark(self._window, refusal)
            ):
                self._load(origin, replace(options, decimal=mark))
                return
            self._document.refuse(refusal)
            if refusal.message.option:
                correct = partial(self._ask_for_reading, origin, options, refusal)
                self._banner.offer(tr(CHANGE_READING), partial(self.unless_unsaved, correct))

        if isinstance(origin, Path):
            self.sessions.write_now()
            reopening = Reopening(origin, chosen, self.sessions.store)

            def read(progress: Progress) -> Table:
                self.sessions.wait()
                return reopening.read(progress)

            def resume(table: Table, default: Plan) -> Resumed:
                found = reopening.resume(table, default)
                return found if chosen else self.sessions.unedited(found)

            self._document.load(read, refused, path=origin, resume=resume)
        else:
            self._document.load(partial(read_table, origin, options), refused)

    def _read_again(self, read: Callable[[Progress], Table]) -> None:
        """Keep the plan for the same file, read another way."""
        old, plan = self._document.table, self._document.plan
        assert old
        self._document.replace_table(
            tr("new reading"), lambda progress: read_another_way(old, plan, read(progress))
        )

    def _ask_for_reading(
        self, origin: Origin, options: ReadOptions, refusal: Refusal | None = None
    ) -> None:
        if self._document.files.task:
            return
        dialog = ReadingDialog(self._window, origin, options, self._document.files, refusal)
        if not (dialog.run() and (table := dialog.table)):
            return
        if refusal is None:
            self._read_again(lambda _: table)
        else:
            self._load(origin, table.source.options)

    def _remember(self) -> None:
        table = self._document.table
        if table and isinstance(table.source.origin, Path):
            self._preferences.remember(table.source.origin)
