"""A recipe as formulas, Python, scikit-learn or SQL, to copy or save."""

from pathlib import Path

from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from core.base.messages import Message, note
from core.codegen.formats import CODE_FORMATS
from core.recipe.recipe import Recipe
from core.table.origin import Origin
from core.writing.safely import save_bytes
from gui.dialogs.base import WorkingDialog
from gui.dialogs.files import choose_target
from gui.kit.notices import NoticeBox
from gui.kit.widgets import button, combo_box, label, named, stack
from gui.language.qt_texts import system_decimal
from gui.language.translate import tr
from gui.state.runner import Runner

_SHOWN_CHARACTERS = 50_000


class CodeDialog(WorkingDialog):
    def __init__(
        self,
        parent: QWidget,
        recipe: Recipe,
        source: Origin,
        stem: Path,
        runner: Runner,
        *,
        is_for_a_model: bool = False,
    ) -> None:
        super().__init__(parent, tr("Take the recipe elsewhere"), tr("Copy"), runner, tr("Close"))
        self._recipe, self._source, self._stem, self._code = recipe, source, stem, ""
        self._form = combo_box(
            tr("Form"), ((code_format.label, key) for key, code_format in CODE_FORMATS.items())
        )
        if is_for_a_model:
            self._form.setCurrentIndex(self._form.findData("sklearn"))
        elif system_decimal() == ",":
            self._form.setCurrentIndex(self._form.findData("formulas-comma"))
        self._how, self._outcome = label(look="muted", wrap=True), NoticeBox()
        self._view = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), tr("Code"))
        self._view.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self._view.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._save = button(tr("Save…"), self._save_code)
        self.buttons.insertWidget(self.buttons.count() - 1, self._save)
        self.setLayout(
            stack(
                self._form,
                self._how,
                self._view,
                self._outcome,
                self.buttons,
                spacing=10,
                margin=16,
            )
        )
        self.resize(760, 480)
        self._form.currentIndexChanged.connect(self._write_code)
        self._write_code()

    def accept(self) -> None:
        QGuiApplication.clipboard().setText(self._code)
        self._outcome.show_messages([note("Copied.")])

    def _write_code(self) -> None:
        code_format, recipe = CODE_FORMATS[self._form.currentData()], self._recipe
        self._how.setText(tr(code_format.instructions(recipe)))
        self._show("", [note("Working it out…")])
        self.work(
            lambda _: (code_format.write(recipe), code_format.notices(recipe)),
            lambda written: self._show(*written),
            lambda refusal: self._show("", [refusal.message]),
        )

    def _show(self, code: str, notices: list[Message]) -> None:
        self._code = code
        self._outcome.show_messages(notices)
        shown = code[:_SHOWN_CHARACTERS]
        if len(code) > _SHOWN_CHARACTERS:
            shown += tr("\n… (Copy and Save give all of it)")
        self._view.setPlainText(shown)
        for control in (self.confirm, self._save):
            control.setEnabled(bool(code))

    def _save_code(self) -> None:
        suffix = CODE_FORMATS[self._form.currentData()].suffix
        if target := choose_target(self, tr("Save"), Path(f"{self._stem}{suffix}"), f"*{suffix}"):
            self._outcome.show_messages([save_bytes(self._code.encode(), target, self._source)])
