"""What an SPSS or Stata file declares that pyreadstat does not give."""

import re
import struct
from collections.abc import Iterator
from io import SEEK_CUR
from typing import BinaryIO

from core.base.messages import Message, phrase

_RESPONSE_SETS = phrase("multiple response sets")
_ATTRIBUTES = phrase("custom attributes")
_ROLES = phrase("the variables' roles")
_BY_SPSS_RECORD = {
    5: phrase("variable sets"),
    6: phrase("the dates defined for time series"),
    7: _RESPONSE_SETS,
    17: _ATTRIBUTES,
    19: _RESPONSE_SETS,
}
_VARIABLE_NOTES = phrase("notes on variables")
_SETTINGS = phrase("settings such as xtset and svyset")
_VARIABLE, _VALUE_LABELS, _LABELLED, _NOTES, _EXTENSION = 2, 3, 4, 6, 7
_ATTRIBUTES_OF_VARIABLES = 18


def spss_declarations(file: BinaryIO) -> tuple[int | None, list[Message]]:
    """Give the case weight's place among the numeric variables, and the parts that are not read."""
    header = file.read(176)
    order = "<" if header[64] else ">"

    def wholes(count: int) -> tuple[int, ...]:
        return struct.unpack(f"{order}{count}i", file.read(4 * count))

    def skip(size: int) -> None:
        file.seek(max(size, 0), SEEK_CUR)

    are_numbers, unread = list[bool](), list[Message]()  # the first, for each 8 bytes of a row
    while _VARIABLE <= (record := wholes(1)[0]) <= _EXTENSION:
        if record == _VARIABLE:
            width, has_label, missing, *_ = wholes(7)
            are_numbers.append(not width)
            skip((-(-wholes(1)[0] // 4) * 4 if has_label else 0) + 8 * abs(missing))
        elif record == _VALUE_LABELS:
            for _ in range(wholes(1)[0]):
                skip(file.read(9)[8] // 8 * 8 + 7)
        elif record in (_LABELLED, _NOTES):
            skip(wholes(1)[0] * (4 if record == _LABELLED else 80))
        else:
            kind, size, count = wholes(3)
            unread += _parts_in(kind, file.read(max(size * count, 0)))
    (slot,) = struct.unpack_from(f"{order}i", header, 76)
    is_weighted = 0 < slot <= len(are_numbers) and are_numbers[slot - 1]
    return sum(are_numbers[: slot - 1]) if is_weighted else None, list(dict.fromkeys(unread))


def _parts_in(kind: int, data: bytes) -> Iterator[Message]:
    if kind in _BY_SPSS_RECORD and data.strip(b"\0 \n"):
        yield _BY_SPSS_RECORD[kind]
    elif kind == _ATTRIBUTES_OF_VARIABLES:  # SPSS gives every variable the role 0
        for name, value in re.findall(rb"([^:()]+)\(('.*?')\n\)", data, re.DOTALL):
            if (name, value) != (b"$@Role", b"'0'"):
                yield _ROLES if name == b"$@Role" else _ATTRIBUTES


def stata_declarations(file: BinaryIO) -> list[Message]:
    """Name the parts that are not read, in a file from Stata 13 or later."""
    opening = file.read(1000)
    header = re.match(
        rb"<stata_dta>.*?(\d+)</release><byteorder>(.).*?</header><map>", opening, re.S
    )
    if not header:
        return []
    order, size = "<" if header[2] == b"L" else ">", 33 if header[1] == b"117" else 129
    start, end = struct.unpack_from(f"{order}14Q", opening, header.end())[8:10]
    file.seek(start)
    pattern = rb"<ch>.{4}(.{%d})(.{%d}).*?</ch>" % (size, size)
    unread = []
    for fields in re.findall(pattern, file.read(max(end - start, 0)), re.DOTALL):
        owner, name = (field.partition(b"\0")[0] for field in fields)
        if re.fullmatch(rb"note\d+", name):
            unread += [] if owner == b"_dta" else [_VARIABLE_NOTES]
        elif not name.startswith(b"_lang_"):  # most files have these, for their one language
            unread.append(_SETTINGS)
    return list(dict.fromkeys(unread))
