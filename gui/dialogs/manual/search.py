"""Finding the sections that answer a few typed words."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from gui.dialogs.manual.pages import Page, PageSection, Place

_ENDING = re.compile(r"(?<=[a-z]{4})(ations?|ing|ed|es|e|s)$")
_SMALL_WORDS = re.compile(
    "an?|and|are|can|do|does|for|how|i|in|is|it|my|of|on|or|should|the|to|what|which|why|with"
)
_ON_ARABIC_KEYBOARDS = str.maketrans("يك", "یک")
_TITLE_WORTH = 1.5  # where any number of mentions in the text comes to 1
_USUAL_LENGTH = 600  # letters. A longer section needs more mentions for the same score.
_GUIDE_WORTH = 2  # times the reference's, as most who search are beginners
_LEAST_SHARE = 0.1  # of the best score
_MOST_HITS = 30
_BEFORE, _AFTER = 10, 70  # letters of an excerpt, around the word


@dataclass(frozen=True)
class Hit:
    page: Page
    section: PageSection
    words: tuple[str, ...]

    @property
    def place(self) -> Place:
        return Place(self.page.path, self.section.anchor, self.words)

    @property
    def excerpt(self) -> str:
        onwards = self.page.sections[self.page.sections.index(self.section) :]
        text = next((s.text for s in onwards if s.text), "")  # a subheading may follow at once
        at = min(spans(self.words, text), default=(0, 0))[0]
        start, end = text.rfind(" ", 0, max(at - _BEFORE, 0)) + 1, text.find(" ", at + _AFTER)
        return "…" * bool(start) + (text[start:] if end < 0 else text[start:end] + "…")


def search(typed: str, guide: Iterable[Page], reference: Iterable[Page]) -> list[Hit]:
    """Give the best first. A rare word counts most, so a whole question can be typed."""
    parts = [
        (page, section, worth)
        for pages, worth in ((guide, _GUIDE_WORTH), (reference, 1))
        for page in pages
        for section in page.sections
    ]
    typed_words = re.findall(r"\w[\w-]*", _folded(typed))
    telling = [word for word in typed_words if not _SMALL_WORDS.fullmatch(word)] or typed_words
    words = tuple(_ENDING.sub("", word) for word in telling)
    scores = [0.0] * len(parts)
    for word in words:
        fits = [worth * _fit(word, section) for _, section, worth in parts]
        rarity = math.log(1 + len(parts) / max(sum(map(bool, fits)), 1))
        scores = [score + rarity * fit for score, fit in zip(scores, fits, strict=True)]
    least = _LEAST_SHARE * max(scores)
    ranked = sorted(zip(scores, parts, strict=True), key=lambda scored: -scored[0])[:_MOST_HITS]
    return [Hit(page, section, words) for score, (page, section, _) in ranked if score > least]


def spans(words: Sequence[str], text: str) -> Iterator[tuple[int, int]]:
    """Give where the text has words that start so, whatever their case and accents."""
    for word in words:
        start = re.escape(_folded(word))
        pattern = rf"{start}(?<!\w{start})\w*"  # with its letters first, it is found much sooner
        yield from (found.span() for found in re.finditer(pattern, _folded(text)))


def _fit(word: str, section: PageSection) -> float:
    mentions = len(list(spans([word], section.text)))
    in_text = mentions / (mentions + 0.5 + len(section.text) / _USUAL_LENGTH / 2)
    return in_text + _TITLE_WORTH * any(spans([word], section.title))


@cache
def _folded(text: str) -> str:
    """Keep one letter for each, so that a place in the result is that place in the text."""
    bare = "".join(unicodedata.normalize("NFD", letter)[0].lower() for letter in text)
    return bare.translate(_ON_ARABIC_KEYBOARDS).replace("iz", "is")  # normalize, as in America
