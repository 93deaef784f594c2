"""Bring the catalogues of translations up to date: `uv run python -m scripts.catalogues`."""

import ast
import io
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

from core.base.messages import Template
from gui.language.translate import CATALOGUES, LANGUAGES

ROOT = Path(__file__).parent.parent
# Babel's own header names a made-up translator. Our singular often says something else than our
# plural, so every language has both forms.
HEADER = r"""# ScaleLab's texts. Model-translated, and not reviewed by native speakers.
msgid ""
msgstr ""
"Language: {code}\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"

"""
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
            yield from (arg for arg in node.args[:1] if isinstance(arg, ast.Constant | ast.Tuple))


def texts() -> dict[Template, list[str]]:
    """Give every text to translate, with the files that use it."""
    found: dict[Template, list[str]] = {}
    for path in sources():
        nodes = marked(ast.parse(path.read_text(encoding="utf-8")))
        for node in sorted(nodes, key=lambda node: node.lineno):
            found.setdefault(ast.literal_eval(node), []).append(path.relative_to(ROOT).as_posix())
    return found


def update(code: str) -> None:
    """Add the new texts and drop those that are gone.

    A reworded text keeps its old translation as a draft, marked fuzzy, which the app does not show.
    """
    path = CATALOGUES / f"{code}.po"
    header = HEADER.format(code=code).encode()
    catalogue = read_po(io.BytesIO(path.read_bytes() if path.exists() else header))
    wanted = Catalog()
    for text, files in texts().items():
        wanted.add(text, locations=[(name, 0) for name in dict.fromkeys(files)])
    catalogue.update(wanted)
    with path.open("wb") as file:
        file.write(header)
        write_po(file, catalogue, 0, omit_header=True, ignore_obsolete=True, include_lineno=False)
    left = [text for text in catalogue if text.id and (text.fuzzy or not any(text.string or ""))]
    print(f"{code}: {len(left)} of {len(catalogue)} to translate")


if __name__ == "__main__":
    for code in LANGUAGES.keys() - {"en"}:
        update(code)
