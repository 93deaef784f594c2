"""A method's settings and formula, built from what the method declares."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from core.base.messages import excerpt, phrase
from core.plan.directions import fact_keys
from core.plan.step import Step
from core.steps import Method, Parameter, Preset
from core.steps.families import leading_choice
from core.steps.linear import KIND_OF_SD
from core.steps.parameters import LOWER_IS_BETTER
from gui.kit import theme
from gui.kit.widgets import STRETCH, button, holding, label, row, stack, with_look
from gui.language.translate import tr
from gui.panels.steps.editors import ColumnEditor, RadioEditor, editors_for
from gui.panels.steps.presets import PresetRow
from gui.state.document import Document
from gui.state.step_edits import StepEdits

MATCH = replace(
    KIND_OF_SD,
    label=phrase("Standard deviation"),
    help=phrase(
        "One setting for the whole table. scikit-learn divides an SD by N. SPSS, R and Excel's "
        "STDEV divide by N − 1."
    ),
    options={"population": phrase("N (scikit-learn)"), "sample": phrase("N − 1 (SPSS, R, Excel)")},
)


class SettingsForm(QWidget):
    def __init__(self, document: Document, place: int, method: Method) -> None:
        super().__init__()
        self._document, self._edits, self._place = document, StepEdits(document), place
        self._method = method
        self._formula, self._learned_formula = label(look="muted", wrap=True), label(wrap=True)
        self._learned_formula.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        for formula in (self._formula, self._learned_formula):
            formula.setMinimumWidth(1)  # a long name must not widen the panel
        well = with_look(QFrame(), "well")
        well.setLayout(stack(self._formula, self._learned_formula, spacing=2, margin=8))

        self._editors = editors_for([MATCH if p is KIND_OF_SD else p for p in method.parameters])
        if choice := leading_choice(method):
            self._editors[choice.key] = RadioEditor(choice)
        self._presets = PresetRow(method.presets)
        self._presets.chosen.connect(self._use_preset)
        self._facts, self._owner = fact_keys(Step.of(method)), label(look="muted", wrap=True)
        self._owner.setMinimumWidth(1)
        main, own, rare = stack(spacing=5), stack(self._owner, spacing=5), stack(spacing=5)
        for parameter in method.parameters:
            editor = self._editors[parameter.key]
            editor.edited.connect(partial(self._set, parameter))
            editor.settled.connect(document.settle)
            section = own if parameter.key in self._facts else rare if parameter.advanced else main
            if parameter.heading:
                section.addWidget(label(tr(parameter.heading), "muted", wrap=True))
            if method.presets and parameter is method.parameters[0]:  # under the first heading
                main.addWidget(self._presets)
            section.addWidget(editor)
        main.addLayout(own)
        self._has_main, self._has_rare = bool(main.count() > 1 or self._facts), bool(rare.count())
        for advice in filter(None, (method.when_to_use, method.caveat)):
            rare.addWidget(label(tr(advice), "muted", wrap=True))
        self._main, self._rare = holding(main), holding(rare)
        self._more = button("", lambda: self._show_rare(self._rare.isHidden()), "link")
        summary = label(tr(method.summary), wrap=True)
        self.setLayout(stack(self._main, summary, well, row(self._more, STRETCH), self._rare))
        self._show_rare(False)

    def show_step(self, step: Step, learned_formula: str) -> None:
        """With a recipe in use there is nothing to set, so it shows only the numbers."""
        plan, is_free = self._document.plan, self._document.plan.use is None
        self._formula.setText(tr(step.formula(plan.names)))
        self._learned_formula.setText(learned_formula)
        self._learned_formula.setVisible(learned_formula not in ("", self._formula.text()))
        self._main.setVisible(is_free and self._has_main)
        self._more.setVisible(is_free)
        if not is_free:
            self._show_rare(False)
            return
        self._show_owner()
        self._presets.show_settings(step.settings)
        in_force = (preset for preset in self._method.presets if preset.matches(step.settings))
        explained = {key for preset in in_force for key in preset.settings}
        explained.add(KIND_OF_SD.key)  # it is the table's, and the Edit menu shows it
        for parameter in self._method.parameters:
            value, editor = step.settings[parameter.key], self._editors[parameter.key]
            if isinstance(editor, ColumnEditor):
                editor.offer(plan, self._edits.indices[self._place])
            elif isinstance(editor, RadioEditor):
                editor.offer(partial(self._suits, step, parameter.key))
            editor.show_value(value)
            if parameter.advanced and value != parameter.default and parameter.key not in explained:
                self._show_rare(True)

    def _show_owner(self) -> None:
        """Say whose direction and ends these are. Of several steps, the last takes a direction."""
        plan, current, count = (
            self._document.plan,
            self._document.current,
            len(self._edits.selected),
        )
        wording = phrase(("For {column} alone:", "For the {count:,} selected columns:"))
        self._owner.setText(tr(wording, count=count, column=excerpt(plan[current].name, 24)))
        own, *later = plan.chain_with_facts(current)[self._place :]
        is_passed_on = any(LOWER_IS_BETTER in step.method.parameters for step in later)
        is_idle = LOWER_IS_BETTER.key in self._facts and is_passed_on
        is_idle = is_idle and not own.settings[LOWER_IS_BETTER.key]
        if LOWER_IS_BETTER.key in self._facts:
            self._editors[LOWER_IS_BETTER.key].setVisible(not is_idle)
        self._owner.setVisible(len(self._facts) > is_idle)

    def _suits(self, step: Step, key: str, value: str) -> bool:
        """Whether the current column can take that option: text has no mean."""
        has_numbers = self._document.plan[self._document.current].can_be_scaled
        return has_numbers or self._method.admits_labels(step.having(key, value).settings)

    def _set(self, parameter: Parameter, value: Any, continuing: bool) -> None:
        if parameter is KIND_OF_SD:  # one setting for the whole table
            self._document.match(value)
            return
        text = tr("change of “{setting}”", setting=parameter.label)
        if parameter.key in self._facts:
            self._edits.set_facts(self._place, text, {parameter.key: value}, continuing=continuing)
            return
        self._edits.change(
            self._place, text, lambda step: step.having(parameter.key, value), continuing=continuing
        )

    def _use_preset(self, preset: Preset) -> None:
        text = tr("change to “{preset}”", preset=preset.label)
        self._edits.change(self._place, text, lambda step: step.with_settings(preset.settings))

    def _show_rare(self, shown: bool) -> None:
        self._rare.setVisible(shown)
        self._more.setIcon(theme.icon("down" if shown else "right"))
        if self._has_rare:
            self._more.setText(tr("Fewer settings") if shown else tr("More settings"))
        else:
            self._more.setText(tr("When to use it"))
