"""Every view, card and dialog, in every language, on a small and a usual screen, in two fonts.

To get a picture of each stop, light and dark, name a folder in SCALELAB_TOUR_PICTURES.
"""

from functools import partial
from itertools import cycle, product

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from core.steps import METHODS
from gui.language.translate import LANGUAGES
from gui.state.outputs import save_recipe
from resources.examples import EXAMPLES
from tests.gui.tour.hard_table import FILE, NAMES, hard_table, with_everything

COMPUTERS = list(product(LANGUAGES, (1, 1.5)))  # a language, and the size of the font
# The large font strains a layout most. The examples take the usual one in the other languages.
FOR_THE_HARD_TABLE = [("en", 1), *product(LANGUAGES, [1.5])]


@pytest.mark.parametrize(("language", "scale"), FOR_THE_HARD_TABLE)
def test_the_hard_table(arrive, write, tmp_path, language, scale):
    tourist = arrive("hard", language, scale, uses_keys=language == "en")
    window, document, bench = tourist.window, tourist.document, tourist.window.bench
    tourist.look("start")
    tourist.do("marks", partial(window.open_file, write("a;b\n1,234;5,678\n2,345;6,789\n")))
    window.open_file(source := write(hard_table(), FILE))
    tourist.look("opened")
    tourist.press_links("notices", window.banner)
    window.menus.actions["histograms"].trigger()
    tourist.see_steps(METHODS.values())

    document.change_plan("", with_everything(document.plan))
    document.selected_rows.select(lambda: np.array([3]))
    tourist.see_cards("column")
    tourist.see_tabs()
    QApplication.clipboard().setText("a\tb\n1\t2\n")
    column = document.current
    tourist.see_menus()
    document.select(column)  # Add a step went to the score, whose card was open
    tourist.see_trial()
    tourist.do("scope", partial(bench.steps.change_scope, 1))
    tourist.do("samples", bench.commands.choose_samples)
    tourist.files = [write(f"Well;{NAMES[1]} again\nA1;x\nA2;y\n", "map.csv")]
    tourist.do("attach a file", bench.commands.attach_sheet)

    save_recipe(document, recipe := tmp_path / f"Recipe for {FILE}.json", lambda: None)
    tourist.look("saved")
    tourist.files = [recipe, source]
    tourist.do("many files", bench.recipes.use_on_many)
    tourist.do("turn back", partial(bench.recipes.use, recipe, backwards=True))
    tourist.agree_to(partial(bench.recipes.use, recipe))
    assert document.plan.use
    tourist.see_cards("recipe in use")
    tourist.see_menus()
    renamed = [name.replace("before", "ahead of") for name in NAMES]
    window.open_file(write(hard_table(renamed), f"More {FILE}"))
    tourist.look("next month")
    tourist.do("check-up", partial(bench.recipes.use, recipe))
    tourist.do("close", window.menus.actions["close"].trigger)
    tourist.look("recent files")
    tourist.finish()
    assert not tourist.unseen()


@pytest.mark.parametrize(
    ("example", "computer"),
    list(zip(EXAMPLES, cycle(reversed(COMPUTERS)))),
    ids=lambda given: getattr(given, "name", None) or "{}-{}".format(*given),
)
def test_an_example(arrive, example, computer):
    tourist = arrive(example.name, *computer)
    tourist.open_example(example)
    tourist.see_cards("column")
    tourist.see_tabs()
    tourist.see_menus()
    tourist.finish()
