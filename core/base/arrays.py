"""The arrays that the core passes around, and the ways between Arrow's and NumPy's."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise, starmap
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
Objects: TypeAlias = NDArray[np.object_]
Indices: TypeAlias = NDArray[np.intp]
Rows: TypeAlias = slice | Indices
# Cell text. Null stands where a row has no such cell.
Texts: TypeAlias = pa.StringArray

ALL = slice(None)


def to_mask(booleans: pa.BooleanArray) -> Mask:
    """Give Arrow's booleans as a NumPy mask, in which null is False."""
    if isinstance(booleans, pa.ChunkedArray):
        booleans = booleans.combine_chunks()
    valid, bits = booleans.buffers()  # Arrow would go by way of its code for pandas
    found = _unpacked(bits, booleans)
    return found & _unpacked(valid, booleans) if booleans.null_count else found


def to_floats(numbers: pa.DoubleArray) -> Floats:
    """View numbers that Arrow has just made, with NaN written over each null and infinity."""
    valid, data = numbers.buffers()
    values = np.frombuffer(data, float, len(numbers), 8 * numbers.offset)
    is_number = np.isfinite(values)
    if numbers.null_count:
        is_number &= _unpacked(valid, numbers)
    if not is_number.all():
        values[~is_number] = np.nan
    return values


def from_floats(values: Floats) -> pa.DoubleArray:
    """Hold numbers in Arrow without a copy, with null for NaN."""
    parts = np.packbits(~np.isnan(values), bitorder="little"), np.ascontiguousarray(values)
    return pa.Array.from_buffers(pa.float64(), len(values), list(map(pa.py_buffer, parts)))


def _unpacked(bits: pa.Buffer | None, array: pa.Array) -> Mask:
    first, skipped = divmod(array.offset, 8)
    packed = np.frombuffer(bits or b"", np.uint8)[first:]
    return np.unpackbits(packed, count=skipped + len(array), bitorder="little")[skipped:].view(bool)


def mask_indices(mask: Mask | None, height: int) -> Indices:
    """Give the indices where a mask is true. None stands for all rows."""
    return np.arange(height) if mask is None else np.flatnonzero(mask)


def sparse_indices(mask: Mask) -> Indices:
    """Give the indices where a mask is true, if that is rare. It skips eight at a time."""
    packed = np.packbits(mask)
    used = np.flatnonzero(packed != 0)
    bits = np.flatnonzero(np.unpackbits(packed[used]).view(bool))
    return np.asarray(used[bits >> 3] * 8 + (bits & 7))


def counts_by_line(marks: Mask) -> Indices:
    """Count the marks in each line. NumPy's own count along an axis is ten times slower."""
    return np.asarray(np.bitwise_count(np.packbits(marks, axis=1)).sum(axis=1, dtype=np.intp))


def equal_runs(values: NDArray[Any]) -> list[slice]:
    """Cut wherever the value changes."""
    edges = [0, *(np.flatnonzero(values[1:] != values[:-1]) + 1).tolist(), len(values)]
    return list(starmap(slice, pairwise(edges))) if len(values) else []


def consecutive_runs(indices: Indices) -> list[Indices]:
    """Cut rising indices wherever one is skipped."""
    cuts = np.flatnonzero(np.diff(indices) > 1) + 1
    return np.split(indices, cuts) if len(indices) else []


def spaced_indices(count: int, most: int) -> Indices:
    """Pick up to `most` of `count` indices at even steps, with the first and the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def evenly_spaced(values: Floats, count: int) -> Floats:
    return values[spaced_indices(len(values), count)]


def concat_texts(parts: Sequence[Texts]) -> Texts:
    return parts[0] if len(parts) == 1 else pa.concat_arrays(parts)  # which would copy even one


def text_bytes(cells: Texts) -> NDArray[np.uint8]:
    """View the cells' UTF-8 text end to end. NumPy searches it far faster than Arrow does."""
    edges = _edges(cells)
    return np.frombuffer(cells.buffers()[2] or b"", np.uint8)[edges[0] : edges[-1]]


def are_empty(cells: Texts) -> Mask:
    """Tell which cells have no bytes, as most null ones have not either."""
    edges = _edges(cells)
    return np.asarray(edges[1:] == edges[:-1])


def with_nulls(cells: Texts, which: Mask) -> Texts:
    """Make the marked cells null too, without copying the text."""
    valid, offsets, text = cells.buffers()
    kept = ~which & _unpacked(valid, cells) if cells.null_count else ~which
    bits = pa.py_buffer(np.packbits(kept, bitorder="little"))
    return pa.Array.from_buffers(cells.type, len(cells), [bits, offsets[4 * cells.offset :], text])


