"""The icons of the kinds of column."""

from PySide6.QtGui import QIcon

from core.plan.plan import Plan
from gui.kit import theme


def kind_icon(plan: Plan, position: int) -> QIcon:
    if position == plan.target:
        return theme.icon("predict")
    return theme.icon("score" if plan[position].score else plan.kind_of(position).id)
