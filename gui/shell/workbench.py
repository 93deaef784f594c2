"""Everything in the window that works on a table. Importing this takes a second or two."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from core.plan.jobs import job_of
from gui.commands.advice import AdviceCommands
from gui.commands.answers import AnswerCommands
from gui.commands.column_notices import ColumnNotices
from gui.commands.columns import ColumnCommands
from gui.commands.corrections import CorrectionCommands
from gui.commands.figures import FigureCommands
from gui.commands.news import News
from gui.commands.recipe import RecipeCommands
from gui.commands.results import export_results
from gui.commands.saving import SavingCommands
from gui.commands.steps import StepCommands
from gui.commands.table import TableCommands
from gui.dialogs.manual.subjects import Subject, place_of
from gui.dialogs.manual.window import show_manual
from gui.kit.notice_line import NoticeLine
from gui.language.translate import avoid_decimal_mark, tr
from gui.plots.tabs import VIEWS
from gui.shell.actions import Needs
from gui.shell.column_menu import ColumnMenu
from gui.shell.file_menus import RecentRecipes
from gui.shell.focus import focus_next_panel
from gui.shell.job_chooser import JobChooser
from gui.shell.menus import Menus
from gui.shell.opening import OpeningPage
from gui.shell.status import StatusBar
from gui.shell.workspace import Workspace
from gui.state.document import Document
from gui.state.preferences import Preferences
from gui.state.sessions import Sessions


class Workbench(QObject):
    """Wires the document to its views, and the menus to what they do."""

    def __init__(
        self,
        window: QWidget,
        menus: Menus,
        banner: NoticeLine,
        preferences: Preferences,
    ) -> None:
        super().__init__(window)
        self._window, self._banner = window, banner
        self._menus, self._preferences = menus, preferences

    def build(self, earlier: "Workbench | None") -> Iterator[None]:
        """Make its parts, and pause wherever the window may take a turn."""
        window, banner = self._window, self._banner
        menus, preferences = self._menus, self._preferences
        document = earlier.document if earlier else Document(window)
        self.document: Document = document
        document.table_changed.connect(self._follow_marks)  # before the views hear of it
        self.workspace = Workspace(document)
        yield from self.workspace.build()
        yield
        self.status, self.opening = StatusBar(document), OpeningPage()
        sessions = Sessions(document, preferences.sessions_folder, self)
        self.saving = SavingCommands(window, document, preferences, banner, sessions)
        self.commands = TableCommands(window, document, preferences, banner, self.saving, sessions)
        self.recipes = RecipeCommands(window, document, preferences, banner, self.saving, sessions)
        news = News(document, banner, self.commands, self.saving.exporter)
        notices = ColumnNotices(self, document, banner)
        RecentRecipes(menus, preferences, self.recipes.use)
        self.steps = StepCommands(window, document)
        self.corrections = CorrectionCommands(window, document)
        self.columns = ColumnCommands(window, document, self.saving)
        self.answers = AnswerCommands(window, document)
        self.figures = FigureCommands(window, document, self.saving)
        self.advice = AdviceCommands(window, document, self.workspace.middle, self.figures)
        self.handlers = self._handlers()
        document.usual_sd = preferences.sd
        job_chooser = JobChooser(document, menus)
        menus.toolbar.add_choice(job_chooser)
        self.workspace.restore_sizes(preferences)

        if earlier:
            self.workspace.plots.setCurrentIndex(earlier.workspace.plots.currentIndex())

        actions = menus.actions
        self.status.change_requested.connect(actions["reading"].trigger)
        self.workspace.plots.save_requested.connect(actions["save_plot"].trigger)
        self.workspace.steps.rows.change_requested.connect(actions["rows"].trigger)
        notices.rows_requested.connect(actions["rows"].trigger)
        column_menu = ColumnMenu(self.workspace, document, menus, self.columns.choose_kind)
        self.workspace.columns.menu_requested.connect(column_menu.popup)
        self.workspace.sheet.open_requested.connect(self.columns.open_sheet)
        self.workspace.sheet.save_requested.connect(self.columns.save_sheet)
        self.workspace.tables.page_changed.connect(self._enable_actions)
        job_chooser.job_chosen.connect(self.steps.choose_job)
        news.job_requested.connect(self.steps.choose_job)
        steps = self.workspace.steps
        steps.adding_requested.connect(actions["step"].trigger)
        steps.scope_requested.connect(self.steps.change_scope)
        steps.score_requested.connect(actions["score"].trigger)
        steps.score_change_requested.connect(self.steps.change_score)
        steps.manual_requested.connect(self._read_about)
        self.steps.step_chosen.connect(steps.open_step)
        self.steps.ranking_added.connect(partial(self._show_view, "ranking"))
        document.blanks_wanted.connect(self.steps.allow_blanks)
        news.action_requested.connect(self._trigger)
        self.recipes.sheet_requested.connect(self.commands.attach_sheet)
        tables = self.workspace.tables
        for panel in (tables.statistics, tables.ranking, tables.scales):
            panel.export_requested.connect(partial(export_results, panel, document, self.saving))
        data = self.workspace.data
        data.correction_requested.connect(self.corrections.correct)
        data.selection_bar.correction_requested.connect(actions["correct"].trigger)
        data.selection_bar.omission_requested.connect(actions["omit"].trigger)
        self.workspace.middle.currentChanged.connect(self._enable_actions)
        document.selected_rows.changed.connect(self._enable_actions)
        document.selection_changed.connect(self._enable_actions)
        if earlier is None:
            document.sd_chosen.connect(preferences.remember_sd)
        document.table_changed.connect(self._enable_actions)
        document.files.changed.connect(self._enable_actions)
        document.history.indexChanged.connect(self._enable_actions)

    def retire(self) -> None:
        """Let go of the document, so that other views can take it over."""
        self._keep_layout()
        self.document.drawing.cancel()
        self.document.sorting.cancel()
        self.document.notice_search.cancel()
        self.recipes.shut_down()
        for part in (
            self.commands,
            self.recipes,
            self.steps,
            self.corrections,
            self.columns,
            self.answers,
            self.figures,
            self.advice,
            self,
        ):
            part.deleteLater()

    def shut_down(self) -> None:
        self._keep_layout()
        self.recipes.shut_down()
        self.document.shut_down()

    def _show_view(self, name: str) -> None:
        self.advice.close_advice()
        self.workspace.plots.show_view(name)

    def _add_step(self) -> None:
        self.workspace.steps.select_open_score()
        self.steps.add_step()

    def _read_about(self, subject: Subject) -> None:
        show_manual(self._window, place_of(subject))

    def _once_typed(self, command: Callable[[], object]) -> None:
        self.workspace.sheet.finish_typing()
        self.document.edit_queue.when_empty(command)

    def _show_sheet(self) -> None:
        self.advice.close_advice()
        self.workspace.tables.show_sheet()

    @property
    def _shows_sheet(self) -> bool:
        is_open = self.document.table is not None and self.workspace.middle.currentIndex() == 0
        return is_open and self.workspace.tables.shows_sheet

    def _move_focus(self, step: int) -> None:
        space = self.workspace
        panels = space.columns, space.middle, space.tables, space.steps
        focus_next_panel(self._window, [self._menus.toolbar, self._banner, *panels], step)

    def _trigger(self, entry: str) -> None:
        self._menus.actions[entry].trigger()

    def _follow_marks(self) -> None:
        avoid_decimal_mark(self.document.table.source.decimal if self.document.table else None)

    def _keep_layout(self) -> None:
        if self.document.table:  # splitters that never showed have no true sizes
            for splitter in self.workspace.splitters:
                self._preferences.keep_layout(splitter.objectName(), splitter.saveState())

    def _handlers(self) -> dict[str, Callable[[], object]]:
        commands, recipes, plots = self.commands, self.recipes, self.workspace.plots
        return {
            "reading": commands.change_reading,
            "attach": commands.attach_sheet,
            "reload": commands.reload,
            "afresh": commands.start_afresh,
            "export": partial(self._once_typed, self.saving.export),
            "recipe": partial(self._once_typed, self.saving.save_recipe),
            "use": partial(recipes.choose, backwards=False),
            "invert": partial(recipes.choose, backwards=True),
            "checkup": recipes.check_again,
            "again": recipes.relearn_current,
            "stop": recipes.notice.stop_using,
            "many": recipes.use_on_many,
            "rows": recipes.choose_rows,
            "target": self.columns.mark_target,
            "direction": self.columns.switch_direction,
            "sheet": self._show_sheet,
            "correct": self.corrections.correct_selected,
            "omit": self.corrections.omit_selected,
            "step": self._add_step,
            "score": self.steps.add_score,
            "numbers": recipes.show_numbers,
            "elsewhere": recipes.show_code,
            "save_plot": lambda: self.figures.save(plots.views[plots.currentIndex()].canvas),
            "close": commands.close_table,
            "undo": self.document.undo,
            "redo": self.document.history.redo,
            "copy": self.workspace.copy,
            "copy_plot": plots.copy,
            "paste": lambda: (self.workspace.sheet if self._shows_sheet else commands).paste(),
            "find": self.workspace.columns.find_column,
            "rename": self.columns.rename_column,
            "words": self.answers.ask,
            "missing": self.columns.declare_missing,
            **{view: partial(self._show_view, view) for view in VIEWS},
            "method": self.workspace.steps.take_focus,
            "next_panel": partial(self._move_focus, 1),
            "previous_panel": partial(self._move_focus, -1),
            "which": self.advice.show_advice,
            "job_manual": lambda: self._read_about(job_of(self.document.plan)),
            "report": partial(self._once_typed, self.saving.save_report),
        }

    def _enable_actions(self) -> None:
        document, history = self.document, self.document.history
        is_open = document.table is not None and not document.is_loading
        current = document.plan.columns[document.current : document.current + 1]
        facts = {
            Needs.IDLE: document.files.task is None,
            Needs.TABLE: is_open,
            Needs.LEARNING: document.plan.use is None,
            Needs.RECIPE: document.plan.use is not None,
            Needs.FORWARDS: not document.plan.backwards,
            Needs.GROUPS: VIEWS["groups"].suits(document.plan, document.table),
            Needs.ROW_STEP: VIEWS["each_row"].suits(document.plan, document.table),
            Needs.WELLS: VIEWS["plates"].suits(document.plan, document.table),
            Needs.SCORES: bool(document.plan.scores),
            Needs.SOURCE_COLUMN: document.current < document.plan.width,
            Needs.NUMBERS: any(c.can_be_scaled and not c.is_rank for c in current),
            Needs.ONE_ROW: len(document.selected_rows.rows) == 1,
            Needs.SOME_ROWS: len(document.selected_rows.rows) > 0,
            Needs.PLOTS: self.workspace.middle.currentIndex() == 0,
            Needs.PAST: is_open and history.canUndo(),
            Needs.FUTURE: is_open and history.canRedo(),
        }
        self._menus.enable({need for need, holds in facts.items() if holds})
        self._menus.actions["paste"].setText(
            tr("&Paste into the Columns sheet")
            if self._shows_sheet
            else tr("&Paste cells as a new table")
        )
        self._menus.toolbar.show_recipe(document.plan.use.path.name if document.plan.use else "")
        self._menus.name_steps(history.undoText(), history.redoText())
