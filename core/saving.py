"""Writing a file so that a failure never leaves half of one."""

import errno
import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from core.messages import Message, Refusal, error, note, phrase
from core.source import Origin

_CAUSES = {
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


def protect(source: Origin, target: Path) -> None:
    """Refuse a target that is the source file, under any of its names."""
    with suppress(OSError):  # a file that is not there is not the source
        if isinstance(source, Path) and target.samefile(source):
            raise Refusal(
                error(
                    "{file} is your original, which is never overwritten. Choose another name.",
                    file=target.name,
                )
            )


def save_bytes(data: bytes, target: Path, source: Origin) -> Message:
    """Save a small file, and say how it went."""
    try:
        protect(source, target)
        with replacing(target) as file:
            file.write(data)
    except Refusal as refusal:
        return refusal.message
    return note("Saved as {path}.", path=target)


@contextmanager
def replacing(target: Path) -> Iterator[BinaryIO]:
    """Give a file beside the target, which takes the target's place only once it is whole."""
    real = Path(os.path.realpath(target))
    draft = real.parent / f".scalelab-{secrets.token_hex(4)}.tmp"
    try:
        older = real.exists()
        if older:
            _check_replaceable(real)
        with draft.open("xb") as file:
            if older:
                shutil.copymode(real, draft)  # a private file stays private
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(real)
    except OSError as failure:
        cause = _CAUSES.get(failure.errno or 0) or note(
            "{reason}. Try elsewhere", reason=failure.strerror or failure
        )
        raise Refusal(
            error("{file} was not saved: {cause}.", file=target.name, cause=cause)
        ) from failure
    finally:
        with suppress(OSError):
            draft.unlink()


def write_ahead(file: BinaryIO, pieces: Iterable[bytes]) -> None:
    """Write, and have the disk start on each piece, so that little is left to wait for."""
    for piece in pieces:
        file.write(piece)
        if sys.platform == "linux":
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def _check_replaceable(older: Path) -> None:
    """Fail where a rename would succeed, yet replace what the user meant to keep."""
    if older.is_dir():
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    if not older.is_file():
        raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))
    if not os.access(older, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
