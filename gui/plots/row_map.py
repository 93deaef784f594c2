"""Map of the rows: the ticked columns' first two principal components, before and after."""

from dataclasses import dataclass
from functools import partial
from itertools import chain

from core.base.messages import phrase
from core.base.progress import Progress
from core.preview.across_rows import attached_classes, label_positions
from core.preview.cloud import MAX_DOTS, Colouring, colouring
from core.preview.inputs import Inputs
from core.preview.row_map import RowMap, row_map
from core.preview.table import Preview
from core.table.column import Column
from gui.kit.column_list import ColumnList
from gui.kit.widgets import combo_box, label
from gui.language.translate import tr
from gui.plots.chart import Axis
from gui.plots.marks import GROUP_STYLES, SHAPES
from gui.plots.row_dots import RowDots, RowPoints
from gui.plots.view import NO_RESULT, PENDING, PlotView, methods_of
from gui.state.document import Document

_KEY = phrase("Similar rows lie close together. In brackets: each axis' share of the variance.")
_BLANKS = phrase("A blank counts as its column's mean.")
_AXIS = phrase("PC{number} ({share:.1%})")
_ALL_ALIKE = phrase("These rows are all alike, so there is no map.")


@dataclass(frozen=True)
class _Picture:
    preview: Preview
    labels: Column | None
    inputs: Inputs
    methods: str
    groups: Colouring | None
    maps: tuple[RowMap | None, RowMap | None]
    points: list[RowPoints | None]


def _picture_for(
    preview: Preview, labels: Column | None, earlier: _Picture | None, progress: Progress
) -> _Picture | None:
    """Work out only what differs from the earlier picture."""
    if (inputs := Inputs.of(preview)).width < 2:
        return None
    old = earlier if earlier and earlier.inputs.is_like(inputs, 0) else None
    if old and old.labels is labels:
        groups = old.groups
    else:
        limit = len(GROUP_STYLES if inputs.height <= MAX_DOTS else SHAPES)  # shading has no shapes
        groups = colouring(labels, limit, preview.rows.kept) if labels else None
    before = old.maps[0] if old else row_map(inputs, 0)
    progress(0.5)
    after = old.maps[1] if old and old.inputs.is_like(inputs, 1) else row_map(inputs, 1)
    points = [
        RowPoints.of(found.xs, found.ys, groups) if found else None for found in (before, after)
    ]
    methods = methods_of(preview.columns[position] for position in inputs.examples)
    return _Picture(preview, labels, inputs, methods, groups, (before, after), points)


class RowMapView(PlotView):
    title = phrase("Map of the rows")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._colour = ColumnList(combo_box(tr("Colour by")), tr("nothing"))
        self._colour.box.activated.connect(self.refresh)
        self.add_control(label(tr("Colour by"), "muted"), self._colour.box)
        self.clouds = [RowDots(pane, document) for pane in self.sides]
        self._listed: tuple[object, ...] = (None,)
        self._picture: _Picture | None = None
        self.after.needs_subtitle = True
        document.table_changed.connect(self._forget)

    def draw(self) -> None:
        document, preview, earlier = self.document, self.document.plot_data.preview, self._picture
        assert document.table
        self._list_columns()
        if preview.pending:
            if not document.gesture:
                self.show_instead(tr(PENDING))
            return
        colour = self._colour.chosen
        labels = None if colour is None else document.table.columns[colour]
        if earlier and earlier.preview is preview and earlier.labels is labels:
            self._requests.withdraw()
            self._show(earlier)
            return
        if earlier is None:
            self.show_instead(tr(PENDING))
        job = partial(_picture_for, preview, labels, earlier)
        follows = bool(document.gesture)
        self._requests.make(tr("Drawing"), job, self._show, document.refuse, follows=follows)

    def _forget(self) -> None:
        self._picture = None
        self.show_instead("")
        self.refresh()

    def _show(self, picture: _Picture | None) -> None:
        self._picture = picture
        if picture is None:
            self.show_instead(tr("Tick two or more columns to see a map of the rows."))
            return
        self.legend.show_groups(picture.groups)
        self.before.subtitle.setText(
            tr(("PCA of 1 column", "PCA of {count:,} columns"), count=picture.inputs.width)
        )
        self.after.subtitle.setText(picture.methods)
        has_blanks = any(found and found.has_blanks for found in picture.maps)
        self.explain(*((_BLANKS, _KEY) if has_blanks else (_KEY,)))
        for pane, dots, found, points in zip(
            self.sides, self.clouds, picture.maps, picture.points, strict=True
        ):
            if found and points:
                titles = (tr(_AXIS, number=n + 1, share=found.shares[n]) for n in (0, 1))
                dots.draw(points, *map(Axis, points.cloud.spans, titles))
            elif pane is self.after and picture.inputs.ranges(1) is None:
                pane.show_message(tr(NO_RESULT))
            else:
                pane.show_message(tr(_ALL_ALIKE))

    def _list_columns(self) -> None:
        """Offer the columns of labels. At first the target, the groups or a class is chosen."""
        plan, table = self.document.plot_data.preview.plan, self.document.table
        assert table
        likely = [*([] if plan.target is None else [plan.target]), *plan.active_rows.groups]
        old, self._listed = self._listed, (table.source, likely, plan.names)
        is_same_choice = old[0] is table.source and old[1] == likely
        if is_same_choice and old[2] == plan.names:
            return
        labels = label_positions(table, plan)
        self._colour.offer(plan, [None, *labels])
        if not is_same_choice:
            chosen = chain((p for p in likely if p in labels), attached_classes(table, labels))
            self._colour.choose(next(chosen, None))
