"""The page that shows a large file's first rows while it opens."""

from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QWidget

from core.reading.glimpse import Glimpse
from gui.kit.tables import on_one_line, table_view
from gui.kit.widgets import label, stack
from gui.language.translate import tr

_WIDEST_COLUMN = 190


class OpeningPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._title, self._model = label(look="lead", wrap=True), QStandardItemModel(self)
        self.view = view = table_view(self._model, tr("The first rows of the file"))
        view.setEditTriggers(view.EditTrigger.NoEditTriggers)
        view.setSelectionMode(view.SelectionMode.NoSelection)
        view.horizontalHeader().setMaximumSectionSize(_WIDEST_COLUMN)
        view.horizontalHeader().setResizeContentsPrecision(10)
        self.setLayout(stack(self._title, view))

    def show_glimpse(self, glimpse: Glimpse) -> None:
        self._title.setText(
            tr("These are the first rows of {file}. The rest is being read…", file=glimpse.file)
        )
        self._model.clear()
        for cells in glimpse.columns:
            self._model.appendColumn([QStandardItem(on_one_line(cell)) for cell in cells])
        self._model.setHorizontalHeaderLabels(list(map(on_one_line, glimpse.names)))
        self._model.setVerticalHeaderLabels(list(map(str, glimpse.rows)))
        self.view.resizeColumnsToContents()
