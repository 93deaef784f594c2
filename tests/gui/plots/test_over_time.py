import re

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QCheckBox, QLineEdit

from gui.plots.figure import Figure
from gui.plots.figure_files import drawing_of
from gui.plots.marks import Polyline
from gui.plots.page import FigurePage
from tests.gui.plots.conftest import option

PRICES = (
    "Date,Price,Open,Change %\n"
    "01/27/2024,150.5,40.5,1.5%\n01/20/2024,,30.5,-2.5%\n01/14/2024,120.5,25.5,0.5%\n"
    "01/13/2024,100.5,20.5,0.1%\n"
)


def lines(view, side):
    drawn = [mark for mark in view.sides[side].chart.marks[::-1] if isinstance(mark, Polyline)]
    return [(line.xs[:-1], line.ys[:-1]) for line in drawn if len(line.xs)]


def over_time(user):
    user.wait()
    return user.space.plots.views[user.space.plots.currentIndex()]


def test_the_job_opens_on_lines_that_start_at_100_on_the_first_day(newcomer, write):
    newcomer.open(write(PRICES))
    newcomer.pick("For", "A time series")
    view = over_time(newcomer)
    (days, price), (_, opening) = lines(view, 1)  # and no line for the changes
    assert pd.to_datetime(days, unit="s").day.tolist() == [13, 14, 20, 27]
    assert price == pytest.approx([100, 120.5 / 1.005, np.nan, 150.5 / 1.005], nan_ok=True)
    assert opening[0] == 100
    assert view.after.chart.x_axis.title == "Date"
    svg = drawing_of(Figure.of(view.canvas), FigurePage(24, 9), ".svg").decode()
    assert len(set(re.findall(r">2024-01-\d\d<", svg))) > 1
    option(newcomer, "The other ticked columns too")
    assert len(lines(over_time(newcomer), 1)) == 1


def test_each_group_has_a_line(newcomer, write):
    newcomer.open(write("year,land,x\n2001,a,1.5\n2002,a,3\n2001,b,4\n2002,b,2\n"))
    newcomer.pick("For", "A time series")
    assert "does not run one way" in over_time(newcomer).caption.text()
    newcomer.set_rows(("Separately for each", "land"))
    assert [ys.tolist() for _, ys in lines(over_time(newcomer), 1)] == [[100, 200], [100, 50]]


def test_dates_in_no_order_are_sorted_in_a_click(newcomer, write):
    newcomer.open(write("Date,x\n2024-03-01,6\n2024-01-01,1.5\n2024-02-01,3\n"))
    newcomer.pick("For", "A time series")
    newcomer.wait()
    newcomer.click("Sort by it")
    assert lines(over_time(newcomer), 1)[0][1].tolist() == [100, 200, 400]


def test_the_base_day_and_the_order_are_chosen_under_rows(newcomer, write):
    newcomer.open(write(PRICES))
    newcomer.pick("For", "A time series")

    def from_a_day(dialog):
        newcomer.type("From the day", "15th")
        newcomer.wait()
        assert not dialog.confirm.isEnabled()
        newcomer.type("From the day", "2024-01-14")
        newcomer.wait()
        newcomer.click("OK")

    newcomer.in_next_dialog(from_a_day)
    newcomer.click("Change the rows")
    assert lines(over_time(newcomer), 1)[0][1][1] == 100
    newcomer.menu("undo")
    newcomer.set_rows(("Order in time", "as in the file"))
    rows, values = lines(over_time(newcomer), 1)[0]
    assert (rows[0], values[0]) == (2, 100)


def test_a_direction_and_ends_stay_with_their_column(newcomer, write):
    newcomer.open(write("smog,life\n10.5,70.5\n40.5,80.5\n20.5,75.5\n"))

    def results():
        newcomer.wait()
        return [newcomer.document.preview.columns[p].results().tolist() for p in (0, 1)]

    newcomer.click("More settings")
    newcomer.click("Lower is better")
    newcomer.click_column("smog")
    newcomer.click("0 to 1 (min-max, normalise)")
    newcomer.type("Highest value", "70.5")
    newcomer.click("Use for all 2 ticked")
    assert results() == [pytest.approx([1, 0.5, 5 / 6]), [0, 1, 0.5]]
    assert newcomer.find("Lower is better", QCheckBox).isChecked()
    newcomer.click("−1 to 1 (max-abs)")
    assert results()[0] == pytest.approx(np.array([40.5, 10.5, 30.5]) / 40.5)


