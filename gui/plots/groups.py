"""Groups: a box for each group of the current column."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from core.base.messages import phrase
from core.plan.plan import Plan
from core.preview.column import ColumnPreview
from core.preview.group_boxes import GroupBox, group_boxes
from core.preview.summary import Summary
from core.table.table import Table
from gui.kit.widgets import one_line
from gui.language.translate import tr
from gui.plots.boxes import BOX_KEY, Boxes
from gui.plots.pane import Pane, padded, span_of_rows
from gui.plots.view import REFERENCE_KEY, ColumnView, value_title
from gui.state.document import Document
from gui.state.runner import Requests

_NO_GROUPS = phrase("To scale each site, plate or series by itself, choose its column under Rows.")
_HOW_TO_CHOOSE = phrase("Click a box to show its group in the other views.")


class GroupsView(ColumnView):
    title = phrase("Groups")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._requests = Requests(document.drawing)
        self.boxes: Sequence[GroupBox] = ()
        self._sides = [(pane, Boxes(pane)) for pane in (self.before, self.after)]
        self._key = one_line("muted")
        self.controls.addWidget(self._key)
        self.pager = self.add_pager(tr("More groups"))
        self.panes.setStretch(0, 7)
        self.panes.setStretch(1, 6)
        self.after.plot.hideAxis("left")
        for pane, _ in self._sides:
            pane.caption.hide()
            pane.view.scene().sigMouseClicked.connect(partial(self._choose, pane))

    @classmethod
    def suits(cls, plan: Plan, table: Table | None) -> bool:
        has_own_reference = any(step.reference for step in plan.active_steps.values())
        return bool(plan.active_rows.groups or plan.active_rows.reference or has_own_reference)

    def subject(self) -> ColumnPreview | None:
        return self.document.plotted.preview.columns.get(self.document.current)

    def draw(self) -> None:
        if not self.document.gesture:
            self._requests.withdraw()
        super().draw()

    def draw_column(self, shown: ColumnPreview, before: Summary) -> None:
        sets = self.document.plotted.preview.rows
        lines = self.pager.page(len(sets.groups) if sets.groups else 1)
        page: Sequence[int | None] = (
            sets.groups.listed[lines.start : lines.stop].tolist() if sets.groups else [None]
        )
        keys = [REFERENCE_KEY] if len(shown.reference_rows) else []
        self._key.setText(" ".join(map(tr, [*keys, _HOW_TO_CHOOSE if sets.groups else _NO_GROUPS])))
        self.explain(BOX_KEY, *keys)
        show = partial(self._show, shown)
        self._requests.make(
            tr("Drawing"),
            lambda _: group_boxes(shown, page),
            show,
            self.document.refuse,
            follows=True,
        )

    def _show(self, shown: ColumnPreview, boxes: Sequence[GroupBox]) -> None:
        assert shown.result
        self.boxes, groups, chosen = boxes, shown.result.rows.groups, self.document.group
        names = [
            tr("all rows") if groups is None or box.group is None else tr(groups.name(box.group))
            for box in boxes
        ]
        marks = ["▶ " if groups and box.group == chosen else "" for box in boxes]
        self.before.name_rows(list(map(str.__add__, marks, names)))
        for side, ((pane, drawing), whole) in enumerate(
            zip(self._sides, (shown.before, shown.after), strict=True)
        ):
            if whole:
                pane.title_axes(value_title(shown, side))
                drawing.draw([box.summaries[side] for box in boxes])
                dots = [
                    (x, -place) for place, box in enumerate(boxes) for x in box.references[side]
                ]
                pane.mark_references([x for x, _ in dots], [y for _, y in dots])
                span = padded(whole.min, whole.max)
                pane.show_plot(span, span_of_rows(len(boxes)), hold=bool(self.document.gesture))

    def _choose(self, pane: Pane, click: Any) -> None:
        place = round(-pane.plot.getViewBox().mapSceneToView(click.scenePos()).y())
        if 0 <= place < len(self.boxes):
            group = self.boxes[place].group
            self.document.choose_group(None if group == self.document.group else group)
