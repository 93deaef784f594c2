"""The window answers while its workbench is still being built."""

import threading

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from gui.language.qt_texts import follow_language
from gui.language.translate import tr, use_language
from gui.shell.window import MainWindow
from gui.shell.workbench import Workbench


@pytest.fixture
def window(qtbot, tmp_path):
    """A window whose workbench is begun, and not finished."""
    window = MainWindow(QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat))
    with qtbot.waitExposed(window):
        window.show()
    while window.findChild(Workbench) is None:
        QApplication.processEvents()
    assert window.bench is None
    yield window
    if window.bench:
        window.bench.document.shut_down()
    window.close()
    window.deleteLater()
    use_language("en")
    follow_language()


def choose_french(window):
    (french,) = (a for a in window.menus.submenus["language"].actions() if a.text() == "Français")
    french.trigger()


def test_a_file_that_waits_is_opened_after_a_change_of_language(window, qtbot, write):
    window.open_file(write("a,b\n1,2\n3,5\n", "waiting.csv"))
    choose_french(window)
    qtbot.waitUntil(lambda: window.windowTitle().startswith("waiting.csv"))
    qtbot.waitUntil(lambda: window.bench.document.is_idle)
    assert window.bench.workspace.isVisible()
    assert window.bench.workspace.updatesEnabled()


def test_a_file_that_waits_is_refused_with_its_way_out_in_the_new_language(window, qtbot, write):
    window.open_file(write("a,b\n", "empty.csv"))
    choose_french(window)
    qtbot.waitUntil(lambda: bool(window.banner.notices))
    (notice,) = window.banner.notices
    assert [remedy.text for remedy in notice.remedies] == [tr("Change how it is read…")]


def test_closing_opens_no_file_and_leaves_no_thread(window, qtbot, write):
    window.open_file(write("a,b\n1,2\n3,5\n", "waiting.csv"))
    window.close()
    for _ in range(50):
        qtbot.wait(2)
    assert window.bench is None
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("scalelab")]
