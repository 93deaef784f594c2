"""The reference job, with every press of the mouse counted."""

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QDialogButtonBox,
    QListView,
    QPushButton,
    QTabBar,
    QToolButton,
    QTreeView,
)

from tests.gui.shell.test_whole_product import JUNE, MAY, MIN_MAX, ROBUST

LEFT = Qt.MouseButton.LeftButton


class Presses(QObject):
    count = 0

    def eventFilter(self, watched, event):
        is_press = event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
        self.count += is_press and event.spontaneous() and watched.isWidgetType()
        return False


def choosing_the_only_file(user, folder):
    def choose(dialog):
        dialog.setDirectory(str(folder))
        views = dialog.findChild(QTreeView, "treeView"), dialog.findChild(QListView, "listView")
        view = next(view for view in views if view.isVisible())
        user.qtbot.waitUntil(lambda: view.model().rowCount(view.rootIndex()) == 1)
        spot = view.visualRect(view.model().index(0, 0, view.rootIndex())).center()
        QTest.mouseClick(view.viewport(), LEFT, pos=spot)
        buttons = dialog.findChild(QDialogButtonBox)
        QTest.mouseClick(buttons.button(QDialogButtonBox.StandardButton.Open), LEFT)

    return choose


def open_from_the_arrow(user, name):
    button = user.find("Open", QToolButton)

    def choose():
        entries = button.menu().actions
        user.qtbot.waitUntil(lambda: name in [entry.text() for entry in entries()])
        user.choose(name)

    QTimer.singleShot(0, choose)  # the button waits for its menu
    QTest.mouseClick(button, LEFT, pos=QPoint(button.width() - 6, button.height() // 2))
    user.qtbot.waitUntil(lambda: name in user.window.windowTitle())
    user.wait()


def test_the_reference_job_takes_15_clicks(launch, write, tmp_path, request):
    user, presses = launch(), Presses()
    QApplication.instance().installEventFilter(presses)
    request.addfinalizer(lambda: QApplication.instance().removeEventFilter(presses))
    user.window.showNormal()
    user.window.resize(1366, 700)
    write(MAY, "may.csv")
    user.in_next_dialog(choosing_the_only_file(user, tmp_path))
    user.click("Open a table…")
    for column, method in (("pay", ROBUST), ("score", MIN_MAX)):
        user.click_column(column)
        user.click(method)
    tabs = user.space.plots.findChild(QTabBar)
    (place,) = (n for n in range(tabs.count()) if tabs.tabText(n) == "All columns")
    QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(place).center())
    user.in_next_dialog(user.clicking("Export"))
    user.click("Export")
    user.window.close()

    write(JUNE, "june.csv")
    user, offer = launch(), f"june.csv   new in {tmp_path.name}"
    user.window.showNormal()
    user.window.resize(1366, 700)
    user.qtbot.waitUntil(lambda: offer in [b.text() for b in user.window.findChildren(QPushButton)])
    user.click(offer)
    user.click("Use and export")
    write("id;predicted pay\n020;0\n021;1,5\n", "model.csv")
    open_from_the_arrow(user, "model.csv")
    user.click("Turn back and export")

    assert presses.count == 15
    first = (tmp_path / "june_scaled.csv").read_text().splitlines()[1].split(";")
    assert first[:3] + first[4:] == ["020", "01.06.2026", "0", "0", "1"]
    turned_back = (tmp_path / "model_unscaled.csv").read_text()
    assert turned_back == "id;predicted pay\n020;2750,25\n021;4774,59375\n"


def test_turning_back_offers_the_recent_recipes(user, write):
    user.click(MIN_MAX)
    user.in_next_dialog(user.clicking("Export"))
    user.click("Export")
    user.open(write("age,pay\n0.5,0.2\n0.25,0.5\n", "model.csv"))
    user.click("No, thanks")
    menus = user.window.menus
    menus.recipes.aboutToShow.emit()
    (entry,) = menus.submenus["invert_recent"].actions()
    assert entry.text() == "staff_scaled_recipe.json"
    user.in_next_dialog(lambda _: (user.wait(), user.click("Turn back")))
    entry.trigger()
    user.wait()
    assert user.document.shown.after.max == 38
    user.menu("stop")
    assert user.find("Recipes")
    assert not menus.actions["stop"].isVisible()
