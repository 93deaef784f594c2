"""What the one painter promises, on the screen and in a figure."""

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont

from core.plan.step import Step
from core.preview.quantity import quantity
from gui.kit.theme import LIGHT
from gui.plots.axes import far_boxes, frame_of, headroom, ticks_up
from gui.plots.chart import Axis, Chart
from gui.plots.figure import Figure, Panel
from gui.plots.figure_files import picture_of
from gui.plots.marks import Dots, Polyline
from gui.plots.page import FigurePage
from gui.plots.text_style import TextStyle


@pytest.fixture
def text_style(qapp):
    return TextStyle(QFont())


@pytest.mark.parametrize("width", [60, 200, 600])
def test_far_values_have_room_of_their_own_at_any_width(text_style, width):
    labels = "◀ 12 values down to −1,234,567", "34 values up to 9,876,543 ▶"
    chart = Chart(Axis((0, 1)), Axis((0, 1)), [], far_values=labels)
    plot = QRectF(0, headroom(chart, width, text_style), width, 100)
    low, high = far_boxes(chart, frame_of(chart, plot, LIGHT, text_style))
    assert not low.intersects(high)
    assert QRectF(0, 0, width, plot.top()).adjusted(-1, -1, 1, 1).contains(low.united(high))


@pytest.mark.parametrize(
    "pattern",
    [
        "How much do you agree that the {} is fair in this firm",
        "q_block_two_part_{}_mean_of_wave_3",
    ],
)
def test_long_names_that_differ_in_the_middle_stay_apart(text_style, pattern):
    short = text_style.shorten_names([pattern.format(word) for word in ("pay", "food", "rent")], 90)
    assert all(word in name for word, name in zip(("pay", "food", "rent"), short, strict=True))
    assert max(map(text_style.width, short)) <= 91


@pytest.mark.parametrize("height", [5, 20, 200])
def test_the_numbers_up_a_low_plot_do_not_overlap(text_style, height):
    chart, box = Chart(Axis((0, 1)), Axis((0, 11)), []), QRectF(50, 0, 100, height)
    ticks = ticks_up(chart.y_axis, frame_of(chart, box, LIGHT, text_style), box)
    assert ticks
    assert (np.abs(np.diff([y for y, _ in ticks])) >= 0.75 * text_style.line).all()


def test_marks_are_equal_by_their_values():
    def line(end):
        return Polyline(np.array([0, np.nan, end]), [1, 2, 3], "text")

    assert line(1) == line(1) != line(2)


@pytest.mark.parametrize(
    ("steps", "title"),
    [
        (["fill", "log", "standard"], "z-score of log of pay"),
        (["standard:to_mean=50,to_sd=10"], "T-score of pay"),
        (["minmax:high=100"], "pay, from 0 to 100"),
        (["minmax:reverse=true"], "pay, reversed, from 0 to 1"),
        (["reverse", "standard"], "z-score of pay, reversed"),
        (["subtract", "ratio"], "pay minus baseline, in %"),
        (["robust"], "pay (Robust)"),
    ],
)
def test_an_axis_says_what_the_steps_make_of_a_column(steps, title):
    assert str(quantity("pay", map(Step.read, steps))) == title


@pytest.mark.parametrize("settings", ["scale=false", "center=false", "to_sd=15", "reverse=true"])
def test_what_is_no_z_score_is_not_titled_one(settings):
    assert "z-score of" not in str(quantity("pay", [Step.read(f"standard:{settings}")]))


def test_a_tall_figure_has_its_lowest_dots_too(qapp):
    chart = Chart(Axis((0, 1)), Axis((0, 1)), [Dots([0.5], [0.05], "#ff0000", 20)])
    figure = Figure([[Panel("after", "", "", "", chart, False)]], [])
    image, _ = picture_of(figure, FigurePage(16, 40), 96)
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
    assert (pixels[image.height() // 2 :] == 0xFFFF0000).any()
