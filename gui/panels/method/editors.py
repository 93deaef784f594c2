"""An editor for each kind of parameter."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QSlider, QWidget

from core.base.messages import Figure
from core.methods import Choice, Number, Parameter, Switch
from core.numbers.format import exact
from core.numbers.parse import read_typed_number
from gui.kit.widgets import (
    STRETCH,
    LiveField,
    chooser,
    ignore_wheel,
    label,
    named,
    row,
    stack,
    tooltip,
    with_look,
)
from gui.language.translate import editable, tr


class Editor(QWidget):
    """Shows a parameter's value, and signals only the changes that the user makes."""

    edited = Signal(object, bool)  # the value, and whether more of the same gesture may follow
    settled = Signal()

    def __init__(self, parameter: Parameter) -> None:
        super().__init__()
        self.setToolTip(tooltip(tr(parameter.help)))

    def show_value(self, value: Any) -> None:
        raise NotImplementedError


def editor_for(parameter: Parameter) -> Editor:
    match parameter:
        case Switch():
            return _SwitchEditor(parameter)
        case Number():
            return _NumberEditor(parameter)
        case Choice():
            return _ChoiceEditor(parameter)


class _SwitchEditor(Editor):
    def __init__(self, parameter: Switch) -> None:
        super().__init__(parameter)
        self._box = QCheckBox(tr(parameter.label))
        self._box.clicked.connect(lambda checked: self.edited.emit(checked, False))
        self.setLayout(row(self._box))

    def show_value(self, value: bool) -> None:
        self._box.setChecked(value)


class _ChoiceEditor(Editor):
    def __init__(self, parameter: Choice) -> None:
        super().__init__(parameter)
        self._list = chooser(tr(parameter.label), ((t, v) for v, t in parameter.options.items()))
        ignore_wheel(self._list)
        self._list.activated.connect(lambda: self.edited.emit(self._list.currentData(), False))
        layout = row(label(tr(parameter.label)), self._list)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_value(self, value: str) -> None:
        self._list.setCurrentIndex(self._list.findData(value))


class _NumberEditor(Editor):
    """A slider for exploring, and a field that takes any number."""

    def __init__(self, parameter: Number) -> None:
        super().__init__(parameter)
        self._notch, self._value = parameter.notch, parameter.default
        self._slider = named(QSlider(Qt.Orientation.Horizontal), tr(parameter.label))
        self._slider.setRange(*(round(end / self._notch) for end in parameter.slider))
        self._field = named(LiveField(), tr(parameter.label))
        for part in (self._slider, self._field):  # as the plots' axes run
            part.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        self._field.setMaximumWidth(84)
        self._field.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setLayout(
            stack(row(label(tr(parameter.label)), STRETCH, self._field), self._slider, spacing=0)
        )

        ignore_wheel(self._slider)
        self._slider.valueChanged.connect(self._slid)
        self._slider.sliderReleased.connect(self.settled)
        # Each keystroke counts, so that a click on Export cannot miss a value just typed.
        self._field.textEdited.connect(self._typed)
        self._field.editingFinished.connect(self._typing_ended)

    def show_value(self, value: float) -> None:
        changed, self._value = value != self._value, value
        if self._field.text() == _written(value) and not changed:
            return
        with QSignalBlocker(self._slider):
            ends = self._slider.minimum(), self._slider.maximum()
            self._slider.setValue(round(min(max(value / self._notch, ends[0]), ends[1])))
        half_typed = self._field.hasFocus() and self._field.isModified() and not changed
        if read_typed_number(self._field.text()) != value and not half_typed:
            self._field.setText(_written(value))
            with_look(self._field, "")

    def _slid(self, notches: int) -> None:
        self.edited.emit(float(round(notches * self._notch, 12)), self._slider.isSliderDown())

    def _typed(self, text: str) -> None:
        value = read_typed_number(text)
        with_look(self._field, "invalid" if value is None and text.strip("+-−.,٫ ") else "")
        if value is not None:
            self.edited.emit(value, True)

    def _typing_ended(self) -> None:
        self._field.setText(_written(self._value))  # shows how the typing was understood
        with_look(self._field, "")
        self.settled.emit()


def _written(value: float) -> str:
    return editable(Figure(exact(value)))
