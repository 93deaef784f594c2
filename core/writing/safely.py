"""Writing a file so that a failure never leaves half of one."""

import errno
import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from core.base.memory import is_out_of_memory
from core.base.messages import Message, Refusal, error, excerpt, note, phrase
from core.table.origin import Origin

_LONGEST_QUOTED = 100
_OPEN_FILES = "/proc/self/fd"
_RESERVED_ON_WINDOWS = re.compile(
    r"""(?xi) ^(con|prn|aux|nul|com\d|lpt\d) \ * (\.|$)  # a device, even as nul.csv
    | [<>:"|?*]
    | [. ]$"""
)
_CAUSES = {
    errno.ENAMETOOLONG: phrase("the name is too long. Choose a shorter one"),
    errno.ELOOP: phrase("it is a link that leads back to itself. Choose another name"),
    errno.ENOSPC: phrase("the disk is full. Free some space, or choose another disk"),
    errno.ENOENT: phrase("its folder does not exist. Choose another folder"),
    errno.EISDIR: phrase("a folder has that name. Choose another name"),
    errno.EINVAL: phrase("that name cannot be used for an ordinary file. Choose another"),
    errno.EROFS: phrase("the disk is read-only. Choose another folder"),
    errno.EACCES: phrase(
        "it is open in another program, or it or its folder is read-only. Close it there, or "
        "choose another name or folder"
    ),
}
SAVED = note("Saved as {path}.").with_kind("saved")


def is_same_file(first: Path, second: Path) -> bool:
    """Whether writing to one would replace the other, by whatever links or detours."""
    try:
        real, other = (Path(os.path.realpath(path)) for path in (first, second))
        return real == other or real.samefile(other)
    except (OSError, ValueError):  # a file that is not there is no other
        return False


def check_not_source(source: Origin, target: Path) -> None:
    """Refuse a target that is the source file, under any of its names."""
    if isinstance(source, Path) and is_same_file(source, target):
        wording = phrase(
            "{file} is your original, which is never overwritten. Choose another name."
        )
        raise Refusal(error(wording, file=target.name))


def check_name(target: Path) -> None:
    """Refuse a name that no ordinary file can have."""
    is_reserved = sys.platform == "win32" and _RESERVED_ON_WINDOWS.search(target.name)
    if target.name in ("", "..") or "\0" in str(target) or is_reserved:
        raise _not_saved(target, _CAUSES[errno.EINVAL])


def remove(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as failure:
        wording = phrase("{file} could not be deleted ({cause}). Delete it yourself.")
        raise Refusal(error(wording, file=path.name, cause=failure.strerror)) from failure


def save_bytes(data: bytes | Iterable[bytes], target: Path, *sources: Origin) -> Message:
    """Save a file that is at hand or comes in pieces, and say how it went."""
    try:
        for source in sources:
            check_not_source(source, target)
        with atomic_write(target) as file:
            file.writelines([data] if isinstance(data, bytes) else data)
    except Refusal as refusal:
        return refusal.message
    return SAVED.with_values(path=target)


@contextmanager
def atomic_write(target: Path) -> Iterator[BinaryIO]:
    """Give a file beside the target, which takes the target's place only once it is whole."""
    check_name(target)
    real = Path(os.path.realpath(target))
    draft = real.parent / f".scalelab-{secrets.token_hex(4)}.tmp"
    try:
        older = _exists(real)
        if older:
            _check_replaceable(real)
        nameless = _nameless_in(real.parent)
        with nameless or draft.open("xb") as file:
            path = Path(_OPEN_FILES, str(file.fileno())) if nameless else draft
            if older:
                shutil.copymode(real, path)  # a private file stays private
            yield file
            file.flush()
            os.fsync(file.fileno())
            if nameless:  # only when given a folder, which it ignores, does link follow that path
                os.link(path, draft, src_dir_fd=file.fileno())
        draft.replace(real)
    except OSError as failure:
        # A library's own errors have no number, and need not be the disk's.
        if failure.errno in (None, errno.ENOMEM) and is_out_of_memory(failure):
            raise MemoryError from failure
        cause = _CAUSES.get(failure.errno or 0) or note(
            "{reason}. Try elsewhere", reason=failure.strerror or failure
        )
        raise _not_saved(target, cause) from failure
    finally:
        with suppress(OSError):
            draft.unlink()


def write_pieces(file: BinaryIO, pieces: Iterable[bytes | memoryview]) -> None:
    """Write, and have the disk start on each piece, so that little is left to wait for."""
    for piece in pieces:
        file.write(piece)
        if sys.platform == "linux":
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def _nameless_in(folder: Path) -> BinaryIO | None:
    """Open a file that vanishes if ScaleLab is killed, where the system and the disk have such."""
    if sys.platform == "linux" and Path(_OPEN_FILES).is_dir():
        with suppress(OSError):
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    return None


def _exists(path: Path) -> bool:
    """Unlike Path.exists, fail over a loop of links."""
    try:
        path.stat()
    except FileNotFoundError:
        return False
    return True


def _not_saved(target: Path, cause: Message) -> Refusal:
    name = target.name or str(target)
    shown = name if len(name) <= _LONGEST_QUOTED else excerpt(name)
    return Refusal(error("{file} was not saved: {cause}.", file=shown, cause=cause))


def _check_replaceable(older: Path) -> None:
    """Fail where a rename would succeed, yet replace what the user meant to keep."""
    if older.is_dir():
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    if not older.is_file():
        raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))
    if not os.access(older, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
