"""Names for the arrays that the core passes around."""

from typing import TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.intp]
# Cell text. Null stands where a row has no such cell.
Texts: TypeAlias = pa.StringArray


def flags(answers: pa.BooleanArray) -> Flags:
    """Turn Arrow's yes, no or null into NumPy's yes or no."""
    return np.asarray(answers.fill_null(False), dtype=bool)
