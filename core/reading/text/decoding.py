"""A text file's bytes as text."""

import codecs
import io
import re
from collections.abc import Iterable
from itertools import chain, islice

from core.base.messages import Refusal, error
from core.table.read_options import ENCODINGS

_FOREIGN_WORD = re.compile(
    rb"""(?x) \0                                        # UTF-16
    | [\x80-\xff]{2}                                    # another script, or UTF-8
    | [\x81-\x9f\xc0-\xff][A-z] | [A-Za-z][\xc0-\xff]   # an accented letter beside a plain one"""
)


def guess_encoding(pieces: Iterable[bytes], name: str) -> str:
    """Ask chardet about the lines that hold words with accents, or in another script.

    It has no option to pass over digits, and takes a French table of numbers for Chinese or Thai.
    A lone £ it takes for the Polish Ł.
    """
    unusual = filter(_is_unusual, chain.from_iterable(map(io.BytesIO, filter(_is_unusual, pieces))))
    if not (first := next(unusual, b"")):
        return "utf-8"
    import chardet

    with_words = (line for line in chain([first], unusual) if _FOREIGN_WORD.search(line))
    encoding = chardet.detect(
        b"".join(islice(with_words, 2000)),
        include_encodings=[*ENCODINGS, "utf-8-sig", "utf-16"],
        empty_input_encoding="cp1252",
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise Refusal(
            error(
                "{file} is not a table: it holds a picture or other binary data, not text. Open "
                "a CSV, Excel, OpenDocument or Parquet file.",
                file=name,
            )
        )
    return encoding


def exact_encoding(encoding: str, opening: bytes) -> str:
    """Name the codec that leaves the byte-order mark in the text, so that export can keep it."""
    try:
        "".encode(encoding)
    except (LookupError, ValueError) as failure:
        message = error("There is no encoding named “{name}”. Try utf-8 or cp1252.", name=encoding)
        raise Refusal(message, "encoding") from failure
    codec = codecs.lookup(encoding).name.removesuffix("-sig")
    if codec == "utf-16":
        return "utf-16-be" if opening.startswith(codecs.BOM_UTF16_BE) else "utf-16-le"
    return codec


def undecodable(failure: UnicodeDecodeError, lines_read: int, encoding: str, name: str) -> Refusal:
    message = error(
        "Line {line} of {file} cannot be read as {encoding} text. Choose the encoding that "
        "the file was saved in.",
        line=lines_read + failure.object.count(b"\n", 0, failure.start) + 1,
        file=name,
        encoding=ENCODINGS.get(encoding, encoding),
    )
    return Refusal(message, "encoding")


def accented_word(text: str) -> str | None:
    """Pick a word that looks wrong if the encoding is."""
    accent = None if text.isascii() else re.search(r"[^\x00-\x7f\s]", text)
    if accent is None:
        return None
    around = text[max(accent.start() - 12, 0) : accent.end() + 12]
    return next(word for word in re.split(r'[\s,;|"]', around) if not word.isascii())


def _is_unusual(data: bytes) -> bool:
    return not data.isascii() or b"\0" in data
