import pytest
from PySide6.QtWidgets import QStyleOptionViewItem

from gui.kit.long_names import own_part

ASKED = "How often did you drink {} in the last six months?"


@pytest.mark.parametrize(
    ("name", "other", "shown"),
    [
        (ASKED.format("tea"), ASKED.format("beer"), "…tea…"),
        (
            "How much do you agree? [I sleep well]",
            "How much do you agree? [Rest]",
            "…[I sleep well]",
        ),
        (ASKED.format("tea"), "How old are you?", ASKED.format("tea")),
        (ASKED.format("tea"), ASKED.format("tea") + " Why?", ASKED.format("tea")),
        ("Mean of tea", "Mean of beer", "Mean of tea"),
    ],
)
def test_a_long_name_keeps_what_is_its_own(name, other, shown):
    assert own_part(name, [other]) == shown


def test_the_list_tells_questions_apart(newcomer, write):
    newcomer.open(write(f"{ASKED.format('tea')},{ASKED.format('beer')}\n1,2\n3,5\n4,4\n"))
    view, option = newcomer.space.columns.view, QStyleOptionViewItem()
    option.rect = view.visualRect(index := view.model().index(1, 0))
    view.itemDelegate().initStyleOption(option, index)
    assert option.text == "…beer…"
