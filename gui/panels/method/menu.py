"""The menu of methods, which says beforehand when one cannot work."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from PySide6.QtWidgets import QMenu

from core.base.messages import Message, Severity, phrase
from core.steps import METHODS, Method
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
    for title, group in _grouped(list(methods)):
        menu.addSeparator()
        if title:
            menu.addAction(tr(title)).setEnabled(False)
        for method in group:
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


def _grouped(methods: list[Method]) -> Iterator[tuple[Message | None, list[Method]]]:
    no_step = METHODS["none"]
    steps = [method for method in methods if method is not no_step]
    for changes_shape, title in _GROUPS.items():
        yield title, [method for method in steps if method.changes_shape == changes_shape]
    if no_step in methods:
        yield None, [no_step]
