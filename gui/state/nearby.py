"""Finding the files beside the last one, where next month's mostly lies."""

import os
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

_ENTRIES_SEEN = 2000


def files_beside(recent: Sequence[Path], *, only_new: bool = False) -> list[Path]:
    """List the unopened files with the last one's folder and ending, the newest first.

    A new one is younger than that file, and is not named as a result of a recent one.
    """
    if not recent:
        return []
    last, times = recent[0], dict[Path, float]()
    with suppress(OSError), os.scandir(last.parent) as entries:
        for entry in islice(entries, _ENTRIES_SEEN):
            is_alike = Path(entry.name).suffix.lower() == last.suffix.lower()
            if is_alike and not entry.name.startswith((".", "~$")) and entry.is_file():
                times[Path(entry.path)] = entry.stat().st_mtime
    found = sorted(set(times).difference(recent), key=lambda path: (-times[path], path))
    if not only_new:
        return found
    results = tuple(f"{path.stem}_" for path in recent)
    return [p for p in found if times[p] >= times.get(last, 0) and not p.name.startswith(results)]
