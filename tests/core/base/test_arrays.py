"""The ways between Arrow's arrays and NumPy's, on slices with nulls."""

import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from core.base.arrays import (
    containing,
    counts_by_line,
    sparse_indices,
    starting_with,
    to_floats,
    to_mask,
    trimmed,
    with_nulls,
)

SKIPPED = st.integers(0, 11)


@given(st.lists(st.none() | st.booleans(), max_size=40), SKIPPED)
def test_only_a_yes_is_a_flag(answers, skipped):
    array = pa.array(answers, pa.bool_())[skipped:]
    expected = [answer is True for answer in answers[skipped:]]
    assert to_mask(array).tolist() == to_mask(pa.chunked_array([array])).tolist() == expected


@given(st.lists(st.none() | st.text("0 .a\t\u00a0é", max_size=4), max_size=40), SKIPPED)
def test_looking_at_bytes_agrees_with_looking_at_each_text(texts, skipped):
    cells, texts = pa.array(texts, pa.string())[skipped:], texts[skipped:]
    assert containing(cells, ".a").tolist() == [bool({".", "a"} & set(t or "")) for t in texts]
    assert starting_with(cells, "0").tolist() == [(text or "")[:1] == "0" for text in texts]
    assert trimmed(cells).to_pylist() == [text and text.strip() for text in texts]
    marked = np.arange(len(texts)) % 3 == 0
    assert with_nulls(cells, marked).to_pylist() == [
        None if is_marked else text for text, is_marked in zip(texts, marked, strict=True)
    ]


@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, min_side=0, max_side=40)))
def test_marks_are_found_and_counted_as_numpy_does(marks):
    assert sparse_indices(marks.ravel()).tolist() == np.flatnonzero(marks).tolist()
    assert counts_by_line(marks).tolist() == marks.sum(axis=1).tolist()


@given(st.lists(st.none() | st.floats(), max_size=40), SKIPPED)
def test_nulls_and_infinities_are_no_numbers(numbers, skipped):
    expected = np.array(numbers[skipped:], float)
    expected[np.isinf(expected)] = np.nan
    np.testing.assert_array_equal(to_floats(pa.array(numbers, pa.float64())[skipped:]), expected)
