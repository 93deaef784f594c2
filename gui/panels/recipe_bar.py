"""The strip that makes it plain that a saved recipe is in use, or offers those that fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from core.base.messages import Joined, Message, excerpt, phrase
from core.plan.following import without_recipe
from core.plan.plan import RecipeUse
from core.recipe.recipe import ColumnRecipe
from core.reuse.suggestion import Suggestion
from gui.kit import theme
from gui.kit.tables import on_one_line
from gui.kit.widgets import (
    LEARN_AGAIN_TIP,
    STRETCH,
    button,
    chooser,
    ignore_wheel,
    label,
    one_line,
    row,
    stack,
    tooltip,
    with_look,
)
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
        phrase("Turn back"),
        phrase("No, thanks"),
    ),
}
_NEW_GROUPS = phrase("This table has the same columns, but new groups.")
_OWN_REFERENCE = phrase("This table has the same columns, and reference rows of its own.")
_ONLY_STEPS = phrase("The recipe holds the steps, without their numbers.")
_OUTDATED = phrase("It is outdated: its table was corrected after it was saved.")
_MARGINS = 24  # and the gaps between the strip's parts
_LEFT_ALONE = -1  # among the places of a recipe's columns
_NARROWEST_CHOICE, _WIDEST_CHOICE = 110, 260


@dataclass(frozen=True)
class Request:
    """An offer that the user has taken."""

    use: RecipeUse
    choices: Mapping[int, ColumnRecipe | None] = field(default_factory=dict)
    exports: bool = False


class RecipeBar(QFrame):
    checkup_requested = Signal()
    suggestion_taken = Signal(object)  # a Request
    learning_requested = Signal(object)  # a RecipeUse

    def __init__(self, document: Document) -> None:
        super().__init__()
        with_look(self, "recipe")
        self._document = document
        self._suggestions: Sequence[Suggestion] = ()
        icon = label()
        icon.setPixmap(theme.icon("recipe").pixmap(18))
        self._title, self._detail, self._question = one_line("heading"), one_line(), one_line()
        self._recipes, self._partner = chooser(tr("Recipe")), chooser(tr("Scaled values of"))
        self._partner.setPlaceholderText(tr("Choose…"))
        self._go, self._stop = button("", self._take), button("", self._decline)
        self._export = button("", partial(self._take, exports=True))
        self._export.setToolTip(tooltip(tr("Write the result beside this file at once.")))
        self._again = button(tr("Learn again"), lambda: self.learning_requested.emit(self._use))
        self._again.setToolTip(tooltip(tr(LEARN_AGAIN_TIP)))

        self._words = row(icon, self._title, self._recipes, spacing=8)
        self._words.addWidget(self._detail, 1)
        self._asking = QWidget()
        self._asking.setLayout(row(self._question, self._partner, STRETCH, spacing=8))
        self._buttons = row(STRETCH, self._again, self._go, self._export, self._stop)
        self._whole = stack(self._words, self._asking, self._buttons, spacing=4)
        self._whole.setContentsMargins(10, 4, 6, 4)
        self._whole.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._whole)
        for text in (self._title, self._question):
            text.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        for choice in (self._recipes, self._partner):
            choice.setMinimumWidth(_NARROWEST_CHOICE)
            choice.setMaximumWidth(_WIDEST_CHOICE)
            choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            ignore_wheel(choice)

        self._recipes.activated.connect(self._show_partners)
        self._partner.activated.connect(self._refresh)
        document.table_changed.connect(self._drop_suggestions)
        document.recipe_saved.connect(self._drop_suggestions)  # its file may have been replaced
        document.plan_changed.connect(self._refresh)
        self.hide()

    def suggest(self, suggestions: Sequence[Suggestion]) -> None:
        self._suggestions = suggestions
        self._recipes.clear()
        names = [offer.use.path.name for offer in suggestions]
        for place, offer in enumerate(suggestions):
            text = (path := offer.use.path).name
            if names.count(path.name) > 1:
                text = tr("{file}   in {folder}", file=path.name, folder=path.parent.name)
            text = tr("Outdated: {recipe}", recipe=text) if offer.is_outdated else text
            self._recipes.addItem(on_one_line(text))
            self._recipes.setItemData(place, tooltip(str(path)), Qt.ItemDataRole.ToolTipRole)
        self._show_partners()

    def minimumSizeHint(self) -> QSize:
        """It needs only the width of its buttons, which go below the words if they must."""
        return QSize(
            self._buttons.minimumSize().width() + _MARGINS, super().minimumSizeHint().height()
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    @property
    def _offer(self) -> Suggestion | None:
        plan = self._document.plan
        is_open = self._suggestions and not (plan.use or plan.repeats_recipe)
        return self._suggestions[self._recipes.currentIndex()] if is_open else None

    @property
    def _use(self) -> RecipeUse | None:
        return self._offer.use if self._offer else self._document.plan.use

    def _drop_suggestions(self) -> None:
        self.suggest(())

    def _take(self, *, exports: bool = False) -> None:
        if (offer := self._offer) is None:
            self.checkup_requested.emit()
            return
        choices = {}
        if offer.prediction is not None:
            place, columns = self._partner.currentData(), offer.use.recipe.columns
            choices[offer.prediction] = None if place == _LEFT_ALONE else columns[place]
        self.suggestion_taken.emit(Request(offer.use, choices, exports))

    def _decline(self) -> None:
        if self._document.plan.use:
            self._document.adopt(tr("stop using the recipe"), without_recipe(self._document.plan))
        self._drop_suggestions()

    def _show_partners(self) -> None:
        """List what the predictions may be. A guess would give wrong numbers, so none is made."""
        self._partner.clear()
        offer = self._suggestions[self._recipes.currentIndex()] if self._suggestions else None
        if offer and offer.prediction is not None:
            columns = enumerate(offer.use.recipe.columns)
            for place, column in sorted(columns, key=lambda entry: entry[1] is not offer.likeliest):
                self._partner.addItem(on_one_line(column.name), place)
            if offer.has_pairs:
                self._partner.addItem(tr("Leave it as it is"), _LEFT_ALONE)
            self._partner.setCurrentIndex(0 if offer.likeliest else -1)
        self._refresh()

    def _refresh(self) -> None:
        offer, use = self._offer, self._use
        self.setVisible(use is not None)
        if use is None:
            return
        title, detail, go, stop = _TEXTS[offer is None, use.backwards]
        has_choice = bool(offer) and len(self._suggestions) > 1
        if has_choice:
            title = phrase("Turn it back with") if use.backwards else phrase("Scale it with")
        learns_again = bool(offer and offer.learns_again)
        is_outdated = bool(offer and offer.is_outdated and not use.backwards)
        prediction = offer.prediction if offer else None
        has_work = not (offer and offer.needless) or offer.has_pairs or prediction is not None
        if not use.recipe.has_numbers:
            detail, has_work = _ONLY_STEPS, False
        elif offer and learns_again:
            detail = _NEW_GROUPS if offer.has_new_groups else _OWN_REFERENCE
        elif is_outdated:
            detail = _OUTDATED
        elif offer and offer.needless:
            detail = offer.needless
        if is_outdated and learns_again:
            detail = Message("{both}", {"both": Joined([_OUTDATED, detail], " ")})
        if is_outdated and not has_choice:
            title = phrase("Scale it with the outdated recipe {name}?")
        if offer and offer.needless and not has_work:
            title, stop = phrase("Nothing to turn back"), phrase("OK")
        parts: list[QLabel | QPushButton] = [self._title, self._detail, self._go, self._stop]
        for part, text in zip(parts, (title, detail, go, stop), strict=True):
            part.setText(tr(text, name=excerpt(use.path.name)))
        self._detail.setToolTip(tooltip(self._detail.text()))
        self._export.setText(tr("Turn back and export") if use.backwards else tr("Use and export"))
        self._ask_about(prediction)
        self._recipes.setVisible(has_choice)
        self._go.setVisible(has_work)
        self._export.setVisible(
            offer is not None and has_work and not (learns_again or is_outdated)
        )
        self._again.setVisible(
            not use.backwards and (offer is None or learns_again or bool(use.recipe.rows))
        )
        with_look(self._again, "primary" if learns_again else "")
        self._arrange()

    def _ask_about(self, prediction: int | None) -> None:
        self._asking.setVisible(prediction is not None)
        self._whole.setStretch(0, 1 if prediction is None else 0)
        self._whole.setStretch(1, 1)
        for taker in (self._go, self._export):
            taker.setEnabled(prediction is None or self._partner.currentIndex() >= 0)
        if prediction is not None:
            name = excerpt(self._document.plan[prediction].name, 24)
            self._question.setText(tr("{column} holds scaled values of", column=name))
            self._detail.clear()

    def _arrange(self) -> None:
        parts = self._words, self._asking if self._asking.isVisibleTo(self) else self._detail
        wanted = sum(part.sizeHint().width() for part in (*parts, self._buttons)) + _MARGINS
        across, down = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom
        self._whole.setDirection(across if wanted <= self.width() else down)
