"""Changing the current column's steps. A `chain_index` counts among those, from 0."""

from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import compress

from core.base.messages import Refusal
from core.plan import edits
from core.plan.adding import with_new_step
from core.plan.directions import REVERSE, fact_keys, without_facts
from core.plan.fact_edits import with_direction
from core.plan.jobs import job_of
from core.plan.plan import Plan
from core.plan.step import PlannedStep, Step
from core.steps import Method, Settings
from gui.language.translate import tr
from gui.state.column_edits import report_skipped_ids
from gui.state.document import Document


class StepEdits:
    """Knows which columns a change reaches: all that have the step, or the selected ones."""

    def __init__(self, document: Document) -> None:
        self._document = document

    @property
    def indices(self) -> list[int]:
        return self._document.plan.steps_of(self._document.current)

    @property
    def selected(self) -> frozenset[int]:
        """The current column, and those selected with it that can take the same steps."""
        document, plan = self._document, self._document.plan
        is_numeric = plan[document.current].can_be_scaled
        is_alike = plan.columns.marks(lambda column: column.can_be_scaled == is_numeric)
        alike = list(compress(document.selected, is_alike.take(document.selected).tolist()))
        return frozenset(alike).difference(plan.skipped_ids(alike), plan.grouping) | {
            document.current
        }

    @property
    def is_narrowed(self) -> bool:
        """Whether a scaler is chosen for the selected columns alone."""
        document, job = self._document, job_of(self._document.plan)
        column = document.plan[document.current]
        if column.score or not column.ticked:
            return True
        return document.is_limited_to_selection and not (job and job.compares_columns)

    def planned(self, chain_index: int) -> PlannedStep:
        return self._document.plan.steps[self.indices[chain_index]]

    def reach(self, chain_index: int) -> frozenset[int] | None:
        """Give the columns that a change is for, or None for all that have the step."""
        is_narrowed = self.is_narrowed and self.planned(chain_index).step.method.is_scaler
        return self.selected if is_narrowed else None

    def add(self, step: Step, columns: Collection[int] | None) -> int | None:
        """Add a step for these columns or for all ticked. Give its place, if it is added."""
        plan = self._document.plan
        if not self._adopt(tr("added step"), lambda: with_new_step(plan, step, columns)):
            return None
        if columns is None:
            self._document.limit_to_selection(False)
        chain = self._document.plan.chain(self._document.current)
        places = [chain_index for chain_index, own in enumerate(chain) if own.method is step.method]
        return places[-1] if places else None

    def choose(self, chain_index: int, method: Method) -> None:
        plan, reach, index = self._document.plan, self.reach(chain_index), self.indices[chain_index]
        planned, current = plan.steps[index], self._document.current

        def chosen() -> Plan:
            if reach is None:
                return edits.replaced(plan, index, planned.step_for(method))
            joined = edits.with_columns(plan, index, planned.columns | reach)
            at = joined.steps_of(current)[chain_index]
            return edits.replaced(joined, at, planned.step_for(method), reach).with_ticks(reach)

        self._adopt(tr("change of method"), chosen)
        if reach is not None:
            report_skipped_ids(self._document, self._document.selected)

    def change(
        self,
        chain_index: int,
        text: str,
        change: Callable[[Step], Step],
        *,
        continuing: bool = False,
    ) -> None:
        """Change a step. Selected columns that have its method apart keep their other settings."""
        plan, reach, own = self._document.plan, self.reach(chain_index), self.planned(chain_index)
        apart = (reach or frozenset()) - own.columns
        twins = [p for p in plan.steps if p.step.method is own.step.method and p.columns & apart]
        plan = edits.replaced(plan, self.indices[chain_index], change(own.step), reach)
        for twin in twins:
            part = twin.columns & apart
            index = next(
                i for i, p in enumerate(plan.steps) if p.step == twin.step and part <= p.columns
            )
            plan = edits.replaced(plan, index, change(twin.step), part)
        if not plan[self._document.current].ticked:  # the step now names it
            self._follow(self.indices[chain_index], plan)
        self._document.change_plan(text, plan, continuing=continuing)

    def set_facts(
        self, chain_index: int, text: str, settings: Settings, *, continuing: bool = False
    ) -> None:
        """Change a direction or an end: for the selected columns, and never for all ticked."""
        plan, step, selected = self._document.plan, self.planned(chain_index).step, self.selected
        plain, facts = without_facts(step).settings, fact_keys(step)
        if any(step.settings[key] != plain[key] for key in settings):  # these would overrule them
            step = step.with_settings({key: plain[key] for key in settings})
            plan = edits.replaced(plan, self.indices[chain_index], step, selected)
        changes = {facts[key]: value for key, value in settings.items()}
        plan = plan.changed(selected, lambda column: replace(column, **changes))
        self._document.change_plan(text, plan, continuing=continuing)

    def reset(self, chain_index: int) -> None:
        """Put back its usual settings. The column's direction and ends are not the step's."""
        self.change(chain_index, tr("reset"), lambda s: replace(s, values=Step.of(s.method).values))

    def remove(self, chain_index: int) -> None:
        planned, reach = self.planned(chain_index), self.reach(chain_index)
        plan = edits.removed(self._document.plan, self.indices[chain_index], reach)
        if planned.step.method is REVERSE.method:  # or their direction would put it back
            plan = with_direction(plan, planned.columns & (reach or planned.columns), False)
        self._document.change_plan(tr("removed step"), plan)

    def move(self, chain_index: int, to: int) -> None:
        plan = edits.moved(self._document.plan, self.indices[chain_index], self.indices[to])
        self._document.change_plan(tr("moved step"), plan)

    def use_for_all(self, chain_index: int) -> None:
        plan, index = self._document.plan, self.indices[chain_index]
        everyone = edits.all_ticked(plan) | plan.steps[index].columns
        if self._adopt(tr("use for all"), lambda: edits.with_columns(plan, index, everyone)):
            self._document.limit_to_selection(False)

    def _follow(self, index: int, coming: Plan) -> None:
        """Move to a column of that step that stays ticked, so that its card stays in view."""
        document, plan = self._document, self._document.plan
        if staying := [p for p in plan.columns_of(index).tolist() if coming.has_results[p]]:
            document.move_to(staying[0])
            document.step_followed.emit(plan.steps_of(staying[0]).index(index))

    def _adopt(self, text: str, make: Callable[[], Plan]) -> bool:
        try:
            self._document.change_plan(text, make())
        except Refusal as refusal:
            self._document.refuse(refusal)
            return False
        return True
