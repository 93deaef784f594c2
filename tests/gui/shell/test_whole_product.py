import re

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QComboBox, QLineEdit, QScrollArea, QTabBar, QWidget

from gui.dialogs.manual import PAGES, Manual
from resources import MANUAL

MIN_MAX = "0 to 1 (min-max, normalise)"
ROBUST = "Robust (median and IQR)"
HEADER = "id;day;age;height;pay;score\n"
MAY = HEADER + (
    "007;01.05.2026;31;1,72;2400,5;12\n008;02.05.2026;45;1,80;3100;15,5\n"
    "011;03.05.2026;28;1,65;1900,25;9\n012;04.05.2026;52;1,77;5200;20\n"
)
JUNE = HEADER + "020;01.06.2026;39;1,75;2750,25;20\n021;02.06.2026;30;1,70;3100;9\n"


def test_the_whole_job_takes_no_more_than_16_steps(newcomer, write, tmp_path, qtbot):
    user, steps = newcomer, []

    def step(act, *arguments):
        steps.append(arguments)
        act(*arguments)

    def through_dialog(name, act):
        user.in_next_dialog(lambda dialog: step(act, dialog))
        step(user.click, name)
        user.wait()

    def offered(name):
        qtbot.waitUntil(user.space.recipe_bar.isVisible)
        return name

    def export():
        through_dialog("Export data", user.clicking("Export"))

    through_dialog("Open a table…", user.choosing(write(MAY, "may.csv")))
    step(user.click_column, "pay")
    step(user.click, ROBUST)
    step(user.click_column, "score")
    step(user.click, MIN_MAX)
    step(user.type, "Low end", "-1")
    step(user.menu, "overview")
    export()

    through_dialog("Open", user.choosing(write(JUNE, "june.csv")))
    step(user.click, offered("Use and export"))

    predictions = write("id;predicted pay\n020;0\n021;1,5\n", "model.csv")
    through_dialog("Open", user.choosing(predictions))
    step(user.click, offered("Turn back and export"))

    assert len(steps) == 16
    first = (tmp_path / "june_scaled.csv").read_text().splitlines()[1].split(";")
    assert first[:3] + first[4:] == ["020", "01.06.2026", "0", "0", "1"]
    turned_back = (tmp_path / "model_unscaled.csv").read_text()
    assert turned_back == "id;predicted pay\n020;2750,25\n021;4774,59375\n"


def test_a_recipe_that_needs_a_look_is_not_used_without_its_check_up(newcomer, write, qtbot):
    newcomer.open(write(MAY, "may.csv"))
    newcomer.click(ROBUST)
    newcomer.in_next_dialog(newcomer.clicking("Export"))
    newcomer.click("Export data")
    newcomer.open(write(JUNE.replace("1,75", "175").replace("1,70", "170"), "june.csv"))
    qtbot.waitUntil(newcomer.space.recipe_bar.isVisible)
    seen = []
    newcomer.in_next_dialog(
        lambda dialog: (newcomer.wait(), seen.append(newcomer.reads()), dialog.reject())
    )
    newcomer.click("Use the recipe")
    assert "another unit" in seen[0]
    assert newcomer.document.plan.use is None


def unnamed(front):
    def name(widget):
        return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)

    return [
        widget
        for widget in front.findChildren(QWidget)
        if widget.isVisible()
        and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not (widget.focusProxy() or isinstance(widget, QTabBar))
        # On Linux, a list's spoken name is its current entry, and its own name the description.
        and not (
            widget.accessibleName() if isinstance(widget, QComboBox | QScrollArea) else name(widget)
        )
    ]


@pytest.mark.parametrize("entry", ["export", "reading", "rows", "numbers", "elsewhere", "rename"])
def test_every_control_has_a_name_for_screen_readers(user, entry):
    missing = []

    def look(dialog):
        user.wait()
        missing.extend(unnamed(dialog))
        dialog.reject()

    user.click(MIN_MAX)
    for plot in ("histograms", "overview", "scatter", "qq"):
        user.menu(plot)
        missing += unnamed(user.window)
    user.in_next_dialog(look)
    user.menu(entry)
    assert missing == []


def test_the_guide_has_names_too(user):
    user.menu("which")
    guide = user.window.bench.guide.guide
    for page in range(guide.count()):
        guide.setCurrentIndex(page)
        user.wait()
        assert unnamed(guide) == []


def test_the_other_pages_and_dialogs_have_names_too(newcomer, write, tmp_path):
    missing = unnamed(newcomer.window)

    def look(dialog):
        newcomer.wait()
        missing.extend(unnamed(dialog))
        dialog.reject()

    newcomer.open(source := write(MAY, "may.csv"))
    newcomer.in_next_dialog(newcomer.clicking("Export"))
    newcomer.click("Export data")
    recipe = newcomer.choosing(tmp_path / "may_scaled_recipe.json")
    for entry, acts in (("use", [recipe]), ("many", [recipe, newcomer.choosing(source)])):
        newcomer.in_next_dialog(*acts, look)
        newcomer.menu(entry)
    newcomer.menu("manual")
    assert missing + unnamed(newcomer.window) == []


def test_f1_shows_the_pages_of_docs_and_follows_their_links(newcomer, qtbot):
    qtbot.keyClick(newcomer.window, Qt.Key.Key_F1)
    manual = newcomer.window.findChild(Manual)
    assert manual.contents.count() == len(PAGES)
    manual.page.anchorClicked.emit(QUrl("methods.md#the-power-methods"))
    assert manual.contents.currentItem().text() == "Methods"
    assert "maximum-likelihood exponent" in manual.page.toPlainText()
    assert manual.page.verticalScrollBar().value() > 0


@pytest.mark.parametrize(
    "page", [*MANUAL.glob("*.md"), MANUAL.parent / "README.md"], ids=lambda p: p.name
)
def test_every_link_in_the_manual_leads_somewhere(page):
    for name, section in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.is_file()
        if section:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert section in [re.sub(r"\W+", "-", heading.lower()) for heading in headings]


def test_cancel_on_the_way_to_an_export_leaves_no_stale_numbers(user):
    user.find(ROBUST).click()
    user.find("Export data").click()
    user.document.cancel()
    user.wait()
    assert user.document.is_current


def test_typing_replaces_the_number_that_was_clicked(user, qtbot):
    user.click(MIN_MAX)
    field = user.find("Low end", QLineEdit)
    field.setFocus(Qt.FocusReason.MouseFocusReason)
    qtbot.waitUntil(field.hasSelectedText)
    qtbot.keyClicks(field, "-1")
    user.wait()
    assert user.document.shown.after.min == -1


def test_a_comma_never_means_two_things_on_one_screen(newcomer, write):
    newcomer.open(write(MAY))
    newcomer.click_column("pay")
    assert "(x − 3\u00a0150) ÷ 1\u00a0258" in newcomer.reads()


def test_enter_presses_the_focused_button(newcomer, qtbot):
    card = newcomer.find("Example: Wine")
    card.setFocus()
    qtbot.keyClick(card, Qt.Key.Key_Return)
    newcomer.wait()
    assert newcomer.document.table.height == 178
