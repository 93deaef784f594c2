"""Taking a workbook's digital signatures out of a copy, where Excel would call them invalid.

A signature of the macros alone still holds, and stays.
"""

import re
import zipfile
from collections.abc import Collection

from core.reading.sheets.package import link_to, links_of, links_part
from core.writing.sheets.markup import without_elements

_ORIGIN = "digital-signature/origin"


def signature_parts(archive: zipfile.ZipFile) -> set[str]:
    """Name the part that lists the signatures, the signatures, and their certificates."""
    if (origin := link_to(archive, "", _ORIGIN)) is None:
        return set()
    parts = [origin.part]
    for part in parts:
        links = (link for link in links_of(archive, part) if "/digital-signature/" in link.kind)
        parts += [link.part for link in links if link.part not in parts]
    return {*parts, *map(links_part, parts)}


def unsigned_links(links: str) -> str:
    return without_elements(links, "Relationship", "Type", f"[^<>]*/{_ORIGIN}")


def unsigned_types(types: str, parts: Collection[str]) -> str:
    names = "|".join(re.escape(f"/{part}") for part in parts)
    return without_elements(types, "Override", "PartName", names)
