"""What holds for every method, with its defaults and with each parameter changed."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.methods import METHODS, Choice, Number, Switch
from core.step import FittedStep, Step


def variations():
    for method in METHODS.values():
        yield Step.of(method)
        for parameter in method.parameters:
            match parameter:
                case Switch():
                    others = [not parameter.default]
                case Number():
                    others = [parameter.default + 3 * parameter.notch]
                case Choice():
                    others = [own for own in parameter.options if own != parameter.default]
            yield from (Step.of(method).having(parameter.key, value) for value in others)


every_step = pytest.mark.parametrize(
    "step", list(variations()), ids=lambda step: f"{step.method.id}{step.values}"
)
whole_numbers = st.lists(st.integers(-1000, 1000), min_size=1, max_size=30).map(sorted)


@st.composite
def columns(draw):
    """Sorted columns with ties, any sign, a large offset, and units from 1e-200 to 1e200."""
    offset = draw(st.sampled_from([0, 0, 1e6, -1e12]))
    return (np.array(draw(whole_numbers), float) + offset) * 10.0 ** draw(st.integers(-200, 200))


def fit(step, column):
    (only,) = step.method.fit(column[:, None], step.settings)
    return FittedStep(step, only.learned)


@every_step
@given(column=columns())
def test_results_are_finite_in_order_and_varied(step, column):
    scaled = fit(step, column).apply(column)
    assert np.isfinite(scaled).all()
    assert (np.diff(scaled) >= 0).all()
    assert (scaled[0] < scaled[-1]) == (column[0] < column[-1])


@every_step
@given(column=columns())
def test_the_inverse_returns_the_input(step, column):
    fitted = fit(step, column)
    returned = step.method.invert(fitted.apply(column), step.settings, fitted.learned)
    np.testing.assert_allclose(returned, column, rtol=0, atol=1e-12 * np.abs(column).max())


@every_step
@given(values=whole_numbers.filter(lambda own: own[0] < own[-1]), power=st.integers(-200, 200))
def test_the_unit_does_not_matter(step, values, power):
    plain = np.array(values, float)
    other = plain * 10.0**power
    factor = 1 if step.settings.get("scale", True) else 10.0**power
    np.testing.assert_allclose(
        fit(step, other).apply(other) / factor, fit(step, plain).apply(plain), atol=1e-9
    )


@every_step
def test_a_column_learns_the_same_alone_and_among_others(step):
    matrix = np.sort(np.random.default_rng(0).lognormal(size=(3, 500)) * [[1e-9], [1], [1e9]]).T
    together = [own.learned for own in step.method.fit(matrix, step.settings)]
    assert together == [fit(step, column).learned for column in matrix.T]


@every_step
def test_blanks_stay_blank(step):
    scaled = fit(step, np.array([1.0, 2, 4])).apply(np.array([np.nan, 2]))
    assert np.isnan(scaled).tolist() == [True, False]


@every_step
def test_the_formula_shown_is_the_arithmetic_done(step):
    fitted = fit(step, np.array([-30.0, -12, -7, 2, 5, 11]))
    python = fitted.formula.translate(str.maketrans("−÷×", "-/*", ","))
    assert eval(python, {"x": 2.0}) == pytest.approx(fitted.apply(np.array([2.0]))[0], rel=2e-3)
