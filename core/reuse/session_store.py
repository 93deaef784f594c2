"""The folder that holds a session for each of the files that were worked on last."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes

from core.base.messages import Refusal, error
from core.recipe.recipe import Recipe
from core.reuse.session import Session
from core.reuse.session_file import Unreadable, session_bytes, session_in
from core.reuse.session_summary import SessionSummary, digest_of
from core.writing.safely import atomic_write, remove

MOST_FILES = 200
MOST_BYTES = 50 * 10**6  # for all of them together
_ENDING, _SUMMARY_ENDING = ".json.gz", ".summary.json"
_DRAFTS = ".scalelab-*.tmp"  # which a crash may leave
_TOO_LARGE = error("It would take more than {limit} MB.", limit=MOST_BYTES // 10**6)
_NO_FOLDER = error("The folder {folder} cannot be made ({cause}).")


class Training(NamedTuple):
    file: Path
    numbers: str  # the digest of those that it gave


@dataclass(frozen=True)
class SessionStore:
    folder: Path

    def load(self, source: Path) -> Session | None:
        """Give the file's session if it has one, or raise `Unreadable`."""
        try:
            data = self._record_of(source).read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as failure:
            raise Unreadable from failure
        return session_in(data)

    def gone(self) -> dict[Path, SessionSummary]:
        """Give the remembered files that are no longer there, as they may have a new name."""
        paths = ((_path_in(summary), summary) for summary in self._summaries() if summary.path)
        return {path: summary for path, summary in paths if not os.path.lexists(path)}

    def move(self, former: Path, source: Path) -> None:
        with suppress(OSError, Refusal):  # the next change writes a record anyway
            summary = self._summary_of(former)
            self._record_of(former).replace(self._record_of(source))
            self.forget(former)
            self._save_summary(source, summary)

    def outdated_recipes(self) -> set[str]:
        """Give the digests of the recipes that were saved before a correction."""
        saved = (item for summary in self._summaries() for item in summary.recipes.items())
        return {digest for digest, recipe in saved if recipe.is_outdated}

    def training_of(self, recipe: Path) -> Training | None:
        """Say what a recipe without its numbers learned from, if it was saved here."""
        with suppress(OSError):
            digest, saved_at = digest_of(recipe), recipe.stat().st_mtime_ns
            for summary in self._summaries():
                saved = summary.recipes.get(digest)
                if saved and saved.numbers and saved.saved_at == saved_at:
                    return Training(_path_in(summary), saved.numbers)
        return None

    def note_recipe(self, source: Path, session: Session, path: Path, recipe: Recipe) -> None:
        """Note what a recipe learned from. Any record stays, as it may be another window's."""
        if not os.path.lexists(self._record_of(source)):
            self.save(source, session)
        summary = self._summary_of(source)
        with suppress(OSError):  # it is gone again
            summary.add(path, recipe, session)
        self._save_summary(source, summary)

    def save(self, source: Path, session: Session) -> None:
        """Replace the file's record whole, and drop the oldest others if there is no room."""
        data = session_bytes(session)
        if len(data) > MOST_BYTES:
            self.forget(source)  # or older work would come back as if it were the latest
            raise Refusal(_TOO_LARGE)
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)  # corrections are data
        except OSError as failure:
            raise Refusal(
                _NO_FOLDER.with_values(folder=self.folder, cause=failure.strerror)
            ) from failure
        with atomic_write(record := self._record_of(source)) as file:
            file.write(data)
        summary = self._summary_of(source)
        summary.follow(session)
        self._save_summary(source, summary)
        with suppress(OSError):  # another window may be making room too
            self._make_room(record)

    def forget(self, source: Path) -> None:
        for path in (record := self._record_of(source), _summary_beside(record)):
            if os.path.lexists(path):
                remove(path)

    def clear(self) -> None:
        for pattern in (f"*{_ENDING}", f"*{_SUMMARY_ENDING}", _DRAFTS):
            for path in list(self.folder.glob(pattern)):
                remove(path)

    def _summaries(self) -> Iterator[SessionSummary]:
        return map(_summary_at, self.folder.glob(f"*{_SUMMARY_ENDING}"))

    def _summary_of(self, source: Path) -> SessionSummary:
        return _summary_at(_summary_beside(self._record_of(source)))

    def _save_summary(self, source: Path, summary: SessionSummary) -> None:
        summary.path = quote(os.fsencode(source.absolute()))
        with suppress(OSError):  # it was moved while it was open
            summary.size = source.stat().st_size
        with atomic_write(_summary_beside(self._record_of(source))) as file:
            file.write(summary.model_dump_json().encode())

    def _record_of(self, source: Path) -> Path:
        try:
            real = os.path.realpath(source)
        except ValueError:  # no file has such a name, as reading it will say
            real = str(source)
        name = hashlib.sha256(os.fsencode(os.path.normcase(real))).hexdigest()[:32]
        return self.folder / (name + _ENDING)

    def _make_room(self, newest: Path) -> None:
        found = {path: path.stat() for path in self.folder.glob(f"*{_ENDING}")}
        by_age = sorted(found, key=lambda path: (path != newest, -found[path].st_mtime_ns))
        size = 0
        for place, path in enumerate(by_age):
            size += found[path].st_size
            if place >= MOST_FILES or size > MOST_BYTES:
                path.unlink()
                _summary_beside(path).unlink(missing_ok=True)


def _summary_beside(record: Path) -> Path:
    return record.with_name(record.name.removesuffix(_ENDING) + _SUMMARY_ENDING)


def _summary_at(path: Path) -> SessionSummary:
    try:
        return SessionSummary.model_validate_json(path.read_bytes())
    except (OSError, ValueError):
        return SessionSummary()


def _path_in(summary: SessionSummary) -> Path:
    return Path(os.fsdecode(unquote_to_bytes(summary.path)))
