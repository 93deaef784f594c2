"""The main window: layout and wiring only."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import (
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDropEvent,
    QGuiApplication,
)
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from core.messages import error
from gui import theme
from gui.actions import COLUMN_MENU
from gui.commands import Commands
from gui.dialogs.about import show_about, show_guide
from gui.document import Document
from gui.menus import Menus
from gui.notices import NoticeBox
from gui.panels.start import StartPage
from gui.panels.status import StatusBar
from gui.preferences import Preferences
from gui.recipe_commands import RecipeCommands
from gui.widgets import ask, stack, without_mnemonics
from gui.workspace import Workspace
from resources.examples import EXAMPLES

_FIRST_SIZE = QSize(1400, 860)
_SCHEMES = {
    "As the &system": Qt.ColorScheme.Unknown,
    "&Light": Qt.ColorScheme.Light,
    "&Dark": Qt.ColorScheme.Dark,
}


class MainWindow(QMainWindow):
    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowIcon(theme.icon("scalelab"))
        self._preferences = Preferences(settings, self)
        theme.use_scheme(self._preferences.scheme)
        self._may_close = False
        self.document = document = Document(self)
        self.banner = NoticeBox(closable=True)
        self.start, self.workspace = StartPage(), Workspace(document)
        self.status = StatusBar(document)
        self.commands = Commands(self, document, self._preferences, self.banner)
        self.recipes = RecipeCommands(self, document, self._preferences, self.commands)
        self.menus = Menus(self, document, self._handlers())

        self._pages = QStackedWidget()
        self._pages.addWidget(self.start)
        self._pages.addWidget(self.workspace)
        layout = stack(self._pages, self.banner, margin=8)  # below, so that it moves no control
        layout.setStretch(0, 1)
        centre = QWidget()
        centre.setLayout(layout)
        self.setCentralWidget(centre)
        self.setStatusBar(self.status)
        self._fill_submenus()
        self._connect()
        self._restore_layout()
        self._show_recent()
        self._show_page()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close and not self._agrees_to_close():
            event.ignore()
            return
        self._preferences.keep_layout("window", self.saveGeometry())
        if self.document.table:  # splitters that never showed have no true sizes
            for splitter in self.workspace.splitters:
                self._preferences.keep_layout(splitter.objectName(), splitter.saveState())
        self.document.shut_down()
        event.accept()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _files_in(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.start.show_drop(True)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.start.show_drop(False)

    def dropEvent(self, event: QDropEvent) -> None:
        self.start.show_drop(False)
        paths = _files_in(event.mimeData())
        if len(paths) == 1:  # later, so that a question does not freeze the program dragged from
            is_recipe = paths[0].suffix.lower() == ".json"
            opener = self.recipes.use if is_recipe else self.commands.open_file
            QTimer.singleShot(0, self, partial(opener, paths[0]))
        else:
            self.document.report(error("ScaleLab opens one table at a time. Drop a single file."))

    def _handlers(self) -> dict[str, Callable[[], object]]:
        commands, plots = self.commands, self.workspace.plots
        return {
            "open": commands.open,
            "reading": commands.change_reading,
            "export": commands.export,
            "recipe": commands.save_recipe,
            "use": partial(self.recipes.choose, backwards=False),
            "invert": partial(self.recipes.choose, backwards=True),
            "many": self.recipes.use_on_many,
            "split": self.recipes.choose_split,
            "elsewhere": self.recipes.take_elsewhere,
            "save_plot": lambda: commands.save_picture(plots.picture()),
            "close": commands.close_table,
            "quit": self.close,
            "undo": self.document.undo,
            "redo": self.document.history.redo,
            "copy": self.workspace.copy,
            "copy_plot": plots.copy,
            "paste": commands.paste,
            "find": self.workspace.columns.search.setFocus,
            "rename": commands.rename_column,
            "missing": commands.declare_missing,
            "histograms": partial(plots.setCurrentIndex, 0),
            "overview": partial(plots.setCurrentIndex, 1),
            "scatter": partial(plots.setCurrentIndex, 2),
            "qq": partial(plots.setCurrentIndex, 3),
            "method": self.workspace.method.take_focus,
            "which": commands.show_guidance,
            "report": commands.save_report,
            "guide": partial(show_guide, self),
            "about": partial(show_about, self),
        }

    def _connect(self) -> None:
        actions = self.menus.actions
        self.start.open_requested.connect(actions["open"].trigger)
        self.start.paste_requested.connect(actions["paste"].trigger)
        self.start.file_chosen.connect(self.commands.open_file)
        self.start.example_chosen.connect(self.commands.open_example)
        self.status.change_requested.connect(actions["reading"].trigger)
        self.workspace.plots.save_requested.connect(actions["save_plot"].trigger)
        self.workspace.recipe_bar.checkup_requested.connect(self.recipes.check_again)
        self.workspace.method.split_requested.connect(actions["split"].trigger)
        self.workspace.columns.view.addActions([actions[name] for name in COLUMN_MENU])
        self.document.table_changed.connect(self._show_page)
        self.document.plan_changed.connect(self.banner.hide)
        self.document.history.cleanChanged.connect(self._show_title)
        self.document.history.canUndoChanged.connect(self._show_title)
        self._preferences.recent_changed.connect(self._show_recent)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._show_theme)

    def _fill_submenus(self) -> None:
        for example in EXAMPLES:
            opener = partial(self.commands.open_example, example)
            self.menus.submenus["examples"].addAction(example.title, opener)
        schemes = QActionGroup(self)
        for text, scheme in _SCHEMES.items():
            action = self.menus.submenus["theme"].addAction(text, partial(self._use_scheme, scheme))
            action.setCheckable(True)
            action.setChecked(scheme == self._preferences.scheme)
            schemes.addAction(action)

    def _restore_layout(self) -> None:
        if not self.restoreGeometry(self._preferences.layout("window")):
            room = self.screen().availableSize()
            self.resize(_FIRST_SIZE.boundedTo(room * 0.92))
            if room.width() <= _FIRST_SIZE.width() or room.height() <= _FIRST_SIZE.height():
                self.setWindowState(Qt.WindowState.WindowMaximized)
        for splitter in self.workspace.splitters:
            splitter.restoreState(self._preferences.layout(splitter.objectName()))

    def _show_page(self) -> None:
        self._pages.setCurrentWidget(self.workspace if self.document.table else self.start)
        if self.document.table:
            self.workspace.columns.view.setFocus()
        self._show_title()

    def _show_title(self) -> None:
        table = self.document.table
        unsaved = "*" if self.document.has_unsaved_settings else ""
        name = f"{table.source.origin.name}{unsaved} – " if table else ""
        self.setWindowTitle(f"{name}ScaleLab")

    def _show_recent(self) -> None:
        recent, menu = self._preferences.recent, self.menus.submenus["recent"]
        self.start.show_recent(recent)
        menu.clear()
        for path in recent:
            menu.addAction(without_mnemonics(str(path)), partial(self.commands.open_file, path))
        menu.addSeparator()
        menu.addAction(
            "Clear this list", partial(QTimer.singleShot, 0, self._preferences.clear_recent)
        )
        menu.setEnabled(bool(recent))

    def _use_scheme(self, scheme: Qt.ColorScheme) -> None:
        self._preferences.scheme = scheme
        self._show_theme()

    def _show_theme(self) -> None:
        theme.use_scheme(self._preferences.scheme)
        self.workspace.redraw()

    def _agrees_to_close(self) -> bool:
        if job := self.document.files.job:
            question = f"{job.label} is not finished. Stop it and quit?"
            detail = "No partial file is left. Settings that are not saved in a recipe are lost."
            return ask(self, question, detail, ["Stop and quit"], risky=True) is not None
        self.commands.unless_unsaved(self._close_for_good)
        return self._may_close

    def _close_for_good(self) -> None:
        self._may_close = True
        self.close()  # does nothing within closeEvent, but is needed after saving a recipe


def _files_in(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
