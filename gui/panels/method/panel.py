"""The Method panel: which steps the selected columns take."""

import operator
from collections.abc import Callable
from itertools import groupby
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QMenu, QRadioButton, QSizePolicy, QWidget

from core.base.messages import Message, excerpt, first_few
from core.steps import MAIN_METHODS, METHODS, Method, Parameter, Preset
from core.steps.linear import KIND_OF_SD
from core.plan.facts import NO_STEPS, ColumnFacts
from core.plan.jobs import job_of, place_for
from core.plan.plan import Plan
from core.plan.step import MAX_STEPS, Step, with_sd
from gui.kit.widgets import STRETCH, button, join_tab_order, label, row, scrolling, stack, tooltip
from gui.language.translate import tr
from gui.panels.method.menu import fill_method_menu
from gui.panels.method.page import MethodPage
from gui.panels.method.steps import StepList
from gui.panels.method.suggestion import SuggestionMark
from gui.state.document import Document

_COLUMNS_NAMED = 3
_Steps = tuple[Step, ...]


class MethodPanel(QWidget):
    """Changes the selected columns, and names them so that it is plain which those are."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._known_targets: tuple[tuple[object, ...], list[int]] = (None,), []
        self._place = 0  # of the step on show
        self._subject = label(wrap=True)
        self._steps = StepList()
        self._group = QButtonGroup(self)
        self._radios = {method: self._radio(method) for method in METHODS.values()}
        self._lines = {method: row(radio, STRETCH) for method, radio in self._radios.items()}
        self._mark = SuggestionMark(document)
        self._pages: dict[Method, MethodPage] = {}  # each is made when it first shows
        self._page_places = stack()
        self._choice: tuple[object, ...] | None = None
        self.menu = QMenu(self)
        self._more = button(tr("More methods…"), self._offer_more, "link")
        self._add = button(tr("Add a step…"), self._offer_step, "link")
        self._reset = button(
            tr("Reset"), lambda: self._edit_step(tr("reset"), lambda step: Step.of(step.method))
        )
        self._reset.setToolTip(tooltip(tr("Put this method's settings back to their defaults.")))
        self._spread = button("", self._use_for_all)
        self._lay_out()

        self._steps.picked.connect(self._show_step)
        self._steps.moved.connect(self._move_step)
        self._steps.removed.connect(self._remove_step)
        document.table_changed.connect(self._refresh)
        document.plan_changed.connect(self._refresh)
        document.preview_changed.connect(self._refresh)
        document.findings.changed.connect(self._refresh)
        document.selection_changed.connect(self._show_selection)

    def take_focus(self) -> None:
        radio = self._group.checkedButton() or self._group.buttons()[0]
        radio.setFocus(Qt.FocusReason.TabFocusReason)

    def _radio(self, method: Method) -> QRadioButton:
        radio = QRadioButton(tr(method.label))
        radio.setToolTip(tooltip(tr(method.summary)))
        radio.clicked.connect(lambda: self._choose(method))
        radio.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self._group.addButton(radio)
        return radio

    def _lay_out(self) -> None:
        for link in (self._more, self._add):
            link.setMinimumWidth(1)  # or in French they would push the settings off a narrow panel
        links = row(self._more, STRETCH, self._add, spacing=0)
        radios = stack(*self._lines.values(), links, spacing=4)
        self._lines[MAIN_METHODS[0]].insertWidget(1, self._mark)
        scroller = scrolling(
            stack(self._steps, radios, self._page_places, STRETCH, spacing=8, margin=2)
        )
        footer = row(self._reset, self._spread)
        footer.setStretch(1, 1)
        self.setLayout(stack(label(tr("Method"), "heading"), self._subject, scroller, footer))

    def _targets(self) -> list[int]:
        """The selected columns that can be scaled, with the current one first."""
        document = self._document
        asked = document.plan, document.selected, document.current
        if all(map(operator.is_, asked, self._known_targets[0])):  # thousands may be selected
            return self._known_targets[1]
        scalable = [p for p in document.selected if document.plan.can_tick(p)]
        targets = set(scalable).difference(document.plan.skipped_ids(scalable)) or set(scalable)
        first = targets & {document.current}
        self._known_targets = asked, [*first, *sorted(targets - first)]
        return self._known_targets[1]

    def _shared_steps(self) -> _Steps:
        """The first target's steps, if all are ticked and use the same methods. Else none."""
        columns = [self._document.plan[position] for position in self._targets()]
        runs = groupby(column.steps if column.ticked else () for column in columns)
        chains = {tuple(step.method for step in steps) for steps, _ in runs}
        return columns[0].steps if len(chains) == 1 and chains != {()} else ()

    def _edit(
        self, text: str, change: Callable[[_Steps], _Steps], *, continuing: bool = False
    ) -> None:
        self._document.edit(
            text, self._targets(), lambda c: c.with_steps(change(c.steps)), continuing=continuing
        )

    def _edit_step(
        self, text: str, change: Callable[[Step], Step], *, continuing: bool = False
    ) -> None:
        at = self._place
        self._edit(
            text,
            lambda steps: (*steps[:at], change(steps[at]), *steps[at + 1 :]),
            continuing=continuing,
        )

    def _choose(self, method: Method) -> None:
        self._choice = None  # the click has moved the dot, whatever comes of it

        at, is_shared = self._place, bool(self._shared_steps())

        def using(column: ColumnFacts) -> ColumnFacts:
            if not is_shared:
                return column.with_steps((column.last_step(method),))
            steps = column.steps
            step = steps[at] if steps[at].method is method else column.last_step(method)
            return column.with_steps((*steps[:at], step, *steps[at + 1 :]))

        scalable = [p for p in self._document.selected if self._document.plan.can_tick(p)]
        self._document.tick_many(tr("change of method"), scalable, using)

    def _set_parameter(self, parameter: Parameter, value: Any, continuing: bool) -> None:
        if parameter is KIND_OF_SD:  # one setting for the whole table
            self._document.match(value)
            return
        text = tr("change of “{setting}”", setting=parameter.label)
        self._edit_step(text, lambda step: step.having(parameter.key, value), continuing=continuing)

    def _use_preset(self, preset: Preset) -> None:
        text = tr("change to “{preset}”", preset=preset.label)
        self._edit_step(text, lambda step: step.with_settings(preset.settings))

    def _place_for(self, method: Method) -> int:
        return place_for(Step.of(method), self._shared_steps(), self._document.plan)

    def _add_step(self, method: Method) -> None:
        plan, step = self._document.plan, Step.of(method)
        self._place = self._place_for(method)

        def with_it(steps: _Steps) -> _Steps:
            steps = () if steps == NO_STEPS else steps
            place = place_for(step, steps, plan)
            return *steps[:place], step, *steps[place:]

        self._edit(tr("added step"), with_it)

    def _remove_step(self) -> None:
        at = self._place
        self._edit(tr("removed step"), lambda steps: steps[:at] + steps[at + 1 :])

    def _move_step(self, by: int) -> None:
        at = min(self._place, self._place + by)
        self._place += by
        self._edit(
            tr("moved step"),
            lambda steps: (*steps[:at], steps[at + 1], steps[at], *steps[at + 2 :]),
        )
        self._refresh()  # swapping two equal steps changes no plan

    def _use_for_all(self) -> None:
        steps, ticked = self._shared_steps(), self._document.plan.ticked
        self._document.edit(tr("use for all"), ticked, lambda column: column.with_steps(steps))

    def _offer_more(self) -> None:
        others = [method for method in METHODS.values() if method not in MAIN_METHODS]
        self._offer(self._more, others, lambda _: self._place, self._choose)

    def _offer_step(self) -> None:
        methods = [method for method in METHODS.values() if method is not METHODS["none"]]
        self._offer(self._add, methods, self._place_for, self._add_step)

    def _offer(
        self,
        under: QWidget,
        methods: list[Method],
        place_of: Callable[[Method], int],
        choose: Callable[[Method], None],
    ) -> None:
        previews = [
            shown for p in self._targets() if (shown := self._document.preview.columns.get(p))
        ]

        def obstacle(method: Method) -> Message | None:
            place = place_of(method)
            return next(filter(None, (shown.obstacle(method, place) for shown in previews)), None)

        fill_method_menu(self.menu, methods, obstacle, choose)
        self.menu.popup(under.mapToGlobal(under.rect().bottomLeft()))

    def _show_selection(self) -> None:
        shown = self._document.shown
        self._show_step(len(shown.steps) if shown and shown.has_failed else 0)

    def _show_step(self, place: int) -> None:
        self._place = max(place, 0)
        self._refresh()

    def _refresh(self) -> None:
        document = self._document
        if document.table is None:
            self._mark.follow(None)
            return
        plan, targets, steps = document.plan, self._targets(), self._shared_steps()
        columns, locked = [plan[position] for position in targets], plan.use is not None
        self._place = max(min(self._place, len(steps) - 1), 0)
        step = steps[self._place] if steps else None
        self._subject.setText(_subject(plan, targets, document.current, agree=bool(steps)))
        self._steps.show_steps(steps, self._place, locked=locked)
        has_advice = len(targets) == 1 and targets[0] < plan.width and not locked
        self._show_method(
            step.method if step else None,
            self._mark.follow(targets[0] if has_advice else None),
            can_choose=bool(targets) and not locked,
        )
        if step:
            page = self._pages[step.method]
            page.show_step(step, self._learned_formula(targets[0], step))
            page.set_locked(locked)

        for control in (self._more, self._add, self._reset, self._spread):
            control.setVisible(not locked)
        self._more.setEnabled(bool(targets))
        self._add.setEnabled(0 < len(steps) < MAX_STEPS)
        defaults = with_sd((Step.of(step.method),), plan.sd or "population") if step else ()
        self._reset.setEnabled(any(c.steps[self._place] != d for d in defaults for c in columns))
        self._spread.setText(tr("Use for all {count:,} ticked", count=len(plan.ticked)))
        is_a_column = bool(steps) and targets[0] < plan.width  # a score's steps suit no other
        self._spread.setEnabled(is_a_column and any(plan[p].steps != steps for p in plan.ticked))

    def _learned_formula(self, position: int, step: Step) -> str:
        """Write the step's formula with the numbers that it learned in the chosen group."""
        shown = self._document.in_group(position)
        if shown is None or self._place >= len(shown.steps):
            return ""
        if shown.steps[self._place].step.method != step.method:  # the preview may trail the plan
            return ""
        if shown.pools_groups and step.method.learns:
            return tr("Each group has its own numbers. Choose one above to see them.")
        return tr(formula) if (formula := shown.formula(self._place)) else ""

    def _show_method(
        self, chosen: Method | None, suggested: Method | None, *, can_choose: bool
    ) -> None:
        usual, plan = list(MAIN_METHODS), self._document.plan
        if plan.active_rows.reference:  # most who pick controls want a percentage
            usual.append(METHODS["ratio"])
        if (job := job_of(plan)) and job.usual_method:
            usual.append(METHODS[job.usual_method])
        if (chosen, suggested, can_choose, usual) == self._choice:
            return
        self._choice = chosen, suggested, can_choose, usual
        if chosen and chosen not in self._pages:
            self._add_page(chosen)
        for method, page in self._pages.items():
            page.setVisible(method is chosen)
        self._group.setExclusive(False)  # an exclusive group cannot show no choice
        for method, radio in self._radios.items():
            radio.setChecked(method is chosen)
            radio.setEnabled(can_choose)
            radio.setVisible(method in (chosen, suggested, *usual))
        self._group.setExclusive(True)
        if suggested:
            for line in self._lines.values():
                line.removeWidget(self._mark)
            self._lines[suggested].insertWidget(1, self._mark)
        self._mark.setVisible(suggested is not None)

    def _add_page(self, method: Method) -> None:
        self._pages[method] = page = MethodPage(method)
        page.edited.connect(self._set_parameter)
        page.preset_chosen.connect(self._use_preset)
        page.settled.connect(self._document.settle)
        self._page_places.addWidget(page)
        join_tab_order(page, after=self._add)


