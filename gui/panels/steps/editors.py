"""An editor for each kind of parameter."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication, QSlider, QWidget

from core.base.messages import NumberText, phrase
from core.numbers.format import format_exact
from core.numbers.parse import read_typed_number
from core.plan.plan import Plan
from core.steps import (
    Choice,
    Number,
    NumberList,
    OptionalNumber,
    OtherColumn,
    Parameter,
    Switch,
    WordList,
)
from core.steps.parameters import BETWEEN_WORDS, PairList
from gui.kit.column_list import ColumnList
from gui.kit.widgets import (
    LiveField,
    combo_box,
    ignore_wheel,
    label,
    named,
    one_line,
    row,
    stack,
    tooltip,
    with_look,
)
from gui.kit.wrapping import CheckBox, RadioButton
from gui.language.translate import editable, tr, without_thousands

_FIELD_PADDING = 28  # pixels
_WIDEST_BESIDE = 80  # pixels, for a label on its control's line
_WIDEST_LINE = 195  # pixels, which a card has in the narrowest panel
_BETWEEN_NUMBERS = re.compile("[/;]|,? +")
_NOTCH_PLACES = 12  # or three notches of 0.1 would give 0.30000000000000004


class Editor(QWidget):
    """Shows a parameter's value, and signals only the changes that the user makes."""

    edited = Signal(object, bool)  # the value, and whether more of the same gesture may follow
    settled = Signal()

    def __init__(self, parameter: Parameter) -> None:
        super().__init__()
        self.setToolTip(tooltip(tr(parameter.help)))

    def show_value(self, value: Any) -> None:
        raise NotImplementedError


def editors_for(parameters: Sequence[Parameter]) -> dict[str, Editor]:
    """Give each key its editor. The sliders take one line each, if all their labels are short."""
    labels = [tr(parameter.label) for parameter in parameters if isinstance(parameter, Number)]
    is_brief = all(map(_is_short, labels))
    return {parameter.key: _editor_for(parameter, is_brief=is_brief) for parameter in parameters}


def _editor_for(parameter: Parameter, *, is_brief: bool) -> Editor:
    match parameter:
        case Switch():
            return _SwitchEditor(parameter)
        case Number():
            return NumberEditor(parameter, tr(parameter.label) if is_brief else None)
        case OptionalNumber():
            return _OptionalNumberEditor(parameter)
        case Choice():
            return _ChoiceEditor(parameter)
        case OtherColumn():
            return ColumnEditor(parameter)
        case NumberList() | WordList():
            return _ListEditor(parameter)


class _SwitchEditor(Editor):
    def __init__(self, parameter: Switch) -> None:
        super().__init__(parameter)
        self._box = CheckBox(tr(parameter.label))
        self._box.clicked.connect(lambda checked: self.edited.emit(checked, False))
        self.setLayout(row(self._box))

    def show_value(self, value: bool) -> None:
        self._box.setChecked(value)


class _ChoiceEditor(Editor):
    def __init__(self, parameter: Choice) -> None:
        super().__init__(parameter)
        self._list = combo_box(tr(parameter.label), ((t, v) for v, t in parameter.options.items()))
        ignore_wheel(self._list)
        self._list.activated.connect(lambda: self.edited.emit(self._list.currentData(), False))
        if not _is_short(title := tr(parameter.label)):
            self.setLayout(stack(label(title, wrap=True), self._list, spacing=2))
        else:
            self.setLayout(layout := row(label(title), self._list))
            layout.setStretch(1, 1)

    def show_value(self, value: str) -> None:
        self._list.setCurrentIndex(self._list.findData(value))


class RadioEditor(Editor):
    """A choice with all its options in view."""

    def __init__(self, parameter: Choice) -> None:
        super().__init__(parameter)
        self._radios = {value: RadioButton(tr(text)) for value, text in parameter.options.items()}
        for value, radio in self._radios.items():
            radio.clicked.connect(lambda _=False, chosen=value: self.edited.emit(chosen, False))
        self.setLayout(
            stack(label(tr(parameter.label), "muted", wrap=True), *self._radios.values(), spacing=4)
        )

    def offer(self, suits: Callable[[str], bool]) -> None:
        for value, radio in self._radios.items():
            radio.setEnabled(suits(value))

    def show_value(self, value: str) -> None:
        self._radios[value].setChecked(True)


class ColumnEditor(Editor):
    def __init__(self, parameter: OtherColumn) -> None:
        super().__init__(parameter)
        self._columns = columns = ColumnList(combo_box(tr(parameter.label)), tr("Choose a column"))
        ignore_wheel(columns.box)
        columns.box.activated.connect(lambda: self.edited.emit(columns.chosen, False))
        self.setLayout(stack(label(tr(parameter.label), wrap=True), columns.box, spacing=2))

    def offer(self, plan: Plan, index: int) -> None:
        """A step's only column is left out, as the step would then have none to work on."""
        only = own[0] if len(own := plan.columns_of(index)) == 1 else None
        self._columns.offer(plan, [None, *(p for p in plan.numeric if p != only)])

    def show_value(self, value: int | None) -> None:
        self._columns.choose(value)


