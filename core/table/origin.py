"""Where a table comes from: a file, or text that has none."""

from dataclasses import dataclass
from pathlib import Path

from core.base.messages import Message


@dataclass(frozen=True)
class Snippet:
    """A table that has no file: pasted cells, or the first lines of a file."""

    text: str
    title: Message

    @property
    def name(self) -> str:
        """Its title in English, as the names of files do not depend on the language."""
        return str(self.title)


@dataclass(frozen=True)
class Paste(Snippet):
    """Cells from the clipboard, with the richer form that came beside their text."""

    html: str = ""
    xml: str = ""  # Excel's
    is_from_spreadsheet: bool = False


Origin = Path | Snippet


def title_of(origin: Origin) -> Message:
    return origin.title if isinstance(origin, Snippet) else Message("{file}", {"file": origin.name})
