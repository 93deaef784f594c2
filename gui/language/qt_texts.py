"""Qt's own texts, in its file dialog and the menus of its fields, and its direction of layout."""

from PySide6.QtCore import QLibraryInfo, QLocale, Qt, QTranslator
from PySide6.QtWidgets import QApplication

from core.base.messages import phrase
from core.numbers.marks import DecimalMark
from gui.language.translate import LANGUAGES, language, tr

# Qt has no Vietnamese, so the texts that users meet most are in our catalogues too.
_MOST_SEEN = {
    str(message): message
    for message in (
        phrase("&Undo"),
        phrase("&Redo"),
        phrase("Cu&t"),
        phrase("&Copy"),
        phrase("&Paste"),
        phrase("Delete"),
        phrase("Select All"),
        phrase("&Open"),
        phrase("&Save"),
        phrase("&Choose"),
        phrase("Cancel"),
        phrase("&Yes"),
        phrase("&No"),
        phrase("&Look in:"),
        phrase("File &name:"),
        phrase("Files of &type:"),
        phrase("Directory:"),
        phrase("Computer"),
        phrase("Name"),
        phrase("Size"),
        phrase("Type"),
        phrase("Date Modified"),
        phrase("%1 already exists.\nDo you want to replace it?"),
    )
}


class _CatalogueTranslator(QTranslator):
    def translate(
        self, context: str, text: str, disambiguation: str | None = None, n: int = -1
    ) -> str | None:
        return tr(_MOST_SEEN[text]) if text in _MOST_SEEN else None

    def isEmpty(self) -> bool:
        return False


def system_language() -> str:
    """Give the first of the user's preferred languages that ScaleLab speaks."""
    wanted = (name.partition("-")[0] for name in QLocale.system().uiLanguages())
    return next((code for code in wanted if code in LANGUAGES), "en")


def system_decimal() -> DecimalMark:
    """Give the mark by which this computer's spreadsheets read what is pasted."""
    return "," if QLocale.system().decimalPoint() == "," else "."


def follow_language() -> None:
    app, chosen = QApplication.instance(), language()
    assert isinstance(app, QApplication)
    for old in app.findChildren(QTranslator):
        app.removeTranslator(old)
        old.deleteLater()
    if chosen.code != "en":
        folder, theirs = (
            QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath),
            QTranslator(app),
        )
        app.installTranslator(_CatalogueTranslator(app))  # for what Qt's own, asked first, lack
        if theirs.load(f"qtbase_{chosen.code}", folder):
            app.installTranslator(theirs)
    QLocale.setDefault(QLocale(chosen.code))
    direction = Qt.LayoutDirection
    app.setLayoutDirection(direction.RightToLeft if chosen.right_to_left else direction.LeftToRight)
