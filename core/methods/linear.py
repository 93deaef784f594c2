"""What the methods that subtract a centre and divide by a spread have in common."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.base.arrays import Floats
from core.base.messages import Figure, Message, warning
from core.methods.contract import Learned, Method
from core.methods.parameters import Settings
from core.methods.syntax import Syntax
from core.numbers.format import figure, without_noise

Terms = tuple[Message | Figure | None, Message | Figure | None]
CONSTANT = warning(
    "{column} is constant: all its values are the same. With no spread to divide by, it is "
    "divided by 1. A constant column tells a model nothing, so you may want to untick it."
)


@dataclass(frozen=True)
class Line:
    """Subtract the centre, then divide. The other order loses digits and misses exact ends."""

    centre: float = 0.0
    spread: float = 1.0
    # What the centre's own rounding left out. It matters when the spread is tiny beside it.
    remainder: float = 0.0

    @property
    def divisor(self) -> float:
        return self.spread or 1.0


class LinearMethod(Method):
    """A method that changes a column's units and never its shape."""

    @abstractmethod
    def line(self, settings: Settings, learned: Learned) -> Line: ...

    @abstractmethod
    def terms(self, settings: Settings) -> Terms:
        """Name the centre and the spread, with None for one that is not used."""

    def apply(self, values: Floats, settings: Settings, learned: Learned) -> Floats:
        line = self.line(settings, learned)
        return (values - line.centre - line.remainder) / line.divisor

    def invert(self, values: Floats, settings: Settings, learned: Learned) -> Floats:
        line = self.line(settings, learned)
        return values * line.divisor + line.remainder + line.centre

    def expression(self, x: str, settings: Settings, learned: Learned, syntax: Syntax) -> str:
        line = self.line(settings, learned)
        return syntax.over(syntax.plus(syntax.plus(x, -line.centre), -line.remainder), line.divisor)

    def formula(self, settings: Settings, learned: Learned | None = None) -> Message:
        centre, spread = self.terms(settings)
        sign = "−"
        if learned is not None:
            line = self.line(settings, learned)
            shift = without_noise(line.centre, line.spread) if "mean" in learned else line.centre
            sign = "+" if shift < 0 else "−"
            centre = centre and figure(abs(shift), line.spread)
            spread = spread and figure(line.divisor)
        shifted = "x {sign} {centre}" if centre else "x"
        divided = f"({shifted}) ÷ {{spread}}" if centre else "x ÷ {spread}"
        parts = {"sign": sign, "centre": centre, "spread": spread}
        return Message(divided if spread else shifted, parts)


class Moments(NamedTuple):
    mean: float
    remainder: float
    sd: float

    @property
    def learned(self) -> Learned:
        return {"mean": self.mean, "sd": self.sd, "mean_remainder": self.remainder}


def moments(columns: Floats, *, sample: bool = False) -> list[Moments]:
    from sklearn.preprocessing import StandardScaler

    deviations, pivots, exponents = lifted(columns)
    scaler = StandardScaler().fit(deviations)
    correction = len(columns) / max(len(columns) - 1, 1) if sample else 1
    sds, offsets = (
        np.ldexp(np.sqrt(scaler.var_ * correction), exponents),
        np.ldexp(scaler.mean_, exponents),
    )
    means = pivots + offsets
    remainders = (pivots - means) + offsets
    remainders[np.abs(remainders) < sds * 1e-14] = 0
    return list(map(Moments, means.tolist(), remainders.tolist(), sds.tolist()))


def lifted(
    columns: Floats, rows: slice | list[int] = slice(None)
) -> tuple[Floats, Floats, NDArray[np.intc]]:
    """Prepare rows of sorted columns for scikit-learn: (deviations, pivots, exponents).

    scikit-learn takes any spread under 2e-15 for none, whatever the unit, and loses digits when
    the spread is tiny beside the values. So each column is measured from its middle value, the
    pivot, and multiplied by the power of two that brings it near 2**400. That is exact, far
    above the threshold, and leaves room to square. `np.ldexp(result, exponents)` undoes it.
    """
    pivots = columns[len(columns) // 2]
    exponents = np.frexp(np.abs(columns[[0, -1]]).max(axis=0))[1] - 400
    deviations = np.ldexp(columns[rows], -exponents)
    deviations -= np.ldexp(pivots, -exponents)
    return deviations, pivots, exponents
