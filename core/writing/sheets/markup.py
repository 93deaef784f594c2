"""Adding to a workbook's XML as text, since a parser would write the rest back differently."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import ParseError
from xml.sax.saxutils import quoteattr

DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
PREFIX = r"(?:[\w.-]+:)?"
_ATTRIBUTES = r"""(?:\s+[\w.:-]+\s*=\s*(?:"[^"]*"|'[^']*'))*"""  # any number of name="value"


class Tag(NamedTuple):
    name: str
    attributes: Mapping[str, str]
    children: Sequence["Tag"] = ()

    def xml(self, prefix: str = "") -> str:
        stated = "".join(f" {key}={quoteattr(value)}" for key, value in self.attributes.items())
        inside, name = "".join(child.xml(prefix) for child in self.children), prefix + self.name
        return f"<{name}{stated}>{inside}</{name}>" if inside else f"<{name}{stated}/>"


def excel_length(text: str) -> int:
    """Count as Excel does, for which an emoji is two characters."""
    return len(text.encode("utf-16-le")) // 2


def start_tag(xml: str, name: str) -> re.Match[str] | None:
    pattern = rf"<(?P<prefix>{PREFIX}){name}(?P<attributes>{_ATTRIBUTES})\s*(?P<empty>/?)>"
    return re.search(pattern, xml)


def attributes_of(xml: str, name: str) -> dict[str, str]:
    """Give those of the first element of that name, as they are written."""
    start = start_tag(xml, name)
    return dict(re.findall(r"""([\w.:-]+)\s*=\s*["']([^"']*)""", start[0])) if start else {}


def with_attribute(xml: str, name: str, key: str, value: object) -> str:
    """Set it in the first element of that name."""
    if (start := start_tag(xml, name)) is None:
        raise ParseError(name)
    others = re.sub(rf"""\s+{key}\s*=\s*["'][^"']*["']""", "", start["attributes"])
    first, last = start.span("attributes")
    return f'{xml[:first]}{others} {key}="{value}"{xml[last:]}'


def appended(xml: str, parent: str, children: Sequence[Tag], count: int | None = None) -> str:
    """Add elements at the end of another, which then states that count of children."""
    xml = xml if count is None else with_attribute(xml, parent, "count", count)
    if (start := start_tag(xml, parent)) is None:
        raise ParseError(parent)
    prefix, attributes = start["prefix"], start["attributes"]
    closing, rest = f"</{prefix}{parent}", xml[start.end() :]
    inside, found, rest = ("", closing, f">{rest}") if start["empty"] else rest.partition(closing)
    if not found:
        raise ParseError(parent)
    added = "".join(child.xml(prefix) for child in children)
    return f"{xml[: start.start()]}<{prefix}{parent}{attributes}>{inside}{added}{closing}{rest}"


def without_elements(xml: str, name: str, attribute: str, values: str) -> str:
    """Take out the empty elements whose attribute matches a pattern."""
    marked = re.compile(rf"""\s{attribute}\s*=\s*["'](?i:{values})["']""")
    element = rf"<{PREFIX}{name}{_ATTRIBUTES}\s*(?:/>|>\s*</{PREFIX}{name}\s*>)"
    return re.sub(element, lambda found: "" if marked.search(found[0]) else found[0], xml)


def with_element(xml: str, root: str, name: str, after: Sequence[str] = ()) -> str:
    """Make sure that the root has that child, behind those that the schema puts before it."""
    if start_tag(xml, name):
        return xml
    xml = appended(xml, root, ())  # which opens a root that is empty
    start = start_tag(xml, root)
    assert start is not None
    ends = (re.search(rf"</{PREFIX}{other}\s*>|<{PREFIX}{other}\b[^<>]*/>", xml) for other in after)
    place = max([start.end(), *(end.end() for end in ends if end)])
    return f"{xml[:place]}<{start['prefix']}{name}/>{xml[place:]}"
