import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from core.plan.sheet.sheet import Fact
from gui.language.translate import as_in_column, cell_number, tr, use_language
from gui.panels.sheet.model import FACTS
from tests.gui.language.test_languages import MIN_MAX, switch

POINTS = 'item,kg\nv1.2,-1.5\n"a,5",2.25\nc,"1,234.5"\nd,7.5o\ne,3.5\n'
COMMAS = "item;kg\nv1.2;-1,5\na,5;2,25\nc;1.234,5\nd;7.5o\ne;3,5\n"


def bare(text):
    return re.sub("[\u200f\u2066-\u2069]", "", text)


@pytest.mark.parametrize(
    ("code", "text", "mark", "thousands"),
    [
        ("en", COMMAS, ".", "\u00a0"),
        ("en", POINTS, ".", ","),
        ("fr", POINTS, ",", "\u00a0"),
        ("vi", POINTS, ",", "\u00a0"),
        ("fa", COMMAS, ".", "\u00a0"),
    ],
    ids=["en commas", "en points", "fr points", "vi points", "fa commas"],
)
def test_the_languages_mark_holds_in_the_window_and_the_files_in_the_export(
    newcomer, write, tmp_path, code, text, mark, thousands
):
    user = newcomer
    switch(user, code)
    user.open(write(text, "load.csv"))
    space, highest = user.space, f"1{thousands}234{mark}5"
    user.click(tr(MIN_MAX))
    user.type(tr("High end"), f"2{mark}5")
    rows = user.rows_of(space.data.view)
    assert [row[0] for row in rows[:2]] == ["v1.2", "a,5"]
    assert [row[1] for row in rows[:4]] == [f"−1{mark}5", f"2{mark}25", highest, "7.5o"]
    assert re.fullmatch(rf"2\{mark}50+", rows[2][2])

    user.click(tr("Search the rows"))
    user.type(tr("Search the rows"), f"2{mark}25")
    assert [row[0] for row in user.rows_of(space.data.view)] == ["a,5"]
    user.click(tr("Search the rows"))

    def correct(dialog):
        field = dialog.findChild(QLineEdit)
        assert field.text() == f"2{mark}25"
        field.setText(f"2{mark}125")
        dialog.accept()

    user.in_next_dialog(correct)
    space.data.view.doubleClicked.emit(space.data.view.model().index(1, 1))
    user.wait()
    assert user.document.table.columns[1].values[1] == 2.125

    space.tables.show_page(space.statistics)
    before, after = (list(map(bare, line)) for line in user.rows_of(space.statistics.view))
    assert (before[5], after[9]) == (f"−1{mark}5", f"2{mark}5")
    space.tables.show_sheet()
    lowest = space.sheet.view.model().index(1, FACTS.index(Fact.LOWEST))
    assert bare(lowest.data(Qt.ItemDataRole.DisplayRole)) == f"−1{mark}5"

    user.in_next_dialog(user.clicking(tr("Export")))
    user.menu("export")
    line = (tmp_path / "load_scaled.csv").read_text().splitlines()[3]
    assert line == ("c,2.5" if text is POINTS else "c;2,5")


def test_a_unit_keeps_its_points_and_a_shown_number_reads_back():
    use_language("fr")
    try:
        assert cell_number("Rs.1,200.50", ".") == "Rs.1\u00a0200,50"
        assert cell_number("-.5 sq.m.", ".") == "−,5 sq.m."
        assert cell_number("1.200,5 kg", ",", grouped=False) == "1200,5 kg"
        assert as_in_column("−1\u00a0200,5", ".") == "-1200.5"
        assert as_in_column("1,200.5", ".") == "1,200.5"
    finally:
        use_language("en")
