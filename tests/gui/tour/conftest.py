from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont

from gui.kit import theme
from gui.state.preferences import Preferences
from tests.gui.tour.tourist import PICTURES, SCREENS, Tourist


def pytest_generate_tests(metafunc):
    if PICTURES and "scheme" in metafunc.fixturenames:
        metafunc.parametrize("scheme", ["Light", "Dark"])


@pytest.fixture
def scheme():
    return "Light"


@pytest.fixture
def arrive(qapp, launch, scheme, monkeypatch, tmp_path_factory):
    """Start the window in a language and a font, as it is started on such a computer."""
    usual = QFont(qapp.font())
    monkeypatch.setattr(Preferences, "scheme", Qt.ColorScheme[scheme])

    def arrive(name, language="en", scale=1, uses_keys=False):
        font = QFont(usual)
        font.setPointSizeF(usual.pointSizeF() * scale)
        qapp.setFont(font)
        monkeypatch.setattr("gui.shell.window.system_language", lambda: language)
        user = launch()
        user.window.showNormal()
        user.window.resize(SCREENS[0])
        name = f"{name}-{language}-{scale}-{scheme.lower()}"
        folder = Path(PICTURES, name) if PICTURES else tmp_path_factory.mktemp(name)
        folder.mkdir(parents=True, exist_ok=True)
        return Tourist(user, folder, uses_keys)

    yield arrive
    qapp.setFont(usual)
    theme.use_scheme(Qt.ColorScheme.Light)
