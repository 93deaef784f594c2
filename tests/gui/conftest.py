import sys
import threading
from functools import partial

import pytest
from PySide6.QtCore import QEvent, QMimeData, QObject, QPoint, QPointF, QSettings, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QListView,
    QMenu,
    QWidget,
)

from gui.language.qt_texts import follow_language
from gui.language.translate import use_language
from gui.shell.window import MainWindow

STAFF = (
    "id,team,age,pay\n"
    "007,red,18,3400\n008,blue,35,1400\n011,red,28,NA\n012,blue,41,2550\n015,red,58,850\n"
)


class User:
    """Works the real window as a person would: by what is written on it."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        qtbot.waitUntil(lambda: window.bench is not None)
        self.document = window.bench.document
        self._failures = []
        self._awaited = []  # the acts whose dialogs have yet to open
        self._acting = 0
        self._unattended = None
        self._watch = QTimer(window, interval=1000, timeout=self._close_unattended)
        self._watch.start()

    @property
    def space(self):
        return self.window.bench.workspace

    def wait(self):
        self.qtbot.waitUntil(lambda: self.document.is_idle)
        if self._failures:
            raise self._failures.pop()

    def check_dialogs(self):
        """Fail if an act in a dialog failed, or if its dialog never opened."""
        awaited, self._awaited = self._awaited, []
        if self._failures:
            raise self._failures.pop()
        assert not awaited, "a dialog that was expected did not open"

    def find(self, name, kind=QAbstractButton):
        """Find the visible control with that text or accessible name, in the front window."""
        front = QApplication.activeModalWidget() or self.window
        for widget in front.findChildren(kind):
            text = widget.text().replace("&", "") if isinstance(widget, QAbstractButton) else None
            if widget.isVisible() and name in (text, widget.accessibleName()):
                return widget
        raise LookupError(name)

    def click(self, name):
        widget = self.find(name)
        assert widget.isEnabled(), f"{name} is disabled"
        spot = QPoint(8, widget.height() // 2)
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=spot)
        self._settle()

    def menu(self, action):
        entry = self.window.menus.actions[action]
        assert entry.isEnabled(), f"{action} is disabled"
        entry.trigger()
        self._settle()

    def type(self, name, text):
        field = self.find(name, QLineEdit)
        assert field.isEnabled(), f"{name} is disabled"
        field.setFocus()
        field.selectAll()
        self.qtbot.keyClicks(field, text)
        self._settle()

    def pick(self, name, text):
        choice = self.find(name, QWidget)
        place = choice.findText(text, Qt.MatchFlag.MatchStartsWith)
        assert choice.isEnabled(), f"{name} is disabled"
        assert place >= 0, f"{name} does not offer {text}"
        choice.setCurrentIndex(place)
        choice.activated.emit(place)
        self._settle()

    def tick(self, name, text):
        """Click the entry of a list that starts with that text."""
        self.wait()
        view = self.find(name, QListView)
        (index,) = view.model().match(view.model().index(0, 0), Qt.ItemDataRole.DisplayRole, text)
        self.qtbot.waitUntil(lambda: view.visualRect(index).isValid())
        view.scrollTo(index)
        spot = view.visualRect(index).center()
        self.qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=spot)
        self.wait()

    def set_rows(self, *choices, link="Change the rows"):
        """In the Rows dialog, pick an entry of each named list, and tick any values."""

        def choose(_):
            for name, entry, *values in choices:
                self.pick(name, entry)
                for value in values:
                    self.tick(f"Values for {name}", value)
            self.wait()
            self.click("OK")

        self.in_next_dialog(choose)
        self.click(link)

    def set_step_rows(self, *choices):
        """Do the same for the step whose card is open."""
        self.set_rows(*choices, link="Columns and rows of the step")

    def choose(self, text):
        """Click the entry of the open menu that starts with that text."""
        (menu,) = [menu for menu in self.window.findChildren(QMenu) if menu.isVisible()]
        entry = next(e for e in menu.actions() if e.isEnabled() and e.text().startswith(text))
        spot = menu.actionGeometry(entry).center()
        self.qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=spot)
        self._settle()

    def add_step(self, name, columns=None):
        """Search the picker for a step and add it, for "this column" or "all ticked" if given."""

        def pick_it(_):
            self.find("Search the steps", QLineEdit).setText(name)
            self.click(name)
            if columns:
                self.pick("For", columns)
            self.click("Add")

        self.in_next_dialog(pick_it)
        self.click("Add a step")

    def step_menu(self, entry):
        """Choose from the open card's menu."""
        self.click("Move, reset or remove")
        self.choose(entry)

    def cards(self):
        """The titles of the steps on show."""
        buttons = self.space.steps.findChildren(QAbstractButton)
        names = [button.accessibleName() for button in buttons if button.isVisible()]
        return [name.partition(": ")[2] for name in names if name.startswith("Step ")]

    def click_column(self, name, modifier=Qt.KeyboardModifier.NoModifier, *, on_tick=False):
        view = self.space.columns.view
        box = view.visualRect(view.model().index(list(self.listed()).index(name), 0))
        spot = QPoint(box.left() + 10, box.center().y()) if on_tick else box.center()
        self.qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, modifier, spot)
        self.wait()

    def open(self, path):
        self.window.open_file(path)
        self._settle()

    def drop(self, path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path)])
        keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        for kind in (QDragEnterEvent, QDropEvent):
            event = kind(QPointF(9, 99), Qt.DropAction.CopyAction, data, *keys)
            QApplication.sendEvent(self.window, event)
        QApplication.processEvents()
        self._settle()

    def in_next_dialog(self, *acts):
        """Act on each dialog in turn as it opens."""
        front = QApplication.activeModalWidget()
        self._awaited.append(acts[0])

        def look():
            dialog = QApplication.activeModalWidget()
            if acts[0] not in self._awaited:
                return
            if dialog is None or dialog is front:
                QTimer.singleShot(5, self.window, look)
                return
            self._awaited.remove(acts[0])
            if acts[1:]:
                self.in_next_dialog(*acts[1:])
            self._acting += 1
            try:
                acts[0](dialog)
            except BaseException as failure:  # an open dialog would hang the run
                self._failures.append(failure)
                dialog.reject()
            finally:
                self._acting -= 1

        QTimer.singleShot(0, self.window, look)

    def clicking(self, *names):
        return lambda _: [self.click(name) for name in names]

    def choosing(self, path):
        def choose(dialog):
            assert isinstance(dialog, QFileDialog)
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()

        return choose

    def listed(self):
        return dict(self.rows_of(self.space.columns.view))

    def rows_of(self, view):
        model = view.model()
        return [
            [model.index(row, column).data() for column in range(model.columnCount())]
            for row in range(model.rowCount())
        ]

    def reads(self):
        """All the text that is on show."""
        front = QApplication.activeModalWidget() or self.window
        return "\n".join(label.text() for label in front.findChildren(QLabel) if label.isVisible())

    def _close_unattended(self):
        """Fail over a dialog that nobody works, instead of hanging the run."""
        dialogs = [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]
        modal = [dialog for dialog in dialogs if dialog.isModal()]
        front = QApplication.activeModalWidget() if len(modal) > self._acting else None
        if front and front is self._unattended:
            self._failures.append(AssertionError(f"left open: {self.reads()}"))
            front.reject()
        self._unattended = front

    def _settle(self):
        if QApplication.activeModalWidget() is None:
            self.wait()
            if not self._acting:
                self.check_dialogs()


