import re
from collections import Counter
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QImage
from PySide6.QtWidgets import QApplication, QDoubleSpinBox

from core.plan.rules import RowPlan
from core.plan.score import Score, Term
from core.plan.score_edits import with_score
from gui.kit import theme


def save(user, target, choose=lambda _: None):
    def in_dialog(dialog):
        choose(dialog)
        user.click("Save…")

    user.in_next_dialog(in_dialog, user.choosing(target))
    user.menu("save_plot")


def texts(path):
    return [element.text.strip() for element in ElementTree.parse(path).iterfind(".//{*}text")]


def test_a_picture_has_its_size_and_the_light_colours_in_the_dark_theme(user, tmp_path):
    user.window.menus.submenus["theme"].actions()[-1].trigger()
    QApplication.processEvents()

    def choose(dialog):
        user.find("Width in cm", QDoubleSpinBox).setValue(12.7)
        user.pick("Resolution", "600")
        user.qtbot.waitUntil(lambda: not dialog.preview.image.isNull())
        assert dialog.preview.image.pixelColor(1, 1).name() == "#ffffff"

    save(user, tmp_path / "plot", choose)
    image = QImage(str(tmp_path / "plot.png"))
    assert (image.width(), round(image.dotsPerMeterX() * 0.0254)) == (3000, 600)
    middle = {image.pixelColor(x, image.height() // 2).name() for x in range(image.width())}
    assert {"#ffffff", theme.LIGHT.before_fill, theme.LIGHT.after_fill} <= middle
    assert not {theme.DARK.surface, theme.DARK.text, theme.DARK.after_fill} & middle


def test_a_drawing_has_a_title_a_legend_and_no_pixels(user, tmp_path):
    user.menu("scatter")
    user.pick("Colour by", "team")

    def choose(_):
        user.type("Title", "Pay <b> & age")
        user.pick("Format", "SVG")

    save(user, tmp_path / "with", choose)
    assert {"Pay <b> & age", "blue", "red", "Before", "1,000"} <= set(texts(tmp_path / "with.svg"))
    drawing = ElementTree.parse(tmp_path / "with.svg").getroot()
    assert (drawing.get("width"), drawing.find(".//{*}image")) == ("160mm", None)

    save(user, tmp_path / "without", lambda _: user.click("Legend"))  # the format is remembered
    assert "blue" not in texts(tmp_path / "without.svg")


def test_the_names_ending_decides_the_format(user, tmp_path):
    user.space.plots.show_view("heat")
    user.wait()
    for name in ("plot.pdf", "plot.JPG", "plot.tiff"):
        save(user, tmp_path / name)
    pdf = (tmp_path / "plot.pdf").read_bytes()
    width = float(re.search(rb"/MediaBox \[0 0 ([\d.]+)", pdf)[1])
    assert (width, b"/Subtype /Image" in pdf) == (pytest.approx(16 / 2.54 * 72, abs=0.5), False)
    assert (tmp_path / "plot.JPG").read_bytes().startswith(b"\xff\xd8")
    assert ".svg" in user.window.banner.text()
    assert not (tmp_path / "plot.tiff").exists()


def test_a_figure_never_replaces_the_source(newcomer, write, monkeypatch):
    source = write("a,b\n1.5,2\n2.5,7\n", "table.svg")
    newcomer.open(source)
    monkeypatch.setattr("gui.commands.figures.choose_target", lambda *_: source)
    newcomer.in_next_dialog(newcomer.clicking("Save…"))
    newcomer.menu("save_plot")
    assert "never overwritten" in newcomer.window.banner.text()
    assert source.read_text().startswith("a,b")


def test_the_dialog_says_when_the_figure_is_too_small(user):
    def choose(dialog):
        user.qtbot.waitUntil(lambda: not dialog.preview.image.isNull())
        assert not dialog.notices.text()
        user.find("Width in cm", QDoubleSpinBox).setValue(4)
        user.qtbot.waitUntil(lambda: "no room" in dialog.notices.text())
        user.click("Cancel")

    user.in_next_dialog(choose)
    user.menu("save_plot")


def test_a_control_character_in_a_name_leaves_a_drawing_readable(newcomer, write, tmp_path):
    newcomer.open(write("a\x01b,c\n1.5,2\n2.5,7\n"))
    save(newcomer, tmp_path / "plot.svg")
    assert "a b" in texts(tmp_path / "plot.svg")


def test_a_saved_figure_can_be_opened_from_its_notice(user, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url) or True)
    save(user, tmp_path / "plot.png")
    user.click("Open file")
    assert opened == [QUrl.fromLocalFile(tmp_path / "plot.png")]


def test_a_figure_of_after_alone_keeps_the_names_that_before_had(user, tmp_path):
    save(user, tmp_path / "one.svg", lambda _: user.click("“After” alone"))
    assert {"z-score of age", "Mean 0, SD 1"} <= set(texts(tmp_path / "one.svg"))
    assert not {"Before", "age"} & set(texts(tmp_path / "one.svg"))
    user.menu("overview")
    save(user, tmp_path / "all.svg")  # the choice is remembered
    assert [texts(tmp_path / "all.svg").count(name) for name in ("age", "pay", "Value")] == [
        1,
        1,
        0,
    ]


def test_selected_rows_are_marked_only_if_asked(user, tmp_path):
    user.menu("scatter")
    save(user, tmp_path / "none.svg")
    user.document.selected_rows.select(lambda: np.array([1]))
    user.wait()
    save(user, tmp_path / "unasked.svg")
    save(user, tmp_path / "asked.svg", lambda _: user.click("Mark what is selected"))
    none, unasked, asked = (
        len(ElementTree.parse(tmp_path / f"{name}.svg").findall(".//{*}path"))
        for name in ("none", "unasked", "asked")
    )
    assert none == unasked < asked


def test_axes_say_what_they_hold_after_turning_back(user, write, tmp_path):
    recipe = tmp_path / "r.json"
    user.in_next_dialog(user.choosing(recipe))
    user.menu("recipe")
    user.open(write("age,pay\n-0.5,0.25\n1.5,-1.25\n", "scaled.csv"))
    user.in_next_dialog(user.choosing(recipe), lambda _: (user.wait(), user.click("Turn back")))
    user.menu("invert")
    save(user, tmp_path / "plot.svg")
    assert {"z-score of age", "age, in its original units"} <= set(texts(tmp_path / "plot.svg"))


def test_after_alone_keeps_its_words_where_no_axis_has_them(user, tmp_path):
    user.menu("heat")
    save(user, tmp_path / "heat.svg", lambda _: user.click("“After” alone"))
    assert "the ticked columns · z-scores" in texts(tmp_path / "heat.svg")
    assert ElementTree.parse(tmp_path / "heat.svg").find(".//{*}image") is None


def test_a_heat_map_is_drawn_with_one_rectangle_for_each_value(newcomer, write, tmp_path):
    newcomer.open(write("a,b\n1.5,2.5\n2.5,\n4.5,7.5\n"))
    newcomer.menu("heat")
    save(newcomer, tmp_path / "heat.svg", lambda _: newcomer.click("“After” alone"))
    boxes = ElementTree.parse(tmp_path / "heat.svg").iterfind(".//{*}rect")
    sizes = Counter((box.get("width"), box.get("height")) for box in boxes)
    shades_in_the_key, cells = (count for _, count in sizes.most_common(2))
    assert (shades_in_the_key, cells) == (65, 5)


def test_a_figure_of_some_of_the_groups_says_so(newcomer, write, tmp_path):
    newcomer.open(write("site,x\n" + "".join(f"s{n % 60},{n}.5\n" for n in range(240))))
    newcomer.document.change_plan("", replace(newcomer.document.plan, rows=RowPlan(groups=(0,))))
    newcomer.wait()
    newcomer.menu("groups")
    save(newcomer, tmp_path / "groups.svg")
    words = texts(tmp_path / "groups.svg")
    drawn = sum(bool(re.fullmatch(r"s\d+", text)) for text in words)
    assert f"It shows groups 1 to {drawn} of 60." in " ".join(words)


def test_a_ranking_has_each_rows_name_and_score_as_text(newcomer, write, tmp_path):
    names = [f"{name} {n}" for n in range(10) for name in ("<b>x</b>", "=1+1", "<LOD", "a&b")]
    rows = (f"{name},{n}.5,{n}.25\n" for n, name in enumerate(names))
    newcomer.open(write("name,<i>a,b\n" + "".join(rows)))
    plan = newcomer.document.plan.with_ticks([1, 2], False)
    newcomer.document.change_plan("", with_score(plan, "sum", Score("sum", (Term(1), Term(2)))))
    newcomer.wait()
    newcomer.menu("ranking")
    save(newcomer, tmp_path / "ranking.svg")
    lines = {f"{40 - n}. {name}" for n, name in enumerate(names)}
    scores = {f"{2 * n}.75" for n in range(40)}
    assert {"<i>a", *lines, *scores} <= set(texts(tmp_path / "ranking.svg"))


def test_a_drawing_does_not_clip_its_axes_away(user, tmp_path):
    def numbers(text):
        return np.array(re.findall(r"-?[\d.]+(?:e-?\d+)?", text), float)

    save(user, tmp_path / "plot.svg")
    drawing, ticks = ElementTree.parse(tmp_path / "plot.svg"), 0
    for clipped in drawing.iterfind(".//{*}g[@clip-path]"):
        clip = drawing.find(f".//*[@id='{clipped.get('clip-path')[5:-1]}']/{{*}}path")
        corners = numbers(clip.get("d")).reshape(-1, 2)
        for group in clipped.iterfind("{*}g[@stroke-width='0.8']"):
            for line in group.iterfind("{*}polyline"):
                middle = numbers(line.get("points")).reshape(-1, 2).mean(axis=0)
                middle += numbers(group.get("transform"))[4:]
                assert ((corners.min(axis=0) < middle) & (middle < corners.max(axis=0))).all()
                ticks += 1
    assert ticks > 10
