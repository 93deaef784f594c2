"""The icons of the kinds of column."""

from functools import cache

from PySide6.QtGui import QIcon

from core.plan.plan import Plan
from gui.kit import theme

named_icon = cache(theme.icon)  # a view asks on every repaint


def kind_icon(plan: Plan, position: int) -> QIcon:
    if position == plan.target:
        return named_icon("predict")
    return named_icon("score" if plan[position].score else plan.kind_of(position).id)
