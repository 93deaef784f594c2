"""Where and how the scaled table is written."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEvent, QSize
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QLineEdit,
    QRadioButton,
    QSpinBox,
    QWidget,
)

from core.base.messages import Message, Refusal, error, excerpt, phrase
from core.pipeline.scaling import Scaling
from core.plan.plan import Plan
from core.table.source import DELIMITERS, ENCODINGS, ONE_COLUMN
from core.table.wells import well_column
from core.writing.clipboard import clipboard_mark
from core.writing.destination import Destination
from core.writing.export import ExportOptions, format_for, writes_header
from core.writing.first_rows import FirstRows
from core.writing.formats import KNOWN_SUFFIXES, FileFormat, usual_dialect
from gui.dialogs.base import BackgroundDialog
from gui.dialogs.export_formats import FormatChoice, format_choices
from gui.dialogs.export_preview import ExportPreview
from gui.dialogs.files import choose_target, kind, may_replace
from gui.kit.fitted_area import FittedArea
from gui.kit.notices import NoticeBox
from gui.kit.widgets import (
    STRETCH,
    button,
    chooser,
    holding,
    ignore_wheel,
    label,
    named,
    row,
    stack,
)
from gui.language.qt_texts import system_decimal
from gui.language.translate import tr
from gui.state.document import Document

# Titles for the source's own settings, where the lists of choices have none.
_UNLISTED = {None: phrase("as in the source"), ONE_COLUMN: phrase("none")}
_PARTS = {
    phrase("One file, with a column that marks them"): False,
    phrase("Two files, ending in _train and _test"): True,
}
_AS_THE_SPREADSHEET = phrase("as your spreadsheet expects")
_AGREE_TO_BLANKS = error(
    "Some formulas have no result. Open the workbook in your spreadsheet program and save it, or "
    "tick the box to export them as blanks."
)
_FOR_EXCEL = "utf-8-sig"
_LINE_ENDS = {
    "\r\n": phrase("Windows"),
    "\n": phrase("Linux and macOS"),
    "\r": phrase("Classic Mac"),
}


class ExportDialog(BackgroundDialog):
    """Starts from the source's own way of writing, so that Export alone is enough."""

    def __init__(
        self, parent: QWidget, document: Document, suggestion: Path, remarks: Sequence[Message] = ()
    ) -> None:
        super().__init__(parent, tr("Export data"), tr("Export"), document.files)
        table, plan = document.table, document.plan
        assert table
        self._plan, self._suggestion = plan, suggestion
        self._dialect = usual_dialect(table, suggestion)
        self._approved: Path | None = None  # the file dialog has already asked about this one

        self._table, self._choices = table, format_choices(table)
        self._format = chooser(tr("Format"), ((choice.title, None) for choice in self._choices))
        self._keeps = label(look="muted", wrap=True)
        self._turn_back = QCheckBox(tr("Swap it back, the way round that it came"))
        self._turn_back.setChecked(True)
        self._has_wells = well_column(table) is not None
        self._as_grids = QCheckBox(tr("As grids, laid out like the plates"))
        self._as_grids.setChecked(plan.export.as_grids)
        self._blank_formulas = QCheckBox(tr("Export those without a result as blanks"))
        self._path = named(QLineEdit(str(suggestion)), tr("Save as"))
        self._path.setMinimumWidth(300)
        self._place = row(self._path, button(tr("Browse…"), self._browse))
        self._beside = QRadioButton(tr("Beside the old ones"))
        self._round = QCheckBox(tr("Round them to"))
        self._places = named(QSpinBox(maximum=15), tr("Decimal places"))
        self._places.setValue(4 if plan.export.places is None else plan.export.places)
        self._round.setChecked(plan.export.places is not None)
        self._places.setEnabled(self._round.isChecked())
        self._header = QCheckBox(tr("Write the column names"))
        self._header.setChecked(writes_header(table, plan))
        self._recipe = QCheckBox(tr("Save it too, to repeat or undo this scaling"))
        self._scaling = document.preview.accepted()
        recipe = self._scaling.recipe
        if not recipe.columns or any(recipe.why_one_way(c.position) for c in recipe.columns):
            self._recipe.setText(tr("Save it too, to repeat this scaling"))
        self._recipe.setChecked(True)
        self._with_values = QCheckBox(tr("With its numbers, which give away values from your data"))
        self._recipe.toggled.connect(self._with_values.setEnabled)
        if recipe.privacy_notices:
            self._recipe.setText(tr("Save its steps too, to learn again from other data"))
        self._make_text_choices()
        self._more = button(
            tr("Change the separator, decimal mark or encoding"), self._unfold, "link"
        )
        self.preview = ExportPreview()
        self._previewed: tuple[object, ...] = ()
        self._trouble, left_out = NoticeBox(), NoticeBox()
        left_out.show_messages([*remarks, *document.preview.before_export(table)])

        self._form = form = QFormLayout(verticalSpacing=6)
        form.addRow(tr("Format"), self._format)
        form.addRow("", self._keeps)
        form.addRow(tr("Save as"), self._place)
        in_place = QRadioButton(tr("In place of the old ones"))
        (self._beside if plan.export.beside else in_place).setChecked(True)
        form.addRow(tr("New columns"), in_place)
        form.addRow("", self._beside)
        form.addRow("", row(self._round, self._places, label(tr("decimal places")), STRETCH))
        self._parts = chooser(tr("Train and test"), _PARTS.items())
        self._is_split = plan.active_rows.split is not None
        form.addRow(tr("Train and test"), self._parts)
        form.addRow(tr("Transposed table"), self._turn_back)
        form.setRowVisible(self._turn_back, table.source.options.transpose)
        form.addRow(tr("Wells"), self._as_grids)
        self._lacks_results = any(column.lacks_results for column in table.columns)
        form.addRow(tr("Formulas"), self._blank_formulas)
        form.setRowVisible(self._blank_formulas, self._lacks_results)
        form.addRow(tr("Header"), self._header)
        form.addRow(tr("Recipe"), self._recipe)
        form.addRow("", self._with_values)
        form.addRow("", self._more)
        for choice in self._text_choices:
            form.addRow(choice.accessibleName(), choice)
        if not plan.ticked:
            form.setRowVisible(in_place, False)
            form.setRowVisible(self._beside, False)
        summary = (
            label(_summary(self._scaling), wrap=True),
            label(_origin(plan), "muted", wrap=True),
        )
        choices = stack(stack(*summary, spacing=2), self.preview, form, STRETCH, spacing=10)
        area = FittedArea(holding(choices))
        layout = stack(area, left_out, self._trouble, self.buttons, spacing=10, margin=16)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._wanted_height = 0
        for control in (self._format, self._places, self._parts, *self._text_choices):
            ignore_wheel(control)

        self._format.setFocus()
        self._unfolded = False
        self._round.toggled.connect(self._places.setEnabled)
        self._format.activated.connect(self._rename_for_format)
        self._path.textChanged.connect(self._follow_name)
        for box in (self._beside, self._round, self._header, self._turn_back):
            box.toggled.connect(self._show_first_rows)
        self._as_grids.toggled.connect(self._show_form)
        for choice in (self._parts, *self._text_choices):
            choice.activated.connect(self._show_first_rows)
        self._places.valueChanged.connect(self._show_first_rows)
        self._follow_name()
        self._fit_content()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._fit_content()
        return super().event(event)

    @property
    def target(self) -> Path | None:
        """The file to write, or None for the clipboard."""
        if self._choice.file_format is None:
            return None
        path = self._typed
        return (
            path if path.suffix.lower() in KNOWN_SUFFIXES else Path(f"{path}{self._choice.suffix}")
        )

    @property
    def destination(self) -> Destination | None:
        """The files to write, or None for the clipboard."""
        if (target := self.target) is None:
            return None
        if self._plan.use:
            return Destination(target, self._scaling, self._has_two_files)
        plain = Destination(target, self._scaling, self._has_two_files)
        if self._recipe.isChecked():
            return replace(plain, asked=plain.beside, with_values=self._with_values.isChecked())
        return replace(plain, drops_outdated=True)

    @property
    def options(self) -> ExportOptions:
        delimiter, decimal, encoding, line_end = (c.currentData() for c in self._text_choices)
        dialect = replace(self._dialect, delimiter=delimiter, line_end=line_end)
        if encoding != self._usual_encoding:
            marked = encoding == _FOR_EXCEL or encoding.startswith("utf-16")
            dialect = replace(
                dialect, encoding=encoding.removesuffix("-sig"), byte_order_mark=marked
            )
        return ExportOptions(
            beside=self._beside.isChecked(),
            places=self._places.value() if self._round.isChecked() else None,
            header=self._header.isChecked(),
            dialect=dialect if self._unfolded else None,
            decimal=decimal if self._unfolded or self.target is None else None,
            into_workbook=self._choice.copy_suffix is not None,
            stays_turned=not self._turn_back.isChecked(),
            blanks_formulas=self._blank_formulas.isChecked(),
            as_grids=self._offers_grids and self._as_grids.isChecked(),
        )

    def accept(self) -> None:
        try:
            if self._lacks_results and not self._blank_formulas.isChecked():
                raise Refusal(_AGREE_TO_BLANKS)
            if self.target:
                self._check(self.target)
            if destination := self.destination:
                destination.check()
        except Refusal as refusal:
            self._trouble.show_messages([refusal.message])
            return
        older = (
            [path for path in destination.replaced if path != self._approved] if destination else []
        )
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
        file_format = self._choice.file_format or FileFormat.TEXT
        if file_format is not FileFormat.TEXT and self.target:  # its numbers have no marks
            options = replace(options, decimal=None)
        elif self.target is None and options.decimal is None:
            options = replace(options, decimal=clipboard_mark(self._table, system_decimal()))
        if (wanted := (options, file_format, two_files)) == self._previewed:
            return
        self._previewed = wanted
        self.preview.explain(replaces=bool(self._plan.ticked) and not options.beside)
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
        file_format = self._choice.file_format
        return self._has_wells and not (file_format and file_format.is_typed)

    @property
    def _has_two_files(self) -> bool:
        return bool(self._is_split and self.target and self._parts.currentData())

    def _check(self, target: Path) -> None:
        try:
            has_folder, is_folder = target.parent.is_dir(), self._typed.is_dir()
        except (OSError, ValueError):  # too long a name, or a folder that is barred
            has_folder = is_folder = False
        if is_folder:
            raise Refusal(error("Type a name for the file."))
        if not has_folder:
            raise Refusal(error("Nothing can be saved as {path}. Check its folder.", path=target))
        format_for(self._table, target, self.options)

    @property
    def _choice(self) -> FormatChoice:
        return self._choices[self._format.currentIndex()]

    @property
    def _typed(self) -> Path:
        text = self._path.text().strip()
        return Path.home() / text[2:] if text.startswith("~/") else self._suggestion.parent / text

    def _make_text_choices(self) -> None:
        dialect = self._dialect
        with_mark = dialect.encoding == "utf-8" and dialect.byte_order_mark
        self._usual_encoding = _FOR_EXCEL if with_mark else dialect.encoding
        encodings = {_FOR_EXCEL: phrase("Unicode (UTF-8), marked for Excel"), **ENCODINGS}
        self._text_choices = []
        for name, options, usual in (
            (tr("Separator"), DELIMITERS, dialect.delimiter),
            (
                tr("Decimal mark"),
                {".": phrase("point, as in 1.5"), ",": phrase("comma, as in 1,5")},
                None,
            ),
            (tr("Encoding"), encodings, self._usual_encoding),
            (tr("Line ends"), _LINE_ENDS, dialect.line_end),
        ):
            entries: dict[str | None, Message | str] = {usual: _UNLISTED.get(usual, usual or "")}
            entries.update(options.items())
            self._text_choices.append(chooser(name, ((t, v) for v, t in entries.items())))

    def _browse(self) -> None:
        kinds = kind(tr("Tables"), "*.csv *.tsv *.txt *.xlsx *.parquet *.sav *.dta", or_any=True)
        if chosen := choose_target(self, tr("Export data"), self.target or self._suggestion, kinds):
            self._approved = chosen
            self._path.setText(str(chosen))

    def _unfold(self) -> None:
        self._unfolded = True
        self._show_form()

    def _rename_for_format(self) -> None:
        choice, target = self._choice, self.target
        if target and target.name:
            was_text = FileFormat.of(self._suggestion) is FileFormat.TEXT
            stays_text = was_text and choice.file_format is FileFormat.TEXT
            suffix = self._suggestion.suffix if stays_text else choice.suffix
            self._path.setText(str(target.with_suffix(suffix)))
        self._show_form()

    def _follow_name(self) -> None:
        self._trouble.hide()
        suffix = self._typed.suffix.lower()
        if suffix in KNOWN_SUFFIXES and suffix != self._choice.copy_suffix:
            formats = [choice.file_format for choice in self._choices]
            self._format.setCurrentIndex(formats.index(FileFormat.named(suffix)))
        self._show_form()

    def _show_form(self) -> None:
        file_format = self._choice.file_format
        self._keeps.setText(tr(self._choice.keeps))
        self._form.setRowVisible(self._parts, self._is_split and file_format is not None)
        saves_recipe = file_format is not None and not self._plan.use
        is_private = saves_recipe and bool(self._scaling.recipe.privacy_notices)
        self._form.setRowVisible(self._recipe, saves_recipe)
        self._form.setRowVisible(self._with_values, is_private)
        self._form.setRowVisible(self._place, file_format is not None)
        self._form.setRowVisible(self._as_grids, self._offers_grids)
        has_names = self.options.as_grids or bool(file_format and file_format.is_typed)
        self._form.setRowVisible(self._header, not has_names)
        self._form.setRowVisible(self._more, file_format is FileFormat.TEXT and not self._unfolded)
        for choice in self._text_choices:
            self._form.setRowVisible(choice, file_format is FileFormat.TEXT and self._unfolded)
        mark = self._text_choices[1]
        mark.setItemText(0, tr(_UNLISTED[None] if file_format else _AS_THE_SPREADSHEET))
        if file_format is None:
            self._form.setRowVisible(mark, True)
        self.confirm.setText(tr("Export") if file_format else tr("Copy"))
        self._show_first_rows()


def _summary(scaling: Scaling) -> str:
    """Say which columns the export changes or adds."""
    plan, summary = scaling.plan, tr("Every cell stays as it is.")
    if plan.ticked:
        wording = phrase(("1 column is scaled.", "{count:,} columns are scaled."))
        if plan.backwards:
            wording = phrase(("1 column is turned back.", "{count:,} columns are turned back."))
        dropped = sum(scaling.columns[position].is_dropped for position in plan.ticked)
        scaled = tr(wording, count=len(plan.ticked) - dropped)
        if dropped := dropped + len(plan.dropped):
            wording = phrase(("1 column is dropped.", "{count:,} columns are dropped."))
            scaled += " " + tr(wording, count=dropped)
        summary = tr("{scaled} Every other cell stays as it is.", scaled=scaled)
    if plan.scores:
        wording = phrase(("1 new column comes last.", "{count:,} new columns come last."))
        summary += " " + tr(wording, count=len(plan.scores))
    return summary


def _origin(plan: Plan) -> str:
    if plan.use:
        return tr("Using the recipe {name}", name=excerpt(plan.use.path.name))
    return tr("The scaling is learned from this table.")
