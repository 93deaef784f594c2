"""The strip that makes it plain that a saved recipe is in use."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from core.messages import excerpt
from gui import theme
from gui.document import Document
from gui.widgets import button, label, one_line, row, tooltip, with_look


class RecipeBar(QFrame):
    checkup_requested = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        with_look(self, "recipe")
        self._document = document
        icon = label()
        icon.setPixmap(theme.icon("recipe").pixmap(18))
        self._title, self._detail = label(look="heading"), one_line()
        self._leave = button("", self._stop)
        layout = row(
            icon,
            self._title,
            self._detail,
            button("Check-up…", self.checkup_requested.emit),
            self._leave,
            spacing=8,
        )
        layout.setContentsMargins(10, 4, 6, 4)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        document.table_changed.connect(self._refresh)
        document.plan_changed.connect(self._refresh)
        self.hide()

    def _stop(self) -> None:
        document = self._document
        plan = document.plan.learning_afresh()
        if document.plan.backwards:  # scaling these values again is not what was asked for
            plan = plan.changed(plan.ticked, lambda column: column.with_tick(False))
        document.adopt("stop using the recipe", plan)

    def _refresh(self) -> None:
        use = self._document.plan.use
        self.setVisible(use is not None)
        if use is None:
            return
        name = excerpt(use.path.name)
        if use.backwards:
            self._title.setText(f"Undoing the recipe {name}")
            self._detail.setText("Scaled values go back to their original units.")
            self._leave.setText("Stop undoing")
            self._leave.setToolTip("")
        else:
            self._title.setText(f"Using the recipe {name}")
            self._detail.setText(
                "Its stored numbers do the scaling. Nothing is learned from this table."
            )
            self._leave.setText("Learn afresh")
            self._leave.setToolTip(tooltip("Keep the settings, but learn from this table."))
