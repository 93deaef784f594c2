"""A method's settings and formula, built from what the method declares."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSlider, QWidget

from core.base.messages import excerpt, phrase
from core.plan.directions import fact_keys
from core.plan.jobs import job_of
from core.plan.step import Step
from core.steps import Method, Parameter, Preset
from core.steps.families import leading_choice
from core.steps.linear import KIND_OF_SD
from core.steps.parameters import LOWER_IS_BETTER
from gui.kit.widgets import label, stack, with_look
from gui.language.translate import tr
from gui.panels.steps.editors import ColumnEditor, RadioEditor, editors_for
from gui.panels.steps.presets import PresetRow
from gui.panels.steps.words import formulas, learns_from_first_row, summary_and_formula
from gui.state.document import Document
from gui.state.step_edits import StepEdits

TABLE_SD = replace(
    KIND_OF_SD,
    label=phrase("Standard deviation"),
    help=phrase(
        "One setting for the whole table. scikit-learn divides an SD by N. SPSS, R and Excel's "
        "STDEV divide by N − 1."
    ),
    options={"population": phrase("N (scikit-learn)"), "sample": phrase("N − 1 (SPSS, R, Excel)")},
)
_ANY_SIZE = 2**24 - 1  # Qt's QWIDGETSIZE_MAX


class SettingsForm(QWidget):
    """The main settings stand above the formula. Below it are those that are set or needed."""

    def __init__(self, document: Document, chain_index: int, method: Method) -> None:
        super().__init__()
        self._document, self._edits, self._chain_index = document, StepEdits(document), chain_index
        self._method, self._facts = method, fact_keys(Step.of(method))
        self._formulas = (
            label(look="muted", wrap=True),
            label(wrap=True),
            label("", "muted", wrap=True),
        )
        self._formulas[1].setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._well = well = with_look(QFrame(), "well")
        well.setLayout(stack(*self._formulas, spacing=2, margin=8))

        self._editors = editors_for([TABLE_SD if p is KIND_OF_SD else p for p in method.parameters])
        if choice := leading_choice(method):
            self._editors[choice.key] = RadioEditor(choice)
        self._presets = PresetRow(method.presets)
        self._presets.chosen.connect(self._use_preset)
        self._owner = label(look="muted", wrap=True)
        self._headings = {self._owner: list(self._facts)}  # with the keys under each
        self._optional = {p.key for p in method.parameters if self._is_optional(p)}
        # What has come into sight stays, or a setting would vanish as it is put back.
        self._seen = set[QWidget]()
        self._seen_for: tuple[object, ...] = ()

        main, own, rare = stack(spacing=5), stack(spacing=5), stack(spacing=5)
        self._rule = with_look(QFrame(), "rule")  # ends what is for the selected columns alone
        own.addWidget(self._owner)
        rare.addWidget(self._rule)
        under = {section: list[str]() for section in (main, own, rare)}  # its latest heading
        for parameter in method.parameters:
            editor = self._editors[parameter.key]
            editor.edited.connect(partial(self._set, parameter))
            editor.settled.connect(document.end_gesture)
            section = own if parameter.key in self._facts else rare if parameter.advanced else main
            if parameter.heading:
                section.addWidget(heading := label(tr(parameter.heading), "muted", wrap=True))
                self._headings[heading] = under[section] = []
            under[section].append(parameter.key)
            section.addWidget(editor)
        advice = filter(None, (method.when_to_use, method.caveat))
        self._advice = label(" ".join(map(tr, advice)), "muted", wrap=True)
        self._summary = summary = label(wrap=True)
        self.setLayout(stack(main, summary, well, self._presets, own, rare, self._advice))

    @property
    def has_more(self) -> bool:
        return bool(self._optional or self._method.presets)

    def show_step(self, step: Step, *, is_whole: bool) -> None:
        """With a recipe in use there is nothing to set, so it shows only the numbers."""
        document, plan = self._document, self._document.plan
        for line, text in zip(
            self._formulas, formulas(document, self._chain_index, step), strict=True
        ):
            line.setText(text)
            line.setVisible(bool(text))
        self._hold_well()
        self._summary.setText(tr(summary_and_formula(plan, step)[0]))
        is_first = learns_from_first_row(plan, step)
        self._optional = {
            p.key
            for p in self._method.parameters
            if self._is_optional(p) or (is_first and p.for_controls)
        }
        occasion = document.table and document.table.source, plan.job, document.current, is_whole
        if (occasion, is_first) != self._seen_for:
            self._seen, self._seen_for = set(), (occasion, is_first)
        self._seen |= self._wanted(step, is_whole=is_whole)
        shown = set() if plan.use else self._seen - self._idle()
        for part in (*self._editors.values(), self._presets, self._advice):
            part.setVisible(part in shown)
        for heading, keys in self._headings.items():
            heading.setVisible(any(self._editors[key] in shown for key in keys))
        self._rule.setVisible(is_whole and not self._owner.isHidden())
        if plan.use is None:
            self._show_values(step)

    def _hold_well(self) -> None:
        """At a fixed size, a new formula does not have Qt lay out the panel in each frame."""
        well, sliders = self._well, self.findChildren(QSlider)
        is_dragged = any(slider.isSliderDown() for slider in sliders)
        if is_dragged and well.heightForWidth(well.width()) <= well.height():
            well.setFixedSize(well.size())
        else:
            well.setMinimumSize(0, 0)
            well.setMaximumSize(_ANY_SIZE, _ANY_SIZE)

    def _is_optional(self, parameter: Parameter) -> bool:
        """The ends of a rating are the column's too, but reversing it turns on them."""
        if parameter.key in self._facts:
            return parameter is LOWER_IS_BETTER or self._method.ends_in_data_units
        return parameter.advanced

    def _wanted(self, step: Step, *, is_whole: bool) -> set[QWidget]:
        method, job = self._method, job_of(self._document.plan)
        is_scoring = bool(job and job.has_scores)  # its parts need one direction and one range
        in_force = [preset for preset in method.presets if preset.matches(step.settings)]
        changed = {p.key for p in method.parameters if step.settings[p.key] != p.default}
        by_preset = {key for preset in in_force for key in preset.settings}
        keys = changed - by_preset - {KIND_OF_SD.key}  # that is the table's, and in the Edit menu
        keys |= set(self._facts) if is_scoring else set()
        parts: set[QWidget] = {
            editor
            for key, editor in self._editors.items()
            if is_whole or key in keys or key not in self._optional
        }
        if method.presets and (is_whole or is_scoring or changed & by_preset & self._optional):
            parts.add(self._presets)
        return parts | {self._advice} if is_whole else parts

    def _idle(self) -> set[QWidget]:
        """Of several steps, the last takes the column's direction."""
        if LOWER_IS_BETTER.key not in self._facts:
            return set()
        own, *later = self._document.plan.chain_with_facts(self._document.current)[
            self._chain_index :
        ]
        is_passed_on = any(LOWER_IS_BETTER in step.method.parameters for step in later)
        is_idle = is_passed_on and not own.settings[LOWER_IS_BETTER.key]
        return {self._editors[LOWER_IS_BETTER.key]} if is_idle else set()

    def _show_values(self, step: Step) -> None:
        plan, count = self._document.plan, len(self._edits.selected)
        wording = phrase(("For {column} alone:", "For the {count:,} selected columns:"))
        name = excerpt(plan[self._document.current].name, 24)
        self._owner.setText(tr(wording, count=count, column=name))
        self._presets.show_settings(step.settings)
        for key, editor in self._editors.items():
            if isinstance(editor, ColumnEditor):
                editor.offer(plan, self._edits.indices[self._chain_index])
            elif isinstance(editor, RadioEditor):
                editor.offer(partial(self._suits, step, key))
            editor.show_value(step.settings[key])

    def _suits(self, step: Step, key: str, value: str) -> bool:
        """Whether the current column can take that option: text has no mean."""
        has_numbers = self._document.plan[self._document.current].can_be_scaled
        return has_numbers or self._method.admits_labels(step.with_setting(key, value).settings)

    def _set(self, parameter: Parameter, value: Any, continuing: bool) -> None:
        if parameter is KIND_OF_SD:  # one setting for the whole table
            self._document.set_sd(value)
            return
        text = tr("change of “{setting}”", setting=parameter.label)
        if parameter.key in self._facts:
            self._edits.set_facts(
                self._chain_index, text, {parameter.key: value}, continuing=continuing
            )
            return
        self._edits.change(
            self._chain_index,
            text,
            lambda step: step.with_setting(parameter.key, value),
            continuing=continuing,
        )

    def _use_preset(self, preset: Preset) -> None:
        text = tr("change to “{preset}”", preset=preset.label)
        self._edits.change(
            self._chain_index, text, lambda step: step.with_settings(preset.settings)
        )