def test_the_headings_follow_another_file(newcomer, write):
    newcomer.open(write(PRICES))
    newcomer.menu("over_time")
    view = over_time(newcomer)
    option(newcomer, "The other ticked columns too")
    assert "columns" in view.before.subtitle.text()
    newcomer.window.open_file(
        write("Date,x\n2024-01-01,1.5\n2024-01-02,3\n2024-01-03,7\n", "b.csv")
    )
    newcomer.document.preview_changed.connect(lambda: view.resize(view.width(), view.height() - 1))
    newcomer.wait()
    assert (view.before.subtitle.text(), view.after.subtitle.text()) == ("x", "z-scores")


@pytest.mark.parametrize(
    ("words", "step"), [("percent change", "change"), ("log return", "change"), ("fill", "fill")]
)
def test_a_search_in_a_series_leads_to_a_step_that_follows_time(newcomer, write, words, step):
    def search(picker):
        newcomer.find("Search the steps", QLineEdit).setText(words)
        assert (picker.step.method.id, picker.step.follows_time) == (step, True)
        newcomer.click("Cancel")

    newcomer.open(write(PRICES))
    newcomer.pick("For", "A time series")
    newcomer.in_next_dialog(search)
    newcomer.click("Add a step")


def test_a_change_added_to_a_series_that_starts_at_100_is_in_percent(newcomer, write):
    newcomer.open(write("Date,x\n2024-01-03,6\n2024-01-02,4\n2024-01-01,5\n"))
    newcomer.pick("For", "A time series")
    newcomer.add_step("Change over time")
    ((_, changes),) = lines(over_time(newcomer), 1)
    assert changes[-2:] == pytest.approx([-20, 50])


def test_rows_without_a_readable_time_are_counted(newcomer, write):
    days = ["2024-01-01", "2024-01-02", "2024-01-0x", "2024-01-04", "2024-01-0y", "2024-01-06"]
    newcomer.open(write("Date,x\n" + "".join(f"{d},{n}.5\n" for n, d in enumerate(days))))
    newcomer.pick("For", "A time series")
    view = over_time(newcomer)
    assert "2 rows are not drawn" in view.caption.text()
    assert lines(view, 0)[0][1].tolist() == [0.5, 1.5, 3.5, 5.5]


def test_the_heading_says_when_only_some_columns_are_drawn(newcomer, write):
    rows = "".join(f"2024-01-0{n}" + f",{n}.5" * 9 + "\n" for n in (1, 2, 3))
    newcomer.open(write("Date,a,b,c,d,e,f,g,h,i\n" + rows))
    newcomer.pick("For", "A time series")
    view = over_time(newcomer)
    assert view.before.subtitle.text() == "7 of 9 columns"
    assert "Up to 7 columns" in view.caption.text()


def test_a_shared_start_unticks_the_series_that_have_ended(newcomer, write):
    newcomer.open(
        write("day,old,a,b\n2024-01-15,1.5,2.5,\n2024-02-15,,5,8.5\n2024-03-15,,7.5,17\n")
    )
    newcomer.pick("For", "A time series")
    assert "start is “b”. From then on, there is no number in “old”." in newcomer.reads()
    newcomer.click("Untick 1, start at 2024-02-15")
    newcomer.wait()
    assert list(newcomer.document.plan.ticked) == [2, 3]
    assert [newcomer.document.preview.columns[p].results()[-1] for p in (2, 3)] == [150, 200]


def test_no_shared_start_is_offered_after_the_end_of_a_group(newcomer, write):
    newcomer.open(write("year,land,x\n2001,a,1.5\n2002,a,3\n2003,b,4\n2004,b,2\n"))
    newcomer.pick("For", "A time series")
    newcomer.set_rows(("Separately for each", "land"))
    assert "The last to start is “x”, “b”." in newcomer.reads()
    assert "Start all" not in newcomer.reads()
