"""A method's part of the Method panel, built from what the method declares."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from core.base.messages import phrase
from core.steps import Method
from core.steps.linear import KIND_OF_SD, LinearMethod
from core.plan.step import Step
from gui.kit.notices import NoticeBox
from gui.kit.widgets import button, label, stack, with_look
from gui.language.translate import tr
from gui.panels.method.editors import editors_for
from gui.panels.method.presets import PresetRow

MATCH = replace(
    KIND_OF_SD,
    label=phrase("Match"),
    help=phrase(
        "One setting for the whole table. scikit-learn divides an SD by N. SPSS, R and Excel's "
        "STDEV divide by N − 1."
    ),
    options={"population": phrase("scikit-learn"), "sample": phrase("SPSS, R and Excel's STDEV")},
)


class MethodPage(QWidget):
    """One method's explanation, formula and parameters."""

    edited = Signal(object, object, bool)
    preset_chosen = Signal(object)
    settled = Signal()

    def __init__(self, method: Method) -> None:
        super().__init__()
        self._method = method
        self._formula, self._learned_formula = label(look="muted", wrap=True), label(wrap=True)
        self._learned_formula.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        card = with_look(QFrame(), "card")
        card.setLayout(stack(self._formula, self._learned_formula, spacing=2, margin=8))
        self._objection = NoticeBox()

        self._editors = editors_for([MATCH if p is KIND_OF_SD else p for p in method.parameters])
        self._presets = PresetRow(method.presets)
        self._presets.chosen.connect(self.preset_chosen)
        basic, advanced = stack(), stack()
        for parameter in method.parameters:
            editor = self._editors[parameter.key]
            editor.edited.connect(partial(self.edited.emit, parameter))
            editor.settled.connect(self.settled)
            section = advanced if parameter.advanced else basic
            if parameter.heading:
                section.addWidget(label(tr(parameter.heading), "heading", wrap=True))
            if method.presets and parameter is method.parameters[0]:  # under the first heading
                basic.addWidget(self._presets)
            section.addWidget(editor)
        self._advanced = QWidget()
        self._advanced.setLayout(advanced)
        self._more = button("", lambda: self._show_advanced(self._advanced.isHidden()), "link")
        self._show_advanced(False)

        is_linear = isinstance(method, LinearMethod)
        shape = tr("It changes the units, never the shape.") if is_linear else ""
        self.setLayout(
            stack(
                label(tr(method.summary), wrap=True),
                card,
                basic,
                self._objection,
                self._more,
                self._advanced,
                label(tr(method.when_to_use), "muted", wrap=True),
                label(f"{shape} {tr(method.caveat)}".strip(), "muted", wrap=True),
                spacing=7,
            )
        )
        self._more.setVisible(bool(advanced.count()))

    def set_locked(self, locked: bool) -> None:
        for control in (*self._editors.values(), self._presets):
            control.setEnabled(not locked)

    def show_step(self, step: Step, learned_formula: str) -> None:
        self._formula.setText(tr(self._method.formula(step.settings)))
        self._learned_formula.setText(learned_formula)
        self._learned_formula.setVisible(learned_formula not in ("", self._formula.text()))
        objection = self._method.objection(step.settings)
        self._objection.show_messages([objection] if objection else [])
        self._presets.show_settings(step.settings)
        in_force = (preset for preset in self._method.presets if preset.matches(step.settings))
        explained = {key for preset in in_force for key in preset.settings}
        explained.add(KIND_OF_SD.key)  # it is the table's, and the Edit menu shows it
        for parameter in self._method.parameters:
            value = step.settings[parameter.key]
            self._editors[parameter.key].show_value(value)
            if parameter.advanced and value != parameter.default and parameter.key not in explained:
                self._show_advanced(True)

    def _show_advanced(self, shown: bool) -> None:
        self._advanced.setVisible(shown)
        self._more.setText(tr("Fewer settings") if shown else tr("More settings"))
