"""The folder that holds a session for each of the files that were worked on last."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from core.base.messages import Refusal, error
from core.reuse.session import Session
from core.reuse.session_file import Unreadable, session_bytes, session_in
from core.writing.safely import remove, replacing

MOST_FILES = 200
MOST_BYTES = 50 * 10**6  # for all of them together
_ENDING = ".json.gz"
_DRAFTS = ".scalelab-*.tmp"  # which a crash may leave
_TOO_LARGE = error("It would take more than {limit} MB.", limit=MOST_BYTES // 10**6)
_NO_FOLDER = error("The folder {folder} cannot be made ({cause}).")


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

    def save(self, source: Path, session: Session) -> None:
        """Replace the file's record whole, and drop the oldest others if there is no room."""
        data = session_bytes(session)
        if len(data) > MOST_BYTES:
            self.forget(source)  # or older work would come back as if it were the latest
            raise Refusal(_TOO_LARGE)
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)  # corrections are data
        except OSError as failure:
            raise Refusal(_NO_FOLDER.about(folder=self.folder, cause=failure.strerror)) from failure
        with replacing(record := self._record_of(source)) as file:
            file.write(data)
        with suppress(OSError):  # another window may be making room too
            self._make_room(record)

    def forget(self, source: Path) -> None:
        if os.path.lexists(record := self._record_of(source)):
            remove(record)

    def clear(self) -> None:
        for path in (*self.folder.glob(f"*{_ENDING}"), *self.folder.glob(_DRAFTS)):
            remove(path)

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
