"""Subtracting each row's median."""

from collections.abc import Sequence

import numpy as np

from core.base.arrays import Floats
from core.base.messages import Message, phrase
from core.steps.contract import Learned
from core.steps.form import Form, StepNumbers, Value
from core.steps.parameters import Settings
from core.steps.rows import row_code
from core.steps.rows.arithmetic import medians
from core.steps.rows.row_method import RowMethod


class RowCenter(RowMethod):
    id = "rows-center"
    label = phrase("Median of 0 (for logarithms)")
    short_label = phrase("Row centre")
    technical_name = phrase("median centring")
    summary = phrase("Takes each row's median off its values.")
    when_to_use = phrase("Use it for intensities that are logarithms already.")

    def normalised(self, rows: Floats, settings: Settings, learned: Learned) -> Floats:
        return np.asarray(rows - medians(rows)[:, None])

    def row_code(self, form: Form, values: Sequence[Value], step: StepNumbers) -> list[Value]:
        return row_code.less(form, values, row_code.median(form, values))

    def formula(self, settings: Settings, learned: Learned | None = None) -> Message:
        return Message("x − {median}", {"median": phrase("its row's median")})
