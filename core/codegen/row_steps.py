"""Evening out rows, spelled for another program."""

from collections.abc import Sequence

import numpy as np

from core.codegen.form import Figure, Form, Value
from core.steps.rows.arithmetic import ROUNDING_NOISE
from core.plan.score import Norm, RowStep

_LENGTHS: dict[Norm, Figure] = {"l2": "squares", "l1": "sizes", "max": "largest"}


def evened(
    form: Form, step: RowStep, values: Sequence[Value], divisor: Value | None
) -> list[Value]:
    match step.method:
        case "sum":
            row = form.across(values)
            divisor = _unless_noise(form, form.named(form.figure("sum", row)), row)
        case "median":
            divisor = _median(form, values)
        case "pqn":
            divisor = _dilution(form, values)
        case "length":
            divisor = _length(form, form.across(values), step.norm)
        case "standard":
            row = form.across(values)
            values = _less(form, values, _mean(form, row))
            divisor = _unless_noise(form, _sd(form, form.across(values)), row)
        case "clr":
            return _log_ratios(form, values)
        case "quantile":
            return _on_one_distribution(form, values)
    assert divisor
    divisor = _unless_zero(form, divisor)
    return [
        form.named(form.syntax.times(f"({x} / {divisor})", step.times), x, divisor) for x in values
    ]


def _unless_zero(form: Form, x: Value) -> Value:
    return form.named(form.only_if(f"{form.syntax.abs(str(x))} > 0", x), x)


def _unless_noise(form: Form, x: Value, row: str) -> Value:
    noise = form.syntax.times(form.figure("largest", row), ROUNDING_NOISE)
    return form.named(form.only_if(f"{form.syntax.abs(str(x))} > {noise}", x), x)


def _less(form: Form, values: Sequence[Value], centre: Value) -> list[Value]:
    return [form.named(f"({x} - {centre})", x, centre) for x in values]


def _mean(form: Form, row: str) -> Value:
    count = form.figure("count", row)
    return form.named(form.only_if(f"{count} > 0", f"({form.figure('sum', row)} / {count})"))


def _median(form: Form, values: Sequence[Value]) -> Value:
    return form.percentiles(form.across(values), [Value(form.syntax.number(0.5))])[0]


def _sd(form: Form, centred: str) -> Value:
    count = form.figure("count", centred)
    sd = form.syntax.sqrt(f"{form.figure('squares', centred)} / ({count} - 1)")
    return form.named(form.only_if(f"{count} > 1", sd))


def _length(form: Form, row: str, norm: Norm) -> Value:
    length = form.figure(_LENGTHS[norm], row)
    length = form.syntax.sqrt(length) if norm == "l2" else length
    return form.named(form.syntax.where(f"{form.figure('largest', row)} > 0", length, "1"))


def _profiles(form: Form) -> list[Value]:
    profiles = (column.preparation.profile for column in form.recipe.columns)
    return [form.learned(profile) for profile in profiles if profile is not None]


def _dilution(form: Form, values: Sequence[Value]) -> Value:
    ratios = []
    for column, x in zip(form.recipe.columns, values, strict=True):
        numbers = column.preparation.profile
        assert numbers is not None
        profile = form.learned(np.where(numbers == 0, np.nan, numbers))
        ratio = f"({x} / {profile})"
        ratios.append(form.named(form.only_if(f"{ratio} > 0", ratio), x, profile))
    return _median(form, ratios)


def _log_ratios(form: Form, values: Sequence[Value]) -> list[Value]:
    count = form.figure("count", form.across(values))
    logs = [form.named(form.only_if(f"{x} > 0", form.syntax.log(str(x))), x) for x in values]
    row = form.across(logs)
    mean = form.named(form.only_if(f"{form.figure('count', row)} >= {count}", _mean(form, row)))
    return _less(form, logs, mean)


def _on_one_distribution(form: Form, values: Sequence[Value]) -> list[Value]:
    row = form.across(values)
    last = form.named(f"({form.figure('count', row)} - 1)")
    shares = [
        form.named(
            form.syntax.where(f"{last} > 0", f"({place} / {last})", f"({place} + 0.5)"), place
        )
        for place in form.places(row, values)
    ]
    return form.percentiles(form.across(_profiles(form)), shares)
