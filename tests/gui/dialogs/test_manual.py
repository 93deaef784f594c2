"""The window that F1 opens, and the ways into it."""

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QTreeWidgetItemIterator

from core.plan.jobs import JOBS
from core.steps import METHODS
from gui.dialogs.manual import pages
from gui.dialogs.manual.search import Hit, search
from gui.dialogs.manual.subjects import place_of
from gui.dialogs.manual.window import Manual, show_manual
from gui.language.translate import LANGUAGES

Key = Qt.Key


def manual_of(user):
    (manual,) = user.window.findChildren(Manual)
    user.qtbot.waitUntil(manual.isActiveWindow)
    return manual


def press_f1(user):
    user.qtbot.keyClick(user.window, Key.Key_F1)
    return manual_of(user)


def press(manual, qtbot, *keys):
    for key in keys:
        qtbot.keyClick(manual.focusWidget(), key)


def listed(manual):
    """The entries of the contents that are not folded away."""
    entries = (entry.value() for entry in QTreeWidgetItemIterator(manual.contents))
    return [e.text(0) for e in entries if e.parent() is None or e.parent().isExpanded()]


def is_in_view(manual, cursor):
    return manual.page.viewport().rect().contains(manual.page.cursorRect(cursor))


def heading(manual):
    """The heading that the page has gone to."""
    cursor = manual.page.textCursor()
    assert is_in_view(manual, cursor)
    assert cursor.blockFormat().headingLevel()
    return cursor.block().text()


def marked(manual):
    """The marked words that are in view."""
    marks = manual.page.extraSelections()
    return [mark.cursor.selectedText() for mark in marks if is_in_view(manual, mark.cursor)]


def test_f1_opens_the_first_job_with_the_reference_folded_away(newcomer):
    manual = press_f1(newcomer)
    assert heading(manual) == "A first job"
    assert listed(manual)[-2:] == ["Glossary", "Reference"]


def test_the_start_page_leads_to_the_first_job(newcomer):
    newcomer.click("New here? Read a first job")
    assert heading(manual_of(newcomer)) == "A first job"


@pytest.mark.parametrize("code", [code for code in LANGUAGES if code != "en"])
def test_the_first_job_is_in_the_windows_language(newcomer, qtbot, code):
    english, window = press_f1(newcomer), newcomer.window
    entries = window.menus.submenus["language"].actions()
    with qtbot.waitSignal(english.destroyed):
        next(entry for entry in entries if entry.text() == LANGUAGES[code].name).trigger()
    newcomer.menu("manual")
    manual = manual_of(newcomer)
    assert heading(manual) == pages.read(f"guide/first-job.{code}.md").title
    starts_right = manual.page.cursorRect().x() > manual.page.width() / 2
    assert starts_right == (code == "fa")
    manual.page.anchorClicked.emit(QUrl("glossary.md"))
    assert heading(manual) == "Glossary"
    assert manual.page.cursorRect().x() < manual.page.width() / 2


def test_the_keys_go_through_the_contents_into_the_reference(newcomer, qtbot):
    manual = press_f1(newcomer)
    manual.contents.setFocus()
    press(manual, qtbot, Key.Key_Down)
    assert heading(manual) == "Scale a table"
    press(manual, qtbot, Key.Key_End, Key.Key_Right, Key.Key_Down)
    assert heading(manual) == pages.reference()[0].title


def test_a_link_leads_into_the_reference_and_back_returns_to_the_same_line(newcomer, qtbot):
    manual = press_f1(newcomer)
    manual.page.verticalScrollBar().setValue(120)
    manual.page.anchorClicked.emit(QUrl("../reference/methods.md#the-power-methods"))
    assert heading(manual) == "The power methods"
    assert manual.contents.currentItem().parent().text(0) == "Reference"
    qtbot.keySequence(manual, QKeySequence(QKeySequence.StandardKey.Back))
    qtbot.waitUntil(lambda: manual.contents.currentItem().text(0) == "A first job")
    assert manual.page.verticalScrollBar().value() == 120


@pytest.mark.parametrize("link", ["https://example.invalid/jobs.md", "nowhere.md"])
def test_a_link_that_leaves_the_manual_does_nothing(newcomer, link):
    manual = press_f1(newcomer)
    manual.page.anchorClicked.emit(QUrl(link))
    assert heading(manual) == "A first job"


