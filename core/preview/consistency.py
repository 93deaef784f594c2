"""Whether the items of a mean or a sum belong together."""

from dataclasses import dataclass

import numpy as np

from core.base.messages import Message, excerpt, note, warning
from core.numbers.format import figure
from core.scaling.learn import Scaling
from core.scaling.scores import cronbachs_alpha

_ALPHA = note("Cronbach's alpha is {alpha}. From about 0.7, items are taken to measure one thing.")
_AGAINST = warning("{item} runs against the other items, and may need reversing.")


@dataclass(frozen=True, eq=False)
class Consistency:
    """The items count equally, as in SPSS, but a weight below 0 reverses one and 0 drops it."""

    sources: tuple[object, ...]  # all that it depends on, so that a weight's slider can reuse it
    alpha: float | None = None
    against: tuple[int, ...] = ()  # positions

    @classmethod
    def of(cls, scaling: Scaling, position: int, earlier: "Consistency | None") -> "Consistency":
        plan, score = scaling.plan, scaling.plan[position].score
        if score is None or score.how not in ("mean", "sum"):
            return cls(())
        signs = {term.position: np.sign(term.weight) for term in score.terms if term.weight}
        items = (scaling.columns[p] if plan[p].ticked else plan[p] for p in signs)
        sources = (scaling.rows, signs, *items)
        if earlier and earlier.sources == sources:
            return earlier
        found = cronbachs_alpha([sign * scaling.numbers(p) for p, sign in signs.items()])
        if found is None:
            return cls(sources)
        positions = list(signs)
        return cls(sources, found[0], tuple(positions[place] for place in found[1]))

    @property
    def verdict(self) -> Message | None:
        return None if self.alpha is None else _ALPHA.about(alpha=figure(round(self.alpha, 3)))


def against_notice(name: str) -> Message:
    return _AGAINST.about(item=excerpt(name))
