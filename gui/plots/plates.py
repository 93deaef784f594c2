"""Plates: each plate before and after, on which wells are marked as blanks and controls."""

import math
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QCheckBox

from core.base.arrays import Floats
from core.base.messages import Message, NumberText, excerpt, note, phrase
from core.numbers.format import format_number
from core.pipeline.marking import with_marks
from core.pipeline.z_prime import LOWEST_GOOD
from core.plan.plan import Plan
from core.plan.well_roles import WellRole
from core.preview.across_rows import label_positions
from core.preview.cloud import colouring
from core.preview.colour_scale import ColourScale
from core.preview.column import ColumnPreview
from core.preview.plates import Plate, Plates
from core.preview.summary import Summary
from core.table.cells import text_of
from core.table.plate_list import has_wells
from core.table.table import Table
from core.table.wells import well_name
from gui.kit.column_list import ColumnList
from gui.kit.flow import FlowLayout
from gui.kit.tables import on_one_line
from gui.kit.widgets import ShortenedButton, button, combo_box, icon_button, label, row, tooltip
from gui.language.translate import number, tr
from gui.plots.marks import SHAPES
from gui.plots.pane import Side
from gui.plots.plate_drawing import PlateDrawing, Well
from gui.plots.view import PENDING, ColumnPlotView
from gui.plots.well_picker import WellPicker, WellRange
from gui.state.document import Document

_ROLES = {
    WellRole.BLANK: phrase("Blank"),
    WellRole.CONTROL: phrase("Control"),
    WellRole.SAMPLE: phrase("Sample"),
    WellRole.LEFT_OUT: phrase("Left out"),
}
_SIDES: tuple[Side, Side] = "before", "after"
_KEY = phrase("B: blank wells. C: control wells. All the plates share one scale of colour.")
_KEYS = phrase(
    "Arrow keys move, and Shift takes in more wells. B, C and S mark them as blank, control or "
    "sample. Page Up and Page Down turn to other plates."
)
_Z_PRIME = phrase(
    "Z′ is 1 − 3 × (SD of the controls + SD of the blanks) ÷ the distance between their means. "
    "From 0.5, the plate tells them apart well."
)
_AROUND_THE_PLATES, _MARGINS = 40, 72  # pixels
_GOOD, _POOR = phrase("Z′ = {value}"), phrase("Z′ = {value}, under 0.5")
_STORED = note("The recipe's stored numbers are in use. To mark wells, click Learn again first.")


