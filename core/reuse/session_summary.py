"""What must be known of every remembered file at once, without reading all their records."""

import hashlib
from pathlib import Path

from pydantic import BaseModel

from core.recipe.recipe import Recipe
from core.recipe.writing import digest_of_numbers
from core.reuse.row_hashes import has_most_of
from core.reuse.session import Session
from core.table.table import Table

_RECIPES_KEPT = 30


class _SavedRecipe(BaseModel):
    fingerprint: str  # of the table that it learned from
    edits: str
    is_outdated: bool = False
    numbers: str = ""  # their digest, if its file may lack them
    saved_at: int = 0  # tells it from another table's recipe of the same steps, and so bytes


class SessionSummary(BaseModel):
    path: str = ""  # quoted, as a file's name need not be Unicode
    size: int | None = None
    names: str = ""  # their digest
    sample: tuple[int, ...] = ()
    recipes: dict[str, _SavedRecipe] = {}  # by the digests of their files

    def follow(self, session: Session) -> None:
        """Call a recipe outdated if its table was corrected since. Undo makes it current again."""
        self.names, self.sample = _digest(session.outline.names), session.sample
        for recipe in self.recipes.values():
            if recipe.fingerprint == session.fingerprint:
                recipe.is_outdated = bool(session.edits) and recipe.edits != _edits_of(session)

    def resembles(self, table: Table) -> bool:
        return self.names == _digest(table.names) and has_most_of(table, self.sample)

    def add(self, path: Path, recipe: Recipe, session: Session) -> None:
        saved = _SavedRecipe(
            fingerprint=session.fingerprint,
            edits=_edits_of(session),
            numbers=digest_of_numbers(recipe) if recipe.privacy_notices else "",
            saved_at=path.stat().st_mtime_ns,
        )
        self.recipes = dict([*self.recipes.items(), (digest_of(path), saved)][-_RECIPES_KEPT:])


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _edits_of(session: Session) -> str:
    cells = sorted((c.row_index, c.position, c.new) for c in session.edits.corrections)
    return _digest((cells, sorted(session.edits.omitted)))


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()
