"""Groups and rules show what their codes stand for, and list dates in order."""

import pandas as pd
import pyreadstat
from PySide6.QtWidgets import QComboBox, QListView

from core.report.page import report_pieces

DAYS = ["9 Jan 2026", "1 Feb 2026", "2 Mar 2026"]
DATED = "day,x\n" + "".join(f"{DAYS[-row % 3 - 1]},{row**2 / 4}\n" for row in range(15))


def groups_on_offer(user):
    chooser = user.find("Group on show", QComboBox)
    return [chooser.itemText(place) for place in range(1, chooser.count())]


def test_codes_show_their_labels(newcomer, tmp_path):
    cells = pd.DataFrame({"site": [2, 1, 3] * 4, "x": [1.5, 2, 3, 6, 5, 8, 7, 1, 9, 2, 3, 4]})
    labels = {"site": {1: "Lyon", 2: "Nice", 3: "Pau"}}
    pyreadstat.write_sav(cells, tmp_path / "in.sav", variable_value_labels=labels)
    newcomer.open(tmp_path / "in.sav")
    newcomer.set_rows(
        ("Separately for each", "site"), ("Leave out", "the rows where site", "3: Pau")
    )
    assert groups_on_offer(newcomer) == ["1: Lyon", "2: Nice"]
    assert "where site is Pau (3)" in newcomer.reads()
    newcomer.pick("Group on show", "1: Lyon")
    assert newcomer.document.shown.before.max == 5
    page = "".join(report_pieces(newcomer.document.preview))
    assert "site is Pau (3) were excluded" in page
    assert page.index("1: Lyon") < page.index("2: Nice")


def test_dates_are_listed_in_their_order(newcomer, write):
    def look(_):
        newcomer.pick("Separately for each", "day")
        newcomer.pick("Leave out", "the rows where day")
        newcomer.wait()
        listed = newcomer.find("Values for Leave out", QListView).model()
        assert [listed.index(row).data() for row in range(3)] == [f"{d} (5 rows)" for d in DAYS]
        newcomer.click("Cancel")

    newcomer.open(write(DATED))
    newcomer.in_next_dialog(look)
    newcomer.click("Change the rows")
    newcomer.set_rows(("Separately for each", "day"))
    assert groups_on_offer(newcomer) == DAYS
    page = "".join(report_pieces(newcomer.document.preview))
    assert sorted(DAYS, key=page.index) == DAYS
