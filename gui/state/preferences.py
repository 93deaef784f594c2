"""What is remembered from one run to the next."""

from pathlib import Path
from typing import Literal

from PySide6.QtCore import QByteArray, QObject, QSettings, QStandardPaths, Qt, Signal

from gui.language.translate import LANGUAGES

_RECENT_KEPT = 8


class Preferences(QObject):
    recent_changed = Signal()

    def __init__(self, settings: QSettings, parent: QObject) -> None:
        super().__init__(parent)
        self._settings = settings

    @property
    def recent(self) -> list[Path]:
        names = self._settings.value("recent", [], list)
        return [Path(name) for name in names] if isinstance(names, list) else []

    def remember(self, path: Path) -> None:
        self._set_recent([path, *(own for own in self.recent if own != path)])

    def clear_recent(self) -> None:
        self._settings.remove("recipe")
        self._set_recent([])

    @property
    def folder(self) -> Path:
        """Where to look first: beside the last file, or else among the user's documents."""
        documents = QStandardPaths.writableLocation(
            QStandardPaths.StandardLocation.DocumentsLocation
        )
        places = [*(path.parent for path in self.recent[:1]), Path(documents)]
        return next((place for place in places if place.is_dir()), Path.home())

    @property
    def scheme(self) -> Qt.ColorScheme:
        name = str(self._settings.value("scheme"))
        return Qt.ColorScheme.__members__.get(name, Qt.ColorScheme.Unknown)

    @scheme.setter
    def scheme(self, scheme: Qt.ColorScheme) -> None:
        self._settings.setValue("scheme", scheme.name)

    @property
    def language(self) -> str:
        """The chosen language's code, or nothing to follow the system."""
        code = str(self._settings.value("language"))
        return code if code in LANGUAGES else ""

    @language.setter
    def language(self, code: str) -> None:
        self._settings.setValue("language", code)

    @property
    def sd(self) -> Literal["population", "sample"]:
        return "sample" if self._settings.value("sd") == "sample" else "population"

    def remember_sd(self, sd: str) -> None:
        self._settings.setValue("sd", sd)

    @property
    def last_recipe(self) -> Path | None:
        name = self._settings.value("recipe")
        return Path(name) if isinstance(name, str) and name else None

    def remember_recipe(self, path: Path) -> None:
        self._settings.setValue("recipe", str(path.absolute()))

    def layout(self, name: str) -> QByteArray:
        stored = self._settings.value(f"layout/{name}")
        return stored if isinstance(stored, QByteArray) else QByteArray()

    def keep_layout(self, name: str, state: QByteArray) -> None:
        self._settings.setValue(f"layout/{name}", state)

    def _set_recent(self, paths: list[Path]) -> None:
        self._settings.setValue("recent", [str(path) for path in paths[:_RECENT_KEPT]])
        self.recent_changed.emit()
