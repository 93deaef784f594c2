"""Building the menus and the toolbar, and keeping them enabled at the right times."""

from collections.abc import Collection

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QSizePolicy, QToolBar, QWidget

from gui import theme
from gui.actions import MENUS, TOOLBAR, Entry, Needs, Submenu
from gui.widgets import with_look


class Menus(QObject):
    chosen = Signal(str)  # the entry's id

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._needs: dict[QAction, Needs] = {}
        self.actions: dict[str, QAction] = {}
        self.submenus: dict[str, QMenu] = {}
        for title, entries in MENUS.items():
            menu = window.menuBar().addMenu(title)
            for entry in entries:
                if isinstance(entry, Entry):
                    menu.addAction(self._action(entry))
                elif isinstance(entry, Submenu):
                    self.submenus[entry.id] = menu.addMenu(entry.text)
                else:
                    menu.addSeparator()
        self.toolbar = self._make_toolbar()
        window.addToolBar(self.toolbar)
        self.enable([Needs.IDLE])

    def enable(self, met: Collection[Needs]) -> None:
        for action, needs in self._needs.items():
            action.setEnabled(all(need in met for need in needs))

    def name_steps(self, past: str, future: str) -> None:
        for name, word, what in (("undo", "&Undo", past), ("redo", "&Redo", future)):
            self.actions[name].setText(f"{word} {what}".strip())
            self.actions[name].setToolTip(f"{word[1:]} {what}".strip())

    def _action(self, entry: Entry) -> QAction:
        action = QAction(entry.text, self, iconVisibleInMenu=False)
        action.setIconText(entry.text.replace("&", "").removesuffix("…"))
        if isinstance(entry.keys, str):
            action.setShortcut(QKeySequence(entry.keys))
        else:
            action.setShortcuts(entry.keys)
        if entry.icon:
            action.setIcon(theme.icon(entry.icon))
        action.setToolTip(entry.tip)
        action.triggered.connect(lambda: self.chosen.emit(entry.id))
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
