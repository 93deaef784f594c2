import json
import threading

import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit, QSlider, QToolButton
from sklearn.preprocessing import MinMaxScaler, RobustScaler

from resources.examples import OTHER_EXAMPLES

MIN_MAX = "0 to 1 (min-max, normalise)"
ROBUST = "Robust (median and IQR)"
LEFT, CTRL = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier


def after(user):
    return user.document.shown.after


def test_the_whole_job_by_mouse(user, tmp_path):
    assert user.listed() == {"id": "code", "team": "text", "age": "z-scores", "pay": "z-scores"}
    user.click(MIN_MAX)
    user.click_column("pay")
    user.click(ROBUST)
    user.in_next_dialog(user.clicking("Export"))
    user.click("Export data")
    assert "Exported" in user.window.banner.text()
    user.in_next_dialog(user.choosing(tmp_path / "mine"))
    user.menu("recipe")

    source, result = (
        pd.read_csv(tmp_path / n, dtype={"id": str}) for n in ("staff.csv", "staff_scaled.csv")
    )
    assert result[["id", "team"]].equals(source[["id", "team"]])
    for name, scaler in (("age", MinMaxScaler()), ("pay", RobustScaler())):
        expected = scaler.fit_transform(source[[name]])[:, 0]
        assert result[name].tolist() == pytest.approx(expected, nan_ok=True)
    recipe = json.loads((tmp_path / "mine.json").read_bytes())
    steps = {step["method"]: step["columns"] for step in recipe["steps"]}
    assert steps == {"minmax": [2], "robust": [3]}
    assert user.document.history.isClean()


def test_a_file_opens_from_the_dialog(newcomer, write):
    newcomer.in_next_dialog(newcomer.choosing(write("x\n1.5\n2\n")))
    newcomer.click("Open a table…")
    assert newcomer.listed() == {"x": "z-scores"}


def test_a_dropped_file_opens(newcomer, write):
    newcomer.drop(write("x\n1.5\n2\n"))
    assert "2 rows" in newcomer.window.bench.status.text()


@pytest.mark.parametrize(("example", "ticked"), list(zip(OTHER_EXAMPLES, (13, 4, 3), strict=True)))
def test_each_example_opens_with_a_result(newcomer, example, ticked):
    assert str(example.credit) in newcomer.find(f"Example: {example.title}").toolTip()
    newcomer.click(f"Example: {example.title}")
    assert len(newcomer.document.plan.ticked) == ticked
    assert after(newcomer).sd == pytest.approx(1)
    assert not newcomer.window.banner.text()


