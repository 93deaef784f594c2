import numpy as np
from PySide6.QtCore import Qt

from gui.plots.figure import Figure
from gui.plots.figure_files import drawing_of
from gui.plots.page import FigurePage
from gui.plots.tabs import VIEWS
from tests.gui.plots.conftest import spot

LEFT = Qt.MouseButton.LeftButton


def from_more(user, title):
    plots = user.space.plots
    user.click("More plots")
    (entry,) = (action for action in plots.more.actions() if action.text() == title)
    user.qtbot.mouseClick(plots.more, LEFT, pos=plots.more.actionGeometry(entry).center())
    user.wait()
    user.window.grab()
    return plots.views[plots.currentIndex()]


def drag(user, pane, start, end):
    user.qtbot.mousePress(pane.view, LEFT, pos=spot(pane, *start))
    user.qtbot.mouseRelease(pane.view, LEFT, pos=spot(pane, *end))
    user.wait()
    return user.document.selected_rows.rows.tolist()


def tabs(plots):
    return [plots.tabText(place) for place in range(plots.count()) if plots.isTabVisible(place)]


def test_the_map_is_coloured_titled_and_selects_a_row(user):
    view = from_more(user, "Map of the rows")
    user.pick("Colour by", "team")
    assert view.before.chart.x_axis.title == "PC1 (100.0%)"
    assert [entry.words for entry in Figure.of(view.canvas).key] == ["blue", "red"]
    placed = view.clouds[1].points
    dot = placed.xs[4], placed.ys[4]
    user.qtbot.mouseMove(view.after.view, spot(view.after, *dot))
    user.qtbot.waitUntil(lambda: "row 6" in view.after.view.tag)
    assert drag(user, view.after, dot, dot) == [4]
    rings = view.before.chart.selection[0]
    assert rings.xs.tolist() == [view.clouds[0].points.xs[4]]


def test_a_drag_selects_rows_in_row_order_and_in_the_heat_map(user):
    view = from_more(user, "Over time")
    assert drag(user, view.before, (2.5, 20), (5.5, 38)) == [1, 2]
    view = from_more(user, "Heat map")
    assert view.before.chart.marks[0].pixels[0, :, 3].tolist() == [
        255,
        255,
        0,
        255,
        255,
    ]  # a blank pay
    assert drag(user, view.after, (3.4, -0.5), (4.6, -1.5)) == [3, 4]
    assert drag(user, view.before, (0.3, -1.2), (0.3, -1.2)) == [0]
    assert user.document.selected_rows.position == 3


def test_rarer_plots_are_under_more_and_have_a_tab_while_they_show(user):
    plots, usual = user.space.plots, ["Before and after", "All columns"]
    assert tabs(plots) == usual
    plots.show_view("heat")
    assert tabs(plots) == [*usual, "Heat map"]
    user.window.resize(683, 700)
    assert from_more(user, "Q-Q plot").isVisible()
    assert "Heat map" not in tabs(plots)
    more, options = (user.find(name).geometry() for name in ("More plots", "Options of the plot"))
    assert plots.tabBar().sizeHint().width() <= more.left() < more.right() < options.left()


def test_a_jobs_own_plot_goes_with_that_job(user):
    user.pick("For", "A time series")
    assert tabs(user.space.plots)[-1] == "Over time"
    user.pick("For", "An index")
    assert user.space.plots.currentIndex() == 0


def test_views_that_are_gone_no_longer_follow_the_selection(user):
    for name in ("row_map", "heat"):
        user.space.plots.show_view(name)
        user.wait()
    old = user.space
    with user.qtbot.waitSignal(old.destroyed):
        user.window.menus.submenus["language"].actions()[2].trigger()
    user.wait()
    user.document.selected_rows.select(lambda: np.array([1]))
    user.wait()
    view = user.space.plots.views[user.space.plots.currentIndex()]
    assert view.before.chart.selection[0].xs.tolist() == [1.5]


def test_every_view_and_its_figure_bear_awkward_tables(user, awkward):
    user.open(awkward)
    for name in VIEWS:
        user.space.plots.show_view(name)
        user.wait()
        canvas = user.space.plots.views[user.space.plots.currentIndex()].canvas
        canvas.grab()  # the test fails on any error or warning raised in painting
        if (figure := Figure.of(canvas)).lines:
            svg = drawing_of(figure, FigurePage(4, 4, "A title"), ".svg")
            assert b"nan" not in svg
