"""The menu of methods, which says beforehand when one cannot work."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import groupby

from PySide6.QtWidgets import QMenu

from core.base.messages import Message, Severity
from core.steps import Method
from gui.kit.notices import severity_icon
from gui.kit.widgets import tooltip
from gui.language.translate import tr


def fill_method_menu(
    menu: QMenu,
    methods: Iterable[Method],
    obstacle: Callable[[Method], Message | None],
    choose: Callable[[Method], None],
) -> None:
    """List methods by family. One with an obstacle can be chosen, as settings may clear it."""
    menu.clear()
    menu.setToolTipsVisible(True)
    for family, members in groupby(methods, lambda method: method.family):
        menu.addSeparator()
        menu.addAction(tr(family.label)).setEnabled(False)
        for method in members:
            reason = obstacle(method)
            action = menu.addAction(
                tr("{method}: {detail}", method=method.label, detail=reason)
                if reason
                else tr(method.label)
            )
            action.setToolTip(tooltip(tr(method.summary)))
            action.triggered.connect(partial(lambda chosen, _=False: choose(chosen), method))
            if reason:
                action.setIcon(severity_icon(Severity.WARNING))
