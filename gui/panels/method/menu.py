"""The menu of methods, which says beforehand when one cannot work."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtWidgets import QMenu

from core.base.messages import Message, Severity, phrase
from core.methods import Method
from gui.kit.notices import severity_icon
from gui.kit.widgets import tooltip
from gui.language.translate import tr

_GROUPS = {False: phrase("Change the units"), True: phrase("Change the shape")}


def fill_method_menu(
    menu: QMenu,
    methods: Iterable[Method],
    obstacle: Callable[[Method], Message | None],
    choose: Callable[[Method], None],
) -> None:
    """List methods by group. One with an obstacle can still be chosen, as settings may clear it."""
    menu.clear()
    menu.setToolTipsVisible(True)
    methods = list(methods)
    for changes_shape, title in _GROUPS.items():
        menu.addSeparator()
        menu.addAction(tr(title)).setEnabled(False)
        for method in (own for own in methods if own.changes_shape == changes_shape):
            reason = obstacle(method)
            action = menu.addAction(
                tr("{method}: {detail}", method=method.label, detail=reason)
                if reason
                else tr(method.label)
            )
            action.setToolTip(tooltip(tr(method.summary)))
            action.triggered.connect(partial(lambda own, _=False: choose(own), method))
            if reason:
                action.setIcon(severity_icon(Severity.WARNING))
