"""The parts of an xlsx or xlsm file: a ZIP archive of XML texts that link to each other."""

import posixpath
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from core.base import limits
from core.numbers.excel_codes import BUILT_IN

# What reading a damaged archive, or one of its parts, may raise.
DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ElementTree.ParseError


@dataclass(frozen=True)
class Link:
    key: str
    kind: str  # an address that ends in a word like /styles
    part: str


def check_unpacked_size(archive: zipfile.ZipFile, name: str) -> None:
    size = sum(member.file_size for member in archive.infolist())
    limits.check_bytes(name, size, limits.MAX_WORKBOOK_BYTES)


def parsed(archive: zipfile.ZipFile, part: str) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(archive.read(part))
    except (LookupError, ValueError) as failure:  # it is missing, or in an unknown encoding
        raise ElementTree.ParseError(part) from failure


def links_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def links_of(archive: zipfile.ZipFile, part: str) -> list[Link]:
    """Give a part's links to the parts that exist. The package's own are those of the part ''."""
    stored = {name.casefold(): name for name in archive.namelist()}
    if (listing := stored.get(links_part(part).casefold())) is None:
        return []
    links = []
    for link in parsed(archive, listing):
        target = posixpath.join("/", posixpath.dirname(part), link.get("Target", ""))
        if name := stored.get(posixpath.normpath(target).lstrip("/").casefold()):
            links.append(Link(link.get("Id", ""), link.get("Type", ""), name))
    return links


def link_to(archive: zipfile.ZipFile, part: str, kind: str) -> Link | None:
    return next((link for link in links_of(archive, part) if link.kind.endswith(f"/{kind}")), None)


def link_to_book(archive: zipfile.ZipFile) -> Link | None:
    """Find the part that lists the sheets. It is XML in neither xlsb nor ods."""
    link = link_to(archive, "", "officeDocument")
    return link if link and link.part.lower().endswith(".xml") else None


def sheet_part(path: Path, sheet: str) -> str | None:
    """Name the part that holds a sheet's cells, or give None for another kind of workbook."""
    if not zipfile.is_zipfile(path):
        return None
    with zipfile.ZipFile(path) as archive:
        if (book := link_to_book(archive)) is None:
            return None
        entries = parsed(archive, book.part).iterfind(".//{*}sheet")
        attributes = next((entry.items() for entry in entries if entry.get("name") == sheet), ())
        keys = [value for name, value in attributes if name.endswith("}id")]
        return next((link.part for link in links_of(archive, book.part) if link.key in keys), None)


def format_codes(styles: ElementTree.Element) -> list[str | None]:
    """Give the number format of each style that a cell can have, and None for General."""
    codes: dict[str | None, str] = {str(number): code for number, code in BUILT_IN.items()}
    for custom in styles.iterfind("{*}numFmts/{*}numFmt"):
        codes[custom.get("numFmtId")] = custom.get("formatCode", "")
    used = (codes.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return [None if code.lower() in ("", "general") else code for code in used]
