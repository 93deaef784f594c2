"""The file beside this one was written by version 1.0.0, as its window closed."""

import shutil
from pathlib import Path

from PySide6.QtCore import QSettings, Qt

from gui.kit import theme
from gui.language.qt_texts import follow_language
from gui.language.translate import language, use_language
from gui.shell.window import MainWindow
from gui.state.preferences import Preferences


def test_the_preferences_of_version_1_open_whole(qtbot, tmp_path):
    stored = shutil.copy(Path(__file__).with_name("preferences_version_1.ini"), tmp_path)
    settings = QSettings(str(stored), QSettings.Format.IniFormat)
    preferences = Preferences(settings, None)
    assert [path.name for path in preferences.recent] == ["june, été.csv", "may.csv"]
    assert [path.name for path in preferences.recipes] == ["may.json"]
    assert preferences.scheme == Qt.ColorScheme.Dark

    window = MainWindow(settings)
    try:
        window.show()
        qtbot.waitUntil(lambda: window.bench is not None)
        assert (language().code, window.height()) == ("fr", 700)
        for splitter in window.bench.workspace.splitters:
            assert splitter.restoreState(preferences.layout(splitter.objectName()))
    finally:
        window.close()
        window.deleteLater()
        theme.use_scheme(Qt.ColorScheme.Unknown)
        use_language("en")
        follow_language()