def _subject(plan: Plan, targets: list[int], current: int, *, agree: bool) -> str:
    columns = [plan[position] for position in targets]
    first = columns[: _COLUMNS_NAMED + 1] or [plan[current]]
    names = first_few([excerpt(column.name, 28) for column in first], _COLUMNS_NAMED)
    if not columns and current in plan.active_rows.groups:
        return tr("{names} gives the groups, so it is not scaled.", names=names)
    if not columns and current in plan.labelling:
        return tr("The rows are divided by {names}, so it is not scaled.", names=names)
    if not columns and plan[current].is_rank:
        return tr("{names} is a rank, so it is not scaled.", names=names)
    if plan.backwards and columns and (stored := plan.stored(targets[0])):
        theirs = excerpt(stored.name, 28)
        return tr(
            "{names} is turned back as the recipe's {theirs}, by reversing this:",
            names=names,
            theirs=theirs,
        )
    if plan.use:
        return (
            tr("The recipe sets this for {names}.", names=names)
            if columns
            else tr("The recipe is not used on {names}.", names=names)
        )
    if not columns:
        return tr("{names} has no numbers to scale. Select another column.", names=names)
    if targets == [plan.target] and not agree:
        return tr(
            "{names} is the column to predict, so it is not scaled. Choose a method to scale it "
            "all the same.",
            names=names,
        )
    if len(columns) == 1:
        return (
            tr("For {names}", names=names)
            if agree
            else tr("{names} is not scaled. Choose a method to scale it.", names=names)
        )
    subject = tr("For {count:,} selected columns: {names}", count=len(columns), names=names)
    if agree and any(column.steps != columns[0].steps for column in columns):
        return subject + "\n" + tr("Their settings differ. Those of the first are shown.")
    return subject if agree else subject + "\n" + tr("Choose a method to use it for them all.")
