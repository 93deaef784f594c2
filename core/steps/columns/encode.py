"""One-hot encoding: a column of 0 and 1 for each label."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np
import pyarrow as pa

from core.base.messages import Message, error, excerpt, note, phrase
from core.numbers.parse import is_missing
from core.steps.contract import Family, Fits, Learned, Method
from core.steps.form import ColumnCode, Form, StepNumbers
from core.steps.parameters import SAME_LABELS, Settings, Switch, sides_of
from core.steps.samples import Samples
from core.steps.transformers import Transformers

MAX_LABELS = 100
_TOO_MANY = error(
    "{column} has more than {limit} different values, and each would become a column. Encode only "
    "columns with a few labels.",
    limit=MAX_LABELS,
)
_NO_PAIR = error("{text} needs a label on each side of an equals sign, as in NY = New York.")


class Encode(Method):
    id = "encode"
    family = Family.LABELS
    label = phrase("A column for each label (one-hot)")
    short_label = phrase("Encode")
    technical_name = phrase("one-hot encoding")
    summary = phrase("Replaces a column by one for each of its labels, with 1 where a row has it.")
    when_to_use = phrase("Use it for labels such as a sex or a region, before a model.")
    caveat = phrase("A blank, or a label that it has not met, gives 0 in all of them.")
    is_scaler = is_monotonic = is_invertible = learns_by_group = False
    takes_labels = makes_columns = True
    learns: ClassVar[Mapping[str, type]] = {"values": list}
    parameters = (
        Switch(
            key="drop_first",
            label=phrase("Leave out the first label"),
            help=phrase("A regression needs this, as that column follows from the others."),
            default=False,
        ),
        SAME_LABELS,
    )

    def objection(self, settings: Settings) -> Message | None:
        faulty = (text for text in settings["merge"] if is_missing(pa.array(sides_of(text))).any())
        return next((_NO_PAIR.with_values(text=excerpt(text)) for text in faulty), None)

    def is_valid(self, learned: Learned) -> bool:
        values = learned["values"]
        return bool(0 < len(values) <= MAX_LABELS and (np.diff(values) > 0).all())

    def fit(self, samples: Samples, settings: Settings) -> Fits:
        found = (np.unique(ordered)[: MAX_LABELS + 1].tolist() for ordered in samples)
        return Fits.concatenate(
            [
                ({"values": values}, _TOO_MANY if len(values) > MAX_LABELS else None)
                for values in found
            ]
        )

    def code(
        self, form: Form, columns: Sequence[ColumnCode], step: StepNumbers
    ) -> list[ColumnCode]:
        where, results = form.syntax.where, []
        for column, values in zip(columns, step.learned["values"][:, 0], strict=True):
            x, kept = form.value_of(column), values[step.settings["drop_first"] :]
            tests = (f"{x} {form.equals} {form.syntax.number(value)}" for value in kept)
            marks = tuple(where(form.has(x), where(test, "1", "0"), "0") for test in tests)
            results.append(replace(column, new_columns=marks))
        return results

    def transformers(self, settings: Settings, learned: Learned) -> Transformers:
        """Its `values` come as texts. Listing them leaves blanks without a column."""
        kept = learned["values"][settings["drop_first"] :]
        options = "handle_unknown='ignore', sparse_output=False"
        return [f"OneHotEncoder(categories={[kept]!r}, {options})"]

    def formula(self, settings: Settings, learned: Learned | None = None) -> Message:
        if learned is None:
            return note("1 where a row has the label, and else 0")
        count = len(learned["values"]) - settings["drop_first"]
        return note(("1 column of 0 and 1", "{count:,} columns of 0 and 1"), count=count)
