"""A method's part of the Method panel, built from what the method declares."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from core.methods import Method
from core.scaling.step import Step
from gui.kit.notices import NoticeBox
from gui.kit.widgets import button, label, stack, with_look
from gui.language.translate import tr
from gui.panels.method.editors import editor_for


class MethodPage(QWidget):
    """One method's explanation, formula and parameters."""

    edited = Signal(object, object, bool)
    settled = Signal()

    def __init__(self, method: Method) -> None:
        super().__init__()
        self._method = method
        self._formula, self._own_formula = label(look="muted", wrap=True), label(wrap=True)
        self._own_formula.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        card = with_look(QFrame(), "card")
        card.setLayout(stack(self._formula, self._own_formula, spacing=2, margin=8))
        self._objection = NoticeBox()

        self._editors = {parameter.key: editor_for(parameter) for parameter in method.parameters}
        basic, advanced = stack(), stack()
        for parameter in method.parameters:
            editor = self._editors[parameter.key]
            editor.edited.connect(partial(self.edited.emit, parameter))
            editor.settled.connect(self.settled)
            (advanced if parameter.advanced else basic).addWidget(editor)
        self._advanced = QWidget()
        self._advanced.setLayout(advanced)
        self._more = button("", lambda: self._show_advanced(self._advanced.isHidden()), "link")
        self._show_advanced(False)

        shape = "" if method.changes_shape else tr("It changes the units, never the shape.")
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
        for editor in self._editors.values():
            editor.setEnabled(not locked)

    def show_step(self, step: Step, own_formula: str) -> None:
        self._formula.setText(tr(self._method.formula(step.settings)))
        self._own_formula.setText(own_formula)
        self._own_formula.setVisible(own_formula not in ("", self._formula.text()))
        objection = self._method.objection(step.settings)
        self._objection.show_messages([objection] if objection else [])
        for parameter in self._method.parameters:
            value = step.settings[parameter.key]
            self._editors[parameter.key].show_value(value)
            if parameter.advanced and value != parameter.default:
                self._show_advanced(True)

    def _show_advanced(self, shown: bool) -> None:
        self._advanced.setVisible(shown)
        self._more.setText(tr("Fewer settings") if shown else tr("More settings"))
