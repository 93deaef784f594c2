"""Cutting large work into pieces, which bounds its memory and lets Cancel in between."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import ContextVar, copy_context
from itertools import chain
from typing import TypeVar

import numpy as np

from core.base.arrays import Floats, Indices
from core.base.progress import stop_if_cancelled

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_BATCH_VALUES = 2**16  # a few arrays of this length stay in the processor's cache
_VALUES_TRIED_FIRST = 100  # values, which mostly settle a question
_BLOCK_CELLS = 250_000
THREADS = min(os.cpu_count() or 1, 4)  # more would only wait for Python's lock
_POOL = ThreadPoolExecutor(THREADS, "piece")
_SLOW_POOL = ThreadPoolExecutor(THREADS, "slow")  # so that no slider waits behind a model
_is_in_pool = ContextVar("is_in_pool", default=False)


def batches(length: int, size: int = _BATCH_VALUES) -> Iterator[slice]:
    """Give consecutive slices of at most `size` that cover `length`."""
    for start in range(0, length, size):
        stop_if_cancelled()
        yield slice(start, min(start + size, length))


def column_blocks(positions: Sequence[int], height: int) -> Iterator[Sequence[int]]:
    """Group columns of that height, so that one call serves many short ones."""
    return (positions[batch] for batch in batches(len(positions), columns_in_a_block(height)))


def columns_in_a_block(height: int) -> int:
    return max(_BLOCK_CELLS // max(height, 1), 1)


def map_in_batches(
    convert: Callable[..., Floats], values: Floats, *others: Indices | Floats
) -> Floats:
    """Apply an element-wise function in batches. It also gets the same rows of the `others`."""
    if 0 < len(values) <= _BATCH_VALUES:
        stop_if_cancelled()
        converted = convert(values, *others)
        return converted.copy() if converted is values else converted
    results = np.empty(len(values))

    def fill(rows: slice) -> None:
        for batch in batches(len(results[rows])):
            results[rows][batch] = convert(*(array[rows][batch] for array in (values, *others)))

    if len(values) <= _BLOCK_CELLS:  # threads would cost more than they save
        fill(slice(None))
    else:
        list(in_parallel(fill, batches(len(values), _BLOCK_CELLS)))
    return results


def in_parallel(
    work: Callable[[_Item], _Result], items: Iterable[_Item], *, are_slow: bool = False
) -> Iterator[_Result]:
    """Give each item's result in order, working only a few items ahead."""
    if _is_in_pool.get():  # waiting for a free thread here could wait for ever
        yield from map(work, items)
        return

    def in_pool(item: _Item) -> _Result:
        _is_in_pool.set(True)
        return work(item)

    ahead, pool = deque[Future[_Result]](), _SLOW_POOL if are_slow else _POOL
    try:
        for item in items:
            ahead.append(pool.submit(copy_context().run, in_pool, item))
            if len(ahead) > THREADS:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
    finally:
        wait([future for future in ahead if not future.cancel()])


def sorted_in_parallel(values: Floats) -> Floats:
    """Sort as NumPy does. A free thread takes the upper half of many values."""
    if len(values) <= _BLOCK_CELLS or _is_in_pool.get():
        return np.sort(values)
    ordered = np.partition(values, len(values) // 2)
    list(in_parallel(np.ndarray.sort, np.split(ordered, [len(values) // 2])))
    return ordered


def are_whole(values: Floats) -> bool:
    """Tell whether no value has a fraction. NaN has none."""
    parts = chain([values[:_VALUES_TRIED_FIRST]], (values[batch] for batch in batches(len(values))))
    return not any((part > np.floor(part)).any() for part in parts)
