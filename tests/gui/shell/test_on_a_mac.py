"""What macOS asks of an app, as far as it can be tried on any system."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QFileOpenEvent, QKeySequence

from gui.shell.actions import MENUS, Entry
from gui.shell.file_opener import FileOpener

# Qt's Ctrl is Command there, and its Meta is Control.
SYSTEM_KEYS = (
    "Ctrl+M; Ctrl+Alt+M; Ctrl+H; Ctrl+Alt+H; Ctrl+Space; Ctrl+Tab; Ctrl+`; Ctrl+,; Ctrl+Shift+Q; "
    "Ctrl+Shift+3; Ctrl+Shift+4; Ctrl+Shift+5; Ctrl+Shift+A; Ctrl+Shift+M; Ctrl+Shift+L; "
    "Ctrl+Shift+Y; Ctrl+Alt+D; Ctrl+Meta+F; Ctrl+Meta+Q; Ctrl+F5; F11"
)


def test_no_shortcut_is_one_of_the_systems(qapp):
    entries = [entry for menu in MENUS.values() for entry in menu if isinstance(entry, Entry)]
    keys = [QKeySequence(entry.keys_on("darwin")).toString() for entry in entries if entry.keys]
    assert len(set(keys)) == len(keys)
    assert set(keys).isdisjoint(key.toString() for key in QKeySequence.listFromString(SYSTEM_KEYS))


def test_a_file_from_finder_opens(newcomer, write, qapp, qtbot):
    opener, path = FileOpener(qapp, newcomer.window), write("a,b\n1.5,2\n3,4.5\n", "été.csv")
    try:
        assert qapp.sendEvent(qapp, QFileOpenEvent(QUrl.fromLocalFile(str(path))))
    finally:
        qapp.removeEventFilter(opener)
    qtbot.waitUntil(lambda: newcomer.document.table is not None)
    newcomer.wait()
    assert newcomer.document.table.source.origin == path
