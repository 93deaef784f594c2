"""The pictures of a model trial."""

import numpy as np
from PySide6.QtCore import Qt

from core.base.messages import phrase
from core.guidance.structure import Structure
from core.guidance.trials import Trial
from gui.advice.grid import PaneGrid
from gui.advice.lanes import WORDS_FROM, Lanes
from gui.advice.page import small_pane
from gui.kit import theme
from gui.language.translate import tr
from gui.plots.chart import Axis, Chart, padded
from gui.plots.marks import SHAPES, Bars, Dots, Polyline, segments

SCORES_KEY = phrase("Diamond: the mean score. Line: one SD either way. Dots: the single tests.")
STRUCTURE_KEY = phrase(
    "Each dot is a row, seen from the two directions in which the rows differ most. The "
    "percentages say how much of that difference each direction shows."
)
_SHARES_SHOWN = 14
_LEVEL = WORDS_FROM / 2  # of the marks in a lane
_PANE_WIDTH = 220


class ScoresView(Lanes):
    """Each scaling's mean score, its spread and every fold, beside the score of guessing."""

    def __init__(self) -> None:
        super().__init__("")

    def draw(self, trial: Trial) -> None:
        scores, factor = trial.scores, 100 if trial.classes else 1
        levels, count = _LEVEL - np.arange(len(scores) + 1), len(scores[0].folds)
        means, guess = factor * np.array([score.mean for score in scores]), factor * trial.guess
        sds = factor * np.array([score.sd for score in scores])
        folds = factor * np.concatenate([score.folds for score in scores])
        ys = (levels[:-1, None] + np.linspace(-0.6, 0.6, count) * _LEVEL).ravel()
        low, high = means - sds, means + sds
        broken = segments(guess, guess, levels - _LEVEL, levels + _LEVEL)  # to cross no words
        marks = [
            Polyline(*broken, "muted", style=Qt.PenStyle.DashLine),
            Dots(folds[:count], ys[:count], "before_fill"),
            Dots(folds[count:], ys[count:], "after_fill"),
            Polyline(*segments(low, high, levels[:-1], levels[:-1]), "text", 2),
            Dots([*means, guess], levels, "text", 14, "◆"),
        ]
        results = [*((s.label, s.mean) for s in scores), (phrase("Just guessing"), trial.guess)]
        words = [
            tr("{method}: {detail}", method=name, detail=trial.shown(mean))
            for name, mean in results
        ]
        span = padded(folds.min(), folds.max(), low.min(), high.max(), guess)
        title = tr("Right answers, in %") if trial.classes else tr("R², where 1 is perfect")
        self.show_lanes(words, Axis(span, title), marks)


class StructureView(PaneGrid):
    """The rows as the model sees them, and how much each column counts."""

    def __init__(self) -> None:
        panes = small_pane("before", None, 200), small_pane("after", None, 200)
        shares = small_pane("after", "", 240)
        super().__init__([*panes, shares], _PANE_WIDTH, (3,))
        self._sides, self._shares = panes, shares
        shares.subtitle.setText(tr("How much each column counts"))
        shares.caption.show()

    def draw(self, structure: Structure) -> None:
        pictures = structure.before, structure.after
        for pane, picture in zip(self._sides, pictures, strict=True):
            colours = theme.GROUP_COLOURS if picture.clusters.any() else [pane.fill]
            clusters = (picture.points[picture.clusters == n].T for n in range(len(colours)))
            dots = [
                Dots(xs, ys, colour, shape=shape)
                for (xs, ys), colour, shape in zip(clusters, colours, SHAPES, strict=False)
            ]
            titles = [
                tr("Component {number} ({share:.0%})", number=number, share=share)
                for number, share in enumerate(picture.explained, 1)
            ]
            across, up = (
                Axis(padded(values.min(), values.max()), title, names=())
                for values, title in zip(picture.points.T, titles, strict=True)
            )
            summary = f"{tr(STRUCTURE_KEY)} {'; '.join(titles)}"
            pane.show_chart(Chart(across, up, dots, summary, keeps_aspect=True))

        largest = np.argsort(-np.maximum(*(picture.shares for picture in pictures)))[:_SHARES_SHOWN]
        levels, names = -np.arange(len(largest)), [structure.names[index] for index in largest]
        bars = [
            Bars(0, 100 * picture.shares[largest], levels, levels + reach, pane.fill, pane.fill)
            for pane, picture, reach in zip(self._sides, pictures, (0.4, -0.4), strict=True)
        ]
        old, new = (float(picture.shares[largest[0]]) for picture in pictures)
        summary = tr(
            "{column} counts for {old:.0%} before, and {new:.0%} after.",
            column=names[0],
            old=old,
            new=new,
        )
        across = Axis((0, 102), tr("Share, in %"))
        self._shares.show_chart(Chart(across, Axis.of_rows(names), bars, summary))
        hidden = len(structure.names) - len(largest)
        caption = tr("Orange: before. Blue: after.")
        if hidden:
            caption += " " + tr("{count:,} smaller ones not shown.", count=hidden)
        self._shares.caption.setText(caption)
