"""What a file's codes stand for, as when 1 is "male"."""

from core.numbers.parse import read_typed_number
from core.table.codebook import Variable


def value_label(variable: Variable | None, text: str) -> str:
    """Give the label of the code that a cell holds, or nothing."""
    if not (variable and (labels := variable.value_labels)):
        return ""
    number = read_typed_number(text)
    return labels.get(text) or ("" if number is None else labels.get(number, ""))


def with_label(variable: Variable | None, text: str) -> str:
    """Give a cell as lists show it, with the label of its code."""
    return f"{text}: {label}" if (label := value_label(variable, text)) else text