def test_a_search_goes_to_the_section_and_marks_the_word(newcomer, qtbot):
    manual = press_f1(newcomer)
    qtbot.keySequence(manual, QKeySequence(QKeySequence.StandardKey.Find))
    qtbot.keyClicks(manual.focusWidget(), "urine")
    assert not manual.contents.isVisible()
    assert manual.results.count() > 1
    for row in range(manual.results.count()):
        manual.results.scrollToItem(entry := manual.results.item(row))
        spot = manual.results.visualItemRect(entry).center()
        qtbot.mouseClick(manual.results.viewport(), Qt.MouseButton.LeftButton, pos=spot)
        assert "urine" in marked(manual)


def test_a_search_shows_no_window_of_its_own(newcomer, qtbot, shown_windows):
    qtbot.keyClicks(press_f1(newcomer).field, "urine")
    assert shown_windows == ["Manual"]


def test_enter_takes_the_best_result_and_esc_ends_the_search_first(newcomer, qtbot):
    manual = press_f1(newcomer)
    manual.field.setFocus()
    qtbot.keyClicks(manual.field, "blanks")
    press(manual, qtbot, Key.Key_Return)
    assert heading(manual) == "Fill blanks"
    press(manual, qtbot, Key.Key_Escape)
    assert manual.contents.isVisible()
    assert manual.contents.currentItem().text(0) == "Fill blanks"
    assert not marked(manual)
    press(manual, qtbot, Key.Key_Escape)
    assert not manual.isVisible()


@pytest.mark.parametrize(
    ("typed", "language", "title"),
    [
        ("normalize or standardize", "en", "Normalise or standardise?"),
        ("How do I turn my predictions back?", "en", "Turn results back"),
        ("qpcr", "en", "Fold change in qPCR"),
        ("999", "en", "A code such as 999"),
        ("echelle", "fr", "Mettre un tableau à l’échelle"),
        ("thong bao", "vi", "Khi có thông báo"),
        ("پيامي", "fa", "اگر پیامی ظاهر شد"),  # typed on an Arabic keyboard
    ],
)
def test_the_guides_answer_comes_first(typed, language, title):
    best = search(typed, pages.guide(language), pages.reference())[0]
    assert best.section.title == title
    assert best.page.path.startswith("guide/")


def test_every_heading_is_found_with_an_excerpt():
    for page in (*pages.guide("en"), *pages.reference()):
        assert all(Hit(page, section, ()).excerpt for section in page.sections), page.path


@pytest.mark.parametrize("typed", ["xylophone", "((", " "])
def test_a_search_may_find_nothing(typed):
    assert search(typed, pages.guide("en"), pages.reference()) == []


@pytest.mark.parametrize("width", [683, 1040])
def test_every_page_fits_the_width_and_every_section_can_be_reached(newcomer, width):
    manual = press_f1(newcomer)
    manual.resize(width, 600)
    translated = [pages.read(pages.first_job(code).page) for code in LANGUAGES]
    for page in (*pages.guide("en"), *translated, *pages.reference()):
        for section in page.sections:
            manual.go_to(pages.Place(page.path, section.anchor))
            assert heading(manual) == section.title
        QApplication.processEvents()
        document = manual.page.document()
        blocks = map(document.findBlockByNumber, range(document.blockCount()))
        assert all(block.layout().lineCount() for block in blocks if block.text()), page.path
        is_guide = page.path.startswith("guide/")  # the reference has some wide tables
        assert not (is_guide and manual.page.horizontalScrollBar().maximum()), page.path


def test_every_step_and_job_leads_to_a_heading_under_which_it_is_told(newcomer):
    manual = press_f1(newcomer)
    for method in METHODS.values():
        show_manual(newcomer.window, place_of(method))
        assert heading(manual) == str(method.family.label)
        assert str(method.label) in marked(manual)
    for job in JOBS.values():
        show_manual(newcomer.window, place_of(job))
        assert heading(manual) == str(job.label)


def test_a_steps_card_leads_to_its_part(user):
    user.add_step("Square root")
    user.step_menu("Read about this step")
    assert (heading(manual := manual_of(user)), marked(manual)) == (
        "Change the shape",
        ["Square root"],
    )


def test_a_scores_card_leads_to_its_part(user):
    user.in_next_dialog(user.clicking("OK"))
    user.menu("score")
    user.click("Change or remove the score")
    user.choose("Read about scores")
    assert heading(manual_of(user)) == "Add a score"


def test_the_job_leads_to_its_part(user):
    user.menu("job_manual")
    assert heading(manual_of(user)) == "Six jobs"
    user.pick("For", "An index")
    user.click("Show me how")
    assert heading(manual_of(user)) == "An index"