@pytest.fixture
def qtbot(qtbot):
    """A wait's limit only ends a hang. The usual five seconds fail on a slow or busy machine."""
    for name in ("waitUntil", "waitSignal", "waitActive", "waitExposed"):
        setattr(qtbot, name, partial(getattr(qtbot, name), timeout=60_000))
    return qtbot


@pytest.fixture
def launch(qtbot, tmp_path_factory, monkeypatch):
    """Start the window. Starting it again is a restart, with the same stored settings."""
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    QApplication.setStyle("Fusion")
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    settings_file = str(tmp_path_factory.mktemp("settings") / "settings.ini")
    users = []

    def launch():
        window = MainWindow(QSettings(settings_file, QSettings.Format.IniFormat))
        with qtbot.waitActive(window):
            window.show()
        users.append(User(qtbot, window))
        return users[-1]

    yield launch
    QApplication.clipboard().clear()  # off screen, Qt would free it after Python ends, and crash
    use_language("en")
    follow_language()
    for window in (user.window for user in users):
        window.bench.document.shut_down()
        window.bench.document.history.setClean()
        window.close()
        window.deleteLater()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("scalelab")]
    for user in users:
        user.check_dialogs()


@pytest.fixture
def newcomer(launch):
    user = launch()
    user.window.showNormal()
    user.window.resize(1366, 740)
    return user


@pytest.fixture
def user(newcomer, write):
    """A user with the staff table open."""
    newcomer.open(write(STAFF, "staff.csv"))
    return newcomer


@pytest.fixture
def shown_windows(newcomer):
    """The class of each further window, as which any widget shows while it has no parent."""
    names = []

    class Watch(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and watched.isWidgetType() and watched.isWindow():
                names.append(type(watched).__name__)
            return False

    QApplication.instance().installEventFilter(watch := Watch())
    yield names
    QApplication.instance().removeEventFilter(watch)
