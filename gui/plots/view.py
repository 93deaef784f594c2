"""What every plot tab has: two panes, its own controls, and a picture of itself."""

from collections.abc import Iterable

from PySide6.QtGui import QGuiApplication, QPixmap, QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from core.base.messages import Message, excerpt, first_few, note, phrase
from core.plan.plan import Plan
from core.preview.across_rows import divisors
from core.preview.column import ColumnPreview
from core.preview.summary import Summary
from core.table.roles import Role
from core.table.table import Table
from gui.kit.widgets import row, stack, with_look
from gui.language.translate import tr
from gui.plots.after_step import AfterStep
from gui.plots.pager import Pager
from gui.plots.pane import Pane
from gui.state.document import Document

PENDING = phrase("Working it out…")
NO_RESULT = phrase("There is no result. The list marks the columns in trouble.")
LEARNED_KEY = phrase("Green dots: the learned range.")
REFERENCE_KEY = phrase("Green diamonds: the reference rows.")
_ENCODED = phrase(
    (
        "It becomes 1 column of 0 and 1: {columns}.",
        "It becomes {count:,} columns of 0 and 1: {columns}.",
    )
)
_LABELS = phrase("It holds labels, which have no plot.")
_MADE_LISTED = 12
_PICTURE_SCALE = 2  # sharp enough to print


class PlotView(QWidget):
    title: Message
    is_usual = True  # if not, it has a tab only while it shows
    is_plot = True
    shows_any_step = True  # if not, its right side is always the same stage of the data

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.before, self.after = Pane("before"), Pane("after")
        self.after_step = AfterStep(document)
        self.after.heading.insertWidget(1, self.after_step)
        self.panes = row(self.before, self.after, spacing=12)
        self.panes.setStretch(0, 1)
        self.panes.setStretch(1, 1)
        self.canvas = with_look(QFrame(), "canvas")
        self.canvas.setWindowTitle(tr(self.title))  # a figure's first title
        self.canvas_layout = stack(self.panes, spacing=2, margin=4)
        self.canvas_layout.setStretch(0, 1)
        self.canvas.setLayout(self.canvas_layout)
        self.controls = row()
        self.controls.setContentsMargins(4, 0, 4, 2)
        self._layout = layout = stack(self.canvas, self.controls, spacing=2, margin=6)
        layout.setStretch(0, 1)
        self.setLayout(layout)

        document.table_changed.connect(self.refresh)
        document.preview_changed.connect(self.refresh)
        document.selection_changed.connect(self.refresh)
        document.plotted.changed.connect(self.refresh)

    @classmethod
    def suits(cls, plan: Plan, table: Table | None) -> bool:
        """Whether it has anything to show. If not, its tab takes no room."""
        return True

    def add_pager(self, name: str, lines_a_notch: int = 3) -> Pager:
        pager = Pager(self, name, lines_a_notch)
        self.panes.addWidget(pager)
        pager.turned.connect(self.refresh)
        return pager

    def explain(self, *keys: Message) -> None:
        """Say what the marks mean, for a screen reader and for a figure's legend."""
        self.canvas.setAccessibleDescription(" ".join(map(tr, keys)))

    def draw(self) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        if self.isVisible() and self.document.table:
            if self.shows_any_step:
                self.after_step.refresh()
            self.draw()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def show_message(self, text: str) -> None:
        for pane in (self.before, self.after):
            pane.subtitle.setText("")
        self.before.show_message(text)
        self.after.show_message("")

    def picture(self) -> QPixmap:
        picture = QPixmap(self.canvas.size() * _PICTURE_SCALE)
        picture.setDevicePixelRatio(_PICTURE_SCALE)
        self.canvas.render(picture)
        return picture

    def copy(self) -> None:
        QGuiApplication.clipboard().setPixmap(self.picture())
        self.document.report(note("The plot is copied. You can paste it into a document."))


class ColumnView(PlotView):
    """A view of the current column."""

    def subject(self) -> ColumnPreview | None:
        return self.document.plotted.shown

    def draw_column(self, shown: ColumnPreview, before: Summary) -> None:
        """Draw the left pane, and the right one if there is a result."""
        raise NotImplementedError

    def draw(self) -> None:
        document = self.document
        shown, column = self.subject(), document.plan[document.current]
        is_pending = shown.is_pending if shown else column.score is not None
        if is_pending:
            self.show_message(tr(PENDING))
            return
        if shown and shown.before is None and shown.result and shown.result.labels is not None:
            self.show_message(f"{tr(excerpt(column.name))}\n{tr(_LABELS)}")
            self.after.subtitle.setText(method_of(shown))
            self.after.show_message(self._instead_of_a_plot(shown))
            return
        if shown is None or shown.before is None or not shown.is_drawable:
            reason = tr("It has no numbers that can be drawn.") if shown else tr(column.role.reason)
            self.show_message(f"{tr(excerpt(column.name))}\n{reason}")
            return
        self.before.subtitle.setText(tr(shown.title))
        self.after.subtitle.setText(method_of(shown))
        self.draw_column(shown, shown.before)
        if not shown.after:
            self.after.show_message(self._instead_of_a_plot(shown))

    def _instead_of_a_plot(self, shown: ColumnPreview) -> str:
        plan, position, role = self.document.plan, self.document.current, shown.facts.role
        if shown.is_dropped:
            return tr("A step drops it, so it is not exported.")
        if names := shown.made_names:
            listed = first_few([excerpt(name) for name in names], _MADE_LISTED)
            return tr(_ENCODED, count=len(names), columns=listed)
        if shown.has_results:
            return tr("Its labels are exported as words.") if shown.before is None else ""
        if shown.facts.ticked:
            return tr("There is no result. The message above says why.")
        if position in plan.grouping:
            return tr("It gives the groups, so it is exported as it is.")
        if position in divisors(plan):
            return tr("The rows are divided by it, so it is exported as it is.")
        if not plan.can_tick(position):
            return tr("The recipe is not used on it, so it is exported as it is.")
        reason = "" if role is Role.MEASUREMENT else tr(role.reason) + "\n"
        return reason + tr("It is exported as it is. Tick it to scale it.")


def value_title(shown: ColumnPreview, side: int) -> str:
    """Title an axis of the column's values, before (0) or after (1)."""
    if not side:
        return shown.facts.name
    if shown.result and shown.result.backwards:
        return tr("{column}, turned back", column=shown.facts.name)
    return tr("{column}, scaled", column=shown.facts.name)


def methods_of(columns: Iterable[ColumnPreview]) -> str:
    # Naming the steps of each of many thousand columns would take long.
    kinds = {(shown.result and shown.result.block, shown.has_results): shown for shown in columns}
    methods = set(map(method_of, kinds.values()))
    return methods.pop() if len(methods) == 1 else tr("each with its method")


def method_of(shown: ColumnPreview) -> str:
    if shown.result is None:
        return tr(PENDING)
    if shown.is_dropped:
        return tr("dropped")
    if not shown.has_results:
        return tr("no result") if shown.facts.ticked else tr("not scaled")
    if shown.result.backwards:
        return tr("back in the original units")
    methods = [tr(bound.step.method.short_label) for bound in shown.steps]
    return tr(" → ").join(methods) or tr("not scaled")
