"""Building the menus, and keeping them enabled at the right times."""

import sys
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import (
    QMainWindow,
    QMenu,
    QMenuBar,
)

from core.base.messages import phrase
from gui.kit import theme
from gui.language.translate import tr
from gui.shell.actions import MENUS, RECIPE_MENU, Entry, Needs, Submenu
from gui.shell.toolbar import Toolbar

_MAC_ROLES = {"quit": QAction.MenuRole.QuitRole, "about": QAction.MenuRole.AboutRole}
_Option = TypeVar("_Option")


class Menus(QObject):
    chosen = Signal(str)  # the entry's id

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        window.setMenuBar(QMenuBar())
        self._needs: dict[QAction, Needs] = {}
        self.actions: dict[str, QAction] = {}
        self.submenus: dict[str, QMenu] = {}
        menus = {title: window.menuBar().addMenu(tr(title)) for title in MENUS}
        for title, entries in MENUS.items():
            menu = menus[title]
            for entry in entries:
                if isinstance(entry, Entry):
                    menu.addAction(self._action(entry))
                elif isinstance(entry, Submenu):
                    self.submenus[entry.id] = menu.addMenu(tr(entry.text))
                else:
                    menu.addSeparator()
        self.recipes, self.files = menus[RECIPE_MENU], QMenu(window.menuBar())
        self.toolbar = Toolbar(self.actions, self.recipes, self.files)
        window.addToolBar(self.toolbar)
        self.enable([Needs.IDLE])

    def enable(self, met: Collection[Needs]) -> None:
        for action, needs in self._needs.items():
            action.setVisible(Needs.RECIPE not in needs or Needs.RECIPE in met)
            action.setEnabled(all(need in met for need in needs))

    def offer(
        self,
        submenu: str,
        options: Mapping[_Option, str],
        current: _Option,
        choose: Callable[[_Option], None],
        needs: Needs = Needs.IDLE,
    ) -> dict[_Option, QAction]:
        """Fill a submenu with options of which one is in force."""
        group = QActionGroup(self)
        for option, text in options.items():
            action = QAction(text, group, checkable=True, checked=option == current)
            # Later, since the choice may replace the very menu that is being clicked.
            action.triggered.connect(
                lambda _=False, chosen=option: QTimer.singleShot(
                    0, self._window, partial(choose, chosen)
                )
            )
        self.submenus[submenu].addActions(group.actions())
        self._needs[self.submenus[submenu].menuAction()] = needs
        return dict(zip(options, group.actions(), strict=True))

    def remove(self) -> None:
        self._window.removeToolBar(self.toolbar)
        self.toolbar.deleteLater()
        self.deleteLater()

    def name_steps(self, past: str, future: str) -> None:
        for name, wording, step in (
            ("undo", phrase("&Undo {step}"), past),
            ("redo", phrase("&Redo {step}"), future),
        ):
            self.actions[name].setText(tr(wording, step=step).strip())
            self.actions[name].setToolTip(tr(wording, step=step).replace("&", "").strip())

    def _action(self, entry: Entry) -> QAction:
        action = QAction(tr(entry.text), self, iconVisibleInMenu=False)
        action.setIconText(action.text().replace("&", "").removesuffix("…"))
        if isinstance(keys := entry.keys_on(sys.platform), str):
            action.setShortcut(QKeySequence(keys))
        else:
            action.setShortcuts(keys)
        if entry.icon:
            action.setIcon(theme.icon(entry.icon))
        action.setMenuRole(_MAC_ROLES.get(entry.id, QAction.MenuRole.NoRole))
        action.setToolTip(tr(entry.tip) if entry.tip else "")
        action.triggered.connect(lambda: self.chosen.emit(entry.id))
        self.actions[entry.id], self._needs[action] = action, entry.needs
        return action