def test_the_plot_follows_a_drag_and_one_undo_takes_it_back(user, qtbot):
    user.click(MIN_MAX)
    slider = user.find("Low end", QSlider)
    handle = QPoint(slider.width() // 2, slider.height() // 2)
    drawn = []
    qtbot.mousePress(slider, LEFT, pos=handle)
    for distance in (20, 40, 60):
        qtbot.mouseMove(slider, handle - QPoint(distance, 0))
        user.wait()
        drawn.append(user.space.plots.views[0].drawings[1].histogram.edges[0])
    qtbot.mouseRelease(slider, LEFT, pos=handle - QPoint(60, 0))
    assert 0 > drawn[0] > drawn[1] > drawn[2] == float(user.find("Low end", QLineEdit).text())

    user.click("Undo")
    assert (after(user).min, user.listed()["age"]) == (0, "0 to 1")
    user.click("Redo")
    assert after(user).min == drawn[2]
    user.step_menu("Reset")
    assert after(user).min == 0


@pytest.mark.parametrize(("typed", "value"), [("255", 255), ("0,001", 0.001), ("1e6", 1e6)])
def test_a_field_takes_any_number_without_enter(user, qtbot, typed, value):
    user.click(MIN_MAX)
    user.type("High end", typed)
    assert after(user).max == value
    qtbot.keyClick(user.find("High end", QLineEdit), Qt.Key.Key_Z, CTRL)
    user.wait()
    assert (after(user).max, user.find("High end", QLineEdit).text()) == (1, "1")


def test_an_impossible_setting_is_explained_and_stops_the_export(user):
    user.click_column("age")
    user.click(MIN_MAX)
    user.type("Low end", "5")
    assert "must be below the high end" in user.reads()
    user.click_column("pay")
    assert after(user).sd == pytest.approx(1)
    user.click("Export data")
    assert "“age”" in user.window.banner.text()
    assert user.document.current == 2


def test_the_formula_has_the_columns_own_numbers(user):
    user.click(MIN_MAX)
    assert "(age − 18) ÷ 40" in user.reads()
    assert "Same shape, new units." in user.reads()


def test_several_columns_change_at_once(user):
    user.click_column("pay", CTRL)
    assert user.find("Columns and rows of the step").accessibleDescription() == "2 selected"
    user.click("−1 to 1 (max-abs)")
    assert list(user.listed().values())[2:] == ["−1 to 1"] * 2
    user.click_column("age")
    user.click(ROBUST)
    user.click("Use for all 2 ticked")
    assert list(user.listed().values()) == ["code", "text", "Robust", "Robust"]


def test_ticks_and_search(user):
    user.click_column("id", on_tick=True)
    assert user.listed()["id"] == "z-scores"
    user.menu("find")
    user.type("Search the columns", "PA")
    user.click("Tick all")
    assert user.listed() == {"pay": "not scaled"}
    assert user.document.plan.ticked == (0, 2)
    assert user.document.selected == (3,)


@pytest.mark.parametrize("panel", ["columns", "data"])
def test_a_search_and_its_clear_icon_go_when_another_file_opens(user, write, panel):
    search = getattr(user.space, panel).search
    user.menu("find") if panel == "columns" else user.click("Search the rows")
    search.setText("a")
    user.wait()
    user.open(write("x,y\n1,2\n3,5\n4,9\n", "other.csv"))
    assert search.text() == ""
    user.qtbot.waitUntil(lambda: not any(b.isVisible() for b in search.findChildren(QToolButton)))


def test_export_uses_the_plan_and_not_a_trailing_preview(user, tmp_path):
    release = threading.Event()
    user.click_column("age")
    user.find(MIN_MAX).click()
    user.document.fitting.cancel()
    user.document.fitting.start("Holding", lambda _: release.wait(60), bool, print)
    assert user.document.preview.plan is not user.document.plan
    choices = user.clicking("Beside the old ones", "Round them to")
    user.in_next_dialog(lambda dialog: (choices(dialog), dialog.confirm.click()))
    user.find("Export data").click()
    user.qtbot.waitUntil(lambda: "Exported" in user.window.banner.text())
    release.set()
    lines = (tmp_path / "staff_scaled.csv").read_text().splitlines()
    assert lines[:2] == ["id,team,age,age_scaled,pay,pay_scaled", "007,red,18,0,3400,1.3611"]


def test_export_asks_before_replacing_and_never_takes_the_source(user, write):
    older = write("older", "staff_scaled.csv")

    def try_both(_):
        user.in_next_dialog(user.clicking("Cancel"))
        user.click("Export")
        user.type("Save as", "staff.csv")
        user.click("Export")
        assert "your original" in user.reads()
        user.click("Cancel")

    user.in_next_dialog(try_both)
    user.click("Export data")
    assert older.read_text() == "older"


def test_the_table_shows_original_scaled_or_both(user):
    user.click(MIN_MAX)
    first_rows = {}
    for mode in ("before", "after", "before and"):
        user.click("What the table shows")
        user.choose(mode)
        first_rows[mode] = user.rows_of(user.space.data.view)[2]
    assert first_rows == {
        "before": ["011", "red", "28", "NA"],
        "after": ["011", "red", "0.250", "NA"],
        "before and": ["011", "red", "28", "0.250", "NA", "NA"],
    }


def test_the_table_and_the_statistics_can_be_copied(user):
    clipboard = QGuiApplication.clipboard()
    user.click(MIN_MAX)
    user.menu("copy")
    assert clipboard.text().startswith(
        "id\tteam\tage\tage_scaled\tpay\tpay_scaled\n007\tred\t18\t0\t"
    )
    user.space.data.view.selectColumn(3)
    user.space.data.view.setFocus()
    user.menu("copy")
    assert clipboard.text() == "age_scaled\n0\n0.425\n0.25\n0.575\n1\n"
    user.space.tables.show_page(user.space.statistics)
    user.wait()
    user.space.statistics.view.setFocus()
    user.menu("copy")
    assert "\t0.425\t" in clipboard.text()
