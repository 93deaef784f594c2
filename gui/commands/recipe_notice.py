"""The notice that a saved recipe is in use, or that offers those that fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QObject, Signal

from core.base.messages import Message, excerpt, note, phrase
from core.plan.following import without_recipe
from core.plan.recipe_use import RecipeUse
from core.recipe.recipe import ColumnRecipe
from core.reuse.suggestion import Suggestion
from gui.kit.file_names import distinct_names
from gui.kit.notice_line import NoticeLine
from gui.kit.notice_parts import Notice, NoticeChoice, Remedy
from gui.kit.tables import on_one_line
from gui.kit.widgets import LEARN_AGAIN_TIP
from gui.language.translate import tr
from gui.state.document import Document

_NEW_GROUPS = phrase("This table has the same columns, but new groups.")
_OWN_REFERENCE = phrase("This table has the same columns, and reference rows of its own.")
ONLY_STEPS = note("The recipe holds the steps, without their numbers.")
_NUMBERS_FROM = phrase("Its numbers come from {file}.")
CHOOSE_TRAINING_FILE = phrase("Choose the training file…")
_OUTDATED = phrase("It is outdated: its table was corrected after it was saved.")


@dataclass(frozen=True)
class AcceptedOffer:
    """An offer that the user has taken."""

    use: RecipeUse
    choices: Mapping[int, ColumnRecipe | None] = field(default_factory=dict)
    exports: bool = False
    asks_for_training_file: bool = False


class RecipeNotice(QObject):
    checkup_requested = Signal()
    suggestion_taken = Signal(object)  # an AcceptedOffer
    learning_requested = Signal(object)  # a RecipeUse

    def __init__(self, parent: QObject, document: Document, line: NoticeLine) -> None:
        super().__init__(parent)
        self._document, self._line = document, line
        self._suggestions: Sequence[Suggestion] = ()
        self._chosen = 0
        self._use: RecipeUse | None = None
        self._partner = -1  # among `_partners`
        document.table_changed.connect(self.drop_offers)
        document.recipe_saved.connect(self.drop_offers)  # its file may have been replaced
        document.plan_changed.connect(self._refresh)

    def suggest(self, suggestions: Sequence[Suggestion]) -> None:
        self._suggestions = suggestions
        self._choose(0, is_asked=False)

    def drop_offers(self) -> None:
        self.suggest(())

    def stop_using(self) -> None:
        self._suggestions = ()
        self._document.change_plan(tr("stop using the recipe"), without_recipe(self._document.plan))

    def _choose(self, place: int, *, is_asked: bool = True) -> None:
        # A guess at what the predictions are would give wrong numbers, so none is made.
        is_known = self._suggestions and self._suggestions[place].likeliest
        self._chosen, self._partner = place, 0 if is_known else -1
        self._refresh(is_asked=is_asked)

    def _choose_partner(self, place: int) -> None:
        self._partner = place
        self._refresh(is_asked=True)

    def _refresh(self, *, is_asked: bool = False) -> None:
        plan, notice = self._document.plan, None
        if plan.use:
            notice = self._in_use(plan.use)
        elif self._suggestions and not plan.repeats_recipe:
            notice = self._offer(self._suggestions[self._chosen])
        is_new, self._use = plan.use is not self._use, plan.use
        front = notice if is_asked or is_new else None
        # An offer is found again after a new reading, and must not hide the answer to that.
        is_unedited = not self._document.history.canUndo()
        self._line.put("recipe", [notice] if notice else [], front, may_displace=is_unedited)

    def _in_use(self, use: RecipeUse) -> Notice:
        name, remedies = excerpt(use.path.name), [Remedy(tr("Stop using it"), self.stop_using)]
        remedies.append(Remedy(tr("Check-up…"), self.checkup_requested.emit))
        if use.backwards:
            lead = tr("Turning back with the recipe {name}.", name=name)
            words = tr("Scaled values go back to their original units.")
        else:
            lead = tr("Using the recipe {name}.", name=name)
            words = tr("Its stored numbers do the scaling. Nothing is learned from this table.")
            remedies.append(self._learning(use))
        if use.training_file:
            words += " " + tr(_NUMBERS_FROM, file=excerpt(use.training_file.name, 80))
        return Notice(words, remedies=remedies, lead=lead, is_recipe=True)

    def _offer(self, offer: Suggestion) -> Notice:
        use, prediction, choices = offer.use, offer.prediction, []
        is_needless = bool(offer.needless) and not offer.has_pairs and prediction is None
        words = " ".join(map(tr, _reasons(offer)))
        if prediction is not None:
            name = excerpt(self._document.plan[prediction].name, 24)
            words = tr("{column} holds scaled values of", column=name)
            names = [
                on_one_line(c.name) if c else tr("Leave it as it is") for c in _partners(offer)
            ]
            choices.append(
                NoticeChoice(tr("Scaled values of"), names, self._partner, self._choose_partner)
            )
        if len(self._suggestions) > 1:
            choices.append(NoticeChoice(tr("Recipe"), self._names(), self._chosen, self._choose))
        if is_needless:
            lead = tr("Nothing to turn back.")
        else:
            lead = tr(_question(offer), name=excerpt(use.path.name))
        remedies = [] if is_needless else self._ways_to_use(offer)
        if not use.backwards and (offer.learns_again or use.recipe.rows or _lacks_numbers(offer)):
            learning = self._learning(use)._replace(is_advised=offer.learns_again)
            remedies.insert(0 if offer.learns_again else len(remedies), learning)
        decline = Remedy(tr("No, thanks"), self.drop_offers)
        return Notice(
            words, remedies=remedies, lead=lead, choices=choices, dismiss=decline, is_recipe=True
        )

    def _ways_to_use(self, offer: Suggestion) -> list[Remedy]:
        if _lacks_numbers(offer):
            request = AcceptedOffer(offer.use, asks_for_training_file=True)
            return [Remedy(tr(CHOOSE_TRAINING_FILE), partial(self.suggestion_taken.emit, request))]
        backwards, is_settled = offer.use.backwards, offer.prediction is None or self._partner >= 0
        text = tr("Turn back") if backwards else tr("Use the recipe")
        ways = [Remedy(text, partial(self._take, offer, exports=False), "", is_settled)]
        if not (offer.learns_again or (offer.is_outdated and not backwards)):
            text = tr("Turn back and export") if backwards else tr("Use and export")
            tip = tr("Write the result beside this file at once.")
            ways.append(Remedy(text, partial(self._take, offer, exports=True), tip, is_settled))
        return ways

    def _learning(self, use: RecipeUse) -> Remedy:
        learn = partial(self.learning_requested.emit, use)
        return Remedy(tr("Learn again"), learn, tr(LEARN_AGAIN_TIP))

    def _names(self) -> list[str]:
        names = distinct_names([offer.use.path for offer in self._suggestions])
        return [
            on_one_line(tr("Outdated: {recipe}", recipe=name) if offer.is_outdated else name)
            for name, offer in zip(names, self._suggestions, strict=True)
        ]

    def _take(self, offer: Suggestion, *, exports: bool) -> None:
        prediction = offer.prediction
        choices = {} if prediction is None else {prediction: _partners(offer)[self._partner]}
        self.suggestion_taken.emit(AcceptedOffer(offer.use, choices, exports))


def _partners(offer: Suggestion) -> list[ColumnRecipe | None]:
    """List what the predictions may be, the likeliest first. None leaves them as they are."""
    columns = sorted(offer.use.recipe.columns, key=lambda column: column is not offer.likeliest)
    return [*columns, *([None] if offer.has_pairs else [])]


def _lacks_numbers(offer: Suggestion) -> bool:
    return not (offer.use.recipe.has_numbers or offer.training_file)


def _question(offer: Suggestion) -> Message:
    if offer.use.backwards:
        return phrase("Turn it back with the recipe {name}?")
    if offer.is_outdated:
        return phrase("Scale it with the outdated recipe {name}?")
    return phrase("Scale it with the recipe {name}?")


def _reasons(offer: Suggestion) -> list[Message]:
    if offer.use.backwards and offer.use.recipe.has_numbers:
        return [offer.needless or phrase("This table seems to hold scaled values.")]
    reasons = [_OUTDATED] if offer.is_outdated else []
    if offer.training_file and not offer.learns_again:
        reasons.append(_NUMBERS_FROM.with_values(file=excerpt(offer.training_file.name, 80)))
    elif not offer.use.recipe.has_numbers:
        reasons.append(ONLY_STEPS)
    elif offer.learns_again:
        reasons.append(_NEW_GROUPS if offer.has_new_groups else _OWN_REFERENCE)
    return reasons or [phrase("This table has the same columns.")]
