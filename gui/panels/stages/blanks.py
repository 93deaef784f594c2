"""The Blanks stage: whether they are filled, and with what."""

from dataclasses import replace

from core.base.messages import note, phrase
from core.steps import Number
from core.pipeline.step_notices import fill_notices, filled_counts
from core.scaling.stage_words import FILLS, fill_in_words
from core.plan.score import Fill
from gui.kit.widgets import chooser, ignore_wheel, label, stack
from gui.language.translate import tr
from gui.panels.method.editors import NumberEditor
from gui.panels.stages.fold import Fold
from gui.state.document import Document

_NUMBER = Number(
    key="number",
    label=phrase("Number to fill with"),
    help=phrase("It goes into every blank of the ticked columns."),
    default=0.0,
    slider=(0, 100),
    notch=1,
)
_FOR_UNDETECTED = phrase("For values below detection. It also replaces zeros, and cells like <LOD.")
_LEARNED = phrase("It is learned from the training rows, in each group.")


class BlanksStage(Fold):
    def __init__(self, document: Document) -> None:
        super().__init__(document, tr("Blanks"))
        fills = ((note("Fill with {value}", value=words), how) for how, words in FILLS.items())
        self._how = chooser(tr("What blanks get"), [(phrase("Keep them blank"), None), *fills])
        self._how.view().setMinimumWidth(self._how.view().sizeHintForColumn(0) + 24)
        ignore_wheel(self._how)
        self._number = NumberEditor(_NUMBER, tr("Number"))
        self._remark = label(look="muted", wrap=True)
        self.body.setLayout(stack(self._how, self._number, self._remark, spacing=4))

        self._how.activated.connect(self._choose)
        self._number.edited.connect(lambda value, more: self._use(Fill("number", value), more))
        self._number.settled.connect(document.settle)

    def refresh(self) -> None:
        document, fill = self.document, self.document.plan.fill
        self._how.setCurrentIndex(self._how.findData(fill.how) if fill else 0)
        self._number.setVisible(bool(fill and fill.how == "number"))
        self._number.show_value(fill.number if fill else 0.0)
        for control in (self._how, self._number):
            control.setEnabled(document.plan.use is None)
        self._remark.setVisible(fill is not None)
        if fill is None:
            self.say(tr("kept"))
            return
        remarks = [] if fill.how == "number" else [_LEARNED]
        remarks = [_FOR_UNDETECTED] if fill.is_for_undetected else remarks
        if document.is_current and (scaling := document.preview.scaling):
            count = sum(filled_counts(scaling.plan, scaling.columns).values())
            self.say(tr("{count:,} {filled}", count=count, filled=fill_in_words(fill)))
            self._remark.setText(
                " ".join(map(tr, [*fill_notices(scaling.plan, scaling.columns), *remarks]))
            )
        elif not document.gesture:
            self.say(tr(fill_in_words(fill)))

    def _choose(self) -> None:
        how, fill = self._how.currentData(), self.document.plan.fill
        if how != (fill and fill.how):
            self._use(Fill(how) if how else None)

    def _use(self, fill: Fill | None, continuing: bool = False) -> None:
        plan = replace(self.document.plan, fill=fill)
        self.document.adopt(tr("filling"), plan, continuing=continuing)
