from html.parser import HTMLParser

import pytest


@pytest.fixture
def in_guide():
    def in_guide(user, page, act):
        def visit(dialog):
            dialog.tabs.setCurrentIndex(page)
            user.wait()
            act(dialog.pages[page])
            dialog.grab()
            user.click("Close")

        user.in_next_dialog(visit)
        user.click("Which method?")

    return in_guide


def test_one_click_takes_the_advice_and_one_undo_takes_it_back(newcomer, in_guide):
    newcomer.click("Example: Salaries")
    newcomer.click_column("age", on_tick=True)
    plan = newcomer.document.plan
    in_guide(newcomer, 0, lambda _: newcomer.click("Use all suggestions"))
    assert (newcomer.listed()["salary"], newcomer.listed()["age"]) == ("Robust", "not scaled")
    newcomer.click("Undo")
    assert newcomer.document.plan == plan


def test_a_suspect_code_is_declared_from_the_advice(newcomer, write, in_guide):
    newcomer.open(write("x\n-999\n1.5\n2\n3\n4\n6\n"))
    in_guide(newcomer, 0, lambda _: (newcomer.click("Treat -999 as missing"), newcomer.wait()))
    assert newcomer.document.shown.before.min == 1.5


def test_clicking_a_compared_method_chooses_it(user, in_guide):
    def choose(page):
        assert page.tiles[2].pane.caption.text() == "Bulk: 0 to 1"
        user.pick("Against", "pay")
        user.wait()
        user.click("Use Yeo-Johnson")

    in_guide(user, 1, choose)
    assert list(user.listed().values())[2:] == ["Yeo-Johnson"] * 2


def test_a_model_is_tried_and_can_be_cancelled(newcomer, in_guide):
    def run(page):
        newcomer.pick("Model", "Small neural")
        newcomer.click("Run")
        newcomer.click("Cancel")
        newcomer.wait()
        assert not page.verdict.text()
        for target, model, words in (
            ("cultivar", "k-near", "clear win"),
            ("nothing", "PCA", "proline"),
        ):
            newcomer.pick("Predict", target)
            newcomer.pick("Model", model)
            newcomer.click("Run")
            newcomer.wait()
            page.grab()
            assert words in page.verdict.text()

    newcomer.click("Example: Wine")
    in_guide(newcomer, 2, run)


def test_descent_counts_its_steps(newcomer, in_guide):
    def read_steps(page):
        before, after = (
            int(walk.pane.subtitle.text().split()[2].replace(",", "")) for walk in page.walks
        )
        assert before > 50 * after

    newcomer.click("Example: House prices")
    in_guide(newcomer, 3, read_steps)


@pytest.mark.parametrize("text", ["x\n1.5\n", "x,y,z\n1e200,0.5,-1\n-1e200,0.5,\n3,0.5,2\n"])
@pytest.mark.parametrize("page", range(4))
def test_every_page_opens_on_awkward_tables(newcomer, write, in_guide, text, page):
    newcomer.open(write(text))

    def use(_):  # any error in working or drawing fails the test
        if page == 1:
            newcomer.pick("Against", "x")
        for target in ("x", "nothing") if page == 2 else ():
            newcomer.pick("Predict", target)
            newcomer.click("Run")
            newcomer.wait()
        newcomer.wait()

    in_guide(newcomer, page, use)
    assert not newcomer.document.history.canUndo()


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags |= {tag, *(name for name, _ in attrs)}

    def handle_data(self, data):
        self.text += data


def test_the_report_stands_alone_and_keeps_names_as_text(newcomer, write, tmp_path):
    newcomer.open(write("Title\n<script>dose,n\n1.5,a\nNA,b\n5.5,c\n"))
    newcomer.click("Min-max")
    newcomer.in_next_dialog(newcomer.choosing(tmp_path / "report"))
    newcomer.menu("report")
    page = Page((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert "svg" in page.tags
    assert not page.tags & {"script", "src", "href", "link"}
    for words in (
        "The variable <script>dose was scaled by min-max scaling",
        "min 1.5; max 5.5",
        "Row 1, above",
        "were left missing",
    ):
        assert words in page.text
