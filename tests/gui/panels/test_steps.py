import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget


def offered(user, link):
    user.click(link)
    return {action.text().partition(":")[0]: action for action in user.space.method.menu.actions()}


def choose(user, link, method):
    menu, action = user.space.method.menu, offered(user, link)[method]
    user.qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
    user.wait()


def methods(user):
    return [step.method.id for step in user.document.plan[user.document.current].steps]


def test_steps_are_added_reordered_and_removed(user):
    choose(user, "Add a step…", "Logarithm")
    assert "Put it first" in user.reads()
    user.click("Move the step up")
    assert (methods(user), user.listed()["age"]) == (["log", "standard"], "2 steps")
    assert user.document.shown.after.sd == pytest.approx(1)
    assert "New shape" in user.reads()

    user.find("Steps", QListWidget).setCurrentRow(1)
    user.click("Min-max")
    user.type("High end", "5")
    assert (methods(user), user.document.shown.after.max) == (["log", "minmax"], 5)
    user.click("Remove the step")
    assert methods(user) == ["log"]
    user.click("Undo")
    assert methods(user) == ["log", "minmax"]


def test_a_method_that_cannot_work_says_so_before_it_is_chosen(newcomer, write):
    newcomer.open(write("n,x\na,0\nb,4\nc,9.5\n"))
    menu = offered(newcomer, "More methods…")
    assert (
        menu["Box-Cox"]
        .text()
        .endswith("needs values above 0, but would get 0 from “x”. Yeo-Johnson works.")
    )
    assert menu["Square root"].text() == "Square root"
    newcomer.space.method.menu.close()

    choose(newcomer, "More methods…", "Logarithm")
    assert newcomer.document.shown.after is None
    newcomer.click("Leave them blank")
    assert newcomer.document.shown.after.count == 2
    choose(newcomer, "More methods…", "Box-Cox")
    assert newcomer.document.shown.after is None  # it asks again
    newcomer.click("Undo")
    for tab in ("overview", "qq"):
        newcomer.menu(tab)
        newcomer.window.grab()


def test_the_qq_plot_straightens_and_saving_warns_of_data(user, tmp_path):
    choose(user, "More methods…", "Quantile (ranks)")
    user.pick("Shape", "Bell")
    user.wait()
    user.menu("qq")
    view = user.space.plots.views[3]
    assert view.dots[view.before].getData()[1].tolist() == [18, 28, 35, 41, 58]
    scores, values = view.dots[view.after].getData()
    assert values == pytest.approx(scores)
    user.in_next_dialog(user.choosing(tmp_path / "r.json"))
    user.click("Save recipe")
    assert "values from your data" in user.window.banner.text()


def test_in_an_index_a_logarithm_goes_before_the_goalposts(newcomer):
    newcomer.click("Example: An index")
    newcomer.click_column("income")
    choose(newcomer, "Add a step…", "Logarithm")
    assert methods(newcomer) == ["log", "minmax"]
    assert (newcomer.document.shown.after.min, newcomer.document.shown.after.max) == (0, 1)