def trimmed(cells: Texts) -> Texts:
    """Take the spaces off both ends. It is far quicker to see that there are none."""
    text = text_bytes(cells).view(np.int8)  # so that all bytes past ASCII are low too
    return pc.utf8_trim_whitespace(cells) if text.min(initial=127) <= ord(" ") else cells


def starting_with(cells: Texts, sign: str) -> Mask:
    """Tell which cells start with this ASCII sign."""
    text, edges = text_bytes(cells), _edges(cells)
    if not len(text):
        return np.zeros(len(cells), bool)
    firsts = text.take(edges[:-1] - edges[0], mode="clip")
    return np.asarray((firsts == ord(sign)) & ~are_empty(cells))


def containing(cells: Texts, signs: str) -> Mask:
    """Tell which cells hold any of these ASCII signs."""
    text, found = text_bytes(cells), np.zeros(len(cells), bool)
    least, most = text.min(initial=255), text.max(initial=0)  # among numbers, few signs lie between
    for sign in (byte for byte in signs.encode() if least <= byte <= most):
        found |= having_bytes(cells, text == sign)
    return found


def matching(cells: Texts, pattern: str, prefilter: str) -> Mask:
    """Tell which cells match a pattern. `prefilter` is a plainer one that all of those match too.

    Arrow compiles a pattern on every call, which takes milliseconds if it has \\pL.
    """
    found = to_mask(pc.match_substring_regex(cells, prefilter))
    if found.any():
        found[found] = to_mask(pc.match_substring_regex(cells.filter(found), pattern))
    return found


def having_bytes(cells: Texts, marked: Mask) -> Mask:
    """Tell which cells hold any of the marked bytes of their `text_bytes`."""
    if not marked.any():
        return np.zeros(len(cells), bool)
    # Count the marks before each edge, eight bytes at a time.
    edges, packed = _edges(cells), np.append(np.packbits(marked, bitorder="little"), np.uint8(0))
    eights, rests = (edges - edges[0]) >> 3, (edges - edges[0]).astype(np.uint8) & 7
    before = np.cumsum(np.bitwise_count(packed), dtype=np.int32).take(eights)
    before -= np.bitwise_count(packed.take(eights) >> rests)
    return np.asarray(before[1:] > before[:-1])


def swap_decimal_marks(cells: Texts) -> Texts:
    """Turn every point into a comma, and every comma into a point."""
    cells = pa.concat_arrays([cells])  # a slice would share its parent's buffers
    text = text_bytes(cells)
    flips = ((text | 2) == ord(".")).view(np.uint8)  # the two differ in that bit alone
    flips += flips  # moves each 1 to that bit
    traded = pa.py_buffer(text ^ flips)
    return pa.Array.from_buffers(cells.type, len(cells), [*cells.buffers()[:2], traded])


def substrings(text: bytes, starts: Indices, ends: Indices, absent: Mask) -> Texts:
    """Cut cells out of a text, leaving out what lies between them."""
    cells = np.arange(0, 2 * len(starts), 2, dtype=np.int32)
    parts = cut_at(text, np.column_stack([starts, ends]).ravel())
    return parts.take(pa.array(cells, mask=absent if absent.any() else None))


def cut_at(text: bytes, edges: Indices) -> Texts:
    """Give what lies between each edge and the next, without copying the text."""
    offsets = pa.py_buffer(edges.astype(np.int32))
    return pa.StringArray.from_buffers(len(edges) - 1, offsets, pa.py_buffer(text))


def join_adjacent(cells: Texts, stops: Indices) -> Texts:
    """Make one cell of those before each stop, without copying the text."""
    edges = pa.py_buffer(_edges(cells)[np.append(0, stops)])
    return pa.StringArray.from_buffers(len(stops), edges, cells.buffers()[2])


def _edges(cells: Texts) -> NDArray[np.int32]:
    if not len(cells):
        return np.zeros(1, np.int32)
    return np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1, 4 * cells.offset)


def as_tuple(positions: Indices) -> tuple[int, ...]:
    """All such tuples share their numbers. A wide table's plans would else take megabytes each."""
    return tuple(_numbers(int(positions.max(initial=0)).bit_length())[positions].tolist())


@cache
def _numbers(bits: int) -> Objects:
    return np.arange(2**bits).astype(object)
