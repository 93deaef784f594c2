"""What the Recipe menu does."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QWidget

from core.batch import Order
from core.messages import note
from core.plan import RecipeUse
from core.recipe import Recipe
from core.recipe_file import load_recipe
from gui import outputs
from gui.commands import Commands
from gui.dialogs.batch import BatchDialog
from gui.dialogs.checkup import CheckupDialog
from gui.dialogs.elsewhere import ElsewhereDialog
from gui.dialogs.files import TABLES, choose_source
from gui.dialogs.split import SplitDialog
from gui.document import BUSY, Document
from gui.preferences import Preferences


class RecipeCommands(QObject):
    def __init__(
        self, window: QWidget, document: Document, preferences: Preferences, commands: Commands
    ) -> None:
        super().__init__(window)
        self._window, self._document = window, document
        self._preferences, self._commands = preferences, commands

    def choose(self, *, backwards: bool) -> None:
        if path := self._ask_for_recipe():
            self.use(path, backwards=backwards)

    def use(self, path: Path, *, backwards: bool = False) -> None:
        if self._document.table is None:
            wording = (
                "{file} looks like a recipe. Open the table to scale first, then drop it again."
            )
            self._document.report(note(wording, file=path.name))
        else:
            self._read(path, lambda recipe: self._check_up(RecipeUse(recipe, path, backwards)))

    def check_again(self) -> None:
        if (use := self._document.plan.use) and not self._document.files.job:
            self._check_up(use)

    def use_on_many(self) -> None:
        plan = self._document.plan
        if plan.use:
            self._run_batch(Order.like(plan, plan.use))
        elif path := self._ask_for_recipe():
            self._read(path, lambda recipe: self._run_batch(Order(RecipeUse(recipe, path))))

    def choose_split(self) -> None:
        document = self._document
        assert document.table
        dialog = SplitDialog(self._window, document.table, document.plan, document.files)
        if dialog.run():
            document.adopt("train and test", replace(document.plan, split=dialog.split))

    def take_elsewhere(self) -> None:
        document, table = self._document, self._document.table
        if not (table and self._commands.is_ready()):
            return

        def show(recipe: Recipe) -> None:
            stem = self._commands.beside_source("_recipe")
            ElsewhereDialog(self._window, recipe, table.source.origin, stem).run()

        outputs.show_recipe(document, show)

    def _ask_for_recipe(self) -> Path | None:
        kinds = "Recipes (*.json);;All files (*)"
        return choose_source(self._window, "Choose a recipe", self._preferences.folder, kinds)

    def _read(self, path: Path, then: Callable[[Recipe], None]) -> None:
        document = self._document
        if document.files.job:
            document.report(BUSY)
        else:
            document.files.start(
                "Reading the recipe", lambda _: load_recipe(path), then, document.refuse
            )

    def _check_up(self, use: RecipeUse) -> None:
        document = self._document
        assert document.table
        dialog = CheckupDialog(self._window, document.table, document.plan, use, document.files)
        if dialog.run():
            with document.nothing_to_save():  # the settings are in the recipe
                document.adopt("use of a recipe", dialog.plan)
            document.select(document.plan.ticked[0])

    def _run_batch(self, order: Order) -> None:
        title, folder = (
            f"Choose the files for {order.use.path.name}",
            str(self._preferences.folder),
        )
        names, _ = QFileDialog.getOpenFileNames(self._window, title, folder, TABLES)
        if names:
            BatchDialog(self._window, order, list(map(Path, names)), self._document.files).run()
