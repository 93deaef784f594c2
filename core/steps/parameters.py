"""The kinds of parameter that a method can declare. Forms and command keys follow from them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from core.base.arrays import Floats
from core.base.messages import Joined, Message, Refusal, error, excerpt, phrase
from core.numbers.parse import read_typed_number

# Parameter values by key. Each has the type that its declaration gives it.
Settings = Mapping[str, Any]
BETWEEN_WORDS = re.compile("[/;]|, ")


@dataclass(frozen=True, kw_only=True)
class _Declaration:
    key: str
    label: Message
    help: Message
    advanced: bool = False  # a convention that most users never need to see
    for_controls: bool = False  # it is as rarely needed where a step learns from the first row
    heading: Message | None = None  # of a section of the form that starts here

    def _number(self, text: str) -> float:
        value = read_typed_number(text)
        if value is None:
            raise self._refuse(text, phrase("a number"))
        return value

    def _refuse(self, text: str, allowed: Message | Joined) -> Refusal:
        return Refusal(
            error(
                "The setting {key} cannot be {text}. Use {allowed}.",
                key=excerpt(self.key),
                text=excerpt(text),
                allowed=allowed,
            )
        )


@dataclass(frozen=True, kw_only=True)
class Switch(_Declaration):
    default: bool

    def accepts(self, value: object) -> bool:
        return isinstance(value, bool)

    def read(self, text: str) -> bool:
        if text.lower() not in ("true", "false"):
            raise self._refuse(text, _either(["true", "false"]))
        return text.lower() == "true"


@dataclass(frozen=True, kw_only=True)
class Number(_Declaration):
    default: float
    slider: tuple[float, float]  # typed values may lie beyond it
    notch: float

    def accepts(self, value: object) -> bool:
        return isinstance(value, float)

    def read(self, text: str) -> float:
        return self._number(text)


@dataclass(frozen=True, kw_only=True)
class OptionalNumber(_Declaration):
    """A number that may be empty, which is None."""

    default: None = None
    when_empty: Message | None = None  # what that means, unless the number is then learned

    def accepts(self, value: object) -> bool:
        return value is None or isinstance(value, float)

    def read(self, text: str) -> float | None:
        return self._number(text) if text else None


@dataclass(frozen=True, kw_only=True)
class Choice(_Declaration):
    default: str
    options: Mapping[str, Message]  # labels by value

    def accepts(self, value: object) -> bool:
        return isinstance(value, str) and value in self.options

    def read(self, text: str) -> str:
        if text.lower() not in self.options:
            raise self._refuse(text, _either(list(self.options)))
        return text.lower()


@dataclass(frozen=True, kw_only=True)
class NumberList(_Declaration):
    default: tuple[float, ...] = ()

    def accepts(self, value: object) -> bool:
        return isinstance(value, tuple) and all(isinstance(item, float) for item in value)

    def read(self, text: str) -> tuple[float, ...]:
        return tuple(map(self._number, _items(text)))


@dataclass(frozen=True, kw_only=True)
class WordList(_Declaration):
    example: Message
    default: tuple[str, ...] = ()

    def accepts(self, value: object) -> bool:
        return isinstance(value, tuple) and all(isinstance(item, str) for item in value)

    def read(self, text: str) -> tuple[str, ...]:
        return _items(text)


class PairList(WordList):
    """Pairs like `a = b`. With spaces around the signs, labels like n/s and <=50 stay whole."""

    def read(self, text: str) -> tuple[str, ...]:
        pairs = list[str]()
        for part in text.split(" / "):
            pairs += BETWEEN_WORDS.split(part) if part.count(_equals_in(part)) > 1 else [part]
        return tuple(filter(None, (pair.strip(" /;,") for pair in pairs)))


def sides_of(pair: str) -> tuple[str, str]:
    label, _, other = pair.partition(_equals_in(pair))
    return label.strip(), other.strip()


def _equals_in(text: str) -> str:
    return " = " if " = " in text else "="


@dataclass(frozen=True, kw_only=True)
class OtherColumn(_Declaration):
    """The position of a column whose own numbers a step uses. It is None until one is chosen."""

    key: str = "column"
    help: Message = field(default=phrase("Its numbers are taken as they are, before any step."))
    default: None = None

    def accepts(self, value: object) -> bool:
        return value is None or type(value) is int


def _items(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split("/"))))


def times(help: Message) -> Number:
    label = phrase("Multiply by")
    return Number(key="times", label=label, help=help, default=1.0, slider=(1, 1000), notch=1)


def times_objection(settings: Settings) -> Message | None:
    if settings["times"] > 0:
        return None
    return error("The number to multiply by must be above 0. Use 100, or 1.")


def _either(keys: list[str]) -> Joined:
    return Joined(keys, phrase(" or "))


def typed_or(typed: Floats | float | None, learned: Floats) -> Floats:
    """Give each sample an `OptionalNumber`, or what it learned where that is empty or NaN."""
    return learned if typed is None else np.where(np.isnan(typed), learned, typed)


@dataclass(frozen=True)
class Preset:
    """A usual choice of some settings, made with one click."""

    label: Message
    settings: Settings

    def matches(self, settings: Settings) -> bool:
        return all(settings[key] == value for key, value in self.settings.items())


Parameter = Switch | Number | OptionalNumber | Choice | NumberList | WordList | OtherColumn

LOWER_IS_BETTER = Switch(
    key="reverse",
    label=phrase("Lower is better"),
    help=phrase("Turns the scale round, so that the lowest value gets the highest result."),
    default=False,
)
SAME_LABELS = PairList(
    key="merge",
    label=phrase("Labels that mean the same"),
    help=phrase("The label before each equals sign counts as the one after it."),
    example=phrase("NY = New York / F = female"),
)
