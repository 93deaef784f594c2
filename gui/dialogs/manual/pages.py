"""The manual's pages, their sections, and the places that a link can lead to."""

import posixpath
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache

from resources import MANUAL

_GUIDE = "jobs", "choosing", "again", "reading", "glossary"  # after the first job
_CODE_OR_HEADING = re.compile(r"(?ms)^```.*?^```|^(#+) ([^\n]*)")
_PICTURE = re.compile(r"!\[[^]]*\]\(([^)]*)\)")
_LINK = re.compile(r"\[([^]]*)\]\([^)]*\)")
_DIV = re.compile(r"(?m)^</?div.*")  # from which GitHub takes a page's direction
_MARKUP = re.compile(r"(?m)<!--.*?-->|^```.*|^[-|: ]+$|^(\d+\.|-) |[*`]")


@dataclass(frozen=True)
class Place:
    page: str  # its path under docs/
    anchor: str = ""
    marked: tuple[str, ...] = ()  # the words to point out there

    def reached_by(self, path: str, anchor: str) -> "Place":
        """Give where a link on this page leads."""
        beside = posixpath.join(posixpath.dirname(self.page), path)
        return Place(posixpath.normpath(beside) if path else self.page, anchor)


@dataclass(frozen=True)
class PageSection:
    title: str
    level: int
    anchor: str
    text: str  # without markup


@dataclass(frozen=True)
class Page:
    path: str
    markdown: str  # without the HTML that only GitHub needs
    sections: tuple[PageSection, ...]

    @property
    def title(self) -> str:
        return self.sections[0].title

    @property
    def is_reference(self) -> bool:
        return self.path.startswith("reference/")

    @property
    def pictures(self) -> list[str]:
        """Their paths, as the page writes them."""
        return _PICTURE.findall(self.markdown)

    @property
    def language(self) -> str:
        """A translation is named like first-job.fr.md."""
        return self.path.removesuffix(".md").partition(".")[2] or "en"


def first_job(language: str) -> Place:
    translated = f"guide/first-job.{language}.md"
    return Place(translated if (MANUAL / translated).is_file() else "guide/first-job.md")


def guide(language: str) -> list[Page]:
    return [read(first_job(language).page), *(read(f"guide/{name}.md") for name in _GUIDE)]


def reference() -> list[Page]:
    pages = (read(f"reference/{file.name}") for file in (MANUAL / "reference").glob("*.md"))
    return sorted(pages, key=lambda page: page.title)


@cache
def read(path: str) -> Page:
    markdown = _DIV.sub("", (MANUAL / path).read_text(encoding="utf-8"))
    headings = [found for found in _CODE_OR_HEADING.finditer(markdown) if found[1]]
    ends = [*(heading.start() for heading in headings[1:]), len(markdown)]
    sections, taken = [], Counter[str]()
    for heading, end in zip(headings, ends, strict=True):
        title = _plain(heading[2])
        anchor = anchor_of(title)
        unique = f"{anchor}-{taken[anchor]}" if taken[anchor] else anchor
        taken[anchor] += 1
        text = _plain(markdown[heading.end() : end])
        sections.append(PageSection(title, len(heading[1]), unique, text))
    return Page(path, markdown, tuple(sections))


def anchor_of(title: str) -> str:
    """As GitHub names a heading, so that one link serves there and here."""
    return re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")


def _plain(markdown: str) -> str:
    text = _MARKUP.sub("", _LINK.sub(r"\1", _PICTURE.sub("", markdown)))
    return " ".join(text.replace("|", " ").split())
