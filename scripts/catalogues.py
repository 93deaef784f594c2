"""Bring the catalogues of translations up to date: `uv run python -m scripts.catalogues`."""

import ast
from collections.abc import Iterator
from pathlib import Path

import polib

from core.base.messages import Template
from gui.language.translate import CATALOGUES, LANGUAGES

ROOT = Path(__file__).parent.parent
MARKERS = "phrase", "note", "warning", "error", "tr"


def sources() -> list[Path]:
    """Give the files whose texts the window may show."""
    return sorted(
        path for name in ("core", "gui", "resources") for path in (ROOT / name).rglob("*.py")
    )


def marked(tree: ast.AST) -> Iterator[ast.expr]:
    """Give the literal texts, and pairs of texts, that are marked for translation."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in MARKERS:
            yield from (own for own in node.args[:1] if isinstance(own, ast.Constant | ast.Tuple))


def texts() -> dict[Template, list[str]]:
    """Give every text to translate, with the files that use it."""
    found: dict[Template, list[str]] = {}
    for path in sources():
        nodes = marked(ast.parse(path.read_text(encoding="utf-8")))
        for node in sorted(nodes, key=lambda own: own.lineno):
            found.setdefault(ast.literal_eval(node), []).append(path.relative_to(ROOT).as_posix())
    return found


def update(code: str) -> None:
    """Add the new texts untranslated, and drop those that are gone."""
    path = CATALOGUES / f"{code}.po"
    old = {_key(entry): entry for entry in polib.pofile(path)} if path.exists() else {}
    catalogue = polib.POFile(wrapwidth=0)
    catalogue.header = "ScaleLab's texts. Model-translated, and not reviewed by native speakers."
    catalogue.metadata = {
        "Language": code,
        "Content-Type": "text/plain; charset=UTF-8",
        # Our singular often says something else than our plural, so every language needs both.
        "Plural-Forms": "nplurals=2; plural=(n != 1);",
    }
    for text, files in texts().items():
        entry = old.get(text) or _untranslated(text)
        entry.occurrences = [(name, "") for name in dict.fromkeys(files)]
        catalogue.append(entry)
    catalogue.save(str(path), newline="\n")
    print(f"{code}: {len(catalogue.untranslated_entries())} of {len(catalogue)} to translate")


def _key(entry: polib.POEntry) -> Template:
    return (entry.msgid, entry.msgid_plural) if entry.msgid_plural else entry.msgid


def _untranslated(text: Template) -> polib.POEntry:
    if isinstance(text, str):
        return polib.POEntry(msgid=text)
    return polib.POEntry(msgid=text[0], msgid_plural=text[1], msgstr_plural={0: "", 1: ""})


if __name__ == "__main__":
    for code in LANGUAGES.keys() - {"en"}:
        update(code)
