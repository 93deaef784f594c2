"""What the methods that subtract a centre and divide by a spread have in common."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.base.arrays import Floats
from core.base.messages import Figure, Message, warning
from core.methods.contract import Learned, Method
from core.methods.parameters import Settings
from core.methods.samples import Samples
from core.methods.syntax import Syntax
from core.numbers.format import figure, without_noise

Terms = tuple[Message | Figure | None, Message | Figure | None]
_NEGLIGIBLE = 1e-14  # as a share of the SD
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
        return self.spread + (self.spread == 0)  # 1 where there is none, in an array too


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
    mean: Floats
    remainder: Floats
    sd: Floats

    @property
    def learned(self) -> Learned:
        return {"mean": self.mean, "sd": self.sd, "mean_remainder": self.remainder}


def moments(samples: Samples, *, unbiased: bool = False) -> Moments:
    """Have scikit-learn find each sample's mean and SD, over N − 1 if `unbiased`.

    It takes any spread under 2e-15 for none, whatever the unit, and loses digits when the spread
    is tiny beside the values. So each sample is measured from its middle value, and multiplied by
    the power of two that brings it near 2**400. That is exact, far above the threshold, and
    leaves room to square.
    """
    from sklearn.preprocessing import StandardScaler

    middles = samples.at(samples.counts // 2)
    exponents = np.frexp(np.abs(samples.ends).max(axis=0))[1] - 400
    offsets, variances = np.empty((2, len(samples)))
    for sets, matrix in samples.matrices():
        deviations = np.ldexp(matrix, -exponents[sets])
        deviations -= np.ldexp(middles[sets], -exponents[sets])
        scaler = StandardScaler().fit(deviations)
        offsets[sets], variances[sets] = scaler.mean_, scaler.var_
    if unbiased:
        variances *= samples.counts / np.maximum(samples.counts - 1, 1)
    sds, offsets = np.ldexp(np.sqrt(variances), exponents), np.ldexp(offsets, exponents)
    means = middles + offsets
    remainders = (middles - means) + offsets
    remainders[np.abs(remainders) < sds * _NEGLIGIBLE] = 0
    return Moments(means, remainders, sds)
