"""What every method declares and does, be it a scaler, a fill or a step across each row."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import partial
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from core.base.arrays import Floats, Mask
from core.base.messages import Message, Refusal, error, excerpt, note, phrase
from core.numbers.format import format_number
from core.steps.block import Block, Series, Training
from core.steps.form import Arithmetic, ColumnCode, Form, StepNumbers, Value
from core.steps.parameters import LOWER_IS_BETTER, Parameter, Preset, Settings
from core.steps.samples import Samples
from core.steps.syntax import Syntax
from core.steps.transformers import Transformers

# The numbers that a method learned from one set of values. Each may be an array, or a list may be
# `Curves`, that gives every value its own. A parameter that names a column adds that column's too.
Learned = Mapping[str, Any]
_TAKES_ANY_NUMBER = phrase("Use Yeo-Johnson, which takes any number.")
_TOO_FAR = note("It lies too far from the learned range, so check it for a slip.")
_NO_FORM = error(
    "{column} uses {method}, which cannot be written in this form. Choose Python, or another "
    "method."
)
NO_TRANSFORMER = note(
    "scikit-learn has no transformer that does the same. Choose Python, or another method."
)


def floats(*keys: str) -> Mapping[str, type]:
    """Declare that a method learns one number under each key."""
    return dict.fromkeys(keys, float)


class Family(Enum):
    """The headings of the methods, in the order in which their steps usually come."""

    DROP = phrase("Drop poor columns"), phrase("Empty, constant or unsteady ones")
    FILL = phrase("Fill blanks"), phrase("So that every row has a number")
    COMPARE = phrase("Compare"), phrase("With other rows, or another column")
    ROWS = phrase("Normalise each row"), phrase("Across its columns")
    SHAPE = phrase("Change the shape"), phrase("For a long tail or extremes")
    SCALE = phrase("Scale"), phrase("New units, same shape")
    LABELS = phrase("Labels to numbers"), phrase("For a model, which takes no text")

    def __init__(self, label: Message, purpose: Message) -> None:
        self.label = label
        self.purpose = purpose

    @property
    def changes_values(self) -> bool:
        """Filling blanks and dropping columns leave the numbers that are there in their units."""
        return self not in (Family.FILL, Family.DROP)


@dataclass(frozen=True)
class Fits:
    """What was learned from some samples, with an entry for each."""

    learned: Mapping[str, NDArray[Any]]
    # Whom each remark is about. Its template may name the {column}. An error fails those samples.
    remarks: Mapping[Message, Mask] = field(default_factory=dict)

    @classmethod
    def concatenate(cls, fits: Sequence[tuple[Learned, Message | None]]) -> "Fits":
        """Join the numbers and remarks of samples that were fitted one by one."""
        learned = {key: _as_array([numbers[key] for numbers, _ in fits]) for key in fits[0][0]}
        remarks = {remark for _, remark in fits if remark}
        whom = {remark: np.array([made is remark for _, made in fits]) for remark in remarks}
        return cls(learned, whom)

    def expanded(self, sets: Mask) -> "Fits":
        """Give them as those of the marked sets among more, of which the others have nothing."""

        def among_all(values: NDArray[Any], nothing: object) -> NDArray[Any]:
            spread = np.full(len(sets), nothing, values.dtype)
            spread[sets] = values
            return spread

        return Fits(
            {key: among_all(values, None) for key, values in self.learned.items()},
            {remark: among_all(whom, False) for remark, whom in self.remarks.items()},
        )


def _as_array(values: Sequence[float | list[float] | None]) -> NDArray[Any]:
    """Hold a number, or an array of them, for each sample. None stands for nothing learned."""
    if any(isinstance(value, list) for value in values):
        curves = (None if value is None else np.array(value, float) for value in values)
        return np.fromiter(curves, object, len(values))
    return np.array(values, float)


@dataclass(frozen=True)
class Domain:
    """The lowest input that a method takes, and for a few the one that all must stay below."""

    value: float
    included: bool
    ceiling: float | None = None  # never included
    advice: Message = _TAKES_ANY_NUMBER  # the next step, for a column that does not fit

    @property
    def need(self) -> Message:
        low = format_number(self.value)
        if self.ceiling is not None:
            high = format_number(self.ceiling)
            return note("needs values above {low} and below {high}", low=low, high=high)
        if self.included:
            return note("needs values of {low} or more", low=low)
        return note("needs values above {low}", low=low)

    def admits(self, values: Floats) -> Mask:
        above = values >= self.value if self.included else values > self.value
        return above if self.ceiling is None else above & (values < self.ceiling)


@dataclass(frozen=True)
class Usage:
    """How a step was used, for its sentence in a report."""

    rows: Message | None  # in words, if it learned only from some
    is_grouped: bool
    is_first: bool
    filled_count: int


class Landmarks(Enum):
    """The centre and spread that best show what a method does."""

    MEAN_AND_SD = auto()
    MEDIAN_AND_QUARTILES = auto()


class Method(ABC):
    """One kind of step. Most need only `fit` and `apply`, which know nothing of groups."""

    id: ClassVar[str]
    family: ClassVar[Family]
    label: ClassVar[Message]
    short_label: ClassVar[Message]
    technical_name: ClassVar[Message]  # for a methods section
    summary: ClassVar[Message]
    when_to_use: ClassVar[Message]
    caveat: ClassVar[Message | None] = None
    parameters: ClassVar[tuple[Parameter, ...]] = ()
    presets: ClassVar[tuple[Preset, ...]] = ()
    ends: ClassVar[tuple[str, str] | None] = None  # the keys for a column's lowest and highest
    # Whether those are in the column's own units. `fit` then gets them as the earlier steps leave
    # them: an entry for each sample, with NaN for an empty one.
    ends_in_data_units: ClassVar[bool] = False
    learns: ClassVar[Mapping[str, type]] = floats()  # float, or list for several
    learned_note: ClassVar[Message | None] = None  # what a reader needs to use the learned numbers
    landmarks: ClassVar[Landmarks] = Landmarks.MEAN_AND_SD

    # A scaler follows the plan's reference rows, and advice and trials put others in its place.
    is_scaler: ClassVar[bool] = True
    # A value's result follows from it alone, in the same order or the reverse. Sorted values then
    # stay sorted, which spares a sort for each step.
    is_monotonic: ClassVar[bool] = True
    is_invertible: ClassVar[bool] = True
    changes_shape: ClassVar[bool] = False
    merges_values: ClassVar[bool] = False  # on purpose
    may_flatten: ClassVar[bool] = False  # its curve can get too flat to undo exactly
    holds_data: ClassVar[bool] = False  # it learns single values, not only summaries
    takes_labels: ClassVar[bool] = False  # each as its place in their sorted list
    makes_columns: ClassVar[bool] = False  # 0/1 columns, one for each of its learned `values`
    learns_across_columns: ClassVar[bool] = False  # so it gets all its columns in one block
    works_across_columns: ClassVar[bool] = False  # likewise, and a cell's result needs its row
    takes_weights: ClassVar[bool] = False  # its samples then have the rows' case weights
    learns_by_group: ClassVar[bool] = True
    applies_by_group: ClassVar[bool] = True
    learns_from_all_rows: ClassVar[bool] = False  # as a first step, whatever the plan's rules

    def short_label_for(self, settings: Settings) -> Message:
        """Name it in a word or two that are true of these settings."""
        return self.short_label

    def summary_for(self, settings: Settings) -> Message:
        """Say in a sentence what it does with these settings."""
        return self.summary

    def on_first_row(self, settings: Settings) -> tuple[Message, Message] | None:
        """Give its summary and its formula, if they differ where it learns from the first row."""
        return None

    def objection(self, settings: Settings) -> Message | None:
        """Say why these settings cannot work on any column, if so."""
        return None

    def is_learning(self, settings: Settings) -> bool:
        return bool(self.learns)

    def admits_labels(self, settings: Settings) -> bool:
        return self.takes_labels

    def follows_time(self, settings: Settings) -> bool:
        """Whether `apply_in_order` does its work, as a result needs its neighbours in time."""
        return False

    def needs_times(self, settings: Settings) -> bool:
        """Whether it also matters how far apart those are."""
        return False

    def domain(self, settings: Settings) -> Domain | None:
        return None

    def reverses(self, settings: Settings, learned: Learned) -> bool | Mask:
        """Tell whether high values become low ones."""
        return bool(settings.get(LOWER_IS_BETTER.key))

    def is_valid(self, learned: Learned) -> Mask | bool:
        """Tell which sets of a file's numbers could be real. Lists come one set at a time."""
        return True

    def limits(self, settings: Settings, learned: Learned) -> tuple[float, float] | None:
        """Give the inputs beyond which all values get the same result, if there are such."""
        return None

    def drops(self, learned: Learned) -> Mask | bool:
        """Tell which columns go no further."""
        return False

    def result_labels(self, settings: Settings) -> Sequence[str]:
        """Give the words that are exported for the results 1, 2, 3 and so on, if any."""
        return ()

    def fit(self, samples: Samples, settings: Settings) -> Fits:
        """Learn from each sample. None is empty, and the floor admits all their values."""
        return Fits({})

    def fit_block(self, training: Training, settings: Settings) -> Fits:
        """Learn for each group of each column in turn. A monotonic method is not asked."""
        return self.fit_where_possible(training.samples(training.rows), settings)

    def fit_where_possible(self, samples: Samples, settings: Settings) -> Fits:
        has_values = samples.counts > 0
        if not has_values.any():
            kinds = {key: float if kind is float else object for key, kind in self.learns.items()}
            return Fits({key: np.full(len(samples), None, kind) for key, kind in kinds.items()})
        present = replace(samples, counts=samples.counts[has_values])
        return self.fit(present, settings).expanded(has_values)

    def apply(self, values: Floats, settings: Settings, learned: Learned) -> Floats:
        """Convert values without scikit-learn. NaN stays NaN."""
        return values

    def apply_block(self, block: Block, settings: Settings, learned: Learned) -> Block:
        """For a method that needs to know more of the cells than their numbers."""
        return block.with_values(self.apply(block.values, settings, learned))

    def apply_in_order(self, block: Block, settings: Settings, series: Series) -> Block:
        """Convert whole columns, whose rows come group by group, each in time order."""
        return block

    def invert(self, values: Floats, settings: Settings, learned: Learned) -> Floats:
        """Turn results back into what the step got."""
        return values

    def why_no_result(
        self, row: Floats, settings: Settings, learned: Learned
    ) -> tuple[Message, int]:
        """Give the reason for one row, and the place in it of the {name} that is to blame."""
        return _TOO_FAR, 0

    def expression(
        self, x: str, settings: Settings, learned: Learned, syntax: Syntax
    ) -> str | None:
        """Spell `apply` for another program, or give None if it has no such form there."""
        return None

    def code(
        self, form: Form, columns: Sequence[ColumnCode], step: StepNumbers
    ) -> list[ColumnCode]:
        """Write the step in another language. Most methods need only their `expression`."""
        syntax, domain = form.syntax, self.domain(step.settings)

        def spelled(line: int, group: int, x: str) -> str:
            result = self.expression(x, step.settings, step.of(line, group), syntax)
            if result is None:
                name = excerpt(columns[line].name)
                raise Refusal(_NO_FORM.with_values(column=name, method=self.short_label))
            if domain is None:
                return result
            above = ">=" if domain.included else ">"
            return syntax.only_if(f"{x} {above} {syntax.number(domain.value)}", result)

        def arithmetic(line: int) -> Arithmetic:
            groups = np.flatnonzero(step.known[line]).tolist()
            chains = {group: (partial(spelled, line, group),) for group in groups}
            return Arithmetic(step.by, chains, tuple(step.operands.values()))

        def blanked(column: ColumnCode, key: str) -> Value:
            before = form.only_if(step.has_no_stray[key](), form.value_of(column))
            return form.named(syntax.where(form.has(step.operands[key]), form.blank, before))

        return [
            replace(
                form.then(column, arithmetic(line)),
                blanked=(*column.blanked, *(partial(blanked, column, k) for k in step.operands)),
            )
            for line, column in enumerate(columns)
        ]

    def transformers(self, settings: Settings, learned: Learned) -> Transformers:
        """Spell it for scikit-learn. Of `learned`, use only what a refit should not change."""
        return NO_TRANSFORMER

    def sentence(self, settings: Settings, usage: Usage) -> Message | None:
        """Say what it did, where its technical name and its formula would read badly."""
        return None

    @abstractmethod
    def formula(self, settings: Settings, learned: Learned | None = None) -> Message:
        """Write the arithmetic in words, or with a column's own numbers. Columns are named."""
