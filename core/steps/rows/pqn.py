"""Probabilistic quotient normalisation: dividing each row by its probable dilution."""

from collections.abc import Sequence

import numpy as np

from core.base.arrays import Floats
from core.base.messages import Message, phrase
from core.steps.block import Training
from core.steps.contract import Fits, Learned, floats
from core.steps.form import Form, StepNumbers, Value
from core.steps.parameters import Settings
from core.steps.rows import row_code
from core.steps.rows.arithmetic import medians
from core.steps.rows.row_method import RowMethod


class Pqn(RowMethod):
    id = "rows-pqn"
    label = phrase("Same dilution (PQN)")
    short_label = phrase("PQN")
    technical_name = phrase("probabilistic quotient normalisation")
    summary = phrase("Divides each row by the median of its ratios to a typical row.")
    when_to_use = phrase("Use it for urine and other samples whose dilution varies.")
    failure = phrase(
        "It has no positive ratio to its group's profile, or that group has no profile."
    )
    learns = floats("profile")

    def fit_block(self, training: Training, settings: Settings) -> Fits:
        """The typical row is the median of all, or the mean of chosen ones, such as the QCs."""
        samples = training.samples(training.rows)
        if training.has_reference:
            return Fits({"profile": samples.sums(samples.values) / samples.counts})
        return Fits({"profile": samples.percentile(50)})

    def normalised(self, rows: Floats, settings: Settings, learned: Learned) -> Floats:
        ratios = rows / learned["profile"]
        ratios[~(np.isfinite(ratios) & (ratios > 0))] = np.nan
        return np.asarray(rows / medians(ratios)[:, None])

    def row_code(self, form: Form, values: Sequence[Value], step: StepNumbers) -> list[Value]:
        ratios = []
        for x, numbers in zip(values, step.learned["profile"], strict=True):
            profile = form.learned(np.where(numbers == 0, np.nan, numbers), step.by)
            ratio = f"({x} / {profile})"
            ratios.append(form.named(form.only_if(f"{ratio} > 0", ratio), x, profile))
        return row_code.divided(form, values, row_code.median(form, ratios))

    def formula(self, settings: Settings, learned: Learned | None = None) -> Message:
        return Message("x ÷ {dilution}", {"dilution": phrase("its row's probable dilution")})
