"""Building the menus and the toolbar, and keeping them enabled at the right times."""

import sys
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import (
    QLayout,
    QMainWindow,
    QMenu,
    QMenuBar,
    QSizePolicy,
    QToolBar,
    QToolButton,
    QWidget,
)

from core.base.messages import phrase
from gui.kit import theme
from gui.kit.widgets import row, with_look
from gui.language.translate import tr
from gui.shell.actions import MENUS, TOOLBAR, Entry, Needs, Submenu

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
        for title, entries in MENUS.items():
            menu = window.menuBar().addMenu(tr(title))
            for entry in entries:
                if isinstance(entry, Entry):
                    menu.addAction(self._action(entry))
                elif isinstance(entry, Submenu):
                    self.submenus[entry.id] = menu.addMenu(tr(entry.text))
                else:
                    menu.addSeparator()
        self.toolbar = self._make_toolbar()
        window.addToolBar(self.toolbar)
        self.enable([Needs.IDLE])

    def enable(self, met: Collection[Needs]) -> None:
        for action, needs in self._needs.items():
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

    def add_to_toolbar(self, widget: QWidget) -> None:
        self._middle.addWidget(widget)

    def shorten_toolbar(self, is_narrow: bool) -> None:
        """In a narrow window, show all but the main button as icons alone."""
        styles = Qt.ToolButtonStyle
        for name in (*TOOLBAR[0], *TOOLBAR[1][:-1]):
            button = self.toolbar.widgetForAction(self.actions[name])
            if isinstance(button, QToolButton):
                button.setToolButtonStyle(
                    styles.ToolButtonIconOnly if is_narrow else styles.ToolButtonTextBesideIcon
                )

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

    def _make_toolbar(self) -> QToolBar:
        toolbar = QToolBar(tr("Toolbar"), movable=False)
        toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        toolbar.setIconSize(toolbar.iconSize() * 0.75)
        toolbar.toggleViewAction().setVisible(False)
        gap = QWidget()
        self._middle = row()
        self._middle.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        gap.setLayout(self._middle)
        # It takes what room is left, and never pushes Export out of the toolbar.
        gap.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        left, right = ([self.actions[name] for name in end] for end in TOOLBAR)
        toolbar.addActions(left)
        toolbar.addWidget(gap)
        toolbar.addActions(right)
        for action in (*left, *right):
            toolbar.widgetForAction(action).setFocusPolicy(Qt.FocusPolicy.TabFocus)
        with_look(toolbar.widgetForAction(right[-1]), "primary")
        return toolbar
