"""Round numbers for an axis."""

import math

from core.preview.cloud import Span


def round_ticks(span: Span, most: int, *, whole: bool = False) -> tuple[list[float], float]:
    """Give up to that many multiples of a step within the span, and the step.

    The step is 1, 2 or 5 times a power of ten. It gives more ticks rather than a single
    one, which shows no scale.
    """
    low, high = span
    rough = (high / 2 - low / 2) / max(most, 1) * 2
    if not 0 < rough < math.inf or not (power := 10.0 ** math.floor(math.log10(rough))):
        return [], 1
    found: tuple[list[float], float] = [], 1
    for factor in (1, 2, 5, 10, 20):
        step = max(factor * power, 1) if whole else factor * power
        multiples = range(math.ceil(low / step), math.floor(high / step) + 1)
        if len(multiples) < 2 and found[0]:
            break
        found = [multiple * step for multiple in multiples], step
        if len(multiples) <= most:
            break
    return found
