"""The edits that mend what a score's notice is about."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import cast

from core.base.messages import Message
from core.pipeline.score_notices import columns_in
from core.plan.plan import Plan
from core.plan.score_edits import reversing_instead, starting_above_zero, with_item_reversed
from gui.language.translate import tr
from gui.state.document import Document


def score_remedies(
    document: Document, position: int, notice: Message
) -> list[tuple[str, Callable[[], object]]]:
    if not notice.values.get("can_mend"):
        return []
    count = len(terms := columns_in(notice))
    change: Callable[[Plan], Plan]
    match notice.kind:
        case "wiped_out":
            text = tr("Start at {low}", low=notice.values["low"])
            edit, change = tr("change of the range"), lambda p: starting_above_zero(p, terms)
        case "subtracted_ratings":
            text = tr(("Reverse it instead", "Reverse them instead"), count=count)
            edit, change = tr("reversing"), lambda p: reversing_instead(p, position, terms)
        case "against":
            others = cast(Sequence[int], notice.values["other_side"])
            first = tr(("Reverse it", "Reverse the first {count}"), count=count)
            second = tr(("Reverse the other one", "Reverse the other {count}"), count=len(others))
            sides = (first, terms), (second, others)
            return [(text, partial(_reverse, document, side)) for text, side in sides if side]
        case "unscored":
            source = notice.values["source"]
            return [(tr("Allow blanks…"), lambda: document.blanks_wanted.emit(source))]
        case _:
            return []
    return [(text, lambda: document.change_plan(edit, change(document.plan)))]


def _reverse(document: Document, items: Sequence[int]) -> None:
    document.change_plan(tr("reversing"), reduce(with_item_reversed, items, document.plan))
