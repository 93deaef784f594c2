"""Groups and rules show what their codes stand for, and list dates in order."""

import pandas as pd
import pyreadstat
from PySide6.QtWidgets import QComboBox, QListView

from core.report.page import report_pieces

DATED = (
    "day,x\n2 Mar 2026,1.5\n2 Mar 2026,2\n9 Jan 2026,3\n9 Jan 2026,5\n1 Feb 2026,4\n1 Feb 2026,8\n"
)


def groups_on_offer(user):
    chooser = user.find("Group on show", QComboBox)
    return [chooser.itemText(place) for place in range(1, chooser.count())]


def test_codes_show_their_labels(newcomer, tmp_path):
    cells = pd.DataFrame({"site": [2, 2, 1, 1, 3, 3], "x": [1.5, 2, 3, 5, 4, 8]})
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
    days = ["9 Jan 2026", "1 Feb 2026", "2 Mar 2026"]

    def look(_):
        newcomer.pick("Separately for each", "day")
        newcomer.pick("Leave out", "the rows where day")
        newcomer.wait()
        listed = newcomer.find("Values for Leave out", QListView).model()
        assert [listed.index(row).data() for row in range(3)] == [f"{d} (2 rows)" for d in days]
        newcomer.click("Cancel")

    newcomer.open(write(DATED))
    newcomer.in_next_dialog(look)
    newcomer.click("Change the rows")
    newcomer.set_rows(("Separately for each", "day"))
    assert groups_on_offer(newcomer) == days
    page = "".join(report_pieces(newcomer.document.preview))
    assert sorted(days, key=page.index) == days
