"""The strip that makes it plain that a saved recipe is in use, or offers one that fits."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QLabel, QPushButton

from core.base.messages import Message, excerpt, phrase
from core.scaling.plan import RecipeUse
from gui.kit import theme
from gui.kit.widgets import button, label, one_line, row, with_look
from gui.language.translate import tr
from gui.state.document import Document

# The title, the detail and the two buttons, by whether the recipe is in use and runs backwards.
_TEXTS: dict[tuple[bool, bool], tuple[Message, Message, Message, Message]] = {
    (True, False): (
        phrase("Using the recipe {name}"),
        phrase("Its stored numbers do the scaling. Nothing is learned from this table."),
        phrase("Check-up…"),
        phrase("Learn afresh"),
    ),
    (True, True): (
        phrase("Undoing the recipe {name}"),
        phrase("Scaled values go back to their original units."),
        phrase("Check-up…"),
        phrase("Stop undoing"),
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


class RecipeBar(QFrame):
    checkup_requested = Signal()
    suggestion_taken = Signal(object)

    def __init__(self, document: Document) -> None:
        super().__init__()
        with_look(self, "recipe")
        self._document = document
        self._suggestion: RecipeUse | None = None
        icon = label()
        icon.setPixmap(theme.icon("recipe").pixmap(18))
        self._parts: list[QLabel | QPushButton] = [
            label(look="heading"),
            one_line(),
            button("", self._go),
            button("", self._stop),
        ]
        layout = row(icon, *self._parts, spacing=8)
        layout.setContentsMargins(10, 4, 6, 4)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        document.table_changed.connect(self._drop_suggestion)
        document.recipe_saved.connect(self._drop_suggestion)  # its file may have been replaced
        document.plan_changed.connect(self._refresh)
        self.hide()

    def suggest(self, use: RecipeUse | None) -> None:
        self._suggestion = use
        self._refresh()

    def _drop_suggestion(self) -> None:
        self.suggest(None)

    def _go(self) -> None:
        if self._document.plan.use:
            self.checkup_requested.emit()
        else:
            self.suggestion_taken.emit(self._suggestion)

    def _stop(self) -> None:
        document = self._document
        plan = document.plan.learning_afresh()
        if document.plan.backwards:  # scaling these values again is not what was asked for
            plan = plan.changed(plan.ticked, lambda column: column.with_tick(False))
        document.adopt(tr("stop using the recipe"), plan)
        self._drop_suggestion()

    def _refresh(self) -> None:
        in_use = self._document.plan.use
        use = in_use or self._suggestion
        self.setVisible(use is not None)
        if use:
            texts = _TEXTS[in_use is not None, use.backwards]
            for part, text in zip(self._parts, texts, strict=True):
                part.setText(tr(text, name=excerpt(use.path.name)))
