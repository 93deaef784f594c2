"""Take the guide's and the README's pictures anew: `uv run python -m scripts.pictures [NAME ...]`.

The real window opens each example off screen, and goes through the guide's steps.
"""

import os
import sys
import traceback
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from PySide6.QtCore import QPoint, QRect, QSettings, Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QWidget

from gui.app import application
from gui.language.translate import LANGUAGES
from gui.plots.plates import PlatesView
from gui.shell.window import MainWindow
from resources import MANUAL
from resources.examples import EXAMPLES

FOLDER = MANUAL / "guide" / "pictures"
_SIZE = 1200, 640  # about the smallest with before and after side by side, so that it stays legible
_SETTLING_MS = 400
_Widget = TypeVar("_Widget", bound=QWidget)


class Scene:
    """A new user's window, worked by the names of its controls."""

    def __init__(self, folder: Path, name: str) -> None:
        settings = QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat)
        settings.setValue("language", name.partition(".")[2] or "en")
        self.folder, self._name, self.window = folder, name, MainWindow(settings)
        self.window.showNormal()
        self.window.resize(*_SIZE)
        while self.window.bench is None:
            QTest.qWait(_SETTLING_MS)
        self.document = self.window.bench.document

    @property
    def front(self) -> QWidget:
        return QApplication.activeModalWidget() or self.window

    def find(self, name: str, kind: type[_Widget]) -> _Widget:
        for widget in self.front.findChildren(kind):
            if widget.isVisible() and name in (widget.property("text"), widget.accessibleName()):
                return widget
        raise LookupError(name)

    def do(self, action: Callable[[], object]) -> None:
        QTimer.singleShot(0, action)
        QTest.qWait(_SETTLING_MS)
        while not self.document.is_idle:
            QTest.qWait(_SETTLING_MS)

    def open(self, title: str) -> None:
        self.do(
            partial(self.window.open_example, next(e for e in EXAMPLES if str(e.title) == title))
        )

    def click(self, *names: str) -> None:
        for name in names:
            self.do(self.find(name, QAbstractButton).click)

    def in_dialog(self, opener: str, *acts: Callable[[], object]) -> None:
        """A dialog holds up the click that opens it, so its acts are queued beforehand."""

        def act() -> None:
            for each in acts:
                each()

        QTimer.singleShot(_SETTLING_MS, act)
        self.find(opener, QAbstractButton).click()
        self.do(lambda: None)

    def add_step(self, name: str) -> None:
        def search() -> None:
            self.find("Search the steps", QLineEdit).setText(name)

        self.in_dialog("Add a step", search, partial(self.click, name, "Add"))

    def select(self, column: str) -> None:
        self.do(partial(self.document.select, self.document.plan.names.index(column)))

    def take(self, height: int | None = None) -> None:
        """The commonest 256 colours make the file a third of the size."""
        self.do(lambda: None)
        grabbed = self.front.grab(QRect(0, 0, self.front.width(), height or self.front.height()))
        picture = grabbed.toImage().convertToFormat(QImage.Format.Format_RGB32)
        counts = Counter(memoryview(picture.constBits()).cast("I"))
        colours = [colour for colour, _ in counts.most_common(256)]
        picture = picture.convertToFormat(QImage.Format.Format_Indexed8, colours)
        picture.save(str(FOLDER / f"{self._name}.png"), quality=0)


def window(scene: Scene) -> None:
    scene.window.resize(1366, 740)
    scene.open("Wine")
    scene.do(scene.window.menus.actions["overview"].trigger)
    scene.take()


def first_job(scene: Scene) -> None:
    scene.open("Salaries")
    scene.take()


def machine_learning(scene: Scene) -> None:
    scene.open("Machine learning")
    scene.click("Confirm")
    scene.take()


def survey(scene: Scene) -> None:
    scene.open("A survey")
    scene.in_dialog("Give them numbers…", partial(scene.click, "Use these numbers"))
    scene.in_dialog("Add a score…", partial(scene.click, "Tick all", "OK"))
    scene.click("Reverse it", "Show the table of scales")
    scene.take()


def index(scene: Scene) -> None:
    scene.open("An index")
    scene.select("Unemployment (%)")
    scene.click("Lower is better")
    scene.select("Doctors")
    scene.add_step("Divide by a column")
    divisor = scene.find("Column to divide by", QComboBox)
    divisor.setCurrentText("Population")
    scene.do(partial(divisor.activated.emit, divisor.currentIndex()))
    scene.select("Income per head")
    scene.add_step("Logarithm")
    scene.in_dialog("Add a score", partial(scene.click, "OK"))
    scene.take()


def omics(scene: Scene) -> None:
    def name_the_sheet() -> None:
        dialog = scene.front  # held, or PySide lets go of its parts
        dialog.findChildren(QLineEdit, "fileNameEdit")[0].setText("samples.csv")
        scene.click("&Open")

    scene.open("Omics")
    choose = partial(scene.in_dialog, "Choose a file…", name_the_sheet)
    scene.in_dialog("Attach a sheet…", choose, partial(scene.click, "Attach"))
    scene.take()


def plates(scene: Scene) -> None:
    scene.open("Lab plates")
    (view,) = scene.window.findChildren(PlatesView)
    for mark, column in (("Control", 1), ("Blank", 0)):
        scene.click(mark)
        grid = view.pickers[0].grid
        heading = QPoint(round(grid.box_of(0, column).center().x()), round(grid.wells.top()) - 10)
        scene.do(
            partial(QTest.mouseClick, view.before.view, Qt.MouseButton.LeftButton, pos=heading)
        )
    scene.take()


def time_series(scene: Scene) -> None:
    scene.open("A time series")
    scene.add_step("the number before, in time")
    scene.take()


def reading(scene: Scene) -> None:
    months = list(enumerate(("January", "February", "March", "April", "May", "June")))
    weather = "".join(f"{month},{40 + 7 * n},{9 + n}\n" for n, month in months)
    sales = "".join(f"{month},{120 - 15 * n},{80 - n * n},{5 + n}\n" for n, month in months)
    text = f"Weather\nmonth,rain,warmth\n{weather}\nSales\nmonth,coats,boots,hats\n{sales}"
    (file := scene.folder / "shop.csv").write_text(text, encoding="utf-8")
    scene.do(partial(scene.window.open_file, file))
    scene.in_dialog("Change…", partial(scene.take, height=385), partial(scene.click, "Cancel"))


SCENES: dict[str, Callable[[Scene], None]] = {
    **{f"first-job.{code}": first_job for code in LANGUAGES},
    **{
        play.__name__.replace("_", "-"): play
        for play in (window, machine_learning, survey, index, omics, plates, time_series, reading)
    },
}


def _give_up(_kind: object, failure: BaseException, _trace: object) -> None:
    """Qt would go on after a step that failed, and wait for ever in its dialog."""
    traceback.print_exception(failure)
    os._exit(1)


def main(names: list[str]) -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    sys.excepthook = _give_up
    application().setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    for name in names or SCENES:
        with TemporaryDirectory() as folder:
            scene = Scene(Path(folder), name)
            SCENES[name](scene)
            scene.document.history.setClean()
            scene.window.close()


if __name__ == "__main__":
    main(sys.argv[1:])
