import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter

from core.plan.rules import Values, Wells
from core.plan.well_roles import WellRole
from core.preview.across_rows import row_labels
from gui.plots.figure import Figure
from gui.plots.page import FigurePage, paint_page
from gui.plots.plates import PlatesView
from tests.core.pipeline.test_marking import CONTROLS, OD, percent_of_control, wells
from tests.core.reading.test_plates import titled

FRAME = wells("north", "south", "west", noisy=["south"])
LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key


@pytest.fixture
def user(newcomer, write):
    newcomer.open(write(FRAME.drop(columns="background").to_csv(index=False)))
    return newcomer


def view_of(user):
    (view,) = [view for view in user.window.findChildren(PlatesView) if view.isVisible()]
    return view


def drag(user, first, last=None):
    view = view_of(user)
    grid, pane = view.pickers[0].grid, view.before
    headings = grid.wells.topLeft() - QPointF(10, 10)
    middles = (grid.box_of(*well).center() for well in (first, last or first))
    start, end = (
        QPointF(max(spot.x(), headings.x()), max(spot.y(), headings.y())).toPoint()
        for spot in middles
    )
    user.qtbot.mousePress(pane.view, LEFT, pos=start)
    user.qtbot.mouseRelease(pane.view, LEFT, pos=end)
    user.wait()


def mark_both(user):
    drag(user, (0, 1), (2, 1))
    user.click("Blank")
    drag(user, (2, 0), (0, 0))


def colour_by_role(user):
    user.click("Options of the plot")
    user.pick("Colour by", "role")
    user.space.plots.options.close()


def controls(user):
    return user.document.plan.chain(OD)[-1].reference


def test_only_a_table_with_wells_has_the_view(user, write):
    assert "Plate 1 of 3" in user.reads()
    user.open(write("team,pay\nA1,2.5\nB2,3.5\n", "staff.csv"))
    assert "Drag over wells" not in user.reads()
    assert not user.window.menus.actions["plates"].isEnabled()


def test_wells_are_left_out_on_all_plates_or_one_and_put_back(user):
    def left_out():
        rows = FRAME.iloc[sorted(user.document.plan.omitted)]
        return list(rows.plate + " " + rows.well)

    user.click("Left out")
    drag(user, (1, 2))
    assert left_out() == ["north B3", "south B3", "west B3"]
    user.click("The same on all plates")
    drag(user, (1, 2))
    assert left_out() == ["south B3", "west B3"]


def test_dragging_gives_percent_of_control_and_each_mark_is_one_undo(user):
    user.window.resize(1600, 700)  # the hint gives way to the brushes where both do not fit
    plan = user.document.plan
    mark_both(user)
    assert user.document.shown.results() == pytest.approx(percent_of_control(FRAME))
    assert "for each plate, 3 control wells" in user.reads()
    user.menu("undo")
    user.menu("undo")
    assert user.document.plan == plan
    assert "Drag over wells" in user.reads()


def test_a_heading_marks_its_whole_line_on_this_plate_alone(user):
    drag(user, (0, 1), (2, 1))
    user.click("The same on all plates")
    user.click("Next plate")
    user.click("Sample")
    drag(user, (1, -1))
    assert controls(user) == (Wells(1, tuple(CONTROLS), 0, (("south", ("A2", "C2")),)),)


def test_plates_without_controls_are_named_and_can_still_be_marked(user):
    user.click("The same on all plates")
    drag(user, (-1, 1))
    assert "“south”" in user.window.banner.text()
    for _ in range(2):
        user.click("Next plate")
        drag(user, (-1, 1))
    assert not user.document.shown.has_failed


@pytest.mark.parametrize("readings", [["7.5"], ["7.5", "", "7.5"], ["-1.7e308", "1.7e308"], [""]])
def test_awkward_readings_draw_or_say_why_not(user, write, readings):
    colour_by_role(user)
    lines = (f"A{column},{value}\n" for column, value in enumerate(readings, 1))
    user.open(write("well,od\n" + "".join(lines), "awkward.csv"))
    view = view_of(user)
    assert not view.grab().isNull()
    assert view.before.chart or view.before.message.text()


def test_the_keys_name_mark_and_turn(user):
    pane = view_of(user).before.view
    pane.setFocus()
    user.qtbot.keyClick(pane, Key.Key_Right)
    assert f"A2  ·  {FRAME.od[1]:.4g}" in pane.tag
    for _ in range(2):
        user.qtbot.keyClick(pane, Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    user.qtbot.keyClick(pane, Key.Key_C)
    user.wait()
    assert controls(user) == (Wells(1, tuple(CONTROLS)),)
    assert pane.hasFocus()
    user.qtbot.keyClick(pane, Key.Key_PageUp)
    assert "Plate 3 of 3" in user.reads()


def test_a_plate_with_a_low_z_prime_is_one_click_away(user):
    mark_both(user)
    assert "north  ·  Z′ = 0.9" in user.reads()
    user.click("1 plate has Z′ under 0.5")
    assert "south  ·  Z′ = " in user.reads()


def test_choosing_a_group_turns_to_its_plate(user):
    mark_both(user)
    user.document.choose_group(2)
    assert "Plate 3 of 3" in user.reads()


def test_roles_from_a_column_show_on_the_plate(user):
    user.pick("For", "Lab plates")
    user.set_rows(("Against", "the rows where role", "control"))
    roles = view_of(user).pickers[0].drawing.roles
    assert roles[WellRole.CONTROL].nonzero()[1].tolist() == [1, 1, 1]


def test_a_figure_has_both_plates_and_the_key_to_the_labels(user):
    colour_by_role(user)
    figure, page = Figure.of(view_of(user).canvas), FigurePage(16, 9)
    assert [entry.words for entry in figure.key] == ["blank", "control", "sample"]
    image = QImage(page.box.size().toSize(), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        assert paint_page(painter, figure, page)
    line = {image.pixelColor(x, y).name() for x in range(300) for y in range(90, 130, 4)}
    assert "#009e73" in line


def test_the_dialog_of_a_step_keeps_its_marks(user):
    drag(user, (0, 1), (2, 1))
    user.set_step_rows()
    assert controls(user) == (Wells(1, tuple(CONTROLS)),)


def test_marks_are_remembered_with_the_file(user, launch):
    mark_both(user)
    plan, path = user.document.plan, user.document.table.source.origin
    user.document.history.setClean()
    user.window.close()
    again = launch()
    again.open(path)
    assert again.document.plan.chain(OD) == plan.chain(OD)


def test_all_the_values_that_a_search_shows_are_ticked_at_once(newcomer, write):
    newcomer.open(write("site,x\n" + "".join(f"{w}{n},{n}.5\n" for w in "pq" for n in range(9))))

    def choose(_):
        newcomer.pick("Leave out", "the rows where site")
        newcomer.wait()
        newcomer.type("Search the values", "q")
        newcomer.click("Tick all shown")
        newcomer.wait()
        newcomer.click("OK")

    newcomer.in_next_dialog(choose)
    newcomer.click("Change the rows")
    assert newcomer.document.plan.rows.left_out == (Values(0, tuple(f"q{n}" for n in range(9))),)


def test_rows_from_grids_are_headed_by_their_wells(newcomer, write):
    newcomer.open(write(titled("P1", "P2")))
    assert row_labels(newcomer.document.preview.scaling, np.arange(2)) == ["A1", "A2"]
