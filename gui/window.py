"""The main window. It shows the start page at once, and gets its workbench a little later."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import (
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDropEvent,
    QGuiApplication,
    QPaintEvent,
)
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from core.messages import error
from gui import theme
from gui.dialogs.about import show_about, show_guide
from gui.dialogs.files import TABLES, choose_source
from gui.loading import load_libraries
from gui.menus import Menus
from gui.notices import NoticeBox
from gui.panels.start import StartPage
from gui.preferences import Preferences
from gui.runner import Runner
from gui.widgets import ask, stack, without_mnemonics
from resources.examples import EXAMPLES, Example

if TYPE_CHECKING:
    from gui.workbench import Workbench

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
        self.bench: Workbench | None = None  # made once the start page shows
        self._loader = Runner(self)
        self._wish: Callable[[Workbench], object] | None = None
        self.banner, self.start, self.menus = NoticeBox(closable=True), StartPage(), Menus(self)
        self._handlers: dict[str, Callable[[], object]] = {
            "open": self._choose_file,
            "quit": self.close,
            "guide": partial(show_guide, self),
            "about": partial(show_about, self),
        }

        self._pages = QStackedWidget()
        self._pages.addWidget(self.start)
        layout = stack(self._pages, self.banner, margin=8)  # below, so that it moves no control
        layout.setStretch(0, 1)
        centre = QWidget()
        centre.setLayout(layout)
        self.setCentralWidget(centre)
        self.statusBar().setSizeGripEnabled(False)
        self._fill_submenus()
        self._connect()
        self._restore_size()
        self._show_recent()
        self._show_page()

    def open_file(self, path: Path) -> None:
        self._with_bench(lambda bench: bench.commands.open_file(path))

    def open_example(self, example: Example) -> None:
        self._with_bench(lambda bench: bench.commands.open_example(example))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not (self.bench or self._loader.job):
            QTimer.singleShot(0, self, self._load)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.bench and not self._may_close and not self._agrees_to_close(self.bench):
            event.ignore()
            return
        self._may_close = True
        self._preferences.keep_layout("window", self.saveGeometry())
        self.hide()  # a job may take a moment to end
        self._loader.shut_down()
        if self.bench:
            self.bench.shut_down()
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
            QTimer.singleShot(0, self, partial(self._take_dropped, paths[0]))
        else:
            wording = "ScaleLab opens one table at a time. Drop a single file."
            self.banner.show_messages([error(wording)])

    def _take_dropped(self, path: Path) -> None:
        if path.suffix.lower() == ".json":
            self._with_bench(lambda bench: bench.recipes.use(path))
        else:
            self.open_file(path)

    def _choose_file(self) -> None:
        if path := choose_source(self, "Open a table", self._preferences.folder, TABLES):
            self.open_file(path)

    def _do(self, entry: str) -> None:
        if handler := self._handlers.get(entry):
            handler()
        else:
            self._with_bench(lambda bench: bench.handlers[entry]())

    def _with_bench(self, wish: "Callable[[Workbench], object]") -> None:
        if self.bench:
            wish(self.bench)
        else:
            self._wish = wish
            self.statusBar().showMessage("Opening…")

    def _load(self) -> None:
        if not (self.bench or self._loader.job or self._may_close):
            self._loader.start("Starting", load_libraries, self._build_bench, lambda _: None)

    def _build_bench(self, kind: "type[Workbench]") -> None:
        self.bench = bench = kind(self, self.menus, self.banner, self._preferences)
        self._pages.addWidget(bench.workspace)
        self.setStatusBar(bench.status)
        bench.document.table_changed.connect(self._show_page)
        bench.document.history.cleanChanged.connect(self._show_title)
        bench.document.history.canUndoChanged.connect(self._show_title)
        if self._wish:
            self._wish(bench)

    def _connect(self) -> None:
        self.menus.chosen.connect(self._do)
        self.start.open_requested.connect(self.menus.actions["open"].trigger)
        self.start.paste_requested.connect(self.menus.actions["paste"].trigger)
        self.start.file_chosen.connect(self.open_file)
        self.start.example_chosen.connect(self.open_example)
        self._preferences.recent_changed.connect(self._show_recent)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._show_theme)

    def _fill_submenus(self) -> None:
        for example in EXAMPLES:
            opener = partial(self.open_example, example)
            self.menus.submenus["examples"].addAction(example.title, opener)
        schemes = QActionGroup(self)
        for text, scheme in _SCHEMES.items():
            action = self.menus.submenus["theme"].addAction(text, partial(self._use_scheme, scheme))
            action.setCheckable(True)
            action.setChecked(scheme == self._preferences.scheme)
            schemes.addAction(action)

    def _restore_size(self) -> None:
        if not self.restoreGeometry(self._preferences.layout("window")):
            room = self.screen().availableSize()
            self.resize(_FIRST_SIZE.boundedTo(room * 0.92))
            if room.width() <= _FIRST_SIZE.width() or room.height() <= _FIRST_SIZE.height():
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def _show_page(self) -> None:
        bench = self.bench if self.bench and self.bench.document.table else None
        self.menus.toolbar.setVisible(bench is not None)
        self._pages.setCurrentWidget(bench.workspace if bench else self.start)
        if bench:
            bench.workspace.columns.view.setFocus()
        self._show_title()

    def _show_title(self) -> None:
        name = ""
        if self.bench and (table := self.bench.document.table):
            unsaved = "*" if self.bench.document.has_unsaved_settings else ""
            name = f"{table.source.origin.name}{unsaved} – "
        self.setWindowTitle(f"{name}ScaleLab")

    def _show_recent(self) -> None:
        recent, menu = self._preferences.recent, self.menus.submenus["recent"]
        self.start.show_recent(recent)
        menu.clear()
        for path in recent:
            menu.addAction(without_mnemonics(str(path)), partial(self.open_file, path))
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
        if self.bench:
            self.bench.workspace.redraw()

    def _agrees_to_close(self, bench: "Workbench") -> bool:
        if job := bench.document.files.job:
            question = f"{job.label} is not finished. Stop it and quit?"
            detail = "No partial file is left. Settings that are not saved in a recipe are lost."
            return ask(self, question, detail, ["Stop and quit"], risky=True) is not None
        bench.commands.unless_unsaved(self._close_for_good)
        return self._may_close

    def _close_for_good(self) -> None:
        self._may_close = True
        self.close()  # does nothing within closeEvent, but is needed after saving a recipe


def _files_in(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
