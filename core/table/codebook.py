"""What SPSS, Stata and SAS record about a column besides its cells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True, eq=False)
class Variable:
    label: str = ""
    value_labels: Mapping[float | str, str] = field(default_factory=dict)
    missing_ranges: Sequence[tuple[float, float]] = ()  # a single code is a range too
