"""The dialog that asks how the scaled table is written."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEvent, QSize
from PySide6.QtWidgets import (
    QFormLayout,
    QSpinBox,
    QWidget,
)

from core.base.messages import Message, Refusal, error, phrase
from core.table.wells import well_column
from core.writing.clipboard import clipboard_mark
from core.writing.destination import Destination
from core.writing.export import ExportOptions, format_for, writes_header
from core.writing.first_rows import FirstRows
from core.writing.formats import FileFormat, usual_dialect
from gui.dialogs.base import BackgroundDialog
from gui.dialogs.export_preview import ExportPreview, summary_of
from gui.dialogs.export_target import ExportTarget
from gui.dialogs.export_text import TextChoices
from gui.dialogs.files import may_replace
from gui.kit.fitted_area import FittedArea
from gui.kit.notices import NoticeBox
from gui.kit.radio_pair import RadioPair
from gui.kit.widgets import (
    STRETCH,
    button,
    combo_box,
    container,
    ignore_wheel,
    label,
    named,
    row,
    stack,
    tab_as_laid_out,
)
from gui.kit.wrapping import CheckBox
from gui.language.qt_texts import system_decimal
from gui.language.translate import tr
from gui.state.document import Document

_PARTS = {
    phrase("One file, with a column that marks them"): False,
    phrase("Two files, ending in _train and _test"): True,
}
_AGREE_TO_BLANKS = error(
    "Some formulas have no result. Open the workbook in your spreadsheet program and save it, or "
    "tick the box to export them as blanks."
)


class ExportDialog(BackgroundDialog):
    """Starts from the source's own way of writing, so that Export alone is enough."""

    def __init__(
        self, parent: QWidget, document: Document, suggestion: Path, remarks: Sequence[Message] = ()
    ) -> None:
        super().__init__(parent, tr("Export data"), tr("Export"), document.files)
        table, plan = document.table, document.plan
        assert table
        self._table, self._plan, self._suggestion = table, plan, suggestion
        self._scaling = document.preview.accepted()
        self._has_wells = well_column(table) is not None
        self._lacks_results = bool(table.columns.lacking_results)
        self._previewed: tuple[object, ...] = ()
        self._unfolded, self._wanted_height = False, 0

        self._form = QFormLayout(verticalSpacing=6)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.preview, self._trouble, left_out = ExportPreview(), NoticeBox(), NoticeBox()
        self._summary = summary = label(wrap=True)
        area = FittedArea(container(stack(summary, self.preview, self._form, STRETCH, spacing=10)))
        layout = stack(area, left_out, self._trouble, self.buttons, spacing=10, margin=16)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        # Only now, as a widget that is shown without a parent is a window of its own.
        self._target = ExportTarget(self, self._form, table, suggestion)
        self._add_what()
        self._add_rare_settings()
        left_out.show_messages([*remarks, *document.preview.before_export(table)])
        tab_as_laid_out(self)
        for control in (self._places, self._parts, *self._text.all):
            ignore_wheel(control)

        self._target.formats.setFocus()
        self._target.name_edited.connect(self._trouble.hide)
        self._target.changed.connect(self._show_form)
        self._as_grids.toggled.connect(self._show_form)
        for box in (self._beside, self._round, self._header, self._transpose_back):
            box.toggled.connect(self._show_first_rows)
        for choice in (self._parts, *self._text.all):
            choice.activated.connect(self._show_first_rows)
        self._places.valueChanged.connect(self._show_first_rows)
        self._target.follow_name()
        self._fit_content()

    def _add_what(self) -> None:
        form, plan, recipe = self._form, self._plan, self._scaling.recipe
        places = tr("In place of the old ones"), tr("Beside the old ones")
        form.addRow(tr("New columns"), pair := RadioPair(tr("New columns"), *places))
        form.setRowVisible(pair, bool(plan.ticked))
        self._beside = pair.second
        self._beside.setChecked(plan.export.beside)
        self._add_rounding()
        self._parts = combo_box(tr("Train and test"), _PARTS.items())
        form.addRow(tr("Train and test"), self._parts)
        transpose_back = tr("Swap it back, the way round that it came")
        self._transpose_back = self._add_box(tr("Transposed table"), transpose_back, is_ticked=True)
        form.setRowVisible(self._transpose_back, self._table.source.options.transpose)
        as_grids = tr("As grids, laid out like the plates")
        self._as_grids = self._add_box(tr("Wells"), as_grids, is_ticked=plan.export.as_grids)
        self._blank_formulas = self._add_box(
            tr("Formulas"), tr("Export those without a result as blanks")
        )
        form.setRowVisible(self._blank_formulas, self._lacks_results)
        saving = tr("Save it too, to repeat or undo this scaling")
        if not recipe.columns or any(recipe.why_one_way(c.position) for c in recipe.columns):
            saving = tr("Save it too, to repeat this scaling")
        self._recipe = self._add_box(tr("Recipe"), saving, is_ticked=True)
        self._with_values = self._add_box(
            "", tr("With its numbers, which give away values from your data")
        )
        self._recipe.toggled.connect(self._with_values.setEnabled)

    def _add_rounding(self) -> None:
        self._round, places_kept = CheckBox(tr("Round them to")), self._plan.export.places
        self._round.setChecked(places_kept is not None)
        self._places = named(QSpinBox(maximum=15), tr("Decimal places"))
        self._places.setValue(4 if places_kept is None else places_kept)
        self._places.setEnabled(places_kept is not None)
        self._round.toggled.connect(self._places.setEnabled)
        rounding = row(self._round, self._places, label(tr("decimal places")), STRETCH)
        self._form.addRow("", rounding)

    def _add_rare_settings(self) -> None:
        self._more = button(tr("More settings"), self._unfold, "link")
        self._form.addRow("", self._more)
        has_header = writes_header(self._table, self._plan)
        self._header = self._add_box(
            tr("Header"), tr("Write the column names"), is_ticked=has_header
        )
        self._text = TextChoices(usual_dialect(self._table, self._suggestion))
        for choice in self._text.all:
            self._form.addRow(choice.accessibleName(), choice)

    def _add_box(self, title: str, text: str, *, is_ticked: bool = False) -> CheckBox:
        box = CheckBox(text)
        box.setChecked(is_ticked)
        self._form.addRow(title, box)
        return box

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._fit_content()
        return super().event(event)

    @property
    def destination(self) -> Destination | None:
        """The files to write, or None for the clipboard."""
        if (target := self._target.path) is None:
            return None
        plain = Destination(target, self._scaling, self._has_two_files)
        if self._plan.use:
            return plain
        if self._recipe.isChecked():
            return replace(
                plain, recipe_path=plain.recipe_beside, with_values=self._with_values.isChecked()
            )
        return replace(plain, drops_outdated=True)

    @property
    def options(self) -> ExportOptions:
        return ExportOptions(
            beside=self._beside.isChecked(),
            places=self._places.value() if self._round.isChecked() else None,
            header=self._header.isChecked(),
            dialect=self._text.dialect if self._unfolded else None,
            decimal=self._text.mark.currentData()
            if self._unfolded or self._target.path is None
            else None,
            into_workbook=self._target.choice.copy_suffix is not None,
            stays_transposed=not self._transpose_back.isChecked(),
            blanks_formulas=self._blank_formulas.isChecked(),
            as_grids=self._offers_grids and self._as_grids.isChecked(),
        )

    def accept(self) -> None:
        try:
            if self._lacks_results and not self._blank_formulas.isChecked():
                raise Refusal(_AGREE_TO_BLANKS)
            self._target.check()
            if destination := self.destination:
                format_for(self._table, destination.target, self.options)
                destination.check()
        except Refusal as refusal:
            self._trouble.show_messages([refusal.message])
            return
        replaced = destination.replaced if destination else ()
        older = [path for path in replaced if path != self._target.approved]
        if not older or may_replace(self, older):
            super().accept()

    def _fit_content(self) -> None:
        """Grow and shrink as choices and notices come and go."""
        width = self.width() if self.isVisible() else self.minimumSizeHint().width()
        if (height := self.heightForWidth(width)) != self._wanted_height:
            self._wanted_height = height
            self.resize_on_screen(QSize(width, height))

    def _show_first_rows(self) -> None:
        """Show the first rows as they would be written. Export need not wait for them."""
        options, two_files = self.options, self._has_two_files
        file_format = self._target.choice.file_format or FileFormat.TEXT
        if file_format is not FileFormat.TEXT and self._target.path:  # its numbers have no marks
            options = replace(options, decimal=None)
        elif self._target.path is None and options.decimal is None:
            options = replace(options, decimal=clipboard_mark(self._table, system_decimal()))
        if (wanted := (options, file_format, two_files)) == self._previewed:
            return
        self._previewed = wanted
        as_rows = self._table.source.options.transpose and not options.stays_transposed
        self._summary.setText(summary_of(self._scaling, as_rows=as_rows))
        self.preview.explain(
            is_beside=options.beside or not self._plan.ticked, is_copy=options.into_workbook
        )
        self._trouble.hide()

        def refused(refusal: Refusal) -> None:
            self.preview.show_nothing()
            self._trouble.show_messages([refusal.message])

        scaling = self._scaling
        self.requests.make(
            tr("Working"),
            lambda _: FirstRows.of(scaling, options, file_format, two_files=two_files),
            self.preview.show_rows,
            refused,
        )

    @property
    def _offers_grids(self) -> bool:
        file_format = self._target.choice.file_format
        return self._has_wells and not (file_format and file_format.is_typed)

    @property
    def _has_two_files(self) -> bool:
        return bool(
            self._plan.active_rows.split and self._target.path and self._parts.currentData()
        )

    def _unfold(self) -> None:
        self._unfolded = True
        self._show_form()
        (self._header if self._header.isVisible() else self._text.all[0]).setFocus()

    def _show_form(self) -> None:
        file_format = self._target.choice.file_format
        self._form.setRowVisible(self._parts, bool(self._plan.active_rows.split and file_format))
        saves_recipe = file_format is not None and not self._plan.use
        is_private = saves_recipe and bool(self._scaling.recipe.privacy_notices)
        self._form.setRowVisible(self._recipe, saves_recipe)
        self._form.setRowVisible(self._with_values, is_private)
        self._form.setRowVisible(self._as_grids, self._offers_grids)
        self._header.setEnabled(not self.options.as_grids)  # hiding it would move the buttons
        has_names = bool(file_format and file_format.is_typed)
        is_text = file_format is FileFormat.TEXT
        self._form.setRowVisible(self._more, not self._unfolded and (is_text or not has_names))
        self._form.setRowVisible(self._header, self._unfolded and not has_names)
        for choice in self._text.all:
            is_for_clipboard = file_format is None and choice is self._text.mark
            self._form.setRowVisible(choice, (is_text and self._unfolded) or is_for_clipboard)
        self._text.name_usual_mark(for_clipboard=file_format is None)
        self.confirm.setText(tr("Export") if file_format else tr("Copy"))
        self._show_first_rows()
