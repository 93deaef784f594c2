"""What a family of methods offers to choose from."""

from core.steps import METHODS, Choice, Method


def leading_choice(method: Method) -> Choice | None:
    """Give the choice that stands in for other methods, where a family has only this one."""
    is_alone = sum(other.family is method.family for other in METHODS.values()) == 1
    first = next(iter(method.parameters), None)
    return first if is_alone and isinstance(first, Choice) and not first.advanced else None
