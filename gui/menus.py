"""Building the menus and the toolbar, and keeping them enabled at the right times."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QSizePolicy, QToolBar, QWidget

from gui import theme
from gui.actions import MENUS, TOOLBAR, Entry, Needs, Submenu
from gui.document import Document
from gui.widgets import with_look


class Menus(QObject):
    def __init__(
        self, window: QMainWindow, document: Document, handlers: Mapping[str, Callable[[], object]]
    ) -> None:
        super().__init__(window)
        self._document = document
        self._needs: dict[QAction, Needs] = {}
        self.actions: dict[str, QAction] = {}
        self.submenus: dict[str, QMenu] = {}
        for title, entries in MENUS.items():
            menu = window.menuBar().addMenu(title)
            for entry in entries:
                if isinstance(entry, Entry):
                    menu.addAction(self._action(entry, handlers[entry.id]))
                elif isinstance(entry, Submenu):
                    self.submenus[entry.id] = menu.addMenu(entry.text)
                else:
                    menu.addSeparator()
        self._toolbar = self._make_toolbar()
        window.addToolBar(self._toolbar)

        document.table_changed.connect(self._refresh)
        document.files.changed.connect(self._refresh)
        document.history.indexChanged.connect(self._refresh)
        self._refresh()

    def _action(self, entry: Entry, handler: Callable[[], object]) -> QAction:
        action = QAction(entry.text, self, iconVisibleInMenu=False)
        action.setIconText(entry.text.replace("&", "").removesuffix("…"))
        if isinstance(entry.keys, str):
            action.setShortcut(QKeySequence(entry.keys))
        else:
            action.setShortcuts(entry.keys)
        if entry.icon:
            action.setIcon(theme.icon(entry.icon))
        action.setToolTip(entry.tip)
        action.triggered.connect(lambda: handler())
        self.actions[entry.id], self._needs[action] = action, entry.needs
        return action

    def _make_toolbar(self) -> QToolBar:
        toolbar = QToolBar("Toolbar", movable=False)
        toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        toolbar.setIconSize(toolbar.iconSize() * 0.75)
        toolbar.toggleViewAction().setVisible(False)
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        left, right = ([self.actions[name] for name in end] for end in TOOLBAR)
        toolbar.addActions(left)
        toolbar.addWidget(gap)
        toolbar.addActions(right)
        with_look(toolbar.widgetForAction(right[-1]), "primary")
        return toolbar

    def _refresh(self) -> None:
        document, history = self._document, self._document.history
        met = Needs.NOTHING if document.files.job else Needs.IDLE
        if document.table and not document.is_loading:
            met |= Needs.TABLE
        if not document.plan.use:
            met |= Needs.LEARNING
        if not document.plan.backwards:
            met |= Needs.FORWARDS
        for action, needs in self._needs.items():
            action.setEnabled(needs in met)
        self._toolbar.setVisible(document.table is not None)
        for name, word, possible, what in (
            ("undo", "&Undo", history.canUndo(), history.undoText()),
            ("redo", "&Redo", history.canRedo(), history.redoText()),
        ):
            self.actions[name].setEnabled(possible and not document.is_loading)
            self.actions[name].setText(f"{word} {what}".strip())
            self.actions[name].setToolTip(f"{word[1:]} {what}".strip())
