"""The main window. It shows the start page at once, and gets its workbench a little later."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QGuiApplication,
    QKeyEvent,
    QPaintEvent,
)
from PySide6.QtWidgets import QMainWindow, QPushButton, QStackedWidget, QToolButton, QWidget

from core.base.messages import error, phrase
from core.base.recipe_stamp import is_recipe
from core.table.origin import title_of
from gui.dialogs.files import choose_source, table_filter
from gui.dialogs.manual.window import Manual, show_manual
from gui.kit import theme
from gui.kit.notice_line import NoticeLine
from gui.kit.widgets import ENTER_KEYS, ask, scroll_area, stack
from gui.language.qt_texts import follow_language, system_language
from gui.language.translate import LANGUAGES, tr, use_language
from gui.shell.drops import DropFilter
from gui.shell.file_menus import NearbyFiles, list_recent
from gui.shell.loading import load_libraries, make_qt_classes
from gui.shell.menus import Menus
from gui.shell.new_window import start_new_window
from gui.shell.start import StartPage
from gui.state.nearby import files_beside
from gui.state.preferences import Preferences
from gui.state.runner import Runner
from resources.examples import EXAMPLES, Example

if TYPE_CHECKING:
    from gui.shell.workbench import Workbench

_FIRST_SIZE = QSize(1400, 860)
_LEAST_SIZE = QSize(670, 480)  # the pages scroll, so no font or notice can ask for more
_SCREEN_SHARE = 0.92  # at most, which leaves room for the window's frame
_AS_THE_SYSTEM = phrase("As the &system")
_NO_NOTICES = phrase("No notices. Pick a column, choose its method on the right, then export.")
_SCHEMES = {
    _AS_THE_SYSTEM: Qt.ColorScheme.Unknown,
    phrase("&Light"): Qt.ColorScheme.Light,
    phrase("&Dark"): Qt.ColorScheme.Dark,
}


class MainWindow(QMainWindow):
    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self.setMinimumSize(_LEAST_SIZE)
        self.setWindowIcon(theme.icon("scalelab"))
        self._preferences = Preferences(settings, self)
        theme.use_scheme(self._preferences.scheme)
        self._has_shown = self._may_close = False
        self.bench: Workbench | None = None  # made once the start page shows
        self._building: Iterator[None] = iter(())
        self._loader, self._folder_search = Runner(self), Runner(self)
        self._waiting_action: Callable[[Workbench], object] | None = None
        self._handlers: dict[str, Callable[[], object]] = {
            "new_window": self._open_new_window,
            "open": self._choose_file,
            "quit": self.close,
            "manual": partial(show_manual, self),
            "about": self._show_about,
        }
        self.statusBar().setSizeGripEnabled(False)
        self._build_start_page()
        self._restore_size()
        drops = DropFilter(self)
        drops.hovered.connect(self._show_drop)
        # Later, so that a question does not freeze the program that was dragged from.
        drops.dropped.connect(self._take_files, Qt.ConnectionType.QueuedConnection)
        self._preferences.recent_changed.connect(self._show_recent)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._show_theme)

    def open_file(self, path: Path) -> None:
        self._with_bench(lambda bench: bench.commands.open_file(path))

    def open_example(self, example: Example) -> None:
        self._with_bench(lambda bench: bench.commands.open_example(example))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._has_shown:
            self._has_shown = True
            QTimer.singleShot(0, self, self._load)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self._preferences.reload()
            self._look_for_new_files()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Let Enter press the focused button, as it does in a dialog."""
        focus = self.focusWidget()
        if event.key() in ENTER_KEYS and isinstance(focus, QPushButton | QToolButton):
            focus.click()
        else:
            super().keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.bench and not self._may_close and not self._agrees_to_close(self.bench):
            event.ignore()
            return
        self._may_close = True
        self._preferences.keep_layout("window", self.saveGeometry())
        self.hide()  # a job may take a moment to end
        self._loader.shut_down()
        self._folder_search.shut_down()
        if self.bench:
            self.bench.commands.sessions.shut_down()
            self.bench.shut_down()
        event.accept()

    def take_file(self, path: Path) -> None:
        """Open a table, or use a recipe."""
        if is_recipe(path):
            self._with_bench(lambda bench: bench.recipes.use(path))
        else:
            self.open_file(path)

    def _show_drop(self, is_ready: bool) -> None:
        self.start.show_drop(is_ready)

    def _take_files(self, paths: list[Path]) -> None:
        if len(paths) == 1:
            self.take_file(paths[0])
        else:
            wording = phrase("ScaleLab opens one table at a time. Drop a single file.")
            self.banner.show_messages([error(wording)])

    def _open_new_window(self) -> None:
        if not start_new_window():
            wording = phrase("No new window could be opened. Start ScaleLab again instead.")
            self.banner.show_messages([error(wording)])

    def _choose_file(self) -> None:
        folder = self._preferences.folder
        if path := choose_source(self, tr("Open a table"), folder, table_filter()):
            self.open_file(path)

    def _do(self, entry: str) -> None:
        if handler := self._handlers.get(entry):
            handler()
        else:
            self._with_bench(lambda bench: bench.handlers[entry]())

    def _with_bench(self, action: "Callable[[Workbench], object]") -> None:
        if self.bench:
            action(self.bench)
        else:
            self._waiting_action = action
            self.statusBar().showMessage(tr("Opening…"))

    def _load(self) -> None:
        if not self._may_close:
            make_qt_classes()
            self._loader.start(tr("Starting"), load_libraries, self._add_bench, lambda _: None)

    def _build_start_page(self) -> None:
        """Make the menus and the start page, in the chosen language."""
        use_language(self._preferences.language or system_language())
        follow_language()
        self.banner, self.start, self.menus = NoticeLine(), StartPage(), Menus(self)
        self._pages = QStackedWidget()
        self._pages.addWidget(scroll_area(self.start))
        layout = stack(self.banner, self._pages, spacing=4)
        layout.setContentsMargins(10, 6, 10, 8)
        layout.setStretch(1, 1)
        centre = QWidget()
        centre.setLayout(layout)
        self.setCentralWidget(centre)
        centre.show()  # at once, or a change of language would show an empty window first

        for example in EXAMPLES:
            opener = partial(self.open_example, example)
            self.menus.submenus["examples"].addAction(tr(example.title), opener)
        schemes = {scheme: tr(text) for text, scheme in _SCHEMES.items()}
        self.menus.offer("theme", schemes, self._preferences.scheme, self._use_scheme)
        languages = {"": tr(_AS_THE_SYSTEM)} | {
            code: language.name for code, language in LANGUAGES.items()
        }
        self.menus.offer("language", languages, self._preferences.language, self._use_language)
        NearbyFiles(self.menus.files, self._preferences, self._folder_search, self.open_file)
        self.menus.chosen.connect(self._do)
        self.start.open_requested.connect(self.menus.actions["open"].trigger)
        self.start.paste_requested.connect(self.menus.actions["paste"].trigger)
        self.start.manual_requested.connect(self.menus.actions["manual"].trigger)
        self.start.file_chosen.connect(self.open_file)
        self.start.example_chosen.connect(self.open_example)
        self._show_recent()
        self._show_page()

    def _add_bench(self, kind: "type[Workbench]") -> None:
        self._building = self._build_bench(kind)
        self._continue_building()

    def _continue_building(self) -> None:
        """Take one step in each turn of the event loop, as all at once would stall the window."""
        if self._may_close:
            return
        try:
            next(self._building)
        except StopIteration:
            # Only now, as a change of language may have replaced the workbench that was begun.
            action, self._waiting_action = self._waiting_action, None
            if action:
                self._with_bench(action)
        else:
            QTimer.singleShot(1, self, self._continue_building)

    def _build_bench(self, kind: "type[Workbench]") -> Iterator[None]:
        earlier, bench = self.bench, kind(self, self.menus, self.banner, self._preferences)
        yield from bench.build(earlier)
        self._pages.addWidget(area := scroll_area(QWidget()))
        area.setWidget(bench.workspace)  # last, or Qt would style it twice
        yield
        yield from bench.workspace.warm_up()
        self.bench = bench
        self._pages.addWidget(bench.opening)
        self.setStatusBar(bench.status)
        bench.commands.sessions.changed.connect(self._show_title)
        if earlier is None:
            bench.document.table_changed.connect(self._show_page)
            bench.document.opening.changed.connect(self._show_glimpse)
            bench.document.opening.ended.connect(lambda: self._pages.setUpdatesEnabled(True))
            bench.document.history.cleanChanged.connect(self._show_title)
            bench.document.history.canUndoChanged.connect(self._show_title)
        bench.document.announce()

    def _use_language(self, code: str) -> None:
        """Make every view anew. The document stays, with its table and its history."""
        list(self._building)  # if it is under way
        self._preferences.language = code
        if manual := self.findChild(Manual):
            manual.close()
        if self.bench:
            self.bench.commands.sessions.shut_down()
            self.bench.retire()
        self.menus.remove()
        self._build_start_page()
        if self.bench:
            list(self._build_bench(type(self.bench)))

    def _show_about(self) -> None:
        from gui.dialogs.about import show_about  # the start page should not wait for it

        show_about(self)

    def _restore_size(self) -> None:
        if not self.restoreGeometry(self._preferences.layout("window")):
            room = self.screen().availableSize()
            self.resize(_FIRST_SIZE.boundedTo(room * _SCREEN_SHARE))
            if room.width() <= _FIRST_SIZE.width() or room.height() <= _FIRST_SIZE.height():
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def _show_page(self) -> None:
        opening = self.bench.document.opening if self.bench else None
        if opening and (opening.glimpse or (opening.is_ending and not self._pages.currentIndex())):
            return
        bench = self.bench if self.bench and self.bench.document.table else None
        self.menus.toolbar.setVisible(bench is not None)
        self.banner.set_placeholder(tr(_NO_NOTICES) if bench else "")
        self._pages.setCurrentIndex(1 if bench else 0)
        if bench:
            bench.workspace.columns.take_focus()
        self._look_for_new_files()
        self._show_title()

    def _show_glimpse(self) -> None:
        assert self.bench
        if glimpse := self.bench.document.opening.glimpse:
            self.bench.opening.show_glimpse(glimpse)
            self._pages.setCurrentWidget(self.bench.opening)
        elif self._pages.currentIndex() != bool(self.bench.document.table):
            # Until its layout has settled. Done to the whole window, Qt might never paint it again.
            self._pages.setUpdatesEnabled(False)
            self._show_page()

    def _show_title(self) -> None:
        name = ""
        if self.bench and (table := self.bench.document.table):
            unsaved = "*" if self.bench.commands.would_lose_settings else ""
            name = f"{tr(title_of(table.source.origin))}{unsaved} – "
        self.setWindowTitle(name + "ScaleLab")

    def _show_recent(self) -> None:
        self.start.show_recent(self._preferences.recent)
        list_recent(
            self.menus.submenus["recent"],
            self._preferences.recent,
            self.open_file,
            self._forget_files,
        )

    def _look_for_new_files(self) -> None:
        """Do so on a worker, as the folder may be on a slow network."""

        def show(new: list[Path]) -> None:
            if recent == self._preferences.recent:
                self.start.show_recent(recent, new)

        recent = self._preferences.recent
        if recent and self._pages.currentIndex() == 0:
            self._folder_search.start(
                "", lambda _: files_beside(recent, only_new=True), show, lambda _: None
            )

    def _forget_files(self) -> None:
        self._with_bench(lambda bench: bench.commands.forget_files())

    def _use_scheme(self, scheme: Qt.ColorScheme) -> None:
        self._preferences.scheme = scheme
        self._show_theme()

    def _show_theme(self) -> None:
        theme.use_scheme(self._preferences.scheme)
        if self.bench:
            self.bench.workspace.redraw()

    def _agrees_to_close(self, bench: "Workbench") -> bool:
        if task := bench.document.files.task:
            question = tr("A job is not finished: {job}. Stop it and quit?", job=task.label)
            detail = (
                tr("No partial file is left. Settings that are not saved in a recipe are lost.")
                if bench.commands.would_lose_settings
                else tr("No partial file is left.")
            )
            return ask(self, question, detail, [tr("Stop and quit")], risky=True) is not None
        bench.commands.unless_unsaved(self._close_for_good)
        return self._may_close

    def _close_for_good(self) -> None:
        self._may_close = True
        self.close()  # does nothing within closeEvent, but is needed after saving a recipe