class _ListEditor(Editor):
    """A field for several numbers or words."""

    def __init__(self, parameter: NumberList | WordList) -> None:
        super().__init__(parameter)
        self._parameter, self._has_numbers = parameter, isinstance(parameter, NumberList)
        self._value: tuple[Any, ...] = parameter.default
        example = tr(parameter.example) if isinstance(parameter, WordList) else "5 / 10 / 15"
        self._field = named(LiveField(), tr(parameter.label))
        self._field.setPlaceholderText(tr("such as {example}", example=example))
        self._field.textEdited.connect(self._typed)
        self._field.editingFinished.connect(self._typing_ended)
        self.setLayout(stack(label(tr(parameter.label), wrap=True), self._field, spacing=2))

    def show_value(self, value: tuple[Any, ...]) -> None:
        changed, self._value = value != self._value, value
        if changed and self._read(self._field.text()) != value:
            self._write()

    def _read(self, text: str) -> tuple[Any, ...]:
        """Give None for each item that should be a number, and is not."""
        if isinstance(self._parameter, PairList):
            return self._parameter.read(text)
        parts = (_BETWEEN_NUMBERS if self._has_numbers else BETWEEN_WORDS).split(text)
        items = tuple(filter(None, map(str.strip, parts)))
        if not self._has_numbers:
            return items
        return tuple(read_typed_number(without_thousands(item)) for item in items)

    def _write(self) -> None:
        self._field.setText(" / ".join(map(_written if self._has_numbers else str, self._value)))
        with_look(self._field, "")

    def _typed(self, text: str) -> None:
        items = self._read(text)
        with_look(self._field, "invalid" if None in items else "")
        if None not in items:
            self.edited.emit(items, True)

    def _typing_ended(self) -> None:
        self._write()  # shows how the typing was understood
        self.settled.emit()


class _TypedEditor(Editor):
    """A field that takes any number."""

    def __init__(self, parameter: Number | OptionalNumber) -> None:
        super().__init__(parameter)
        self._value: float | None = parameter.default
        self._field = named(LiveField(), tr(parameter.label))
        self._field.setLayoutDirection(Qt.LayoutDirection.LeftToRight)  # as the plots' axes run
        self._field.setAlignment(Qt.AlignmentFlag.AlignRight)
        # Each keystroke counts, so that a click on Export cannot miss a value just typed.
        self._field.textEdited.connect(self._typed)
        self._field.editingFinished.connect(self._typing_ended)

    def show_value(self, value: float | None) -> None:
        changed, self._value = value != self._value, value
        text = self._field.text()
        if text == _written(value) and not changed:
            return
        half_typed = self._field.hasFocus() and self._field.isModified() and not changed
        if (
            value is None or read_typed_number(without_thousands(text)) != value
        ) and not half_typed:
            self._field.setText(_written(value))
            with_look(self._field, "")

    def _typed(self, text: str) -> None:
        value = read_typed_number(without_thousands(text))
        with_look(self._field, "invalid" if value is None and text.strip("+-−.,٫ ") else "")
        if value is not None:
            self.edited.emit(value, True)

    def _typing_ended(self) -> None:
        self._field.setText(_written(self._value))  # shows how the typing was understood
        with_look(self._field, "")
        self.settled.emit()


class NumberEditor(_TypedEditor):
    """A slider for exploring, beside the field."""

    def __init__(self, parameter: Number, name: str | None = None) -> None:
        """With a short `name` in place of the label, it takes one line instead of two."""
        super().__init__(parameter)
        self._notch = parameter.notch
        self._slider = named(QSlider(Qt.Orientation.Horizontal), tr(parameter.label))
        self._slider.setRange(*(round(end / self._notch) for end in parameter.slider))
        self._slider.setLayoutDirection(self._field.layoutDirection())
        self._field.setMaximumWidth(84 if name is None else 60)
        if name is None:
            heading = row(label(tr(parameter.label), wrap=True), self._field)
            heading.setStretch(0, 1)
            self.setLayout(stack(heading, self._slider, spacing=0))
        else:
            title = one_line()
            title.setText(name)
            self.setLayout(line := row(title, self._slider, self._field))
            line.setStretch(0, 1)
            line.setStretch(1, 1)

        ignore_wheel(self._slider)
        self._slider.valueChanged.connect(self._slid)
        self._slider.sliderReleased.connect(self.settled)

    def show_value(self, value: Any) -> None:
        with QSignalBlocker(self._slider):
            ends = self._slider.minimum(), self._slider.maximum()
            self._slider.setValue(round(min(max(value / self._notch, ends[0]), ends[1])))
        super().show_value(value)

    def _slid(self, notches: int) -> None:
        self.edited.emit(
            float(round(notches * self._notch, _NOTCH_PLACES)), self._slider.isSliderDown()
        )


class _OptionalNumberEditor(_TypedEditor):
    """A field that can be emptied, and then says what that means."""

    def __init__(self, parameter: OptionalNumber) -> None:
        super().__init__(parameter)
        hint = tr(parameter.when_empty or phrase("from the data"))
        self._field.setPlaceholderText(hint)
        title = label(tr(parameter.label), wrap=True)
        width = self.fontMetrics().horizontalAdvance(hint) + _FIELD_PADDING
        if title.minimumSizeHint().width() + width > _WIDEST_LINE:
            self.setLayout(stack(title, self._field, spacing=2))
        else:
            self._field.setFixedWidth(width)
            self.setLayout(layout := row(title, self._field))
            layout.setStretch(0, 1)

    def _typed(self, text: str) -> None:
        super()._typed(text)
        if not text.strip():
            self.edited.emit(None, True)


def _is_short(text: str) -> bool:
    return QFontMetrics(QApplication.font()).horizontalAdvance(text) <= _WIDEST_BESIDE


def _written(value: float | None) -> str:
    return "" if value is None else editable(NumberText(format_exact(value)))
