"""Numbers with something attached: a unit, K for thousands, a footnote mark, or a `<`."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from core.base.arrays import Flags, Texts, flags

MULTIPLIERS = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9, "bn": 1e9}
UNIT = re.compile(
    r"""(?x) [(\[].*[)\]]                                      # (years)
    | .{0,3}[%°$€£‰].{0,4}                                     # °C
    | [^\W\d]{1,4}[²³]?(/[^\W\d]{1,3}\^?[23²³]?)+              # m/s²
    | [kcmµμunMGhd]?(m[23²³]?|g|s|l|L|V|A|W|Wh|Hz|Pa|N|J|mol|bar|cal)
    | [mµμunp]M | [kKMGT]B | dB | K|C|F|t|h|d|min|sec|in|ft|mi|ha|hp|cc|ppm|ppb|rpm|bpm|mph|mmHg
    | rad|pcs|USD|EUR|GBP
    | (?i:years?|yrs?|months?|days?|hours?|hrs?|count|percent|units?|volts?|deg\ ?\w?|kg|lbs?|oz)"""
)
_GAP = r"[\s\pZ]*"
_NUMBER_AND_SUFFIX = (
    rf"^{_GAP}(?P<number>[-+−]?\p{{Sc}}?[-−]?(?:\d(?:[\d.,']|[ \x{{a0}}]\d{{3}})*|[.,]\d+)%?|:)"
    rf"(?P<gap>{_GAP})"
    r"(?P<suffix>[\pL°][\pL°²³/.]{0,11}[23]?|[*†‡]{1,3}|[¹²³⁴ᵃᵇᶜ]|\[\w\w?\]|\([a-zA-Z]\))"
    rf"{_GAP}$"
)
_BELOW_DETECTION = (
    rf"(?i)^{_GAP}((<=?|≤){_GAP}(\d*[.,]?\d+(e-?\d+)?|l?lo[dqr]|[mir]?dl|rl)"
    rf"|b[dq]l|b?lo[dq]|n\.?d\.?|not detected|below (lo[dq]|detection.*)){_GAP}$"
)


class Suffixed(NamedTuple):
    """The parts of each cell, which are null where it is no number with a suffix."""

    numbers: Texts
    suffixes: Texts
    is_spaced: Flags


def split_suffixes(cells: Texts) -> Suffixed:
    numbers, gaps, suffixes = pc.extract_regex(cells, _NUMBER_AND_SUFFIX).flatten()
    return Suffixed(numbers, suffixes, flags(pc.not_equal(gaps, "")))


def are_below_detection(cells: Texts) -> Flags:
    """Tell which cells are like `<LOD` or `<0.05`."""
    return flags(pc.match_substring_regex(cells, _BELOW_DETECTION))


def stand_for_numbers(cells: Texts) -> Flags:
    """Tell which cells are like `12 kg`, `90.5 p` or `<LOD`, and so are hardly names."""
    suffixed = flags(pc.match_substring_regex(cells, _NUMBER_AND_SUFFIX))
    return np.asarray(suffixed | are_below_detection(cells))
