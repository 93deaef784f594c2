import pytest
from PySide6.QtGui import QFont

from tests.gui.tour.tourist import SCREENS, Tourist


@pytest.fixture
def arrive(qapp, launch, monkeypatch, tmp_path_factory):
    """Start the window in a language and a font, as it is started on such a computer."""
    usual = QFont(qapp.font())

    def arrive(name, language="en", scale=1):
        font = QFont(usual)
        font.setPointSizeF(usual.pointSizeF() * scale)
        qapp.setFont(font)
        monkeypatch.setattr("gui.shell.window.system_language", lambda: language)
        user = launch()
        user.window.showNormal()
        user.window.resize(SCREENS[0])
        name = f"{name}-{language}-{scale}"
        return Tourist(user, name, tmp_path_factory.mktemp(f"{name}-"))

    yield arrive
    qapp.setFont(usual)
