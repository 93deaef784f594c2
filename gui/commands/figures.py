"""Saving a plot as a figure."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QFontInfo, QImage
from PySide6.QtWidgets import QWidget

from core.base.messages import error
from core.writing.safely import save_bytes
from gui.commands.saving import SavingCommands
from gui.dialogs.figure import FORMATS, FigureChoices, FigureDialog
from gui.dialogs.files import choose_target, name_filter
from gui.language.translate import tr
from gui.plots.figure import NO_PLOT, Figure
from gui.plots.figure_files import (
    SUFFIXES,
    blank_picture,
    compressed,
    drawing_of,
    paint_picture,
    picture_of,
)
from gui.plots.page import FigurePage, fitting_height
from gui.state.document import Document

_OTHER_FORMAT = error("A plot cannot be saved as {suffix}. End the name in .png, .svg or .pdf.")


class FigureCommands(QObject):
    def __init__(self, window: QWidget, document: Document, saving: SavingCommands) -> None:
        super().__init__(window)
        self._window, self._document, self._saving = window, document, saving
        self._last = FigureChoices()  # the figures of one thesis share a width and a format

    def save(self, plots: QWidget, title: str = "") -> None:
        """Save all the plots that this widget shows.

        Its window title and its accessible description are the first title and legend.
        """
        document, figure = self._document, Figure.of(plots)
        if not (document.table and figure.lines):
            document.report(NO_PLOT)
            return
        if not document.is_free():
            return
        family = QFontInfo(plots.font()).family()

        def page(choices: FigureChoices) -> FigurePage:
            return FigurePage(
                choices.width,
                choices.height,
                choices.title,
                choices.has_legend,
                choices.remark,
                family,
            )

        def drawn(choices: FigureChoices) -> Figure:
            marked = figure if choices.has_selection else figure.without_selection()
            return marked.of_after_alone() if choices.is_after_alone else marked

        first = replace(
            self._last,
            title=title or plots.windowTitle(),
            remark=plots.accessibleDescription(),
            height=fitting_height(figure),
            is_after_alone=bool(self._last.is_after_alone) if figure.is_a_pair else None,
            has_selection=False if figure.has_selection else None,
        )
        dialog = FigureDialog(
            self._window,
            first,
            lambda choices, dpi: picture_of(drawn(choices), page(choices), dpi),
        )
        if not dialog.run():
            return
        self._last = chosen = dialog.choices
        suggestion = self._saving.beside_source(f"_plot{chosen.suffix}")
        kinds = name_filter(tr(FORMATS[chosen.suffix]), f"*{chosen.suffix}")
        if not (target := choose_target(self._window, tr("Save plot"), suggestion, kinds)):
            return
        if target.suffix.lower() not in SUFFIXES:
            document.report(_OTHER_FORMAT.with_values(suffix=target.suffix))
            return
        save_figure(document, drawn(chosen), page(chosen), target, chosen.dpi)


def save_figure(
    document: Document, figure: Figure, page: FigurePage, target: Path, dpi: int
) -> None:
    """Only the painting needs the window's thread. A tall picture's memory is slow to get."""
    assert document.table
    source, suffix = document.table.source.origin, target.suffix.lower()

    def save(encode: Callable[[], bytes]) -> None:
        document.files.start(
            tr("Saving"),
            lambda _: save_bytes(encode(), target, source),
            document.report,
            document.refuse,
            writes=True,
        )

    def paint(image: QImage) -> None:
        if not image.isNull():
            paint_picture(image, figure, page, dpi)
        save(partial(compressed, image, suffix))

    if suffix in (".svg", ".pdf"):
        save(partial(bytes, drawing_of(figure, page, suffix)))
    else:
        blank = partial(blank_picture, page, dpi)
        document.files.start(tr("Saving"), lambda _: blank(), paint, document.refuse)
