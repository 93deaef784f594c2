"""What SPSS, Stata and SAS record about a table and its columns besides the cells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum

import numpy as np
import pandas as pd

from core.base.arrays import Floats, Mask
from core.base.messages import Message


class Program(Enum):
    SPSS = "SPSS"
    STATA = "Stata"
    SAS = "SAS"


@dataclass(frozen=True)
class Codebook:
    """What the file says of the table as a whole."""

    label: str = ""
    notes: Sequence[str] = ()
    weight: str | None = None  # the name of the variable that holds each row's case weight
    unread: Sequence[Message] = ()  # its other parts, which no export can carry


@dataclass(frozen=True, eq=False)
class Variable:
    label: str = ""
    value_labels: Mapping[float | str, str] = field(default_factory=dict)
    missing_ranges: Sequence[tuple[float, float]] = ()  # a single code is a range too
    missing_texts: Sequence[str] = ()
    # The letters of Stata's .a to .z and SAS's .A to .Z, by row in the file. Their cells are blank.
    missing_letters: pd.Series | None = None
    program: Program | None = None
    format: str | None = None  # in that program's notation
    measure: str | None = None  # nominal, ordinal or scale
    display_width: int | None = None
    alignment: str | None = None  # left, right or center
    text_width: int = 0  # in bytes, as SPSS declares it

    def declares_missing(self, values: Floats) -> Mask:
        missing = np.zeros(len(values), bool)
        for low, high in self.missing_ranges:
            missing |= (values >= low) & (values <= high)
        return missing