class PlatesView(ColumnPlotView):
    title = phrase("Plates")
    is_usual = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._plates: Plates | None = None
        self._plate: Plate | None = None
        self._index = 0
        self._group: int | None = None
        self._listed: object = None
        self.pickers = [WellPicker(pane, self._describe) for pane in self.sides]
        for picker in self.pickers:
            picker.chosen.connect(self._mark)
            picker.paged.connect(self._move_by)
        self.caption.hide()
        self.after.needs_subtitle = True
        # One tab stop is enough, as a well is named with both its values.
        self.after.view.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._add_tools()
        self._add_controls()
        document.table_changed.connect(self._forget)

    @classmethod
    def suits(cls, plan: Plan, table: Table | None) -> bool:
        return table is not None and has_wells(table)

    @property
    def is_stacked(self) -> bool:
        return self.width() < self.height() - _AROUND_THE_PLATES  # wells are then larger so

    def arrange(self) -> None:
        """Give up the hint, then the tick box, which the ⋯ menu has too, and then the count."""
        super().arrange()
        has_pages = not self._arrows[0].isHidden()
        parts = *self._tools.buttons(), *((self._count, *self._arrows) if has_pages else ())
        room = self.width() - _MARGINS - sum(part.sizeHint().width() for part in parts)
        self._count.setVisible(has_pages and room >= 0)  # the heading names the plate too
        needed = self._on_all.sizeHint().width() if self._on_all_entry.isVisible() else 0
        self._on_all.setVisible(0 < needed <= room)
        self._hint.setVisible(needed + self._hint.sizeHint().width() <= room)

    def _add_tools(self) -> None:
        self._hint = label(tr("Drag over wells to mark them as"))
        self._tools = QButtonGroup(self)
        for place, (role, words) in enumerate(_ROLES.items()):
            tool = button(tr(words), lambda: None, "tight")
            tool.setToolTip(tooltip(f"{self._hint.text()} {tr(words)}"))
            tool.setCheckable(True)
            tool.setChecked(role is WellRole.CONTROL)
            self._tools.addButton(tool, place)
        self._on_all = QCheckBox(tr("The same on all plates"))
        self._on_all_entry = self.add_switch(self._on_all.text())
        self._on_all.toggled.connect(self._on_all_entry.setChecked)
        self._on_all_entry.toggled.connect(self._on_all.setChecked)
        self._on_all.setChecked(True)
        self._top = row(FlowLayout(self._hint, *self._tools.buttons(), self._on_all))
        self._top.setStretch(0, 1)
        self.parts.insertLayout(0, self._top)

    def _add_controls(self) -> None:
        self._colour = ColumnList(combo_box(tr("Colour by")), tr("the readings"))
        self._colour.box.activated.connect(self._show)
        self._poor = ShortenedButton(self._show_poor_plate, "link")
        self._poor.setToolTip(tooltip(tr(_Z_PRIME)))
        self._poor.hide()  # it has no words until the plates are worked out
        self._count = label()
        self._arrows = []
        for name, arrow, step in (
            (tr("Previous plate"), "left", -1),
            (tr("Next plate"), "right", 1),
        ):
            self._arrows.append(control := icon_button(arrow, name, partial(self._move_by, step)))
            control.setAutoRepeat(True)
        self.add_field(tr("Colour by"), self._colour.box)
        self.add_control(self._poor)
        self.controls.addStretch(1)
        pager = row(self._arrows[0], self._count, self._arrows[1], spacing=2)
        pager.setDirection(pager.Direction.LeftToRight)
        self._top.addLayout(pager)

    def subject(self) -> ColumnPreview | None:
        return self.document.plot_data.preview.columns.get(self.document.current)

    def show_message(self, text: str) -> None:
        self._requests.withdraw()
        if text != tr(PENDING) or not self._plates:  # or a mark would take the keys' focus away
            self._plates = None
            super().show_message(text)

    def draw_column(self, shown: ColumnPreview, before: Summary) -> None:
        scaling = self.document.plot_data.preview.scaling
        if scaling is None or not has_wells(scaling.table):
            self.show_message("")
            return
        self._follow_group()
        if self._plates and self._plates.shown is shown:
            self._requests.withdraw()
            self._show()
            return
        if self._plates:
            self._name_panes()
        self._requests.make(
            tr("Drawing"),
            lambda _: Plates.of(scaling, shown),
            self._use,
            self.document.refuse,
            follows=bool(self.document.gesture),
        )

    def _follow_group(self) -> None:
        """Turn to a plate that is chosen as the group to show."""
        old, self._group = self._group, self.document.group
        groups = self.document.preview.rows.groups
        if self._plates and groups and self._group is not None and self._group != old:
            names, chosen = self._plates.listed.names, groups.spellings[self._group]
            self._index = next((names.index(n) for n in chosen if n in names), self._index)

    def _forget(self) -> None:
        self._index = 0
        self.show_message("")
        self.refresh()

    def _use(self, plates: Plates) -> None:
        self._plates = plates
        self._list_columns()
        self._move_by(0)

    def _list_columns(self) -> None:
        plan, table = self.document.plan, self.document.table
        assert table
        assert self._plates
        if self._listed != (listed := (self._plates.listed, plan.names)):
            self._listed, own = listed, (listed[0].well, listed[0].plate)
            labels = (p for p in label_positions(table, plan) if p not in own)
            self._colour.offer(plan, [None, *labels])

    def _move_by(self, step: int) -> None:
        if self._plates:
            self._index = (self._index + step) % len(self._plates.listed)
            self._show()

    def _show_poor_plate(self) -> None:
        if self._plates and len(poor := self._plates.poor):
            self._move_by(int(next(iter(poor[poor > self._index]), poor[0])) - self._index)

    def _show(self) -> None:
        if not (plates := self._plates):
            return
        self._plate = plate = plates.plate(self._index)
        members = self._members(plate)
        for side, picker, values, scale in zip(
            _SIDES, self.pickers, plate.sides, plates.scales, strict=True
        ):
            if scale:
                labels = members if side == "before" else None
                drawing = PlateDrawing(
                    side, scale.levels(values), _ends(scale), plate.roles, labels
                )
                picker.draw(drawing, f"{self._summary(plate, values)} {tr(_KEYS)}")
        self.explain(_KEY)
        count, poor = len(plates.listed), len(plates.poor)
        self._count.setText(
            tr("Plate {number:,} of {count:,}", number=self._index + 1, count=count)
        )
        self._on_all_entry.setVisible(count > 1)
        for part in self._arrows:
            part.setVisible(count > 1)
        self.arrange()
        self._poor.show_text(
            tr(("1 plate has Z′ under 0.5", "{count:,} plates have Z′ under 0.5"), count=poor)
        )
        self._poor.setVisible(poor > 0 and count > 1)
        self._name_panes()

    def _name_panes(self) -> None:
        plates, colour = self._plates, self._colour.chosen
        assert plates
        name = plates.shown.facts.name if colour is None else self._colour.box.currentText()
        titles = [name, on_one_line(self._plate_name)]
        z_prime = math.nan if plates.z_primes is None else float(plates.z_primes[self._index])
        if has_z_prime := not math.isnan(z_prime):
            wording = _POOR if z_prime < LOWEST_GOOD else _GOOD
            titles.append(tr(wording, value=NumberText(f"{z_prime:.2f}")))
        self.before.subtitle.setText("  ·  ".join(filter(None, titles)))
        self.before.subtitle.setToolTip(tooltip(tr(_Z_PRIME) if has_z_prime else ""))

    @property
    def _plate_name(self) -> str:
        return self._plates.listed.names[self._index] if self._plates else ""

    def _members(self, plate: Plate) -> NDArray[np.int8] | None:
        """Give each well's place in the legend, if the plate is coloured by a column of labels."""
        table, colour, is_filled = self.document.table, self._colour.chosen, plate.counts > 0
        if table is None or colour is None or not is_filled.any():
            self.legend.show_groups(None)
            return None
        groups = colouring(table.columns[colour].take(plate.rows[is_filled]), len(SHAPES))
        self.legend.show_groups(groups)
        members = np.full(is_filled.shape, -1, np.int8)
        members[is_filled] = groups.members
        return members

    def _describe(self, well: Well) -> str:
        plate, plates, table = self._plate, self._plates, self.document.table
        if not (plate and plates and table and plate.counts[well]):
            return well_name(*well)
        parts = [well_name(*well)]
        parts += [tr(_ROLES[role]) for role, wells in plate.roles.items() if wells[well]]
        if (colour := self._colour.chosen) is not None:
            cells = text_of(table.columns[colour].cells, rows=np.array([plate.rows[well]]))
            parts += [tr(excerpt(text)) for text in cells.to_pylist() if text]
        values = (number(format_number(float(side[well]))) for side in plate.sides)
        parts.append(tr(" → ").join(values) if plates.scales[1] else next(values))
        if (count := int(plate.counts[well])) > 1:
            parts.append(tr("the mean of {count:,} rows", count=count))
        return "  ·  ".join(parts)

    def _summary(self, plate: Plate, values: Floats) -> str:
        known = values[~np.isnan(values)]
        marked = {role: int(wells.sum()) for role, wells in plate.roles.items()}
        return tr(
            "Plate {number:,}: {count:,} wells from {low} to {high}. "
            "Blank wells: {blanks:,}. Control wells: {controls:,}.",
            number=self._index + 1,
            count=len(known),
            low=number(format_number(known.min(initial=np.inf))),
            high=number(format_number(known.max(initial=-np.inf))),
            blanks=marked.get(WellRole.BLANK, 0),
            controls=marked.get(WellRole.CONTROL, 0),
        )

    def _mark(self, block: WellRange, role: WellRole | None) -> None:
        role = role or list(_ROLES)[self._tools.checkedId()]
        if self.document.plan.use and role is not WellRole.LEFT_OUT:
            self.document.report(_STORED)
        elif plates := self._plates:
            wells = [well_name(row, column) for row in block[0] for column in block[1]]
            is_on_all = self._on_all.isChecked() or len(plates.listed) == 1
            change = partial(_marked, role, wells, None if is_on_all else self._plate_name)
            self.document.edit_queue.add(tr("marking of wells"), change)


def _marked(
    role: WellRole, wells: list[str], plate: str | None, plan: Plan, table: Table
) -> tuple[Plan, list[Message]]:
    return with_marks(plan, table, role, wells, plate), []


def _ends(scale: ColourScale) -> tuple[str, str]:
    def written(end: int) -> str:
        words = number(format_number(scale.ends[end], scale.ends[1] - scale.ends[0], digits=3))
        return "\N{LEFT-TO-RIGHT MARK}" + (
            f"{'≤≥'[end]} {words}" if scale.is_passed[end] else words
        )

    return written(0), written(1)
