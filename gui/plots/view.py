"""What every plot tab has: two panes, its own controls, and a picture of itself."""

from collections.abc import Iterable

from PySide6.QtGui import QGuiApplication, QPixmap, QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from core.base.messages import Message, excerpt, note, phrase
from core.preview.column import ColumnPreview
from core.preview.summary import Summary
from core.plan.facts import NO_STEPS
from core.plan.plan import Plan
from core.table.roles import Role
from gui.kit.widgets import row, stack, with_look
from gui.language.translate import tr
from gui.plots.column_notices import ColumnNotices
from gui.plots.pager import Pager
from gui.plots.pane import Pane
from gui.state.document import Document

PENDING = phrase("Working it out…")
NO_RESULT = phrase("There is no result. The list marks the columns in trouble.")
LEARNED_KEY = phrase("Green dots: the learned range.")
REFERENCE_KEY = phrase("Green diamonds: the reference rows.")
_PICTURE_SCALE = 2  # sharp enough to print


class PlotView(QWidget):
    title: Message
    is_usual = True  # if not, it has a tab only while it shows
    is_plot = True

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.before, self.after = Pane("before"), Pane("after")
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

    @classmethod
    def suits(cls, plan: Plan) -> bool:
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
    """A view of the current column, with that column's notices under it."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.notices = ColumnNotices(document)
        self._layout.addWidget(self.notices)

    def subject(self) -> ColumnPreview | None:
        return self.document.shown

    def draw_column(self, shown: ColumnPreview, before: Summary) -> None:
        """Draw the left pane, and the right one if there is a result."""
        raise NotImplementedError

    def draw(self) -> None:
        document = self.document
        shown, column = self.subject(), document.plan[document.current]
        self.notices.refresh()
        is_pending = shown.is_pending if shown else column.score is not None
        if is_pending:
            self.show_message(tr(PENDING))
            return
        if shown is None or shown.before is None or not shown.is_drawable:
            reason = tr("It has no numbers that can be drawn.") if shown else tr(column.role.reason)
            self.show_message(f"{tr(excerpt(column.name))}\n{reason}")
            return
        self.before.subtitle.setText(tr(shown.title))
        self.after.subtitle.setText(method_of(shown, document.preview.plan))
        self.draw_column(shown, shown.before)
        if shown.after:
            return
        if shown.plan.ticked:
            self.after.show_message(tr("There is no result. The message below says why."))
        elif document.current in document.plan.active_rows.groups:
            self.after.show_message(tr("It gives the groups, so it is exported as it is."))
        elif document.current in document.plan.labelling:
            self.after.show_message(tr("The rows are divided by it, so it is exported as it is."))
        elif not document.plan.can_tick(document.current):
            self.after.show_message(tr("The recipe is not used on it, so it is exported as it is."))
        else:
            reason = "" if column.role is Role.MEASUREMENT else tr(column.role.reason) + "\n"
            self.after.show_message(reason + tr("It is exported as it is. Tick it to scale it."))


def value_title(shown: ColumnPreview, side: int) -> str:
    """Title an axis of the column's values, before (0) or after (1)."""
    if not side:
        return shown.plan.name
    if shown.outcome and shown.outcome.backwards:
        return tr("{column}, turned back", column=shown.plan.name)
    return tr("{column}, scaled", column=shown.plan.name)


def methods_of(columns: Iterable[ColumnPreview], plan: Plan) -> str:
    methods = {method_of(shown, plan) for shown in columns}
    return methods.pop() if len(methods) == 1 else tr("each with its method")


def method_of(shown: ColumnPreview, plan: Plan) -> str:
    if shown.is_pending:
        return tr(PENDING)
    if shown.outcome is None or shown.recipe is None:
        return tr("no result") if shown.plan.ticked else tr("not scaled")
    if shown.outcome.backwards:
        return tr("back in the original units")
    methods = [tr(fit.step.method.short_label) for fit in shown.outcome.steps]
    if plan.row_step and not shown.plan.score:
        methods = [tr("evened out"), *(() if shown.plan.steps == NO_STEPS else methods)]
    return tr(" → ").join(methods)
