import pytest
from PySide6.QtCore import Qt

from tests.gui.tour.faults import describe
from tests.gui.tour.hard_table import FILE, hard_table
from tests.gui.tour.keyboard import faults_by_keyboard, tab_stops
from tests.gui.tour.tourist import SCREENS

MOST_STOPS = 25
STAFF = "name,team,pay,age\n" + "".join(
    f"Person {n},{'AB'[n % 2]},{'4O500' if n == 3 else 31000 + 517 * n},{21 + n * 7 % 40}\n"
    for n in range(30)
)


@pytest.mark.parametrize("screen", SCREENS, ids=["usual screen", "small screen"])
@pytest.mark.parametrize("cells", [STAFF, hard_table()], ids=["staff", "hard"])
def test_a_table_just_opened_has_few_tab_stops(arrive, write, cells, screen):
    tourist = arrive("keys")
    window = tourist.window
    window.resize(screen)
    window.open_file(write(cells, FILE))
    tourist.settle()
    assert window.banner.isVisible()
    stops = tab_stops(window)
    print(len(stops), *map(describe, stops), sep="\n")
    assert any(map(window.banner.isAncestorOf, stops))
    assert len(stops) <= MOST_STOPS
    assert not faults_by_keyboard(window)
    assert len(tab_stops(window, Qt.Key.Key_Backtab)) == len(stops)
