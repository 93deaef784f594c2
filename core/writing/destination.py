"""The files that an export writes, with the recipe that must stay in step with them."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Self

from core.base.messages import Message, Refusal, error, note, phrase
from core.pipeline.scaling import Scaling
from core.recipe.recipe import ExportLayout, Recipe
from core.writing.safely import atomic_write, check_name, check_not_source, is_same_file, remove

_DATA_ENDINGS = ".csv", ".tsv", ".txt", ".xlsx", ".parquet"
_IN_THE_WAY = phrase(
    "{recipe} would have to be replaced to go with {file}, but {reason}. Choose another name, or "
    "move that recipe away."
)
_REPLACED = note("{recipe} belonged to the older {file}, and is replaced with it.")
_DELETED = note("{recipe} belonged to the older {file}, and is deleted.")
_ONLY_STEPS = note(
    "{recipe} holds the steps without their numbers, which would give away single people or rows. "
    "Keep the file that it learned from as it is: the window gets them from there."
)


def usual_recipe(target: Path) -> Path:
    return target.parent / f"{target.stem}_recipe.json"


@dataclass(frozen=True)
class Destination:
    """Where one export goes. Its recipe is saved only at `recipe_path`, or over an outdated one."""

    target: Path
    scaling: Scaling
    two_files: bool = False
    recipe_path: Path | None = None  # where the user wants the recipe
    with_values: bool = False  # that recipe is to be whole, even if it gives someone away
    drops_outdated: bool = False  # the user wants no recipe, so an outdated one is deleted
    other_input: Path | None = None  # a further input, such as the recipe that is learned again

    @property
    def files(self) -> tuple[Path, ...]:
        """The one file of data, or those for the training rows and the test rows."""
        check_name(self.target)
        endings = ("_train", "_test") if self.two_files else ("",)
        return tuple(self.target.with_stem(self.target.stem + ending) for ending in endings)

    @property
    def recipe(self) -> Recipe:
        use = self.scaling.plan.use
        return use.recipe if use and use.backwards else self.scaling.recipe

    @property
    def recipe_beside(self) -> Path:
        """Where its recipe lies, if it has one: `a_recipe.json`, unless that is another's."""
        usual = usual_recipe(self.target)
        spelled_out = usual.with_name(f"{self.target.name.replace('.', '_')}_recipe.json")
        older = _recipe_at(usual)
        is_taken = self._is_anothers(older) if older else os.path.lexists(usual)
        return spelled_out if is_taken or _recipe_at(spelled_out) else usual

    @property
    def outdated(self) -> Path | None:
        """The recipe beside the target that would no longer fit it."""
        older = _recipe_at(self.recipe_beside)
        if older is None:
            return None
        # Steps alone stand for the numbers of whichever table they were saved with.
        use = self.scaling.plan.use
        is_ours = self.recipe_path or (use and is_same_file(use.path, self.recipe_beside))
        return None if self._fits(older) and (older.has_numbers or is_ours) else self.recipe_beside

    @property
    def replaced(self) -> list[Path]:
        """The files that are there already, and would be lost."""
        older = self.recipe_path and _recipe_at(self.recipe_path)
        recipes = {None if older and self._fits(older) else self.recipe_path, self.outdated}
        return [path for path in (*self.files, *recipes) if path and os.path.lexists(path)]

    def checked_for_batch(self) -> Self:
        """Refuse where the window would ask what to do about a recipe beside the target."""
        usual = usual_recipe(self.target)
        is_settled = (
            self.recipe_path or self.scaling.plan.backwards or _recipe_at(self.recipe_beside)
        )
        if not is_settled and (older := _recipe_at(usual)) and self._is_anothers(older):
            raise self._belongs_to(usual, older)
        if self.recipe_path and (older := _recipe_at(self.recipe_path)) and not self._fits(older):
            for owner in self._other_owners(older, self.recipe_path.parent):
                if is_same_file(usual_recipe(owner), self.recipe_path):
                    raise self._belongs_to(self.recipe_path, older)
        return self

    def check(self) -> None:
        """Refuse to write over an input, or to write two things to one file."""
        use = self.scaling.plan.use
        for path in (*self.files, *self._recipe_paths):
            recipes = filter(None, (use.path if use else None, self.other_input))
            for origin in (*self.scaling.table.source.inputs, *recipes):
                check_not_source(origin, path)
        if any(is_same_file(path, file) for path in self._recipe_paths for file in self.files):
            raise Refusal(error("The recipe and the data need different file names."))

    @contextmanager
    def with_its_recipe(self, export: ExportLayout) -> Iterator[list[Message]]:
        """Save the recipe together with what the block writes: both or neither."""
        self.check()
        outdated, notices = self.outdated, list[Message]()
        dropped = outdated if self.drops_outdated else None
        paths = [path for path in self._recipe_paths if path != dropped]
        if outdated and not self._is_asked(outdated):
            wording = _DELETED if dropped else _REPLACED
            notices.append(wording.with_values(recipe=outdated.name, file=self.files[0].name))
        with ExitStack() as all_or_none:
            for path in paths:
                recipe = replace(self._recipe_for(path), belongs_to=self._owners_for(path))
                if not self.scaling.plan.backwards:
                    recipe = replace(recipe, export=export)
                all_or_none.enter_context(saving_recipe(recipe, path))
                notices += recipe.privacy_notices
                notices += [] if recipe.has_numbers else [_ONLY_STEPS.with_values(recipe=path.name)]
            yield notices
        if dropped:
            remove(dropped)

    @property
    def _recipe_paths(self) -> list[Path]:
        other = None if (outdated := self.outdated) and self._is_asked(outdated) else outdated
        return [path for path in (self.recipe_path, other) if path]

    def _recipe_for(self, path: Path) -> Recipe:
        older = _recipe_at(path)
        was_whole = older and _have_same_numbers(older, self.recipe)  # as the user once asked
        is_whole = was_whole or (self.with_values and self._is_asked(path))
        return self.recipe if is_whole else self.recipe.anonymised()

    def _is_asked(self, path: Path) -> bool:
        return self.recipe_path is not None and is_same_file(self.recipe_path, path)

    def _fits(self, older: Recipe) -> bool:
        use = self.scaling.plan.use
        if use and use.backwards:  # the scaled file that it belongs to would be gone
            return False
        own = self.scaling.recipe
        rivals = filter(None, (own, use.recipe if use else None, own.anonymised()))
        return any(_have_same_numbers(older, recipe) for recipe in rivals)

    def _owners_for(self, path: Path) -> tuple[str, ...]:
        if not is_same_file(path.parent, self.target.parent):
            return ()
        older = _recipe_at(path)
        shared = older.belongs_to if older and self._fits(older) else ()
        return tuple(dict.fromkeys((*shared, *(file.name for file in self.files))))

    def _is_anothers(self, older: Recipe) -> bool:
        """Whether a different recipe beside the target is needed by, or kept for, other data."""
        if self._fits(older):
            return False
        if older.belongs_to:
            is_ours = any(file.name in older.belongs_to for file in self.files)
        else:
            is_ours = any(map(os.path.lexists, self.files))
        return not is_ours or bool(self._other_owners(older, self.target.parent))

    def _other_owners(self, older: Recipe, folder: Path) -> list[Path]:
        # One that was saved by itself, or by version 1.0.0, may be any namesake's.
        names = older.belongs_to or [self.target.stem + ending for ending in _DATA_ENDINGS]
        present = filter(os.path.lexists, (folder / name for name in names))
        return [path for path in present if not any(is_same_file(path, f) for f in self.files)]

    def _belongs_to(self, path: Path, older: Recipe) -> Refusal:
        owners = [owner.name for owner in self._other_owners(older, path.parent)]
        owner = next(iter(owners or older.belongs_to), phrase("another file"))
        return self._in_the_way(path, note("it belongs to {file}", file=owner))

    def _in_the_way(self, recipe: Path, reason: Message) -> Refusal:
        facts = {"recipe": recipe.name, "file": self.files[0].name, "reason": reason}
        return Refusal(error(_IN_THE_WAY, **facts))


@contextmanager
def saving_recipe(recipe: Recipe, path: Path) -> Iterator[None]:
    """Save it together with what the block writes."""
    from core.recipe.writing import recipe_bytes

    with atomic_write(path) as file:
        file.write(recipe_bytes(recipe))
        file.flush()  # a full disk must show before the block's file takes its place
        yield


def _have_same_numbers(first: Recipe, second: Recipe) -> bool:
    from core.recipe.writing import have_same_numbers

    return have_same_numbers(first, second)


def _recipe_at(path: Path) -> Recipe | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return _loaded(path, status.st_ino, status.st_size, status.st_mtime_ns)


@lru_cache(2)
def _loaded(path: Path, *_version: int) -> Recipe | None:
    from core.recipe.reading import load_recipe

    try:
        return load_recipe(path)
    except Refusal:  # it is no recipe, and so none of our business
        return None
