"""What every scaling method declares and does."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from core.base.arrays import Flags, Floats
from core.base.messages import Message, note, phrase
from core.methods.parameters import LOWER_IS_BETTER, Parameter, Preset, Settings
from core.methods.samples import Samples
from core.methods.syntax import Syntax
from core.numbers.format import figure

# The plain numbers that a method learned from one set of values. For a method that `takes_arrays`,
# each may also be an array, with an entry for each of the values that are to be scaled.
Learned = Mapping[str, Any]
_TAKES_ANY_NUMBER = phrase("Use Yeo-Johnson, which takes any number.")


def floats(*keys: str) -> Mapping[str, type]:
    """Declare that a method learns one number under each key."""
    return dict.fromkeys(keys, float)


@dataclass(frozen=True)
class Fits:
    """What was learned from some samples, with an entry for each."""

    learned: Mapping[str, NDArray[Any]]
    # Whom each remark is about. Its template may name the {column}. An error fails those samples.
    remarks: Mapping[Message, Flags] = field(default_factory=dict)

    @classmethod
    def gathered(cls, fits: Sequence[tuple[Learned, Message | None]]) -> "Fits":
        """Join the numbers and remarks of samples that were fitted one by one."""
        learned = {key: entries([numbers[key] for numbers, _ in fits]) for key in fits[0][0]}
        remarks = {remark for _, remark in fits if remark}
        whom = {remark: np.array([made is remark for _, made in fits]) for remark in remarks}
        return cls(learned, whom)


def entries(values: Sequence[float | list[float] | None]) -> NDArray[Any]:
    """Hold a number, or an array of them, for each sample. None stands for nothing learned."""
    if any(isinstance(value, list) for value in values):
        curves = (None if value is None else np.array(value, float) for value in values)
        return np.fromiter(curves, object, len(values))
    return np.array(values, float)


@dataclass(frozen=True)
class Floor:
    """The lowest input that a method takes, and for a few the one that all must stay below."""

    value: float
    included: bool
    ceiling: float | None = None  # never included
    advice: Message = _TAKES_ANY_NUMBER  # the next step, for a column that does not fit

    @property
    def need(self) -> Message:
        low = figure(self.value)
        if self.ceiling is not None:
            high = figure(self.ceiling)
            return note("needs values above {low} and below {high}", low=low, high=high)
        if self.included:
            return note("needs values of {low} or more", low=low)
        return note("needs values above {low}", low=low)

    def admits(self, values: Floats) -> Flags:
        above = values >= self.value if self.included else values > self.value
        return above if self.ceiling is None else above & (values < self.ceiling)


class Landmarks(Enum):
    """The centre and spread that best show what a method does."""

    MEAN_AND_SD = auto()
    MEDIAN_AND_QUARTILES = auto()


class Method(ABC):
    """A way of scaling. It keeps the order of a column's values, or else reverses it."""

    id: ClassVar[str]
    label: ClassVar[Message]
    short_label: ClassVar[Message]
    technical_name: ClassVar[Message]  # for a methods section
    summary: ClassVar[Message]
    when_to_use: ClassVar[Message]
    caveat: ClassVar[Message]
    parameters: ClassVar[tuple[Parameter, ...]] = ()
    presets: ClassVar[tuple[Preset, ...]] = ()
    # The keys of a lower and an upper end that are typed in the column's own units. `fit` gets
    # them as the earlier steps leave them: an entry for each sample, with NaN for an empty one.
    goalposts: ClassVar[tuple[str, str] | None] = None
    learns: ClassVar[Mapping[str, type]]  # float, or list for several
    changes_shape: ClassVar[bool] = False
    takes_arrays: ClassVar[bool] = True  # so that one call serves many groups
    learns_across_columns: ClassVar[bool] = False  # all columns with this step share its numbers
    learns_from_all_rows: ClassVar[bool] = False  # whatever the groups and the reference rows
    learned_note: ClassVar[Message | None] = None  # what a reader needs to use the learned numbers
    may_flatten: ClassVar[bool] = False  # its curve can get too flat to undo exactly
    holds_data: ClassVar[bool] = False  # it learns single values, not only summaries
    landmarks: ClassVar[Landmarks] = Landmarks.MEAN_AND_SD

    def objection(self, settings: Settings) -> Message | None:
        """Say why these settings cannot work on any column, if so."""
        return None

    def floor(self, settings: Settings) -> Floor | None:
        return None

    def reverses(self, settings: Settings, learned: Learned) -> bool | Flags:
        """Tell whether high values become low ones."""
        return bool(settings.get(LOWER_IS_BETTER.key))

    def is_sound(self, learned: Learned) -> bool:
        """Tell whether some column could have given these numbers, which come from a file."""
        return True

    def limits(self, settings: Settings, learned: Learned) -> tuple[float, float] | None:
        """Give the inputs beyond which all values get the same result, if there are such."""
        return None

    @abstractmethod
    def fit(self, samples: Samples, settings: Settings) -> Fits:
        """Learn from each sample. None is empty, and the floor admits all their values."""

    @abstractmethod
    def apply(self, values: Floats, settings: Settings, learned: Learned) -> Floats:
        """Scale values without scikit-learn. NaN stays NaN."""

    @abstractmethod
    def invert(self, values: Floats, settings: Settings, learned: Learned) -> Floats:
        """Turn scaled values back into the original units."""

    @abstractmethod
    def expression(
        self, x: str, settings: Settings, learned: Learned, syntax: Syntax
    ) -> str | None:
        """Spell `apply` for another program, or give None if it has no such form there."""

    @abstractmethod
    def formula(self, settings: Settings, learned: Learned | None = None) -> Message:
        """Write the arithmetic in words, or with a column's own numbers."""
