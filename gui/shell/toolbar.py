"""The toolbar, which drops its words one button at a time as the window narrows."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QLayout, QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from gui.kit import theme
from gui.kit.widgets import STRETCH, join_tab_order, named, row, tooltip, with_look
from gui.language.translate import tr

_ICON = QSize(18, 18)
_Style = Qt.ToolButtonStyle


class Toolbar(QToolBar):
    def __init__(self, actions: Mapping[str, QAction], recipes: QMenu, files: QMenu) -> None:
        super().__init__(tr("Toolbar"), movable=False, iconSize=_ICON)
        self.setAccessibleName(tr("Toolbar"))
        self.toggleViewAction().setVisible(False)
        self._open = self._add(actions["open"])
        self._open.setMenu(files)
        self._open.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        with_look(self._open, "split")
        self._recipes = self._add(QAction(theme.icon("recipe"), "", self))
        self._recipes.setMenu(recipes)
        self._recipes.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._steps = self._add(actions["undo"]), self._add(actions["redo"])
        self._gap, self._middle = QWidget(), row(STRETCH)
        self._middle.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self._gap.setLayout(self._middle)
        # It takes what room is left, and never pushes Export out of the toolbar.
        self._gap.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.addWidget(self._gap)
        self._which = self._add(actions["which"])
        export = actions["export"]
        with_look(named(self._add(export), export.iconText()), "primary")
        export.setIconText(tr("Export"))
        self.show_recipe("")

    def add_choice(self, widget: QWidget) -> None:
        self._middle.addWidget(widget, 1000)
        join_tab_order(widget, after=self._steps[-1])
        self._fit()

    def show_recipe(self, name: str) -> None:
        """Light up the recipes' button while one is in use, whatever the notice line shows."""
        action = self._recipes.defaultAction()
        action.setText(tr("Recipe in use") if name else tr("Recipes"))
        action.setToolTip(tooltip(name))
        with_look(self._recipes, "menu-lit" if name else "menu")
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _add(self, action: QAction) -> QToolButton:
        self.addAction(action)
        button = self.widgetForAction(action)
        assert isinstance(button, QToolButton)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.setToolButtonStyle(_Style.ToolButtonTextBesideIcon)
        return button

    def _fit(self) -> None:
        groups = self._steps, (self._open,), (self._which,), (self._recipes,)
        for count in range(len(groups) + 1):
            for place, buttons in enumerate(groups):
                for button in buttons:
                    button.setToolButtonStyle(
                        _Style.ToolButtonIconOnly
                        if place < count
                        else _Style.ToolButtonTextBesideIcon
                    )
            if self._width_needed() <= self.width():
                return

    def _width_needed(self) -> int:
        layout = self.layout()
        assert layout
        parts = [self.widgetForAction(action) for action in self.actions()]
        widths = (p.sizeHint().width() + layout.spacing() for p in parts if p is not self._gap)
        return sum(widths) + self._middle.sizeHint().width() + 2 * layout.contentsMargins().left()
