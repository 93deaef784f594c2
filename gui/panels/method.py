"""The Method panel, built from what each method declares."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QFrame, QRadioButton, QScrollArea, QWidget

from core.messages import excerpt, first_few
from core.methods import METHODS, Method, Parameter
from core.plan import ColumnPlan
from core.step import Step
from gui.document import Document
from gui.notices import NoticeBox
from gui.panels.editors import editor_for
from gui.widgets import STRETCH, button, label, row, stack, tooltip, with_look


class MethodPanel(QWidget):
    """Changes the selected columns, and names them so that it is plain which those are."""

    split_requested = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._subject = label(wrap=True)
        self._group = QButtonGroup(self)
        self._radios = {method: self._radio(method) for method in METHODS.values()}
        self._pages = {method: _MethodPage(method) for method in METHODS.values()}
        for page in self._pages.values():
            page.edited.connect(self._set_parameter)
            page.settled.connect(document.settle)
        self._reset = button("Reset", self._reset_parameters)
        self._reset.setToolTip(tooltip("Put this method's settings back to their defaults."))
        self._spread = button("", self._use_for_all)

        content = QWidget()
        radios = stack(*self._radios.values(), spacing=5)
        content.setLayout(stack(radios, *self._pages.values(), STRETCH, spacing=10, margin=2))
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setWidget(content)
        footer = row(self._reset, self._spread)
        footer.setStretch(1, 1)
        self._learning = button("", self.split_requested.emit, "link")
        self._learning.setAccessibleName("Choose the rows to learn from")
        self.setLayout(
            stack(label("Method", "heading"), self._subject, scroller, self._learning, footer)
        )

        document.table_changed.connect(self._refresh)
        document.plan_changed.connect(self._refresh)
        document.preview_changed.connect(self._refresh)
        document.selection_changed.connect(self._refresh)

    def take_focus(self) -> None:
        radio = self._group.checkedButton() or self._group.buttons()[0]
        radio.setFocus(Qt.FocusReason.TabFocusReason)

    def _radio(self, method: Method) -> QRadioButton:
        radio = QRadioButton(method.label)
        radio.setToolTip(tooltip(method.summary))
        radio.clicked.connect(lambda: self._choose(method))
        self._group.addButton(radio)
        return radio

    def _targets(self) -> list[int]:
        """The selected columns that can be scaled, with the current one first."""
        document = self._document
        scalable = (p for p in document.selected if document.plan.can_tick(p))
        return sorted(scalable, key=lambda position: position != document.current)

    def _choose(self, method: Method) -> None:
        def change(column: ColumnPlan) -> ColumnPlan:
            same = column.steps[0].method is method
            return column.with_steps(column.steps if same else (Step.of(method),))

        self._document.edit("change of method", self._targets(), change)

    def _set_parameter(self, parameter: Parameter, value: object, continuing: bool) -> None:
        self._document.edit(
            f"change of “{parameter.label}”",
            self._targets(),
            lambda column: column.with_steps((column.steps[0].having(parameter.key, value),)),
            continuing=continuing,
        )

    def _reset_parameters(self) -> None:
        self._document.edit(
            "reset", self._targets(), lambda c: c.with_steps((Step.of(c.steps[0].method),))
        )

    def _use_for_all(self) -> None:
        plan = self._document.plan
        steps = plan[self._targets()[0]].steps
        self._document.edit("use for all", plan.ticked, lambda column: column.with_steps(steps))

    def _refresh(self) -> None:
        document, targets = self._document, self._targets()
        if document.table is None:
            return
        plan = document.plan
        columns = [plan[position] for position in targets]
        methods = {column.steps[0].method if column.ticked else None for column in columns}
        method = next(iter(methods)) if len(methods) == 1 else None
        self._subject.setText(_subject(columns or [plan[document.current]], method))

        if plan.use:
            name = excerpt(plan[targets[0] if targets else document.current].name, 28)
            self._subject.setText(
                f"The recipe sets this for {name}."
                if targets
                else f"The recipe is not used on {name}."
            )
        self._show_learning()

        self._group.setExclusive(False)  # an exclusive group cannot show no choice
        for own, radio in self._radios.items():
            radio.setChecked(own is method)
            radio.setEnabled(bool(targets) and not plan.use)
            self._pages[own].set_locked(bool(plan.use))
            self._pages[own].setVisible(own is method)
        self._group.setExclusive(True)

        if method:
            shown = document.preview.columns.get(targets[0])
            fitted = shown.recipe.steps[0] if shown and shown.recipe else None
            own_formula = fitted.formula if fitted and fitted.step.method is method else ""
            self._pages[method].show_step(columns[0].steps[0], own_formula)
        for control in (self._reset, self._spread, self._learning):
            control.setVisible(not plan.use)
        self._reset.setEnabled(bool(method and any(c.steps != (Step.of(method),) for c in columns)))
        self._spread.setText(f"Use for all {len(plan.ticked):,} ticked")
        self._spread.setEnabled(
            bool(method)
            and any(plan[position].steps != columns[0].steps for position in plan.ticked)
        )

    def _show_learning(self) -> None:
        training = self._document.preview.training
        rows = "all rows" if training is None else f"{training.sum():,} of {len(training):,} rows"
        self._learning.setText(f"Learns from {rows}. Change…")


def _subject(columns: list[ColumnPlan], method: Method | None) -> str:
    names = first_few([excerpt(column.name, 28) for column in columns], 3)
    if not columns[0].can_be_scaled:
        return f"{names} has no numbers to scale. Select another column."
    if len(columns) == 1:
        return f"For {names}" if method else f"{names} is not scaled. Choose a method to scale it."
    subject = f"For {len(columns):,} selected columns: {names}"
    if method and len({column.steps for column in columns}) > 1:
        return f"{subject}\nTheir settings differ. Those of the first are shown."
    return subject if method else f"{subject}\nChoose a method to use it for them all."


class _MethodPage(QWidget):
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

        self.setLayout(
            stack(
                label(method.summary, wrap=True),
                card,
                basic,
                self._objection,
                self._more,
                self._advanced,
                label(method.when_to_use, "muted", wrap=True),
                label(method.caveat, "muted", wrap=True),
                spacing=7,
            )
        )
        self._more.setVisible(bool(advanced.count()))

    def set_locked(self, locked: bool) -> None:
        for editor in self._editors.values():
            editor.setEnabled(not locked)

    def show_step(self, step: Step, own_formula: str) -> None:
        self._formula.setText(self._method.formula(step.settings))
        self._own_formula.setText(own_formula)
        objection = self._method.objection(step.settings)
        self._objection.show_messages([objection] if objection else [])
        for parameter in self._method.parameters:
            value = step.settings[parameter.key]
            self._editors[parameter.key].show_value(value)
            if parameter.advanced and value != parameter.default:
                self._show_advanced(True)

    def _show_advanced(self, shown: bool) -> None:
        self._advanced.setVisible(shown)
        self._more.setText("Fewer settings" if shown else "More settings")
