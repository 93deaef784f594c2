"""The strip that makes it plain that a saved recipe is in use, or offers one that fits."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QLabel, QPushButton

from core.base.messages import Message, excerpt, phrase
from core.reuse.suggestion import Suggestion
from core.scaling.plan import RecipeUse
from gui.kit import theme
from gui.kit.widgets import LEARN_AGAIN_TIP, button, label, one_line, row, tooltip, with_look
from gui.language.translate import tr
from gui.state.document import Document

# The title, the detail and two buttons, by whether the recipe is in use and runs backwards.
_TEXTS: dict[tuple[bool, bool], tuple[Message, Message, Message, Message]] = {
    (True, False): (
        phrase("Using the recipe {name}"),
        phrase("Its stored numbers do the scaling. Nothing is learned from this table."),
        phrase("Check-up…"),
        phrase("Stop using it"),
    ),
    (True, True): (
        phrase("Turning back with the recipe {name}"),
        phrase("Scaled values go back to their original units."),
        phrase("Check-up…"),
        phrase("Stop using it"),
    ),
    (False, False): (
        phrase("Scale it with the recipe {name}?"),
        phrase("This table has the same columns."),
        phrase("Use the recipe"),
        phrase("No, thanks"),
    ),
    (False, True): (
        phrase("Turn it back with the recipe {name}?"),
        phrase("This table seems to hold scaled values."),
        phrase("Turn back…"),
        phrase("No, thanks"),
    ),
}
_NEW_GROUPS = phrase("This table has the same columns, but new groups.")


class RecipeBar(QFrame):
    checkup_requested = Signal()
    suggestion_taken = Signal(object)  # a RecipeUse
    learning_requested = Signal(object)  # likewise

    def __init__(self, document: Document) -> None:
        super().__init__()
        with_look(self, "recipe")
        self._document = document
        self._suggestion: Suggestion | None = None
        icon = label()
        icon.setPixmap(theme.icon("recipe").pixmap(18))
        title, detail = label(look="heading"), one_line()
        self._parts: list[QLabel | QPushButton] = [
            title,
            detail,
            button("", self._go),
            button("", self._stop),
        ]
        self._again = button(tr("Learn again"), lambda: self.learning_requested.emit(self._use))
        self._again.setToolTip(tooltip(tr(LEARN_AGAIN_TIP)))
        layout = row(icon, title, detail, self._again, *self._parts[2:], spacing=8)
        layout.setContentsMargins(10, 4, 6, 4)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        document.table_changed.connect(self._drop_suggestion)
        document.recipe_saved.connect(self._drop_suggestion)  # its file may have been replaced
        document.plan_changed.connect(self._refresh)
        self.hide()

    def suggest(self, suggestion: Suggestion | None) -> None:
        self._suggestion = suggestion
        self._refresh()

    @property
    def _use(self) -> RecipeUse | None:
        plan, suggestion = self._document.plan, self._suggestion
        return plan.use or (suggestion.use if suggestion and not plan.repeats_recipe else None)

    def _drop_suggestion(self) -> None:
        self.suggest(None)

    def _go(self) -> None:
        if self._document.plan.use:
            self.checkup_requested.emit()
        else:
            self.suggestion_taken.emit(self._use)

    def _stop(self) -> None:
        if self._document.plan.use:
            self._document.adopt(tr("stop using the recipe"), self._document.plan.without_recipe())
        self._drop_suggestion()

    def _refresh(self) -> None:
        is_in_use, use = self._document.plan.use is not None, self._use
        self.setVisible(use is not None)
        if use is None:
            return
        for part, text in zip(self._parts, _TEXTS[is_in_use, use.backwards], strict=True):
            part.setText(tr(text, name=excerpt(use.path.name)))
        has_new_groups = not is_in_use and bool(
            self._suggestion and self._suggestion.has_new_groups
        )
        if has_new_groups:
            self._parts[1].setText(tr(_NEW_GROUPS))
        self._again.setVisible(not use.backwards and (is_in_use or bool(use.recipe.rows)))
        with_look(self._again, "primary" if has_new_groups else "")
