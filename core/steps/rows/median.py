"""Dividing each row by its median."""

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


class RowMedian(RowMethod):
    id = "rows-median"
    label = phrase("Same median")
    short_label = phrase("Row median")
    technical_name = phrase("normalisation by median")
    summary = phrase("Divides each row by its median.")
    when_to_use = phrase(
        "Use it in place of the sum where a few large columns would dominate that."
    )
    failure = phrase("Its median is 0.")

    def normalised(self, rows: Floats, settings: Settings, learned: Learned) -> Floats:
        return np.asarray(rows / medians(rows)[:, None])

    def row_code(self, form: Form, values: Sequence[Value], step: StepNumbers) -> list[Value]:
        return row_code.divided(form, values, row_code.median(form, values))

    def formula(self, settings: Settings, learned: Learned | None = None) -> Message:
        return Message("x ÷ {median}", {"median": phrase("its row's median")})
